"""Short ways to build and take apart trees, for the subjects to rewrite with."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from studycli.latex.chains import Chain, chains_of
from studycli.latex.layout import lay_out
from studycli.latex.parser import parse
from studycli.latex.tree import NOWHERE, Node, Op, make
from studycli.maths.calls import unwrap


def symbol(name: str) -> Node:
    return Node(Op.SYMBOL, text=name)


def minus(first: Node, second: Node) -> Node:
    return make(Op.ADD, first, make(Op.NEGATE, second))


def times(*factors: Node) -> Node:
    """A product written with a dot, so that no factor is taken for a function."""
    return make(Op.DOT, *factors) if factors[1:] else factors[0]


def applied(head: Node, *arguments: Node) -> Node:
    return make(Op.PRODUCT, head, make(Op.BRACKET, *arguments, text=f"({',' * (len(arguments) - 1)})"))


def column(entries: Sequence[Node]) -> Node:
    return make(Op.MATRIX, *(make(Op.LIST, each) for each in entries))


def put_in(node: Node, values: Mapping[Node, Node]) -> Node:
    """All at once, so that no value is changed by another."""
    if node in values:
        return values[node]
    return node.with_args(*(put_in(arg, values) for arg in node.args)) if node.args else node


@cache
def formula(latex: str) -> Node:
    """Parse a formula that is written in the program, and so has no place in any note."""

    def placeless(node: Node) -> Node:
        return Node(node.op, tuple(map(placeless, node.args)), node.text, NOWHERE)

    (chain,) = chains_of(lay_out(latex))
    assert isinstance(chain, Chain)
    return placeless(parse(chain.sides[0]))


def calls_in(tree: Node) -> Iterator[tuple[Node, Node]]:
    """Each factor that has brackets after it, with those brackets."""
    for node in tree.walk():
        for head, following in zip(node.args, node.args[1:], strict=False) if node.op is Op.PRODUCT else ():
            if (brackets := unwrap(following)[0]).op is Op.BRACKET:
                yield head, brackets


def rewrapped(node: Node, wrappers: Sequence[Node]) -> Node:
    """Put back the scripts that `unwrap` took off."""
    for wrapper in reversed(wrappers):
        node = wrapper.with_args(node, *wrapper.args[1:])
    return node
