"""Look for grounds to refute a link that did not hold. Excuses are heard afterwards."""

from dataclasses import replace

from studycli.check import evidence, findings
from studycli.check.attempts import Attempt, attempt, thoroughly
from studycli.check.case import Case
from studycli.check.claims import Finding, unchecked
from studycli.check.cues import Role
from studycli.check.scope import ADJACENT, NEAR, WITHIN_REACH, letters
from studycli.latex.notation import CONVERSES, ORDERS
from studycli.latex.parser import FIRST_TERM
from studycli.latex.tree import Op
from studycli.maths.conventions import COUNTING_LETTERS
from studycli.maths.errors import DIVIDES_BY_ZERO, NO_VALUE, Clash
from studycli.maths.meaning.model import OBJECTIVE
from studycli.maths.names import INDEX_LETTERS
from studycli.maths.repair import find_repair
from studycli.maths.trials import points
from studycli.maths.trials.results import Result, Status
from studycli.maths.trials.trial import Trial
from studycli.maths.values.arithmetic import NOT_REAL
from studycli.maths.values.calculus import DIVERGES
from studycli.maths.values.rounding import literal

_SYMBOL_KINDS = ("symbol", "index", "bound", "factor", "term", "lost term", "lost factor")


def refutation(case: Case, tried: list[Attempt]) -> Finding | None:
    """A refutation, or the finding that the link is right in part, or None."""
    evaluated = [each for each in tried if each.result]
    if any(each.is_over_budget for each in tried):
        return None
    if not evaluated:
        return misshapen(case, tried[0], tried[0].outcome) if isinstance(tried[0].outcome, Clash) else None
    # The first reading with a value, the same without definitions, and the same with a sum cut short.
    others = [each for each in evaluated[1:] if {kind for kind, _ in each.reading.picks} <= {FIRST_TERM}]
    for each in (evaluated[0], *others):
        if each.result and _is_worth_pursuing(case, each.result):
            thorough = thoroughly(each.result)
            if finding := thorough and _from_result(case, thorough):
                return finding
    return None


def _is_worth_pursuing(case: Case, result: Result) -> bool:
    trial = result.trial
    if result.status in (Status.UNRELATED, Status.ROUGHLY):
        return result.status is Status.ROUGHLY
    if case.is_condition and not trial.is_closed:
        return False
    if case.head:
        # A name is often simply defined anew, unless the text says that it is being rewritten.
        is_its_own = bool(trial.definitions) and trial.definitions[0].target.name == case.head.name
        if not (is_its_own and case.role is Role.CONCLUDED and case.reach(trial) <= NEAR):
            return False
    # A definition of p(y | x) or E[X] is a fact about one use, and no rule for all the others.
    if trial.definitions and trial.has_open_function and Op.DERIVATIVE not in trial.ops:
        return False
    is_derivative = trial.link.left.op is Op.DERIVATIVE and trial.symbols[1] < trial.symbols[0]
    return case.reach(trial) <= WITHIN_REACH and (is_derivative or evidence.could_be_near_miss(trial))


def _from_result(case: Case, result: Result) -> Finding | None:
    if result.status is Status.ROUGHLY:
        return unchecked(result.detail)
    if result.status is Status.UNDEFINED:
        return _never_defined(case, result)
    if not result.failed:
        return None
    if case.link.sign in ORDERS + "≠" and not result.trial.is_closed:
        return _false_inequality(case, result)
    if result.status is Status.MIXED and case.is_for_all(result.trial) and not result.trial.guesses:
        return findings.refuted(result, None)
    if result.status is Status.MIXED and (where := _missing_assumption(result)):
        # A series that is cut short holds wherever its later terms are too small to see.
        repair = find_repair(result.trial, kinds=("bound",)) if Op.SUM in result.trial.ops else None
        if repair and not repair.is_trivial:
            return findings.refuted(result, repair)
        return case.undecided(f"holds only for some values, such as {where}; say so if that is meant")
    return _false(case, result)


def _missing_assumption(result: Result) -> str | None:
    """The range in which a link holds, if it holds in one. A few whole numbers that fit are no such range."""
    counts = any(slot.is_integer for slot in result.trial.model.slots)
    if counts and not all(sample.point.regime.negative for sample in result.failed):
        return None
    regimes = [sample.point.regime for sample in result.held]
    if result.trial.has_complex_symbols and points.POSITIVE in regimes:
        return "when its symbols are near the positive real axis"
    return f"when its symbols are {(points.POSITIVE if points.POSITIVE in regimes else regimes[0]).name}"


