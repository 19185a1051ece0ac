"""What the user has decided of drafted cards, kept so that a review can stop at any moment and go on later."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from studycli.draft.deck import DraftedCard, write_cards
from studycli.draft.drafting import Draft
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source, StudyError

_DECIDED = re.compile(r"^<!-- reviewed:([0-9a-f ]*)-->$", re.MULTILINE)


class _Decision(NamedTuple):
    offered: DraftedCard
    # As it may have been edited, or None if it was dropped.
    kept: DraftedCard | None


def is_reviewed(deck: str) -> bool:
    return bool(_DECIDED.search(deck))


class Review:
    """`earlier` is the deck of a review that goes on, to which cards are only added. Each step calls `save`."""

    def __init__(self, draft: Draft, earlier: str, save: Callable[[str], None]) -> None:
        self.draft, self._save, self._decisions = draft, save, list[_Decision]()
        self._earlier = earlier or f"{draft.vetting.text([])}\n<!-- reviewed: -->\n"
        decided = {key for found in _DECIDED.finditer(earlier) for key in found[1].split()}
        self.best, self.others = (
            [c for c in cards if self._key(c) not in decided] for cards in (draft.cards, draft.others)
        )

    def _key(self, card: DraftedCard) -> str:
        """It stays when the lecture's lines move, and when the question is worded otherwise."""
        text = self.draft.lecture.source.text
        taught = card.answered[0].of(text) if card.back.startswith("$") and card.answered else card.back
        return hashlib.sha256("".join(taught.split()).encode("utf-8", "replace")).hexdigest()[:8]

    @property
    def position(self) -> int:
        return len(self._decisions)

    @property
    def offered(self) -> DraftedCard | None:
        return next(iter([*self.best, *self.others][self.position :]), None)

    @property
    def kept(self) -> list[DraftedCard]:
        return sorted((each.kept for each in self._decisions if each.kept), key=lambda card: card.line)

    def decide(self, kept: DraftedCard | None) -> None:
        assert self.offered
        self._decisions.append(_Decision(self.offered, kept))
        self._save(self.text)

    def undo(self) -> DraftedCard | None:
        """Take back the last decision, and give its card as it was then."""
        if not self._decisions:
            return None
        last = self._decisions.pop()
        self._save(self.text)
        return last.kept or last.offered

    @property
    def text(self) -> str:
        keys = "".join(f"{self._key(each.offered)} " for each in self._decisions)
        top = _DECIDED.sub(lambda found: f"<!-- reviewed:{found[1]}{keys}-->", self._earlier, count=1)
        return top.rstrip("\n") + "\n" + write_cards(self.kept, self.draft.lecture.markup.macros)


def as_editable(card: DraftedCard) -> str:
    return f"Q: {card.front}\nA:\n{card.back}\n"


def edited(card: DraftedCard, text: str) -> DraftedCard:
    """Raises `StudyError` unless the text is still one question and its answer."""
    cards = LoadedNotes().add(Source(Path("card.md"), text), "qa").cards
    if len(cards) != 1 or cards[0].cloze:
        raise StudyError("Keep one question after `Q:`, and its answer after `A:`.")
    front, back = " ".join(cards[0].front.split()), cards[0].back
    return (
        card
        if (front, back) == (card.front, card.back)
        else replace(card, front=front, back=back, answered=(), asked=())
    )
