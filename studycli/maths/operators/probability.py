"""Random variables and their expectations. Probabilities, variances and entropies are all written with these."""

import math
from collections.abc import Hashable
from functools import partial, reduce

import numpy as np

from studycli.latex.tree import Op
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.evaluator import Evaluator, Operator, Sort, scalar_of_any
from studycli.maths.names import letter, shown
from studycli.maths.numbers import linear
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.operators import distributions
from studycli.maths.operators.space import STATES, Space, Variable
from studycli.maths.shapes.inference import Shapes
from studycli.maths.shapes.sizes import SCALAR, Shape
from studycli.maths.terms import Symbol, Term, TermOp

EVENT = "event"
_MAX_GAUSS_DEGREE = 12
# The share of its terms' sizes below which a sum is only their rounding error.
_CANCELLED = 1e-10


def _space(at: Evaluator) -> Space:
    at.space = space = at.space or Space(at)
    return space


def _key(at: Evaluator, term: Term) -> tuple[Hashable, list[int | None]]:
    """Which random variable a term is, and which of its entries."""
    space, written = _space(at), term.args[0]
    if written.op is not TermOp.VARIABLE:
        raise Undecided("cannot tell which of its symbols are random")
    free, place, within = at.locate(written)
    if place not in space.variables:
        name, is_shared = shown(place[0].name, place[1]), letter(place[0].name) in space.dependence.alike
        own = (Symbol("any"), ()) if is_shared else place
        # The first draws have few levels, so that a counterexample is short. So has a family, which has many members.
        count = STATES if name == space.dependence.given else 2 if at.draws.seed < 2 or space.has_samples else 3
        values = [1, 0] if term.text == EVENT else [at.draws.level(free, own, level) for level in range(count)]
        converted = list(map(at.arithmetic.convert, values))
        space.variables[place] = Variable(name, "" if is_shared else name, converted, term.text == EVENT)
    return place, within


def _random(at: Evaluator, term: Term) -> Value:
    key, within = _key(at, term)
    value = at.space.variables[key].values[at.space.level(key)]
    return linear.entry(value, within) if within else value


def _named(at: Evaluator, term: Term) -> Value:
    space, key = _space(at), (term.text, *at.indices(term.args[1:]))
    if term.text not in space.known or not space.depth:
        raise Undecided("a variable with a named distribution stands outside an expectation")
    if key not in space.variables:
        values, masses = space.known[term.text]
        space.variables[key] = Variable(term.text, "", values, masses=masses)
    return space.variables[key].values[space.level(key)]


def _named_in(term: Term) -> list[Term]:
    """The variables with a named distribution that an expectation sums over."""
    if term.op in (TermOp.NAMED_RANDOM, TermOp.EXPECTATION):
        return [term] * (term.op is TermOp.NAMED_RANDOM)
    return [each for arg in term.args for each in _named_in(arg)]


def _use(at: Evaluator, name: str, nodes: distributions.Nodes) -> None:
    space, convert = _space(at), at.arithmetic.convert
    space.known[name] = [list(map(convert, each)) for each in nodes]
    space.variables = {key: each for key, each in space.variables.items() if each.name != name or not each.masses}


def _degree(expectation: Term) -> float:
    return math.inf if _named_in(expectation.args[1]) else distributions.degree_of(expectation.args[0])


def _choose_nodes(at: Evaluator, term: Term, named: list[Term], bound: Hashable) -> None:
    space, degree = _space(at), _degree(term)
    is_several = len(set(named)) > 1 or any(each.args[1:] for each in named)
    if is_several and degree > 1 and not space.dependence.are_independent:
        raise Undecided("the joint distribution of its variables is not given")
    for name, distribution in {each.text: each.args[0] for each in named}.items():
        varies = any(
            part.symbol != distribution.args[0].symbol and (part.symbol, ()) in at.bound for part in distribution.walk()
        )
        if (key := (distribution, bound if varies else ())) not in space.known:
            space.known[key] = distributions.nodes_of(at, distribution)
        nodes = space.known[key]
        kinks = [pair for arg in term.args for pair in distributions.kinks_in(arg)]
        if degree <= _MAX_GAUSS_DEGREE:
            nodes = distributions.gauss_rule(nodes, int(degree))
        elif distribution.text == "continuous" and any(part.text in ("floor", "ceil") for part in term.walk()):
            raise Undecided("a rounded continuous variable is not evaluated")
        elif distribution.text == "continuous" and kinks:
            if is_several:
                raise Undecided("an event of several continuous variables is not evaluated")
            heights = (partial(_height, at, name, *pair) for pair in kinks)
            breaks = [each for height in heights for each in distributions.sign_changes(height, nodes[0])]
            nodes = distributions.nodes_of(at, distribution, breaks)
        _use(at, name, nodes)


