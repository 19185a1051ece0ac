"""The run-up to an exam, fuzz, desired retention, and fitting FSRS."""

import json
from datetime import UTC, date, datetime, timedelta
from functools import partial
from random import Random

import pytest

from benchmarks.exam import compare
from studycli.store.history import Rating, Review, State
from studycli.study.fitting import fit, refit_if_due
from studycli.study.plan import Options
from studycli.study.scheduling import Scheduler, study_day
from studycli.study.session import Session

EXAM = date(2030, 1, 14)


def on(day):
    return datetime(2030, 1, day, 12).astimezone(UTC)


@pytest.fixture
def cards(read):
    return read("".join(f"Q: Question {number}\nA: Answer\n\n" for number in range(60))).cards


def sit(cards, history, day, exam=EXAM, rating=lambda card: Rating.EASY, **options):
    session, asked = Session(cards, history, on(day), Options(5, 200, scheduler=Scheduler(exam=exam), **options)), []
    while card := session.next_card(on(day)):
        asked.append(card)
        session.answer(card, rating(card), on(day))
    return asked


def test_all_cards_are_learnt_in_time_and_none_is_scheduled_past_the_exam(cards, history):
    learnt = []
    for day in range(7, 14):
        sit(cards, history, day)
        assert not sit(cards, history, day)
        learnt.append(len(history.schedules()))
        assert all(study_day(each.due) <= EXAM for each in history.schedules().values())
    assert learnt[0] == 10 and learnt[-2] == 60


def test_after_the_exam_the_schedule_is_the_ordinary_one(cards, history):
    (card,) = sit(cards[:1], history, 12)
    due = [Scheduler().schedules_of([card], history, on(day))[card.id].due for day in (13, 15)]
    assert study_day(due[0]) == EXAM and due[1] == Scheduler().reschedule(None, Rating.EASY, on(12), card.id).due


def test_the_last_days_go_to_the_cards_least_likely_to_be_recalled(cards, history):
    for number, card in enumerate(cards[:9]):
        for day in (1, 10)[: 1 + (number % 3 > 0)]:
            outcome = partial(Scheduler(0.7).reschedule, rating=Rating.EASY, now=on(day))
            history.record(card.id, Rating.EASY, "recall", outcome)
    assert not sit(cards[:9], history, 12, exam=None)
    assert sit(cards[:9], history, 12) == cards[:6:3]


def test_the_deletions_of_a_cloze_are_all_learnt_in_time(read, history):
    cards = read("C: " + " ".join(f"[word {number}]" for number in range(12))).cards
    for day in range(7, 14):
        sit(cards, history, day)
    assert len(history.schedules()) == 12


@pytest.mark.parametrize("days", [7, 30])
def test_the_plan_gives_more_recall_than_as_many_plain_reviews(days):
    planned, plain, _ = compare(days, seeds=1)
    assert planned.recall > plain.recall and planned.answers <= plain.answers


def test_stats_give_the_expected_recall_of_each_deck(sums, studycli, history_file):
    day = str(date.today() + timedelta(days=9))
    exam = json.loads(studycli("stats", sums, "--exam", day, "--format", "json").stdout)["exam"]
    (deck,) = exam["decks"].values()
    assert exam["date"] == day and 0 == deck["without_study"] < deck["without_plan"] < deck["with_plan"] < 1
    assert "Expected recall" in studycli("stats", sums, "--exam", day).stdout and not history_file.exists()


@pytest.mark.parametrize("command", ["quiz", "stats"])
@pytest.mark.parametrize(
    ("day", "cause"), [("2001-02-03", "in the past"), ("June", "YYYY-MM-DD"), ("9999-12-31", "limit")]
)
def test_a_bad_date_is_an_error(sums, studycli, command, day, cause):
    result = studycli(command, sums, "--exam", day)
    assert result.returncode == 2 and cause in result.stderr


def test_fuzz_spreads_due_days_repeatably_and_keeps_the_ratings_in_order():
    before = Scheduler().reschedule(None, Rating.EASY, on(1))

    def days(card, **options):
        return [
            (Scheduler(**options).reschedule(before, each, on(9), card).due - on(9)).days for each in list(Rating)[1:]
        ]

    found, (_, plain, _) = [days(str(card)) for card in range(50)], days("", is_fuzzed=False)
    assert found[7] == days("7") and all(each == sorted(each) for each in found)
    assert len({each[1] for each in found}) > 5 and all(abs(each[1] - plain) <= 0.15 * plain for each in found)


def test_a_higher_retention_brings_cards_back_sooner(sums, studycli):
    shown = [studycli("quiz", sums, "--retention", share, input="\nq\n").stdout for share in ("0.97", "0.8")]
    assert int(shown[0].split("4 Easy ")[1].split()[0]) < 4 and int(shown[1].split("4 Easy ")[1].split()[0]) > 20
    assert studycli("quiz", sums, "--retention", "nan").returncode == 2


def answers_of(learner, count):
    """Scheduled by the defaults, and recalled as the learner's own memory has it."""
    rng, found = Random(0), []
    for card in range(count):
        now, ours, theirs = on(1) + timedelta(days=card // 10), None, None
        for _ in range(7):
            rating = Rating.GOOD if not theirs or rng.random() < learner.chance_of_recall(theirs, now) else Rating.AGAIN
            found.append(Review(str(card), now, rating, ours.state if ours else State.NEW))
            ours, theirs = Scheduler().reschedule(ours, rating, now, str(card)), learner.reschedule(theirs, rating, now)
            now = ours.due
    return sorted(found, key=lambda each: each.time)


def forgetful():
    usual = Scheduler()._fsrs.parameters
    return Scheduler(parameters=(*(each / 6 for each in usual[:4]), *usual[4:8], 0.8, *usual[9:]))


def test_fitted_parameters_are_kept_only_if_they_predict_held_out_answers_better():
    reviews = answers_of(forgetful(), 300)
    assert fit(reviews, Scheduler()).is_better and not fit(reviews, forgetful()).is_better
    assert fit(reviews[:300], Scheduler()) is None


def test_a_fit_is_stored_and_not_tried_again_until_the_history_has_grown(history):
    for each in answers_of(forgetful(), 300):
        history.record(
            each.card, each.rating, "recall", partial(Scheduler().reschedule, rating=each.rating, now=each.time)
        )
    assert refit_if_due(history).parameters == history.last_fit()[1] and refit_if_due(history) is None
    intervals = (
        Scheduler(parameters=each).reschedule(None, Rating.GOOD, on(1)) for each in (history.last_fit()[1], ())
    )
    assert next(intervals).stability < next(intervals).stability
