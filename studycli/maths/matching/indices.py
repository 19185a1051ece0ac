"""The index of a sum or an integral, where the formula leaves some of it unsaid, and runs of terms with dots."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from studycli.latex.tree import BIG, EMPTY, Node, Op, number, whole_number
from studycli.maths.matching.brackets import unscripted
from studycli.maths.matching.quantities import spelled
from studycli.maths.names import INDEX_LETTERS


def implied_index(index: Node, body: Node) -> Node:
    """The written index or, for a bare `∑ x_i`, the commonest index letter in the body."""
    if index != EMPTY:
        return index
    scripts = (script for node in body.walk() if node.op in (Op.SUBSCRIPT, Op.POWER) for script in node.args[1:])
    letters = Counter(
        each for script in scripts for each in script.walk() if each.op is Op.SYMBOL and each.text in INDEX_LETTERS
    )
    has_scripts = any(
        node.op is Op.SUBSCRIPT or (node.op is Op.POWER and node.args[1].op is Op.BRACKET) for node in body.walk()
    )
    return letters.most_common(1)[0][0] if letters and has_scripts else EMPTY


def family_as_index(index: Node, body: Node) -> Node:
    """`∑_i p(x_i)` is `∑_x p(x)`."""
    nodes = body.walk()
    members = {node for node in nodes if node.op is Op.SUBSCRIPT and node.args[1:] == (index,)}
    if len(members) != 1 or nodes.count(index) != nodes.count(member := members.pop()):
        return index
    products = (pair for node in nodes if node.op is Op.PRODUCT for pair in pairwise(node.args))
    is_argument = any(
        unscripted(first).text in ("p", "P", "q", "Q", "f") and second.op is Op.BRACKET and member in second.args
        for first, second in products
    )
    return member if is_argument else index


def occurs(index: str, body: Node) -> bool:
    """Whether the body shows what depends on the index. The `dx` of `dy/dx` does not."""
    if body.op is Op.DERIVATIVE:
        return occurs(index, body.args[2])
    is_index = body.op in (Op.SYMBOL, Op.PRIME, Op.SUBSCRIPT) and spelled(body) == index
    return is_index or (body.op is Op.PRIME and index.endswith("′")) or any(occurs(index, each) for each in body.args)


def is_summed(symbol: Node, nodes: Sequence[Node]) -> bool:
    """Whether a symbol stands only under sums and products."""
    under = {id(each) for node in nodes if node.op in BIG for each in node.args[-1].walk()}
    return all(id(each) in under for each in nodes if each == symbol)


def shortened_before_dots(parts: Sequence[Node]) -> Sequence[Node]:
    """`x_1 + x_2 + … + x_n` is `x_1 + … + x_n`."""
    dots = next((place for place, each in enumerate(parts) if each.op is Op.DOTS), 0)
    while dots > 1 and _next_member(parts[dots - 2]) == parts[dots - 1] != parts[dots - 2]:
        parts, dots = (*parts[: dots - 1], *parts[dots:]), dots - 1
    return parts


def _next_member(node: Node) -> Node:
    if node.op is Op.SUBSCRIPT and (index := whole_number(node.args[-1])) is not None:
        return node.with_args(*node.args[:-1], number(index + 1))
    return node.with_args(*map(_next_member, node.args))
