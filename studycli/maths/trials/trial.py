"""One link under one reading, resolved and ready to be evaluated at points."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from studycli.latex.notation import ORDERS
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op
from studycli.maths.canonical import canonical, ordered
from studycli.maths.context import Condition, Context, Trait
from studycli.maths.errors import Undecided, Undefined
from studycli.maths.meaning.antiderivatives import antiderivative_variable, differentiated
from studycli.maths.meaning.model import OBJECTIVE, Evidence, Model, build_model
from studycli.maths.meaning.resolve import Resolver
from studycli.maths.meaning.slots import Slots, is_free
from studycli.maths.meaning.survey import implied_ranks
from studycli.maths.names import shown
from studycli.maths.trials import constraints, tolerances
from studycli.maths.trials.comparing import at_high_precision, compare, gap_between, in_floats
from studycli.maths.trials.points import Point, Regime
from studycli.maths.values.arithmetic import TOO_LARGE, Value, floats, precise
from studycli.maths.values.budget import Budget
from studycli.maths.values.calculus import magnitude
from studycli.maths.values.evaluate import Evaluator
from studycli.maths.values.rounding import rounded_literals

# What resolving and fitting shapes cost, in steps per node.
_PREPARING = 20
_DRAWS_INSIDE_CONDITIONS = 16
DIGITS = 50
CALCULUS_DIGITS = 32
CALCULUS = (Op.DERIVATIVE, Op.INTEGRAL, Op.LIMIT, Op.EVALUATED)


@dataclass(frozen=True, slots=True)
class Link:
    """Two parsed sides. With the sign `OBJECTIVE`, they must be equal and also be scalars."""

    left: Node
    sign: str
    right: Node
    modulus: Node | None = None

    @property
    def sides(self) -> tuple[Node, Node]:
        return self.left, self.right

    @property
    def has_rounded_numbers(self) -> bool:
        return any(map(rounded_literals, self.sides))


class Agreement(Enum):
    HOLDS = auto()
    FAILS = auto()
    UNSURE = auto()


class Sample(NamedTuple):
    point: Point
    left: Value
    right: Value
    agreement: Agreement
    is_precise: bool = False


class Trial:
    """Raises `Undecided` or `Clash` if the link has no meaning under this reading."""

    def __init__(self, link: Link, context: Context, reading: Reading, budget: Budget) -> None:
        self.link, self.context, self.reading, self.budget = link, context, reading, budget
        self.resolver = Resolver(link.sides, context, reading)
        self.written = tuple(map(self.resolver.side, link.sides))
        self.definitions, self.guesses = list(self.resolver.used), set(self.resolver.guesses)
        self._antiderivative = antiderivative_variable(self.written)
        self.left, self.right = map(self._comparable, self.written)
        self.modulus = link.modulus and self.resolver.side(link.modulus)
        self.premises, self.conditions = self._conditions()
        sides = (self.left, self.right, *([self.modulus] if self.modulus else []))
        relations = [Node(Op.RELATION, sides, "≡" if self.modulus else link.sign), *self.conditions]
        nodes = [node for relation in relations for node in relation.walk()]
        self.ops = {node.op for node in nodes}
        self.model = self._model(relations, Slots(nodes, context, self.resolver.side))
        self._prepared_for = _PREPARING * len(nodes)
        budget.spend(self._prepared_for)
        self.has_complex_symbols = any(Trait.COMPLEX in slot.declared.traits for slot in self.model.slots)
        self.is_complex = self.has_complex_symbols or (Op.CONSTANT in self.ops and _IMAGINARY_UNIT in nodes)
        if self.is_complex and not self.has_complex_symbols and link.sign in ORDERS:
            raise Undecided(_NO_ORDER)
        self.is_numerical = bool(self.ops & {*CALCULUS, Op.INFINITY})
        self.is_closed = not self.model.slots.by_key and not self.model.shapes.sizes_vary

    def _model(self, relations: list[Node], slots: Slots) -> Model:
        used, premises = (found.body for found in self.resolver.used), (each.relation for each in self.premises)
        implied = implied_ranks(*self.link.sides, *used, *premises)
        is_algebra = bool(implied) or self.resolver.survey.is_linear_algebra or self.link.sign == OBJECTIVE
        is_plain = self.ops <= _PLAIN and not is_algebra and not any(slot.arity for slot in slots)
        return build_model(relations, slots, Evidence(implied, is_algebra, is_plain), self.context, self.reading)

    def again(self, budget: Budget) -> "Trial":
        """The same, to be tested anew."""
        budget.spend(self._prepared_for)
        trial = copy(self)
        trial.budget = budget
        return trial

    def for_edits(self, budget: Budget) -> "Trial":
        """The same, for resolving other sides in. The symbols and ambiguities that they bring leave no trace here."""
        trial = self.again(budget)
        trial.resolver = self.resolver.fork()
        trial.model = replace(self.model, slots=self.model.slots.fork(trial.resolver.side))
        return trial

    def _conditions(self) -> tuple[list[Condition], list[Node]]:
        """The conditions that bear on the link's symbols, directly or through one another."""
        if not self.context.conditions:
            return [], []
        names = {node.text for side in self.written for node in side.walk() if is_free(node)}
        candidates = []
        for condition in self.context.conditions:
            resolver = Resolver([condition.relation, *self.link.sides], self.context, self.reading)
            resolved = resolver.side(condition.relation)
            self.resolver.used |= resolver.used
            candidates.append((condition, resolved, {node.text for node in resolved.walk() if is_free(node)}))
        for _ in range(2):
            names = names.union(*(own for *_, own in candidates if _letters(own) & _letters(names)))
        chosen = [(condition, resolved) for condition, resolved, own in candidates if own and own <= names]
        return [condition for condition, _ in chosen], [resolved for _, resolved in chosen]

    def _comparable(self, side: Node) -> Node:
        return differentiated(side, self._antiderivative) if self._antiderivative else side

    @property
    def is_antiderivative(self) -> bool:
        return self._antiderivative is not None

    def resolve(self, side: Node) -> Node:
        return self._comparable(self.resolver.side(side))

    @property
    def has_arrays(self) -> bool:
        return Op.MATRIX in self.ops or any(self.model.ranks.values())

    def is_array(self, node: Node) -> bool:
        if not self.has_arrays:
            return False
        ranked = (part for part in node.walk() if is_free(part) and self.model.ranks.get(self.model.slots.of(part).key))
        return node.has(Op.MATRIX) or any(self.model.owner(part) is self.model.slots.of(part) for part in ranked)

    @cached_property
    def symbols(self) -> tuple[frozenset[str], frozenset[str]]:
        """The free symbols of each side. Sizes, and a constant of integration, do not count."""
        sizes = {size.given.text for size in self.model.shapes.sizes if size.given}
        return self.model.free(self.left) - sizes, self.model.free(self.right) - sizes

    @property
    def names(self) -> frozenset[str]:
        return self.symbols[0] | self.symbols[1]

    @property
    def one_sided(self) -> frozenset[str]:
        return self.symbols[0] ^ self.symbols[1]

    @property
    def has_open_function(self) -> bool:
        return any(slot.is_function for slot in self.model.slots)

    @property
    def has_data(self) -> bool:
        """Whether it has an indexed family."""
        return any(slot.key.endswith("#") for slot in self.model.slots)

    @cached_property
    def has_same_calls(self) -> bool:
        """An open function may have any property, so only steps that leave its uses alone can be judged."""
        left, right = ({canonical(node) for node in side.walk() if node.op is Op.CALL} for side in self.written)
        return left == right

    @cached_property
    def is_rewording(self) -> bool:
        """Whether the sides are the same but for order, signs and like terms."""
        return canonical(self.written[0], self.is_array) == canonical(self.written[1], self.is_array)

    @cached_property
    def is_reordering(self) -> bool:
        """Whether the sides are the same but for order and brackets."""
        return ordered(self.written[0], self.is_array) == ordered(self.written[1], self.is_array)

    def evaluator(self, point: Point, is_precise: bool = False) -> Evaluator:
        digits = CALCULUS_DIGITS if self.is_numerical else DIGITS
        # Rounded, 9^(9^9) + 1 would equal 9^(9^9).
        keeps_whole = self.is_closed and not self.is_numerical and self.link.sign != "≈"
        arithmetic = precise(digits, self.is_complex, keeps_whole) if is_precise else floats(self.is_complex)
        return Evaluator(point, arithmetic, self.budget)

    def point(self, seed: int, regime: Regime) -> Point:
        """Raises `Undefined` if no point inside the conditions turns up."""
        if not self.conditions:
            return Point(self.model, seed, regime)
        solves = any(condition.text == "=" for condition in self.conditions)
        for attempt in reversed(range(1 if solves else _DRAWS_INSIDE_CONDITIONS)):
            point = Point(self.model, seed + 1000 * attempt, regime)
            try:
                constraints.satisfy(point, self.conditions, lambda: self.evaluator(point))  # noqa: B023
            except (Undefined, OverflowError, np.linalg.LinAlgError):
                continue
            return point
        raise Undefined("no point was found inside the conditions")

    def sample(self, point: Point) -> Sample:
        """Compare the sides at a point. What floats leave in doubt is settled at higher precision."""
        try:
            rough = self._sample(point, is_precise=False)
            if self.is_closed and not self.is_numerical:
                return self.confirm(rough)
        except OverflowError:
            return self.confirm(Sample(point, 0, 0, Agreement.UNSURE))
        return self.confirm(rough) if rough.agreement is Agreement.UNSURE else rough

    def confirm(self, rough: Sample) -> Sample:
        if rough.is_precise or (
            type(rough.left) is type(rough.right) is int and rough.agreement is not Agreement.UNSURE
        ):
            return rough
        try:
            fine = self._sample(rough.point, is_precise=True)
        except OverflowError as error:
            raise Undefined(TOO_LARGE) from error
        if fine.agreement is Agreement.HOLDS or self.link.sign not in ("=", OBJECTIVE) or self.modulus:
            return fine
        # A rounding error shrinks as precision grows. A real difference stays.
        gap, rough_gap = gap_between(fine.left, fine.right), gap_between(rough.left, rough.right)
        scale = max(1, magnitude(fine.left), magnitude(fine.right))
        inexact = rough.point.is_solved or any(slot.declared.traits & _INEXACT for slot in self.model.slots)
        is_arithmetic, is_small = self.is_closed and not self.is_numerical, gap < tolerances.INEXACT * scale
        shrinks = gap < tolerances.FINE_CLOSED * scale if is_arithmetic else gap <= tolerances.SHRUNK * rough_gap
        if shrinks or (is_small and inexact) or (rough_gap == 0 and gap < tolerances.NOISE and not self.is_closed):
            agreement = Agreement.HOLDS if is_small else Agreement.UNSURE
        elif gap < tolerances.METHOD * scale and self.is_numerical:
            agreement = Agreement.UNSURE
        else:
            agreement = Agreement.FAILS
        return Sample(rough.point, fine.left, fine.right, agreement, is_precise=True)

    def _sample(self, point: Point, is_precise: bool) -> Sample:
        value = self.evaluator(point, is_precise)
        left, right = value.each(self.left, self.right)
        return Sample(point, left, right, self.compare(left, right, value), is_precise)

    def compare(self, left: Value, right: Value, value: Evaluator) -> Agreement:
        sign = "=" if self.link.sign == OBJECTIVE else self.link.sign
        if self.modulus:
            whole = value.arithmetic.whole
            if not isinstance(left, int) or not isinstance(right, int) or not whole(value(self.modulus)):
                raise Undefined("a congruence needs whole numbers")
            return Agreement.FAILS if (left - right) % whole(value(self.modulus)) else Agreement.HOLDS
        if self.is_complex and sign in ORDERS and (np.any(np.imag(left)) or np.any(np.imag(right))):
            raise Undefined(_NO_ORDER)
        if value.arithmetic.is_precise:
            band = partial(at_high_precision, sign, self.is_numerical, self.is_closed)
        else:
            band = partial(in_floats, sign, self.is_numerical)
        return _AGREEMENTS[compare(left, sign, right, band)]

    def assumptions(self) -> Iterator[str]:
        for found in self.definitions:
            yield f"{shown(found.target.name)} as defined by {found.origin}"
        for premise in self.premises:
            yield f"the condition at {premise.origin}"
        for slot in self.model.slots:
            yield from slot.declared.describe(shown(slot.key.partition("(")[0]))
        if functions := [shown(slot.name.partition("(")[0]) for slot in self.model.slots if slot.is_function]:
            yield f"{', '.join(dict.fromkeys(functions))} any smooth function"
        capitals = [key for key in self.model.undeclared_scalars if key in "ABCDMPQ"]
        if len(capitals) > 1:
            yield f"{', '.join(capitals)} are numbers"
        lengths = {size.root.given.text for size in self.model.shapes.guessed_lengths if size.root.given}
        yield from (f"vectors of length {length}" for length in sorted(lengths))
        if self._antiderivative:
            yield "up to a constant"
        logarithms = (node for side in self.link.sides for node in side.walk() if node.text == "log")
        if self.is_closed and not self.reading.picks and any(len(node.args) == 1 for node in logarithms):
            yield "`log` taken to base e"
        yield from self.reading.notes


_AGREEMENTS = {True: Agreement.HOLDS, False: Agreement.FAILS, None: Agreement.UNSURE}
_PLAIN = {Op.RELATION, Op.NUMBER, Op.VARIABLE, Op.CONSTANT, Op.ADD, Op.NEGATE, Op.PRODUCT, Op.DOT, Op.CROSS, Op.DIVIDE}
_PLAIN |= {Op.POWER, Op.ROOT, Op.FUNCTION, Op.FACTORIAL, Op.BINOMIAL}
_IMAGINARY_UNIT = Node(Op.CONSTANT, text="i")
_NO_ORDER = "complex numbers have no order"
_INEXACT = {Trait.ORTHOGONAL, Trait.UNIT}


def _letters(names: set[str]) -> set[str]:
    return {shown(name) for name in names}
