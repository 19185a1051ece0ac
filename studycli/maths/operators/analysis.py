"""Derivatives, integrals, limits and evaluation bars. All are numerical, so they need no rule for each function."""

from contextlib import suppress
from functools import partial

import numpy as np

from studycli.latex.tree import Op
from studycli.maths.conventions import COUNTING_LETTERS
from studycli.maths.errors import Diverges, Undecided, Undefined
from studycli.maths.evaluator import Evaluator, Operator, Place, Sort
from studycli.maths.names import shown
from studycli.maths.numbers import calculus, linear
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.numbers.linear import is_array
from studycli.maths.operators.sums import any_body, scalar_body
from studycli.maths.shapes.free_symbols import FreeSymbols
from studycli.maths.shapes.inference import ShapeRule, Shapes
from studycli.maths.shapes.sizes import SCALAR, Shape
from studycli.maths.terms import NOTHING, ONE, Term, TermOp, integer


def _derivative_shape(shapes: Shapes, term: Term) -> Shape:
    varied, order, body = term.args
    by, shape = shapes.of(varied), shapes.of(body)
    if by == SCALAR:
        return shape
    if order == integer(2) and shape == SCALAR and by[1] is None:
        return by[0], by[0]
    if order != ONE or (shape != SCALAR and (all(shape) or all(by))):
        raise Undecided("a derivative with more than two indices is not evaluated")
    rows, columns = by if shape == SCALAR else (shape[0] or shape[1], by[0] or by[1])
    shapes.transposes_gradients = bool(shapes.gradients_are_rows())
    return (columns, rows) if shapes.transposes_gradients else (rows, columns)


def _derivative(at: Evaluator, term: Term) -> Value:
    varied, written_order, body = term.args
    order = at.arithmetic.whole(at.value(written_order))
    if varied.is_bound:
        place: Place = varied.variable, ()
        here, within = at.bound[place], list[int | None]()
    else:
        free, place, within = at.locate(varied)
        here = at.held(free, place)

    def function(value: Value) -> Value:
        return at.with_value(place, value, body)

    if not is_array(here):
        return calculus.derivative(function, here, order, at.arithmetic)
    if within:
        entry = linear.entry(np.arange(here.size).reshape(here.shape), within)
        return calculus.partial(function, here, entry, order, at.arithmetic)
    if order == 2:
        return calculus.hessian(function, here, at.arithmetic)
    result = calculus.gradient(function, here, at.arithmetic)
    return result.T if at.model.shapes.transposes_gradients else result


def _mark_order(free_symbols: FreeSymbols, term: Term) -> None:
    free_symbols.mark_counts(term.args[1:2])
    free_symbols.mark(term.args[1:2], integer=True)


def _with_limits(body_shape: ShapeRule, shapes: Shapes, term: Term) -> Shape:
    varied, *limits, _ = term.args
    if term.op is Op.INTEGRAL and limits[0] == NOTHING:
        shapes.scalars(varied)
    else:
        shapes.of_bound[varied.variable] = SCALAR
    shapes.scalars(*limits)
    return body_shape(shapes, term)


def _integral(at: Evaluator, term: Term) -> Value:
    if term.args[1] == NOTHING:
        raise Undecided("an antiderivative has no value of its own here")
    lower, upper = at.value(term.args[1]), at.value(term.args[2])
    if at.arithmetic.infinity in (abs(lower), abs(upper)) and term.has(TermOp.CALL):
        raise Undecided("it integrates a function that the notes do not define, over an infinite range")
    try:
        return calculus.integral(at.function_of(term), lower, upper, at.arithmetic)
    except (Undefined, OverflowError) as error:
        if type(error) in (Undefined, OverflowError) and _diverges(at.sharper(calculus.SERIES_DIGITS), term):
            raise Diverges("the integral does not converge") from error
        raise


def _diverges(at: Evaluator, term: Term) -> bool:
    """The integrand must fall faster than 1/x towards infinity, and grow more slowly than that towards a pole."""
    ends, scales = [at.value(end) for end in term.args[1:3]], [at.arithmetic.decimal(f"1e{n}") for n in (4, 8, 12)]
    for end, other in (ends, ends[::-1]):
        inwards = 1 if other > end else -1
        far, near = ((-inwards * each, each) for each in scales), ((end + inwards / each, 1 / each) for each in scales)
        if calculus.stays_large(at.function_of(term), far if abs(end) == at.arithmetic.infinity else near):
            return True
    return False


def _mark_limits(free_symbols: FreeSymbols, term: Term) -> None:
    if NOTHING not in term.args[1:3]:
        free_symbols.mark_limits(term.args[1:3])


def _approach(at: Evaluator, binder: Term, target: Term, side: str) -> Value:
    sharper, counts = at.sharper(calculus.LIMIT_DIGITS), shown(binder.args[0].variable.name) in COUNTING_LETTERS
    value = calculus.limit(sharper.function_of(binder), sharper.value(target), side, counts, sharper.arithmetic)
    return at.arithmetic.convert(value)


def _evaluated(at: Evaluator, term: Term) -> Value:
    def at_end(end: Term) -> Value:
        place = at.value(end)
        if abs(place) != at.arithmetic.infinity:
            with suppress(*calculus.NUMERIC_ERRORS):
                return at.function_of(term)(place)
        return _approach(at, term, end, "")

    _, lower, upper, _ = term.args
    return at_end(lower) if upper == NOTHING else at_end(upper) - at_end(lower)


def _taylor(at: Evaluator, term: Term) -> Value:
    degree = int(term.text)
    sharper = at.sharper(calculus.TAYLOR_DIGITS * (degree + 2))
    at.budget.spend(degree**2 * sharper.step)
    centre, place = map(sharper.value, term.args[1:3])
    return at.arithmetic.convert(calculus.taylor(sharper.function_of(term), centre, place, degree, sharper.arithmetic))


ANALYSIS: dict[Op, Operator] = {
    TermOp.TAYLOR: Operator(Sort.NUMBER, partial(_with_limits, scalar_body), _taylor, is_lazy=True),
    Op.DERIVATIVE: Operator(Sort.NUMBER, _derivative_shape, _derivative, is_lazy=True, marks=_mark_order),
    Op.INTEGRAL: Operator(Sort.NUMBER, partial(_with_limits, scalar_body), _integral, is_lazy=True, marks=_mark_limits),
    Op.LIMIT: Operator(
        Sort.NUMBER,
        partial(_with_limits, scalar_body),
        lambda at, term: _approach(at, term, term.args[1], term.text),
        is_lazy=True,
    ),
    Op.EVALUATED: Operator(Sort.NUMBER, partial(_with_limits, any_body), _evaluated, is_lazy=True),
}
