"""Find the renamings under which two lists of trees have the same values, without trying them all.

With every quantity equal, a tree's value does not depend on their names. Moving one quantity at a time then shows
which can stand for which, and a search that moves more and more of them settles the rest.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count

from studycli.latex.tree import Node, Op
from studycli.maths.errors import BREAKDOWNS
from studycli.maths.matching.quantities import CONSTANT_KEYS, RUNNING
from studycli.maths.matching.values import ScalarValues

# How many partial renamings one search may try.
MAX_TRIALS = 400
_COMMON, _MOVED = 0.6180339, 0.3819127
_TOLERANCE = 1e-9


def _value(place: int, round: int = 0) -> float:
    return 0.15 + 0.7 * ((place + 1) * (0.7548776662 + 0.1347 * round) + 0.31 * round) % 0.7


class Arrangement:
    """Some trees, and their values as far as those do not depend on what their quantities are called."""

    def __init__(self, *trees: Node) -> None:
        self.trees = trees

    @cached_property
    def keys(self) -> list[str]:
        symbols = (node.text for tree in self.trees for node in tree.walk() if node.op is Op.SYMBOL)
        return [key for key in dict.fromkeys(symbols) if key not in CONSTANT_KEYS and not key.startswith(RUNNING)]

    def at(self, moved: Mapping[str, float]) -> tuple[float, ...]:
        values = ScalarValues(dict.fromkeys(self.keys, _COMMON) | dict(moved))
        found = []
        for tree in self.trees:
            try:
                found.append(float(values.of(tree)))
            except BREAKDOWNS:
                found.append(math.nan)
        return tuple(found)

    @cached_property
    def outline(self) -> str:
        """Its values with every quantity equal."""
        return f"{len(self.keys)} {_rounded(self.at({}))}"

    @property
    def typical(self) -> tuple[float, ...]:
        """Its values with every quantity different."""
        return self.at({key: _value(place) for place, key in enumerate(self.keys)})

    @property
    def is_identity(self) -> bool:
        left, right = self.typical
        return _are_close([left], [right], must_exist=True)

    @cached_property
    def responses(self) -> dict[str, str]:
        """Its values with one quantity moved."""
        return {key: _rounded(self.at({key: _MOVED})) for key in self.keys}

    @cached_property
    def fingerprint(self) -> str:
        return " ".join((self.outline, *sorted(self.responses.values())))


def _rounded(values: Iterable[float]) -> str:
    return ",".join([f"{value + 0.0:.6g}" if math.isfinite(value) else "none" for value in values])


def _are_close(ours: Sequence[float], theirs: Sequence[float], must_exist: bool) -> bool:
    return all(
        math.isclose(a, b, rel_tol=_TOLERANCE)
        if math.isfinite(a) and math.isfinite(b)
        else not (must_exist or math.isfinite(a) or math.isfinite(b))
        for a, b in zip(ours, theirs, strict=True)
    )


def renamings(
    reference: Arrangement, card: Arrangement, preference: Callable[[str, str], int]
) -> Iterator[dict[str, str]]:
    """Each gives the card's key for each of the reference's. Pairs with a higher `preference` are tried first."""
    if reference.outline != card.outline or reference.fingerprint != card.fingerprint:
        return
    options = {
        key: sorted(
            (each for each in card.keys if card.responses[each] == response), key=lambda each: -preference(key, each)
        )
        for key, response in reference.responses.items()
    }
    order, trials = sorted(options, key=lambda key: (len(options[key]), -preference(key, options[key][0]))), count()

    def agrees(chosen: Sequence[str], round: int = 0) -> bool:
        ours, theirs = (
            {key: _value(place, round) for place, key in enumerate(keys[: len(chosen)])} for keys in (order, chosen)
        )
        return _are_close(reference.at(ours), card.at(theirs), must_exist=round > 0)

    def extended(chosen: list[str]) -> Iterator[dict[str, str]]:
        if len(chosen) == len(order):
            if agrees(chosen, 1) and agrees(chosen, 2):
                yield dict(zip(order, chosen, strict=True))
            return
        own = options[order[len(chosen)]]
        for option in own:
            if option not in chosen and next(trials) < MAX_TRIALS and (len(own) == 1 or agrees([*chosen, option])):
                yield from extended([*chosen, option])

    yield from extended([])


def is_symmetric(arrangement: Arrangement, one: str, other: str) -> bool:
    """Whether two quantities can change places."""
    values = {key: _value(place) for place, key in enumerate(arrangement.keys)}
    return _are_close(
        arrangement.at(values), arrangement.at(values | {one: values[other], other: values[one]}), must_exist=False
    )
