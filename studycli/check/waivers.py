"""`<!-- waive: reason -->` lets a card or a paragraph be wrong or untested on purpose."""

import re
from dataclasses import replace

from studycli.check.claims import ClaimKind, FileReport, Finding, Verdict
from studycli.check.passages import Passages
from studycli.check.strict import has_maths
from studycli.notes.scan import Kind, Region
from studycli.source import Span

_WAIVER = re.compile(r"\s*waive\b\s*:?(?P<reason>.*)", re.IGNORECASE | re.DOTALL)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def apply_waivers(passages: Passages, report: FileReport) -> None:
    source, scan = passages.document.source, passages.document.scan
    for region in scan.regions:
        waiver = region.kind is Kind.COMMENT and _WAIVER.match(region.inner.of(scan.text))
        if not waiver:
            continue
        reason, covered = " ".join(waiver["reason"].split()), _covered(region, passages)
        faulty = [
            index
            for index, claim in enumerate(report.claims)
            if covered.holds(claim.span.start) and claim.finding.verdict in (Verdict.REFUTED, Verdict.UNCHECKED)
        ]
        finding = Finding(Verdict.UNCHECKED, f"waived: {reason}", waiver=reason)
        if not reason:
            report.warnings.append(source.problem(region.span.start, "a waiver needs a reason, so this one is ignored"))
        elif faulty:
            for index in faulty:
                report.claims[index] = replace(report.claims[index], finding=finding)
        elif (card := passages.card_at(covered.start)) and _is_untested_card(covered, passages, report):
            claim = passages.claim(region.inner, region.span, finding, ClaimKind.COMMENT)
            report.claims.append(replace(claim, card=card.id))
        else:
            report.warnings.append(source.problem(region.span.start, "this waiver covers nothing refuted or unchecked"))


def _is_untested_card(covered: Span, passages: Passages, report: FileReport) -> bool:
    """One that `--strict` would fail for having no verified claim."""
    verdicts = {claim.finding.verdict for claim in report.claims if covered.holds(claim.span.start)}
    return has_maths(passages.document, covered) and Verdict.VERIFIED not in verdicts


def _covered(comment: Region, passages: Passages) -> Span:
    """The comment's card, or else its paragraph. A comment that stands alone covers what comes next."""
    masked = passages.document.scan.masked
    if card := passages.card_at(comment.span.start):
        return card.span
    start = max((blank.end() for blank in _BLANK_LINE.finditer(masked, 0, comment.span.start)), default=0)
    has_text_before = bool(masked[start : comment.span.start].replace(Kind.COMMENT, "").strip())
    following = re.compile(rf"[^\s{Kind.COMMENT}]").search(masked, comment.span.end)
    anchor = comment.span.start if has_text_before or not following else following.start()
    if card := passages.card_at(anchor):
        return card.span
    end = _BLANK_LINE.search(masked, anchor)
    return Span(start, end.start() if end else len(masked))
