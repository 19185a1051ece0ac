"""The quiz on a real pseudo-terminal, read from the screen as a learner would read it."""

import os
import re
import signal
import sqlite3
import sys
import time
from contextlib import closing
from itertools import cycle, islice

import pytest
from quizzing import SQUARE, answers, editor, grades
from terminal import Terminal

from studycli.checker.proofreader import PARALLEL_FROM

WORDS = "> [!question] Half of one?\n> A half.\n\n> [!question] Twice two?\n> Four.\n"


@pytest.fixture
def start(sums):
    terminals = []

    def start(notes, *options, columns=80, until="keys", **env):
        sums.write_text(notes, "utf-8")
        terminals.append(Terminal(["quiz", str(sums), *options], columns, env))
        terminals[-1].press("", until=until)
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.child.close(force=True)


def test_single_keys_reveal_grade_and_undo(start, history_file):
    terminal = start(WORDS)
    assert "Half of one?" in terminal.text and "A half" not in terminal.text
    assert "Bury" in terminal.press("?", until="Every answer is saved")
    # A grade means nothing until the answer is shown.
    assert "1 Again 1 min" in terminal.press("2 ", until="4 Easy 8 days")
    # The Delete key's code holds a 3.
    assert "A half" not in terminal.press("\x1b[3~x\r4", until="Twice two")
    terminal.press("\r4", until="to finish")
    assert "Twice two" in terminal.press("u", until="to reveal")
    terminal.press("u", until="Half of one")
    assert grades(history_file) == []
    terminal.press("  \r1q", until="2 answers saved: 1 Again, 1 Good")
    assert (terminal.exit_code(), grades(history_file)) == (0, [3, 1])


@pytest.mark.parametrize("key", ["\x03", "\x04"])
def test_control_keys_stop_with_everything_saved(start, history_file, key):
    terminal = start(WORDS)
    terminal.press("\r", until="4 Easy")
    terminal.press(f"4{key}", until="1 card left for next time")
    assert (terminal.exit_code(), grades(history_file)) == (0, [4])
    assert terminal.child.getecho()


def test_an_answer_that_waits_for_the_store_outlasts_ctrl_c(start, history_file):
    terminal = start(WORDS)
    terminal.press("\r", until="4 Easy")
    with closing(sqlite3.connect(history_file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        terminal.child.send("4\x03")
    assert (terminal.exit_code(), grades(history_file)) == (0, [4])


def test_kill_loses_no_answer(start, history_file):
    terminal = start(WORDS)
    terminal.press("\r2", until="Twice two")
    terminal.child.kill(signal.SIGKILL)
    terminal.exit_code()
    assert grades(history_file) == [2]


def test_editing_carries_on_with_the_edited_card(start, history_file, tmp_path):
    rewrite = editor(tmp_path, "file.write_text(file.read_text().replace('Four', input(f'At {line}: ')))")
    terminal = start(WORDS, VISUAL=rewrite)
    terminal.press("\r4\r", until="Four.")
    terminal.press("e", until="At +4:")
    assert "Four." not in terminal.press("Quatre\r", until="Quatre.")
    terminal.press("4\r", until="2 answers saved")
    assert (terminal.exit_code(), answers(history_file)) == (0, [(4, "recall")] * 2)


def test_a_typed_answer_is_edited_graded_and_overruled(start, history_file):
    terminal = start(SQUARE, "--mode", "type")
    terminal.press("", until="keys >")
    assert "2ab" not in terminal.text
    terminal.press("(a^2 + b^2\r", until="brings it back. >")
    terminal.press("\x1b[A", until="back. > (a^2 + b^2")
    assert grades(history_file) == []
    # Ctrl-A goes to the start of the line, and Delete takes the bracket.
    shown = terminal.press("\x01\x1b[3~\r", until="to accept Again")
    assert re.search(r"Wrong.*read as: a² \+ b².*2ab", shown, re.DOTALL)
    terminal.press("2", until="keys >")
    terminal.press("(b+a)*a + b**2 + a b\r", until="to accept Good")
    terminal.child.kill(signal.SIGKILL)
    terminal.exit_code()
    assert answers(history_file) == [(2, "type"), (3, "type")]


@pytest.mark.parametrize("mode", ["type", "choice"])
def test_an_answer_typed_at_a_refuted_card_presses_no_keys(start, history_file, mode):
    terminal = start("> [!question] Seven eights?\n> $7 \\times 8 = 54$\n", "--mode", mode, until="keys >")
    shown = terminal.press("60 - 4 q\r", until="4 Easy")
    assert "refutes this card" in shown and grades(history_file) == []
    terminal.press("4", until="to finish")
    assert answers(history_file) == [(4, "recall")]


def test_a_warning_breaks_between_words(start):
    terminal = start("Only prose here.", columns=41, until="ask them.")
    assert "Write `Q:` and `A:` lines or `> [!question] ...` callouts. For unmarked" in " ".join(terminal.text.split())


def test_the_right_option_is_chosen(start, history_file):
    terminal = start(SQUARE, "--mode", "choice", "--seed", "1")
    right = re.search(r"(\d)\) +a² \+ 2ab \+ b²$", terminal.text, re.MULTILINE)[1]
    assert "Right" in terminal.press(right, until="to accept Good")
    assert answers(history_file) == [(3, "choice")]


def test_the_wrong_step_is_spotted(start, history_file):
    terminal = start(SQUARE, "--mode", "spot", "--seed", "1")
    first_holds = re.search(r"1\) +\(a \+ b\)² = a ?\(a \+ b\) \+ b ?\(a \+ b\)$", terminal.text, re.MULTILINE)
    assert "Right" in terminal.press("2" if first_holds else "1", until="to accept Good")
    assert answers(history_file) == [(3, "spot")]


LONG = "> [!question] Seven eights?\n> $7 \\times 8 = 54$\n\n" + WORDS + "\n$1 + 1 = 2$\n" * PARALLEL_FROM


@pytest.fixture
def held_up(tmp_path):
    """An environment in which the checker cannot load until a file exists."""
    go = tmp_path / "go"
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys, time\n"
        "def hold(event, arguments):\n"
        f"    while event == 'import' and arguments[0] == 'numpy' and not os.path.exists({str(go)!r}):\n"
        "        time.sleep(0.05)\n"
        "sys.addaudithook(hold)\n"
    )
    yield go, {"PYTHONPATH": os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))}
    go.touch()


