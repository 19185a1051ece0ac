"""Choose the numbers of a drill, and work a formula out with them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from random import Random
from typing import NamedTuple

import numpy as np

from studycli.latex.tree import EMPTY, Node, Op, number
from studycli.maths.context import Rank, Trait
from studycli.maths.errors import NO_MEANING
from studycli.maths.evaluator import Evaluator
from studycli.maths.formula import Formula
from studycli.maths.names import BAR
from studycli.maths.numbers.arithmetic import floats
from studycli.maths.numbers.budget import Budget
from studycli.maths.operators.table import OPERATORS
from studycli.maths.worlds.points import POSITIVE, Point
from studycli.study.drills import values
from studycli.study.drills.formulas import EITHER, Input, Recipe, Unworkable
from studycli.study.drills.values import Kind, as_node, exact, is_round

DATA_SIZE = 3
_DRAWS, ENOUGH, _EASY, _WORK = 200, 5, 2, 3000
# A smaller answer than this shows that the numbers do not suit the formula.
_LEAST = 1e-9
_TRIGONOMETRIC = ("sin", "cos", "tan", "sec", "csc", "cot")
# Probabilities that add up to 1.
_DISTRIBUTIONS = ((2, 3, 5), (1, 4, 5), (2, 2, 6), (1, 3, 6), (2, 4, 4), (2.5, 2.5, 5))
# The value of each input. That of data is a list.
Numbers = Mapping[Node, Node]


class Draw(NamedTuple):
    numbers: Numbers
    value: np.ndarray
    # How hard it is to work by hand.
    effort: float


def put_in(tree: Node, numbers: Numbers, member: int | None = None) -> Node:
    """With each sum written out, and the brackets and dots that numbers need where letters do not."""
    if value := numbers.get(tree):
        if value.op is Op.LIST and member is None:
            raise Unworkable
        return value.args[member or 0] if value.op is Op.LIST else value
    if tree.op is Op.SUM:
        terms = tuple(put_in(tree.args[-1], numbers, each) for each in range(DATA_SIZE))
        return Node(Op.BRACKET, (Node(Op.ADD, terms),), "()")
    args = [put_in(each, numbers, member) for each in tree.args]
    if tree.op in (Op.PRODUCT, Op.DOT, Op.CROSS, Op.ADD, Op.NEGATE):
        loose = (Op.NEGATE, Op.CROSS)
        args = [
            Node(Op.BRACKET, (each,), "()") if each.op in loose and each.op is not own.op else each
            for each, own in zip(args, tree.args, strict=True)
        ]
    is_matrix_product = sum(each.has(Op.MATRIX) and each.op is not Op.NORM for each in args) > 1
    return Node(Op.DOT, tuple(args)) if tree.op is Op.PRODUCT and not is_matrix_product else tree.with_args(*args)


def worked_out(tree: Node) -> np.ndarray | None:
    """The value of a tree of numbers, by the checker's evaluator. With a `±` it has both, side by side."""
    if EITHER in tree.walk():
        both = [worked_out(put_in(tree, {EITHER: number(sign)})) for sign in (1, -1)]
        return None if any(each is None or each.size > 1 for each in both) else np.array(both).ravel()
    try:
        formula = Formula([tree])
        if formula.model.free_symbols.by_key:
            return None
        value = Evaluator(OPERATORS, Point(formula.model, 0, POSITIVE), floats(False), Budget(_WORK))(*formula.terms)
        found = np.array(value, dtype=float)
    except (*NO_MEANING, TypeError):
        return None
    return found if np.isfinite(found).all() else None


def value_with(tree: Node, numbers: Numbers) -> np.ndarray | None:
    try:
        return worked_out(put_in(tree, numbers))
    except Unworkable:
        return None


def are_close(one: np.ndarray, other: np.ndarray, share: float = 0.02) -> bool:
    return one.shape == other.shape and np.allclose(
        np.sort(one) if one.ndim == 1 else one, np.sort(other) if one.ndim == 1 else other, share, 0
    )


