"""Fit FSRS to the learner's answers, and keep the result only if it predicts their latest answers better."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from studycli.deck import CardId
from studycli.store.history import History, Rating, Review, Schedule, State
from studycli.study.scheduling import Scheduler, study_day

# Only the first answer to a card on a later day tests a prediction.
MIN_TESTS = 400
# The share of them that is held out, and by how much the history must grow before the next try.
_HELD_OUT, _GROWTH = 0.2, 1.25
# Of a longer history, only the cards that were answered last are used, up to so many answers.
MAX_ANSWERS = 30_000


class FittedParameters(NamedTuple):
    parameters: tuple[float, ...]
    # The log loss on the held-out answers, of the parameters in force and of these.
    loss_before: float
    loss_after: float

    @property
    def is_better(self) -> bool:
        return self.loss_after < self.loss_before


def refit_if_due(history: History) -> FittedParameters | None:
    (tried_at, parameters), count = history.last_fit(), history.count()
    if count < max(MIN_TESTS, tried_at * _GROWTH):
        return None
    found = fit(history.reviews(), Scheduler(parameters=parameters))
    history.record_fit(count, found.parameters if found and found.is_better else parameters)
    return found


def fit(reviews: Iterable[Review], current: Scheduler) -> FittedParameters | None:
    """Fit the scheduler's parameters to some reviews. None if there are too few to learn from."""
    from fsrs_rs_python import DEFAULT_PARAMETERS, FSRS, FSRSItem, FSRSReview

    histories = list(_latest_histories(reviews))
    gaps = [_gaps(own) for own in histories]
    tests = sorted(
        (own[place].time, card, place)
        for card, own in enumerate(histories)
        for place, days in enumerate(gaps[card])
        if days
    )
    if len(tests) < MIN_TESTS:
        return None
    cut = round(len(tests) * (1 - _HELD_OUT))
    answers = [
        [FSRSReview(each.rating, days) for each, days in zip(own, between, strict=True)]
        for own, between in zip(histories, gaps, strict=True)
    ]
    items = [FSRSItem(answers[card][: place + 1]) for _, card, place in tests[:cut]]
    held_out = {(card, place) for _, card, place in tests[cut:]}
    try:
        fitted = Scheduler(parameters=tuple(FSRS(DEFAULT_PARAMETERS).compute_parameters(items)))
        return FittedParameters(
            fitted.parameters, _loss(current, histories, held_out), _loss(fitted, histories, held_out)
        )
    except ValueError:
        return None  # Too few are left once outliers are dropped, or a parameter is out of the scheduler's range.


def _latest_histories(reviews: Iterable[Review]) -> Iterator[list[Review]]:
    """Of the cards whose first answer is known."""
    by_card, room = defaultdict[CardId, list[Review]](list), MAX_ANSWERS
    for each in reviews:
        by_card[each.card].append(each)
    for own in sorted(by_card.values(), key=lambda own: own[-1].time, reverse=True):
        if own[0].state_before is State.NEW and (room := room - len(own)) >= 0:
            yield own


def _gaps(own: Sequence[Review]) -> list[int]:
    days = [study_day(each.time) for each in own]
    return [max(0, (day - before).days) for before, day in zip([days[0], *days], days, strict=False)]


def _loss(scheduler: Scheduler, histories: Sequence[Sequence[Review]], held_out: set[tuple[int, int]]) -> float:
    losses = []
    for card in sorted({card for card, _ in held_out}):
        schedule: Schedule | None = None
        for place, each in enumerate(histories[card]):
            if (card, place) in held_out:
                chance = scheduler.chance_of_recall(schedule, each.time)
                losses.append(-math.log(max(1e-4, 1 - chance if each.rating is Rating.AGAIN else chance)))
            schedule = scheduler.reschedule(schedule, each.rating, each.time)
    return fmean(losses)
