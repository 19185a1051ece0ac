"""The exercises that the machine grades: type the key, choose it among slips, spot an error, or work a drill."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from random import Random
from typing import TYPE_CHECKING

from studycli.checker.scope import Scope
from studycli.deck import Card, CardId
from studycli.latex.expansion import Macro
from studycli.latex.macros import macros_in
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import BIG, BINDERS, Node, Op
from studycli.maths.names import plain, refs_in
from studycli.notes.comments import GIVING, keyword_at
from studycli.notes.document import Document
from studycli.notes.regions import RegionKind
from studycli.prose.card import ParsedCard
from studycli.prose.text import Prose
from studycli.references.catalogue import LIBRARY_ALONE, References
from studycli.study.exercises.choice import Choice, Tempting, make_choice
from studycli.study.exercises.known_results import neighbours_of
from studycli.study.exercises.questions import Question, question_of
from studycli.study.exercises.right_or_wrong import make_right_or_wrong
from studycli.study.exercises.spot import make_spot
from studycli.study.grading import Grade, grade
from studycli.study.grading.key import Key, added_constant, read_given
from studycli.study.grading.marking import Grader
from studycli.study.grading.setting import CardSetting

if TYPE_CHECKING:
    from studycli.study.drills.problem import Drill


# In characters. A longer card would fill several screens, and take seconds to make an exercise of.
MAX_EXERCISE_CARD_LENGTH = 4000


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
    """Each method gives None for a card that does not suit it, or that is among the `refuted`."""

    def __init__(
        self,
        document: Document,
        refuted: Container[CardId],
        suspect: Container[CardId] = (),
        references: References = LIBRARY_ALONE,
    ) -> None:
        self._document, self._refuted, self._suspect, self._references = document, refuted, suspect, references
        self._scope = cache(lambda: Scope(Prose(document)))
        self._questions: dict[CardId, Question | None] = {}

    def typed(self, card: Card) -> Typed | None:
        question = self._question(card)
        return Typed(question.prompt + _guidance(question.key), question.latex, question.key) if question else None

    def choice(self, card: Card, rng: Random, wrong_answers: Sequence[str] = ()) -> Choice | None:
        question = self._question(card)
        return make_choice(question, rng, self._tempting(card, question, wrong_answers)) if question else None

    def _tempting(self, card: Card, question: Question, wrong_answers: Sequence[str]) -> Iterator[Tempting]:
        for latex in wrong_answers:
            with suppress(LatexError):
                tree, *others = Grader(question.key).stripped(read_given(latex, Reading())).parts
                yield from [] if others else [Tempting(tree, "what you once typed")]
        found = () if card.cloze else neighbours_of(self._parsed(card), self._references)
        yield from (Tempting(tree, f"that of “{title}”") for title, tree in found)

    def spot(self, card: Card, rng: Random) -> Choice | None:
        """In a derivation if the card has one, and else in its one formula."""
        if not self._may_suit(card):
            return None
        if not card.cloze and (step := make_spot(self._parsed(card), self._setting(card), rng)):
            return step
        question = None if card.id in self._suspect else self._question(card)
        return make_right_or_wrong(question, rng) if question else None

    def drill(self, card: Card, rng: Random) -> "Drill | None":
        from studycli.study.drills import make_drill

        is_sound = self._may_suit(card) and card.id not in self._suspect
        return make_drill(card, self._macros, self._references, rng) if is_sound else None

    def _parsed(self, card: Card) -> ParsedCard:
        return ParsedCard(card, card.front, card.answer, self._macros)

    def _question(self, card: Card) -> Question | None:
        if card.id not in self._questions and self._may_suit(card):
            self._questions[card.id] = question_of(card, self._macros, self._setting(card))
        return self._questions.get(card.id)

    def _may_suit(self, card: Card) -> bool:
        return card.id not in self._refuted and len(card.front) + len(card.answer) <= MAX_EXERCISE_CARD_LENGTH

    def _setting(self, card: Card) -> CardSetting | None:
        return CardSetting(self._scope, card.span.start) if self._has_givens else None

    @cached_property
    def _has_givens(self) -> bool:
        scan = self._document.scan
        return any(keyword_at(scan.text, comment.inner.start) in GIVING for comment in scan.of_kind(RegionKind.COMMENT))

    @cached_property
    def _macros(self) -> dict[str, Macro]:
        return macros_in(self._document.macros)


def _guidance(key: Key) -> str:
    """Say what kind of answer a lone box stands for, and in which letters."""
    first, names = key.forms[0].parts[0], ", ".join(f"${to_latex(node)}$" for node in _unseen_letters(key))
    kind = "" if first.op is not Op.RELATION else "an inequality" if first.text.strip("=≈") else "an equation"
    sentences = [f"Give {kind}."] * bool(kind) + [f"Write it in terms of {names}."] * bool(names)
    return "\n\n" + " ".join(sentences) if sentences else ""


def _unseen_letters(key: Key) -> list[Node]:
    """Nobody can be asked to guess what the author calls things."""
    nodes = [node for part in key.forms[0].parts for node in part.walk()]
    bound = {node.args[0] for node in nodes if node.op in BINDERS}
    bound |= {index for part in key.forms[0].parts for ref in refs_in(part) for index in ref.indices}
    limits = {node.args[2] for node in nodes if node.op in BIG}
    constants = filter(None, map(added_constant, key.forms[0].parts if key.variable_of_integration else ()))
    shown = [node for tree in (*key.question, *filter(None, [key.subject])) for node in tree.walk()]
    known = {plain(node.text) for node in (*shown, *bound, *limits, *constants) if node.op is Op.SYMBOL} | set("eπ01I")
    new = {node for node in nodes if node.op is Op.SYMBOL and plain(node.text) not in known}
    return sorted(new, key=lambda node: plain(node.text)) if len(nodes) > 2 else []
