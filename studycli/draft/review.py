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


class DeckFile(NamedTuple):
    read: Callable[[], str]
    write: Callable[[str], None]


def is_reviewed(deck: str) -> bool:
    return bool(_DECIDED.search(deck))


class Review:
    """`earlier` is the deck of a review that goes on, to which cards are only added. Each step is saved in `file`."""

    def __init__(self, draft: Draft, earlier: str, file: DeckFile | None) -> None:
        self.draft, self._file, self._decisions = draft, file, list[_Decision]()
        # The file as it was last seen, and how many of the decisions `_earlier` holds.
        self._seen, self._settled = file.read() if file else "", 0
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
        return _kept(self._decisions)

    def decide(self, kept: DraftedCard | None) -> None:
        assert self.offered
        self._take_in_edits()
        self._decisions.append(_Decision(self.offered, kept))
        self._save()

    def undo(self) -> DraftedCard | None:
        """Take back the last decision, and give its card as it was then."""
        self._take_in_edits()
        if self.position == self._settled:
            return None
        last = self._decisions.pop()
        self._save()
        return last.kept or last.offered

    def _take_in_edits(self) -> None:
        """What was written in the deck meanwhile stays, so the decisions before that can no longer be undone."""
        if self._file and (text := self._file.read()) not in (self._seen, ""):
            self._earlier = text if is_reviewed(text) else f"{text}\n\n<!-- reviewed: -->\n"
            self._seen, self._settled = text, self.position

    def _save(self) -> None:
        if self._file:
            self._file.write(text := self.text)
            self._seen = text

    @property
    def text(self) -> str:
        decisions = self._decisions[self._settled :]
        keys = "".join(f"{self._key(each.offered)} " for each in decisions)
        top = _DECIDED.sub(lambda found: f"<!-- reviewed:{found[1]}{keys}-->", self._earlier, count=1)
        return top.rstrip("\n") + "\n" + write_cards(_kept(decisions), self.draft.lecture.markup.macros)


def _kept(decisions: list[_Decision]) -> list[DraftedCard]:
    return sorted((each.kept for each in decisions if each.kept), key=lambda card: card.line)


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
