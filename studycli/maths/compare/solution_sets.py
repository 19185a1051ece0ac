"""Whether two statements about one real unknown have the same solutions, as `|x| < 1` and `-1 < x < 1` do.

Between two neighbouring sign changes neither can change its truth, so each is tested there and at one point between.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from studycli.latex.tree import Node, Op, make, whole_number
from studycli.maths.compare.expressions import SAME, WORK, Agreement, Comparer, Comparison
from studycli.maths.compare.statements import TRUTH, Joined, is_interval, links_in
from studycli.maths.errors import NO_MEANING, Undecided, Undefined
from studycli.maths.evaluator import Evaluator, Place
from studycli.maths.names import is_bold, letter, shown
from studycli.maths.numbers.arithmetic import Value, precise
from studycli.maths.numbers.budget import Budget
from studycli.maths.numbers.decimals import show
from studycli.maths.operators.table import OPERATORS
from studycli.maths.shapes.free_symbols import FreeSymbol
from studycli.maths.terms import Term, TermOp
from studycli.maths.trial import Trial
from studycli.maths.worlds.points import POSITIVE, Point

# The signs of left minus right with which each relation holds.
_SIGNS = {"<": {-1}, "≤": {-1, 0}, "=": {0}, "≠": {-1, 1}}
# Letters that are often complex, and those that are complex or vectors when between bars: `|z| < 1` is a disc.
_COMPLEX, _SIZED = "zζω", "suvwλ"
# Two numbers that agree to this share of their size are parted by rounding only.
_ROUNDING = 1e-35


def by_solutions(comparer: Comparer, expected: Joined, given: Joined) -> Comparison | None:
    """Compare two statements by their solutions. None if that cannot settle it."""
    chains = (*expected.chains, *given.chains)
    members = [chain.args[0] for chain in chains if chain.op is Op.RELATION and chain.text in ("∈", "∉")]
    with suppress(*NO_MEANING):
        first, second = expected.spelled_out, given.spelled_out
        line = RealLine(comparer, [*links_in(first), *links_in(second)], members)
        is_about_sets = any(chain.text == "∈" for chain in expected.chains)
        # The point (3, 1) is no way to write the empty set.
        is_about_sets &= not any(chain.text == "∈" and _is_bounded(chain.args[1]) for chain in chains)
        return line.compare(first, second, is_about_sets) if line.is_real else None
    return None


def _is_bounded(members: Node) -> bool:
    return is_interval(members) and not members.has(Op.INFINITY)


class RealLine:
    """The real line, with the places on it that matter to some links. `members` are said to be in a set."""

    def __init__(self, comparer: Comparer, links: Sequence[Node], members: Sequence[Node] = ()) -> None:
        sides = [*members, *(side for link in links for side in link.args)]
        every = make(Op.ADD, *(make(Op.BRACKET, side, text="()") for side in sides))
        self.trial = comparer.trial(every, every, comparer.context_for(every))
        self.unknown, self.key = _unknown(self.trial)
        self.gaps = {link: self._gap(link) for link in links}

        from studycli.maths.solvers import real_roots  # It loads sympy.

        self.arithmetic = precise(real_roots.DIGITS, False)
        found = real_roots.SignChanges(self._at(0), Budget(WORK)).of(self.gaps.values())
        bounds = (bound.value for bound in (self.unknown.declared.low, self.unknown.declared.high) if bound)
        self.places = sorted(self.arithmetic.context.mpf(str(place)) for place in (0, *found, *bounds))

    def _gap(self, link: Node) -> Term:
        left, right = map(self.trial.resolve, link.args)
        return Term(Op.ADD, (left, Term(Op.NEGATE, (right,))))

    def _at(self, place: Value) -> Evaluator:
        point = Point(self.trial.model, 0, POSITIVE)
        point.values[self.key] = place
        return Evaluator(_CANCELLING, point, self.arithmetic, self.trial.budget)

    @property
    def is_real(self) -> bool:
        """Whether the unknown is surely a real number. A capital may be a matrix or a set."""
        free, name = self.unknown, letter(self.unknown.name)
        has_bars = self.trial.left.has(Op.BARS)
        is_doubtful = name.isupper() or is_bold(free.name) or name in _COMPLEX + _SIZED * has_bars
        is_ordered = not has_bars and any(link.text in "<≤" for link in self.gaps)
        return not is_doubtful or is_ordered or bool(free.declared.low or free.declared.high)

    def truths(self, first: Node, second: Node) -> list[tuple[Value, bool | None, bool | None]]:
        """Each place that is tested, and whether each statement holds there."""
        return [(place, self._holds(first, place), self._holds(second, place)) for place in self._tests()]

    def compare(self, expected: Node, given: Node, is_about_sets: bool) -> Comparison | None:
        truths = self.truths(expected, given)
        # Any two identities have the same solutions, and so have any two falsehoods.
        if {first for _, first, _ in truths} - {None} != {True, False} and not is_about_sets:
            return None
        misses = [(place, bool(first)) for place, first, second in truths if bool(first) != bool(second)]
        if not misses:
            return SAME
        # A declared range cannot excuse a miss, since it may be the very inequality that is to be solved.
        misses = [miss for miss in misses if self.unknown.declared.admits(float(miss[0]))]
        if not misses or self.trial.conditions or self.unknown.is_integer or self.unknown.declared.values:
            return None  # The unknown may not be free to take that value.
        place, holds = min(misses, key=lambda miss: len(_digits(miss[0])))
        sides = TRUTH if holds else (TRUTH[1], TRUTH[0])
        return Comparison(Agreement.DIFFERENT, "", {shown(self.key[0].name, self.key[1]): _digits(place)}, sides)

    def _tests(self) -> list[Value]:
        places = [self.places[0], *(high for low, high in pairwise(self.places) if high - low > _ROUNDING * abs(high))]
        between = ((low + high) / 2 for low, high in pairwise(places))
        return [*places, *between, places[0] - 1, places[-1] + 1]

    def _holds(self, statement: Node, place: Value) -> bool | None:
        """Whether a statement holds at a place. None if it fails for want of a value."""
        if statement.op is not Op.RELATION:
            truths = [self._holds(part, place) for part in statement.args]
            return (any if statement.op is Op.ANY else all)(truths) or (None if None in truths else False)
        try:
            return int(self.arithmetic.context.sign(self._at(place)(self.gaps[statement]))) in _SIGNS[statement.text]
        except Undefined:
            return None


def _unknown(trial: Trial) -> tuple[FreeSymbol, Place]:
    variables = {node for node in trial.left.walk() if node.op is TermOp.VARIABLE}
    if len(variables) != 1 or not trial.model.free_symbols.by_key or trial.has_open_function or trial.has_arrays:
        raise Undecided("it is not about one number")
    variable = variables.pop()
    free, indices = trial.model.free_symbols.of(variable), [whole_number(index) for index in variable.args]
    if trial.is_complex or None in indices:
        raise Undecided("its unknown may be no real number")
    return free, (free.symbol, tuple(index for index in indices if index is not None))


def _add(_at: Evaluator, _term: Term, *terms: Value) -> Value:
    return sum(terms) if abs(sum(terms)) > _ROUNDING * max(map(abs, terms)) else 0


def _function(at: Evaluator, term: Term, *arguments: Value) -> Value:
    value = OPERATORS[Op.FUNCTION].value(at, term, *arguments)
    return 0 if term.text in ("ln", "log") and abs(value) < _ROUNDING else value


# These give exactly 0 where only rounding is left, so that x² - 2 has no sign at √2, and cannot be divided by.
_CANCELLING = OPERATORS | {
    op: replace(OPERATORS[op], value=value) for op, value in ((Op.ADD, _add), (Op.FUNCTION, _function))
}


def _digits(place: Value) -> str:
    """A place that was typed as a decimal is shown in full, since it may be very near another."""
    full = show(place, 15)
    return full if len(full) < 15 else show(place)
