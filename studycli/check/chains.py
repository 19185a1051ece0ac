"""Walk a document's statements in order, and give each link of each chain its usual verdict."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from studycli.check.case import Case
from studycli.check.claims import Finding, Verdict, stated, unchecked
from studycli.check.judge import judge
from studycli.check.objectives import Objectives, with_named_objective
from studycli.check.passages import Mention, Passages
from studycli.check.scope import Scope, read_facts
from studycli.check.sides import Posed, Side
from studycli.check.tasks import Answer, answers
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
                yield from map(self._answer, answers(self.passages, mention))
            elif mention.statement.span.start < focus.start:
                self.scope.add(read_facts(mention))

    def _statement(self, mention: Mention) -> Iterator[Judged]:
        relations, settled = mention.statement.relations, []
        sides = [Side(mention, index) for index in range(len(relations) + 1)]
        continues = not mention.statement.sides[0]
        if continues:
            sides[0] = self._continued(mention) or sides[0]
        elif restated := self.objectives.restated(sides[0]):
            yield Judged(sides[0].span, sides[0].span, restated)
        for index, relation in enumerate(relations):
            if relation.sign in _NOT_LINKS:
                continue
            left, right = sides[index : index + 2]
            is_first = relations[index - 1].sign in _NOT_LINKS if index else not continues
            posed = Posed(left, relation.sign, right, is_first, right is sides[-1])
            finding, own = self._link(posed, mention), (left.span if is_first else relation.span).join(right.span)
            yield Judged(left.span.join(own) if left.mention is mention else own, own, finding, posed)
            if finding.verdict is Verdict.VERIFIED or (finding.is_refuted and not is_first):
                settled.append(index)
            if not finding.is_refuted:
                self.objectives.remember(right)
        self.scope.add(with_named_objective(read_facts(mention, settled)))

    def _answer(self, answer: Answer) -> Judged:
        posed, span = Posed(answer.left, "=", answer.right, is_first=False, is_last=True), answer.given.span
        finding = self._link(posed, answer.given.mention)
        if finding.is_refuted:
            finding = self._wrong_answer(answer, posed, finding)
        elif answer.is_solution and finding.verdict is Verdict.VERIFIED:
            finding = replace(finding, assumptions=(*finding.assumptions, "no solution is left out"))
        finding = replace(finding, reason=f"as {answer.role}, {finding.reason}")
        return Judged(span, span, finding, None if answer.is_solution else posed)

    def _wrong_answer(self, answer: Answer, posed: Posed, finding: Finding) -> Finding:
        others = (self._link(replace(posed, left=rival), answer.given.mention) for rival in answer.rivals)
        if any(other.verdict is Verdict.VERIFIED for other in others):
            return unchecked("it holds in another variable; say which is meant")
        trees = (side.tree for side in (posed.left, posed.right) if answer.is_solution)
        if any("." in node.text for tree in trees if isinstance(tree, Node) for node in tree.walk()):
            return unchecked("it does not fit exactly, but may be rounded")
        # It is no help to hear which other question the answer would have fitted.
        mends_answer = not answer.is_solution and finding.guilty and answer.given.span.holds(finding.guilty.start)
        return finding if mends_answer else replace(finding, repair=None, guilty=answer.given.span)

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

    def _link(self, posed: Posed, place: Mention) -> Finding:
        left, sign, right = posed.left, posed.sign, posed.right
        if finding := _untestable(posed):
            return finding
        if sign == "=" and (finding := self.objectives.equated(left, right)):
            return finding
        modulus = right.mention.statement.modulus
        meaning = ("≡" if modulus else "=") if sign in "=≡" else sign

        def read(reading: Reading) -> Link:
            return Link(left.read(reading), meaning, right.read(reading), parse(modulus) if modulus else None)

        finding = judge(Case(read, place, self.scope, posed.is_first, posed.is_last))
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
