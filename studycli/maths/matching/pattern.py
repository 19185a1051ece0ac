"""A statement under one reading, ready to be compared: an expression, a relation, or a problem."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice

from studycli.latex.atoms import Row
from studycli.latex.lenient import NamedReading, parse_leniently
from studycli.latex.notation import DEFINING, ORDERS
from studycli.latex.readings import Ambiguity, Question, Reading, ambiguity, readings
from studycli.latex.superscripts import interpreter
from studycli.latex.tokens import LatexError
from studycli.latex.tree import BIG, BINDERS, EMPTY, PRODUCTS, Node, Op, make, number, substitute
from studycli.maths.matching.abstraction import Abstraction
from studycli.maths.matching.quantities import CALL, MEASURED, RUNNING, Quantity
from studycli.maths.matching.rearranging import solved_forms
from studycli.maths.matching.renaming import Arrangement
from studycli.maths.matching.values import is_computed

UPDATE = ambiguity("it read the other way, as an update or as an equation")

EXPRESSION, PROBLEM, EQUATION, AT_MOST = "", "min", "=", "≤"
MAX_QUANTITIES, MAX_SIZE, MAX_NESTED_SUMS = 24, 200, 4
# A formula with no more operations than this is like many others.
SHORT_WEIGHT = 4
_UPDATES = "←≔"
_EQUALS = "=≈≃≅≡←" + DEFINING
_BINDERS = (*BIG, Op.INTEGRAL)
_UNCOMPUTED = (*_BINDERS, Op.LIMIT, Op.OPTIMUM, Op.CASES, Op.DOTS, Op.MATRIX, Op.BARS, Op.NORM, Op.INFINITY)
_MAX_ARRANGEMENTS = 24


@dataclass(frozen=True, eq=False)
class Written:
    """A statement as it is laid out. It has one side, or two and a sign."""

    sides: tuple[Row, ...]
    sign: str = ""
    modulus: Row | None = None


class TooLarge(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Pattern:
    kind: str
    sides: tuple[Node, ...]
    quantities: Mapping[str, Quantity]
    # The sides as they were parsed, and the name that each of their decorated letters has.
    parsed: tuple[Node, ...]
    written: Mapping[Node, str]
    strictness: str
    notes: tuple[str, ...] = ()
    # Whether the sides are the other way round from how they were written.
    is_turned: bool = False
    # Of a problem: what it is solved for, and whether its objective was to be maximised.
    variables: tuple[str, ...] = ()
    # The numbers that were put in for some of its quantities.
    special_case: tuple[tuple[str, int], ...] = ()
    # Parts of its sides, each with what was parsed for it.
    origins: Sequence[tuple[Node, Node]] = ()

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for side in self.sides for node in side.walk()]

    @cached_property
    def used(self) -> list[Quantity]:
        return [self.quantities[key] for key in Arrangement(*self.unlimited.sides).keys]

    @cached_property
    def subject(self) -> Quantity | None:
        """Its left side, if that is one quantity."""
        is_named = len(self.sides) == 2 and self.sides[0].op is Op.SYMBOL
        return self.quantities.get(self.sides[0].text) if is_named else None

    @cached_property
    def operations(self) -> Counter[str]:
        """How often each operation is in it. Products and brackets can come and go, and are not counted."""
        quiet = (Op.SYMBOL, Op.BRACKET, Op.EMPTY, Op.LIST, Op.NUMBER, Op.TRANSPOSE, Op.INNER, *PRODUCTS)
        nodes = (
            node for node in self.unlimited.nodes if not (node.op in quiet or node.text == MEASURED or _is_member(node))
        )
        return Counter(node.text.replace("ln", "log") if node.op is Op.FUNCTION else str(node.op) for node in nodes)

    @cached_property
    def weight(self) -> int:
        """How much there is to tell it from other formulas."""
        nodes, used = self.unlimited.nodes, self.used
        marked = sum(len(each.arguments) > 1 or each.is_derivative for each in used if each != self.subject)
        symbols = sum(node.op is Op.SYMBOL and not node.text.startswith(RUNNING) for node in nodes)
        numbers = {node.text for node in nodes if node.op is Op.NUMBER} - {"0", "1"}
        recurs = len(used) > 2 and (len({each.base for each in used}) < len(used) or symbols > len(used))
        return self.operations.total() + marked + max(0, symbols - 3) + len(numbers) + recurs

    @property
    def is_short(self) -> bool:
        return self.weight <= SHORT_WEIGHT

    @property
    def is_trivial(self) -> bool:
        """Whether it says as little as `a ≥ 0` or `f'(x) = 0` does."""
        return not self.operations and len(self.used) < 2

    @cached_property
    def uncomputed(self) -> Counter[str]:
        return uncomputed_in(self.nodes)

    @cached_property
    def has_limits(self) -> bool:
        binders = [node for node in self.nodes if node.op in _BINDERS]
        return bool(binders) and all(EMPTY not in node.args[1:3] for node in binders)

    @cached_property
    def unlimited(self) -> "Pattern":
        """It without the limits of its sums and integrals, which people often leave out."""
        has_any = any(node.op in _BINDERS and node.args[1:3] != (EMPTY, EMPTY) for node in self.nodes)
        return self.with_sides(*map(_unlimited, self.sides)) if has_any else self

    def with_sides(self, *sides: Node) -> "Pattern":
        return replace(self, sides=sides)

    @cached_property
    def as_written(self) -> Arrangement:
        return Arrangement(*self.sides)

    @cached_property
    def arrangements(self) -> list[Arrangement]:
        """The pattern as it is written, and then its other arrangements."""
        if len(self.sides) == 1 or self.kind not in (EQUATION, AT_MOST):
            return [self.as_written]
        left, right = self.sides
        if self.kind == AT_MOST:
            # The same may be added to both sides, and both may be multiplied by what is positive.
            gap, size = (
                Node(Op.ADD, (right, Node(Op.NEGATE, (left,)))),
                Node(Op.ROOT, (Node(Op.PRODUCT, (left, left)),)),
            )
            scaled = [Arrangement(Node(Op.DIVIDE, (gap, size)))] if number(0) not in self.sides else []
            return [self.as_written, Arrangement(gap), *scaled]
        pairs = islice(chain(solved_forms(left, right), solved_forms(right, left)), _MAX_ARRANGEMENTS)
        # An identity, solved for a letter, says only that the letter is itself.
        others = () if self.as_written.is_identity else (Arrangement(*pair) for pair in pairs if pair != self.sides)
        # A factor of zero is zero, whatever the other factors are.
        return [self.as_written, *(each for each in others if each.typical[1] != 0 or len(each.keys) == 1)]

    @cached_property
    def outlines(self) -> frozenset[str]:
        return frozenset(each.outline for each in self.arrangements)

    @cached_property
    def leading(self) -> list[Arrangement]:
        """Enough of its arrangements to find any other pattern that says the same, among all of that one's."""
        return self.arrangements[:1] if self.subject and self.kind == EQUATION else self.arrangements[:3]

    @cached_property
    def right_side(self) -> "Pattern | None":
        """What an equation says its left side is, or the objective of a problem."""
        if self.kind == PROBLEM:
            objective = self.sides[0]
            return replace(
                self,
                kind=EXPRESSION,
                sides=(objective.args[0] if objective.text == "max" and objective.op is Op.NEGATE else objective,),
            )
        if self.kind != EQUATION or not self.sides[1].has(Op.SYMBOL) or self.sides[1].op is Op.SYMBOL:
            return None
        return _as_problem(replace(self, kind=EXPRESSION, sides=self.sides[1:]))


