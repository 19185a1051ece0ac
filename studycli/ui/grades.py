"""The grade of a typed answer, for `compare` and the quiz."""

from typing import TYPE_CHECKING

from rich.text import Text

from studycli.ui.console import out, styled
from studycli.ui.formulas import to_unicode
from studycli.ui.sides import one_line

if TYPE_CHECKING:
    from studycli.study.grading import Grade

# With a longer one among them, each value has a line of its own.
_LONG_VALUE = 36
_INDENT = 12
_HEADLINES = {
    "right": ("Right", "green"),
    "wrong": ("Wrong", "red"),
    "unreadable": ("Cannot read that", "yellow"),
    "copied": ("Not an answer", "yellow"),
    "near": ("Not quite", "yellow"),
}


def render_grade(grade: "Grade") -> Text:
    headline, colour = _HEADLINES[grade.outcome]
    values = [f"{name} = {value}" if value else name for name, value in grade.values.items()]
    details = {
        "read as": grade.read_as and to_unicode(grade.read_as),
        "at": ("\n" if any(len(value) > _LONG_VALUE for value in values) else ", ").join(values),
        "expected": grade.sides and grade.sides[0],
        "yours": grade.sides and grade.sides[1],
        "hint": grade.repair and one_line(grade.repair),
    }
    lines = [styled((headline, f"bold {colour}"), f": {grade.reason}." if grade.reason else ".")]
    for label, text in details.items():
        parts = [styled(part) for part in text.split("\n")] if text else []
        wrapped = (line for part in parts for line in part.wrap(out, max(_INDENT, out.width - _INDENT)))
        for number, line in enumerate(wrapped):
            line.rstrip()
            lines.append(styled((("" if number else f"{label}: ").rjust(_INDENT), "bold")) + line)
    return Text("\n").join(lines)
