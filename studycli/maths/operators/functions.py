"""The standard functions, factorials and binomial coefficients."""

import math
from collections.abc import Callable

from studycli.latex.tree import Op
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.evaluator import Evaluator, Operator, Sort, scalar_of_scalars, whole_arguments
from studycli.maths.numbers import linear
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.numbers.budget import array_work, product_work, whole_work
from studycli.maths.numbers.linear import is_array
from studycli.maths.shapes.free_symbols import FreeSymbols
from studycli.maths.shapes.inference import Shapes
from studycli.maths.shapes.sizes import SCALAR, Shape
from studycli.maths.terms import Term, TermOp

_OF_WHOLE_NUMBERS: dict[str, Callable[..., Value]] = {"gcd": math.gcd, "lcm": math.lcm}
_OF_SEVERAL: dict[str, Callable[..., Value]] = {"min": min, "max": max} | _OF_WHOLE_NUMBERS
_OF_MATRICES = ("tr", "det", "diag", "rank")
_ZETA_COST = 40


def _shape(shapes: Shapes, term: Term) -> Shape:
    if term.text not in _OF_MATRICES:
        return shapes.scalars(*term.args)
    if len(term.args) > 1:
        raise Undecided(f"`{term.text}` of a list is not evaluated")
    rows, columns = shape = shapes.of(term.args[0])
    if term.text == "rank":
        return SCALAR
    if term.text == "diag" and not (rows and columns):
        return rows or columns, rows or columns
    shapes.square(shape, term)
    return (rows, None) if term.text == "diag" else SCALAR


def _cost(at: Evaluator, term: Term, *values: Value) -> int:
    if term.text in ("tr", "det") and is_array(values[0]):
        return matrix_cost(at, values[0], len(values[0]) if term.text == "det" else 0)
    return product_work(values) if term.text == "lcm" else _ZETA_COST * at.step**2 if term.text == "zeta" else 0


def matrix_cost(at: Evaluator, matrix: Value, visits: int) -> int:
    return 20 * at.step**3 + array_work(matrix, visits)


def _apply(at: Evaluator, term: Term, *values: Value) -> Value:
    name, arithmetic = term.text, at.arithmetic
    if name in _OF_SEVERAL:
        if len(values) < 2:
            raise Undecided(f"cannot tell what `{name}` runs over")
        return _OF_SEVERAL[name](*(map(arithmetic.whole, values) if name in _OF_WHOLE_NUMBERS else values))
    if name == "log" and len(values) == 2:
        return arithmetic.divide(*(arithmetic.apply("log", value) for value in values))
    if len(values) > 1:
        raise Undecided(f"`{name}` takes one argument")
    if name in _OF_MATRICES:
        return linear.of_matrix(name, values[0], arithmetic) if is_array(values[0]) else values[0]
    return arithmetic.apply(name, values[0])


def _marks(free_symbols: FreeSymbols, term: Term) -> None:
    if term.text in _OF_WHOLE_NUMBERS:
        whole_arguments(free_symbols, term)


def _factorial_cost(at: Evaluator, term: Term, value: Value) -> int:
    return 0 if term.text == "!" else len(range(at.arithmetic.whole(value), 0, -2)) ** 2 // 100


def _factorial(at: Evaluator, term: Term, value: Value) -> Value:
    if term.text == "!":
        return at.arithmetic.factorial(value)
    return math.prod(range(at.arithmetic.whole(value), 0, -len(term.text)))


def _factors(at: Evaluator, top: Value, chosen: Value) -> int:
    """How many factors a binomial coefficient has above the line. Negative if it chooses more than there are."""
    count = at.arithmetic.whole(chosen)
    return min(count, top - count) if isinstance(top, int) and top >= 0 else count


def _binomial_cost(at: Evaluator, _term: Term, top: Value, chosen: Value) -> int:
    count = max(0, _factors(at, top, chosen))
    return count + count**2 // 1000 + (whole_work(count * top.bit_length()) if isinstance(top, int) else 0)


def _binomial(at: Evaluator, term: Term, top: Value, chosen: Value) -> Value:
    if (count := _factors(at, top, chosen)) < 0:
        # A sum may run on past the end of a row of Pascal's triangle. Elsewhere that is not meant.
        if at.open_sums or not term.has(TermOp.VARIABLE):
            return 0
        raise Undefined("it chooses more than there are")
    if isinstance(top, int) and top >= 0:
        return math.comb(top, count)
    return at.arithmetic.divide(math.prod(top - k for k in range(count)), math.factorial(count))


FUNCTIONS: dict[Op, Operator] = {
    Op.FUNCTION: Operator(Sort.NUMBER, _shape, _apply, _cost, marks=_marks),
    Op.FACTORIAL: Operator(Sort.NUMBER, scalar_of_scalars, _factorial, _factorial_cost, marks=whole_arguments),
    Op.BINOMIAL: Operator(Sort.NUMBER, scalar_of_scalars, _binomial, _binomial_cost, marks=whole_arguments),
}
