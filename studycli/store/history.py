"""Every answer given, and the schedule that the answers have led to."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from studycli.cards import CardId
from studycli.store.database import transaction


@dataclass(frozen=True)
class Schedule:
    """FSRS's memory of one card. Times are in UTC."""

    state: int
    step: int | None
    stability: float
    difficulty: float
    due: datetime
    last_review: datetime


class History:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def _select(self, where: str = "", *values: str) -> dict[CardId, Schedule]:
        columns = "card, state, step, stability, difficulty, due, last_review"
        rows = self._database.execute(f"SELECT {columns} FROM schedules {where}", values)
        return {
            card: Schedule(state, step, stability, difficulty, *map(datetime.fromisoformat, times))
            for card, state, step, stability, difficulty, *times in rows
        }

    def schedules(self) -> dict[CardId, Schedule]:
        return self._select()

    def review_counts(self) -> dict[CardId, int]:
        return dict(self._database.execute("SELECT card, count(*) FROM reviews GROUP BY card"))

    def record(
        self, card: CardId, grade: int, mode: str, reschedule: Callable[[Schedule | None], Schedule]
    ) -> Schedule:
        """Save one answer in one transaction. The schedule is read inside it, in case another quiz is running."""
        with transaction(self._database):
            after = reschedule(self._select("WHERE card = ?", card).get(card))
            now = after.last_review.isoformat()
            self._database.execute(
                "INSERT INTO reviews (card, reviewed_at, grade, mode) VALUES (?, ?, ?, ?)", (card, now, grade, mode)
            )
            self._database.execute(
                "INSERT OR REPLACE INTO schedules VALUES (?, ?, ?, ?, ?, ?, ?)",
                (card, after.state, after.step, after.stability, after.difficulty, after.due.isoformat(), now),
            )
        return after
