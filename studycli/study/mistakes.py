"""The slips that a learner might really make, of all that the generator can think of."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from studycli.latex.tree import EMPTY, Node, Op, number, whole_number
from studycli.latex.typed.answer import tidied
from studycli.maths.conventions import FUNCTION_LETTERS
from studycli.maths.meaning.survey import unwrap
from studycli.maths.names import INDEX_LETTERS, plain, reference, references
from studycli.maths.slips import Slip, slips

MAX_SIZE = 150
MAX_TRIED = 120
# How often each kind comes first. Any other has the weight 1.
_WEIGHTS = {"factor": 6, "exponent": 4, "sign": 3, "bracket": 3, "term": 3, "transpose": 3, "order": 2}
# The brackets under these may be those of a call.
_SCRIPTED = (Op.POWER, Op.TRANSPOSE, Op.SUBSCRIPT, Op.PRIME)
_ZERO, _ONE = number(0), number(1)


class Mistakes:
    def __init__(self, tree: Node, subject: Node | None = None) -> None:
        self.tree = cleaned(tree)
        # Nobody forgets that k(x, z) has a z in it.
        self._needed = letters(self.tree) & letters(subject or EMPTY)
        self._terms, self._oddities = set(_terms(self.tree)), _oddities(self.tree)

    def drawn(self, rng: Random) -> Iterator[Slip]:
        """In a random order that favours the commoner kinds. No two give the same formula."""
        found = list(filter(self._could_happen, slips(self.tree))) if self.tree.size <= MAX_SIZE else []
        counts, seen = Counter(slip.kind for slip in found), {self.tree}
        found.sort(key=lambda slip: rng.expovariate(_WEIGHTS.get(slip.kind, 1) / counts[slip.kind]))
        for slip in found[:MAX_TRIED]:
            if (tree := cleaned(slip.tree)) not in seen and self.is_plausible(tree):
                seen.add(tree)
                yield slip

    def _could_happen(self, slip: Slip) -> bool:
        """No count turns negative, only a matrix is transposed or inverted, and no index stands in for a symbol."""
        if slip.everywhere:
            return False
        if slip.kind == "sign" and slip.old.op is not Op.ADD:
            return not slip.old.has(Op.BINOMIAL)
        if slip.kind == "transpose" and slip.new.size > slip.old.size:
            return plain(slip.old.text or " ").isupper() and self.tree.has(Op.TRANSPOSE)
        return slip.kind not in ("symbol", "index") or slip.new.text not in INDEX_LETTERS

    def is_plausible(self, tree: Node) -> bool:
        """Most of it is left, no name, index or argument is new, and it is written as somebody would write it."""
        own = letters(tree)
        is_whole = 2 * tree.size >= self.tree.size and self._needed <= own and bool(own) == bool(letters(self.tree))
        return is_whole and set(_terms(tree)) <= self._terms and _oddities(tree) <= self._oddities


def is_natural(slip: Slip, before: Node) -> bool:
    """Whether a person would put it so. `(1 - x)²` is mended by a plus, though `(-1 - x)²` would do too."""
    is_all_negative = slip.new.op is Op.ADD and all(term.op is Op.NEGATE for term in slip.new.args)
    # A hint does not show the brackets that `(x)²` has left.
    after, earlier = (_oddities(cleaned(tree), excused=Op.POWER) for tree in (slip.tree, before))
    return not is_all_negative and after <= earlier


def letters(tree: Node) -> set[str]:
    return {plain(node.text) for node in tree.walk() if node.op is Op.SYMBOL}


def described(slip: Slip) -> str:
    return replace(slip, old=cleaned(slip.old), new=cleaned(slip.new)).describe().replace("`", "$")


def _terms(node: Node) -> Iterator[tuple[Node, ...]]:
    """What a slip must leave whole, since a change to it could be right in a setting that the card does not state.

    Those are names with their indices, calls with their arguments, and the range of a sum over data.
    """
    if reference(node):
        yield (node,)
        return
    if node.op in (Op.SUM, Op.BIG_PRODUCT) and any(ref.indices for ref in references(node.args[-1])):
        yield node.args[:-1]
    args = list(node.args)
    while args:
        head = args.pop(0)
        if node.op is Op.PRODUCT and args and _is_call(head, brackets := unwrap(args[0])[0]):
            args.pop(0)
            yield head, brackets
        else:
            yield from _terms(head)


def _is_call(head: Node, brackets: Node) -> bool:
    name = unwrap(head)[0].text
    is_function = len(brackets.args) > 1 or not brackets.has(Op.ADD) or name in FUNCTION_LETTERS or len(name) > 1
    return brackets.op is Op.BRACKET and reference(head) is not None and is_function


def _is_number(node: Node) -> bool:
    return node.op is Op.NUMBER or (node.op is Op.DIVIDE and all(arg.op is Op.NUMBER for arg in node.args))


def _coefficient(node: Node) -> int:
    return whole_number(node.args[0] if node.op is Op.PRODUCT else node) or 1


def _odd_factors(*factors: Node) -> bool:
    bases = (factor.args[0] if factor.op is Op.POWER and not reference(factor) else factor for factor in factors)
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
        found.append((*found.pop(), factor) if found and _is_call(found[-1][-1], factor) else (factor,))
    return found


def _odd_sum(*terms: Node) -> bool:
    sizes = [term.args[0] if term.op is Op.NEGATE else term for term in terms]
    return _ZERO in sizes or len(set(sizes)) < len(sizes) or sum(map(_is_number, sizes)) > 1


def _odd_power(base: Node, exponent: Node) -> bool:
    is_stacked = base.bare.op is Op.POWER and not reference(base)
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
    **dict.fromkeys((Op.SUM, Op.BIG_PRODUCT, Op.INTEGRAL), _odd_body),
}


def _oddities(tree: Node, excused: Op | None = None) -> int:
    return sum(_IS_ODD[node.op](*node.args) for node in tree.walk() if node.op in _IS_ODD and node.op != excused)


def cleaned(tree: Node) -> Node:
    """As it would be written afresh, without the brackets and nesting that an edit leaves behind."""
    return tidied(_flattened(tree)).bare


def _flattened(node: Node) -> Node:
    args: list[Node] = []
    for place, arg in enumerate(map(_flattened, node.args)):
        inner = arg.bare
        may_be_call = node.op in _SCRIPTED or (node.op is Op.PRODUCT and place and reference(node.args[place - 1]))
        is_loose = node.op is Op.ADD or (node.op is Op.NEGATE and inner.op not in (Op.ADD, Op.NEGATE))
        is_plain = reference(inner) or inner.op is Op.NUMBER or node.op is inner.op is Op.PRODUCT
        is_atom = inner is not arg and is_plain and not may_be_call
        arg = inner if is_loose or is_atom else arg
        args += arg.args if arg.op is node.op and node.op in (Op.ADD, Op.PRODUCT) else [arg]
    return node.with_args(*args) if args else node
