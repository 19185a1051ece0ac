import random
import time
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import fsrs
import pytest

from studycli.deck import StartingSchedule
from studycli.source import StudyError
from studycli.store.history import Hold, Rating, State
from studycli.study.modes import Mode, modes_to_try
from studycli.study.plan import Options, Reason
from studycli.study.scheduling import Scheduler, is_leech, starting_schedule, study_day, tomorrow
from studycli.study.selection import bring_back, only_leeches, select
from studycli.study.session import Session
from studycli.study.stats import Counts, Retention, gather

AGAIN, HARD, GOOD, EASY = Rating


def local(day, hour, minute=0):
    return datetime(2030, 1, day, hour, minute).astimezone(UTC)


UNFUZZED = Scheduler(is_fuzzed=False)
reschedule = UNFUZZED.reschedule
NOON = local(7, 12)


@pytest.fixture
def cards(read):
    return read("".join(f"> [!question] {front}\n> yes\n\n" for front in "abcde")).cards


@pytest.fixture
def begin(cards, history):
    def begin(now=NOON, cards=cards, **options):
        return Session(cards, history, now, replace(Options(20, 200, scheduler=UNFUZZED), **options))

    return begin


def asked(session, now=NOON, rating=EASY):
    fronts = ""
    while card := session.next_card(now):
        fronts += card.front
        session.answer(card, rating, now)
    return fronts


def give(session, *ratings, now=NOON):
    for rating in ratings:
        session.answer(session.next_card(now), rating, now)
    return session


def test_a_month_of_reviews_is_scheduled_as_fsrs_would(read, begin, history):
    cards = read("".join(f"> [!question] {number}\n> yes\n\n" for number in range(40))).cards
    scheduler, theirs, rng = fsrs.Scheduler(enable_fuzzing=False), {}, random.Random(1)
    for day in range(1, 32):
        now = local(day, 12)
        session = begin(now, cards, new_per_day=4)
        due, seen = {card for card, memory in theirs.items() if memory.due <= now}, set()
        known = set(theirs)
        while card := session.next_card(now):
            (rating,) = rng.choices(list(Rating), [3, 2, 8, 1])
            session.answer(card, rating, now)
            before = theirs.get(card.id, fsrs.Card(card_id=1))
            expected = theirs[card.id] = scheduler.review_card(before, fsrs.Rating(rating), now)[0]
            ours = history.schedule(card.id)
            assert (ours.state, ours.step) == (expected.state, expected.step)
            assert (ours.stability, ours.difficulty) == (expected.stability, expected.difficulty)
            assert study_day(ours.due) == study_day(expected.due)
            seen.add(card.id)
        assert seen & known == due
    assert len(theirs) == 40 and {review.state_before for review in history.reviews()} == set(State)


def test_first_intervals(begin, cards):
    minutes = [wait / timedelta(minutes=1) for wait in begin().waits(cards[0], NOON).values()]
    assert minutes == [1, 5.5, 10, 8 * 24 * 60]
    assert reschedule(None, EASY, NOON).due == local(15, 4)


def test_a_day_ends_at_four_in_the_morning():
    evening = reschedule(None, GOOD, local(7, 22))
    assert reschedule(evening, GOOD, local(8, 3)).stability == pytest.approx(2.31, abs=0.01)
    assert reschedule(evening, GOOD, local(8, 8)).stability == pytest.approx(7.32, abs=0.01)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed")
