"""Which slips people really make, and which nobody would."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from itertools import combinations, pairwise

from studycli.latex.printer import to_latex
from studycli.latex.tree import Node, Op, number, whole_number
from studycli.maths.calls import looks_applied, unwrap
from studycli.maths.names import name_nodes, ref_of
from studycli.maths.slips.generate import Slip

# The kind of a slip whose `old` and `new` change places.
EXCHANGE = "exchange"
# These make one name with the letter after them.
_PREFIXES = frozenset("Δdδ∂")
_TRIGONOMETRIC = frozenset(("sin", "cos", "tan", "sinh", "cosh", "csc", "sec", "cot"))


class Likelihood(IntEnum):
    RARE = 0
    LIKELY = 1
    # Every teacher knows it.
    CLASSIC = 2


RARE, LIKELY, CLASSIC = Likelihood


def _if(holds: object, likelihood: Likelihood = LIKELY) -> Likelihood:
    return likelihood if holds else RARE


def _is_name(node: Node) -> bool:
    """Capitals side by side, such as MPC, may be one."""
    return node.op is Op.PRODUCT and all(each.text.isupper() for each in node.args)


def _has_numbers(tree: Node) -> bool:
    """Whether it is the answer to a task, in one letter, and no formula to remember."""
    return len({each.text for each in tree.walk() if each.op is Op.SYMBOL} - set("eCπ")) == 1


def mix_ups(tree: Node) -> Iterator[Slip]:
    """Two like names in each other's places, as `T_C` and `T_H`; `2a` for `a²`; a cross product reversed."""
    pairs = _neighbours(tree.walk())
    calls = [(head, of) for head, of in pairs if looks_applied(head, of) and of.bare.op is Op.SYMBOL]
    names = [(unwrap(each)[0], each) for each in name_nodes(tree) if each.op is Op.SUBSCRIPT]
    for (stem, one), (other_stem, other) in combinations(list(dict.fromkeys((*calls, *names)))[:8], 2):
        if stem == other_stem and one.op is other.op:
            wording = "`{}` and `{}` exchanged".format(
                *(to_latex(stem) * (one.op is Op.BRACKET) + to_latex(each) for each in (one, other))
            )
            yield Slip(EXCHANGE, one, other, swapped(tree, one, other), wording=wording)
    first = tree.args[0] if tree.op is Op.PRODUCT else tree
    if (
        first is not tree
        and first.op is Op.POWER
        and first.args[1] == number(2)
        and ref_of(first.args[0])
        and tree.has(Op.BRACKET)
    ):
        doubled = Node(Op.PRODUCT, first.args[::-1])
        yield Slip("exponent", first, doubled, tree.with_args(doubled, *tree.args[1:]))
    for one, other in (node.args for node in tree.walk() if node.op is Op.CROSS and len(node.args) == 2):
        yield Slip(EXCHANGE, one, other, swapped(tree, one, other), wording="the cross product reversed")


def swapped(node: Node, one: Node, other: Node) -> Node:
    if node in (one, other):
        return other if node == one else one
    return node.with_args(*(swapped(each, one, other) for each in node.args))


def _parent(slip: Slip, tree: Node) -> Node | None:
    return next((node for node in tree.walk() if any(each is slip.old for each in node.args)), None)


def _is_exponent(slip: Slip, tree: Node) -> bool:
    parent = _parent(slip, tree)
    return bool(parent and (parent.text == "exp" or (parent.op is Op.POWER and parent.args[1] is slip.old)))


def _leads_with_minus(node: Node) -> bool:
    return (node.args[0] if node.op is Op.ADD else node).op is Op.NEGATE


def _is_monomial(tree: Node) -> bool:
    """In such a formula, the powers and the coefficient are all that there is to remember."""
    return not tree.has(
        Op.ADD, Op.FUNCTION, Op.BRACKET, Op.SUM, Op.RELATION, Op.BARS, Op.FACTORIAL, Op.INTEGRAL, Op.TRANSPOSE
    )


