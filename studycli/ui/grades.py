"""The grade of a typed answer, for `compare` and the quiz."""

import re
from typing import TYPE_CHECKING

from rich.text import Text

from studycli.ui.console import styled
from studycli.ui.formulas import to_unicode

if TYPE_CHECKING:
    from studycli.study.exercises import Grade

_HEADLINES = {
    "right": ("Right", "green"),
    "wrong": ("Wrong", "red"),
    "unreadable": ("Cannot read that", "yellow"),
    "copied": ("Not an answer", "yellow"),
}


def render_grade(grade: "Grade") -> Text:
    headline, colour = _HEADLINES[grade.outcome]
    details = {
        "read as": grade.read_as and to_unicode(grade.read_as),
        "at": ", ".join(f"{name} = {value}" if value else name for name, value in grade.values.items()),
        "expected": grade.sides and grade.sides[0],
        "yours": grade.sides and grade.sides[1],
        "hint": grade.repair and re.sub(r"\$([^$]*)\$", lambda latex: to_unicode(latex[1]), grade.repair),
    }
    lines = (styled((f"{label:>10}: ", "bold"), text) for label, text in details.items() if text)
    return Text("\n").join(
        [styled((headline, f"bold {colour}"), f": {grade.reason}." if grade.reason else "."), *lines]
    )
