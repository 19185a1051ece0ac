"""Take the answers that Anki has recorded into the history, each once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from studycli.deck import Card, CardId, PastAnswer, PastStudy
from studycli.store.history import History, RatedAnswer, Rating, Schedule, State
from studycli.study.scheduling import Scheduler, starting_schedule

# The mode that such an answer is recorded with.
FROM_ANKI = "anki"
_LONGEST_DAYS = 36_500


def suspended_in(past: Mapping[CardId, PastStudy]) -> set[CardId]:
    return {card for card, each in past.items() if each.is_suspended}


def seed(history: History, cards: Iterable[Card], past: Mapping[CardId, PastStudy], scheduler: Scheduler) -> None:
    studied = (card for card in cards if card.id in past)
    history.revise({card.id: partial(_merged, scheduler, card, past[card.id]) for card in studied})


def _merged(scheduler: Scheduler, card: Card, past: PastStudy, stored: Sequence[RatedAnswer]) -> Sequence[RatedAnswer]:
    """Anki's schedule holds until the card is answered here. From then on it is worked out from the answers of both."""
    stored = [each for each in stored if each.mode != FROM_ANKI or each.after.last_review.timestamp() >= past.reset_at]
    if not (past.answers and (schedule := starting_schedule(card))):
        return stored
    known = {each.after.last_review for each in stored}
    answers = list({each.after.last_review: each for each in _as_answers(past.answers, schedule)}.values())
    merged = sorted(
        [*stored, *(each for each in answers if each.after.last_review not in known)],
        key=lambda each: each.after.last_review,
    )
    first_own = next((place for place, each in enumerate(merged) if each.mode != FROM_ANKI), None)
    if first_own is None:
        # A card can be given another due day in Anki without an answer.
        return [*merged[:-1], answers[-1]] if merged[-1].after.last_review == answers[-1].after.last_review else merged
    if len(merged) == len(stored):
        return stored
    for place in range(max(1, first_own), len(merged)):
        before, own = merged[place - 1].after, merged[place]
        merged[place] = own._replace(after=scheduler.reschedule(before, own.rating, own.after.last_review, card.id))
    return merged


def _as_answers(given: Sequence[PastAnswer], schedule: Schedule) -> Iterable[RatedAnswer]:
    """Anki logs no memory state, so that after an earlier answer is estimated from its interval."""
    lapses = 0
    for place, each in enumerate(given):
        time, rating = datetime.fromtimestamp(each.time, UTC), Rating(each.rating)
        before = State.NEW if place == 0 and each.state_before == State.LEARNING else State(each.state_before)
        lapses += before is State.REVIEW and rating is Rating.AGAIN
        if place == len(given) - 1:
            after = replace(schedule, last_review=time)
        else:
            state, days = State(given[place + 1].state_before), min(each.interval_days, _LONGEST_DAYS)
            step, due = None if state is State.REVIEW else 0, time + timedelta(seconds=round(days * 86_400))
            after = Schedule(state, step, max(0.1, days), schedule.difficulty, due, time, lapses)
        yield RatedAnswer(rating, FROM_ANKI, before, after)
