"""Which new notes are copies of recorded ones, and whether a copy may take over the id of a deleted original."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence

from studycli.deck import NoteId
from studycli.store.matching import contradictions
from studycli.store.records import Record
from studycli.store.survey import Survey

# Reviews in Anki cannot be seen from here. A copy that has been there for longer may have more than is worth losing.
_GRACE_SECONDS = 7 * 86_400


def may_succeed(database: sqlite3.Connection, copy: NoteId, original: NoteId, now: int) -> bool:
    """Whether a copy may take the id: only if it has no past of its own to lose, and the original has one."""
    exported, original_exported = _exported_at(database, copy) or now, _exported_at(database, original) or now
    if _is_answered(database, copy) or exported < now - _GRACE_SECONDS:
        return False
    return _is_answered(database, original) or original_exported < exported


def _is_answered(database: sqlite3.Connection, note: NoteId) -> bool:
    """Whether any card of a note has been answered. A card's id is its note's, a dash and a number."""
    query = "SELECT 1 FROM reviews WHERE card BETWEEN ? AND ?"
    return database.execute(query, (f"{note}-0", f"{note}-:")).fetchone() is not None


def _exported_at(database: sqlite3.Connection, note: NoteId) -> int | None:
    row = database.execute("SELECT modified FROM exports WHERE note = ?", (note,)).fetchone()
    return row[0] if row else None


def originals_of_copies(
    survey: Survey, new: Sequence[int], elsewhere: Sequence[Record], in_use: Iterable[NoteId]
) -> dict[int, Record]:
    """The records, in files that were not named, of the new notes that are in copies of those files.

    A file is a copy if most of its notes stand in the other, and it answers fewer of their questions otherwise.
    """
    alike = defaultdict(list)
    for record in elsewhere:
        alike[record.entry.deck, record.entry.wording].append(record)
    entries = survey.entries
    offers = {index: found for index in new if (found := alike.get((entries[index].deck, entries[index].wording)))}
    if not offers:
        return {}
    differing = contradictions((record.entry for record in elsewhere), (entries[index] for index in new))
    shared: dict[tuple[bytes, bytes], int] = defaultdict(int)
    for index, records in offers.items():
        for file in {record.entry.file for record in records}:
            shared[file, entries[index].file] += 1
    originals, taken = {}, set(in_use)
    for index, records in offers.items():
        for record in records:
            files = record.entry.file, entries[index].file
            is_copy = differing[files] < shared[files] and 2 * shared[files] >= len(survey.documents[files[1]].notes)
            if is_copy and record.id not in taken:
                originals[index] = record
                taken.add(record.id)
                break
    return originals
