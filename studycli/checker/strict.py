"""The gate of `--strict`: the answer of every card with maths must be verified, and nothing on it left undecided."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from studycli.checker.findings import Claim, ClaimKind, OpenAnswer, Verdict
from studycli.deck import Card, CardId
from studycli.latex.atoms import AtomKind, solid
from studycli.latex.layout import lay_out
from studycli.latex.tokens import LatexError
from studycli.notes.dialects.hidden import REMEDY
from studycli.notes.document import Document
from studycli.notes.regions import Region
from studycli.source import Span

NOTHING_VERIFIED = "nothing on it is verified"
HIDDEN_CARD = "this comment hides a card with maths from the check"
_WAIVE = "waive it with `<!-- waive: reason -->`"
_OF_UNTESTED = f"write the answer as `what is asked = its value`, add a `given` or an `expect` comment, or {_WAIVE}"
_OF_SUSPECT, _OF_OTHERS = "correct it if it is wrong", "state what it rests on as a formula or in a `given` comment"
# By the codes that each would settle.
_REMEDIES = {
    "some-values not-everywhere no-range": "state the range in which it holds, as in `for $x > 0$`",
    "part-of-domain": "take the absolute value, or state the range",
    "as-matrices as-vectors as-complex cross-product noncommuting": "say what its letters are, as in `for real $a, b$`",
    "rounded rounded-solution": "give the exact value, or write `≈` and the right digits",
    "other-solutions": "list every solution",
    "wrong-form": "give it in the form asked for",
    "malformed-side broken-latex": "mend the LaTeX, or define the command",
    "unread-side unsure-cut unknown-notation other-reading": "write it in notation that has one meaning",
    "faulty-comment broken-setting repeated-formula": "mend the comment",
}


@dataclass(frozen=True)
class Shortfall:
    file: str
    line: int
    # None for a faulty comment that is on no card, and for one that hides a card.
    card: CardId | None
    question: str | None
    reason: str
    # What would settle it.
    remedy: str
    where: Mapping[str, str] = field(default_factory=dict)


def _is_lone_symbol(formula: Region, text: str) -> bool:
    try:
        atoms = solid(lay_out(formula.inner.of(text)))
    except LatexError:
        return False
    return len(atoms) == 1 and atoms[0].kind in (AtomKind.LETTER, AtomKind.ACCENT) and not atoms[0].sup


def has_maths(document: Document, card: Span) -> bool:
    """Whether a card has a formula that could be wrong, unlike the symbol of "the bias $b$"."""
    regions = document.scan.regions
    first, last = (bisect_left(regions, edge, key=lambda region: region.span.start) for edge in card)
    return any(each.is_maths and not _is_lone_symbol(each, document.scan.text) for each in regions[first:last])


def _of_card(
    document: Document, card: Card, claims: Sequence[Claim], open_answer: OpenAnswer | None
) -> Iterator[tuple[int, str, str]]:
    """The line, the reason and the remedy of each thing on a card that falls short."""
    if any(claim.waiver for claim in claims):
        return
    undecided = [claim for claim in claims if claim.verdict is Verdict.UNCHECKED]
    for claim in undecided:
        yield claim.line, f"`{claim.latex}` is unchecked: {claim.reason}", _remedy(claim)
    is_tested = any(claim.verdict in (Verdict.VERIFIED, Verdict.REFUTED) for claim in claims)
    if open_answer and not undecided:
        yield open_answer.line, f"it is only partly checked: {open_answer.reason}", open_answer.remedy
    elif not is_tested and not undecided and has_maths(document, card.span):
        yield card.line, NOTHING_VERIFIED, _OF_UNTESTED


def _remedy(claim: Claim) -> str:
    remedy = next((remedy for codes, remedy in _REMEDIES.items() if claim.code in codes.split()), None)
    return f"{remedy or (_OF_SUSPECT if claim.suspect else _OF_OTHERS)}, or {_WAIVE}"


def shortfalls(
    documents: Sequence[Document], claims: Sequence[Claim], open_answers: Mapping[CardId, OpenAnswer]
) -> list[Shortfall]:
    """What fails `--strict`. Refuted claims are left out, since they fail a check of any kind."""
    by_card: dict[tuple[str, CardId | None], list[Claim]] = defaultdict(list)
    for claim in claims:
        by_card[claim.file, claim.card].append(claim)
    found = []
    for document in documents:
        file = str(document.source.path)
        faults = (c for c in by_card[file, None] if c.kind is ClaimKind.COMMENT and not c.waiver)
        own = [Shortfall(file, claim.line, None, None, claim.reason, "mend or remove the comment") for claim in faults]
        own += [
            Shortfall(
                file,
                document.source.line_at(hiding.span.start),
                None,
                None,
                HIDDEN_CARD,
                f"remove its marks or, {REMEDY}",
            )
            for hiding in document.hidden
            if hiding.has_maths and not hiding.waiver
        ]
        for note in document.notes:
            card = note.cards[0]
            own += [
                Shortfall(file, line, card.id, note.front, reason, remedy, document.source.whereabouts(line))
                for line, reason, remedy in _of_card(document, card, by_card[file, card.id], open_answers.get(card.id))
            ]
        found += sorted(own, key=lambda shortfall: shortfall.line)
    return found
