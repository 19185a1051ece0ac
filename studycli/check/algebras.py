"""Signs that a link follows other rules than those of numbers. Its value then neither verifies nor refutes it."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from studycli.check import cues
from studycli.check.case import Case
from studycli.check.scope import adjacent
from studycli.latex.tree import Node, Op
from studycli.maths.context import Trait
from studycli.maths.names import letter, reference, references
from studycli.maths.trials.trial import Trial

_HAT = "\u0302"
_BASIS = frozenset("ijk")
_WIENER = frozenset("WB")


def _nodes(case: Case, *ops: Op) -> Iterator[Node]:
    return (node for node in case.nodes if node.op in ops)


def _neighbours(case: Case) -> Iterator[tuple[Node, Node]]:
    return (pair for node in _nodes(case, Op.PRODUCT) for pair in pairwise(node.args))


def _is_said(case: Case, cue: Callable[[str], bool]) -> bool:
    return any(cue(sentence.text) for sentence in adjacent(case.mention))


def _with_symbols(node: Node) -> list[Node]:
    return [factor for factor in node.args if references(factor)]


def _took_for_numbers(trial: Trial) -> bool:
    return not any(trial.model.ranks.values()) and len(trial.model.undeclared_scalars) > 1


def _may_not_commute(case: Case, trial: Trial) -> bool:
    if not _took_for_numbers(trial) or trial.is_numerical or trial.has_open_function:
        return False
    # Estimates wear hats too, but are seldom capitals.
    operators = [name for name in trial.model.undeclared_scalars if _HAT in name and letter(name).isupper()]
    is_signalled = (len(operators) > 1 and not trial.has_data) or _is_said(case, cues.names_noncommuting)
    return is_signalled and any(len(_with_symbols(node)) > 1 for node in _nodes(case, Op.PRODUCT))


def _varies_a_matrix(case: Case, trial: Trial) -> bool:
    functions = (slot for slot in trial.model.slots if slot.is_function and not trial.model.ranks[slot.key])
    capitals = (
        slot for slot in functions if letter(slot.name).isupper() and Trait.FUNCTION not in slot.declared.traits
    )
    return Op.DERIVATIVE in trial.ops and any(capitals) and any(map(cues.speaks_of_matrices, adjacent(case.mention)))


def _crosses_vectors(case: Case, trial: Trial) -> bool:
    """It is of i, j and k, or it turns a product round, which nobody does to show something of numbers."""
    crosses = [node for node in _nodes(case, Op.CROSS) if len(_with_symbols(node)) > 1]
    if not crosses or any(trial.model.ranks.values()) or Op.MATRIX in trial.ops:
        return False
    orders = [tuple(letter(ref.name) for ref in references(node)) for node in crosses]
    is_turned = any(one != other and sorted(one) == sorted(other) for one, other in pairwise(orders))
    return any(map(_BASIS.issuperset, orders)) or (is_turned and _took_for_numbers(trial))


def _is_stochastic(case: Case, _trial: Trial) -> bool:
    varied = [after for before, after in _neighbours(case) if before.text == "d"]
    integrated = [node.args[0] for node in _nodes(case, Op.INTEGRAL)]
    names = {letter(ref.name) for ref in map(reference, varied) if ref}
    bases = (node.args[0].bare for node in _nodes(case, Op.POWER))
    is_squared = any(base.op is Op.PRODUCT and base.args[0].text == "d" for base in bases)
    if is_squared or ("t" in names and names & _WIENER):
        return True
    is_process = any(letter(ref.name).isupper() for node in (*varied, *integrated) for ref in references(node))
    return is_process and _is_said(case, cues.names_stochastic_calculus)


def _convolves(case: Case, _trial: Trial) -> bool:
    has_star = any(node.text == "*" and len(_with_symbols(node)) > 1 for node in _nodes(case, Op.DOT))
    return has_star and _is_said(case, cues.names_convolution)


def _applies_an_operator(case: Case, trial: Trial) -> bool:
    """As in `D(uv)`, where D was taken for a factor."""
    is_applied = any(before.text == "D" and after.op is Op.BRACKET for before, after in _neighbours(case))
    return is_applied and "D" in trial.model.undeclared_scalars


def _sums_repeated_indices(case: Case, trial: Trial) -> bool:
    names = filter(None, map(reference, _nodes(case, Op.SUBSCRIPT)))
    if Op.SUM in trial.ops or not any(ref.name in ("δ", "ε") and len(ref.indices) > 1 for ref in names):
        return False
    terms = (references(term) for term in _nodes(case, Op.PRODUCT, Op.SUBSCRIPT))
    indices = ([index for ref in term for index in ref.indices if index.op is Op.SYMBOL] for term in terms)
    return any(len(set(each)) < len(each) for each in indices)


def _pairs_for_a_divisor(case: Case, _trial: Trial) -> bool:
    is_pair = any(side.op is Op.BRACKET and side.text == "(,)" for side in case.link.sides)
    return is_pair and _is_said(case, cues.names_common_divisor)


def _joins_in_parallel(case: Case, _trial: Trial) -> bool:
    return "∥" in case.mention.signs


_SIGNS: list[tuple[Callable[[Case, Trial], bool], str]] = [
    (_may_not_commute, "its symbols may not commute, and were evaluated only as numbers"),
    (_varies_a_matrix, "a matrix that is a function is not evaluated"),
    (_crosses_vectors, "`×` may be a cross product; declare its vectors, or write them in bold"),
    (_is_stochastic, "it may be stochastic calculus, which is not evaluated"),
    (_convolves, "`*` may be a convolution, which is not evaluated"),
    (_applies_an_operator, "`D` may be an operator"),
    (_sums_repeated_indices, "a repeated index may be summed over"),
    (_pairs_for_a_divisor, "a pair may stand for its greatest common divisor"),
    (_joins_in_parallel, "`∥` may be an operation"),
]


def other_algebra(case: Case, trial: Trial) -> str | None:
    return next((reason for applies, reason in _SIGNS if applies(case, trial)), None)