def _height(at: Evaluator, name: str, first: Term, second: Term | None, place: float) -> float:
    _use(at, name, ([place], [1]))
    ((gap, _),) = at.space.outcomes(lambda: at.value(first) - (at.value(second) if second else 0), "")
    return float(gap)


def _expectation(at: Evaluator, term: Term) -> Value:
    space, (body, condition) = _space(at), term.args
    bound = tuple((place, value.tobytes() if linear.is_array(value) else value) for place, value in at.bound.items())
    if (key := (id(term), bound)) in space.known:
        return space.known[key][1]
    # An inner expectation chooses nodes of its own.
    outer = dict(space.variables), {each: value for each, value in space.known.items() if isinstance(each, str)}
    if named := [each for arg in term.args for each in _named_in(arg)]:
        _choose_nodes(at, term, named, bound)
    looked = space.outcomes(lambda: at.value(body) if not condition.args or at.holds(condition) else None, term.text)
    try:
        met = [(value, chance) for value, chance in looked if value is not None]
    finally:
        if named:
            space.variables |= outer[0]
            space.known.update(outer[1].items())
    if not (total := sum(chance for _, chance in met)):
        raise Undefined("it is conditioned on what never happens")
    terms = [value * chance for value, chance in met]
    value = reduce(linear.add, terms) / total
    if named and not linear.is_array(value):
        if named[0].args[0].has(Op.INFINITY) and not condition.args and _degree(term) > _MAX_GAUSS_DEGREE:
            distributions.require_convergence(terms, named[0].args[0].text == "discrete")
        value = value if abs(value) > _CANCELLED * sum(map(abs, terms)) else 0
    space.known[key] = term, value
    return value


def _over_values(at: Evaluator, term: Term) -> Value:
    if term.args[0].op is not TermOp.RANDOM:
        raise Undecided("cannot tell what this sum runs over")
    space, key = _space(at), _key(at, term.args[0])[0]
    outer, terms = dict(space.levels), []
    for level in range(len(space.variables[key].values)):
        space.levels[key] = level
        terms.append(at.value(term.args[1]))
    # Variables that were first met within stay, since an enclosing sum must go through them too.
    space.levels = {each: outer.get(each, level) for each, level in space.levels.items() if each != key or key in outer}
    return reduce(linear.add, terms)


def _first_shape(shapes: Shapes, term: Term) -> Shape:
    scalar_of_any(shapes, term.with_args(*term.args[1:]))
    return shapes.of(term.args[0])


def _distribution_shape(shapes: Shapes, term: Term) -> Shape:
    shapes.of_bound[term.args[0].variable] = SCALAR
    return shapes.scalars(*term.args[1:])


def _outer_shape(shapes: Shapes, term: Term) -> Shape:
    first, second = map(shapes.of, term.args)
    if first[1] or second[1]:
        raise Undecided("the covariance of a matrix is not evaluated")
    return first[0], second[0]


def _outer(_at: Evaluator, _term: Term, first: Value, second: Value) -> Value:
    return linear.multiply(first, np.transpose(second) if linear.is_array(second) else second)


PROBABILITY: dict[Op, Operator] = {
    TermOp.RANDOM: Operator(Sort.NUMBER, _first_shape, _random, is_lazy=True),
    TermOp.NAMED_RANDOM: Operator(Sort.NUMBER, scalar_of_any, _named, is_lazy=True),
    TermOp.DISTRIBUTION: Operator(Sort.PART, _distribution_shape, lambda *_: None, is_lazy=True),
    TermOp.EXPECTATION: Operator(Sort.NUMBER, _first_shape, _expectation, is_lazy=True),
    TermOp.OVER_VALUES: Operator(Sort.NUMBER, lambda shapes, term: shapes.of(term.args[1]), _over_values, is_lazy=True),
    TermOp.OUTER: Operator(Sort.NUMBER, _outer_shape, _outer),
}
