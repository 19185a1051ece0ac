"""The exercises that the machine grades: type the key, choose it among slips, or spot a wrong step."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from random import Random

from studycli.cards import Card, CardId
from studycli.latex.printer import to_latex
from studycli.latex.tokens import Macro, definitions_in
from studycli.latex.tree import BINDERS, Op
from studycli.maths.names import plain, references
from studycli.notes.library import Document
from studycli.study.exercises.choice import Choice, make_choice
from studycli.study.exercises.grading import Grade, Outcome, grade
from studycli.study.exercises.key import Key
from studycli.study.exercises.questions import Question, question_of
from studycli.study.exercises.refuted import Refutations
from studycli.study.exercises.sheet import Sheet
from studycli.study.exercises.spot import Spot, make_spot

__all__ = ["Choice", "Exercises", "Grade", "Outcome", "Spot", "Typed"]


@dataclass(frozen=True)
class Typed:
    # Markdown, with a box where the key belongs.
    prompt: str
    # LaTeX.
    key: str
    _key: Key

    def grade(self, text: str) -> Grade:
        return grade(self._key, text)


class Exercises:
    """Each method gives None for a card that does not suit it, or that has a refuted claim.

    A caller that has checked the document passes its `refuted` cards. Otherwise a card is checked when it is asked for.
    """

    def __init__(self, document: Document, refuted: Container[CardId] | None = None) -> None:
        self._document, self._refuted = document, refuted
        self._questions: dict[CardId, Question | None] = {}

    def typed(self, card: Card) -> Typed | None:
        question = self._question(card)
        return Typed(question.prompt + _symbols(question.key), question.latex, question.key) if question else None

    def choice(self, card: Card, rng: Random) -> Choice | None:
        question = self._question(card)
        return make_choice(question, rng) if question else None

    def spot(self, card: Card, rng: Random) -> Spot | None:
        found = None if card.cloze else make_spot(Sheet(card, card.front, card.back, self._macros), rng)
        return found if found and not self._is_refuted(card) else None

    def _question(self, card: Card) -> Question | None:
        if card.id not in self._questions:
            found = question_of(card, self._macros)
            self._questions[card.id] = found if found and not self._is_refuted(card) else None
        return self._questions[card.id]

    def _is_refuted(self, card: Card) -> bool:
        return card in self._refutations if self._refuted is None else card.id in self._refuted

    @cached_property
    def _refutations(self) -> Refutations:
        return Refutations(self._document)

    @cached_property
    def _macros(self) -> dict[str, Macro]:
        return definitions_in(self._document.scan.without_code)


def _symbols(key: Key) -> str:
    """Name the letters that the prompt does not show, since nobody can be asked to guess them."""
    nodes = [node for part in key.forms[0].parts for node in part.walk()]
    bound = {node.args[0] for node in nodes if node.op in BINDERS}
    bound |= {index for part in key.forms[0].parts for ref in references(part) for index in ref.indices}
    limits = {node.args[2] for node in nodes if node.op in (Op.SUM, Op.BIG_PRODUCT)}
    shown = [node for tree in (*key.question, *filter(None, [key.subject])) for node in tree.walk()]
    known = {plain(node.text) for node in (*shown, *bound, *limits) if node.op is Op.SYMBOL} | set("eπ01I")
    new = {node for node in nodes if node.op is Op.SYMBOL and plain(node.text) not in known}
    if not new or len(nodes) < 3:
        return ""
    return (
        "\n\nUse " + ", ".join(f"${to_latex(node)}$" for node in sorted(new, key=lambda node: plain(node.text))) + "."
    )
