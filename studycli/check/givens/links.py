"""The verdict on a link in a setting. Where the setting has nothing to say, the usual verdict stands."""

from dataclasses import dataclass, replace
from functools import cached_property

from studycli.check import cues
from studycli.check.claims import Finding, Verdict, stated, unchecked
from studycli.check.givens import outcomes
from studycli.check.givens.doubts import doubt, misreading
from studycli.check.givens.logic import Demand
from studycli.check.givens.outcomes import Outcome, Test, other_reading, outcome
from studycli.check.givens.problems import read_side
from studycli.check.givens.stage import Stage
from studycli.check.passages import Mention
from studycli.check.sides import Posed
from studycli.latex.notation import COMPARISONS, ORDERS
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op, number
from studycli.maths.context import Definition, definition
from studycli.maths.errors import Clash
from studycli.maths.names import reference, references, shown
from studycli.maths.setting.givens import OPTIMAL, Defined
from studycli.maths.setting.keys import provided
from studycli.maths.values.rounding import literal
from studycli.notes.regions import Kind

_EVALUATED = COMPARISONS.replace("≡", "") + "∈∉⪰≻"
_SLIGHT = ("sign", "exponent", "bracket", "transpose")


def _suspect(reason: str) -> Finding:
    """The remark brings it into the default report."""
    return replace(unchecked(reason), remark="if it is meant to hold throughout the setting, it is wrong")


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

    def judge(self) -> Finding | None:
        if self.is_new_name:
            return None
        if self.found.holds:
            return self._holding(self.found)
        if not self.demand and not self._is_about_setting():
            return self._never_met()
        if not self.found.failed and not isinstance(self.found.error, Clash):
            is_settled = self.usual.verdict in (Verdict.VERIFIED, Verdict.REFUTED) or self._is_condition
            return None if is_settled and not self.demand else unchecked(str(self.found.error or self._no_case()))
        is_for_all = self.demand is not None or cues.is_for_every_index(self.mention)
        if self.found.held and not is_for_all and not (self._stands_alone and self._is_plainly_asserted):
            return self._of_some_cases()
        if other := other_reading(self.test, self.found):
            return self._holding(other) if other.formula.reading.likely else outcomes.only_as_read(other)
        return self._failing(is_for_all)

    @property
    def _is_condition(self) -> bool:
        return cues.role_of(self.mention).is_condition and (self.posed.is_last or self.is_simple)

    def _is_about_setting(self) -> bool:
        """Whether its failing there would mean anything."""
        mention, stage = self.mention, self.stage
        is_supposed = cues.role_of(mention) is cues.Role.SUPPOSED or stage.is_in_question(mention)
        if is_supposed or cues.is_denied(mention) or stage.passages.is_struck_out(mention):
            return False
        if (self.defines and not stage.is_restated(mention)) or (self._is_condition and self.is_simple):
            return False
        # The usual verdict may have taken the given matrices for numbers.
        is_overturned = self.usual.verdict is Verdict.VERIFIED and self.found.formula.givens and not self.unknown
        return self.is_determined or bool(is_overturned and self.found.failed)

    def _never_met(self) -> Finding | None:
        """An inequality between sampled symbols that is always the other way round is at odds with the setting."""
        is_sampled = self.found.formula.givens and not self.is_determined and not self.unknown
        if self.posed.sign not in ORDERS or not is_sampled or not self.found.failed or self.usual.is_refuted:
            return None
        is_ever_met = outcome(replace(self.test, premises=[self.test.read(Reading())])).held
        return None if is_ever_met else unchecked("it holds in no instance of the setting")

    def _no_case(self) -> str:
        if self.test.alternatives:
            return "no case turned up in which this alternative is needed"
        return "no case turned up that meets its conditions" if self.test.premises else "it is too close to call"

    def _holding(self, found: Outcome) -> Finding | None:
        is_verified = self.usual.verdict is Verdict.VERIFIED
        if found.is_restatement:
            return None if is_verified else stated("a definition, restated")
        is_condition = cues.role_of(self.mention).is_condition and not self.demand
        if self.is_simple and (is_condition or not self.is_determined):
            return stated("a condition, which the setting meets")
        if finding := self._off_the_optimum(found):
            return finding
        is_news = self.demand or self.is_determined or found.formula.givens
        return outcomes.verified(found) if is_news and (self.test.premises or not is_verified) else None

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

    def _of_some_cases(self) -> Finding:
        """Cards speak in cases. But a wrong sign beside a multiplier, too, leaves a formula true where that is 0."""
        some = f"it holds for some {', '.join(index.text for index in self.found.formula.indices) or 'instances'} only"
        if self.posed.sign == "=" and not self.is_simple and (edit := outcomes.repair(self.test, self.found, _SLIGHT)):
            return _suspect(f"{some}, but for all with {edit[0]}")
        return stated(f"{some}; an `expect` comment can say for which")

    def _failing(self, is_for_all: bool) -> Finding | None:
        found = self.found
        if self.unknown:
            is_settled = self.usual.verdict in (Verdict.VERIFIED, Verdict.REFUTED) or self._is_condition
            return None if is_settled and not self.demand else outcomes.lacks_value(self.unknown[0])
        if isinstance(found.error, Clash):
            return self._doubtful() or outcomes.misshapen(found, found.error)
        # `h(x) = 0` picks out some x, and is a slip only if one edit would make it hold for all.
        sought = None if self.demand else found.one_sided(self.test.setting)
        repair = outcomes.repair(self.test, found) if self.seeks_repair or sought else None
        is_slip = repair is not None and self._could_be_slip
        if sought and not is_slip and any(map(literal, self.sides)):
            return stated(f"a condition on `{sought}`")
        if finding := self._doubtful():
            return finding
        if not (is_for_all or is_slip or (not sought and self._is_plainly_asserted)):
            return _suspect("it fails in the setting, but may be said of something else")
        reason = "the sides differ" if self.posed.sign == "=" else f"`{self.posed.sign}` does not hold"
        reason = "neither this nor its alternative holds" if self.test.alternatives else reason
        return outcomes.refuted(found, f"{reason} {'at the optimum' if found.is_solved else 'in the setting'}", repair)

    def _doubtful(self) -> Finding | None:
        is_demanded = self.demand is not None
        reason = misreading(self.found, self.mention) or doubt(
            self.found, self.stage, self.mention, self.offset, is_demanded
        )
        return _suspect(f"it fails in the setting, but {reason}") if reason else None

    @property
    def _could_be_slip(self) -> bool:
        """Any value is a slip away from another, and an inequality that picks out no index is one from its reverse."""
        is_worked = all(map(references, self.sides)) or number(0) in self.sides
        return is_worked and not self.is_simple and not (self.found.formula.indices and self.posed.sign in ORDERS)

    @property
    def _stands_alone(self) -> bool:
        relations = sum(bool(other.signs) for other in self.mention.sentence.mentions)
        return relations == 1 or self.mention.region.kind is Kind.DISPLAY

    @property
    def _is_plainly_asserted(self) -> bool:
        """Whether it rewrites a function, is displayed on a card, has no other scene, or gives an example's optimum."""
        head = definition(*self.sides)
        if self.found.formula.indices or self._is_condition:
            return False
        if head and head.parameters and self.posed.is_first:
            return True
        if self.test.setting.is_random:
            is_answer = self.mention.card is not None and self.mention.region.kind is Kind.DISPLAY
            return (is_answer or cues.sets_no_scene(self.mention)) and not self.is_simple
        return cues.sets_no_scene(self.mention) or any(OPTIMAL in ref.name for ref in references(self.sides[0]))
