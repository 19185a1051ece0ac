"""Reasons not to refute a link that is false as it stands."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from studycli.check import cues
from studycli.check.algebras import other_algebra
from studycli.check.attempts import Attempt
from studycli.check.case import OPERATORS, Case
from studycli.check.scope import ADJACENT, NEAR, letters
from studycli.check.unspoken import unspoken
from studycli.latex.tree import Node, Op, number, whole_number
from studycli.maths.conventions import CONSTANT_NAMES, CONSTANTS, IMAGINARY_LETTERS, IMPLICIT_FUNCTIONS
from studycli.maths.names import BAR, letter, references
from studycli.maths.trials.results import Result
from studycli.maths.trials.trial import CALCULUS

# Ratios between common units, besides the powers of ten: time, angle, bits and bytes.
_UNIT_RATIOS = (60, 3600, 24, 7, 12, 365, 8, 180 / math.pi, 2**10, 2**20, 2**30, 2**40)
_ROUNDED_DEGREES = _ROUNDED_PERCENTAGE = 0.5
_D = Node(Op.SYMBOL, text="d")


def excuse(case: Case, tried: list[Attempt]) -> str | None:
    if reason := case.unread_restriction():
        return reason
    # The first is with the notes' definitions. The refutation may have come from the one without.
    results = [each.result for each in tried if each.result and each.result.failed]
    if not results:
        return None
    if reason := other_algebra(case, results[0].trial):
        return reason
    is_arithmetic = results[0].trial.is_closed and not results[0].trial.definitions
    rules = _FOR_ARITHMETIC if is_arithmetic else _FOR_SYMBOLS
    reason = next((reason for applies, reason in rules if any(applies(case, result) for result in results)), None)
    return reason if reason or is_arithmetic else unspoken(case, results[0])


def _changes_units(case: Case, result: Result) -> bool:
    sample = result.failed[0]
    if not cues.may_name_unit(case.mention) or np.ndim(sample.left) or np.ndim(sample.right):
        return False
    if not all(1e-300 < abs(side) < 1e300 for side in (sample.left, sample.right)):
        return False
    ratio = abs(math.log10(abs(sample.left)) - math.log10(abs(sample.right)))
    is_power_of_ten = ratio > 0.5 and abs(ratio - round(ratio)) < 0.002
    return is_power_of_ten or any(abs(ratio - math.log10(other)) < 0.01 for other in _UNIT_RATIOS)


def _gives_angle_in_degrees(case: Case, result: Result) -> bool:
    sample, nodes = result.failed[0], result.trial.left.walk()
    is_angle = any(node.op is Op.FUNCTION and node.text.startswith("arc") for node in nodes)
    is_angle = is_angle and not np.ndim(sample.left) and abs(sample.right) >= 1
    return is_angle and abs(sample.left * 180 / math.pi - sample.right) <= _ROUNDED_DEGREES


def _cites_something(case: Case, result: Result) -> bool:
    left, right = case.link.sides
    relations = case.mention.statement.relations
    return any(each.remark and left.span.end <= each.span.start < right.span.start for each in relations)


def _leaves_something_out(case: Case, result: Result) -> bool:
    return not result.trial.is_antiderivative and cues.leaves_something_out(case.mention.sentence)


def _absorbs_constant(case: Case, result: Result) -> bool:
    exponents = (node.args[1] for node in case.link.left.walk() if node.op is Op.POWER)
    last_terms = (each.args[-1].text for each in (*case.link.sides, *exponents) if each.op is Op.ADD)
    return not result.trial.is_antiderivative and not CONSTANT_NAMES.isdisjoint(last_terms)


def _restricts_function(case: Case, result: Result) -> bool:
    """`f(x) < 0` is said of all x, but can be sampled at one only."""
    functions = {letter(slot.name) for slot in result.trial.model.slots if slot.is_function}
    nearby = (each.relation for facts in case.scope.around(case.mention, ADJACENT) for each in facts.inequalities)
    return bool(functions & letters(nearby))


def _mixes_products(case: Case, result: Result) -> bool:
    return len({node.text for node in case.nodes if node.op is Op.DOT}) > 1


def _overloads_imaginary_unit(case: Case, result: Result) -> bool:
    factors = (factor.text for node in case.link.left.walk() if node.op is Op.PRODUCT for factor in node.args)
    indices = result.trial.resolver.survey.subscripts.intersection(IMAGINARY_LETTERS)
    return Op.FUNCTION in result.trial.ops and not indices.isdisjoint(factors)


def _has_meaningful_brackets(case: Case, result: Result) -> bool:
    """Nobody brackets so little, unless it is a floor, a Legendre symbol, a cycle or a rising factorial."""
    bases = (
        side.args[0] if side.op is Op.POWER and side.args[0].bare.op is Op.SYMBOL else side for side in case.link.sides
    )
    return any(base.op is Op.BRACKET and len(base.args) == 1 and base.args[0].size <= 3 for base in bases)


def _has_other_constant(case: Case, result: Result) -> bool:
    """As in π(10) = 4, or 1 + π = 21/20 for inflation: it is applied, or alone among fractions."""
    nodes = case.nodes
    pairs = (pair for node in nodes if node.op is Op.PRODUCT for pair in pairwise(node.args))
    if any(first.text in CONSTANTS and second.op is Op.BRACKET and not references(second) for first, second in pairs):
        return True
    is_rational = not any("." in node.text or node.op in (Op.FUNCTION, Op.UNIT, *OPERATORS) for node in nodes)
    is_alone = sum(node.text in CONSTANTS for node in nodes) == 1 and not result.trial.resolver.survey.phases
    return is_rational and is_alone and case.link.sign == "="


def _adds_percentage(case: Case, result: Result) -> bool:
    sums = (node for node in case.nodes if node.op is Op.ADD)
    return any(total.args[-1].has(Op.UNIT) and (whole_number(total.args[0]) or 0) > 1 for total in sums)


def _scales_to_percentage(case: Case, result: Result) -> bool:
    """As in `3/4 × 100 = 75%`."""
    sample, (left, right) = result.failed[0], case.link.sides
    is_scaled = right.op is Op.UNIT and right.text == "%" and number(100) in left.walk() and not np.ndim(sample.left)
    return is_scaled and abs(sample.left - 100 * sample.right) <= _ROUNDED_PERCENTAGE


def _estimates_by_a_method(case: Case, result: Result) -> bool:
    """What a rule such as the trapezium's gives may be far off, and still be right."""
    return case.link.sign == "≈" and case.link.left.has(*CALCULUS) and not case.is_last


