"""Probability: what a link takes its random variables to be, and what else it might take them to be."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations

from studycli.latex.notation import ORDERS
from studycli.latex.readings import Reading
from studycli.latex.tree import BIG, Node, Op, make, number
from studycli.maths.calls import unwrap
from studycli.maths.context import UNDECLARED, Bound, Context, Declaration, Dependence, Rank, Subject
from studycli.maths.errors import Undecided
from studycli.maths.names import BAR, is_bold, letter, ref_of, refs_in
from studycli.maths.premises import EVERY, Premises
from studycli.maths.subjects.building import applied, calls_in, symbol
from studycli.maths.subjects.connectives import signs_of
from studycli.maths.subjects.distributions import POSITIVE, Distribution, distribution_of
from studycli.maths.subjects.expectations import OF_LAW, Lowering, Variables
from studycli.maths.subjects.probability_notation import (
    MOMENTS,
    RELATIONS,
    Application,
    application,
    applications,
    random_letters,
    without_bar,
)
from studycli.maths.subjects.probability_rules import RULES
from studycli.maths.terms import Symbol, TermOp

_ANY: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Probability(Subject):
    sides: Sequence[Node]
    context: Context
    premises: Premises
    is_inequality: bool = False

    @cached_property
    def _trees(self) -> list[Node]:
        """The sides, the facts about probabilities, and the definitions of their names."""
        trees, seen = [*self.sides, *self._equations], set[str]()
        for tree in trees:
            for name in {ref.name for ref in refs_in(tree)} - seen:
                seen.add(name)
                trees += [each.body for each in self.context.definitions.get(name, ())[:1] if each.parameters is None]
        return trees

    @cached_property
    def _equations(self) -> list[Node]:
        return [each for each in self.premises.facts if each.text == "=" and any(applications(each.args[0]))]

    @cached_property
    def _applications(self) -> list[Application]:
        return [each for tree in self._trees for each in applications(tree)]

    @property
    def is_unmistakable(self) -> bool:
        said = not self.premises.cues.keys().isdisjoint(("probability", "independent", "iid")) or self.premises.laws
        return bool(said) or any(each.is_unmistakable for each in self._applications)

    @cached_property
    def variables(self) -> Variables:
        premises, defined = (
            self.premises,
            {n for n, own in self.context.definitions.items() if own and own[0].parameters is None},
        )
        said = frozenset(
            {*premises.laws, *premises.means, *premises.variances, *premises.cues.get("random", ())} - {EVERY}
        )
        stated = (*premises.means.values(), *premises.variances.values(), *(each.args[1] for each in self._equations))
        said -= {ref.name for each in stated for ref in refs_in(each) if not any(applications(each))}
        names = {without_bar(ref.name) for tree in self._trees for ref in refs_in(tree)}
        names |= {script.text for each in self._applications for script in each.scripts if script.text in premises.laws}
        # What a random name is defined as is under the operator too.
        bodies = [
            applied(symbol("𝔼"), each)
            for each in self._trees[len(self.sides) + len(self._equations) :]
            if not any(applications(each))
        ]
        random = random_letters([*self._trees, *(each for each in bodies if each.args[1].args[0].args)], said) & names
        if "samples" in premises.cues or any(BAR in ref.name for tree in self._trees for ref in refs_in(tree)):
            random |= {name for name in names if name in ("X", "Y") and name not in defined and not self._events_only}
        laws = {name: law for name, node in premises.laws.items() if name in random and (law := distribution_of(node))}
        is_other = "discrete" in premises.cues and not all(each.is_discrete for each in laws.values())
        if is_other or (laws and "reparametrised" in premises.cues) or len(laws) < len(random & premises.laws.keys()):
            raise Undecided("one of its distributions is not known")
        return Variables(random - defined, frozenset(defined), laws, *self._moments(random - defined - laws.keys()))

    @property
    def _events_only(self) -> bool:
        return all(
            each.meaning == "probability" and not set(signs_of(each.operand)) & set(ORDERS)
            for each in self._applications
        )

    def _moments(self, names: frozenset[str]) -> tuple[dict[str, Node], dict[str, Node]]:
        """The stated means and variances."""
        premises = self.premises
        means, variances = (
            {name: own for name in names if (own := said.get(name) or said.get(EVERY))}
            for said in (premises.means, premises.variances)
        )
        means |= {name: number(0) for name in names if premises.covers("zero_mean", frozenset([name]))}
        for fact in self._equations:
            if stated := _moment_in(fact):
                (means if stated[0] == "mean" else variances)[stated[1]] = fact.args[1]
        return means, variances

    @cached_property
    def _lowered(self) -> list[Node]:
        """Every part of the sides, as they are usually read."""
        trees = (
            self.lowered(each, Reading()) if each not in self.sides else self.side(each, Reading())
            for each in self._trees
        )
        return [node for tree in trees for node in tree.walk()]

    @cached_property
    def _drawn(self) -> dict[Node, str]:
        """Each random variable and event as it is written, with its name."""
        own = (node for node in self._lowered if node.op in (TermOp.RANDOM, TermOp.NAMED_RANDOM))
        return {node: node.text if node.op is TermOp.NAMED_RANDOM else refs_in(node)[0].name for node in own}

    @cached_property
    def _events(self) -> list[Node]:
        return [node.args[0] for node in self._drawn if node.op is TermOp.RANDOM and node.text]

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self._drawn.values())

    def _is_said(self, *cues: str) -> bool:
        """Whether one or another of them is said of each of its variables."""
        said = [self.premises.cues[each] for each in cues if each in self.premises.cues]
        named = {letter(name).upper() for each in (*said, [self.premises.given or " "]) for name in each}
        return bool(said) and (not all(said) or {letter(each).upper() for each in self._names - {OF_LAW}} <= named)

    @cached_property
    def dependence(self) -> Dependence:
        given, cues = self.premises.given, self.premises.cues
        is_independent = self._is_said("iid", "independent") or (self._is_said("uncorrelated") and self.has_samples)
        alike = (cues["iid"] or self._names) if "iid" in cues else ()
        own = next((name for name in self._names if name.upper() == given.upper()), given)
        return Dependence(is_independent, own, frozenset(map(letter, alike)), "continuous" in cues)

    @property
    def bounds_a_tail(self) -> bool:
        events = (each.operand for each in self._applications if each.meaning == "probability")
        return (
            self.is_inequality and not self.is_determined and any(set(signs_of(each)) & set(ORDERS) for each in events)
        )

    @property
    def states_one_chance(self) -> bool:
        """Whether it gives the probability of one range of values, which is no law of every variable."""
        own = [each for side in self.sides for each in applications(side)]
        is_range = len(own) == 1 and own[0].meaning == "probability" and set(signs_of(own[0].operand)) & set(RELATIONS)
        return bool(is_range) and not self.is_determined

    @property
    def has_constant_operand(self) -> bool:
        refs = (ref_of(each.operand.bare) for each in self._applications if each.meaning in MOMENTS)
        return any(ref and ref.name.islower() and ref.name not in self.variables.random for ref in refs)

    @property
    def has_unread_premise(self) -> bool:
        """Whether something is said of only some of its variables, which the space cannot arrange."""
        kinds = ("iid", "independent", "uncorrelated")
        is_partly_said = not self.premises.cues.keys().isdisjoint(kinds) and not self._is_said(*kinds)
        # Nor is the `f(x, y)` beside an `f(x | y)` read as a density.
        heads = [unwrap(head)[0].text for tree in self._trees for head, _ in calls_in(tree)]
        is_partly_read = 0 < sum(each.name == "f" for each in self._applications) < heads.count("f")
        is_partly_said |= bool(self._compares_laws and not self.is_determined and self.variables.laws)
        return is_partly_said or is_partly_read or ("disjoint" in self.premises.cues and self.has_samples)

    @cached_property
    def has_samples(self) -> bool:
        return any(node.op in BIG or node.op is Op.DOTS for node in self._lowered)

    @property
    def is_determined(self) -> bool:
        laws, other = self.variables.laws, distribution_of(self.sides[-1]) if self._compares_laws else None
        # One of another family may be meant as an approximation.
        is_exact = not other or all(each.family is other.family for each in laws.values())
        capitals = {without_bar(ref.name) for ref in refs_in(self.sides[0]) if other and letter(ref.name).isupper()}
        is_exact &= capitals <= {*laws, *self.variables.defined}
        return bool(self._drawn or laws) and is_exact and self._names - {OF_LAW} <= laws.keys()

    @cached_property
    def _compares_laws(self) -> bool:
        return bool(distribution_of(self.sides[-1])) and not any(applications(self.sides[0]))

    @cached_property
    def declarations(self) -> Mapping[Symbol, Declaration]:
        variables, found = self.variables, dict[Symbol, Declaration]()
        refs = [ref for tree in self._trees for ref in refs_in(tree)]
        has_arrays = any(tree.has(Op.TRANSPOSE, Op.NORM, Op.INNER) for tree in self._trees)
        for ref in (
            each for each in refs if each.name in variables.random and self.context.declared(each).rank is None
        ):
            is_vector = is_bold(ref.name) or (has_arrays and letter(ref.name).isupper())
            if is_vector or not has_arrays:
                found[ref.key] = Declaration(Rank.VECTOR if is_vector else Rank.SCALAR)
            if self.premises.covers("non_negative", frozenset([ref.name])):
                found[ref.key] = Declaration(low=Bound(0, False)).over(found.get(ref.key, UNDECLARED))
        spreads = (ref for each in variables.variances.values() for ref in refs_in(each))
        found |= {ref.key: POSITIVE for ref in spreads if not has_arrays}
        if self.is_inequality and "non_negative" in self.premises.cues:
            found |= {ref.key: POSITIVE for ref in refs if ref.name.islower() and ref.key not in found}
        for law in variables.laws.values():
            found |= dict.fromkeys(self._thresholds, law.of_values) | dict(law.declarations())
        return found

    @property
    def _thresholds(self) -> list[Symbol]:
        """The letters that stand for values of a variable, as in `P(X > t)`."""
        operands = (each.operand for each in self._applications if each.meaning in ("probability", "mass", "cdf"))
        refs = (ref for each in operands for ref in refs_in(each))
        return [ref.key for ref in refs if ref.name.islower() and ref.name in "xykjnmstuv"]

    def _lowering(self, reading: Reading) -> Lowering:
        return Lowering(self.variables, self._trees, self.premises, reading, RULES)

    def lowered(self, node: Node, reading: Reading) -> Node:
        return self._lowering(reading).value(node)

    def side(self, node: Node, reading: Reading) -> Node:
        is_law = self._compares_laws and node.op is not Op.RELATION
        return self._lowering(reading).moments(node) if is_law else self.lowered(node, reading)

    def conditions(self) -> Sequence[Node]:
        own = [each for each in self._equations if not _moment_in(each) and not self.variables.laws]
        if self._is_said("uncorrelated") and not self.has_samples:
            pairs = combinations([node.args[0] for node in self._drawn if node.op is TermOp.RANDOM], 2)
            own += [make(Op.RELATION, applied(symbol("Cov"), *pair), number(0), text="=") for pair in pairs]
        bounds = (each.relation for each in self.context.conditions if all(map(ref_of, each.relation.args)))
        return [*own, *(each for each in bounds if self.variables.random.isdisjoint(ref.name for ref in refs_in(each)))]

    def assumptions(self) -> Iterator[tuple[str, Subject]]:
        names, is_several = sorted(self._names), len(self._drawn) > 1 or self.has_samples
        listed = f"the {names[0]}_i" if self.has_samples and len(names) == 1 else " and ".join(names)
        numbers = len(self._events) < len(self._drawn)
        for cue, is_apt, said in (
            ("independent", is_several, f"{listed} are independent"),
            ("iid", is_several and numbers, f"{listed} are independent and identically distributed"),
            ("disjoint", len(self._events) > 1, f"{listed} are mutually exclusive"),
            ("zero_mean", numbers and not (self.variables.laws or self.variables.means), "the mean is 0"),
            ("continuous", numbers, f"{listed} is continuous"),
            ("non_negative", numbers and self.is_inequality, "nothing in it is negative"),
        ):
            if is_apt and not self._is_said(cue):
                yield said, replace(self, premises=replace(self.premises, cues={**self.premises.cues, cue: _ANY}))
        for first, second in (
            permutations(self._events, 2) if len(self._events) == 2 and not self.premises.facts else ()
        ):
            facts = (*self.premises.facts, make(Op.RELATION, first, second, text="⊆"))
            yield f"{first.text} implies {second.text}", replace(self, premises=replace(self.premises, facts=facts))

    def is_pointless(self, sides: Sequence[Node], holds: Callable[[Node, Node], bool]) -> bool:
        own = (each for side in sides[not self.dependence.alike :] for each in applications(side))
        if self.dependence.are_independent and any("∣" in signs_of(each.operand) for each in own):
            return True
        if self.is_inequality and holds(*sides):
            return True
        parts = dict.fromkeys(applied_part for side in sides for applied_part in _applied_parts(side))
        return number(0) not in sides and any(holds(each, number(0)) for each in parts)

    def described(self) -> Sequence[str]:
        dependence, variables = self.dependence, self.variables
        said = [f"{name} is a random variable" for name in sorted(variables.random - variables.laws.keys())][:3]
        said += [
            "they are independent" + f" given {dependence.given}" * bool(dependence.given)
        ] * dependence.are_independent
        said += ["they have one distribution"] * bool(dependence.alike)
        return [*said, *["the first four moments are compared"] * self._compares_laws]


def _applied_parts(tree: Node) -> Iterator[Node]:
    for node in (each for each in tree.walk() if each.op is Op.PRODUCT):
        found = ((place, application(node.args[place:])) for place in range(len(node.args)))
        yield from (node.with_args(*node.args[place : place + each.length]) for place, each in found if each)


def _moment_in(fact: Node) -> tuple[str, str] | None:
    """Which moment of which variable `E[X] = μ` or `Var(X) = 4` gives."""
    left = fact.args[0]
    found = application(left.args) if left.op is Op.PRODUCT else None
    ref = found and found.length == len(left.args) and not found.wrappers and ref_of(found.operand.bare)
    is_moment = found and found.meaning in ("mean", "variance", "covariance") and not any(applications(fact.args[1]))
    return (found.meaning, ref.name) if found and ref and is_moment and BAR not in ref.name else None


def of_link(sides: Sequence[Node], sign: str, context: Context) -> Probability | None:
    found = [each for side in sides for each in applications(side)]
    law: Distribution | None = distribution_of(sides[-1]) if context.premises.laws else None
    if sign == "∼" and (ref := ref_of(sides[0])) and ref.name not in context.definitions and BAR not in ref.name:
        return None
    # `p(x)` alone may be any function, and a density may exceed 1.
    are_masses = all(each.meaning == "mass" and not (each.scripts and context.premises.laws) for each in found)
    if not law and are_masses and (sign != "=" or not any(signs_of(each.operand) for each in found)):
        return None
    return Probability(sides, context, context.premises, sign in ORDERS) if (sign == "∼") <= bool(law) else None
