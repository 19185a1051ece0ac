"""Find the one edit that makes a false link true."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice, repeat, zip_longest
from typing import Protocol

import numpy as np

from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op, number
from studycli.maths.coefficients import scaled
from studycli.maths.context import Context
from studycli.maths.errors import Clash, OverBudget, Undecided, Undefined
from studycli.maths.names import reference, references
from studycli.maths.slips import Slip, replaced, signed, slips
from studycli.maths.trials import tolerances
from studycli.maths.trials.points import Point
from studycli.maths.trials.results import Result, Status
from studycli.maths.trials.testing import run
from studycli.maths.trials.trial import CALCULUS, Agreement, Link, Trial
from studycli.maths.values.arithmetic import Value
from studycli.maths.values.budget import Budget
from studycli.maths.values.calculus import magnitude

WORK = 70_000
# What it costs to resolve an edited side, in evaluation steps per node.
_RESOLVING = 3
# What a full test of an edit costs besides its evaluations, in steps: once, and for each node.
_TRIAL, _TRIAL_PER_NODE = 500, 40
# So many of the commonest slips are tried before the edits that are worked out from the two sides.
_COMMON_SLIPS = 80
# A coefficient is fitted if it is a fraction with at most this denominator, to this accuracy.
_MAX_DENOMINATOR, _FIT = 24, 1e-7
# Nor is one fitted to a term whose value is less than this share of the gap, or so large.
_MIN_SHARE, _MAX_VALUE = 1e-4, 1e100
_NO_VALUE = (Undecided, Undefined, OverflowError, Clash)


class Posed(Protocol):
    """A link with the context and the reading in which it was tried."""

    @property
    def link(self) -> Link | None: ...
    @property
    def context(self) -> Context: ...
    @property
    def reading(self) -> Reading: ...


@dataclass(frozen=True)
class Repair:
    slip: Slip
    side: int
    trial: Trial

    @property
    def is_trivial(self) -> bool:
        """Any two similar formulas are an edit away from being the same one, so this shows little."""
        return self.trial.is_reordering


def find_repair(
    posed: Posed,
    failure: Result | None = None,
    is_telling: Callable[[Repair], bool] = lambda repair: not repair.is_trivial,
    kinds: tuple[str, ...] = (),
) -> Repair | None:
    """The first repair that `is_telling`, or else the first of any kind.

    With a `failure`, edits are first tried at its counterexample, which rules nearly all of them out cheaply.
    """
    assert posed.link is not None
    link, budget, fallback = posed.link, Budget(WORK), None
    with suppress(OverBudget):
        screen = _Screen(failure, budget) if failure else None
        for side, slip in _candidates(link, screen):
            if (kinds and slip.kind not in kinds) or (screen and not screen.passes(side, slip)):
                continue
            mended = replace(link, right=slip.tree) if side else replace(link, left=slip.tree)
            budget.spend(_TRIAL + _TRIAL_PER_NODE * (mended.left.size + mended.right.size))
            own = Budget(WORK)
            trial = _holding(mended, posed, own)
            budget.left -= (WORK - own.left) * (trial is None)
            if trial:
                if is_telling(repair := Repair(slip, side, trial)):
                    return repair
                fallback = fallback or repair
    return fallback


def _holding(link: Link, posed: Posed, budget: Budget) -> Trial | None:
    """An edit that makes both sides vanish mends nothing, unless one was written as 0."""
    with suppress(*_NO_VALUE):
        result = run(Trial(link, posed.context, posed.reading.again(), budget), patience=1)
        if result.status is Status.HOLDS and (
            number(0) in link.sides or any(magnitude(s.left) > tolerances.ZERO for s in result.held)
        ):
            return result.trial
    return None


def _candidates(link: Link, screen: "_Screen | None") -> Iterator[tuple[int, Slip]]:
    """The slips of both sides, taken in turns. The right side goes first: it is the newer one."""
    each = [zip(repeat(side), slips(link.sides[side], link.sides[1 - side])) for side in (1, 0)]
    in_turns = filter(None, chain.from_iterable(zip_longest(*each)))
    is_answer = link.left.has(*CALCULUS) and not link.right.has(*CALCULUS)
    if is_answer and screen:
        # What is worked out is far likelier to be wrong than what was to be worked out.
        yield from islice(each[0], _COMMON_SLIPS)
        yield from zip(repeat(1), chain(screen.fitted(1), screen.rescaled()))
    yield from islice(in_turns, _COMMON_SLIPS)
    yield from ((side, slip) for side in ((0,) if is_answer else (1, 0)) if screen for slip in screen.fitted(side))
    yield from _restored(link)
    yield from in_turns


def _terms(node: Node, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Node]]:
    if node.op is Op.ADD:
        for index, term in enumerate(node.args):
            yield (*path, index), term
    else:
        yield path, node


def _restored(link: Link) -> Iterator[tuple[int, Slip]]:
    """Put back a term, a logarithm or a factor that the other side has."""
    for side in (1, 0):
        tree, other = link.sides[side], link.sides[1 - side]
        own = [term for _, term in _terms(tree)]
        for _, term in _terms(other) if other.op is Op.ADD else ():
            if term not in own:
                grown = Node(Op.ADD, (*own, term))
                yield side, Slip("lost term", tree, grown, grown, wording=f"`{signed(term)}` added")
        for name in {node.text: None for node in other.walk() if node.op is Op.FUNCTION and node.text in ("log", "ln")}:
            for path, term in _terms(tree):
                path, term = ((*path, 0), term.args[0]) if term.op is Op.NEGATE else (path, term)
                logged = Node(Op.FUNCTION, (term,), name)
                yield side, Slip("symbol", term, logged, replaced(tree, path, logged))
        missing = set(references(other)) - set(references(tree))
        lost = dict.fromkeys(node for node in other.walk() if reference(node) in missing)
        for path, term in _terms(tree) if len(lost) == 1 else ():
            grown = Node(Op.DOT, (*lost, term))
            yield side, Slip("lost factor", term, grown, replaced(tree, path, grown))


class _Screen:
    """Evaluates edited sides at a counterexample."""

    def __init__(self, failure: Result, budget: Budget) -> None:
        self.trial, self.sample, self.budget = failure.trial.for_edits(budget), failure.failed[0], budget
        point = Point(self.trial.model, self.sample.point.seed, self.sample.point.regime)
        point.values |= self.sample.point.values
        self.value = self.trial.evaluator(point)
        self.sizes = [side.size for side in self.trial.link.sides]

    def _value(self, side: int, tree: Node) -> Value:
        self.budget.spend(_RESOLVING * self.sizes[side])
        try:
            return self.value(self.trial.resolve(tree))
        except _NO_VALUE:
            self.budget.spend(0)
            return None

    def passes(self, side: int, slip: Slip) -> bool:
        if slip.kind in ("transpose", "order") and not self.trial.has_arrays and slip.old.op is not Op.BINOMIAL:
            return False
        value = self._value(side, slip.tree)
        if value is None:
            return False
        other = self.value.arithmetic.convert(self.sample.left if side else self.sample.right)
        try:
            left, right = (other, value) if side else (value, other)
            return self.trial.compare(left, right, self.value) is not Agreement.FAILS
        except (*_NO_VALUE, TypeError):
            return False

    def fitted(self, side: int) -> Iterator[Slip]:
        """Solve for the coefficient that one term would need, and offer it if it is a simple fraction."""
        tree, sample = self.trial.link.sides[side], self.sample
        if sample.is_precise or self.trial.is_closed or np.shape(sample.left) != np.shape(sample.right):
            return
        missing = np.ravel(sample.left - sample.right if side else sample.right - sample.left)[0]
        for path, term in _terms(tree):
            coefficient, rest = _coefficient(term)
            value = self._value(side, rest)
            if value is None or not _MIN_SHARE * abs(missing) < abs(np.ravel(value)[0]) < _MAX_VALUE:
                continue
            needed = missing / np.ravel(value)[0]
            exact = coefficient + Fraction(float(np.real(needed))).limit_denominator(_MAX_DENOMINATOR)
            if exact and abs(exact - coefficient - needed) < _FIT:
                new = scaled(exact, rest)
                yield Slip("factor", term, new, replaced(tree, path, new))

    def rescaled(self) -> Iterator[Slip]:
        """A factor that every term on the right lacks."""
        tree, left, right = self.trial.link.right, self.sample.left, self.sample.right
        if tree.op is not Op.ADD or np.ndim(left) or np.ndim(right) or self.trial.is_closed:
            return
        if _MIN_SHARE * abs(left) < abs(right) < _MAX_VALUE:
            ratio = Fraction(float(np.real(left / right))).limit_denominator(_MAX_DENOMINATOR)
            new, factor = scaled(ratio, Node(Op.BRACKET, (tree,), "()")), to_latex(scaled(ratio, number(1)))
            yield Slip("factor", tree, new, new, wording=f"the whole result multiplied by `{factor}`")


def _coefficient(term: Node) -> tuple[Fraction, Node]:
    if term.op is Op.NEGATE:
        coefficient, rest = _coefficient(term.args[0])
        return -coefficient, rest
    if term.op is Op.NUMBER and len(term.text) < 20:
        return Fraction(term.text), number(1)
    if term.op is Op.PRODUCT and term.args[0].op is Op.NUMBER and len(term.args[0].text) < 20:
        return Fraction(term.args[0].text), term.args[1] if len(term.args) == 2 else term.with_args(*term.args[1:])
    return Fraction(1), term
