"""From the paths that the user names to documents and their cards."""

import os
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from studycli.cards import Card, Note, NoteId, note_id
from studycli.notes.dialects import read_cards
from studycli.notes.folder import Folder, Folders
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
    notes: tuple[Note, ...]
    # The vault, or else the folder given. Media comes only from within it.
    folder: Folder

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for note in self.notes for card in note.cards)

    @property
    def macros(self) -> str:
        """LaTeX source with all the author's macro definitions in it, the file's own last, among other text."""
        return f"{self.folder.preamble(self.source.path)}\n{self.scan.without_code}"

    def find_media(self, target: str) -> Path | None:
        return self.folder.find(target, self.source.path)


@dataclass
class Library:
    documents: list[Document] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    # Files that could not be read. The others are still done.
    errors: list[str] = field(default_factory=list)
    _notes: dict[NoteId, Note] = field(default_factory=dict)

    @property
    def notes(self) -> list[Note]:
        return [note for document in self.documents for note in document.notes]

    @property
    def cards(self) -> list[Card]:
        return [card for document in self.documents for card in document.cards]

    def rename(self, ids: Mapping[NoteId, NoteId]) -> None:
        """Give notes other ids, all at once, and their cards with them. Documents are replaced, not changed."""
        if len({ids.get(old, old) for old in self._notes}) < len(self._notes):
            raise ValueError("two notes would share an id")
        for index, document in enumerate(self.documents):
            if any(note.id in ids for note in document.notes):
                notes = tuple(replace(note, id=ids.get(note.id, note.id)) for note in document.notes)
                self.documents[index] = replace(document, notes=notes)
        self._notes = {note.id: note for note in self.notes}

    def add(self, source: Source, dialect: str | None = None, folder: Folder | None = None) -> Document:
        folder = folder or Folder(source.path.resolve().parent)
        page = Page(source)
        found = read_cards(page, dialect)
        sections = sorted([*page.headings, *found.sections], key=lambda marker: marker.start)
        self.warnings += _page_problems(page)
        default_deck = page.decks[0].name if page.decks else _default_deck(source.path)
        notes = []
        for entry in found.entries:
            start = entry.span.start
            if not entry.front or not entry.back:
                missing = "answer" if entry.front else "question"
                self.warnings.append(source.problem(start, f"this card has no {missing}, so it is left out"))
                continue
            deck = _tidy_deck(_in_force(page.decks, start) or default_deck)
            note = Note(
                id=self._unused_id(deck, entry.front, source, start),
                file=source.path,
                line=source.line_at(start),
                span=entry.span,
                deck=deck,
                section=_in_force(sections, start),
                tags=page.tags,
                front=entry.front,
                back=entry.back,
            )
            self._notes[note.id] = note
            notes.append(note)
        self.documents.append(Document(source, page.scan, page.front_matter.end, tuple(sections), tuple(notes), folder))
        return self.documents[-1]

    def _unused_id(self, deck: str, question: str, source: Source, offset: int) -> NoteId:
        repeat = 0
        while (note := note_id(deck, question, repeat)) in self._notes:
            repeat += 1
        if repeat:
            first = self._notes[note_id(deck, question)]
            self.warnings.append(source.problem(offset, f"the same question as at {first.file}:{first.line}"))
        return note


def load(paths: Iterable[Path], dialect: str | None = None) -> Library:
    library, folders = Library(), Folders()
    named: dict[str, tuple[Path, Path]] = {}
    # The outermost first, so that a file named twice has the same folder whatever the order of the paths.
    for path in sorted(paths, key=lambda path: len(os.path.realpath(path))):
        for file in _files(path, library.errors):
            named.setdefault(os.path.realpath(file), (file, file.parent if file == path else path))
    # Sorted, so that repeated questions are numbered alike whatever the order of the paths.
    for _, (file, given) in sorted(named.items()):
        try:
            library.add(Source.read(file), dialect, folders.around(file, given))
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
