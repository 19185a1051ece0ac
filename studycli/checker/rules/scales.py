"""Sides in numbers that differ only by their scale: a unit, degrees for radians, or a percentage."""

import math
from collections.abc import Callable

import numpy as np

from studycli.checker.links.plain import PlainLink
from studycli.latex.tree import Op, number, whole_number
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.worlds.outcome import Outcome
from studycli.prose.roles import may_name_unit

# Ratios between common units, besides the powers of ten: time, angle, bits and bytes.
_UNIT_RATIOS = (60, 3600, 24, 7, 12, 365, 8, 180 / math.pi, 2**10, 2**20, 2**30, 2**40)
_ROUNDED = 0.5


def _changes_units(placed: PlainLink, left: Value, right: Value) -> bool:
    has_unit = may_name_unit(placed.statement) or any(node.op is Op.MEASURE for node in placed.nodes)
    if not has_unit or not all(1e-300 < abs(side) < 1e300 for side in (left, right)):
        return False
    ratio = abs(math.log10(abs(left)) - math.log10(abs(right)))
    is_power_of_ten = ratio > 0.5 and abs(ratio - round(ratio)) < 0.002
    return is_power_of_ten or any(abs(ratio - math.log10(other)) < 0.01 for other in _UNIT_RATIOS)


def _gives_degrees(placed: PlainLink, left: Value, right: Value) -> bool:
    is_angle = any(node.op is Op.FUNCTION and node.text.startswith("arc") for node in placed.link.left.walk())
    return is_angle and abs(right) >= 1 and abs(left * 180 / math.pi - right) <= _ROUNDED


def _adds_percentage(placed: PlainLink, _left: Value, _right: Value) -> bool:
    sums = (node for node in placed.nodes if node.op is Op.ADD)
    return any(total.args[-1].has(Op.UNIT) and (whole_number(total.args[0]) or 0) > 1 for total in sums)


def _scales_to_percentage(placed: PlainLink, left: Value, right: Value) -> bool:
    """Whether it is like `3/4 × 100 = 75%`."""
    is_scaled = placed.link.right.text == "%" and number(100) in placed.link.left.walk()
    return is_scaled and abs(left - 100 * right) <= _ROUNDED


_SCALES: dict[str, Callable[[PlainLink, Value, Value], bool]] = {
    "it may be a change of units": _changes_units,
    "the angle may be in degrees": _gives_degrees,
    "the percentage may be of the number before it": _adds_percentage,
    "the factor of 100 may only make it a percentage": _scales_to_percentage,
}


def other_scale(placed: PlainLink, _: Outcome) -> str | None:
    samples = [each.failed[0] for each in placed.failed if each.trial.is_closed]
    sides = [(each.left, each.right) for each in samples if not np.ndim(each.left) and not np.ndim(each.right)]
    return next((how for how, fits in _SCALES.items() if any(fits(placed, *pair) for pair in sides)), None)