def test_a_long_file_is_checked_while_the_quiz_goes_on(start, held_up):
    go, env = held_up
    terminal = start(LONG, **env)
    assert "still being checked" in terminal.press("\r", until="4 Easy")
    terminal.press("4", until="Half of one")
    go.touch()
    for keys, until in islice(cycle([("-", "Buried"), ("u", "is back")]), 100):
        terminal.press(keys, until)
        if b"refutes an earlier card" in terminal.written:
            break
        time.sleep(0.1)
    assert terminal.written.count(b"sums.md:1. ") == 1
    terminal.child.send("q")
    assert terminal.exit_code() == 0


def test_a_named_mode_says_what_it_waits_for(start, held_up):
    terminal = start(LONG, "--mode", "type", until="Checking sums.md", **held_up[1])
    terminal.press("\x03", until="3 cards left")
    assert terminal.exit_code() == 0 and b"Traceback" not in terminal.written


def test_auto_on_a_narrow_screen_without_colour_or_unicode(start, history_file):
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    terminal = start(SQUARE, columns=50, NO_COLOR="1", **ascii_locale)
    terminal.press("\r1", until="1-4 pick")
    terminal.press("\r3", until="keys >")
    terminal.press("a^2+2ab+b^2\r\r", until="to finish")
    terminal.child.send("\r")
    assert (terminal.exit_code(), answers(history_file)) == (0, [(1, "recall"), (3, "choice"), (3, "type")])
    assert terminal.written.isascii() and not re.search(rb"\x1b\[(\d+;)*3\d[;m]", terminal.written)


@pytest.mark.skipif(sys.platform != "linux", reason="the viewer is stood in for by a script called xdg-open")
def test_a_key_opens_the_pictures_that_are_shown(start, write, tmp_path):
    write("bin/xdg-open", f'#!/bin/sh\necho "$1" >> {tmp_path}/opened\n')
    (tmp_path / "bin/xdg-open").chmod(0o755)
    for name in ("a plot.png", "answer.png", "drawing.svg"):
        write(name, b"pixels")
    notes = "Q: What is ![[a plot.png]] ![](drawing.svg) ![](https://example.com/a.png)?\nA: ![](answer.png)\n"
    terminal = start(notes, PATH=f"{tmp_path}/bin:{os.environ['PATH']}")
    assert "no plain picture" in terminal.press("p", until="not found among")
    terminal.press("\r", until="4 Easy")
    assert (tmp_path / "opened").read_text() == f"{tmp_path}/a plot.png\n"
    terminal.press("p", until="Opened answer.png")


def test_the_misses_can_be_gone_through_again(start, history_file):
    terminal = start(WORDS)
    terminal.press("\r1\r4\r4", until="r another round of the 1 missed card")
    assert "cram" in terminal.press("r", until="0/1 done") and "Half of one?" in terminal.press("", until="keys")
    terminal.press("\r3", until="Cramming leaves")
    assert grades(history_file) == [1, 4, 4]


def test_kill_loses_no_miss_of_a_cram(start, history_file):
    terminal = start(SQUARE, "--cram", "--mode", "type", until="keys >")
    terminal.press("a^2 + b^2\r", until="to accept Again")
    terminal.child.kill(signal.SIGKILL)
    terminal.exit_code()
    with closing(sqlite3.connect(history_file)) as database:
        assert database.execute("SELECT grade, latex FROM cram_answers, wrong_answers").fetchall() == [(1, "a^2 + b^2")]


def test_a_heading_that_is_the_deck_s_name_is_shown_once(start):
    assert start(f"# Sums\n\n{WORDS}").text.lower().count("sums") == 1
