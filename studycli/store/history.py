"""Every answer given, the schedules that the answers led to, and the cards that are set aside."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import IntEnum
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from studycli.deck import CardId
from studycli.store import misses
from studycli.store.database import transaction

_SCHEDULE = "state, step, stability, difficulty, due, reviewed_at, lapses, exam_ends, usual_due"
_ANSWERS = "reviews LEFT JOIN exam_dues ON review = id"


class State(IntEnum):
    """The numbers are those of FSRS."""

    NEW = 0
    LEARNING = 1
    REVIEW = 2
    RELEARNING = 3


class Rating(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


@dataclass(frozen=True)
class Schedule:
    """FSRS's memory of one card. Times are whole seconds in UTC."""

    state: State
    step: int | None
    stability: float
    difficulty: float
    due: datetime
    last_review: datetime
    lapses: int = 0
    # If `due` was brought forward to an exam: when that day ends, and what it would have been.
    exam_ends: datetime | None = None
    usual_due: datetime | None = None

    def at(self, now: datetime) -> "Schedule":
        """After an exam, it is as if there had been none."""
        is_over = self.exam_ends and self.exam_ends <= now
        return replace(self, due=self.usual_due, exam_ends=None, usual_due=None) if is_over and self.usual_due else self


class Review(NamedTuple):
    card: CardId
    time: datetime
    rating: Rating
    state_before: State


class RatedAnswer(NamedTuple):
    rating: Rating
    mode: str
    state_before: State
    after: Schedule


@dataclass(frozen=True)
class Hold:
    """A card is buried until a time, or else suspended."""

    until: datetime | None = None


