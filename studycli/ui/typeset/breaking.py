"""Break a run of boxes into lines, at the places where a break does least harm."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from rich.cells import chop_cells

from studycli.ui.typeset.boxes import Box, beside, spaced, text


class Cost(IntEnum):
    """What a break costs. Each line costs `LINE` besides."""

    FREE = 0
    CLAUSE = 2
    RELATION = 6
    COMMA = 9
    SUM = 12
    PRODUCT = 18
    FACTOR = 24
    OPERAND = 36
    NEVER = 1000  # unless there is no other way


LINE = 10
WITHIN_BRACKETS = 16
# After the tail of a broken side, a relation would seem to be about that tail alone.
BURIED_RELATION = 20


class Piece(NamedTuple):
    """A box, with the spaces before it and the cost of breaking there."""

    box: Box
    gap: int = 0
    cost: int = Cost.NEVER


def piece(content: str, gap: int = 0, cost: int = Cost.NEVER) -> Piece:
    return Piece(text(content), gap, cost)


def after(gap: int, cost: int, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces, with this gap and cost before the first."""
    return [Piece(pieces[0].box, gap, cost), *pieces[1:]] if pieces else []


def nested(pieces: Sequence[Piece], cost: int = WITHIN_BRACKETS) -> list[Piece]:
    return [Piece(each.box, each.gap, each.cost + cost) for each in pieces]


def enclosed(opener: Box, pieces: Sequence[Piece], closer: Box) -> list[Piece]:
    inner = after(0, Cost.NEVER, nested(pieces))
    return [Piece(opener)] * bool(opener.width) + inner + [Piece(closer)] * bool(closer.width)


def width_of(pieces: Sequence[Piece]) -> int:
    return sum(each.gap + each.box.width for each in pieces) - (pieces[0].gap if pieces else 0)


def widest(pieces: Sequence[Piece]) -> int:
    return max((each.box.width for each in pieces), default=0)


def joined(pieces: Sequence[Piece]) -> Box:
    return beside([each.box.indented(each.gap if index else 0) for index, each in enumerate(pieces)])


def as_text(pieces: Sequence[Piece]) -> str:
    """Pieces that are one line tall, without their styles."""
    return "".join(" " * each.gap + each.box.plain for each in pieces).lstrip()


def wrap(pieces: Sequence[Piece], width: int, hang: int = 0, inset: int = 0) -> list[Box]:
    """Lines no wider than `width`.

    Later lines are indented by `hang`, and by `inset` more unless they start at a relation, as far as there is room.
    """
    width = max(2, width)  # The width of one character of Chinese.
    pieces = [part for each in pieces for part in _chopped(each, width)]
    if width_of(pieces) <= width:
        return [joined(pieces)] if pieces else []
    indents = [0]
    for start in range(1, len(pieces)):
        wanted = hang + inset * (pieces[start].cost not in (Cost.CLAUSE, Cost.RELATION))
        indents.append(wanted and max(0, min(wanted, width - _unbroken_width(pieces, start, width))))
    ends, lines, start = _line_ends(pieces, [width - indent for indent in indents]), [], 0
    while start < len(pieces):
        lines.append(joined(pieces[start : ends[start]]).indented(indents[start]))
        start = ends[start]
    return lines


def left_side(pieces: Sequence[Piece]) -> int:
    """The width of what comes before the first relation, or 0 if there is none."""
    return width_of(pieces[: next((index for index, each in enumerate(pieces) if each.cost == Cost.RELATION), 0)])


def hanging(pieces: Sequence[Piece], width: int) -> Box:
    """A formula whose later lines hang under its first relation, if that comes early."""
    hang = left_side(pieces) + 1
    lines = wrap(pieces, width, hang if 1 < hang <= width // 4 else 2, inset=2)
    return spaced(lines).on(lines[0].baseline if lines else 0)


def _unbroken_width(pieces: Sequence[Piece], start: int, width: int) -> int:
    used = pieces[start].box.width
    for index in range(start + 1, len(pieces)):
        if pieces[index].cost < Cost.OPERAND or used > width:
            break
        used += max(1, pieces[index].gap + pieces[index].box.width)
    return used


def _line_ends(pieces: Sequence[Piece], rooms: Sequence[int]) -> list[int]:
    """For a line that starts at each piece, where it ends if the whole is to cost least. Ties go to the longer line."""
    count = len(pieces)
    costs, ends = [0] * (count + 1), [count] * count
    for start in reversed(range(count)):
        end, used, penalty = start + 1, pieces[start].box.width, 0
        best, ends[start] = costs[end], end
        while end < count and (used := used + max(1, pieces[end].gap + pieces[end].box.width)) <= rooms[start]:
            if start and pieces[start].cost >= Cost.SUM and pieces[end].cost == Cost.RELATION:
                penalty = BURIED_RELATION
            end += 1
            if costs[end] + penalty <= best:
                best, ends[start] = costs[end] + penalty, end
        costs[start] = pieces[start].cost + LINE + best
    return ends


def _chopped(whole: Piece, width: int) -> Iterator[Piece]:
    """A word or number that is longer than a line, in parts."""
    if whole.box.width <= width or whole.box.height > 1:
        yield whole
        return
    parts = [text(part, style) for content, style, _ in whole.box.lines[0] for part in chop_cells(content, width)]
    yield from after(whole.gap, whole.cost, [Piece(part) for part in parts])
