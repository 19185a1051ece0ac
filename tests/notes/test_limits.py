"""Notes that nobody would write. Work that grew with the square of their size would take minutes."""

import os

import pytest

from studycli.anki.notes import Converter
from studycli.notes.assembly import MAX_CARD_LENGTH
from studycli.notes.loaded import load

CARD = "> [!question] q\n> a\n\n"


@pytest.mark.parametrize(
    "unit",
    [
        "$",
        "$a ",
        "\\(",
        "\\[",
        "\\begin{align}",
        "<!--",
        "```a\n",
        "~~~a",
        "[",
        "{{c1::",
        "#card ",
        "#flashcards ",
        "[/$][$$]",
        "[$]a[/$]",
        "[/a][latex]",
    ],
)
def test_a_flood_of_openers_spares_the_card_above(read, unit):
    assert read(CARD + unit * 20_000 + "x").cards[0].back == "a"


@pytest.mark.parametrize(
    "unit", ["a %%\n\nq #card\nb\n\n", "%%\nq?\n", "%% waive: a\nb %% given c %%\n", "# t\n\n?\na\n"]
)
def test_a_flood_of_stray_marks_spares_the_card_above(read, unit):
    assert read(CARD + "".join(unit.replace("q", f"q{n}") for n in range(3_000))).cards[0].back == "a"


@pytest.mark.parametrize(("opener", "closer"), [("[", "]"), ("{{c1::", "}}"), ("<b>", "</b>"), ("$(", ")$")])
def test_deep_nesting_reaches_anki(read, opener, closer):
    (document,) = read(f"Q: q\nA: {opener * 5_000}x{closer * 5_000}").documents
    converted = Converter()
    converted.add(document, document.notes)
    assert "x" in "".join(converted.notes[0].fields)


def test_a_card_over_the_limit_is_left_out_with_a_warning(read):
    loaded = read(f"{CARD}Q: r\nA: {'$' * 100_000}")
    assert [card.front for card in loaded.cards] == ["q"]
    assert str(loaded.warnings[0]).startswith("notes.md:4: this card is over the limit of 50,000 characters")


def test_a_long_run_of_dollar_signs_is_no_formula(read):
    assert read("$" * 1000 + " $$a$$$$b$$").documents[0].scan.masked.count("$") == 1000


def test_a_pasted_image_does_not_count_towards_the_limit(read):
    assert len(read(f"Q: q\nA: ![](data:image/png;base64,{'A' * 2 * MAX_CARD_LENGTH})").cards) == 1


@pytest.mark.parametrize("line", ["a = " + "[" * 20_000, "tags: " + "[" * 20_000], ids=["TOML", "YAML"])
def test_front_matter_that_nests_too_deep_is_ignored(read, line):
    loaded = read(f"---\n{line}\ndeck\n---\n{CARD}")
    assert len(loaded.cards) == 1 and "front matter is ignored" in loaded.warnings[0].message


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_loop_of_links_is_an_error_for_that_file_alone(tmp_path):
    (tmp_path / "notes.md").write_text(CARD)
    (tmp_path / "here").symlink_to(".")
    (tmp_path / "loop.md").symlink_to("loop.md")
    loaded = load([tmp_path])
    assert len(loaded.cards) == 1
    assert [error.partition(": cannot read it")[0] for error in loaded.errors] == [str(tmp_path / "loop.md")]


@pytest.mark.parametrize("text", ["A {{c1000::big}} one.", "So $x = {{c1000::2}}$.", "{{c1::A}} {{c1000::big}} one."])
def test_a_cloze_number_of_four_digits_is_reported(read, text):
    assert ["above 999" in warning.message for warning in read(text).warnings] == [True]
