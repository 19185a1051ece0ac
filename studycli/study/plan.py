"""Which cards a sitting asks, and in what order."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from studycli.deck import Card, CardId, NoteId
from studycli.store.history import History, Hold, Rating, Review, Schedule, State
from studycli.study.exam import LAST_DAYS, days_to_learn, is_near, recall_on, weakest
from studycli.study.scheduling import Scheduler, day_start, is_learning, study_day, tomorrow

# A card in its learning steps that is due this soon is taken up now.
LEARN_AHEAD = timedelta(minutes=20)
Suits = Callable[[Card], bool]


@dataclass(frozen=True)
class Options:
    new_per_day: int
    reviews_per_day: int
    limit: int | None = None
    seed: int | None = None
    cram: bool = False
    scheduler: Scheduler = field(default_factory=Scheduler)


class Today(NamedTuple):
    """What a plan needs of the history."""

    now: datetime
    reviews: Sequence[Review]
    holds: Mapping[CardId, Hold]
    # The cards that were missed in a cram since their last review.
    crammed_badly: Container[CardId] = ()

    @classmethod
    def of(cls, history: History, now: datetime, cram: bool = False) -> "Today":
        reviews = list(history.reviews(since=day_start(study_day(now))))
        return cls(now, reviews, history.holds(now), missed_in_cram(history) if cram else ())


def missed_in_cram(history: History) -> set[CardId]:
    """The cards that were missed on the last day that they were crammed, and have had no review since."""
    last: dict[CardId, datetime] = {}
    for card, time, rating in history.misses.cram_answers():
        if rating == Rating.AGAIN:
            last[card] = time
        elif card in last and study_day(last[card]) < study_day(time):
            del last[card]
    return {card for card, time in last.items() if not (own := history.schedule(card)) or own.last_review <= time}


class Reason(Enum):
    """Why a card that is new or due is not asked."""

    LIMIT = auto()
    REVIEW_LIMIT = auto()
    NEW_LIMIT = auto()
    SIBLING = auto()
    BURIED = auto()
    SUSPENDED = auto()


@dataclass
class Plan:
    cards: list[Card] = field(default_factory=list)
    left_out: Counter[Reason] = field(default_factory=Counter)
    # When the first of the cards that are not in the plan can be asked.
    next_due: datetime | None = None

    def put_off(self, until: datetime | None, reason: Reason | None = None) -> None:
        if reason:
            self.left_out[reason] += 1
        if until and (self.next_due is None or until < self.next_due):
            self.next_due = until


def is_due(schedule: Schedule | None, now: datetime) -> bool:
    return schedule is None or schedule.due <= now + LEARN_AHEAD * is_learning(schedule)


def make_plan(
    cards: Sequence[Card],
    schedules: Mapping[CardId, Schedule],
    today: Today,
    options: Options,
    suits: Suits = lambda card: True,
) -> Plan:
    """Cards that rank alike come in the order of the notes, unless a seed shuffles them.

    `suits` is asked of each card as it is about to go in. One that it turns down counts towards no limit.
    """
    cards = list(cards)
    if options.seed is not None:
        random.Random(options.seed).shuffle(cards)
    plan = (_cram if options.cram else _daily)(cards, schedules, today, options, suits)
    if options.limit is not None and len(plan.cards) > options.limit:
        plan.left_out[Reason.LIMIT] = len(plan.cards) - options.limit
        del plan.cards[options.limit :]
    return plan


def _cram(
    cards: list[Card], schedules: Mapping[CardId, Schedule], today: Today, options: Options, suits: Suits
) -> Plan:
    """All but the suspended cards: those missed in the last cram, and then those least likely to be recalled."""
    suspended, scheduler = {card for card, hold in today.holds.items() if hold.until is None}, options.scheduler
    asked, when = (
        [card for card in cards if card.id not in suspended],
        day_start(scheduler.exam) if scheduler.exam else today.now,
    )
    asked.sort(
        key=lambda card: (card.id not in today.crammed_badly, scheduler.chance_of_recall(schedules.get(card.id), when))
    )
    return Plan(list(filter(suits, asked)), +Counter({Reason.SUSPENDED: len(cards) - len(asked)}))


def _daily(
    cards: list[Card], schedules: Mapping[CardId, Schedule], today: Today, options: Options, suits: Suits
) -> Plan:
    """Cards being learnt, then reviews, then new cards."""
    now, holds, day = today.now, today.holds, _Day(cards, schedules, today, options)
    plan, next_day = Plan(), tomorrow(now)
    for card in sorted(cards, key=day.rank):
        schedule = schedules.get(card.id)
        state = schedule.state if schedule else State.NEW
        if hold := holds.get(card.id):
            until = hold.until and max(hold.until, schedule.due if schedule else now)
            plan.put_off(until, Reason.BURIED if until else Reason.SUSPENDED)
        elif schedule and not is_due(schedule, now) and card.id not in day.early:
            plan.put_off(min(schedule.due, day.next_early or schedule.due))
        elif state in day.room and day.room[state] <= 0:
            plan.put_off(next_day, Reason.NEW_LIMIT if state is State.NEW else Reason.REVIEW_LIMIT)
        elif state in day.room and day.has_sibling(card):
            plan.put_off(next_day, Reason.SIBLING)
        elif suits(card):
            plan.cards.append(card)
            day.take(card.id, card.note, state)
    return plan


class _Day:
    """The room that today's limits leave, and what an exam changes in them."""

    def __init__(self, cards: list[Card], schedules: Mapping[CardId, Schedule], today: Today, options: Options) -> None:
        self._schedules, self._scheduler, day = schedules, options.scheduler, study_day(today.now)
        self.room = {State.NEW: options.new_per_day, State.REVIEW: options.reviews_per_day}
        # The cards of each note that have been answered today or are about to be.
        self._taken = defaultdict[NoteId, set[CardId]](set)
        notes = {card.id: card.note for card in cards}
        answered = [each for each in today.reviews if each.card in notes]
        # The cards that are asked before they are due, and when more will be.
        self.early: set[CardId] = set()
        self.next_early: datetime | None = None
        # The notes with so many new cards that one a day would not do, and the exam if it is near.
        self._crowded: set[NoteId] = set()
        self._near: date | None = None
        if exam := options.scheduler.exam:
            free, days = [card for card in cards if card.id not in today.holds], days_to_learn(exam, day)
            new = Counter(card.note for card in free if card.id not in schedules)
            unlearnt = new.total() + sum(each.state_before is State.NEW for each in answered)
            self.room[State.NEW] = max(options.new_per_day, math.ceil(unlearnt / days))
            # A sibling that is reviewed takes up a day too.
            sizes = Counter(card.note for card in free)
            self._crowded = {note for note in new if 2 * sizes[note] > days}
            self.next_early = max(tomorrow(today.now), day_start(exam - timedelta(days=LAST_DAYS)))
            if is_near(exam, day):
                self._near = exam
                self.early = weakest(exam, day, free, schedules, options.scheduler, {each.card for each in answered})
        for each in answered:
            self.take(each.card, notes[each.card], each.state_before)

    def take(self, card: CardId, note: NoteId, state: State) -> None:
        self._taken[note].add(card)
        if state in self.room:
            self.room[state] -= 1

    def has_sibling(self, card: Card) -> bool:
        is_pressing = self._near or (card.note in self._crowded and card.id not in self._schedules)
        return not is_pressing and bool(self._taken[card.note] - {card.id})

    def rank(self, card: Card) -> tuple[int, float]:
        """Of reviews the longest overdue leads or, near an exam, the least likely to be recalled in it."""
        if not (schedule := self._schedules.get(card.id)):
            return 2, 0
        if self._near and not is_learning(schedule):
            return 1, recall_on(self._near, schedule, self._scheduler)
        return int(not is_learning(schedule)), schedule.due.timestamp()
