"""What the history says of a set of cards."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import count

from studycli.deck import Card, CardId
from studycli.store.history import History, Rating, Review, Schedule, State
from studycli.study.forecast import Recall, expected_recall
from studycli.study.plan import Options, Today, missed_in_cram
from studycli.study.scheduling import day_start, is_learning, is_leech, study_day, tomorrow

FORECAST_DAYS = 30
WEAKEST = 10
RETENTION_DAYS = {"week": 7, "month": 30, "all": timedelta.max.days}


@dataclass
class Counts:
    cards: int = 0
    new: int = 0
    due: int = 0
    reviews: int = 0


@dataclass
class Retention:
    """Of the answers to cards that had been learnt, how many were not Again."""

    reviews: int = 0
    passed: int = 0

    @property
    def rate(self) -> float | None:
        return self.passed / self.reviews if self.reviews else None


@dataclass(frozen=True)
class WeakCard:
    card: Card
    # None if it has only been crammed.
    schedule: Schedule | None
    reviews: int
    crammed: int
    # In reviews and in crams.
    misses: int


@dataclass(frozen=True)
class Stats:
    today: date
    total: Counts
    decks: dict[str, Counts]
    learning: int
    buried: int
    suspended: int
    leeches: int
    # Cards due on each day from today, which takes in the overdue.
    forecast: dict[date, int]
    # Answers on each day that had any.
    calendar: dict[date, int]
    retention: dict[str, Retention]
    weakest: list[WeakCard]
    exam: date | None
    # By deck, and for all under None. It is empty without an exam.
    recall: dict[str | None, Recall]

    @property
    def streak(self) -> int:
        """Days in a row with an answer. Today does not break it, since it is not over."""
        past = next(days for days in count() if self.today - timedelta(days + 1) not in self.calendar)
        return past + (self.today in self.calendar)


def gather(cards: Sequence[Card], history: History, now: datetime, options: Options) -> Stats:
    today, by_id = study_day(now), {card.id: card for card in cards}
    schedules, exam = options.scheduler.schedules_of(cards, history, now), options.scheduler.exam
    holds = {card: hold for card, hold in history.holds(now).items() if card in by_id}
    reviews = list(_with_days(review for review in history.reviews() if review.card in by_id))
    answers = Counter(review.card for _, review in reviews)
    misses = Counter(review.card for _, review in reviews if review.rating is Rating.AGAIN)

    crammed = [each for each in history.misses.cram_answers() if each.card in by_id]
    misses.update(each.card for each in crammed if each.rating == Rating.AGAIN)
    crams, usual = (
        Counter(each.card for each in crammed),
        {card: _without_exam(each) for card, each in schedules.items() if exam},
    )

    total, decks, load = Counts(), defaultdict[str, Counts](Counts), Counter[date]()
    for card in cards:
        schedule, hold = schedules.get(card.id), holds.get(card.id)
        for counts in (total, decks[card.deck]):
            counts.cards += 1
            counts.new += schedule is None
            counts.due += schedule is not None and schedule.due <= now and not hold
            counts.reviews += answers[card.id]
        if schedule and (free_from := hold.until if hold else now):
            load[study_day(max(schedule.due, free_from))] += 1

    suspended = sum(hold.until is None for hold in holds.values())
    return Stats(
        today,
        total,
        dict(sorted(decks.items())),
        learning=sum(map(is_learning, schedules.values())),
        buried=len(holds) - suspended,
        suspended=suspended,
        leeches=sum(map(is_leech, schedules.values())),
        forecast={day: load[day] for day in (today + timedelta(days) for days in range(FORECAST_DAYS))},
        calendar=dict(sorted(Counter(day for day, _ in reviews).items())),
        retention=_retention(reviews, today),
        weakest=[
            WeakCard(by_id[card], schedules.get(card), answers[card], crams[card], misses[card])
            for card in _weakest(misses, schedules, missed_in_cram(history))
        ],
        exam=exam,
        recall=expected_recall(cards, usual, Today.of(history, now), exam, options) if exam and cards else {},
    )


def _with_days(reviews: Iterable[Review]) -> Iterator[tuple[date, Review]]:
    """Local time is slow to work out, and most answers are from the same day as the one before."""
    day, start, end = date.min, None, None
    for review in reviews:
        if not (start and end and start <= review.time < end):
            day = study_day(review.time)
            start, end = day_start(day), tomorrow(review.time)
        yield day, review


def _retention(reviews: Iterable[tuple[date, Review]], today: date) -> dict[str, Retention]:
    spans = {name: Retention() for name in RETENTION_DAYS}
    counts = Counter((day, review.rating) for day, review in reviews if review.state_before is State.REVIEW)
    for (day, rating), answers in counts.items():
        for name, days in RETENTION_DAYS.items():
            if (today - day).days < days:
                spans[name].reviews += answers
                spans[name].passed += answers * (rating is not Rating.AGAIN)
    return spans


def _weakest(misses: Counter[CardId], schedules: Mapping[CardId, Schedule], crammed_badly: set[CardId]) -> list[CardId]:
    """Of the cards ever missed, those just missed in a cram, and then those whose memory fades soonest."""

    def strength(card: CardId) -> float:
        return -misses[card] if card in crammed_badly else schedules[card].stability if card in schedules else 0

    return heapq.nsmallest(WEAKEST, misses, key=strength)


def _without_exam(schedule: Schedule) -> Schedule:
    return schedule.at(schedule.exam_ends) if schedule.exam_ends else schedule
