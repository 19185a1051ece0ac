"""When a formula that is equal to a form is taken to be that result, and not just like it."""

from itertools import combinations

from studycli.maths.matching.agreement import Fit, Match, may_be_equal
from studycli.maths.matching.parts import Fault
from studycli.maths.matching.pattern import EQUATION, SHORT_WEIGHT, Pattern
from studycli.maths.matching.renaming import Arrangement, is_symmetric
from studycli.prose.roles import role_of
from studycli.references.comparison import DISTINCTIVE, Accord, EntryComparison
from studycli.references.entry import Entry
from studycli.references.glossary import keywords
from studycli.references.naming import Naming
from studycli.references.passage import NEUTRAL, QUALIFIERS, Passage

# An answer with so many formulas may well give several forms.
_MANY_STATEMENTS = 4


def agreement(comparison: EntryComparison) -> Accord | None:
    trusted = (each for each in comparison.matches if _is_trusted(comparison, each.match))
    found = next((each for each in trusted if not asks_for_another(comparison, each)), None)
    if not found or not any(each.operations for form in comparison.entry.settings for each in form.patterns[:1]):
        return found
    # The question may have another equation than the one that the result is for. A mere expression is its left side.
    is_for_another = (each.kind == EQUATION or found.match.card.kind != EQUATION for each in comparison.other_settings)
    return None if any(is_for_another) else found


def _is_trusted(comparison: EntryComparison, match: Match) -> bool:
    if match.fault or not match.pairs or comparison.misfits(match) or not _is_identified(comparison, match):
        return False
    faulty = (each.match for each in comparison.matches if each.match.fault is Fault.ARGUMENTS)
    if any(sum(pair.fit for pair in each.pairs) > sum(pair.fit for pair in match.pairs) for each in faulty):
        return False  # A form that has its very letters shows that they are out of place.
    is_in_doubt = (match.card.is_short and _may_be_mirrored(comparison, match)) or _is_in_other_units(comparison, match)
    return not is_in_doubt and comparison.is_best_explanation(match)


def asks_for_another(comparison: EntryComparison, accord: Accord) -> bool:
    """Whether the card's words pick out a rival form in the same letters, as "unbiased" does."""
    entry, passage, (own, match) = comparison.entry, comparison.passage, accord
    roles_of, subject = comparison.casting.roles_of, match.reference.subject
    sides = {letter for each in entry.subjects for letter in roles_of(each)}
    asked = (passage.qualifiers - NEUTRAL - keywords(entry.title)).difference(
        *(each.words for each in entry.letters if each not in sides)
    )
    labels = [form.label for form in entry.forms if form.line != own.line]
    if not asked or len(passage.neighbours) - len(passage.asked) >= _MANY_STATEMENTS:
        return False
    if any(word in own.label and not any(word in each for each in labels) for word in asked):
        return False
    asked -= own.label | (entry.context if own.line == entry.forms[0].line else frozenset())
    rivals = ((form.patterns[0], form.label & asked) for form in entry.forms if form.patterns)
    # What its own left side means is no reason to prefer a form with another.
    meant = frozenset().union(*(each.words for each in roles_of(subject))) if subject else frozenset()
    picked = (each for each, words in rivals if words - (meant if each.subject != subject else frozenset()))
    return any(_is_rival(each, match.reference, comparison) for each in picked)


def _is_rival(form: Pattern, own: Pattern, comparison: EntryComparison) -> bool:
    """Whether a form has another value in the same letters."""
    one, other = (Arrangement(each.unlimited.sides[-1]) for each in (form, own))
    is_alike = form.kind == own.kind and one.keys and set(one.keys) == set(other.keys)
    is_same = one.fingerprint == other.fingerprint or any(may_be_equal(form, each) for each in comparison.patterns)
    return bool(is_alike) and not is_same and form.uncomputed == own.uncomputed


