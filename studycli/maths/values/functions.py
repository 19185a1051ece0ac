"""The standard functions, of values that have been worked out. Each pays for its work before doing it."""

import math
from collections.abc import Callable, Sequence

from studycli.maths.errors import Undecided
from studycli.maths.values import linear
from studycli.maths.values.arithmetic import Arithmetic, Value
from studycli.maths.values.budget import Budget, array_work, product_work, step_cost, whole_work

_OF_SEVERAL: dict[str, Callable[..., Value]] = {"min": min, "max": max, "gcd": math.gcd, "lcm": math.lcm}
_ZETA_COST = 40


def apply(name: str, values: Sequence[Value], arithmetic: Arithmetic, budget: Budget) -> Value:
    if name in _OF_SEVERAL:
        if len(values) < 2:
            raise Undecided(f"cannot tell what `{name}` runs over")
        budget.spend(product_work(values) if name == "lcm" else 0)
        return _OF_SEVERAL[name](*(map(arithmetic.whole, values) if name in ("gcd", "lcm") else values))
    if name == "log" and len(values) == 2:
        return arithmetic.divide(*(arithmetic.apply("log", value) for value in values))
    if len(values) > 1:
        raise Undecided(f"`{name}` takes one argument")
    if name in ("tr", "det", "diag"):
        return _of_matrix(name, values[0], arithmetic, budget) if linear.is_array(values[0]) else values[0]
    if name == "zeta":
        budget.spend(_ZETA_COST * step_cost(arithmetic) ** 2)
    return arithmetic.apply(name, values[0])


def _of_matrix(name: str, matrix: Value, arithmetic: Arithmetic, budget: Budget) -> Value:
    if name != "diag":
        budget.spend(20 * step_cost(arithmetic) ** 3 + array_work(matrix, len(matrix) if name == "det" else 0))
    return linear.of_matrix(name, matrix, arithmetic)


def factorial(value: Value, stride: int, arithmetic: Arithmetic, budget: Budget) -> Value:
    """`stride` is 2 for n!!."""
    if stride == 1:
        return arithmetic.factorial(value)
    factors = range(arithmetic.whole(value), 0, -stride)
    budget.spend(len(factors) ** 2 // 100)
    return math.prod(factors)


def binomial(top: Value, chosen: int, arithmetic: Arithmetic, budget: Budget) -> Value:
    """`chosen` must not be negative, nor above a `top` that is a natural number."""
    is_natural = isinstance(top, int) and top >= 0
    count = min(chosen, top - chosen) if is_natural else chosen
    budget.spend(count + count**2 // 1000 + (whole_work(count * top.bit_length()) if isinstance(top, int) else 0))
    if is_natural:
        return math.comb(top, count)
    return arithmetic.divide(math.prod(top - k for k in range(count)), math.factorial(count))
