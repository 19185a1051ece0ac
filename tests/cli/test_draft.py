import json
from pathlib import Path

import pytest

from studycli.cli.loading import add_drafts
from studycli.notes.loaded import load

LECTURE = "# Graphs\n\nWelcome.\n\nA graph with no cycles is called a **forest**.\n\n$$2 + 2 = 5$$\n"


@pytest.fixture
def lecture(tmp_path):
    path = tmp_path / "lecture.md"
    path.write_text(LECTURE, encoding="utf-8")
    return path


def test_the_deck_goes_to_stdout_and_messages_to_stderr(studycli, lecture):
    run = studycli("draft", lecture.name)
    assert run.returncode == 0
    assert run.stdout.startswith('---\ndeck: "Graphs"\n') and run.stdout.endswith("> <!-- source: line 5 -->\n")
    assert "lecture.md:7: left out, since it is refuted" in run.stderr
    assert "drafted 1 card" in run.stderr and "left out 1 displayed formula" in run.stderr
    assert "  line 7: 2 + 2 = 5" in run.stderr


@pytest.mark.parametrize("command", [["draft"], ["export", "-o", "deck.apkg"]])
def test_what_is_too_large_to_check_is_warned_of_with_its_line(studycli, lecture, command):
    lecture.write_text(f"{LECTURE}\n$${'(' * 300}x{')' * 300} = x$$\n", encoding="utf-8")
    [warning] = [line for line in studycli(*command, lecture.name).stderr.splitlines() if "the limit of" in line]
    assert "lecture.md:9: " in warning


def test_the_printed_deck_is_utf_8_whatever_the_locale(studycli, lecture):
    lecture.write_text("A space is *Fréchet* if each ε-ball is closed.", encoding="utf-8")
    run = studycli("draft", lecture, env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    assert "When is a space Fréchet?" in run.stdout and "ε-ball" in run.stdout


def test_a_file_is_overwritten_only_by_force_and_the_lecture_never(studycli, lecture):
    (deck := lecture.with_name("deck.md")).write_text("mine")
    refused = studycli("draft", lecture, "-o", deck)
    assert (refused.returncode, deck.read_text()) == (2, "mine") and "--force" in refused.stderr
    assert studycli("draft", lecture, "-o", lecture.name, "--force").returncode == 2
    assert lecture.read_text() == LECTURE
    assert studycli("draft", lecture, "-o", deck, "--force").returncode == 0
    assert "[!question]" in deck.read_text(encoding="utf-8")


def test_text_that_offers_nothing_gives_a_message_and_no_file(studycli, lecture):
    lecture.write_text("It rained.")
    run = studycli("draft", lecture, "-o", "deck.md")
    assert (run.returncode, run.stdout) == (0, "") and "there is no deck" in run.stderr
    assert not lecture.with_name("deck.md").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["gone.md"], "cannot read it"), (["."], "folder"), (["lecture.md", "-o", "gone/deck.md"], "cannot write it")],
)
def test_a_bad_path_is_named(studycli, lecture, arguments, cause):
    run = studycli("draft", *arguments)
    assert run.returncode == 2 and cause in run.stderr and "Traceback" not in run.stderr


def test_cards_drafted_on_the_fly_point_at_the_lecture_and_have_the_saved_ids(studycli, lecture, capsys):
    loaded = load([lecture])
    add_drafts(loaded, [lecture])
    assert "drafted into 1 card" in capsys.readouterr().err
    assert [(card.file, card.line) for card in loaded.cards] == [(lecture, 5)]
    studycli("draft", lecture, "-o", "other name.md")
    saved = json.loads(studycli("cards", "other name.md", "--format", "json").stdout)["cards"]
    assert [card["id"] for card in saved] == [card.id for card in loaded.cards]


def test_neither_a_file_found_in_a_folder_nor_one_with_cards_is_drafted(lecture, sums, capsys):
    paths = [Path(lecture.parent), sums]
    loaded = load(paths)
    add_drafts(loaded, paths)
    assert {card.file for card in loaded.cards} == {sums}
    assert not capsys.readouterr().err
