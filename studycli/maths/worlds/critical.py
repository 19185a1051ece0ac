"""Points that the formula itself suggests: both sides of each kink and pole, and the ends of a stated range.

An identity between smooth functions that holds at a few points holds at all. One with `|x + 3|` in it need not.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from studycli.latex.notation import ORDERS
from studycli.latex.tree import BIG, Op, whole_number
from studycli.maths.context import Trait
from studycli.maths.errors import NO_MEANING, OverBudget, Undefined
from studycli.maths.evaluator import Evaluator, Place
from studycli.maths.numbers.arithmetic import floats
from studycli.maths.numbers.budget import MAX_LENGTH, Budget
from studycli.maths.numbers.decimals import literal
from studycli.maths.operators.table import OPERATORS
from studycli.maths.terms import ZERO, Symbol, Term, TermOp, integer
from studycli.maths.trial import Trial
from studycli.maths.worlds.points import Point

# How many symbols are moved, how many zeros of one term are looked at, and the steps of work for finding them all.
MAX_SYMBOLS, MAX_ZEROS, SEARCH_WORK = 4, 4, 30_000
_HALVINGS = 45
# No round numbers, at which two different things may agree by chance.
_SIZES = (1.3e-9, 0.00017, 0.023, 0.19, 0.47, 0.83, 1.27, 1.9, 2.7, 3.7, 5.3, 7.1, 13.3, 41.7, 530.1, 2.3e4, 1.1e7)
# Past each quarter of the first period, and past a few periods.
_FAR = (4.1, -4.1, 5.3, -2.3, 13.3, -13.3)
_NUMERICAL_FAR = (4.1, -4.1)
# The share of a range that is left at an open end. A series or an integral is too slow to compute any nearer.
_MARGIN, _NUMERICAL_MARGIN = 0.0013, 0.04
_NEGATIVE_INTEGERS, _ROUND_VALUES = (-1, -2, -3, -8), (0.0, 1.0, -1.0, 2.0, 0.5, -1.5)
# One side of an inequality may overtake the other only at such sizes.
_EXTREMES = (1.7e-5, 1.3e-12, 2.3e4, 1.1e7, 1.9e18)
# What turns on a remainder may fail for only a few of these.
_RESIDUES = range(1, 25)
# Where each function has a kink or an end to its domain.
_EDGES: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(("abs", "sgn", "ln", "log", "arccot", "arctan"), (0,)),
    **dict.fromkeys(("arcsin", "arccos", "arcsec", "arccsc", "arcosh", "artanh", "arcoth"), (-1, 1)),
    **dict.fromkeys(("floor", "ceil"), (0, 1)),
}
_JUMPS = ("floor", "ceil", "sgn")
# With one of these, "any integer" means one that is not negative.
_COUNTING = frozenset((Op.FACTORIAL, Op.BINOMIAL, Op.MODULO, *BIG, "gcd", "lcm"))


class Critical(NamedTuple):
    point: Point
    # The symbol that was moved to make it, and whether exactly onto a pole, a kink, a bound or a whole number.
    moved: Symbol
    is_exact: bool


def critical_points(trial: Trial, starts: Sequence[Point]) -> Iterator[Critical]:
    """Move one symbol at a time from each of some points, to wherever the link could change its behaviour."""
    kinks, budget = list(dict.fromkeys(_kinks(trial))), Budget(SEARCH_WORK)
    movable = [place for place, value in starts[0].values.items() if type(value) in (int, float)]
    for start in starts[: 1 if len(movable) < 2 or trial.is_numerical else None]:
        for place in (each for each in movable[:MAX_SYMBOLS] if each in start.values):
            free = start.free_symbols[place]
            line = _Line(trial, start, place, budget)
            for value, is_exact in dict.fromkeys(line.integers() if free.is_integer else line.reals(kinks)):
                with suppress(Undefined):
                    yield Critical(start.with_value(place, value), free.key, is_exact)


def _minus(term: Term, other: Term) -> Term:
    return term if other == ZERO else Term(Op.ADD, (term, Term(Op.NEGATE, (other,))))


def _kinks(trial: Trial) -> Iterator[Term]:
    """The terms at whose zeros the link is not smooth."""
    for part in trial.parts:
        if part.op in (Op.BARS, Op.ROOT) or (part.op is Op.POWER and whole_number(part.args[1]) is None):
            yield from (base for base in part.args[:1] if base.has(TermOp.VARIABLE) and not base.has(TermOp.CALL))
        elif part.op is Op.FUNCTION and part.text in _EDGES and not part.has(TermOp.CALL):
            yield from (_minus(part.args[0], integer(edge)) for edge in _EDGES[part.text])
        elif (part.op is Op.RELATION and part is not trial.relation) or part.text in ("min", "max"):
            yield from (_minus(*pair) for pair in pairwise(part.args) if part.op is not Op.OPTIMUM)


def _poles(trial: Trial) -> Iterator[Term]:
    for part in trial.parts:
        if part.op is Op.DIVIDE or (part.op is Op.POWER and (whole_number(part.args[1]) or 0) < 0):
            yield part.args[part.op is Op.DIVIDE]


def _peaks(trial: Trial) -> Iterator[Term]:
    """The `x - 17` of `e^{-(x - 17)²}`, which is as good as 0 but near there."""
    exponents = (part.args[-1] for part in trial.parts if part.op is Op.POWER or part.text == "exp")
    squares = (each for term in exponents for each in term.walk() if each.op is Op.POWER)
    bases = (each.args[0] for each in squares if whole_number(each.args[1]) == 2 and each.args[0].op is Op.ADD)
    return (base for base in bases if any(map(literal, base.args)))


class _Line:
    """The values of one symbol, with the others held. Each comes with whether it is exactly on something."""

    def __init__(self, trial: Trial, start: Point, place: Place, budget: Budget) -> None:
        self.trial, self.start, self.place, self.budget = trial, start, place, budget
        self.free = start.free_symbols[place]
        self.is_ranged = trial.context.is_ranged(self.free.key)

    def integers(self) -> Iterator[tuple[float, bool]]:
        free, declared = self.free, self.free.declared
        is_size = any(size.given and size.given.symbol == free.key for size in self.trial.model.shapes.sizes)
        if any(part.op is Op.MODULO or part.text in (*_JUMPS, "gcd", "lcm") for part in self.trial.parts):
            is_plain = not (free.is_count or free.is_index or is_size or declared.traits - {Trait.INTEGER})
            yield from ((value, False) for value in _RESIDUES if is_plain)
        if Trait.INTEGER not in declared.traits or declared.traits - {Trait.INTEGER} or free.is_index or is_size:
            return
        may_be_negative = not free.is_count and not any(_COUNTING & {part.op, part.text} for part in self.trial.parts)
        yield from ((value, False) for value in _NEGATIVE_INTEGERS if may_be_negative)
        if self.is_ranged:
            ends = (
                round(bound.value) + step for bound in (declared.low, declared.high) if bound for step in (0, 1, -1)
            )
            yield from ((value, True) for value in (*ends, *[0] * may_be_negative) if abs(value) <= MAX_LENGTH)

    def reals(self, kinks: Sequence[Term]) -> Iterator[tuple[float, bool]]:
        trial = self.trial
        has_jumps = not trial.is_numerical and any(
            part.op in (Op.CASES, Op.MODULO) or part.text in _JUMPS for part in trial.parts
        )
        takes_exact = self.is_ranged or has_jumps
        own = [term for term in kinks if self._varies(term)]
        # A random function has no kinks, and far out it is no different.
        is_worth_it = (self.is_ranged or bool(kinks)) and not trial.has_open_function
        if own or has_jumps or (trial.is_numerical and is_worth_it):
            yield from ((value, False) for value in (_NUMERICAL_FAR if trial.is_numerical else _FAR))
        if own and not trial.is_numerical and (outermost := self._grid[-1]) > _SIZES[-1]:
            yield from ((outermost, False), (-outermost, False))
        if self.is_ranged:
            yield from self._ends()
        if trial.link.sign in ORDERS and not trial.is_numerical:
            yield from ((sign * size, False) for size in _EXTREMES for sign in (1, -1))
        if self.is_ranged or has_jumps:
            yield from ((value, True) for value in _ROUND_VALUES[: None if has_jumps else 3])
        with suppress(OverBudget):
            for term in (*own, *(filter(self._varies, _poles(trial)) if self.is_ranged else ())):
                found = [0.0] if term.op is TermOp.VARIABLE else _zeros(self._along(term), self._grid)
                zeros = sorted(sorted(found, key=abs)[:MAX_ZEROS])
                yield from ((value, False) for value in _around(zeros))
                yield from ((round(each, 6), True) for each in zeros if takes_exact and _is_short(each))
            for term in filter(self._varies, () if trial.is_numerical else _peaks(trial)):
                yield from ((top * (1 + 1e-7), False) for top in _zeros(self._along(term), self._grid))

    def _varies(self, term: Term) -> bool:
        parts = term.walk()
        return any(part.symbol == self.place[0] for part in parts) and not any(part.is_bound for part in parts)

    def _ends(self) -> Iterator[tuple[float, bool]]:
        low, high = self.free.declared.low, self.free.declared.high
        width = high.value - low.value if low and high else 1
        margin = width * (_NUMERICAL_MARGIN if self.trial.is_numerical else _MARGIN)
        for bound, inwards in ((low, 1), (high, -1)):
            if bound:
                yield round(bound.value + inwards * margin, 12), False
                # The nearest float to π may lie on either side of it.
                yield from [(bound.value, True)] * _is_short(bound.value)

    @cached_property
    def _grid(self) -> list[float]:
        """Sizes of every order, and those near the formula's own large numbers."""
        written = {
            abs(each.value) for each in filter(None, map(literal, self.trial.parts)) if 10 < abs(each.value) < 1e100
        }
        own = (size for top in sorted(written)[-2:] for size in (1.03 * top**0.5, 1.03 * top, 3.1 * top, 3.1 * top**2))
        return sorted(sign * size for size in (*_SIZES, *own) for sign in (1, -1))

    def _along(self, term: Term) -> Callable[[float], float]:
        at = Evaluator(OPERATORS, copy_of := self.start.moved({}), floats(False), self.budget)

        def height(value: float) -> float:
            copy_of.values[self.place] = at.free[self.place] = value
            try:
                found = at(term)
            except (*NO_MEANING, TypeError):
                self.budget.require_left()
                return math.nan
            return float(found) if type(found) is float or (type(found) is int and abs(found) < 1e300) else math.nan

        return height


