"""How a statement that agrees with no form of an entry differs from the nearest."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from studycli.latex.lenient import PLUS_OR_MINUS, UNBRACKETED
from studycli.latex.tree import NOWHERE, Op
from studycli.maths.matching.agreement import Fit, Match, Pair, Roles, best_match, comparable
from studycli.maths.matching.near_misses import NearMiss, differing_parts, edit_distance, is_measured, near_misses
from studycli.maths.matching.parts import Fault
from studycli.maths.matching.pattern import AT_MOST, EQUATION, SHORT_WEIGHT, Pattern
from studycli.maths.matching.quantities import Quantity
from studycli.references.casting import Casting
from studycli.references.comparison import DISTINCTIVE, EntryComparison
from studycli.references.entry import Form
from studycli.references.naming import Naming
from studycli.references.trust import asks_for_another
from studycli.source import Span

_SLIPS = {
    "connective": "a connective",
    "condition": "a condition",
    "sign": "a sign",
    "factor": "a factor",
    "exponent": "a power",
    "index": "an index or a factorial",
    "bound": "a limit",
    "bracket": "a bracket",
    "term": "a term",
    "order": "the order of its parts",
    "symbol": "a symbol",
    "part": "one part",
    "direction": "the direction of the inequality",
}
# How many readings of the card are searched for slips, and how many slips of each form are weighed.
_MAX_READINGS, _MAX_MISSES = 3, 12


class Difference(NamedTuple):
    form: Form
    card: Pattern
    # The form as it was read, and the card's names for those in it.
    reference: Pattern
    names: Mapping[str, Quantity]
    what: str
    # How well it explains the card. That of a slip is the mean fit of its letters.
    merit: float
    # Why it may be no mistake.
    doubt: str = ""
    # The part of the reference that the card has otherwise.
    place: Span = NOWHERE


def difference(comparison: EntryComparison) -> Difference | None:
    """None too if it may be a special case, or is only compared sign by sign."""
    patterns = comparison.patterns
    # Under the main form's own name, a rival form that the question rules out is a slip from that.
    main = comparison.entry.patterns[:1]
    has_its_name = patterns and main and main[0].subject and patterns[0].subject == main[0].subject
    matches = [each.match for each in comparison.matches if not (has_its_name and asks_for_another(comparison, each))]
    if not patterns or any(UNBRACKETED in node.text for side in patterns[0].parsed for node in side.walk()):
        return None
    is_best = comparison.is_best_explanation
    if any(each.fault is Fault.STRICTNESS or (each.is_clean and is_best(each)) for each in matches):
        return None
    misses = list(_near_misses(comparison, near_misses)) or list(_near_misses(comparison, differing_parts))
    assigned = (each for each in comparison.asked if each.kind == EQUATION and each.is_trivial)
    gives_a_value = any(not each.sides[1].has(Op.SYMBOL) for each in assigned)
    if gives_a_value and any(miss.lost and miss.kind != "symbol" for *_, miss in misses):
        return None
    found = [*filter(None, (_misplaced(comparison, *each) for each in comparison.matches))]
    found += [_slip(comparison, *each) for each in misses]
    if (
        not found
        and comparison.passage.statement.card
        and not any(len(each.misfits) == 1 and not each.fault for each in matches)
    ):
        found += _in_same_letters(comparison)
    has_two_signs = _has_two_signs(patterns[0])
    comparable_ones = (each for each in found if _has_two_signs(each.reference) >= has_two_signs)
    return max(comparable_ones, key=lambda each: each.merit, default=None)


def _has_two_signs(pattern: Pattern) -> bool:
    return any(node.text == PLUS_OR_MINUS for node in pattern.nodes)


def _is_recognised(comparison: EntryComparison, match: Match) -> bool:
    """Whether its letters show that it is meant for this formula. Every short one is a slip from some other."""
    count, weight, naming = len(match.pairs), match.card.weight, comparison.named.naming
    if comparison.is_with_notes and (weight > SHORT_WEIGHT or (naming is Naming.SURE and weight > 1)):
        return True
    if not comparison.passage.statement.card:
        return match.fitting == count
    if naming is Naming.SURE and weight > 2 and not any(each.unit for each in comparison.entry.letters):
        return True  # Pure mathematics has few customary letters.
    if naming < Naming.CLOSE:
        return match.fitting == count > 2 and weight > 2
    return (
        2 * match.fitting >= count or weight >= DISTINCTIVE
        if weight > SHORT_WEIGHT
        else match.fitting >= max(count - 1, min(2, count), 1)
    )


def _near_misses(
    comparison: EntryComparison, find: Callable[[Pattern, Pattern, Roles], Iterator[NearMiss]]
) -> Iterator[tuple[Form, Pattern, NearMiss]]:
    for form, reference, card in comparison.pairings(comparison.patterns[:_MAX_READINGS]):
        if _has_its_letters(comparison, reference, card) and comparison.may_pair(reference, card):
            for miss in islice(find(reference, card, comparison.casting), _MAX_MISSES):
                is_sound = not (miss.match.fault or comparison.misfits(miss.match) or _is_fragment(comparison, miss))
                if is_sound and _is_recognised(comparison, miss.match):
                    yield form, reference, miss


def _has_its_letters(comparison: EntryComparison, reference: Pattern, card: Pattern) -> bool:
    """A quick test that spares most of the search for slips, where the name leaves a doubt."""
    if comparison.is_with_notes or comparison.named.naming is Naming.SURE:
        return True
    fit = comparison.casting.fit
    return len(card.used) >= len(reference.used) - 1 and all(
        each == card.subject or any(fit(ours, each) > 0 for ours in reference.used) for each in card.used
    )


def _is_fragment(comparison: EntryComparison, miss: NearMiss) -> bool:
    """Whether so much of the form is lost that what is left may be anything."""
    match, card = miss.match, miss.match.card
    if not miss.lost:
        return False
    if any(theirs.arguments and theirs != card.subject and fit <= Fit.UNKNOWN for _, theirs, fit in match.pairs):
        return True  # An unknown `h(x)` may stand for all of `wᵀx + b`.
    is_rearranged = card.subject and match.reference.subject and not match.keeps_subject
    is_known = comparison.is_with_notes or 2 * match.fitting > len(match.pairs)
    is_small = len(miss.lost) >= max(len(card.used) - bool(card.subject), len(card.sides))
    return bool(is_rearranged) or is_small or not is_known or any(node.op is Op.DOTS for node in card.nodes)


def _slip(comparison: EntryComparison, form: Form, reference: Pattern, miss: NearMiss) -> Difference:
    match, doubt = miss.match, "authors differ on that" if miss.kind == "bound" else ""
    if not comparison.passage.statement.card and miss.kind in ("sign", "symbol", "part"):
        doubt = "that may be a convention"
    if miss.lost and (
        (miss.kind == "term" and comparison.is_with_notes) or miss.lost[1:] or not comparison.passage.statement.card
    ):
        doubt = "it may be a special case"
    fit = sum(min(pair.fit, Fit.CUSTOMARY) for pair in match.pairs) / max(1, len(match.pairs))
    merit = fit - len(miss.lost) / 10 - bool(doubt) / 4 - len(reference.special_case) / 20
    return Difference(
        form, match.card, reference, match.names, f"it differs in {_SLIPS[miss.kind]}", merit, doubt, miss.place
    )


def _misplaced(comparison: EntryComparison, form: Form, match: Match) -> Difference | None:
    """The right formula, with letters, arguments or factors in each other's places."""
    misfits, casting = comparison.misfits(match), comparison.casting
    whole = next(each for each in form.patterns if each.quantities is match.reference.quantities)
    found = partial(Difference, form, match.card, whole)
    if match.fault is Fault.UNLIKE:
        return None
    if match.fault and not misfits:
        is_known = _is_recognised(comparison, match) and (comparison.is_with_notes or match.fitting == len(match.pairs))
        doubt = "that may be a convention" if match.fault is Fault.TRANSPOSED else ""
        return found(match.names, match.fault.value, 1.9, doubt) if is_known else None
    is_recognised = comparison.is_with_notes or match.fitting + len(misfits) >= len(match.pairs) - 1
    if (
        is_recognised
        and (match.card.weight or comparison.passage.statement.card)
        and (swapped := _exchange(casting, match, misfits))
    ):
        one, other = swapped
        names = {**match.names, one.ours.variable: other.theirs, other.ours.variable: one.theirs}
        # `θ₁` belongs with `n₁`, whatever the card means by the 1.
        rest = {pair.theirs.labels for pair in match.pairs if pair not in swapped or pair.theirs == match.card.subject}
        is_tied = bool(one.theirs.labels and rest & {one.theirs.labels, other.theirs.labels})
        said = (one.fit, other.fit).count(Fit.SAID_OTHERWISE)
        is_unsure = (
            said < 2 if comparison.is_with_notes else not (said or is_tied) and casting.are_peers(one.ours, other.ours)
        )
        is_unsure |= not comparison.passage.statement.card
        what = f"`{one.theirs.shown}` and `{other.theirs.shown}` have changed places"
        return found(names, what, 1.95, "its letters may be named otherwise" * is_unsure)
    if (
        len(misfits) != 1
        or match.fault
        or match.fitting < len(match.pairs) - 1
        or not comparison.passage.statement.card
    ):
        return None
    ours, theirs, fit = misfits[0]
    is_sure = theirs != match.card.subject and (
        casting.differ_in_unit(ours, theirs) or (fit is Fit.SAID_OTHERWISE and casting.customary(theirs) != [])
    )
    if not is_sure and (
        match.card.is_trivial
        or theirs == match.card.subject
        or not (theirs.base[1:].isupper() or theirs.words or fit is Fit.FOREIGN)
    ):
        return None
    names = {name: each for name, each in match.names.items() if name != ours.variable}
    return found(
        names,
        f"it has `{theirs.shown}` in place of `{ours.shown}`",
        1,
        "" if is_sure else "the letter may be used otherwise",
    )


