"""What each note was when it was last exported."""

import os
import sqlite3
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from studycli.cards import NoteId
from studycli.store.identity import file_key
from studycli.store.likeness import unmarked


class Exported(NamedTuple):
    digest: str
    deck: str
    is_cloze: bool
    # The numbers of its cards, parted by spaces.
    cards: str
    file: bytes


class Exports:
    """Use it within one transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.earlier: dict[NoteId, Exported] = {}
        self._modified: dict[NoteId, int] = {}
        self._removed: set[NoteId] = set()
        for note, *exported, modified, is_removed in database.execute("SELECT * FROM exports ORDER BY rowid"):
            self.earlier[note], self._modified[note] = Exported(*exported), modified
            if is_removed:
                self._removed.add(note)

    def record(self, notes: Mapping[NoteId, Exported], now: int) -> dict[NoteId, int]:
        """A time for each note, in seconds, which rises only when the digest of its content changes.

        Anki updates a note only if its time is later, and an update discards tags and edits made in Anki.
        """
        times, rows = {}, []
        for note, exported in notes.items():
            earlier, times[note] = self.earlier.get(note), self._modified.get(note, 0)
            if not earlier or earlier.digest != exported.digest:
                times[note] = max(now, times[note] + 1)
            if earlier != exported or note in self._removed:
                rows.append((note, *exported, times[note]))
        self._database.executemany("INSERT OR REPLACE INTO exports VALUES (?, ?, ?, ?, ?, ?, ?, 0)", rows)
        return times

    def take_removed(
        self, notes: Iterable[NoteId], paths: Iterable[Path], spared: Container[bytes]
    ) -> dict[NoteId, str]:
        """The questions of exported notes that have vanished from these paths, or from beside these notes.

        Each is given only once, and none from the `spared` files.
        """
        files = {self.earlier[note].file for note in notes if note in self.earlier}
        roots = tuple(file_key(path).rstrip(os.sep.encode()) + os.sep.encode() for path in paths)
        vanished = self._database.execute(
            "SELECT note, question, exports.file FROM exports JOIN notes ON id = note"
            " WHERE NOT is_present AND NOT is_removed ORDER BY exports.rowid"
        )
        removed = {
            note: unmarked(question)
            for note, question, file in vanished
            if file not in spared
            if file in files or (file + os.sep.encode()).startswith(roots)
        }
        self._database.executemany("UPDATE exports SET is_removed = 1 WHERE note = ?", zip(removed))
        return removed
