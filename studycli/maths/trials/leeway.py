"""How far a link may be off because its numbers are rounded."""

import numpy as np

from studycli.latex.tree import Op
from studycli.maths.errors import Undefined
from studycli.maths.trials.results import Result, Status
from studycli.maths.trials.trial import Sample, Trial
from studycli.maths.values.arithmetic import Value
from studycli.maths.values.calculus import magnitude
from studycli.maths.values.evaluate import Evaluator
from studycli.maths.values.rounding import Literal, literal, rounded_literals, show

_RIGHT = "computed, and right to the digits shown"


def allow_rounding(result: Result) -> None:
    """Revise a result by the digits that its numbers show."""
    trial = result.trial
    if trial.link.sign not in ("=", "≈") or trial.modulus or (trial.link.sign == "=" and not result.failed):
        return
    sample = (result.failed or result.held)[0]
    side, exact = (trial.right, sample.left) if literal(trial.right) else (trial.left, sample.right)
    written = literal(side) if trial.is_closed else None
    if written and not isinstance(exact, np.ndarray) and not exact.imag and abs(exact) < 1e300:
        if trial.link.sign == "≈":
            _approximation(result, written, exact, is_power=side.op is Op.POWER)
        else:
            _equation(result, written, exact)
    if result.status in (Status.FAILS, Status.MIXED) and all(_within_rounding(trial, each) for each in result.failed):
        result.status, result.detail = Status.ROUGHLY, "holds only if its decimals are rounded"


def _approximation(result: Result, written: Literal, exact: Value, is_power: bool) -> None:
    value = float(exact.real)
    if written.rounds(value):
        result.status, result.detail = Status.HOLDS, _RIGHT
    elif result.held or written.rounds(value, coarsely=True):
        result.status, result.detail = Status.HOLDS, "computed, and close enough for an approximation"
        if not written.rounds(value, coarsely=True):
            result.remark = f"the exact value is {show(exact)}"
    elif is_power and 0.1 < value / written.value < 10:
        result.status, result.detail = Status.ROUGHLY, "holds only as an order of magnitude"


def _equation(result: Result, written: Literal, exact: Value) -> None:
    trial, value = result.trial, float(exact.real)
    # A whole number may stand for a quotient, or in scientific notation for a longer one.
    could_be_rounded = not (written.is_decimal or trial.is_numerical) and (written.unit > 1 or exact != int(exact.real))
    if written.is_decimal and written.rounds(value):
        runs_on = any(side.has(Op.DOTS) for side in trial.link.sides)
        if runs_on or abs(value - written.value) <= 0.5000001 * written.unit:
            result.status, result.detail = Status.HOLDS, _RIGHT
        else:
            result.status, result.detail = Status.ROUGHLY, f"holds only if {show(exact)} is cut short, not rounded"
    elif could_be_rounded and written.rounds(value, coarsely=True):
        result.status, result.detail = Status.ROUGHLY, f"holds only if {show(exact)} is rounded"


def _within_rounding(trial: Trial, sample: Sample) -> bool:
    """Whether the gap is no more than what a change in the last digit of each decimal would make."""
    slack = 0
    for node in rounded_literals(trial.left) + rounded_literals(trial.right):
        written = literal(node)
        assert written is not None
        nudged = {id(node): written.value + written.unit / 2}
        value = Evaluator(
            sample.point, trial.evaluator(sample.point, sample.is_precise).arithmetic, trial.budget, nudged
        )
        try:
            slack += magnitude(value(trial.left) - sample.left) + magnitude(value(trial.right) - sample.right)
        except (Undefined, OverflowError):
            continue
    return bool(slack) and magnitude(sample.left - sample.right) <= 1.01 * slack
