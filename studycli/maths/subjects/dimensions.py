"""The dimension of a term, from those of its quantities."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from studycli.latex.tree import PRODUCTS, Op, whole_number
from studycli.maths.numbers.units import PURE, Dimension
from studycli.maths.terms import Term, TermOp

_KEEPING = (Op.ADD, Op.NEGATE, Op.BARS, Op.NORM, Op.TRANSPOSE)
_KEEPING_FUNCTIONS, _OF_PURE_NUMBERS = ("min", "max", "abs"), ("sin", "cos", "tan", "exp", "sinh", "cosh", "tanh")


class Mismatch(Exception):
    """Dimensions that do not fit. The text says which."""


def _exponent(term: Term) -> Fraction | None:
    if term.op is Op.NEGATE:
        return None if (own := _exponent(term.args[0])) is None else -own
    if term.op is Op.DIVIDE:
        above, below = map(whole_number, term.args)
        return Fraction(above, below) if above is not None and below else None
    return Fraction(term.text) if term.op is Op.NUMBER and len(term.text) < 9 else None


def dimension_of(term: Term, of_leaf: Callable[[Term], Dimension | None]) -> Dimension | None:
    """None if it is not known. `of_leaf` gives that of a variable, a call or a unit. Raises `Mismatch`."""
    if term.op in (TermOp.VARIABLE, TermOp.CALL):
        return of_leaf(term)
    if term.op in (Op.NUMBER, TermOp.CONSTANT):
        return None if term.text == "0" else PURE
    own = [dimension_of(each, of_leaf) for each in term.args]
    known = [each for each in own if each is not None]
    if term.op in _KEEPING or term.text in _KEEPING_FUNCTIONS:
        if other := next((each for each in known if each != known[0]), None):
            raise Mismatch(f"{other} is added to {known[0]}")
        return known[0] if known else None
    is_exponential = term.op is Op.POWER and term.args[0].op is TermOp.CONSTANT and term.args[0].text == "e"
    if term.text in _OF_PURE_NUMBERS or is_exponential:
        if own[-1] not in (None, PURE):
            raise Mismatch(f"`{term.text or 'exp'}` is taken of {own[-1]}")
        return PURE
    if term.op in (Op.FUNCTION, Op.UNIT):
        return PURE if term.text in ("ln", "log", "%", "°") else None
    if len(known) < len(own) or not own:
        return None
    if term.op is TermOp.QUANTITY:
        return None if (unit := of_leaf(term)) is None else known[0].times(unit)
    if term.op in (*PRODUCTS, Op.DIVIDE):
        return reduce(lambda a, b: a.times(b, -1 if term.op is Op.DIVIDE else 1), known)
    if term.op is Op.DERIVATIVE:
        return known[2].times(known[0], -order) if (order := whole_number(term.args[1])) else None
    power = _exponent(term.args[1]) if term.op is Op.POWER else None
    if term.op is Op.ROOT and (degree := whole_number(term.args[1]) if term.args[1:] else 2):
        power = Fraction(1, degree)
    return None if power is None else PURE.times(known[0], power)
