"""The checker's word on drafted cards, whoever wrote their questions."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from studycli.checker.document import check_document
from studycli.checker.findings import Claim
from studycli.draft.deck import DraftedCard, write_deck
from studycli.draft.reading.lecture import Lecture
from studycli.draft.reading.markup import ELSEWHERE
from studycli.draft.refuted_formulas import tainted_formulas
from studycli.notes.loaded import LoadedNotes
from studycli.source import Problem, Source

# In characters of Markdown. No one learns a longer side by heart.
MAX_FRONT = 600
MAX_BACK = 1300


def refutation(claim: Claim) -> str:
    verdict = "it is refuted" if claim.is_refuted else "it is in doubt"
    return f"{verdict}: {claim.reason}" + (f"; it {claim.repair}" if claim.repair else "")


def is_fit(card: DraftedCard) -> bool:
    """Whether it is short enough, and has no cross-reference."""
    is_short = len(card.front) <= MAX_FRONT and len(card.back) <= MAX_BACK
    return is_short and not re.search(rf"{ELSEWHERE}|\\(?:eq)?ref\b", card.front + card.back + card.section)


class Vetting:
    def __init__(self, lecture: Lecture) -> None:
        self._lecture, report = lecture, check_document(lecture.document)
        refuted = [claim for claim in report.claims if claim.is_refuted]
        self._tainted = {formula.span: cause for formula, cause in tainted_formulas(lecture, refuted).items()}
        self._suspects = [claim for claim in report.claims if claim.suspect]
        # What is left out and why, and where the notes went past a limit of the checker.
        self._problems = [*report.past_limits, *(self._left_out(claim.line, refutation(claim)) for claim in refuted)]

    @property
    def problems(self) -> list[Problem]:
        return sorted(dict.fromkeys(self._problems), key=lambda problem: problem.line or 0)

    def _left_out(self, line: int, reason: str) -> Problem:
        return Problem(str(self._lecture.source.path), line, f"left out, since {reason}")

    def is_tainted(self, card: DraftedCard) -> bool:
        """Whether it has a formula that is refuted, or that goes on from one."""
        return not self._tainted.keys().isdisjoint((*card.answered, *card.asked))

    def doubt(self, card: DraftedCard) -> str | None:
        """Why a formula of its answer is worth a look, though it is not refuted."""
        own = (claim for claim in self._suspects if any(span.holds(claim.offsets.start) for span in card.answered))
        return next(map(refutation, own), None)

    def passed(self, cards: Sequence[DraftedCard]) -> list[DraftedCard]:
        """Those that may be taught. The reason for leaving out any other is among the `problems`."""
        kept = []
        for card in cards:
            for span in (each for each in (*card.answered, *card.asked) if each in self._tainted):
                if not span.holds((cause := self._tainted[span]).offsets.start):
                    reason = f"it follows from the refuted formula at line {cause.line}"
                    self._problems.append(self._left_out(self._lecture.source.line_at(span.start), reason))
            if not self.is_tainted(card):
                doubt = self.doubt(card)
                self._problems += [self._left_out(card.line, doubt)] if doubt else []
                kept += [] if doubt else [card]
        # Cards that pass alone may clash when read together.
        while kept and (faults := self.faults(kept, with_doubts=True)):
            self._problems += [self._left_out(card.line, f"on its card {reason}") for card, reason in faults.items()]
            kept = [card for card in kept if card not in faults]
        return kept

    def text(self, cards: Sequence[DraftedCard]) -> str:
        path, markup = self._lecture.source.path, self._lecture.markup
        return write_deck(markup.one_line(self._lecture.title) or path.stem, path.name, cards, markup.macros)

    def read_back(self, cards: Sequence[DraftedCard]) -> LoadedNotes:
        loaded = LoadedNotes()
        loaded.add(Source(self._lecture.source.path, self.text(cards)))
        return loaded

    def faults(self, cards: Sequence[DraftedCard], with_doubts: bool = False) -> dict[DraftedCard, str]:
        """What `cards` or `check` would say against each, in a deck of them all."""
        loaded = self.read_back(cards)
        deck, report = loaded.documents[0], check_document(loaded.documents[0])
        faults = [(each.line or 0, each.message) for each in (*loaded.warnings, *report.warnings)]
        failing = (claim for claim in report.claims if claim.is_refuted or (with_doubts and claim.suspect))
        faults += [(claim.line, refutation(claim)) for claim in failing]
        lines = deck.source.text.split("\n")
        starts = [number for number, line in enumerate(lines, 1) if line.startswith("> [!question]- ")]
        read = {note.line for note in deck.notes if not note.cloze}
        faults += [(line, "some of the text is read as card syntax") for line in sorted({*starts} ^ read)]
        return {cards[max(0, bisect_right(starts, line) - 1)]: reason for line, reason in faults}
