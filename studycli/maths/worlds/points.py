"""Seeded values for a claim's free symbols, drawn inside their declarations and so as to expose slips."""

import hashlib
import math
import struct
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from typing import Any

import numpy as np

from studycli.maths.context import UNDECLARED, Declaration, Trait
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.evaluator import Evaluator, Place
from studycli.maths.names import shown
from studycli.maths.numbers.arithmetic import Arithmetic, Value, floats
from studycli.maths.numbers.budget import Budget, require_length
from studycli.maths.numbers.decimals import show
from studycli.maths.numbers.linear import collapsed
from studycli.maths.operators.table import OPERATORS
from studycli.maths.shapes.free_symbols import FreeSymbol
from studycli.maths.shapes.model import Model
from studycli.maths.shapes.sizes import SCALAR, Size
from studycli.maths.terms import Symbol, SymbolKind, Term

_LENGTHS = (3, 2, 4, 5, 2, 3, 5, 4, 3, 4, 2)
_PRIMES = (2, 3, 5, 7, 11, 13)
_WAVES = 2


@dataclass(frozen=True)
class Regime:
    """A range of magnitudes, and how often a value is negative."""

    name: str
    low: float
    high: float
    negative: float = 0
    # The signs of the imaginary parts of complex symbols, in turn. Without them they are random.
    sides: tuple[int, ...] = ()


POSITIVE = Regime("positive", 0.3, 2.9)
SMALL = Regime("between 0 and 1", 0.1, 0.9)
LARGE = Regime("above 1", 1.1, 4.5)
SIGNED = Regime("of either sign", 0.2, 2.9, 0.5)
NEGATIVE = Regime("negative", 0.15, 1.9, 1)
SMALL_SIGNED = Regime("between -1 and 1", 0.1, 0.9, 0.5)
WIDE = Regime("far from 0", 4, 40, 0.4)
VAST = Regime("very large", 50, 50_000, 0.4)
ZERO = Regime("0", 0, 0)
ONE = Regime("1", 1, 1)
# Next to the negative real axis, where a product or a quotient leaves the principal branch of a logarithm or a root.
ABOVE_CUT, ASTRIDE_CUT = (Regime("near the negative real axis", 1.1, 2.9, 1, sides) for sides in ((1,), (1, -1)))
TIES = Regime("small and whole", 0.3, 2.9)
TINY = Regime("very small", 0.001, 0.09, 0.4)


@lru_cache(maxsize=50_000)
def uniforms(seed: str, count: int) -> tuple[float, ...]:
    """Numbers in [0, 1) that depend on the seed alone, on any machine and in any order of asking."""
    digest = hashlib.shake_128(seed.encode()).digest(4 * count)
    return tuple(word / 2**32 for word in struct.unpack(f"<{count}I", digest))


def spelling_of(symbol: Symbol) -> str:
    """The text from which a symbol's values are drawn. Every counterexample depends on it."""
    marks = {SymbolKind.FUNCTION: f"({symbol.separators})", SymbolKind.MEMBERS: "_•"}
    return symbol.name + "_#" * symbol.arity + marks.get(symbol.kind, "")


@lru_cache(maxsize=5000)
def _seed_of(place: Place) -> str:
    return str((spelling_of(place[0]), place[1]))


@lru_cache(maxsize=5000)
def _rates(seed: int, key: Place, inputs: int) -> list[tuple[float, list[float]]]:
    draws = (uniforms(f"{seed} {_seed_of(key)} {wave}", inputs + 1) for wave in range(_WAVES))
    return [(6 * phase, [0.3 + 1.2 * rate for rate in rates]) for phase, *rates in draws]


