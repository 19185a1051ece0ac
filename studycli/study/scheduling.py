"""FSRS, from the `fsrs` package, counted in study days."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from random import Random

import fsrs

from studycli.config import DEFAULTS
from studycli.deck import Card, CardId
from studycli.store.history import History, Rating, Schedule, State

# A late night belongs to the day before.
DAY_STARTS = time(4)
LEECH_LAPSES = 8
_UNFITTED = fsrs.Scheduler()
# As in Anki: a day, and this share of the part of an interval that lies between two numbers of days.
_FUZZ = ((2.5, 7, 0.15), (7, 20, 0.1), (20, math.inf, 0.05))
_DEFAULT_EASE = 250
# Local times before 1970 or after 3000 do not convert on Windows.
_FIRST_DAY, _LAST_DAY = date(2000, 1, 1), date(2999, 1, 1)


def study_day(moment: datetime) -> date:
    return (moment.astimezone().replace(tzinfo=None) - timedelta(hours=DAY_STARTS.hour)).date()


def day_start(day: date) -> datetime:
    return datetime.combine(day, DAY_STARTS).astimezone(UTC)


def tomorrow(now: datetime) -> datetime:
    return day_start(study_day(now) + timedelta(days=1))


def is_learning(schedule: Schedule) -> bool:
    return schedule.state is not State.REVIEW


def is_leech(schedule: Schedule | None) -> bool:
    return schedule is not None and schedule.lapses >= LEECH_LAPSES


@dataclass(frozen=True)
class Scheduler:
    retention: float = DEFAULTS["retention"]
    # Those that were fitted to the learner, if any.
    parameters: tuple[float, ...] = ()
    exam: date | None = None
    is_fuzzed: bool = True

    @cached_property
    def _fsrs(self) -> fsrs.Scheduler:
        return fsrs.Scheduler(self.parameters or _UNFITTED.parameters, self.retention, enable_fuzzing=False)

    def reschedule(self, before: Schedule | None, rating: Rating, now: datetime, card: str = "") -> Schedule:
        """The id of the `card` seeds the fuzz."""
        now = now.astimezone(UTC).replace(microsecond=0)
        after, _ = self._fsrs.review_card(_as_fsrs(before, now), fsrs.Rating(rating), now)
        assert after.stability is not None and after.difficulty is not None
        state, due = State(after.state), after.due
        if state is State.REVIEW:
            days = (due - now).days
            days = _fuzzed(days, f"{card} {before and round(before.stability, 2)}") if self.is_fuzzed else days
            due = day_start(study_day(now) + timedelta(days=days))
        lapses = before.lapses + (before.state is State.REVIEW and rating is Rating.AGAIN) if before else 0
        return self.before_exam(Schedule(state, after.step, after.stability, after.difficulty, due, now, lapses))

    def before_exam(self, schedule: Schedule) -> Schedule:
        """Due on the exam's day at the latest, unless it was answered on that day."""
        if not self.exam or not study_day(schedule.last_review) < self.exam < study_day(schedule.due):
            return schedule
        starts, ends = day_start(self.exam), day_start(self.exam + timedelta(days=1))
        return replace(schedule, due=starts, exam_ends=ends, usual_due=schedule.usual_due or schedule.due)

    def chance_of_recall(self, schedule: Schedule | None, now: datetime) -> float:
        return self._fsrs.get_card_retrievability(_as_fsrs(schedule, now), now)

    def current(self, card: Card, stored: Schedule | None, now: datetime) -> Schedule | None:
        """The schedule that a card has now, or None if it is new."""
        schedule = stored or starting_schedule(card)
        return schedule and self.before_exam(schedule.at(now))

    def schedules_of(self, cards: Iterable[Card], history: History, now: datetime) -> dict[CardId, Schedule]:
        stored = history.schedules()
        return {card.id: schedule for card in cards if (schedule := self.current(card, stored.get(card.id), now))}


def _fuzzed(days: int, seed: str) -> int:
    """So that cards which were learnt together drift apart. All four ratings have the same luck."""
    spread = sum(share * max(0, min(days, end) - start) for start, end, share in _FUZZ)
    return days if not spread else max(2, round(days + Random(seed).uniform(-1, 1) * (1 + spread)))


def _as_fsrs(schedule: Schedule | None, now: datetime) -> fsrs.Card:
    if schedule is None:
        return fsrs.Card(card_id=0, due=now)
    # fsrs counts whole spans of 24 hours, so last evening to this morning would be no days at all.
    days = max(0, (study_day(now) - study_day(schedule.last_review)).days)
    memory = schedule.step, schedule.stability, schedule.difficulty
    return fsrs.Card(0, fsrs.State(schedule.state), *memory, due=now, last_review=now - timedelta(days=days))


def starting_schedule(card: Card) -> Schedule | None:
    """Where the notes say that the card was left. Numbers that no scheduler gives are brought into range."""
    if (given := card.schedule) is None:
        return None
    due = _day_in_range(given.due_at or given.due)
    days = _within(given.interval_days, 1, 10_000)
    # At 90% retention, an interval equals the stability that it came from.
    stability = _within(given.stability or days, 0.1, 36_500)
    difficulty = _within(given.difficulty or _difficulty(given.ease or _DEFAULT_EASE, stability), 1, 10)
    state = State(given.state) if given.state in (State.LEARNING, State.RELEARNING) else State.REVIEW
    last_review = day_start(due - timedelta(days=round(days)))
    if given.last_review and _FIRST_DAY < _day_in_range(given.last_review) <= due < _LAST_DAY:
        last_review = given.last_review.astimezone(UTC)
    step = None if state is State.REVIEW else 0
    return Schedule(state, step, stability, difficulty, day_start(due), last_review, given.lapses)


def _day_in_range(when: date | datetime) -> date:
    """A moment counts as its study day."""
    if isinstance(when, datetime):
        when = study_day(when) if _FIRST_DAY < when.date() < _LAST_DAY else when.date()
    return min(max(when, _FIRST_DAY), _LAST_DAY)


def _difficulty(ease: float, stability: float) -> float:
    """The difficulty at which Good, given on time, multiplies the stability by the ease."""
    scale, damping, gain = _UNFITTED.parameters[8:11]
    growth = math.exp(scale) * math.pow(stability, -damping) * math.expm1(gain * (1 - _UNFITTED.desired_retention))
    return 11 - (ease / 100 - 1) / growth


def _within(value: float, lowest: float, highest: float) -> float:
    return min(highest, max(lowest, value))
