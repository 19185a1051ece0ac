"""Find the entry that a statement agrees with, or else the one that it is a slip from."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import NamedTuple

from studycli.latex.tree import NOWHERE
from studycli.maths.matching.agreement import Fit, Match
from studycli.maths.matching.pattern import Pattern
from studycli.prose.sentences import Statement
from studycli.references.catalogue import References
from studycli.references.comparison import EntryComparison
from studycli.references.differences import Difference, difference
from studycli.references.entry import Entry, Form
from studycli.references.index import keys_to_find, letter_keys, library_index
from studycli.references.naming import Named, Naming, named_in_library, naming_in_notes
from studycli.references.passage import NEUTRAL, Passage
from studycli.references.query import Query
from studycli.references.trust import agreement, may_be_unnamed

# How many entries of the library a statement that agrees with none is searched for slips from.
_MAX_SUSPECTED = 4
# In the share of a question's words that a formula's own words account for.
_CLEARLY_BETTER = 0.1


class Agreeing(NamedTuple):
    query: Query
    comparison: EntryComparison
    form: Form
    match: Match


class Differing(NamedTuple):
    query: Query
    comparison: EntryComparison
    difference: Difference

    @property
    def is_sure(self) -> bool:
        is_named = self.comparison.named.naming is Naming.SURE and not self.comparison.other_settings
        return is_named and not self.difference.doubt

    @property
    def is_worth_a_look(self) -> bool:
        """One doubt makes it a suspect, and two leave it unlisted."""
        naming, difference = self.comparison.named.naming, self.difference
        has_lost = len(difference.card.used) < len(difference.reference.used)
        is_other_value = len(difference.card.sides) == 1 and self.comparison.other_settings
        if is_other_value or (difference.card.is_trivial and (has_lost or not difference.reference.is_trivial)):
            return self.is_sure
        if naming < Naming.CLOSE and not self.comparison.is_with_notes:
            return not (difference.doubt or has_lost) and difference.place != NOWHERE
        return naming is Naming.SURE or not difference.doubt


def differing_from(query: Query, comparison: EntryComparison) -> Differing | None:
    found = difference(comparison)
    return slip if found and (slip := Differing(query, comparison, found)).is_worth_a_look else None


class Search:
    """`may_use` says whether a formula of the user's notes is fit to be a reference for a statement."""

    def __init__(self, references: References, may_use: Callable[[Entry, Statement], bool]) -> None:
        self.library, self.notes = library_index() if references.has_library else None, references.notes
        self.may_use = may_use
        self.named = lru_cache(maxsize=64)(self._named)

    def _named(self, passage: Passage) -> list[Named]:
        return named_in_library(self.library, passage) if self.library else []

    def agreeing(self, query: Query) -> Agreeing | None:
        """An entry of the library that is named comes before the user's notes, and any other after them."""
        passage = query.passage
        if not (passage.may_go_unnamed or self.notes or self.named(passage)):
            return None
        if not (usual := query.usual) or not usual.used or (usual.is_trivial and not passage.statement.card):
            return None
        keys = [key for each in query.likeliest for key in keys_to_find(each)]
        named, unnamed = self._in_library(query, usual, keys)
        close, loose = ([each for each in named if (each.naming > Naming.LOOSE) == first] for first in (True, False))
        for each in chain(close, self._in_notes(query, keys), loose, unnamed):
            found = agreement(comparison := query.against(each))
            if found and (not comparison.is_with_notes or self.may_use(each.entry, passage.statement)):
                return Agreeing(query, comparison, *found)
        return None

    def _in_library(self, query: Query, usual: Pattern, keys: Sequence[str]) -> tuple[list[Named], list[Named]]:
        """The entries that are named, and others of the same form. Prose names many that it only speaks of."""
        passage, titles = query.passage, self.library.filed_under(keys) if self.library else []
        if not self.library or not (titles or passage.statement.card):
            return [], []
        named = [each for each in self.named(passage) if passage.statement.card or each.entry.title in titles]
        if not passage.may_go_unnamed:
            return named, []
        in_letters = self.library.filed_under(letter_keys(usual)) if usual.is_short else titles
        entries = (self.library.entry(each) for each in titles if each in in_letters)
        return named, [Named(each, Naming.NONE) for each in entries if may_be_unnamed(usual, each, passage)]

    def _in_notes(self, query: Query, keys: Sequence[str] = ()) -> list[Named]:
        notes, passage, usual = self.notes, query.passage, query.usual
        if not notes or not usual:
            return []
        said = passage.own if passage.own - NEUTRAL else passage.headings
        entries = (*notes.like(keys), *notes.built_like(usual, said), *notes.named_in(said))
        scores = {each: notes.score(each, said) for each in entries}
        return [
            naming_in_notes(scores[each], usual, each, passage)
            for each in sorted(scores, key=lambda each: -scores[each])
        ]

    def differing(self, query: Query) -> Differing | None:
        passage = query.passage
        named = (
            self.named(passage) if passage.statement.card or (passage.is_labelled and query.piece.first == 0) else []
        )
        usual = query.usual if named or self.notes or passage.statement.card else None
        if not usual or not usual.used or len(usual.nodes) == 1:
            return None
        if not passage.statement.card:
            named = [each for each in named if each.naming is Naming.SURE and (usual.used[2:] or not usual.is_short)]
        elif self.library and usual.used[3:]:
            titles = self.library.filed_under(letter_keys(usual))
            named = [*named, *(Named(self.library.entry(each), Naming.NONE) for each in titles)]
        near = (each for each in named if each.naming > Naming.LOOSE or not usual.is_short)
        found = [differing_from(query, query.against(each)) for each in islice(near, _MAX_SUSPECTED)]
        for each in () if any(each and each.is_sure for each in found) else self._in_notes(query):
            own = (
                differing_from(query, query.against(each))
                if each.naming >= Naming.CLOSE or not usual.is_short
                else None
            )
            found += [own] if own and self.may_use(each.entry, passage.statement) else []
        return max(
            filter(None, found),
            key=lambda each: (each.is_sure, each.comparison.named.naming, each.difference.merit),
            default=None,
        )

    def nearer(self, found: Agreeing) -> Differing | None:
        """A formula that a statement is a slip from, and that suits it better than the one that it agrees with."""
        notes, query, given = self.notes, found.query, found.comparison.entry
        if not (notes and given.source):
            return self._nearer_in_library(found)
        least = 2 * notes.score(given, query.passage.own) + _CLEARLY_BETTER
        for each in self._in_notes(query):
            slip = (
                differing_from(query, query.against(each))
                if notes.score(each.entry, query.passage.own) > least
                else None
            )
            if slip and not slip.difference.doubt and self.may_use(each.entry, query.passage.statement):
                return slip._replace(difference=slip.difference._replace(doubt=f"it agrees with line {given.line}"))
        return None

    def _nearer_in_library(self, found: Agreeing) -> Differing | None:
        query, match = found.query, found.match
        is_beyond_doubt = match.fitting == len(match.pairs) and (
            found.comparison.named.naming is Naming.SURE
            or all(ours.name == theirs.name for ours, theirs, _ in match.pairs)
        )
        is_open = match.card.is_short or found.comparison.named.naming is Naming.NONE
        if not (is_open and query.passage.statement.card):
            return None
        # The words just before it may name another result than the one that it is, though the question names both.
        label = query.passage.label - found.comparison.entry.vocabulary - NEUTRAL
        others = (
            each
            for each in self.named(query.passage)
            if each.naming is Naming.SURE
            and each != found.comparison.named
            and (each.by & label or not is_beyond_doubt)
        )
        slips = (differing_from(query, query.against(each)) for each in islice(others, _MAX_SUSPECTED))
        return next((each for each in slips if each and each.difference.merit > Fit.POSSIBLE), None)

    def asked_instead(self, found: Agreeing) -> EntryComparison | None:
        """The entry that a card asks for, if its answer is another result."""
        query, given = found.query, found.comparison
        if given.named.naming >= Naming.CLOSE or given.is_with_notes or not query.passage.statement.card:
            return None
        subject = query.usual and query.usual.subject
        if not subject and len(query.piece.written.sides) > 1:
            return None  # Its left side says what it is about.
        for named in takewhile(lambda each: each.naming >= Naming.CLOSE, self.named(query.passage)):
            if subject and subject.arguments and subject.key in given.entry.keys - named.entry.keys:
                continue
            if (
                any(named.by <= name for name in given.entry.titles)
                and not query.passage.qualifiers - given.entry.vocabulary - NEUTRAL
            ):
                continue  # It is a particular case of what is named, and the question may well be about that.
            asked = query.against(named)
            is_for_the_same = not subject or any(
                asked.casting.fit(each, subject) >= 0 for each in named.entry.subjects[:1]
            )
            if is_for_the_same and (named.naming is Naming.SURE or not named.by <= given.entry.vocabulary):
                return asked
        return None
