"""Which role in an entry each of a card's letters has: from the card's words, from its question, or by custom."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

from studycli.latex.lenient import CHANGE
from studycli.maths.context import Rank
from studycli.maths.matching.agreement import Fit
from studycli.maths.matching.quantities import Quantity
from studycli.references.entry import Entry, Letter
from studycli.references.glossary import keywords
from studycli.references.passage import Passage

# Labels that only number a quantity, or mark it as the best one.
_INDEX_LABEL = re.compile(r"[ijkmntl](?:[+-]\d)?|\*|ij")
_COORDINATES = frozenset("xyz")
# Their arguments tell them apart, and no custom does.
_ANY_FUNCTION = frozenset("fgh")


def _spellings(quantity: Quantity) -> list[tuple[str, int]]:
    """Ways to look a quantity up, the most exact first."""
    plain = "_".join((quantity.base, *(each for each in quantity.labels if not _INDEX_LABEL.fullmatch(each))))
    names = [quantity.name, plain, *([plain[1:]] if plain[0] == "d" and plain[1:] else [])]
    return list(dict.fromkeys((name, order) for order in (quantity.order, 0) for name in names))


def _undecorated(quantity: Quantity) -> str:
    """Its letter, without a Δ or accents."""
    return "".join(each for each in quantity.base.removeprefix(CHANGE) if not unicodedata.combining(each))


def _by_coordinate(quantity: Quantity) -> str:
    return "".join((*quantity.labels, *(each.name for each in quantity.arguments if quantity.is_derivative)))


class Casting:
    def __init__(self, entry: Entry, passage: Passage, placed: Mapping[str, str]) -> None:
        """`placed` has the entry's name for each letter that a formula in the question gives a place."""
        self.entry, self.passage, self.placed = entry, passage, placed
        self._said = cache(self._said_of)
        self._fits: dict[tuple[object, ...], Fit] = {}

    def roles_of(self, ours: Quantity) -> list[Letter]:
        tables = (self.entry.by_own_spelling, self.entry.by_spelling)
        found = (table.get(each) for each in _spellings(ours) for table in tables)
        return next(filter(None, found), None) or self._spelt_with(ours.base)

    def _spelt_with(self, base: str) -> list[Letter]:
        return [letter for letter in self.entry.letters if any(each.base == base for each in letter.spellings)]

    def customary(self, theirs: Quantity) -> list[Letter]:
        return next(filter(None, map(self.entry.by_spelling.get, _spellings(theirs))), [])

    def _best(self, said: frozenset[str]) -> tuple[list[Letter], bool]:
        """The roles that some keywords suit best, and whether they say the whole of a meaning."""
        scores = {
            letter: (max((len(each) for each in letter.meanings if each <= said), default=0), len(said & letter.words))
            for letter in self.entry.letters
        }
        best = max(scores.values(), default=(0, 0))
        return [letter for letter, own in scores.items() if own == best and best[1]], bool(best[0])

    def _said_of(self, theirs: Quantity) -> list[Letter]:
        """The roles that the card's words give a letter. Words that also suit its customary role give it that."""
        customary = self.customary(theirs)
        glosses = (each for gloss in self.passage.glosses_of(theirs) for each in gloss.likeliest)
        for said in (*glosses, keywords("" if customary else theirs.words)):
            roles, is_whole = self._best(said)
            suited = [letter for letter in customary if letter in roles or (not is_whole and said & letter.words)]
            if suited or (roles and (is_whole or not customary)):
                return suited or roles
        return []

    def is_explained(self, theirs: Quantity) -> bool:
        """Whether the card says what it is, in words or in its name, whether or not that is understood."""
        return bool(theirs.words) or any(each.points_ahead for each in self.passage.glosses_of(theirs))

    def fit(self, ours: Quantity, theirs: Quantity) -> Fit:
        if (key := (ours.key, theirs.key, ours.is_derivative, theirs.is_derivative)) not in self._fits:
            self._fits[key] = self._fit(ours, theirs)
        return self._fits[key]

    def _fit(self, ours: Quantity, theirs: Quantity) -> Fit:
        if ours.order and self.is_sibling(ours, theirs):
            return Fit.USED_OTHERWISE
        if self._is_settled_by_question(ours, theirs):
            return Fit.SAID if self.placed[theirs.name] == ours.name else Fit.SAID_OTHERWISE
        roles, said = set(self.roles_of(ours)), self._said(theirs)
        by_custom = self._fit_by_custom(ours, theirs, roles)
        if not (said and roles):
            return by_custom
        if not roles.isdisjoint(said):
            return Fit.SAID if roles.issuperset(said) else max(by_custom, Fit.POSSIBLE)
        # Words are read roughly. Against custom they count if they are plain, or give the role to another letter.
        rivals = (self._said(each) for each in self.passage.explained if each.name != theirs.name)
        is_clear = by_custom <= 0 or self._is_defined(theirs, said) or self.has_other_custom(ours, theirs)
        return Fit.SAID_OTHERWISE if is_clear or any(each and roles.issuperset(each) for each in rivals) else by_custom

    def has_other_custom(self, ours: Quantity, theirs: Quantity) -> bool:
        """Whether a letter is customary for two roles that share no form, and the card's words pick the other."""
        roles, said = set(self.roles_of(ours)), set(self._said(theirs))
        in_forms = ({letter for each in form.used for letter in self.roles_of(each)} for form in self.entry.patterns)
        is_either = said and roles.isdisjoint(said) and (roles | said) <= set(self.customary(theirs))
        return bool(is_either) and not any(each & roles and each & said for each in in_forms)

    def _is_settled_by_question(self, ours: Quantity, theirs: Quantity) -> bool:
        """A letter that has a place in the question's formula can have no other plain role."""
        is_plain = not (ours.labels or ours.order or ours.arguments) and ours not in self.entry.subjects
        is_rival = ours.name in self.placed.values() or (is_plain and theirs.name != ours.name)
        return theirs.name in self.placed and is_rival

    def _is_defined(self, theirs: Quantity, roles: Iterable[Letter]) -> bool:
        """Whether the card gives it just the meaning of one of some roles, and no more."""
        glosses = (each.after for each in self.passage.glosses_of(theirs) if each.points_ahead)
        return not {each for letter in roles for each in letter.meanings}.isdisjoint(glosses)

    def _fit_by_custom(self, ours: Quantity, theirs: Quantity, roles: set[Letter]) -> Fit:
        if self.is_sibling(ours, theirs):
            return Fit.USED_OTHERWISE
        if ours.name == theirs.name:
            return Fit.CUSTOMARY
        if {ours.base, theirs.base} <= _ANY_FUNCTION and ours.arguments and ours.arguments == theirs.arguments:
            return Fit.CUSTOMARY if roles.issuperset(self.customary(theirs) or [None]) else Fit.POSSIBLE
        is_entry = theirs.is_family and ours.is_family and ours.base != theirs.base
        if roles and (customary := self.customary(theirs) or (is_entry and self._spelt_with(theirs.base))):
            if roles.isdisjoint(customary):
                return Fit.USED_OTHERWISE
            return Fit.CUSTOMARY if roles.issuperset(customary) else Fit.POSSIBLE
        if ours.base == theirs.base or not roles.isdisjoint(self._spelt_with(_undecorated(theirs))):
            return Fit.POSSIBLE
        return Fit.FOREIGN if roles and self._is_foreign(ours, theirs, roles) else Fit.UNKNOWN

    def _is_foreign(self, ours: Quantity, theirs: Quantity, roles: set[Letter]) -> bool:
        """Whether the subject uses a letter for something else."""
        if not (custom := self.entry.customs.get(theirs.base if theirs.labels == ours.labels else theirs.name)):
            return False
        is_other_word = theirs.base[1:].isupper() and len(ours.base) > 1
        means_else = custom.meaning and not any(frozenset(custom.meaning) in each.meanings for each in roles)
        is_other_kind = custom.units and all(each.unit not in (None, "1", *custom.units) for each in roles)
        return bool(is_other_kind or ((is_other_word or means_else) and ours not in self.entry.subjects))

    def is_sibling(self, ours: Quantity, theirs: Quantity) -> bool:
        """Whether both are the entry's own, and only their marks tell them apart, as with `s_x` and `s_y`."""
        if self._mixes_time_and_space(ours, theirs):
            return True
        if (
            _undecorated(ours) != _undecorated(theirs)
            or ours.order != theirs.order
            or theirs.key not in self.entry.keys
        ):
            return False
        if (by := {_by_coordinate(ours), _by_coordinate(theirs)}) <= _COORDINATES:
            return len(by) > 1
        if ours.name == theirs.name and len(ours.arguments) == len(theirs.arguments) == 1:
            (ours,), (theirs,) = ours.arguments, theirs.arguments
            lines = [self.entry.by_own_spelling.get((each.name, 0)) for each in (ours, theirs)]
            return ours.base == theirs.base and all(lines) and lines[0] != lines[1] and not self.entry.source
        are_numbered = ours.index and theirs.index and (ours.index.letter or theirs.index.letter)
        return (
            ours.name != theirs.name
            and not are_numbered
            and not self.entry.source
            and self._have_other_roles(ours, theirs)
        )

    def _mixes_time_and_space(self, ours: Quantity, theirs: Quantity) -> bool:
        """Whether one is a derivative by t and the other by x, in a result that has both."""
        by = {_by_coordinate(each) for each in (ours, theirs) if each.is_derivative}
        in_forms = (
            {_by_coordinate(each) for each in form.used if each.is_derivative} for form in self.entry.patterns[:1]
        )
        return by == {"t", "x"} and any(by <= each for each in in_forms)

    def _have_other_roles(self, *quantities: Quantity) -> bool:
        """Whether they stand in one form, each with a line of its own."""
        one, other = (self.entry.by_own_spelling.get((each.name, each.order)) for each in quantities)
        is_together = any(all(each in pattern.used for each in quantities) for pattern in self.entry.patterns)
        return bool(one and other) and one != other and is_together

    def rank(self, ours: Quantity) -> Rank | None:
        roles = self.roles_of(ours)
        is_entry = ours.is_family or ours.index or ours.arguments
        return roles[0].rank if len(roles) == 1 and not is_entry else None

    def are_peers(self, one: Quantity, other: Quantity) -> bool:
        """Whether two are things of one kind that only custom tells apart, as the sides of a triangle are."""
        first, second = (self.roles_of(each) for each in (one, other))
        are_plain = all(len(each.base) == 1 and all(map(str.isdigit, each.labels)) for each in (one, other))
        are_alike = (a.words & b.words and a.unit == b.unit and not a.rank for a in first for b in second)
        return are_plain and any(are_alike)

    def differ_in_unit(self, ours: Quantity, theirs: Quantity) -> bool:
        """Whether a card's letter is for another kind of thing than the one whose place it has."""
        roles = (self.roles_of(ours), self._said(theirs) or self.customary(theirs))
        own, other = ({letter.unit for letter in each} for each in roles)
        return bool(own and other) and None not in own and own.isdisjoint(other)

    def is_labelled_otherwise(self, subject: Quantity) -> bool:
        """Whether the words before a bare expression call it by the name of another of the entry's left sides."""
        said, is_whole = self._best(self.passage.label)
        is_another = any(not set(said).isdisjoint(self.roles_of(each)) for each in self.entry.subjects)
        return is_whole and is_another and set(said).isdisjoint(self.roles_of(subject))