@dataclass
class Choosing:
    recipe: Recipe
    rng: Random

    def __post_init__(self) -> None:
        inputs, nodes = self.recipe.inputs, self.recipe.tree.walk()
        found = {symbol: values.constant_for(own.quantity, own.unit) for symbol, own in inputs.items() if own.unit}
        self.constants = {symbol: each for symbol, each in found.items() if each and not inputs[symbol].definition}
        self._counts = {node.args[2] for node in nodes if node.op is Op.SUM} - {EMPTY}
        self._data = {own.quantity.base: symbol for symbol, own in inputs.items() if own.is_data}
        if self._data and not self._counts:
            self._counts = {symbol for symbol, own in inputs.items() if own.quantity.key in ("n", "N")}
        arguments = [node.args[0].bare for node in nodes if node.op is Op.FUNCTION and node.text in _TRIGONOMETRIC]
        parts = (part for each in arguments for part in (each.args if each.op is Op.ADD else [each]))
        self.angles = {
            names[0] for part in parts if len(names := [each for each in part.walk() if each.op is Op.SYMBOL]) == 1
        } & inputs.keys()
        powers = (node.args[-1] for node in nodes if node.op in (Op.POWER, Op.FACTORIAL) or node.text == "exp")
        self._exponents = {each for power in powers for each in power.walk()}
        sums = (node.args for node in nodes if node.op is Op.ADD and node.args[0] == number(1))
        self._shares = {terms[1].args[0] for terms in sums if terms[1].op is Op.NEGATE}
        self._has_cross = any(node.op is Op.CROSS for node in nodes)

    def is_free(self, symbol: Node) -> bool:
        """Whether it is a plain number, which nothing else fixes or depends on."""
        own, others = self.recipe.inputs[symbol], self.recipe.inputs.values()
        is_tied = any(each.definition and symbol in each.definition.walk() for each in others) or bool(
            self._mean_of(own)
        )
        is_tied |= own.quantity.base in self._data
        is_fixed = symbol in (*self.constants, *self._counts, *self.angles) or own.definition
        return not (is_fixed or is_tied or own.rank or own.is_data)

    def _mean_of(self, own: Input) -> Node | None:
        base = own.quantity.base
        return (
            self._data.get(base.replace(BAR, ""))
            if BAR in base
            else next(iter(self._data.values()), None)
            if base == "μ" and len(self._data) == 1
            else None
        )

    def best(self) -> list[Draw]:
        """The draws that meet the conditions, the easiest to work by hand first."""
        for is_wide in (False, True):
            found: list[Draw] = []
            for numbers, value in self._draws(is_wide):
                # Some luck, so that the easiest is not asked each time.
                found.append(Draw(numbers, value, self._effort(numbers, value) + self.rng.random()))
                if sum(each.effort < _EASY for each in found) >= ENOUGH:
                    break
            if found:
                return sorted(found, key=lambda each: each.effort)[:ENOUGH]
        return []

    def _draws(self, is_wide: bool) -> Iterator[tuple[Numbers, np.ndarray]]:
        result = self.recipe.result
        kind = values.kind_of(result.quantity, result.letter)
        low, high = kind.within if kind else (-math.inf, math.inf)
        for _ in range(_DRAWS):
            numbers = self._drawn(is_wide)
            value = value_with(self.recipe.tree, numbers) if numbers and self._meets_conditions(numbers) else None
            if (
                numbers
                and value is not None
                and abs(value).max() > (0 if self.constants else _LEAST)
                and ((low < value) & (value < high)).all()
            ):
                yield numbers, value

    def _meets_conditions(self, numbers: Numbers) -> bool:
        for condition in self.recipe.conditions:
            left, right = (value_with(side, numbers) for side in condition.args)
            if left is None or right is None or not (left < right if condition.text == "<" else left != right).all():
                return False
        return True

    def _drawn(self, is_wide: bool) -> Numbers | None:
        inputs = self.recipe.inputs
        numbers = {symbol: self._value(symbol, own, is_wide) for symbol, own in inputs.items()}
        for symbol, own in inputs.items():
            if not own.is_data and (family := self._data.get(own.quantity.base)):
                numbers[symbol] = self.rng.choice(numbers[family].args)
            data = None if own.is_data else self._mean_of(own)
            mean = data and Node(Op.DIVIDE, (Node(Op.ADD, numbers[data].args), number(DATA_SIZE)))
            if definition := own.definition or mean:
                value = value_with(definition, numbers)
                if value is None or value.size > 1 or not is_round(float(value)):
                    return None
                numbers[symbol] = as_node(values.rounded(float(value)))
        return numbers

    def _value(self, symbol: Node, own: Input, is_wide: bool) -> Node:
        rng, kind = self.rng, values.kind_of(own.quantity, own.letter)
        if symbol in self.constants:
            return as_node(self.constants[symbol][1])
        if symbol in self._counts:
            return number(DATA_SIZE)
        if symbol in self.angles:
            return Node(Op.UNIT, (as_node(rng.choice(values.ANGLES.values)),), "°")
        if own.rank:
            return self._array(own)
        if own.is_data and own.quantity.base in "pPqQ":
            shares = rng.sample(rng.choice(_DISTRIBUTIONS), DATA_SIZE)
            return Node(Op.LIST, tuple(as_node(Decimal(each) / 10) for each in shares))
        kind = kind or (values.SHARES if symbol in self._shares else None)
        kind = kind or (values.EXPONENTS if symbol in self._exponents and not self.constants else values.ANY)
        power = values.power_of_ten(own.unit, [name for name, _ in self.constants.values()])
        pool = [each.scaleb(power) for each in self._admitted(own, kind, is_wide)]
        if own.is_data:
            return Node(Op.LIST, tuple(map(as_node, rng.choices(pool, k=DATA_SIZE))))
        return as_node(rng.choice(pool))

    def _admitted(self, own: Input, kind: Kind, is_wide: bool) -> Sequence[Decimal]:
        declared, traits = own.declared, own.declared.traits
        if declared.values:
            return [Decimal(str(each)) for each in declared.values]

        def admits(value: Decimal) -> bool:
            is_whole = value == int(value) or not (kind.is_whole or traits & {Trait.INTEGER, Trait.EVEN, Trait.ODD})
            has_parity = (Trait.EVEN not in traits or not value % 2) and (Trait.ODD not in traits or bool(value % 2))
            is_prime = Trait.PRIME not in traits or value in (2, 3, 5)
            return (
                is_whole
                and has_parity
                and is_prime
                and declared.admits(float(value))
                and kind.within[0] < value < kind.within[1]
            )

        usual, further = (list(filter(admits, each.values)) for each in (kind, values.FURTHER))
        if not (usual or further):
            raise Unworkable
        return usual + further if is_wide or not usual else usual

    def _array(self, own: Input) -> Node:
        if own.declared.traits - {Trait.SQUARE} or (own.letter and own.quantity.base[-1:] == "\u0302"):
            raise Unworkable  # A symmetric matrix or a unit vector would have to be built.
        rows = 3 if self._has_cross else 2
        columns = rows if own.rank is Rank.MATRIX else 1
        entries = ([as_node(self.rng.choice(values.ENTRIES.values)) for _ in range(columns)] for _ in range(rows))
        return Node(Op.MATRIX, tuple(Node(Op.LIST, tuple(row)) for row in entries))

    def _effort(self, numbers: Numbers, value: np.ndarray) -> float:
        """An awkward answer counts most, and then a difference that turns negative, as few real ones do."""
        entries = value.ravel().tolist()
        effort = max(0.0 if is_round(each, 2) else 1 if is_round(each) else 2 if exact(each) else 4 for each in entries)
        effort += 3 * (not self.constants and not all(0.001 < abs(each) < 10_000 for each in entries if each))
        effort += 2 * (value.ndim == 1 and value.min() < 0 < value.max() and max(map(abs, entries)) < 1)
        effort += 2 * bool(value.ndim == 0 and value < 0)
        given = [each for value in numbers.values() for each in (value.args if value.op is Op.LIST else [value])]
        effort += (5 if self.angles or self._data else 2) * (len(given) - len(set(given)))
        for node in self.recipe.tree.walk():
            if node.op is Op.ADD and (part := value_with(node, numbers)) is not None and part.ndim == 0:
                effort += 4 * bool(part <= 0)
        return effort