def uncomputed_in(nodes: Iterable[Node]) -> Counter[str]:
    """The operations that are given no true value. Formulas that differ in these may be equal, and not seem so."""
    opaque = (
        node for node in nodes if node.op in _UNCOMPUTED or (node.op is Op.FUNCTION and not is_computed(node.text))
    )
    return Counter(node.text or node.op for node in opaque if not _is_member(node))


def _is_member(node: Node) -> bool:
    """Whether it is a quantity with running indices, as `x_i` is under a sum."""
    return node.text == CALL and all(each.text.startswith(RUNNING) for each in node.args[1:])


def _unlimited(node: Node) -> Node:
    args = list(map(_unlimited, node.args))
    if node.op in _BINDERS:
        args[1:3] = EMPTY, EMPTY
    return node.with_args(*args) if args else node


def _as_problem(pattern: Pattern) -> Pattern:
    """A lone `min` or `max`, as a problem of minimising."""
    top = pattern.sides[0].bare
    if top.op is not Op.OPTIMUM:
        return pattern
    objective = Node(Op.NEGATE, top.args[2:], "max", top.span) if top.text.endswith("max") else top.args[2]
    return replace(pattern, kind=PROBLEM, sides=(objective,), variables=tuple(each.text for each in top.args[0].args))


def _is_update(left: Quantity, sign: str, reading: Reading) -> bool:
    """Of a statement whose left side is on its right too. After an arrow, only `x_t` may be meant for itself."""
    if sign not in _UPDATES:
        return bool(reading.other(UPDATE))
    return not (left.index and reading.other(UPDATE))


def _nesting(node: Node) -> int:
    return (node.op in BINDERS) + max(map(_nesting, node.args), default=0)


