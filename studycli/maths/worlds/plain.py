"""The world of notes with no givens: each symbol is drawn inside what the text declares, and checked at 50 digits."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle, islice, repeat

import numpy as np

from studycli.latex.notation import ORDERS
from studycli.latex.tree import ADDITIVE, Op, number, whole_number
from studycli.maths.errors import DividesByZero, OverBudget, Undecided, Undefined
from studycli.maths.names import INDEX_SYMBOLS
from studycli.maths.numbers import tolerances
from studycli.maths.numbers.budget import Budget
from studycli.maths.numbers.calculus import magnitude
from studycli.maths.numbers.comparing import gap_between
from studycli.maths.numbers.decimals import literal
from studycli.maths.terms import TermOp
from studycli.maths.trial import Link, Trial
from studycli.maths.worlds import points
from studycli.maths.worlds.conditions import point_for, satisfy
from studycli.maths.worlds.critical import critical_points
from studycli.maths.worlds.outcome import Gap, Outcome, Sample, Status
from studycli.maths.worlds.points import Point, Regime
from studycli.maths.worlds.precision import confirm, evaluator_for, sample_at
from studycli.maths.worlds.proof import prove
from studycli.maths.worlds.rounding import allow_rounding
from studycli.maths.worlds.world import PATIENCE, Sampling, Stop, World, sample

_USUAL = (points.POSITIVE, points.NEGATIVE, points.LARGE, points.SMALL, points.SIGNED, points.SMALL_SIGNED)
_EXTREME = (points.WIDE, points.TINY, points.VAST)
MIN_POINTS = 3
# How many points to test: of a smooth equation, of one with pieces or whole numbers, and of an inequality.
SMOOTH_POINTS, PIECEWISE_POINTS, ORDER_POINTS = 7, 11, 36
# The same with calculus in it, where a point costs far more.
NUMERICAL_POINTS, NUMERICAL_ORDER_POINTS = 4, 12
# How many to draw at most, since some have no value: for an equation, an inequality, and each with calculus.
DRAWS, ORDER_DRAWS, NUMERICAL_DRAWS, NUMERICAL_ORDER_DRAWS = 28, 72, 18, 32
# How many of the points that the formula suggests are tested, without calculus and with it.
CRITICAL_POINTS, NUMERICAL_CRITICAL_POINTS = 120, 24
# A link is given up if this many points have no value. The second is for one that is costly, or only glanced at.
UNDEFINED_POINTS, FEW_UNDEFINED_POINTS = 9, 4
COSTLY_PATIENCE = 2
# The walk downhill on an inequality: how many steps, in how many symbols at most, and to how many decimals.
DESCENT_STEPS, DESCENT_SYMBOLS, DESCENT_DECIMALS = 24, 4, 4
# Its first stride, and the factor on that after a step that gains and one that does not.
_STRIDE, _LONGER, _SHORTER = 2.0, 1.2, 0.75
# Up to this size of its symbols, an integral in floats is trusted not to cancel.
_MODERATE = 5
_PIECEWISE = ("abs", "sgn", "floor", "ceil", "min", "max")
# The usual points pass smaller numbers than these anyway, and floats cannot step past larger ones.
_AWKWARD_FROM, _AWKWARD_TO = 5, 1e15
# A larger number than this is no guide to where a kink lies.
_VAST = 1e100
# Past this much work, the fewest points that will do are tested.
COSTLY = 8000
# A link that holds at its first point earns more work, since it is likely to repay it.
BONUS = 150_000
CONFIRMATION_WORK = 1_500_000


class PlainWorld(World):
    cautious_readings, repair_work = 16, 70_000

    def _test(self, outcome: Outcome, link: Link, patience: int, budget: Budget, is_thorough: bool) -> None:
        outcome.prepared = Trial(link, outcome.context, outcome.reading, budget, basis=outcome.basis)
        _test_prepared(outcome, patience, is_thorough)

    def counterexample(self, outcome: Outcome) -> Sample | None:
        outcome.trial.budget = Budget(CONFIRMATION_WORK)
        for rough in outcome.failed[:2]:
            with suppress(Undecided, Undefined):
                if (fine := confirm(outcome.trial, rough)).holds is False:
                    return fine
        return None

    def is_mended(self, edited: Outcome, original: Outcome) -> bool:
        # An edit that makes both sides vanish mends nothing, unless one was written as 0.
        has_size = (magnitude(each.left) > tolerances.ZERO for each in edited.held)
        return edited.holds and (number(0) in edited.trial.link.sides or any(has_size))


PLAIN = PlainWorld()


def outcome_of(trial: Trial) -> Outcome:
    """An outcome with no samples yet."""
    return Outcome(trial.context, trial.reading, trial.link, trial.basis, trial)


def tested(trial: Trial, patience: int = PATIENCE, is_thorough: bool = True) -> Outcome:
    """Test a link that is prepared already. Raises what `World.test` would record as an error."""
    _test_prepared(outcome := outcome_of(trial), patience, is_thorough)
    return outcome


def _test_prepared(outcome: Outcome, patience: int, is_thorough: bool) -> None:
    trial = outcome.trial
    if is_thorough and _is_unrelated(trial):
        outcome.status = Status.UNRELATED
        return
    is_order = trial.link.sign in ORDERS + "≠"
    sampling, draws = _sampling(trial, is_order, patience)
    sample(outcome, sampling, partial(_probe, outcome, True), trial.budget)
    is_exhausted = trial.is_closed or TermOp.CODED in trial.ops
    if not outcome.failed and len(outcome.held) >= sampling.enough and not is_exhausted:
        _look_for_counterexample(outcome, is_order, draws)
    if outcome.failed:
        # Two sides that vanish together by chance are no sign of a range in which the link holds.
        if not is_order and number(0) not in trial.link.sides:
            outcome.held = [each for each in outcome.held if np.any(each.left)]
        outcome.status = Status.MIXED if outcome.held else Status.FAILS
        allow_rounding(outcome)
    elif len(outcome.held) >= sampling.enough and not _divides_by_noise(outcome):
        outcome.status = Status.HOLDS
        outcome.detail = "computed" if trial.is_closed else f"tested at {len(outcome.held)} points"
        allow_rounding(outcome)
    else:
        outcome.detail = str(outcome.gap or "too few points were found at which both sides are defined")
    if is_thorough and outcome.holds and not trial.context.subject:
        prove(outcome)


def _look_for_counterexample(outcome: Outcome, is_order: bool, first_seed: int) -> None:
    """Test a link that has held at random points wherever else it might fail."""
    trial = outcome.trial
    if not trial.is_numerical:
        sample_further(outcome, Sampling(_awkward(trial, is_order), first_seed=first_seed))
    if not outcome.failed and not any(condition.text == "=" for condition in trial.conditions):
        _sample_critical(outcome)
    if outcome.failed or trial.is_numerical:
        return
    with suppress(OverBudget, Undefined):
        if is_order:
            _descend(outcome)
        # Floats cannot see a small term beside a large one.
        elif any(part.op is Op.NUMBER and len(part.text) > 1 for part in trial.parts):
            outcome.failed += [fine for fine in [confirm(trial, outcome.held[0])] if fine.holds is False]


def _sample_critical(outcome: Outcome) -> None:
    trial = outcome.trial
    critical = critical_points(trial, [outcome.held[0].point, outcome.held[1].point])
    points = dict(enumerate(islice(critical, NUMERICAL_CRITICAL_POINTS if trial.is_numerical else CRITICAL_POINTS)))

    def probe(seed: int, _: Regime) -> list[Sample]:
        point, moved, is_exact = points[seed]
        try:
            satisfy(point, trial.conditions, partial(evaluator_for, trial, point))
        except (Undefined, OverflowError):
            raise Undefined from None
        try:
            return [_sample(outcome, point)._replace(is_critical=True)]
        except Undefined as reason:
            outcome.undefined.append(Gap(point, reason, moved, is_exact))
            raise Undefined from None

    sample(outcome, Sampling([each.point.regime for each in points.values()], Stop(mixed=1)), probe, trial.budget)


def sample_further(outcome: Outcome, sampling: Sampling) -> int:
    """Add samples whose having no value says nothing of the link's domain."""
    return sample(outcome, sampling, partial(_probe, outcome, False), outcome.trial.budget)


