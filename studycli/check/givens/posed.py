"""One link in its setting: what came of testing it there, and what kind of statement it is."""

from dataclasses import dataclass
from functools import cached_property

from studycli.check import cues
from studycli.check.claims import Finding
from studycli.check.givens.logic import Demand
from studycli.check.givens.outcomes import Outcome, Test, outcome, repair
from studycli.check.givens.problems import read_side
from studycli.check.givens.stage import Stage
from studycli.check.passages import Mention
from studycli.check.sides import Posed
from studycli.latex.notation import COMPARISONS
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op
from studycli.maths.context import Definition, definition
from studycli.maths.names import reference, references, shown
from studycli.maths.setting.givens import Defined
from studycli.maths.setting.keys import provided
from studycli.maths.values.rounding import literal
from studycli.source import Span

_EVALUATED = COMPARISONS.replace("≡", "") + "∈∉⪰≻"


def is_evaluable(posed: Posed) -> bool:
    trees = posed.left.tree, posed.right.tree
    is_plain = posed.sign in _EVALUATED and not posed.right.mention.statement.modulus
    return is_plain and all(isinstance(tree, Node) and tree.op is not Op.LIST for tree in trees)


@dataclass
class LinkInSetting:
    """The link must be evaluable."""

    posed: Posed
    usual: Finding
    stage: Stage
    # Where its setting and definitions are looked up.
    offset: int
    demand: Demand | None
    # Whether to look for a repair even where the verdict does not turn on one.
    seeks_repair: bool

    @property
    def mention(self) -> Mention:
        return self.posed.right.mention

    @cached_property
    def sides(self) -> tuple[Node, Node]:
        return self.posed.left.read(Reading()), self.posed.right.read(Reading())

    @cached_property
    def test(self) -> Test:
        left, right = self.posed.left, self.posed.right

        def read(reading: Reading) -> Node:
            sides = read_side(left, reading), read_side(right, reading)
            return Node(Op.RELATION, sides, self.posed.sign, left.span.join(right.span))

        context = self.stage.context(self.offset, self.mention if self.posed.is_first else None)
        cases = (self.demand.premises, self.demand.alternatives) if self.demand else ()
        return Test(read, self.stage.setting(self.offset), context, *cases)

    @cached_property
    def found(self) -> Outcome:
        return outcome(self.test)

    @cached_property
    def defines(self) -> Definition | None:
        """What it has the form of a definition of, unless the setting gives that name."""
        named = definition(*self.sides) if self.posed.is_first and self.posed.sign == "=" else None
        return None if not named or named.is_recurrence or provided(named.target, self.test.setting) else named

    @property
    def is_new_name(self) -> bool:
        return self.defines is not None and self.defines.target.name not in self.test.context.definitions

    @property
    def is_simple(self) -> bool:
        """Whether it only bounds, declares or assigns a symbol."""
        sides = self.sides[:1] if self.posed.sign in "∈⪰≻" else self.sides
        return all(reference(side) or literal(side) for side in sides)

    @property
    def unknown(self) -> list[str]:
        """Symbols with no value, other than the arguments of a function on the left, which stand for any."""
        head = definition(*self.sides)
        arguments = {shown(ref.name) for tree in (head and head.parameters) or () for ref in references(tree)}
        return [name for name in self.found.formula.unknown if name not in arguments]

    @property
    def is_determined(self) -> bool:
        """Whether the setting does more for it than sample its symbols."""
        formula = self.found.formula
        is_defined = any(isinstance(given, Defined) and references(given.rule.body) for given in formula.givens)
        is_problem = any(side.has(Op.OPTIMUM) for side in self.sides)
        return self.found.is_solved or is_defined or is_problem or bool(formula.definitions and formula.givens)

    @property
    def is_condition(self) -> bool:
        return cues.role_of(self.mention).is_condition and (self.posed.is_last or self.is_simple)

    @cached_property
    def sought(self) -> str | None:
        """The symbol whose values it may be meant to pick out."""
        return None if self.demand else self.found.one_sided(self.test.setting)

    @cached_property
    def repair(self) -> tuple[str, Span] | None:
        return repair(self.test, self.found) if self.seeks_repair or self.sought else None
