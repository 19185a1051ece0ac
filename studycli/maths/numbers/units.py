"""The size and the dimension of a unit. Only this module loads pint."""

from fractions import Fraction
from functools import cache
from typing import Any

from studycli.latex.units import UNITS, factors_of

_BASE_UNITS = {"[mass]": "kg", "[length]": "m", "[time]": "s", "[current]": "A", "[temperature]": "K"}
_BASE_UNITS |= {"[substance]": "mol", "[luminosity]": "cd"}


class Dimension(tuple[Fraction, ...]):
    """The powers of the SI base units."""

    def times(self, other: "Dimension", power: Fraction | int = 1) -> "Dimension":
        return Dimension(own + power * its for own, its in zip(self, other, strict=True))

    def without(self, symbol: str) -> "Dimension":
        return Dimension(power * (own != symbol) for own, power in zip(_BASE_UNITS.values(), self, strict=True))

    def __str__(self) -> str:
        powers = zip(_BASE_UNITS.values(), self, strict=True)
        shown = " ".join(symbol if power == 1 else f"{symbol}^{power}" for symbol, power in powers if power)
        return shown or "a pure number"


PURE = Dimension([Fraction(0)] * len(_BASE_UNITS))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


@cache
def in_base_units(name: str) -> tuple[float, Dimension]:
    """Of a unit or a constant, by its name in pint. Degrees are those of a difference in temperature."""
    quantity = _registry().parse_expression(name.replace("degree_", "delta_degree_")).to_base_units()
    powers = (Fraction(quantity.dimensionality.get(each, 0)) for each in _BASE_UNITS)
    return float(f"{quantity.magnitude:.13g}"), Dimension(powers)


def measure(unit: str) -> tuple[float, Dimension]:
    """Of a unit as it is written, such as `km/h`."""
    size, dimension = 1.0, PURE
    for symbol, power in factors_of(unit):
        own, its = in_base_units(UNITS[symbol])
        size, dimension = size * own**power, dimension.times(its, power)
    return size, dimension


def zero_of(unit: str) -> float:
    """Where a scale of temperature starts, in kelvin."""
    return float(_registry().Quantity(0, UNITS[unit]).to("kelvin").magnitude) if unit[0] == "°" and not unit[2:] else 0
