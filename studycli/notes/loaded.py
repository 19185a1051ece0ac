"""From the paths that the user names to documents and their cards."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from studycli.cache import NO_CACHE, Cache
from studycli.deck import Card, CardId, Note, NoteId, PastStudy, note_id
from studycli.notes.document import ANKI, Contents, Document
from studycli.notes.finding import Search
from studycli.notes.folder import Folders
from studycli.notes.formats import markdown, read_file
from studycli.notes.formats.file import File
from studycli.notes.places import real
from studycli.source import Problem, Source, StudyError

# Given the notes with a written id, those that are known to own theirs.
Originals = Callable[[Sequence[Note]], Iterable[Note]]


@dataclass
class LoadedNotes:
    documents: list[Document] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    # Files that could not be read. The others are still done.
    errors: list[str] = field(default_factory=list)
    past: dict[CardId, PastStudy] = field(default_factory=dict)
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
        """Some Markdown that is in no file."""
        contents = markdown.contents_of(source, Folders().around(source.path, source.path.parent), dialect)
        self.warnings += contents.warnings
        self._admit(contents.documents)
        return self.documents[-1]

    def _read(self, path: Path, dialect: str | None, folders: Folders, given: Path, cache: Cache) -> Contents:
        contents = read_file(File(path, folders.around(path, given), dialect, cache))
        first, place = next(iter(contents.documents), None), folders.places.of(path.parent)
        if first and first.is_tracked and place.is_linked:
            unlinked = LoadedNotes()._read(place.real / path.name, dialect, folders, place.real, cache).documents[0]
            contents.documents[0] = replace(first, notes=tuple(self._hashed_as(first.notes, unlinked.notes)))
        return contents

    def _without_copies(self, contents: Contents, files: dict[NoteId, Path]) -> list[Document]:
        """An Anki note is read from the first file that has it. `files` has those that were read."""
        kept, copies = [], Counter[tuple[Path, Path]]()
        for document in contents.documents:
            path = document.source.path
            if document.format != ANKI or (first := files.setdefault(document.notes[0].id, path)) == path:
                kept.append(document)
            else:
                copies[path, first] += 1
        for (path, first), count in copies.items():
            self.warnings.append(
                Problem(str(path), None, f"{count:,} of its notes are in {first} too, and are read from there")
            )
        return kept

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
        notes = [note for document in documents if document.format != ANKI for note in document.notes]
        written = [note for note in notes if note.id_is_written]
        counts = Counter(note.id for note in written)
        known = originals(written) if originals and written else ()
        hashed = [note for note in written if counts[note.id] > 1 and note.id == note_id(note.deck, note.front)]
        for note in (*known, *hashed, *written, *notes):
            self._notes.setdefault(note.id, note)
        repeats = Counter[NoteId]()
        for document in documents:
            own = (self._told_apart(note, repeats) for note in document.notes)
            self.documents.append(document if document.format == ANKI else replace(document, notes=tuple(own)))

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


def load(
    paths: Iterable[Path],
    dialect: str | None = None,
    originals: Originals | None = None,
    cache: Cache = NO_CACHE,
    is_excluded: Callable[[Path], bool] = lambda _: False,
) -> LoadedNotes:
    """A file that `is_excluded` is passed over in a folder, but read if it is named."""
    with cache.opened():
        return _load(Search(paths, is_excluded), dialect, originals, cache)


def _load(search: Search, dialect: str | None, originals: Originals | None, cache: Cache) -> LoadedNotes:
    folders, documents = Folders(), []
    loaded = LoadedNotes(warnings=list(dict.fromkeys(search.warnings)), errors=list(dict.fromkeys(search.errors)))
    files, seen, anki_files = list(search.files), search.real_paths, dict[NoteId, Path]()
    for file, given in files:
        try:
            contents = loaded._read(file, dialect, folders, given, cache)
            documents += loaded._without_copies(contents, anki_files)
            loaded.warnings += contents.warnings
            loaded.past = contents.past | loaded.past if contents.past else loaded.past
            for included in (each for each in contents.included if str(real(each)) not in seen):
                seen.add(str(real(included)))
                files.append((included, given))
            folders.places.preamble(file)  # So that one which cannot be read is among the problems.
        except StudyError as error:
            loaded.errors.append(str(error))
    loaded._admit(documents, originals)
    loaded.errors += folders.problems
    return loaded
