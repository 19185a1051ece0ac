"""`draft --review` on a real pseudo-terminal."""

import signal

import pytest
from quizzing import editor
from terminal import Terminal

from studycli.notes.loaded import load

LECTURE = """\
# Wakes

The wake drag is
$$D = \\frac{c u}{2} + w$$
A *wake* is the fluid that a plate drags along. The skin friction is
$$S = k u + w^2$$
Substituting this gives
$$P = c u^2 + w u$$
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "lecture.md").write_text(LECTURE)
    terminals = []

    def start(until="Card 1 of 3", **env):
        arguments = ["draft", str(tmp_path / "lecture.md"), "--review", "-o", str(tmp_path / "deck.md")]
        terminals.append(Terminal(arguments, 80, env))
        terminals[-1].press("", until=until)
        terminals[-1].press("", until="q stop")
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.child.close(force=True)


def saved(folder):
    loaded = load([folder / "deck.md"])
    assert not loaded.warnings
    return [card.back for card in loaded.cards]


def test_one_key_keeps_drops_or_undoes_and_lower_ranked_cards_follow(start, tmp_path):
    terminal = start()
    assert "wake drag" in terminal.text and "frac" not in terminal.text
    terminal.press("dd", until="Card 3 of 3")
    terminal.press("u", until="Card 2 of 3")
    assert "Lower-ranked card 1 of 1" in terminal.press("\rd", until="rank lower")
    terminal.press("k", until="kept 2 cards")
    assert terminal.exit_code() == 0
    assert saved(tmp_path) == ["A **wake** is the fluid that a plate drags along.", "$$P = c u^2 + w u$$"]


@pytest.mark.parametrize("stop", [lambda child: child.send("\x03"), lambda child: child.kill(signal.SIGKILL)])
def test_nothing_decided_is_lost_and_the_review_goes_on_later(start, tmp_path, stop):
    terminal = start()
    terminal.press("kd", until="Card 3 of 3")
    stop(terminal.child)
    terminal.exit_code()
    (deck := tmp_path / "deck.md").write_text(deck.read_text() + "\nQ: Mine?\nA: Yes.\n")
    (tmp_path / "lecture.md").write_text(f"Welcome.\n\n{LECTURE}")
    terminal = start(until="Card 1 of 1")
    terminal.press("kq", until="kept 1 card more")
    assert saved(tmp_path) == ["$$D = \\frac{c u}{2} + w$$", "Yes.", "$$S = k u + w^2$$"]


def test_an_edited_card_is_vetted_again(start, tmp_path):
    change = "text = file.read_text()\n"
    change += "file.write_text(text.replace('= 5', '= 4') if '= 5' in text else text + '$2 + 2 = 5$')"
    terminal = start(EDITOR=editor(tmp_path, change), VISUAL="")
    terminal.press("e", until="cannot be kept as it is: it is refuted")
    terminal.press("k", until="Edit it or drop it")
    terminal.press("e", until="2 + 2 = 4")
    terminal.press("kq", until="kept 1 card")
    assert saved(tmp_path) == ["$$D = \\frac{c u}{2} + w$$\n$2 + 2 = 4$"]


def test_without_a_file_the_deck_is_printed_when_the_keys_end(studycli, write):
    write("lecture.md", LECTURE)
    run = studycli("draft", "lecture.md", "--review", input="d\nk\n")
    assert run.stdout.startswith("---\n") and run.stdout.count("[!question]") == 1 and "Card 3 of 3" in run.stderr


def test_a_file_that_is_no_review_is_not_touched(studycli, write, tmp_path):
    write("lecture.md", LECTURE)
    write("deck.md", "mine")
    assert studycli("draft", "lecture.md", "--review", "-o", "deck.md", input="k\n").returncode == 2
    assert (tmp_path / "deck.md").read_text() == "mine"


def test_what_is_written_in_the_deck_during_a_review_stays(start, tmp_path):
    terminal = start()
    terminal.press("k", until="Card 2 of 3")
    (deck := tmp_path / "deck.md").write_text(deck.read_text().replace("+ w$$", "- w$$") + "\nQ: Mine?\nA: Yes.\n")
    terminal.press("udkq", until="kept 2 cards")
    assert saved(tmp_path) == ["$$D = \\frac{c u}{2} - w$$", "Yes.", "$$S = k u + w^2$$"]


def test_a_reviewed_deck_and_a_package_are_not_drafted_into(studycli, write):
    write("lecture.md", LECTURE)
    studycli("draft", "lecture.md", "--review", "-o", "deck.md", input="k\n")
    assert "pass --review to go on" in studycli("draft", "lecture.md", "-o", "deck.md").stderr
    assert "studycli export" in studycli("draft", "lecture.md", "-o", "deck.apkg").stderr