def _probe(outcome: Outcome, is_usual: bool, seed: int, regime: Regime) -> list[Sample]:
    point = point_for(outcome.trial, seed, regime)
    try:
        found = _sample(outcome, point)
    except Undefined as reason:
        outcome.undefined += [Gap(point, reason)] if is_usual and reason.args else []
        raise
    if found.holds and seed == 0 and is_usual:
        outcome.trial.budget.extend(BONUS)
    return [found]


def _sample(outcome: Outcome, point: Point) -> Sample:
    trial = outcome.trial
    found = sample_at(trial, point)
    # Among points that agree, a lone mismatch is more likely cancellation than a counterexample.
    is_lone = found.holds is False and outcome.held and not outcome.failed
    if is_lone and not (Op.INTEGRAL in trial.ops and point.regime.high < _MODERATE):
        found = confirm(trial, found)
    if found.holds is None or (found.holds is False and _is_tie_by_rounding(trial, found)):
        raise Undefined
    return found


def _is_tie_by_rounding(trial: Trial, found: Sample) -> bool:
    """Whether it is like `1 - e^{-x} < 1` at a large x, where smooth sides differ by less than any precision shows."""
    if trial.link.sign not in "<>≠" or trial.is_closed:
        return False
    is_tie = gap_between(found.left, found.right) <= tolerances.FINE * magnitude(found.left)
    is_smooth = not any(part.op in (Op.BARS, Op.CASES) or part.text in _PIECEWISE for part in trial.parts)
    sizes = (abs(value) for value in found.point.values.values() if isinstance(value, float) and value)
    return bool(is_tie) and is_smooth and not all(1 / _MODERATE**2 < size <= _MODERATE for size in sizes)


