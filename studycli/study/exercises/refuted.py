"""Which cards the checker refutes, found without checking all of a long file."""

from bisect import bisect_left
from dataclasses import replace

from studycli.cards import Card
from studycli.check.document import check_document
from studycli.notes.library import Document
from studycli.notes.scan import Scan

# A file with no more formulas than this is checked whole, once.
WHOLE_FILE = 200
# Otherwise a card is checked with this many notes before it, and the prose and comments among them.
NOTES_BEFORE = 6


class Refutations:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._is_short = sum(region.is_maths for region in document.scan.regions) <= WHOLE_FILE
        self._known: dict[int, bool] = {}

    def __contains__(self, card: Card) -> bool:
        """A claim counts against all the cards of its note."""
        if card.span.start not in self._known:
            document = self._document if self._is_short else self._excerpt(card)
            refuted = [claim.span.start for claim in check_document(document).claims if claim.finding.is_refuted]
            for span in [note.span for note in document.notes] if self._is_short else []:
                self._known[span.start] = any(map(span.holds, refuted))
            self._known[card.span.start] = any(map(card.span.holds, refuted))
        return self._known[card.span.start]

    def _excerpt(self, card: Card) -> Document:
        document, notes = self._document, self._document.notes
        place = bisect_left(notes, card.span.start, key=lambda note: note.span.start)
        first = max(0, place - NOTES_BEFORE)
        start = notes[first - 1].span.end if first else document.body_start
        regions = document.scan.regions
        low, high = (bisect_left(regions, at, key=lambda region: region.span.start) for at in (start, card.span.end))
        scan = Scan(document.scan.text[: card.span.end], regions[low:high])
        return replace(document, scan=scan, body_start=start, notes=notes[first : place + 1])
