"""Give each note the id that it had before it was edited or moved. See docs/reference/identity.md."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from studycli.deck import CardId, Note, NoteId, card_id, note_id
from studycli.notes.loaded import LoadedNotes
from studycli.store.copies import may_succeed, originals_of_copies
from studycli.store.deletions import Numbering, reconcile, renumber
from studycli.store.history import History
from studycli.store.inheritance import predecessors
from studycli.store.ledger.places import Ledgers
from studycli.store.memory import Memory
from studycli.store.records import NoteEntry, Record, Records, file_key
from studycli.store.survey import Survey

# A record for each note that has one, by the note's index in the survey.
_Records = Mapping[int, Record]


class Identities:
    """The ids of the loaded notes and the numbers of their deletions, going by the store and the ledgers."""

    def __init__(self, database: sqlite3.Connection, loaded: LoadedNotes, ledgers: Ledgers, now: int) -> None:
        self._database, self._now = database, now
        self._survey = Survey(loaded)
        self._memory = Memory(database, ledgers, self._survey)
        by_store = self._predecessors(self._memory.stored.all, {})
        earlier = self._follow_ledgers(by_store) if self._memory.updated else by_store
        earlier = self._unless_taken_nearby(earlier)
        self._current = self._successors(earlier, by_store)
        # The new id of each card whose history the store has under another.
        self.moved_cards: dict[CardId, CardId] = {}
        in_use = {record.id for record in self._current.values()}
        for index, record in by_store.items():
            if index in self._current and (earlier.get(index) is not record or self._current[index].id != record.id):
                self._move_history(index, record, in_use)

    def changes(self) -> dict[NoteId, Note]:
        """The notes that take another id or other numbers, by the id that they were read with."""
        changed = {}
        for index, as_read in enumerate(self._survey.notes[: self._survey.named]):
            record, note = self._current[index], as_read
            if note.cloze:
                note = note.renumbered(_numbering_of(record, note).numbers)
            if record.id != note.id:
                note = replace(note, id=record.id, id_is_written=False)
            if note is not as_read:
                changed[as_read.id] = note
        return changed

    def record(self) -> None:
        """Call it in the transaction in which the records were read."""
        self._memory.save([record for _, record in sorted(self._current.items())])
        if self.moved_cards:
            History(self._database).move(self.moved_cards)

    def _predecessors(self, records: Sequence[Record], decided: _Records) -> _Records:
        succeeds = partial(may_succeed, self._database, now=self._now)
        return predecessors(self._survey, self._memory, records, succeeds, decided)

    def _follow_ledgers(self, by_store: _Records) -> _Records:
        """Match the notes again, but for those of whose exports the store knows all."""
        memory = self._memory
        decided = {
            index: record
            for index, record in by_store.items()
            if memory.was_exported(record.id) and record.id not in memory.updated
        }
        found = self._predecessors(memory.records, decided)
        taken = memory.updated | {record.id for record in found.values()}
        return {**{index: record for index, record in by_store.items() if record.id not in taken}, **found}

    def _unless_taken_nearby(self, earlier: _Records) -> _Records:
        """A note that was only quizzed gives up an id that another course has exported since."""
        memory, survey = self._memory, self._survey
        unsent = {
            record.id: survey.entries[index].wording
            for index, record in earlier.items()
            if index < survey.named and not survey.notes[index].id_is_written
            if record.id not in memory.updated and not memory.was_exported(record.id)
        }
        taken = set(memory.neighbours.taken(unsent))
        return {index: record for index, record in earlier.items() if record.id not in taken}

    def _successors(self, earlier: _Records, by_store: _Records) -> dict[int, Record]:
        """The notes' new records. A copy of a note elsewhere takes its id, and a new note one that was never used."""
        survey, records = self._survey, self._memory.records
        known = (index for index, note in enumerate(survey.notes) if index in earlier or note.id_is_written)
        current = {index: self._successor(index, earlier.get(index)) for index in known}
        namesakes = (at for at, record in by_store.items() if (record.id, record.entry.file) in self._memory.namesakes)
        if not (new := sorted({*range(survey.named), *namesakes} - current.keys())):
            return current
        elsewhere = [record for index, record in current.items() if index >= survey.named]
        elsewhere += [record for record in records if record.is_present and not survey.is_settled(record.entry)]
        here = (record.id for index, record in current.items() if index < survey.named)
        for index, original in originals_of_copies(survey, new, elsewhere, here).items():
            current[index] = self._successor(index, original)
        wanted = {survey.notes[index].id: survey.entries[index].wording for index in new}
        used = {record.id for record in (*current.values(), *records)} | set(self._memory.neighbours.taken(wanted))
        for index in new:
            if index not in current:
                current[index] = self._successor(index, None, _unused_id(survey.notes[index], used))
                used.add(current[index].id)
        return current

    def _successor(self, index: int, earlier: Record | None, id: NoteId | None = None) -> Record:
        """The record of a note as it is now. A pinned id goes before an inherited one, and the plugin's after."""
        note, entry = self._survey.notes[index], self._survey.entries[index]
        id = id or (earlier.id if earlier and not note.is_pinned else note.id)
        synced_id = note.id if note.id_is_written and id != note.id else None
        if not note.cloze:
            return Record(id, entry, synced_id=synced_id)
        numbering = Numbering(tuple(deletion.number for deletion in note.cloze.deletions))
        if earlier and (earlier.numbering or earlier.entry.question != entry.question):
            former = (question for question, _ in self._memory.stored.former_wordings.get(earlier.id, ()))
            numbering = renumber(note.cloze, entry.question, earlier.entry.question, earlier.numbering, former)
        return Record(id, entry, True, numbering.unless_counted, synced_id)

    def _move_history(self, index: int, by_store: Record, in_use: set[NoteId]) -> None:
        """Have a note's history follow it to the id and the numbers that a ledger or a pin gives it."""
        note, now = self._survey.notes[index], self._current[index]
        if now.id != by_store.id and (by_store.id in in_use or by_store.id in self._memory.updated):
            is_guess = by_store.entry.wording != now.entry.wording
            if is_guess or (by_store.id in in_use and self._memory.was_exported(by_store.id)):
                return  # The history is that of the other note which has this id.
        numbers = {1: 1, 2: 2}
        if note.cloze:
            before, after = (_numbering_of(each, note) for each in (self._successor(index, by_store), now))
            agreed, moves = reconcile(before, after)
            numbers = {number: number for number in note.cloze.numbers if number not in after.numbers} | moves
            self._current[index] = now._replace(numbering=agreed.unless_counted)
        cards = {card_id(by_store.id, old): card_id(now.id, new) for old, new in numbers.items()}
        self.moved_cards |= {old: new for old, new in cards.items() if old != new}


def carry_over(database: sqlite3.Connection, before: Note, after: Note) -> None:
    """Record that one note has become another, however unlike they are. Call it within a transaction."""
    records, file = Records(database), file_key(before.file)
    own = (each for each in records.all if (each.id, each.entry.file) == (before.id, file))
    records.save(each._replace(entry=NoteEntry.of(after, file)) for each in own)


def _numbering_of(record: Record, note: Note) -> Numbering:
    return record.numbering or Numbering(tuple(range(1, len(note.cloze.deletions if note.cloze else ()) + 1)))


def _unused_id(note: Note, used: set[NoteId]) -> NoteId:
    """The id that the note was read with, unless that was ever another's. Then its answer goes into the hash too."""
    others = (note_id(note.deck, f"{note.front}\x1e{note.back}", repeat) for repeat in count())
    return note.id if note.id not in used else next(id for id in others if id not in used)
