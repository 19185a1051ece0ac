"""Rewrite a formula of probability with expectations alone: find its random variables, events and operators."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from studycli.latex.readings import Reading, ambiguity
from studycli.latex.tree import BINDERS, EMPTY, Node, Op, make, number, product
from studycli.maths.calls import unwrap
from studycli.maths.errors import Undecided
from studycli.maths.names import BAR, is_bold, letter, plain, ref_of, refs_in
from studycli.maths.operators.probability import EVENT
from studycli.maths.premises import Premises
from studycli.maths.subjects.building import applied, column, minus, rewrapped, symbol, times
from studycli.maths.subjects.conditioning import Conditioning, happens, indicator
from studycli.maths.subjects.connectives import OF_EVENTS, both, cut, either, negation, signs_of, truth
from studycli.maths.subjects.distributions import Distribution, distribution_of
from studycli.maths.subjects.probability_notation import (
    RELATIONS,
    Application,
    application,
    applications,
    without_bar,
)
from studycli.maths.terms import TermOp

POWER_OUTSIDE = ambiguity("the power taken outside the expectation")
# The name of the variable that a distribution on the right of a `∼` describes.
OF_LAW = "law "
_MOMENTS_COMPARED = 4
_INDICATORS, _CERTAIN = ("𝟏", "𝟙", "1", "I", "𝕀"), {"Ω": True, "∅": False}
_MEMBER = symbol("member ")
UNREADABLE_PART = "cannot tell what event or random variable a part of it is"


Rule = Callable[["Lowering", Application], Node]


class Variables(NamedTuple):
    random: frozenset[str]
    # The names that stand for a formula.
    defined: frozenset[str]
    laws: Mapping[str, Distribution]
    means: Mapping[str, Node]
    variances: Mapping[str, Node]


@dataclass
class Lowering:
    """Rewrites the trees of one link, under one reading, into operators that the evaluator has."""

    variables: Variables
    trees: Sequence[Node]
    premises: Premises
    reading: Reading
    # By the meaning of the operator that each one rewrites.
    rules: Mapping[str, Rule]

    @cached_property
    def applications(self) -> list[Application]:
        return [each for tree in self.trees for each in applications(tree)]

    @cached_property
    def _has_arrays(self) -> bool:
        return any(tree.has(Op.TRANSPOSE) for tree in self.trees) or any(map(is_bold, self.variables.random))

    @cached_property
    def value_letters(self) -> dict[str, str]:
        """The small letters that stand for a variable's value, as in `p(x)` and `P(X = x)`, each with that variable."""
        limited = {n.args[0].text for tree in self.trees for n in tree.walk() if n.op is Op.SUM and n.args[2] != EMPTY}
        names = set[str]()
        for each in self.applications:
            own, signs = [ref_of(arg) for arg in each.operand.args], signs_of(each.operand)
            if self.is_mass(each):
                names |= {ref.name for ref in own if ref}
            pairs = (pair for sign, *pair in zip(signs, own, own[1:], strict=False) if sign == "=")
            names |= {b.name for a, b in pairs if a and b and a.name != b.name and a.name == b.name.upper()}
        known = self.variables.random
        found = {name: name.upper() if name.upper() in known else name for name in names - limited}
        return {name: variable for name, variable in found.items() if variable not in self.variables.laws}

    def is_mass(self, found: Application) -> bool:
        refs = [ref_of(each) for each in found.operand.args]
        refs = [ref if ref and ref.name not in _CERTAIN else None for ref in refs]
        are_values = all(ref and (not letter(ref.name).isupper() or ref.name in self.variables.random) for ref in refs)
        return (found.meaning == "mass" or (found.meaning == "probability" and are_values)) and (
            all(refs) and not signs_of(found.operand).strip(",;∣")
        )

    def value(self, node: Node) -> Node:
        if meant := self._symbol(node):
            return meant
        if node.op is Op.PRODUCT:
            return product(list(self._factors(node.args))).at(node.span)
        if node.op in (Op.SUM, Op.INTEGRAL) and node.args[0].text in self.value_letters:
            is_whole = all(
                each == EMPTY or each.has(Op.INFINITY) or (node.args[2] == EMPTY and ref_of(each))
                for each in node.args[1:3]
            )
            if not is_whole or (node.op is Op.SUM and any(each.text != "∈" for each in node.args[3].args)):
                raise Undecided("a sum or an integral over some of a variable's values is not evaluated")
            return make(TermOp.OVER_VALUES, self.value(node.args[0]), self.value(node.args[-1]))
        if ref_of(node):
            return node
        first = int(node.op in BINDERS)
        return node.with_args(*node.args[:first], *map(self.value, node.args[first:]))

    def _symbol(self, node: Node) -> Node | None:
        """What a name stands for, if it is random or is a moment of something that is."""
        variables = self.variables
        if self._has_arrays and (stated := self._stated_array(node)):
            return stated
        if not (ref := ref_of(node)) or ref.name in variables.defined:
            return None
        if ref.name in self.value_letters and ref.name != self.value_letters[ref.name]:
            return self._variable(symbol(self.value_letters[ref.name]))
        if ref.name in variables.random or ref.name in self.value_letters:
            return self._variable(node)
        if ref.name.endswith(BAR) and without_bar(ref.name) in variables.random:
            size = ref.indices[0] if ref.indices else self._sample_size
            member = self._variable(make(Op.SUBSCRIPT, symbol(without_bar(ref.name)), _MEMBER))
            return make(Op.DIVIDE, make(Op.SUM, _MEMBER, number(1), size, EMPTY, member), size)
        return self._customary(node) or self._indicator_of(node)

    @property
    def _sample_size(self) -> Node:
        tops = (node.args[2] for tree in self.trees for node in tree.walk() if node.op is Op.SUM)
        return next((each for each in tops if each != EMPTY), symbol("n"))

    def _stated_array(self, node: Node) -> Node | None:
        for meaning, said in (("𝔼", self.variables.means), ("Var", self.variables.variances)):
            if name := next((name for name, own in said.items() if own == node and ref_of(own)), None):
                return self.value(applied(symbol(meaning), symbol(name)))
        return None

    def _customary(self, node: Node) -> Node | None:
        """μ, σ and ρ, where the text has not said what they are."""
        variables, (base, wrappers) = self.variables, unwrap(node)
        stated = (*variables.means.values(), *variables.variances.values(), *self.premises.laws.values())
        if plain(base.text or " ") not in tuple("μσρ") or any(base in each.walk() for each in stated):
            return None
        below = [each for wrapper in wrappers for script in wrapper.args[1:] for each in script.walk() if each.text]
        written = [each if each.text in variables.random else symbol(each.text.upper()) for each in below]
        written = written or [symbol(name) for name in sorted(variables.random)]
        name = {("μ", 1): "𝔼", ("σ", 1): "SD", ("σ", 2): "Cov" * bool(below), ("ρ", 2): "Corr"}.get(
            (plain(base.text), len(written))
        )
        is_known = name and all(each.text in variables.random for each in written)
        return self.value(applied(symbol(name), *written)) if name and is_known else None

    def _indicator_of(self, node: Node) -> Node | None:
        is_indicator = node.op is Op.SUBSCRIPT and node.args[0].text in _INDICATORS and len(node.args) == 2
        is_event = (
            is_indicator
            and node.args[1].text not in ("n", "N")
            and any(r.name.isupper() for r in refs_in(node.args[1]))
        )
        return indicator(self.event(node.args[1], Conditioning())) if is_event else None

    def _variable(self, node: Node) -> Node:
        ref = ref_of(node, {each.key for each in [ref_of(_MEMBER)] if each})
        assert ref
        if law := self.variables.laws.get(ref.name):
            if not self.variables.random.isdisjoint(each.name for part in law.parameters for each in refs_in(part)):
                raise Undecided("a distribution with a random parameter is not evaluated")
            return make(TermOp.NAMED_RANDOM, self._operator(law), *ref.indices, text=ref.name, span=node.span)
        drawn, free = make(TermOp.RANDOM, node), self.conditioning(EMPTY)
        mean, variance = (None if self._has_arrays else said.get(ref.name) for said in self.variables[3:])
        # Any distribution, moved and stretched to have the moments that are stated.
        drawn = minus(drawn, free.mean(drawn)) if mean else drawn
        drawn = (
            times(drawn, make(Op.ROOT, make(Op.DIVIDE, variance, free.covariance(drawn, drawn)))) if variance else drawn
        )
        return make(Op.ADD, mean, drawn) if mean else drawn

    def _operator(self, law: Distribution) -> Node:
        return law.operator(law.convention(self.premises.cues, self.reading))

    def moments(self, node: Node) -> Node:
        """A column of the first few moments of a formula or of a named distribution."""
        law = distribution_of(node)
        own = make(TermOp.NAMED_RANDOM, self._operator(law), text=OF_LAW) if law else self.value(node)
        return column([Conditioning().mean(make(Op.POWER, own, number(k + 1))) for k in range(_MOMENTS_COMPARED)])

    def _factors(self, factors: Sequence[Node]) -> Iterator[Node]:
        while factors:
            found = application(factors)
            if found and (found.name not in self.variables.random or found.is_unmistakable):
                yield self._scripted(found).at(factors[0].span.join(factors[found.length - 1].span))
                factors = factors[found.length :]
            elif factors[0].text in _INDICATORS and factors[1:] and set(signs_of(factors[1])) & set(RELATIONS):
                yield indicator(self.event(factors[1], Conditioning()))
                factors = factors[2:]
            else:
                yield self.value(factors[0])
                factors = factors[1:]

    def _scripted(self, found: Application) -> Node:
        operand, wrappers = found.operand, found.wrappers
        is_square_of_sum = found.meaning == "mean" and operand.text == "()" and operand.args[0].op is Op.ADD
        if is_square_of_sum and wrappers and wrappers[-1].op is Op.POWER and not self.reading.other(POWER_OUTSIDE):
            operand, wrappers = make(Op.BRACKET, rewrapped(operand, wrappers[-1:]), text="[]"), wrappers[:-1]
        rule = self.rules["mass" if self.is_mass(found) else found.meaning]
        return rewrapped(rule(self, found._replace(operand=operand)), wrappers)

    @cached_property
    def sure_events(self) -> list[Node]:
        """The events that the text says must happen."""
        sure, given = [], Conditioning()
        for fact in self.premises.facts:
            is_of_events = not fact.has(Op.PRODUCT, Op.NUMBER) and all(
                r.name.isupper() or r.name == "∅" for r in refs_in(fact)
            )
            if is_of_events and (fact.text in ("⊆", "⊂", "⊇", "⊃") or (fact.text == "=" and fact.args[1].text == "∅")):
                small, large = (self.event(each, given) for each in fact.args[:: -1 if fact.text in "⊇⊃" else 1])
                sure.append(either(negation(small), large))
        if "disjoint" in self.premises.cues:
            operands = (each.operand for each in self.applications if each.meaning == "probability")
            own = dict.fromkeys(
                n
                for each in operands
                for n in self.event(each.with_args(*each.args), given, True).walk()
                if n.text == EVENT
            )
            said = [each for each in own if self.premises.covers("disjoint", frozenset([refs_in(each)[0].name]))]
            sure += [negation(both(*map(happens, pair))) for pair in combinations(said, 2)]
        return sure

    def conditioning(self, condition: Node) -> Conditioning:
        given = Conditioning(list(self.sure_events))
        for part in cut(condition, ",;")[0] if condition != EMPTY else ():
            refs = refs_in(part)
            is_number = not signs_of(part.bare) and any(
                r.name in self.variables.random or r.name in self.value_letters or r.name in self.variables.defined
                for r in refs
            )
            given.events.append(self.same_value(part, given) if is_number else self.event(part, given))
        return given

    def same_value(self, node: Node, given: Conditioning) -> Node:
        if any(not law.is_discrete for ref in refs_in(node) if (law := self.variables.laws.get(ref.name))):
            raise Undecided("a single value of a continuous variable is not evaluated")
        return given.same(self.value(node))

    def event(self, node: Node, given: Conditioning, takes_bars: bool = False) -> Node:
        def leaf(part: Node) -> Node:
            signs = signs_of(part)
            if signs and not signs.strip(RELATIONS):
                is_value = signs == "=" and self.value_letters.get(part.args[1].text) == part.args[0].text
                if is_value or signs == "∈":
                    return (
                        self.same_value(part.args[0], given)
                        if is_value
                        else make(Op.RELATION, self.value(part.args[0]), part.args[1], text="∈")
                    )
                return make(Op.RELATION, *map(self.value, part.args), text=signs)
            return self._plain_event(part, given)

        node = replace(node, text=node.text.replace("∣", ",")) if takes_bars else node
        return truth(node.args[0] if node.text == "{}" else node, leaf, OF_EVENTS)

    def _plain_event(self, node: Node, given: Conditioning) -> Node:
        if node.text in _CERTAIN or node.text == "{}":
            return self.event(node, given) if node.text == "{}" else both() if _CERTAIN[node.text] else either()
        if node.op is Op.QUANTIFIED and node.text in "⋃⋂":
            index, members, body = node.args
            limits = members.args if members.op is Op.LIST else (EMPTY, EMPTY)
            own = self.event(body, given)
            count = make(Op.SUM, index, *limits, EMPTY, indicator(own if node.text == "⋃" else negation(own)))
            return make(Op.RELATION, count, number(0), text=">" if node.text == "⋃" else "=")
        if node.op is Op.ADD and len(node.args) == 2 and node.args[1].op is Op.NEGATE:
            return both(self.event(node.args[0], given), negation(self.event(node.args[1].args[0], given)))
        if node.op is Op.PRODUCT and all(
            each.op in (Op.SYMBOL, Op.SUBSCRIPT, Op.POWER, Op.PRIME) for each in node.args
        ):
            if len(node.args) == 3 and node.args[1].text == "Δ":
                return self.event(make(Op.JOINED, *node.args[::2], text="△"), given)
            return both(*(self.event(each, given) for each in node.args))
        ref = ref_of(node)
        if not ref or not letter(ref.name).isupper() or ref.name in self.variables.defined or ref.name[1:2].isalpha():
            raise Undecided(UNREADABLE_PART)
        return happens(make(TermOp.RANDOM, node, text=EVENT))
