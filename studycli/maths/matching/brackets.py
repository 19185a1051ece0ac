"""What a bracket holds: the arguments of a call, or the species of a concentration."""

from studycli.latex.tree import Node, Op, number
from studycli.maths.calls import unwrap
from studycli.maths.matching.quantities import spelled

DEVIATIONS = frozenset("σsS")


def unscripted(node: Node) -> Node:
    return unwrap(node)[0]


def arguments_in(bracket: Node) -> list[Node]:
    """The arguments of a call. The `σ²` of `N(μ, σ²)` is given as `σ`, so that it counts as a plain one."""

    def plain(node: Node) -> Node:
        is_variance = len(bracket.args) > 1 and node.op is Op.POWER and node.args[1] == number(2)
        return (
            node.args[0]
            if is_variance and spelled(unscripted(node))[:1] in DEVIATIONS and unscripted(node).op is Op.SYMBOL
            else node
        )

    return list(map(plain, bracket.args))


def is_lone_argument(bracket: Node) -> bool:
    return (
        bracket.op is Op.BRACKET
        and unscripted(bracket.args[0]).op in (Op.SYMBOL, Op.NUMBER)
        and not is_concentration(bracket)
        and (bracket.args[0].op is not Op.POWER or bracket.args[0].args[1].op is Op.BRACKET)
        and bracket.args[0].op is not Op.FACTORIAL
    )


def is_concentration(node: Node) -> bool:
    """Whether it is a chemical concentration, such as `[S]` or `[H_3O^+]`."""
    if node.op is not Op.BRACKET or node.text != "[]":
        return False
    inner = node.args[0]
    factors = inner.args if inner.op is Op.PRODUCT else (inner,)
    is_worked = any(each.op is Op.POWER and each.args[1].op is Op.NUMBER for each in factors)
    is_named = all(unscripted(each).op is Op.SYMBOL for each in factors) and not is_worked
    return is_named and ((first := unscripted(factors[0]).text)[0].isupper() or len(first) > 2) and first.isascii()
