"""From what the dialects found on a page to notes, with a warning for all that looks like a missed card."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from studycli.deck import Cloze, Note, NoteId, NoteKind, StartingSchedule, note_id
from studycli.notes.decks import Decks, in_force
from studycli.notes.dialects.base import Found, WrittenCard
from studycli.notes.directives import Marker
from studycli.notes.page import Page, Stamp
from studycli.notes.regions import RegionKind
from studycli.notes.stamps import read_schedules
from studycli.source import Span

MAX_CARD_LENGTH = 50_000
TOO_LONG = f"this card is over the limit of {MAX_CARD_LENGTH:,} characters"

PASTED_IMAGE = re.compile(r";base64,[\w+/=]+")
_STAMP_NAMES = {"anki": "Anki id", "schedule": "review schedule", "pin": "id"}


def assemble(page: Page, found: Found) -> list[Note]:
    """Their ids are those written or hashed. Loading tells apart any that are the same."""
    decks, spans = Decks(page, found.entries), [entry.span for entry in found.entries]
    sections = sorted(marker for marker in (*page.headings, *found.sections) if not _is_within(spans, marker.start))
    _warn_of_leftovers(page, spans)
    return [_note(page, entry, decks, sections) for entry in found.entries if _fits(page, entry)]


def _fits(page: Page, entry: WrittenCard) -> bool:
    text = entry.span.of(page.text)
    if len(text) <= MAX_CARD_LENGTH or len(PASTED_IMAGE.sub("", text)) <= MAX_CARD_LENGTH:
        return True
    page.warn(entry.span.start, f"{TOO_LONG}, so it is left out")
    return False


def _note(page: Page, entry: WrittenCard, decks: Decks, sections: Sequence[Marker]) -> Note:
    stamps: dict[str, Stamp] = {}
    for stamp in page.stamps_on(entry.span) if page.stamps else ():
        if stamps.setdefault(stamp.kind, stamp) is not stamp:
            page.warn(stamp.span.start, f"a second {_STAMP_NAMES[stamp.kind]} on one card: two may have run together")
    anki_id = stamps["anki"].value if "anki" in stamps else entry.anki_id
    # Ours goes first, so that a pinned card keeps its id when the plugin syncs it.
    written = stamps["pin"].value if "pin" in stamps else anki_id
    deck, tags = decks.place(entry)
    return Note(
        id=NoteId(written) if written else note_id(deck, entry.front),
        file=page.source.path,
        line=page.source.line_at(entry.span.start),
        span=entry.span,
        deck=deck,
        section=in_force(sections, entry.span.start),
        tags=tags,
        front=entry.front,
        back=entry.back,
        kind=NoteKind.CLOZE if entry.cloze else NoteKind.TWO_WAY if entry.is_two_way else NoteKind.BASIC,
        cloze=entry.cloze,
        fields=entry.fields,
        id_is_written=bool(written),
        is_pinned="pin" in stamps,
        is_synced=bool(anki_id),
        schedules=_schedules(page, stamps["schedule"], entry.cloze) if "schedule" in stamps else (),
    )


def _schedules(page: Page, stamp: Stamp, cloze: Cloze | None) -> tuple[StartingSchedule | None, ...]:
    try:
        schedules = read_schedules(stamp.value)
    except ValueError:
        page.warn(stamp.span.start, "this review schedule cannot be read, so the card starts as new")
        return ()
    # The plugin also makes a card for a number that asks for nothing.
    numbers = cloze.numbers if cloze else []
    return tuple(schedules[n - 1] for n in numbers) if numbers and numbers[-1] <= len(schedules) else schedules


def _warn_of_leftovers(page: Page, cards: Sequence[Span]) -> None:
    for stamp in page.stamps:
        line = page.line_at(stamp.span.start)
        if not _is_within(cards, stamp.span.start) and line.content != page.blocks.delete_line:
            page.warn(stamp.span.start, f"this {_STAMP_NAMES[stamp.kind]} is on no card, so one may have been missed")
    for region in page.scan.of_kind(RegionKind.UNCLOSED):
        opener = region.span.of(page.text)
        name = "this code fence" if opener[0] in "`~" else f"`{opener}`"
        page.warn(region.span.start, f"{name} is never closed, so it is read as text")


def _is_within(spans: Sequence[Span], offset: int) -> bool:
    index = bisect_right(spans, offset, key=lambda span: span.start)
    return index > 0 and spans[index - 1].holds(offset)
