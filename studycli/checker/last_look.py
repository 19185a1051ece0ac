"""Look over what neither a test nor a reference has decided, for faults that need no value to be seen."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from studycli.checker import dimensions, stray_letters
from studycli.checker.claims import claim_at
from studycli.checker.findings import Claim, ClaimIndex, Verdict
from studycli.maths.errors import BREAKDOWNS
from studycli.prose.sentences import Statement
from studycli.prose.text import Prose


def look_over(prose: Prose, statements: Sequence[Statement], claims: list[Claim]) -> set[Statement]:
    """Revise or add to some claims. Gives the statements that are verified by it."""
    index, verified = ClaimIndex(claims), set()
    for statement in statements:
        places = index.within(statement.chain.span)
        if len(statement.chain.sides[0]) == 1 and not statement.signs and not statement.card:
            continue
        with suppress(*BREAKDOWNS):
            is_open = not any(claims[place].is_decided for place in places)
            found = [
                *(dimensions.findings(prose, statement) if is_open else ()),
                *stray_letters.findings(statement),
            ]
            for side, finding in found[:1]:
                place = next((each for each in places if claims[each].offsets.end >= side.span.end), None)
                if place is None:
                    claims.append(claim_at(prose, side.span, finding))
                elif not claims[place].is_decided and (finding.is_refuted or not claims[place].suspect):
                    revised: dict[str, Any] = vars(finding) | {"span": prose.document.source.locate(side.span)}
                    claims[place] = replace(claims[place], **revised)
                verified |= {statement} if finding.verdict is Verdict.VERIFIED else set()
    return verified