class Point:
    def __init__(self, model: Model, seed: int, regime: Regime) -> None:
        self.model, self.seed, self.regime = model, seed, regime
        self.values: dict[Place, Value] = {}
        self.free_symbols: dict[Place, FreeSymbol] = {}
        # Whether values were moved to meet an equation, and so are right to rounding only.
        self.is_solved = False
        self.tables: dict[str, Callable[[], Mapping[str, str]]] = {}
        self._lengths: dict[Size, int] = {}
        self._measuring: set[Size] = set()

    def value(self, free: FreeSymbol, indices: tuple[int, ...]) -> Value:
        key = free.symbol, indices
        if key not in self.values:
            self.values[key], self.free_symbols[key] = self._draw(free, f"{self.seed} {_seed_of(key)}"), free
        return self.values[key]

    def uniforms(self, name: str, count: int) -> tuple[float, ...]:
        return uniforms(f"{self.seed} {name}", count)

    def level(self, free: FreeSymbol, place: Place, level: int) -> Value:
        """One of the values of a random variable."""
        if self._has_ties and self.model.shapes.by_symbol.get(free.key, SCALAR) == SCALAR and free.declared.admits(1):
            return level + 1 if all(map(free.declared.admits, (2, 3))) and not free.declared.values else level % 2
        return self._draw(free, f"{self.seed} {_seed_of(place)} {level}")

    @property
    def _has_ties(self) -> bool:
        """Whether values are small whole numbers, so that `P(X < a)` and `P(X ≤ a)` differ."""
        subject = self.model.subject
        return self.regime is TIES and not (subject and subject.dependence.are_continuous)

    def weights(self, name: str, count: int) -> Value:
        """The roots of some chances, which are often very unequal. They are values that an equation can move."""
        key = Symbol(name, kind=SymbolKind.FUNCTION), ()
        if key not in self.values:
            self.values[key] = np.array(
                [round(0.15 + each ** (1 + self.seed % 3), 2) for each in self.uniforms(name, count)]
            )
            self.free_symbols[key] = FreeSymbol(key[0], key[0], 0, UNDECLARED)
        return self.values[key]

    def shown(self, members: str = "") -> dict[str, str]:
        """The values drawn so far, as a report shows them. A random function's own numbers would tell nothing.

        `members` marks the array of a family's members. It is marked anyway beside a symbol of the same letter.
        """
        named = {}
        for (symbol, indices), value in self.values.items():
            mark = members or ("_•" if (Symbol(symbol.name), ()) in self.values else "")
            if not symbol.is_function:
                named[shown(symbol.name + (mark if symbol.kind is SymbolKind.MEMBERS else ""), indices)] = show(value)
        return dict(sorted(named.items())) | {
            k: v for _, table in sorted(self.tables.items()) for k, v in table().items()
        }

    def with_value(self, key: Place, value: float) -> "Point":
        if not self.free_symbols[key].declared.admits(value) or self.free_symbols[key].declared.values:
            raise Undefined("it is outside the conditions")
        return self.moved({key: value})

    def moved(self, values: Mapping[Place, Value]) -> "Point":
        moved = copy(self)
        moved.values = self.values | dict(values)
        return moved

    def length(self, size: Size | None) -> int:
        if size is None:
            return 1
        root = size.root
        if root not in self._lengths:
            length = self._usual_length(root) if root.given is None else self._given_length(root, root.given)
            require_length(length)
            if length < 1:
                raise Undefined("a size is not positive")
            self._lengths[root] = length
        return self._lengths[root]

    def _given_length(self, root: Size, given: Term) -> int:
        if root in self._measuring:
            raise Undecided("the size of an array in it depends on that array")
        self._measuring.add(root)
        try:
            return floats(False).whole(Evaluator(OPERATORS, self, floats(False), Budget(1000))(given))
        finally:
            self._measuring.remove(root)

    def _usual_length(self, root: Size) -> int:
        """Neighbouring sizes differ, so that a missing transpose shows."""
        return _LENGTHS[(self.model.shapes.roots.index(root) + self.seed) % len(_LENGTHS)]

    def call(self, free: FreeSymbol, arguments: list[Value], arithmetic: Arithmetic) -> Value:
        """A random smooth function: positive, except where values may be negative."""
        inputs = arguments
        if np.ndarray in map(type, arguments):
            inputs = [entry for argument in arguments for entry in np.ravel(argument).tolist()]
        shape = self.model.shapes.by_symbol.get(free.key, SCALAR)
        if shape == SCALAR:
            return self._waves(free, 0, inputs, arithmetic)
        rows, columns = map(self.length, shape)
        outputs = [self._waves(free, output, inputs, arithmetic) for output in range(rows * columns)]
        return collapsed(arithmetic.array(outputs).reshape(rows, columns))

    def _waves(self, free: FreeSymbol, output: int, inputs: list[Value], arithmetic: Arithmetic) -> Value:
        key = free.symbol, (output,)
        if key not in self.values:
            # The height and amplitudes are values like any other, so that an equation can move them.
            height = 1.6 if free.declared.low or not self.regime.negative else -1.6 if self.regime is NEGATIVE else 0.1
            amplitudes = [0.3 + 0.4 * u for u in uniforms(f"{self.seed} {_seed_of(key)}", _WAVES)]
            self.values[key], self.free_symbols[key] = np.array([height, *amplitudes]), free
        total, *amplitudes = self.values[key].tolist()
        sin = arithmetic.context.sin if arithmetic.is_complex or arithmetic.is_precise else math.sin
        for amplitude, (phase, rates) in zip(amplitudes, _rates(self.seed, key, len(inputs)), strict=True):
            total = sin(sum(map(mul, inputs, rates), phase)) * amplitude + total
        return total

    def _draw(self, free: FreeSymbol, seed: str) -> Value:
        shape = self.model.shapes.by_symbol.get(free.key, SCALAR)
        rows, columns = (1, 1) if shape == SCALAR else map(self.length, shape)
        if rows * columns == 1:
            return self._scalar(free, *uniforms(seed, 3))
        draws = iter(uniforms(seed, 3 * rows * columns))
        array = np.array([self._scalar(free, *three) for three in zip(draws, draws, draws, strict=True)])
        traits = free.declared.traits | ({self.model.traits[free.key]} if free.key in self.model.traits else set())
        return collapsed(_with_traits(array.reshape(rows, columns) * 1.0, traits))

    def _scalar(self, free: FreeSymbol, place: float, side: float, other: float) -> Value:
        declared, regime = free.declared, self.regime
        if declared.values:
            value = declared.values[int(place * len(declared.values))]
            return int(value) if value == int(value) else value
        if free.is_integer:
            return self._integer(free, place)
        if self._has_ties and declared.admits(whole := 1 + int(3 * place)):
            return whole
        if regime.low == regime.high:
            if not declared.admits(regime.low):
                raise Undefined("it is outside the conditions")
            return float(regime.low)
        size = regime.low * (regime.high / regime.low) ** place
        low, high = declared.low, declared.high
        if low and high:
            value = low.value + (high.value - low.value) * (0.04 + 0.92 * place)
        elif low or high:
            value = low.value + size if low else high.value - size if high else 0
        else:
            value = -size if side < regime.negative else size
        # Three digits keep a counterexample readable, and a round number could hide a slip.
        rounded = float(f"{value:.3g}")
        value = rounded if declared.admits(rounded) and rounded != round(rounded) else value
        if Trait.COMPLEX not in declared.traits:
            return value
        if regime.sides:
            return complex(value, round(0.1 + other / 2, 2) * regime.sides[len(self.values) % len(regime.sides)])
        # Far from 0, the imaginary part is past ±π too, where a logarithm or a root leaves its principal branch.
        height = (size + other) * (-1) ** (other < 0.5) if regime.low > math.pi else (4 * other - 2) * max(1, size)
        return complex(value, round(height, 2))

    def _integer(self, free: FreeSymbol, place: float) -> int:
        for root in self.model.shapes.roots:
            if root.given and root.given.symbol == free.key:
                length = self._usual_length(root)
                if free.declared.admits(length) and not free.declared.traits - {Trait.INTEGER}:
                    return length
        can_be_large = not (free.is_index or free.is_count or free.declared.traits - {Trait.INTEGER})
        large = round(self.regime.low + min(self.regime.high - self.regime.low, 2 * self.regime.low) * place)
        if can_be_large and 4 <= self.regime.low < 1000 and free.declared.admits(large):
            return large
        # An expectation goes through every outcome of a sample, so its size is kept small.
        is_sample_size = free.is_count and self.model.subject and self.model.subject.has_samples
        choices = list(_integers(free.declared, 3 if is_sample_size or (free.is_index and self.seed % 2) else 7))
        if free.key in self.model.shapes.ranges:
            choices = [choice for choice in choices if choice <= self.length(self.model.shapes.ranges[free.key])]
        if not choices:
            raise Undefined("no whole number meets the conditions")
        return choices[int(place * len(choices))]