def _follows_from_words(case: Case, result: Result) -> bool:
    return cues.gives_reason_in_words(case.mention) and not case.link.left.has(*CALCULUS)


def _differentiates_implicitly(case: Case, result: Result) -> bool:
    derivatives = (node for node in case.nodes if node.op is Op.DERIVATIVE)
    variables = {variable for name in result.trial.names for variable in IMPLICIT_FUNCTIONS.get(name, ())}
    return any(node.text == "d" and node.args[0].text in variables for node in derivatives)


def _drops_higher_orders(case: Case, result: Result) -> bool:
    """It has a step such as `x + dx`, or a product of differentials."""
    nodes = [node for node in case.nodes if node.op in (Op.ADD, Op.PRODUCT)]
    steps = (Node(Op.PRODUCT, (_D, term)) in node.args for node in nodes if node.op is Op.ADD for term in node.args)
    return any(steps) or any(node.args.count(_D) > 1 for node in nodes)


def _acts_on_an_equation(case: Case, result: Result) -> bool:
    """One derivative or integral is taken of both sides of an equation nearby, which ties its symbols together."""
    left, right = case.link.sides
    if left.op not in CALCULUS or (left.op, left.args[:-1]) != (right.op, right.args[:-1]):
        return False
    nearby = (each.relation for facts in case.scope.around(case.mention, NEAR) for each in facts.equations)
    return any({side.bare for side in each.args} == {left.args[-1].bare, right.args[-1].bare} for each in nearby)


def _has_related_symbols(case: Case, result: Result) -> bool:
    """z and its conjugate, or an operator and its adjoint, were sampled as if they had nothing in common."""
    names = result.trial.names
    return any(name[-1] in BAR + "†" and name[:-1] in names for name in names)


Rule = tuple[Callable[[Case, Result], bool], str]
_BRACKETS: Rule = (_has_meaningful_brackets, "its brackets may have a meaning of their own")
_FOR_ARITHMETIC: list[Rule] = [
    (_changes_units, "it may be a change of units"),
    (_gives_angle_in_degrees, "the angle may be in degrees"),
    _BRACKETS,
    (_adds_percentage, "the percentage may be of the number before it"),
    (_scales_to_percentage, "the factor of 100 may only make it a percentage"),
    (_estimates_by_a_method, "it may be an estimate by a numerical method"),
    (_has_other_constant, "the letter read as a constant may be a function or a variable here"),
]
_FOR_SYMBOLS: list[Rule] = [
    _BRACKETS,
    (_follows_from_words, "it is said to follow from a fact that is given in words"),
    (_differentiates_implicitly, "one of its symbols may depend on the variable"),
    (_acts_on_an_equation, "it is done to both sides of an equation, so its symbols depend on each other"),
    (_drops_higher_orders, "terms of higher order in the differentials may have been dropped"),
    (_has_related_symbols, "its symbols may be conjugates or operators"),
    (_cites_something, "the step cites something that is not followed up"),
    (_leaves_something_out, "the text says that something is left out"),
    (_absorbs_constant, "its constant may have absorbed the difference"),
    (_restricts_function, "a condition on its function cannot be sampled"),
    (_mixes_products, "`*` and `·` may be different operations"),
    (_overloads_imaginary_unit, "one letter may be both an index and the imaginary unit"),
]
