"""What the history keeps beside the schedule: answers given in a cram, and typed answers that were wrong."""

import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from studycli.deck import CardId

# Each has a `card` column, which follows the card's id.
TABLES = ("cram_answers", "wrong_answers")
MAX_RECALLED = 3


class CramAnswer(NamedTuple):
    card: CardId
    time: datetime
    rating: int


class Misses:
    """Each change is one statement, and so is saved at once."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def cram_answers(self) -> Iterator[CramAnswer]:
        for card, time, grade in self._database.execute(
            "SELECT card, answered_at, grade FROM cram_answers ORDER BY id"
        ):
            yield CramAnswer(card, datetime.fromtimestamp(time, UTC), grade)

    def record_cram(self, answer: CramAnswer, mode: str, instead_of: int | None = None) -> int | None:
        row = instead_of, answer.card, int(answer.time.timestamp()), answer.rating, mode
        return self._database.execute("INSERT OR REPLACE INTO cram_answers VALUES (?, ?, ?, ?, ?)", row).lastrowid

    def take_back_cram(self, id: int | None) -> None:
        self._database.execute("DELETE FROM cram_answers WHERE id = ?", [id])

    def wrong_answers(self, card: CardId) -> list[str]:
        """The latest first."""
        query = "SELECT latex FROM wrong_answers WHERE card = ? GROUP BY latex ORDER BY max(id) DESC LIMIT ?"
        return [str(latex) for (latex,) in self._database.execute(query, (card, MAX_RECALLED))]

    def record_wrong(self, card: CardId, latex: str) -> int | None:
        return self._database.execute("INSERT INTO wrong_answers VALUES (NULL, ?, ?)", (card, latex)).lastrowid

    def take_back_wrong(self, id: int | None) -> None:
        self._database.execute("DELETE FROM wrong_answers WHERE id = ?", [id])
