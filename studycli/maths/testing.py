"""Test a trial at many points, and say whether it holds, fails or does both."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import cycle, islice

import numpy as np

from studycli.latex.tree import Op, number, whole_number
from studycli.maths import points
from studycli.maths.calculus import magnitude
from studycli.maths.errors import OverBudget, Undecided, Undefined
from studycli.maths.evaluate import Budget, Evaluator
from studycli.maths.names import shown
from studycli.maths.points import Point, Regime
from studycli.maths.rounding import literal, rounded_literals, show
from studycli.maths.trial import OBJECTIVE, Agreement, Sample, Trial

_USUAL = (points.POSITIVE, points.NEGATIVE, points.LARGE, points.SMALL, points.SIGNED, points.SMALL_SIGNED)
_EXTREME = (points.WIDE, points.TINY, points.VAST)
MIN_POINTS = 3
PATIENCE = 5
DESCENT_STEPS = 24
BOTH_DEFINED = "both sides defined"
CONFIRMATION_WORK = 1_500_000
# Past this much work, the fewest points that will do are tested.
COSTLY = 8000
# A link that holds at its first point earns more work, since it is likely to repay it.
BONUS = 150_000
_PROVABLE = {Op.RELATION, Op.NUMBER, Op.VARIABLE, Op.CONSTANT, Op.ADD, Op.NEGATE, Op.PRODUCT, Op.DOT, Op.CROSS}
_PROVABLE |= {Op.DIVIDE, Op.POWER, Op.UNIT}


class Status(Enum):
    HOLDS = auto()
    # Off by no more than the rounding of its numbers explains.
    ROUGHLY = auto()
    MIXED = auto()
    FAILS = auto()
    UNDEFINED = auto()
    # Not tested, since each side has symbols that the other lacks.
    UNRELATED = auto()


@dataclass
class Result:
    trial: Trial
    status: Status = Status.UNDEFINED
    # How it was shown to hold, or why it could not be tested.
    detail: str = ""
    # Something that the reader should see even though the link holds.
    remark: str = ""
    held: list[Sample] = field(default_factory=list)
    failed: list[Sample] = field(default_factory=list)
    undefined: list[Point] = field(default_factory=list)

    def counterexample(self) -> Sample | None:
        """A failure that stands at higher precision."""
        self.trial.budget = Budget(CONFIRMATION_WORK)
        for rough in self.failed[:2]:
            with suppress(Undecided, Undefined):
                if (sample := self.trial.confirm(rough)).agreement is Agreement.FAILS:
                    return sample
        return None

    def domain(self) -> Iterator[str]:
        """Where the sides are defined, if that is not everywhere."""
        if not self.undefined or not self.held:
            return
        for (name, indices), slot in self.held[0].point.slots.items():
            inside = [sample.point.values.get((name, indices)) for sample in self.held]
            outside = [point.values.get((name, indices)) for point in self.undefined]
            if slot.is_function or not all(isinstance(value, float) for value in inside + outside):
                continue
            for wording, test in _DOMAINS:
                if all(map(test, inside)) and not any(map(test, outside)):
                    yield wording.format(shown(name, indices))
                    return
        yield BOTH_DEFINED


_DOMAINS = (("|{}| < 1", lambda x: abs(x) < 1), ("{} > 0", lambda x: x > 0), ("0 < {} < 1", lambda x: 0 < x < 1))


def run(trial: Trial, patience: int = PATIENCE) -> Result:
    """`patience` is how many counterexamples to collect before giving up on a link that never holds."""
    result = Result(trial)
    is_order = trial.link.sign in "<>≤≥≠"
    wanted, regimes = _plan(trial, is_order)
    enough, spent = wanted // 2 if is_order and wanted > 1 else min(wanted, MIN_POINTS), 0
    for seed, regime in enumerate(regimes):
        try:
            before = trial.budget.left
            _try_point(result, seed, regime)
            spent += before - trial.budget.left
            if result.held and seed == 0:
                trial.budget.left += BONUS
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
        _allow_rounding(result)
    elif len(result.held) >= enough:
        result.status = Status.HOLDS
        result.detail = "computed" if trial.is_closed else f"tested at {len(result.held)} points"
        _allow_rounding(result)
    else:
        result.detail = result.detail or "too few points were found at which both sides are defined"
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
    if is_order or trial.ops & {Op.BARS, Op.CASES, Op.FUNCTION, Op.MODULO, Op.SUM}:
        sizes = {whole_number(node) or 0 for side in (trial.left, trial.right) for node in side.walk()}
        for size in sorted(size for size in sizes if 5 < size < 10**6)[-2:]:
            yield from [Regime("large", size, 4 * size)] * 2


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
        result.detail = result.detail or str(reason)
        result.undefined += [point] if point and counts_undefined else []
        return
    if sample.agreement is not Agreement.UNSURE:
        (result.held if sample.agreement is Agreement.HOLDS else result.failed).append(sample)


def _allow_rounding(result: Result) -> None:
    """A decimal is held to the digits that it shows."""
    trial = result.trial
    sign = trial.link.sign
    if sign not in ("=", "≈") or trial.modulus or (sign == "=" and not result.failed):
        return
    sample = (result.failed or result.held)[0]
    for side, exact in ((trial.right, sample.left), (trial.left, sample.right)) if trial.is_closed else ():
        written = literal(side)
        if not written or isinstance(exact, np.ndarray) or exact.imag or not abs(exact) < 1e300:
            continue
        if written.rounds(float(exact.real)) and (written.is_decimal or sign == "≈"):
            result.status, result.detail = Status.HOLDS, "computed, and right to the digits shown"
        elif sign == "≈" and (result.held or written.rounds(float(exact.real), coarsely=True)):
            result.status, result.detail = Status.HOLDS, "computed, and close enough for an approximation"
            if not written.rounds(float(exact.real), coarsely=True):
                result.remark = f"the exact value is {show(exact)}"
        elif (
            written.rounds(float(exact.real), coarsely=True)
            and not (written.is_decimal or trial.is_numerical)
            and (written.unit > 1 or exact != int(exact.real))
        ):
            result.status, result.detail = Status.ROUGHLY, f"holds only if {show(exact)} is rounded"
        elif sign == "≈" and side.op is Op.POWER and 0.1 < exact / written.value < 10:
            result.status, result.detail = Status.ROUGHLY, "holds only as an order of magnitude"
        if result.status is not Status.FAILS:
            return
        break
    if result.failed and all(_within_rounding(trial, failure) for failure in result.failed):
        result.status, result.detail = Status.ROUGHLY, "holds only if its decimals are rounded"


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
            _allow_rounding(result)
