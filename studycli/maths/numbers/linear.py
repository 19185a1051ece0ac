"""Vectors and matrices. Every array is two-dimensional, and one with a single entry becomes a scalar."""

from collections.abc import Sequence
from operator import mul
from typing import Any

import numpy as np
from numpy import ndarray

from studycli.maths.errors import Undecided, Undefined, UndefinedPastLimit
from studycli.maths.numbers.arithmetic import Arithmetic, Value
from studycli.maths.numbers.budget import require_length

MAX_CONDITION = 1e6
MAX_POWER = 1000


def is_array(value: Value) -> bool:
    return isinstance(value, ndarray)


def collapsed(array: Any) -> Value:
    return array.item() if array.size == 1 else array


def extent(value: Value) -> tuple[bool, bool]:
    return (value.shape[0] > 1, value.shape[1] > 1) if is_array(value) else (False, False)


def multiply(first: Value, second: Value) -> Value:
    if is_array(first) and is_array(second):
        return collapsed(first @ second)
    # The array goes first, so that numpy and not the number type does the multiplying.
    return second * first if is_array(second) else first * second


def _are_columns(first: Value, second: Value) -> bool:
    return extent(first) == extent(second) == (True, False)


def dot(first: Value, second: Value) -> Value:
    return multiply(first.T if _are_columns(first, second) else first, second)


def cross(first: Value, second: Value) -> Value:
    if not _are_columns(first, second):
        return multiply(first, second)
    if len(first) != 3:
        raise Undefined("a cross product needs vectors of length 3")
    return np.roll(first, -1) * np.roll(second, -2) - np.roll(first, -2) * np.roll(second, -1)


def add(first: Value, second: Value) -> Value:
    if getattr(first, "shape", ()) == getattr(second, "shape", ()):
        return first + second
    if not is_array(first) and first == 0:
        return second
    if not is_array(second) and second == 0:
        return first
    raise Undefined("the shapes differ")


def power(matrix: Any, exponent: Value, arithmetic: Arithmetic) -> Value:
    if abs(exponent) > MAX_POWER:
        raise UndefinedPastLimit(f"the power of a matrix is past the limit of {MAX_POWER:,}")
    if exponent != int(exponent):
        raise Undecided("a fractional power of a matrix is not evaluated")
    if exponent < 0:
        if np.linalg.cond(matrix.astype(complex)) > MAX_CONDITION:
            raise Undefined("the matrix is singular")
        matrix = arithmetic.inverse(matrix)
    if matrix.dtype == object:
        # Whole numbers stay exact only if a bound on the result's entries does.
        bound = arithmetic.power(len(matrix) * max(map(abs, matrix.flat)), abs(int(exponent)))
        matrix = matrix * bound**0
    return np.linalg.matrix_power(matrix, abs(int(exponent)))


def kronecker(first: Value, second: Value) -> Value:
    if is_array(first) and is_array(second):
        require_length(max(map(mul, first.shape, second.shape)))
    return np.kron(first, second)


def of_matrix(name: str, matrix: Value, arithmetic: Arithmetic) -> Value:
    """`diag`, `det`, `tr` or `rank`."""
    if name == "rank":
        return int(np.linalg.matrix_rank(matrix.astype(complex)))
    if name == "diag":
        return np.diag(matrix).reshape(-1, 1) if all(extent(matrix)) else np.diag(matrix.ravel())
    if matrix.shape[0] != matrix.shape[1]:
        raise Undefined("the matrix is not square")
    return arithmetic.determinant(matrix) if name == "det" else sum(np.diag(matrix).tolist())


def norm(value: Value, kind: str, arithmetic: Arithmetic) -> Value:
    entries = [abs(entry) for entry in np.ravel(value).tolist()]
    is_matrix = all(extent(value))
    if kind in ("F", "f") or (kind in ("", "2") and not is_matrix) or not is_array(value):
        return arithmetic.root(sum(entry * entry for entry in entries), 2)
    if is_matrix:
        raise Undecided("of the matrix norms, only the Frobenius norm is evaluated; mark it with a subscript F")
    if kind not in ("1", "∞"):
        raise Undecided(f"the norm with subscript `{kind}` is not evaluated")
    return sum(entries) if kind == "1" else max(entries)


def entry(array: Value, indices: Sequence[int | None]) -> Value:
    """Indices count from 1, and None takes a whole row or column."""
    if not is_array(array) or len(indices) != sum(extent(array)):
        raise Undefined("the indices do not fit")
    grid = array.reshape(-1, 1) if len(indices) == 1 else array
    if any(index is not None and not 1 <= index <= size for index, size in zip(indices, grid.shape, strict=False)):
        raise Undefined("an index is out of range")
    return collapsed(grid[tuple(slice(None) if index is None else slice(index - 1, index) for index in indices)])
