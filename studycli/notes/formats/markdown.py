"""Markdown and plain text, in any of the dialects. Quarto and R Markdown are Markdown too."""

from studycli.notes.assembly import assemble
from studycli.notes.dialects import read_cards
from studycli.notes.document import Contents, Document
from studycli.notes.folder import Folder
from studycli.notes.formats.file import File
from studycli.notes.kinds import other_kind
from studycli.notes.page import Page
from studycli.source import Source


def fits(_: File) -> bool:
    return True


def read(file: File) -> Contents:
    if kind := other_kind(file.suffix, file.head):
        raise file.refusal(f"this is {kind}, not notes or a deck")
    return contents_of(file.source, file.folder, file.dialect)


def contents_of(source: Source, folder: Folder, dialect: str | None) -> Contents:
    page = Page(source, folder, is_spaced=dialect == "spaced")
    found = read_cards(page, dialect)
    notes, scan = tuple(assemble(page, found)), page.scan.blanking(found.markup)
    sections = tuple(sorted([*page.headings, *found.sections]))
    document = Document(source, scan, page.front_matter.end, sections, notes, folder, dialect, tuple(found.hidden))
    return Contents([document], list(filter(None, [page.front_matter.problem, *page.warnings])))
