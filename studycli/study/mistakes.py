"""The slips that a learner might really make, of all that the generator can think of."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, takewhile
from random import Random

from studycli.latex.tree import BIG, EMPTY, Node, Op, whole_number
from studycli.latex.typed.answer import tidied
from studycli.maths.calls import looks_applied, unwrap
from studycli.maths.names import INDEX_LETTERS, plain, ref_of, refs_in
from studycli.maths.slips.generate import Slip, slips
from studycli.study.commonness import EXCHANGE, Likelihood, as_people_write, is_malformed, likelihood, mix_ups
from studycli.study.plausibility import implausibilities

MAX_SIZE = 150
MAX_TRIED = 120
_ODDS = {Likelihood.RARE: 0.01, Likelihood.LIKELY: 0.3, Likelihood.CLASSIC: 1}
# How often each kind comes first. Any other has the weight 1.
_WEIGHTS = {"factor": 6, "exponent": 4, "sign": 3, "bracket": 3, "term": 3, "transpose": 3, "order": 2}
# The brackets under these may be those of a call.
_SCRIPTED = (Op.POWER, Op.TRANSPOSE, Op.SUBSCRIPT, Op.PRIME)


class Mistakes:
    def __init__(self, tree: Node, subject: Node | None = None, is_a_size: bool = False) -> None:
        """A formula that `is_a_size` cannot be negative."""
        self.tree, self._is_a_size = cleaned(tree), is_a_size
        arrays = [node for node in self.tree.walk() if node.op is Op.TRANSPOSE or _is_inverse(node)]
        self._minds_order = bool(arrays) or self.tree.has(Op.CROSS)
        # Nobody forgets that k(x, z) has a z in it.
        self._needed = letters(self.tree) & letters(subject or EMPTY)
        self._terms, self._implausibilities = set(_terms(self.tree)), implausibilities(self.tree)

    def drawn(self, rng: Random) -> Iterator[Slip]:
        """In a random order that favours the commoner kinds. No two give the same formula."""
        found = (
            list(filter(self._could_happen, chain(slips(self.tree), mix_ups(self.tree))))
            if self.tree.size <= MAX_SIZE
            else []
        )
        counts, seen = Counter(slip.kind for slip in found), {self.tree}
        found.sort(key=lambda slip: rng.expovariate(self.weight(slip) / counts[slip.kind]))
        for slip in (as_people_write(each, self.tree) for each in found[:MAX_TRIED]):
            if (tree := cleaned(slip.tree)) not in seen and self.is_plausible(tree):
                seen.add(tree)
                yield slip

    def weight(self, slip: Slip) -> float:
        if slip.kind == EXCHANGE or (slip.kind == "order" and self._minds_order):
            return 2 * max(_WEIGHTS.values())
        return _WEIGHTS.get(slip.kind, 1) * _ODDS[self.likelihood(slip)]

    def likelihood(self, slip: Slip) -> Likelihood:
        is_idle = slip.kind == "order" and not (self._minds_order or slip.old.op is Op.BINOMIAL)
        return Likelihood.RARE if is_idle else likelihood(slip, self.tree)

    def _could_happen(self, slip: Slip) -> bool:
        """No count turns negative, only a matrix is transposed or inverted, and no index stands in for a symbol."""
        if slip.everywhere or is_malformed(slip, self.tree):
            return False
        if slip.kind == "sign" and self._is_a_size and _turns_negative(slip, self.tree):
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
        return is_whole and set(_terms(tree)) <= self._terms and implausibilities(tree) <= self._implausibilities


def _is_inverse(node: Node) -> bool:
    return node.op is Op.POWER and whole_number(node.args[1]) == -1 and plain(node.args[0].text or " ").isupper()


def _turns_negative(slip: Slip, tree: Node) -> bool:
    """A wrong sign in an exponent or under a square is a slip that people make."""
    inside = (arg for node in tree.walk() if node.op in (Op.POWER, Op.FUNCTION, Op.BARS, Op.NORM) for arg in node.args)
    if any(part is slip.old for each in inside for part in each.walk()):
        return False
    first = slip.new.args[0] if slip.new.op is Op.ADD else slip.new
    return first.op is Op.NEGATE or slip.old.op is Op.NEGATE


def is_natural(slip: Slip, before: Node) -> bool:
    """Whether a person would put it so. `(1 - x)²` is mended by a plus, though `(-1 - x)²` would do too."""
    is_all_negative = slip.new.op is Op.ADD and all(term.op is Op.NEGATE for term in slip.new.args)
    # A hint does not show the brackets that `(x)²` has left.
    after, earlier = (implausibilities(cleaned(tree), excused=Op.POWER) for tree in (slip.tree, before))
    return not is_all_negative and after <= earlier


def letters(tree: Node) -> set[str]:
    return {plain(node.text) for node in tree.walk() if node.op is Op.SYMBOL}


def described(slip: Slip) -> str:
    return replace(slip, old=cleaned(slip.old), new=cleaned(slip.new)).describe().replace("`", "$")


def _terms(node: Node) -> Iterator[tuple[Node, ...]]:
    """What a slip must leave whole, since a change to it could be right in a setting that the card does not state.

    Those are names with their indices, calls with their arguments, and the range of a sum over data.
    """
    if ref_of(node):
        yield (node,)
        return
    if node.op in BIG and any(ref.indices for ref in refs_in(node.args[-1])):
        yield node.args[:-1]
    args = list(node.args)
    while args:
        head = args.pop(0)
        if node.op is Op.PRODUCT and args and looks_applied(head, brackets := unwrap(args[0])[0]):
            args.pop(0)
            yield head, brackets
        elif node.op is Op.PRODUCT and _is_word(head):
            # The `dim ker` of `dim ker T` is nothing by itself.
            operand = len(list(takewhile(_is_word, args))) + 1
            yield head, *args[:operand]
            del args[:operand]
        else:
            yield from _terms(head)


def _is_word(node: Node) -> bool:
    return node.op is Op.SYMBOL and len(node.text) > 1 and node.text.isalpha() and node.text.islower()


def cleaned(tree: Node) -> Node:
    """As it would be written afresh, without the brackets and nesting that an edit leaves behind."""
    return tidied(_flattened(tree)).bare


def _flattened(node: Node) -> Node:
    args: list[Node] = []
    for place, arg in enumerate(map(_flattened, node.args)):
        inner = arg.bare
        may_be_call = node.op in _SCRIPTED or (node.op is Op.PRODUCT and place and ref_of(node.args[place - 1]))
        is_loose = node.op is Op.ADD or (node.op is Op.NEGATE and inner.op not in (Op.ADD, Op.NEGATE))
        is_plain = ref_of(inner) or inner.op is Op.NUMBER or node.op is inner.op is Op.PRODUCT
        is_atom = inner is not arg and is_plain and not may_be_call
        arg = inner if is_loose or is_atom else arg
        args += arg.args if arg.op is node.op and node.op in (Op.ADD, Op.PRODUCT) else [arg]
    return node.with_args(*args) if args else node
