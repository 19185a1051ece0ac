import io
import json
import os
import sqlite3
import sys
from contextlib import closing

import pexpect
import pytest
from rich.console import Console

from studycli.ui.sides import Side


def grades(history_file):
    with closing(sqlite3.connect(history_file)) as database:
        return [grade for (grade,) in database.execute("SELECT grade FROM reviews ORDER BY id")]


@pytest.fixture
def terminal(sums):
    sums.write_text("> [!question] Half of $x^2$?\n> One half.\n\n> [!question] Twice two?\n> Four.\n")
    arguments = ["-m", "studycli", "quiz", str(sums)]
    with pexpect.spawn(sys.executable, arguments, encoding="utf-8", env=os.environ | {"TERM": "xterm"}) as child:
        child.delaybeforesend = None
        child.expect("Enter to reveal")
        yield child


def test_single_keys_reveal_and_grade(terminal, history_file):
    assert "x²" in terminal.before and "One half" not in terminal.before
    terminal.send("2 ")  # A grade means nothing until the answer is shown.
    terminal.expect("One half.*4 Easy")
    terminal.send("\x1b[3~x4\r1q")  # The Delete key's code holds a 3.
    terminal.expect("2 answers saved: 1 Again, 1 Easy")
    terminal.expect(pexpect.EOF)
    assert (terminal.wait(), grades(history_file)) == (0, [4, 1])


@pytest.mark.parametrize("key", ["c", "d"])
def test_control_keys_stop_with_everything_saved(terminal, history_file, key):
    terminal.send("\r4")
    terminal.expect("Twice two.*Enter to reveal")
    terminal.sendcontrol(key)
    terminal.expect("1 card left for next time")
    assert terminal.getecho()
    terminal.expect(pexpect.EOF)
    assert (terminal.wait(), grades(history_file)) == (0, [4])


def test_answers_are_there_in_the_next_run(studycli, sums):
    first = studycli("quiz", sums, input="\n4\n")
    assert (first.returncode, first.stderr) == (0, "")
    assert "(a + b)² = a² + 2ab + b²" in first.stdout
    second = studycli("quiz", sums, input="\nnine\n4\n").stdout
    assert "Expand" not in second and "Fifty-six." in second
    assert studycli("quiz", sums).stdout.startswith("Nothing is due. The next card is due in")
    counts = {"cards": 2, "new": 0, "due": 0, "reviews": 2}
    assert json.loads(studycli("stats", sums, "--format", "json").stdout) == counts | {"decks": {"Maths::Sums": counts}}


def test_a_refuted_card_is_asked_with_one_warning(studycli, sums):
    sums.write_text("> [!question] Seven eights?\n> $7 \\times 8 = 54$\n")
    result = studycli("quiz", sums.name, input="\n1\n\n4\n")
    assert result.returncode == 0
    assert result.stderr.count("warning: sums.md:2: this card is refuted") == 1
    assert result.stdout.count("The checker refutes this card. 7 × 8 = 54") == 2


@pytest.mark.parametrize(
    ("option", "message"), [("--deck", "The decks are: Maths::Sums"), ("--tag", "The tags are: exam/june")]
)
def test_a_filter_that_matches_nothing_lists_the_choices(studycli, sums, option, message):
    result = studycli("quiz", sums, option, "Physics")
    assert (result.returncode, message in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("markdown", "lines"),
    [
        ("So $$a_1 * b_1$$ and **$c$**", ["So", "    a₁*b₁", "and c"]),
        ("This line is nearly full: $a + b = c$", ["This line is nearly full:", "a + b = c"]),
        ("$$aaaaaa + bbbbbb + cccccc = dddddd$$", ["    aaaaaa + bbbbbb", "      + cccccc = dddddd"]),
        ("- one\n- two", [" • one", " • two"]),
        ("42.", ["42."]),
        ("[a]: b", ["[a]: b"]),
        ("[red]x[/red] :cat: <b>y</b>", ["[red]x[/red] :cat: <b>y</b>"]),
        ("\x1b[2J &#27;[2J $\\text{\x07}$", ["\ufffd[2J \ufffd[2J \ufffd"]),
    ],
)
def test_a_side_on_a_narrow_screen(markdown, lines):
    console = Console(file=io.StringIO(), width=30, color_system=None)
    console.print(Side(markdown, {}))
    assert [line.rstrip() for line in console.file.getvalue().splitlines()] == lines
