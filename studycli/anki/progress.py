"""Schedules and answers as the rows that Anki keeps of them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from studycli.store.history import RatedAnswer, Schedule, State

_SUSPENDED, _LEARNING, _REVIEW = -1, 1, 2
# The type of an answer in the log, by the state before it.
_TYPES = {State.NEW: 0, State.LEARNING: 0, State.REVIEW: 1, State.RELEARNING: 2}
# How many steps there are, here and by default in Anki.
_STEPS = {State.LEARNING: 2, State.RELEARNING: 1}
# In thousandths. It counts only where FSRS is switched off.
_EASE = 2500


class CardProgress(NamedTuple):
    schedule: Schedule | None = None
    answers: Sequence[RatedAnswer] = ()
    is_suspended: bool = False


class CardState(NamedTuple):
    """Columns of Anki's `cards`."""

    type: int
    queue: int
    due: int
    ivl: int = 0
    factor: int = 0
    reps: int = 0
    lapses: int = 0
    left: int = 0
    data: str = ""


@dataclass(frozen=True)
class Progress:
    # The start of this study day. Anki counts due days from it.
    today: datetime
    # By a note's GUID and the card's number in Anki.
    cards: Mapping[tuple[str, int], CardProgress]

    def state(self, card: tuple[str, int], position: int) -> CardState:
        """A new card's `due` is its `position` among the new."""
        schedule, answers, is_suspended = self.cards.get(card, CardProgress())
        if not schedule:
            return CardState(State.NEW, _SUSPENDED * is_suspended, position)
        if schedule.state is State.REVIEW:
            queue, due, left = _REVIEW, round((schedule.due - self.today) / timedelta(days=1)), 0
        else:
            queue, due = _LEARNING, int(schedule.due.timestamp())
            left = max(1, _STEPS[schedule.state] - (schedule.step or 0))
        memory = {"s": schedule.stability, "d": schedule.difficulty, "lrt": int(schedule.last_review.timestamp())}
        days = max(_interval(schedule), schedule.state is State.RELEARNING)
        counts = days, _EASE, len(answers), schedule.lapses, left
        return CardState(schedule.state, _SUSPENDED if is_suspended else queue, due, *counts, json.dumps(memory))

    def log(self, ids: Mapping[tuple[str, int], int]) -> Iterator[tuple[int, ...]]:
        """The rows of `revlog`, given the cards' ids. A row's own id is its time in milliseconds."""
        used = set[int]()
        for card, (_, answers, _) in self.cards.items():
            before = 0
            for each in answers:
                id, interval = int(each.after.last_review.timestamp()) * 1000, _interval(each.after)
                while id in used:
                    id += 1
                used.add(id)
                yield id, ids[card], -1, each.rating, interval, before, _EASE, 0, _TYPES[each.state_before]
                before = interval


def _interval(schedule: Schedule) -> int:
    """In days, or in seconds if it is negative. A review falls due at the start of a day."""
    wait = schedule.due - schedule.last_review
    return max(1, -(-wait // timedelta(days=1))) if schedule.state is State.REVIEW else -int(wait.total_seconds())