def _integers(declared: Declaration, count: int) -> Iterator[int]:
    start = math.ceil(declared.low.value) if declared.low and declared.low.value > 0 else 1
    if declared.high and declared.high.value < start + 1:
        start = math.floor(declared.high.value) - count + 1
    parities = {0} if Trait.EVEN in declared.traits else {1} if Trait.ODD in declared.traits else {0, 1}
    candidates = _PRIMES if Trait.PRIME in declared.traits else range(start, start + count * (3 - len(parities)))
    return (value for value in candidates if declared.admits(value) and value % 2 in parities)


def _with_traits(array: Any, traits: frozenset[Trait]) -> Any:
    if Trait.UNIT in traits:
        return array / np.linalg.norm(array)
    if array.shape[0] != array.shape[1]:
        return array
    if Trait.DIAGONAL in traits:
        return np.diag(np.abs(np.diag(array)) if Trait.DEFINITE in traits else np.diag(array))
    if Trait.DEFINITE in traits:
        return np.round(array @ array.T / len(array) + np.abs(array).mean() ** 2 * np.eye(len(array)), 6)
    if Trait.ORTHOGONAL in traits:
        return np.linalg.qr(array)[0]
    return np.triu(array) + np.triu(array, 1).T if Trait.SYMMETRIC in traits else array
