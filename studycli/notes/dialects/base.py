"""What every dialect gives back."""

from dataclasses import dataclass, field

from studycli.notes.page import Marker
from studycli.source import Span


@dataclass(frozen=True)
class Entry:
    """A question and its answer, before it is given a deck and an id."""

    span: Span
    front: str
    back: str


@dataclass
class Found:
    entries: list[Entry] = field(default_factory=list)
    # Section titles that only this dialect can tell from text. Markdown headings are found for all.
    sections: list[Marker] = field(default_factory=list)