def _false(case: Case, result: Result) -> Finding | None:
    trial, link = result.trial, result.trial.link
    is_asserted = evidence.is_asserted(case, result)
    if not is_asserted and not _may_be_slip(case, trial):
        return None
    # For plain arithmetic the right value says more than an edit that happens to fit.
    is_plain = trial.is_closed and any(map(literal, link.sides)) and not trial.definitions and not trial.guesses
    repair = None
    if not is_plain:
        # If a symbol is on one side only, only an edit that adds or removes one can help.
        kinds = _SYMBOL_KINDS if trial.one_sided - INDEX_LETTERS and not (is_asserted or case.is_first) else ()
        repair = find_repair(
            trial, result, lambda found: is_asserted or evidence.is_near_miss(case, found, trial), kinds
        )
    if is_asserted or (repair and evidence.is_near_miss(case, repair, trial)):
        return findings.refuted(result, repair)
    return None


def _may_be_slip(case: Case, trial: Trial) -> bool:
    if trial.is_closed:
        return bool(trial.guesses) and not case.is_condition and evidence.rests_on_nearby(case, trial)
    if trial.has_open_function and not (case.is_first or trial.has_same_calls):
        return False  # Within a derivation, such a step uses a property of the function.
    return case.link.sign != "≈" or case.link.has_rounded_numbers


def _never_defined(case: Case, result: Result) -> Finding | None:
    """A side that has no value anywhere is a slip, if one edit turns the link into an identity."""
    trial = result.trial
    is_sure = result.detail == DIVERGES or (result.detail == NOT_REAL and case.in_chain and not trial.is_closed)
    is_sure |= Op.SUM in trial.ops and result.detail in (NO_VALUE, DIVIDES_BY_ZERO)
    if not is_sure or result.held or Op.INFINITY in (side.op for side in trial.link.sides):
        return None
    if trial.one_sided or case.link.sign != "=" or case.reach(trial) > ADJACENT:
        return None
    repair = find_repair(trial, kinds=("bound", "index", "sign", "symbol", "exponent"))
    return findings.undefined(result, repair) if repair and not repair.is_trivial else None


def _false_inequality(case: Case, result: Result) -> Finding | None:
    """It is a slip if it is always the other way round, or is a step that no positive values bear out."""
    trial, link = result.trial, result.trial.link
    is_for_all = case.is_for_all(trial) and not trial.guesses
    if link.sign == "≠" or trial.definitions or (trial.one_sided and not is_for_all) or not trial.has_same_calls:
        return None
    converse = CONVERSES[link.sign]
    if attempt(lambda _: replace(link, sign=converse), trial.context).status is Status.HOLDS:
        finding = findings.refuted(result, None)
        return finding and replace(finding, repair=f"holds with `{converse}` in place of `{link.sign}`")
    is_step = case.in_chain and not (trial.has_data or trial.has_open_function or trial.guesses)
    # A step about a count may hold only from some size on.
    is_step &= COUNTING_LETTERS.isdisjoint(trial.symbols[0])
    fails_if_positive = len(result.failed) >= 3 and all(sample.point.regime.negative for sample in result.held)
    return findings.refuted(result, None) if is_for_all or (is_step and fails_if_positive) else None


def misshapen(case: Case, tried: Attempt, clash: Clash) -> Finding | None:
    """Shapes are enough if they were declared, or belong to an objective. Otherwise a repair must bear them out."""
    link = case.link
    if clash.node.op is not Op.RELATION and not any(side.span.holds(clash.node.span.start) for side in link.sides):
        return None  # It lies in a definition, and is reported there.
    repair = None
    has_blocks = link.left.has(Op.MATRIX)
    is_alike = len(letters([link.left]) ^ letters([link.right])) <= (3 if link.left.size < 12 or has_blocks else 1)
    if (clash.certain or is_alike) and not (case.head or case.is_condition or link.left == link.right):
        repair = find_repair(tried, kinds=("transpose", "order", *["symbol"] * has_blocks))
    is_sure = clash.certain and (clash.declared or link.sign == OBJECTIVE or repair is not None)
    return findings.misshapen(clash, link, repair) if is_sure or (repair and not repair.is_trivial) else None
