"""Which symbols a problem varies, and which stay free around it."""

from collections.abc import Callable, Iterator
from itertools import product
from math import prod

from studycli.latex.tree import Node, Op, items, number, substitute
from studycli.maths.errors import OverBudget
from studycli.maths.meaning.resolve import MAX_NODES
from studycli.maths.names import Ref, name_nodes, reference, references
from studycli.maths.setting.givens import key_of


def with_variables(problem: Node, is_unknown: Callable[[Ref], bool]) -> Node:
    """Spell out `min_{x : Ax = b}`. If no variable is named, they are the symbols that are unknown."""
    names, constraints, body = problem.bare.args
    parted = [each for each in constraints.args if each.text[:1] in (":", "∣")]
    conditions = (
        Node(Op.RELATION, each.args[1:], each.text[1:]) if each in parted else each for each in constraints.args
    )
    constraints = constraints.with_args(*conditions)
    named = [*(each.args[0] for each in parted), *(() if parted else names.args)]
    if not named:
        indices = {index for ref in references(constraints) + references(body) for index in ref.indices}
        found = {
            key_of(ref): node for node in name_nodes(body, constraints) if (ref := reference(node)) and is_unknown(ref)
        }
        named = [node for node in found.values() if node not in indices]
    return problem.bare.with_args(names.with_args(*named), constraints, body)


def variables(problem: Node) -> list[Ref]:
    written = with_variables(problem, lambda _: False).args[0]
    return [ref for ref in map(reference, written.args) if ref]


def links(constraint: Node) -> Iterator[Node]:
    for relation in items(constraint):
        if relation.op is Op.LIST:
            yield from links(relation)
        for place, sign in enumerate(relation.text):
            yield Node(Op.RELATION, relation.args[place : place + 2], sign, relation.span)


def unrolled(tree: Node, indices: dict[Node, range]) -> tuple[Node, ...]:
    """A copy of the tree for each value of its indices."""
    if prod(map(len, indices.values())) * tree.size > MAX_NODES:
        raise OverBudget("written out for each index, it is too large")
    copies = []
    for values in product(*indices.values()):
        copy = tree
        for index, value in zip(indices, values, strict=True):
            copy = substitute(copy, index, number(value))
        copies.append(copy)
    return tuple(copies)


def free_variables(tree: Node) -> set[str]:
    return {node.text for node in outside_problems(tree) if node.op is Op.VARIABLE}


def outside_problems(tree: Node) -> Iterator[Node]:
    """Every node but the variables that a minimum or maximum binds."""
    yield tree
    for arg in tree.args:
        bound = tree.args[0].args if tree.op is Op.OPTIMUM else ()
        yield from (node for node in outside_problems(arg) if node not in bound)
