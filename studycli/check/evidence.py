"""Whether a link that fails was meant as an identity. Most `=` signs are not."""

from dataclasses import dataclass

import numpy as np

from studycli.check.cues import Role
from studycli.latex.tree import EMPTY, Node, Op, mentions
from studycli.maths.calculus import magnitude
from studycli.maths.canonical import canonical
from studycli.maths.names import INDEX_LETTERS
from studycli.maths.repair import Repair
from studycli.maths.rounding import literal
from studycli.maths.testing import Result
from studycli.maths.trial import CALCULUS, Trial

OPERATORS = (*CALCULUS, Op.SUM, Op.BIG_PRODUCT, Op.BINOMIAL)
MIN_REWRITE_SIZE = 5


@dataclass(frozen=True)
class Standing:
    """What a link's place in the text says of it."""

    role: Role
    is_first: bool
    is_last: bool
    # Whether its left side is a name, or a function of names, so that it could be a definition.
    could_define: bool
    starts_with_operator: bool = False

    @property
    def is_condition(self) -> bool:
        """In "set ∂L/∂w = ... = 0", the condition is the last link and not the first."""
        return self.is_first and self.role.is_condition and not (self.starts_with_operator and not self.is_last)

    @property
    def in_chain(self) -> bool:
        return not (self.is_first and self.is_last)


def symbols(trial: Trial) -> tuple[frozenset[str], frozenset[str]]:
    """The free symbols of each side. Sizes, and a constant of integration, do not count."""
    left, right = trial.model.free(trial.left), trial.model.free(trial.right)
    sizes = {size.given.text for size in trial.model.shapes.sizes if size.given}
    return left - sizes, right - sizes


def same_unknowns(trial: Trial) -> bool:
    """An open function may have any property, so only steps that leave its uses alone can be judged."""
    left, right = ({canonical(node) for node in side.walk() if node.op is Op.CALL} for side in trial.written)
    return left == right


def structural(result: Result, standing: Standing) -> str | None:
    """What in the form of a false link shows that it is asserted, if anything does."""
    trial = result.trial
    left, right = symbols(trial)
    if trial.resolver.guesses or trial.model.is_guess or not same_unknowns(trial) or _is_vague(trial):
        return None
    if not left and not right and trial.is_closed:
        both_literal = all(literal(side) for side in trial.link.sides)
        is_supposed = standing.is_condition and standing.role in (Role.SUPPOSED, Role.SOUGHT)
        return None if both_literal or is_supposed or (standing.is_condition and trial.definitions) else "arithmetic"
    if standing.is_condition or trial.link.sign not in "=≡":
        return None
    if _gap_is_constant(result):
        return "no values could make it true"
    if _index_escapes(trial):
        return "an index is used outside its sum"
    if trial.link.left.op is Op.DERIVATIVE or (trial.definitions and trial.written[0].has(Op.DERIVATIVE)):
        is_result = left == right or (bool(right) and right < left and trial.link.right.size > 2)
        return "a known thing is differentiated" if is_result and not has_open_function(trial) else None
    # Data and open functions may have properties that only the prose gives.
    is_summed = trial.ops & {Op.SUM, Op.BIG_PRODUCT} and all(slot.name.isalpha() for slot in trial.model.slots)
    if left != right or has_open_function(trial) or (has_data(trial) and not (is_summed or _is_declared(trial))):
        return None
    if any(side.has(*OPERATORS) for side in trial.link.sides):
        return "an operator is applied to known things"
    smaller = min(side.size for side in trial.written)
    if trial.definitions and standing.role is Role.CONCLUDED and smaller >= 3:
        return "it follows from a definition"
    if standing.in_chain and smaller >= MIN_REWRITE_SIZE:
        return "it is a step over the same symbols"
    return "it rewrites declared symbols" if _is_declared(trial) and len(left) > 1 and smaller > 3 else None


