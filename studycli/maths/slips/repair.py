"""Find the one edit that makes a false link true, in any world."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice, repeat, zip_longest

import numpy as np

from studycli.latex.notation import CONVERSES
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tree import CALCULUS, Node, Op, has_free, number
from studycli.maths.errors import NO_MEANING, OverBudget
from studycli.maths.names import ref_of, refs_in
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.numbers.budget import Budget
from studycli.maths.slips.coefficients import scaled
from studycli.maths.slips.generate import Slip, negated, replaced, signed, slips
from studycli.maths.trial import Link, Trial
from studycli.maths.worlds.outcome import Outcome
from studycli.maths.worlds.points import Point
from studycli.maths.worlds.precision import evaluator_for, holds_between
from studycli.maths.worlds.world import PATIENCE, World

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


# The kind of the repair that turns an inequality round. It is tried only if it is asked for.
DIRECTION = "direction"


@dataclass(frozen=True)
class Repair:
    slip: Slip
    side: int
    # The mended link.
    trial: Trial

    @property
    def is_trivial(self) -> bool:
        """Whether it makes the sides one formula. Any two similar ones are an edit apart, so that shows little."""
        return self.trial.is_reordering


def find_repair(
    world: World,
    failure: Outcome,
    is_telling: Callable[[Repair], bool] = lambda repair: not repair.is_trivial,
    kinds: tuple[str, ...] = (),
    is_screened: bool = True,
) -> Repair | None:
    """The first repair that `is_telling`, or else the first of any kind.

    If it `is_screened`, an edit is first tried at the counterexample, which rules nearly all of them out cheaply.
    """
    assert failure.link is not None
    link, budget, fallback = failure.link, Budget(world.repair_work), None
    with suppress(OverBudget):
        tester = _EditTester(failure, budget) if is_screened and failure.failed and not failure.trial.given else None
        for side, slip, mended in _edits(world, failure, tester, kinds):
            budget.spend(_TRIAL + _TRIAL_PER_NODE * (mended.left.size + mended.right.size))
            own, patience = Budget(world.repair_work), PATIENCE if mended.sign != link.sign else 1
            edited = world.test(
                partial(_as_read, mended), failure.context, failure.reading.again(), patience, own, is_thorough=False
            )
            if not world.is_mended(edited, failure):
                # An edit that holds at some points is tested at many, and must not end the search by itself.
                budget.left -= min(own.spent, world.repair_work // 4) if edited.held else own.spent
            elif is_telling(repair := Repair(slip, side, edited.trial)):
                return repair
            else:
                fallback = fallback or repair
    return fallback


def _as_read(link: Link, _: Reading) -> Link:
    return link


def _edits(
    world: World, failure: Outcome, tester: "_EditTester | None", kinds: tuple[str, ...]
) -> Iterator[tuple[int, Slip, Link]]:
    link = failure.link
    assert link is not None
    if DIRECTION in kinds:
        converse = CONVERSES[link.sign]
        slip = Slip(DIRECTION, link.left, link.left, link.left, wording=f"`{converse}` in place of `{link.sign}`")
        yield 0, slip, replace(link, sign=converse)
        return
    is_in_setting = bool(failure.prepared and failure.trial.given)
    # Solving a problem for each edit would take too long.
    limit = 1 if is_in_setting and Op.OPTIMUM in failure.trial.ops else None
    wanted = (
        each
        for each in _candidates(link, tester, is_in_setting, world.lost_terms())
        if not kinds or each[1].kind in kinds
    )
    for side, slip in islice(wanted, limit):
        if not tester or tester.passes(side, slip):
            yield side, slip, link.with_side(side, slip.tree)


def _candidates(
    link: Link, tester: "_EditTester | None", is_right_first: bool, lost: Iterable[Node]
) -> Iterator[tuple[int, Slip]]:
    """The slips of both sides, taken in turns. The right side goes first: it is the newer one."""
    each = [zip(repeat(side), slips(link.sides[side], link.sides[1 - side])) for side in (1, 0)]
    in_turns = filter(None, chain.from_iterable(zip_longest(*each)))
    is_answer = link.left.has(*CALCULUS) and not link.right.has(*CALCULUS)
    # What is worked out is far likelier to be wrong than what was to be worked out.
    if is_right_first or (is_answer and tester):
        yield from islice(each[0], _COMMON_SLIPS)
    if is_answer and tester:
        yield from zip(repeat(1), chain(tester.fitted(1), tester.rescaled()))
    yield from islice(in_turns, _COMMON_SLIPS)
    yield from ((side, slip) for side in ((0,) if is_answer else (1, 0)) if tester for slip in tester.fitted(side))
    for term in (each for each in lost if not has_free(link.right, each)):
        yield from ((1, _with_term(link.right, each)) for each in (term, negated(term)))
    yield from _restored(link)
    yield from in_turns


def _with_term(tree: Node, term: Node) -> Slip:
    grown = Node(Op.ADD, (*(each for _, each in _terms(tree)), term))
    return Slip("lost term", tree, grown, grown, wording=f"`{signed(term)}` added")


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
                yield side, _with_term(tree, term)
        for name in {node.text: None for node in other.walk() if node.op is Op.FUNCTION and node.text in ("log", "ln")}:
            for path, term in _terms(tree):
                path, term = ((*path, 0), term.args[0]) if term.op is Op.NEGATE else (path, term)
                logged = Node(Op.FUNCTION, (term,), name)
                yield side, Slip("symbol", term, logged, replaced(tree, path, logged))
        missing = set(refs_in(other)) - set(refs_in(tree))
        lost = dict.fromkeys(node for node in other.walk() if ref_of(node) in missing)
        for path, term in _terms(tree) if len(lost) == 1 else ():
            grown = Node(Op.DOT, (*lost, term))
            yield side, Slip("lost factor", term, grown, replaced(tree, path, grown))


class _EditTester:
    """Evaluates edited sides at a counterexample."""

    def __init__(self, failure: Outcome, budget: Budget) -> None:
        self.trial, self.sample, self.budget = failure.trial.for_edits(budget), failure.failed[0], budget
        point = Point(self.trial.model, self.sample.point.seed, self.sample.point.regime)
        point.values |= self.sample.point.values
        self.value = evaluator_for(self.trial, point)
        self.sizes = [side.size for side in self.trial.link.sides]

    def _value(self, side: int, tree: Node) -> Value:
        self.budget.spend(_RESOLVING * self.sizes[side])
        try:
            return self.value(self.trial.resolve(tree))
        except NO_MEANING:
            self.budget.require_left()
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
            return holds_between(self.trial, left, right, self.value) is not False
        except (*NO_MEANING, TypeError):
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
