"""One statement beside one entry: the readings of each, the roles of the card's letters, and what is equal."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from studycli.latex.tree import Op
from studycli.maths.matching.agreement import Fit, Match, Pair, best_match, may_be_equal
from studycli.maths.matching.near_misses import near_misses
from studycli.maths.matching.parts import Fault
from studycli.maths.matching.pattern import (
    AT_MOST,
    EQUATION,
    EXPRESSION,
    Pattern,
    patterns_of,
    with_left_side,
    with_values,
)
from studycli.maths.matching.quantities import Quantity
from studycli.references.casting import Casting
from studycli.references.entry import Entry, Form
from studycli.references.forms import pieces_of
from studycli.references.naming import Named, Naming
from studycli.references.passage import Passage

# A formula with this weight is not met with by chance.
DISTINCTIVE = 9
# How many more quantities a form may have than a statement, and how many of them may be left out in silence.
_MAX_LOST, _MAX_OPTIONAL = 3, 3
_MAX_ASKED = 8
# The kinds of formula in a question that can give letters their places.
_PLACING = (EQUATION, EXPRESSION, "→", "∼")


class Accord(NamedTuple):
    form: Form
    match: Match


class EntryComparison:
    def __init__(self, named: Named, passage: Passage, readings: Callable[[Entry], Sequence[Pattern]]) -> None:
        self.named, self.entry, self.passage, self._readings = named, named.entry, passage, readings
        self.is_with_notes = self.entry.source is not None

    @cached_property
    def patterns(self) -> Sequence[Pattern]:
        """The card's statement under each reading, and with the left side that its question gives."""
        own = self._readings(self.entry)
        for asked in self.asked if own and own[0].kind == EXPRESSION else ():
            head = asked.quantities.get(asked.sides[0].text) if asked.kind == EXPRESSION else None
            if head and head.arguments[1:] and any(self.casting.fit(each, head) > 0 for each in self.entry.subjects):
                return [with_left_side(each, asked) for each in own]
        return own

    @cached_property
    def asked(self) -> list[Pattern]:
        """The formulas of the question."""
        pieces = (piece for each in self.passage.asked[:_MAX_ASKED] for piece in pieces_of(each.chain))
        return [each for piece in pieces for each in patterns_of(piece.written, self.entry.names, 0)]

    @cached_property
    def casting(self) -> Casting:
        matches = filter(None, self._settings.values())
        return Casting(
            self.entry, self.passage, {pair.theirs.name: pair.ours.name for each in matches for pair in each.pairs}
        )

    @cached_property
    def _settings(self) -> dict[Pattern, Match | None]:
        """Each formula of the question that places letters, with its match among those that the entry is about."""
        ours = [each for form in self.entry.settings for each in form.patterns[:1]]

        def matched(asked: Pattern) -> Match | None:
            found = (best_match(each, asked, Casting(self.entry, self.passage, {})) for each in ours)
            return next((each for each in found if each and each.fault is not Fault.UNLIKE), None)

        return {each: matched(each) for each in self.asked if each.kind in _PLACING and each.nodes[1:]}

    @cached_property
    def other_settings(self) -> list[Pattern]:
        """The formulas of the question that are in the answer's letters, and that the entry does not know."""
        own = {each.name for pattern in self.patterns[:1] for each in pattern.used}
        unknown = (asked for asked, match in self._settings.items() if not match and not self.is_with_notes)
        shared = ((each, own.intersection(q.name for q in each.used)) for each in unknown if _is_worked(each))
        return [each for each, names in shared if len(names) > (len(each.used) > 1 or each.kind == EQUATION)]

    def pairings(self, cards: Iterable[Pattern]) -> Iterator[tuple[Form, Pattern, Pattern]]:
        """Each form, in each of its readings, with each of the card's that it could be."""
        for card, (form, reference) in itertools.product(cards, self._references):
            if -2 <= len(reference.used) - len(card.used) <= _MAX_LOST:
                yield form, reference, card

    @cached_property
    def _references(self) -> list[tuple[Form, Pattern]]:
        return [(form, each) for form in self.entry.forms for each in (*form.patterns, *self._special_cases(form))]

    def _special_cases(self, form: Form) -> Iterator[Pattern]:
        """It without the letters that may be left out, unless the card mentions them."""
        for usual in form.patterns[:1] if self.entry.has_optional_letters else ():
            optional = [
                [(each.key, value) for value in letter.omitted_as]
                for each in usual.used
                for letter in self.casting.roles_of(each)[:1]
                if letter.omitted_as and each != usual.subject and not each.is_family and not self._is_mentioned(each)
            ][:_MAX_OPTIONAL]
            for some in (some for size in range(len(optional)) for some in combinations(optional, size + 1)):
                yield from (with_values(usual, each) for each in itertools.product(*some))

    def _is_mentioned(self, ours: Quantity) -> bool:
        asked = (each for pattern in self.asked if not pattern.is_trivial for each in pattern.used)
        return any(self.casting.fit(ours, each) > Fit.POSSIBLE for each in (*self.passage.explained, *asked))

    def may_pair(self, reference: Pattern, card: Pattern) -> bool:
        """A helper such as `q = 1 - p` is met only under its own name, and no part under that of another."""
        subject, casting = reference.subject, self.casting
        if not subject or self.is_with_notes:
            return True
        if len(card.sides) == 1 and casting.is_labelled_otherwise(subject):
            return False
        main = self.entry.patterns[0].subject
        is_main = main is not None and casting.roles_of(main) == casting.roles_of(subject)
        is_met = (casting.fit(subject, each) > 0 for each in card.used if card.kind == reference.kind)
        is_helper = any(subject in each.used and subject != each.subject for each in self.entry.patterns)
        return is_main or not is_helper or (self.named.naming > Naming.NONE and any(is_met))

    @cached_property
    def matches(self) -> list[Accord]:
        """The forms that are equal to it in value, the best first."""
        found = []
        for form, reference, card in self.pairings(self.patterns):
            if (
                may_be_equal(reference, card)
                and self.may_pair(reference, card)
                and (match := best_match(reference, card, self.casting))
                and not self._breaks_proviso(form, match)
            ):
                found.append(
                    Accord(form, replace(match, fault=Fault.ARGUMENTS) if self._is_displaced(match) else match)
                )
                if found[-1].match.is_clean and all(pair.fit > Fit.UNKNOWN for pair in match.pairs):
                    break
        return sorted(found, key=lambda each: each.match.merit, reverse=True)

    def _breaks_proviso(self, form: Form, match: Match) -> bool:
        """Whether the form is given for `c ≥ 0`, and the card says `c ≤ 0` of its own `c`."""
        beside = (each for own in self.entry.forms if own.line == form.line and own.is_proviso for each in own.patterns)
        provisos = {
            (pair.theirs.base, side) for base, side in _signed(beside) for pair in match.pairs if pair.ours.base == base
        }
        if form.is_proviso or not (provisos and self.passage.statement.card):
            return False
        others = (each for each in self.passage.neighbours[:_MAX_ASKED] if each.signs in ("≤", "≥", "="))
        said = _signed(
            each for own in others for piece in pieces_of(own.chain) for each in patterns_of(piece.written, limit=0)
        )
        return any(base in dict(said) for base, _ in provisos - said)

    def _is_displaced(self, match: Match) -> bool:
        """Whether an argument is not the letter that the question puts in its place, as the `V` of `T: V → W`."""
        placed = self.casting.placed
        arguments = ((name, theirs.name) for name, theirs in match.names.items() if name in placed.values())
        return match.is_clean and any(placed.get(theirs, name) != name for name, theirs in arguments)

    def misfits(self, match: Match) -> list[Pair]:
        """The letters that are in the wrong role.

        Custom is no evidence on a card that mostly goes its own way, or where another letter has the role that it
        would give. What the user's notes say of their letters is read too roughly to show more than an exchange.
        """
        is_customary = 2 * match.fitting >= max(1, len(match.pairs) - 1)

        def counts(pair: Pair) -> bool:
            ours, theirs, fit = pair
            is_picked_otherwise = theirs != match.card.subject and self.casting.has_other_custom(ours, theirs)
            if not self.is_with_notes and (is_picked_otherwise or self.casting.is_sibling(ours, theirs)):
                return True
            if self.is_with_notes or ours.name == theirs.name:
                return (not ours.arguments or ours.is_derivative) and self._has_partner(pair, match)
            if fit is not Fit.USED_OTHERWISE:
                return fit is Fit.SAID_OTHERWISE or (
                    is_customary and (theirs != match.card.subject or match.card.is_short)
                )
            if theirs == match.card.subject or ours == match.reference.subject:
                return not theirs.arguments or bool(ours.arguments or theirs.operator)
            is_taken = any(each.fit > 0 and self.casting.fit(each.ours, theirs) > 0 for each in match.pairs)
            return match.reference.is_short or self._has_partner(pair, match) or (is_customary and not is_taken)

        return list(filter(counts, match.misfits))

    def _has_partner(self, pair: Pair, match: Match) -> bool:
        fit, others = self.casting.fit, (each for each in match.misfits if each is not pair)
        return any(fit(pair.ours, each.theirs) > 0 and fit(each.ours, pair.theirs) > 0 for each in others)

    def is_best_explanation(self, match: Match) -> bool:
        """`a = b - c` is `b = a + c` solved for `a`, and also a slip from it. Only its letters can tell which."""
        ours, theirs = match.reference.subject, match.card.subject
        sides = [each for each in match.pairs if each.ours == ours or each.theirs == theirs]
        if ours and theirs and sides and not match.keeps_subject and all(each.fit <= Fit.POSSIBLE for each in sides):
            misses = (each.match for each in near_misses(match.reference, match.card, self.casting))
            return not any(each.keeps_subject and not each.fault for each in misses)
        moved = [
            each for each in match.pairs if each.theirs.key != each.ours.key and each.theirs.key in self.entry.keys
        ]
        if len(moved) < 2 or any(each.fit is Fit.SAID for each in moved):
            return True
        alike = (each for _, each in self._references if _spelt(each.used) == _spelt(match.card.used))
        misses = (miss.match for each in alike for miss in near_misses(each, match.card, self.casting))
        return not any(not each.fault and all(_spelt([a]) == _spelt([b]) for a, b, _ in each.pairs) for each in misses)


def _signed(patterns: Iterable[Pattern]) -> set[tuple[str, str]]:
    """The letter and the sign of each that only compares a quantity with a number."""
    bounds = (each for each in patterns if each.kind in (AT_MOST, EQUATION) and each.is_trivial and len(each.used) == 1)
    return {
        (each.used[0].base, "=" if each.kind == EQUATION else "≤≥"[each.sides[0].op is Op.NUMBER]) for each in bounds
    }


def _is_worked(pattern: Pattern) -> bool:
    is_list = pattern.sides[-1].op in (Op.MATRIX, Op.LIST)
    is_square = pattern.kind == EXPRESSION and pattern.sides[0].op is Op.POWER and len(pattern.nodes) == 3
    return (
        pattern.kind in (EQUATION, EXPRESSION, "→")
        and pattern.sides[-1].op not in (Op.SYMBOL, Op.NUMBER)
        and not is_list
        and not is_square
    )


def _spelt(quantities: Iterable[Quantity]) -> list[tuple[str, int, str]]:
    """The names of some quantities, and of their arguments only those that tell two apart."""
    return sorted((each.name, each.order, each.key * bool(each.separators)) for each in quantities)
