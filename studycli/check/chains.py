"""Walk a document's statements in order, and give each link of each chain its usual verdict."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from studycli.check import cues
from studycli.check.case import Case
from studycli.check.claims import Finding, Verdict, stated, unchecked
from studycli.check.judge import judge
from studycli.check.objectives import Objectives, with_named_objective
from studycli.check.passages import Mention, Passages
from studycli.check.scope import Scope, read_facts
from studycli.check.sides import Posed, Side
from studycli.latex.notation import COMPARISONS, DEFINING
from studycli.latex.parser import parse
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node
from studycli.maths.context import head_name
from studycli.maths.trials.trial import Link
from studycli.notes.regions import Kind
from studycli.source import Span

# These join two things without saying anything that could be true or false.
_NOT_LINKS = ":→←↦"
MAX_WORDS_IN_A_CHAIN = 6


class Judged(NamedTuple):
    # The text to quote, and the part of it whose lines are reported.
    whole: Span
    own: Span
    finding: Finding
    # None for an objective, which is compared with an earlier one and has no sign.
    posed: Posed | None = None


class Chains:
    """Each statement is judged by what came before it, and then adds to that."""

    def __init__(self, passages: Passages) -> None:
        self.passages, self.scope = passages, Scope(passages)
        self.objectives = Objectives(self.scope)

    def judged(self, focus: Span | None) -> Iterator[Judged]:
        for mention in self.passages.mentions:
            if focus is None or focus.holds(mention.statement.span.start):
                yield from self._statement(mention)
            elif mention.statement.span.start < focus.start:
                self.scope.add(read_facts(mention))

    def _statement(self, mention: Mention) -> Iterator[Judged]:
        relations, settled = mention.statement.relations, []
        sides = [Side(mention, index) for index in range(len(relations) + 1)]
        continues = not mention.statement.sides[0]
        if continues:
            sides[0] = self._continued(mention) or sides[0]
        else:
            yield from self._implied(sides[0])
        for index, relation in enumerate(relations):
            if relation.sign in _NOT_LINKS:
                continue
            left, right = sides[index : index + 2]
            is_first = relations[index - 1].sign in _NOT_LINKS if index else not continues
            posed = Posed(left, relation.sign, right, is_first, right is sides[-1])
            finding, own = self._link(posed), (left.span if is_first else relation.span).join(right.span)
            yield Judged(left.span.join(own) if left.mention is mention else own, own, finding, posed)
            if finding.verdict is Verdict.VERIFIED or (finding.is_refuted and not is_first):
                settled.append(index)
            if not finding.is_refuted:
                self.objectives.remember(right)
        self.scope.add(with_named_objective(read_facts(mention, settled)))

    def _implied(self, side: Side) -> Iterator[Judged]:
        """The claims that a formula makes with no sign: by restating an objective, or by answering a question."""
        if finding := self.objectives.restated(side):
            yield Judged(side.span, side.span, finding)
        if asked := self._asked(side.mention):
            posed = Posed(Side(asked, 0), "=", side, is_first=False, is_last=True)
            finding = self._link(posed)
            finding = replace(finding, reason=f"as the value asked for, {finding.reason}")
            yield Judged(side.span, side.span, finding, posed)

    def _asked(self, answer: Mention) -> Mention | None:
        """A card that asks "what is A?" and answers with a formula B alone claims that A = B."""
        asked = self.passages.mentions[answer.number - 1]
        if not answer.card or answer.signs or asked is answer or asked.card is not answer.card:
            return None
        is_alone = answer.card.back.rstrip(".") == answer.region.span.of(self.passages.document.source.text)
        return asked if is_alone and cues.asks_for_value(asked) else None

    def _continued(self, mention: Mention) -> Side | None:
        """The end of the chain that a formula starting with a relation carries on."""
        before = self.passages.mentions[mention.number - 1] if mention.number else None
        if before is None or before.region is mention.region or before.card is not mention.card:
            return None
        words = self.passages.text_between(before, mention).split()
        both_displayed = before.region.kind is mention.region.kind is Kind.DISPLAY
        if len(words) > (MAX_WORDS_IN_A_CHAIN if both_displayed else 0) or before.section != mention.section:
            return None
        return Side(before, len(before.statement.relations))

    def _link(self, posed: Posed) -> Finding:
        left, sign, right = posed.left, posed.sign, posed.right
        if finding := _untestable(posed):
            return finding
        if sign == "=" and (finding := self.objectives.equated(left, right)):
            return finding
        modulus = right.mention.statement.modulus
        meaning = ("≡" if modulus else "=") if sign in "=≡" else sign

        def read(reading: Reading) -> Link:
            return Link(left.read(reading), meaning, right.read(reading), parse(modulus) if modulus else None)

        finding = judge(Case(read, right.mention, self.scope, posed.is_first, posed.is_last))
        if finding.is_refuted and sign == "≡" and not modulus:
            return unchecked("it may be a congruence, whose modulus is not given")
        return finding


def _untestable(posed: Posed) -> Finding | None:
    """The verdict on a link that does not compare two expressions that could be read."""
    left, sign, sides = posed.left, posed.sign, (posed.left, posed.right)
    errors = [side.tree for side in sides if isinstance(side.tree, LatexError)]
    if malformed := next((error for error in errors if error.malformed), None):
        return unchecked(malformed.message, malformed.span)
    if sign not in COMPARISONS:
        return stated("a definition" if sign in DEFINING else f"a statement with `{sign}`")
    if not all(side.mention.statement.sides[side.index] for side in sides):
        return stated("one side is left to the text")
    if not errors:
        return None
    names = posed.is_first and sign == "=" and isinstance(left.tree, Node) and head_name(left.tree)
    return stated("a definition") if names else unchecked(errors[0].message, errors[0].span)
