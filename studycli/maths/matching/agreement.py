"""Whether two patterns are equal under some renaming, and how well that suits the roles of their letters."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import chain, islice
from typing import NamedTuple, Protocol

import numpy as np

from studycli.latex.tree import Node, Op
from studycli.maths.context import Rank
from studycli.maths.errors import BREAKDOWNS
from studycli.maths.matching.arrays import ARRAY_OPS, ArrayValues, drawn, hinted_ranks
from studycli.maths.matching.parts import Fault, Parts
from studycli.maths.matching.pattern import EQUATION, EXPRESSION, PROBLEM, Pattern
from studycli.maths.matching.quantities import CALL, Quantity
from studycli.maths.matching.renaming import Arrangement, renamings

# How many renamings of a symmetric formula are weighed.
_MAX_RENAMINGS = 24


class Fit(IntEnum):
    """How a card's quantity suits the role of a reference's."""

    # The card's words give it another role, or custom does.
    SAID_OTHERWISE = -3
    USED_OTHERWISE = -2
    # By custom it stands for something that is not in this result at all.
    FOREIGN = -1
    UNKNOWN = 0
    # It suits this role and others alike.
    POSSIBLE = 1
    CUSTOMARY = 2
    SAID = 3


class Roles(Protocol):
    def fit(self, ours: Quantity, theirs: Quantity) -> Fit: ...

    def rank(self, ours: Quantity) -> Rank | None: ...


class Pair(NamedTuple):
    ours: Quantity
    theirs: Quantity
    fit: Fit


@dataclass(frozen=True)
class Match:
    """Two patterns that are equal in value, and whatever else stands between them."""

    reference: Pattern
    card: Pattern
    pairs: tuple[Pair, ...]
    # The card's name for each of the reference's, those of arguments too.
    names: Mapping[str, Quantity]
    fault: Fault | None

    @property
    def misfits(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.fit < Fit.UNKNOWN]

    @property
    def fitting(self) -> int:
        """How many of the card's quantities are known to suit their roles."""
        return sum(pair.fit > Fit.UNKNOWN for pair in self.pairs)

    @property
    def is_clean(self) -> bool:
        return not (self.fault or self.misfits)

    @property
    def keeps_subject(self) -> bool:
        return any((each.ours, each.theirs) == (self.reference.subject, self.card.subject) for each in self.pairs)

    @property
    def merit(self) -> tuple[int, ...]:
        return (
            self.fault is not Fault.UNLIKE,
            -len(self.misfits) - bool(self.fault),
            sum(pair.fit for pair in self.pairs),
            self.keeps_subject,
        )


def best_match(reference: Pattern, card: Pattern, roles: Roles) -> Match | None:
    best = None
    for ours, theirs in comparable(reference, card):
        for match in _matches(ours, theirs, roles):
            best = match if best is None or match.merit > best.merit else best
            if match.is_clean and all(pair.fit > Fit.UNKNOWN for pair in match.pairs):
                return match
    return best


def may_be_equal(reference: Pattern, card: Pattern) -> bool:
    """A quick test that needs no roles."""
    return any(not ours.outlines.isdisjoint(theirs.outlines) for ours, theirs in comparable(reference, card))


def comparable(reference: Pattern, card: Pattern) -> Iterator[tuple[Pattern, Pattern]]:
    """The two as patterns of one kind. A left side that is only a name may be left out."""
    if not (reference.has_limits and card.has_limits):
        reference, card = reference.unlimited, card.unlimited
    if reference.kind == card.kind:
        yield reference, card
    if reference.kind == card.kind == EQUATION and not (
        _is_label(reference.sides[0]) and not _is_label(reference.sides[1])
    ):
        return
    ours = [reference] if len(reference.sides) == 1 else [reference.right_side]
    theirs = (
        [card]
        if len(card.sides) == 1
        else [card.right_side]
        if card.subject and card.nodes.count(card.sides[0]) == 1
        else []
    )
    for one, other in itertools.product(filter(None, ours), filter(None, theirs)):
        if one.kind == PROBLEM and other.kind == EXPRESSION:
            one = one.right_side or one
        elif one.kind == EXPRESSION and other.kind == PROBLEM and other.sides[0].text != "max":
            other = other.right_side or other
        if one.kind == other.kind and (one, other) != (reference, card):
            yield one, other


def _is_label(side: Node) -> bool:
    """Whether a reference's left side only names something, though it is more than a quantity, as `|z|` does."""
    is_opaque = side.op is Op.FUNCTION and (side.text.startswith((CALL, "applied")) or side.text == "det")
    return is_opaque or side.op in (Op.BARS, Op.NORM, Op.BINOMIAL)


