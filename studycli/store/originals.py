"""Tell a note from its copies, which carry the same written id."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from studycli.cards import Note
from studycli.notes.library import load
from studycli.store.identity import file_key
from studycli.store.likeness import question_of


def originals(database: sqlite3.Connection, written: Sequence[Note]) -> Iterator[Note]:
    """The notes that the ids of these were last recorded for, the surest first. They may be in files not yet read."""
    recorded, key = defaultdict(list), cache(file_key)
    query = "SELECT id, file, question, answer, dialect FROM notes JOIN files ON path = file WHERE is_present"
    for id, *record in database.execute(query):
        recorded[id].append(record)

    def fit(note: Note) -> tuple[int, bool]:
        """How many of its sides are as recorded, and whether its file is."""
        fits = (
            ((question == question_of(note)) + (answer == note.back != ""), file == key(note.file))
            for file, question, answer, _ in recorded[note.id]
        )
        return max(fits)

    fits = [(fit(note), note) for note in written if note.id in recorded]
    fits.sort(key=lambda each: each[0], reverse=True)
    yield from (note for (sides, _), note in fits if sides)
    strangers = {note.id for (sides, same_file), note in fits if not sides and not same_file}
    read = {key(note.file) for note in written}
    unread = {file: dialect for id in strangers for file, _, _, dialect in recorded[id] if file not in read}
    for file, dialect in sorted(unread.items()):
        yield from (note for note in load([Path(os.fsdecode(file))], dialect).notes if note.id in strangers)
