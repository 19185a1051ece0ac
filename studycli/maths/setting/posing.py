"""Resolve a `min` or `max`: its variables, their domains, and a copy of each constraint for each index."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from studycli.latex.tree import Node, Op, number
from studycli.maths.context import UNDECLARED, Trait
from studycli.maths.errors import Undecided
from studycli.maths.meaning.resolve import Scope
from studycli.maths.names import Ref, shown
from studycli.maths.setting import sets
from studycli.maths.setting.givens import Defined, Sampled, Solved, is_family, key_of
from studycli.maths.setting.keys import provided, spellings
from studycli.maths.setting.variables import links, unrolled, variables, with_variables

if TYPE_CHECKING:
    from studycli.maths.setting.resolver import SettingResolver


def problem(resolver: "SettingResolver", node: Node, scope: Scope) -> Node:
    node = with_variables(node, lambda ref: not _is_datum(resolver, ref))
    (_, constraints, body), refs = node.args, variables(node)
    if not refs:
        raise Undecided(f"cannot tell what `{node.text}` is taken over")
    unknowns = [Node(Op.VARIABLE, text=_key(resolver, ref)) for ref in refs]
    hidden = {key for ref in refs for key in spellings(ref)} - {ref.name for ref in refs if ref.indices}
    inner = replace(scope, names={name: value for name, value in scope.names.items() if name not in hidden})
    with resolver.varying([unknown.text for unknown in unknowns]):
        resolved = [resolver.resolve(constraint, inner) for constraint in constraints.args]
        objective = resolver.resolve(body, inner)
        domains = {unknown: _domain(resolver, unknown.text) for unknown in unknowns}
        groups = [_for_each_index(resolver, link) for constraint in resolved for link in links(constraint)]
    groups += [sets.listed(unknown, map(_literal, values)) for unknown, values in domains.items() if values]
    return node.with_args(Node(Op.LIST, tuple(unknowns)), Node(Op.LIST, tuple(groups)), objective)


def _is_datum(resolver: "SettingResolver", ref: Ref) -> bool:
    setting = resolver.setting
    given = setting.providers.get(provided(ref, setting) or "")
    return ref.name in (*resolver.context.definitions, *setting.ranges) or not isinstance(given, Solved | None)


def _key(resolver: "SettingResolver", ref: Ref) -> str:
    """That of the given value that the variable hides, if there is one, so that it has the same shape."""
    key = provided(ref, resolver.setting)
    is_part = key and not is_family(ref) and ref.indices and key != key_of(ref)
    if key is None or is_part or isinstance(resolver.setting.providers[key], Defined):
        return key_of(ref)
    resolver.keys[key] = key
    return key


def _domain(resolver: "SettingResolver", key: str) -> Sequence[float]:
    """The values of an index, or of a symbol that is given as one of a finite set."""
    given = resolver.setting.providers.get(key)
    declared = given.declared if isinstance(given, Sampled) else resolver.context.declarations.get(key, UNDECLARED)
    if Trait.INTEGER in declared.traits and not declared.values:
        raise Undecided(f"give the whole number `{shown(key)}` a finite set, such as `{{0, ..., 9}}`")
    return declared.values or (() if given else resolver.range_of(key) or ())


def _for_each_index(resolver: "SettingResolver", constraint: Node) -> Node:
    if constraint.text != "∈":
        return Node(Op.LIST, unrolled(constraint, resolver.free_indices(constraint)))
    element, members = constraint.args
    # `x_i ∈ {0, 1}` is said of every entry of x.
    is_any_entry = element.op is Op.ENTRY and element.args[1].op is Op.VARIABLE
    return constraint.with_args(element.args[0], members) if is_any_entry else constraint


def _literal(value: float) -> Node:
    return number(int(value)) if value == int(value) else Node(Op.NUMBER, text=f"{value:.17f}")
