"""Counts of cards and reviews."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from studycli.cards import Card
from studycli.store.history import History


@dataclass
class Counts:
    cards: int = 0
    new: int = 0
    due: int = 0
    reviews: int = 0


def count(cards: Sequence[Card], history: History, now: datetime) -> tuple[Counts, dict[str, Counts]]:
    """The counts over all the cards, and for each deck."""
    schedules, reviews = history.schedules(), history.review_counts()
    total, decks = Counts(), defaultdict[str, Counts](Counts)
    for card in cards:
        schedule = schedules.get(card.id)
        for counts in (total, decks[card.deck]):
            counts.cards += 1
            counts.new += schedule is None
            counts.due += schedule is not None and schedule.due <= now
            counts.reviews += reviews.get(card.id, 0)
    return total, dict(sorted(decks.items()))
