"""Whether a link that fails was meant as an identity. Most `=` signs are not."""

from collections.abc import Callable, Hashable

import numpy as np

from studycli.check import cues
from studycli.check.case import OPERATORS, Case
from studycli.check.cues import Role
from studycli.check.scope import ADJACENT
from studycli.latex.tree import EMPTY, Node, Op, mentions
from studycli.maths.canonical import canonical
from studycli.maths.meaning.model import OBJECTIVE
from studycli.maths.names import INDEX_LETTERS, references
from studycli.maths.repair import Repair
from studycli.maths.trials.results import Result, Status
from studycli.maths.trials.trial import Trial
from studycli.maths.values.rounding import literal

# In nodes. Smaller sides than this are as likely to be an equation to solve.
MIN_REWRITE_SIZE = 5
# The same, for a link with no chain around it.
MIN_LONE_REWRITE_SIZE = 7
# Gaps that agree to this share of their size are one constant.
_CONSTANT_GAP = 1e-7


def is_asserted(case: Case, result: Result) -> bool:
    """Whether the form of a link that fails everywhere shows that it is asserted."""
    trial = result.trial
    is_recurrence = bool(trial.definitions) and trial.definitions[0].target in references(trial.link.right)
    was_just_given = all(cues.role_of(home) is Role.GIVEN for home in case.homes(trial)) and case.reach(trial) <= 1
    if result.status is not Status.FAILS or (
        case.head and not (is_recurrence or (was_just_given and not trial.is_closed))
    ):
        return False
    if _is_vague(trial) or not rests_on_nearby(case, trial):
        return False
    if trial.is_closed:
        is_supposed = case.is_condition and (case.role is not Role.GIVEN or bool(trial.definitions))
        return not is_supposed and (trial.link.sign == "≡" or not all(map(literal, trial.link.sides)))
    return trial.link.sign in ("=", "≡") and any(rule(case, result) for rule in _SIGNS)


def rests_on_nearby(case: Case, trial: Trial) -> bool:
    """Whether the definitions used are close enough to be sure that they are meant."""
    if not trial.definitions:
        return True
    # "If P(0) = 0 then Q(0) = 1" rests on more than the definition of Q.
    suppositions = [m for m in case.mention.sentence.mentions if cues.role_of(m) is Role.SUPPOSED and "=" in m.signs]
    if not set(suppositions) <= set(case.homes(trial)):
        return False
    if any(found.parameters is None and literal(found.body) for found in trial.definitions):
        # A value is good for its own sentence, or for what the same paragraph or card concludes from it.
        here = case.mention.sentence
        is_drawn_on = case.role is Role.CONCLUDED and all(
            h.sentence.paragraph == here.paragraph for h in case.homes(trial)
        )
        if not is_drawn_on and not case.mention.card:
            return case.reach(trial) == 0
    return case.reach(trial) <= ADJACENT


def _is_vague(trial: Trial) -> bool:
    """Whether the link leaves something open that could account for the difference."""
    left, right = trial.written
    if trial.guesses or trial.model.is_guess or not trial.has_same_calls:
        return True
    if trial.has_data and _kinks(left) != _kinks(right):
        return True  # Such as the equation that a median or an expectile solves.
    if Op.INFINITY in trial.ops:
        return any(node.op is Op.SUM and node.args[2] == EMPTY for node in (*left.walk(), *right.walk()))
    # Bars are dropped once the signs are known, often from a picture.
    bars = [sum(node.op is Op.BARS for node in side.walk()) for side in (left, right)]
    drops_bars = bars[0] != bars[1] and not (trial.is_closed or trial.is_complex or any(trial.model.ranks.values()))
    return not trial.is_numerical and (drops_bars or right.op is Op.VARIABLE)


def _kinks(side: Node) -> set[Hashable]:
    return {canonical(node) for node in side.walk() if node.op is Op.FUNCTION and node.text in ("min", "max")}


def _has_no_solution(case: Case, result: Result) -> bool:
    """The sides differ by a constant, so it is no equation to solve."""
    samples = result.failed
    if len({repr(sample.point.values) for sample in samples}) < 3 or result.trial.conditions:
        return False
    gaps = [sample.left - sample.right for sample in samples]
    if np.ndim(gaps[0]) or any(abs(gap - gaps[0]) >= _CONSTANT_GAP * abs(gaps[0]) for gap in gaps):
        return False
    # Beside a huge number, as in `m c^2 = 9 × 10^16`, a side that does vary leaves the gap almost the same.
    moves = [(each.left - samples[0].left, each.right - samples[0].right) for each in samples]
    return all(abs(left - right) <= _CONSTANT_GAP * max(1, abs(left), abs(right)) for left, right in moves)


def _index_escapes(case: Case, result: Result) -> bool:
    """A letter that a sum runs over stands free, on one side only."""
    trial = result.trial
    sums = [node for side in trial.link.sides for node in side.walk() if node.op is Op.SUM]
    strays = {total.args[0] for total in sums if total.args[0].text in trial.one_sided}
    strays = {index for index in strays if not any(mentions(total.args[2], index) for total in sums)}
    is_large = min(side.size for side in trial.link.sides) >= MIN_REWRITE_SIZE
    return bool(strays) and len(trial.one_sided) <= 2 and is_large


