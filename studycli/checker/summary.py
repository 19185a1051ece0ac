"""How much a check covered, so that a pass never looks like more than it is."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from studycli.checker.findings import Claim, Verdict
from studycli.deck import CardId, card_id
from studycli.notes.document import Document


@dataclass(frozen=True)
class Summary:
    files: int
    claims: int
    verified: int
    refuted: int
    stated: int
    unchecked: int
    # Of the unchecked claims.
    suspect: int
    waived: int
    waivers: int
    cards: int
    # Cards whose answer is verified, those on which only something else is, and those with a refuted claim.
    cards_verified: int
    cards_partly_checked: int
    cards_refuted: int


def summarise(claims: Sequence[Claim], documents: Sequence[Document], partly_checked: Collection[CardId]) -> Summary:
    counts = Counter(claim.verdict for claim in claims)
    verified, refuted = (
        {claim.card for claim in claims if claim.card and claim.verdict is verdict}
        for verdict in (Verdict.VERIFIED, Verdict.REFUTED)
    )
    # A note's claims are on the first of its cards, and count for them all.
    siblings = {
        card_id(note.id, note.numbers[0]): len(note.numbers) for document in documents for note in document.notes
    }
    return Summary(
        files=len({document.source.path for document in documents}),
        claims=len(claims),
        **{verdict.value: counts[verdict] for verdict in Verdict},
        suspect=sum(claim.suspect for claim in claims),
        waived=sum(claim.waiver is not None for claim in claims),
        waivers=len({(claim.file, claim.card, claim.waiver) for claim in claims if claim.waiver}),
        cards=sum(siblings.values()),
        cards_verified=sum(siblings[card] for card in verified - refuted if card not in partly_checked),
        cards_partly_checked=sum(siblings[card] for card in partly_checked),
        cards_refuted=sum(siblings[card] for card in refuted),
    )
