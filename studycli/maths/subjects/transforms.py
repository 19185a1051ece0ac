"""Laplace, Fourier and z-transforms, as the integrals and the sums that they are."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from studycli.latex.readings import Reading, ambiguity
from studycli.latex.tree import EMPTY, Node, Op, has_free, make, number, product, sum_of
from studycli.maths.calls import unwrap
from studycli.maths.context import Bound, Context, Declaration, Subject, Trait
from studycli.maths.errors import Undecided
from studycli.maths.names import letters_in
from studycli.maths.subjects.building import applied, calls_in, formula, put_in, rewrapped, symbol, times
from studycli.maths.terms import Symbol

LAPLACE, FOURIER, Z = NAMES = "ℒ", "ℱ", "𝒵"
CONVENTION = ambiguity("the Fourier transform with 1/√(2π) before it")
KERNEL = ambiguity("the Fourier transform with a positive exponent", likely=False)
_FREQUENCIES = {LAPLACE: "sp", FOURIER: "ωkfξν", Z: "z"}
# With a frequency in cycles, the kernel has a 2π.
_CYCLES = "fξν"
_STEPS, _IMPULSE, _FUNCTIONS = ("u", "H", "θ"), "δ", "fgxyh"
# Above the usual values of other letters, so that an exponential converges. An identity there holds wherever it can.
_RATE = Declaration(low=Bound(10, True), high=Bound(14, True))
# An open function is a sum of exponentials, whose derivatives are exact. Each has a size and a rate.
_EXPONENTIALS = ((3, 1), (-5, 2), (11, 4))
_MODERATE = Declaration(low=Bound(0.5, True), high=Bound(3, True))
_TIME = symbol("time ")


@dataclass(frozen=True, eq=False)
class Transform(Subject):
    sides: Sequence[Node]
    name: str
    frequency: Node
    time: Node
    # Whether the link gives an inverse transform. Then both sides are transformed.
    is_inverse: bool

    @cached_property
    def _open(self) -> set[str]:
        """The functions that are transformed though the notes leave them open."""
        operands = (each for side in self.sides for head, each in calls_in(side) if unwrap(head)[0].text == self.name)
        return (letters_in(operands) & set(_FUNCTIONS)) - {self.time.text}

    @property
    def is_determined(self) -> bool:
        """Initial values that are left out may be meant to be 0."""
        return not self._open or any(each.bare == number(0) for _, each in calls_in(self.sides[1]))

    @cached_property
    def declarations(self) -> Mapping[Symbol, Declaration]:
        found = {Symbol("n"): Declaration(traits=frozenset([Trait.INTEGER]))}
        if self.name != FOURIER:
            return found | {Symbol(self.frequency.text): _RATE}
        return found | dict.fromkeys(map(Symbol, "abαλσ"), _MODERATE)

    @property
    def running(self) -> frozenset[str]:
        return frozenset((self.time.text, self.frequency.text))

    def side(self, node: Node, reading: Reading) -> Node:
        if not self.is_inverse:
            return self.lowered(node, reading)
        return node.args[1].args[0] if _is_inverse(node) else self._transformed(node, reading)

    def lowered(self, node: Node, reading: Reading) -> Node:
        if node.op is Op.PRODUCT:
            return product(list(self._factors(node.args, reading))).at(node.span)
        return node.with_args(*(self.lowered(each, reading) for each in node.args))

    def _factors(self, factors: Sequence[Node], reading: Reading) -> Iterator[Node]:
        while factors:
            head, *rest = factors
            if head.text == self.name and rest and rest[0].op is Op.BRACKET:
                yield self._transformed(rest[0].args[0], reading)
                factors = rest[1 + bool(rest[1:] and rest[1].bare == self.frequency and rest[1].args) :]
            elif (
                (order := _order(head, {each.upper() for each in self._open})) is not None
                and rest
                and rest[0].op is Op.BRACKET
            ):
                name = symbol(unwrap(head)[0].text.lower())
                weight = make(Op.POWER, make(Op.NEGATE, self.time), number(order))
                own = self._transformed(times(weight, name) if order else name, reading)
                yield put_in(own, {self.frequency: rest[0].args[0]})
                factors = rest[1:]
            elif (order := _order(head, self._open)) is not None and rest and unwrap(rest[0])[0].op is Op.BRACKET:
                brackets, wrappers = unwrap(rest[0])
                yield rewrapped(_exponentials(unwrap(head)[0].text, order, self.lowered(brackets, reading)), wrappers)
                factors = rest[1:]
            else:
                yield self.lowered(head, reading)
                factors = rest

    def _transformed(self, body: Node, reading: Reading) -> Node:
        steps = [(head, each) for head, each in calls_in(body) if head.text in (*_STEPS, _IMPULSE)]
        if (
            any(head.text == _IMPULSE or each.bare != self.time for head, each in steps)
            or self.frequency in body.walk()
        ):
            raise Undecided("the transform of an impulse or a delayed step is not evaluated")
        if any(node.op is Op.DOT and node.text == "*" for node in body.walk()):
            raise Undecided("`*` may be a convolution, which is not evaluated")
        body = put_in(self._of_time(body), {self.time: _TIME})
        values = {symbol("w"): self.frequency, symbol("t"): _TIME}
        if self.name == LAPLACE:
            weighted = times(put_in(formula(r"\exp(-w t)"), values), self.lowered(body, reading))
            return make(Op.INTEGRAL, _TIME, number(0), Node(Op.INFINITY), weighted)
        if self._open:
            raise Undecided("only the Laplace transform is taken of a function that the notes do not define")
        if self.name == Z:
            return make(
                Op.SUM, _TIME, number(0), Node(Op.INFINITY), EMPTY, times(put_in(formula("w^{-t}"), values), body)
            )
        unit = "j" if "j" in letters_in(self.sides) else "i"
        # Engineers, who write j, agree on the sign.
        sign = "+" if unit == "i" and reading.other(KERNEL) else "-"
        kernel = put_in(formula(rf"e^{{{sign}{'2 π' * (self.frequency.text in _CYCLES)} {unit} w t}}"), values)
        start = number(0) if steps else make(Op.NEGATE, Node(Op.INFINITY))
        whole = make(Op.INTEGRAL, _TIME, start, Node(Op.INFINITY), times(kernel, body))
        return make(Op.DIVIDE, whole, formula(r"\sqrt{2\pi}")) if reading.other(CONVENTION) else whole

    def _of_time(self, node: Node) -> Node:
        """It without its unit steps, and with an argument for each function that has none."""
        if unwrap(node)[0].text in self._open and node.op in (Op.SYMBOL, Op.PRIME):
            return applied(node, self.time)
        if node.op is not Op.PRODUCT:
            return node.with_args(*map(self._of_time, node.args))
        factors, kept = list(node.args), []
        while factors:
            head = factors.pop(0)
            is_applied = bool(factors) and unwrap(factors[0])[0].op is Op.BRACKET
            if head.text in _STEPS and is_applied and has_free(factors[0], self.time):
                factors.pop(0)
            else:
                kept.append(head if is_applied and unwrap(head)[0].text in self._open else self._of_time(head))
        return product(kept or [number(1)])


def _order(head: Node, functions: Container[str]) -> int | None:
    """Of the derivative that `f` or `f''` is of one of some functions."""
    is_primed = head.op is Op.PRIME and not head.text.strip("′") and head.args[0].text in functions
    return len(head.text) if is_primed else 0 if head.op is Op.SYMBOL and head.text in functions else None


def _exponentials(name: str, order: int, argument: Node) -> Node:
    """A derivative of the function that stands in for an open one."""
    shift = _FUNCTIONS.index(name)
    terms = [
        times(
            number((size + 2 * shift) * (-rate) ** order), make(Op.FUNCTION, times(number(-rate), argument), text="exp")
        )
        for size, rate in _EXPONENTIALS
    ]
    return make(Op.BRACKET, sum_of(terms), text="()")


def _is_inverse(node: Node) -> bool:
    head = node.args[0] if node.op is Op.PRODUCT and len(node.args) == 2 else EMPTY
    return head.op is Op.POWER and head.args[0].text in _FREQUENCIES and head.args[1] == number(-1)


def of_function(name: str, function: Node) -> Node:
    return make(Op.PRODUCT, symbol(name), make(Op.BRACKET, function, text="{}"))


def transform_between(first: Container[str], second: Container[str]) -> str | None:
    """Which transform leads from a formula in some letters to one in others."""
    usual = {LAPLACE: ("t", "s"), FOURIER: ("t", "ωf"), Z: ("n", "z")}
    own = (
        name
        for name, (time, others) in usual.items()
        if time in first and time not in second and any(each in second and each not in first for each in others)
    )
    return next(own, None)


def of_link(sides: Sequence[Node], sign: str, context: Context) -> Transform | None:
    calls = [(unwrap(head)[0].text, each) for side in sides for head, each in calls_in(side)]
    name = next((name for name, each in calls if name in _FREQUENCIES and each.text in ("{}", "[]", "()")), None)
    letters = letters_in(sides)
    frequency = next((each for each in _FREQUENCIES.get(name or "", "") if each in letters), None)
    is_braced = any(own == name and each.text == "{}" for own, each in calls)
    if (
        not name
        or sign != "="
        or not (frequency or is_braced)
        or not (is_braced or "transform" in context.premises.cues)
    ):
        return None
    time = "x" if "t" not in letters and "x" in letters and not any(own == "x" for own, _ in calls) else "t"
    time = "n" if name == Z else time
    return Transform(
        sides, name, symbol(frequency or _FREQUENCIES[name][0]), symbol(time), any(map(_is_inverse, sides))
    )
