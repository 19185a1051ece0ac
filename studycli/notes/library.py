"""From the paths that the user names to documents and their cards."""

import os
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from studycli.cards import Card, CardId, NoteId, note_id
from studycli.notes.dialects import read_cards
from studycli.notes.page import Marker, Page
from studycli.notes.scan import Kind, Scan
from studycli.source import Problem, Source, StudyError

SUFFIXES = (".md", ".markdown", ".txt")


@dataclass(frozen=True)
class Document:
    source: Source
    scan: Scan
    body_start: int
    sections: tuple[Marker, ...]
    cards: tuple[Card, ...]


@dataclass
class Library:
    documents: list[Document] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    # Files that could not be read. The others are still done.
    errors: list[str] = field(default_factory=list)
    _cards: dict[NoteId, Card] = field(default_factory=dict)

    @property
    def cards(self) -> list[Card]:
        return list(self._cards.values())

    def add(self, source: Source, dialect: str | None = None) -> Document:
        page = Page(source)
        found = read_cards(page, dialect)
        sections = sorted([*page.headings, *found.sections], key=lambda marker: marker.start)
        self.warnings += _page_problems(page)
        default_deck = page.decks[0].name if page.decks else _default_deck(source.path)
        cards = []
        for entry in found.entries:
            start = entry.span.start
            if not entry.front or not entry.back:
                missing = "answer" if entry.front else "question"
                self.warnings.append(source.problem(start, f"this card has no {missing}, so it is left out"))
                continue
            deck = _tidy_deck(_in_force(page.decks, start) or default_deck)
            note = self._unused_id(deck, entry.front, source, start)
            self._cards[note] = Card(
                id=CardId(note),
                note=note,
                file=source.path,
                line=source.line_at(start),
                span=entry.span,
                deck=deck,
                section=_in_force(sections, start),
                tags=page.tags,
                front=entry.front,
                back=entry.back,
            )
            cards.append(self._cards[note])
        self.documents.append(Document(source, page.scan, page.front_matter.end, tuple(sections), tuple(cards)))
        return self.documents[-1]

    def _unused_id(self, deck: str, question: str, source: Source, offset: int) -> NoteId:
        repeat = 0
        while (note := note_id(deck, question, repeat)) in self._cards:
            repeat += 1
        if repeat:
            first = self._cards[note_id(deck, question)]
            self.warnings.append(source.problem(offset, f"the same question as at {first.file}:{first.line}"))
        return note


def load(paths: Iterable[Path], dialect: str | None = None) -> Library:
    library = Library()
    named: dict[str, Path] = {}
    for path in paths:
        for file in _files(path, library.errors):
            named.setdefault(os.path.realpath(file), file)
    # Sorted, so that repeated questions are numbered alike whatever the order of the paths.
    for _, file in sorted(named.items()):
        try:
            library.add(Source.read(file), dialect)
        except StudyError as error:
            library.errors.append(str(error))
    return library


def _files(path: Path, errors: list[str]) -> Iterator[Path]:
    def record(error: OSError) -> None:
        errors.append(f"{error.filename}: cannot read it: {error.strerror}")

    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        yield path
        return
    for folder, subfolders, names in os.walk(path, onerror=record):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in names:
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield Path(folder, name)


def _page_problems(page: Page) -> Iterator[Problem]:
    if page.front_matter.problem:
        yield page.front_matter.problem
    for region in page.scan.regions:
        if region.kind is Kind.UNCLOSED:
            opener = region.span.of(page.text)
            name = "this code fence" if opener[0] in "`~" else f"`{opener}`"
            yield page.source.problem(region.span.start, f"{name} is never closed, so it is read as text")


def _in_force(markers: list[Marker], offset: int) -> str | None:
    index = bisect_right(markers, offset, key=lambda marker: marker.start)
    return markers[index - 1].name if index else None


def _default_deck(path: Path) -> str:
    """The file's folder within an Obsidian vault, or else its stem."""
    folder = path.resolve().parent
    vault = next((parent for parent in folder.parents if (parent / ".obsidian").is_dir()), None)
    return "::".join(folder.relative_to(vault).parts) if vault else path.stem


def _tidy_deck(name: str) -> str:
    parts = (" ".join(part.split()) for part in unicodedata.normalize("NFC", name).split("::"))
    return "::".join(filter(None, parts)) or "Default"
