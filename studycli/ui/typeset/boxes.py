"""Rectangles of text with a baseline, and the ways to put them together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

Line = tuple[Segment, ...]


@dataclass(frozen=True, slots=True)
class Box:
    lines: tuple[Line, ...]  # each as wide as the box
    width: int
    baseline: int = 0  # the line that is level with the neighbours

    @property
    def height(self) -> int:
        return len(self.lines)

    @property
    def depth(self) -> int:
        return self.height - self.baseline - 1

    @property
    def plain(self) -> str:
        return "\n".join("".join(segment.text for segment in line) for line in self.lines)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.lines:
            segments = list(line)
            while segments and not segments[-1].text.strip():
                segments.pop()
            yield from Segment.simplify(segments)
            yield Segment.line()

    def on(self, baseline: int) -> "Box":
        return Box(self.lines, self.width, baseline)

    def styled(self, style: Style) -> "Box":
        """The box in a style, which gives way to those within it."""
        return Box(tuple(tuple(Segment.apply_style(line, style)) for line in self.lines), self.width, self.baseline)

    def padded(self, width: int, align: str = "l") -> "Box":
        """Widened with spaces, its content to the left, centre or right: "l", "c" or "r"."""
        spare = width - self.width
        if spare <= 0:
            return self
        left = {"l": 0, "c": spare // 2, "r": spare}[align]
        return Box(tuple((*_gap(left), *line, *_gap(spare - left)) for line in self.lines), width, self.baseline)

    def indented(self, cells: int) -> "Box":
        return self.padded(self.width + cells, "r")


def _gap(width: int) -> Line:
    return (Segment(" " * width),) if width else ()


def text(content: str, style: Style | None = None) -> Box:
    return Box(((Segment(content, style),),), cell_len(content))


EMPTY = text("")


def column(characters: Iterable[str], baseline: int = 0) -> Box:
    return stack([text(character) for character in characters], baseline=baseline)


def beside(boxes: Sequence[Box]) -> Box:
    above, below = max((box.baseline for box in boxes), default=0), max((box.depth for box in boxes), default=0)
    lines: list[list[Segment]] = [[] for _ in range(above + 1 + below)]
    for box in boxes:
        for number, line in enumerate(lines, box.baseline - above):
            line += box.lines[number] if 0 <= number < box.height else _gap(box.width)
    return Box(tuple(map(tuple, lines)), sum(box.width for box in boxes), above)


def stack(boxes: Sequence[Box], align: str = "l", baseline: int | None = None) -> Box:
    """One below the other. Unless it is given, the baseline is in the middle."""
    if len(boxes) < 2 and baseline is None:
        return boxes[0] if boxes else EMPTY
    width = max(box.width for box in boxes)
    lines = tuple(line for box in boxes for line in box.padded(width, align).lines)
    return Box(lines, width, (len(lines) - 1) // 2 if baseline is None else baseline)


def from_the_top(boxes: Sequence[Box]) -> Box:
    """One below the other, with the baseline of the first."""
    return stack(boxes, baseline=boxes[0].baseline) if boxes else EMPTY


def annotated(base: Box, over: Sequence[Box] = (), under: Sequence[Box] = ()) -> Box:
    """A box with others centred over and under it."""
    over, under = ([box for box in boxes if box.width] for boxes in (over, under))
    return stack([*over, base, *under], "c", sum(box.height for box in over) + base.baseline)


def spaced(lines: Sequence[Box], align: str = "l") -> Box:
    """Lines of a formula, with a blank one between any two whose parts could be taken for each other's."""
    boxes: list[Box] = []
    for line in lines:
        boxes += [EMPTY, line] if boxes and max(line.height, boxes[-1].height) > 1 else [line]
    return stack(boxes, align)
