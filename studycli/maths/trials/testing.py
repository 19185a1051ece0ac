"""Test a trial at many points, and say whether it holds, fails or does both."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice

import numpy as np

from studycli.latex.notation import ORDERS
from studycli.latex.tree import Op, number
from studycli.maths.errors import DIVIDES_BY_ZERO, OverBudget, Undefined
from studycli.maths.trials import points, tolerances
from studycli.maths.trials.comparing import gap_between
from studycli.maths.trials.leeway import allow_rounding
from studycli.maths.trials.points import Regime
from studycli.maths.trials.results import Result, Status
from studycli.maths.trials.trial import Agreement, Sample, Trial
from studycli.maths.values.calculus import magnitude
from studycli.maths.values.rounding import literal

_USUAL = (points.POSITIVE, points.NEGATIVE, points.LARGE, points.SMALL, points.SIGNED, points.SMALL_SIGNED)
_EXTREME = (points.WIDE, points.TINY, points.VAST)
MIN_POINTS = 3
# How many points to test: of a smooth equation, of one with pieces or whole numbers, and of an inequality.
SMOOTH_POINTS, PIECEWISE_POINTS, ORDER_POINTS = 7, 11, 36
# The same with calculus in it, where a point costs far more.
NUMERICAL_POINTS, NUMERICAL_ORDER_POINTS = 4, 12
# How many to draw at most, since some have no value: for an equation, an inequality, and each with calculus.
DRAWS, ORDER_DRAWS, NUMERICAL_DRAWS, NUMERICAL_ORDER_DRAWS = 28, 72, 18, 32
# A link is given up if this many points have no value. The second is for one that is costly, or only glanced at.
UNDEFINED_POINTS, FEW_UNDEFINED_POINTS = 9, 4
PATIENCE, COSTLY_PATIENCE = 5, 2
# The walk downhill on an inequality: how many steps, in how many symbols at most, and to how many decimals.
DESCENT_STEPS, DESCENT_SYMBOLS, DESCENT_DECIMALS = 24, 4, 4
# Its first stride, and the factor on that after a step that gains and one that does not.
_STRIDE, _LONGER, _SHORTER = 2.0, 1.2, 0.75
# Up to this size of its symbols, an integral in floats is trusted not to cancel.
_MODERATE = 5
# The usual points pass smaller numbers than these anyway, and floats cannot step past larger ones.
_AWKWARD_FROM, _AWKWARD_TO = 5, 1e15
# Past this much work, the fewest points that will do are tested.
COSTLY = 8000
# A link that holds at its first point earns more work, since it is likely to repay it.
BONUS = 150_000


def run(trial: Trial, patience: int = PATIENCE) -> Result:
    """`patience` is how many counterexamples to collect before giving up on a link that never holds."""
    result = Result(trial)
    is_order = trial.link.sign in ORDERS + "≠"
    wanted, regimes = _plan(trial, is_order)
    enough, spent = wanted // 2 if is_order and wanted > 1 else min(wanted, MIN_POINTS), 0
    for seed, regime in enumerate(regimes):
        try:
            before = trial.budget.left
            _try_point(result, seed, regime)
            spent += before - trial.budget.left
            if result.held and seed == 0:
                trial.budget.extend(BONUS)
        except OverBudget:
            if len(result.held) + len(result.failed) < enough and not result.failed:
                raise
            break
        tested, is_costly = len(result.held) + len(result.failed), spent > COSTLY
        wanted_failures = min(patience, COSTLY_PATIENCE) if is_costly else patience
        never_holds = not result.held and len(result.failed) >= wanted_failures
        is_hasty = is_costly or patience < PATIENCE
        is_undefined = not tested and seed + 1 >= (FEW_UNDEFINED_POINTS if is_hasty else UNDEFINED_POINTS)
        if tested >= (enough if is_costly else wanted) or never_holds or is_undefined:
            break
        if result.held and result.failed and tested >= patience + 1:
            break
    if not result.failed and len(result.held) >= enough and not trial.is_closed and not trial.is_numerical:
        with suppress(OverBudget):
            for seed, regime in enumerate(_awkward(trial, is_order), len(regimes)):
                _try_point(result, seed, regime, counts_undefined=False)
            if is_order and not result.failed:
                _descend(result)
    if result.failed:
        # Two sides that vanish together by chance are no sign of a range in which the link holds.
        if not is_order and number(0) not in trial.link.sides:
            result.held = [sample for sample in result.held if np.any(sample.left)]
        result.status = Status.MIXED if result.held else Status.FAILS
        allow_rounding(result)
    elif len(result.held) >= enough and not _divides_by_noise(result):
        result.status = Status.HOLDS
        result.detail = "computed" if trial.is_closed else f"tested at {len(result.held)} points"
        allow_rounding(result)
    else:
        result.detail = result.gap or "too few points were found at which both sides are defined"
    return result


def _divides_by_noise(result: Result) -> bool:
    """What is 0 at some points may be 0 at all, but for rounding. Then a value does not survive higher precision."""
    if result.gap != DIVIDES_BY_ZERO:
        return False
    rough = result.held[0]
    try:
        drift = gap_between(result.trial.confirm(rough).left, rough.left)
    except (Undefined, OverBudget) as error:
        return isinstance(error, Undefined)
    return bool(drift > tolerances.IN_DOUBT * max(1, magnitude(rough.left)))


def _plan(trial: Trial, is_order: bool) -> tuple[int, list[Regime]]:
    """How many points to test, and from which regimes to draw them."""
    if trial.is_closed:
        return 1, [points.POSITIVE]
    if trial.is_numerical and is_order:
        return NUMERICAL_ORDER_POINTS, _in_turn(_USUAL, NUMERICAL_ORDER_DRAWS)
    if trial.is_numerical:
        return NUMERICAL_POINTS, _in_turn(_USUAL, NUMERICAL_DRAWS)
    if is_order:
        return ORDER_POINTS, _in_turn(_USUAL + _EXTREME, ORDER_DRAWS)
    is_piecewise = trial.ops & {Op.BARS, Op.CASES, Op.FUNCTION, Op.ROOT}
    has_integers = any(slot.is_integer or slot.declared.values for slot in trial.model.slots)
    return PIECEWISE_POINTS if is_piecewise or has_integers else SMOOTH_POINTS, _in_turn((*_USUAL, points.WIDE), DRAWS)


def _in_turn(regimes: tuple[Regime, ...], count: int) -> list[Regime]:
    return list(islice(cycle(regimes), count))


def _awkward(trial: Trial, is_order: bool) -> Iterator[Regime]:
    """Ties for a strict inequality, branch cuts, and values past the link's own numbers, where a case may begin."""
    if trial.has_complex_symbols and trial.ops & {Op.FUNCTION, Op.ROOT, Op.POWER}:
        yield from (points.ABOVE_CUT, points.ASTRIDE_CUT)
    if trial.link.sign in "<>":
        yield from (points.ZERO, points.ONE)
    if is_order or trial.is_complex or trial.ops & {Op.BARS, Op.CASES, Op.FUNCTION, Op.MODULO, Op.SUM}:
        written = filter(None, (literal(node) for side in (trial.left, trial.right) for node in side.walk()))
        for size in sorted({abs(each.value) for each in written if _AWKWARD_FROM < abs(each.value) < _AWKWARD_TO})[-2:]:
            yield from (Regime("large", size, size), Regime("large", size, 4 * size))


