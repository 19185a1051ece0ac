"""Schedules and answers come from Anki, and go to it."""

import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from anki.collection import ImportAnkiPackageOptions, ImportAnkiPackageRequest
from decks_in_anki import FORMS, add, answer, saved
from quizzing import answers

import studycli as api
from studycli.store.database import connect
from studycli.store.history import History, Hold, Rating
from studycli.study.scheduling import Scheduler, study_day

TODAY = partial(datetime.now, UTC)


def days_to_go(history_file):
    with connect(history_file) as database:
        schedules = History(database).schedules()
    return {card: (study_day(each.due) - study_day(TODAY())).days for card, each in schedules.items()}


def days_in_anki(collection):
    cards = map(collection.get_card, collection.find_cards("-is:new"))
    return {f"{each.note().guid}-1": each.due - collection.sched.today if each.queue == 2 else 0 for each in cards}


def assert_alike(ours, theirs):
    assert ours.keys() == theirs.keys() and all(abs(ours[card] - theirs[card]) <= 1 for card in ours)


@pytest.fixture(params=[True, False], ids=["FSRS", "SM-2"])
def studied(collection, request):
    collection.set_config("fsrs", request.param)
    histories = [[(4, 2)], [(4, 20), (3, 3)], [(4, 30), (4, 60), (3, 1)], [(4, 9), (1, 0)], [(3, 0)], [(4, 40)], []]
    for number, given in enumerate(histories):
        (card,) = add(collection, "Basic", f"Question {number}", "Answer").cards()
        for rating, days_ago in given:
            answer(collection, card, rating, days_ago)
    return collection


@pytest.mark.parametrize("form", FORMS[1:3])
def test_a_deck_is_due_on_the_days_that_anki_has(studied, tmp_path, studycli, history_file, form):
    path = saved(studied, tmp_path / form)
    stats = json.loads(studycli("stats", path, "--format", "json").stdout)
    assert not history_file.exists() and (stats["cards"], stats["new"], stats["reviews"]) == (7, 1, 10)
    assert studycli("quiz", path, input="q\n").returncode == 0
    assert_alike(days_to_go(history_file), days_in_anki(studied))
    assert len(set(days_to_go(history_file).values())) > 3


def test_a_later_export_adds_only_the_new_answers(studied, tmp_path, studycli, history_file):
    earlier = saved(studied, tmp_path / "legacy.apkg")
    studycli("quiz", earlier, input="q\n")
    answer(studied, studied.get_card(studied.find_cards('"Question 5"')[0]), 3)
    studied.sched.set_due_date(studied.find_cards('"Question 0"'), "77")
    for _ in range(2):
        studycli("quiz", saved(studied, tmp_path / "latest.apkg"), input="q\n")
        assert len(answers(history_file)) == 11
        assert_alike(days_to_go(history_file), days_in_anki(studied))


def test_an_answer_given_here_outlasts_a_second_reading(collection, tmp_path, studycli, history_file):
    (card,) = add(collection, "Basic", "Question", "Answer").cards()
    answer(collection, card, 4, days_ago=40)
    path = saved(collection, tmp_path / "latest.apkg")
    studycli("quiz", path, input="\n3\n")
    (days,) = days_to_go(history_file).values()
    assert "Nothing is due" in studycli("quiz", path).stdout and days > 1
    assert answers(history_file) == [(4, "anki"), (3, "recall")]
    # One from before it, which another device has synced late.
    collection.db.execute("INSERT INTO revlog SELECT id + 86400000, cid, 0, 1, -600, 4, 2500, 0, 1 FROM revlog")
    studycli("quiz", saved(collection, path))
    assert answers(history_file) == [(4, "anki"), (1, "anki"), (3, "recall")]


def test_a_card_is_suspended_as_long_as_anki_has_it_so(collection, tmp_path, studycli):
    ids = add(collection, "Basic", "Question", "Answer").card_ids()
    collection.sched.suspend_cards(ids)
    path = saved(collection, tmp_path / "latest.apkg")
    assert "Suspended: 1 card" in studycli("quiz", path).stdout
    assert "Question" in studycli("quiz", path, "--unsuspend").stdout
    collection.sched.unsuspend_cards(ids)
    assert "Question" in studycli("quiz", saved(collection, path)).stdout


