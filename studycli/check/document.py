"""Check one document: walk its statements in order, and give each link of each chain a verdict."""

from dataclasses import replace

from studycli.check import cues
from studycli.check.case import Case
from studycli.check.claims import ClaimIndex, ClaimKind, FileReport, Finding, Verdict, stated, unchecked
from studycli.check.givens.apply import revise
from studycli.check.judge import judge
from studycli.check.objectives import Objective, objective
from studycli.check.passages import Mention, Passages
from studycli.check.scope import WITHIN_REACH, Facts, Scope, distance, read_facts
from studycli.check.sides import Posed, Side
from studycli.check.waivers import apply_waivers
from studycli.latex.notation import COMPARISONS, DEFINING
from studycli.latex.parser import parse
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op
from studycli.maths.context import definition, head_name
from studycli.maths.errors import BREAKDOWNS, PAST_LIMIT
from studycli.maths.meaning.model import OBJECTIVE
from studycli.maths.meaning.resolve import UNSOLVED
from studycli.maths.trials.trial import Link
from studycli.notes.library import Document
from studycli.notes.regions import Kind
from studycli.source import Span

# These join two things without saying anything that could be true or false.
_NOT_LINKS = ":→←↦"
MAX_WORDS_IN_A_CHAIN = 6


def check_document(document: Document, focus: Span | None = None, seeks_repairs: bool = True) -> FileReport:
    """With a `focus`, the text before it is read for its definitions but not judged.

    Without `seeks_repairs`, some claims that fail in a setting are unchecked rather than refuted.
    """
    return _Walk(document, focus, seeks_repairs).report


def _guarded(case: Case) -> Finding:
    """No one formula may stop the others from being checked."""
    try:
        return judge(case)
    except LatexError as error:
        return unchecked(error.message, error.span)
    except BREAKDOWNS as error:
        return unchecked(f"it could not be computed ({type(error).__name__})")


