"""The note formats. Each is a module with one function, from a page's free lines to the cards on them."""

from collections.abc import Callable

from studycli.notes.dialects import blocks, callout, headings, one_line, paragraph, patterns, plain, qa, spaced, suffix
from studycli.notes.dialects.base import Entry, Found
from studycli.notes.dialects.near_misses import warn_of_near_misses
from studycli.notes.page import Page

# In the order in which they claim lines: the surest marks first.
_READERS: dict[str, Callable[[Page], Found]] = {
    "headings": headings.read,
    "blocks": blocks.read,
    "callout": callout.read,
    "patterns": patterns.read,
    "qa": qa.read,
    "suffix": suffix.read,
    "spaced": spaced.read,
    "one line": one_line.read,
    "paragraph": paragraph.read,
    "plain": plain.read,
}
_IN_ANY_FILE = {"suffix", "paragraph"}
# What `--dialect` takes, and the readers that each name stands for.
DIALECTS = {
    "callout": {"callout"},
    "blocks": {"blocks", "patterns", "one line"},
    "spaced": {"spaced", "one line"},
    "qa": {"qa", "one line"},
    "headings": {"headings"},
    "plain": {"plain"},
}


def read_cards(page: Page, dialect: str | None) -> Found:
    found, halves = Found(), list[Entry]()
    for name, read in _READERS.items():
        if name in DIALECTS[dialect] | _IN_ANY_FILE if dialect else _is_vouched_for(name, page, found.entries + halves):
            own = read(page)
            found.sections += own.sections
            for entry in own.entries:
                entry.dialect = name
                (halves if entry.lack else found.entries).append(entry)
                if not entry.lack:
                    page.claim(entry.span)
    # Half a card may have been a whole one to a later reader.
    starts = {page.line_at(entry.span.start).number for entry in found.entries if halves}
    for half in blocks.still_wanted(page, halves):
        if (line := page.line_at(half.span.start)).number not in starts or line.span.start != half.span.start:
            page.warn(half.span.start, f"this card has no {half.lack}, so it is left out")
    warn_of_near_misses(page, found.entries, is_dialect_given=bool(dialect))
    found.entries = sorted(blocks.still_wanted(page, found.entries), key=lambda entry: entry.span)
    return found


def _is_vouched_for(reader: str, page: Page, earlier: list[Entry]) -> bool:
    """Any prose has headings, questions and `::` in it, so those need a sign that the file holds cards."""
    if reader == "plain":
        return bool(page.directives.decks) and not earlier
    if reader == "one line":
        has_sign = page.directives.decks or any(stamp.kind == "anki" for stamp in page.stamps)
        has_sign = has_sign or any(entry.dialect == "qa" and not entry.lack for entry in earlier)
        return page.is_spaced or bool(has_sign and not (earlier and one_line.is_prose(page)))
    return reader != "headings"
