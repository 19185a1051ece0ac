"""The verdict on one link. Verifying needs no cue; refuting needs evidence, and no excuse."""

from collections.abc import Iterator
from dataclasses import replace

from studycli.check import cues, findings
from studycli.check.algebras import other_algebra
from studycli.check.attempts import Attempt, attempt, attempts
from studycli.check.case import Case
from studycli.check.claims import Finding, stated, unchecked
from studycli.check.cues import Role
from studycli.check.excuses import excuse
from studycli.check.premises import consequence
from studycli.check.refutation import misshapen, refutation
from studycli.check.vacuity import vacuity
from studycli.latex.notation import ORDERS
from studycli.latex.parser import LATER_TERMS
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Op
from studycli.maths.conventions import CONSTANTS, SPECIAL_FUNCTIONS
from studycli.maths.errors import BREAKDOWNS, Clash, broken_down
from studycli.maths.meaning.calls import GROWTH
from studycli.maths.meaning.model import OBJECTIVE
from studycli.maths.names import reference, references, wholes
from studycli.maths.trials.results import Result, Status
from studycli.maths.trials.trial import Link
from studycli.maths.values.arithmetic import NOT_REAL
from studycli.maths.values.calculus import DIVERGES
from studycli.maths.values.rounding import literal


def judge(case: Case) -> Finding:
    """No one formula may stop the others from being checked."""
    try:
        return _verdict(case)
    except LatexError as error:
        return unchecked(error.message, error.span)
    except BREAKDOWNS as error:
        return unchecked(broken_down(error))


def _verdict(case: Case) -> Finding:
    if finding := _at_a_glance(case):
        return finding
    if _defines_anew(case):
        return _new_definition(case)
    tried = []
    for each in _hopeful_attempts(case):
        if each.result and each.status is Status.HOLDS:
            return _holds(case, each.result)
        tried.append(each)
    # The usual reading goes first again, with its definitions.
    tried.sort(key=lambda each: each.context is not case.context)
    if finding := refutation(case, tried):
        return _unless_excused(case, finding, tried) if finding.is_refuted else consequence(case) or finding
    return (any(each.result for each in tried) and consequence(case)) or _not_shown(case, tried)


def _at_a_glance(case: Case) -> Finding | None:
    left, right = case.link.sides
    is_order = case.link.sign in ORDERS + "≠"
    if left == right and case.link.sign == "=":
        return stated("the sides are the same")
    if Op.LIST in (left.op, right.op):
        return stated("a condition" if is_order else "a list of values")
    if is_order and case.is_condition and references(left) + references(right):
        return stated("a condition")
    is_simple = all(reference(side) or literal(side) for side in (left, right))
    if is_simple and (reference(left) or reference(right)) and not case.gives_constant:
        return stated("a condition" if is_order else "an assignment")
    return None


def _defines_anew(case: Case) -> bool:
    if case.head is None or case.role is Role.GIVEN:
        return case.head is not None
    name = case.head.name
    is_known = name in (*SPECIAL_FUNCTIONS, *CONSTANTS) or not case.context.definitions.keys().isdisjoint(wholes(name))
    return not is_known and all(ref.name != name for ref in references(case.link.right))


def _new_definition(case: Case) -> Finding:
    """There is nothing to compare it with, but declared shapes must fit."""

    def right_side(reading: Reading) -> Link:
        link = case.parse(reading)
        return replace(link, left=link.right)

    right = case.link.right
    if right.has(Op.PRODUCT) and any(case.context.declared(ref).sizes[1:] for ref in references(right)):
        alone = replace(case, parse=right_side)
        tried = attempt(right_side, case.context, patience=1)
        if isinstance(tried.outcome, Clash) and (finding := misshapen(alone, tried, tried.outcome)):
            return _unless_excused(alone, finding, [tried])
    return consequence(case) or stated("a definition" if case.link.sign == "=" else "an approximation")


def _hopeful_attempts(case: Case) -> Iterator[Attempt]:
    names = {ref.name for side in case.link.sides for ref in references(side)}
    if not case.head and any(case.context.definitions.get(name.rstrip("′")) for name in names):
        # What holds without the definitions is verified outright, so that goes first.
        yield attempt(case.parse, case.context.without_definitions(), patience=1)
    others = attempts(case.parse, case.context, likely_only=True)
    usual = next(others)
    yield usual
    trial = usual.result and usual.result.trial
    is_settled = usual.is_over_budget or (usual.status is Status.MIXED and trial and trial.is_numerical)
    if not is_settled and (not trial or len(trial.one_sided) <= 2 + bool(trial.definitions)):
        yield from others


def _holds(case: Case, result: Result) -> Finding:
    if result.undefined and result.gap in (NOT_REAL, DIVERGES) and case.is_for_all(result.trial):
        return unchecked(f"it is said of all values, but for some {result.gap}")
    if finding := vacuity(case, result.trial):
        return finding
    return unchecked(reason) if (reason := other_algebra(case, result.trial)) else findings.verified(result)


def _unless_excused(case: Case, finding: Finding, tried: list[Attempt]) -> Finding:
    if cues.is_denied(case.mention) or case.scope.passages.is_struck_out(case.mention):
        return stated("asked about, or shown as a mistake; it does not hold")
    is_clash = not any(each.result for each in tried)
    for other in attempts(case.parse, case.context, likely_only=False, made=tried):
        if other.result and other.status is Status.HOLDS and other.reading.likely and not is_clash:
            return _holds(case, other.result)
        if _overreaches(case, other):
            continue
        fits = is_clash and other.status in (Status.FAILS, Status.MIXED, Status.UNRELATED)
        if other.reading.picks and (other.status in (Status.HOLDS, Status.ROUGHLY) or fits):
            return unchecked(f"it can only hold with {' and '.join(other.reading.notes)}")
    reason = excuse(case, tried)
    return finding if reason is None else consequence(case) or unchecked(reason)


def _overreaches(case: Case, other: Attempt) -> bool:
    """People do write `Σ 2i - 1` for Σ (2i - 1), but not `= Σ x_i² - m²` for a result with n m² in it."""
    is_wide = any(kind is LATER_TERMS for kind, _ in other.reading.picks)
    right = case.link.right
    return (
        is_wide
        and other.link is not None
        and other.link.left == case.link.left
        and bool(references(right.args[-1] if right.args else right))
    )


def _not_shown(case: Case, tried: list[Attempt]) -> Finding:
    """Say why a link is neither verified nor refuted."""
    link = case.link
    result = next((each.result for each in tried if each.result), None)
    if over := next((each for each in tried if each.is_over_budget), None):
        return case.undecided(str(over.outcome))
    if result is None:
        reason = str(tried[0].outcome)
        if isinstance(tried[0].outcome, Clash):
            reason = f"the shapes do not fit as they were read: {reason}"
        return stated(reason) if reason == GROWTH else case.undecided(reason)
    if result.status is Status.UNDEFINED:
        return case.undecided(result.detail)
    if link.sign == "≈":
        return unchecked(findings.NO_RANGE)
    if link.sign == OBJECTIVE:
        return unchecked("it is not the earlier objective rewritten; it may rest on a constraint")
    if result.trial.has_open_function and not literal(link.right):
        return case.undecided("it depends on a function or operator that the notes do not define")
    if result.trial.is_closed or not (case.is_first or literal(link.right) or reference(link.right)):
        return case.undecided("it does not hold for all values; it may rest on something said elsewhere")
    return stated("a definition" if case.head else "an equation or condition: nothing shows that it should always hold")
