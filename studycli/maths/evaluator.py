"""The value of a term at a point. Each operator has its rule in `operators`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy import ndarray

from studycli.latex.tree import Op
from studycli.maths.errors import DividesByZero, NoValue, Undecided, Undefined
from studycli.maths.numbers.arithmetic import TOO_LARGE, TOO_LARGE_FOR_FLOATS, Arithmetic, Value, precise
from studycli.maths.numbers.budget import SHORT, Budget, step_cost, work
from studycli.maths.numbers.comparing import NOT_A_CONDITION, Band
from studycli.maths.numbers.linear import is_array
from studycli.maths.shapes.free_symbols import FreeSymbol, FreeSymbols
from studycli.maths.shapes.inference import ShapeRule, Shapes
from studycli.maths.shapes.model import Model
from studycli.maths.shapes.sizes import SCALAR, Shape, Size
from studycli.maths.terms import Symbol, Term

# A symbol, and which member if it is a family.
Place = tuple[Symbol, tuple[int, ...]]
Work = TypeVar("Work")


class Values(Protocol):
    """Where free symbols get their values."""

    model: Model

    def value(self, free: FreeSymbol, indices: tuple[int, ...]) -> Value: ...
    def call(self, free: FreeSymbol, arguments: list[Value], arithmetic: Arithmetic) -> Value: ...
    def length(self, size: Size | None) -> int: ...


class Draws(Protocol):
    """What a seeded point has besides, for random variables and unknown sets."""

    seed: int
    # What a counterexample shows besides the values of symbols, such as a table of outcomes.
    tables: dict[str, Callable[[], Mapping[str, str]]]

    def uniforms(self, name: str, count: int) -> tuple[float, ...]: ...
    def level(self, free: FreeSymbol, place: Place, level: int) -> Value: ...
    def weights(self, name: str, count: int) -> Value: ...


class Sort(Enum):
    """What kind of thing a term is."""

    # A number, a vector or a matrix.
    NUMBER = auto()
    TRUTH = auto()
    SET = auto()
    # Only a part of another operator, as a matrix's row or a missing limit is.
    PART = auto()


@dataclass(frozen=True, slots=True)
class Operator:
    """All that an operator means. `value` and `cost` are given the evaluator, the term, and its arguments' values."""

    sort: Sort
    # Raises `Clash` if the arguments do not fit.
    shape: ShapeRule
    value: Callable[..., Value]
    # The steps of work that it takes beyond the usual one. They are paid before the work is done.
    cost: Callable[..., int] | None = None
    # Whether it evaluates its arguments itself, as a binder must. It is then given none, and pays as it goes.
    is_lazy: bool = False
    # Notes what its arguments must be, as the limits of a sum must be whole numbers.
    marks: Callable[[FreeSymbols, Term], None] | None = None


_NUMBER, _NUMERAL = Sort.NUMBER, Op.NUMBER


