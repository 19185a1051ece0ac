"""`question::answer` on one line. `:::` asks both ways."""

import re

from studycli.notes import clozes
from studycli.notes.cloze_templates import templated
from studycli.notes.dialects.base import CARD_TAG, Found, make_entry, text_start
from studycli.notes.lines import Line
from studycli.notes.obsidian import ONLY_TAGS, mask, without_addresses
from studycli.notes.page import Page
from studycli.source import Span

# Dataview's fields in brackets.
_INLINE_FIELD = re.compile(r"\[[\w -]+::[^\[\]]*\]|\([\w -]+::[^()]*\)")
# C++ and Rust have their libraries there.
_STANDARD_NAME = re.compile(r"\bstd(?:::[a-z_]\w*)+")
# As in "Call Vec::new for an empty one."
_NAME_IN_A_SENTENCE = re.compile(r"[^:]* [a-zA-Z_]\w*::[a-z_]\S*+ (?:[^:]|\w::[a-z_])*[.:!]", re.ASCII)
_PATHS = re.compile(r"(?:tags|deck): .*|(?:#[^\s#]+\s*)+", re.IGNORECASE)
# A field on a line of its own looks like a card, so only the usual names are known for what they are.
_PROPERTY = re.compile(
    r"(?:[-*+] )?(?:tags?|alias(?:es)?|up|parent|related|links?|source|url|author|created|modified|updated|date"
    r"|status|type|id|collapsed|deck|card-[\w-]+):: ",
    re.IGNORECASE,
)
# The plugin makes a card of `source:: where a river starts`. A field has a name, a link or a date.
_PHRASE = re.compile(r"\w[\w'’-]*(?: [a-z][\w'’-]*,?){2,}[.!]?")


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


def is_prose(page: Page) -> bool:
    """Whether every `::` that would make a card only joins two names within a sentence. If so, it warns."""
    lines = [line for run in page.runs() for line in run if separator(page, line)]
    if not lines or any(page.stamps_on(line.span) or not _NAME_IN_A_SENTENCE.fullmatch(line.content) for line in lines):
        return False
    page.warn(lines[0].start, "this `::` is read as text; put the name in backticks, or spaces round `::` for a card")
    return True


def separator(page: Page, line: Line) -> Span | None:
    """Where a line parts into question and answer, if it does."""
    signs = [sign for sign in (page.spaced.one_line, page.spaced.one_line_two_way) if sign in line.content]
    if not signs or _PATHS.fullmatch(line.content) or clozes.anki(page, line.span):
        return None
    field = None if line.closes else _PROPERTY.match(line.content)
    if field and not (page.is_spaced and _PHRASE.fullmatch(line.content, field.end())):
        return None
    view = _INLINE_FIELD.sub(mask, without_addresses(line.span.of(page.masked)))
    # To the plugin, `std::standard deviation` is a card, and its users will have seen any that are not meant.
    without_names = _STANDARD_NAME.sub(mask, view)
    if not page.is_spaced or any(sign in without_names for sign in signs):
        view = without_names
    if page.is_spaced:
        view = clozes.without_marks(view, line.span.start, templated(page, line.span, page.spaced.cloze_patterns))
    for sign in sorted(signs, key=len, reverse=True):
        if (index := view.find(sign)) >= 0:
            start = line.span.start + index
            # Dataview's `status:: #done` has a space, which `red::#ff0000` has not.
            is_field = (answer := view[index + len(sign) :]).startswith(" ") and ONLY_TAGS.fullmatch(answer.strip())
            return None if is_field else Span(start, start + len(sign))
    return None
