"""Whether a card's pattern is what a slip would make of a reference's, or is the same but for one small part."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from studycli.latex.tree import BINDERS, NOWHERE, Node, Op, number
from studycli.maths.matching.agreement import Fit, Match, Pair, Roles, best_match, comparable
from studycli.maths.matching.pattern import AT_MOST, EQUATION, Pattern, uncomputed_in
from studycli.maths.matching.quantities import CALL, Quantity
from studycli.maths.matching.renaming import Arrangement
from studycli.maths.slips.generate import replaced, slips
from studycli.source import Span

# How many slips of one reference are tried.
MAX_SLIPS = 1500
# How many operations a slip can add or take away.
_MAX_DISTANCE = 4
# The most nodes in a part that differs, and the least weight of what is left without it.
_MAX_PART, _MIN_REST = 9, 3
_BLANK = Quantity("□")


class NearMiss(NamedTuple):
    # With the reference as the slip leaves it.
    match: Match
    kind: str
    # The part of the reference that the card has otherwise, and the quantities that the card has lost.
    place: Span
    lost: tuple[Quantity, ...] = ()


def edit_distance(reference: Pattern, card: Pattern) -> int:
    ours, theirs = reference.operations, card.operations
    return ((ours - theirs) + (theirs - ours)).total() + abs(len(reference.used) - len(card.used))


def near_misses(reference: Pattern, card: Pattern, roles: Roles) -> Iterator[NearMiss]:
    """The commonest kinds of slip come first."""
    if edit_distance(reference, card) > _MAX_DISTANCE + (len(card.sides) == 1):
        return
    for ours, theirs in _of_one_kind(reference, card):
        if len(theirs.as_written.keys) > len(ours.as_written.keys):
            continue

        for slipped, kind, place in _slipped(ours):
            if any(arrangement.outline in theirs.outlines for arrangement in slipped.leading) and (
                match := best_match(slipped, theirs, roles)
            ):
                lost = tuple(each for each in ours.used if each.key not in slipped.as_written.keys)
                yield NearMiss(match, kind, place, lost)


@lru_cache(maxsize=256)
def _slipped(reference: Pattern) -> list[tuple[Pattern, str, Span]]:
    found: dict[tuple[Node, ...], tuple[str, Span]] = {}
    sides = reference.sides
    if reference.kind == AT_MOST:
        found[sides[::-1]] = ("direction", NOWHERE)
    for place in reversed(range(len(sides))):
        if not place and reference.subject and reference.kind == EQUATION:
            found[Node(Op.POWER, (sides[0], number(2))), sides[1]] = ("exponent", sides[0].span)
            continue
        for slip in islice(slips(sides[place], sides[place - 1]), MAX_SLIPS):
            old, new = (reference.quantities.get(each.text) for each in (slip.old, slip.new))
            is_same_name = old and new and old.variable == new.variable and not (old.arguments and new.arguments)
            is_of_arrays = slip.kind in ("transpose", "order") and slip.old.op not in (Op.POWER, Op.BINOMIAL)
            if not (is_same_name or is_of_arrays):
                kind = "exponent" if slip.kind == "transpose" else slip.kind
                changed = (*sides[:place], slip.tree, *sides[place + 1 :])
                found.setdefault(changed, (kind, slip.place if slip.place != NOWHERE else slip.old.span))
    return [(reference.with_sides(*changed), *how) for changed, how in found.items()]


@lru_cache(maxsize=256)
def _of_one_kind(reference: Pattern, card: Pattern) -> list[tuple[Pattern, Pattern]]:
    return list(comparable(reference, card))


def differing_parts(reference: Pattern, card: Pattern, roles: Roles) -> Iterator[NearMiss]:
    """The two agree once a part of each is blanked out. The smallest parts come first."""
    if edit_distance(reference, card) > _MAX_DISTANCE:
        return
    for ours, theirs in _of_one_kind(reference, card):
        blanked: dict[str, list[tuple[Pattern, Node]]] = defaultdict(list)
        for pattern, part in _blanked(theirs):
            is_for_the_same = pattern.subject and ours.subject and roles.fit(ours.subject, pattern.subject) > 0
            for outline in {each.outline for each in pattern.arrangements[: 1 if is_for_the_same else None]}:
                blanked[outline].append((pattern, part))
        for pattern, part in _blanked(ours):
            for other, its in blanked.get(pattern.as_written.outline, ()):
                match = _may_be_slip(pattern, part, other, its) and best_match(pattern, other, roles)
                if match and Pair(_BLANK, _BLANK, Fit.CUSTOMARY) in match.pairs:
                    inner = [_new_in(pattern, part), _new_in(other, its)]
                    added = [Pair(a, b, roles.fit(a, b)) for a, b in zip(*inner, strict=False)]
                    pairs = (*(each for each in match.pairs if each.ours != _BLANK), *added)
                    names = {**match.names, **{each.ours.name: each.theirs for each in added}}
                    yield NearMiss(
                        replace(match, reference=ours, card=theirs, pairs=pairs, names=names), "part", part.span
                    )


def _new_in(rest: Pattern, part: Node) -> list[Quantity]:
    """The quantities that are only in the part."""
    return [rest.quantities[key] for key in Arrangement(part).keys if key not in rest.as_written.keys]


@lru_cache(maxsize=256)
def _blanked(pattern: Pattern) -> list[tuple[Pattern, Node]]:
    """It with each small part in turn replaced by one quantity, where enough is left to know it by."""
    found, quantities = [], {**pattern.quantities, _BLANK.key: _BLANK}
    for place, side in enumerate(pattern.sides):
        for path, part in _parts(side, ()):
            if part.size <= min(_MAX_PART, len(pattern.nodes) // 2) and path:
                tree = replaced(side, path, Node(Op.SYMBOL, text=_BLANK.key))
                rest = replace(
                    pattern, sides=(*pattern.sides[:place], tree, *pattern.sides[place + 1 :]), quantities=quantities
                )
                found += [(rest, part)] * (rest.weight >= _MIN_REST)
    return sorted(found, key=lambda each: each[1].size)


def _parts(node: Node, path: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Node]]:
    if node.op not in (Op.EMPTY, Op.LIST, Op.BRACKET, Op.RELATION):
        yield path, node
    is_headed = node.op in (*BINDERS, Op.OPTIMUM) or node.text.startswith(CALL)
    first = len(node.args) - 1 if node.op in BINDERS else int(is_headed)
    for place in range(first, len(node.args)):
        yield from _parts(node.args[place], (*path, place))


def is_measured(node: Node) -> bool:
    """Whether it is a number such as 9.81 or 360, which may stand for a letter."""
    return node.op is Op.NUMBER and not (node.text.isdigit() and len(node.text) < 3)


def _may_be_slip(ours: Pattern, part: Node, theirs: Pattern, other: Node) -> bool:
    """Unlike a part that stands for the other, as a number or `Δv` may, or that could be equal to it unseen."""
    has_same_letters = len(_new_in(ours, part)) == len(_new_in(theirs, other)) <= 1
    is_alike = part.has(Op.SYMBOL) == other.has(Op.SYMBOL) and uncomputed_in(part.walk()) == uncomputed_in(other.walk())
    is_renaming = not (part.args or other.args) and bool(_new_in(ours, part))
    return has_same_letters and is_alike and not is_renaming and not any(map(is_measured, part.walk() + other.walk()))
