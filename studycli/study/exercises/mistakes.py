"""The slips that a learner might really make, as opposed to all that the generator can think of."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from studycli.latex.printer import to_latex
from studycli.latex.tree import Node, Op, number, whole_number
from studycli.latex.typed_answer import tidied
from studycli.maths.conventions import FUNCTION_LETTERS
from studycli.maths.names import reference
from studycli.maths.slips import Slip, slips
from studycli.maths.survey import unwrap

MAX_SIZE = 150
# How often each kind is tried first.
_WEIGHTS: dict[str, float] = {
    "sign": 4,
    "factor": 4,
    "exponent": 3,
    "bracket": 2,
    "term": 2,
    "transpose": 2,
    "order": 2,
}
_WEIGHTS |= {"bound": 0.5, "index": 0.5, "symbol": 0.5}
_PRODUCTS = (Op.PRODUCT, Op.DOT, Op.CROSS)
# The brackets under these may be those of a call.
_SCRIPTED = (Op.POWER, Op.TRANSPOSE, Op.SUBSCRIPT, Op.PRIME)


def plausible_slips(tree: Node, rng: Random) -> list[Slip]:
    """In a random order that favours the commoner kinds. No two give the same formula."""
    if tree.size > MAX_SIZE:
        return []
    found = {
        to_latex(cleaned(slip.tree)): slip
        for slip in slips(tree)
        if not slip.everywhere and looks_natural(slip.tree, tree)
    }
    found.pop(to_latex(cleaned(tree)), None)
    counts = Counter(slip.kind for slip in found.values())
    return sorted(found.values(), key=lambda slip: rng.expovariate(_WEIGHTS.get(slip.kind, 1) / counts[slip.kind]))


def looks_natural(tree: Node, original: Node) -> bool:
    """No name, index or argument is new, and nothing in it is written as nobody would write it."""
    tree, original = cleaned(tree), cleaned(original)
    is_familiar = set(_terms(tree)) <= set(_terms(original))
    return is_familiar and sum(map(_is_odd, tree.walk())) <= sum(map(_is_odd, original.walk()))


def _terms(node: Node) -> Iterator[tuple[Node, ...]]:
    """Names with their indices, and calls with their arguments. Little is known of what a change to those does."""
    if reference(node):
        yield (node,)
        return
    args = list(node.args)
    while args:
        head = args.pop(0)
        brackets = unwrap(args[0])[0] if args and node.op is Op.PRODUCT else head
        if brackets is not head and brackets.op is Op.BRACKET and reference(head) and _is_call(head, brackets):
            args.pop(0)
            yield head, brackets
        elif head.op is not Op.BRACKET or len(head.args) == 1 or node.op is not Op.PRODUCT:
            yield from _terms(head)
        else:
            yield (head,)


def _is_call(head: Node, brackets: Node) -> bool:
    name = unwrap(head)[0].text
    return len(brackets.args) > 1 or not brackets.has(Op.ADD) or name in FUNCTION_LETTERS or len(name) > 1


def _is_odd(node: Node) -> bool:
    op, args = node.op, node.args
    if op in _PRODUCTS:
        numbers = [place for place, arg in enumerate(args) if _is_number(arg)]
        is_misplaced = op is Op.PRODUCT and numbers not in ([], [0])
        return is_misplaced or any(arg in (number(0), number(1)) or arg.op is Op.NEGATE for arg in args)
    if op is Op.DIVIDE:
        above, below = (_coefficient(arg) for arg in args)
        cancels = above > 1 and below > 1 and (above % below == 0 or below % above == 0)
        is_stacked = any(
            part.op is Op.DIVIDE
            for arg in args
            for part in (arg, *(arg.args if arg.op in (Op.PRODUCT, Op.NEGATE) else ()))
        )
        return cancels or is_stacked or args[0] == args[1] or number(0) in args or args[1] == number(1)
    if op is Op.POWER:
        is_stacked = args[0].bare.op in (Op.POWER, Op.TRANSPOSE) and not reference(args[0])
        return is_stacked or args[0] in (number(0), number(1)) or args[1] in (number(0), number(1))
    if op is Op.ADD:
        terms = [arg.args[0] if arg.op is Op.NEGATE else arg for arg in args]
        return number(0) in terms or len(set(terms)) < len(terms) or sum(map(_is_number, terms)) > 1
    if op is Op.NEGATE:
        return args[0].op is Op.NEGATE or args[0] == number(0)
    if op in (Op.SUM, Op.BIG_PRODUCT, Op.INTEGRAL):
        return (
            _is_number(args[-1])
            or args[-1].op is Op.NEGATE
            or _coefficient(args[-1]) > 1
            or (args[-1].op is Op.DIVIDE and _is_number(args[-1].args[1]))
        )
    if op is Op.ROOT:
        return args[0].op is Op.NEGATE or args[0] in (number(0), number(1))
    return op is Op.TRANSPOSE and args[0].op is Op.TRANSPOSE


def _is_number(node: Node) -> bool:
    return node.op is Op.NUMBER or (node.op is Op.DIVIDE and all(arg.op is Op.NUMBER for arg in node.args))


def _coefficient(node: Node) -> int:
    return whole_number(node.args[0] if node.op is Op.PRODUCT else node) or 1


def cleaned(tree: Node) -> Node:
    """As it would be written afresh, without the brackets and nesting that an edit leaves behind."""
    return tidied(_flattened(tree)).bare


def _flattened(node: Node) -> Node:
    args: list[Node] = []
    for place, arg in enumerate(map(_flattened, node.args)):
        inner = arg.bare
        is_operand = node.op in _SCRIPTED or (node.op is Op.PRODUCT and place and reference(node.args[place - 1]))
        is_index = node.op is Op.POWER and place
        is_loose = node.op is Op.ADD or (node.op is Op.NEGATE and inner.op not in (Op.ADD, Op.NEGATE))
        is_atom = (reference(inner) or inner.op is Op.NUMBER) and not is_operand and not is_index
        arg = inner if is_loose or is_atom else arg
        args += arg.args if arg.op is node.op and node.op in (Op.ADD, Op.PRODUCT) else [arg]
    return replace(node, args=tuple(args))
