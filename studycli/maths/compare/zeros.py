"""Find where a formula in one unknown is 0, within a bounded range."""

import math

from studycli.latex.tree import Node
from studycli.maths.errors import NO_MEANING
from studycli.maths.evaluator import Evaluator
from studycli.maths.formula import Formula
from studycli.maths.numbers.arithmetic import floats
from studycli.maths.numbers.budget import Budget
from studycli.maths.operators.table import OPERATORS
from studycli.maths.terms import Symbol
from studycli.maths.worlds.points import POSITIVE, Point

_STEPS, _NARROWINGS, _WORK = 997, 90, 400_000
_ZERO = 1e-9


def zeros_between(tree: Node, unknown: Node, low: float, high: float) -> list[float] | None:
    """Each is at the bottom of a dip in its size, whether it crosses 0 there or only touches it."""
    if not math.isfinite(high - low):
        return None
    try:
        formula = Formula([tree])
        at = Evaluator(OPERATORS, Point(formula.model, 0, POSITIVE), floats(False), Budget(_WORK))

        def size(place: float) -> float:
            at.free[Symbol(unknown.text), ()] = place
            try:
                return float(abs(at(formula.terms[0])))
            except NO_MEANING:
                at.budget.require_left()
                return math.inf

        places = [low + (high - low) * step / _STEPS for step in range(-1, _STEPS + 2)]
        sizes, zeros = list(map(size, places)), []
        for place in (each for each in range(1, len(places) - 1) if sizes[each - 1] > sizes[each] <= sizes[each + 1]):
            left, right = places[place - 1], places[place + 1]
            for _ in range(_NARROWINGS):
                first, second = left + (right - left) / 3, right - (right - left) / 3
                left, right = (left, second) if size(first) < size(second) else (first, right)
            zeros += [left] * (size(left) < _ZERO and low - _ZERO < left < high + _ZERO)
    except NO_MEANING:
        return None
    return zeros
