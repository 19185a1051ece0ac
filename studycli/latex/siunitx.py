"""Spell out the numbers and the units of the siunitx package."""

import re

from studycli.latex.expansion import Body
from studycli.latex.tokens import token_texts
from studycli.latex.units import PREFIXES, UNITS

_SYMBOLS = {f"\\{name.replace('_', '')}": symbol for symbol, name in reversed(UNITS.items())}
_SYMBOLS |= {f"\\{name}": mark for mark, name in reversed(PREFIXES.items())}
_SYMBOLS |= {"\\metre": "m", "\\litre": "L", "\\celsius": "°C", "\\degreeCelsius": "°C", "\\percent": "\\%"}
_SYMBOLS |= {"\\meter": "m", "\\gram": "g", "\\second": "s", "\\mole": "mol", "\\liter": "L", "\\ohm": "Ω"}
_SYMBOLS |= {"\\joule": "J", "\\watt": "W", "\\volt": "V", "\\newton": "N", "\\degree": "°", "\\kilogram": "kg"}
_POWERS_BEFORE = {"\\per": -1, "\\square": 2, "\\cubic": 3}
_POWERS_AFTER = {"\\squared": 2, "\\cubed": 3}


def _number(tokens: Body) -> str:
    text = "".join(each + " " * each[1:].isalpha() for each in tokens)
    return re.sub(
        r"(\d?)[eE]\+?(-?\d+)$", lambda found: found[1] + "\\times" * bool(found[1]) + f"10^{{{found[2]}}}", text
    )


def _unit(tokens: Body) -> str:
    """Names such as `\\kilo\\metre\\per\\hour` become symbols. Anything else stays as it is typed."""
    names = [each for each in tokens if each.strip()]
    if not all(each in _SYMBOLS or each in _POWERS_BEFORE or each in _POWERS_AFTER for each in names):
        typed = ("\\," if each == "." else _SYMBOLS.get(each, each + " " * each[1:].isalpha()) for each in tokens)
        return "\\mathrm{" + "".join(typed) + "}"
    factors: list[tuple[str, int]] = []
    prefix, power = "", 1
    for name in names:
        if name in _POWERS_AFTER:
            factors[-1:] = [(symbol, own * _POWERS_AFTER[name]) for symbol, own in factors[-1:]]
        elif name in _POWERS_BEFORE:
            power *= _POWERS_BEFORE[name]
        elif name[1:] in PREFIXES.values():
            prefix = _SYMBOLS[name]
        else:
            factors.append((prefix + _SYMBOLS[name], power))
            prefix, power = "", 1
    return "\\mathrm{" + "\\,".join(symbol + f"^{{{own}}}" * (own != 1) for symbol, own in factors) + "}"


def number(*arguments: Body) -> Body:
    return token_texts(_number(arguments[-1]))


def unit(*arguments: Body) -> Body:
    return token_texts(_unit(arguments[-1]))


def quantity(*arguments: Body) -> Body:
    return token_texts(f"{_number(arguments[-2])}\\,{_unit(arguments[-1])}")
