"""The verdict on one link. Verifying needs no cue; refuting needs evidence, and no excuse."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from studycli.check import cues, evidence, findings
from studycli.check.attempts import Attempt, Parse, attempt, attempts
from studycli.check.claims import Finding, Verdict, stated, unchecked
from studycli.check.cues import Role
from studycli.check.evidence import Standing
from studycli.check.excuses import excuse
from studycli.check.passages import Mention
from studycli.check.scope import ADJACENT, NEAR, WITHIN_REACH, Scope, distance, letters
from studycli.latex.notation import ORDERS
from studycli.latex.parser import FIRST_TERM
from studycli.latex.readings import Reading
from studycli.latex.tree import EMPTY, Op
from studycli.maths import points
from studycli.maths.arithmetic import NOT_REAL
from studycli.maths.calculus import DIVERGES
from studycli.maths.calls import GROWTH
from studycli.maths.context import Condition, Context, definition
from studycli.maths.conventions import ORIGIN, SPECIAL_FUNCTIONS
from studycli.maths.errors import Clash, Undecided, Undefined
from studycli.maths.names import Ref, letter, reference, references, wholes
from studycli.maths.repair import Repair, find_repair
from studycli.maths.resolve import UNEXPANDED
from studycli.maths.rounding import literal, rounded_literals
from studycli.maths.testing import Result, Status
from studycli.maths.trial import CALCULUS, OBJECTIVE, Agreement, Link, Trial

_REVERSED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}
_NOT_ASSERTED = "a condition or an equation to solve: nothing shows that it is meant to hold for all values"


@dataclass
class Judge:
    parse: Parse
    mention: Mention
    standing: Standing
    scope: Scope

    @cached_property
    def link(self) -> Link:
        return self.parse(Reading())

    @cached_property
    def context(self) -> Context:
        context = self.scope.context(self.mention, list(self.link.sides))
        # An inequality that merely repeats a condition is no finding.
        repeats = [c for c in context.conditions if not all(map(reference, c.relation.args)) or self._is_simple]
        conditions = [c for c in context.conditions if c not in repeats or self.link.sign not in ORDERS]
        return replace(context, conditions=tuple(conditions))

    @property
    def _is_simple(self) -> bool:
        return all(reference(side) or literal(side) or side.op is Op.LIST for side in self.link.sides)

    def verdict(self) -> Finding:
        if settled := self._at_a_glance():
            return settled
        if self.standing.could_define and self._head_is_derived():
            self.standing = replace(self.standing, could_define=False)
        if self.standing.could_define and (self.standing.role is Role.GIVEN or self._head_is_new()):
            return self._new_definition()
        tried = []
        for each in self._attempts():
            if each.result and each.status is Status.HOLDS:
                return self._holds(each.result)
            tried.append(each)
        tried.sort(key=lambda each: not any(each.context.definitions.values()))
        finding = self._refutation(tried)
        if finding.verdict is Verdict.REFUTED:
            return self._unless_excused(finding, tried)
        return self._consequence(tried) or finding

    def _at_a_glance(self) -> Finding | None:
        left, right = self.link.sides
        if left == right and self.link.sign != OBJECTIVE:
            return stated("the sides are the same")
        if left.op is Op.LIST or right.op is Op.LIST:
            return stated("a list of values")
        if self.link.sign in ORDERS + "≠" and self.standing.is_condition and references(left) + references(right):
            return stated("a condition")
        if self._is_simple and not all(map(literal, self.link.sides)) and not self._is_constant():
            return stated("a condition" if self.link.sign in ORDERS else "an assignment")
        return None

    def _head_is_new(self) -> bool:
        name = references(self.link.left)[0].name
        is_known = name in SPECIAL_FUNCTIONS or (
            name in ("e", "π") and not references(self.link.right)[:1] == references(self.link.left)
        )
        is_entry = any(whole in self.context.definitions for whole in wholes(name)[1:])
        return (
            name not in self.context.definitions
            and not (is_known or is_entry)
            and name not in map(_name, references(self.link.right))
        )

    def _new_definition(self) -> Finding:
        """There is nothing to compare it with, but declared shapes must fit, and it may follow from a premise."""
        if self.link.sign != "=":
            return stated("a definition" if self.link.sign == "≡" else "an approximation")
        has_matrix = any(self.context.declared(ref).sizes[1:] for ref in references(self.link.right))
        if has_matrix and self.link.right.has(Op.PRODUCT):
            own = attempt(
                lambda reading: replace(link := self.parse(reading), left=link.right), self.context, patience=1
            )
            if (
                isinstance(own.outcome, Clash)
                and (finding := self._misshapen(own, own.outcome)).verdict is Verdict.REFUTED
            ):
                return self._unless_excused(finding, [own])
        return stated("a definition")

    def _head_is_derived(self) -> bool:
        """The f' of a defined f, or a slice of a matrix, is no new name."""
        head = definition(self.link.left, self.link.left)
        assert head is not None
        stem = head.target.name.rstrip("′\u0307\u0308")
        functions = [found for found in self.context.definitions.get(stem, ()) if found.parameters]
        return EMPTY in head.target.indices or (stem != head.target.name and bool(functions))

    def _is_constant(self) -> bool:
        return (
            self.link.left.text in ("π", "e")
            and literal(self.link.right) is not None
            and self.link.right.size == 1
            and "." in self.link.right.text
        )

    def _attempts(self) -> Iterator[Attempt]:
        """The usual reading, with definitions and without, and then the others that are likely."""
        others = attempts(self.parse, self.context, likely_only=True)
        usual = next(others)
        if any(kind is UNEXPANDED for kind, _ in usual.reading.asked) and not self.standing.could_define:
            # What holds without the definitions is verified outright, so that goes first.
            yield attempt(self.parse, self.context.without_definitions(), patience=1)
        yield usual
        left, right = evidence.symbols(usual.result.trial) if usual.result else (frozenset(), frozenset())
        if (
            len(left ^ right) <= (3 if usual.result and usual.result.trial.definitions else 2)
            and not usual.is_over_budget
        ):
            yield from others

    def _holds(self, result: Result) -> Finding:
        trial, link = result.trial, self.link
        own = [found for found in trial.definitions if found.origin != ORIGIN]
        heads = [definition(side, side) for side in link.sides]
        if (
            trial.definitions
            and any(heads)
            and trial.is_rewording
            and not (trial.is_closed and all(not reference(s) for s in link.sides))
        ):
            return stated("a definition, restated")
        has_open_function = any(slot.is_function for slot in trial.model.slots)
        if self.standing.is_condition and self.standing.role is not Role.GIVEN and (own or has_open_function):
            if has_open_function or not link.left.has(*CALCULUS):
                return stated("a condition")
        if link.sign == OBJECTIVE and trial.is_rewording:
            return stated("an objective, repeated")
        is_reordering = sorted(node.text for node in link.left.walk()) == sorted(
            node.text for node in link.right.walk()
        )
        capitals = [
            s for s in trial.model.slots if letter(s.name).isupper() and s.declared.rank is None and not s.is_function
        ]
        if is_reordering and len(capitals) > 1 and trial.is_rewording and not any(trial.model.ranks.values()):
            return stated("true of numbers, but its capitals may be matrices")
        if link.sign == "≈" and not trial.is_closed and not rounded_literals(link.left) + rounded_literals(link.right):
            exact = attempt(lambda reading: replace(self.parse(reading), sign="="), trial.context, trial.reading)
            if exact.status is not Status.HOLDS:
                return unchecked("an approximation whose range is not given")
        if link.sign in ORDERS + "≠" and not trial.is_closed:
            left, right = evidence.symbols(trial)
            restricted = any(slot.declared.low or slot.declared.high or slot.is_integer for slot in trial.model.slots)
            is_bound = not (left & right) and ((restricted and not self.standing.in_chain) or any(heads))
            if link.sign == "≠" or (has_open_function and not evidence.same_unknowns(trial)) or is_bound:
                return stated("a condition")
        return findings.verified(result)

    def _refutation(self, tried: list[Attempt]) -> Finding:
        if over := next((each for each in tried if each.is_over_budget), None):
            return self._undecided(str(over.outcome))
        usual, evaluated = tried[0], [each for each in tried if each.result]
        if isinstance(usual.outcome, Clash) and not evaluated:
            return self._misshapen(usual, usual.outcome)
        if not evaluated:
            reason = str(usual.outcome)
            return stated(reason) if reason == GROWTH else self._undecided(reason)
        # The usual reading, with definitions and without, and with an index left outside its sum.
        others = [each for each in evaluated[1:] if {kind for kind, _ in each.reading.picks} <= {FIRST_TERM}]
        for each in [evaluated[0], *others]:
            assert each.result is not None
            if each.status is Status.UNRELATED or (
                each.status is not Status.ROUGHLY and not self._is_worth_pursuing(each.result.trial)
            ):
                continue
            each = attempt(self.parse, each.context, Reading(dict(each.reading.picks)))
            if each.result is None or each.status is Status.HOLDS:
                continue
            if each.status is Status.ROUGHLY:
                return unchecked(each.result.detail)
            if each.status is Status.MIXED and (assumption := _missing_assumption(each.result)):
                return self._undecided(f"holds only for some values, such as {assumption}; say so if that is meant")
            if finding := self._false(each):
                return finding
        result = evaluated[0].result
        assert result is not None
        return self._undecided(result.detail) if result.status is Status.UNDEFINED else self._not_asserted(result)

    def _is_worth_pursuing(self, trial: Trial) -> bool:
        if self.standing.is_condition and not trial.is_closed:
            return False
        # A definition of p(y | x) or E[X] is a fact about one use, and no rule for all the others.
        if self.standing.could_define and self.standing.role is not Role.CONCLUDED and not trial.is_closed:
            return False
        rests_on_open = trial.definitions and evidence.has_open_function(trial) and Op.DERIVATIVE not in trial.ops
        return self._reach(trial) <= WITHIN_REACH and not rests_on_open and evidence.could_be_near_miss(trial)

    def _undecided(self, reason: str) -> Finding:
        if self.standing.could_define and self.link.sign == "=":
            return stated("a definition")
        return stated("a condition") if self.standing.is_condition else unchecked(reason)

    def _not_asserted(self, result: Result) -> Finding:
        trial = result.trial
        if self.link.sign == "≈":
            return unchecked("an approximation whose range is not given")
        if self.link.sign == OBJECTIVE:
            return unchecked("it is not the earlier objective rewritten; it may rest on a constraint")
        is_step = not self.standing.is_first and not literal(self.link.right) and not reference(self.link.right)
        if any(slot.is_function for slot in trial.model.slots) and not literal(self.link.right):
            return self._undecided("it depends on a function or operator that the notes do not define")
        if is_step or trial.is_closed:
            return self._undecided("it does not hold for all values; it may rest on something said elsewhere")
        return stated("a definition" if self.standing.could_define else _NOT_ASSERTED)

    def _reach(self, trial: Trial) -> int:
        """How far away the furthest definition used is."""
        homes = (self.scope.homes[found] for found in trial.definitions if found in self.scope.homes)
        return max((distance(home, self.mention) for home in homes), default=0)

    def _false(self, tried: Attempt) -> Finding | None:
        result, link, standing = tried.result, tried.link, self.standing
        assert result is not None and link is not None
        trial, reach = result.trial, self._reach(result.trial)
        if result.status is Status.UNDEFINED:
            return self._undefined(tried, result) if reach <= ADJACENT else None
        if link.sign in ORDERS + "≠" and not trial.is_closed:
            return self._reversed(tried) if link.sign in ORDERS and not trial.definitions else None
        redefines = standing.could_define and not (
            standing.role is Role.CONCLUDED and reach <= NEAR and self._head_is_defined(trial)
        )
        if redefines and not self._is_constant():
            return None
        names_value = any(found.parameters is None and literal(found.body) for found in trial.definitions)
        is_supposed = any(
            cues.role_of(self.scope.homes[found]) is Role.SUPPOSED
            for found in trial.definitions
            if found in self.scope.homes
        )
        is_close = reach <= (0 if names_value and standing.role is not Role.CONCLUDED else ADJACENT)
        # "If P(0) = 0 then Q(0) = 1" rests on more than the definition of Q.
        is_close &= (
            is_supposed
            or not trial.definitions
            or not any(
                cues.role_of(other) is Role.SUPPOSED and "=" in other.signs for other in self.mention.sentence.mentions
            )
        )
        is_recurrence = bool(trial.definitions) and trial.definitions[0].target in references(link.right)
        sign = None
        if (
            result.status is Status.FAILS
            and is_close
            and (not standing.could_define or is_recurrence or self._is_constant())
        ):
            sign = evidence.structural(result, standing)
        if not sign and (standing.is_condition or (trial.is_closed and not (trial.resolver.guesses and is_close))):
            return None
        if link.sign == "≈" and not sign and not rounded_literals(link.left) + rounded_literals(link.right):
            return None
        is_number = (
            trial.is_closed and any(map(literal, link.sides)) and not trial.definitions and not trial.resolver.guesses
        )
        repair = (
            None
            if is_number
            else find_repair(
                link, tried.context, tried.reading, result, lambda found: bool(sign) or self._is_near_miss(found, trial)
            )
        )
        if not sign and not self._is_near_miss(repair, trial):
            return None
        return self._confirmed(result, repair)

    def _head_is_defined(self, trial: Trial) -> bool:
        return bool(trial.definitions) and trial.definitions[0].target.name == references(self.link.left)[0].name

    def _is_near_miss(self, repair: Repair | None, trial: Trial) -> bool:
        if repair is None:
            return False
        left, right = evidence.symbols(trial)
        if self.link.sign == OBJECTIVE:
            alters = repair.slip.kind in ("term", "lost term", "lost factor", "symbol", "exponent") or (
                repair.slip.old in self.link.sides and repair.slip.kind == "factor"
            )
            return left == right and not alters and not cues.changes_the_problem(self.mention)
        return evidence.is_near_miss(repair, trial)

    def _confirmed(self, result: Result, repair: Repair | None) -> Finding | None:
        for rough in result.failed[:2]:
            try:
                sample = result.trial.confirm_with_fresh_budget(rough)
            except (Undecided, Undefined):
                continue
            if sample.agreement is Agreement.FAILS:
                return findings.refuted(result, sample, repair)
        return None

    def _undefined(self, tried: Attempt, result: Result) -> Finding | None:
        """A side that has no value anywhere is a slip, if one edit turns the link into an identity."""
        assert tried.link is not None
        left, right = evidence.symbols(result.trial)
        is_sure = result.detail == DIVERGES or (result.detail == NOT_REAL and self.standing.in_chain and bool(left))
        says_so = Op.INFINITY in (side.op for side in tried.link.sides)
        if (
            not is_sure
            or says_so
            or self.standing.is_condition
            or left != right
            or result.held
            or tried.link.sign != "="
        ):
            return None
        repair = find_repair(
            tried.link, tried.context, tried.reading, None, _is_identity, ("sign", "index", "symbol", "exponent")
        )
        if repair is None or repair.is_rewording:
            return None
        return Finding(
            Verdict.REFUTED, result.detail, repair=f"holds with {repair.slip.describe()}", guilty=repair.slip.old.span
        )

    def _reversed(self, tried: Attempt) -> Finding | None:
        """An inequality is a slip if it is always the other way round, or is a step that no positive values bear out."""
        result, link = tried.result, tried.link
        assert result is not None and link is not None
        left, right = evidence.symbols(result.trial)
        if self.standing.is_condition or not left or left != right or not evidence.same_unknowns(result.trial):
            return None
        other_way = attempt(lambda _: replace(link, sign=_REVERSED[link.sign]), tried.context)
        if other_way.status is Status.HOLDS and (finding := self._confirmed(result, None)):
            return replace(finding, repair=f"holds with `{_REVERSED[link.sign]}` in place of `{link.sign}`")
        is_step = (
            self.standing.in_chain
            and not evidence.has_data(result.trial)
            and not evidence.has_open_function(result.trial)
            and not result.trial.resolver.guesses
        )
        fails_if_positive = len(result.failed) >= 3 and all(sample.point.regime.negative for sample in result.held)
        return self._confirmed(result, None) if is_step and fails_if_positive else None

    def _misshapen(self, tried: Attempt, clash: Clash) -> Finding:
        link = tried.link
        assert link is not None
        is_own = any(side.span.holds(clash.node.span.start) for side in link.sides) or clash.node.op is Op.RELATION
        is_sure = clash.certain and is_own and (clash.declared or link.sign == OBJECTIVE)
        repair = None
        is_alike = clash.certain or len(letters([link.left]) ^ letters([link.right])) <= (
            3 if link.left.size < 12 else 1
        )
        if (
            is_own
            and is_alike
            and not self.standing.could_define
            and not self.standing.is_condition
            and link.left != link.right
        ):
            repair = find_repair(
                link,
                tried.context,
                tried.reading,
                None,
                _is_identity,
                ("transpose", "order", "symbol") if link.left.has(Op.MATRIX) else ("transpose", "order"),
            )
        if is_sure or (repair and (clash.certain or not repair.is_rewording)):
            return findings.misshapen(clash, link, repair)
        return self._undecided(f"the shapes do not fit as they were read: {clash}")

    def _unless_excused(self, finding: Finding, tried: list[Attempt]) -> Finding:
        following = self.scope.passages.sentences[self.mention.sentence.number + 1 :][:1]
        if cues.is_denied(self.mention, next(iter(following), None)) or self.scope.passages.is_struck_out(self.mention):
            return stated("asked about, or shown as a mistake; it does not hold")
        for other in attempts(self.parse, self.context, likely_only=False):
            if other.status is Status.HOLDS and other.reading.likely and other.result:
                return self._holds(other.result)
            fits = (
                other.result
                and finding.sides is None
                and other.status is not Status.UNDEFINED
                and isinstance(tried[0].outcome, Clash)
            )
            if other.reading.picks and (other.status in (Status.HOLDS, Status.ROUGHLY) or fits):
                return unchecked(f"it can only hold with {' and '.join(other.reading.notes)}")
        reason = excuse(self.parse, self.context, self.mention, self.scope, tried)
        if reason is None:
            return finding
        return self._consequence(tried) or unchecked(reason)

    def _premises(self) -> list[Condition]:
        """The equations that the link is said to follow from."""
        if self.standing.role is not Role.CONCLUDED or not self.standing.is_first or self.link.sign != "=":
            return []
        own = letters(
            [*self.link.sides, *(found.body for named in self.context.definitions.values() for found in named[:1])]
        )
        return [
            equation
            for facts in self.scope.around(self.mention, ADJACENT)
            if cues.role_of(facts.mention) in (Role.GIVEN, Role.SUPPOSED, Role.RECALLED)
            or facts.mention.number == self.mention.number - 1
            for equation in facts.equations
            if len(letters([equation.relation]) & own) >= max(1, len(letters([equation.relation])) - 1)
        ][:3]

    def _consequence(self, tried: list[Attempt]) -> Finding | None:
        """Judge "suppose A; then B" at points where A holds."""
        premises = self._premises()
        if not premises or not any(each.result for each in tried):
            return None
        assumed = attempt(self.parse, self.context.assuming(*premises), patience=2)
        result = assumed.result
        if result is None or len(result.trial.premises) <= len(self.context.conditions):
            return None
        if result.status is Status.HOLDS:
            repeats = any(set(premise.relation.args) == set(self.link.sides) for premise in premises)
            return stated("a condition, repeated") if repeats else findings.verified(result)
        left, right = evidence.symbols(result.trial)
        if result.status is not Status.FAILS or len(left | right) < 3 or self._reach(result.trial) > ADJACENT:
            return None
        repair = find_repair(self.link, assumed.context, assumed.reading, result, _is_identity)
        if repair is None or repair.is_rewording or "term" in repair.slip.kind:
            return None
        mended = repair.result.trial.link.sides
        if any(
            set(premise.relation.args) & set(mended) for premise in premises if self.link.left in premise.relation.args
        ):
            return None
        finding = self._confirmed(result, repair)
        if (
            finding is None
            or cues.is_denied(self.mention, None)
            or self.scope.setting(self.mention, list(self.link.sides))
        ):
            return None
        return finding


def _is_identity(repair: Repair) -> bool:
    return not repair.is_rewording


def _name(ref: Ref) -> str:
    return ref.name


def _missing_assumption(result: Result) -> str | None:
    """The range in which a link holds, if it holds in one. Whole numbers are no such excuse."""
    if result.trial.link.sign in ORDERS:
        return None
    for regime in (points.POSITIVE, points.SMALL, points.LARGE, points.NEGATIVE):
        held = any(sample.point.regime is regime for sample in result.held)
        counts = any(slot.is_integer for slot in result.trial.model.slots)
        all_positive = not any(sample.point.regime.negative == 0 for sample in result.failed)
        if held and (all_positive or not counts):
            return f"when its symbols are {regime.name}"
    return None if any(slot.is_integer for slot in result.trial.model.slots) else "those of one sign"
