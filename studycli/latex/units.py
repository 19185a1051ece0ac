"""Find the units in a formula, in `\\text`, `\\mathrm` or siunitx, and make one atom of each."""

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, takewhile

from studycli.latex import notation
from studycli.latex.atoms import Atom, AtomKind, Row, is_solid, span_of, spelling


def _table(rows: str) -> dict[str, str]:
    """Read `name:symbol,symbol` entries into {symbol: name}."""
    return {symbol: name for row in rows.split() for name, _, own in [row.partition(":")] for symbol in own.split(",")}


# The names are those of pint and of siunitx.
PREFIXES = _table("femto:f pico:p nano:n micro:μ,u milli:m centi:c deci:d hecto:h kilo:k mega:M giga:G tera:T")
_PREFIXED = _table("""
    meter:m gram:g second:s ampere:A kelvin:K mole:mol newton:N joule:J watt:W pascal:Pa hertz:Hz coulomb:C volt:V
    ohm:Ω farad:F henry:H tesla:T weber:Wb siemens:S liter:L,l electron_volt:eV watt_hour:Wh ampere_hour:Ah
    calorie:cal bar:bar molar:M becquerel:Bq gray:Gy sievert:Sv bit:bit byte:B parsec:pc dalton:Da radian:rad
""")
_UNPREFIXED = _table("""
    minute:min,mins,minute,minutes hour:h,hr,hrs,hour,hours day:day,days year:yr,year,years second:sec,second,seconds
    degree_Celsius:°C degree_Fahrenheit:°F atmosphere:atm torr:Torr,torr mmHg:mmHg psi:psi rpm:rpm angstrom:Å
    inch:inch,inches foot:ft,feet mile:mi,mile,miles mph:mph pound:lb,lbs tonne:t,tonne,tonnes hectare:ha
    unified_atomic_mass_unit:u,amu light_year:ly astronomical_unit:AU,au steradian:sr erg:erg dyne:dyn
    horsepower:hp kilocalorie:Cal candela:cd lumen:lm lux:lx bit:bits byte:byte,bytes ohm:ohm,ohms
    meter:metre,metres,meter,meters joule:joule,joules watt:watt,watts volt:volt,volts newton:newton,newtons
    liter:litre,litres,liter,liters gram:gram,grams mole:mole,moles kibibyte:KiB mebibyte:MiB gibibyte:GiB
    newton*meter:Nm newton*second:Ns joule*second:Js volt*second:Vs
""")
UNITS = {mark + symbol: prefix + name for mark, prefix in PREFIXES.items() for symbol, name in _PREFIXED.items()}
UNITS = {symbol: name for symbol, name in UNITS.items() if symbol not in ("pH", "us", "um", "mM", "dB", "dV", "dA")}
UNITS |= _PREFIXED | _UNPREFIXED | {"mM": "millimolar"}

_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴", "-01234")
_FACTOR = re.compile(r"(°?[^\W\d_⁰¹²³⁴]+)(?:\^(-?\d)|(⁻?[¹²³⁴]))?")
_SHAPE = re.compile(r"u(?:[ ·*]*u)*(?: ?/ ?(?:u(?:[ ·*]*u)*|\(u(?:[ ·*]*u)*\)))*|/ ?u")
_ITALIC = re.compile(r"[kM]Ω|[μnp]F|μ[ACHsm]|[kMG]?Hz|[kM]?Pa|[kM]?eV|k[gJWNV]|[kcn]m|mol|k?m/[sh](?:\^?2)?")
_MAX_ATOMS = 24
# A symbol with its power.
Factors = tuple[tuple[str, int], ...]


@lru_cache(maxsize=2000)
def factors_of(text: str) -> Factors:
    """Those of `J/(kg K)` or `m s^-2`, or none if it is no unit. All that follows a slash is below it."""
    text = " ".join(text.replace("µ", "μ").replace("⋅", "·").replace("{", "").replace("}", "").split())
    powers: Counter[str] = Counter()
    for found in _FACTOR.finditer(text):
        power = int((found[2] or found[3] or "1").translate(_SUPERSCRIPTS))
        powers[found[1]] += -power if "/" in text[: found.start()] else power
    is_unit = _SHAPE.fullmatch(_FACTOR.sub("u", text)) and all(symbol in UNITS for symbol in powers)
    return tuple(powers.items()) if is_unit else ()


