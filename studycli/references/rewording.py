"""Write a reference in a card's own letters, and make a repair of that."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from studycli.latex.lenient import printed_leniently
from studycli.latex.printer import sign
from studycli.latex.tokens import LatexError
from studycli.latex.tree import NOWHERE, Node
from studycli.maths.matching.quantities import FAMILY
from studycli.prose.sentences import Side
from studycli.references.differences import Difference
from studycli.references.forms import ChainPiece, statements_in
from studycli.references.naming import Naming
from studycli.references.query import WHOLE, Query
from studycli.references.search import Differing
from studycli.references.trust import agreement
from studycli.source import Span


class Reworded(NamedTuple):
    sides: list[str]
    sign: str
    # The part that the card has otherwise, if that is less than a side.
    part: str | None

    @property
    def latex(self) -> str:
        return f" {self.sign} ".join(self.sides)


def in_card_letters(difference: Difference, is_renamed: bool = True) -> Reworded:
    """A name that the card lacks stays as the reference has it."""
    reference, card = difference.reference, difference.card
    theirs = {name: node for node, name in list(card.written.items())[::-1]}

    names = {name.rstrip("′").removesuffix(FAMILY): each for name, each in difference.names.items()} | dict(
        difference.names
    )

    def renamed(node: Node) -> Node:
        quantity = names.get(reference.written.get(node, ""))
        if is_renamed and quantity and quantity.name in theirs:
            return theirs[quantity.name]
        return node.with_args(*map(renamed, node.args))

    trees = list(map(renamed, reference.parsed))
    has_same_subject = (
        reference.subject and card.subject and len(card.parsed) == 2 and not (reference.is_turned or card.is_turned)
    )
    if (
        is_renamed
        and has_same_subject
        and reference.subject
        and difference.names.get(reference.subject.name, card.subject) == card.subject
    ):
        trees[0] = card.parsed[0]
    inner = (node for side in reference.parsed for node in side.walk()[1:] if node.span == difference.place != NOWHERE)
    part = next(inner, None)
    written = difference.form.written
    return Reworded(list(map(printed_leniently, trees)), sign(written.sign), part and printed_leniently(renamed(part)))


def repaired(found: Differing) -> tuple[Reworded, tuple[Span, str] | None]:
    """The reference in the card's letters, and what to put where on the card, if the card then agrees with it."""
    query, comparison, difference = found
    reworded, (written, first, last), statement = in_card_letters(difference), query.piece, query.passage.statement
    if last == WHOLE or (first == last and written.sign):
        return reworded, None
    own = Side(statement, last).span
    options = [(own, reworded.sides[-1])]
    options += [(Side(statement, first).span.join(own), reworded.latex)] * (len(statement.signs) == 1)
    for span, latex in options:
        with suppress(LatexError, ValueError):
            (mended,) = statements_in(latex)
            mended = replace(written, sides=(*written.sides[:-1], *mended.sides)) if span == own else mended
            trial = Query(query.passage, ChainPiece(mended, first, last))
            if agreement(trial.against(comparison.named._replace(naming=Naming.SURE))):
                return reworded, (span, latex)
    return in_card_letters(difference, is_renamed=False), None
