"""Other arithmetics than that of the real numbers. Words point to one only if the link could be right in it."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from operator import xor

import numpy as np

from studycli.checker.links.plain import PlainLink
from studycli.latex.tree import Op, whole_number
from studycli.maths.numbers.calculus import magnitude
from studycli.maths.numbers.comparing import gap_between
from studycli.maths.worlds.outcome import Outcome
from studycli.prose.cues import phrases
from studycli.prose.facts import adjacent, is_said

# `mod 7`, `\pmod{7}`, `Z_7`, `GF(7)` and the like, in the text before a link.
_MODULUS = re.compile(r"(?:mod(?:ulo)?|[ZF]\}?\s*[_/]|GF|U)[\s\\$({;,]*(\d{1,9})\b")
_MODULUS_REACH = 1500
_RINGS = ("ℤ", "𝔽")
_MACHINE_ERROR = 1e-3


def _numbers(placed: PlainLink) -> list[str]:
    return [node.text for node in placed.nodes if node.op is Op.NUMBER]


def _fractions(outcome: Outcome) -> list[Fraction]:
    """The sides of a link of numbers alone, if both are simple fractions."""
    sides = outcome.failed[0][1:3] if outcome.failed and outcome.trial.is_closed else ()
    if not all(isinstance(side, int) or (not np.ndim(side) and not side.imag and abs(side) < 1e9) for side in sides):
        return []
    close = [Fraction(side if isinstance(side, int) else float(side.real)).limit_denominator(10**6) for side in sides]
    return (
        close if all(isinstance(a, int) or abs(a - float(b)) < 1e-13 for a, b in zip(sides, close, strict=True)) else []
    )


def could_be_modular(placed: PlainLink, outcome: Outcome) -> bool:
    """With numbers alone, one side must be what some modulus leaves of the other, and no modulus be given."""
    if "." in "".join(_numbers(placed)) or (outcome.prepared and outcome.trial.is_numerical):
        return False
    if not (sides := _fractions(outcome)):
        return not (outcome.prepared and outcome.trial.is_closed) or Op.MATRIX in outcome.trial.ops
    gap, rest = abs((sides[0] - sides[1]).numerator), min(abs(side.numerator) // side.denominator for side in sides)
    return not placed.statement.chain.modulus and gap > max(1, rest) and not _moduli(placed)


def _moduli(placed: PlainLink) -> list[int]:
    statement = placed.statement
    start = statement.card.span.start if statement.card else max(0, statement.chain.span.start - _MODULUS_REACH)
    end = placed.scope.prose.document.source.row_at(statement.chain.span.start).end
    return [int(each) for each in _MODULUS.findall(placed.scope.prose.document.scan.text, start, end) if int(each) > 1]


def _has_binary_side(placed: PlainLink, _: Outcome) -> bool:
    sides = ([node.text for node in side.walk() if node.op is Op.NUMBER] for side in placed.link.sides)
    return any(max(map(len, numbers), default=0) > 1 and not "".join(numbers).strip("01.") for numbers in sides)


def _is_boolean(placed: PlainLink, _: Outcome) -> bool:
    """Whether it has only 0 and 1, or is the exclusive or of some whole numbers."""
    terms, result = [whole_number(each) for each in placed.link.left.args], whole_number(placed.link.right)
    is_bitwise = bool(terms) and None not in terms and reduce(xor, filter(None, terms), 0) == result
    return is_bitwise or not any(each.strip("01") for each in _numbers(placed))


def _is_rounded_by_machine(placed: PlainLink, outcome: Outcome) -> bool:
    if not (outcome.failed and outcome.trial.is_closed):
        return True
    _, left, right, *_ = outcome.failed[0]
    return bool(gap_between(left, right) <= _MACHINE_ERROR * magnitude(left)) or Op.POWER in outcome.trial.ops


def _is_whole_quotient(placed: PlainLink, outcome: Outcome) -> bool:
    if not (outcome.failed and outcome.trial.is_closed and Op.DIVIDE in outcome.trial.ops):
        return False
    _, left, right, *_ = outcome.failed[0]
    return isinstance(right, int) and not np.ndim(left) and not isinstance(left, int) and abs(left - right) < 1


# The cue, what the reader is told, and whether the link could be right in that arithmetic.
_ARITHMETICS: list[tuple[re.Pattern[str], str, Callable[[PlainLink, Outcome], bool]]] = [
    (phrases("modular"), "modular arithmetic", could_be_modular),
    (
        phrases("binary"),
        "base 2",
        _has_binary_side,
    ),
    (phrases("other_base"), "another base", lambda placed, _: any(each[1:] for each in _numbers(placed))),
    (phrases("boolean"), "Boolean algebra", _is_boolean),
    (phrases("machine_numbers"), "a computer's numbers", _is_rounded_by_machine),
    (phrases("whole_division"), "division with a remainder", _is_whole_quotient),
    (phrases("other_arithmetic"), "another arithmetic", lambda _placed, _outcome: True),
]


def other_arithmetic(placed: PlainLink, outcome: Outcome) -> str | None:
    """The arithmetic that the text speaks of, if the link could be right in it."""
    sides, statement = _fractions(outcome), placed.statement
    is_whole = sides and placed.link.sign == "=" and not placed.link.modulus and "." not in "".join(_numbers(placed))
    for modulus in _moduli(placed) if is_whole and Op.MODULO not in outcome.trial.ops else ():
        if not (sides[0] - sides[1]).numerator % modulus:
            return f"the modulus {modulus}"
    if _names_finite_ring(placed) and could_be_modular(placed, outcome):
        return "a finite ring"
    said = (row for row in _ARITHMETICS if is_said(statement, row[0]) or row[0].search(statement.sentence.heading))
    return next((name for _, name, fits in said if fits(placed, outcome)), None)


def _names_finite_ring(placed: PlainLink) -> bool:
    trees = (tree for each in adjacent(placed.statement) for other in each.statements for tree in other.trees if tree)
    nodes = (node for tree in trees for node in tree.walk())
    return any(node.op in (Op.SUBSCRIPT, Op.DIVIDE) and node.args[0].text in _RINGS for node in nodes)
