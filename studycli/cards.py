"""The deck model: what a card is, whatever notes it came from."""

import hashlib
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import NewType

from studycli.source import Span

CardId = NewType("CardId", str)
NoteId = NewType("NoteId", str)


@dataclass(frozen=True)
class Card:
    """One thing to review. Its sides are Markdown, and `span` covers both in the file."""

    id: CardId
    note: NoteId
    file: Path
    line: int
    span: Span
    deck: str
    section: str | None
    tags: tuple[str, ...]
    front: str
    back: str


def note_id(deck: str, question: str, repeat: int = 0) -> NoteId:
    """Hash a deck and a question. Stored history and Anki GUIDs rest on this, so it must not change.

    Spacing and Unicode composition are ignored, since editors alter them unseen. Letter case is not:
    `$X$` and `$x$` are different questions. `repeat` tells apart notes that ask the same thing.
    """
    parts = (deck, " ".join(question.split()), str(repeat))
    key = unicodedata.normalize("NFC", "\x1f".join(parts))
    return NoteId(hashlib.sha256(key.encode("utf-8", "surrogateescape")).hexdigest()[:16])
