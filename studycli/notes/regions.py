"""The stretches of a text that are code, comments or maths. `scan` finds them."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from studycli.source import Span


class RegionKind(StrEnum):
    """What a region holds. The value is the private-use character that masks it."""

    CODE = "\ue000"
    COMMENT = "\ue001"
    INLINE = "\ue002"
    DISPLAY = "\ue003"
    UNCLOSED = "\ue004"


_MATHS = (RegionKind.INLINE, RegionKind.DISPLAY)


class Region(NamedTuple):
    kind: RegionKind
    span: Span
    inner: Span

    @property
    def is_maths(self) -> bool:
        return self.kind in _MATHS


@dataclass(frozen=True)
class Scan:
    """`text` keeps the file's offsets, with quote marks and unusual spaces turned into plain spaces."""

    text: str
    regions: tuple[Region, ...]

    @cached_property
    def masked(self) -> str:
        """The text with every character of a region, line breaks too, replaced by its kind's mask."""
        return self.replace(lambda region: region.kind * (region.span.end - region.span.start))

    @property
    def without_code(self) -> str:
        return filled(self.text, (region.span for region in self.of_kind(RegionKind.CODE)), "")

    def of_kind(self, *kinds: RegionKind) -> list[Region]:
        return [region for region in self.regions if region.kind in kinds]

    def within(self, span: Span) -> tuple[Region, ...]:
        """The regions that start in a span."""
        return self.regions[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]

    @cached_property
    def _starts(self) -> list[int]:
        return [region.span.start for region in self.regions]

    def hiding(self, spans: Iterable[Span]) -> "Scan":
        """A copy with more comments, at spans that lie outside every region."""
        added = [Region(RegionKind.COMMENT, span, span) for span in spans if span.end]
        return Scan(self.text, tuple(sorted([*self.regions, *added], key=lambda each: each.span))) if added else self

    def blanking(self, spans: Iterable[Span]) -> "Scan":
        """A copy with spaces in place of the spans, and without the regions in them."""
        if not (spans := sorted(spans)):
            return self
        gone = {region.span for span in spans for region in self.within(span) if region.span.end <= span.end}
        return Scan(filled(self.text, spans, " "), tuple(each for each in self.regions if each.span not in gone))

    def replace(self, substitute: Callable[[Region], str], text: str | None = None) -> str:
        """Rewrite each region, in the scanned text or in another text with the same offsets."""
        text = self.text if text is None else text
        parts, position = [], 0
        for region in self.regions:
            start, end = region.span
            parts += [text[position:start], substitute(region)]
            position = end
        parts.append(text[position:])
        return "".join(parts)


def filled(text: str, spans: Iterable[Span], filler: str) -> str:
    parts, position = [], 0
    for start, end in spans:
        if end > (start := max(start, position)):
            parts += [text[position:start], filler * (end - start)]
            position = end
    return "".join([*parts, text[position:]])