def _is_derivative_worked_out(case: Case, result: Result) -> bool:
    trial, (left, right) = result.trial, result.trial.symbols
    is_derivative = trial.link.left.op is Op.DERIVATIVE or (trial.definitions and trial.written[0].has(Op.DERIVATIVE))
    is_result = left == right or (bool(right) and right < left and trial.link.right.size > 2)
    return bool(is_derivative) and is_result and not trial.has_open_function


def _is_rewriting(case: Case, result: Result) -> bool:
    """A step over the same symbols, with something to show that it is a step."""
    trial = result.trial
    own = [slot for slot in trial.model.slots if not slot.is_integer and slot.key not in trial.model.shapes.wholes]
    is_declared = all(slot.declared.rank is not None for slot in own)
    # Data and open functions may have properties that only the prose gives.
    is_plain_sum = trial.ops & {Op.SUM, Op.BIG_PRODUCT} and all(slot.name.isalpha() for slot in own)
    if trial.one_sided or trial.has_open_function or (trial.has_data and not (is_plain_sum or is_declared)):
        return False
    smaller = min(side.size for side in trial.written)
    return (
        any(side.has(*OPERATORS) for side in trial.link.sides)
        or (bool(trial.definitions) and (case.role is Role.CONCLUDED or case.mention.card is not None) and smaller >= 3)
        or (case.in_chain and smaller >= MIN_REWRITE_SIZE)
        or case.is_for_all(trial)
        or (
            smaller >= MIN_LONE_REWRITE_SIZE
            and len(own) > 1
            and not _could_be_curve(trial)
            and cues.is_unqualified(case.mention)
        )
        or (smaller >= 3 and cues.calls_it_identity(case.mention) and max(s.size for s in trial.written) > 4)
        or (is_declared and len(trial.symbols[0]) > 1 and smaller > 3)
    )


def _could_be_curve(trial: Trial) -> bool:
    """An equation in x and y draws a curve, and one in data is a condition on it."""
    names = trial.symbols[0]
    return trial.has_data or ({"x", "y"} <= names and not any(slot.declared.low for slot in trial.model.slots))


_SIGNS: tuple[Callable[[Case, Result], bool], ...] = (
    _has_no_solution,
    _index_escapes,
    _is_derivative_worked_out,
    _is_rewriting,
)


def could_be_near_miss(trial: Trial) -> bool:
    """One edit changes few symbols, so sides that share too few need no search."""
    left, right = trial.symbols
    differing = trial.one_sided - INDEX_LETTERS
    if any(name.endswith(")") for name in differing):
        return False
    return len(differing) <= 1 or (len(differing) == 2 and not (left and right))


def is_near_miss(case: Case, repair: Repair, trial: Trial) -> bool:
    """Whether a repair shows a slip, rather than a step that uses something known from elsewhere."""
    mended, slip = repair.trial, repair.slip
    if trial.link.sign == OBJECTIVE:
        # Scaling an objective or adding a penalty to it makes another problem, on purpose.
        is_scaled = slip.kind == "factor" and slip.old in trial.link.sides
        is_altered = is_scaled or slip.kind in ("term", "lost term", "lost factor", "symbol", "exponent")
        return not (is_altered or trial.one_sided or cues.changes_the_problem(case.mention))
    if repair.is_trivial or slip.tree.size == 1 or (trial.definitions and mended.is_rewording and not trial.is_closed):
        return False
    if min(side.size for side in trial.link.sides) < MIN_REWRITE_SIZE and mended.is_rewording:
        return False  # x(1 - x) = 0 is an edit from x - x = 0.
    if case.reach(mended) > max(ADJACENT, case.reach(trial)):
        return False
    if mended.guesses != trial.guesses or not set(trial.definitions) <= set(mended.definitions):
        return False
    if slip.kind in ("symbol", "index"):
        # Making two things one is a substitution.
        remains = any(slip.old == node for side in mended.link.sides for node in side.walk())
        is_statistic = not all(name.replace("_#", "").isalpha() for name in trial.one_sided)  # Such as ȳ for a mean.
        if (
            trial.model.is_guess
            or (is_statistic and trial.has_data)
            or (not remains and (slip.everywhere or mended.is_rewording))
        ):
            return False
    keeps_names = _names(mended) == _names(trial) or slip.new.op is Op.INFINITY
    if slip.kind in ("term", "lost term"):
        # A term may well vanish from one step to the next. One that appears is suspect.
        appears = repair.side == (slip.kind == "term")
        is_plain = keeps_names and not (trial.has_data or trial.has_open_function)
        return (appears and trial.link.left.has(*OPERATORS)) or (is_plain and (appears or not trial.one_sided))
    return keeps_names and _operator_count(mended) == _operator_count(trial)


def _names(trial: Trial) -> frozenset[str]:
    """Whole numbers are left out, since mending an index may bind it."""
    return trial.names - {slot.key for slot in trial.model.slots if slot.is_integer}


def _operator_count(trial: Trial) -> int:
    return sum(node.op in (*OPERATORS, Op.CALL) for side in trial.written for node in side.walk())
