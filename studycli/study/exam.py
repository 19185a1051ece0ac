"""The run-up to an exam: how many new cards a day must take, and which cards the last days go to."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta

from studycli.deck import Card, CardId
from studycli.source import StudyError
from studycli.store.history import Schedule
from studycli.study.scheduling import Scheduler, day_start, study_day

LAST_DAYS, MAX_DAYS = 3, 730
# Of the cards, by the days that are left. A review helps most when it is late.
_SHARES = (1, 1, 1 / 5, 1 / 10)
# A card that is this likely to be recalled on the day is not asked early.
_SAFE = 0.97
_EXAM_STARTS = timedelta(hours=5)


def exam_day(text: str | None, now: datetime, origin: str = "--exam") -> date | None:
    if text is None:
        return None
    try:
        day = date.fromisoformat(text)
    except ValueError as error:
        raise StudyError(f"{origin} {text}: write the date as YYYY-MM-DD") from error
    if day < now.astimezone().date():
        raise StudyError(f"{origin} {text}: that date is in the past")
    if (day - study_day(now)).days > MAX_DAYS:
        raise StudyError(f"{origin} {text}: that is more than the limit of {MAX_DAYS} days away")
    return day


def recall_on(exam: date, schedule: Schedule | None, scheduler: Scheduler) -> float:
    return scheduler.chance_of_recall(schedule, day_start(exam) + _EXAM_STARTS)


def days_to_learn(exam: date, today: date) -> int:
    """The eve of the exam is kept free of new cards."""
    return max(1, (exam - today).days - 1)


def is_near(exam: date, today: date) -> bool:
    return (exam - today).days <= LAST_DAYS


def weakest(
    exam: date,
    today: date,
    cards: Sequence[Card],
    schedules: Mapping[CardId, Schedule],
    scheduler: Scheduler,
    done: set[CardId],
) -> set[CardId]:
    """Today's share of the cards least likely to be recalled on the day. Those `done` today count towards it."""
    chances = {card.id: recall_on(exam, schedules[card.id], scheduler) for card in cards if card.id in schedules}
    share = math.ceil(len(cards) * _SHARES[(exam - today).days]) - len(done)
    waiting = (card for card, chance in chances.items() if chance < _SAFE and card not in done)
    return set(sorted(waiting, key=chances.__getitem__)[: max(0, share)])
