"""The evaluator, with a setting's values, its optimisation problems, and room for a solver's rounding."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from studycli.latex.tree import Node, Op, items
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.meaning.model import Model
from studycli.maths.meaning.slots import Slot
from studycli.maths.setting.optimum import Optimum, optimum
from studycli.maths.trials.comparing import compare, in_setting
from studycli.maths.trials.points import Point
from studycli.maths.values.arithmetic import Value, floats
from studycli.maths.values.budget import Budget
from studycli.maths.values.calculus import magnitude
from studycli.maths.values.evaluate import Evaluator, Key
from studycli.maths.values.rounding import literal

if TYPE_CHECKING:
    from studycli.maths.setting.instances import Instance

# What each sign asks of the eigenvalues of the difference.
_DEFINITE = {"⪰": "≥", "≻": ">"}
# The texts of a list of conditions of which one must hold, or none. Otherwise all must.
ANY, NONE = "any", "none"


class InstancePoint(Point):
    """The given values, by their variables' names. All other symbols are drawn as usual."""

    def __init__(self, model: Model, instance: "Instance", keys: Mapping[str, str]) -> None:
        super().__init__(model, instance.seed, instance.regime)
        self.instance, self._keys = instance, keys

    def value(self, slot: Slot, indices: tuple[int, ...]) -> Value:
        if slot.key in self._keys and not indices:
            self.values[slot.key, ()], self.slots[slot.key, ()] = self.instance.value(self._keys[slot.key]), slot
        return super().value(slot, indices)

    @property
    def symbols(self) -> dict[Key, Value]:
        """The values used so far. A random function's own numbers would tell a reader nothing."""
        return {key: value for key, value in self.values.items() if not self.slots[key].is_function}


class SettingEvaluator(Evaluator):
    point: InstancePoint

    def __init__(
        self, point: InstancePoint, budget: Budget, trees: Sequence[Node], indices: Mapping[Node, range]
    ) -> None:
        super().__init__(point, floats(False), budget)
        self.trees, self.indices = trees, indices
        self._optima: dict[Node, Optimum] = {}

    def value(self, node: Node) -> Value:
        if node.op is Op.OPTIMUM:
            found = self.optimum(node)
            return found.argument() if node.text.startswith("arg") else found.value
        return super().value(node)

    def optimum(self, node: Node) -> Optimum:
        """A problem's value and its solution are often asked for together, so an outermost one is solved once."""
        if self._bound:
            return optimum(self, node)
        key = Node(Op.OPTIMUM, node.args, node.text.removeprefix("arg"))
        if key not in self._optima:
            self._optima[key] = optimum(self, node)
        return self._optima[key]

    @contextmanager
    def binding(self, values: Mapping[str, Value]) -> Iterator[None]:
        outer, self._bound = self._bound, self._bound | {(name, ()): value for name, value in values.items()}
        try:
            yield
        finally:
            self._bound = outer

    def each_case(self) -> Iterator[dict[str, int]]:
        """Give the free indices each of their values in turn."""
        for values in product(*self.indices.values()):
            case = {index.text: value for index, value in zip(self.indices, values, strict=True)}
            with self.binding(case):
                yield case

    def holds(self, condition: Node) -> bool:
        truth = self.truth(condition)
        if truth is None:
            raise Undefined("a condition is too close to call")
        return truth

    def truth(self, condition: Node, sides: Sequence[Value] = ()) -> bool | None:
        """None if rounding leaves it in doubt. `sides` are the values of a relation's, if they are known."""
        if condition.op in (Op.LIST, Op.EMPTY):
            truths = [self.truth(part) for part in condition.args]
            if condition.text and None not in truths:
                return any(truths) == (condition.text == ANY)
            if condition.text:
                return None
        elif condition.op is not Op.RELATION:
            raise Undecided("a condition in it cannot be evaluated")
        elif condition.text == "∈":
            element = self(condition.args[0])
            return any(relates(element, "=", self(member)) for member in items(condition.args[1]))
        else:
            sides = sides or [self(side) for side in condition.args]
            slack = max(_last_digit(side) for side in condition.args)
            truths = [relates(sides[i], sign, sides[i + 1], slack) for i, sign in enumerate(condition.text)]
        return False if False in truths else None if None in truths else True


def _last_digit(side: Node) -> float:
    written = literal(side)
    return written.unit / 2 if written and written.is_decimal else 0


def relates(left: Value, sign: str, right: Value, slack: float = 0) -> bool | None:
    """None if rounding leaves it in doubt. `slack` is how far a written decimal may be off."""
    if sign not in _DEFINITE:
        return compare(left, sign, right, in_setting, slack)
    excess = np.subtract(left, right, dtype=float)
    is_symmetric = excess.ndim == 2 and excess.shape == excess.T.shape and relates(excess, "=", excess.T)
    scale = max(1, magnitude(left), magnitude(right))
    return is_symmetric and relates(np.linalg.eigvalsh(excess) / scale, _DEFINITE[sign], 0)
