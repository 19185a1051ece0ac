"""A link to which no comment gives a setting."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from studycli.checker.links.placed import PlacedLink
from studycli.latex.notation import ORDERS
from studycli.latex.parser import FIRST_TERM, parse
from studycli.latex.readings import Reading
from studycli.latex.tree import BIG, CALCULUS, EMPTY, Node, Op
from studycli.maths.context import Condition, Context, head_name
from studycli.maths.conventions import CONSTANTS, DERIVATIVE_MARKS, SPECIAL_FUNCTIONS
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.names import INDEX_SYMBOLS, Ref, letter, letters_in, ref_of, refs_in, wholes
from studycli.maths.numbers.budget import Budget
from studycli.maths.numbers.decimals import literal
from studycli.maths.operators.logic import OBJECTIVE
from studycli.maths.trial import Link, Trial
from studycli.maths.worlds.outcome import Outcome, Status
from studycli.maths.worlds.plain import PLAIN, tested
from studycli.maths.worlds.world import WORK_PER_READING, World
from studycli.prose.facts import ADJACENT, NEAR, WITHIN_REACH, distance
from studycli.prose.roles import Role, quantified, role_of
from studycli.prose.sentences import Statement

# A link with one of these in it works something out.
WORKING = (*CALCULUS, *BIG, Op.BINOMIAL)
# How many other readings to try in the hope of verifying.
HOPEFUL_READINGS = 3
MAX_PREMISES = 3
# A number is meant as a constant's value if its first decimal is off by one at most.
_NEAR_CONSTANT = 0.11


class PlainLink(PlacedLink):
    """A link with no `given` comment in force, so that only the visible text says what its symbols are."""

    @property
    def world(self) -> World:
        return PLAIN

    def read(self, reading: Reading) -> Link:
        modulus = None if self.sign == OBJECTIVE else self.right.statement.chain.modulus
        sign = ("≡" if modulus else "=") if self.sign in "=≡" else self.sign
        return Link(self.left.read(reading), sign, self.right.read(reading), parse(modulus) if modulus else None)

    def read_for_test(self, reading: Reading) -> Link:
        """The link itself or, if it defines a new name, its right side alone, whose declared shapes must fit."""
        link = self.read(reading)
        return replace(link, left=link.right) if self.defines_anew else link

    @cached_property
    def context(self) -> Context:
        context = self.scope.context(self.statement, list(self.link.sides))
        if self.link.sign not in ORDERS:
            return context
        # An inequality is not verified by assuming one like it.
        context = context.keeping(lambda condition: all(map(ref_of, condition.relation.args)))
        return context.assuming(*self._limits_in_order())

    def _limits_in_order(self) -> Iterator[Condition]:
        """Nobody says of an inequality between integrals that they run upwards."""
        nodes = (node for side in self.link.sides for node in side.walk() if node.op is Op.INTEGRAL)
        for limits in dict.fromkeys(node.args[1:3] for node in nodes):
            if all(map(ref_of, limits)):
                yield Condition(Node(Op.RELATION, limits, "<"), "limits in rising order")

    @cached_property
    def tried(self) -> list[Outcome]:
        if self.defines_anew:
            right = self.link.right
            has_sizes = right.has(Op.PRODUCT) and any(self.context.declared(ref).sizes[1:] for ref in refs_in(right))
            alone = [PLAIN.test(self.read_for_test, self.context, patience=1)] if has_sizes else []
            return [each for each in alone if each.clash]
        tried = []
        for each in self._hopeful():
            tried.append(each)
            if each.holds:
                break
        return sorted(tried, key=lambda each: each.context is not self.context)

    def _hopeful(self) -> Iterator[Outcome]:
        names = {ref.name for side in self.link.sides for ref in refs_in(side)}
        if not self.head and any(self.context.definitions.get(name.rstrip("′")) for name in names):
            # What holds without the definitions is verified outright, so that goes first.
            yield PLAIN.test(self.read, self.context.without_definitions(), patience=1)
        others = PLAIN.tests(self.read, self.context, HOPEFUL_READINGS, likely_only=True)
        yield (usual := next(others))
        trial = usual.trial if usual.is_evaluated else None
        is_settled = usual.is_over_budget or (usual.status is Status.MIXED and trial and trial.is_numerical)
        if not is_settled and (not trial or len(trial.one_sided) <= 2 + bool(trial.definitions)):
            yield from others

    @cached_property
    def evaluated(self) -> list[Outcome]:
        return [each for each in self.tried if each.is_evaluated]

    @property
    def held_as_also_read(self) -> Outcome | None:
        return super().held_as_also_read if self.evaluated else None

    def failures(self) -> Iterator[Outcome]:
        if any(each.is_over_budget for each in self.tried):
            return
        if not self.evaluated:
            yield from (each for each in self.tried[:1] if each.clash)
        # The first reading with a value, the same without definitions, and the same with a sum cut short.
        others = [each for each in self.evaluated[1:] if {kind for kind, _ in each.reading.picks} <= {FIRST_TERM}]
        for each in filter(self._is_worth_pursuing, (*self.evaluated[:1], *others)):
            with suppress(Undecided, Undefined, OverflowError):
                yield tested(each.trial.again(Budget(WORK_PER_READING)))

    def _is_worth_pursuing(self, outcome: Outcome) -> bool:
        """Whether to test on, past the first counterexample."""
        trial = outcome.trial
        if outcome.status in (Status.UNRELATED, Status.ROUGHLY):
            return outcome.status is Status.ROUGHLY
        if self.is_condition and not trial.is_closed:
            return False
        if self.head:
            # A name is often simply defined anew, unless the text says that it is being rewritten.
            is_its_own = bool(trial.definitions) and trial.definitions[0].target.name == self.head.name
            if not (is_its_own and self.role is Role.CONCLUDED and self.reach(trial) <= NEAR):
                return False
        # A definition of p(y | x) or E[X] is a fact about one use, and no rule for all the others.
        if trial.definitions and trial.has_open_function and Op.DERIVATIVE not in trial.ops:
            return False
        (left, right), differing = trial.symbols, trial.one_sided - INDEX_SYMBOLS
        # One edit changes few symbols, so sides that share too few need no search.
        is_close = len(differing) <= (1 if left and right else 2) and not any(each.is_function for each in differing)
        return self.reach(trial) <= WITHIN_REACH and (
            is_close or (trial.link.left.op is Op.DERIVATIVE and right < left)
        )

    @cached_property
    def is_condition(self) -> bool:
        """Whether the words make it a condition. In "set ∂L/∂w = ... = 0" only the last link is one."""
        works_out = not self.is_last and self.link.left.has(*WORKING)
        is_range = not self.statement.signs.strip(ORDERS)
        return (self.is_first or is_range) and self.role.is_condition and not works_out

    @property
    def gives_constant(self) -> bool:
        """Whether it gives a constant's value, as `π = 3.14` does, unlike `π = 0.5` for a proportion."""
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
        """Whether a name is the f' of a defined f, and so nothing new."""
        stem = name.name.rstrip("".join(DERIVATIVE_MARKS))
        return stem != name.name and any(found.variables for found in self.context.definitions.get(stem, ()))

    def _is_solved_for(self, name: Ref) -> bool:
        """Whether a name is solved for and not defined, as the x of "let p = 1 - e^x; then x = ..." is."""
        if self.role is not Role.CONCLUDED or name.name in self.context.definitions:
            return False
        used = (found for ref in refs_in(self.link.right) for found in self.context.definitions.get(ref.name, ())[:1])
        return any(name in refs_in(f.body) and distance(self.scope.homes[f], self.statement) <= 1 for f in used)

    @cached_property
    def premises(self) -> list[Condition]:
        """The equations that it is said to follow from."""
        if self.role is not Role.CONCLUDED or not self.is_first or self.link.sign != "=":
            return []
        bodies = [found.body for named in self.context.definitions.values() for found in named[:1]]
        own, premises = letters_in([*self.link.sides, *bodies]), []
        for facts in self.scope.around(self.statement, ADJACENT):
            is_assumed = role_of(facts.statement) in (Role.GIVEN, Role.SUPPOSED, Role.RECALLED)
            for equation in (
                facts.equations if is_assumed or facts.statement.number == self.statement.number - 1 else ()
            ):
                its = letters_in([equation.relation])
                if its & own and len(its - own) <= 1:
                    premises.append(equation)
        return premises[:MAX_PREMISES]

    @cached_property
    def under_premises(self) -> Outcome | None:
        """The link's test at points where its premises hold, if they bear on it."""
        if not (self.evaluated or self.defines_anew) or not self.premises:
            return None
        outcome = PLAIN.test(self.read, self.context.assuming(*self.premises), patience=2)
        return outcome if outcome.is_evaluated and set(self.premises) & set(outcome.trial.assumed) else None

    @cached_property
    def defines_anew(self) -> bool:
        if self.head is None or self.role is Role.GIVEN:
            return self.head is not None
        name = self.head.name
        is_known = name in (*SPECIAL_FUNCTIONS, *CONSTANTS) or not self.context.definitions.keys().isdisjoint(
            wholes(name)
        )
        return not is_known and all(ref.name != name for ref in refs_in(self.link.right))

    def is_for_all(self, trial: Trial) -> bool:
        """Whether the text says "for all" of each symbol in the link."""
        named = letters_in(tree for other in quantified(self.statement) for tree in other.trees if tree)
        own = {letter(symbol.name) for symbol in trial.all_symbols}
        return bool(own) and own <= named and not (self.is_condition or trial.has_open_function or trial.has_data)

    def homes(self, trial: Trial) -> list[Statement]:
        """Where the definitions that a trial used stand."""
        return [self.scope.homes[found] for found in trial.definitions if found in self.scope.homes]

    def reach(self, trial: Trial) -> int:
        return max((distance(home, self.statement) for home in self.homes(trial)), default=0)
