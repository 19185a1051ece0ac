"""Settle exactly what has held at points, where that is cheap."""

from contextlib import suppress

from studycli.latex.tree import Op
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.meaning.model import OBJECTIVE
from studycli.maths.trials.leeway import allow_rounding
from studycli.maths.trials.results import Result, Status
from studycli.maths.trials.trial import Agreement, Sample, Trial
from studycli.maths.values import exact

_PROVABLE = {Op.RELATION, Op.NUMBER, Op.VARIABLE, Op.CONSTANT, Op.ADD, Op.NEGATE, Op.PRODUCT, Op.DOT, Op.CROSS}
_PROVABLE |= {Op.DIVIDE, Op.POWER, Op.UNIT}


def prove(result: Result) -> None:
    """It can overturn a numerical match."""
    trial = result.trial
    restricted = any(slot.declared.values or trial.model.ranks[slot.key] for slot in trial.model.slots)
    if trial.link.sign not in ("=", OBJECTIVE) or result.failed or trial.modulus or trial.is_numerical:
        return
    sample = result.held[0]
    if trial.is_closed and isinstance(sample.left, int) and isinstance(sample.right, int):
        result.detail = "proved exactly"
    elif (trial.is_closed and Op.MATRIX not in trial.ops) or (trial.ops <= _PROVABLE and not restricted):
        is_equal = None if trial.conditions else _is_equal(trial)
        if is_equal:
            result.detail = "proved exactly"
        elif is_equal is False:
            value = trial.evaluator(sample.point, is_precise=True)
            result.failed = [Sample(sample.point, value(trial.left), value(trial.right), Agreement.FAILS, True)]
            result.status, result.held = Status.FAILS, []
            allow_rounding(result)


def _is_equal(trial: Trial) -> bool | None:
    with suppress(Undecided, Undefined, OverflowError):
        with suppress(Undecided, Undefined):
            return exact.is_equal(trial.left, trial.right, trial.model)
        if trial.is_closed or not _has_unknown_exponent(trial):
            from studycli.maths.values import symbolic  # Loading sympy takes longer than most checks do.

            return symbolic.is_equal(trial.left, trial.right, trial.model)
    return None


def _has_unknown_exponent(trial: Trial) -> bool:
    powers = (node for side in (trial.left, trial.right) for node in side.walk() if node.op is Op.POWER)
    return any(power.args[1].has(Op.VARIABLE) for power in powers)
