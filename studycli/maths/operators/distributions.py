"""The nodes and weights with which an expectation under a named distribution is a sum."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise

import numpy as np

from studycli.latex.tree import ADDITIVE, PRODUCTS, Op, whole_number
from studycli.maths.errors import Diverges, Undefined
from studycli.maths.evaluator import Evaluator
from studycli.maths.terms import Term, TermOp

MAX_NODES = 600
# The step of the double exponential rule, and how far it reaches.
_STEP, _REACH = 1 / 12, 42
_NEGLIGIBLE, _MASS_ERROR = 1e-45, 1e-10
_HALVINGS = 40
Nodes = tuple[list[float], list[float]]


def nodes_of(at: Evaluator, distribution: Term, breaks: Sequence[float] = ()) -> Nodes:
    """`breaks` are where what is to be integrated has a jump or a kink."""
    lower, upper, centre, spread = (float(at.value(each)) for each in distribution.args[1:5])
    function = at.function_of(distribution)

    def density(x: float) -> float:
        try:
            return float(function(x if isinstance(x, int) else at.arithmetic.convert(x)))
        except (OverflowError, FloatingPointError, ZeroDivisionError):
            return 0  # Far in a tail, or on an end. If it matters, the total shows it.

    if not (lower < upper and spread > 0):
        raise Undefined("its parameters are not those of a distribution")
    if distribution.text == "discrete":
        pairs = list(_masses(density, round(lower), upper, centre))
    else:
        ends = sorted({lower, upper, *(each for each in (centre, *breaks) if lower < each < upper)})
        pairs = sorted((x, w * density(x)) for low, high in pairwise(ends) for x, w in _rule(low, high, spread))
    if not abs(sum(w for _, w in pairs) - 1) < _MASS_ERROR or min(w for _, w in pairs) < 0:
        raise Undefined("its distribution could not be computed")
    kept = [pair for pair in pairs if pair[1] > _NEGLIGIBLE]
    return [x for x, _ in kept], [w for _, w in kept]


def _masses(mass: Callable[[int], float], first: int, last: float, centre: float) -> Iterator[tuple[float, float]]:
    for value in count(first):
        if value > last or value - first > MAX_NODES or ((own := mass(value)) < _NEGLIGIBLE and value > centre):
            return
        yield value, own


def _rule(low: float, high: float, spread: float) -> Iterator[tuple[float, float]]:
    """Tanh-sinh between finite ends, and exp-sinh towards infinity."""
    for t in (k * _STEP for k in range(-_REACH - 6, _REACH)):
        u, slope = math.pi / 2 * math.sinh(t), _STEP * math.pi / 2 * math.cosh(t)
        if math.isinf(high - low):
            distance = spread * math.exp(u)
            yield (low + distance if math.isinf(high) else high - distance), distance * slope
        else:
            distance = (high - low) / (1 + math.exp(2 * abs(u)))
            yield (low + distance if t < 0 else high - distance), (high - low) / 2 * slope / math.cosh(u) ** 2


def gauss_rule(nodes: Nodes, degree: int) -> Nodes:
    """The fewest nodes that give the same moments up to a degree, so that many variables can be summed over."""
    values, weights = map(np.array, nodes)
    size = degree // 2 + 1
    if len(values) <= size + 1:
        return nodes
    if len(values) > _REACH:
        moments = weights * (values - weights @ values) ** (2 * size - 2)
        require_convergence(moments.tolist(), isinstance(nodes[0][0], int))
    basis, diagonal, beside = [np.zeros(len(values)), np.sqrt(weights)], [], [0.0]
    for _ in range(size):
        diagonal.append(basis[-1] @ (values * basis[-1]))
        rest = (values - diagonal[-1]) * basis[-1] - beside[-1] * basis[-2]
        beside.append(float(np.linalg.norm(rest)))
        basis.append(rest / beside[-1])
    places, vectors = np.linalg.eigh(np.diag(diagonal) + np.diag(beside[1:-1], -1))
    return places.tolist(), (vectors[0] ** 2).tolist()


def require_convergence(terms: Sequence[complex], is_discrete: bool) -> None:
    """The outermost terms must be next to nothing, unless the first is at a value that the variable takes."""
    ends = [abs(terms[-1]), abs(terms[0]) * (not is_discrete)]
    if max(ends) > _MASS_ERROR * sum(map(abs, terms)) > 0:
        raise Diverges("an expectation in it may be infinite")


def degree_of(term: Term) -> float:
    """As a polynomial in variables with named distributions. It is infinite if it is none."""
    if term.op is TermOp.NAMED_RANDOM:
        return 1
    if term.op is TermOp.EXPECTATION or not term.has(TermOp.NAMED_RANDOM):
        return 0
    degrees = list(map(degree_of, term.args))
    if term.op in (*PRODUCTS, TermOp.OUTER):
        return sum(degrees)
    if term.op is Op.POWER and (power := whole_number(term.args[1]) or 0) > 0:
        return degrees[0] * power
    is_linear = term.op in (Op.ADD, Op.NEGATE) or (term.op is Op.DIVIDE and not degrees[1])
    return (
        max(degrees)
        if is_linear or (term.op in ADDITIVE and not any(degrees[:-1]))
        else math.inf
        if any(degrees)
        else 0
    )


def kinks_in(term: Term) -> Iterator[tuple[Term, Term | None]]:
    """The pairs of terms where whose values meet it is not smooth. None stands for 0."""
    if term.op is not TermOp.EXPECTATION and term.has(TermOp.NAMED_RANDOM) and term.op is not TermOp.NAMED_RANDOM:
        if term.op is Op.RELATION or term.text in ("min", "max"):
            yield from pairwise(term.args)
        elif term.op is Op.BARS or term.text in ("abs", "sgn"):
            yield term.args[0], None
        for arg in term.args:
            yield from kinks_in(arg)


def sign_changes(height: Callable[[float], float], places: Sequence[float]) -> Iterator[float]:
    for (low, first), (high, second) in pairwise([(each, height(each)) for each in places]):
        if (first > 0) != (second > 0):
            for _ in range(_HALVINGS):
                middle = (low + high) / 2
                low, high = (middle, high) if (height(middle) > 0) == (first > 0) else (low, middle)
            yield high
