"""markdown-anki-decks: a first-level heading is the deck, a second-level one a question, and the rest its answer."""

from studycli.notes.dialects.base import Found, make_entry, text_start
from studycli.notes.lines import span_of, without_blank_end
from studycli.notes.page import Page
from studycli.source import Span


def read(page: Page) -> Found:
    found, deck = Found(), None
    titles = dict(page.headings)
    for run in page.runs():
        starts = [index for index, line in enumerate(run) if line.heading_level in (1, 2)]
        for start, end in zip(starts, [*starts[1:], len(run)], strict=False):
            heading = run[start]
            if heading.heading_level == 1:
                deck = titles.get(heading.span.start)
                continue
            span = span_of(without_blank_end(run[start:end]))
            front = page.trim(Span(text_start(page, [heading]), heading.span.end))
            if heading.content.rstrip("#").endswith(" "):
                front = Span(front.start, front.start + len(front.of(page.masked).rstrip("#")))
            found.entries.append(make_entry(page, span, front, Span(heading.span.end, span.end)))
            found.entries[-1].deck = deck
    return found
