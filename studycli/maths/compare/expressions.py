"""Whether two expressions are the same, and if not, where they differ."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op, make
from studycli.maths.calls import growth_of
from studycli.maths.compare.domains import lost_value
from studycli.maths.compare.extrema import over_two_values
from studycli.maths.compare.other_kinds import Kinds, other_kinds, with_conjugates
from studycli.maths.compare.series import FirstTerms, first_terms
from studycli.maths.context import Bound, Context, Declaration, head_name
from studycli.maths.errors import NO_MEANING, Clash, OverBudget, Undefined, is_past_limit
from studycli.maths.formula import Formula
from studycli.maths.names import letter, refs_in, shown
from studycli.maths.normal_form import canonical, ordered
from studycli.maths.numbers.budget import Budget
from studycli.maths.numbers.decimals import show, shown_apart
from studycli.maths.slips.generate import negated
from studycli.maths.subjects.choice import in_algebras
from studycli.maths.terms import Symbol, TermOp
from studycli.maths.trial import Link, Trial
from studycli.maths.worlds import points
from studycli.maths.worlds.outcome import Outcome, Sample
from studycli.maths.worlds.plain import outcome_of, sample_further, tested
from studycli.maths.worlds.points import Point
from studycli.maths.worlds.precision import confirm
from studycli.maths.worlds.world import NEVER, Sampling, Stop

WORK = 400_000
MAX_VALUES = 8
# Letters for spreads, sizes and physical quantities. Under a root they are taken to be positive.
POSITIVE_LETTERS = frozenset("σλτωħcghkmnrsLNRT")
_USUAL = (points.POSITIVE, points.SMALL, points.LARGE) * 2
_SIGNED = (points.SIGNED, points.WIDE) * 2
_OPPOSITES = {"min": "max", "max": "min", "inf": "sup", "sup": "inf"}


class Agreement(Enum):
    SAME = auto()
    # Shown, by evaluation or by a part that is missing.
    DIFFERENT = auto()
    # They are not built alike, and no difference was shown.
    UNLIKE = auto()
    # The expected one has a value, and the other's could not be found.
    UNKNOWN = auto()


@dataclass(frozen=True)
class Comparison:
    agreement: Agreement
    reason: str = ""
    # The symbols' values where the two differ, and what each comes to there.
    values: dict[str, str] = field(default_factory=dict)
    sides: tuple[str, str] | None = None
    failure: Outcome | None = None
    # Whether they are equal at all real numbers where both have a value, and part only elsewhere.
    is_subtle: bool = False

    def __bool__(self) -> bool:
        return self.agreement is Agreement.SAME


SAME = Comparison(Agreement.SAME)
UNLIKE = Comparison(Agreement.UNLIKE, "it could only be compared as it is written")


def values_at(point: Point) -> dict[str, str]:
    named = list(point.shown(members="_1…").items())
    return dict(named[:MAX_VALUES]) | ({"…": ""} if len(named) > MAX_VALUES else {})


def difference(found: Sample, failure: Outcome | None = None) -> Comparison:
    values = {index: str(value) for index, value in found.indices.items()} | values_at(found.point)
    return Comparison(Agreement.DIFFERENT, "", values, shown_apart(found.left, found.right, (4, 8, 12)), failure)


def objective_of(node: Node) -> Node:
    return objective_of(node.bare.args[2]) if node.bare.op is Op.OPTIMUM else node


def _gram_factors(tree: Node) -> set[Symbol]:
    """Names that are used both ways round, as X is in `XᵀX`. That is done because X need not be square."""
    transposed = {node.args[0].text for node in tree.walk() if node.op is Op.TRANSPOSE}
    return set(
        map(Symbol, transposed & {arg.text for node in tree.walk() if node.op is Op.PRODUCT for arg in node.args})
    )


def _squares(trial: Formula) -> set[Symbol]:
    shapes = trial.model.shapes.by_symbol.items()
    return {key for key, (rows, columns) in shapes if rows and columns and rows.root is columns.root}


class Comparer:
    """Compares under one context, and within one budget for all that it is asked.

    One that `is_quick` tries a few positive values only. It can show a difference, but its `SAME` is no proof.
    """

    def __init__(self, context: Context, budget: Budget | None = None, is_quick: bool = False) -> None:
        self.context, self.is_quick, self.budget = context, is_quick, budget or Budget(WORK)

    def trial(self, first: Node, second: Node, context: Context | None = None) -> Trial:
        """Raises `Clash` too if the expected `first` has an oblong matrix that the rest needs to be square."""
        trial = Trial(Link(first, "=", second), context or self.context, Reading(), self.budget)
        if (squared := _gram_factors(first) & _squares(trial)) and TermOp.FILLED not in trial.ops:
            alone = Formula([first], self.context)
            if forced := squared - _squares(alone):
                raise Clash(f"it needs {shown(min(forced).name)} to be square", trial.right)
        return trial

    def context_for(self, *trees: Node) -> Context:
        """`σ√2` is `√(2σ²)`, though `x` is not `√(x²)`."""
        nodes = [node for tree in trees for node in tree.walk()]
        roots = (n for n in nodes if n.op is Op.ROOT or (n.op is Op.POWER and n.args[1].bare.op is Op.DIVIDE))
        if not any(refs_in(root) for root in roots) or any(node.op is Op.BARS for node in nodes):
            return self.context
        refs = (ref for tree in trees for ref in refs_in(tree) if letter(ref.name) in POSITIVE_LETTERS)
        positive = {ref.key: Declaration(low=Bound(0, strict=True)) for ref in refs}
        return replace(self.context, declarations=positive | dict(self.context.declarations))

    def expressions(self, expected: Node, given: Node) -> Comparison:
        expected, given = expected.bare, given.bare
        if expected == given:
            return SAME
        if expected.has(Op.OPTIMUM) and (given.has(Op.OPTIMUM) or expected.op is not Op.OPTIMUM):
            with suppress(*NO_MEANING):
                if self._by_value(over_two_values(expected), over_two_values(given)):
                    return SAME
                if expected.op is not Op.OPTIMUM:
                    return Comparison(Agreement.DIFFERENT, "its value differs")
        if expected.op is Op.OPTIMUM:
            return self._problems(expected, given)
        if _is_ratio(expected) and _is_ratio(given):
            return self.expressions(_shares(expected), _shares(given))
        if terms := first_terms(expected, given):
            return self._series(terms)
        if (
            expected.op is given.op is Op.BRACKET
            and expected.text[1:-1] == given.text[1:-1] == ","
            and expected.text != given.text
        ):
            return Comparison(Agreement.DIFFERENT, "the brackets differ")
        if given.has(Op.OPTIMUM) and not expected.has(Op.OPTIMUM):
            return Comparison(Agreement.UNLIKE, "the answer has no minimum or maximum to be found")
        found = self._as_numbers(expected, given)
        return found if found or (other := self.by_laws(expected, given)) is None else other

    def by_laws(self, expected: Node, given: Node) -> Comparison | None:
        """By the laws of probability, sets or fields, if the expected formula is plainly about one of them."""
        for context in in_algebras((expected, given), self.context):
            with suppress(*NO_MEANING):
                trial = Trial(Link(expected, "=", given), context, Reading(), self.budget)
                outcome = tested(trial, patience=1, is_thorough=False)
                if outcome.failed or outcome.holds:
                    return difference(outcome.failed[0], outcome) if outcome.failed else SAME
        return None

    def _as_numbers(self, expected: Node, given: Node) -> Comparison:
        try:
            return self._of_any_kind(expected, given)
        except NO_MEANING as error:
            if self.is_quick or self.has_value(expected):
                return _without_value(error)
            if (found := self._by_parts(expected, given)).agreement is not Agreement.UNLIKE:
                return found
            is_too_large = isinstance(error, (OverBudget, OverflowError)) or is_past_limit(error)
            return replace(UNLIKE, reason=f"{UNLIKE.reason}, since {error}") if is_too_large else UNLIKE

    def has_value(self, tree: Node) -> bool:
        with suppress(*NO_MEANING):
            trial = Trial(Link(tree, "=", tree), self.context, Reading(), Budget(WORK // 8))
            return bool(sample_further(outcome_of(trial), Sampling(_USUAL + _SIGNED, Stop(tested=1), enough=1)))
        return False

    def _series(self, terms: FirstTerms) -> Comparison:
        if not (found := self.expressions(terms.expected, terms.given)):
            return found
        if terms.is_too_short:
            return Comparison(Agreement.UNLIKE, "more terms are wanted")
        goes_on = len(terms.further) == len(terms.guessed) and all(map(self.expressions, terms.guessed, terms.further))
        return SAME if goes_on else Comparison(Agreement.UNLIKE, "it starts right, but has terms that the card has not")

    def _of_any_kind(self, expected: Node, given: Node) -> Comparison:
        """By value, and again with the letters as whatever else the notation allows."""
        kinds = [] if self.is_quick else list(other_kinds(expected, given, self.context))
        for kind in (kind for kind in kinds if kind.can_verify):
            if self._as(kind, expected, given):
                return SAME
        found = self._by_value(expected, given)
        for kind in kinds if found else ():
            if (other := self._as(kind, expected, given)) is not None and not other:
                if kind.is_sure:
                    return replace(other, reason=f"it differs for {kind.name}", failure=None, is_subtle=True)
                return Comparison(Agreement.UNLIKE, f"it is equal for numbers, but not for {kind.name}", is_subtle=True)
        return found

    def _as(self, kind: Kinds, expected: Node, given: Node) -> Comparison | None:
        """Compare two formulas with their letters of another kind. None if the expected one cannot be read so."""
        comparer = Comparer(kind.context, self.budget)
        try:
            return comparer._by_value(with_conjugates(expected), with_conjugates(given))
        except NO_MEANING as error:
            return _without_value(error) if isinstance(error, Clash) and comparer.has_value(expected) else None

    def _by_value(self, expected: Node, given: Node) -> Comparison:
        trial = self.trial(expected, given, self.context_for(expected, given))
        if self.is_quick:
            sample_further(quick := outcome_of(trial), Sampling(_USUAL, Stop(2, failed=1, mixed=1), enough=2))
            return replace(difference(quick.failed[0]), values={}) if quick.failed else SAME
        outcome = tested(trial, patience=2, is_thorough=False)
        if not outcome.failed:
            if not outcome.holds:
                raise outcome.gap or Undefined(outcome.detail)
            if hole := lost_value(outcome, POSITIVE_LETTERS):
                sides = show(hole.left, 4), "no value"
                return Comparison(Agreement.DIFFERENT, "", values_at(hole.gap.point), sides, is_subtle=True)
            _look_closer(outcome)
        return difference(outcome.failed[0], outcome) if outcome.failed else SAME

    def _problems(self, expected: Node, given: Node) -> Comparison:
        """The objective alone will do, and minimising f is maximising -f."""
        variables, constraints, body = expected.args
        if given.op is not Op.OPTIMUM:
            return UNLIKE if head_name(objective_of(body)) else self.expressions(body, given)
        names = [{letter(ref.name) for ref in refs_in(each)} for each in (variables, given.args[0])]
        if all(names) and names[0] != names[1]:
            return Comparison(Agreement.DIFFERENT, "it optimises over other variables")
        if given.args[1].args and not (found := self.pairs(constraints.args, given.args[1].args, self.expressions)):
            return Comparison(found.agreement, "the constraints differ")
        if head_name(body) and expected.text[:-3] != given.text[:-3]:
            return Comparison(Agreement.DIFFERENT, "one is the optimum, and the other where it lies")
        if expected.text[-3:] == given.text[-3:]:
            return self.expressions(body, given.args[2])
        if _OPPOSITES[expected.text[-3:]] != given.text[-3:]:
            return Comparison(Agreement.UNLIKE, f"it has `{given.text}` for `{expected.text}`")
        opposite = Comparison(Agreement.DIFFERENT, "it optimises in the other direction")
        is_value = body.has(Op.OPTIMUM) or (head_name(body) and not expected.text.startswith("arg"))
        return SAME if not is_value and self.expressions(body, negated(given.args[2])) else opposite

    def _by_parts(self, expected: Node, given: Node) -> Comparison:
        """What has no value, such as a set or O(n), is the same if it is built alike from parts that are."""
        builds = {(Op.PRODUCT, "") if n.op is Op.DOT else (n.op, n.text) for n in (expected, given)}
        if len(builds) > 1 or len(expected.args) != len(given.args):
            return UNLIKE
        marks = set(expected.text[1:-1]) if expected.op is Op.BRACKET else set()
        if expected.op is Op.ADD or marks in ({"∪"}, {"∩"}) or (marks == {","} and expected.text[0] == "{"):
            found = self.pairs(expected.args, given.args, self.expressions)
        else:
            found = next((miss for miss in map(self.expressions, expected.args, given.args) if not miss), SAME)
        # Elsewhere, parts that differ may still make the same whole.
        is_shown = marks == {","} or all(map(_is_plain_growth, (expected, given)))
        return found if found else replace(found, failure=None) if is_shown else UNLIKE

    def pairs(
        self, expected: Sequence[Node], given: Sequence[Node], compare: Callable[[Node, Node], Comparison]
    ) -> Comparison:
        """Match two lists in any order."""
        if len(expected) != len(given):
            return Comparison(
                Agreement.DIFFERENT, "a part is missing" if len(given) < len(expected) else "it says too much"
            )
        left, misses = list(given), []
        for wanted in expected:
            match = next((each for each in left if compare(wanted, each)), None) if len(given) > 1 else None
            if match:
                left.remove(match)
            else:
                misses.append(wanted)
        return compare(misses[0], left[0]) if misses else SAME

    def wording(self, tree: Node, does_arithmetic: bool = True) -> Hashable:
        """What is left of a formula without its order and brackets: equal for a formula and its copy."""
        with suppress(*NO_MEANING):
            formula = Formula([tree], self.context.without_definitions())
            return (canonical if does_arithmetic else ordered)(formula.terms[0], formula.is_array)
        return tree.bare


def _is_ratio(node: Node) -> bool:
    return node.op is Op.BRACKET and set(node.text[1:-1]) == {":"}


def _shares(ratio: Node) -> Node:
    """Its terms as parts of their total."""
    total = make(Op.ADD, *ratio.args)
    return make(Op.BRACKET, *(make(Op.DIVIDE, term, total) for term in ratio.args), text=ratio.text.replace(":", ","))


def _is_plain_growth(node: Node) -> bool:
    """Whether it is an O(…) with no constant factor and no lesser term, so that any other is another order."""
    if not (inner := growth_of(node)) or inner.has(Op.ADD, Op.FACTORIAL):
        return False
    return not any(arg.op is Op.NUMBER for part in inner.walk() if part.op is not Op.POWER for arg in part.args)


def _without_value(error: Exception) -> Comparison:
    """For an answer that cannot be evaluated, though the expected formula can."""
    if isinstance(error, Clash):
        return Comparison(Agreement.DIFFERENT, f"the shapes do not fit: {error}")
    if isinstance(error, Undefined):
        return Comparison(Agreement.DIFFERENT, f"it has no value: {error}")
    return Comparison(Agreement.UNKNOWN, str(error) or "a number in it is too large")


def _look_closer(outcome: Outcome) -> None:
    """Add samples, since floats cannot see a small term beside a large one, and small integers agree by chance."""
    trial = outcome.trial
    if trial.is_numerical:
        return
    if (fine := confirm(trial, outcome.held[0])).holds is False:
        outcome.failed.append(fine)
    elif any(free.is_integer and not free.is_index for free in trial.model.free_symbols):
        sample_further(outcome, Sampling((_USUAL + _SIGNED) * 6, Stop(mixed=1), Stop(tested=0), WORK // 20, NEVER, 100))
