"""What a statement says, as plain relations joined by `and` and `or`: `x ∈ (0, 1] ∪ {2}` as `0 < x ≤ 1 or x = 2`."""

from collections.abc import Sequence
from typing import NamedTuple

from studycli.latex.notation import CONVERSES
from studycli.latex.tree import Node, Op, make, number, substitute
from studycli.maths.errors import Undecided
from studycli.maths.subjects.connectives import signs_of

STATEMENTS = (Op.RELATION, Op.ALL, Op.ANY)
TRUTH = "holds", "does not hold"
_DENIALS = {"<": "≥", "≤": ">", "=": "≠", "≠": "="}
_REALS = ("ℝ", "R")


class Joined(NamedTuple):
    """Chains of relations, of which all or one must hold."""

    chains: Sequence[Node]
    # "and" or "or".
    joint: str

    @property
    def spelled_out(self) -> Node:
        """Raises `Undecided` if it has a set that is not of real numbers."""
        return make(Op.ANY if self.joint == "or" else Op.ALL, *map(_spelled_out, self.chains))


def links(chain: Node) -> list[Node]:
    """The relations of a chain, each with any `>` turned into a `<`."""
    if chain.text == "∈" and is_interval(chain.args[1]):
        return _within(*chain.args) or [chain]
    pairs = zip(chain.args, chain.text.replace("≈", "="), chain.args[1:], strict=False)
    return [
        make(Op.RELATION, right, left, text=CONVERSES[sign])
        if sign in ">≥"
        else make(Op.RELATION, left, right, text=sign)
        for left, sign, right in pairs
    ]


def links_in(statement: Node) -> list[Node]:
    """All the relations in a statement that has been spelled out."""
    return [statement] if statement.op is Op.RELATION else [link for arg in statement.args for link in links_in(arg)]


def is_interval(node: Node) -> bool:
    return node.op is Op.BRACKET and node.text in ("(,)", "(,]", "[,)", "[,]")


def is_listed(node: Node) -> bool:
    """Whether it is a set that lists its members."""
    return node.op is Op.BRACKET and node.text.replace(",", "") == "{}"


def is_tuple(node: Node) -> bool:
    return node.op is Op.BRACKET and len(node.args) > 1 and node.text.replace(",", "") in ("()", "[]")


def is_set(node: Node) -> bool:
    """Whether it can be read as a set of real numbers."""
    try:
        _member(number(0), node)
    except Undecided:
        return False
    return True


def _spelled_out(node: Node) -> Node:
    if node.op not in STATEMENTS:
        raise Undecided("it is no statement")
    if node.op is not Op.RELATION:
        return node.with_args(*map(_spelled_out, node.args))
    if node.text in ("∈", "∉"):
        return _member(*node.args) if node.text == "∈" else _denied(_member(*node.args))
    if any(link.text not in _DENIALS for link in links(node)):
        raise Undecided("it is no equation or inequality")
    # The ends of `-∞ < x < ∞` say nothing.
    said = (
        link
        for link in links(node)
        if not (_infinity(link.args[0]) < 0 or _infinity(link.args[1]) > 0) or link.text in "=≠"
    )
    return make(Op.ALL, *said)


def _member(element: Node, members: Node) -> Node:
    marks = set(signs_of(members))
    if is_interval(members):
        return make(Op.ALL, *_within(element, members))
    if is_listed(members) and not members.has(Op.DOTS) and not any(map(is_tuple, members.args)):
        return make(Op.ANY, *(make(Op.RELATION, element, value, text="=") for value in members.args))
    if members.op is Op.SYMBOL and members.text in (*_REALS, "∅"):
        return make(Op.ALL if members.text in _REALS else Op.ANY)
    if members.op is Op.PRIME and members.args[0].text in _REALS and members.text in ("+", "-", "*"):
        sign = {"+": ">", "-": "<", "*": "≠"}[members.text]
        return _spelled_out(make(Op.RELATION, element, number(0), text=sign))
    if members.op is Op.BRACKET and members.text == "{∣}":
        return _spelled_out(substitute(members.args[1], members.args[0], element))
    if marks not in ({"∪"}, {"∩"}, {"∖"}):
        raise Undecided("it is no set of real numbers")
    first, *rest = (_member(element, each) for each in members.args)
    return make(Op.ANY if "∪" in marks else Op.ALL, first, *(map(_denied, rest) if "∖" in marks else rest))


def _within(element: Node, interval: Node) -> list[Node]:
    low, high = interval.args
    if _infinity(low) > 0 or _infinity(high) < 0:
        return [make(Op.RELATION, element, element, text="<")]
    above = make(Op.RELATION, low, element, text="<" if interval.text[0] == "(" else "≤")
    below = make(Op.RELATION, element, high, text="<" if interval.text[-1] == ")" else "≤")
    return [link for link, end in ((above, low), (below, high)) if not _infinity(end)]


def _infinity(end: Node) -> int:
    return -_infinity(end.args[0]) if end.op is Op.NEGATE else int(end.op is Op.INFINITY)


def _denied(node: Node) -> Node:
    if node.op is Op.RELATION:
        return links(make(Op.RELATION, *node.args, text=_DENIALS[node.text]))[0]
    return make(Op.ANY if node.op is Op.ALL else Op.ALL, *map(_denied, node.args))


def gap_of(relation: Node, order: int = 1) -> Node:
    """Its left side minus its right or, with an `order` of -1, the other way round."""
    left, right = relation.args[::order]
    return make(Op.ADD, left, make(Op.NEGATE, make(Op.BRACKET, right, text="()")))
