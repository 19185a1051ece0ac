"""Anki's own tags for LaTeX."""

import pytest

from studycli.checker.document import check_document
from studycli.ui.markdown import shield


@pytest.mark.parametrize("form", ["[$]{}[/$]", "[$$]{}[/$$]", "[latex]${}$[/latex]", "[latex]So ${}$.[/latex]"])
def test_tagged_formulas_are_checked_and_drawn(read, form):
    loaded = read("Q: q\nA: " + form.format("2 + 5 = 8"))
    assert [claim.verdict for claim in check_document(loaded.documents[0]).claims] == ["refuted"]
    assert [formula.latex for formula in shield(loaded.cards[0].back).formulas] == ["2 + 5 = 8"]


@pytest.mark.parametrize(
    ("text", "front"),
    [("C: So [[$]t[1][/$]].", "So [...]."), ("So [$]t = {{c1::2}}[/$].", "So [$]t = {[...]}[/$].")],
)
def test_a_deletion_may_wrap_a_tagged_formula_or_lie_within_one(read, text, front):
    assert [card.front for card in read(text).cards] == [front]


@pytest.mark.parametrize("template", ["Q: {}\nA: {}\n\n", "> [!question] {}\n> {}\n\n", "#flashcards\n{}::{}\n"])
def test_a_tag_left_open_stays_on_its_card(read, template):
    cards = read(template.format("q", "[$]t") + template.format("r", "u[/$]")).cards
    assert [card.back for card in cards] == ["[$]t", "u[/$]"]