def _is_short(value: float) -> bool:
    return abs(value - round(value, 6)) <= 1e-9 * max(1e-3, abs(value))


def _zeros(height: Callable[[float], float], grid: Sequence[float]) -> Iterator[float]:
    """Where a function changes its sign between the points of a grid, or in a dip towards 0 between them."""
    known = [(place, height(place)) for place in grid]
    threes = zip(known, known[1:], known[2:], strict=False)
    dips = [(a[0], c[0]) for a, b, c in threes if a[1] * c[1] > 0 and _is_dip(b[1] / a[1], b[1] / c[1])]
    for low, high in sorted(dips, key=lambda dip: abs(dip[0]))[:2]:
        bottom = _bottom(height, low, high)
        known.append((bottom, height(bottom)))
        if abs(known[-1][1]) < 1e-12 * abs(height(low)):
            yield round(bottom, 6)
    changes = [(a, b) for a, b in pairwise(sorted(known)) if a[1] * b[1] < 0]
    for (low, sign), (high, last) in sorted(changes, key=lambda change: abs(change[0][0]))[:MAX_ZEROS]:
        # Most are linear, and need no search.
        if abs(height(guess := low + (high - low) * sign / (sign - last))) <= 1e-13 * abs(sign - last):
            yield guess
            continue
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if height(middle) * sign > 0 else (low, middle)
        yield high


def _is_dip(*shares: float) -> bool:
    """Whether a value is clearly less than its neighbours, given as a share of each."""
    return 0 < min(shares) < 0.9 and max(shares) < 1


def _bottom(height: Callable[[float], float], low: float, high: float) -> float:
    sign = math.copysign(1, height(low))
    for _ in range(_HALVINGS):
        first, second = low + 0.45 * (high - low), low + 0.55 * (high - low)
        low, high = (low, second) if sign * height(first) < sign * height(second) else (first, high)
    return (low + high) / 2


def _around(zeros: Sequence[float]) -> Iterator[float]:
    """A value with few digits in each of the stretches that some zeros part."""
    if zeros:
        ends = [zeros[0] - max(1, 0.2 * abs(zeros[0])), *zeros, zeros[-1] + max(1, 0.2 * abs(zeros[-1]))]
        for low, high in pairwise(ends):
            if high - low > 1e-9 * abs(high):
                yield round(low + 0.437 * (high - low), 2 - math.floor(math.log10(high - low)))
