"""Test a trial at many points, and say whether it holds, fails or does both."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice

import numpy as np

from studycli.latex.notation import ORDERS
from studycli.latex.tree import Op, number
from studycli.maths import points
from studycli.maths.errors import OverBudget, Undefined
from studycli.maths.leeway import allow_rounding
from studycli.maths.model import OBJECTIVE
from studycli.maths.points import Regime
from studycli.maths.results import Result, Status
from studycli.maths.rounding import literal
from studycli.maths.trial import Agreement, Sample, Trial

_USUAL = (points.POSITIVE, points.NEGATIVE, points.LARGE, points.SMALL, points.SIGNED, points.SMALL_SIGNED)
_EXTREME = (points.WIDE, points.TINY, points.VAST)
MIN_POINTS = 3
PATIENCE = 5
DESCENT_STEPS = 24
# Past this much work, the fewest points that will do are tested.
COSTLY = 8000
# A link that holds at its first point earns more work, since it is likely to repay it.
BONUS = 150_000
_PROVABLE = {Op.RELATION, Op.NUMBER, Op.VARIABLE, Op.CONSTANT, Op.ADD, Op.NEGATE, Op.PRODUCT, Op.DOT, Op.CROSS}
_PROVABLE |= {Op.DIVIDE, Op.POWER, Op.UNIT}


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
        never_holds = not result.held and len(result.failed) >= (min(patience, 2) if is_costly else patience)
        is_undefined = not tested and seed >= (3 if is_costly or patience < PATIENCE else 8)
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
    elif len(result.held) >= enough:
        result.status = Status.HOLDS
        result.detail = "computed" if trial.is_closed else f"tested at {len(result.held)} points"
        allow_rounding(result)
    else:
        result.detail = result.gap or "too few points were found at which both sides are defined"
    return result


def _plan(trial: Trial, is_order: bool) -> tuple[int, list[Regime]]:
    """How many points to test, and from which regimes to draw them."""
    if trial.is_closed:
        return 1, [points.POSITIVE]
    if trial.is_numerical:
        return (12 if is_order else 4), list(islice(cycle(_USUAL), 32 if is_order else 18))
    if is_order:
        return 36, list(islice(cycle(_USUAL + _EXTREME), 72))
    is_piecewise = trial.ops & {Op.BARS, Op.CASES, Op.FUNCTION, Op.ROOT}
    has_integers = any(slot.is_integer or slot.declared.values for slot in trial.model.slots)
    return (11 if is_piecewise or has_integers else 7), list(islice(cycle((*_USUAL, points.WIDE)), 28))


def _awkward(trial: Trial, is_order: bool) -> Iterator[Regime]:
    """Values past the link's own numbers, where a case or a cut-off may lie, and ties for a strict inequality."""
    if trial.link.sign in "<>":
        yield from (points.ZERO, points.ONE)
    if is_order or trial.is_complex or trial.ops & {Op.BARS, Op.CASES, Op.FUNCTION, Op.MODULO, Op.SUM}:
        written = filter(None, (literal(node) for side in (trial.left, trial.right) for node in side.walk()))
        for size in sorted({abs(each.value) for each in written if 5 < abs(each.value) < 1e15})[-2:]:
            yield from (Regime("large", size, size), Regime("large", size, 4 * size))


def _descend(result: Result) -> None:
    """An inequality can fail in a narrow place, so walk downhill from the point where it is tightest."""

    def margin(sample: Sample) -> float:
        return float(np.min(np.abs(sample.left - sample.right)))

    best, step = min(result.held, key=margin), 2.0
    keys = [key for key, value in best.point.values.items() if isinstance(value, float)]
    if not keys or len(keys) > 4 or result.trial.conditions:
        return
    for turn in range(DESCENT_STEPS):
        key, start = keys[turn % len(keys)], best
        for direction in (1, -1):
            with suppress(Undefined):
                sample = result.trial.sample(
                    start.point.with_value(key, round(start.point.values[key] + direction * step, 4))
                )
                if sample.agreement is Agreement.FAILS and margin(sample) > 1e-9:
                    result.failed.append(sample)
                    return
                best = min(best, sample, key=margin)
        step *= 0.75 if best is start else 1.2


def _try_point(result: Result, seed: int, regime: Regime, counts_undefined: bool = True) -> None:
    point = None
    try:
        point = result.trial.point(seed, regime)
        sample = result.trial.sample(point)
        # Among points that agree, a lone mismatch is more likely cancellation than a counterexample.
        is_lone = sample.agreement is Agreement.FAILS and result.held and not result.failed
        if is_lone and not (Op.INTEGRAL in result.trial.ops and regime.high < 5):
            sample = result.trial.confirm(sample)
    except Undefined as reason:
        result.gap = result.gap or str(reason)
        result.undefined += [point] if point and counts_undefined else []
        return
    if sample.agreement is not Agreement.UNSURE:
        (result.held if sample.agreement is Agreement.HOLDS else result.failed).append(sample)


def prove(result: Result) -> None:
    """Settle exactly what has held at points, where that is cheap. It can overturn a numerical match."""
    trial = result.trial
    restricted = any(slot.declared.values or trial.model.ranks[slot.key] for slot in trial.model.slots)
    if trial.link.sign not in ("=", OBJECTIVE) or result.failed or trial.modulus or trial.is_numerical:
        return
    sample = result.held[0]
    if trial.is_closed and isinstance(sample.left, int) and isinstance(sample.right, int):
        result.detail = "proved exactly"
    elif (trial.is_closed and Op.MATRIX not in trial.ops) or (trial.ops <= _PROVABLE and not restricted):
        from studycli.maths import exact  # Loading sympy takes longer than most checks do.

        gap = None if trial.conditions else exact.difference(trial.left, trial.right, trial.model)
        if gap is not None and gap == 0:
            result.detail = "proved exactly"
        elif gap is not None and exact.is_nonzero(gap):
            value = trial.evaluator(sample.point, is_precise=True)
            result.failed = [Sample(sample.point, value(trial.left), value(trial.right), Agreement.FAILS, True)]
            result.status, result.held = Status.FAILS, []
            allow_rounding(result)
