"""obsidian-spaced-repetition's cards of several lines: question, a lone `?`, answer. `??` asks both ways."""

from collections.abc import Sequence

from studycli.notes.dialects import one_line, paragraph
from studycli.notes.dialects.base import Entry, Found, below_headings, make_entry, text_start
from studycli.notes.lines import RULE, Line, paragraphs, quote_depth, span_of
from studycli.notes.page import Page
from studycli.source import Span


def read(page: Page) -> Found:
    found, separators = Found(), (page.spaced.multiline, page.spaced.multiline_two_way)
    if not any(line.content in separators for line in page.lines):
        return found
    for run in page.runs():
        groups, done = paragraphs(run), 0
        cuts = [[index for index, line in enumerate(lines) if line.content in separators] for lines in groups]
        for number, lines in enumerate(groups):
            if not cuts[number]:
                continue
            cut, *others = cuts[number]
            for other in others:
                page.warn(lines[other].start, "a second separator in one card; put a blank line before its question")
            question, answer = _question(page, lines[:cut]), lines[cut + 1 :]
            for above in reversed(groups[done:number]):
                if (question and not (question[0].is_set_off and question[0] is lines[0])) or _is_apart(page, above):
                    break
                lines, question = above, [*below_headings(above), *question]
            done = number + 1
            while done < len(groups) and not cuts[done] and _runs_on(page, groups[done - 1][-1], groups[done], answer):
                answer, done = answer + groups[done], done + 1
            if question or page.is_spaced:
                found.entries.append(_entry(page, question, groups[number][cut], answer))
    return found


def _question(page: Page, lines: Sequence[Line]) -> Sequence[Line]:
    """Cards of one line may stand directly above it."""
    cards = [index for index, line in enumerate(lines[:-1]) if page.is_spaced and one_line.separator(page, line)]
    return below_headings(lines[cards[-1] + 1 :] if cards else lines)


def _is_apart(page: Page, lines: Sequence[Line]) -> bool:
    """Whether a paragraph is something of its own, and so no part of the card beside it."""
    last = lines[-1]
    return bool(last.heading_level or last.closes or RULE.fullmatch(last.content)) or holds_card(page, lines)


def holds_card(page: Page, lines: Sequence[Line]) -> bool:
    return bool(paragraph.marks(page, span_of(lines))) or any(one_line.separator(page, line) for line in lines)


def _runs_on(page: Page, last: Line, following: Sequence[Line], answer: Sequence[Line]) -> bool:
    if last.closes:
        return False
    if page.spaced.end_marker:
        return True
    is_wanted = following[0].is_set_off or not (answer or following[0].heading_level)
    return is_wanted and not holds_card(page, following)


def _entry(page: Page, question: Sequence[Line], separator: Line, answer: Sequence[Line]) -> Entry:
    lines = [*question, separator, *answer]
    span = span_of(lines)
    front = Span(text_start(page, question) if question else span.start, separator.span.start)
    is_two_way = separator.content == page.spaced.multiline_two_way
    return make_entry(page, span, front, Span(separator.span.end, span.end), quote_depth(lines), is_two_way)
