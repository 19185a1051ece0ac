"""Every answer given, the schedules that the answers led to, and the cards that are set aside."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import IntEnum
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from studycli.deck import CardId
from studycli.store.database import transaction

_SCHEDULE = "state, step, stability, difficulty, due, reviewed_at, lapses"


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


class Review(NamedTuple):
    card: CardId
    time: datetime
    rating: Rating
    state_before: State


class Answer(NamedTuple):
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
        self._database, self._suspended = database, set(suspended)

    def schedules(self) -> dict[CardId, Schedule]:
        return self._schedules("SELECT max(id) FROM reviews GROUP BY card")

    def schedule(self, card: CardId) -> Schedule | None:
        return self._schedules("SELECT max(id) FROM reviews WHERE card = ?", card).get(card)

    def _schedules(self, ids: str, *values: str) -> dict[CardId, Schedule]:
        rows = self._database.execute(f"SELECT card, {_SCHEDULE} FROM reviews WHERE id IN ({ids})", values)
        return {card: _schedule(*memory) for card, *memory in rows}

    def answers(self, card: CardId) -> list[Answer]:
        query = f"SELECT grade, mode, state_before, {_SCHEDULE} FROM reviews WHERE card = ? ORDER BY id"
        return [
            Answer(Rating(grade), mode, State(before), _schedule(*memory))
            for grade, mode, before, *memory in self._database.execute(query, [card])
        ]

    def revise(self, revisions: Mapping[CardId, Callable[[Sequence[Answer]], Sequence[Answer]]]) -> None:
        """Replace the answers of some cards by what is made of them, all or none."""
        with transaction(self._database) if revisions else nullcontext():
            for card, revised in revisions.items():
                if (after := revised(before := self.answers(card))) != before:
                    kept = sum(takewhile(bool, map(eq, before, after)))
                    later = "SELECT id FROM reviews WHERE card = ? ORDER BY id LIMIT -1 OFFSET ?"
                    self._database.execute(f"DELETE FROM reviews WHERE id IN ({later})", (card, kept))
                    for each in after[kept:]:
                        self._add(card, each)

    def _add(self, card: CardId, answer: Answer) -> int | None:
        rating, mode, state_before, after = answer
        given = card, _seconds(after.last_review), rating, mode, state_before
        memory = after.state, after.step, after.stability, after.difficulty, _seconds(after.due), after.lapses
        insert = "INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        return self._database.execute(insert, given + memory).lastrowid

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
            return self._add(card, Answer(rating, mode, before.state if before else State.NEW, reschedule(before)))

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
        reviews = [
            (heir, id)
            for card, heir in heirs.items()
            for (id,) in read("SELECT id FROM reviews WHERE card = ?", [card])
        ]
        write("UPDATE reviews SET card = ? WHERE id = ?", reviews)
        holds = [(heirs[card], until) for card, until in read("SELECT * FROM holds") if card in heirs]
        write("DELETE FROM holds WHERE card = ?", zip(heirs))
        write("INSERT OR REPLACE INTO holds VALUES (?, ?)", holds)


def _schedule(
    state: int, step: int | None, stability: float, difficulty: float, due: int, last: int, lapses: int
) -> Schedule:
    return Schedule(State(state), step, stability, difficulty, _time(due), _time(last), lapses)


def _seconds(time: datetime | None) -> int | None:
    return None if time is None else int(time.timestamp())


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
