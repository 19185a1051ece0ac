"""Judge links in the settings that comments give, and add the claims that `expect` comments make."""

from collections.abc import Iterator
from typing import NamedTuple

from studycli.checker.findings import ClaimKind, Finding, Verdict
from studycli.checker.givens.comments import Clause, Comment
from studycli.checker.givens.expectations import Expectation, read_expectation, subjects_of
from studycli.checker.givens.properties import judge_property
from studycli.checker.judge import judge
from studycli.checker.links.in_setting import LinkInSetting
from studycli.checker.links.plain import PlainLink
from studycli.checker.rules.rule import Phase
from studycli.checker.rules.table import RULE
from studycli.checker.scope import Scope
from studycli.latex.tokens import LatexError
from studycli.maths.formula import Basis
from studycli.prose.logic import Demand, Malformed
from studycli.prose.problems import WrittenProblem, problem_in
from studycli.prose.sentences import Side, Statement
from studycli.source import Span


class CommentClaim(NamedTuple):
    span: Span
    finding: Finding
    kind: ClaimKind


class Expectations:
    """All that a document's comments expect. Without `seeks_repairs`, some failures are unchecked, not refuted."""

    def __init__(self, scope: Scope, seeks_repairs: bool) -> None:
        self._scope, self._givens, self._seeks_repairs = scope, scope.givens, seeks_repairs
        self._claims: list[CommentClaim] = []
        # The clauses that have covered a formula.
        self._met: set[Clause] = set()
        # The statements whose definitions a verified link has used.
        self.tested_by_setting: set[Statement] = set()
        self._expected = [each for comment in self._givens.comments for each in self._read(comment)]
        self._demands = {
            each.statement: (each, clause)
            for comment, clause, each in self._expected
            if isinstance(each, Demand) and each.statement.region.span != comment.span
        }
        self._cases = {condition for demand, _ in self._demands.values() for condition in demand.conditions}
        problems = filter(None, map(problem_in, scope.prose.statements if self._givens.comments else ()))
        self._constraints = {each for problem in problems if self._is_posed(problem) for each in problem.constraints}

    def _read(self, comment: Comment) -> Iterator[tuple[Comment, Clause, Expectation]]:
        for clause in (each for each in comment.clauses if each.keyword == "expect" and not each.fault):
            try:
                expectations = read_expectation(clause, subjects_of(comment, self._scope))
            except (Malformed, LatexError) as error:
                self._fault(clause.span, f"this `expect` cannot be met: {error}")
                continue
            demands = [each for each in expectations if isinstance(each, Demand)]
            self._scope.asserted.update(
                statement for each in demands for statement in (each.statement, *each.conditions)
            )
            yield from ((comment, clause, each) for each in expectations)

    def _is_posed(self, problem: WrittenProblem) -> bool:
        return (
            bool(self._givens.setting(problem.statement.chain.span.start).givens.all)
            or problem.statement in self._demands
        )

    def in_setting(self, link: PlainLink, usual: Finding) -> Finding | None:
        """The finding on a visible link in its setting. None if the usual one stands."""
        if not self._givens.comments:
            return None
        statement = link.statement
        demand, clause = self._demands.get(statement, (None, None))
        placed = LinkInSetting(
            *(link.left, link.sign, link.right, link.is_first, link.is_last, statement, link.scope),
            offset=statement.chain.span.start,
            usual=usual.verdict,
            demand=demand,
            is_constraint=statement in self._constraints,
            is_case=statement in self._cases,
            seeks_repair=self._seeks_repairs,
        )
        finding = judge(placed)
        if finding and finding.verdict is Verdict.VERIFIED:
            homes = self._scope.homes
            self.tested_by_setting.update(homes[each] for each in placed.outcome.basis.definitions if each in homes)
        if clause and not (finding and Phase.FORM in RULE[finding.code].phases) and placed.tried:
            self._met.add(clause)
        is_by_laws = usual.code in ("law", "breaks-law", "units", "answers", "wrong-answer")
        return None if is_by_laws and finding and finding.verdict in (Verdict.STATED, Verdict.UNCHECKED) else finding

    def claims(self, focus: Span | None) -> list[CommentClaim]:
        """The claims of the comments themselves, and their faults. Ask once the visible links are judged."""
        wanted = [each for each in self._expected if not focus or focus.holds(each[0].span.start)]
        for comment, clause, expected in wanted:
            if isinstance(expected, Demand):
                if expected.statement.region.span == comment.span:
                    self._own_claim(expected, comment)
                    self._met.add(clause)
            elif finding := judge_property(expected, self._scope):
                self._claims.append(
                    CommentClaim(Side(expected.statement, expected.side).span, finding, ClaimKind.EXPECTATION)
                )
                self._met.add(clause)
        unmet = sorted(clause.span for clause in {clause for _, clause, _ in wanted} - self._met)
        idle = [(span, "this expectation covers no formula of the kind that it tests") for span in unmet]
        for span, message in (*self._givens.faults, *idle, *(() if focus else self._givens.idle_and_unsatisfiable())):
            self._fault(span, message)
        return self._claims

    def _fault(self, span: Span, message: str) -> None:
        self._claims.append(CommentClaim(span, RULE["faulty-comment"].found(message), ClaimKind.COMMENT))

    def _own_claim(self, demand: Demand, comment: Comment) -> None:
        """Judge a formula in the comment itself. It counts only if it tests something that the card says."""
        statement, scope = demand.statement, self._scope
        for index, sign in enumerate(statement.signs):
            left, right = Side(statement, index), Side(statement, index + 1)
            placed = LinkInSetting(left, sign, right, False, True, statement, scope, comment.span.start, demand=demand)
            span = left.span.join(right.span)
            finding = (
                judge(placed) if placed.is_evaluable else RULE["not-evaluated"].found(f"`{sign}` is not evaluated here")
            )
            if finding is None or finding.verdict is Verdict.STATED:
                self._fault(span, "this expectation only repeats a definition or a condition")
            elif finding.verdict is Verdict.VERIFIED and not self._uses_text(placed.outcome.basis, comment):
                self._fault(span, "this expectation holds, but uses nothing that the text before it says")
            else:
                self._claims.append(CommentClaim(span, finding, ClaimKind.EXPECTATION))

    def _uses_text(self, basis: Basis, comment: Comment) -> bool:
        homes = [self._scope.homes[found] for found in basis.definitions if found in self._scope.homes]
        homes += [problem.statement for given, problem in self._givens.problems.items() if given in basis.givens]
        near = self._scope.prose.neighbours(comment.span.start)
        return any(home in near if comment.is_on_card else home.number >= 0 for home in homes)
