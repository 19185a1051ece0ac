"""The value of a resolved tree at a point. Each operator has its one meaning here."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Protocol

import numpy as np
from numpy import ndarray

from studycli.latex.tree import EMPTY, Node, Op
from studycli.maths.conventions import COUNTING_LETTERS
from studycli.maths.errors import DIVIDES_BY_ZERO, NO_VALUE, OverBudget, Undecided, Undefined
from studycli.maths.meaning.model import Model
from studycli.maths.meaning.sizes import Size, chain
from studycli.maths.meaning.slots import Slot
from studycli.maths.names import shown
from studycli.maths.values import calculus, functions, linear
from studycli.maths.values.arithmetic import TOO_LARGE, TOO_LARGE_FOR_FLOATS, Arithmetic, Value, moderate, precise
from studycli.maths.values.budget import SHORT, Budget, array_work, product_work, step_cost, work
from studycli.maths.values.linear import is_array

MAX_TERMS = 20_000
# So many can be multiplied first and paid for afterwards.
_FEW_FACTORS = 4
Key = tuple[str, tuple[int, ...]]
_COMPARE: dict[str, Callable[[Value, Value], Value]] = {
    "<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge, "=": operator.eq, "≠": operator.ne,
}  # fmt: skip
_SIGNS = "".join(_COMPARE)


def _relates(left: Value, sign: str, right: Value) -> bool:
    """With no allowance for rounding. Arrays compare entry by entry, and differ if any entry does."""
    outcome = _COMPARE[sign](left, right)
    return bool((outcome.any() if sign == "≠" else outcome.all()) if isinstance(outcome, ndarray) else outcome)


class Values(Protocol):
    """Where free symbols get their values."""

    model: Model

    def value(self, slot: Slot, indices: tuple[int, ...]) -> Value: ...
    def call(self, slot: Slot, arguments: list[Value], arithmetic: Arithmetic) -> Value: ...
    def length(self, size: Size | None) -> int: ...


class Evaluator:
    def __init__(
        self, point: Values, arithmetic: Arithmetic, budget: Budget, literals: Mapping[int, Value] | None = None
    ) -> None:
        self.point, self.model, self.arithmetic, self.budget = point, point.model, arithmetic, budget
        # Values that stand in for particular decimals, by the node's id.
        self._literals = literals or {}
        self._bound: dict[Key, Value] = {}
        self._free: dict[Key, Value] = {}
        self._cost = step_cost(arithmetic)
        self._open_sums = 0

    def __call__(self, node: Node) -> Value:
        return self.each(node)[0]

    def each(self, *nodes: Node) -> list[Value]:
        """Raises `Undefined` if one has no value at this point, or `OverflowError` if it is out of range."""
        values = []
        try:
            with np.errstate(all="raise", under="ignore"):
                for node in nodes:
                    values.append(value := self.value(node))
                    if (value != value).any() if isinstance(value, ndarray) else value != value:
                        raise Undefined("the value is indeterminate")
        except (FloatingPointError, OverflowError) as error:
            raise OverflowError(TOO_LARGE if self._cost > 1 else TOO_LARGE_FOR_FLOATS) from error
        except (ArithmeticError, ValueError, TypeError, IndexError, np.linalg.LinAlgError) as error:
            raise Undefined(DIVIDES_BY_ZERO if isinstance(error, ZeroDivisionError) else NO_VALUE) from error
        return values

    def value(self, node: Node) -> Value:
        budget = self.budget
        budget.left -= self._cost
        if budget.left < 0:
            budget.spend(0)
        value = _RULES[node.op](self, node)
        kind = type(value)
        if kind is not float and (value.bit_length() >= 64 if kind is int else kind is ndarray):
            budget.spend(work(value))
        return value

    def holds(self, condition: Node) -> bool:
        if condition.op in (Op.LIST, Op.EMPTY):
            return all(map(self.holds, condition.args))
        if condition.op is not Op.RELATION or condition.text.strip(_SIGNS):
            raise Undecided("a condition in it cannot be evaluated")
        sides = self._values(condition)
        return all(map(_relates, sides, condition.text, sides[1:]))

    def _with(self, key: Key, value: Value, body: Node) -> Value:
        outer = self._bound.get(key)
        self._bound[key] = value
        try:
            return self.value(body)
        finally:
            if outer is None:
                del self._bound[key]
            else:
                self._bound[key] = outer

    def _function_of(self, node: Node) -> calculus.Function:
        """The body of a binder, as a function of its variable."""
        key, body = (node.args[0].text, ()), node.args[-1]
        return lambda value: self._with(key, value, body)

    def _sharper(self, digits: int) -> "Evaluator":
        arithmetic = precise(digits, self.arithmetic.is_complex)
        sharper = Evaluator(self.point, arithmetic, self.budget, self._literals)
        sharper._bound = {key: arithmetic.convert(value) for key, value in self._bound.items()}
        return sharper

    def _number(self, node: Node) -> Value:
        if "." not in node.text:
            return int(node.text)
        if id(node) in self._literals:
            return self.arithmetic.convert(self._literals[id(node)])
        return self.arithmetic.decimal(node.text)

    def _indices(self, nodes: tuple[Node, ...]) -> list[int | None]:
        return [None if node.op is Op.EMPTY else self.arithmetic.whole(self.value(node)) for node in nodes]

    def _place(self, node: Node) -> tuple[Slot, Key, list[int | None]]:
        """The slot and key that hold a variable's value, and the indices of the entry within it."""
        slot = self.model.owner(node)
        if not node.args:
            return slot, (slot.name, ()), []
        indices = self._indices(node.args)
        outer = tuple(index for index in indices[: slot.arity] if index is not None)
        return slot, (slot.name, outer), indices[slot.arity :]

    def _held(self, slot: Slot, key: Key) -> Value:
        if key in self._bound:
            return self._bound[key]
        if key not in self._free:
            drawn = self.point.value(slot, key[1])
            if is_array(drawn) and max(drawn.shape) > SHORT:
                self.budget.spend(drawn.size * self._cost)
            self._free[key] = self.arithmetic.convert(drawn)
        return self._free[key]

    def _variable(self, node: Node) -> Value:
        if not node.args:
            key = node.text, ()
            if key in self._bound:
                return self._bound[key]
            if key in self._free:
                return self._free[key]
        self.budget.left -= 3
        slot, place, within = self._place(node)
        return linear.entry(self._held(slot, place), within) if within else self._held(slot, place)

    def _values(self, node: Node) -> list[Value]:
        return [self.value(arg) for arg in node.args]

    def _add(self, node: Node) -> Value:
        total = self.value(node.args[0])
        for term in node.args[1:]:
            value = self.value(term)
            total = total + value if type(total) in _PLAIN and type(value) in _PLAIN else linear.add(total, value)
        return total

    def _product(self, node: Node) -> Value:
        factors, has_array = [], False
        for factor in node.args:
            factors.append(value := self.value(factor))
            has_array |= type(value) is ndarray
        if has_array:
            self.budget.spend(4 * len(factors))
            return chain(factors, partial(self._times, node.op), linear.extent)
        if len(factors) > _FEW_FACTORS:
            self.budget.spend(product_work(factors))
        return math.prod(factors)

    def _times(self, op: Op, first: Value, second: Value) -> Value:
        if type(first) is ndarray is type(second):
            self.budget.spend(array_work(first, second.shape[1]))
        elif type(first) is int is type(second):
            self.budget.spend(product_work((first, second)))
        product = _TIMES[op](first, second)
        if self._cost > 1 and is_array(product):
            self.budget.spend(work(product))  # Its entries may be whole numbers that have grown long.
        return product

    def _divide(self, node: Node) -> Value:
        above, below = self.value(node.args[0]), self.value(node.args[1])
        if type(below) is ndarray:
            raise Undefined("it divides by an array")
        return self.arithmetic.divide(above, below)

    def _power(self, node: Node) -> Value:
        if node.args[0].op is Op.CONSTANT and node.args[0].text == "e":
            return self.arithmetic.apply("exp", self.value(node.args[1]))
        base, exponent = self.value(node.args[0]), self.value(node.args[1])
        if type(base) is ndarray:
            self.budget.spend(50 * self._cost**3 + array_work(base, 8 * len(base)))
            return linear.power(base, exponent, self.arithmetic)
        return self.arithmetic.power(base, exponent)

    def _root(self, node: Node) -> Value:
        radicand, degree, *_ = *self._values(node), 2
        return self.arithmetic.root(radicand, degree)

    def _factorial(self, node: Node) -> Value:
        return functions.factorial(self.value(node.args[0]), len(node.text), self.arithmetic, self.budget)

    def _binomial(self, node: Node) -> Value:
        top, chosen = self.value(node.args[0]), self.arithmetic.whole(self.value(node.args[1]))
        if chosen < 0 or (isinstance(top, int) and 0 <= top < chosen):
            # A sum may run on past the end of a row of Pascal's triangle. Elsewhere that is not meant.
            if self._open_sums or not node.has(Op.VARIABLE):
                return 0
            raise Undefined("it chooses more than there are")
        return functions.binomial(top, chosen, self.arithmetic, self.budget)

    def _unit(self, node: Node) -> Value:
        value = self.value(node.args[0])
        if node.text == "%":
            return self.arithmetic.divide(value, 100)
        return value * self.arithmetic.constant("π") / 180

    def _function(self, node: Node) -> Value:
        return functions.apply(node.text, self._values(node), self.arithmetic, self.budget)

    def _bars(self, node: Node) -> Value:
        value = self.value(node.args[0])
        if all(linear.extent(value)):
            return functions.apply("det", [value], self.arithmetic, self.budget)
        return linear.norm(value, "2", self.arithmetic) if is_array(value) else abs(value)

    def _inner(self, node: Node) -> Value:
        first, second = self._values(node)
        if np.shape(first) != np.shape(second) or self.arithmetic.is_complex:
            raise Undefined("this inner product is not defined")
        return sum(np.ravel(first * second).tolist())

    def _matrix(self, node: Node) -> Value:
        blocks = [[self.arithmetic.array(np.atleast_2d(cell)) for cell in self._values(row)] for row in node.args]
        return linear.collapsed(np.block(blocks))

    def _filled(self, node: Node) -> Value:
        if node.span not in self.model.shapes.of_filled:
            raise Undefined("its size is not known")
        rows, columns = map(self.point.length, self.model.shapes.of_filled[node.span])
        array = np.eye(rows, dtype=int) if node.text == "I" else np.ones((rows, columns), dtype=int)
        return linear.collapsed(self.arithmetic.array(array.tolist()))

    def _cases(self, node: Node) -> Value:
        for value, condition in zip(node.args[::2], node.args[1::2], strict=True):
            if self.holds(condition):
                return self.value(value)
        raise Undefined("no case applies")

    def _big_operator(self, node: Node) -> Value:
        variable, lower, upper, condition, body = node.args
        is_sum, key = node.op is Op.SUM, (variable.text, ())
        start = self.value(lower)
        if upper == EMPTY:
            top = self.point.length(self.model.shapes.extents.get(shown(variable.text)))
        else:
            top = self.value(upper)
        if condition.args:
            body = Node(Op.CASES, (body, condition, Node(Op.NUMBER, text="0" if is_sum else "1"), EMPTY))
            node = node.with_args(*node.args[:-1], body)
        self._open_sums += 1
        try:
            if abs(top) == self.arithmetic.infinity or abs(start) == self.arithmetic.infinity:
                if not is_sum or top < 0 or abs(start) == self.arithmetic.infinity:
                    raise Undecided("of the infinite operators, only sums from a first term on are evaluated")
                return self._series(node, self.arithmetic.whole(start))
            first, last = self.arithmetic.whole(start), self.arithmetic.whole(top)
            if last < first - 1:
                raise Undefined("the limits of a sum are the wrong way round")
            if last - first > MAX_TERMS:
                raise OverBudget(f"it has more than the limit of {MAX_TERMS:,} terms")
            terms = (self._with(key, index, body) for index in range(first, last + 1))
            return reduce(linear.add, terms, 0) if is_sum else reduce(partial(self._times, Op.PRODUCT), terms, 1)
        finally:
            self._open_sums -= 1

    def _series(self, node: Node, start: int) -> Value:
        total = calculus.quick_series(self._function_of(node), start, self.arithmetic)
        if total is not None:
            return total
        sharper = self._sharper(calculus.SERIES_DIGITS)
        self.budget.spend(6000)
        return self.arithmetic.convert(calculus.slow_series(sharper._function_of(node), start, sharper.arithmetic))

    def _integral(self, node: Node) -> Value:
        if node.args[1] == EMPTY:
            raise Undecided("an antiderivative has no value of its own here")
        lower, upper = self.value(node.args[1]), self.value(node.args[2])
        if self.arithmetic.infinity in (abs(lower), abs(upper)) and node.has(Op.CALL):
            raise Undecided("it integrates a function that the notes do not define, over an infinite range")
        return calculus.integral(self._function_of(node), lower, upper, self.arithmetic)

    def _approach(self, node: Node, target: Node, side: str) -> Value:
        sharper = self._sharper(calculus.LIMIT_DIGITS)
        counts = shown(node.args[0].text) in COUNTING_LETTERS
        value = calculus.limit(sharper._function_of(node), sharper.value(target), side, counts, sharper.arithmetic)
        return self.arithmetic.convert(value)

    def _evaluated(self, node: Node) -> Value:
        def at(end: Node) -> Value:
            place = self.value(end)
            if abs(place) != self.arithmetic.infinity:
                try:
                    return self._function_of(node)(place)
                except calculus.NUMERIC_ERRORS:
                    pass
            return self._approach(node, end, "")

        _, lower, upper, _ = node.args
        return at(lower) if upper == EMPTY else at(upper) - at(lower)

    def _derivative(self, node: Node) -> Value:
        variable, order_node, body = node.args
        order = self.arithmetic.whole(self.value(order_node))
        if "#" in variable.text:
            key: Key = variable.text, ()
            at, within = self._bound[key], list[int | None]()
        else:
            slot, key, within = self._place(variable)
            at = self._held(slot, key)

        def function(value: Value) -> Value:
            return self._with(key, value, body)

        if not is_array(at):
            return calculus.derivative(function, at, order, self.arithmetic)
        if within:
            places = np.arange(at.size).reshape(at.shape)
            return calculus.partial(function, at, linear.entry(places, within), order, self.arithmetic)
        if order == 2:
            return calculus.hessian(function, at, self.arithmetic)
        result = calculus.gradient(function, at, self.arithmetic)
        return result.T if self.model.shapes.transposes_gradients else result

    def _call(self, node: Node) -> Value:
        slot, arguments = self.model.slots.of(node), self._values(node)
        inputs = sum(argument.size if is_array(argument) else 1 for argument in arguments)
        outputs = math.prod(map(self.point.length, self.model.shapes.of_slot.get(slot.key, ())))
        self.budget.spend((4 + outputs + inputs * outputs // 30) * self._cost)
        if self._cost > 1:
            moderate(max(map(calculus.magnitude, arguments)))
        return self.point.call(slot, arguments, self.arithmetic)


def _no_value(_: Evaluator, node: Node) -> Value:
    raise Undecided("a list or a relation stands where a value is needed")


def _transpose(evaluator: Evaluator, node: Node) -> Value:
    value = evaluator.value(node.args[0])
    return value.T if is_array(value) else value


_PLAIN = (float, int)
_TIMES = {Op.PRODUCT: linear.multiply, Op.DOT: linear.dot, Op.CROSS: linear.cross}
_RULES: dict[Op, Callable[[Evaluator, Node], Value]] = dict.fromkeys(Op.members(), _no_value) | {
    Op.NUMBER: Evaluator._number,
    Op.VARIABLE: Evaluator._variable,
    Op.CONSTANT: lambda self, node: self.arithmetic.constant(node.text),
    Op.INFINITY: lambda self, _: self.arithmetic.infinity,
    Op.ENTRY: lambda self, node: linear.entry(self.value(node.args[0]), self._indices(node.args[1:])),
    Op.CALL: Evaluator._call,
    Op.FILLED: Evaluator._filled,
    Op.LET: lambda self, node: self._function_of(node)(self.value(node.args[1])),
    Op.ADD: Evaluator._add,
    Op.NEGATE: lambda self, node: -self.value(node.args[0]),
    **dict.fromkeys(_TIMES, Evaluator._product),
    Op.HADAMARD: lambda self, node: reduce(operator.mul, self._values(node)),
    Op.KRONECKER: lambda self, node: reduce(linear.kronecker, self._values(node)),
    Op.DIVIDE: Evaluator._divide,
    Op.MODULO: lambda self, node: self.arithmetic.remainder(*self._values(node)),
    Op.POWER: Evaluator._power,
    Op.ROOT: Evaluator._root,
    Op.FACTORIAL: Evaluator._factorial,
    Op.BINOMIAL: Evaluator._binomial,
    Op.UNIT: Evaluator._unit,
    Op.FUNCTION: Evaluator._function,
    Op.TRANSPOSE: _transpose,
    Op.BARS: Evaluator._bars,
    Op.NORM: lambda self, node: linear.norm(self.value(node.args[0]), node.text, self.arithmetic),
    Op.INNER: Evaluator._inner,
    Op.MATRIX: Evaluator._matrix,
    Op.CASES: Evaluator._cases,
    **dict.fromkeys((Op.SUM, Op.BIG_PRODUCT), Evaluator._big_operator),
    Op.INTEGRAL: Evaluator._integral,
    Op.LIMIT: lambda self, node: self._approach(node, node.args[1], node.text),
    Op.EVALUATED: Evaluator._evaluated,
    Op.DERIVATIVE: Evaluator._derivative,
}
