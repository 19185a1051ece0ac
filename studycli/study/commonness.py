"""Which slips people really make, and which nobody would."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations

from studycli.latex.tree import Node, Op, number, whole_number
from studycli.maths.calls import looks_applied, unwrap
from studycli.maths.names import letter, name_nodes, ref_of
from studycli.maths.slips.generate import Slip

# These make one name with the letter after them.
_PREFIXES = frozenset("Δdδ∂")
_TRIGONOMETRIC = frozenset(("sin", "cos", "tan", "sinh", "cosh", "csc", "sec", "cot"))


def exchanges(tree: Node) -> Iterator[Slip]:
    """Two like names in each other's places, as `T_C` and `T_H`, and the factors of a cross product."""
    names = list(dict.fromkeys(name_nodes(tree)))[:8]
    for one, other in combinations(names, 2):
        if one.args and other.args and letter(unwrap(one)[0].text) == letter(unwrap(other)[0].text):
            yield Slip("order", tree, swapped := _swapped(tree, one, other), swapped, wording="two names exchanged")
    for one, other in (node.args for node in tree.walk() if node.op is Op.CROSS and len(node.args) == 2):
        yield Slip("order", tree, swapped := _swapped(tree, one, other), swapped, wording="the cross product reversed")


def _swapped(node: Node, one: Node, other: Node) -> Node:
    if node in (one, other):
        return other if node == one else one
    # A part that does not change stays the same object, so that a second slip can be made in it.
    swapped = node.with_args(*(_swapped(each, one, other) for each in node.args))
    return node if swapped == node else swapped


def _parent(slip: Slip, tree: Node) -> Node | None:
    return next((node for node in tree.walk() if any(each is slip.old for each in node.args)), None)


def _is_exponent(slip: Slip, tree: Node) -> bool:
    parent = _parent(slip, tree)
    return bool(parent and (parent.text == "exp" or (parent.op is Op.POWER and parent.args[1] is slip.old)))


def _lost(slip: Slip) -> list[Node]:
    return [each for each in slip.old.args if each not in (slip.new, *slip.new.args)]


def _leads_with_minus(node: Node) -> bool:
    return (node.args[0] if node.op is Op.ADD else node).op is Op.NEGATE


def _is_plain(node: Node) -> bool:
    """A letter or a number, or some of them side by side, each perhaps to a power."""
    factors = node.args if node.op is Op.PRODUCT else (node,)
    return all(unwrap(each)[0].op in (Op.SYMBOL, Op.NUMBER) for each in factors)


def _is_monomial(tree: Node) -> bool:
    """In such a formula, the powers and the coefficient are all that there is to remember."""
    return not tree.has(Op.ADD, Op.FUNCTION, Op.BRACKET, Op.SUM, Op.RELATION, Op.BARS)


def as_people_write(slip: Slip, tree: Node) -> Slip:
    """`b - a` for `-a + b`."""
    new = slip.new
    if slip.kind != "sign" or new.op is not Op.ADD or [each.op is Op.NEGATE for each in new.args] != [True, False]:
        return slip

    def turned(node: Node) -> Node:
        found = new.with_args(*new.args[::-1]) if node is slip.old else node.with_args(*map(turned, node.args))
        return node if found == node else found

    return replace(slip, new=new.with_args(*new.args[::-1]), tree=turned(tree), wording="")


def is_malformed(slip: Slip, tree: Node) -> bool:
    """Whether it breaks a name, or gives what nobody writes, such as `-a - b` for `a - b` or `v⁻²` for `v²`."""
    old, new, parent = slip.old, slip.new, _parent(slip, tree)
    nodes = (old, *filter(None, [parent]))
    pairs = (pair for node in nodes if node.op is Op.PRODUCT for pair in zip(node.args, node.args[1:], strict=False))
    bound = {
        each
        for pair in pairs
        if pair[0].text in _PREFIXES or looks_applied(pair[0], unwrap(pair[1])[0])
        for each in pair
    }
    changed = _lost(slip) if slip.kind == "factor" else old.args if slip.kind == "order" and not slip.wording else [old]
    if slip.kind in ("factor", "symbol", "exponent", "order") and not bound.isdisjoint(changed):
        return True
    if slip.kind == "sign" and old.op is Op.ADD:
        return _leads_with_minus(new) and not _leads_with_minus(old) and all(each.op is Op.NEGATE for each in new.args)
    if slip.kind == "sign":
        return old.op is Op.NUMBER or bool(parent and parent.op is Op.RELATION and old is parent.args[0])
    is_bare_e = slip.kind == "exponent" and new.text == "e"
    return is_bare_e or (slip.kind == "term" and _leads_with_minus(new) and not _leads_with_minus(old))


