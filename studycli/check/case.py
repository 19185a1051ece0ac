"""One link in its place: what stands around it, and what that makes it likely to be."""

from dataclasses import dataclass
from functools import cached_property

from studycli.check import cues
from studycli.check.attempts import Parse
from studycli.check.claims import Finding, stated, unchecked
from studycli.check.cues import Role
from studycli.check.passages import Mention
from studycli.check.scope import Scope, distance, letters
from studycli.latex.notation import ORDERS
from studycli.latex.readings import Reading
from studycli.latex.tree import EMPTY, Node, Op
from studycli.maths.context import Context, head_name
from studycli.maths.conventions import CONSTANTS, DERIVATIVE_MARKS
from studycli.maths.meaning.model import OBJECTIVE
from studycli.maths.names import Ref, letter, reference, references
from studycli.maths.trials.trial import CALCULUS, Link, Trial
from studycli.maths.values.rounding import literal

OPERATORS = (*CALCULUS, Op.SUM, Op.BIG_PRODUCT, Op.BINOMIAL)
# A number is meant as a constant's value if its first decimal is off by one at most.
_NEAR_CONSTANT = 0.11


@dataclass
class Case:
    parse: Parse
    mention: Mention
    scope: Scope
    is_first: bool
    is_last: bool

    @cached_property
    def link(self) -> Link:
        return self.parse(Reading())

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for side in self.link.sides for node in side.walk()]

    @cached_property
    def context(self) -> Context:
        context = self.scope.context(self.mention, list(self.link.sides))
        if self.link.sign not in ORDERS:
            return context
        # An inequality is not verified by assuming one like it.
        return context.keeping(lambda condition: all(map(reference, condition.relation.args)))

    @cached_property
    def role(self) -> Role:
        return Role.PLAIN if self.link.sign == OBJECTIVE else cues.role_of(self.mention)

    @property
    def in_chain(self) -> bool:
        return not (self.is_first and self.is_last)

    @cached_property
    def is_condition(self) -> bool:
        """In "set ∂L/∂w = ... = 0", the condition is the last link and not the first."""
        works_out = not self.is_last and self.link.left.has(*OPERATORS)
        is_range = not self.mention.signs.strip(ORDERS)
        return (self.is_first or is_range) and self.role.is_condition and not works_out

    @property
    def gives_constant(self) -> bool:
        """As `π = 3.14` does, unlike `π = 0.5` for a proportion."""
        written, value = literal(self.link.right), self.link.left.op is Op.SYMBOL and CONSTANTS.get(self.link.left.text)
        return bool(written and value and abs(written.value - round(value, 1)) < _NEAR_CONSTANT)

    @cached_property
    def head(self) -> Ref | None:
        """The name that the link could be defining."""
        name = self.is_first and self.link.sign in ("=", "≈") and head_name(self.link.left)
        if not name or self.gives_constant or EMPTY in name.indices:
            return None
        if self._is_derivative(name) or self._is_solved_for(name):
            return None
        return name

    def _is_derivative(self, name: Ref) -> bool:
        """The f' of a defined f is no new name."""
        stem = name.name.rstrip("".join(DERIVATIVE_MARKS))
        return stem != name.name and any(found.variables for found in self.context.definitions.get(stem, ()))

    def _is_solved_for(self, name: Ref) -> bool:
        """In "let p = 1 - e^x; then x = ...", the x is solved for and not defined."""
        if self.role is not Role.CONCLUDED or name.name in self.context.definitions:
            return False
        used = (
            found for ref in references(self.link.right) for found in self.context.definitions.get(ref.name, ())[:1]
        )
        return any(name in references(f.body) and distance(self.scope.homes[f], self.mention) <= 1 for f in used)

    def is_for_all(self, trial: Trial) -> bool:
        """Whether the text says "for all" of each symbol in the link."""
        named = letters(tree for other in cues.quantified(self.mention) for tree in other.trees if tree)
        own = {letter(name) for name in trial.names}
        return bool(own) and own <= named and not (self.is_condition or trial.has_open_function or trial.has_data)

    def unread_restriction(self) -> str | None:
        return self.scope.unread_restriction(self.mention, list(self.link.sides))

    def homes(self, trial: Trial) -> list[Mention]:
        """Where the definitions that a trial used stand."""
        return [self.scope.homes[found] for found in trial.definitions if found in self.scope.homes]

    def reach(self, trial: Trial) -> int:
        return max((distance(home, self.mention) for home in self.homes(trial)), default=0)

    def undecided(self, reason: str) -> Finding:
        if self.head and self.link.sign == "=":
            return stated("a definition")
        return stated("a condition") if self.is_condition else unchecked(reason)
