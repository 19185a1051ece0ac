"""Markdown's quote marks, and how far a delimiter within a quote or a callout may reach."""

import re
from bisect import bisect_right

BLANK_LINE = re.compile(r"\n[ \t]*\n")
_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)
_CALLOUT = re.compile(r">[ \t]*\[![\w-]+[\]|]")


def without_quote_marks(text: str) -> str:
    """Spaces take their place. Within a displayed formula, a mark beyond those of its first line is "greater than"."""
    lines = text.split("\n")
    display_depth: int | None = None
    for number, line in enumerate(lines):
        rest = line.lstrip(" \t>")
        marks = line[: len(line) - len(rest)]
        if "[!" in rest or not (rest or ">" in marks):
            display_depth = None
        if ">" in marks:
            blanked = " " * len(marks) if display_depth is None else marks.replace(">", " ", display_depth)
            lines[number] = blanked + rest
        if rest.count("$$") % 2:
            display_depth = marks.count(">") if display_depth is None else None
    return "\n".join(lines)


class Quotes:
    """Where quotes and callouts end, so that a delimiter left open on one card cannot swallow the next.

    Ask about offsets in rising order.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._callouts = [*(callout.start() for callout in _CALLOUT.finditer(text)), len(text)]
        self._line_end = self._quote_end = 0
        self._is_quoted = False

    def holds(self, offset: int) -> bool:
        if offset >= self._line_end:
            text = self._text
            self._is_quoted = bool(_MARKS.match(text, text.rfind("\n", 0, offset) + 1))
            self._line_end = text.find("\n", offset) + 1 or len(text)
        return self._is_quoted

    def end(self, offset: int) -> int:
        """Of the quote around an offset, or else of the text."""
        if not self.holds(offset):
            return len(self._text)
        if offset >= self._quote_end:
            blank = BLANK_LINE.search(self._text, offset)
            self._quote_end = blank.start() if blank else len(self._text)
        return self._quote_end

    def next_callout(self, offset: int) -> int:
        return self._callouts[bisect_right(self._callouts, offset)]
