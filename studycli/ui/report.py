"""The checker's claims as a compiler would print them, or as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from rich.cells import cell_len
from rich.text import Text

from studycli.check.claims import Claim, Finding, Verdict
from studycli.check.summary import Summary
from studycli.source import Source, Span
from studycli.ui.console import out, plural, safe, styled

_COLOURS = {Verdict.VERIFIED: "green", Verdict.REFUTED: "red", Verdict.STATED: "blue", Verdict.UNCHECKED: "yellow"}
MAX_EXCERPT_LINES = 4


def as_json(claims: Sequence[Claim], summary: Summary) -> dict[str, object]:
    def entry(claim: Claim) -> dict[str, object]:
        details = {name: value for name, value in vars(claim.finding).items() if name != "guilty"}
        return {name: getattr(claim, name) for name in ("file", "line", "end_line", "card", "latex")} | details

    return {"claims": [entry(claim) for claim in claims], "summary": asdict(summary)}


def notice(finding: Finding, latex: str) -> str:
    """A refutation in a sentence, to show with its card."""
    return f"{latex}: {finding.reason}" + (f"; it {finding.repair}." if finding.repair else ".")


def print_report(claims: Sequence[Claim], summary: Summary, sources: Mapping[str, Source], verbose: bool) -> None:
    for claim in claims:
        finding = claim.finding
        if finding.verdict is Verdict.REFUTED:
            lines = [
                _headline(claim),
                *_excerpt(sources[claim.file], finding.guilty or claim.span),
                *_details(finding),
                Text(),
            ]
        elif verbose or finding.remark:
            lines = [_headline(claim), styled(("    " + claim.latex, "dim")), *_details(finding)]
        else:
            continue
        out.print(Text("\n").join(lines), soft_wrap=True)
    _print_summary(summary, verbose)


def _headline(claim: Claim) -> Text:
    verdict = claim.finding.verdict
    return styled(
        (f"{claim.file}:{claim.line}: ", "bold"), (f"{verdict}: ", f"bold {_COLOURS[verdict]}"), claim.finding.reason
    )


def _details(finding: Finding) -> Iterator[Text]:
    details = {
        "at": ", ".join(f"{name} = {value}" for name, value in finding.counterexample.items()),
        "left": finding.sides and finding.sides[0],
        "right": finding.sides and finding.sides[1],
        "given": "; ".join(finding.assumptions),
        "note": finding.remark,
        "repair": finding.repair,
    }
    return (styled((f"{label:>10}: ", "bold"), text) for label, text in details.items() if text)


def _excerpt(source: Source, guilty: Span) -> Iterator[Text]:
    """The guilty lines, cut to the width of the terminal, with the guilty part underlined."""
    first, last = source.line_at(guilty.start), source.line_at(max(guilty.start, guilty.end - 1))
    room = max(30, out.width - 14)
    for number in range(first, min(last + 1, first + MAX_EXCERPT_LINES)):
        line = source.line_span(number)
        text = safe(line.of(source.text)).replace("\t", " ").rstrip()
        start, end = max(0, guilty.start - line.start), min(len(text), guilty.end - line.start)
        left = max(0, min(start - max(0, room - (end - start)) * 2 // 3, len(text) - room))
        before = "…" * (left > 0) + text[left:start]
        marked, after = text[start : min(end, left + room)], text[end : left + room] + "…" * (left + room < len(text))
        yield styled((f"{number:>8} | ", "blue"), before, (marked, "bold red"), after)
        yield styled((f"{'':>8} | ", "blue"), " " * cell_len(before), ("^" * max(1, cell_len(marked)), "bold red"))


def _print_summary(summary: Summary, verbose: bool) -> None:
    counts = [
        (f"{getattr(summary, verdict):,} {verdict}", _COLOURS[verdict] if getattr(summary, verdict) else "")
        for verdict in Verdict
    ]
    line = styled(f"{plural(summary.claims, 'claim')} in {plural(summary.files, 'file')}: ") + Text(", ").join(
        map(styled, counts)
    )
    out.print(line + (f" ({summary.waived} waived)" if summary.waived else ""), soft_wrap=True)
    if summary.cards:
        refuted = f", {summary.cards_refuted:,} refuted" if summary.cards_refuted else ""
        out.print(styled(f"{summary.cards_verified:,} of {plural(summary.cards, 'card')} verified{refuted}"))
    if summary.unchecked and not verbose:
        out.print(styled(("Add -v to see every claim with its reason.", "dim")))
