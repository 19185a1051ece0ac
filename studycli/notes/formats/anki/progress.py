"""Where Anki left each card, and the answers that led there."""

import json
import sqlite3
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

from studycli.deck import PastAnswer, PastStudy, StartingSchedule

DAY = 86_400
_NEW, _SUSPENDED = 0, -1
# A larger `due` is a time, and a smaller one counts days.
_FIRST_TIME, _LAST_TIME = 1_000_000_000, 30_000_000_000
# The state before an answer, by its type in the log: learning, review, relearning, and early in a filtered deck.
_STATES = {0: 1, 1: 2, 2: 3, 3: 2}
# One in a filtered deck that has no ease was only cramming.
_ANSWERS = f"""SELECT cid, id / 1000, ease, type, ivl FROM revlog WHERE ease IN (1, 2, 3, 4) AND type IN (0, 1, 2, 3)
    AND (type < 3 OR factor) AND id / 1000 BETWEEN {_FIRST_TIME} AND {_LAST_TIME} ORDER BY id"""


_RESETS = "SELECT cid, max(id) / 1000 FROM revlog WHERE type = 4 AND factor = 0 GROUP BY cid"


class ProgressReader:
    def __init__(self, database: sqlite3.Connection, minutes_west: int | None) -> None:
        """Anki counts days from the date that it was where the collection was made."""
        (created,) = database.execute("SELECT crt FROM col").fetchone()
        zone = None if minutes_west is None else timezone(timedelta(minutes=-minutes_west))
        self._first_day = datetime.fromtimestamp(min(max(created, DAY), _LAST_TIME), zone).date()
        self._resets: dict[int, int] = dict(database.execute(_RESETS))
        self._answers: dict[int, list[PastAnswer]] = defaultdict(list)
        for card, time, rating, kind, interval in database.execute(_ANSWERS):
            days = interval if interval >= 0 else -interval / DAY
            if time >= self._resets.get(card, 0):
                self._answers[card].append(PastAnswer(time, rating, _STATES[kind], days))

    def of(
        self, card: int, state: int, queue: int, due: int, interval: int, ease: int, lapses: int, data: str
    ) -> tuple[StartingSchedule | None, PastStudy | None]:
        """The answers of a card that was reset are left behind."""
        answers, is_suspended = self._answers.pop(card, []) if state != _NEW else [], queue == _SUSPENDED
        reset = self._resets.get(card, 0)
        past = PastStudy(answers, is_suspended, reset) if answers or is_suspended or reset else None
        if state == _NEW:
            return None, past
        memory: tuple[float | None, float | None] = None, None
        with suppress(ValueError, TypeError, LookupError):
            stored = json.loads(data)
            memory = float(stored["s"]), float(stored["d"])
        when = _moment(due) if due > _FIRST_TIME else self._first_day + timedelta(days=max(-10_000, min(due, 100_000)))
        last = _moment(answers[-1].time) if answers else None
        day, moment = (when.date(), when) if isinstance(when, datetime) else (when, None)
        return StartingSchedule(
            day, interval, ease / 10 or None, *memory, state, last, max(0, min(lapses, 10**6)), moment
        ), past


def _moment(seconds: int) -> datetime:
    return datetime.fromtimestamp(min(seconds, _LAST_TIME), UTC)
