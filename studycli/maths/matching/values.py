"""A value for any tree over quantities, so that two can be compared.

Arithmetic and the standard functions have their own values. Anything else gets an arbitrary one that depends on its
name and on the values of its parts, and a sum or an integral is a weighted sum over two points.
"""

import math
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from studycli.latex.tree import Node, Op
from studycli.maths.matching.quantities import CALL, CONSTANT_KEYS, MEASURED, RUNNING
from studycli.maths.numbers.arithmetic import Value

_NODES = ((0.4327, 0.8311), (0.7129, 0.9467))
_CONSTANTS = dict(zip(CONSTANT_KEYS, (math.pi, math.e, 0.7391), strict=True))
_STANDARD: dict[str, Callable[[float], float]] = {
    **{
        name: getattr(math, name)
        for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "erf", "erfc", "gamma"]
    },
    **{f"arc{name}": getattr(math, f"a{name}") for name in ("sin", "cos", "tan")},
    **{f"ar{name}": getattr(math, f"a{name}") for name in ("sinh", "cosh", "tanh")},
    "cot": lambda x: 1 / math.tan(x),
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
    "sech": lambda x: 1 / math.cosh(x),
}
_UNORDERED = (
    "max",
    "min",
    "gcd",
    "lcm",
    f"{CALL}∪",
    f"{Op.BRACKET} ∪",
    f"{Op.BRACKET} ∩",
    f"{Op.BRACKET} ∧",
    f"{Op.BRACKET} ∨",
)
# A size is a power a little off 1, so that it tells |x| from x where x is positive.
SIZE_POWER = 1.125


@lru_cache(maxsize=1000)
def _seed(name: str) -> float:
    return zlib.crc32(name.encode()) / 2**29


def arbitrary(name: str, *values: float) -> float:
    total = _seed(name)
    for place, value in enumerate(values):
        total += (1.37 + 0.61 * place) * math.asinh(value + 0.21 * place) + 0.17 * math.sin(total)
    return 0.53 + 0.37 * math.sin(total)


def signed_power(base: float, exponent: float) -> float:
    """It extends roots to negative numbers, and still multiplies as powers do."""
    return float(base**exponent) if exponent == int(exponent) else math.copysign(abs(base) ** exponent, base)


def _log(value: float) -> float:
    return math.log(abs(value)) + (value < 0)


