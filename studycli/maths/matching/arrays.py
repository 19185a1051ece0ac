"""Values with vectors and matrices among them. They tell `AB` from `BA`, and `r × F` from `F × r`."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import pairwise

import numpy as np
from numpy import ndarray

from studycli.latex.tree import Node, Op, whole_number
from studycli.maths.context import Rank
from studycli.maths.matching.quantities import CALL, Quantity
from studycli.maths.matching.values import ScalarValues
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.worlds.points import uniforms

_SIZE = 3
# Operations that only arrays need.
ARRAY_OPS = (Op.TRANSPOSE, Op.INNER, Op.HADAMARD)


def _shape(value: Value) -> tuple[int, ...]:
    return value.shape if isinstance(value, ndarray) else ()


def _times(left: Value, right: Value) -> Value:
    """Shapes that do not fit still give a value, which differs from that of any that do."""
    if not (_shape(left) and _shape(right)) or left.shape[1] != right.shape[0]:
        return left * right
    product = left @ right
    return product.item() if product.size == 1 else product


def _are_vectors(*values: Value) -> bool:
    return all(_shape(each) == (_SIZE, 1) for each in values)


def _dot(left: Value, right: Value) -> Value:
    return _times(left.T, right) if _are_vectors(left, right) else _times(left, right)


def _cross(left: Value, right: Value) -> Value:
    return np.cross(left, right, axis=0) if _are_vectors(left, right) else _times(left, right)


def drawn(rank: Rank, seed: int) -> Value:
    count = _SIZE ** int(rank)
    entries = [0.2 + 0.6 * each for each in uniforms(f"array {seed}", count)]
    if rank is Rank.SCALAR:
        return entries[0]
    return np.reshape(entries, (_SIZE, -1)) + (np.eye(_SIZE) if rank is Rank.MATRIX else 0)


class ArrayValues(ScalarValues):
    def reduced(self, value: Value) -> float:
        return (
            float(np.sum(value * np.sqrt(np.arange(1, value.size + 1)).reshape(value.shape)) / 9)
            if _shape(value)
            else float(value)
        )

    def scalar(self, node: Node) -> float:
        return self.reduced(self.of(node))

    def add(self, node: Node) -> Value:
        return sum(map(self.of, node.args))

    def product(self, node: Node) -> Value:
        return reduce(_times, map(self.of, node.args))

    def dot(self, node: Node) -> Value:
        return reduce(_dot, map(self.of, node.args))

    inner = dot

    def cross(self, node: Node) -> Value:
        return reduce(_cross, map(self.of, node.args))

    def hadamard(self, node: Node) -> Value:
        return math.prod(map(self.of, node.args))

    def transpose(self, node: Node) -> Value:
        return value.T if _shape(value := self.of(node.args[0])) else value

    def power(self, node: Node) -> Value:
        base, exponent = self.of(node.args[0]), whole_number(node.args[1])
        if _shape(base) == (_SIZE, _SIZE):
            return (
                np.linalg.matrix_power(base, exponent)
                if exponent and abs(exponent) < 9
                else base * base.T @ base * self.scalar(node.args[1])
            )
        return self.squared(node.args[0]) if exponent == 2 and _shape(base) else super().power(node)

    def squared(self, node: Node) -> Value:
        return float(np.sum(self.of(node) ** 2))

    def function(self, node: Node) -> Value:
        if node.text.startswith(CALL) and _shape(head := self.of(node.args[0])):
            return np.sin(head * (2 + super().function(node))) + 1.1
        return super().function(node)


def hinted_ranks(sides: Sequence[Node], quantities: Mapping[str, Quantity]) -> dict[str, Rank]:
    """The quantities that are bold, are transposed, or stand beside what is."""
    operators = {each.operator for each in quantities.values()}
    vectors, arrays = (
        set[str](),
        {key for key, each in quantities.items() if each.is_bold and each.base not in operators},
    )
    for node in (node for side in sides for node in side.walk()):
        if node.op in (*ARRAY_OPS, Op.NORM):
            arrays.update(key for each in node.args for key in _heads(each))
        if node.op in (Op.CROSS, Op.DOT) and all(arrays.intersection(_heads(each)) for each in node.args):
            vectors.update(key for each in node.args for key in _heads(each))
        if node.op is Op.PRODUCT:
            for first, second in pairwise(node.args):
                arrays.update(_heads(second) if first.bare.op is Op.TRANSPOSE else ())
    return {
        key: Rank.MATRIX if quantities[key].base[0].isupper() and key not in vectors else Rank.VECTOR
        for key in arrays
        if key in quantities
    }


def _heads(node: Node) -> list[str]:
    """The quantities that give a tree its shape. In a product that is the last."""
    if node.op is Op.SYMBOL:
        return [node.text]
    if node.op in (Op.ADD, Op.CROSS):
        return [key for each in node.args for key in _heads(each)]
    if node.op is Op.PRODUCT:
        return _heads(node.args[-1])
    is_call = node.op is Op.FUNCTION and node.text.startswith(CALL)
    return (
        _heads(node.args[0]) if is_call or node.op in (Op.BRACKET, Op.NEGATE, Op.TRANSPOSE, Op.POWER, Op.DIVIDE) else []
    )
