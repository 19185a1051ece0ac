"""From the paths that the user names to documents and their cards."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from studycli.deck import Card, Note, NoteId, note_id
from studycli.notes.assembly import assemble
from studycli.notes.dialects import read_cards
from studycli.notes.dialects.base import Hiding
from studycli.notes.directives import Marker
from studycli.notes.finding import Search
from studycli.notes.folder import Folder, Folders
from studycli.notes.kinds import read_as_notes
from studycli.notes.page import Page
from studycli.notes.regions import Scan
from studycli.source import Problem, Source, StudyError

# Given the notes with a written id, those that are known to own theirs.
Originals = Callable[[Sequence[Note]], Iterable[Note]]


@dataclass(frozen=True)
class Document:
    source: Source
    scan: Scan
    body_start: int
    sections: tuple[Marker, ...]
    notes: tuple[Note, ...]
    # The vault, or else the folder given. Media comes only from within it, or a linked folder that holds the note.
    folder: Folder
    # As asked for, or None if it was recognised.
    dialect: str | None = None
    # The comments that hold a card.
    hidden: tuple[Hiding, ...] = ()

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for note in self.notes for card in note.cards)

    @property
    def macros(self) -> str:
        """LaTeX source with all the author's macro definitions in it, the file's own last, among other text."""
        return f"{self.folder.preamble(self.source.path)}\n{self.scan.without_code}"

    def find_file(self, target: str) -> Path | None:
        return self.folder.find(target, self.source.path)


@dataclass
class LoadedNotes:
    documents: list[Document] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    # Files that could not be read. The others are still done.
    errors: list[str] = field(default_factory=list)
    _notes: dict[NoteId, Note] = field(default_factory=dict)
    # By file and line, the deck that a note's id is hashed from, where that is not its own.
    _hashed_decks: dict[tuple[Path, int], str] = field(default_factory=dict)

    @property
    def notes(self) -> list[Note]:
        return [note for document in self.documents for note in document.notes]

    @property
    def cards(self) -> list[Card]:
        return [card for document in self.documents for card in document.cards]

    @property
    def doubtful_files(self) -> set[Path]:
        """Those in which a card may have been missed. Settings that cannot be read may hide one in any."""
        unsettled = {document.source.path for document in self.documents if document.folder.settings.problems}
        return unsettled | {Path(warning.file) for warning in self.warnings}

    def replace_notes(self, successors: Mapping[NoteId, Note]) -> None:
        """Put other notes in place of those with these ids, all at once. Documents are replaced, not changed."""
        if len({successors.get(id, note).id for id, note in self._notes.items()}) < len(self._notes):
            raise ValueError("two notes would share an id")
        for index, document in enumerate(self.documents):
            if any(note.id in successors for note in document.notes):
                notes = tuple(successors.get(note.id, note) for note in document.notes)
                self.documents[index] = replace(document, notes=notes)
        self._notes = {note.id: note for note in self.notes}

    def add(self, source: Source, dialect: str | None = None) -> Document:
        self._admit([self._read(source, dialect, Folders(), source.path.parent)])
        return self.documents[-1]

    def _read(self, source: Source, dialect: str | None, folders: Folders, given: Path) -> Document:
        folder = folders.around(source.path, given)
        page = Page(source, folder, is_spaced=dialect == "spaced")
        found = read_cards(page, dialect)
        notes = assemble(page, found)
        if (place := folders.places.of(source.path.parent)).is_linked:
            unlinked = Source(place.real / source.path.name, source.text)
            notes = self._hashed_as(notes, LoadedNotes()._read(unlinked, dialect, folders, place.real).notes)
        self.warnings += filter(None, [page.front_matter.problem, *page.warnings])
        scan = page.scan.blanking(found.markup)
        sections = tuple(sorted([*page.headings, *found.sections]))
        return Document(
            source, scan, page.front_matter.end, sections, tuple(notes), folder, dialect, tuple(found.hidden)
        )

    def _hashed_as(self, notes: Sequence[Note], unlinked: Sequence[Note]) -> list[Note]:
        """A link gives a note its deck but not its id, which is the same by whatever path the file is reached."""
        twins, hashed = {(note.line, note.front): note for note in unlinked if not note.id_is_written}, []
        for note in notes:
            twin = note if note.id_is_written else twins.get((note.line, note.front), note)
            self._hashed_decks[note.file, note.line] = twin.deck
            hashed.append(replace(note, id=twin.id))
        return hashed

    def _admit(self, documents: Sequence[Document], originals: Originals | None = None) -> None:
        """Give each note an id of its own.

        A written id goes before a hashed one. Of notes that carry the same, a known original keeps it, or else the one
        that it was hashed from.
        """
        notes = [note for document in documents for note in document.notes]
        written = [note for note in notes if note.id_is_written]
        counts = Counter(note.id for note in written)
        known = originals(written) if originals and written else ()
        hashed = [note for note in written if counts[note.id] > 1 and note.id == note_id(note.deck, note.front)]
        for note in (*known, *hashed, *written, *notes):
            self._notes.setdefault(note.id, note)
        repeats = Counter[NoteId]()
        for document in documents:
            own = tuple(self._told_apart(note, repeats) for note in document.notes)
            self.documents.append(replace(document, notes=own))

    def _told_apart(self, note: Note, repeats: Counter[NoteId]) -> Note:
        if (holder := self._notes[note.id]) is note:
            return note
        # A pinned card may have been reworded, and its old question asked anew.
        if note.id_is_written or holder.front.split() == note.front.split():
            same = "id" if note.id_is_written else "question"
            advice = "; `studycli pin` gives this copy its own" if note.id_is_written else ""
            message = f"the same {same} as at {holder.file}:{holder.line}{advice}"
            self.warnings.append(Problem(str(note.file), note.line, message))
        deck = self._hashed_decks.get((note.file, note.line), note.deck)
        first = note_id(deck, note.front)
        while (unused := note_id(deck, note.front, repeats[first])) in self._notes:
            repeats[first] += 1
        self._notes[unused] = replace(note, id=unused, id_is_written=False, is_pinned=False)
        return self._notes[unused]


def load(paths: Iterable[Path], dialect: str | None = None, originals: Originals | None = None) -> LoadedNotes:
    search, folders, documents = Search(paths), Folders(), []
    loaded = LoadedNotes(warnings=list(dict.fromkeys(search.warnings)), errors=list(dict.fromkeys(search.errors)))
    for file, given in search.files:
        try:
            documents.append(loaded._read(read_as_notes(file), dialect, folders, given))
            folders.places.preamble(file)  # So that one which cannot be read is among the problems.
        except StudyError as error:
            loaded.errors.append(str(error))
    loaded._admit(documents, originals)
    loaded.errors += folders.problems
    return loaded
