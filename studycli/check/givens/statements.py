"""The verdict on a visible link in a setting. Where the setting has nothing to say, the usual verdict stands."""

from dataclasses import dataclass, replace
from functools import cached_property

from studycli.check import cues
from studycli.check.claims import Finding, Verdict, stated, unchecked
from studycli.check.givens import outcomes
from studycli.check.givens.expectations import Demand, relation
from studycli.check.givens.outcomes import Outcome, Test, other_reading, outcome
from studycli.check.givens.problems import problem_in
from studycli.check.givens.stage import Stage
from studycli.check.passages import Mention
from studycli.check.sides import Posed, Side
from studycli.latex.notation import COMPARISONS, ORDERS
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op, number
from studycli.maths.context import definition
from studycli.maths.errors import Clash, Undecided, Undefined, Unusable
from studycli.maths.names import reference, references, shown, subjects
from studycli.maths.rounding import literal
from studycli.maths.setting.cases import Case
from studycli.maths.setting.formula import Formula
from studycli.maths.setting.givens import Defined, Solved
from studycli.maths.setting.names import provided

_EVALUATED = COMPARISONS.replace("≡", "") + "∈∉⪰≻"


def read_side(side: Side, reading: Reading) -> Node:
    """With its constraints, if it is a problem."""
    problem, tree = problem_in(side.mention), side.read(reading)
    return problem.constrained(tree) if problem and problem.side == side.index else tree


def is_evaluable(posed: Posed) -> bool:
    trees = posed.left.tree, posed.right.tree
    is_plain = posed.sign in _EVALUATED and not posed.right.mention.statement.modulus
    return is_plain and all(isinstance(tree, Node) and tree.op is not Op.LIST for tree in trees)


