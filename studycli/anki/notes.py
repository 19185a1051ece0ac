"""Turn the notes of a file into Anki's notes."""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from studycli.anki.fields import Fields
from studycli.anki.media import Media
from studycli.anki.untypeset import Untypeset
from studycli.cache import NO_CACHE, Cache
from studycli.deck import Note, NoteKind
from studycli.latex.macros import macros_in
from studycli.notes.document import Document
from studycli.notes.obsidian import image_sizes
from studycli.source import Problem, StudyError

_UNSEEN_DELETION = "a deletion here is in a LaTeX comment, an address or the like, so its card is blank in Anki"
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_UNSIZED_IMAGE = re.compile(r'<img src="([^"]*)"(?![^>]* width=)')


class AnkiNote(NamedTuple):
    origin: Note
    deck: str
    # In the order of its note type's.
    fields: tuple[str, ...]
    tags: tuple[str, ...]
    # The numbers of its cards, from 1.
    cards: tuple[int, ...]

    @property
    def guid(self) -> str:
        """Anki matches notes by this alone, so its form must not change."""
        return f"studycli-{self.origin.id}"

    @property
    def digest(self) -> str:
        return hashlib.sha256("\x1f".join((*self.fields, *self.tags)).encode()).hexdigest()[:32]


class _Converted(NamedTuple):
    """The notes of one file without their origins, as the cache holds them."""

    notes: list[tuple[str, tuple[str, ...], tuple[str, ...], tuple[int, ...]]]
    warnings: list[Problem]


class Converter:
    """Collects the notes of a package, their media, and warnings of what is left out."""

    def __init__(self, cache: Cache = NO_CACHE) -> None:
        self._cache = cache
        self.notes: list[AnkiNote] = []
        self.media = Media()
        self.warnings: list[Problem] = []

    def add(self, document: Document, notes: Sequence[Note]) -> None:
        source = document.source
        slot = "anki", document.folder.root, source.path
        key = self._cache.key(slot, source, document.macros, document.scan, notes)
        if known := self._cache.get(key, _Converted):
            self.notes += (AnkiNote(note, *rest) for note, rest in zip(notes, known.notes, strict=True))
            self.warnings += known.warnings
            return
        first_note, first_warning = len(self.notes), len(self.warnings)
        # What links to media rests on other files too.
        if not self._convert_all(document, notes):
            self._cache.put(
                key, _Converted([each[1:] for each in self.notes[first_note:]], self.warnings[first_warning:])
            )

    def _convert_all(self, document: Document, notes: Sequence[Note]) -> list[str]:
        """Gives the targets of their links to media."""
        left_out, targets = dict[str, str](), list[str]()

        def pack(target: str) -> str | None:
            targets.append(target)
            try:
                if path := document.find_file(target):
                    return self.media.add(path)
                left_out[target] = f"is not found within {document.folder.root}"
            except StudyError as error:
                left_out[target] = str(error)
            return None

        macros = macros_in(document.macros)
        fields = Fields(macros, pack)
        untypeset = Untypeset(document, macros, fields.mathjax)
        contexts: dict[str | None, str] = {None: ""}
        for note in notes:
            if note.section not in contexts:
                contexts[note.section] = fields.text(note.section or "")
            converted = self._convert(note, fields, contexts[note.section])
            has_images = targets and any("<img" in field for field in converted.fields)
            self.notes.append(_with_sizes(converted, document, self.media.names) if has_images else converted)
            if note.cloze and any(f"{{{{c{number}::" not in converted.fields[0] for number in converted.cards):
                self.warnings.append(document.source.problem(note.span.start, _UNSEEN_DELETION))
            self.warnings += untypeset.warnings(note)
            for address, reason in left_out.items():
                # Markdown's renderer percent-encodes an address.
                target = address if address in note.span.of(document.source.text) else unquote(address)
                offset = max(note.span.start, document.source.text.find(target, *note.span))
                self.warnings.append(document.source.problem(offset, f"`{target[:200]}` {reason}, so it is left out"))
            left_out.clear()
        return targets

    def _convert(self, note: Note, fields: Fields, context: str) -> AnkiNote:
        extra = [field.markdown for field in note.fields]
        if note.cloze:
            sides: tuple[str, ...] = (fields.cloze(note.cloze),)
            cards, extra = tuple(note.cloze.numbers), [note.back, *extra]
        else:
            cards = (1, 2) if note.kind is NoteKind.TWO_WAY else (1,)
            sides = (fields.text(note.front), fields.text(note.back), "y" * (len(cards) - 1))
        tags = tuple(filter(None, map(_tag, note.tags)))
        # An id is only letters, digits, dashes and underscores.
        rest = ("".join(map(fields.text, extra)), context, "", "", note.id)
        return AnkiNote(note, _UNPRINTABLE.sub("\ufffd", note.deck), sides + rest, tags, cards)


def _with_sizes(note: AnkiNote, document: Document, names: Mapping[Path, str]) -> AnkiNote:
    """Give each image the size that its embed has in the notes."""
    sizes = defaultdict[str, deque[list[str]]](deque)
    for target, size in image_sizes(document.scan.masked, note.origin.span):
        if (path := document.find_file(target)) and path in names:
            sizes[names[path]].append(size)

    def sized(image: re.Match[str]) -> str:
        size = sizes[image[1]].popleft() if sizes[image[1]] else []
        return image[0] + "".join(f' {name}="{value}"' for name, value in zip(("width", "height"), size, strict=False))

    return note._replace(fields=tuple(_UNSIZED_IMAGE.sub(sized, field) for field in note.fields))


def _tag(tag: str) -> str:
    return _UNPRINTABLE.sub("", "_".join(tag.split())).replace("/", "::")
