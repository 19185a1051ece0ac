"""Resolve names in a setting, where what a symbol is has been given and need not be guessed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from studycli.latex.readings import Reading
from studycli.latex.tree import EMPTY, Node, Op, number
from studycli.maths.context import UNDECLARED, Context, Declaration, Definition, Rank
from studycli.maths.errors import Undecided
from studycli.maths.meaning import binders
from studycli.maths.meaning.resolve import UNEXPANDED, Resolver, Scope
from studycli.maths.meaning.resolve import Rule as ResolvingRule
from studycli.maths.meaning.survey import Survey
from studycli.maths.names import ABOVE, Ref, is_bold, shown
from studycli.maths.setting import derivatives, posing, sets
from studycli.maths.setting.givens import FAMILY, OPTIMAL, Defined, Sampled, Solved, is_family
from studycli.maths.setting.keys import fonts, own_keys, provided, spellings
from studycli.maths.setting.variables import (
    outside_problems,
    unrolled,
)

if TYPE_CHECKING:
    from studycli.maths.setting.instances import Instance, Setting

_VALUE = Declaration(Rank.SCALAR)


@dataclass(frozen=True)
class _Known(Context):
    """Tells the general rules which letters are values, and so neither functions nor constants."""

    setting: "Setting | None" = None
    variables: set[str] = field(default_factory=set)

    def declared(self, ref: Ref) -> Declaration:
        assert self.setting
        given = self.setting.providers.get(provided(ref, self.setting) or "")
        if isinstance(given, Sampled) and given.is_function:
            return given.declared
        is_variable = not self.variables.isdisjoint(spellings(ref))
        return _VALUE if is_variable or isinstance(given, (Sampled, Solved)) else super().declared(ref)


class SettingResolver(Resolver):
    """Each given value becomes a variable with no indices, of which entries are taken."""

    def __init__(
        self,
        trees: Iterable[Node],
        context: Context,
        reading: Reading,
        instance: "Instance",
        lengths: Mapping[str, int],
    ) -> None:
        """`lengths` are those of vectors that have no value, as far as they are known."""
        self._lengths = lengths
        self.instance, self.setting = instance, instance.setting
        visible = (found for named in context.definitions.values() for found in named)
        definitions: dict[str, list[Definition]] = {}
        for found in visible:
            if not provided(found.target, self.setting):
                definitions.setdefault(found.target.name, []).append(found)
        for given in self.setting.providers.values():
            if isinstance(given, Defined):
                definitions.setdefault(given.rule.target.name, []).insert(0, given.rule)
        self._known = _Known(definitions, context.declarations, speaks_of_matrices=True, setting=self.setting)
        super().__init__(trees, self._known, reading)
        # The key of each given value that was used, by its variable's name.
        self.keys: dict[str, str] = {}
        # What indexing shows of arrays whose values are not given, and of the indices themselves.
        self.arrays: dict[str, Declaration] = {}
        self.ranges: dict[str, range] = {}
        self.variables: set[str] = set()
        self._optimised: list[str] = []
        self._bare: set[tuple[Node, ...]] = set()

    def rule(self, op: Op) -> ResolvingRule | None:
        return _RULES.get(op) or super().rule(op)

    def adjusted(self, survey: Survey) -> Survey:
        """A function that stands without its arguments is still a function."""
        definitions = self.context.definitions.items()
        survey.values -= {name for name, found in definitions if found and found[0].parameters is not None}
        return survey

    def lookup(self, ref: Ref, call: Node | None, scope: Scope) -> Definition | None:
        if not set(self._optimised).isdisjoint(spellings(ref)):
            return None
        found = super().lookup(ref, call, scope)
        self.reading.asked.pop((UNEXPANDED, shown(ref.name)), None)  # Here a definition is not in doubt.
        if found and found.parameters and call is None:
            self._bare.add(found.parameters)
            self.guesses += ["functions of different arguments are written without them"] * (len(self._bare) > 1)
        return found

    def range_of(self, index: str) -> range | None:
        return self.ranges.get(index) or self.instance.index_range(shown(index).rstrip("′"))

    def free_indices(self, tree: Node) -> dict[Node, range]:
        symbols = (node for node in outside_problems(tree) if node.op is Op.VARIABLE and not node.args)
        free = (node for node in symbols if "#" not in node.text and node.text not in (*self.keys, *self._optimised))
        return {node: values for node in free if (values := self.range_of(node.text))}

    def _value(self, ref: Ref) -> tuple[Node, str] | None:
        """The variable that holds a name or the array that it is in, and its key."""
        if own := next((key for key in spellings(ref) if key in self._optimised), None):
            return Node(Op.VARIABLE, text=own), own
        key = provided(ref, self.setting)
        given = self.setting.providers.get(key or "")
        if key is None or isinstance(given, Defined):
            return None
        if isinstance(given, Sampled) and given.is_function:
            raise Undecided(f"`{shown(ref.name)}` stands without its arguments")
        # The star keeps a solution apart from a variable of the same name that is being varied.
        name = key + OPTIMAL * (OPTIMAL in ref.name and OPTIMAL not in key)
        self.keys[name] = key
        if isinstance(given, Sampled) and given.is_count:
            return number(self.instance.value(key)), key  # So that it can be a size.
        return Node(Op.VARIABLE, text=name), key

    def variable(self, name: str, indices: tuple[Node, ...] = ()) -> Node:
        ref = Ref(name, tuple(Node(Op.SYMBOL, text="i") if index.op is not Op.NUMBER else index for index in indices))
        found = self._value(ref)
        if found is None:
            return super().variable(name, indices)
        whole, key = found
        if not indices or key in own_keys(ref):
            return whole
        given = self.setting.providers.get(key)
        if key.endswith(FAMILY) and isinstance(given, Sampled):
            members = self.instance.members(given.target)
            self._note(indices[0], members)
            place = indices[0] if members.start == 1 else Node(Op.ADD, (indices[0], number(1 - members.start)))
            is_vectors = self.instance.value(key).shape[1] > 1
            member = Node(Op.ENTRY, (whole, EMPTY, place) if is_vectors else (whole, place))
            return self._indexed(member, indices[1:]) if indices[1:] else member
        return self._indexed(whole, indices)

    def _note(self, index: Node, values: range) -> None:
        if index.op is Op.VARIABLE and not index.args:
            self.ranges.setdefault(index.text, values)

    def _indexed(self, whole: Node, indices: tuple[Node, ...]) -> Node:
        indices = super().variable("_", indices).args
        array = whole.args[0] if whole.op is Op.ENTRY and whole.args[1] == EMPTY else whole
        if array.text in self.keys:
            for index, length in zip(indices, np.shape(self.instance.value(self.keys[array.text])), strict=False):
                self._note(index, range(1, length + 1))
        elif whole.op is Op.VARIABLE and not whole.args and "#" not in whole.text:
            if whole.text in self._lengths:
                self._note(indices[0], range(1, self._lengths[whole.text] + 1))
            ranges = [self.range_of(index.text) if index.op is Op.VARIABLE else None for index in indices]
            sizes = tuple(number(len(values)) for values in ranges if values) if all(ranges) else ()
            self.arrays[whole.text] = self.arrays.get(whole.text, UNDECLARED).over(
                Declaration(Rank(len(indices)), sizes)
            )
        return Node(Op.ENTRY, (whole, *indices))

    def _entry(self, ref: Ref, indices: tuple[Node, ...], scope: Scope) -> Node | None:
        """An entry of a function's argument, unless it is a member of a given family of vectors."""
        name = ref.name.replace(ABOVE, "")
        family = self.setting.providers.get(name + FAMILY)
        is_member = isinstance(family, Sampled) and family.declared.rank and (is_family(ref) or is_bold(name))
        if not indices or number(0) in indices or is_member:
            return None
        for whole in filter(None, (scope.names.get(key) for key in spellings(Ref(name, ref.indices)))):
            if whole.op is not Op.VARIABLE or "#" not in whole.text or whole.text.startswith("argument"):
                return self._indexed(whole, indices)
        for key in (key for key in spellings(ref) if key in self.context.definitions):
            found = self.lookup(Ref(key), None, scope)
            if found and found.parameters is None:
                return self._indexed(self.expand(found, (), scope), indices)
        return None

    def _customary(self, ref: Ref, indices: tuple[Node, ...], node: Node, scope: Scope) -> Node | None:
        is_index = not indices and (ref.name in self.ranges or ref.name in self.setting.ranges)
        if is_index or self.context.declared(ref) is _VALUE:
            return None
        return (not indices and self._tabulated(ref.name, scope)) or super()._customary(ref, indices, node, scope)

    def _tabulated(self, name: str, scope: Scope) -> Node | None:
        """The K of a definition of K_{ij}."""
        definitions = (found for font in fonts(name) for found in self.context.definitions.get(font, ()))
        entrywise = (each for each in definitions if each.target.indices and each.parameters is None)
        found = next((each for each in entrywise if all(index.op is Op.SYMBOL for index in each.target.indices)), None)
        if found is None or found in scope.expanding or len(found.target.indices) > 2:
            return None
        indices = [Node(Op.VARIABLE, text=f"{index.text}#table") for index in found.target.indices]
        entry = self.expand(found, indices, scope)
        ranges = [self.ranges.pop(index.text, None) or self.range_of(index.text) for index in indices]
        if not all(ranges):
            raise Undecided(f"it is not said how large `{shown(name)}` is")
        cells = unrolled(entry, dict(zip(indices, filter(None, ranges), strict=True)))
        width = len(ranges[1] or ()) if ranges[1:] else 1
        return Node(Op.MATRIX, tuple(Node(Op.LIST, cells[row : row + width]) for row in range(0, len(cells), width)))

    def _relation(self, node: Node, scope: Scope) -> Node:
        if node.text not in ("∈", "∉"):
            return self.inside(node, scope)
        return sets.membership(self, node, scope)

    def _big_operator(self, node: Node, scope: Scope) -> Node:
        resolved = binders.big_operator(self, sets.with_conditions(self, node, scope), scope)
        index, _, upper, *rest = resolved.args
        values = self.ranges.pop(index.text, None) or (self.range_of(index.text) if upper == EMPTY else None)
        if upper != EMPTY or values is None:
            return resolved
        lower = number(values.start) if node.args[1] == EMPTY else resolved.args[1]
        return resolved.with_args(index, lower, number(values.stop - 1), *rest)

    def _bars(self, node: Node, scope: Scope) -> Node:
        count = sets.counted(self, node.args[0], scope)
        return self.resolve(count, scope) if count else self.inside(node, scope)

    @contextmanager
    def varying(self, keys: Sequence[str]) -> Iterator[None]:
        """Within, these are a problem's variables, whatever else they are outside."""
        self._optimised += keys
        self._known.variables.update(keys)
        self.variables.update(keys)
        outer, self._resolved = self._resolved, {}
        try:
            yield
        finally:
            del self._optimised[-len(keys) :]
            self._resolved = outer


_RULES: dict[Op, Callable[..., Node]] = {
    **dict.fromkeys((Op.SUM, Op.BIG_PRODUCT), SettingResolver._big_operator),
    Op.RELATION: SettingResolver._relation,
    Op.BARS: SettingResolver._bars,
    Op.DERIVATIVE: derivatives.derivative,
    Op.OPTIMUM: posing.problem,
}
