"""Judge a document's claims again in the settings that its comments give, and add what the comments expect."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from studycli.check.claims import ClaimKind, Finding, Verdict, stated, unchecked
from studycli.check.givens.comments import Clause, Comment, Malformed
from studycli.check.givens.expectations import Expectation, read_expectation, subjects
from studycli.check.givens.links import judge_in_setting
from studycli.check.givens.logic import Demand
from studycli.check.givens.posed import LinkInSetting, is_evaluable
from studycli.check.givens.problems import problem_in
from studycli.check.givens.properties import Subject
from studycli.check.givens.stage import Stage
from studycli.check.passages import Mention, Passages
from studycli.check.sides import Posed, Side
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op
from studycli.maths.names import reference
from studycli.source import Span


@dataclass(frozen=True)
class Extra:
    """A claim that a comment brings."""

    span: Span
    finding: Finding
    kind: ClaimKind


@dataclass
class Revision:
    findings: dict[Posed, Finding] = field(default_factory=dict)
    extras: list[Extra] = field(default_factory=list)


Usual = Iterable[tuple[Posed, Finding]]


def revise(passages: Passages, usual: Usual, focus: Span | None, seeks_repairs: bool) -> Revision:
    stage = Stage(passages)
    return _Reviser(stage, seeks_repairs).revised(usual, focus) if stage.comments else Revision()


def _is_named(side: Node) -> bool:
    """As p* or (w, b) is."""
    return all(map(reference, side.args if side.op is Op.BRACKET else [side]))


class _Reviser:
    def __init__(self, stage: Stage, seeks_repairs: bool) -> None:
        self.stage, self.seeks_repairs, self.revision = stage, seeks_repairs, Revision()
        self.demands: dict[Mention, tuple[Demand, Clause]] = {}
        self.expecting: set[Clause] = set()
        self.met: set[Clause] = set()

    def revised(self, usual: Usual, focus: Span | None) -> Revision:
        stage = self.stage
        expected = [each for comment in stage.comments for each in self._read(comment)]
        for comment, clause, expectation in expected:
            if not focus or focus.holds(comment.span.start):
                self._expect(comment, clause, expectation)
        excused = dict(self._excused())
        for posed, finding in usual:
            if (mention := posed.right.mention) in excused and finding.verdict is not Verdict.REFUTED:
                self.revision.findings[posed] = stated(excused[mention])
            elif revised := self._link(posed, finding):
                self.revision.findings[posed] = self._trusted(revised, mention.statement.span.start)
        idle = [
            (clause.span, "this expectation covers no formula of the kind that it tests")
            for clause in self.expecting - self.met
        ]
        for span, message in (*stage.faults, *sorted(idle), *(() if focus else stage.idle_and_unsatisfiable())):
            self._fault(span, message)
        return self.revision

    def _fault(self, span: Span, message: str) -> None:
        self.revision.extras.append(Extra(span, unchecked(message), ClaimKind.COMMENT))

    def _excused(self) -> Iterator[tuple[Mention, str]]:
        """Statements that set a problem or a case, and so hold by construction."""
        for mention in self.stage.passages.mentions:
            if problem := problem_in(mention):
                is_posed = self.stage.setting(mention.statement.span.start).givens or mention in self.demands
                yield from ((each, "a constraint of the problem") for each in problem.constraints if is_posed)
        for demand, _ in self.demands.values():
            yield from ((condition, "the case that is spoken of") for condition in demand.conditions)

    def _link(self, posed: Posed, usual: Finding) -> Finding | None:
        mention = posed.right.mention
        offset, (demand, clause) = mention.statement.span.start, self.demands.get(mention, (None, None))
        if not is_evaluable(posed) or not (demand or self.stage.setting(offset).givens):
            return None
        link, problem = LinkInSetting(posed, usual, self.stage, offset, demand, self.seeks_repairs), problem_in(mention)
        if problem and problem.heading and posed.is_first:
            return stated("a name for the objective")
        if (
            problem
            and problem.side in (posed.left.index, posed.right.index)
            and self.stage.is_solved(mention)
            and any(map(_is_named, link.sides))
        ):
            return stated("the problem that is solved")
        finding = judge_in_setting(link)
        if clause and not link.is_new_name:
            self.met.add(clause)
        return finding

    def _read(self, comment: Comment) -> Iterator[tuple[Comment, Clause, Expectation]]:
        for clause in (each for each in comment.clauses if each.keyword == "expect" and not each.fault):
            try:
                expectations = read_expectation(clause, subjects(comment, self.stage))
            except (Malformed, LatexError) as error:
                self._fault(clause.span, f"this `expect` cannot be met: {error}")
                continue
            demands = [each for each in expectations if isinstance(each, Demand)]
            self.stage.asserted.update(mention for each in demands for mention in (each.mention, *each.conditions))
            yield from ((comment, clause, each) for each in expectations)

    def _expect(self, comment: Comment, clause: Clause, expected: Expectation) -> None:
        self.expecting.add(clause)
        if not isinstance(expected, Demand):
            side = Side(expected.mention, expected.side)
            if finding := Subject(side, self.stage).judge(expected):
                self._add(side.span, finding)
                self.met.add(clause)
        elif expected.mention.region.span == comment.span:
            self._own_claim(expected, comment)
            self.met.add(clause)
        else:
            self.demands[expected.mention] = expected, clause

    def _trusted(self, finding: Finding, offset: int) -> Finding:
        is_doubtful = finding.is_refuted and self.stage.is_broken(offset)
        return unchecked("it fails, but a comment on its setting could not be read") if is_doubtful else finding

    def _add(self, span: Span, finding: Finding) -> None:
        self.revision.extras.append(Extra(span, self._trusted(finding, span.start), ClaimKind.EXPECTATION))

    def _own_claim(self, demand: Demand, comment: Comment) -> None:
        """A formula in the comment itself. It counts only if it tests something that the card says."""
        mention, near = demand.mention, self.stage.neighbours(comment.span.start)
        for index, sign in enumerate(mention.signs):
            posed = Posed(Side(mention, index), sign, Side(mention, index + 1), is_first=False, is_last=True)
            span = posed.left.span.join(posed.right.span)
            link = LinkInSetting(posed, stated(""), self.stage, comment.span.start, demand, seeks_repair=False)
            finding = judge_in_setting(link) if is_evaluable(posed) else unchecked(f"`{sign}` is not evaluated here")
            formula = link.found.formula
            homes = [self.stage.homes[found] for found in formula.definitions]
            homes += [problem.mention for given, problem in self.stage.problems.items() if given in formula.givens]
            if finding is None or finding.verdict is Verdict.STATED:
                self._fault(span, "this expectation only repeats a definition or a condition")
            elif finding.verdict is Verdict.VERIFIED and not any(
                home in near if comment.is_on_card else home.number >= 0 for home in homes
            ):
                self._fault(span, "this expectation holds, but uses nothing that the text before it says")
            else:
                self._add(span, finding)
