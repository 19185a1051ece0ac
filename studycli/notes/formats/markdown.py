"""Markdown and plain text, in any of the dialects. Quarto and R Markdown are Markdown too."""

from typing import NamedTuple

from studycli.deck import Note
from studycli.notes.assembly import assemble
from studycli.notes.dialects import read_cards
from studycli.notes.dialects.base import Hiding
from studycli.notes.directives import Marker
from studycli.notes.document import Contents, Document
from studycli.notes.folder import Folder
from studycli.notes.formats.file import File
from studycli.notes.kinds import other_kind
from studycli.notes.page import Page
from studycli.notes.regions import Scan
from studycli.source import Problem, Source


class _Reading(NamedTuple):
    """All that is found in a text, as the cache holds it."""

    scan: Scan
    body_start: int
    sections: tuple[Marker, ...]
    notes: tuple[Note, ...]
    hidden: tuple[Hiding, ...]
    warnings: list[Problem]


def fits(_: File) -> bool:
    return True


def read(file: File) -> Contents:
    if kind := other_kind(file.suffix, file.head):
        raise file.refusal(f"this is {kind}, not notes or a deck")
    source, folder, cache = file.source, file.folder, file.cache
    key = (
        None
        if file.is_piped
        else cache.key(
            ("reading", folder.root, source.path),
            *(source.text, file.dialect, str(folder.relative(source.path)), folder.is_vault, folder.settings),
        )
    )
    # A pattern of the user's that has run out of time is not tried again, and so changes how later files are read.
    reading = None if folder.failed_patterns else cache.get(key, _Reading)
    if not reading:
        reading = _read(source, folder, file.dialect)
        cache.put(None if folder.failed_patterns else key, reading)
    return _contents(reading, source, folder, file.dialect)


def contents_of(source: Source, folder: Folder, dialect: str | None) -> Contents:
    return _contents(_read(source, folder, dialect), source, folder, dialect)


def _read(source: Source, folder: Folder, dialect: str | None) -> _Reading:
    page = Page(source, folder, is_spaced=dialect == "spaced")
    found = read_cards(page, dialect)
    notes, scan = tuple(assemble(page, found)), page.scan.blanking(found.markup)
    sections = tuple(sorted([*page.headings, *found.sections]))
    warnings = list(filter(None, [page.front_matter.problem, *page.warnings]))
    return _Reading(scan, page.front_matter.end, sections, notes, tuple(found.hidden), warnings)


def _contents(reading: _Reading, source: Source, folder: Folder, dialect: str | None) -> Contents:
    scan, body_start, sections, notes, hidden, warnings = reading
    return Contents([Document(source, scan, body_start, sections, notes, folder, dialect, hidden)], warnings)
