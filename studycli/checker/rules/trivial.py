"""Tests for links that hold, but should not count as verified: nothing in them could have been wrong."""

from dataclasses import replace

from studycli.checker.links.plain import PlainLink
from studycli.checker.rules.rule import Grounds
from studycli.latex.notation import ORDERS
from studycli.latex.tree import CALCULUS, PRODUCTS, Op
from studycli.maths.context import Trait, head_name
from studycli.maths.names import ref_of
from studycli.maths.numbers.calculus import magnitude
from studycli.maths.numbers.comparing import gap_between
from studycli.maths.operators.logic import OBJECTIVE
from studycli.maths.worlds.gaps import Hole, holes, in_stated_range
from studycli.maths.worlds.outcome import Outcome
from studycli.maths.worlds.plain import PLAIN
from studycli.prose.roles import Role

# The error of a quadrature is a smaller share than this.
_TIE = 1e-5


def lacks_values(placed: PlainLink, outcome: Outcome) -> Grounds | None:
    """A point of its stated range at which it has no value."""
    hole = in_stated_range(outcome)
    is_answer = placed.statement.card is not None and not placed.scope.prose.is_in_question(placed.statement)
    return hole and Grounds(_described(hole), is_suspect=is_answer and not hole.gap.exact)


def lacks_bars(placed: PlainLink, outcome: Outcome) -> str | None:
    """A point at which an integrand has a value and its antiderivative has none, as `ln x` has none at -1."""
    if not outcome.trial.is_antiderivative or not placed.link.left.has(Op.INTEGRAL):
        return None
    variables = {part.args[0].symbol for part in outcome.trial.written[0].walk() if part.op is Op.INTEGRAL}
    for hole in holes(outcome):
        # A formula may well be meant for some values of its constants only.
        is_along_variable = hole.gap.moved in variables or outcome.trial.all_symbols <= variables
        if hole.left is not None and is_along_variable and not hole.gap.is_exact:
            return _described(hole)
    return None


def _described(hole: Hole) -> str:
    values = ", ".join(f"{name} = {value}" for name, value in hole.gap.point.shown().items())
    return f"at {values} {hole.gap.reason}"


def restates_definition(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it is a definition substituted into itself. Working out f(2) is more than that."""
    trial, sides = outcome.trial, placed.link.sides
    if placed.sign == OBJECTIVE:
        return trial.is_rewording
    is_worked_out = trial.is_closed and not any(map(ref_of, sides))
    return bool(trial.definitions) and any(map(head_name, sides)) and trial.is_rewording and not is_worked_out


def differs_in_brackets_only(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it is like `[a] = a`, where the brackets mean something or nobody would write it."""
    return not outcome.trial.definitions and placed.link.left.bare == placed.link.right.bare


def happens_to_hold(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it is a requirement, such as continuity, that the sampled function or a definition happens to meet."""
    is_defined = bool(placed.homes(outcome.trial)) and not placed.link.left.has(*CALCULUS)
    return placed.is_condition and placed.role is not Role.GIVEN and (outcome.trial.has_open_function or is_defined)


def spells_out_trait(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it is like "let A be symmetric, that is A^T = A"."""
    free_symbols = [free for free in outcome.trial.model.free_symbols if not free.is_integer]
    has_trait = len(free_symbols) == 1 and free_symbols[0].declared.traits & {
        Trait.SYMMETRIC,
        Trait.ORTHOGONAL,
        Trait.UNIT,
    }
    return bool(has_trait) and len(placed.nodes) <= 5 and placed.role is not Role.CONCLUDED


def only_commutes(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it is like `ab = ba`, which is written of matrices, operators and groups, hardly of numbers."""
    trial, left = outcome.trial, placed.link.left
    factors = [free for free in trial.model.free_symbols if not free.is_function and free.declared.rank is None]
    is_product = left.op in PRODUCTS and all(map(ref_of, left.args))
    is_plain = not trial.definitions and not any(outcome.context.is_ranged(free.key) for free in factors)
    return is_product and is_plain and len(factors) > 1 and not any(trial.model.ranks.values()) and trial.is_reordering


def repeats_a_bound(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it is an inequality that repeats how its symbols were sampled, or that sampling cannot bear out."""
    trial = outcome.trial
    if placed.sign not in ORDERS + "≠" or trial.is_closed:
        return False
    left, right = trial.symbols
    is_restricted = any(free.declared.low or free.declared.high or free.is_integer for free in trial.model.free_symbols)
    repeats = not left & right and (any(map(head_name, placed.link.sides)) or (is_restricted and not placed.in_chain))
    return placed.sign == "≠" or not trial.has_same_calls or repeats


def only_ties(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it is an inequality between integrals that would have held the other way round too."""
    if placed.sign not in ORDERS or outcome.trial.is_closed or Op.INTEGRAL not in outcome.trial.ops:
        return False
    return all(gap_between(each.left, each.right) <= _TIE * magnitude(each.left) for each in outcome.held)


def is_close_by_chance(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it is a `≈` with symbols that is no equation. That is checked only for rounded coefficients."""
    if placed.sign != "≈" or outcome.trial.is_closed or placed.link.has_rounded_numbers:
        return False
    return not PLAIN.test(
        lambda reading: replace(placed.read(reading), sign="="), outcome.context, outcome.reading
    ).holds
