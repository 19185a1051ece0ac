"""FSRS, from the `fsrs` package, counted in study days."""

from datetime import UTC, date, datetime, time, timedelta

import fsrs

from studycli.store.history import Schedule

# A late night belongs to the day before.
DAY_STARTS = time(4)
_SCHEDULER = fsrs.Scheduler(enable_fuzzing=False)


def study_day(moment: datetime) -> date:
    return (moment.astimezone().replace(tzinfo=None) - timedelta(hours=DAY_STARTS.hour)).date()


def reschedule(before: Schedule | None, grade: int, now: datetime) -> Schedule:
    now = now.astimezone(UTC)
    card = fsrs.Card(card_id=0, due=now)
    if before:
        # fsrs counts whole spans of 24 hours, so last evening to this morning would be no days at all.
        days = max(0, (study_day(now) - study_day(before.last_review)).days)
        memory = before.step, before.stability, before.difficulty
        card = fsrs.Card(0, fsrs.State(before.state), *memory, due=now, last_review=now - timedelta(days=days))
    card, _ = _SCHEDULER.review_card(card, fsrs.Rating(grade), now)
    assert card.stability is not None and card.difficulty is not None
    due = card.due
    if card.state is fsrs.State.Review:
        due = datetime.combine(study_day(now) + timedelta(days=(due - now).days), DAY_STARTS).astimezone(UTC)
    return Schedule(card.state.value, card.step, card.stability, card.difficulty, due, now)


def is_learning(schedule: Schedule) -> bool:
    return bool(schedule.state != fsrs.State.Review)