def _is_identified(comparison: EntryComparison, match: Match) -> bool:
    """The less there is to a formula, the more its name or its letters must show."""
    naming, card, passage = comparison.named.naming, match.card, comparison.passage
    weight = min(match.reference.weight, card.weight)
    is_customary = match.fitting == len(match.pairs)
    unlike = (len(ours.arguments) != len(theirs.arguments) for ours, theirs, _ in match.pairs if theirs != card.subject)
    if len(match.pairs) < 3 and not card.operations and not passage.statement.card and any(unlike):
        return False
    if comparison.is_with_notes and not (weight or match.keeps_subject or is_customary):
        return False
    if naming >= Naming.CLOSE:
        is_asked = bool(passage.statement.card) or not role_of(passage.statement).is_condition
        return (
            is_customary and is_asked
            if card.is_trivial or (not weight and len(match.pairs) < 3)
            else is_asked or is_customary
        )
    if comparison.is_with_notes:
        has_own_letters = is_customary and len(match.pairs) > 2
        return weight > SHORT_WEIGHT or (has_own_letters and weight > 0) or (naming is Naming.LOOSE and weight > 2)
    if naming is Naming.NONE and _may_be_a_condition(card):
        return False
    topic = _shared_words(comparison.entry, passage) + (naming is Naming.LOOSE)
    has_own_letters = all(pair.fit > Fit.POSSIBLE for pair in match.pairs) and len(match.pairs) > (
        weight < SHORT_WEIGHT
    ) + (not weight)
    is_rearranged = len(card.sides) == 2 and not match.keeps_subject and (card.subject or match.reference.subject)
    if weight <= SHORT_WEIGHT or is_rearranged:
        return has_own_letters and (
            topic > (weight < SHORT_WEIGHT or bool(is_rearranged)) or (weight > 1 and not passage.own - NEUTRAL)
        )
    is_mostly_customary = match.fitting >= len(match.pairs) - 1 and match.fitting > 1
    return (
        has_own_letters
        or (topic > 1 and is_mostly_customary)
        or (weight >= DISTINCTIVE and (topic > 0 or is_mostly_customary))
    )


def _may_be_a_condition(card: Pattern) -> bool:
    """Unlike a formula for something, `P(A ∩ B) = P(A) P(B)` or `A² = A` holds only of what its name says."""
    subject = card.subject
    is_law = subject and subject.arguments and sum(each.base == subject.base for each in card.used) > 1
    return len(card.sides) == 2 and (not subject or bool(is_law)) and card.weight < 2 * DISTINCTIVE


def _shared_words(entry: Entry, passage: Passage) -> int:
    return len((passage.own | passage.headings) & entry.vocabulary - NEUTRAL)


def may_be_unnamed(card: Pattern, entry: Entry, passage: Passage) -> bool:
    """A quick test that spares reading an entry which is found by a short form alone."""
    return not (card.is_short and passage.own - NEUTRAL) or _shared_words(entry, passage) > 0


def _may_be_mirrored(comparison: EntryComparison, match: Match) -> bool:
    """Whether two letters that the card explains could as well be each other, and the formula upside down."""
    unsure = [
        ours
        for ours, theirs, fit in match.pairs
        if fit <= Fit.POSSIBLE
        and theirs != match.card.subject
        and not ours.arguments
        and comparison.casting.is_explained(theirs)
    ]
    alike = ((one, other) for one, other in combinations(unsure, 2) if bool(one.labels) == bool(other.labels))
    return any(not is_symmetric(match.reference.as_written, one.key, other.key) for one, other in alike)


def _is_in_other_units(comparison: EntryComparison, match: Match) -> bool:
    """Whether a quantity that has a unit is taken as 1. That is no slip, but nothing shows that it is meant."""
    ones = (match.reference.quantities[key] for key, value in match.reference.special_case if value == 1)
    has_unit = any(letter.unit not in (None, "1") for each in ones for letter in comparison.casting.roles_of(each))
    return has_unit and not (comparison.passage.own | comparison.passage.headings) & QUALIFIERS
