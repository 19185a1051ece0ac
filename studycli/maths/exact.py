"""Proofs with sympy, for arithmetic and for rational identities between numbers."""

from typing import Any

import numpy as np
import sympy

from studycli.latex.tree import Node, Op, whole_number
from studycli.maths.arithmetic import Arithmetic, Value
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.evaluate import Budget, Evaluator
from studycli.maths.model import Model
from studycli.maths.shapes import Size
from studycli.maths.slots import Slot

MAX_TERMS = 300
MAX_EXPONENT = 100
MAX_BITS = 64
_FUNCTIONS = {"sin": sympy.sin, "cos": sympy.cos, "tan": sympy.tan, "exp": sympy.exp}
_FUNCTIONS |= {"ln": sympy.log, "log": sympy.log, "floor": sympy.floor, "ceil": sympy.ceiling}


def _is_long(value: Value) -> bool:
    """sympy multiplies out and factorises the numbers in a power as soon as it is made."""
    fractions = [sympy.Integer(value)] if isinstance(value, int) else value.atoms(sympy.Rational)
    return any(max(abs(each.p), each.q).bit_length() > MAX_BITS for each in fractions)


class _Exact(Arithmetic):
    def __init__(self) -> None:
        self.digits, self.is_complex, self.keeps_whole, self.infinity = 1000, True, True, sympy.oo

    def decimal(self, text: str) -> Value:
        whole, _, fraction = text.partition(".")
        return sympy.Rational(int(whole + fraction), 10 ** len(fraction))

    def convert(self, value: Value) -> Value:
        return value

    def constant(self, name: str) -> Value:
        return {"π": sympy.pi, "e": sympy.E, "i": sympy.I}[name]

    def _ratio(self, above: int, below: int) -> Value:
        return sympy.Rational(above, below)

    def power(self, base: Value, exponent: Value) -> Value:
        if isinstance(base, int) and isinstance(exponent, int):
            return super().power(base, exponent)
        if _is_long(base) or not abs(exponent) <= MAX_EXPONENT:
            raise Undecided("too large to work with exactly")
        return sympy.Pow(base, exponent)

    def root(self, radicand: Value, degree: Value) -> Value:
        return self.power(radicand, sympy.Rational(1, self.whole(degree)))

    def apply(self, name: str, value: Value) -> Value:
        if name not in _FUNCTIONS or _is_long(value) or (name == "exp" and not abs(value) <= MAX_EXPONENT):
            raise Undecided("no exact form")
        return _FUNCTIONS[name](value)

    def whole(self, value: Value) -> int:
        if not isinstance(value, (int, sympy.Integer)):
            raise Undecided("no exact form")
        return int(value)


class _Symbols:
    """Gives each free symbol a sympy symbol for its value."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def value(self, slot: Slot, indices: tuple[int, ...]) -> Value:
        return sympy.Symbol(f"{slot.name}{indices}")

    def call(self, slot: Slot, arguments: list[Value], arithmetic: Arithmetic) -> Value:
        raise Undecided("no exact form")

    def length(self, size: Size | None) -> int:
        raise Undecided("no exact form")


def difference(left: Node, right: Node, model: Model) -> Any | None:
    """The numerator of left - right, multiplied out, or None if that cannot be had cheaply."""
    if max(_terms(left), _terms(right)) > MAX_TERMS:
        return None
    value = Evaluator(_Symbols(model), _Exact(), Budget(20_000))
    try:
        gap = value(left) - value(right)
    except (Undecided, Undefined, OverflowError):
        return None
    if isinstance(gap, np.ndarray):
        return None
    return sympy.Integer(gap) if isinstance(gap, int) else sympy.expand(gap.as_numer_denom()[0])


def is_nonzero(numerator: Any) -> bool:
    """Whether it is a polynomial with rational coefficients, other than 0."""
    parts = sympy.preorder_traversal(numerator)
    return numerator != 0 and all(
        part.is_Rational or part.is_Symbol or part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer)
        for part in parts
    )


def _terms(node: Node) -> int:
    """A rough bound on the number of terms once everything is multiplied out."""
    counts = [_terms(arg) for arg in node.args]
    if node.op is Op.POWER:
        return int(min(counts[0] ** min(abs(whole_number(node.args[1]) or 2), 20), 10**9))
    if node.op is Op.ADD and not any(term.has(Op.DIVIDE) and term.has(Op.VARIABLE) for term in node.args):
        return sum(counts) if node.has(Op.VARIABLE, Op.ROOT, Op.CONSTANT, Op.FUNCTION) else 1
    product = len(counts) if node.op is Op.ADD else 1
    for count in counts:
        product = min(product * count, 10**9)
    return product