class Evaluator:
    """Computes the values of terms. With a `band`, conditions allow for rounding."""

    def __init__(
        self,
        operators: Mapping[Op, Operator],
        point: Values,
        arithmetic: Arithmetic,
        budget: Budget,
        band: Callable[[Value], Band] | None = None,
    ) -> None:
        self._operators, self.point, self.model, self.band = operators, point, point.model, band
        self.arithmetic, self.budget, self.step = arithmetic, budget, step_cost(arithmetic)
        self.bound: dict[Place, Value] = {}
        self.free: dict[Place, Value] = {}
        # What operators have worked out at great cost, and may be asked for again.
        self.memo: dict[Term, Any] = {}
        self.open_sums = 0
        # The probability space, once an operator has asked for it.
        self.space: Any = None
        # By the id of a call: the call, its arguments when it was last made, and its value.
        self.last_calls: dict[int, tuple[Term, tuple[Value, ...], Value]] = {}
        self._numerals: dict[str, Value] = {}
        # By the id of a variable, which is kept so that its id stays its own.
        self._owners: dict[int, tuple[Term, FreeSymbol]] = {}

    @property
    def draws(self) -> Draws:
        """Only a link within a subject asks for this, and such a link is tested at seeded points alone."""
        return cast(Draws, self.point)

    def __call__(self, term: Term) -> Value:
        return self.each(term)[0]

    def each(self, *terms: Term) -> list[Value]:
        """Raises `Undefined` if one has no value at this point, or `OverflowError` if it is out of range."""
        values = self.guarded(lambda: [self.value(term) for term in terms])
        for value in values:
            if (value != value).any() if isinstance(value, ndarray) else value != value:
                raise Undefined("the value is indeterminate")
        return values

    def guarded(self, work: Callable[[], Work]) -> Work:
        """Do some evaluation, and turn whatever the arithmetic raises into `Undefined` or `OverflowError`."""
        try:
            with np.errstate(all="raise", under="ignore"):
                return work()
        except (FloatingPointError, OverflowError) as error:
            raise OverflowError(TOO_LARGE if self.step > 1 else TOO_LARGE_FOR_FLOATS) from error
        except ZeroDivisionError as error:
            raise DividesByZero("it divides by zero") from error
        except (ArithmeticError, ValueError, TypeError, IndexError, np.linalg.LinAlgError) as error:
            raise NoValue("a part of it has no value") from error

    def value(self, term: Term) -> Value:
        """The value of a term that stands where a number or an array must."""
        budget = self.budget
        budget.left -= self.step
        if budget.left < 0:
            budget.require_left()
        # Half of all terms are a letter that has its value already.
        if not term.args and term.symbol:
            place = term.symbol, ()
            if type(value := self.bound[place] if place in self.bound else self.free.get(place)) is float:
                return value
        elif term.op is _NUMERAL and (value := self._numerals.get(term.text)) is not None:
            return value
        operator = self._operators[term.op]
        if operator.sort is not _NUMBER:
            raise Undecided("a list or a relation stands where a value is needed")
        if operator.is_lazy:
            value = operator.value(self, term)
        else:
            operands = []
            for arg in term.args:
                operands.append(self.value(arg))
            if operator.cost:
                budget.spend(operator.cost(self, term, *operands))
            value = operator.value(self, term, *operands)
        kind = type(value)
        if kind is not float and (value.bit_length() >= 64 if kind is int else kind is ndarray):
            budget.spend(work(value))
        elif term.op is _NUMERAL:
            self._numerals[term.text] = value
        return value

    def of_sort(self, sort: Sort, term: Term) -> Value:
        """The truth of a condition, which is None if rounding leaves it in doubt, or the members of a set."""
        operator = self._operators[term.op]
        if operator.sort is not sort:
            raise Undecided(NOT_A_CONDITION)
        return operator.value(self, term, *(() if operator.is_lazy else map(self.value, term.args)))

    def truth(self, condition: Term) -> bool | None:
        truth: bool | None = self.of_sort(Sort.TRUTH, condition)
        return truth

    def holds(self, condition: Term) -> bool:
        if (truth := self.truth(condition)) is None:
            raise Undefined("a condition is too close to call")
        return truth

    def with_value(self, place: Place, value: Value, body: Term) -> Value:
        outer = self.bound.get(place)
        self.bound[place] = value
        try:
            return self.value(body)
        finally:
            if outer is None:
                del self.bound[place]
            else:
                self.bound[place] = outer

    @contextmanager
    def binding(self, values: Mapping[Symbol, Value]) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | {(symbol, ()): value for symbol, value in values.items()}
        try:
            yield
        finally:
            self.bound = outer

    def function_of(self, binder: Term) -> Callable[[Value], Value]:
        """The body of a binder, as a function of its variable."""
        place, body = (binder.args[0].variable, ()), binder.args[-1]
        return lambda value: self.with_value(place, value, body)

    def sharper(self, digits: int) -> "Evaluator":
        """An evaluator at the same point, with more digits."""
        sharper = Evaluator(self._operators, self.point, precise(digits, self.arithmetic.is_complex), self.budget)
        sharper.bound = {place: sharper.arithmetic.convert(value) for place, value in self.bound.items()}
        return sharper

    def indices(self, terms: Sequence[Term]) -> list[int | None]:
        return [None if term.op is Op.EMPTY else self.arithmetic.whole(self.value(term)) for term in terms]

    def locate(self, variable: Term) -> tuple[FreeSymbol, Place, list[int | None]]:
        """Where a free variable's value is held, and the indices of the entry within it."""
        if (owned := self._owners.get(id(variable))) is None:
            owned = self._owners[id(variable)] = variable, self.model.owner(variable)
        free = owned[1]
        if not variable.args:
            return free, (free.symbol, ()), []
        indices = self.indices(variable.args)
        outer = tuple([index for index in indices[: free.arity] if index is not None])
        return free, (free.symbol, outer), indices[free.arity :]

    def held(self, free: FreeSymbol, place: Place) -> Value:
        if place in self.bound:
            return self.bound[place]
        if place not in self.free:
            drawn = self.point.value(free, place[1])
            if is_array(drawn) and max(drawn.shape) > SHORT:
                self.budget.spend(drawn.size * self.step)
            self.free[place] = self.arithmetic.convert(drawn)
        return self.free[place]


def scalar_of_scalars(shapes: Shapes, term: Term) -> Shape:
    return shapes.scalars(*term.args)


def scalar_of_any(shapes: Shapes, term: Term) -> Shape:
    for arg in term.args:
        shapes.of(arg)
    return SCALAR


def whole_arguments(free_symbols: FreeSymbols, term: Term) -> None:
    free_symbols.mark(term.args, integer=True)
