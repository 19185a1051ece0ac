"""What makes a formula look like the work of a machine, so that nobody would pick it as an answer."""

from collections.abc import Callable
from itertools import pairwise

from studycli.latex.tree import BIG, Node, Op, number, whole_number
from studycli.maths.calls import looks_applied
from studycli.maths.names import ref_of

_ZERO, _ONE = number(0), number(1)


def _is_number(node: Node) -> bool:
    return node.op is Op.NUMBER or (node.op is Op.DIVIDE and all(arg.op is Op.NUMBER for arg in node.args))


def _coefficient(node: Node) -> int:
    return whole_number(node.args[0] if node.op is Op.PRODUCT else node) or 1


def _odd_factors(*factors: Node) -> bool:
    bases = (factor.args[0] if factor.op is Op.POWER and not ref_of(factor) else factor for factor in factors)
    is_doubled = any(one == other for one, other in pairwise(bases))
    return is_doubled or any(factor in (_ZERO, _ONE) or factor.bare.op is Op.NEGATE for factor in factors)


def _odd_product(first: Node, *rest: Node) -> bool:
    """A number comes first, and is cancelled against a denominator."""
    times = whole_number(first) or 1
    cancels = times > 1 and any(each.op is Op.DIVIDE and _coefficient(each.args[1]) % times == 0 for each in rest)
    return cancels or _odd_factors(first, *rest) or any(map(_is_number, rest))


def _odd_quotient(above: Node, below: Node) -> bool:
    small, large = sorted(map(_coefficient, (above, below)))
    parts = (part for side in (above, below) for part in (side.args if side.op in (Op.PRODUCT, Op.NEGATE) else [side]))
    is_stacked = any(part.op is Op.DIVIDE for part in parts)
    cancels = (small > 1 and large % small == 0) or not set(_factors(above)).isdisjoint(_factors(below))
    return is_stacked or cancels or above == _ZERO or below in (_ZERO, _ONE)


def _factors(node: Node) -> list[tuple[Node, ...]]:
    """A call is one factor."""
    found: list[tuple[Node, ...]] = []
    for factor in node.args if node.op is Op.PRODUCT else [node]:
        found.append((*found.pop(), factor) if found and looks_applied(found[-1][-1], factor) else (factor.bare,))
    return found


def _odd_sum(*terms: Node) -> bool:
    sizes = [term.args[0] if term.op is Op.NEGATE else term for term in terms]
    return _ZERO in sizes or len(set(sizes)) < len(sizes) or sum(map(_is_number, sizes)) > 1


def _odd_power(base: Node, exponent: Node) -> bool:
    is_stacked = base.bare.op is Op.POWER and not ref_of(base)
    is_needless = (base.op is Op.BRACKET and not base.bare.args) or base.text == "π"
    return is_stacked or is_needless or not {base, exponent}.isdisjoint((_ZERO, _ONE))


def _odd_size(*args: Node) -> bool:
    return args[0].op is Op.NEGATE or any(part.op is Op.DIVIDE for part in (*args, *args[0].args))


def _odd_binomial(above: Node, below: Node) -> bool:
    return above == below or any(arg.has(Op.POWER, Op.DIVIDE) or arg.op is Op.NEGATE for arg in (above, below))


def _odd_body(*args: Node) -> bool:
    """A constant that anyone would have taken out of a sum or an integral."""
    body = args[-1]
    is_scaled = _coefficient(body) > 1 or (body.op is Op.DIVIDE and _is_number(body.args[1]))
    return is_scaled or _is_number(body) or body.op is Op.NEGATE


# By operator, whether its arguments make it look like the work of a machine.
_IS_ODD: dict[Op, Callable[..., bool]] = {
    Op.PRODUCT: _odd_product,
    Op.DOT: _odd_factors,
    Op.CROSS: _odd_factors,
    Op.DIVIDE: _odd_quotient,
    Op.ADD: _odd_sum,
    Op.POWER: _odd_power,
    Op.NEGATE: lambda *args: args[0].op is Op.NEGATE or args[0] == _ZERO,
    Op.ROOT: lambda *args: _odd_factors(args[0]),
    Op.NORM: _odd_size,
    Op.BARS: _odd_size,
    Op.BINOMIAL: _odd_binomial,
    Op.TRANSPOSE: lambda *args: args[0].bare.op in (Op.TRANSPOSE, Op.POWER),
    **dict.fromkeys((*BIG, Op.INTEGRAL), _odd_body),
}


def implausibilities(tree: Node, excused: Op | None = None) -> int:
    """How many parts of a formula no person would write so."""
    return sum(_IS_ODD[node.op](*node.args) for node in tree.walk() if node.op in _IS_ODD and node.op != excused)
