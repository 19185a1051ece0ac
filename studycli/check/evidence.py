"""Whether a link that fails was meant as an identity. Most `=` signs are not."""

from dataclasses import dataclass

import numpy as np

from studycli.check.cues import Role
from studycli.latex.tree import EMPTY, Node, Op, mentions
from studycli.maths.calculus import magnitude
from studycli.maths.canonical import canonical
from studycli.maths.rounding import literal
from studycli.maths.slots import is_free
from studycli.maths.testing import Result
from studycli.maths.trial import CALCULUS, Trial

_OPERATORS = (*CALCULUS, Op.SUM, Op.BIG_PRODUCT, Op.BINOMIAL)
MIN_REWRITE_SIZE = 5


@dataclass(frozen=True)
class Standing:
    """What a link's place in the text says of it."""

    role: Role
    is_first: bool
    is_last: bool
    # Whether its left side is a name, or a function of names, so that it could be a definition.
    could_define: bool

    @property
    def is_condition(self) -> bool:
        return self.is_first and self.role.is_condition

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
    if trial.resolver.guesses or trial.model.is_guess or trial.resolver.survey.dependent or not same_unknowns(trial):
        return None
    if not left and not right and trial.is_closed:
        both_literal = all(literal(side) for side in trial.link.sides)
        is_supposed = standing.is_first and standing.role in (Role.SUPPOSED, Role.SOUGHT)
        return None if both_literal or is_supposed or (standing.is_condition and trial.definitions) else "arithmetic"
    if standing.is_condition or trial.link.sign not in "=≡":
        return None
    if _gap_is_constant(result):
        return "no values could make it true"
    if _index_escapes(trial):
        return "an index is used outside its sum"
    has_operator = any(side.has(*_OPERATORS) for side in trial.link.sides)
    is_derivative = trial.link.left.op in (Op.DERIVATIVE, Op.INTEGRAL, Op.SUM) and bool(right) and right < left
    if has_operator and (left == right or (is_derivative and trial.link.right.size > 2)):
        return "an operator is applied to known things"
    if left != right or min(side.size for side in trial.written) < 3:
        return None
    if trial.definitions and standing.role is Role.CONCLUDED:
        return "it follows from a definition"
    is_substantial = min(side.size for side in trial.written) >= MIN_REWRITE_SIZE
    if standing.in_chain and is_substantial:
        return "it is a step over the same symbols"
    all_declared = all(slot.declared.rank is not None for slot in trial.model.slots if not slot.is_integer)
    return "it rewrites declared symbols" if is_substantial and all_declared and len(left) > 1 else None


def _gap_is_constant(result: Result) -> bool:
    if len(result.failed) < 3 or any(np.ndim(s.left) or np.ndim(s.right) for s in result.failed):
        return False
    gaps = [sample.left - sample.right for sample in result.failed]
    varied = len({repr(sample.point.values) for sample in result.failed}) >= 3
    return varied and not result.trial.conditions and all(magnitude(gap - gaps[0]) < 1e-7 * magnitude(gaps[0]) for gap in gaps)


def _index_escapes(trial: Trial) -> bool:
    """A letter that a sum runs over stands free, on one side only."""
    running = {node.args[0] for side in trial.link.sides for node in side.walk() if node.op is Op.SUM} - {EMPTY}
    left, right = symbols(trial)
    strays = [index for index in running if index.text in left ^ right and len(left ^ right) <= 2]
    return bool(strays) and min(side.size for side in trial.link.sides) >= MIN_REWRITE_SIZE and not any(
        _is_upper_limit(index, side) for index in strays for side in trial.link.sides
    )


def _is_upper_limit(index: Node, side: Node) -> bool:
    return any(node.op is Op.SUM and mentions(node.args[2], index) for node in side.walk())


def could_be_near_miss(trial: Trial) -> bool:
    """One edit changes few symbols, so sides that share too few need no search."""
    left, right = symbols(trial)
    constants = {node.text for side in trial.written for node in side.walk() if is_free(node)} - (left | right)
    return len((left ^ right) - constants) <= 2 and bool(left & right or len(left | right) <= 1)
