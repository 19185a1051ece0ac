"""Say what a file is, if it is not notes. Read as Markdown, it would pass any check."""

import re

# Each kind's suffixes, and how its content starts. Any other file is taken for text.
_KINDS = {
    "a PDF": ("pdf", rb"%PDF-\d"),
    "a PostScript or DVI file": ("ps eps dvi", rb"%!PS-"),
    "a part of an Anki package": ("anki21b", None),
    "a Mathematica notebook": ("nb", None),
    "a Word document": ("doc docx docm dotx", None),
    "an office file": (
        "odt ods odp ppt pptx xls xlsx xlsm pages numbers key one",
        rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(?:\[Content_Types\]|_rels/|docProps/|mimetypeapplication/vnd\.oasis)",
    ),
    "an RTF document": ("rtf", rb"\{\\rtf\d"),
    "an e-book": ("epub mobi azw3 djvu", None),
    "a zip archive": ("zip", rb"PK\x03\x04|PK\x05\x06"),
    "an archive": ("tar gz tgz bz2 xz zst 7z rar", rb"\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a"),
    "an image": (
        "png jpg jpeg gif webp avif heic bmp tif tiff svg",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*",
    ),
    "a sound or video": ("mp3 wav ogg opus flac aac m4a mp4 webm mov mkv", rb"ID3[\2-\4]|OggS\0|\0.{3}ftyp"),
    "an SQLite database": ("sqlite sqlite3 db", rb"SQLite format 3\0"),
    "a JSON file": ("json jsonl canvas", None),
    "an HTML page": ("html htm xhtml mhtml", None),
    "an XML file": ("xml enex opml", None),
}
_BY_SUFFIX = {f".{suffix}": kind for kind, (suffixes, _) in _KINDS.items() for suffix in suffixes.split()}


def other_kind(suffix: str, head: bytes) -> str | None:
    """`head` is the first bytes of a file, and is empty for a pipe."""
    by_content = (kind for kind, (_, start) in _KINDS.items() if start and re.match(start, head, re.DOTALL))
    return (_BY_SUFFIX.get(suffix) or next(by_content, None)) if head else None
