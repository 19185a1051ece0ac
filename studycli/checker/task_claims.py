"""Judge what a card claims by answering a task."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from studycli.checker.findings import Finding, Verdict
from studycli.checker.forms import form_fault
from studycli.checker.givens.expecting import Expectations
from studycli.checker.judge import judge
from studycli.checker.links.in_context import LinkOfAnswer
from studycli.checker.links.plain import WORKING, PlainLink
from studycli.checker.rules.table import RULE
from studycli.checker.scope import Scope
from studycli.checker.solution_sets import completed, is_rounded, same_solutions
from studycli.checker.subjects import in_its_subject
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op
from studycli.maths.context import Context
from studycli.maths.names import refs_in
from studycli.maths.subjects.distributions import POSITIVE
from studycli.maths.worlds.outcome import Status
from studycli.prose.roles import Role
from studycli.prose.tasks.question import TaskAnswer

# A front that has one of these sets a sum to do, and is not just something that the back is about.
_SUMS = (*WORKING, Op.FUNCTION, Op.BARS, Op.FACTORIAL, Op.ADD, Op.DOT, Op.CROSS, Op.ROOT)


class TaskJudge:
    def __init__(self, scope: Scope, expectations: Expectations, usual: Callable[[PlainLink], Finding]) -> None:
        self.scope, self.expectations, self.usual = scope, expectations, usual

    def findings(self, answers: Sequence[TaskAnswer]) -> list[tuple[TaskAnswer, Finding]]:
        """None for a task that was only guessed at, if the guess is not borne out."""
        judged = [(each, self._finding(each)) for each in answers]
        found = [(answer, finding) for answer, finding in judged if finding]
        if any(answer.is_guess and not finding and not answer.fault_if_equal for answer, finding in judged):
            return []
        if found and all(finding.verdict is Verdict.VERIFIED for _, finding in found):
            answer, last = found[-1]
            if answer.solution:
                last = completed([each.solution for each in answers if each.solution], last)
                last = (
                    last if last.verdict is Verdict.VERIFIED else replace(last, reason=f"as the answer, {last.reason}")
                )
            elif answer.lack:
                last = RULE["other-solutions"].found(answer.lack)
            elif fault := form_fault(answer.given.statement) or _unevaluated(answer):
                last = replace(RULE["wrong-form"].found(fault), suspect=True)
            found[-1] = answer, last
        return found

    def _finding(self, answer: TaskAnswer) -> Finding | None:
        placed = PlainLink(answer.left, answer.sign, answer.right, False, True, answer.given.statement, self.scope)
        # The "find" of a front with no full stop does not make its answer a condition.
        placed.role = Role.PLAIN if placed.role.is_condition else placed.role
        if answer.solution_sets:
            finding = same_solutions(*answer.solution_sets)
        elif answer.fault_if_equal:
            is_equal = self._in_question(answer, placed).held
            return replace(RULE["other-solutions"].found(answer.fault_if_equal), suspect=True) if is_equal else None
        elif answer.is_certain or (answer.unknowns and answer.is_guess and answer.role.startswith("a solution")):
            finding = self._certain(answer, placed)
        else:
            with suppress(LatexError):  # The rules say that a side cannot be read.
                placed.context = _context(answer, placed) if answer.unknowns else placed.context
            finding = in_its_subject(placed, self.usual(placed), is_answer=True)
        if answer.is_guess and not _bears_out(answer, finding):
            return None
        if finding.is_refuted:
            finding = self._wrong(answer, placed, finding)
        finding = replace(finding, reason=f"as {answer.role}, {finding.reason}")
        is_plain = not (answer.solution or answer.solution_sets or answer.is_certain)
        return (self.expectations.in_setting(placed, finding) if is_plain else None) or finding

    def _in_question(self, answer: TaskAnswer, placed: PlainLink) -> LinkOfAnswer:
        where = placed.left, placed.sign, placed.right, False, True, placed.statement, self.scope
        return LinkOfAnswer(*where, _context(answer, placed))

    def _certain(self, answer: TaskAnswer, placed: PlainLink) -> Finding:
        link = self._in_question(answer, placed)
        if not link.held and any(each.status is Status.MIXED for each in link.failures()):
            # Its letters are for such things as lengths and rates.
            positive = {ref.key: POSITIVE for side in link.link.sides for ref in refs_in(side)}
            context = replace(link.context, declarations=positive | dict(link.context.declarations))
            link = LinkOfAnswer(link.left, link.sign, link.right, False, True, link.statement, self.scope, context)
        return judge(link) or RULE["not-evaluated"].found(
            str(link.tried[0].error or link.tried[0].detail or "it holds for some values only")
        )

    def _wrong(self, answer: TaskAnswer, placed: PlainLink, finding: Finding) -> Finding:
        if any(self.usual(replace(placed, left=rival)).verdict is Verdict.VERIFIED for rival in answer.rivals):
            return RULE["other-variable"].found()
        if answer.solution and is_rounded(answer.solution):
            return RULE["rounded-solution"].found()
        # It is no help to hear which other question the answer would have fitted.
        given = self.scope.prose.document.source.locate(answer.given.span)
        mends_answer = not answer.solution and finding.span and given[:2] <= finding.span[:2] < given[2:]
        return (
            finding
            if mends_answer and not answer.right.worked
            else replace(finding, repair=None, edit=None, span=given)
        )


def _context(answer: TaskAnswer, placed: PlainLink) -> Context:
    """Without what the card says that the unknowns are."""
    context = placed.context
    definitions = {name: own for name, own in context.definitions.items() if name not in answer.unknowns}
    return replace(context, definitions=definitions, declarations={**context.declarations, **answer.declared})


def _bears_out(answer: TaskAnswer, finding: Finding) -> bool:
    """Whether a finding shows that the task was rightly guessed. `x²` may as well be answered by its derivative."""
    if not finding.is_refuted:
        return finding.verdict is Verdict.VERIFIED or finding.code in ("needs-assumption", "nearly")
    asked = answer.left.tree
    is_sum = isinstance(asked, Node) and (asked.has(*WORKING) or (not refs_in(asked) and asked.has(*_SUMS)))
    is_slip = finding.code == "near-miss" or (finding.repair is not None and finding.code == "rewriting")
    if finding.code == "breaks-law" and finding.repair:
        return True
    return not answer.left.worked and (finding.code in ("breaks-law", "units") or is_sum or is_slip)


def _unevaluated(answer: TaskAnswer) -> str | None:
    last = answer.given.statement.trees[-1]
    return "it is not worked out" if last and last.has(Op.INTEGRAL, Op.LIMIT, Op.DERIVATIVE) else None