def _matches(reference: Pattern, card: Pattern, roles: Roles) -> Iterator[Match]:
    if len(reference.as_written.keys) != len(card.as_written.keys):
        return

    @cache
    def fit(ours: str, theirs: str) -> Fit:
        return roles.fit(reference.quantities[ours], card.quantities[theirs])

    arrangements = dict.fromkeys(
        chain(
            itertools.product(reference.arrangements, card.leading),
            itertools.product(reference.leading, card.arrangements),
        )
    )
    if any(each.subject and each.subject.is_updated for each in (reference, card)):
        arrangements = {(reference.as_written, card.as_written): None}
    found = (
        (ours, theirs, renaming)
        for ours, theirs in arrangements
        if len(ours.trees) == len(theirs.trees)
        for renaming in islice(renamings(ours, theirs, fit), _MAX_RENAMINGS)
    )
    seen = set()
    for ours, theirs, renaming in found:
        if (key := frozenset(renaming.items())) in seen:
            continue
        seen.add(key)
        quantities = [(reference.quantities[one], card.quantities[other]) for one, other in renaming.items()]
        parts = Parts(quantities, reference.subject)
        by_left_side = _by_left_side(reference, card, renaming) if not parts.fault else set()
        pairs = tuple(
            Pair(
                one,
                other,
                max(fit(one.key, other.key), Fit.CUSTOMARY)
                if one.name in by_left_side and fit(one.key, other.key) > Fit.SAID_OTHERWISE
                else fit(one.key, other.key),
            )
            for one, other in quantities
        )
        fault = (
            parts.fault
            or _array_fault(reference, card, ours, theirs, renaming, roles)
            or _other_fault(reference, card, renaming)
        )
        yield Match(reference, card, pairs, parts.names, fault)


def _by_left_side(reference: Pattern, card: Pattern, renaming: Mapping[str, str]) -> set[str]:
    """The names whose roles the arguments of the left side settle, as in `H(q, p) = …`."""
    ours, theirs = reference.subject, card.subject
    if not (ours and theirs and renaming.get(ours.key) == theirs.key and ours.arguments and theirs.arguments):
        return set()
    is_alike = len(ours.arguments) == len(theirs.arguments)
    return {each.name for each in ours.arguments} if is_alike else set()


def _other_fault(reference: Pattern, card: Pattern, renaming: Mapping[str, str]) -> Fault | None:
    sought = {
        card.quantities[renaming[key]].base
        for key in renaming
        if reference.quantities[key].base in {each[:1] for each in reference.variables}
    }
    if sought and card.variables and sought.isdisjoint(each.partition("_")[0] for each in card.variables):
        return Fault.UNLIKE
    return (
        Fault.STRICTNESS
        if reference.strictness != card.strictness and len(reference.strictness) == len(card.strictness)
        else None
    )


def _array_fault(
    reference: Pattern, card: Pattern, ours: Arrangement, theirs: Arrangement, renaming: Mapping[str, str], roles: Roles
) -> Fault | None:
    """Numbers commute, so what agrees with numbers is tried again with the arrays that either shows."""
    own, other = (hinted_ranks(each.sides, each.quantities) for each in (reference, card))
    ranks = {
        key: roles.rank(reference.quantities[key]) or own.get(key) or other.get(renaming[key]) or Rank.SCALAR
        for key in renaming
    }
    if not any(ranks.values()):
        return None

    def agrees(transposed: str = "") -> bool:
        values = {key: drawn(rank, place) for place, (key, rank) in enumerate(ranks.items())}
        renamed = {renaming[key]: value.T if key == transposed else value for key, value in values.items()}
        with suppress(*BREAKDOWNS), np.errstate(all="ignore"):
            found = zip(
                map(ArrayValues(values).of, ours.trees), map(ArrayValues(renamed).of, theirs.trees), strict=True
            )
            return all(np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=1e-8, atol=0) for a, b in found)
        return False

    if agrees():
        return None
    is_rearranged = ours is not reference.as_written or theirs is not card.as_written
    has_products = any(node.op in (*ARRAY_OPS, Op.CROSS) for node in card.nodes) or Rank.MATRIX in ranks.values()
    if (
        is_rearranged
        or not has_products
        or (not other and Rank.MATRIX not in ranks.values() and not any(node.op is Op.CROSS for node in card.nodes))
    ):
        return Fault.UNLIKE
    return Fault.TRANSPOSED if any(agrees(key) for key, rank in ranks.items() if rank) else Fault.ARRAYS