def _is_unrelated(trial: Trial) -> bool:
    """Whether too much would have to cancel for the link to be worth evaluating."""
    if any(condition.text == "=" for condition in trial.conditions) or trial.link.sign in ORDERS:
        return False
    left, right = (symbols - INDEX_SYMBOLS for symbols in trial.symbols)
    has_lone_function = any(symbol.is_function for symbol in left ^ right)
    is_mutual = bool(left - right and right - left)
    return (is_mutual and len(left ^ right) > 2) or (has_lone_function and (is_mutual or Op.INTEGRAL in trial.ops))


def _sampling(trial: Trial, is_order: bool, patience: int) -> tuple[Sampling, int]:
    """The plan for a link, and the most draws that it makes."""
    regimes: tuple[Regime, ...]
    if (subject := trial.context.subject) and subject.draws:
        every = Stop(failed=1, mixed=1)
        return Sampling(repeat(points.POSITIVE, subject.draws), every, every, enough=1), subject.draws
    if trial.is_closed:
        wanted, draws, regimes = 1, 1, (points.POSITIVE,)
    elif trial.is_numerical:
        wanted, draws = (
            (NUMERICAL_ORDER_POINTS, NUMERICAL_ORDER_DRAWS) if is_order else (NUMERICAL_POINTS, NUMERICAL_DRAWS)
        )
        regimes = _USUAL
    elif is_order:
        wanted, draws, regimes = ORDER_POINTS, ORDER_DRAWS, _USUAL + _EXTREME
    else:
        is_piecewise = trial.ops & {Op.BARS, Op.CASES, Op.FUNCTION, Op.ROOT}
        has_integers = any(free.is_integer or free.declared.values for free in trial.model.free_symbols)
        wanted, draws = PIECEWISE_POINTS if is_piecewise or has_integers else SMOOTH_POINTS, DRAWS
        regimes = (*_USUAL, points.WIDE)
    if TermOp.RANDOM in trial.ops:
        # Values of both signs and ties come early, since only a few points may be afforded.
        regimes = (points.SIGNED, points.POSITIVE, points.TIES, points.NEGATIVE, points.TIES, *regimes)
    enough = wanted // 2 if is_order and wanted > 1 else min(wanted, MIN_POINTS)
    usual = Stop(wanted, patience, patience + 1, FEW_UNDEFINED_POINTS if patience < PATIENCE else UNDEFINED_POINTS)
    if_costly = Stop(enough, min(patience, COSTLY_PATIENCE), patience + 1, FEW_UNDEFINED_POINTS)
    return Sampling(islice(cycle(regimes), draws), usual, if_costly, COSTLY, enough), draws


