"""Sets in a setting: listed, an interval, all the reals, or the indices that meet a condition."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from studycli.latex.tree import EMPTY, Node, Op, items, number, substitute, whole_number
from studycli.maths.errors import Undecided
from studycli.maths.meaning.survey import unwrap
from studycli.maths.names import reference

if TYPE_CHECKING:
    from studycli.maths.meaning.resolve import Resolver, Scope

MAX_LISTED = 1000
_SUCH_THAT = ":|∣"


def _written_out(resolver: "Resolver", node: Node, scope: "Scope") -> Node:
    ref = reference(node, scope.names)
    found = resolver.lookup(ref, None, scope) if ref else None
    if found is None or found.body.op is not Op.BRACKET:
        return node
    resolver.used[found] = None
    return found.body


def _conditions(members: Node, element: Node) -> list[Node] | None:
    """What `{n : a_n > 0, b_n = 1}` asks of an element. The parser has cut it at every sign."""
    if members.op is not Op.BRACKET or members.text[0] != "{" or members.text[1] not in _SUCH_THAT:
        return None
    index, *sides = members.args
    conditions = []
    for signs in members.text[2:-1].split(","):
        own, sides = sides[: len(signs) + 1], sides[len(signs) + 1 :]
        conditions.append(Node(Op.RELATION, tuple(substitute(side, index, element) for side in own), signs))
    return conditions


def run(members: Node) -> range:
    """The whole numbers of {1, ..., 4}, or of {0, 2, ..., 10}."""
    first, second, last = map(whole_number, (members.args[0], *members.args[1:2], members.args[-1], EMPTY)[:3])
    if first is None or last is None or not 0 <= last - first < MAX_LISTED or (second is not None and second <= first):
        raise Undecided(f"a set with dots must run upwards between whole numbers less than {MAX_LISTED:,} apart")
    return range(first, last + 1, 1 if second is None else second - first)


def listed(element: Node, members: Iterable[Node]) -> Node:
    return Node(Op.RELATION, (element, Node(Op.LIST, tuple(members))), "∈")


def membership(resolver: "Resolver", relation: Node, scope: "Scope") -> Node:
    """`x ∈ S` or `x ∉ S`, resolved into conditions that can be evaluated."""
    element, members = relation.args[0], _written_out(resolver, relation.args[1], scope)
    if members.op is Op.POWER and members.args[0].op in (Op.BRACKET, Op.SUBSCRIPT):
        members = members.args[0]  # What is asked of a number is asked of each entry of a vector.
    if members.op is Op.BRACKET and members.has(Op.DOTS):
        members = members.with_args(*map(number, run(members)))
    is_listed = members.op is Op.BRACKET and not members.text[1:-1].strip(",")
    if (conditions := _conditions(members, element)) is not None:
        inside = Node(Op.LIST, tuple(resolver.resolve(condition, scope) for condition in conditions))
    elif is_listed and members.text[0] == "{":
        inside = listed(resolver.resolve(element, scope), (resolver.resolve(each, scope) for each in members.args))
    elif is_listed and len(members.args) == 2:
        signs = ("<" if members.text[0] == "(" else "≤") + ("<" if members.text[-1] == ")" else "≤")
        inside = resolver.inside(Node(Op.RELATION, (members.args[0], element, members.args[1]), signs), scope)
    elif unwrap(members)[0].text == "ℝ" and all(script.op is Op.POWER for script in unwrap(members)[1]):
        inside = Node(Op.LIST)
    elif members.op is Op.SUBSCRIPT and [part.text for part in members.args] == ["ℝ", "+"]:
        inside = resolver.inside(Node(Op.RELATION, (element, number(0)), "≥"), scope)
    else:
        raise Undecided("a set in it is not finite, an interval, or indices that meet a condition")
    if relation.text == "∈":
        return inside
    indicator = Node(Op.CASES, (number(1), inside, number(0), EMPTY))
    return Node(Op.RELATION, (indicator, number(0)), "=")


def with_conditions(resolver: "Resolver", total: Node, scope: "Scope") -> Node:
    """A sum over `n ∈ S`, as one over all n that meet the set's conditions."""
    index, lower, upper, condition, body = total.args
    tests: list[Node] = []
    for test in () if condition == EMPTY else items(condition):
        own = _conditions(_written_out(resolver, test.args[1], scope), test.args[0]) if test.text == "∈" else None
        tests += own or [test]
    return total.with_args(index, lower, upper, Node(Op.LIST, tuple(tests)) if tests else EMPTY, body)


def counted(resolver: "Resolver", members: Node, scope: "Scope") -> Node | None:
    """`|S|` as a sum of ones, if S is a set of indices."""
    members = _written_out(resolver, members, scope)
    conditions = _conditions(members, members.args[0]) if members.args else None
    if conditions is None:
        return None
    return Node(Op.SUM, (members.args[0], EMPTY, EMPTY, Node(Op.LIST, tuple(conditions)), number(1)))