class History:
    def __init__(self, database: sqlite3.Connection, suspended: Iterable[CardId] = ()) -> None:
        """`suspended` are so in the deck itself, which is not recorded here."""
        self._database, self._suspended, self.misses = database, set(suspended), misses.Misses(database)

    def schedules(self) -> dict[CardId, Schedule]:
        return self._schedules("SELECT max(id) FROM reviews GROUP BY card")

    def schedule(self, card: CardId) -> Schedule | None:
        return self._schedules("SELECT max(id) FROM reviews WHERE card = ?", card).get(card)

    def _schedules(self, ids: str, *values: str) -> dict[CardId, Schedule]:
        rows = self._database.execute(f"SELECT card, {_SCHEDULE} FROM {_ANSWERS} WHERE id IN ({ids})", values)
        return {card: _schedule(*memory) for card, *memory in rows}

    def answers(self, card: CardId) -> list[RatedAnswer]:
        query = f"SELECT grade, mode, state_before, {_SCHEDULE} FROM {_ANSWERS} WHERE card = ? ORDER BY id"
        return [
            RatedAnswer(Rating(grade), mode, State(before), _schedule(*memory))
            for grade, mode, before, *memory in self._database.execute(query, [card])
        ]

    def revise(self, revisions: Mapping[CardId, Callable[[Sequence[RatedAnswer]], Sequence[RatedAnswer]]]) -> None:
        """Replace the answers of some cards by what is made of them, all or none."""
        with transaction(self._database) if revisions else nullcontext():
            for card, revised in revisions.items():
                if (after := revised(before := self.answers(card))) != before:
                    kept = sum(takewhile(bool, map(eq, before, after)))
                    later = "SELECT id FROM reviews WHERE card = ? ORDER BY id LIMIT -1 OFFSET ?"
                    self._database.execute(f"DELETE FROM reviews WHERE id IN ({later})", (card, kept))
                    for each in after[kept:]:
                        self._add(card, each)

    def _add(self, card: CardId, answer: RatedAnswer) -> int | None:
        rating, mode, state_before, after = answer
        given = card, _seconds(after.last_review), rating, mode, state_before
        memory = after.state, after.step, after.stability, after.difficulty, _seconds(after.due), after.lapses
        insert = "INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        id = self._database.execute(insert, given + memory).lastrowid
        if after.exam_ends:
            times = _seconds(after.exam_ends), _seconds(after.usual_due)
            self._database.execute("INSERT INTO exam_dues VALUES (?, ?, ?)", (id, *times))
        return id

    def count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM reviews").fetchone()[0])

    def last_fit(self) -> tuple[int, tuple[float, ...]]:
        """How many answers there were at the last try, and the parameters in force. None stand for the defaults."""
        row = self._database.execute("SELECT answers, parameters FROM fits ORDER BY id DESC").fetchone()
        return (row[0], tuple(json.loads(row[1]))) if row else (0, ())

    def record_fit(self, answers: int, parameters: Sequence[float]) -> None:
        self._database.execute("INSERT INTO fits VALUES (NULL, ?, ?)", (answers, json.dumps(parameters)))

    def reviews(self, since: datetime | None = None) -> Iterator[Review]:
        query = "SELECT card, reviewed_at, grade, state_before FROM reviews WHERE reviewed_at >= ? ORDER BY id"
        ratings, states = ({each.value: each for each in Rating}, {each.value: each for each in State})
        for card, time, grade, state in self._database.execute(query, (_seconds(since) or 0,)):
            yield Review(card, _time(time), ratings[grade], states[state])

    def record(
        self,
        card: CardId,
        rating: Rating,
        mode: str,
        reschedule: Callable[[Schedule | None], Schedule],
        start: Schedule | None = None,
        instead_of: int | None = None,
    ) -> int | None:
        """Save one answer in one transaction, and give its id. `start` is the schedule of a card without answers.

        The schedule is read inside the transaction, in case another quiz is running.
        If the answer that this one is given `instead_of` cannot be taken back, nothing is saved.
        """
        with transaction(self._database):
            if instead_of is not None and not self.take_back(card, instead_of):
                return None
            before = self.schedule(card) or start
            return self._add(card, RatedAnswer(rating, mode, before.state if before else State.NEW, reschedule(before)))

    def take_back(self, card: CardId, review: int) -> bool:
        """Remove an answer, unless the card has had a later one, whose schedule rests on it."""
        delete = "DELETE FROM reviews WHERE id = ? AND id = (SELECT max(id) FROM reviews WHERE card = ?)"
        return self._database.execute(delete, (review, card)).rowcount > 0

    def holds(self, now: datetime) -> dict[CardId, Hold]:
        rows = self._database.execute("SELECT card, until FROM holds WHERE until IS NULL OR until > ?", [_seconds(now)])
        stored = {card: Hold(None if until is None else _time(until)) for card, until in rows}
        return stored | dict.fromkeys(self._suspended, Hold())

    def is_held(self, card: CardId, now: datetime) -> bool:
        query = "SELECT 1 FROM holds WHERE card = ? AND (until IS NULL OR until > ?)"
        return card in self._suspended or self._database.execute(query, (card, _seconds(now))).fetchone() is not None

    def hold(self, card: CardId, hold: Hold) -> None:
        self._database.execute("INSERT OR REPLACE INTO holds VALUES (?, ?)", (card, _seconds(hold.until)))

    def release(self, cards: Collection[CardId]) -> None:
        self._suspended.difference_update(cards)
        with transaction(self._database):
            self._database.executemany("DELETE FROM holds WHERE card = ?", ((card,) for card in cards))

    def move(self, heirs: Mapping[CardId, CardId]) -> None:
        """Put the answers and holds of some cards under other ids, all at once. Call it within a transaction."""
        read, write = self._database.execute, self._database.executemany
        for table in ("reviews", *misses.TABLES):
            rows = [(heirs[card], id) for id, card in read(f"SELECT id, card FROM {table}") if card in heirs]
            write(f"UPDATE {table} SET card = ? WHERE id = ?", rows)
        holds = [(heirs[card], until) for card, until in read("SELECT * FROM holds") if card in heirs]
        write("DELETE FROM holds WHERE card = ?", zip(heirs))
        write("INSERT OR REPLACE INTO holds VALUES (?, ?)", holds)


def _schedule(
    state: int,
    step: int | None,
    stability: float,
    difficulty: float,
    due: int,
    last: int,
    lapses: int,
    *exam: int | None,
) -> Schedule:
    times = [_time(each) for each in exam if each is not None]
    return Schedule(State(state), step, stability, difficulty, _time(due), _time(last), lapses, *times)


def _seconds(time: datetime | None) -> int | None:
    return None if time is None else int(time.timestamp())


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