def as_people_write(slip: Slip, tree: Node) -> Slip:
    """`b - a` for `-a + b`."""
    new = slip.new
    if slip.kind != "sign" or new.op is not Op.ADD or [each.op is Op.NEGATE for each in new.args] != [True, False]:
        return slip

    def turned(node: Node) -> Node:
        found = new.with_args(*new.args[::-1]) if node is slip.old else node.with_args(*map(turned, node.args))
        return node if found == node else found

    return replace(slip, new=new.with_args(*new.args[::-1]), tree=turned(tree), wording="")


def _neighbours(nodes: Iterable[Node]) -> Iterator[tuple[Node, Node]]:
    """The factors that stand side by side in any of them."""
    return (pair for node in nodes if node.op is Op.PRODUCT for pair in pairwise(node.args))


def is_malformed(slip: Slip, tree: Node) -> bool:
    """Whether it breaks a name, or gives what nobody writes, such as `-a - b` for `a - b` or `v⁻²` for `v²`."""
    old, new, parent = slip.old, slip.new, _parent(slip, tree)
    pairs = _neighbours((old, *filter(None, [parent])))
    bound = {
        each
        for pair in pairs
        if pair[0].text in _PREFIXES or looks_applied(pair[0], unwrap(pair[1])[0])
        for each in pair
    }
    changed = slip.lost if slip.kind == "factor" else old.args if slip.kind == "order" else [old]
    if slip.kind in ("factor", "symbol", "exponent", "order") and not bound.isdisjoint(changed):
        return True
    if slip.kind == "symbol" and any(one.text in _PREFIXES and new == name for one, name in _neighbours(tree.walk())):
        return True  # The H of ΔH is no quantity by itself.
    if slip.kind == "sign" and old.op is Op.ADD:
        return _leads_with_minus(new) and not _leads_with_minus(old) and all(each.op is Op.NEGATE for each in new.args)
    if slip.kind == "sign":
        return old.op is Op.NUMBER or bool(parent and parent.op is Op.RELATION and old is parent.args[0])
    is_broken = (
        (slip.kind == "factor" and _is_name(old) and len(old.args) > 2 and new.size < old.size)
        or (slip.kind == "exponent" and new.text == "e")
        or (old.op is Op.DIVIDE and new == number(1))
    )
    return is_broken or (slip.kind == "term" and _leads_with_minus(new) and not _leads_with_minus(old))


def _sign(slip: Slip, tree: Node) -> Likelihood:
    old, new = slip.old, slip.new
    if old.op is Op.ADD:
        flipped = [each for each in old.args if each not in new.args]
        if len(flipped) > 1:
            return _if(len(old.args) == 2 and sum(each.op is Op.NEGATE for each in old.args) == 1, CLASSIC)
        is_last = bool(flipped) and flipped[0] is old.args[-1]
        has_minus = any(each.op is Op.NEGATE for each in flipped)
        return CLASSIC if has_minus else _if(is_last or _has_numbers(tree))
    is_of_waves = old is tree and any(each.text in _TRIGONOMETRIC for each in tree.walk()) and tree.size < 6
    return CLASSIC if old.op is Op.NEGATE else _if(is_of_waves or (_is_exponent(slip, tree) and not _has_numbers(tree)))


