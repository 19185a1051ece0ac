"""Anki's text export, and other tables with a note in each row. They have no templates, so the stock ones stand in."""

import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from studycli.notes.document import Contents
from studycli.notes.formats.anki.documents import contents_of
from studycli.notes.formats.anki.model import NoteType, StoredNote, Template
from studycli.notes.formats.file import File
from studycli.source import MAX_FILE_BYTES, Problem

_HEADER = re.compile(
    r"#(separator|html|tags|columns|notetype|deck|(?:guid|notetype|deck|tags) column|if matches):(.*)\n?", re.IGNORECASE
)
_SEPARATORS = {"tab": "\t", "pipe": "|", "semicolon": ";", "colon": ":", "comma": ",", "space": " "}
_SPECIAL = ("guid", "notetype", "deck", "tags")
_TITLES = (("front", "back"), ("question", "answer"), ("term", "definition"), ("text", "extra"), ("q", "a"))
_TAG = re.compile(r"</?(?:br|div|p|span|b|i|u|img|sub|sup|ul|li|strong|em|anki-mathjax)(?: [\w-]+=[^<>]*| ?/)?>|&\w+;")
_ROWS_TO_GUESS_BY, _MAX_ABOVE_TITLES = 50, 5
_NO_SEPARATORS = re.compile(r"&#?\w+;|\$[^$\t]+(?<!\s)\$|\\\(.*?\\\)")
# A spreadsheet's line that names the separator, or a remark that is no row.
_COMMENT = re.compile(r"(?:(#)|sep=(?=(.)\n))[^\t\n]?(?(1)(?![^\n]*[,;]\S)[^\t\n]*)\n")
# Put after the last row. A field takes it in if its quotation is never closed.
_END = "\ufdd0"


def fits(file: File) -> bool:
    if file.suffix in (".csv", ".tsv"):
        return True
    start = file.source.text if file.is_piped else file.head.decode("utf-8-sig", "replace")
    lines = takewhile(
        lambda line: line.startswith("#"), start.splitlines() if file.is_piped or file.suffix == ".txt" else ()
    )
    has_header = any((header := _HEADER.match(line)) and header[1].lower() not in ("tags", "deck") for line in lines)
    rows = [each for each in start.splitlines() if each.strip()] if file.is_piped else []
    return has_header or (bool(rows) and all(re.search(r"\S\t+\S", each) for each in rows))


def read(file: File) -> Contents:
    text, position, headers = file.source.text, 0, dict[str, str]()
    while header := _HEADER.match(text, position) or _COMMENT.match(text, position):
        headers[(header[1] or "separator").lower()] = header[2] or ""
        position = header.end()
    named = headers.get("separator", "")
    # A spreadsheet pads each line with separators.
    separator = _SEPARATORS.get(re.sub(r"\W", "", named).lower()) or named[:1] or _guessed(text[position:])
    headers = {name: value.rstrip(separator).strip() for name, value in headers.items()}
    try:
        rows = _rows(file, position, separator)
        columns = {name: int(headers[key]) - 1 for name in _SPECIAL if (key := f"{name} column") in headers}
    except (csv.Error, ValueError) as error:
        raise file.refusal(f"cannot read it as a table of notes: {error}") from error
    rows, titles = (rows, []) if columns else _below_titles(rows)
    titles = titles or headers.get("columns", "").lower().split(separator)
    columns = {name: place for place, name in enumerate(titles) if name in (*_SPECIAL, "id")} | columns
    contents = contents_of(file, _notes(rows, columns, headers, "Default" if file.is_piped else file.path.stem), None)
    if lone := [number for number, row in enumerate(rows, 1) if not row[1:] and "{{c" not in row[0]]:
        name = next((name for name, sign in _SEPARATORS.items() if sign == separator), "separator")
        message = f"this row has no {name}, and so no back" + f"; nor have {len(lone) - 1:,} more" * bool(lone[1:])
        contents.warnings.append(Problem(str(file.path), lone[0], message))
    return contents


def _below_titles(rows: list[list[str]]) -> tuple[list[list[str]], list[str]]:
    """The rows under one that names the columns, and those names. The front and the back come first in each."""
    for place, row in enumerate(rows[:_MAX_ABOVE_TITLES]):
        titles = [each.strip().lower() for each in row]
        if sides := next((each for each in _TITLES if set(each) <= set(titles)), None):
            order = list(dict.fromkeys((*map(titles.index, sides), *range(len(titles)))))
            padded = (each + [""] * (len(order) - len(each)) if each[1:] else each for each in rows[place + 1 :])
            below = [[each[at] for at in order] + each[len(order) :] if each[1:] else each for each in padded]
            return below, [titles[at] for at in order]
    return rows, []


def _rows(file: File, start: int, separator: str) -> list[list[str]]:
    csv.field_size_limit(MAX_FILE_BYTES)
    reader, rows, line = csv.reader(io.StringIO(f"{file.source.text[start:]}\n{_END}"), delimiter=separator), [], 0
    for row in reader:
        if row[-1:] != [_END] and row and row[-1].endswith(_END):
            raise file.refusal(
                "a quotation mark opens a field here, and none closes it", file.source.line_at(start) + line
            )
        line = reader.line_num
        rows += [_with_whole_formulas(row, separator)] if any(map(str.strip, row)) else []
    return rows[:-1]


def _with_whole_formulas(row: list[str], separator: str) -> list[str]:
    """A table that was written by hand may have no quotation marks around `$f(x, y)$`."""
    fields = list(row)
    for first in range(len(row) if separator != "\t" else 0):
        for last in range(first + 1, len(fields)) if first < len(fields) and _is_open(fields[first]) else ():
            if not _is_open(joined := separator.join(fields[first : last + 1])):
                fields[first : last + 1] = [joined]
                break
    return fields


def _is_open(field: str) -> bool:
    is_price = bool(re.search(r"\$\d[\d.,]*(?:[ ?]|$)", field))
    dollars = len(re.findall(r"(?<!\\)\$+", field))
    return bool(dollars % 2 and not is_price) or len(re.findall(r"\\[(\[]", field)) > len(re.findall(r"\\[)\]]", field))


def _guessed(table: str) -> str:
    """The one that gives most rows the same number of fields, two or more."""
    lines = [_NO_SEPARATORS.sub("", each) for each in table.splitlines(keepends=True)[:_ROWS_TO_GUESS_BY]]

    def merit(separator: str) -> int:
        widths = [len(row) for row in csv.reader(lines, delimiter=separator) if row[1:]]
        return max(map(widths.count, widths), default=0)

    return max("\t;,|", key=merit)


def _notes(
    rows: Sequence[list[str]], columns: dict[str, int], headers: dict[str, str], deck: str
) -> Iterator[StoredNote]:
    said = headers.get("html", "").lower()
    for row in rows:
        own = {name: row[place].strip() for name, place in columns.items() if 0 <= place < len(row)}
        fields = [each for place, each in enumerate(row) if place not in columns.values()] or [""]
        fields = [
            each
            if said == "true" or (said != "false" and _TAG.search(each))
            else html.escape(each, quote=False).replace("\n", "<br>")
            for each in fields
        ]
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
