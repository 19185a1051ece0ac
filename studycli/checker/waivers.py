"""`<!-- waive: reason -->` lets a card or a paragraph be wrong or untested on purpose."""

import re
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from studycli.checker.claims import claim_at
from studycli.checker.findings import ClaimIndex, ClaimKind, FileReport, Finding, Verdict
from studycli.checker.rules.table import RULE
from studycli.checker.strict import has_maths
from studycli.notes.quotes import BLANK_LINE
from studycli.notes.regions import Region, RegionKind
from studycli.prose.text import Prose
from studycli.source import Span

_WAIVER = re.compile(r"\s*waive\b\s*:?(?P<reason>.*)", re.IGNORECASE | re.DOTALL)


def apply_waivers(prose: Prose, report: FileReport, ignored: Collection[str] = ()) -> None:
    """Those that comments give, and then one for each claim with an `ignored` code, so that the summary counts it."""
    _apply_comments(prose, report)
    for place, claim in enumerate(report.claims if ignored else ()):
        if claim.code in ignored and claim.verdict in (Verdict.REFUTED, Verdict.UNCHECKED):
            report.claims[place] = replace(claim, **_waived(f"`{claim.code}` is ignored"))


def _waived(reason: str) -> dict[str, Any]:
    """What changes in a claim."""
    return {name: value for name, value in vars(_finding(reason)).items() if name != "span"}


def _finding(reason: str) -> Finding:
    return replace(RULE["waived"].found(reason), waiver=reason)


def _apply_comments(prose: Prose, report: FileReport) -> None:
    source, scan = prose.document.source, prose.document.scan
    comments = (region for region in scan.regions if region.kind is RegionKind.COMMENT)
    waivers = [(region, found) for region in comments if (found := _WAIVER.match(region.inner.of(scan.text)))]
    if not waivers:
        return
    index, paragraphs = ClaimIndex(report.claims), [0, *(blank.end() for blank in BLANK_LINE.finditer(scan.masked))]
    for region, waiver in waivers:
        reason, covered = " ".join(waiver["reason"].split()), _covered(region, prose, paragraphs)
        verdicts = {place: report.claims[place].verdict for place in index.within(covered)}
        faulty = [place for place, verdict in verdicts.items() if verdict in (Verdict.REFUTED, Verdict.UNCHECKED)]
        if not reason:
            report.warnings.append(source.problem(region.span.start, "a waiver needs a reason, so this one is ignored"))
        elif faulty:
            for place in faulty:
                report.claims[place] = replace(report.claims[place], **_waived(reason))
        elif (card := prose.card_at(covered.start)) and (
            card.id in report.open_answers or _is_untested_card(covered, prose, verdicts.values())
        ):
            claim = claim_at(prose, region.span, _finding(reason), ClaimKind.COMMENT, region.inner)
            report.claims.append(replace(claim, card=card.id))
        else:
            report.warnings.append(source.problem(region.span.start, "this waiver covers nothing refuted or unchecked"))


def _is_untested_card(covered: Span, prose: Prose, verdicts: Collection[Verdict]) -> bool:
    """Whether it is a card that `--strict` would fail for having no verified claim."""
    return has_maths(prose.document, covered) and Verdict.VERIFIED not in verdicts


def _covered(comment: Region, prose: Prose, paragraphs: list[int]) -> Span:
    """The comment's card, or else its paragraph. A comment that stands alone covers what comes next."""
    masked = prose.document.scan.masked
    if card := prose.card_at(comment.span.start):
        return card.span
    start = paragraphs[bisect_right(paragraphs, comment.span.start) - 1]
    has_text_before = bool(masked[start : comment.span.start].replace(RegionKind.COMMENT, "").strip())
    following = re.compile(rf"[^\s{RegionKind.COMMENT}]").search(masked, comment.span.end)
    anchor = comment.span.start if has_text_before or not following else following.start()
    if card := prose.card_at(anchor):
        return card.span
    end = BLANK_LINE.search(masked, anchor)
    return Span(start, end.start() if end else len(masked))
