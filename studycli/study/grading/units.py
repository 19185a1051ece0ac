"""The unit of a key, and the one that an answer ends in."""

import re
from contextlib import suppress
from decimal import Decimal

from studycli.latex.atoms import AtomKind, solid, spelling
from studycli.latex.layout import lay_out
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.typed.names import Vocabulary
from studycli.latex.typed.translation import translate
from studycli.latex.units import factors_of, with_units, written
from studycli.maths.numbers.decimals import Literal
from studycli.maths.numbers.units import measure, zero_of

# A unit is upright, and is set off from its number by a space.
_QUANTITY = re.compile(r"(.*[\d}])\s*((?:(?:\\[,;: ]|~)\s*\\(?:text|mathrm)\{|\\text\{ )(?! ?(?:or|and)\b)[^=+(<>]*)")
_TYPED_QUANTITY = re.compile(r"(.*?[\d)}]) ?([^\d()+*^×.,/ -].{0,40})")


def split_unit(latex: str) -> tuple[str, str]:
    found = _QUANTITY.fullmatch(latex.strip())
    return (found[1], found[2]) if found else (latex, "")


def without_unit(text: str, unit: str) -> str:
    """An answer may end in the key's unit, or leave it out."""
    for cut in range(max(1, len(text) - 40), len(text)) if unit else ():
        with suppress(LatexError):
            # The J of kJ is not the unit.
            if not text[cut - 1 : cut + 1].isalpha() and _letters(
                translate(text[cut:], Vocabulary(), Reading())
            ) == _letters(unit):
                return text[:cut]
    return text


def _letters(latex: str) -> str:
    return re.sub(r"[\s·*]", "", spelling(lay_out(latex)))


def known_unit(latex: str) -> str:
    """A key's unit in symbols, such as `m s^{-1}`. It is empty for one that is no physical unit."""
    last = solid(with_units(lay_out(f"1 {latex}")))[-1]
    return last.text if last.kind is AtomKind.UNIT else ""


def typed_quantity(text: str) -> tuple[str, str] | None:
    """The number of an answer such as `72 km/h`, and its unit in symbols."""
    found = _TYPED_QUANTITY.fullmatch(text.strip())
    factors = factors_of(found[2]) if found else ()
    return (found[1], written(factors)) if found and factors else None


def converted(number: Literal, unit: str, other: str) -> str | None:
    """A number in another unit, to as many digits. None if the units are of different dimensions."""
    (size, dimension), (other_size, other_dimension) = measure(unit), measure(other)
    if dimension != other_dimension:
        return None
    value = (number.value * size + zero_of(unit) - zero_of(other)) / other_size
    exact = Decimal(f"{value:.12g}")
    places = Decimal(f"{number.unit * size / other_size:.12g}").adjusted()
    return format(round(exact, -places) if number.is_decimal else exact, "f")
