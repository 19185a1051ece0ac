"""Links that hold, but should not count as verified: nothing in them could have been wrong."""

from collections.abc import Callable
from dataclasses import replace

from studycli.check.attempts import attempt
from studycli.check.case import Case
from studycli.check.claims import Finding, stated, unchecked
from studycli.check.cues import Role
from studycli.check.findings import NO_RANGE
from studycli.latex.notation import ORDERS
from studycli.latex.tree import Op
from studycli.maths.context import Trait, head_name
from studycli.maths.meaning.model import OBJECTIVE
from studycli.maths.names import reference
from studycli.maths.trials.results import Status
from studycli.maths.trials.trial import CALCULUS, Trial


def _restates_definition(case: Case, trial: Trial) -> bool:
    """A definition substituted into itself. Working out f(2) is more than that."""
    is_named = any(head_name(side) for side in case.link.sides)
    is_worked_out = trial.is_closed and not any(map(reference, case.link.sides))
    if case.link.sign == OBJECTIVE:
        return trial.is_rewording
    return bool(trial.definitions) and is_named and trial.is_rewording and not is_worked_out


def _happens_to_hold(case: Case, trial: Trial) -> bool:
    """A requirement, such as continuity, that the sampled function or a nearby definition happens to meet."""
    is_required = case.is_condition and case.role is not Role.GIVEN
    return is_required and (trial.has_open_function or (bool(case.homes(trial)) and not case.link.left.has(*CALCULUS)))


def _may_not_commute(case: Case, trial: Trial) -> bool:
    """`ab = ba` is written of matrices, operators and groups, hardly of numbers."""
    factors = [slot for slot in trial.model.slots if not slot.is_function and slot.declared.rank is None]
    is_product = case.link.left.op is Op.PRODUCT and all(map(reference, case.link.left.args))
    return is_product and len(factors) > 1 and not any(trial.model.ranks.values()) and trial.is_reordering


def _took_matrices_for_numbers(case: Case, trial: Trial) -> bool:
    return trial.context.speaks_of_matrices and {"A", "B"} <= set(trial.model.undeclared_scalars)


def _spells_out_trait(case: Case, trial: Trial) -> bool:
    """As in "let A be symmetric, that is A^T = A"."""
    slots = [slot for slot in trial.model.slots if not slot.is_integer]
    has_trait = len(slots) == 1 and slots[0].declared.traits & {Trait.SYMMETRIC, Trait.ORTHOGONAL, Trait.UNIT}
    return bool(has_trait) and case.link.left.size + case.link.right.size <= 5 and case.role is not Role.CONCLUDED


def _is_bound(case: Case, trial: Trial) -> bool:
    """An inequality that only repeats how its symbols were sampled, or that sampling cannot bear out."""
    if case.link.sign not in ORDERS + "≠" or trial.is_closed:
        return False
    left, right = trial.symbols
    is_restricted = any(slot.declared.low or slot.declared.high or slot.is_integer for slot in trial.model.slots)
    is_named = any(head_name(side) for side in case.link.sides)
    repeats = not left & right and (is_named or (is_restricted and not case.in_chain))
    return case.link.sign == "≠" or not trial.has_same_calls or repeats


def _is_close_by_chance(case: Case, trial: Trial) -> bool:
    """With symbols in it, `≈` is checked only for rounded coefficients."""
    if case.link.sign != "≈" or trial.is_closed or case.link.has_rounded_numbers:
        return False
    exactly = attempt(lambda reading: replace(case.parse(reading), sign="="), trial.context, trial.reading)
    return exactly.status is not Status.HOLDS


def _differs_in_brackets_only(case: Case, trial: Trial) -> bool:
    """In `[a] = a` the brackets mean something, or nobody would write it."""
    return not trial.definitions and case.link.left.bare == case.link.right.bare


_RULES: list[tuple[Callable[[Case, Trial], bool], Finding]] = [
    (_restates_definition, stated("a definition, restated")),
    (_differs_in_brackets_only, stated("the sides are the same but for brackets")),
    (_happens_to_hold, stated("a condition")),
    (_spells_out_trait, stated("a definition, restated")),
    (_may_not_commute, stated("true of numbers, but its symbols may be something else")),
    (_took_matrices_for_numbers, unchecked("it holds for numbers, but is not evaluated for matrices")),
    (_is_bound, stated("a condition")),
    (_is_close_by_chance, unchecked(NO_RANGE)),
]


def vacuity(case: Case, trial: Trial) -> Finding | None:
    return next((finding for applies, finding in _RULES if applies(case, trial)), None)
