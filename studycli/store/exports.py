"""When each exported note last changed."""

import sqlite3
from collections.abc import Mapping

from studycli.cards import NoteId
from studycli.store.database import transaction


def modification_times(database: sqlite3.Connection, digests: Mapping[NoteId, str], now: int) -> dict[NoteId, int]:
    """A time for each note, in seconds, which rises only when the digest of its content changes.

    Anki updates a note only if its time is later, and an update discards tags and edits made in Anki.
    """
    with transaction(database):
        known = {note: (digest, time) for note, digest, time in database.execute("SELECT * FROM exports")}
        times, changed = {}, []
        for note, digest in digests.items():
            earlier, times[note] = known.get(note, ("", 0))
            if digest != earlier:
                times[note] = max(now, times[note] + 1)
                changed.append((note, digest, times[note]))
        database.executemany("INSERT OR REPLACE INTO exports VALUES (?, ?, ?)", changed)
    return times
