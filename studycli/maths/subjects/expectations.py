"""Write probabilities, moments and entropies as expectations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading, ambiguity
from studycli.latex.symbols import unstyled
from studycli.latex.tree import BINDERS, EMPTY, Node, Op, make, number, product
from studycli.maths.calls import as_call, unwrap
from studycli.maths.errors import Undecided
from studycli.maths.names import BAR, is_bold, letter, plain, ref_of, refs_in
from studycli.maths.operators.probability import EVENT
from studycli.maths.premises import Premises
from studycli.maths.subjects.building import applied, column, minus, rewrapped, symbol, times
from studycli.maths.subjects.connectives import OF_EVENTS, both, cut, either, negation, signs_of, truth
from studycli.maths.subjects.distributions import Distribution, distribution_of
from studycli.maths.subjects.probability_notation import (
    RELATIONS,
    Application,
    application,
    applications,
    conditioned,
    without_bar,
)
from studycli.maths.terms import TermOp

POWER_OUTSIDE = ambiguity("the power taken outside the expectation")
# The name of the variable that a distribution on the right of a `∼` describes.
OF_LAW = "law "
_MOMENTS_COMPARED = 4
_INDICATORS, _CERTAIN = ("𝟏", "𝟙", "1", "I", "𝕀"), {"Ω": True, "∅": False}
_ANY_VARIABLE, _MEMBER = symbol("x"), symbol("member ")
_NO_MEANING = "cannot tell what event or random variable a part of it is"


class Variables(NamedTuple):
    random: frozenset[str]
    # The names that stand for a formula.
    defined: frozenset[str]
    laws: Mapping[str, Distribution]
    means: Mapping[str, Node]
    variances: Mapping[str, Node]


@dataclass
class _Given:
    """What an expectation is conditioned on."""

    events: list[Node] = field(default_factory=list)
    # A name for each variable that is held at its present value.
    held: dict[Node, Node] = field(default_factory=dict)
    measure: str = ""

    def same(self, variable: Node) -> Node:
        """The event that a variable has the value which it has outside."""
        name = self.held.setdefault(variable, symbol(f"held {variable!r}"))
        return make(Op.RELATION, variable, name, text="=")

    def mean(self, body: Node) -> Node:
        return make(TermOp.EXPECTATION, body, both(*self.events), text=self.measure)

    def covariance(self, first: Node, second: Node) -> Node:
        return self.mean(make(TermOp.OUTER, *(minus(each, self.mean(each)) for each in (first, second))))

    def deviation(self, body: Node) -> Node:
        return make(Op.ROOT, self.covariance(body, body))

    def closed(self, node: Node) -> Node:
        for variable, name in self.held.items():
            node = make(TermOp.LET, name, variable, node)
        return node


def _indicator(event: Node) -> Node:
    return make(Op.CASES, number(1), event, number(0), EMPTY)


def _log(node: Node) -> Node:
    return make(Op.FUNCTION, node, text="log")


@dataclass
class Lowering:
    variables: Variables
    trees: Sequence[Node]
    premises: Premises
    reading: Reading

    @cached_property
    def _applications(self) -> list[Application]:
        return [each for tree in self.trees for each in applications(tree)]

    @cached_property
    def _has_arrays(self) -> bool:
        return any(tree.has(Op.TRANSPOSE) for tree in self.trees) or any(map(is_bold, self.variables.random))

    @cached_property
    def _values(self) -> dict[str, str]:
        """The small letters that stand for a variable's value, as in `p(x)` and `P(X = x)`, each with that variable."""
        limited = {n.args[0].text for tree in self.trees for n in tree.walk() if n.op is Op.SUM and n.args[2] != EMPTY}
        names = set[str]()
        for each in self._applications:
            own, signs = [ref_of(arg) for arg in each.operand.args], signs_of(each.operand)
            if self._is_mass(each):
                names |= {ref.name for ref in own if ref}
            pairs = (pair for sign, *pair in zip(signs, own, own[1:], strict=False) if sign == "=")
            names |= {b.name for a, b in pairs if a and b and a.name != b.name and a.name == b.name.upper()}
        known = self.variables.random
        found = {name: name.upper() if name.upper() in known else name for name in names - limited}
        return {name: variable for name, variable in found.items() if variable not in self.variables.laws}

    def _is_mass(self, found: Application) -> bool:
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
        if node.op in (Op.SUM, Op.INTEGRAL) and node.args[0].text in self._values:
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
        if ref.name in self._values and ref.name != self._values[ref.name]:
            return self._variable(symbol(self._values[ref.name]))
        if ref.name in variables.random or ref.name in self._values:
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
        return _indicator(self._event(node.args[1], _Given())) if is_event else None

    def _variable(self, node: Node) -> Node:
        ref = ref_of(node, {each.key for each in [ref_of(_MEMBER)] if each})
        assert ref
        if law := self.variables.laws.get(ref.name):
            if not self.variables.random.isdisjoint(each.name for part in law.parameters for each in refs_in(part)):
                raise Undecided("a distribution with a random parameter is not evaluated")
            return make(TermOp.NAMED_RANDOM, self._operator(law), *ref.indices, text=ref.name, span=node.span)
        drawn, free = make(TermOp.RANDOM, node), self._given(EMPTY)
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
        """The first few, of a formula or of a named distribution."""
        law = distribution_of(node)
        own = make(TermOp.NAMED_RANDOM, self._operator(law), text=OF_LAW) if law else self.value(node)
        return column([_Given().mean(make(Op.POWER, own, number(k + 1))) for k in range(_MOMENTS_COMPARED)])

    def _factors(self, factors: Sequence[Node]) -> Iterator[Node]:
        while factors:
            found = application(factors)
            if found and (found.name not in self.variables.random or found.is_unmistakable):
                yield self._scripted(found).at(factors[0].span.join(factors[found.length - 1].span))
                factors = factors[found.length :]
            elif factors[0].text in _INDICATORS and factors[1:] and set(signs_of(factors[1])) & set(RELATIONS):
                yield _indicator(self._event(factors[1], _Given()))
                factors = factors[2:]
            else:
                yield self.value(factors[0])
                factors = factors[1:]

    def _scripted(self, found: Application) -> Node:
        operand, wrappers = found.operand, found.wrappers
        is_square_of_sum = found.meaning == "mean" and operand.text == "()" and operand.args[0].op is Op.ADD
        if is_square_of_sum and wrappers and wrappers[-1].op is Op.POWER and not self.reading.other(POWER_OUTSIDE):
            operand, wrappers = make(Op.BRACKET, rewrapped(operand, wrappers[-1:]), text="[]"), wrappers[:-1]
        rule = _RULES["mass" if self._is_mass(found) else found.meaning]
        return rewrapped(rule(self, found._replace(operand=operand)), wrappers)

    @cached_property
    def _sure(self) -> list[Node]:
        """The events that the text says must happen."""
        sure, given = [], _Given()
        for fact in self.premises.facts:
            is_of_events = not fact.has(Op.PRODUCT, Op.NUMBER) and all(
                r.name.isupper() or r.name == "∅" for r in refs_in(fact)
            )
            if is_of_events and (fact.text in ("⊆", "⊂", "⊇", "⊃") or (fact.text == "=" and fact.args[1].text == "∅")):
                small, large = (self._event(each, given) for each in fact.args[:: -1 if fact.text in "⊇⊃" else 1])
                sure.append(either(negation(small), large))
        if "disjoint" in self.premises.cues:
            operands = (each.operand for each in self._applications if each.meaning == "probability")
            own = dict.fromkeys(
                n
                for each in operands
                for n in self._event(each.with_args(*each.args), given, True).walk()
                if n.text == EVENT
            )
            said = [each for each in own if self.premises.covers("disjoint", frozenset([refs_in(each)[0].name]))]
            sure += [negation(both(*map(_happens, pair))) for pair in combinations(said, 2)]
        return sure

    def _given(self, condition: Node, measure: str = "") -> _Given:
        given = _Given(list(self._sure), measure=measure)
        for part in cut(condition, ",;")[0] if condition != EMPTY else ():
            refs = refs_in(part)
            is_number = not signs_of(part.bare) and any(
                r.name in self.variables.random or r.name in self._values or r.name in self.variables.defined
                for r in refs
            )
            given.events.append(self._same(part, given) if is_number else self._event(part, given))
        return given

    def _same(self, node: Node, given: _Given) -> Node:
        if any(not law.is_discrete for ref in refs_in(node) if (law := self.variables.laws.get(ref.name))):
            raise Undecided("a single value of a continuous variable is not evaluated")
        return given.same(self.value(node))

    def _event(self, node: Node, given: _Given, takes_bars: bool = False) -> Node:
        def leaf(part: Node) -> Node:
            signs = signs_of(part)
            if signs and not signs.strip(RELATIONS):
                is_value = signs == "=" and self._values.get(part.args[1].text) == part.args[0].text
                if is_value or signs == "∈":
                    return (
                        self._same(part.args[0], given)
                        if is_value
                        else make(Op.RELATION, self.value(part.args[0]), part.args[1], text="∈")
                    )
                return make(Op.RELATION, *map(self.value, part.args), text=signs)
            return self._plain_event(part, given)

        node = replace(node, text=node.text.replace("∣", ",")) if takes_bars else node
        return truth(node.args[0] if node.text == "{}" else node, leaf, OF_EVENTS)

    def _plain_event(self, node: Node, given: _Given) -> Node:
        if node.text in _CERTAIN or node.text == "{}":
            return self._event(node, given) if node.text == "{}" else both() if _CERTAIN[node.text] else either()
        if node.op is Op.QUANTIFIED and node.text in "⋃⋂":
            index, members, body = node.args
            limits = members.args if members.op is Op.LIST else (EMPTY, EMPTY)
            own = self._event(body, given)
            count = make(Op.SUM, index, *limits, EMPTY, _indicator(own if node.text == "⋃" else negation(own)))
            return make(Op.RELATION, count, number(0), text=">" if node.text == "⋃" else "=")
        if node.op is Op.ADD and len(node.args) == 2 and node.args[1].op is Op.NEGATE:
            return both(self._event(node.args[0], given), negation(self._event(node.args[1].args[0], given)))
        if node.op is Op.PRODUCT and all(
            each.op in (Op.SYMBOL, Op.SUBSCRIPT, Op.POWER, Op.PRIME) for each in node.args
        ):
            if len(node.args) == 3 and node.args[1].text == "Δ":
                return self._event(make(Op.JOINED, *node.args[::2], text="△"), given)
            return both(*(self._event(each, given) for each in node.args))
        ref = ref_of(node)
        if not ref or not letter(ref.name).isupper() or ref.name in self.variables.defined or ref.name[1:2].isalpha():
            raise Undecided(_NO_MEANING)
        return _happens(make(TermOp.RANDOM, node, text=EVENT))

    def _moment(self, found: Application) -> Node:
        main, condition = conditioned(found.operand)
        given, parts = self._given(condition), [self.value(each) for each in cut(main, ",;")[0]]
        if found.scripts and found.meaning == "mean" and (weighted := self._under(found, parts[0])):
            return weighted
        if len(parts) > (2 if found.meaning in ("covariance", "correlation") else 1):
            raise Undecided(_NO_MEANING)
        first, last = parts[0], parts[-1]
        moments: dict[str, Callable[[], Node]] = {
            "mean": lambda: given.mean(first),
            "deviation": lambda: given.deviation(first),
            "correlation": lambda: make(
                Op.DIVIDE, given.covariance(first, last), times(*map(given.deviation, (first, last)))
            ),
            "bias": lambda: minus(given.mean(first), _estimated(main)),
            "squared error": lambda: given.mean(make(Op.POWER, minus(first, _estimated(main)), number(2))),
        }
        return given.closed(moments[found.meaning]() if found.meaning in moments else given.covariance(first, last))

    def _under(self, found: Application, body: Node) -> Node | None:
        """`E_{x ∼ q}` and `E_{q(z)}`. None if its subscript only names what is random, or a parameter."""
        script = found.scripts[0]
        over, law = (
            ([script.args[0]], script.args[1]) if script.op is Op.RELATION and script.text == "∼" else ([], script)
        )
        if law.op is Op.PRODUCT and (weight := application(law.args)):
            over = over or cut(conditioned(weight.operand)[0], ",")[0]
        elif unwrap(law)[0].text in ("p", "q", "P", "Q"):
            uses = (each for each in self._applications if each.name == unwrap(law)[0].text and self._is_mass(each))
            own = next(uses, None)
            over = over or (cut(conditioned(own.operand)[0], ",")[0] if own else [])
            if not own or not over:
                return _Given(list(self._sure), measure=_measure(unwrap(law)[0].text, ())).mean(body)
            law = make(Op.PRODUCT, law, own.operand)
        elif len(self.variables.random) > 1 and script.text in self.variables.random:
            raise Undecided("an expectation over some of its variables is not evaluated")
        else:
            return None
        return self._summed(over, times(self.value(law), body))

    def _summed(self, variables: Sequence[Node], body: Node) -> Node:
        for each in variables:
            body = make(TermOp.OVER_VALUES, self.value(each), body)
        return body

    def _probability(self, found: Application) -> Node:
        main, condition = conditioned(found.operand)
        law = self.variables.laws.get(main.args[0].text) if signs_of(main) == "=" and condition == EMPTY else None
        if (
            law
            and law.is_discrete
            and refs_in(main.args[1])
            and self.variables.random.isdisjoint(r.name for r in refs_in(main.args[1]))
        ):
            return law.density(law.convention(self.premises.cues, self.reading), main.args[1])
        given = self._given(condition)
        return given.closed(given.mean(_indicator(self._event(main, given))))

    def _chance(self, variables: Sequence[Node], conditions: Sequence[Node], measure: str = "") -> Node:
        """That some variables have their present values, given that others do."""
        given = _Given(list(self._sure), measure=measure)
        given.events += [self._same(each, given) for each in conditions]
        return given.closed(given.mean(_indicator(both(*(self._same(each, given) for each in variables)))))

    def _mass(self, found: Application) -> Node:
        law = self.variables.laws.get(found.scripts[0].text) if found.scripts else None
        if law:
            return law.density(law.convention(self.premises.cues, self.reading), found.operand.bare)
        if not self._is_mass(found):
            raise Undecided(_NO_MEANING)
        (main, *rest), _ = cut(found.operand, "∣;")
        conditions = [each for part in rest for each in cut(part, ",")[0]]
        return self._chance(cut(main, ",")[0], conditions, _measure(found.name, found.scripts))

    def _of_law(self, name: Node) -> Node:
        """The mass that a distribution such as `q`, with no argument, gives the one variable."""
        given = _Given(measure=_measure(unwrap(name)[0].text, ()))
        return given.closed(given.mean(_indicator(given.same(self._only_variable))))

    @property
    def _only_variable(self) -> Node:
        if len(own := sorted({*self._values.values(), *self.variables.random})) > 1:
            raise Undecided("cannot tell which variable a distribution is of")
        return make(TermOp.RANDOM, symbol(own[0]) if own else _ANY_VARIABLE)

    def _entropy(self, found: Application) -> Node:
        laws = found.operand.args
        if all(each.text in ("p", "q") for each in laws) and not signs_of(found.operand).strip(","):
            weighted = times(self._of_law(laws[0]), _log(self._of_law(laws[-1])))
            return make(Op.NEGATE, make(TermOp.OVER_VALUES, self._only_variable, weighted))
        if any(ref.name in ("p", "q") for ref in refs_in(found.operand)):
            raise Undecided("cannot tell which distributions are meant")
        main, condition = conditioned(found.operand)
        return self._uncertainty(cut(main, ",")[0], condition)

    def _uncertainty(self, variables: Sequence[Node], condition: Node) -> Node:
        conditions = cut(condition, ",")[0] if condition != EMPTY else []
        if any(signs_of(each) for each in conditions):
            raise Undecided("an entropy given an event is not evaluated")
        return make(Op.NEGATE, self._given(EMPTY).mean(_log(self._chance(variables, conditions))))

    def _information(self, found: Application) -> Node:
        main, condition = conditioned(found.operand)
        groups = [cut(each, ",")[0] for each in cut(main, ";" if ";" in signs_of(main) else ",")[0]]
        if len(groups) != 2:
            raise Undecided(_NO_MEANING)
        apart = make(Op.ADD, *(self._uncertainty(each, condition) for each in groups))
        return minus(apart, self._uncertainty([*groups[0], *groups[1]], condition))

    def _divergence(self, found: Application) -> Node:
        laws = cut(found.operand, "‖" if "‖" in signs_of(found.operand) else ",")[0]
        if len(laws) == 2 and all(each.text in ("p", "q", "r", "P", "Q", "R") for each in laws):
            first, second = map(self._of_law, laws)
            return make(TermOp.OVER_VALUES, self._only_variable, times(first, _log(make(Op.DIVIDE, first, second))))
        call = as_call(laws[0])
        if len(laws) != 2 or not call:
            raise Undecided("cannot tell which distributions are compared")
        first, second = map(self.value, laws)
        over = cut(conditioned(call[1])[0], ",")[0]
        return self._summed(over, times(first, _log(make(Op.DIVIDE, first, second))))

    def _of_one_variable(self, found: Application) -> Node:
        variable, at = self.value(symbol(found.scripts[0].text.upper())), self.value(found.operand)
        body = {
            "cdf": _indicator(make(Op.RELATION, variable, at, text="≤")),
            "mgf": make(Op.FUNCTION, times(at, variable), text="exp"),
            "pgf": make(Op.POWER, at, variable),
        }[found.meaning]
        return self._given(EMPTY).mean(body)


