"""Links that are tested in a context of their own: within a subject, or as the answer to a task."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from studycli.checker.links.placed import PlacedLink
from studycli.latex.readings import Reading
from studycli.maths.context import Context, Subject
from studycli.maths.premises import Premises
from studycli.maths.subjects.series import Series
from studycli.maths.trial import Link
from studycli.maths.worlds.outcome import Outcome
from studycli.maths.worlds.plain import PLAIN, PlainWorld
from studycli.maths.worlds.world import World

# How many other readings to try in the hope of verifying.
_HOPEFUL_READINGS = 3
# What each sign asks for once its sides have values.
SIGNS = {"≡": "=", "∼": "=", "⊂": "⊆", "⊃": "⊇"}


class _CardWorld(PlainWorld):
    """An expectation takes a hundred steps or more, so a card is given longer to find its repair."""

    repair_work = 5 * PlainWorld.repair_work


_ON_CARDS = _CardWorld()


@dataclass
class LinkInContext(PlacedLink):
    known: Context

    @property
    def world(self) -> World:
        return _ON_CARDS if self.statement.card else PLAIN

    @cached_property
    def context(self) -> Context:
        return self.known

    def read(self, reading: Reading) -> Link:
        return Link(self.left.read(reading), SIGNS.get(self.sign, self.sign), self.right.read(reading))

    @cached_property
    def tried(self) -> list[Outcome]:
        tried = []
        for each in PLAIN.tests(self.read, self.context, _HOPEFUL_READINGS, likely_only=True):
            tried.append(each)
            if each.holds or not tried[0].is_evaluated:
                break
        return tried

    def failures(self) -> Iterator[Outcome]:
        if self.tried[0].is_evaluated and self.tried[0].failed:
            yield PLAIN.test(self.read, self.context)


class LinkOfAnswer(LinkInContext):
    """An answer put into its question. That it is asserted is not in doubt."""


@dataclass
class LinkInSubject(LinkInContext):
    """It is judged by the laws of probability, sets or another subject. Those may not decide it."""

    # Whether it is the answer to a task, and whether its words make it a condition or a question.
    is_answer: bool
    is_condition: bool

    @property
    def premises(self) -> Premises:
        return self.known.premises

    def read(self, reading: Reading) -> Link:
        link = super().read(reading)
        # What is cut down to its first terms is no longer approximate.
        return replace(link, sign="=") if isinstance(self.known.subject, Series) else link

    @property
    def subject(self) -> Subject:
        assert self.known.subject
        return self.known.subject

    def assuming(self, subject: Subject) -> Context:
        return replace(self.known, subject=None).within(subject)
