"""The note formats. Each is a module with one function, from a page to the cards on it."""

from collections.abc import Callable

from studycli.notes.dialects import callout, plain
from studycli.notes.dialects.base import Found
from studycli.notes.page import Page

DIALECTS: dict[str, Callable[[Page], Found]] = {"callout": callout.read, "plain": plain.read}


def read_cards(page: Page, dialect: str | None) -> Found:
    if dialect:
        return DIALECTS[dialect](page)
    marked = callout.read(page)
    # Any prose has questions in it, so unmarked cards need a deck line to vouch for them.
    return marked if marked.entries or not page.decks else plain.read(page)
