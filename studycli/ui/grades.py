"""The grade of a typed answer, for `compare` and the quiz."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Group
from rich.style import Style

from studycli.ui.ascii import spell
from studycli.ui.console import out, safe, styled
from studycli.ui.formulas import Maths
from studycli.ui.sides import one_line
from studycli.ui.typeset.boxes import Box, beside, from_the_top, text
from studycli.ui.typeset.breaking import Cost, Piece, after, piece, wrap

if TYPE_CHECKING:
    from studycli.study.grading import Grade

_INDENT = 12
_HEADLINES = {
    "right": ("Right", "green"),
    "wrong": ("Wrong", "red"),
    "unreadable": ("Cannot read that", "yellow"),
    "copied": ("Not an answer", "yellow"),
    "near": ("Not quite", "yellow"),
}


def render_grade(grade: "Grade") -> Group:
    headline, colour = _HEADLINES[grade.outcome]
    return Group(styled((headline, f"bold {colour}"), f": {grade.reason}." if grade.reason else "."), *_details(grade))


def _details(grade: "Grade") -> Iterator[Box]:
    values = [f"{name} = {value}" if value else name for name, value in grade.values.items()]
    expected, yours = grade.sides or ("", "")
    details = {
        "read as": Maths.of(grade.read_as).flat(out.encoding),
        "at": _phrases(*(f"{value}," for value in values[:-1]), *values[-1:]),
        "expected": _phrases(expected),
        "yours": _phrases(yours),
        "hint": _phrases(one_line(grade.hint or "")),
    }
    for label, pieces in details.items():
        if lines := wrap(pieces, max(_INDENT, out.width - _INDENT)):
            yield beside([text(f"{label}: ".rjust(_INDENT), Style(bold=True)), from_the_top(lines)])


def _phrases(*phrases: str) -> list[Piece]:
    """A line breaks between two of them rather than within one."""
    words = ([piece(word, 1, Cost.OPERAND) for word in spell(safe(each), out.encoding).split()] for each in phrases)
    return [word for phrase in words for word in after(1, Cost.FREE, phrase)]
