"""Tell a note from its copies, which carry the same written id."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from studycli.deck import Note, NoteId
from studycli.notes.loaded import load
from studycli.store.exports import read_exports
from studycli.store.ledger.news import news_in
from studycli.store.ledger.places import Ledgers
from studycli.store.records import NoteEntry, Records, file_key


def originals(database: sqlite3.Connection, written: Sequence[Note]) -> Iterator[Note]:
    """The notes that the ids of these were last recorded for, the surest first. They may be in files not yet read."""
    stored, key = Records(database), cache(file_key)
    entries = [NoteEntry.of(note, key(note.file)) for note in written]
    ledgers = Ledgers(Path(os.path.realpath(file.parent)) for file in {note.file for note in written})
    news = news_in(ledgers, read_exports(database), stored.files, entries) if ledgers.lines else []
    dialects = {each.record.entry.file: each.dialect for each in news}
    dialects |= {file: state.dialect for file, state in stored.files.items()}
    recorded: dict[NoteId, list[NoteEntry]] = defaultdict(list)
    for record in (*stored.all, *(each.record for each in news)):
        for id in (record.id, record.synced_id) if record.is_present else ():
            if id:
                recorded[id].append(record.entry)

    def fit(note: Note, now: NoteEntry) -> tuple[int, bool]:
        """How many of its sides are as recorded, and whether its file is."""
        return max(
            ((then.question == now.question) + (then.answer == now.answer != ""), then.file == now.file)
            for then in recorded[note.id]
        )

    fits = [(fit(note, entry), note) for note, entry in zip(written, entries, strict=True) if note.id in recorded]
    fits.sort(key=lambda each: each[0], reverse=True)
    yield from (note for (sides, _), note in fits if sides)
    strangers = {note.id for (sides, same_file), note in fits if not sides and not same_file}
    unread = {entry.file for id in strangers for entry in recorded[id]} - {entry.file for entry in entries}
    for file in sorted(unread):
        yield from (note for note in load([Path(os.fsdecode(file))], dialects.get(file)).notes if note.id in strangers)
