"""What is known of any link, whether or not comments give it a setting."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from studycli.checker.scope import Scope
from studycli.latex.parser import LATER_TERMS
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op
from studycli.maths.context import Context
from studycli.maths.names import refs_in
from studycli.maths.operators.logic import OBJECTIVE
from studycli.maths.trial import Link
from studycli.maths.worlds.outcome import Outcome, Status
from studycli.maths.worlds.world import World
from studycli.prose.roles import Role, is_denied, role_of
from studycli.prose.sentences import Side, Statement


@dataclass
class PlacedLink(ABC):
    """Two sides and their sign, and where they stand in their chain. It is judged in the context of `statement`."""

    left: Side
    sign: str
    right: Side
    is_first: bool
    is_last: bool
    statement: Statement
    scope: Scope

    @property
    @abstractmethod
    def world(self) -> World: ...

    @cached_property
    @abstractmethod
    def context(self) -> Context: ...

    @abstractmethod
    def read(self, reading: Reading) -> Link: ...

    @cached_property
    @abstractmethod
    def tried(self) -> list[Outcome]:
        """Its tests under the likely readings, as far as one that holds. The usual reading is first."""

    @abstractmethod
    def failures(self) -> Iterator[Outcome]:
        """The outcomes in which to look for grounds to refute it."""

    @cached_property
    def link(self) -> Link:
        return self.read(Reading())

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for side in self.link.sides for node in side.walk()]

    @cached_property
    def factor_pairs(self) -> list[tuple[Node, Node]]:
        """Each two factors that stand side by side."""
        return [pair for node in self.nodes if node.op is Op.PRODUCT for pair in pairwise(node.args)]

    @property
    def held(self) -> Outcome | None:
        return next((each for each in self.tried if each.holds), None)

    @cached_property
    def failed(self) -> list[Outcome]:
        return [each for each in self.tried if each.is_evaluated and each.failed]

    @cached_property
    def role(self) -> Role:
        return Role.PLAIN if self.sign == OBJECTIVE else role_of(self.statement)

    @property
    def in_chain(self) -> bool:
        return not (self.is_first and self.is_last)

    @property
    def is_shown_as_false(self) -> bool:
        return is_denied(self.statement) or self.scope.prose.is_struck_out(self.statement)

    def read_for_test(self, reading: Reading) -> Link:
        return self.read(reading)

    @cached_property
    def other_reading(self) -> Outcome | None:
        """The first test under any reading in which it is not false, or in which its shapes do not clash."""
        is_clash = not any(each.is_evaluated or each.failed for each in self.tried)
        for other in self.world.tests(
            self.read_for_test, self.context, self.world.cautious_readings, False, self.tried
        ):
            fits = is_clash and other.status in (Status.FAILS, Status.MIXED, Status.UNRELATED)
            is_spared = other.reading.picks and (other.status in (Status.HOLDS, Status.ROUGHLY) or fits)
            if is_spared and not self._overreaches(other):
                return other
        return None

    @property
    def held_as_also_read(self) -> Outcome | None:
        other = self.other_reading
        return other if other and other.holds and other.reading.likely else None

    def _overreaches(self, other: Outcome) -> bool:
        """Whether a sum is read too wide. People write `Σ 2i - 1` for Σ (2i - 1), but not `= Σ x_i² - m²` for n m²."""
        is_wide, right = any(kind is LATER_TERMS for kind, _ in other.reading.picks), self.link.right
        is_on_the_right = other.link is not None and other.link.left == self.link.left
        return is_wide and is_on_the_right and bool(refs_in(right.args[-1] if right.args else right))
