"""Obsidian callouts: the title of `> [!question]` is the front, and the quoted lines are the back."""

import re

from studycli.notes.dialects.base import Entry, Found
from studycli.notes.page import Line, Page
from studycli.source import Span

_OPENER = re.compile(
    r"[ \t]*(?:[-*+] +)?(?P<marks>(?:>[ \t]*)+)\[!(?:question|flashcard|anki)(?:\|[^\]]*)?\][-+]?", re.IGNORECASE
)
_QUOTE_MARKS = re.compile(r"[ \t>]*")


def read(page: Page) -> Found:
    found, end = Found(), 0
    if "[!" not in page.text:
        return found
    for number, line in enumerate(page.lines):
        if line.span.start >= end and (opener := _opener(page, line)):
            depth = opener["marks"].count(">")
            end = line.span.end
            for following in (page.lines[index] for index in range(number + 1, len(page.lines))):
                own = _depth(page, following)
                # A callout nested in a card, even a question, is part of its answer.
                if own < depth or (own == depth and _opener(page, following)):
                    break
                end = following.span.end
            front = page.markdown(Span(opener.end(), line.span.end), depth)
            back = page.markdown(Span(line.span.end, end), depth)
            found.entries.append(Entry(Span(line.span.start, end), front, back))
    return found


def _opener(page: Page, line: Line) -> re.Match[str] | None:
    return _OPENER.match(page.text, *line.span)


def _depth(page: Page, line: Line) -> int:
    marks = _QUOTE_MARKS.match(page.text, *line.span)
    return marks[0].count(">") if marks else 0
