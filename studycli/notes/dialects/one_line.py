"""`question::answer` on one line. `:::` asks both ways."""

import re

from studycli.notes import clozes
from studycli.notes.dialects.base import CARD_TAG, Found, make_entry, text_start
from studycli.notes.lines import Line
from studycli.notes.obsidian import ADDRESS_MASK, ONLY_TAGS, without_addresses
from studycli.notes.page import Page
from studycli.source import Span

# Dataview's fields in brackets.
_INLINE_FIELD = re.compile(r"\[[\w -]+::[^\[\]]*\]|\([\w -]+::[^()]*\)")
_PATHS = re.compile(r"(?:tags|deck): .*|(?:#[^\s#]+\s*)+", re.IGNORECASE)
# A field on a line of its own looks like a card, so only the usual names are known for what they are.
_PROPERTY = re.compile(
    r"(?:[-*+] )?(?:tags?|alias(?:es)?|up|parent|related|links?|source|url|author|created|modified|updated|date"
    r"|status|type|id|collapsed|deck|card-[\w-]+):: ",
    re.IGNORECASE,
)


def read(page: Page) -> Found:
    found = Found()
    for run in page.runs():
        for line in run:
            if not (cut := separator(page, line)):
                continue
            start, end = text_start(page, [line]), page.trim(line.span).end
            if line.content.startswith("|") and line.content.endswith("|"):
                start, end = page.masked.rfind("|", start, cut.start) + 1, page.masked.find("|", cut.end, end)
            elif tag := CARD_TAG.search(page.masked, cut.end, end):
                end = tag.start()
            front, back = Span(start, cut.start), Span(cut.end, max(cut.end, end))
            is_two_way = cut.of(page.text) == page.spaced.one_line_two_way
            if (entry := make_entry(page, line.span, front, back, line.quote_depth, is_two_way)).front:
                found.entries.append(entry)
    return found


def separator(page: Page, line: Line) -> Span | None:
    """Where a line parts into question and answer, if it does."""
    signs = [sign for sign in (page.spaced.one_line, page.spaced.one_line_two_way) if sign in line.content]
    if not signs or _PATHS.fullmatch(line.content) or clozes.anki(page, line.span):
        return None
    if _PROPERTY.match(line.content) and not line.closes:
        return None
    view = _INLINE_FIELD.sub(lambda found: ADDRESS_MASK * len(found[0]), without_addresses(line.span.of(page.masked)))
    if page.is_spaced:
        view = clozes.without_marks(
            view, line.span.start, clozes.templated(page, line.span, page.spaced.cloze_patterns)
        )
    for sign in sorted(signs, key=len, reverse=True):
        if (index := view.find(sign)) >= 0:
            start = line.span.start + index
            # Dataview's `status:: #done` has a space, which `red::#ff0000` has not.
            is_field = (answer := view[index + len(sign) :]).startswith(" ") and ONLY_TAGS.fullmatch(answer.strip())
            return None if is_field else Span(start, start + len(sign))
    return None
