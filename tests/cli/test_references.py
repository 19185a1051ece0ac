"""`--against`, `--no-library` and `studycli reference`."""

import json

import pytest

import studycli as api

LECTURE = r"""# Settling tanks

The drift rate of a floc is
$$u = \frac{g d^2 (\rho - \sigma)}{7 \eta + d}.$$

The holding time of a tank is $T = \frac{3 V}{Q + 2 R}$.
"""
RIGHT = "Q: What is the drift rate of a floc?\nA: $w = \\frac{g D^2 (\\rho - \\sigma)}{7 \\mu + D}$\n"
WRONG = RIGHT.replace("D^2", "D^3")
SLIP_IN_A_NAMED_RESULT = "Q: Kinetic energy?\nA: $E_k = \\frac{1}{2} m v$\n"


def claims(done):
    return json.loads(done.stdout)["claims"]


def test_a_card_is_verified_against_a_lecture(studycli, write):
    write("lecture.md", LECTURE)
    write("deck.md", RIGHT)
    assert studycli("check", "deck.md", "--strict").returncode == 1
    done = studycli("check", "deck.md", "--strict", "--against", "lecture.md", "--format", "json")
    [claim] = claims(done)
    assert done.returncode == 0 and claim["code"] == "agrees"
    assert (claim["reference"]["file"], claim["reference"]["line"]) == ("lecture.md", 4)


def test_a_slip_in_copying_shows_both_places(studycli, write):
    write("lecture.md", LECTURE)
    write("deck.md", WRONG)
    done = studycli("check", "deck.md", "--against", "lecture.md")
    assert done.returncode == 1 and "deck.md:2" in done.stdout and "lecture.md:4" in done.stdout


def test_a_refuted_formula_is_no_reference(studycli, write):
    write("lecture.md", "The kinetic energy is $E_k = \\frac{1}{2} m v^3$.\n")
    write("deck.md", "Q: What was on the board?\nA: $E_k = \\frac{1}{2} m v^3$\n")
    [claim] = claims(studycli("check", "deck.md", "--against", "lecture.md", "--format", "json"))
    assert claim["verdict"] != "verified"


def test_a_card_is_not_its_own_reference(studycli, write):
    write("deck.md", RIGHT)
    [claim] = claims(studycli("check", "deck.md", "--against", "deck.md", "--format", "json"))
    assert claim["verdict"] == "stated" and claim["reference"] is None


def test_cards_that_contradict_each_other_are_suspect(studycli, write):
    write("deck.md", f"{RIGHT}\n{WRONG.replace('What is', 'Give')}")
    done = studycli("check", "deck.md", "--against", "deck.md", "--format", "json")
    assert done.returncode == 0 and [each["suspect"] for each in claims(done)] == [True, True]


@pytest.mark.parametrize("command", [["check"], ["quiz"], ["export", "-o", "deck.apkg"]])
@pytest.mark.parametrize("path", ["missing.md", "empty.md"])
def test_a_path_with_nothing_to_check_against_is_an_error(studycli, write, command, path):
    write("deck.md", RIGHT)
    write("empty.md", "No maths here.\n")
    done = studycli(*command, "deck.md", "--against", path)
    assert done.returncode == 2 and path in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("command", [["quiz", "--mode", "recall"], ["export", "-o", "deck.apkg"]])
def test_quiz_and_export_tell_of_a_slip_in_copying(studycli, write, command):
    write("lecture.md", LECTURE)
    write("deck.md", WRONG)
    done = studycli(*command, "deck.md", "--against", "lecture.md", input="\n3\n")
    assert done.returncode == 0 and "lecture.md:4" in done.stdout + done.stderr


def test_the_library_is_on_unless_it_is_turned_off(studycli, write):
    write("deck.md", SLIP_IN_A_NAMED_RESULT)
    assert studycli("check", "deck.md").returncode == 1
    assert studycli("check", "deck.md", "--no-library").returncode == 0


def test_python_takes_the_same_options(write, tmp_path):
    write("lecture.md", LECTURE)
    write("deck.md", f"{RIGHT}\n{SLIP_IN_A_NAMED_RESULT}")
    report = api.check(tmp_path / "deck.md", against=tmp_path / "lecture.md", library=False)
    assert [each.verdict for each in report.claims] == ["verified", "stated"]
    assert isinstance(report.claims[0].reference, api.Reference)


def test_a_result_is_looked_up_and_typeset(studycli):
    done = studycli("reference", "kinetic", "energy")
    assert done.returncode == 0 and "Kinetic energy" in done.stdout and "mv²" in done.stdout


def test_words_that_name_no_result_are_an_error(studycli):
    done = studycli("reference", "flibbertigibbet")
    assert done.returncode == 2 and "flibbertigibbet" in done.stderr


def test_results_are_saved_as_a_deck_and_no_file_is_lost(studycli, tmp_path):
    assert studycli("reference", "gaussian", "-o", "deck.md").returncode == 0
    saved = (tmp_path / "deck.md").read_text("utf-8")
    assert len(api.cards(tmp_path / "deck.md")) == saved.count("\nQ: ") > 1
    assert studycli("reference", "entropy", "-o", "deck.md").returncode == 2
    assert (tmp_path / "deck.md").read_text("utf-8") == saved
