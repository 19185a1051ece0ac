"""One sitting: the cards that are due, then the new ones, with those being learnt coming round again."""

import random
from collections import Counter, deque
from collections.abc import Sequence
from datetime import datetime, timedelta

from studycli.cards import Card
from studycli.store.history import History
from studycli.study.scheduling import is_learning, reschedule, study_day

# With nothing else left, a card that is due this soon is asked now.
LEARN_AHEAD = timedelta(minutes=20)


def select(cards: Sequence[Card], deck: str | None, tag: str | None) -> list[Card]:
    """A deck or a tag takes in those below it."""

    def within(name: str, wanted: str) -> bool:
        return f"{name}::".casefold().replace("/", "::").startswith(f"{wanted}::".casefold().replace("/", "::"))

    in_deck = (card for card in cards if deck is None or within(card.deck, deck))
    return [card for card in in_deck if tag is None or any(within(own, tag.lstrip("#")) for own in card.tags)]


class Session:
    def __init__(
        self, cards: Sequence[Card], history: History, now: datetime, limit: int | None = None, seed: int | None = None
    ) -> None:
        """New cards come in the order of the notes, unless a `seed` shuffles them."""
        self._history, self._cards = history, cards
        self._schedules = history.schedules()
        new = [card for card in cards if card.id not in self._schedules]
        if seed is not None:
            random.Random(seed).shuffle(new)
        due = sorted((card for card in cards if self._is_due(card, now)), key=self._due)
        self._waiting = deque([*due, *new][:limit])
        self._learning: list[Card] = []
        self.grades = Counter[int]()

    def _due(self, card: Card) -> datetime:
        return self._schedules[card.id].due

    def _is_due(self, card: Card, now: datetime) -> bool:
        schedule = self._schedules.get(card.id)
        return schedule is not None and schedule.due <= now + LEARN_AHEAD * is_learning(schedule)

    @property
    def remaining(self) -> int:
        return len(self._waiting) + len(self._learning)

    @property
    def next_due(self) -> datetime | None:
        return min((self._due(card) for card in self._cards if card.id in self._schedules), default=None)

    def next_card(self, now: datetime) -> Card | None:
        again = min(self._learning, key=self._due, default=None)
        if again and (self._due(again) <= now or not self._waiting):
            return again
        return self._waiting[0] if self._waiting else None

    def wait(self, card: Card, grade: int, now: datetime) -> timedelta:
        """How long a grade would put a card off."""
        after = reschedule(self._schedules.get(card.id), grade, now)
        return after.due - now if is_learning(after) else study_day(after.due) - study_day(now)

    def answer(self, card: Card, grade: int, now: datetime) -> None:
        after = self._history.record(card.id, grade, "recall", lambda before: reschedule(before, grade, now))
        self._schedules[card.id] = after
        self.grades[grade] += 1
        (self._learning if card in self._learning else self._waiting).remove(card)
        if is_learning(after):
            self._learning.append(card)
