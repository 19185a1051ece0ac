"""Sums, products, quotients and powers, of numbers and of arrays."""

import math
from functools import partial

from numpy import ndarray

from studycli.latex.tree import PRODUCTS, Op, whole_number
from studycli.latex.units import UNITS, factors_of
from studycli.maths.errors import Clash, Undecided, Undefined
from studycli.maths.evaluator import Evaluator, Operator, Sort, scalar_of_scalars, whole_arguments
from studycli.maths.numbers import linear, units
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.numbers.budget import array_work, product_work, work
from studycli.maths.numbers.linear import is_array
from studycli.maths.shapes.inference import Shapes
from studycli.maths.shapes.sizes import SCALAR, Shape, describe, multiplied
from studycli.maths.terms import ZERO, Term, TermOp

# So many can be multiplied first and paid for afterwards.
_FEW_FACTORS = 4
_PLAIN = (float, int)
_TIMES = {Op.PRODUCT: linear.multiply, Op.DOT: linear.dot, Op.CROSS: linear.cross}


def common_shape(shapes: Shapes, term: Term) -> Shape:
    """The shape that all the arguments have. A 0 has any."""
    terms = [each for each in term.args if each != ZERO]
    found = [shapes.of(each) for each in terms] or [SCALAR]
    for each, shape in zip(terms[1:], found[1:], strict=True):
        if not shapes.same(found[0], shape):
            # Adding a number to every entry, or a vector to every row, is a common shorthand.
            both_matrices = all(found[0]) and all(shape)
            raise Clash(f"{describe(shape)} is added to {describe(found[0])}", term, both_matrices, each)
    return found[0]


def _add(_at: Evaluator, _term: Term, total: Value, *others: Value) -> Value:
    for value in others:
        total = total + value if type(total) in _PLAIN and type(value) in _PLAIN else linear.add(total, value)
    return total


def _product_shape(shapes: Shapes, term: Term) -> Shape:
    def times(first: Shape, second: Shape) -> Shape:
        if SCALAR in (first, second):
            return second if first == SCALAR else first
        if term.op is not Op.PRODUCT and first[1] is second[1] is None and shapes.unify(first[0], second[0]):
            return SCALAR if term.op is Op.DOT else first
        if not shapes.unify(first[1], second[0]):
            message = f"{describe(first)} cannot be multiplied by {describe(second)}"
            raise Clash(message, term, certain=term.op is Op.PRODUCT)
        return first[0], second[1]

    factors = [shapes.of(factor) for factor in term.args]
    return (
        SCALAR if set(factors) == {SCALAR} else multiplied(factors, times, lambda each: (bool(each[0]), bool(each[1])))
    )


def _product(at: Evaluator, term: Term, *factors: Value) -> Value:
    if ndarray in map(type, factors):
        at.budget.spend(4 * len(factors))
        return multiplied(factors, partial(times, at, term.op), linear.extent)
    if len(factors) > _FEW_FACTORS:
        at.budget.spend(product_work(factors))
    return math.prod(factors)


def times(at: Evaluator, op: Op, first: Value, second: Value) -> Value:
    """Multiply two values, and pay for it."""
    if type(first) is ndarray is type(second):
        at.budget.spend(array_work(first, second.shape[1]))
    elif type(first) is int is type(second):
        at.budget.spend(product_work((first, second)))
    result = _TIMES[op](first, second)
    if at.step > 1 and is_array(result):
        at.budget.spend(work(result))  # Its entries may be whole numbers that have grown long.
    return result


def _quotient_shape(shapes: Shapes, term: Term) -> Shape:
    above, below = map(shapes.of, term.args)
    if below != SCALAR:
        raise Clash(f"it divides by {describe(below)}", term)
    return above


def _divide(at: Evaluator, _term: Term, above: Value, below: Value) -> Value:
    if type(below) is ndarray:
        raise Undefined("it divides by an array")
    return at.arithmetic.divide(above, below)


def _remainder(at: Evaluator, term: Term, above: Value, below: Value) -> Value:
    remainder = at.arithmetic.remainder(above, below)
    is_fraction = isinstance(below, int) and not isinstance(above, int) and term.args[0].has(Op.DIVIDE, Op.POWER)
    if is_fraction and not any("." in part.text or part.symbol for part in term.walk()):
        raise Undecided("a fraction under `mod` may be a modular inverse")
    return remainder


def _power_shape(shapes: Shapes, term: Term) -> Shape:
    shapes.scalars(term.args[1])
    return shapes.square(shapes.of(term.args[0]), term)


def _power(at: Evaluator, term: Term) -> Value:
    if term.args[0].op is TermOp.CONSTANT and term.args[0].text == "e":
        return at.arithmetic.apply("exp", at.value(term.args[1]))
    base, exponent = at.value(term.args[0]), at.value(term.args[1])
    if type(base) is ndarray:
        at.budget.spend(50 * at.step**3 + array_work(base, 8 * len(base)))
        return linear.power(base, exponent, at.arithmetic)
    return at.arithmetic.power(base, exponent)


def _unit(at: Evaluator, term: Term, value: Value) -> Value:
    return at.arithmetic.divide(value, 100) if term.text == "%" else value * at.arithmetic.constant("π") / 180


def _quantity(at: Evaluator, term: Term, value: Value) -> Value:
    """In SI base units."""
    sizes = ((units.in_base_units(UNITS[symbol])[0], power) for symbol, power in factors_of(term.text))
    return value * math.prod(at.arithmetic.convert(size) ** power for size, power in sizes)


ALGEBRA: dict[Op, Operator] = {
    Op.ADD: Operator(Sort.NUMBER, common_shape, _add),
    Op.NEGATE: Operator(Sort.NUMBER, common_shape, lambda _at, _term, value: -value),
    **dict.fromkeys(PRODUCTS, Operator(Sort.NUMBER, _product_shape, _product)),
    Op.DIVIDE: Operator(
        Sort.NUMBER,
        _quotient_shape,
        _divide,
        marks=lambda free_symbols, term: free_symbols.mark(term.args[1:], integer=False),
    ),
    Op.MODULO: Operator(
        Sort.NUMBER,
        scalar_of_scalars,
        _remainder,
        marks=whole_arguments,
    ),
    Op.POWER: Operator(
        Sort.NUMBER,
        _power_shape,
        _power,
        is_lazy=True,
        marks=lambda free_symbols, term: free_symbols.mark(
            term.args[1:], integer=(whole_number(term.args[0]) or 0) < 0
        ),
    ),
    Op.ROOT: Operator(
        Sort.NUMBER, scalar_of_scalars, lambda at, _, radicand, degree=2: at.arithmetic.root(radicand, degree)
    ),
    Op.UNIT: Operator(Sort.NUMBER, scalar_of_scalars, _unit),
    TermOp.QUANTITY: Operator(Sort.NUMBER, common_shape, _quantity),
}
