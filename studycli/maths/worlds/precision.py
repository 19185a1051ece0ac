"""Compare the sides of a link at one point: in floats, and again at high precision where those leave a doubt."""

from functools import partial

import mpmath
import numpy as np

from studycli.latex.notation import ORDERS
from studycli.maths.context import Trait
from studycli.maths.errors import Undecided, Undefined, UndefinedPastLimit
from studycli.maths.evaluator import Evaluator
from studycli.maths.numbers import tolerances
from studycli.maths.numbers.arithmetic import TOO_LARGE, Value, floats, precise
from studycli.maths.numbers.calculus import magnitude
from studycli.maths.numbers.coded import Coded
from studycli.maths.numbers.comparing import at_high_precision, compare, gap_between, in_floats
from studycli.maths.operators.logic import OBJECTIVE
from studycli.maths.operators.table import OPERATORS
from studycli.maths.trial import NO_ORDER, Trial
from studycli.maths.worlds.outcome import Sample
from studycli.maths.worlds.points import Point

DIGITS, FINER_DIGITS = 50, 120
CALCULUS_DIGITS = 32
_INEXACT = {Trait.ORTHOGONAL, Trait.UNIT}


def evaluator_for(trial: Trial, point: Point, is_precise: bool = False, digits: int = DIGITS) -> Evaluator:
    if not is_precise:
        return Evaluator(OPERATORS, point, floats(trial.is_complex), trial.budget)
    # Rounded, 9^(9^9) + 1 would equal 9^(9^9).
    keeps_whole = trial.is_closed and not trial.is_numerical and trial.link.sign != "≈"
    arithmetic = precise(CALCULUS_DIGITS if trial.is_numerical else digits, trial.is_complex, keeps_whole)
    return Evaluator(OPERATORS, point, arithmetic, trial.budget)


def sample_at(trial: Trial, point: Point) -> Sample:
    try:
        rough = _sample(trial, point, is_precise=False)
        if trial.is_closed and not trial.is_numerical:
            return confirm(trial, rough)
    except OverflowError:
        return confirm(trial, Sample(point, 0, 0, None))
    return confirm(trial, rough) if rough.holds is None else rough


def confirm(trial: Trial, rough: Sample) -> Sample:
    """The same sample at high precision. A rounding error shrinks as precision grows, and a real difference stays."""
    if (
        rough.is_precise
        or isinstance(rough.left, Coded)
        or (type(rough.left) is type(rough.right) is int and rough.holds is not None)
    ):
        return rough
    try:
        fine = _sample(trial, rough.point, is_precise=True)
        sign = "=" if trial.link.sign == OBJECTIVE else trial.link.sign
        if trial.modulus or (fine.holds and sign in "=≈"):
            return fine
        # A side may be a whole number that no float can hold.
        gap = mpmath.mpf(gap_between(fine.left, fine.right))
        scale = mpmath.mpf(max(1, magnitude(fine.left), magnitude(fine.right)))
        if trial.is_numerical:
            return _by_method(fine, rough, gap, scale) if sign == "=" else fine
        traits = set(trial.model.traits.values()).union(*(free.declared.traits for free in trial.model.free_symbols))
        inexact = rough.point.is_solved or traits & _INEXACT
        if inexact and gap < tolerances.INEXACT * scale:
            return fine._replace(holds=sign in "=≈≤≥")
        if not 0 < gap < tolerances.IN_DOUBT * scale:
            return fine._replace(holds=bool(fine.holds))
        left, right = evaluator_for(trial, rough.point, True, FINER_DIGITS).each(trial.left, trial.right)
    except OverflowError as error:
        raise UndefinedPastLimit(TOO_LARGE) from error
    if gap_between(left, right) <= tolerances.SHRUNK * gap:
        return fine._replace(holds=sign in "=≈≤≥")
    return fine._replace(holds=compare(left, sign, right, lambda _: (0, 0)))


def _by_method(fine: Sample, rough: Sample, gap: Value, scale: Value) -> Sample:
    """Settle an equation with calculus in it, whose method has an error of its own."""
    rough_gap = gap_between(rough.left, rough.right)
    is_small = gap < tolerances.INEXACT * scale
    is_noise = gap <= tolerances.SHRUNK * rough_gap or (rough_gap == 0 and gap < tolerances.NOISE)
    if is_noise or (is_small and rough.point.is_solved):
        return fine._replace(holds=True if is_small else None)
    return fine._replace(holds=None if gap < tolerances.METHOD * scale else False)


def _sample(trial: Trial, point: Point, is_precise: bool) -> Sample:
    at = evaluator_for(trial, point, is_precise)
    left, right = at.each(trial.left, trial.right)
    return Sample(point, left, right, holds_between(trial, left, right, at), is_precise)


def holds_between(trial: Trial, left: Value, right: Value, at: Evaluator) -> bool | None:
    sign = "=" if trial.link.sign == OBJECTIVE else trial.link.sign
    if trial.modulus:
        if not (
            isinstance(left, int) and isinstance(right, int) and (modulus := at.arithmetic.whole(at(trial.modulus)))
        ):
            raise Undefined("a congruence needs whole numbers")
        if sign not in "≡≠":
            raise Undecided("numbers have no order under a modulus")
        return bool((left - right) % modulus) == (sign == "≠")
    if trial.is_complex and sign in ORDERS and (np.any(np.imag(left)) or np.any(np.imag(right))):
        raise Undefined(NO_ORDER)
    if at.arithmetic.is_precise:
        return compare(left, sign, right, partial(at_high_precision, sign, trial.is_numerical, trial.is_closed))
    return compare(left, sign, right, partial(in_floats, sign, trial.is_numerical))