def _is_vague(trial: Trial) -> bool:
    """Whether the link leaves something open that could account for the difference."""
    left, right = trial.written
    nodes = [*left.walk(), *right.walk()]
    is_unbounded = Op.INFINITY in trial.ops and any(node.op is Op.SUM and node.args[2] == EMPTY for node in nodes)
    # Bars are dropped once the signs are known, often from a picture.
    bars = [sum(node.op is Op.BARS for node in side.walk()) for side in (left, right)]
    drops_bars = bars[0] != bars[1] and not trial.is_closed and not any(trial.model.ranks.values())
    return (
        is_unbounded or (drops_bars and not trial.is_numerical) or (right.op is Op.VARIABLE and not trial.is_numerical)
    )


def has_open_function(trial: Trial) -> bool:
    return any(slot.is_function for slot in trial.model.slots)


def has_data(trial: Trial) -> bool:
    return any(slot.key.endswith("#") for slot in trial.model.slots)


def _is_declared(trial: Trial) -> bool:
    slots = (slot for slot in trial.model.slots if not slot.is_integer and slot.key not in trial.model.shapes.wholes)
    return all(slot.declared.rank is not None for slot in slots)


def is_near_miss(repair: Repair, trial: Trial) -> bool:
    """Whether a repair shows a slip, rather than a step that uses something known from elsewhere."""
    mended, slip = repair.result.trial, repair.slip
    if repair.is_rewording or slip.tree.size == 1 or (slip.kind == "symbol" and trial.model.is_guess):
        return False
    remains = any(slip.old == node for side in mended.link.sides for node in side.walk())
    if slip.kind in ("symbol", "index") and not remains and (slip.everywhere or mended.is_rewording):
        return False
    if trial.definitions and mended.is_rewording and not trial.is_closed:
        return False
    if mended.resolver.guesses != trial.resolver.guesses or mended.definitions != trial.definitions:
        return False
    # A term may well vanish from one step to the next. One that appears is suspect, in the result of an operator.
    if slip.kind in ("term", "lost term"):
        appears = repair.side == (slip.kind == "term")
        vanishes_for_good = not appears and _names(mended) == _names(trial) and symbols(trial)[0] == symbols(trial)[1]
        is_plain = not has_data(trial) and not has_open_function(trial)
        return (appears and trial.link.left.has(*OPERATORS)) or (
            (appears or vanishes_for_good) and is_plain and _names(mended) == _names(trial)
        )
    operators = [
        sum(node.op in (*OPERATORS, Op.CALL) for side in each.written for node in side.walk())
        for each in (trial, mended)
    ]
    return _names(mended) == _names(trial) and operators[0] == operators[1]


def _names(trial: Trial) -> set[str]:
    """The symbols of both sides. Indices are left out, since mending one may bind it."""
    return {name for side in symbols(trial) for name in side if name not in INDEX_LETTERS}


def _gap_is_constant(result: Result) -> bool:
    if len(result.failed) < 3 or any(np.ndim(s.left) or np.ndim(s.right) for s in result.failed):
        return False
    gaps = [sample.left - sample.right for sample in result.failed]
    varied = len({repr(sample.point.values) for sample in result.failed}) >= 3
    return (
        varied
        and not result.trial.conditions
        and all(magnitude(gap - gaps[0]) < 1e-7 * magnitude(gaps[0]) for gap in gaps)
    )


def _index_escapes(trial: Trial) -> bool:
    """A letter that a sum runs over stands free, on one side only."""
    running = {node.args[0] for side in trial.link.sides for node in side.walk() if node.op is Op.SUM} - {EMPTY}
    left, right = symbols(trial)
    strays = [index for index in running if index.text in left ^ right and len(left ^ right) <= 2]
    return (
        bool(strays)
        and min(side.size for side in trial.link.sides) >= MIN_REWRITE_SIZE
        and not any(_is_upper_limit(index, side) for index in strays for side in trial.link.sides)
    )


def _is_upper_limit(index: Node, side: Node) -> bool:
    return any(node.op is Op.SUM and mentions(node.args[2], index) for node in side.walk())


def could_be_near_miss(trial: Trial) -> bool:
    """One edit changes few symbols, so sides that share too few need no search."""
    left, right = symbols(trial)
    differing = (left ^ right) - INDEX_LETTERS
    if any(name.endswith(")") for name in differing):
        return False
    return len(differing) <= 1 or (len(left | right) <= 2 and not (left and right))