class ScalarValues:
    """Evaluates trees with every quantity a number, so that the order of factors does not matter."""

    def __init__(self, of_quantities: Mapping[str, Value]) -> None:
        self.known = {**_CONSTANTS, **of_quantities}

    def of(self, node: Node) -> Value:
        if node.op is Op.SYMBOL:
            return self.known.get(node.text, 0.5)
        return getattr(self, node.op, self._other)(node)

    def scalar(self, node: Node) -> float:
        value: float = self.of(node)
        return value

    def _other(self, node: Node) -> Value:
        return arbitrary(f"{node.op} {node.text}", *map(self.scalar, node.args))

    def number(self, node: Node) -> Value:
        return float(node.text)

    def bracket(self, node: Node) -> Value:
        return self.of(node.args[0])

    def negate(self, node: Node) -> Value:
        return -self.of(node.args[0])

    def add(self, node: Node) -> Value:
        terms = list(map(self.of, node.args))
        total = sum(terms)
        return total if abs(total) > 1e-12 * abs(terms[0]) else 0.0

    def product(self, node: Node) -> Value:
        return math.prod(map(self.of, node.args))

    def dot(self, node: Node) -> Value:
        return self.product(node)

    cross = hadamard = inner = dot

    def transpose(self, node: Node) -> Value:
        return self.of(node.args[0])

    def divide(self, node: Node) -> Value:
        return self.of(node.args[0]) / self.scalar(node.args[1])

    def power(self, node: Node) -> Value:
        base, exponent = node.args[0], self.scalar(node.args[1])
        if exponent == 2 and is_length(base.bare):
            return self.squared(base.bare.args[0])
        value = self.scalar(base)
        if value < 0 and node.args[1].has(Op.SYMBOL):
            return abs(value) ** exponent * math.cos(math.pi * exponent)
        return signed_power(value, exponent)

    def squared(self, node: Node) -> Value:
        return self.of(node) ** 2

    def root(self, node: Node) -> Value:
        return signed_power(self.scalar(node.args[0]), 1 / self.scalar(node.args[1]) if node.args[1:] else 0.5)

    def bars(self, node: Node) -> Value:
        if node.args[0].op is Op.MATRIX:
            return arbitrary("det", self.scalar(node.args[0]))
        size = self.squared(node.args[0]) ** (SIZE_POWER / 2)
        return size if is_length(node) else size ** (1 + arbitrary(node.text))

    def norm(self, node: Node) -> Value:
        return self.bars(node)

    def factorial(self, node: Node) -> Value:
        return math.gamma(self.scalar(node.args[0]) + 1) if node.text == "!" else self._other(node)

    def binomial(self, node: Node) -> Value:
        top, chosen = map(self.scalar, node.args)
        return math.gamma(top + 1) / math.gamma(chosen + 1) / math.gamma(top - chosen + 1)

    def unit(self, node: Node) -> Value:
        return self.of(node.args[0]) * (0.01 if node.text == "%" else math.pi / 180)

    def function(self, node: Node) -> Value:
        if node.text == MEASURED:
            return self.of(node.args[0]) * self.scalar(node.args[1])
        name, values = node.text, list(map(self.scalar, node.args))
        if name in ("log", "ln"):
            return _log(values[0]) / (_log(values[1]) if values[1:] else 1)
        if name in _STANDARD and len(values) == 1:
            with suppress(ValueError):
                return _STANDARD[name](values[0])
        if name in _UNORDERED:
            values = [*values[: (own := int(name.startswith(CALL)))], *sorted(values[own:])]
        return arbitrary(name, *values)

    def matrix(self, node: Node) -> Value:
        """Linear in its entries, so that a factor may be taken out."""
        rows = [row.args for row in node.args]
        rows = [(cell,) for cell in rows[0]] if len(rows) == 1 else rows
        return sum(
            arbitrary("entry", i, j) * self.scalar(cell) for i, row in enumerate(rows) for j, cell in enumerate(row)
        )

    def cases(self, node: Node) -> Value:
        """Each value is weighted by how nearly its condition holds, so their order does not matter."""
        weights = [None if each.op is Op.EMPTY else self._truth(each) for each in node.args[1::2]]
        rest = 1 - sum(filter(None, weights))
        values = map(self.scalar, node.args[::2])
        return sum(
            (value + 0.3) * (rest if weight is None else weight) for value, weight in zip(values, weights, strict=True)
        )

    def _truth(self, condition: Node) -> float:
        if condition.op is not Op.RELATION:
            return math.prod(map(self._truth, condition.args)) if condition.op is Op.LIST else self.scalar(condition)
        truth = 1.0
        for sign, (left, right) in zip(condition.text, pairwise(map(self.scalar, condition.args)), strict=True):
            above, equal = (1 + math.tanh(left - right)) / 2, 0.9 / math.cosh(left - right)
            by_sign = {">": above, "≥": above, "<": 1 - above, "≤": 1 - above, "=": equal, "≠": 1 - equal}
            truth *= by_sign.get(sign) or arbitrary(sign, left, right)
        return truth

    def _terms(self, node: Node) -> Iterator[tuple[Value, float]]:
        index = node.args[0].text
        before = self.known.get(index, 0.5)
        for self.known[index], weight in _NODES:
            # An inner sum may leave out the term at which its index meets an outer one.
            with suppress(*[ZeroDivisionError] * (index != f"{RUNNING}0")):
                yield self.of(node.args[-1]), weight
        self.known[index] = before

    def _extent(self, node: Node) -> float:
        """A factor that stands for its limits. Where an index only numbers things, only their count matters."""
        if Op.EMPTY in (node.args[1].op, node.args[2].op):
            return 1.0
        lower, upper = map(self.scalar, node.args[1:3])
        if node.op is Op.INTEGRAL:
            return arbitrary("limit", upper) - arbitrary("limit", lower)
        return (
            arbitrary("count", upper - lower)
            if _only_numbers(node.args[0], node.args[-1])
            else arbitrary("range", lower, upper)
        )

    def sum(self, node: Node) -> Value:
        scale = self._extent(node) * (1.0 if node.op is Op.SUM else 0.83)
        return scale * sum(value * weight for value, weight in list(self._terms(node)))

    integral = sum

    def big_product(self, node: Node) -> Value:
        extent = self._extent(node)
        return math.prod(
            signed_power(self.reduced(value), weight * extent) for value, weight in list(self._terms(node))
        )

    def limit(self, node: Node) -> Value:
        values = [self.reduced(value) for value, _ in list(self._terms(node))]
        return arbitrary(f"lim{node.text}", self.scalar(node.args[1]), *values)

    def optimum(self, node: Node) -> Value:
        return arbitrary(node.text, sum(map(self.scalar, node.args[0].args)), self.scalar(node.args[2]))

    def reduced(self, value: Value) -> float:
        """One number that stands for a value."""
        return float(value)


def is_length(node: Node) -> bool:
    return node.op in (Op.BARS, Op.NORM) and node.text in ("", "2") and node.args[0].op is not Op.MATRIX


def _only_numbers(index: Node, node: Node) -> bool:
    is_call = node.op is Op.FUNCTION and node.text.startswith(CALL)
    return node != index and all((is_call and each == index) or _only_numbers(index, each) for each in node.args)


def is_computed(function: str) -> bool:
    return function in _STANDARD or function in ("log", "ln")