def _exchange(casting: Casting, match: Match, misfits: Sequence[Pair]) -> tuple[Pair, Pair] | None:
    """Two whose exchange gives every letter its role."""
    for one, other in itertools.product(misfits, match.pairs):
        is_mended = casting.fit(other.ours, one.theirs) > 0 and casting.fit(one.ours, other.theirs) >= 0
        if one is not other and is_mended and all(each in (one, other) for each in misfits):
            return one, other
    return None


def _in_same_letters(comparison: EntryComparison) -> Iterator[Difference]:
    """A formula for the same thing in just the same letters, which has another value."""
    card = comparison.patterns[0].unlimited
    if (
        comparison.named.naming < Naming.SURE
        or any(map(is_measured, card.nodes))
        or any(node.op is Op.MATRIX for node in card.nodes)
    ):
        return
    for form in comparison.entry.forms:
        for ours, theirs in (pair for each in form.patterns[:1] for pair in comparable(each.unlimited, card)):
            # Where their values are not true ones, two formulas may be equal and not seem so.
            is_alike = ours.uncomputed == theirs.uncomputed and edit_distance(ours, theirs) <= (
                1 if ours.uncomputed else 4
            )
            names = (
                is_alike
                and ours.kind != AT_MOST
                and ours.weight
                and comparison.may_pair(ours, theirs)
                and _by_roles(comparison.casting, ours, theirs)
            )
            if names and not ((equal := best_match(ours, theirs, comparison.casting)) and not equal.misfits):
                yield Difference(
                    form, card, form.patterns[0], names, "it has another value", -edit_distance(ours, theirs)
                )


def _by_roles(casting: Casting, reference: Pattern, card: Pattern) -> dict[str, Quantity] | None:
    """The card's quantity for each of the reference's, if the reference can be solved for the card's left side."""
    names, left = {}, list(card.used)
    if len(reference.used) != len(left) or len(left) < len(card.sides):
        return None
    for ours in reference.used:
        fit, _, place = max((casting.fit(ours, each), each == ours, place) for place, each in enumerate(left))
        theirs = names[ours.variable] = left.pop(place)
        is_solved_for = sum(node.text == ours.key for node in reference.nodes) == 1
        if fit < Fit.POSSIBLE or ours.order != theirs.order or (theirs == card.subject and not is_solved_for):
            return None
    return names if card.subject or not reference.subject else None