def _descend(result: Result) -> None:
    """An inequality can fail in a narrow place, so walk downhill from the point where it is tightest."""

    def margin(sample: Sample) -> float:
        return float(np.min(np.abs(sample.left - sample.right)))

    best, step = min(result.held, key=margin), _STRIDE
    keys = [key for key, value in best.point.values.items() if isinstance(value, float)]
    if not keys or len(keys) > DESCENT_SYMBOLS or result.trial.conditions:
        return
    for turn in range(DESCENT_STEPS):
        key, start = keys[turn % len(keys)], best
        for direction in (1, -1):
            with suppress(Undefined):
                sample = result.trial.sample(
                    start.point.with_value(key, round(start.point.values[key] + direction * step, DESCENT_DECIMALS))
                )
                if sample.agreement is Agreement.FAILS and margin(sample) > tolerances.ORDER_IN_DOUBT:
                    result.failed.append(sample)
                    return
                best = min(best, sample, key=margin)
        step *= _SHORTER if best is start else _LONGER


def _try_point(result: Result, seed: int, regime: Regime, counts_undefined: bool = True) -> None:
    point = None
    try:
        point = result.trial.point(seed, regime)
        sample = result.trial.sample(point)
        # Among points that agree, a lone mismatch is more likely cancellation than a counterexample.
        is_lone = sample.agreement is Agreement.FAILS and result.held and not result.failed
        if is_lone and not (Op.INTEGRAL in result.trial.ops and regime.high < _MODERATE):
            sample = result.trial.confirm(sample)
    except Undefined as reason:
        result.gap = result.gap or str(reason)
        result.undefined += [point] if point and counts_undefined else []
        return
    if sample.agreement is not Agreement.UNSURE:
        (result.held if sample.agreement is Agreement.HOLDS else result.failed).append(sample)
