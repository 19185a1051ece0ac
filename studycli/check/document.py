"""Check one document: its chains, then its broken LaTeX, its settings and its waivers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from studycli.check.chains import Chains
from studycli.check.claims import ClaimIndex, ClaimKind, FileReport, unchecked
from studycli.check.givens.apply import Revision, revise
from studycli.check.passages import Passages
from studycli.check.sides import Posed
from studycli.check.waivers import apply_waivers
from studycli.maths.errors import PAST_LIMIT
from studycli.notes.library import Document
from studycli.notes.regions import Kind
from studycli.source import Problem, Source, Span


def check_document(document: Document, focus: Span | None = None, seeks_repairs: bool = True) -> FileReport:
    """With a `focus`, the text before it is read for its definitions but not judged.

    Without `seeks_repairs`, some claims that fail in a setting are unchecked rather than refuted.
    """
    passages, report = Passages(document), FileReport()
    # Where each link's claim stands in the report.
    places: dict[Posed, int] = {}
    for whole, own, finding, posed in Chains(passages).judged(focus):
        if posed:
            places[posed] = len(report.claims)
        report.claims.append(passages.claim(whole, own, finding))
    _add_faults(passages, report)
    usual = ((posed, report.claims[place].finding) for posed, place in places.items())
    _add_revision(passages, report, revise(passages, usual, focus, seeks_repairs), places)
    report.claims.sort(key=lambda claim: claim.span.end)
    apply_waivers(passages, report)
    report.warnings += list(_past_limits(document.source, report))
    return report


def _add_faults(passages: Passages, report: FileReport) -> None:
    """Broken LaTeX is warned of wherever it is, and counts as unchecked."""
    source, scan, index = passages.document.source, passages.document.scan, ClaimIndex(report.claims)
    for region, error in passages.faults:
        report.warnings.append(source.problem(error.span.start, error.message))
        if not any(report.claims[place].finding.reason == error.message for place in index.within(region.span)):
            report.claims.append(passages.claim(region.inner, error.span, unchecked(error.message, error.span)))
    for region in scan.regions:
        if region.kind is Kind.UNCLOSED and (opener := region.span.of(scan.text))[0] in "$\\":
            rest = Span(region.span.start, source.line_span(source.line_at(region.span.start)).end)
            report.claims.append(passages.claim(rest, region.span, unchecked(f"`{opener}` is never closed")))


def _add_revision(passages: Passages, report: FileReport, revision: Revision, places: Mapping[Posed, int]) -> None:
    for posed, finding in revision.findings.items():
        report.claims[places[posed]] = replace(report.claims[places[posed]], finding=finding)
    for extra in revision.extras:
        report.claims.append(passages.claim(extra.span, extra.span, extra.finding, extra.kind))
        if extra.kind is ClaimKind.COMMENT:
            report.warnings.append(passages.document.source.problem(extra.span.start, extra.finding.reason))


def _past_limits(source: Source, report: FileReport) -> Iterator[Problem]:
    """A quiz or an export shows no verdicts, and must not pass in silence over what was too large to check."""
    warned = {warning.message for warning in report.warnings}
    for claim in report.claims:
        reason = claim.finding.reason
        if PAST_LIMIT in reason and reason not in warned and not claim.finding.waiver:
            yield source.problem(claim.span.start, f"not checked: {reason}")
