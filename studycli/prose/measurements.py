"""The numbers with units that a question gives, in its words or in its formulas."""

import re
from typing import NamedTuple

from studycli.latex.symbols import LETTERS
from studycli.latex.units import factors_of, written

# What the LaTeX of a quantity comes to in plain text, in this order.
_PLAIN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\s*(?:\\times|\\cdot|×)\s*10\^\{?([-−]?\d{1,2})\}?", r"e\1"),
        (r"\^\{?\\circ\}?\s*", "°"),
        (r"\\[,;: ]|~", " "),
        (r"\\(?:text|mathrm|rm)\b|[{}$]", ""),
        (r"(?<=μ) +", ""),
        ("−", "-"),
    )
]
_MEASUREMENT = re.compile(
    r"(?:(?<![\w^])(?P<name>[^\W\d_](?:_\w+)?) ?= ?)?"
    r"(?<![\w.,^/-])(?P<number>-?\d{1,15}(?:\.\d{1,15})?(?:e-?\d+)?)(?!\d|[.,]\d)"
    r"(?=(?P<rest>[^,;:?]{0,30}))"
)
_MAX_WORDS_IN_UNIT = 3
DEGREES = "°"


class Measurement(NamedTuple):
    # The letter that it is the value of, if it is given as `m = 2`.
    name: str
    number: float
    # Empty for a pure number.
    unit: str


def measurements(markdown: str) -> list[Measurement]:
    """A pure number counts only if it has a name."""
    text = re.sub(r"\\[a-zA-Z]+", lambda command: LETTERS.get(command[0], command[0]), markdown)
    for pattern, replacement in _PLAIN:
        text = pattern.sub(replacement, text)
    found = (
        Measurement(each["name"] or "", float(each["number"]), _unit(each["rest"]))
        for each in _MEASUREMENT.finditer(text)
    )
    return [each for each in found if each.name or each.unit]


def _unit(rest: str) -> str:
    words = rest.split()[:_MAX_WORDS_IN_UNIT]
    runs = (" ".join(words[:count]).rstrip(".)") for count in range(len(words), 0, -1))
    return next((written(own) for each in runs if (own := factors_of(each))), DEGREES * rest.startswith(DEGREES))
