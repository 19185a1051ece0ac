"""Parsed trees, made ready to be evaluated in the instances of a setting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op, number, whole_number
from studycli.maths.context import UNDECLARED, Context, Declaration, Definition, Rank
from studycli.maths.errors import Undecided
from studycli.maths.meaning.model import Evidence, Model, build_model
from studycli.maths.meaning.sizes import SCALAR
from studycli.maths.meaning.slots import Slots
from studycli.maths.meaning.survey import implied_ranks
from studycli.maths.names import shown
from studycli.maths.setting.evaluator import InstancePoint, SettingEvaluator
from studycli.maths.setting.givens import Defined, Given, Sampled
from studycli.maths.setting.resolver import SettingResolver
from studycli.maths.values.budget import Budget

if TYPE_CHECKING:
    from studycli.maths.setting.instances import Instance

WORK_PER_INSTANCE = 400_000
_NOTHING_VISIBLE = Context()


@dataclass(frozen=True)
class _Resolved:
    trees: list[Node]
    indices: dict[Node, range]
    model: Model
    # The key of each given value by its variable's name, and the shapes that those values had.
    keys: dict[str, str]
    shapes: dict[str, tuple[int, ...]]
    # Of vectors that have no value.
    lengths: dict[str, int]


class Formula:
    """`context` holds the visible definitions, and what the text declares of symbols that the setting lacks."""

    def __init__(self, trees: Sequence[Node], context: Context = _NOTHING_VISIBLE, reading: Reading | None = None):
        self.written, self.context, self.reading = trees, context, reading or Reading()
        # What it has been found to rest on.
        self.givens: dict[Given, None] = {}
        self.definitions: list[Definition] = []
        self.guesses: list[str] = []
        # Symbols and functions that nothing gives a value or a range. They are sampled like any others.
        self.unknown: list[str] = []
        self.trees: list[Node] = []
        self.indices: dict[Node, range] = {}
        # Whether any of its symbols is sampled, though the setting does not say so.
        self.draws_values = False
        # By the whole numbers that were sampled, on which sizes and ranges depend.
        self._resolved: dict[tuple[int, ...], _Resolved] = {}

    def at(self, instance: "Instance") -> SettingEvaluator:
        """Raises `Unusable` if the instance is of no use, and `Undecided` or `Clash` if none would be."""
        known = self._resolved.get(instance.counts)
        if known is None or any(np.shape(instance.value(key)) != shape for key, shape in known.shapes.items()):
            known = self._resolve(instance, {})
            # Only the shapes tell how long an unknown vector is, and with that how far an index on it runs.
            known = self._resolved[instance.counts] = self._resolve(instance, known.lengths) if known.lengths else known
        point = InstancePoint(known.model, instance, known.keys)
        return SettingEvaluator(point, Budget(WORK_PER_INSTANCE), known.trees, known.indices)

    def require_values(self) -> None:
        if self.unknown:
            raise Undecided(f"`{self.unknown[0]}` has no value in the setting")

    def _resolve(self, instance: "Instance", lengths: dict[str, int]) -> _Resolved:
        resolver = SettingResolver(self.written, self.context, self.reading, instance, lengths)
        try:
            self.trees = [resolver.side(tree) for tree in self.written]
        finally:
            self._note_sources(resolver)
        self.indices = {index: values for tree in self.trees for index, values in resolver.free_indices(tree).items()}
        model = self._fit(resolver, self._declarations(resolver))
        shapes = {key: np.shape(instance.value(key)) for key in resolver.keys.values()}
        unsized = (name for name, declared in resolver.arrays.items() if not declared.sizes)
        rows = {name: model.shapes.of_slot.get(name, SCALAR)[0] for name in unsized}
        given = {name: size.root.given for name, size in rows.items() if size and size.root.given}
        found = {name: length for name, size in given.items() if (length := whole_number(size))}
        return _Resolved(self.trees, self.indices, model, resolver.keys, shapes, found)

    def _declarations(self, resolver: SettingResolver) -> Context:
        instance, own = resolver.instance, self.context.declarations
        declarations = {**own, **{name: own.get(name, UNDECLARED).over(each) for name, each in resolver.arrays.items()}}
        for given in instance.setting.providers.values():
            if isinstance(given, Sampled) and given.is_function and self._calls(given):
                declarations[given.target.family] = instance.declaration(given.declared)
                self.givens[given] = None
        instance.setting.used.update(self.givens)
        return Context(
            declarations=declarations | {name: _declaration(instance, key) for name, key in resolver.keys.items()}
        )

    def _fit(self, resolver: SettingResolver, context: Context) -> Model:
        """Infer the shapes that are not given, and note which symbols nothing gives."""
        relations = [
            each if each.op in (Op.RELATION, Op.LIST) else Node(Op.RELATION, (each,), "≤") for each in self.trees
        ]
        implied = implied_ranks(*self.written, *(found.body for found in resolver.used))
        evidence = Evidence({name: rank for name, rank in implied.items() if name not in resolver.keys}, True)
        slots = Slots([node for relation in relations for node in relation.walk()], context, resolver.side)
        drawn = [slot.key.partition("(")[0] for slot in slots if slot.key not in (*resolver.keys, *resolver.variables)]
        functions = (given.target.family for given in self.givens if isinstance(given, Sampled))
        described = {*self.context.declarations, *functions, *(index.text for index in self.indices)}
        self.draws_values, self.unknown = bool(drawn), [shown(name) for name in drawn if name not in described]
        return build_model(relations or [Node(Op.LIST)], slots, evidence, context, self.reading)

    def _calls(self, function: Sampled) -> bool:
        calls = (node.text for tree in self.trees for node in tree.walk() if node.op is Op.CALL)
        return any(name.partition("(")[0] == function.target.family for name in calls)

    def _note_sources(self, resolver: SettingResolver) -> None:
        providers = resolver.setting.providers
        defined = {given.rule: given for given in providers.values() if isinstance(given, Defined)}
        self.givens |= {providers[key]: None for key in resolver.keys.values()}
        self.givens |= {given: None for rule, given in defined.items() if rule in resolver.used}
        self.definitions = [found for found in resolver.used if found not in defined]
        self.guesses = resolver.guesses


def _declaration(instance: "Instance", key: str) -> Declaration:
    given, shape = instance.setting.providers[key], np.shape(instance.value(key))
    lengths = shape[:1] if shape[1:] == (1,) else shape
    declared = given.declared if isinstance(given, Sampled) else UNDECLARED
    return replace(declared, rank=Rank(len(lengths)), sizes=tuple(map(number, lengths)))
