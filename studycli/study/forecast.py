"""Play a run-up to an exam through, with a learner who forgets as FSRS expects."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from random import Random
from statistics import fmean
from typing import NamedTuple

from studycli.deck import Card, CardId
from studycli.store.history import Rating, Schedule
from studycli.study.exam import recall_on
from studycli.study.plan import Options, Today, make_plan
from studycli.study.scheduling import day_start, is_learning, study_day

# How often a new card is known at first sight, and one in its learning steps.
_KNOWN_AT_FIRST, _KNOWN_IN_STEPS = 0.5, 0.9
# More cards than this are represented by an even sample.
MAX_PLAYED = 1000
_SITTING_STARTS = timedelta(hours=10)


class RunUp(NamedTuple):
    # The chance of recalling each card on the day.
    recall: dict[CardId, float]
    answers: int


class Recall(NamedTuple):
    """The share of some cards that is expected to be recalled on the day."""

    without_study: float
    without_plan: float
    with_plan: float


def play(
    cards: Sequence[Card], start: Mapping[CardId, Schedule], today: Today, exam: date, options: Options, seed: int = 0
) -> RunUp:
    """One sitting on each day before the exam. The plan is followed if the scheduler of `options` has the date."""
    scheduler, answers, first = options.scheduler, 0, study_day(today.now)
    schedules = {card: scheduler.before_exam(each) for card, each in start.items()}
    for day in range((exam - first).days):
        if day:
            today = Today(day_start(first + timedelta(days=day)) + _SITTING_STARTS, (), today.holds)
        for card in make_plan(cards, schedules, today, options).cards:
            # A card has the same luck on a day whatever the plan.
            rng, schedule = Random(f"{seed} {card.id} {day}"), schedules.get(card.id)
            chance = scheduler.chance_of_recall(schedule, today.now) if schedule else _KNOWN_AT_FIRST
            while True:
                rating = Rating.GOOD if rng.random() < chance else Rating.AGAIN
                schedule = schedules[card.id] = scheduler.reschedule(schedule, rating, today.now, card.id)
                answers, chance = answers + 1, _KNOWN_IN_STEPS
                if not is_learning(schedule):
                    break
    return RunUp({card.id: recall_on(exam, schedules.get(card.id), scheduler) for card in cards}, answers)


def expected_recall(
    cards: Sequence[Card], schedules: Mapping[CardId, Schedule], today: Today, exam: date, options: Options
) -> dict[str | None, Recall]:
    """By deck, and for all the cards under None."""
    decks = defaultdict[str, list[Card]](list)
    for card in cards:
        decks[card.deck].append(card)
    step = -(-len(cards) // MAX_PLAYED)
    chosen = {card.id for own in decks.values() for card in own[::step]}
    played = [card for card in cards if card.id in chosen]
    share = len(played) / len(cards)
    new, reviews = (round(limit * share) or min(limit, 1) for limit in (options.new_per_day, options.reviews_per_day))
    schedulers = (replace(options.scheduler, exam=each) for each in (None, exam))
    plain, planned = (
        play(played, schedules, today, exam, Options(new, reviews, scheduler=each)).recall for each in schedulers
    )
    found: dict[str | None, Recall] = {
        name: Recall(
            fmean(recall_on(exam, schedules.get(card.id), options.scheduler) for card in own),
            *(fmean(recall[card.id] for card in own[::step]) for recall in (plain, planned)),
        )
        for name, own in decks.items()
    }
    sizes = list(map(len, decks.values()))
    return found | {None: Recall(*(fmean(column, sizes) for column in zip(*found.values(), strict=True)))}
