"""A number that stands for many at once, so that one walk over a formula gives its value at many points."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import mpmath
import numpy as np

from studycli.maths.values.arithmetic import FLOAT_DIGITS, Floats, Value


def _lifted(operation: Callable[[Any, Any], Any], is_reflected: bool = False) -> Callable[["Batch", Value], Value]:
    def method(batch: "Batch", other: Value) -> Value:
        if isinstance(other, np.ndarray):
            return NotImplemented  # The array then applies it to each of its entries.
        operands = batch.values, other.values if isinstance(other, Batch) else other
        return Batch(operation(*operands[:: -1 if is_reflected else 1]))

    return method


class Batch:
    """It can be added, multiplied and raised to a power. Anything else, such as comparing it, is a TypeError."""

    __slots__ = ("values",)

    def __init__(self, values: Any) -> None:
        self.values = values

    __add__, __radd__ = _lifted(operator.add), _lifted(operator.add, True)
    __sub__, __rsub__ = _lifted(operator.sub), _lifted(operator.sub, True)
    __mul__, __rmul__ = _lifted(operator.mul), _lifted(operator.mul, True)
    __truediv__, __rtruediv__ = _lifted(operator.truediv), _lifted(operator.truediv, True)
    __pow__ = _lifted(operator.pow)

    def __neg__(self) -> "Batch":
        return Batch(-self.values)

    def __abs__(self) -> "Batch":
        return Batch(np.abs(self.values))


class _Batches(Floats):
    def root(self, radicand: Value, degree: Value) -> Value:
        return radicand ** (1 / degree) if isinstance(radicand, Batch) else super().root(radicand, degree)

    def array(self, rows: Any) -> Any:
        array = np.array(rows)
        return array if array.dtype == object else array.astype(float)


@cache
def batches() -> Floats:
    return _Batches(mpmath.fp, FLOAT_DIGITS, False)


def batched(points: Any) -> Any:
    """One vector of batches, from points that are the rows of an array."""
    return np.array([Batch(column) for column in points.T], object)


def unbatched(value: Value, count: int) -> Any:
    """An array with a row for each point, and a column for each entry of the value."""
    columns = [entry.values if isinstance(entry, Batch) else np.full(count, entry, float) for entry in np.ravel(value)]
    return np.array(columns).reshape(len(columns), count).T
