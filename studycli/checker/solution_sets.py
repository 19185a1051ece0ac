"""Whether the solutions that an answer gives are all there are."""

from collections.abc import Sequence
from dataclasses import replace

from studycli.checker.findings import Finding
from studycli.checker.rules.table import RULE
from studycli.latex.tree import Node, Op, make, substitute
from studycli.maths.compare.expressions import Comparer
from studycli.maths.compare.solution_sets import by_solutions
from studycli.maths.compare.statements import Joined, gap_of
from studycli.maths.compare.zeros import zeros_between
from studycli.maths.context import Context
from studycli.maths.conventions import COMPLEX_LETTERS
from studycli.maths.names import name_nodes
from studycli.maths.numbers.decimals import literal, show
from studycli.maths.subjects.building import put_in
from studycli.prose.declarations import value_of
from studycli.prose.tasks.question import Candidate, letters_of

# Values for the coefficients that are letters. No two are alike, and none is special.
_COEFFICIENTS = ("1.3", "7.1", "2.9", "0.7", "4.3", "1.9", "5.3", "3.7")
_SAME = 1e-7


def is_rounded(solution: Candidate) -> bool:
    """Whether a decimal is within its last digit of a solution, or has a decimal in it that may be."""
    if not (written := literal(solution.value)) or not written.is_decimal:
        return not written and any("." in node.text for node in solution.value.walk())
    nearby = (make(Op.BRACKET, _decimal(written.value + step * written.unit), text="()") for step in (-1, 1))
    gaps = [value_of(substitute(gap_of(solution.equation), solution.unknown, each)) for each in nearby]
    return gaps[0] is None or gaps[1] is None or gaps[0] * gaps[1] <= 0


def _decimal(value: float) -> Node:
    digits = Node(Op.NUMBER, text=f"{abs(value):.15f}")
    return make(Op.NEGATE, digits) if value < 0 else digits


def same_solutions(asked: Joined, given: Joined) -> Finding:
    """The finding on the range that is given for an inequality."""
    found = by_solutions(Comparer(Context()), asked, given)
    if found is None:
        return RULE["not-evaluated"].found("its solutions could not be found")
    if found:
        return replace(RULE["answers"].found(), reason="tested at every change of sign, and between them")
    is_lost = found.sides is not None and found.sides[0] == "holds"
    reason = "it leaves out a solution" if is_lost else "it takes in what is no solution"
    return replace(RULE["wrong-answer"].found(), reason=reason, counterexample=found.values)


def completed(solutions: Sequence[Candidate], last: Finding) -> Finding:
    """The finding on the last of some solutions, once it is asked whether there are more."""
    equation, unknown, _, within = solutions[0]
    values = list(dict.fromkeys(each.value for each in solutions))
    letters = [
        each
        for each in dict.fromkeys(name_nodes(equation))
        if each != unknown and letters_of(each) and each.text != "i"
    ]
    if letters:
        numbers = {each: Node(Op.NUMBER, text=digits) for each, digits in zip(letters, _COEFFICIENTS, strict=False)}
        return _with_letters(put_in(equation, numbers), unknown, [put_in(each, numbers) for each in values], last)
    if within:
        return _within(equation, unknown, values, within, last)
    if unknown.text in COMPLEX_LETTERS or any(value_of(value) is None for value in values):
        return _counted(equation, values, last)
    listed = Joined([make(Op.RELATION, unknown, value, text="=") for value in values], "or")
    found = by_solutions(Comparer(Context()), Joined([equation], "and"), listed)
    if found is None:
        return _counted(equation, values, last)
    if found:
        return replace(last, assumptions=(*last.assumptions, "only real solutions are meant"))
    ((name, value),) = found.values.items()
    # A length or a time may well be meant to be positive.
    if (value.startswith("-") and name not in "xy") or (value == "0" and name == "t"):
        return replace(RULE["other-solutions"].found(f"so does {name} = {value}"), suspect=True)
    return replace(RULE["missing-solution"].found(f"{name} = {value}"), counterexample=found.values)


def _with_letters(equation: Node, unknown: Node, values: Sequence[Node], last: Finding) -> Finding:
    """A formula that is rearranged for a speed or a radius takes the one root that can be meant."""
    is_one_of_a_kind = len(values) == 1 and unknown.text not in ("x", "z", "s", "λ")
    found = _counted(equation, values, last)
    if found.suspect and not is_one_of_a_kind:
        return found
    return last if found is last else replace(last, assumptions=(*last.assumptions, "one solution is enough"))


def _within(equation: Node, unknown: Node, values: Sequence[Node], within: Node, last: Finding) -> Finding:
    (low, high), given = map(value_of, within.args), [each for each in map(value_of, values) if each is not None]
    zeros = zeros_between(gap_of(equation), unknown, low, high) if low is not None and high is not None else None
    if zeros is None or low is None or high is None or len(given) < len(values):
        return RULE["other-solutions"].found("it is not known whether there are others")
    left_out = [end for end, bracket in zip((low, high), within.text[::2], strict=True) if bracket in "()"]

    def is_among(value: float, others: Sequence[float]) -> bool:
        return any(abs(value - each) < _SAME * max(1, abs(value)) for each in others)

    if stray := [each for each in given if is_among(each, left_out) or not low - _SAME < each < high + _SAME]:
        return replace(RULE["wrong-answer"].found(), reason=f"{show(stray[0])} is outside the range")
    if missing := [each for each in zeros if not is_among(each, [*given, *left_out])]:
        found = {unknown.text: show(missing[0])}
        return replace(RULE["missing-solution"].found(f"{unknown.text} = {show(missing[0])}"), counterexample=found)
    return last


def _counted(equation: Node, values: Sequence[Node], last: Finding) -> Finding:
    from studycli.maths.compare.factors import count_roots  # It loads sympy.

    comparer, count = Comparer(Context()), count_roots(gap_of(equation))
    different = sum(not any(comparer.expressions(one, other) for other in values[:n]) for n, one in enumerate(values))
    if count is None:
        return RULE["other-solutions"].found("it is not known whether there are others")
    if different < count:
        return replace(RULE["other-solutions"].found(f"there are {count} among the complex numbers"), suspect=True)
    return last
