"""Sets and propositions over a small universe. The first draws take each row of a truth table in turn."""

import operator
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import combinations, product
from typing import Any

from studycli.latex.tree import Op
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.evaluator import Evaluator, Operator, Sort, scalar_of_any
from studycli.maths.numbers.coded import Coded, show_member
from studycli.maths.numbers.intervals import Reals
from studycli.maths.shapes.inference import Shapes
from studycli.maths.shapes.sizes import SCALAR, Shape
from studycli.maths.terms import Term, TermOp

Members = Any
MAX_MEMBERS = 600
_KEEPS: dict[str, Callable[[bool, bool], bool]] = {"∪": operator.or_, "∩": operator.and_, "∖": operator.gt}
_KEEPS |= {"△": operator.ne}
_TRUTHS = (Op.ALL, Op.ANY, Op.NOT, TermOp.PREDICATE, TermOp.SET_RELATION)


def _universe(at: Evaluator) -> range:
    assert at.model.subject
    is_row = at.draws.seed < 2 ** len(at.model.subject.unknowns)
    return range(1, 2 if is_row else 3 + at.draws.seed % 2)


def _choices(at: Evaluator, name: str, label: str, count: int) -> list[bool]:
    """Whether each of so many things is in a set, or makes a predicate true."""
    assert at.model.subject
    if len(_universe(at)) == 1:
        return [bool(at.draws.seed >> at.model.subject.unknowns.index(name) & 1)] * count
    share, *draws = at.draws.uniforms(label, count + 1)
    return [each < 0.2 + 0.7 * share for each in draws]


def _shown(at: Evaluator, name: str, value: Members) -> Members:
    at.draws.tables[name] = lambda: {name: show_member(value)}
    return value


def _unknown_set(at: Evaluator, term: Term, *indices: int) -> Members:
    universe, label = _universe(at), "_".join((term.text, *map(str, indices)))
    if not term.text:
        return _shown(at, "the universe", frozenset(universe))
    chosen = _choices(at, term.text, label, len(universe))
    return _shown(at, label, frozenset(each for each, is_in in zip(universe, chosen, strict=True) if is_in))


def _predicate(at: Evaluator, term: Term, *arguments: int) -> bool:
    places = list(product(_universe(at), repeat=len(arguments)))
    truths = dict(zip(places, _choices(at, term.text, term.text, len(places)), strict=True))
    if arguments:
        _shown(at, "the universe", frozenset(_universe(at)))
    true_of = frozenset(each if each[1:] else each[0] for each, truth in truths.items() if truth and each)
    _shown(at, term.text, true_of if arguments else truths[()])
    return truths[arguments]


def meaning(at: Evaluator, term: Term) -> Members:
    """What a term stands for, if it is a set, a proposition or a member."""
    at.budget.spend(3)
    if term.op in _TRUTHS or (term.op is TermOp.OVER_UNIVERSE and term.text in "∀∃"):
        return _over_universe(at, term) if term.op is TermOp.OVER_UNIVERSE else at.truth(term)
    if term.op is TermOp.OVER_UNIVERSE:
        return _over_universe(at, term)
    if term.op is TermOp.SET:
        return frozenset(meaning(at, each) for each in term.args)
    if term.op in (TermOp.UNKNOWN_SET, TermOp.INTERVAL, TermOp.OF_SETS):
        return at.of_sort(Sort.SET, term)
    return float(f"{float(at.value(term)):.12g}")


def _finite(members: Members) -> frozenset[Any]:
    if not isinstance(members, frozenset):
        raise Undecided("only a finite set is evaluated here")
    return members


def _joined(sign: str, first: Members, second: Members) -> Members:
    if isinstance(first, Reals) or isinstance(second, Reals):
        return Reals.of(first).joined(Reals.of(second), _KEEPS[sign]).simplest
    return frozenset(each for each in _finite(first) | second if _KEEPS[sign](each in first, each in second))


def _of_sets(at: Evaluator, term: Term) -> Members:
    operands = [meaning(at, each) for each in term.args]
    if term.text in _KEEPS:
        return reduce(lambda first, second: _joined(term.text, first, second), operands)
    if term.text == "tuple" or not operands:
        return tuple(operands) or term.text
    sizes = [len(_finite(each)) for each in operands]
    count = reduce(operator.mul, sizes) if term.text == "×" else 2 ** sizes[0]
    if count > MAX_MEMBERS:
        raise Undefined("a set in it is too large to list")
    at.budget.spend(count)
    if term.text == "×":
        return frozenset(product(*operands))
    if term.text == "subsets":
        return frozenset(frozenset(each) for size in range(sizes[0] + 1) for each in combinations(operands[0], size))
    return _mapped(at, term.text, operands[0])


def _mapped(at: Evaluator, name: str, members: Iterable[Any]) -> Members:
    """The image of a set under a function of the universe or, for a name such as `f⁻¹`, its preimage."""
    universe, own = _universe(at), name.removesuffix("⁻¹")
    draws = at.draws.uniforms(own, len(universe))
    function = {each: universe[int(draw * len(universe))] for each, draw in zip(universe, draws, strict=True)}
    at.draws.tables[own] = lambda: {f"{own}({each})": str(image) for each, image in function.items()}
    pairs = function.items() if own == name else ((image, each) for each, image in function.items())
    return frozenset(target for source, target in pairs if source in members)


def _over_universe(at: Evaluator, term: Term) -> Members:
    found = []
    for member in _universe(at):
        with at.binding({term.args[0].variable: member}):
            found.append(meaning(at, term.args[1]))
    if term.text in "∀∃":
        return all(found) if term.text == "∀" else any(found)
    return reduce(lambda first, second: _joined("∪" if term.text == "⋃" else "∩", first, second), found)


def _bound_shape(shapes: Shapes, term: Term) -> Shape:
    shapes.of_bound[term.args[0].variable] = SCALAR
    return scalar_of_any(shapes, term)


def _related(at: Evaluator, term: Term) -> bool:
    first, second = (meaning(at, each) for each in term.args)
    if term.text == "=":
        return show_member(first) == show_member(second)
    return bool((frozenset([first]) if term.text == "∈" else first) <= second)


def _interval(_at: Evaluator, term: Term, *ends: float) -> Members:
    low, high = (float(f"{float(each):.12g}") for each in ends)
    return Reals.between(low, high, term.text).simplest


def _coded(at: Evaluator, term: Term) -> Any:
    if not all(meaning(at, each) for each in term.args[1:]):
        raise Undefined
    found = meaning(at, term.args[0])
    return at.value(term.args[0]) if isinstance(found, float) else Coded(found)


SETS: dict[Op, Operator] = {
    TermOp.CODED: Operator(Sort.NUMBER, scalar_of_any, _coded, is_lazy=True),
    TermOp.UNKNOWN_SET: Operator(Sort.SET, scalar_of_any, _unknown_set),
    TermOp.PREDICATE: Operator(Sort.TRUTH, scalar_of_any, _predicate),
    TermOp.INTERVAL: Operator(Sort.SET, scalar_of_any, _interval),
    TermOp.OF_SETS: Operator(Sort.SET, scalar_of_any, _of_sets, is_lazy=True),
    TermOp.OVER_UNIVERSE: Operator(Sort.TRUTH, _bound_shape, _over_universe, is_lazy=True),
    TermOp.SET_RELATION: Operator(Sort.TRUTH, scalar_of_any, _related, is_lazy=True),
    TermOp.SIZE: Operator(
        Sort.NUMBER, scalar_of_any, lambda at, term: len(_finite(meaning(at, term.args[0]))), is_lazy=True
    ),
}