def _divides_by_noise(outcome: Outcome) -> bool:
    """Whether what is 0 at some points is 0 at all, but for rounding. Then a value does not survive more digits."""
    if not isinstance(outcome.gap, DividesByZero):
        return False
    rough = outcome.held[0]
    try:
        drift = gap_between(confirm(outcome.trial, rough).left, rough.left)
    except (Undefined, OverBudget) as error:
        return isinstance(error, Undefined)
    return bool(drift > tolerances.IN_DOUBT * max(1, magnitude(rough.left)))


def _awkward(trial: Trial, is_order: bool) -> Iterator[Regime]:
    """Ties for a strict inequality, branch cuts, and values past the link's own numbers, where a case may begin."""
    if trial.has_complex_symbols and trial.ops & {Op.FUNCTION, Op.ROOT, Op.POWER}:
        yield from (points.ABOVE_CUT, points.ASTRIDE_CUT)
    if trial.link.sign in "<>":
        yield from (points.ZERO, points.ONE)
    if is_order or trial.is_complex or trial.ops & {Op.BARS, Op.CASES, Op.FUNCTION, Op.MODULO, *ADDITIVE}:
        written = filter(None, (literal(node) for side in (trial.left, trial.right) for node in side.walk()))
        for size in sorted({abs(each.value) for each in written if _AWKWARD_FROM < abs(each.value) < _AWKWARD_TO})[-2:]:
            yield from (Regime("large", size, size), Regime("large", size, 4 * size))
    # A kink under a sum, or in one of many symbols, is past the search for kinks but not past the link's numbers.
    if any(
        part.op in (Op.ROOT, Op.BARS) or (part.op is Op.POWER and whole_number(part.args[1]) is None)
        for part in trial.parts
    ):
        sizes = (abs(each.value) for each in filter(None, map(literal, trial.parts)))
        if (top := max((size for size in sizes if size < _VAST), default=0)) > points.LARGE.high:
            yield from (Regime("large", 2 * top, 9 * top, negative) for negative in (0, 1))


def _descend(outcome: Outcome) -> None:
    """Walk downhill from the point where an inequality is tightest, since it can fail in a narrow place."""

    def margin(sample: Sample) -> float:
        return float(np.min(np.abs(sample.left - sample.right)))

    best, step = min(outcome.held, key=margin), _STRIDE
    keys = [key for key, value in best.point.values.items() if isinstance(value, float)]
    if not keys or len(keys) > DESCENT_SYMBOLS or outcome.trial.conditions:
        return
    for turn in range(DESCENT_STEPS):
        key, start = keys[turn % len(keys)], best
        for direction in (1, -1):
            with suppress(Undefined):
                found = sample_at(
                    outcome.trial,
                    start.point.with_value(key, round(start.point.values[key] + direction * step, DESCENT_DECIMALS)),
                )
                if found.holds is False and margin(found) > tolerances.ORDER_IN_DOUBT:
                    outcome.failed.append(found)
                    return
                best = min(best, found, key=margin)
        step *= _SHORTER if best is start else _LONGER