def test_the_day_starts_at_four_when_the_clocks_change(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        starts = [tomorrow(datetime(2030, 3, day, 12, tzinfo=UTC)).hour for day in (29, 30)]
    time.tzset()
    assert starts == [3, 2]


def test_due_cards_come_before_new_ones(begin, cards):
    assert asked(begin(cards=cards[3:])) == "de"
    assert asked(begin(local(15, 3), cards[3:]), local(15, 3)) == ""
    assert asked(begin(local(15, 5), limit=3), local(15, 5)) == "dea"


def test_a_card_being_learnt_comes_round_again(begin):
    assert asked(begin(limit=2), rating=GOOD) == "abab"


@pytest.mark.parametrize(("seconds", "front"), [(59, "b"), (60, "a")])
def test_a_forgotten_card_cuts_in_once_it_is_due(begin, seconds, front):
    assert give(begin(), AGAIN).next_card(NOON + timedelta(seconds=seconds)).front == front


def test_a_card_is_not_asked_twice_running_while_there_is_another(begin):
    assert give(begin(limit=2), GOOD, AGAIN).next_card(NOON).front == "a"


def test_a_seed_shuffles_repeatably(begin):
    assert asked(begin(seed=1)) == "cdeab"


def test_daily_limits_span_sittings_and_end_at_four(begin):
    assert asked(begin(new_per_day=2)) == "ab"
    assert asked(begin(local(8, 3), new_per_day=3), local(8, 3)) == "c"
    plan = begin(local(8, 3), new_per_day=3).plan(local(8, 3))
    assert (plan.cards, plan.left_out, plan.next_due) == ([], {Reason.NEW_LIMIT: 2}, local(8, 4))
    assert asked(begin(local(8, 4), new_per_day=3), local(8, 4)) == "de"
    later = local(20, 12)
    assert [asked(begin(later, reviews_per_day=limit), later) for limit in (2, 2, 3)] == ["ab", "", "c"]


def test_no_limit_holds_back_a_card_being_learnt(begin):
    give(begin(), AGAIN)
    assert asked(begin(new_per_day=0, reviews_per_day=0)) == "a"


def test_a_note_gives_one_card_a_day(begin, cards):
    cards = [replace(card, note="same") for card in cards[:3]] + cards[3:]
    assert asked(begin(cards=cards), rating=GOOD) == "adeade"
    assert begin(cards=cards).plan(NOON).left_out == {Reason.SIBLING: 2}
    assert asked(begin(local(8, 12), cards), local(8, 12)) == "b"
    assert sorted(asked(begin(cards=cards, cram=True))) == list("abcde")


def test_burying_lasts_a_day_and_suspending_until_released(begin, cards, history):
    session = begin()
    for hold in (Hold(tomorrow(NOON)), Hold()):
        session.set_aside(session.next_card(NOON), hold)
    assert (asked(session), asked(begin())) == ("cde", "")
    assert asked(begin(local(8, 4)), local(8, 4)) == "a"
    assert bring_back(cards, history, local(8, 4)) == 1
    assert asked(begin(local(8, 4)), local(8, 4)) == "b"


def test_undo_goes_back_step_by_step(begin, history):
    session, states = begin(), []
    for rating in (AGAIN, EASY, None, GOOD, GOOD, GOOD, GOOD):
        card = session.next_card(NOON)
        states.append((card, history.schedules(), history.holds(NOON), session.progress.done))
        session.answer(card, rating, NOON) if rating else session.set_aside(card, Hold())
    while states:
        session.undo(NOON)
        assert (
            session.next_card(NOON),
            history.schedules(),
            history.holds(NOON),
            session.progress.done,
        ) == states.pop()
    assert session.undo(NOON) is None
    assert asked(session) == "abcde"


def test_undo_spares_what_a_second_quiz_has_answered_since(begin, history):
    first = give(begin(), EASY, AGAIN)
    give(begin(), GOOD)
    assert not first.overrule(EASY, NOON, Mode.TYPE)
    assert first.undo(NOON).is_final
    assert not first.undo(NOON).is_final
    assert [review.rating for review in history.reviews()] == [AGAIN, GOOD]


def test_two_quizzes_share_the_work(begin, cards, history):
    first, second = begin(), begin()
    assert first.next_card(NOON) == second.next_card(NOON)
    give(first, GOOD, EASY)
    first.set_aside(first.next_card(NOON), Hold())
    assert asked(second, rating=GOOD) == "adede"
    assert history.schedule(cards[0].id).state is State.REVIEW


def test_an_overruled_answer_leaves_no_trace(begin, cards, history):
    session = give(begin(limit=1), AGAIN)
    assert session.overrule(EASY, NOON, Mode.TYPE)
    assert history.schedules() == {cards[0].id: reschedule(None, EASY, NOON)}
    assert session.next_card(NOON) is None


def test_cram_asks_the_weakest_first_repeats_misses_and_saves_nothing(begin, history):
    give(begin(), EASY, GOOD)
    before, later = list(history.reviews()), local(9, 12)
    session = give(begin(later, cram=True, new_per_day=0), AGAIN, now=later)
    session.set_aside(session.next_card(later), Hold(tomorrow(later)))
    assert asked(session, later) == "ebac"
    assert (list(history.reviews()), history.holds(later)) == (before, {})


def test_eight_lapses_make_a_leech(begin, cards, history):
    give(begin(), AGAIN, now=NOON)
    give(begin(limit=1), EASY)
    for lapse in range(1, 9):
        with pytest.raises(StudyError, match="no card is a leech"):
            only_leeches(cards, history)
        now = history.schedule(cards[0].id).due
        session = give(begin(now, limit=1), AGAIN, AGAIN, GOOD, now=now)
        assert session.schedule(cards[0]).lapses == lapse
    assert is_leech(session.schedule(cards[0])) and only_leeches(cards, history) == cards[:1]


def test_a_card_starts_from_the_schedule_in_its_notes(begin, cards, history):
    cards = [replace(cards[0], schedule=StartingSchedule(date(2030, 1, 9), 20, 250))]
    assert gather(cards, history, NOON, Options(20, 200)).total == Counts(cards=1)
    assert begin(cards=cards).plan(NOON).next_due == local(9, 4)
    assert gather(cards, history, local(9, 12), Options(20, 200)).total.due == 1
    session = give(begin(local(9, 12), cards, new_per_day=0), GOOD, now=local(9, 12))
    assert history.schedule(cards[0].id).stability == pytest.approx(50)
    session.undo(local(9, 12))
    assert session.schedule(cards[0]).stability == 20


def test_lapses_in_the_notes_go_on_being_counted(begin, read, history):
    cards = read("q::a <!--SR:!fsrs,2030-01-03T12:00:00Z,2,2.5,7,2,20,7,0,2030-01-01T12:00:00Z-->").cards
    give(begin(cards=cards), AGAIN)
    assert history.schedule(cards[0].id).lapses == 8


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
@pytest.mark.parametrize(
    ("zone", "due", "day"),
    [
        ("EAST-12", "2030-01-09T20:00:00.000Z", 10),
        ("WEST+8", "2030-01-09T03:00:00.000Z", 8),
        ("UTC0", "2030-01-09T02:00:00.000Z", 8),
        ("WEST+8", "2030-01-09T09:00:00", 9),
        ("WEST+8", "2030-01-09", 9),
    ],
)
def test_a_moment_in_the_notes_is_due_on_its_local_study_day(read, monkeypatch, zone, due, day):
    (card,) = read(f"q::a <!--SR:!fsrs,{due},0,2.5,7,3,4,1,0,2030-01-09T01:00:00Z-->").cards
    with monkeypatch.context() as patched:
        patched.setenv("TZ", zone)
        time.tzset()
        start = starting_schedule(card)
        found = study_day(start.due)
    time.tzset()
    assert (found, start.last_review) == (date(2030, 1, day), datetime(2030, 1, 9, 1, tzinfo=UTC))


@pytest.mark.parametrize(
    "given",
    [
        StartingSchedule(date.max, 1, None, 1, 5, 2, datetime.max, due_at=datetime.max.replace(tzinfo=UTC)),
        StartingSchedule(date.min, 0, 0),
        StartingSchedule(date.max, 1e300, 1e300),
        StartingSchedule(date(2030, 1, 1), float("nan"), None, -1, 99, 7, datetime.min),
        StartingSchedule(date(2030, 1, 1), 0, None, 0.4, 6, 3, local(1, 9)),
    ],
)
def test_any_schedule_in_the_notes_can_be_answered(cards, given):
    start = starting_schedule(replace(cards[0], schedule=given))
    assert all(reschedule(start, rating, NOON).due > NOON for rating in Rating)


def test_an_edit_keeps_the_place_in_the_queue(begin, read):
    session = give(begin(), EASY)
    edited = read("".join(f"> [!question] {front}\n> so\n\n" for front in "axdef")).cards
    session.reload(edited, heir=edited[1])
    assert (session.next_card(NOON).back, session.progress) == ("so", (1, 0, 3))
    assert asked(session) == "xde"


def asked_if(session, fronts):
    """The cards that are asked, if only those with these fronts suit."""
    found = ""
    while card := session.next_card(NOON):
        if card.front in fronts or not session.pass_over(card, lambda other: other.front in fronts, NOON):
            found += card.front
            session.answer(card, EASY, NOON)
    return found


@pytest.mark.parametrize("options", [{"limit": 2}, {"new_per_day": 2}, {"limit": 2, "cram": True}])
def test_a_card_that_is_passed_over_counts_towards_no_limit(begin, options):
    session = begin(**options)
    assert (asked_if(session, "bde"), len(session.passed_over), session.progress) == ("bd", 2, (2, 0, 0))


def test_a_card_that_is_passed_over_leaves_its_place_to_a_sibling(begin, read):
    assert asked_if(begin(cards=read("#flashcards\n\nx:::y\n").cards), "y") == "y"


def test_if_no_card_suits_none_is_passed_over(begin):
    session = begin(limit=2)
    assert (asked_if(session, "b"), session.passed_over) == ("b", set(session.cards) - {session.steps[0].card})
    session = begin(limit=1)
    assert (asked_if(session, ""), session.passed_over) == ("a", set())


def test_auto_asks_more_as_a_card_is_better_known():
    good = reschedule(None, GOOD, NOON)
    mature = replace(reschedule(None, EASY, NOON), stability=40)
    stages, rng = [None, reschedule(None, AGAIN, NOON), good, mature], random.Random(0)
    first_choices = [{modes_to_try(Mode.AUTO, stage, rng)[:1] for _ in range(50)} for stage in stages]
    assert first_choices == [{()}, {("choice",)}, {("type",)}, {("type",), ("spot",), ("drill",)}]


def test_filters(cards):
    names = ["Maths", "Maths::Sets", "Mathsy"]
    cards = [
        replace(card, deck=name, tags=(name.replace("::", "/"),)) for card, name in zip(cards, names, strict=False)
    ]
    assert select(cards, deck="maths") == select(cards, tag="#maths") == cards[:2]
    assert select(cards, search="YES b") == cards[1:2]
    with pytest.raises(StudyError, match=r"The tags are: Maths/Sets$"):
        select(cards, "Maths::Sets", "mathsy")


def test_stats_cover_only_the_cards_read(begin, cards, history):
    session = give(begin(), EASY, EASY, EASY)
    session.set_aside(session.next_card(NOON), Hold())
    give(begin(local(15, 12)), AGAIN, AGAIN, GOOD, now=local(15, 12))
    give(begin(local(17, 2), cards[4:]), GOOD, now=local(17, 2))
    stats = gather(cards[1:], history, local(17, 12), Options(20, 200))
    assert stats.total == stats.decks["notes"] == Counts(cards=4, new=1, due=2, reviews=5)
    assert (stats.learning, stats.suspended, stats.streak) == (2, 1, 2)
    assert stats.calendar == {date(2030, 1, 7): 2, date(2030, 1, 15): 2, date(2030, 1, 16): 1}
    assert stats.forecast[date(2030, 1, 17)] == 2
    assert stats.retention["week"] == Retention(reviews=2, passed=1)
    assert [(weak.card.front, weak.misses, weak.reviews) for weak in stats.weakest] == [("b", 1, 2)]
