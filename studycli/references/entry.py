"""One result to compare with, from the library or from the user's notes."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from studycli.latex.readings import Question
from studycli.maths.context import Rank
from studycli.maths.matching.abstraction import LOG_TO_BASE, ONE_CASE
from studycli.maths.matching.decorated import LOWER_DERIVATIVES, SQUARE_AS_NAME
from studycli.maths.matching.pattern import UPDATE, Pattern, Written, patterns_of
from studycli.maths.matching.quantities import Quantity
from studycli.prose.keywords import content_words, stem, stems_of
from studycli.prose.sentences import Statement
from studycli.prose.text import Prose

# Readings of a reference that are as good as its usual one.
_OTHER_READINGS = (LOG_TO_BASE, SQUARE_AS_NAME, ONE_CASE, LOWER_DERIVATIVES, UPDATE)
_MATRIX, _VECTOR = stems_of("matrix"), stems_of("vector")


@dataclass(frozen=True, eq=False)
class Letter:
    """A role in a result, with the symbols that are customary for it. The result's own is the first."""

    spellings: tuple[Quantity, ...]
    # The keywords of each way to say what it means.
    meanings: tuple[frozenset[str], ...] = ()
    unit: str | None = None
    # The values, 0 or 1, as which right cards often leave it out.
    omitted_as: tuple[int, ...] = ()
    rank: Rank | None = None
    # Its first meaning, in words.
    meaning: str = ""

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*self.meanings)


def rank_in(meaning: str) -> Rank | None:
    """That which the last word of a meaning gives, as in "weight matrix"."""
    head = list(map(stem, content_words(re.split(r",| of | for | with | in | to | that | whose ", meaning)[0])[-1:]))
    return Rank.MATRIX if _MATRIX.intersection(head) else Rank.VECTOR if _VECTOR.intersection(head) else None


@dataclass(frozen=True, eq=False)
class Form:
    """One statement of a result."""

    written: Written
    latex: str
    line: int
    names: frozenset[str] = frozenset()
    picks: Mapping[Question, int] = field(default_factory=dict)
    # The keywords that say when it is the one to use.
    label: frozenset[str] = frozenset()
    # Whether it follows "for", and so says when the other forms on its line hold.
    is_proviso: bool = False

    @cached_property
    def patterns(self) -> list[Pattern]:
        """Its usual reading is the first. There is none if it cannot be read."""
        return list(patterns_of(self.written, self.names, picks=self.picks, only=_OTHER_READINGS))


class Custom(NamedTuple):
    """The units that a letter has in a subject, and its meaning if it nearly always has the same."""

    units: Sequence[str]
    meaning: Sequence[str]


class Entry(ABC):
    title: str
    file: str
    line: int
    # What some common letters stand for elsewhere in its subject.
    customs: Mapping[str, Custom] = MappingProxyType({})
    # Where it stands in the user's notes. None for an entry of the library.
    source: tuple[Prose, Statement] | None = None

    @cached_property
    @abstractmethod
    def forms(self) -> Sequence[Form]: ...

    @cached_property
    @abstractmethod
    def letters(self) -> Sequence[Letter]: ...

    @cached_property
    @abstractmethod
    def vocabulary(self) -> frozenset[str]:
        """The keywords that may stand beside its name and change nothing in it."""

    @cached_property
    @abstractmethod
    def names(self) -> frozenset[str]:
        """Its symbols of several letters, such as `TP`."""

    @cached_property
    def settings(self) -> Sequence[Form]:
        """The formulas that it is about, as the quadratic formula is about `ax² + bx + c = 0`."""
        return ()

    @cached_property
    def titles(self) -> Sequence[frozenset[str]]:
        """The keywords of each of its names."""
        return ()

    @cached_property
    def context(self) -> frozenset[str]:
        """The keywords that suit its main form, whatever else they may suit."""
        return frozenset()

    @cached_property
    def picks(self) -> Mapping[Question, int]:
        """Where its formulas are not read in the usual way."""
        return {}

    @cached_property
    def has_optional_letters(self) -> bool:
        return False

    @cached_property
    def patterns(self) -> list[Pattern]:
        """The usual reading of each form."""
        return [each for form in self.forms for each in form.patterns[:1]]

    @cached_property
    def subjects(self) -> list[Quantity]:
        return [each.subject for each in self.patterns if each.subject]

    @cached_property
    def keys(self) -> frozenset[str]:
        """The keys of all its quantities."""
        return frozenset(each.key for form in self.forms for pattern in form.patterns for each in pattern.used)

    @cached_property
    def by_spelling(self) -> Mapping[tuple[str, int], list[Letter]]:
        """The roles of each name with so many primes."""
        return _by_spelling((each, letter) for letter in self.letters for each in letter.spellings)

    @cached_property
    def by_own_spelling(self) -> Mapping[tuple[str, int], list[Letter]]:
        return _by_spelling((letter.spellings[0], letter) for letter in self.letters)


def _by_spelling(pairs: Iterable[tuple[Quantity, Letter]]) -> dict[tuple[str, int], list[Letter]]:
    table: dict[tuple[str, int], list[Letter]] = {}
    for quantity, letter in pairs:
        is_member = quantity.index and quantity.index.letter
        for name in {quantity.name, quantity.base if is_member else quantity.name}:
            table.setdefault((name, quantity.order), []).append(letter)
    return table
