"""What `fuzz/notes.py` has found."""

import pytest

from studycli.anki.notes import Converter


def sides(loaded):
    return [(card.front, card.back) for card in loaded.cards]


def exported(loaded):
    converted = Converter()
    converted.add(loaded.documents[0], loaded.notes)
    return converted


@pytest.mark.parametrize("line_end", ["\n", " \n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("+\n?\nplus", [("+", "plus")]),
        ("Q: Is $x a variable?\nA:\nOnly as y$", [("Is $x a variable?", "Only as y$")]),
        ("TARGET DECK: A\n\n$a\\\nb::c$", []),
        ("Q: q\nA: a\nFILE TAGS #\n", [("q", "a\nFILE TAGS #")]),
    ],
)
def test_a_space_at_the_end_of_a_line_changes_nothing(read, text, expected, line_end):
    assert sides(read(text.replace("\n", line_end))) == expected


@pytest.mark.parametrize("text", ["Q: q\nA: a\nTags: $x$ `y`", "STARTI [Basic] q Back: a Tags: $x$ `y` ENDI"])
def test_tags_that_look_like_maths_or_code_are_kept_as_written(read, text):
    assert read(text).cards[0].tags == ("$x$", "`y`")


def test_a_comment_does_not_take_a_greater_than_sign_with_it(read):
    assert sides(read("Q: Which sign?\nA: > <!--studycli abc-->")) == [("Which sign?", ">")]


def test_a_macro_does_not_take_the_end_of_a_deletion_for_its_argument(read):
    assert exported(read(r"So $a = {{c1::\norm}}$.")).notes[0].fields[0] == r"<p>So \(a = {{c1::\norm }}\).</p>"


def test_a_deletion_that_anki_does_not_get_is_warned_of(read):
    (warning,) = exported(read("\nSo $x % {{c1::y}}$ and {{c2::z}}.")).warnings
    assert warning.line == 2 and "blank in Anki" in warning.message