def _factor(slip: Slip, tree: Node) -> Likelihood:
    old, new, parent = slip.old, slip.new, _parent(slip, tree)
    inside = (part for node in tree.walk() if node.op in (Op.FUNCTION, Op.POWER) for part in node.args[-1].walk())
    is_in_argument = _has_numbers(tree) and any(each is old for each in inside)
    if old.op is Op.NUMBER:
        is_coefficient = bool(parent and parent.op is not Op.ADD) and not is_in_argument
        return _if(is_coefficient and {whole_number(old), whole_number(new)} == {2, 4})
    if old.op is Op.DIVIDE and new.op is Op.DOT:
        return _if(old is tree and all(map(ref_of, old.args)))
    if old.op is Op.DIVIDE and new.op is Op.DIVIDE and new.size == old.size:
        small, large = sorted(each.size for each in old.args)
        return _if(large <= 3 * small and not any(map(whole_number, old.args)), CLASSIC if large <= 5 else LIKELY)
    if new.size < old.size:
        lost = slip.lost
        if all(not each.has(Op.SYMBOL) for each in lost):
            return _if(not is_in_argument, CLASSIC)
        stems = [unwrap(each)[0] for each in name_nodes(tree)]
        is_alone = all(ref_of(unwrap(each)[0]) and stems.count(unwrap(each)[0]) == 1 for each in lost)
        # A product of bare letters, such as nRT, is not remembered one letter short.
        is_alone &= not (_is_name(old) or (old is tree and all(map(ref_of, old.args))))
        return _if(new.size > 2 and (is_alone or lost[0].op is Op.FACTORIAL or lost[0].text in _TRIGONOMETRIC))
    has_coefficient = any(whole_number(each) for each in tree.walk() if each is not tree and tree.op is not Op.POWER)
    return _if(old is tree and _is_monomial(tree) and not has_coefficient and tree.size < 8)


def _exponent(slip: Slip, tree: Node) -> Likelihood:
    old, new = slip.old, slip.new
    if old.op is Op.POWER and new.op is Op.POWER and old.args[0] == new.args[0]:
        was, now = whole_number(old.args[1]), whole_number(new.args[1])
        if was is not None:
            return _if((was, now) in ((3, 2), (4, 3), (4, 2)) and not _has_numbers(tree), CLASSIC)
        is_shift = old.args[0].text != "e" and not _leads_with_minus(new.args[1]) and new.args[1].op is not Op.DIVIDE
        return _if(is_shift, CLASSIC if new.size < old.size else LIKELY)
    if new.size <= old.size:
        parent = _parent(slip, tree) or tree
        is_among_squares = (
            parent.op is Op.ADD and sum(each.op is Op.POWER for each in parent.args) > 1 and bool(ref_of(new))
        )
        is_term = old.op is Op.POWER and (is_among_squares or (tree.op is Op.ADD and _has_numbers(tree)))
        is_constant = old.op is Op.POWER and (old.args[0].text == "π" or whole_number(old.args[1]) is None)
        return _if(not is_term, LIKELY if is_constant else CLASSIC)
    is_variable = old.op is Op.SYMBOL and old.text not in "πeijg" and not _is_name(_parent(slip, tree) or tree)
    return _if(is_variable and _is_monomial(tree))


def _symbol(slip: Slip, tree: Node) -> Likelihood:
    old, new = slip.old, slip.new
    return _if(old.op is new.op is Op.FUNCTION and old.text != new.text and new not in tree.walk(), CLASSIC) or _if(
        old.op is Op.PRIME and new.size < old.size
    )


def _term(slip: Slip, tree: Node) -> Likelihood:
    lost, terms = next(iter(slip.lost), slip.old), slip.old.args
    if lost == number(-1) and slip.new.has(Op.SYMBOL):
        return CLASSIC
    is_correction = lost is terms[-1] if not _has_numbers(tree) else lost not in (terms[0], terms[-1])
    return _if(len(terms) > 2 and is_correction and not slip.old.has(Op.DOTS), CLASSIC)


_LIKELIHOODS: dict[str, Callable[[Slip, Node], Likelihood]] = {
    "sign": _sign,
    "factor": _factor,
    "exponent": _exponent,
    "symbol": _symbol,
    "term": _term,
    "index": lambda slip, _: _if(slip.old.op is Op.FACTORIAL and slip.new.op is not Op.FACTORIAL),
    "bracket": lambda slip, _: _if(slip.old.size < 10),
    "order": lambda *_: CLASSIC,
    EXCHANGE: lambda *_: CLASSIC,
    "transpose": lambda *_: LIKELY,
    "bound": lambda *_: LIKELY,
    "connective": lambda slip, _: _if(slip.old.op is not Op.PRODUCT, CLASSIC),
    "condition": lambda *_: LIKELY,
}


def likelihood(slip: Slip, tree: Node) -> Likelihood:
    """`tree` is the formula in which it is made."""
    return _LIKELIHOODS[slip.kind](slip, tree)
