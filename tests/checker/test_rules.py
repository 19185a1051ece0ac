"""Each rule fires on one of its examples and stops short of the other, and the page of rules lists them all."""

import runpy
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from studycli.checker.document import check_document
from studycli.checker.rules.table import RULES
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "make_rules.py"))
EXAMPLES, FAULTS, CODES_OF_WRONG = SCRIPT["EXAMPLES"], SCRIPT["FAULTS"], SCRIPT["CODES_OF_WRONG"]
CODES = [rule.code for rule in RULES]


@cache
def claims(text):
    return check_document(LoadedNotes().add(Source(Path("note.md"), text + "\n"))).claims


def codes(text):
    return {claim.code for claim in claims(text)}


def refutations(text):
    return [claim.code for claim in claims(text) if claim.is_refuted]


def edited(text, edit):
    def offset(line, column):
        return sum(len(each) + 1 for each in text.split("\n")[: line - 1]) + column - 1

    span = edit.span
    return text[: offset(span.line, span.column)] + edit.text + text[offset(span.end_line, span.end_column) :]


def test_the_codes_are_unique():
    assert len(set(CODES)) == len(CODES)


def test_the_examples_are_those_of_the_rules_in_their_order():
    assert list(EXAMPLES) == CODES
    assert {tuple(example) for example in EXAMPLES.values()} == {("meaning", "right", "wrong")}
    assert set(CODES) >= FAULTS


@pytest.mark.parametrize("code", CODES)
def test_a_right_example_is_neither_refuted_nor_at_fault(code):
    right = EXAMPLES[code]["right"]
    assert not refutations(right)
    assert not codes(right) & FAULTS


@pytest.mark.parametrize("code", [code for code in CODES if code in CODES_OF_WRONG])
def test_a_rule_that_refutes_or_reports_a_fault_fires_on_the_wrong_example_only(code):
    assert code in codes(EXAMPLES[code]["wrong"])
    assert code not in codes(EXAMPLES[code]["right"])


@pytest.mark.parametrize("code", [code for code in CODES if code not in CODES_OF_WRONG])
def test_any_other_rule_fires_on_the_right_example_and_lets_the_wrong_one_be_refuted(code):
    assert code in codes(EXAMPLES[code]["right"])
    assert code not in codes(EXAMPLES[code]["wrong"])
    assert refutations(EXAMPLES[code]["wrong"])


def test_an_edit_mends_its_link():
    notes = [example["wrong"] for example in EXAMPLES.values()]
    edits = [(note, place, claim.edit) for note in notes for place, claim in enumerate(claims(note)) if claim.edit]
    assert edits
    for note, place, edit in edits:
        mended = edited(note, edit)
        # Breaking the formula would be rid of the refutation too.
        assert len(claims(mended)) == len(claims(note)) and not codes(mended) & FAULTS, (note, mended)
        assert not claims(mended)[place].is_refuted, (note, mended)


def test_the_page_is_up_to_date():
    assert SCRIPT["PAGE"].read_text("utf-8") == SCRIPT["page"](), "run `python docs/make_rules.py`"


@pytest.mark.parametrize(
    ("note", "shown"),
    [
        (r"$|x| = \|x\|$", [r"$|x| = \|x\|$"]),
        ("`a` and ``b``", ["`a` and ``b``"]),
        ("Q: One?\n\nA: $1$", ["Q: One?", "<br>", "<br>", "A: $1$"]),
        ("x" * (SCRIPT["MAX_EXAMPLE"] + 1), []),
    ],
)
def test_a_table_shows_an_example_as_it_is_written_unless_it_is_long(note, shown):
    table = "| a | b | c |\n|---|---|---|\n" + SCRIPT["row"]("code", "A meaning.", note)
    cells = [token for token in MarkdownIt().enable("table").parse(table) if token.type == "inline"]
    assert [part.content for part in cells[-1].children] == shown
