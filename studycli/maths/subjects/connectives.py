"""The truth of what is built with "and", "or" and "not", in the signs of logic, of events or of Boolean algebra."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from studycli.latex.notation import EQUIVALENT, IMPLIES
from studycli.latex.tree import Node, Op, make
from studycli.maths.names import BAR


def signs_of(node: Node) -> str:
    return node.text[1:-1] if node.op is Op.BRACKET else node.text if node.op in (Op.JOINED, Op.RELATION) else ""


def cut(node: Node, signs: str) -> tuple[list[Node], str]:
    """Its parts between those of its signs that are among some, and the signs between them."""
    own = signs_of(node)
    places = [place for place, sign in enumerate(own) if sign in signs]
    runs = pairwise((-1, *places, len(own))) if own or node.op is Op.BRACKET else ()
    parts = [
        make(Op.JOINED, *node.args[a + 1 : b + 1], text=own[a + 1 : b]) if b > a + 1 else node.args[b] for a, b in runs
    ]
    return parts or [node], "".join(own[place] for place in places)


def complemented(node: Node) -> Node | None:
    """The `A` of `¬A`, `Aᶜ`, `A′` or `Ā`."""
    if node.op in (Op.NOT, Op.OVERLINE) or (node.op is Op.POWER and node.args[1].text in ("c", "C")):
        return node.args[0]
    if node.op is Op.PRIME and node.text[0] in "′∁cC":
        return replace(node, text=node.text[1:]) if node.text.startswith("′′") else node.args[0]
    if node.op is Op.SYMBOL and node.text.endswith(BAR):
        return replace(node, text=node.text[:-1])
    base = complemented(node.args[0]) if node.op is Op.SUBSCRIPT else None
    return base and node.with_args(base, *node.args[1:])


def negation(node: Node) -> Node:
    return make(Op.NOT, node)


def both(*nodes: Node) -> Node:
    return make(Op.ALL, *nodes)


def either(*nodes: Node) -> Node:
    return make(Op.ANY, *nodes)


def _alike(first: Node, second: Node) -> Node:
    return either(both(first, second), both(negation(first), negation(second)))


def _unlike(first: Node, second: Node) -> Node:
    return negation(_alike(first, second))


def _but_not(first: Node, second: Node) -> Node:
    return both(first, negation(second))


_MEANINGS: dict[str, Callable[[Node, Node], Node]] = {
    EQUIVALENT: _alike,
    IMPLIES: lambda first, second: either(negation(first), second),
    **dict.fromkeys("∨∪", either),
    **dict.fromkeys("∧∩,", both),
    **dict.fromkeys("⊕△", _unlike),
    "∖": _but_not,
}
# The loosest first.
OF_PROPOSITIONS = (",", EQUIVALENT, IMPLIES, "∨", "⊕", "∧")
OF_EVENTS = (",", "∨∪△⊕∖", "∧∩")


def truth(node: Node, leaf: Callable[[Node], Node], tiers: Sequence[str]) -> Node:
    """`leaf` gives the truth of whatever is built with none of the signs of the `tiers`."""
    node = node.bare
    if node.op is Op.LIST:
        return both(*(truth(each, leaf, tiers) for each in node.args))
    for tier in tiers:
        parts, signs = cut(node, tier)
        if signs:
            first, *rest = (truth(each, leaf, tiers) for each in parts)
            if tier == IMPLIES:
                return reduce(lambda then, given: _MEANINGS[IMPLIES](given, then), [first, *rest][::-1])
            for sign, each in zip(signs, rest, strict=True):
                first = _MEANINGS[sign](first, each)
            return first
    inner = complemented(node)
    return negation(truth(inner, leaf, tiers)) if inner else leaf(node)
