"""An equation solved for each of its parts in turn. Two equations say the same if they have such a form in common."""

from collections.abc import Iterator

from studycli.latex.notation import INVERSES
from studycli.latex.tree import PRODUCTS, Node, Op, number
from studycli.maths.matching.quantities import CONSTANT_KEYS
from studycli.maths.matching.values import is_length

_INVERSES = {"exp": "ln", "ln": "exp"} | INVERSES | {inverse: name for name, inverse in INVERSES.items()}


def solved_forms(side: Node, other: Node) -> Iterator[tuple[Node, Node]]:
    """Each quantity in a side, or part that cannot be undone, with what it equals."""
    steps = list(_undone(side, other))
    if not steps and side.has(Op.SYMBOL) and side.text not in CONSTANT_KEYS:
        yield side, other
    for part, value in steps:
        yield from solved_forms(part, value)


def _undone(node: Node, other: Node) -> Iterator[tuple[Node, Node]]:
    """Each operand of a node, with what it equals."""
    op, args = node.op, node.args
    if op is Op.BRACKET:
        yield args[0], other
    elif op is Op.NEGATE:
        yield args[0], Node(Op.NEGATE, (other,))
    elif op is Op.ADD or op in PRODUCTS:
        for place, part in enumerate(args):
            rest = node.with_args(*args[:place], *args[place + 1 :])
            yield (
                part,
                Node(Op.ADD, (other, Node(Op.NEGATE, (rest,)))) if op is Op.ADD else Node(Op.DIVIDE, (other, rest)),
            )
    elif op is Op.DIVIDE:
        yield args[0], Node(Op.PRODUCT, (other, args[1]))
        yield args[1], Node(Op.DIVIDE, (args[0], other))
    elif op is Op.POWER and not is_length(args[0].bare):
        yield args[0], Node(Op.ROOT, (other, args[1]))
        yield args[1], Node(Op.FUNCTION, (other, args[0]), "log")
    elif op is Op.ROOT:
        yield args[0], Node(Op.POWER, (other, args[1] if args[1:] else number(2)))
    elif op is Op.FUNCTION and node.text == "log":
        yield args[0], Node(Op.POWER, (args[1], other)) if args[1:] else Node(Op.FUNCTION, (other,), "exp")
    elif op is Op.FUNCTION and node.text in _INVERSES and len(args) == 1:
        yield args[0], Node(Op.FUNCTION, (other,), _INVERSES[node.text])
