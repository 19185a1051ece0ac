"""Matrices, cases and aligned steps."""

import re
from collections.abc import Sequence
from itertools import cycle, islice

from studycli.ui.typeset.boxes import EMPTY, Box, beside, column, spaced
from studycli.ui.typeset.breaking import Cost, Piece, after, joined, nested, widest, width_of, wrap
from studycli.ui.typeset.reading import MATRIX, STEPS

Cell = Sequence[Piece]


def grid(rows: Sequence[Sequence[Cell]], kind: str, columns: str, room: int, is_ascii: bool) -> Box | None:
    """Cells in columns. Steps and cases that are too wide are broken; a matrix that is, gives None."""
    widths = [0] * max(map(len, rows))
    for cells in rows:
        for place, cell in enumerate(cells):
            widths[place] = max(widths[place], width_of(cell))
    aligns = list(islice(cycle(columns.replace("|", "")), len(widths)))
    gaps = _gaps(kind, columns, widths)
    if sum(widths) + sum(map(len, gaps)) > room:
        can_break = kind != MATRIX and all(widest(cell) <= room for cells in rows for cell in cells)
        return _broken(rows, kind, room) if can_break else None
    lines = [_line(cells, widths, aligns, gaps, "│|"[is_ascii]) for cells in rows]
    if kind != STEPS and len(lines) == 2 and lines[0].height == lines[1].height == 1:
        # A brace needs three lines, and a matrix a middle one to be level with its `=`.
        lines.insert(1, _line([], widths, aligns, gaps, "│|"[is_ascii]))
    return spaced(lines)


def _gaps(kind: str, columns: str, widths: Sequence[int]) -> list[str]:
    """What stands before each column: spaces, or an array's rule."""
    ruled = [bool(rule) for rule in re.findall(r"(\|*)[lcr]", columns)]
    gaps = [""]
    for place in range(1, len(widths)):
        if place < len(ruled) and ruled[place]:
            gaps.append(" | ")
        elif kind == STEPS:
            starts_pair = place % len(ruled) == 0
            gaps.append(" " * (3 if starts_pair else 1) if widths[0] or place > 1 else "")
        else:
            gaps.append("  ")
    return gaps


def _line(cells: Sequence[Cell], widths: Sequence[int], aligns: Sequence[str], gaps: Sequence[str], rule: str) -> Box:
    boxes = [joined(cell) for cell in cells] + [EMPTY] * (len(widths) - len(cells))
    whole = beside(boxes)
    parts = []
    for box, width, align, gap in zip(boxes, widths, aligns, gaps, strict=True):
        parts += [column([gap.replace("|", rule)] * whole.height, whole.baseline), box.padded(width, align)]
    return beside(parts)


def _broken(rows: Sequence[Sequence[Cell]], kind: str, room: int) -> Box:
    """Each row broken on its own. Steps keep their relations in a column, if the left sides are short."""
    left = max((width_of(cells[0]) for cells in rows if len(cells) > 1), default=0)
    boxes = []
    for first, *others in rows:
        rest = _run_on(others, kind)
        column_at = left + 1 if left <= room // 4 else 2 * (not first)
        if kind == STEPS and rest and column_at and widest(rest) <= room - column_at:
            body = wrap(rest, room - column_at, inset=2)
            lines = [beside([joined(first).padded(column_at - 1, "r"), body[0].indented(1)])]
            lines += [line.indented(column_at) for line in body[1:]]
        else:
            lines = wrap([*first, *rest], room, hang=2, inset=2)
        boxes.append(spaced(lines))
    return spaced(boxes)


def _run_on(cells: Sequence[Cell], kind: str) -> list[Piece]:
    """The cells after the first as one run. A condition or a remark stands apart, and is the first to move down."""
    pieces: list[Piece] = []
    for place, cell in enumerate(cells):
        is_side = kind == STEPS and (place == 0 or (bool(cells[place - 1]) and (place % 2 == 0 or len(cells[0]) == 1)))
        pieces += after(1, Cost.RELATION, cell) if is_side else after(3, Cost.FREE, nested(cell))
    return pieces
