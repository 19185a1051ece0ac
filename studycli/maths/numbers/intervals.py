"""Sets of real numbers that are made of finitely many intervals and points."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise


@dataclass(frozen=True)
class Reals:
    """`ends` cut the line into points and the stretches between them. `has` says whether a number is in the set."""

    ends: tuple[float, ...]
    has: Callable[[float], bool]

    @classmethod
    def between(cls, low: float, high: float, brackets: str) -> "Reals":
        def has(x: float) -> bool:
            return (low < x or (x == low and brackets[0] == "[")) and (x < high or (x == high and brackets[-1] == "]"))

        return cls(tuple(filter(math.isfinite, (low, high))), has)

    @classmethod
    def of(cls, members: "Reals | Iterable[float]") -> "Reals":
        return members if isinstance(members, Reals) else cls(points := tuple(members), points.__contains__)

    def joined(self, other: "Reals", keeps: Callable[[bool, bool], bool]) -> "Reals":
        return Reals((*self.ends, *other.ends), lambda x: keeps(self.has(x), other.has(x)))

    def _pieces(self) -> list[tuple[float, float, bool]]:
        """Each stretch and each point in order, with whether it is in the set."""
        pieces = []
        for low, high in pairwise((-math.inf, *sorted(set(self.ends)), math.inf)):
            inner = 0 if (low, high) == (-math.inf, math.inf) else (low + high) / 2
            inner = high - 1 if inner == -math.inf else low + 1 if inner == math.inf else inner
            pieces += [(low, high, self.has(inner)), (high, high, self.has(high))]
        return pieces[:-1]

    @property
    def simplest(self) -> "Reals | frozenset[float]":
        """Its points, if it has no interval."""
        held = [(low, high) for low, high, is_in in self._pieces() if is_in]
        return frozenset(low for low, _ in held) if all(low == high for low, high in held) else self

    def __le__(self, other: "Reals | frozenset[float]") -> bool:
        return not self.joined(Reals.of(other), lambda a, b: a and not b).simplest

    def __ge__(self, other: "Reals | frozenset[float]") -> bool:
        return Reals.of(other) <= self

    def __str__(self) -> str:
        shown = []
        for is_in, pieces in groupby(self._pieces(), lambda piece: piece[2]):
            run = list(pieces)
            (low, after, _), (before, high, _) = run[0], run[-1]
            interval = f"{'(['[low == after]}{low:.12g}, {high:.12g}{')]'[before == high]}".replace("inf", "∞")
            shown += [f"{{{low:.12g}}}" if low == high else interval] * is_in
        return " ∪ ".join(shown)
