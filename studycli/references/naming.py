"""Which entries the words around a statement name, and how surely."""

from enum import IntEnum
from typing import NamedTuple

from studycli.maths.matching.pattern import Pattern
from studycli.references.entry import Entry
from studycli.references.index import LibraryIndex
from studycli.references.passage import NEUTRAL, QUALIFIERS, Passage

# How many entries of the library are compared with one statement for their names.
_MAX_NAMED = 12
# In the share of a question's words that are said of a formula in the user's notes, times the formula's weight.
_CLOSE, _SURE, _LEFT_SIDE = 0.2, 0.6, 0.15


class Naming(IntEnum):
    # Only its form has found it.
    NONE = 0
    # Its name is there, among much else.
    LOOSE = 1
    # Most of what is said is about it.
    CLOSE = 2
    # Every word is understood, and none calls for another formula.
    SURE = 3


class Named(NamedTuple):
    entry: Entry
    naming: Naming
    # The keywords that name it, and those that it does not account for.
    by: frozenset[str] = frozenset()
    unread: frozenset[str] = frozenset()


def named_in_library(index: LibraryIndex, passage: Passage) -> list[Named]:
    """The most surely named come first."""
    found = index.named_in(passage.own | passage.headings)
    is_alone = passage.statement.card or passage.opens_section
    found = {title: by for title, by in found.items() if is_alone or by & passage.own}
    ranked = sorted(found, key=lambda title: (-len(found[title] & passage.own), -len(found[title])))[:_MAX_NAMED]
    named = []
    for title in ranked:
        entry, by = index.entry(title), found[title]
        unread = (passage.qualifiers | (passage.headings & QUALIFIERS)) - entry.vocabulary - NEUTRAL

        unread -= _glosses_of_customary_letters(entry, passage) if len(unread) == 1 else frozenset()
        is_outdone = any(by < other for other in found.values())
        if by & passage.label or passage.is_one_of_several:
            # It is one of several things that are asked for.
            unread = unread.difference(*(other - passage.label for other in found.values() if other & by))
        is_mostly_read = len(unread) <= max(1, len(passage.qualifiers - NEUTRAL) // 2) and (
            by & passage.own or not unread
        )
        naming = Naming.LOOSE if is_outdone or not is_mostly_read else Naming.CLOSE if unread else Naming.SURE
        if naming is Naming.SURE and not passage.statement.card and passage.sentence - entry.vocabulary - NEUTRAL:
            naming = Naming.CLOSE
        named.append(Named(entry, naming, by, unread))
    return sorted(named, key=lambda each: (-each.naming, -len(each.by & passage.label), -len(each.by)))


def _glosses_of_customary_letters(entry: Entry, passage: Passage) -> frozenset[str]:
    """Single words before the entry's own letters. An unknown one is most likely another word for that letter."""
    own = (each for each in passage.explained if (each.name, each.order) in entry.by_own_spelling)
    glosses = (gloss.before for each in own for gloss in passage.glosses_of(each))
    return frozenset().union(*(each for each in glosses if len(each) == 1)) - QUALIFIERS


def naming_in_notes(score: float, card: Pattern, entry: Entry, passage: Passage) -> Named:
    """Notes use their own words, so only those that are known to qualify a result count against it.

    The more there is to a formula, the fewer words it takes to name it. Its left side names it too.
    """
    unread = (passage.qualifiers & QUALIFIERS) - entry.vocabulary
    own = card.subject
    has_left_side = own and (own.arguments or own.labels) and any(each.name == own.name for each in entry.subjects)
    score += _LEFT_SIDE * bool(has_left_side)
    evidence = score * (1 + card.weight)
    naming = Naming.LOOSE if evidence < _CLOSE else Naming.CLOSE if evidence < _SURE or unread else Naming.SURE
    return Named(entry, naming if score else Naming.NONE, passage.own & entry.vocabulary, unread)
