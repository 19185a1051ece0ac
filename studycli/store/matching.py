"""Pair the notes that were read with the records of those that have vanished, the surest pairs first."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from studycli.cards import NoteId
from studycli.store.likeness import Likeness, Text, answer_is_kept, likeness, resemblance

# A note is compared with a few records, found by what they share with few others, so the time stays linear.
_MAX_SHARERS = 30
_MAX_COMPARED = 5

_Item = TypeVar("_Item")


class Entry(NamedTuple):
    """A note as it stands in a file."""

    file: bytes
    deck: str
    question: str
    answer: str


class Record(NamedTuple):
    id: NoteId
    entry: Entry
    # It was in its file when that was last read.
    is_present: bool


_Key = Callable[[Entry], Hashable]
# Whether the note with an index differs from an earlier entry only by a renamed link.
_Relinked = Callable[[int, Entry], bool]
_MOVED: tuple[_Key, ...] = (
    lambda entry: (entry.file, entry.question, entry.answer),
    lambda entry: (os.path.basename(entry.file), entry[1:]),  # noqa: PTH119 - the path is bytes
    lambda entry: entry[1:],
    lambda entry: entry[2:],
)
_ANSWERED_ANEW: tuple[_Key, ...] = (
    lambda entry: (entry.file, entry.deck, entry.question),
    lambda entry: (entry.deck, entry.question),
    lambda entry: entry.question,
)


class Matching:
    """`pairs` maps the index of a note to that of its record. Of records that fit alike, the first is taken."""

    def __init__(self, notes: Sequence[Entry], records: Sequence[Record]) -> None:
        self._notes, self._records = notes, records
        self.new = dict(enumerate(notes))
        self.vanished = {index: record.entry for index, record in enumerate(records)}
        self.pairs: dict[int, int] = {}
        self._moves: set[tuple[bytes, bytes]] = set()

    def pair_unchanged(self) -> None:
        self._pair_equal(lambda entry: entry, self.vanished.items())

    def pair_edited(self, former: Mapping[NoteId, Sequence[tuple[str, str]]], is_relinked: _Relinked) -> None:
        """`former` holds the questions and answers that each id stood for before its last."""
        for key in _MOVED:
            self._pair_equal(key, self.vanished.items())
        earlier = [
            (index, Entry(entry.file, entry.deck, *wording))
            for index, entry in self.vanished.items()
            for wording in former.get(self._records[index].id, ())
        ]
        self._pair_equal(_MOVED[-1], earlier)
        self._moves = {(self._records[old].entry.file, self._notes[new].file) for new, old in self.pairs.items()}
        for key in _ANSWERED_ANEW:
            askers = _grouped((key(entry), index) for index, entry in self.vanished.items())
            for asked, notes in _grouped((key(entry), index) for index, entry in self.new.items()).items():
                if asked in askers:
                    self._pair_by_answer(notes, askers[asked])
        if self.new and self.vanished:
            self._pair_reworded(is_relinked)

    def pair_with_originals(self, may_succeed: Callable[[NoteId, NoteId], bool]) -> None:
        """Give a copy the record of an original that has just vanished, in place of its own."""
        gone = _grouped((entry[2:], index) for index, entry in self.vanished.items() if self._records[index].is_present)
        if not gone:
            return
        in_use = {self._records[record].id for record in self.pairs.values()}
        for note, own in self.pairs.items():
            if originals := gone.get(self._notes[note][2:]):
                id = self._records[originals[0]].id
                if id not in in_use and may_succeed(self._records[own].id, id):
                    self.pairs[note] = originals.pop(0)
                    in_use.add(id)

    def _pair(self, note: int, record: int) -> None:
        self.pairs[note] = record
        del self.new[note], self.vanished[record]

    def _pair_equal(self, key: _Key, records: Iterable[tuple[int, Entry]]) -> None:
        waiting = _grouped((key(entry), index) for index, entry in reversed(self.new.items()))
        for record, entry in list(records) if waiting else ():
            if record in self.vanished and (notes := waiting.get(key(entry))):
                self._pair(notes.pop(), record)

    def _pair_by_answer(self, notes: list[int], records: list[int]) -> None:
        """These all ask the same, so the answers must tell them apart, until one of each is left."""
        if 1 < len(notes) * len(records) <= _MAX_SHARERS**2:
            new, old = _texts(self.new, notes), _texts(self.vanished, records)
            self._pair_best(
                {
                    (note, record): (resemblance(old[record], new[note]),)
                    for note, record in product(notes, records)
                    if answer_is_kept(old[record], new[note])
                }
            )
        notes, records = [n for n in notes if n in self.new], [r for r in records if r in self.vanished]
        records = [record for record in records if self._records[record].is_present] or records
        if len(notes) == len(records) == 1:
            after, before = self.new[notes[0]], self.vanished[records[0]]
            is_in_place = self._records[records[0]].is_present and self._is_same_file(before, after)
            if is_in_place or answer_is_kept(Text(*before[2:]), Text(*after[2:])):
                self._pair(notes[0], records[0])

    def _pair_reworded(self, is_relinked: _Relinked) -> None:
        # What vanished in an earlier run piles up over the years, so it comes back only with its answer.
        given = {entry.answer for entry in self.new.values()}
        recent = (
            index for index, entry in self.vanished.items() if self._records[index].is_present or entry.answer in given
        )
        new, old = _texts(self.new, self.new), _texts(self.vanished, recent)
        sharers = _grouped((feature, record) for record, text in old.items() for feature in _features(text))
        answers = Counter(entry.answer for entry in self._notes)
        # A question that is still in doubt among its namesakes is not settled by a looser test.
        doubted = {entry[1:3] for entry in self.new.values()} & {entry[1:3] for entry in self.vanished.values()}
        scores: dict[tuple[int, int], tuple[float, ...]] = {}
        for note, text in new.items():
            after, shared = self.new[note], defaultdict[int, float](float)
            for records in (sharers.get(feature, ()) for feature in _features(text)):
                for record in records if len(records) <= _MAX_SHARERS else ():
                    shared[record] += 1 / len(records)
            is_unique = answers[after.answer] == 1 or not after.answer
            for record in sorted(shared, key=shared.__getitem__, reverse=True)[:_MAX_COMPARED]:
                before = self.vanished[record]
                if before[1:3] in doubted and before.question == after.question:
                    continue
                grade = likeness(old[record], text, self._is_near(before, after), is_unique)
                if grade := Likeness.RELINKED if is_relinked(note, before) else grade:
                    scores[note, record] = (grade, before.file == after.file, self._records[record].is_present)
        self._pair_best(scores)

    def _pair_best(self, scores: Mapping[tuple[int, int], tuple[float, ...]]) -> None:
        """Pair a note and a record if each is the other's one best match."""
        of_note = _grouped((note, score) for (note, _), score in scores.items())
        of_record = _grouped((record, score) for (_, record), score in scores.items())
        for rivals in (*of_note.values(), *of_record.values()):
            rivals.sort(reverse=True)
        for (note, record), score in scores.items():
            if all(rivals[0] == score and score not in rivals[1:2] for rivals in (of_note[note], of_record[record])):
                self._pair(note, record)

    def _is_near(self, before: Entry, after: Entry) -> bool:
        return before.deck == after.deck or self._is_same_file(before, after)

    def _is_same_file(self, before: Entry, after: Entry) -> bool:
        """By its name, or since other notes went from the one to the other."""
        same_name = os.path.basename(before.file) == os.path.basename(after.file)  # noqa: PTH119
        return same_name or (before.file, after.file) in self._moves


def _grouped(items: Iterable[tuple[Hashable, _Item]]) -> dict[Hashable, list[_Item]]:
    groups: dict[Hashable, list[_Item]] = {}
    for key, item in items:
        groups.setdefault(key, []).append(item)
    return groups


def _texts(entries: Mapping[int, Entry], chosen: Iterable[int]) -> dict[int, Text]:
    return {index: Text(entries[index].question, entries[index].answer) for index in chosen}


def _features(text: Text) -> Iterable[Hashable]:
    """In a fixed order, so that ties fall alike in every run."""
    return dict.fromkeys([*text.answers, text.question, text.around_deletions or text.answers, *text.question])
