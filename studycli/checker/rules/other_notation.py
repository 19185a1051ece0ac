"""Tests for links that follow other rules than those of numbers."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from studycli.checker.links.plain import PlainLink
from studycli.latex.tree import BIG, PRODUCTS, Node, Op
from studycli.maths.context import Trait
from studycli.maths.names import HAT, letter, ref_of, refs_in
from studycli.maths.terms import Symbol
from studycli.maths.trial import Trial
from studycli.maths.worlds.outcome import Outcome
from studycli.prose.cues import phrases
from studycli.prose.facts import is_said
from studycli.prose.roles import MATRICES

_BASIS = frozenset("ijk")
_WIENER = frozenset("WB")


_NONCOMMUTING, _STOCHASTIC = phrases("noncommuting"), phrases("stochastic")
_CONVOLUTION = phrases("convolution")


def of_trial(test: Callable[[PlainLink, Trial], bool]) -> Callable[[PlainLink, Outcome], bool]:
    """The test, asked only of a link that was evaluated."""
    return lambda placed, outcome: outcome.is_evaluated and test(placed, outcome.trial)


def _nodes(placed: PlainLink, *ops: Op) -> Iterator[Node]:
    return (node for node in placed.nodes if node.op in ops)


def _with_symbols(node: Node) -> list[Node]:
    return [factor for factor in node.args if refs_in(factor)]


def _took_for_numbers(trial: Trial) -> bool:
    return not any(trial.model.ranks.values()) and len(trial.model.undeclared_scalars) > 1


def are_operators(keys: list[Symbol], trial: Trial) -> bool:
    """Whether several of some letters are capitals with hats. Estimates wear hats too, but are seldom capitals."""
    return sum(HAT in key.name and letter(key.name).isupper() for key in keys) > 1 and not trial.has_data


def may_not_commute(placed: PlainLink, trial: Trial) -> bool:
    """Whether its letters are operators or the members of a group, which may obey laws that only the text gives."""
    if not _took_for_numbers(trial) or trial.is_numerical or trial.has_open_function:
        return False
    is_signalled = are_operators(trial.model.undeclared_scalars, trial) or is_said(placed.statement, _NONCOMMUTING)
    return is_signalled and any(len(_with_symbols(node)) > 1 for node in _nodes(placed, *PRODUCTS))


def varies_a_matrix(placed: PlainLink, trial: Trial) -> bool:
    functions = (free for free in trial.model.free_symbols if free.is_function and not trial.model.ranks[free.key])
    capitals = (
        free for free in functions if letter(free.name).isupper() and Trait.FUNCTION not in free.declared.traits
    )
    return Op.DERIVATIVE in trial.ops and any(capitals) and is_said(placed.statement, MATRICES)


def crosses_vectors(placed: PlainLink, trial: Trial) -> bool:
    """Whether it is of i, j and k, or turns a product round, which nobody does to show something of numbers."""
    crosses = [node for node in _nodes(placed, Op.CROSS) if len(_with_symbols(node)) > 1]
    if not crosses or any(trial.model.ranks.values()) or Op.MATRIX in trial.ops:
        return False
    orders = [tuple(letter(ref.name) for ref in refs_in(node)) for node in crosses]
    is_turned = any(one != other and sorted(one) == sorted(other) for one, other in pairwise(orders))
    has_unit_vectors = any(sum(HAT in ref.name for ref in refs_in(node)) > 1 for node in crosses)
    return has_unit_vectors or any(map(_BASIS.issuperset, orders)) or (is_turned and _took_for_numbers(trial))


def is_stochastic(placed: PlainLink, _trial: Trial) -> bool:
    varied = [after for before, after in placed.factor_pairs if before.text == "d"]
    integrated = [node.args[0] for node in _nodes(placed, Op.INTEGRAL)]
    names = {letter(ref.name) for ref in map(ref_of, varied) if ref}
    bases = (node.args[0].bare for node in _nodes(placed, Op.POWER))
    is_squared = any(base.op is Op.PRODUCT and base.args[0].text == "d" for base in bases)
    if is_squared or ("t" in names and names & _WIENER):
        return True
    is_process = any(letter(ref.name).isupper() for node in (*varied, *integrated) for ref in refs_in(node))
    return is_process and is_said(placed.statement, _STOCHASTIC)


def convolves(placed: PlainLink, _trial: Trial) -> bool:
    has_star = any(node.text == "*" and len(_with_symbols(node)) > 1 for node in _nodes(placed, Op.DOT))
    return has_star and is_said(placed.statement, _CONVOLUTION)


def applies_an_operator(placed: PlainLink, trial: Trial) -> bool:
    """Whether it is like `D(uv)`, where D was taken for a factor."""
    is_applied = any(before.text == "D" and after.op is Op.BRACKET for before, after in placed.factor_pairs)
    return is_applied and Symbol("D") in trial.model.undeclared_scalars


def _under_sums(node: Node) -> Node:
    return _under_sums(node.args[-1]) if node.op is Op.SUM else node


def takes_a_logarithm(placed: PlainLink, _trial: Trial) -> bool:
    """Whether it has the `p` of pH or pK."""
    pairs = (pair for node in _nodes(placed, Op.PRODUCT) for pair in pairwise(node.args))
    return any(p.text == "p" and (ref := ref_of(name)) and ref.name[0] == "K" and bool(name.args) for p, name in pairs)


def sums_repeated_indices(placed: PlainLink, trial: Trial) -> bool:
    bodies = [_under_sums(side) for side in placed.link.sides]
    if bodies[0] == bodies[1] and any(side.op is Op.SUM for side in placed.link.sides):
        return len({side.op for side in placed.link.sides}) > 1 and bodies[0].op in (*PRODUCTS, Op.KRONECKER)
    names = filter(None, map(ref_of, _nodes(placed, Op.SUBSCRIPT)))
    if trial.ops & {*BIG} or not any(ref.name in ("δ", "ε") and len(ref.indices) > 1 for ref in names):
        return False
    terms = (refs_in(term) for term in _nodes(placed, Op.PRODUCT, Op.SUBSCRIPT))
    indices = ([index for ref in term for index in ref.indices if index.op is Op.SYMBOL] for term in terms)
    return any(len(set(each)) < len(each) for each in indices)


def joins_in_parallel(placed: PlainLink, _trial: Trial) -> bool:
    return "∥" in placed.statement.signs