class _Walk:
    def __init__(self, document: Document, focus: Span | None, seeks_repairs: bool) -> None:
        self.document, self.report = document, FileReport()
        self.passages = Passages(document)
        self.scope = Scope(self.passages)
        self.objectives: list[Side] = []
        # Where each link's claim stands in the report.
        self.places: dict[Posed, int] = {}
        for mention in self.passages.mentions:
            if focus is None or focus.holds(mention.statement.span.start):
                self._statement(mention)
            elif mention.statement.span.start < focus.start:
                self.scope.add(read_facts(mention))
        self._faults()
        self._settings(focus, seeks_repairs)
        self.report.claims.sort(key=lambda claim: claim.span.end)
        apply_waivers(self.passages, self.report)
        self._warn_of_limits()

    def _claim(self, whole: Span, own: Span, finding: Finding, kind: ClaimKind = ClaimKind.LINK) -> None:
        self.report.claims.append(self.passages.claim(whole, own, finding, kind))

    def _settings(self, focus: Span | None, seeks_repairs: bool) -> None:
        claims = self.report.claims
        revision = revise(
            self.passages, {posed: claims[place].finding for posed, place in self.places.items()}, focus, seeks_repairs
        )
        for posed, finding in revision.findings.items():
            claims[self.places[posed]] = replace(claims[self.places[posed]], finding=finding)
        for extra in revision.extras:
            self._claim(extra.span, extra.span, extra.finding, extra.kind)
            if extra.kind is ClaimKind.COMMENT:
                self.report.warnings.append(self.document.source.problem(extra.span.start, extra.finding.reason))

    def _faults(self) -> None:
        """Broken LaTeX is warned of wherever it is, and counts as unchecked."""
        index = ClaimIndex(self.report.claims)
        for region, error in self.passages.faults:
            self.report.warnings.append(self.document.source.problem(error.span.start, error.message))
            claims = (self.report.claims[place] for place in index.within(region.span))
            if not any(claim.finding.reason == error.message for claim in claims):
                self._claim(region.inner, error.span, unchecked(error.message, error.span))
        for region in self.document.scan.regions:
            opener = region.span.of(self.document.scan.text)
            if region.kind is Kind.UNCLOSED and opener[0] in "$\\":
                line = self.document.source.line_span(self.document.source.line_at(region.span.start))
                self._claim(Span(region.span.start, line.end), region.span, unchecked(f"`{opener}` is never closed"))

    def _warn_of_limits(self) -> None:
        """A quiz or an export shows no verdicts, and must not pass in silence over what was too large to check."""
        warned = {warning.message for warning in self.report.warnings}
        for claim in self.report.claims:
            reason = claim.finding.reason
            if PAST_LIMIT in reason and reason not in warned and not claim.finding.waiver:
                self.report.warnings.append(self.document.source.problem(claim.span.start, f"not checked: {reason}"))

    def _statement(self, mention: Mention) -> None:
        relations, settled = mention.statement.relations, []
        sides = [Side(mention, index) for index in range(len(relations) + 1)]
        continues = not mention.statement.sides[0]
        if continues and (earlier := self._continued(mention)):
            sides[0] = earlier
        elif not continues and (mention.card or (mention.trees[0] and mention.trees[0].args)):
            self._restated(sides[0])
            self._answer(sides[0])
        for index, relation in enumerate(relations):
            if relation.sign in _NOT_LINKS:
                continue
            left, right = sides[index : index + 2]
            is_first = (index == 0 and not continues) or (index > 0 and relations[index - 1].sign in _NOT_LINKS)
            finding = self._link(left, relation.sign, right, is_first)
            self.places[Posed(left, relation.sign, right, is_first, right is sides[-1])] = len(self.report.claims)
            own = (left.span if is_first else relation.span).join(right.span)
            self._claim(own if left.mention is not mention else left.span.join(own), own, finding)
            if finding.verdict is Verdict.VERIFIED or (finding.is_refuted and not is_first):
                settled.append(index)
            if not finding.is_refuted:
                self._remember(right)
        self.scope.add(self._with_named_objective(read_facts(mention, settled)))

    def _answer(self, answer: Side) -> None:
        """A card that asks "what is A?" and answers with a formula B alone claims that A = B."""
        mention = answer.mention
        asked = self.passages.mentions[mention.number - 1]
        if not mention.card or mention.signs or asked is mention or asked.card is not mention.card:
            return
        is_alone = mention.card.back.rstrip(".") == mention.region.span.of(self.document.source.text)
        if is_alone and cues.asks_for_value(asked):
            finding = self._link(Side(asked, 0), "=", answer, is_first=False)
            self.places[Posed(Side(asked, 0), "=", answer, False, True)] = len(self.report.claims)
            self._claim(answer.span, answer.span, replace(finding, reason=f"as the value asked for, {finding.reason}"))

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

    def _link(self, left: Side, sign: str, right: Side, is_first: bool) -> Finding:
        mention, modulus = right.mention, right.mention.statement.modulus
        errors = [side.tree for side in (left, right) if isinstance(side.tree, LatexError)]
        if malformed := next((error for error in errors if error.malformed), None):
            return unchecked(malformed.message, malformed.span)
        if sign not in COMPARISONS:
            return stated("a definition" if sign in DEFINING else f"a statement with `{sign}`")
        if not all(side.mention.statement.sides[side.index] for side in (left, right)):
            return stated("one side is left to the text")
        if errors:
            names = is_first and sign == "=" and isinstance(left.tree, Node) and head_name(left.tree)
            return stated("a definition") if names else unchecked(errors[0].message, errors[0].span)
        if left.objective and right.objective and sign == "=":
            return self._between_objectives(left, right, left.objective, right.objective)
        meaning = ("≡" if modulus else "=") if sign in "=≡" else sign

        def read(reading: Reading) -> Link:
            return Link(left.read(reading), meaning, right.read(reading), parse(modulus) if modulus else None)

        finding = _guarded(Case(read, mention, self.scope, is_first, right.index == len(mention.signs)))
        if finding.is_refuted and sign == "≡" and not modulus:
            return unchecked("it may be a congruence, whose modulus is not given")
        return finding

    def _judge_bodies(self, earlier: Side, later: Side) -> Finding:
        def read(reading: Reading) -> Link:
            first, second = (objective(side.read(reading)) for side in (earlier, later))
            if first is None or second is None:
                raise LatexError("it is not an objective under this reading", later.span)
            return Link(first.body, OBJECTIVE, second.body)

        return _guarded(Case(read, later.mention, self.scope, is_first=False, is_last=True))

    def _misshapen(self, side: Side) -> Finding | None:
        finding = self._judge_bodies(side, side)
        return finding if finding.is_refuted else None

    def _between_objectives(self, left: Side, right: Side, first: Objective, second: Objective) -> Finding:
        if misshapen := self._misshapen(right):
            return misshapen
        if (first.over, first.order) != (second.over, second.order):
            return unchecked(UNSOLVED)
        if first.is_named_only:
            return stated("a definition")
        finding = self._judge_bodies(left, right)
        # Different objectives can have one optimiser.
        return unchecked(UNSOLVED) if finding.is_refuted and first.order[0].startswith("arg") else finding

    def _restated(self, side: Side) -> None:
        """Compare an objective with the last sound one over the same variables."""
        goal = side.objective
        if goal is None or goal.is_named_only:
            return
        finding = self._misshapen(side)
        earlier = [
            other
            for other in self.objectives
            if other.objective and other.objective.over == goal.over
            if other.mention.card in (None, side.mention.card)
            if distance(other.mention, side.mention) <= 2 * WITHIN_REACH
        ]
        if finding is None and earlier:
            finding = self._judge_bodies(earlier[-1], side)
            origin = f"the objective at line {earlier[-1].mention.line}"
            finding = replace(finding, assumptions=(origin, *finding.assumptions))
        if finding:
            self._claim(side.span, side.span, finding)
        if not finding or not finding.is_refuted:
            self._remember(side)

    def _remember(self, side: Side) -> None:
        if side.objective and not side.objective.is_named_only:
            self.objectives = [*self.objectives[-20:], side]

    def _with_named_objective(self, facts: Facts) -> Facts:
        """`min L(w) = min ...` defines L."""
        for equation in list(facts.equations):
            name, body = map(objective, equation.relation.args)
            if name and body and (name.over, name.order) == (body.over, body.order) and not body.is_named_only:
                facts.definitions += filter(None, [definition(name.body, body.body, equation.origin)])
            if equation.relation.has(Op.OPTIMUM):
                facts.equations.remove(equation)
        return facts