@pytest.fixture
def reviewed(write, tmp_path, history_file):
    write("notes.md", "".join(f"Q: Question {number}\nA: Answer\n\n" for number in range(7)))
    histories = [[(4, 2)], [(4, 20), (3, 3)], [(3, 99), (3, 99), (4, 60)], [(4, 9), (1, 0)], [(3, 0)], [(4, 40)], []]
    cards = api.cards(tmp_path / "notes.md")
    with connect(history_file) as database:
        for card, given in zip(cards, histories, strict=True):
            for rating, days_ago in given:
                outcome = partial(Scheduler().reschedule, rating=Rating(rating), now=TODAY() - timedelta(days=days_ago))
                History(database).record(card.id, Rating(rating), "recall", outcome)
        History(database).hold(cards[-1].id, Hold())
    return cards


def test_cards_reviewed_here_are_due_in_anki_on_the_same_days(reviewed, collection, tmp_path, studycli, history_file):
    result = studycli("export", "notes.md", "-o", "out.apkg", "--with-history")
    assert "learning progress" in " ".join(result.stderr.split())
    options = ImportAnkiPackageOptions(with_scheduling=True)
    collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "out.apkg"), options=options))
    assert_alike(
        {f"studycli-{card}": days for card, days in days_to_go(history_file).items()}, days_in_anki(collection)
    )
    assert sorted(collection.db.list("SELECT ease FROM revlog")) == sorted(grade for grade, _ in answers(history_file))
    assert len(collection.find_cards("is:suspended is:new")) == 1 and len(collection.find_cards("is:learn")) == 2
    with connect(history_file) as database:
        ours = History(database).schedule(reviewed[1].id)
    theirs = collection.get_card(collection.find_cards('"Question 1"')[0]).memory_state
    assert (theirs.stability, theirs.difficulty) == pytest.approx((ours.stability, ours.difficulty), rel=0.01)
    assert collection.fix_integrity()[1]


def test_no_history_leaves_without_the_flag(reviewed, tmp_path, studycli):
    studycli("export", "notes.md", "-o", "out.apkg")
    with closing(sqlite3.connect(zipfile.ZipFile(tmp_path / "out.apkg").extract("collection.anki2", tmp_path))) as sent:
        assert not sent.execute("SELECT * FROM revlog").fetchall()
        assert sent.execute("SELECT DISTINCT type, queue, ivl, reps, data FROM cards").fetchall() == [(0, 0, 0, 0, "")]


def test_a_card_that_is_reset_in_anki_starts_anew(collection, tmp_path, studycli, history_file):
    (card,) = add(collection, "Basic", "Question", "Answer").cards()
    answer(collection, card, 4, days_ago=2)
    studycli("quiz", saved(collection, tmp_path / "latest.apkg"))
    collection.sched.schedule_cards_as_new([card.id])
    studycli("quiz", saved(collection, tmp_path / "latest.apkg"))
    assert not answers(history_file)


def test_days_count_from_the_date_where_the_collection_was_made(collection, tmp_path, studycli):
    (card,) = add(collection, "Basic", "Question", "Answer").cards()
    answer(collection, card, 4)
    # At 04:00 on 10 January 2030, an hour east of Greenwich.
    collection.db.execute("UPDATE col SET crt = ?", int(datetime(2030, 1, 10, 3, tzinfo=UTC).timestamp()))
    collection.db.execute("UPDATE cards SET due = 5")
    collection.set_config("creationOffset", -60)
    code = "import sys, studycli; print(studycli.cards(sys.argv[1])[0].schedule.due)"
    command = [sys.executable, "-c", code, tmp_path / "collection.anki2"]
    assert subprocess.check_output(command, env=os.environ | {"TZ": "America/Los_Angeles"}, text=True) == "2030-01-15\n"
