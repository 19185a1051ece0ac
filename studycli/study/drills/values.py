"""Which numbers suit a letter, from `values.toml`, and how a number is written."""

import math
import tomllib
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from studycli.latex.tree import Node, Op, number
from studycli.latex.units import factors_of
from studycli.maths.matching.quantities import Quantity
from studycli.maths.numbers.units import in_base_units, measure
from studycli.maths.subjects.constants import constants
from studycli.references.entry import Letter
from studycli.references.glossary import keywords

_TABLE: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_MAX_DENOMINATOR, _MAX_NUMERATOR, _DIGITS = 12, 100, 4


class Kind(NamedTuple):
    values: Sequence[Decimal]
    within: tuple[float, float] = (-math.inf, math.inf)
    is_whole: bool = False


def _numbers(listed: str) -> list[Decimal]:
    return list(map(Decimal, listed.split(",")))


ANY, EXPONENTS, SHARES, ANGLES, ENTRIES, FURTHER = (
    Kind(_numbers(_TABLE["others"][name])) for name in ("values", "exponents", "shares", "angles", "entries", "further")
)


@cache
def _phrases(listed: str) -> list[frozenset[str]]:
    return [found for each in listed.split(",") if (found := keywords(each))]


def kind_of(quantity: Quantity, letter: Letter | None) -> Kind | None:
    for row in _TABLE["kinds"]:
        if row.get("is_change") and not quantity.base.startswith("Δ"):
            fits = False
        elif quantity.arguments and quantity.base in row.get("calls", ()):
            fits = True
        elif letter:
            said, barred = (
                any(each <= meaning for each in _phrases(row.get(name, "")) for meaning in letter.meanings[:2])
                for name in ("words", "not_words")
            )
            is_said, has_unit = said and not barred, letter.unit in row.get("units", ())
            fits = is_said and has_unit if row.get("needs_both") else is_said or has_unit
        else:
            fits = not quantity.arguments and quantity.base in row.get("letters", ())
        if fits:
            low, high = row.get("within", (-math.inf, math.inf))
            return Kind(_numbers(row["values"]), (low, high), row.get("is_whole", False))
    return None


def constant_for(quantity: Quantity, unit: str) -> tuple[str, Decimal] | None:
    """The name of the physical constant that has this symbol and dimension, and its value to two or three digits."""
    if not factors_of(unit):
        return None
    for each in constants():
        spelt = ("_".join(node.text for node in symbol.walk() if node.text) for symbol in each.symbols)
        if quantity.name in spelt and (found := in_base_units(each.name))[1] == measure(unit)[1]:
            return each.name, Decimal(f"{found[0] / measure(unit)[0]:.{1 if each.varies else 2}e}").normalize()
    return None


def power_of_ten(unit: str, constants: Iterable[str]) -> int:
    """For a quantity that stands beside some constants."""
    scales = (row for name, row in _TABLE["scales"].items() if name in constants)
    return next((int(row[unit]) for row in scales if unit in row), 0)


def as_node(value: Decimal) -> Node:
    size = abs(value).normalize()
    if size and not -3 <= size.adjusted() <= 4:
        digits, power = size.scaleb(-size.adjusted()), Node(Op.POWER, (number(10), number(size.adjusted())))
        node = power if digits == 1 else Node(Op.CROSS, (Node(Op.NUMBER, text=f"{digits:f}"), power))
    else:
        node = Node(Op.NUMBER, text=f"{size:f}")
    return Node(Op.NEGATE, (node,)) if value < 0 else node


def rounded(value: float, digits: int = _DIGITS) -> Decimal:
    return Decimal(f"{value:.{digits - 1}e}")


def is_round(value: float, digits: int = 3) -> bool:
    return math.isclose(float(rounded(value, digits)), value, rel_tol=1e-11)


def exact(value: float) -> Node | None:
    """As a short decimal, a fraction, a multiple of π or a root, if it is one."""
    if is_round(value, _DIGITS):
        return as_node(rounded(value))
    if value < 0:
        return (opposite := exact(-value)) and Node(Op.NEGATE, (opposite,))
    pi = Node(Op.SYMBOL, text="π")
    factors = [(1.0, None), (math.pi, pi), *((math.sqrt(n), Node(Op.ROOT, (number(n),))) for n in (2, 3, 5))]
    for size, factor in factors if 0.01 < value < 1000 else ():
        ratio = Fraction(value / size).limit_denominator(_MAX_DENOMINATOR)
        if math.isclose(ratio * size, value, rel_tol=1e-11) and ratio.numerator <= _MAX_NUMERATOR:
            above = number(ratio.numerator)
            above = above if not factor else factor if ratio.numerator == 1 else Node(Op.PRODUCT, (above, factor))
            return above if ratio.denominator == 1 else Node(Op.DIVIDE, (above, number(ratio.denominator)))
    return None
