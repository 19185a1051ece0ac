"""A card as a question and its answer, and the claim that an answer makes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from studycli.deck import Card
from studycli.latex.atoms import AtomKind, every_atom
from studycli.latex.chains import Chain, chains_of
from studycli.latex.layout import lay_out
from studycli.latex.tree import Node, Op
from studycli.maths.calls import is_label
from studycli.maths.compare.statements import Joined
from studycli.maths.context import Declaration
from studycli.maths.conventions import CONSTANTS
from studycli.maths.names import refs_in
from studycli.maths.terms import Symbol
from studycli.notes.regions import Region, RegionKind
from studycli.notes.scan import scan
from studycli.prose.cues import phrases
from studycli.prose.roles import Role, role_of
from studycli.prose.sentences import Side, Statement
from studycli.prose.text import Prose
from studycli.source import Span

NUMBER = re.compile(r"[-−]?(?:0|[1-9][0-9]*)(?:[./][0-9]+)?")
_WORDS_WITHIN = re.compile(r"\\(?:text\w*|mbox)\b(?!\{\s*(?:or|and)\s*\})")
_CHANGES_TASK = phrases("changes_task")
_ASIDES = (Role.GIVEN, Role.SUPPOSED, Role.RECALLED)


class Candidate(NamedTuple):
    """A value that is said to solve an equation, perhaps within a range."""

    equation: Node
    unknown: Node
    value: Node
    within: Node | None = None


@dataclass(frozen=True)
class TaskAnswer:
    """The claim that two sides are equal."""

    left: Side
    right: Side
    # The formula on the back that makes it.
    given: Side
    # What it is said to be, for the report.
    role: str
    sign: str = "="
    # If it is a value put into an equation, whose sides are then both on the front.
    solution: Candidate | None = None
    # The left side in each other letter, where the variable was not named.
    rivals: tuple[Side, ...] = ()
    # Whether its failing is enough to refute it. Otherwise it needs the evidence that any link does.
    is_certain: bool = False
    # Whether the task is only a guess. Then it makes no claim unless it is verified or is a clear slip.
    is_guess: bool = False
    # The names that are solved for, whose definitions on the card are not to be put in.
    unknowns: frozenset[str] = frozenset()
    declared: Mapping[Symbol, Declaration] = field(default_factory=dict)
    # What is wrong with the answer if the sides are equal, for a claim that they are not.
    fault_if_equal: str = ""
    # What the answer lacks even if this holds.
    lack: str = ""
    # In place of sides: a statement, and the solutions that it is said to have.
    solution_sets: tuple[Joined, Joined] | None = None


def shape_of(side: str) -> str:
    """A side in lower case, with a $ for each formula, and without comments, emphasis or a final stop."""
    text = scan(side).replace(lambda each: "$" if each.is_maths else "" if each.kind is RegionKind.COMMENT else "`")
    return " ".join(re.sub("[*:：]", "", text).replace("’", "'").lower().split()).rstrip(" .?。？")


def letters_of(*trees: Node | None) -> set[Symbol]:
    return {ref.key for tree in trees if tree for ref in refs_in(tree)} - set(map(Symbol, CONSTANTS))


def with_chain(statement: Statement, chain: Chain) -> Statement:
    return replace(statement, chain=chain, _parsed=(), _trees=None)


class Question:
    def __init__(self, prose: Prose, card: Card) -> None:
        self.prose, self.card, self.statements = prose, card, prose.main_statements(card)
        self.front, self.back = shape_of(card.front), shape_of(card.answer)
        self.asked = prose.question_of(card)
        self.answered = self.statements[len(self.asked) :] or self._plain_number()

    def _plain_number(self) -> list[Statement]:
        """A back with no dollar signs round it, as the formula that it would be with them."""
        last, document = self.statements[-1], self.prose.document
        start = document.scan.masked.find(self.back, last.region.span.end, self.card.span.end)
        if start < 0 or not NUMBER.fullmatch(self.back):
            return []
        span, sentence = Span(start, start + len(self.back)), replace(last.sentence, items=[], previous=last.sentence)
        region, (chain,) = Region(RegionKind.INLINE, span, span), chains_of(lay_out(self.back, start))
        assert isinstance(chain, Chain)
        line = document.source.line_at(start)
        sentence.items.append(
            own := Statement(chain, sentence, 0, last.number, region, last.section, self.card, line, set())
        )
        return [own]

    def says(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.front))

    @cached_property
    def is_all_read(self) -> bool:
        """Whether no formula has words or a modulus in it that a claim would leave out."""
        text, own = self.prose.document.scan.text, self.statements
        units = (a.span for each in own for row in each.chain.sides for a in every_atom(row) if a.kind is AtomKind.UNIT)
        starts = {found.start() for each in own for found in _WORDS_WITHIN.finditer(text, *each.region.inner)}
        for span in units if starts else ():
            starts = {each for each in starts if not span.holds(each)}
        return not starts and not any(each.chain.modulus for each in own)

    @property
    def is_plain(self) -> bool:
        """Whether nothing on it calls for an answer other than the exact one."""
        return not (self.says(_CHANGES_TASK) or any(each.chain.modulus for each in self.statements))

    @cached_property
    def results(self) -> Sequence[Statement]:
        """The statements of the answer that are no condition or reason."""
        if self._ends_after_colon and not self.answered[-1].signs:
            return [each for each in self.answered[-1:] if None not in each.trees]
        last = self.answered[-1]
        if self.answered[1:] and role_of(last) is Role.CONCLUDED and not any(each.signs for each in self.answered[:-1]):
            return [last] if None not in last.trees else []
        # A "where" of the front does not reach the first.
        sure = self.answered[: self.back.startswith("$")]
        return [
            each for each in self.answered if (each in sure or role_of(each) not in _ASIDES) and None not in each.trees
        ]

    @property
    def _ends_after_colon(self) -> bool:
        last = self.answered[-1]
        return self.back.endswith("$") and last.sentence.items[last.position - 1 : last.position] == [":"]

    @cached_property
    def result(self) -> Side | None:
        """The value that the answer comes to: the first side of its last equation, past any name."""
        own = [each for each in self.results if not each.signs.strip("=≈∼")]
        if not own or (own[:-1] and not own[-1].signs and len(own[-1].chain.sides[0]) == 1):
            return None
        first = own[-1].trees[0]
        is_name = first and (is_label(first) or (first.op is Op.DERIVATIVE and is_label(first.args[2])))
        return Side(own[-1], int(bool(is_name and own[-1].signs)))

    @property
    def name(self) -> Node | None:
        """What the answer calls its result."""
        return self.result.statement.trees[0] if self.result and self.result.index else None

    def claim(self, left: Callable[[Node], Node], right: Callable[[Node], Node] | None, role: str) -> TaskAnswer:
        """That two formulas, each made from the result, are equal."""
        assert self.result
        sign = self.result.statement.signs[: self.result.index].replace("∼", "=") or "="
        first, second = (replace(self.result, worked=each) for each in (left, right))
        return TaskAnswer(first, second, self.result, role, sign, is_certain=self.is_plain, is_guess=not self.is_plain)
