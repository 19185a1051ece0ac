"""Numerical derivatives, integrals, limits and series. Each raises `Undefined` rather than guess."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise

import numpy as np

from studycli.maths.errors import Undefined, UndefinedPastLimit
from studycli.maths.numbers.arithmetic import Arithmetic, Value

Function = Callable[[Value], Value]
# Limits and slow series lose most of their digits to cancellation.
LIMIT_DIGITS = 170
SERIES_DIGITS = 60
# Each degree of a Taylor polynomial loses so many.
TAYLOR_DIGITS = 25
MAX_DIRECT_TERMS = 200
MAX_ORDER = 12
_SLOW = "the series converges too slowly to be summed, if at all"
NUMERIC_ERRORS = (ArithmeticError, ValueError, Undefined)


def magnitude(value: Value) -> Value:
    return max(map(abs, value.ravel().tolist())) if isinstance(value, np.ndarray) else abs(value)


def derivative(function: Function, at: Value, order: int, arithmetic: Arithmetic) -> Value:
    """Central differences at two steps, extrapolated. A gap between them shows a kink or a pole."""
    if order == 0:
        return function(at)
    if not 0 < order <= MAX_ORDER:
        raise UndefinedPastLimit(f"the order of a derivative is negative or past the limit of {MAX_ORDER}")
    step = arithmetic.convert(arithmetic.epsilon ** (1 / (order + 4))) * min(1, max(abs(at), 0.05))
    heights = []

    def estimate(h: Value) -> Value:
        values = [function(at + (order - 2 * k) * h / 2) for k in range(order + 1)]
        heights.append(magnitude(values[0]))
        return sum(value * ((-1) ** k * math.comb(order, k)) for k, value in enumerate(values)) / h**order

    coarse, fine = estimate(step), estimate(step / 2)
    noise = 100 * 4**order * arithmetic.epsilon * max(heights) / step**order
    if magnitude(fine - coarse) > 1e-3 * magnitude(fine) + noise + 10 * step**2:
        raise Undefined("it is not smooth there")
    result = (fine * 4 - coarse) / 3
    return result * 0 if magnitude(result) <= noise + 10 * step**4 * (magnitude(fine) <= 10 * step**2) else result


def partial(function: Function, at: Value, place: int, order: int, arithmetic: Arithmetic) -> Value:
    """The derivative by one entry of an array."""

    def along(entry: Value) -> Value:
        moved = arithmetic.array(at)
        moved.flat[place] = entry
        return function(moved)

    return derivative(along, at.ravel().tolist()[place], order, arithmetic)


def gradient(function: Function, at: Value, arithmetic: Arithmetic) -> Value:
    partials = [partial(function, at, place, 1, arithmetic) for place in range(at.size)]
    if isinstance(partials[0], np.ndarray):
        return np.hstack([column.reshape(-1, 1) for column in partials])
    return arithmetic.array(partials).reshape(at.shape)


def hessian(function: Function, at: Value, arithmetic: Arithmetic) -> Value:
    return gradient(lambda value: gradient(function, value, arithmetic), at, arithmetic)


def taylor(function: Function, centre: Value, place: Value, degree: int, arithmetic: Arithmetic) -> Value:
    """The Taylor polynomial at a place: that through points so near the centre that it makes no difference."""
    step = arithmetic.decimal(f"1e-{TAYLOR_DIGITS - 3}")
    differences, total = [function(centre + step * (k + 1)) for k in range(degree + 1)], 0
    for order in range(degree + 1):
        if abs(coefficient := differences[0] / math.factorial(order)) > 1e9:
            raise Undefined("it has no Taylor series there")
        total += coefficient * (place - centre) ** order if abs(coefficient) > 1e-16 else 0
        differences = [(after - before) / step for before, after in pairwise(differences)]
    return total


@cache
def _gauss_rule(count: int) -> list[tuple[float, float]]:
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return list(zip(nodes.tolist(), weights.tolist(), strict=True))


def integral(function: Function, lower: Value, upper: Value, arithmetic: Arithmetic) -> Value:
    if lower == upper:
        return 0
    if lower > upper:
        return -integral(function, upper, lower, arithmetic)
    is_finite = upper - lower != arithmetic.infinity
    if is_finite and not arithmetic.is_precise:
        # Most integrands are smooth, and two short rules that agree settle those at a fifth of the cost.
        middle, half = (lower + upper) / 2, (upper - lower) / 2
        coarse, fine = ([half * w * function(middle + half * x) for x, w in _gauss_rule(n)] for n in (9, 14))
        if abs(sum(fine) - sum(coarse)) <= 1e-8 * sum(map(abs, fine)):
            return sum(fine)

    elif is_finite:
        value, error = arithmetic.context.quad(
            function, [lower, upper], method="gauss-legendre", error=True, maxdegree=3
        )
        if error <= 1e-14 * abs(value):
            return value

    def guarded(x: Value) -> Value:
        try:
            return function(x)
        except NUMERIC_ERRORS:
            # The rule's outermost points round onto the ends, or overflow on the way to infinity.
            if min(abs(x - lower), abs(x - upper)) < 1e-7 or (not is_finite and abs(x) > 20):
                return 0
            raise

    ends = [lower, 0, upper] if lower < 0 < upper else [lower, upper]
    value, error = arithmetic.context.quad(guarded, ends, error=True, maxdegree=5)
    if not error <= 1e-9 * max(abs(value), 1e-3) or abs(value) > 1e12:
        raise Undefined("the integral could not be computed; it may not converge")
    return value


def limit(function: Function, target: Value, side: str, counts: bool, arithmetic: Arithmetic) -> Value:
    """`counts` says that the variable is a whole number, as in a sequence."""
    scales = [10**10, 10**20 + 1, 10**30, 10**40 + 1]
    stretch = 1 if counts else arithmetic.decimal("1.2345678910111213141516171819202122232425262728293031")
    if abs(target) == arithmetic.infinity:
        return _trend([function(scale * stretch * (1 if target > 0 else -1)) for scale in scales], arithmetic)
    values = []
    for direction in {"+": [1], "-": [-1], "": [1, -1]}[side]:
        try:
            approach = [function(target + arithmetic.divide(direction * stretch, scale)) for scale in scales]
        except NUMERIC_ERRORS:
            continue
        values.append(_trend(approach, arithmetic))
    if not values or (values[0] != values[-1] and not abs(values[0] - values[-1]) < 1e-12 * (1 + abs(values[0]))):
        raise Undefined("the limit does not exist")
    return values[0]


def _trend(values: list[Value], arithmetic: Arithmetic) -> Value:
    steps = [abs(after - before) for before, after in pairwise(values)]
    if steps[-1] <= 1e-13 * abs(values[-1]):
        return values[-1]
    if abs(values[-1]) < 1e-9 and all(abs(value) < 1e-2 for value in values) and steps[-1] < 1e-3 * max(steps[:-1]):
        return 0
    one_way = all(not value.imag for value in values) and len({a < b for a, b in pairwise(values)}) == 1
    if one_way and abs(values[-1]) > 50 and all(after > 0.99 * before for before, after in pairwise(steps)):
        return arithmetic.infinity * (1 if values[-1] > values[0] else -1)
    raise Undefined("the limit does not settle")


def quick_series(term: Callable[[int], Value], start: int, arithmetic: Arithmetic) -> Value | None:
    """The sum if the terms die away fast, or None if they shrink but slowly."""
    total: Value = 0
    sizes: list[Value] = []
    largest = 0
    for index in range(start, start + MAX_DIRECT_TERMS):
        value = term(index)
        total = value + total
        sizes.append(magnitude(value))
        largest = max(largest, sizes[-1])
        if len(sizes) >= 12 and largest and max(sizes[-5:]) <= arithmetic.epsilon * min(largest, magnitude(total) or 1):
            return total
        if len(sizes) == 60 and min(sizes[-3:]) > 1e12 and sizes[-1] * sizes[-22] >= 0.9 * sizes[-2] * sizes[-21]:
            raise Undefined(_SLOW)
    if not largest:
        return total
    early, late = max(sizes[95:100]), max(sizes[195:200])
    alternates = not isinstance(value, np.ndarray) and (value * term(index - 1)).real < 0
    # Terms of one sign must fall faster than 1/n.
    if late >= early * (0.9 if alternates else 0.47):
        raise Undefined(_SLOW)
    return None


def slow_series(term: Callable[[int], Value], start: int, arithmetic: Arithmetic) -> Value:
    """Levin's transform. It would also sum a divergent series, so `quick_series` must have its say first."""
    terms = [arithmetic.context.convert(value) for value in map(term, range(start, start + 32)) if value != 0]
    estimates = [arithmetic.context.levin(method="levin", variant="u").update(terms[:n])[0] for n in (-6, None)]
    if not abs(estimates[0] - estimates[1]) < 1e-13 * abs(estimates[1]):
        raise Undefined(_SLOW)
    return estimates[1]


def stays_large(function: Function, places: Iterable[tuple[Value, Value]]) -> bool:
    """Whether a function times a weight does not fall from one place to the next. Then its sum or integral diverges."""
    try:
        sizes = [magnitude(function(place)) * weight for place, weight in places]
    except NUMERIC_ERRORS:
        return False
    return sizes[0] > 0 and all(later >= 0.999 * earlier for earlier, later in pairwise(sizes))