def read_pattern(written: Written, reading: Reading) -> Pattern:
    """Raises `LatexError` if it cannot be read, and `TooLarge` past the limits on what is compared."""
    parsed = [parse_leniently(row, reading) for row in written.sides]
    if written.modulus:
        parsed[-1] = make(Op.MODULO, parsed[-1], parse_leniently(written.modulus, reading))
    if sum(side.size for side in parsed) > MAX_SIZE or max(map(_nesting, parsed)) > MAX_NESTED_SUMS:
        raise TooLarge
    parsed = list(map(interpreter(parsed, ()), parsed))
    abstraction, sign = Abstraction(parsed, reading), written.sign[:1]
    sides = [abstraction.of(side).bare for side in parsed]
    recurs = len(sides) == 2 and sign in _EQUALS and sides[0].op is Op.SYMBOL and sides[0] in sides[1].walk()
    if recurs and (old := abstraction.quantities.get(sides[0].text)) and _is_update(old, sign, reading):
        sides[0] = abstraction.symbol(replace(old, is_updated=True), sides[0].span)
    kind = EXPRESSION if not sign else EQUATION if sign in _EQUALS else AT_MOST if sign in ORDERS else sign
    is_turned = bool(sign) and (
        sign in ">≥" or (kind == EQUATION and sides[1].op is Op.SYMBOL and sides[0].op is not Op.SYMBOL)
    )
    strictness = abstraction.strictness + (sign if kind == AT_MOST else "")
    pattern = Pattern(
        kind,
        tuple(sides[::-1] if is_turned else sides),
        abstraction.quantities,
        tuple(parsed),
        abstraction.letters.written,
        "".join(sorted(strictness.translate(str.maketrans(">≥", "<≤")))),
        tuple(reading.notes),
        is_turned,
        origins=abstraction.origins,
    )
    if len(pattern.as_written.keys) > MAX_QUANTITIES:
        raise TooLarge
    return pattern if sign else _as_problem(pattern)


def patterns_of(
    written: Written,
    names: frozenset[str] = frozenset(),
    limit: int = 12,
    picks: Mapping[Question, int] | None = None,
    only: Container[Ambiguity] | None = None,
) -> Iterator[Pattern]:
    """It under the usual reading, and then under those that differ least, or differ `only` in some ways."""
    seen = set()
    for reading in readings(limit, likely_only=True):
        pattern, asked = _read_once(written, tuple({**(picks or {}), **reading.picks}.items()), names)
        if pattern and pattern.sides not in seen:
            seen.add(pattern.sides)
            yield pattern
        reading.asked |= {each: None for each in asked if only is None or each[0] in only}


@lru_cache(maxsize=64)
def _read_once(
    written: Written, picks: tuple[tuple[Question, int], ...], names: frozenset[str]
) -> tuple[Pattern | None, tuple[Question, ...]]:
    """With the ambiguities that were met. A formula is read for each entry that it is compared with."""
    own, pattern = NamedReading(dict(picks), {}, names), None
    with suppress(LatexError, TooLarge, RecursionError):
        pattern = read_pattern(written, own)
    return pattern, tuple(own.asked)


def with_left_side(expression: Pattern, left: Pattern) -> Pattern:
    quantities = {**left.quantities, **expression.quantities}
    return replace(expression, kind=EQUATION, sides=(*left.sides, *expression.sides), quantities=quantities)


def with_definitions(pattern: Pattern, definitions: Iterable[Pattern]) -> Pattern | None:
    """It with what its letters are said to be put in for them, or None if that changes nothing."""
    changed = pattern
    for each in definitions if len(pattern.used) > 1 else ():
        if each.subject and each.subject != pattern.subject and each.subject.key in changed.as_written.keys:
            value = Node(Op.BRACKET, each.sides[1:], "()")
            sides = tuple(substitute(side, each.sides[0], value) for side in changed.sides)
            changed = replace(changed, sides=sides, quantities={**each.quantities, **changed.quantities})
    return None if changed is pattern or len(changed.nodes) > 2 * MAX_SIZE else changed


@lru_cache(maxsize=1000)
def with_values(pattern: Pattern, values: tuple[tuple[str, int], ...]) -> Pattern:
    """It with numbers for some quantities, and without the terms and factors that then do nothing."""
    numbers = {key: number(value) for key, value in values}

    def put(node: Node) -> Node:
        if node.op is Op.SYMBOL:
            return numbers.get(node.text, node)
        args, zero, one = list(map(put, node.args)), number(0), number(1)
        if node.op is Op.ADD or node.op in PRODUCTS:
            if node.op is not Op.ADD and zero in args:
                return zero
            args = [each for each in args if each != (zero if node.op is Op.ADD else one)] or args[:1]
            return node.with_args(*args) if args[1:] else args[0]
        is_idle = node.op in (Op.NEGATE, Op.BRACKET, Op.DIVIDE, Op.POWER) and args[0] == zero
        is_idle |= (node.op in (Op.DIVIDE, Op.POWER) and args[1] == one) or (
            node.op in (Op.POWER, Op.BRACKET) and args[0] == one
        )
        return args[0] if is_idle else node.with_args(*args)

    return replace(pattern, sides=tuple(map(put, pattern.sides)), special_case=values)
