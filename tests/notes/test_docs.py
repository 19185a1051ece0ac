import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "notes.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"^## `?([\w ]+)`?\n(?:(?!## |```).*\n)*```\w+\n((?s:.*?))```", PAGE, re.MULTILINE))
# The deck, the number of cards, and the last one's front.
EXPECTED = {
    "callout": ("Maths::Series", 1, "What is the sum of $r^n$ for $|r| < 1$?"),
    "blocks": ("Maths::Calculus", 5, "The derivative of $e^x$?"),
    "spaced": ("flashcards::algebra", 6, "The trace is the sum of the [which values?]."),
    "qa": ("notes", 2, "On $[0, 1]$ the uniform density is [...]."),
    "headings": ("Geometry", 1, "What do the angles of a triangle add up to?"),
    "plain": ("Maths::Series", 2, "Name a test for convergence."),
    "Marks for any file": ("notes", 3, r"The power rule gives $\frac{d}{dx} x^3 = 3x^2$, a [degree?]."),
}


@pytest.mark.parametrize("name", EXAMPLES | EXPECTED)
def test_each_example_gives_its_cards(read, name):
    named = read(EXAMPLES[name], name if name.islower() else None)
    assert (named.cards[-1].deck, len(named.cards), named.cards[-1].front) == EXPECTED[name]
    assert named.warnings == []
    assert read(EXAMPLES[name]).cards == ([] if name == "headings" else named.cards)
