"""All that is remembered of notes: the store's records, brought up to date by the ledgers."""

import sqlite3
from collections.abc import Mapping, Sequence
from functools import cached_property

from studycli.deck import NoteId
from studycli.store.exports import Exported, read_exports, read_listed, save_exports, save_listed
from studycli.store.ledger.neighbours import Neighbours
from studycli.store.ledger.news import news_in
from studycli.store.ledger.places import Ledgers
from studycli.store.matching import at_odds
from studycli.store.records import FileState, NoteEntry, Record, Records, Wording
from studycli.store.survey import Survey


class Memory:
    def __init__(self, database: sqlite3.Connection, ledgers: Ledgers, survey: Survey) -> None:
        """Has the survey look at the other files in which notes were recorded."""
        self._database, self._ledgers, self._survey = database, ledgers, survey
        self.stored = Records(database)
        self.neighbours = Neighbours(ledgers, {document.folder.root for document in survey.documents.values()})
        news = news_in(ledgers, self._exports, self.stored.files, survey.entries) if ledgers.lines else []
        # A file that the store knows is no fresh copy, whatever has become of its answers.
        unknown = [entry for entry in survey.entries if entry.file not in self.stored.files]
        self._news = self.neighbours.with_originals(news, unknown) if news else []
        # The ids of which a ledger knows more than the store.
        self.updated = {each.record.id for each in self._news}
        self._look_at_other_files()
        self.namesakes = self._namesakes() if self._news else set()
        survey.read_again(
            {file: self.stored.files[file] for _, file in sorted(self.namesakes) if file not in survey.read}
        )
        self.records = self._with_news() if self._news else self.stored.all

    @cached_property
    def _exports(self) -> Mapping[NoteId, Exported]:
        return read_exports(self._database)

    def was_exported(self, id: NoteId) -> bool:
        """Whether the store knows of an export of a note, from here or by a ledger."""
        return id in self._exports

    @cached_property
    def former_wordings(self) -> Mapping[NoteId, Sequence[Wording]]:
        """Those of each id, with what the store last saw of a note that a ledger has updated."""
        former = dict(self.stored.former_wordings)
        for record in self.stored.all:
            if record.id in self.updated:
                former[record.id] = [*former.get(record.id, ()), record.entry.wording]
        return former

    @cached_property
    def repurposed_files(self) -> set[bytes]:
        """Those that may have been given to another subject, so that their path alone proves nothing."""
        return self._copied_files() | self._replaced_files()

    def _replaced_files(self) -> set[bytes]:
        """Those whose ledger is gone, as it is when another course is put in the place of their folder."""
        unlisted = read_listed(self._database).difference(*self._ledgers.lines.values())
        return {record.entry.file for record in self.stored.all if record.is_present and record.id in unlisted}

    def _copied_files(self) -> set[bytes]:
        """Those with a note that was first recorded in another file, where it may still be."""
        first = {record.id: record.entry for record in reversed(self.stored.all) if record.is_present}
        return {
            record.entry.file
            for record in self.records
            if (original := first.get(record.id)) and original.file != record.entry.file
            if not self._survey.is_settled(original)
        }

    def save(self, current: Sequence[Record]) -> None:
        """Record the notes that were read, and that the others have left the files that were read or are gone."""
        survey, places = self._survey, {(record.id, record.entry.file) for record in current}
        self.stored.save_files(survey.read, survey.gone)
        left = (
            record._replace(is_present=False)
            for record in (*self.stored.all, *(self.records if self._news else ()))
            if survey.is_settled(record.entry) and (record.id, record.entry.file) not in places
        )
        self.stored.save([*current, *left])
        ids = {record.id for record in current}
        adopted = (each for each in self._news if each.record.id in ids or survey.is_settled(each.record.entry))
        save_exports(self._database, {each.record.id: each.exported for each in adopted})
        save_listed(self._database, self.updated)

    def _look_at_other_files(self) -> None:
        """Find which recorded files are gone, and read again those that a note may have left or entered."""
        survey, known = self._survey, self.stored.files
        changed = survey.look_at({each.record.entry.file: FileState("", each.dialect) for each in self._news} | known)
        if not changed:
            return
        present = [each.entry for each in (*self.stored.all, *(news.record for news in self._news)) if each.is_present]
        before, now = set(map(_as_placed, present)), set(map(_as_placed, survey.entries))
        new = [entry for entry in survey.entries if _as_placed(entry) not in before]
        if new or any(survey.is_settled(entry) and _as_placed(entry) not in now for entry in present):
            # Nothing says whether a file that only a ledger knows has changed, and there may be thousands.
            texts = {text for entry in new for text in entry.wording if text}
            likely = {entry.file for entry in present if not texts.isdisjoint(entry.wording)}
            survey.read_again({file: state for file, state in changed.items() if file in known or file in likely})

    def _namesakes(self) -> set[tuple[NoteId, bytes]]:
        """The id and file of each note that was only quizzed, under the id that a ledger gives to another course's."""
        listed = {each.record.id: each.record.entry for each in self._news if each.record.is_present}
        quizzed = [
            record
            for record in self.stored.all
            if record.is_present and record.id in listed and not self.was_exported(record.id)
            if record.entry.file != listed[record.id].file and record.entry.file not in self._survey.gone
        ]
        rivals = at_odds([record.entry for record in quizzed], [listed[record.id] for record in quizzed])
        return {(id, entry.file) for id, entry, *_ in quizzed if (entry.file, listed[id].file) in rivals}

    def _with_news(self) -> list[Record]:
        """The store's records, with the ledgers' in place of those that they outdate."""
        stored = {record.id: record for record in self.stored.all}
        present = [each.record for each in self._news if each.record.is_present]
        # A ledger has no text for a note that was removed.
        removed = [stored.get(each.record.id, each.record) for each in self._news if not each.record.is_present]
        places = {(record.id, record.entry.file) for record in (*present, *removed)}

        def is_outdated(record: Record) -> bool:
            is_copy = record.is_present and not self._survey.is_settled(record.entry)
            return record.id in self.updated and ((record.id, record.entry.file) in places or not is_copy)

        kept = [record for record in self.stored.all if not is_outdated(record)]
        return [*present, *kept, *(record._replace(is_present=False) for record in removed)]


def _as_placed(entry: NoteEntry) -> tuple[bytes, str, Wording]:
    return entry.file, entry.deck, entry.wording
