"""How much a check covered, so that a pass never looks like more than it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from studycli.check.claims import Claim, Verdict


@dataclass(frozen=True)
class Summary:
    files: int
    claims: int
    verified: int
    refuted: int
    stated: int
    unchecked: int
    waived: int
    cards: int
    # Cards with a verified claim and no refuted one.
    cards_verified: int
    cards_refuted: int


def summarise(claims: Sequence[Claim], files: int, cards: int) -> Summary:
    counts = Counter(claim.finding.verdict for claim in claims)
    verified, refuted = (
        {claim.card for claim in claims if claim.card and claim.finding.verdict is verdict}
        for verdict in (Verdict.VERIFIED, Verdict.REFUTED)
    )
    return Summary(
        files=files,
        claims=len(claims),
        **{verdict.value: counts[verdict] for verdict in Verdict},
        waived=sum(claim.finding.waiver is not None for claim in claims),
        cards=cards,
        cards_verified=len(verified - refuted),
        cards_refuted=len(refuted),
    )