def written(factors: Factors) -> str:
    return " ".join(symbol if power == 1 else f"{symbol}^{{{power}}}" for symbol, power in factors)


def with_units(row: Row) -> Row:
    """A unit follows a number. It may be a whole side too, unless it could as well be a name, as `V` could."""
    if any(atom.kind is AtomKind.FRACTION for atom in row):
        row = tuple(
            replace(a, parts=tuple(map(with_units, a.parts))) if a.kind is AtomKind.FRACTION else a for a in row
        )
    row = _with_italic_units(row)
    if not any(map(_is_upright, row)):
        return row
    joined = _joined(row, may_stand_alone=False)
    alone = _joined(joined, may_stand_alone=True)
    is_clear = joined != row or any(" " in atom.text for atom in alone if atom.kind is AtomKind.UNIT)
    return alone if is_clear else joined


def _with_italic_units(row: Row) -> Row:
    """Set upright the letters that end a side after a number and a space, if they can only be a unit."""
    spaces = (
        at for at in range(1, len(row) - 1) if row[at].kind is AtomKind.SPACE and row[at - 1].kind is AtomKind.NUMBER
    )
    for start in list(spaces):
        run = tuple(takewhile(lambda atom: not atom.is_sign("=≈,."), row[start + 1 :]))
        if all(atom.kind is AtomKind.LETTER or atom.is_sign("/") for atom in run) and _ITALIC.fullmatch(spelling(run)):
            names = [list(own) for _, own in groupby(run, lambda atom: atom.kind)]
            joined = (replace(own[-1], text="".join(a.text for a in own), span=span_of(tuple(own))) for own in names)
            upright = (
                replace(a, kind=AtomKind.WORD, style="upright") if a.kind is AtomKind.LETTER else a for a in joined
            )
            return (*row[: start + 1], *upright, *_with_italic_units(row[start + 1 + len(run) :]))
    return row


def _is_upright(atom: Atom) -> bool:
    is_name = atom.kind in (AtomKind.LETTER, AtomKind.WORD) and (atom.style == "upright" or atom.text == "Ω")
    return (is_name or atom.kind is AtomKind.TEXT) and atom.sub is None


def _joined(row: Row, may_stand_alone: bool) -> Row:
    done: list[Atom] = []
    place = 0
    while place < len(row):
        last = next(filter(is_solid, reversed(done)), None)
        is_alone = may_stand_alone and (last is None or last.is_sign("=≈≡"))
        is_after_number = last and (
            last.kind in (AtomKind.NUMBER, AtomKind.FRACTION, AtomKind.ROOT) or last.is_sign(")…")
        )
        is_degrees = bool(last and last.kind is AtomKind.NUMBER and spelling(last.sup) in ("∘", "°"))
        found = _unit_at(row, place, is_degrees, is_alone) if is_alone or is_after_number else None
        if found and last and is_degrees:
            done[:] = [replace(each, sup=None) if each is last else each for each in done]
        atom, place = found or (row[place], place + 1)
        done.append(atom)
    return tuple(done)


def _unit_at(row: Row, start: int, is_degrees: bool, is_alone: bool) -> tuple[Atom, int] | None:
    """The longest unit that starts at a place, and where it ends."""
    if not (_is_upright(row[start]) or row[start].text in ("μ", "°")):
        return None
    text, found = "°" * is_degrees, None
    for end, atom in enumerate(row[start : start + _MAX_ATOMS], start + 1):
        if not (_is_upright(atom) or atom.kind is AtomKind.SPACE or atom.is_sign("/·()°") or atom.text == "μ"):
            break
        text += atom.text + (f"^{spelling(atom.sup)} " if atom.sup else " " * (_is_upright(atom) and atom.text != "°"))
        text = text.replace(" )", ")")
        following = next(filter(is_solid, row[end:]), None)
        is_applied = following and (following.kind in (AtomKind.LETTER, AtomKind.ACCENT) or following.is_sign("([{"))
        is_ended = following is None or following.is_sign("=≈≡.,") if is_alone else not is_applied
        if is_solid(atom) and is_ended and (factors := factors_of(text)) and text.strip() not in notation.JOINING_WORDS:
            found = Atom(AtomKind.UNIT, written(factors), span_of(row[start:end])), end
    return found
