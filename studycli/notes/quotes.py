"""Markdown's quote marks, and how far a delimiter within a quote or a callout may reach."""

import re
from bisect import bisect_right

BLANK_LINE = re.compile(r"\n[ \t]*\n")
_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)
_CALLOUT = re.compile(r">[ \t]*\[![\w-]+[\]|]")
_LOOK_BACK = 2000


def without_quote_marks(text: str) -> str:
    """Spaces take their place."""
    return _MARKS.sub(_blanked, text)


def _blanked(marks: re.Match[str]) -> str:
    # Inside a displayed formula, a mark beyond those of its opening line means "greater than".
    text, end = marks.string, marks.start()
    start = max(0, end - _LOOK_BACK)
    if not text.startswith("[!", marks.end()) and _is_within_display(text, start, end):
        before = text[start:end].rpartition("\n\n")[2]
        opening = _MARKS.match(before.rpartition("$$")[0].rpartition("\n")[2])
        return marks[0].replace(">", " ", opening[0].count(">") if opening else 0)
    return " " * len(marks[0])


def _is_within_display(text: str, start: int, end: int) -> bool:
    """Going by the text since the last callout or blank line."""
    start = max(start, text.rfind("[!", start, end))
    start = max(start, text.rfind("\n\n", start, end))
    return text.count("$$", start, end) % 2 == 1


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