def _sign(slip: Slip, tree: Node) -> bool:
    old = slip.old
    if old.op is Op.ADD:
        is_turned = (
            len(old.args) == 2
            and sum(each.op is Op.NEGATE for each in old.args) == 1
            and old.args[1] != slip.new.args[1]
        )
        return old.args[0] == slip.new.args[0] or is_turned or _leads_with_minus(old)
    is_of_waves = old is tree and any(each.text in _TRIGONOMETRIC for each in tree.walk()) and tree.size < 8
    return old.op is Op.NEGATE or is_of_waves or (_is_exponent(slip, tree) and old.op is not Op.NUMBER)


def _factor(slip: Slip, tree: Node) -> bool:
    old, new = slip.old, slip.new
    if old.op is Op.NUMBER:
        parent = _parent(slip, tree)
        return bool(parent and parent.op is not Op.ADD) and {whole_number(old), whole_number(new)} <= {2, 3, 4, 6, 12}
    if old.op is Op.DIVIDE and new.op is Op.DOT:
        return old is tree and all(map(_is_plain, old.args))
    if old.op is Op.DIVIDE and new.size <= old.size:
        return new.op is Op.DIVIDE or _is_plain(old.args[1]) or old.args[1].op is Op.FACTORIAL
    if new.size < old.size:
        return all(each.size <= 3 and each.text not in ("ln", "log") for each in _lost(slip)) and new.size > 1
    return (
        old is tree
        and _is_monomial(tree)
        and not any(whole_number(each) for arg in old.args for each in (arg, *arg.args[:1]) if arg.op is not Op.POWER)
    )


def _exponent(slip: Slip, tree: Node) -> bool:
    old, new = slip.old, slip.new
    if old.op is Op.POWER and new.op is Op.POWER and old.args[0] == new.args[0]:
        was, now = whole_number(old.args[1]), whole_number(new.args[1])
        return {was, now} <= {2, 3, 4} or (
            was is None and not _leads_with_minus(new.args[1]) and new.args[1].op is not Op.DIVIDE
        )
    if new.size <= old.size:
        return True
    parent = _parent(slip, tree) or tree
    is_in_name = parent.op is Op.PRODUCT and sum(each.text.isupper() for each in parent.args) > 1
    is_variable = (
        bool(ref_of(old)) and unwrap(old)[0].text not in "πeij" and not (old.args and old.args[-1] == number(0))
    )
    return is_variable and _is_monomial(tree) and not is_in_name


def _symbol(slip: Slip, _: Node) -> bool:
    old, new = slip.old, slip.new
    is_sibling = old.args and new.args and ref_of(old) and ref_of(new) and unwrap(old)[0] == unwrap(new)[0]
    return bool(is_sibling) or old.op is new.op is Op.FUNCTION or old.op is Op.PRIME


_IS_COMMON: dict[str, Callable[[Slip, Node], bool]] = {
    "sign": _sign,
    "factor": _factor,
    "exponent": _exponent,
    "symbol": _symbol,
    "term": lambda slip, _: (
        (len(slip.old.args) > 2 and not slip.old.has(Op.DOTS)) or _lost(slip)[-1:] in ([number(1)], [number(-1)])
    ),
    "index": lambda slip, _: slip.old.op is Op.FACTORIAL,
    "bracket": lambda slip, _: slip.old.size < 12,
}


def is_common(slip: Slip, tree: Node) -> bool:
    """`tree` is the formula in which it is made."""
    return _IS_COMMON.get(slip.kind, lambda *_: True)(slip, tree)
