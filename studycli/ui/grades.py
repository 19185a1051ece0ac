"""The grade of a typed answer, for `compare` and the quiz."""

from typing import TYPE_CHECKING

from rich.console import Group
from rich.table import Table

from studycli.ui.console import styled
from studycli.ui.formulas import to_unicode
from studycli.ui.sides import one_line

if TYPE_CHECKING:
    from studycli.study.exercises import Grade

# With a longer one among them, each value has a line of its own.
_LONG_VALUE = 36
_HEADLINES = {
    "right": ("Right", "green"),
    "wrong": ("Wrong", "red"),
    "unreadable": ("Cannot read that", "yellow"),
    "copied": ("Not an answer", "yellow"),
    "near": ("Not quite", "yellow"),
}


def render_grade(grade: "Grade") -> Group:
    headline, colour = _HEADLINES[grade.outcome]
    values = [f"{name} = {value}" if value else name for name, value in grade.values.items()]
    details = {
        "read as": grade.read_as and to_unicode(grade.read_as),
        "at": ("\n" if any(len(value) > _LONG_VALUE for value in values) else ", ").join(values),
        "expected": grade.sides and grade.sides[0],
        "yours": grade.sides and grade.sides[1],
        "hint": grade.repair and one_line(grade.repair),
    }
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", width=11, style="bold")
    table.add_column(overflow="fold")
    for label, text in details.items():
        if text:
            table.add_row(f"{label}:", styled(text))
    return Group(styled((headline, f"bold {colour}"), f": {grade.reason}." if grade.reason else "."), table)
