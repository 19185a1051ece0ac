"""The checker's claims as a compiler would print them, or as JSON."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING

from rich.text import Text

from studycli.checker.findings import Claim, Finding, Verdict
from studycli.checker.report import Report
from studycli.checker.summary import Summary
from studycli.notes.document import Document
from studycli.source import Location, Source
from studycli.ui.console import out, plural, safe, styled

if TYPE_CHECKING:
    from studycli.checker.audit import Planted
    from studycli.checker.strict import Shortfall

_COLOURS = {Verdict.VERIFIED: "green", Verdict.REFUTED: "red", Verdict.STATED: "blue", Verdict.UNCHECKED: "yellow"}
MAX_EXCERPT_LINES = 4
_FIELDS = ("file", "line", "end_line", "card", "kind", "latex", "where", *(each.name for each in fields(Finding)))


# The slips of an audit, or None if none was asked for.
Audit = Sequence["Planted"] | None


def missed(planted: Audit) -> list["Planted"]:
    return [slip for slip in planted or () if slip.fate != "noticed"]


def as_json(report: Report, planted: Audit) -> dict[str, object]:
    def entry(claim: Claim) -> dict[str, object]:
        edit = claim.edit and {"span": claim.edit.span._asdict(), "text": claim.edit.text}
        nested = {
            "span": claim.span._asdict(),
            "edit": edit,
            "reference": claim.reference and claim.reference._asdict(),
        }
        return {name: getattr(claim, name) for name in _FIELDS} | nested

    lists = {"strict": report.shortfalls, "audit": planted}
    printed: dict[str, object] = {"claims": list(map(entry, report.claims)), "summary": asdict(report.summary)}
    return printed | {name: list(map(asdict, entries)) for name, entries in lists.items() if entries is not None}


def notice(finding: Finding, latex: str) -> str:
    """A refutation in a sentence, to show with its card."""
    return f"{latex}: {finding.reason}" + (f"; it {finding.repair}." if finding.repair else ".")


def print_report(report: Report, planted: Audit, documents: Sequence[Document], verbose: bool) -> None:
    # An Anki deck is one file, with a document for each note.
    sources: dict[str, Source] = {str(each.source.path): each.source for each in documents}
    sources |= {each.cards[0].id: each.source for each in documents if each.source.about}
    for claim in report.claims:
        if claim.is_refuted:
            lines = [
                _headline(claim),
                *_excerpt(sources.get(claim.card or "") or sources[claim.file], claim.span),
                *_details(claim),
                Text(),
            ]
        elif verbose or (claim.remark and not claim.suspect):
            lines = [_headline(claim), styled(("    " + claim.latex, "dim")), *_details(claim)]
        else:
            continue
        out.print(Text("\n").join(lines), soft_wrap=True)
    if (suspects := [claim for claim in report.claims if claim.suspect]) and not verbose:
        out.print(styled(("Worth a look:", "bold yellow")))
        for claim in suspects:
            _print_suspect(claim)
        out.print()
    for answer in report.partly_checked.values() if verbose and report.shortfalls is None else ():
        out.print(
            styled((f"{answer.file}:{answer.line}: ", "bold"), ("partly checked: ", "bold yellow"), answer.reason),
            soft_wrap=True,
        )
    for shortfall in report.shortfalls or ():
        _print_shortfall(shortfall)
    for slip in missed(planted):
        place = (f"{slip.file}:{slip.line}: ", "bold")
        out.print(
            styled(place, (f"{slip.fate}: ", "bold yellow"), f"{slip.slip}\n", (f"    {slip.latex}", "dim")),
            soft_wrap=True,
        )
    for line in summary_lines(report, planted):
        out.print(line, soft_wrap=True)
    if (report.summary.unchecked > report.summary.waived or report.partly_checked) and not verbose:
        out.print(styled(("Add -v to see every claim with its reason.", "dim")))


def _print_suspect(claim: Claim) -> None:
    values = details(claim)
    sides = [" against ".join(claim.sides)] if claim.sides else []
    shown = "; ".join([*([f"at {values['at']}"] if "at" in values else []), *sides, *filter(None, [claim.repair])])
    out.print(styled((f"{claim.file}:{claim.line}: ", "bold"), claim.reason), soft_wrap=True)
    out.print(styled((f"    {claim.latex}", "dim")), no_wrap=True, overflow="ellipsis")
    if shown:
        out.print(styled((f"    {shown}", "dim")), soft_wrap=True)
    if claim.where:
        out.print(styled(("    " + "; ".join(map(": ".join, claim.where.items())), "dim")), soft_wrap=True)


def _print_shortfall(shortfall: "Shortfall") -> None:
    from studycli.ui.sides import one_line

    place = (f"{shortfall.file}:{shortfall.line}: ", "bold")
    out.print(styled(place, ("strict: ", "bold red"), shortfall.reason), soft_wrap=True)
    if shortfall.question:
        out.print(styled((f"{'card':>10}: ", "bold"), one_line(shortfall.question)), soft_wrap=True)
    for line in _labelled({label: text for label, text in shortfall.where.items() if label != "note"}):
        out.print(line, soft_wrap=True)
    out.print(styled((f"{'to settle':>10}: ", "bold"), shortfall.remedy), soft_wrap=True)


def _headline(claim: Claim) -> Text:
    label = (f"{'suspect' if claim.suspect else claim.verdict}: ", f"bold {_COLOURS[claim.verdict]}")
    return styled((f"{claim.file}:{claim.line}: ", "bold"), label, claim.reason)


def details(finding: Claim) -> dict[str, str]:
    labelled = {
        "at": ", ".join(f"{name} = {value}" for name, value in finding.counterexample.items()),
        "left": finding.sides and finding.sides[0],
        "right": finding.sides and finding.sides[1],
        "given": "; ".join(finding.assumptions),
        "reference": finding.reference
        and f"{finding.reference.name} ({finding.reference.file}:{finding.reference.line})",
        "note": finding.remark,
        "repair": finding.repair,
    }
    where = {"Anki note" if label == "note" else label: text for label, text in finding.where.items()}
    return {label: text for label, text in labelled.items() if text} | where


def _details(claim: Claim) -> Iterator[Text]:
    return _labelled(details(claim))


def _labelled(texts: Mapping[str, str]) -> Iterator[Text]:
    return (styled((f"{label:>10}: ", "bold"), text) for label, text in texts.items())


def _excerpt(source: Source, span: Location) -> Iterator[Text]:
    """The lines of a span, cut to the width of the terminal, with the span underlined."""
    room, is_numbered = max(30, out.width - 14), not source.starts
    if not is_numbered:
        offsets, source = source.span_at(span), Source(source.path, source.text)
        span = source.locate(offsets)
    for number in range(span.line, min(span.end_line + 1, span.line + MAX_EXCERPT_LINES)):
        line = source.line_span(number)
        text = safe(line.of(source.text)).replace("\t", " ").rstrip()
        start = span.column - 1 if number == span.line else 0
        end = min(len(text), span.end_column - 1) if number == span.end_line else len(text)
        left = max(0, min(start - max(0, room - (end - start)) * 2 // 3, len(text) - room))
        before = "…" * (left > 0) + text[left:start]
        marked, after = text[start : min(end, left + room)], text[end : left + room] + "…" * (left + room < len(text))
        yield styled((f"{number if is_numbered else '':>8} | ", "blue"), before, (marked, "bold red"), after)
        yield styled(
            (f"{'':>8} | ", "blue"), " " * styled(before).cell_len, ("^" * max(1, styled(marked).cell_len), "bold red")
        )


def summary_lines(report: Report, planted: Audit) -> Iterator[Text]:
    summary = report.summary
    counts = [
        (f"{getattr(summary, verdict):,} {verdict}", _COLOURS[verdict] if getattr(summary, verdict) else "")
        for verdict in Verdict
    ]
    line = styled(f"{plural(summary.claims, 'claim')} in {plural(summary.files, 'file')}: ")
    among = [f"{count:,} {name}" for count, name in ((summary.suspect, "suspect"), (summary.waived, "waived")) if count]
    yield line + Text(", ").join(map(styled, counts)) + (f" ({', '.join(among)})" if among else "")
    if summary.cards:
        cards = ((summary.cards_partly_checked, "partly checked"), (summary.cards_refuted, "refuted"))
        rest = "".join(f", {count:,} {name}" for count, name in cards if count)
        yield styled(f"{summary.cards_verified:,} of {plural(summary.cards, 'card')} verified{rest}")
    if report.shortfalls is not None:
        yield _strict_line(report.shortfalls, summary)
    if planted is not None:
        fates = Counter(str(slip.fate) for slip in planted)
        others = "".join(f", {count:,} {fate}" for fate, count in sorted(fates.items()) if fate != "noticed")
        noticed = f"{fates['noticed']:,} of {plural(len(planted), 'slip')} noticed"
        yield styled(f"Audit of the cards that pass: {noticed}{others}")


def _strict_line(shortfalls: Sequence["Shortfall"], summary: Summary) -> Text:
    cards, comments = {each.card for each in shortfalls if each.card}, sum(not each.card for each in shortfalls)
    counts = ((summary.refuted, "refuted claim"), (len(cards), "untested card"), (comments, "faulty comment"))
    if faults := [plural(count, noun) for count, noun in counts if count]:
        return styled(("Strict: failed", "bold red"), f", with {' and '.join(faults)}")
    return styled(("Strict: passed", "bold green"), f", with {plural(summary.waivers, 'waiver')}")
