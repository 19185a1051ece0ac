"""Whether a relation holds between two values that have been rounded on their way."""

import math
import operator
from collections.abc import Callable

import mpmath
import numpy as np

from studycli.maths.errors import Undecided, Undefined
from studycli.maths.numbers import tolerances
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.numbers.calculus import magnitude
from studycli.maths.numbers.coded import INCLUSIONS, Coded, includes
from studycli.maths.numbers.linear import is_array

# Two gaps. One up to the first is a tie, and from there up to the second, rounding could account for it.
Band = tuple[Value, Value]


NOT_A_CONDITION = "a condition in it cannot be evaluated"
_EXACTLY: dict[str, Callable[[Value, Value], Value]] = {
    "<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge, "=": operator.eq, "≠": operator.ne,
}  # fmt: skip
# What each sign asks of the eigenvalues of the difference.
_DEFINITE = {"⪰": "≥", "≻": ">"}


def relates(
    left: Value, sign: str, right: Value, band: Callable[[Value], Band] | None, slack: float = 0
) -> bool | None:
    """Whether a relation holds: exactly, or with a `band` as `compare` says. Arrays differ if any entry does."""
    if band is None:
        if sign not in _EXACTLY:
            raise Undecided(NOT_A_CONDITION)
        truth = _EXACTLY[sign](left, right)
        return bool((truth.any() if sign == "≠" else truth.all()) if is_array(truth) else truth)
    if sign not in _DEFINITE:
        return compare(left, sign, right, band, slack)
    excess = np.subtract(left, right, dtype=float)
    is_symmetric = excess.ndim == 2 and excess.shape == excess.T.shape and compare(excess, "=", excess.T, band)
    scale = max(1, magnitude(left), magnitude(right))
    return is_symmetric and compare(np.linalg.eigvalsh(excess) / scale, _DEFINITE[sign], 0, band)


def _excesses(left: Value, right: Value) -> list[Value]:
    """Entry by entry. Equal infinities do not differ."""
    if not (isinstance(left, np.ndarray) or isinstance(right, np.ndarray)):
        return [0 if left == right else left - right]
    if is_array(left) and is_array(right) and left.shape != right.shape:
        raise Undefined("the shapes differ")
    entries = (each.ravel().tolist() for each in np.broadcast_arrays(left, right))
    return [0 if first == second else first - second for first, second in zip(*entries, strict=True)]


def gap_between(left: Value, right: Value) -> Value:
    return max(map(abs, _excesses(left, right)))


def compare(left: Value, sign: str, right: Value, band: Callable[[Value], Band], slack: float = 0) -> bool | None:
    """None if it is in doubt. `band` is given the size of the values. `slack` is how far a written decimal may be off.

    An order between arrays must hold in every entry.
    """
    if isinstance(left, Coded) and isinstance(right, Coded):
        return includes(left, sign, right) if sign in INCLUSIONS else (left.shown == right.shown) == (sign == "=")
    excesses, size = _excesses(left, right), max(magnitude(left), magnitude(right))
    if sign in "=≈≠":
        gap = max(map(abs, excesses))
        if sign == "≈":
            return bool(gap <= slack or gap * round(1 / tolerances.APPROXIMATION) <= size < math.inf)
        margin = gap if sign == "≠" else min(0, slack - gap)
    elif sign in "<≤>≥":
        margin = min(excess.real if sign in ">≥" else -excess.real for excess in excesses)
    else:
        raise Undecided(f"`{sign}` is not evaluated")
    tie, clear = (0, 0) if size == math.inf or type(left) is type(right) is int else band(size)
    if abs(margin) <= tie:
        return sign in "=≤≥"
    return None if abs(margin) <= clear else bool(margin > 0)


def in_floats(sign: str, is_numerical: bool, size: Value) -> Band:
    """The band in floats. What is in doubt is looked at again with more digits, as is a tie in a strict order."""
    tie = size * (tolerances.ROUGH_NUMERICAL if is_numerical else tolerances.ROUGH)
    if sign == "=":
        return tie, tolerances.IN_DOUBT * max(1, size)
    return (-1, max(tie, tolerances.ORDER_IN_DOUBT)) if sign in "<>" else (tie, tolerances.ORDER_IN_DOUBT)


def at_high_precision(sign: str, is_numerical: bool, is_closed: bool, size: Value) -> Band:
    size = mpmath.mpf(size)  # It may be a whole number that no float can hold.
    if is_numerical:
        tie, noise = size * tolerances.FINE_NUMERICAL, tolerances.NOISE
    else:
        relative = tolerances.FINE_NOISE if sign in "<>" else tolerances.FINE_CLOSED if is_closed else tolerances.FINE
        tie, noise = size * relative, tolerances.FINE_NOISE
    return (tie, tolerances.IN_DOUBT * max(1, size)) if sign == "=" else (max(tie, noise), 0)


def in_setting(size: Value) -> Band:
    """The band in a setting, where a value may come from a solver, and cannot be had at high precision."""
    return tolerances.SAME * max(1, size), tolerances.APART * max(1, size)
