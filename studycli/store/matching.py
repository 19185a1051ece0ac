"""Pair the notes that were read with the records of those that have vanished, the surest pairs first."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from itertools import product
from typing import TypeVar

from studycli.deck import NoteId
from studycli.store.likeness import Distance, Likeness, Text, answer_is_kept, likeness, pieces_of, resemblance, words_of
from studycli.store.records import NoteEntry, Record, Wording

# A note is compared with a few records, found by what they share with few others, so the time stays linear.
_MAX_SHARERS = 30
_MAX_COMPARED = 5
_ENDING = 6
_DISPLAY, _EQUATION = re.compile(r"\$\$[^$]+\$\$"), re.compile(r"\$[^$=]+=[^$]+\$")
_LAYOUT = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\\\|[\s$&]")

_Item = TypeVar("_Item")
_Group = TypeVar("_Group", bound=Hashable)
_Key = Callable[[NoteEntry], Hashable]
# Whether the note with an index differs from an earlier entry only by a renamed link.
_Relinked = Callable[[int, NoteEntry], bool]
# A recorded file, and one that was read.
FilePair = tuple[bytes, bytes]


def _file_name(entry: NoteEntry) -> bytes:
    return os.path.basename(entry.file)  # noqa: PTH119 - the path is bytes


_UNCHANGED: tuple[_Key, ...] = (lambda entry: entry, lambda entry: (entry.file, entry.deck, entry.wording))
_MOVED: tuple[_Key, ...] = (
    lambda entry: (entry.file, entry.wording),
    lambda entry: (_file_name(entry), entry[1:]),
    lambda entry: (_file_name(entry), entry.deck, entry.wording),
    lambda entry: (entry.deck, entry.wording),
    lambda entry: (entry.section, entry.wording),
    lambda entry: entry.wording,
)
_ANSWERED_ANEW: tuple[_Key, ...] = (
    lambda entry: (entry.file, entry.deck, entry.section, entry.question),
    lambda entry: (entry.file, entry.deck, entry.question),
    lambda entry: (entry.deck, entry.question),
    lambda entry: entry.question,
)


def _outline(entry: NoteEntry) -> Hashable:
    """A cloze without its deletions, or another note without its question."""
    pieces = pieces_of(entry.question)
    return entry.file, tuple(pieces[::2]) if len(pieces) > 1 else entry.answer


def _taught_formula(entry: NoteEntry) -> Hashable:
    """The first displayed formula of its answer, or else the first equation, known by its two ends."""
    found = _DISPLAY.search(entry.answer) or _EQUATION.search(entry.answer)
    sides = _LAYOUT.sub("", found[0] if found else entry.answer).split("=")
    return entry.file, sides[0], sides[-1]


def _taught_words(entry: NoteEntry) -> Hashable:
    """How its answer ends, which stays when a "Let ..." or the term itself is put before it."""
    return entry.file, tuple(word.lower() for word in words_of(entry.answer)[-_ENDING:])


def contradictions(old: Iterable[NoteEntry], new: Iterable[NoteEntry]) -> Counter[FilePair]:
    """For each pair of files, how many of the same questions get wholly different answers in them.

    `dog?` has `chien` in one course and `Hund` in another, and both files may be called `vocab.md`.
    """

    def asked(entry: NoteEntry) -> tuple[str, ...]:
        return tuple(pieces_of(entry.question)[::2])

    askers, found = _grouped((asked(entry), entry) for entry in old), Counter[FilePair]()
    for question, entries in _grouped((asked(entry), entry) for entry in new).items():
        if 0 < len(rivals := askers.get(question, ())) * len(entries) <= _MAX_SHARERS**2:
            pairs = _grouped(((before.file, after.file), (before, after)) for before, after in product(rivals, entries))
            found.update(files for files, each in pairs.items() if not any(_agree(*pair) for pair in each))
    return found


def at_odds(old: Sequence[NoteEntry], new: Sequence[NoteEntry]) -> set[FilePair]:
    """The pairs of files that have more contradictions than notes in common."""
    askers = _grouped((entry.wording, entry.file) for entry in old)
    shared = Counter((file, entry.file) for entry in new for file in set(askers.get(entry.wording, ())))
    return set(contradictions(old, new) - shared)


def _agree(before: NoteEntry, after: NoteEntry) -> bool:
    return before.wording == after.wording or answer_is_kept(Text(*before.wording), Text(*after.wording))


class Matching:
    """`pairs` maps the index of a note to that of its record. Of records that fit alike, the first is taken."""

    def __init__(
        self, notes: Sequence[NoteEntry], records: Sequence[Record], repurposed_files: Container[bytes]
    ) -> None:
        """Each of the `repurposed_files` may be a start on a new subject, so its path alone proves nothing."""
        self._notes, self._records, self._repurposed_files = notes, records, repurposed_files
        self.new = dict(enumerate(notes))
        self.vanished = {index: record.entry for index, record in enumerate(records)}
        self.pairs: dict[int, int] = {}
        # The notes that two files share, less their contradictions.
        self._agreement = Counter[FilePair]()

    def pair_unchanged(self) -> None:
        for key in _UNCHANGED:
            self._pair_equal(key, self.vanished.items())

    def pair_edited(self, former: Mapping[NoteId, Sequence[Wording]], is_relinked: _Relinked) -> None:
        """`former` holds the questions and answers that each id stood for before its last."""
        for key in _MOVED:
            self._pair_equal(key, self.vanished.items())
        earlier = [
            (index, entry._replace(question=question, answer=answer))
            for index, entry in self.vanished.items()
            for question, answer in former.get(self._records[index].id, ())
        ]
        self._pair_equal(_MOVED[-1], earlier)
        self._agreement.update(
            (self._records[old].entry.file, self._notes[new].file) for new, old in self.pairs.items()
        )
        self._agreement.subtract(contradictions(self.vanished.values(), self.new.values()))
        for key in _ANSWERED_ANEW:
            askers = _grouped((key(entry), index) for index, entry in self.vanished.items())
            for asked, notes in _grouped((key(entry), index) for index, entry in self.new.items()).items():
                if asked in askers:
                    self._pair_by_answer(notes, askers[asked])
        if self.new and self.vanished:
            self._pair_reworded(is_relinked)

    def pair_reread(self, untouched_files: Container[bytes]) -> None:
        """Pair what differs in files that nobody has edited, and so is only read otherwise, as by a new release."""
        left = (each for each in self.vanished.items() if self._records[each[0]].is_present)
        self._pair_equal(_outline, (each for each in left if each[1].file in untouched_files))

    def pair_redrafted(self, drafts: Container[bytes]) -> None:
        """Pair the cards of a draft by what they teach, since their questions are the program's and may change."""
        left = [each for each in self.vanished.items() if each[1].file in drafts and self._records[each[0]].is_present]
        for key in (_taught_formula, _taught_words) if left else ():
            counts = [Counter(map(key, each)) for each in (self.new.values(), self.vanished.values())]
            self._pair_equal(key, (each for each in left if all(count[key(each[1])] == 1 for count in counts)))

    def pair_with_originals(self, may_succeed: Callable[[NoteId, NoteId], bool]) -> None:
        """Give a copy the record of an original that has just vanished, in place of its own."""
        gone = _grouped((entry.wording, at) for at, entry in self.vanished.items() if self._records[at].is_present)
        if not gone:
            return
        in_use = {self._records[record].id for record in self.pairs.values()}
        for note, own in self.pairs.items():
            if originals := gone.get(self._notes[note].wording):
                id = self._records[originals[0]].id
                if id not in in_use and may_succeed(self._records[own].id, id):
                    self.pairs[note] = originals.pop(0)
                    in_use.add(id)

    def _pair(self, note: int, record: int) -> None:
        self.pairs[note] = record
        del self.new[note], self.vanished[record]

    def _pair_equal(self, key: _Key, records: Iterable[tuple[int, NoteEntry]]) -> None:
        waiting = _grouped((key(entry), index) for index, entry in reversed(self.new.items()))
        for record, entry in list(records) if waiting else ():
            if record in self.vanished and (notes := waiting.get(key(entry))):
                self._pair(notes.pop(), record)

    def _pair_by_answer(self, notes: list[int], records: list[int]) -> None:
        """These all ask the same, so the answers must tell them apart, until one of each is left."""
        if len(notes) * len(records) <= _MAX_SHARERS**2:
            new, old = _texts(self.new, notes), _texts(self.vanished, records)
            self._pair_best(
                {
                    (note, record): (resemblance(old[record], new[note]), self._records[record].is_present)
                    for note, record in product(notes, records)
                    if answer_is_kept(old[record], new[note]) and not self._are_rivals(record, note)
                }
            )
        notes = [note for note in notes if note in self.new]
        records = [record for record in records if record in self.vanished and self._records[record].is_present]
        if len(notes) == len(records) == 1 and self._distance(records[0], notes[0]) is Distance.IN_PLACE:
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
        scores: dict[tuple[int, int], tuple[float, ...]] = {}
        for note, text in new.items():
            after, shared = self.new[note], defaultdict[int, float](float)
            for records in (sharers.get(feature, ()) for feature in _features(text)):
                for record in records if len(records) <= _MAX_SHARERS else ():
                    shared[record] += 1 / len(records)
            is_unique = answers[after.answer] == 1 or not after.answer
            for record in sorted(shared, key=shared.__getitem__, reverse=True)[:_MAX_COMPARED]:
                before = self.vanished[record]
                # A question that is still in doubt among its namesakes is not settled by a looser test.
                if before.question == after.question or self._are_rivals(record, note):
                    continue
                grade = likeness(old[record], text, self._distance(record, note), is_unique)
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

    def _are_rivals(self, record: int, note: int) -> bool:
        """Whether their files ask the same questions about different subjects."""
        before, after = self.vanished[record], self.new[note]
        is_same_file = before.file == after.file and after.file not in self._repurposed_files
        return not is_same_file and self._agreement[before.file, after.file] < 0

    def _distance(self, record: int, note: int) -> Distance:
        before, after = self.vanished[record], self.new[note]
        is_same_file = before.file == after.file or self._agreement[before.file, after.file] > 0
        is_in_place = is_same_file and before.section in (None, after.section) and self._records[record].is_present
        if is_in_place and not self._are_rivals(record, note):
            return Distance.IN_PLACE
        is_near = is_same_file or before.deck == after.deck or _file_name(before) == _file_name(after)
        return Distance.NEAR if is_near else Distance.FAR


def _grouped(items: Iterable[tuple[_Group, _Item]]) -> dict[_Group, list[_Item]]:
    groups: dict[_Group, list[_Item]] = {}
    for key, item in items:
        groups.setdefault(key, []).append(item)
    return groups


def _texts(entries: Mapping[int, NoteEntry], chosen: Iterable[int]) -> dict[int, Text]:
    return {index: Text(*entries[index].wording) for index in chosen}


def _features(text: Text) -> Iterable[Hashable]:
    """In a fixed order, so that ties fall alike in every run."""
    return dict.fromkeys([*text.answers, text.question, text.around_deletions or text.answers, *text.question])
