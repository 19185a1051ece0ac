"""Check one document: its chains, then its broken LaTeX, its comments and its waivers."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache, partial

from studycli.checker.card_answers import open_answers
from studycli.checker.claims import Chains, claim_at
from studycli.checker.comparing import Comparing
from studycli.checker.findings import ClaimIndex, ClaimKind, FileReport
from studycli.checker.givens.expecting import Expectations
from studycli.checker.last_look import look_over
from studycli.checker.rules.rule import PAST_LIMIT_CODE
from studycli.checker.rules.table import RULE
from studycli.checker.scope import Scope
from studycli.checker.waivers import apply_waivers
from studycli.maths.errors import is_past_limit
from studycli.notes.document import Document
from studycli.notes.regions import RegionKind
from studycli.prose.sentences import Statement
from studycli.prose.text import Prose
from studycli.references.catalogue import LIBRARY_ALONE, References
from studycli.source import Location, Span


def check_document(
    document: Document,
    focus: Span | None = None,
    seeks_repairs: bool = True,
    references: References = LIBRARY_ALONE,
    ignored: Collection[str] = (),
) -> FileReport:
    """With a `focus`, the text before it is read for its definitions but not judged.

    Without `seeks_repairs`, some claims that fail in a setting are unchecked rather than refuted.
    """
    prose, source = Prose(document), document.source
    scope = Scope(prose)
    expectations = Expectations(scope, seeks_repairs)
    chains = Chains(scope, expectations)
    report = FileReport(chains.claims(focus))
    warned = _add_faults(prose, report)
    for span, finding, kind in expectations.claims(focus):
        report.claims.append(claim_at(prose, span, finding, kind))
        if kind is ClaimKind.COMMENT:
            report.warnings.append(source.problem(span.start, finding.reason))
    comparing = Comparing(prose, references, partial(_is_sound, has_library=references.has_library), report.claims)
    comparing.revise(focus)
    chains.tested.answers |= look_over(prose, prose.statements_in(focus) if focus else prose.statements, report.claims)
    report.claims.sort(key=lambda claim: claim.offsets.end)
    tested = replace(chains.tested, as_asked=comparing.as_asked, unasked=comparing.unasked)
    report.open_answers = open_answers(prose, report.claims, tested)
    apply_waivers(prose, report, ignored)
    # A quiz or an export shows no verdicts, and must not pass in silence over what was too large to check.
    for claim in report.claims:
        if claim.code == PAST_LIMIT_CODE and claim.span not in warned:
            report.past_limits.append(source.problem(claim.offsets.start, f"not checked: {claim.reason}"))
            report.warnings.append(report.past_limits[-1])
    return report


@lru_cache(maxsize=1000)
def _is_sound(prose: Prose, statement: Statement, has_library: bool) -> bool:
    """Whether a formula of the user's notes is neither refuted, suspect nor waived. Only it is judged."""
    focus = statement.card.span if statement.card else statement.region.span
    claims = check_document(prose.document, focus, references=References(has_library=has_library)).claims
    own = (claim for claim in claims if statement.chain.span.holds(claim.offsets.start))
    return not any(claim.is_refuted or claim.suspect or claim.waiver for claim in own)


def _add_faults(prose: Prose, report: FileReport) -> set[Location]:
    """Warn of broken LaTeX wherever it is, and count it as unchecked. Gives the places that were warned of."""
    source, scan, broken = prose.document.source, prose.document.scan, RULE["broken-latex"]
    index, warned = ClaimIndex(report.claims), set()
    for region, error in prose.faults:
        report.warnings.append(source.problem(error.span.start, error.message))
        report.past_limits += report.warnings[-1:] if is_past_limit(error) else []
        warned.add(source.locate(error.span))
        unread = (
            claim for place in index.within(region.span) if (claim := report.claims[place]).code == "malformed-side"
        )
        if error.span.of(source.text) not in (source.text_at(claim.span) for claim in unread):
            report.claims.append(claim_at(prose, error.span, broken.found(error=error), whole=region.inner))
    for region in scan.regions:
        if region.kind is RegionKind.UNCLOSED and (opener := region.span.of(scan.text))[0] in "$\\":
            rest = Span(region.span.start, source.row_at(region.span.start).end)
            report.claims.append(claim_at(prose, region.span, broken.found(f"`{opener}` is never closed"), whole=rest))
    return warned
