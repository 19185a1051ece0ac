"""The deck model: what notes and their cards are, whatever dialect they were written in."""

import hashlib
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, NewType

from studycli.source import Span

CardId = NewType("CardId", str)
NoteId = NewType("NoteId", str)


class NoteKind(StrEnum):
    BASIC = "basic"
    TWO_WAY = "two-way"
    CLOZE = "cloze"


class Deletion(NamedTuple):
    """A part of a cloze's text that card `number` hides. Several may share a number."""

    number: int
    span: Span
    hint: str | None = None
    # Within a formula, so that its text is LaTeX. One that wraps a whole formula is not.
    in_maths: bool = False
    # The deletions directly within this one.
    nested: tuple["Deletion", ...] = ()
    # Its number is written in the notes. Otherwise it is counted, and may be replaced by the one that it had before.
    is_numbered: bool = True
    # The cards of an overlapping cloze that keep its text off both sides, and do not ask for it.
    hidden_on: tuple[int, ...] = ()

    @property
    def placeholder(self) -> str:
        if not self.in_maths:
            return f"[{self.hint or '...'}]"
        # The braces keep it one argument, and no option of a `\\\\` or `\\sqrt` before it.
        return f"{{[\\text{{{self.hint}}}]}}" if self.hint else "{[...]}"


class Cloze(NamedTuple):
    """Markdown with no cloze marks in it, and its outermost deletions in order. Spans are offsets into `text`."""

    text: str
    deletions: tuple[Deletion, ...]

    def walk(self) -> list[Deletion]:
        """Every deletion, each before those nested in it."""

        def within(deletions: tuple[Deletion, ...]) -> list[Deletion]:
            return [each for deletion in deletions for each in (deletion, *within(deletion.nested))]

        return within(self.deletions)

    @property
    def numbers(self) -> list[int]:
        return sorted({deletion.number for deletion in self.walk()})

    def rewrite(self, show: Callable[[Deletion, str], str]) -> str:
        """Replace each deletion by what `show` makes of it and of its text, innermost first."""

        def within(span: Span, deletions: tuple[Deletion, ...]) -> str:
            parts, position = [], span.start
            for deletion in deletions:
                inner = within(deletion.span, deletion.nested)
                parts += [self.text[position : deletion.span.start], show(deletion, inner)]
                position = deletion.span.end
            return "".join([*parts, self.text[position : span.end]])

        return within(Span(0, len(self.text)), self.deletions)

    def side(self, number: int, ask: Callable[[Deletion, str], str]) -> str:
        """The text on a card, with what `ask` makes of each deletion that the card asks for."""

        def show(deletion: Deletion, text: str) -> str:
            if number in deletion.hidden_on:
                return r"{\ldots}" if deletion.in_maths else "…"
            return ask(deletion, text) if deletion.number == number else text

        return self.rewrite(show)

    def hiding(self, number: int) -> str:
        def blank(deletion: Deletion, _: str) -> str:
            would_be_link = not deletion.in_maths and self.text.startswith("(", deletion.span.end)
            return deletion.placeholder + " " * would_be_link

        return self.side(number, blank)

    def showing(self, number: int) -> str:
        return self.side(number, lambda _, text: text)


class Field(NamedTuple):
    name: str
    text: str

    @property
    def markdown(self) -> str:
        gap = "\n" if "\n" in self.text else " "
        return f"**{self.name}:**{gap}{self.text}"


class Sides(NamedTuple):
    number: int
    front: str
    back: str
    # The end of the back that is no part of the answer, such as a field of related formulas.
    remark: str = ""


class PastAnswer(NamedTuple):
    # In Unix seconds.
    time: int
    rating: int
    # 1 is learning, 2 review and 3 relearning.
    state_before: int
    interval_days: float


class PastStudy(NamedTuple):
    """What Anki has recorded of a card."""

    answers: Sequence[PastAnswer]
    is_suspended: bool
    # When it was last made new again, in Unix seconds.
    reset_at: int = 0


class StartingSchedule(NamedTuple):
    """Where Anki or obsidian-spaced-repetition left a card. It gives either `ease`, or the FSRS fields after it."""

    due: date
    interval_days: float
    # In percent: 250 is the default.
    ease: float | None = None
    stability: float | None = None
    difficulty: float | None = None
    # 1 is learning, 2 review and 3 relearning.
    state: int | None = None
    last_review: datetime | None = None
    lapses: int = 0
    # The moment on that day, if one is given. One with no time zone is local.
    due_at: datetime | None = None


