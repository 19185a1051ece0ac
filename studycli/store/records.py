"""What each id last stood for, and in which file."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from studycli.deck import Note, NoteId
from studycli.store.deletions import Numbering
from studycli.store.likeness import question_of

# A question and its answer.
Wording = tuple[str, str]


class NoteEntry(NamedTuple):
    """A note as it stands in a file."""

    file: bytes
    deck: str
    # Empty if there is none, and None if it is not known.
    section: str | None
    question: str
    answer: str

    @classmethod
    def of(cls, note: Note, file: bytes) -> "NoteEntry":
        # A deck may be named after a file whose name is not Unicode.
        deck = note.deck if note.deck.isascii() else note.deck.encode("utf-8", "replace").decode()
        return cls(file, deck, note.section or "", question_of(note), note.back)

    @property
    def wording(self) -> Wording:
        return self.question, self.answer


class Record(NamedTuple):
    id: NoteId
    entry: NoteEntry
    # It was in its file when that was last read.
    is_present: bool = True
    # None if it is no cloze, or its deletions count up from 1.
    numbering: Numbering | None = None
    # The id that Obsidian_to_Anki wrote into it, if that is not `id`.
    synced_id: NoteId | None = None


class FileState(NamedTuple):
    # It changes when the file does.
    stamp: str
    dialect: str | None


def file_key(path: Path) -> bytes:
    return os.fsencode(os.path.realpath(path))


class Records:
    """The store's records, oldest first. To save them, read them in the same transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        columns = "id, file, deck, section, question, answer, is_present, numbering, synced_id"
        self.all = [
            Record(row[0], NoteEntry._make(row[1:6]), bool(row[6]), row[7] and Numbering.of(json.loads(row[7])), row[8])
            for row in database.execute(f"SELECT {columns} FROM notes ORDER BY rowid")
        ]
        self.files = {path: FileState(*state) for path, *state in database.execute("SELECT * FROM files")}

    @cached_property
    def former_wordings(self) -> Mapping[NoteId, list[Wording]]:
        """What each id stood for before its last record."""
        former = defaultdict(list)
        for note, question, answer in self._database.execute("SELECT * FROM former_wordings"):
            former[note].append((question, answer))
        return former

    def save_files(self, read: Mapping[bytes, FileState], gone: Iterable[bytes]) -> None:
        write = self._database.executemany
        write("DELETE FROM files WHERE path = ?", zip(gone))
        stale = ((path, *state) for path, state in read.items() if self.files.get(path) != state)
        write("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", stale)

    def save(self, newer: Iterable[Record]) -> None:
        """Put these in place of the records of the same id and file, the last winning."""
        before = {(record.id, record.entry.file): record for record in self.all}
        after = before | {(record.id, record.entry.file): record for record in newer}
        changed = [record for key, record in after.items() if before.get(key) != record]
        if not changed:
            return
        wordings = {record.id: record.entry.wording for record in changed}
        self._database.executemany(
            "INSERT OR IGNORE INTO former_wordings VALUES (?, ?, ?)",
            ((id, *entry.wording) for id, entry, *_ in self.all if wordings.get(id, entry.wording) != entry.wording),
        )
        self._database.executemany(
            "INSERT INTO notes (id, file, deck, section, question, answer, is_present, numbering, synced_id)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (id, file) DO UPDATE"
            " SET (deck, section, question, answer, is_present, numbering, synced_id) = (?3, ?4, ?5, ?6, ?7, ?8, ?9)",
            (
                (id, *entry, is_present, numbering and json.dumps(numbering), synced_id)
                for id, entry, is_present, numbering, synced_id in changed
            ),
        )
        # A note that lives on in another file is not there to be inherited.
        self._database.execute(
            "DELETE FROM notes WHERE NOT is_present"
            " AND EXISTS (SELECT 1 FROM notes AS other WHERE other.id = notes.id AND other.is_present)"
        )
