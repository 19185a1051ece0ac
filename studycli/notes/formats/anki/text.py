"""Anki's text export, and other tables with a note in each row. They have no templates, so the stock ones stand in."""

import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from functools import cache

from studycli.notes.document import Contents
from studycli.notes.formats.anki.documents import contents_of
from studycli.notes.formats.anki.model import NoteType, StoredNote, Template
from studycli.notes.formats.file import File
from studycli.source import MAX_FILE_BYTES

_HEADER = re.compile(
    r"#(separator|html|tags|columns|notetype|deck|(?:guid|notetype|deck|tags) column|if matches):(.*)\n?", re.IGNORECASE
)
_SEPARATORS = {"tab": "\t", "pipe": "|", "semicolon": ";", "colon": ":", "comma": ",", "space": " "}
_SPECIAL = ("guid", "notetype", "deck", "tags")
_TITLES = {("front", "back"), ("question", "answer"), ("term", "definition"), ("text", "extra"), ("q", "a")}
_TAG = re.compile(r"</?(?:br|div|p|span|b|i|u|img|sub|sup|ul|li|strong|em|anki-mathjax)\b[^<>]*>|&\w+;")
_ROWS_TO_GUESS_BY = 50


def fits(file: File) -> bool:
    if file.suffix in (".csv", ".tsv"):
        return True
    start = file.source.text if file.is_piped else file.head.decode("utf-8-sig", "replace")
    header = _HEADER.match(start) if file.is_piped or file.suffix == ".txt" else None
    is_tabbed = (
        file.is_piped and start.strip() and all(re.search(r"\S\t+\S", each) for each in start.splitlines() if each)
    )
    return bool(header and header[1].lower() not in ("tags", "deck")) or bool(is_tabbed)


def read(file: File) -> Contents:
    text, position, headers = file.source.text, 0, dict[str, str]()
    while text.startswith("#", position):
        if header := _HEADER.match(text, position):
            headers[header[1].lower()] = header[2]
        position = text.find("\n", position) + 1 or len(text)
    named = headers.get("separator", "")
    # A spreadsheet pads each line with separators.
    separator = _SEPARATORS.get(re.sub(r"\W", "", named).lower()) or named[:1] or _guessed(text[position:])
    headers = {name: value.rstrip(separator).strip() for name, value in headers.items()}
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(io.StringIO(text[position:]), delimiter=separator)
    try:
        rows = [row for row in reader if any(map(str.strip, row))]
        columns = {name: int(headers[key]) - 1 for name in _SPECIAL if (key := f"{name} column") in headers}
    except (csv.Error, ValueError) as error:
        raise file.refusal(f"cannot read it as a table of notes: {error}") from error
    if rows and not columns and tuple(each.strip().lower() for each in rows[0][:2]) in _TITLES:
        columns = {
            name: place for place, title in enumerate(rows.pop(0)) if (name := title.strip().lower()) in _SPECIAL
        }
    return contents_of(file, _notes(rows, columns, headers, "Default" if file.is_piped else file.path.stem), None)


def _guessed(table: str) -> str:
    """The one that gives most rows the same number of fields, two or more."""
    lines = table.splitlines(keepends=True)[:_ROWS_TO_GUESS_BY]

    def merit(separator: str) -> int:
        widths = [len(row) for row in csv.reader(lines, delimiter=separator) if row[1:]]
        return max(map(widths.count, widths), default=0)

    return max("\t;,|", key=merit)


def _notes(
    rows: Sequence[list[str]], columns: dict[str, int], headers: dict[str, str], deck: str
) -> Iterator[StoredNote]:
    said = headers.get("html", "").lower()
    is_html = said == "true" or (said != "false" and any(_TAG.search(field) for row in rows for field in row))
    for row in rows:
        own = {name: row[place].strip() for name, place in columns.items() if 0 <= place < len(row)}
        fields = [each for place, each in enumerate(row) if place not in columns.values()] or [""]
        fields = fields if is_html else [html.escape(each, quote=False).replace("\n", "<br>") for each in fields]
        name = (own.get("notetype") or headers.get("notetype", "")).lower()
        type = _stock_type(name, max(2, len(fields)), bool(re.search(r"\{\{c\d+::", fields[0])))
        tags = tuple(dict.fromkeys(f"{headers.get('tags', '')} {own.get('tags', '')}".split()))
        yield StoredNote(own.get("guid", ""), type, fields, tags, own.get("deck") or headers.get("deck") or deck)


@cache
def _stock_type(name: str, count: int, is_cloze: bool) -> NoteType:
    names = tuple(f"Field {number + 1}" for number in range(count))
    front, back, *further = (f"{{{{{each}}}}}" for each in names)
    is_optional = "optional reversed" in name and bool(further)
    rest = "".join(f"<p>{each}</p>" for each in further[is_optional:])
    if is_cloze:
        return NoteType(name, names, {1: Template("Cloze", "{{cloze:Field 1}}", f"<p>{back}</p>{rest}")}, is_cloze)
    templates = {1: Template("Card 1", front, f"<hr id=answer><p>{back}</p>{rest}")}
    if "reversed" in name:
        question = "{{#Field 3}}{{Field 2}}{{/Field 3}}" if is_optional else back
        templates[2] = Template("Card 2", question, f"<hr id=answer><p>{front}</p>{rest}")
    return NoteType(name, names, templates)
