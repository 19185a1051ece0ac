import pytest

DECK = """\
revision

TARGET DECK Maths::Series

Geometric Series

When does $\\sum r^n$ converge?

Exactly when:

• $|r| < 1$
• or every term is zero

Otherwise the terms do not shrink.

Write the sum of $1 + r + r^2 + \\dots$ in closed form.

$\\frac{1}{1-r}$

Tests

Given a positive series, name one test for convergence.

Ratio test
"""


def test_a_copied_page(read):
    loaded = read(DECK)
    assert [(card.line, card.deck, card.section, card.back) for card in loaded.cards] == [
        (
            7,
            "Maths::Series",
            "Geometric Series",
            "Exactly when:\n\n- $|r| < 1$\n- or every term is zero\n\nOtherwise the terms do not shrink.",
        ),
        (16, "Maths::Series", "Geometric Series", "$\\frac{1}{1-r}$"),
        (22, "Maths::Series", "Tests", "Ratio test"),
    ]
    assert loaded.warnings == []


# A bar stands for a blank line.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Who?|Euler|Dates|When?|1736", [(None, "Who?", "Euler"), ("Dates", "When?", "1736")]),
        ("Who?|Euler|Define a graph|Dots, lines.", [(None, "Who?", "Euler"), (None, "Define a graph", "Dots, lines.")]),
        ("How?|Factor it.|Why?|Habit.", [(None, "How?", "Factor it."), (None, "Why?", "Habit.")]),
        ("How?|Do so:|Solve it.|Done.", [(None, "How?", "Do so:|Solve it.|Done.")]),
        ("How?|Expand it.|Solve it.|Aims|Why?|Fun", [(None, "How?", "Expand it.|Solve it."), ("Aims", "Why?", "Fun")]),
        ("State machines|Define a run.|A path.", [("State machines", "Define a run.", "A path.")]),
        ("What is a ring? Give one.|Integers", [(None, "What is a ring? Give one.", "Integers")]),
        ("True or false: 9 is prime.|False", [(None, "True or false: 9 is prime.", "False")]),
        ("Which is\nlarger?\nTen", [(None, "Which is\nlarger?", "Ten")]),
        ("Name a prime.\nTwo", [(None, "Name a prime.", "Two")]),
        ("Sums\n1+1?\n2\nMore\n2+2?\n4", [("Sums", "1+1?", "2"), ("More", "2+2?", "4")]),
        ("Steps?|1. Is it linear?\n2. Solve it.", [(None, "Steps?", "1. Is it linear?\n2. Solve it.")]),
        ("Checks?|- Is it even?", [(None, "Checks?", "- Is it even?")]),
        ("Who?|Euler|---|Stray prose.|## End|More prose.", [(None, "Who?", "Euler")]),
        ("Что это?|Группа|群とは？|集合。", [(None, "Что это?", "Группа"), (None, "群とは？", "集合。")]),
    ],
)
def test_neighbours_decide_what_a_paragraph_is(read, text, expected):
    cards = read(text.replace("|", "\n\n"), "plain").cards
    assert [(card.section, card.front, card.back.replace("\n\n", "|")) for card in cards] == expected


def test_prose_needs_a_deck_line_to_be_cards(read):
    assert read("Why?\n\nBecause.").cards == []


def test_callouts_take_precedence(read):
    text = "TARGET DECK: D\n\nWhy?\n\nBecause.\n\n> [!question] Who?\n> Euler"
    assert [card.front for card in read(text).cards] == ["Who?"]
