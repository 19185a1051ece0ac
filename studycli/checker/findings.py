"""What the checker reports. It is all data: `ui` lays it out, and no code reads its sentences."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from studycli.deck import Card, CardId, NoteId
from studycli.source import Location, Problem, Span


class Verdict(StrEnum):
    VERIFIED = "verified"
    REFUTED = "refuted"
    STATED = "stated"
    UNCHECKED = "unchecked"


class ClaimKind(StrEnum):
    LINK = "link"
    # What an `expect` comment says of a formula.
    EXPECTATION = "expectation"
    # A comment that is at fault, or that waives a card with nothing to test.
    COMMENT = "comment"


class Edit(NamedTuple):
    """A repair, as the text to put in place of a span."""

    span: Location
    text: str


class Reference(NamedTuple):
    """What a claim was compared with."""

    name: str
    file: str
    line: int


@dataclass(frozen=True)
class Finding:
    """A verdict, and what it rests on. `code` names the rule that gave it."""

    code: str
    verdict: Verdict
    reason: str
    assumptions: tuple[str, ...] = ()
    # Values of the symbols, then of the two sides.
    counterexample: Mapping[str, str] = field(default_factory=dict)
    sides: tuple[str, str] | None = None
    repair: str | None = None
    # Worth showing even though the claim holds: the exact value behind an approximation.
    remark: str | None = None
    waiver: str | None = None
    # The part of the source that it is about, if that is not the whole claim.
    span: Location | None = None
    edit: Edit | None = None
    # Whether an unchecked claim is worth a look: it fails, though not surely enough to be refuted.
    suspect: bool = False
    reference: Reference | None = None

    @property
    def is_decided(self) -> bool:
        return self.verdict in (Verdict.VERIFIED, Verdict.REFUTED)

    @property
    def is_refuted(self) -> bool:
        return self.verdict is Verdict.REFUTED


@dataclass(frozen=True, kw_only=True)
class Claim(Finding):
    """A finding on one link of a chain, in its place. Its lines are those of the sign and the side that follows."""

    span: Location
    file: str
    line: int
    end_line: int
    card: CardId | None
    kind: ClaimKind
    latex: str
    # Of the same text as its lines, in characters.
    offsets: Span
    # What helps to find it where a line does not: a notebook's `cell`, or an Anki `deck`, `note` and `search`.
    where: Mapping[str, str] = field(default_factory=dict)


class ClaimIndex:
    """Finds claims by where they start, among those that a list holds when it is made."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._starts = sorted((claim.offsets.start, place) for place, claim in enumerate(claims))

    def within(self, span: Span) -> list[int]:
        """The places in the list of the claims within a span."""
        first, last = (bisect_left(self._starts, (edge,)) for edge in span)
        return [place for _, place in self._starts[first:last]]


class OpenAnswer(NamedTuple):
    """Why the answer of a card does not rest on a check, though something on the card is verified."""

    file: str
    line: int
    reason: str
    remedy: str


@dataclass
class FileReport:
    claims: list[Claim] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    # Those of the warnings that say what was too large to check.
    past_limits: list[Problem] = field(default_factory=list)
    open_answers: dict[CardId, OpenAnswer] = field(default_factory=dict)

    @classmethod
    def joined(cls, reports: Sequence["FileReport"]) -> "FileReport":
        return cls(
            [claim for each in reports for claim in each.claims],
            [warning for each in reports for warning in each.warnings],
            [warning for each in reports for warning in each.past_limits],
            {card: why for each in reports for card, why in each.open_answers.items()},
        )


def refuted_by_note(cards: Iterable[Card], claims: Iterable[Claim]) -> dict[NoteId, list[Claim]]:
    """Siblings show the same text, so what refutes one refutes all."""
    notes = {card.id: card.note for card in cards}
    refuted: dict[NoteId, list[Claim]] = {}
    for claim in claims:
        if claim.card and claim.is_refuted:
            refuted.setdefault(notes[claim.card], []).append(claim)
    return refuted