@dataclass
class LinkInSetting:
    posed: Posed
    usual: Finding
    stage: Stage
    # Where its setting and definitions are looked up.
    offset: int
    demand: Demand | None
    seeks_repair: bool

    @property
    def mention(self) -> Mention:
        return self.posed.right.mention

    @cached_property
    def test(self) -> Test:
        left, right = self.posed.left, self.posed.right

        def read(reading: Reading) -> Node:
            return Node(
                Op.RELATION,
                (read_side(left, reading), read_side(right, reading)),
                self.posed.sign,
                left.span.join(right.span),
            )

        context = self.stage.context(self.offset, self.mention if self.posed.is_first else None)
        cases = (self.demand.premises, self.demand.alternatives) if self.demand else ()
        return Test(read, self.stage.setting(self.offset), context, *cases)

    @cached_property
    def found(self) -> Outcome:
        return outcome(self.test)

    @cached_property
    def is_definition(self) -> bool:
        """Whether it has the form of one, of a name that the setting does not give."""
        head = self.posed.left.tree
        named = isinstance(head, Node) and self.posed.is_first and self.posed.sign == "=" and definition(head, head)
        right = self.posed.right.tree
        if not named or provided(named.target, self.test.setting):
            return False
        return not (isinstance(right, Node) and any(ref.name == named.target.name for ref in references(right)))

    @property
    def is_new_name(self) -> bool:
        head = self.posed.left.tree
        named = isinstance(head, Node) and definition(head, head)
        return self.is_definition and bool(named and named.target.name not in self.test.context.definitions)

    @property
    def is_simple(self) -> bool:
        trees = (side.tree for side in (self.posed.left, self.posed.right))
        return self.posed.sign in "∈⪰≻" or all(isinstance(t, Node) and (reference(t) or literal(t)) for t in trees)

    @property
    def is_simple_but_for_problem(self) -> bool:
        return any(
            isinstance(side.tree, Node) and bool(subjects(side.tree) or side.tree.op is Op.BRACKET)
            for side in (self.posed.left, self.posed.right)
        )

    @property
    def unknown(self) -> list[str]:
        """Symbols with no value, other than the arguments of a function on the left, which stand for any."""
        head = self.posed.left.tree
        named = definition(head, head) if isinstance(head, Node) else None
        arguments = {shown(ref.name) for tree in (named and named.parameters) or () for ref in references(tree)}
        return [name for name in self.found.formula.unknown if name not in arguments]

    @property
    def is_determined(self) -> bool:
        """Whether the setting does more for it than sample its symbols."""
        formula = self.found.formula
        defined = any(isinstance(given, Defined) and references(given.rule.body) for given in formula.givens)
        is_problem = self.found.statement is not None and self.found.statement.has(Op.OPTIMUM)
        return self.found.is_solved or defined or is_problem or bool(formula.definitions and formula.givens)

    def judge(self) -> Finding | None:
        if self.is_new_name:
            return None
        if self.found.holds:
            return self._holding(self.found)
        if not self.demand and (self.is_definition or not self._is_asserted()):
            return self._not_asserted()
        if not self.found.failed and not isinstance(self.found.error, Clash):
            if not self.demand and self.usual.verdict is Verdict.VERIFIED:
                return None
            return unchecked(str(self.found.error or self._no_case()))
        if self.found.failed and self.found.formula.indices and (finding := self._of_some_cases()):
            return finding
        if other := other_reading(self.test, self.found):
            notes = " and ".join(other.formula.reading.notes)
            return self._holding(other) if other.formula.reading.likely else unchecked(f"it can only hold with {notes}")
        return self._failing()

    def _is_asserted(self) -> bool:
        is_offered = cues.role_of(self.mention).is_condition and (self.posed.is_last or self.is_simple)
        if is_offered or cues.is_denied(self.mention) or self.stage.passages.is_struck_out(self.mention):
            return False
        # The usual verdict may have taken the given matrices for numbers.
        is_overturned = self.usual.verdict is Verdict.VERIFIED and self.found.formula.givens and not self.unknown
        return self.is_determined or bool(is_overturned and self.found.failed)

    def _not_asserted(self) -> Finding | None:
        is_bound = self.is_simple and self.posed.sign in ORDERS and not self.is_determined
        if is_bound and self.found.formula.givens and self.found.failed and not self.unknown:
            is_ever_met = outcome(replace(self.test, premises=[self.test.read(Reading())])).held
            return None if is_ever_met else unchecked("no instance of the setting meets this condition")
        return None

    def _no_case(self) -> str:
        if self.test.alternatives:
            return "no case turned up in which this alternative is needed"
        return "no case turned up that meets its conditions" if self.test.premises else "it is too close to call"

    def _holding(self, found: Outcome) -> Finding | None:
        if found.is_restatement:
            return stated("a definition, restated") if self.usual.verdict is not Verdict.VERIFIED else None
        is_condition = self.is_simple and (cues.role_of(self.mention).is_condition and not self.demand)
        if is_condition or (self.is_simple and not self.is_determined):
            return stated("a condition, which the setting meets")
        if self.usual.verdict is Verdict.VERIFIED and not self.test.premises:
            return self._off_the_optimum(found) or None
        if not (self.demand or self.is_determined or found.formula.givens):
            return None
        return self._off_the_optimum(found) or outcomes.verified(found)

    def _off_the_optimum(self, found: Outcome) -> Finding | None:
        """A formula for a derivative must hold elsewhere too, since at the optimum any multiple of it vanishes."""
        sides = found.resolved.args
        is_formula = sum(side.has(Op.DERIVATIVE) for side in sides) == 1 and number(0) not in sides
        if not (is_formula and found.is_solved and self.posed.sign == "=" and found.sides_vanish):
            return None
        elsewhere = replace(self.test, setting=self.test.setting.displaced)
        moved = outcome(elsewhere, found.formula.reading.again())
        if not moved.failed:
            return None
        repair = outcomes.repair(elsewhere, moved) if self.seeks_repair else None
        return outcomes.refuted(moved, "the sides vanish together at the optimum, but differ away from it", repair)

    def _of_some_cases(self) -> Finding | None:
        """Cards speak in cases, so a statement with an index is not taken to be about all unless that is said."""
        indices = ", ".join(index.text for index in self.found.formula.indices)
        if self.demand or cues.is_for_every_index(self.mention):
            return None
        if self.found.held:
            return stated(f"it holds for some {indices} only; an `expect` comment can say for which")
        return unchecked(f"it holds for no {indices} in the setting; an `expect` comment can say for which it should")

    def _failing(self) -> Finding:
        found, formula = self.found, self.found.formula
        if self.unknown:
            return (
                self.usual
                if self.usual.verdict in (Verdict.VERIFIED, Verdict.REFUTED)
                else unchecked(f"`{self.unknown[0]}` has no value in the setting")
            )
        if isinstance(found.error, Clash):
            reason = f"the shapes do not fit: {found.error}"
            is_own = found.statement is not None and found.statement.span.holds(found.error.place.start)
            if is_own and (found.error.certain or found.error.node.op is Op.RELATION) and not self._doubt():
                return Finding(Verdict.REFUTED, reason, outcomes.assumptions(formula), guilty=found.error.place)
            return unchecked(reason)
        if doubt := self._doubt() or self._unmet_condition(found.failed[0]):
            return unchecked(f"it fails in the setting, but {doubt}")
        reason = "the sides differ" if self.posed.sign == "=" else f"`{self.posed.sign}` does not hold"
        if self.test.alternatives:
            reason = "neither this nor its alternative holds"
        repair = outcomes.repair(self.test, found) if self.seeks_repair else None
        return outcomes.refuted(found, reason + (" at the optimum" if found.is_solved else " in the setting"), repair)

    def _doubt(self) -> str | None:
        formula = self.found.formula
        if formula.guesses:
            return formula.guesses[0]
        if (
            self.posed.sign == "≈"
            and len({case.instance for case in self.found.held + self.found.failed})
            and self.test.setting.is_random
        ):
            return "it is an approximation whose range is not given"
        if self.demand:
            return None
        near = self.stage.neighbours(self.offset)
        if any(cues.supposes(other.sentence) for other in near if other.number <= self.mention.number):
            return "it may be said of a special case; an `expect` comment can say which"
        if not self.found.is_solved and any(self.stage.homes[found] not in near for found in formula.definitions):
            return "it rests on a definition from elsewhere"
        return None

    def _unmet_condition(self, case: Case) -> str | None:
        """A condition or a value on the card that the instance does not meet."""
        for other in self.stage.neighbours(self.offset):
            is_value = other.signs == "=" and all(tree and (reference(tree) or literal(tree)) for tree in other.trees)
            if other is self.mention or not other.signs or not all(other.trees):
                continue
            if is_value or cues.role_of(other).is_condition:
                formula = Formula([relation(other)])
                try:
                    evaluator = formula.at(case.instance)
                    is_own = not (
                        formula.unknown or formula.indices or any(isinstance(g, Solved) for g in formula.givens)
                    )
                    if is_own and evaluator.truth(evaluator.trees[0]) is False:
                        return f"the setting does not meet the condition at line {other.line}"
                except (Undecided, Undefined, Unusable, Clash, OverflowError):
                    continue
        return None