@dataclass(frozen=True)
class _Written:
    """What a note and its cards have in common. `span` covers the whole note, and the sides are Markdown."""

    file: Path
    line: int
    span: Span
    deck: str
    section: str | None
    tags: tuple[str, ...]
    kind: NoteKind
    cloze: Cloze | None
    front: str
    back: str


@dataclass(frozen=True)
class Card(_Written):
    """One thing to review."""

    id: CardId
    note: NoteId
    # Which of its note's cards it is: 2 is the reverse of a two-way note, and a cloze's is its deletion's.
    number: int
    schedule: StartingSchedule | None
    remark: str = ""

    @property
    def answer(self) -> str:
        return self.back.removesuffix(self.remark).rstrip()


@dataclass(frozen=True)
class Note(_Written):
    """What the author wrote once. A cloze's `front` is its whole text, and its `back` any remark to show after it."""

    id: NoteId
    # Fields of the note type beyond the first two. The cards show them below the answer.
    fields: tuple[Field, ...] = ()
    # The id stands in the file: ours if the note `is_pinned`, or else Obsidian_to_Anki's.
    id_is_written: bool = False
    is_pinned: bool = False
    # Obsidian_to_Anki has put this note into Anki already.
    is_synced: bool = False
    # One for each card in order, as far as they go. None is a card never seen.
    schedules: tuple[StartingSchedule | None, ...] = ()
    # Those that an Anki note's templates give it.
    rendered: tuple[Sides, ...] = ()

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        shared = self.file, self.line, self.span, self.deck, self.section, self.tags, self.kind, self.cloze
        further = [field.markdown for field in self.fields]
        return tuple(
            Card(
                *shared,
                front=front,
                back="\n\n".join(filter(None, [back, *further])),
                id=card_id(self.id, number),
                note=self.id,
                number=number,
                schedule=self.schedules[index] if index < len(self.schedules) else None,
                remark=remark,
            )
            for index, (number, front, back, remark) in enumerate(self.rendered or self._sides())
        )

    @property
    def numbers(self) -> Sequence[int]:
        """Those of its cards, which are slower to make."""
        if self.rendered or self.cloze:
            return [card.number for card in self.cards]
        return (1, 2) if self.kind is NoteKind.TWO_WAY else (1,)

    def renumbered(self, numbers: Sequence[int]) -> "Note":
        """The note with these numbers on its outermost deletions."""
        if not self.cloze or all(each.number == n for each, n in zip(self.cloze.deletions, numbers, strict=True)):
            return self
        deletions = tuple(each._replace(number=n) for each, n in zip(self.cloze.deletions, numbers, strict=True))
        cloze = self.cloze._replace(deletions=deletions)
        before = {new.number: old.number for old, new in zip(self.cloze.walk(), cloze.walk(), strict=True)}
        schedules = dict(zip(self.cloze.numbers, self.schedules, strict=False))
        return replace(self, cloze=cloze, schedules=tuple(schedules.get(before[number]) for number in cloze.numbers))

    def _sides(self) -> list[Sides]:
        if cloze := self.cloze:
            overlaps = any(deletion.hidden_on for deletion in cloze.walk())
            return [
                Sides(n, cloze.hiding(n), f"{cloze.showing(n) if overlaps else self.front}\n\n{self.back}".rstrip())
                for n in cloze.numbers
            ]
        reverse = [Sides(2, self.back, self.front)] if self.kind is NoteKind.TWO_WAY else []
        return [Sides(1, self.front, self.back), *reverse]


def card_id(note: NoteId, number: int) -> CardId:
    """A lone card is numbered too, so that it keeps its id when it gains a sibling."""
    return CardId(f"{note}-{number}")


def note_id(deck: str, question: str, repeat: int = 0) -> NoteId:
    """Hash a deck and a question. Stored history and Anki GUIDs rest on this, so it must not change.

    Spacing and Unicode composition are ignored, since editors alter them unseen. Letter case is not:
    `$X$` and `$x$` are different questions. `repeat` tells apart notes that ask the same thing.
    """
    parts = (deck, " ".join(question.split()), str(repeat))
    key = unicodedata.normalize("NFC", "\x1f".join(parts))
    return NoteId(hashlib.sha256(key.encode("utf-8", "surrogateescape")).hexdigest()[:16])
