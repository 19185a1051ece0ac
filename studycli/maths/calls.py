"""What looks like a call in a parsed tree. Only the resolver decides; these are for code that edits or words trees."""

from collections.abc import Container

from studycli.latex.tree import Node, Op
from studycli.maths.conventions import FUNCTION_LETTERS, GROWTH_ORDERS
from studycli.maths.names import Ref, ref_of
from studycli.maths.terms import Symbol

_POSTFIX = (Op.POWER, Op.TRANSPOSE, Op.SUBSCRIPT, Op.FACTORIAL, Op.PRIME)


def unwrap(node: Node) -> tuple[Node, list[Node]]:
    """Take the scripts off a node. They come back outermost first."""
    wrappers = []
    while node.op in _POSTFIX:
        wrappers.append(node)
        node = node.args[0]
    return node, wrappers


def as_call(node: Node, bound: Container[Symbol] = ()) -> tuple[Ref, Node] | None:
    """The name and the brackets of a tree that is `f(x, y)` and no more."""
    if node.op is not Op.PRODUCT or len(node.args) != 2 or node.args[1].op is not Op.BRACKET:
        return None
    ref = ref_of(node.args[0], bound)
    return (ref, node.args[1]) if ref else None


def looks_applied(head: Node, brackets: Node) -> bool:
    """Whether two neighbouring factors read as a call: `f(a + b)` and `a(x)` do, and `a(b + c)` does not."""
    name = unwrap(head)[0].text
    is_function = len(brackets.args) > 1 or not brackets.has(Op.ADD) or name in FUNCTION_LETTERS or len(name) > 1
    return brackets.op is Op.BRACKET and ref_of(head) is not None and is_function


def is_label(node: Node) -> bool:
    """Whether it is a name, or a name with arguments: `y`, `Δx`, `f(x)`, `P(A | B)`, `Var(X + Y)`."""
    if node.op is Op.PRODUCT and len(node.args) == 2 and node.args[0].text in ("Δ", "dim"):
        return ref_of(node.args[1]) is not None
    if not (call := as_call(node)):
        return ref_of(node) is not None
    name = node.args[0].text
    if call[1].text == "{}" and name in ("ℒ", "ℱ", ""):
        return False
    return len(name) > 1 or name in ("E", "𝔼") or not any(argument.op is Op.ADD for argument in call[1].args)


def growth_of(node: Node) -> Node | None:
    """The `n²` of `O(n²)`."""
    call = as_call(node)
    return call[1].bare if call and node.args[0].text in GROWTH_ORDERS else None