def _happens(event: Node) -> Node:
    return make(Op.RELATION, event, number(1), text="=")


def _estimated(estimator: Node) -> Node:
    """The θ of θ̂."""
    if estimator.op is not Op.SYMBOL or not estimator.text[1:]:
        raise Undecided(f"it is not said what `{to_latex(estimator)}` estimates")
    return symbol(estimator.text[0])


def _measure(name: str, scripts: Sequence[Node]) -> str:
    """`p`, `P` and `f_X` all give the one usual probability. `q` and `p_θ` give others."""
    labels = "".join(each.text for script in scripts for each in script.walk())
    own = unstyled(name).lower() if name.lower() in ("q", "r") else ""
    return own + ("" if labels.isupper() or not labels else f"{name * (not own)}_{labels}")


_RULES: dict[str, Callable[[Lowering, Application], Node]] = {
    **dict.fromkeys(
        ("mean", "variance", "deviation", "covariance", "correlation", "bias", "squared error"), Lowering._moment
    ),
    **dict.fromkeys(("cdf", "mgf", "pgf"), Lowering._of_one_variable),
    "probability": Lowering._probability,
    "mass": Lowering._mass,
    "entropy": Lowering._entropy,
    "information": Lowering._information,
    "divergence": Lowering._divergence,
}
