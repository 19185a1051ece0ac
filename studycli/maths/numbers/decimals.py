"""Numbers as they are written: how many digits they spell out, and whether a value rounds to them."""

from dataclasses import dataclass
from decimal import Decimal

import mpmath
import numpy as np

from studycli.latex.tree import AnyTree, Op, Tree, whole_number
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.numbers.coded import Coded


@dataclass(frozen=True)
class Literal:
    value: float
    # The value of the last digit written, and of the last that is not a trailing zero of a whole number.
    unit: float
    coarse_unit: float
    is_decimal: bool

    def scaled(self, factor: float, is_decimal: bool = False) -> "Literal":
        size = abs(factor)
        return Literal(self.value * factor, self.unit * size, self.coarse_unit * size, self.is_decimal or is_decimal)

    def rounds(self, exact: float, coarsely: bool = False) -> bool:
        """Whether these are the first digits of `exact`, rounded or cut short."""
        unit = self.coarse_unit if coarsely else self.unit
        beyond = (exact - self.value) * (1 if self.value >= 0 else -1)
        return -0.5000001 * unit <= beyond < (0.9999999 if self.is_decimal else 0.5000001) * unit


def runs_on(node: Tree) -> bool:
    """Whether it is a decimal with dots after it."""
    return (
        node.op is Op.PRODUCT and [each.op for each in node.args] == [Op.NUMBER, Op.DOTS] and "." in node.args[0].text
    )


def literal(node: Tree) -> Literal | None:
    """Read 0.154, -3, 25% or 1.2 × 10^6, with or without a unit."""
    if node.op is Op.MEASURE or runs_on(node):
        return literal(node.args[0])
    if node.op is Op.NUMBER and len(node.text) < 300:
        digits = Decimal(node.text)
        unit = 10.0 ** -len(node.text.partition(".")[2])
        zeros = 0 if "." in node.text or not digits else len(node.text) - len(node.text.rstrip("0"))
        return Literal(float(digits), unit, unit * 10**zeros, "." in node.text)
    if node.op is Op.NEGATE or (node.op is Op.UNIT and node.text == "%"):
        inner = literal(node.args[0])
        return inner and (inner.scaled(-1) if node.op is Op.NEGATE else inner.scaled(0.01, True))
    if scale := _power_of_ten(node):
        return Literal(scale, scale, scale, False)
    if node.op in (Op.DOT, Op.CROSS) and len(node.args) == 2 and (scale := _power_of_ten(node.args[1])):
        inner = None if _power_of_ten(node.args[0]) else literal(node.args[0])
        return inner and inner.scaled(scale)
    return None


def _power_of_ten(node: Tree) -> float | None:
    node = node.args[0] if node.op is Op.MEASURE else node
    exponent = whole_number(node.args[1]) if node.op is Op.POWER and whole_number(node.args[0]) == 10 else None
    return 10.0**exponent if exponent is not None and abs(exponent) < 300 else None


def rounded_literals(tree: AnyTree) -> list[AnyTree]:
    """The decimals that have enough digits to be the result of rounding."""
    numbers = (node for node in tree.walk() if node.op is Op.NUMBER and "." in node.text)
    return [node for node in numbers if len(node.text.replace(".", "").lstrip("0")) >= 2 and len(node.text) < 300]


def show(value: Value, digits: int = 6) -> str:
    if isinstance(value, np.ndarray):
        rows = [", ".join(show(entry, 4) for entry in row) for row in value[:6, :6].tolist()]
        text = f"({', '.join(rows)})" if value.shape[1] == 1 else f"[{'; '.join(rows)}]"
        return text + (" …" if max(value.shape) > 6 else "")
    if isinstance(value, Coded):
        return value.shown
    if isinstance(value, int):
        return f"{value:,}" if value.bit_length() < 200 else f"{Decimal(value):.{digits}e}"
    if value.imag:
        return f"{show(value.real, digits)} {'+' if value.imag > 0 else '-'} {show(abs(value.imag), digits)}i"
    if not 1e-300 < abs(value) < 1e300:
        return "0" if value == 0 else str(mpmath.nstr(value.real, digits)).replace("+inf", "inf").replace("inf", "∞")
    return f"{float(value.real):,.{max(digits, min(15, len(str(int(abs(value))))))}g}"


def shown_apart(left: Value, right: Value, tried: tuple[int, ...] = (6, 12)) -> tuple[str, str]:
    """Two values, each with the fewest digits that tell them apart."""
    digits = next((count for count in tried if show(left, count) != show(right, count)), 16)
    return show(left, digits), show(right, digits)
