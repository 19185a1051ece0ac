"""Misses are remembered, and wrong options are the errors that people make."""

import json
from pathlib import Path
from random import Random

import pytest
from quizzing import answers

from studycli.notes.loaded import LoadedNotes
from studycli.source import Source
from studycli.study.exercises import Exercises

ENERGY = "Q: Kinetic energy\nA: $E = \\frac12 m v^2$\n"


def weakest(studycli):
    stats = json.loads(studycli("stats", "a.md", "--format", "json").stdout)
    return stats["reviews"], stats["new"], [(each["front"], each["misses"]) for each in stats["weakest"]]


def test_a_cram_s_misses_are_among_the_weakest_and_move_no_schedule(write, studycli, history_file):
    write("a.md", "Q: One?\nA: Yes\n\nQ: Two?\nA: It is the second number\n")
    studycli("quiz", "a.md", "--cram", input="\n1\nu\n\n3\n\n1\n\n3\n")
    assert weakest(studycli) == (0, 2, [("Two?", 1)]) and not answers(history_file)
    assert "Two?" in studycli("quiz", "a.md", "--cram", "--limit", "1").stdout
    write("a.md", "Q: One?\nA: Yes\n\nQ: Two!?\nA: It is the second number\n")
    assert weakest(studycli)[2] == [("Two!?", 1)]


@pytest.mark.parametrize(("grade", "is_kept"), [("", True), ("3", False), ("u", False)])
def test_a_wrong_answer_comes_back_unless_it_is_overruled_or_undone(write, studycli, grade, is_kept):
    write("a.md", ENERGY)
    assert "once typed" not in studycli("quiz", "a.md", "--mode", "type", input=f"7 m v\n{grade}\n:q\n").stdout
    question, _, answer = studycli("quiz", "a.md", "--cram", input="\nq\n").stdout.partition("to reveal")
    assert "7mv" not in question and ("once typed 7mv" in answer) is is_kept
    options = studycli("quiz", "a.md", "--cram", "--mode", "choice", input="q\n").stdout
    assert ("7mv" in options) is is_kept


def exercises_of(front, back, make):
    document = LoadedNotes().add(Source(Path("notes.md"), f"Q: {front}\nA: {back}\n"))
    return [getattr(Exercises(document, ()), make)(document.cards[0], Random(seed)) for seed in range(12)]


@pytest.mark.parametrize(
    ("front", "back", "option"),
    [
        ("Inverse of a product of matrices", "$(AB)^{-1} = B^{-1}A^{-1}$", "A^{-1} B^{-1}"),
        ("Variance under scaling", r"$\operatorname{Var}(aX) = a^2 \operatorname{Var}(X)$", r"a \mathrm{Var}(X)"),
        ("Area of a circle", r"$A = \pi r^2$", r"2 \pi r"),
    ],
)
def test_the_usual_error_is_mostly_among_the_options(front, back, option):
    assert sum(option in each.options for each in exercises_of(front, back, "choice")) > 6


@pytest.mark.parametrize(
    ("front", "back", "is_bad"),
    [
        (
            "Rank and nullity",
            r"$\dim \ker T + \operatorname{rank} T = n$",
            lambda each: each.count("T") < each.count("k"),
        ),
        (
            "Variance of a geometric variable",
            r"$\operatorname{Var}(X) = \frac{1-p}{p^2}$",
            lambda each: "p - 1" in each or each[0] == "-",
        ),
        (
            "Gibbs energy",
            r"$\Delta G = \Delta H - T \Delta S$",
            lambda each: each.count("Delta") != each.count("H") + each.count("S"),
        ),
    ],
)
def test_no_option_is_malformed_or_absurd(front, back, is_bad):
    assert not [
        option for each in exercises_of(front, back, "choice") if each for option in each.options if is_bad(option)
    ]


def test_one_formula_is_shown_right_or_with_a_slip_in_one_part():
    found = exercises_of("Distance under steady acceleration", r"$s = u t + \frac12 a t^2$", "spot")
    assert {each.right for each in found} >= {0, 2}
    for each in found:
        kept = [part in each.prompt for part in ("= u t ", r"+ \frac{1}{2} a t^2$")]
        assert kept == [each.right != 1, each.right != 2]
