from dataclasses import replace
from datetime import UTC, datetime, timedelta

import fsrs
import pytest

from studycli.store.database import connect
from studycli.store.history import History
from studycli.study.scheduling import reschedule
from studycli.study.session import Session, select
from studycli.study.stats import Counts, count


def local(day, hour, minute=0):
    return datetime(2030, 1, day, hour, minute).astimezone(UTC)


NOON = local(7, 12)


@pytest.fixture
def cards(read):
    return read("".join(f"> [!question] {front}\n> yes\n\n" for front in "abcde")).cards


@pytest.fixture
def history(history_file):
    with connect(history_file) as database:
        yield History(database)


def asked(session, now, grade=4):
    fronts = ""
    while card := session.next_card(now):
        fronts += card.front
        session.answer(card, grade, now)
    return fronts


def test_memory_is_that_of_fsrs():
    scheduler, theirs, ours = fsrs.Scheduler(enable_fuzzing=False), fsrs.Card(card_id=1), None
    for day, grade in [(1, 3), (1, 3), (3, 3), (14, 1), (14, 3), (17, 2), (24, 4)]:
        now = local(day, 12)
        theirs, _ = scheduler.review_card(theirs, fsrs.Rating(grade), now)
        ours = reschedule(ours, grade, now)
        assert (ours.state, ours.stability, ours.difficulty) == (theirs.state, theirs.stability, theirs.difficulty)
        assert ours.due.astimezone().date() == theirs.due.astimezone().date()


def test_first_intervals():
    dues = [reschedule(None, grade, NOON).due for grade in (1, 3, 4)]
    assert dues == [local(7, 12, 1), local(7, 12, 10), local(15, 4)]


def test_a_day_ends_at_four_in_the_morning():
    evening = reschedule(None, 3, local(7, 22))
    assert reschedule(evening, 3, local(8, 3)).stability == pytest.approx(2.31, abs=0.01)
    assert reschedule(evening, 3, local(8, 8)).stability == pytest.approx(7.32, abs=0.01)


def test_due_cards_come_before_new_ones(cards, history):
    assert asked(Session(cards[3:], history, NOON), NOON) == "de"
    assert asked(Session(cards[3:], history, local(15, 3)), local(15, 3)) == ""
    assert asked(Session(cards, history, local(15, 5), limit=3), local(15, 5)) == "dea"


def test_a_card_being_learnt_comes_round_again(cards, history):
    assert asked(Session(cards[:2], history, NOON), NOON, grade=3) == "abab"


def test_a_forgotten_card_cuts_in_once_it_is_due(cards, history):
    session = Session(cards, history, NOON)
    session.answer(cards[0], 1, NOON)
    assert [session.next_card(NOON + timedelta(seconds=wait)).front for wait in (59, 60)] == ["b", "a"]


def test_a_seed_shuffles_repeatably(cards, history):
    assert asked(Session(cards, history, NOON, seed=1), NOON) == "cdeab"


def test_a_deck_or_tag_takes_in_those_below_it(cards):
    names = ["Maths", "Maths::Sets", "Mathsy"]
    cards = [
        replace(card, deck=name, tags=(name.replace("::", "/"),)) for card, name in zip(cards, names, strict=False)
    ]
    assert select(cards, "maths", None) == select(cards, None, "#maths") == cards[:2]
    assert select(cards, "Maths::Sets", "mathsy") == []


def test_counts_cover_only_the_cards_read(cards, history):
    session = Session(cards, history, NOON)
    for card, grade in [(cards[0], 4), (cards[1], 1), (cards[1], 1), (cards[2], 4)]:
        session.answer(card, grade, NOON)
    total, decks = count(cards[1:], history, local(8, 12))
    assert total == decks["notes"] == Counts(cards=4, new=2, due=1, reviews=3)
