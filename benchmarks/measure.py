"""Time two things side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    # Of the largest process, where the platform tells.
    megabytes: float | None = None


@dataclass(frozen=True)
class Settings:
    runs: int
    large_runs: int
    per_file: int
    # Count processor time, which other work on the machine disturbs less than it does the clock.
    cpu: bool


@dataclass(frozen=True)
class Row:
    work: str
    ours: Cost
    peer: Cost
    max_ratio: float
    max_megabytes: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours.seconds / self.peer.seconds

    @property
    def holds(self) -> bool:
        fits = self.max_megabytes is None or (self.ours.megabytes or 0) < self.max_megabytes
        return fits and self.ratio <= self.max_ratio


def side_by_side(ours: Callable[[], Cost], peer: Callable[[], Cost], runs: int) -> tuple[Cost, Cost]:
    """They take turns, so that a change in the machine's load meets both."""
    first, second = zip(*((ours(), peer()) for _ in range(runs)), strict=True)
    return _typical(first), _typical(second)


def _typical(costs: tuple[Cost, ...]) -> Cost:
    """The median time, and the peak memory."""
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes or 0 for cost in costs) or None)
