"""How far a link may be off because its numbers are rounded."""

import numpy as np

from studycli.latex.tree import Op
from studycli.maths.errors import Undefined
from studycli.maths.numbers import tolerances
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.numbers.calculus import magnitude
from studycli.maths.numbers.comparing import gap_between
from studycli.maths.numbers.decimals import Literal, literal, rounded_literals, show
from studycli.maths.terms import Term, TermOp, decimal
from studycli.maths.trial import Trial
from studycli.maths.worlds.outcome import Outcome, Sample, Status
from studycli.maths.worlds.precision import evaluator_for

# A value with so few digits is written out, and not rounded.
_ALWAYS_EXACT, _USUALLY_EXACT = 2, 3
# The numbers that a computer prints are right to about this share of their size.
_MACHINE_ERROR, _MACHINE_DIGITS = 1e-14, 15
_UNSEEN_ROUNDING = 0.002
_MEASURED_ROUNDING = 0.025
_RIGHT = "computed, and right to the digits shown"


def allow_rounding(outcome: Outcome) -> None:
    """Revise an outcome by the digits that its numbers show."""
    trial = outcome.trial
    if trial.link.sign not in ("=", "≈") or trial.modulus or (trial.link.sign == "=" and not outcome.failed):
        return
    sample = (outcome.failed or outcome.held)[0]
    side, exact = (trial.right, sample.left) if literal(trial.right) else (trial.left, sample.right)
    written = literal(side) if trial.is_closed else None
    if (
        TermOp.QUANTITY in trial.ops
        and trial.is_closed
        and outcome.failed
        and _is_right_measure(sample, written, exact)
    ):
        outcome.status, outcome.detail = Status.HOLDS, _RIGHT
    elif written and not isinstance(exact, np.ndarray) and not exact.imag and abs(exact) < 1e300:
        if trial.link.sign == "≈":
            _approximation(outcome, written, exact, is_power=side.op is Op.POWER)
        else:
            _equation(outcome, written, exact)
    elif outcome.holds and not all(_is_close(trial, each) for each in outcome.held[:3]):
        outcome.status, outcome.detail = Status.ROUGHLY, "holds to a few per cent, but not to the digits shown"
    if outcome.status in (Status.FAILS, Status.MIXED) and all(_within_rounding(trial, each) for each in outcome.failed):
        outcome.status, outcome.detail = Status.ROUGHLY, "holds only if its decimals are rounded"


def _is_right_measure(sample: Sample, written: Literal | None, exact: Value) -> bool:
    """A measured value is understood to be rounded, as long as that changes it by a few per cent at most."""
    gap, size = gap_between(sample.left, sample.right), magnitude(sample.left)
    is_rounded = written and not np.ndim(exact) and written.rounds(float(exact.real), coarsely=True)
    return bool(gap <= tolerances.INEXACT * size or (is_rounded and gap <= _MEASURED_ROUNDING * size))


def _is_close(trial: Trial, sample: Sample) -> bool:
    """Whether a `≈` with no lone number for a side is as close as its decimals, if it has any, lead one to expect."""
    gap, size = gap_between(sample.left, sample.right), magnitude(sample.left)
    if gap <= tolerances.INEXACT * size:
        return True
    return _within_rounding(trial, sample, 2) if trial.link.has_rounded_numbers else gap <= tolerances.CLOSE * size


def _approximation(outcome: Outcome, written: Literal, exact: Value, is_power: bool) -> None:
    value = float(exact.real)
    is_last_digit_off = abs(value - written.value) <= 1.0000001 * written.coarse_unit and outcome.held
    if written.rounds(value):
        outcome.status, outcome.detail = Status.HOLDS, _RIGHT
    elif is_last_digit_off or written.rounds(value, coarsely=True):
        outcome.status, outcome.detail = Status.HOLDS, "computed, and close enough for an approximation"
        if not written.rounds(value, coarsely=True):
            outcome.remark = f"the exact value is {show(exact)}"
    elif outcome.held:
        outcome.status, outcome.detail = Status.ROUGHLY, f"it is near {show(exact)}, but not to the digits shown"
    elif is_power and 0.1 < value / written.value < 10:
        outcome.status, outcome.detail = Status.ROUGHLY, "holds only as an order of magnitude"


def _equation(outcome: Outcome, written: Literal, exact: Value) -> None:
    trial, value = outcome.trial, float(exact.real)
    # A whole number may stand for a quotient, or in scientific notation for a longer one.
    could_be_rounded = not (written.is_decimal or trial.is_numerical) and (written.unit > 1 or exact != int(exact.real))
    digits = len(f"{abs(value):.11e}".partition("e")[0].replace(".", "").rstrip("0"))
    if written.is_decimal and written.rounds(value) and digits > _ALWAYS_EXACT:
        runs_on = any(side.has(Op.DOTS) for side in trial.link.sides)
        if not runs_on and (digits <= _USUALLY_EXACT or abs(written.value) < 9.5 * written.unit):
            outcome.status, outcome.detail = Status.ROUGHLY, f"holds only if {show(exact)} is rounded; write `≈`"
        elif runs_on or abs(value - written.value) <= 0.5000001 * written.unit:
            outcome.status, outcome.detail = Status.HOLDS, _RIGHT
        else:
            outcome.status, outcome.detail = Status.ROUGHLY, f"holds only if {show(exact)} is cut short, not rounded"
    elif could_be_rounded and written.rounds(value, coarsely=True):
        outcome.status, outcome.detail = Status.ROUGHLY, f"holds only if {show(exact)} is rounded"


def _within_rounding(trial: Trial, sample: Sample, halves: int = 1) -> bool:
    """Whether the gap is no more than a change of so many halves in the last digit of each decimal would make."""
    # Each step of a calculation with measured numbers may have been rounded, unseen.
    slack = _UNSEEN_ROUNDING * magnitude(sample.left) if halves == 1 and _is_measured(trial) else 0
    for node in rounded_literals(trial.left) + rounded_literals(trial.right):
        written = literal(node)
        assert written is not None
        change = max(written.unit * halves / 2, _MACHINE_ERROR * written.value * (len(node.text) > _MACHINE_DIGITS))
        nudged = _with_part(trial.relation, node, decimal(written.value + change))
        try:
            left, right = evaluator_for(trial, sample.point, sample.is_precise).each(*nudged.args)
            slack += magnitude(left - sample.left) + magnitude(right - sample.right)
        except (Undefined, OverflowError):
            continue
    return bool(slack) and magnitude(sample.left - sample.right) <= 1.01 * slack


def _is_measured(trial: Trial) -> bool:
    digits = (len(node.text.replace(".", "").lstrip("0")) for node in rounded_literals(trial.left))
    return trial.is_closed and max(digits, default=0) > 2 and bool(rounded_literals(trial.right))


def _with_part(term: Term, old: Term, new: Term) -> Term:
    """Replace a number where it is written, and not the equal ones elsewhere."""
    if term == old and term.span == old.span:
        return new
    return term.with_args(*(_with_part(arg, old, new) for arg in term.args)) if term.args else term
