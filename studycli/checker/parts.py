"""Cut a long file into parts to check side by side. The cuts depend on the file alone, never on the cores."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from studycli.checker.findings import FileReport
from studycli.notes.comments import CLAUSES, keyword_at
from studycli.notes.document import Document
from studycli.notes.regions import RegionKind, Scan
from studycli.source import Problem, Span

# In formulas: the most that a file has if it is checked whole, those of a part, and those read on each side of that.
MAX_WHOLE, _PART, _BEFORE, _AFTER = 3000, 1500, 300, 20


class Part(NamedTuple):
    """The text around `own` is checked too, for what it says, but its findings are those of other parts."""

    document: Document
    own: Span | None = None

    def window(self) -> Document:
        document, scan = self.document, self.document.scan
        if not self.own:
            return document
        cuts = _Cuts(document)
        start, end = cuts.beside(self.own.start, -_BEFORE), max(self.own.end, cuts.beside(self.own.end, _AFTER))
        return replace(
            document,
            scan=Scan(scan.text[start:end].rjust(end), scan.within(Span(start, end))),
            body_start=start,
            notes=tuple(each for each in document.notes if start <= each.span.start < end),
            preamble=f"{document.preamble}\n{scan.without_code}",
        )

    def own_findings(self, report: FileReport) -> FileReport:
        if not (own := self.own):
            return report
        first, last = map(self.document.source.line_at, (own.start, own.end - 1))
        cards = {each.cards[0].id for each in self.document.notes if own.holds(each.span.start)}

        def on_own_lines(problems: list[Problem]) -> list[Problem]:
            return [each for each in problems if first <= (each.line or 0) <= last]

        return FileReport(
            [claim for claim in report.claims if own.holds(claim.offsets.start)],
            on_own_lines(report.warnings),
            on_own_lines(report.past_limits),
            {card: why for card, why in report.open_answers.items() if card in cards},
        )


class _Cuts:
    def __init__(self, document: Document) -> None:
        self._document, self._starts = document, [each.span.start for each in document.notes]
        self.formulas = [each.span.start for each in document.scan.regions if each.is_maths]

    def before(self, formula: int) -> int:
        """The start of a line at or before a formula's, which is in no card, formula or comment."""
        document = self._document
        if not 0 < formula < len(self.formulas):
            return document.body_start if formula <= 0 else len(document.scan.text)
        offset = self.formulas[formula]
        while True:
            offset = document.scan.masked.rfind("\n", 0, offset) + 1
            at = bisect_right(self._starts, offset - 1) - 1
            if at < 0 or not document.notes[at].span.holds(offset):
                return max(offset, document.body_start)
            offset = self._starts[at]

    def beside(self, offset: int, formulas: int) -> int:
        return self.before(bisect_left(self.formulas, offset) + formulas)


def settings_in(document: Document) -> int:
    """How many of its comments give, solve or expect something."""
    scan = document.scan
    return sum(keyword_at(scan.text, each.inner.start) in CLAUSES for each in scan.of_kind(RegionKind.COMMENT))


def parts_of(document: Document) -> list[Part]:
    """A comment's setting may reach to the end of its file, so one with any stays whole, as does a notebook."""
    if len(document.scan.regions) <= MAX_WHOLE or document.source.starts or settings_in(document):
        return [Part(document)]
    cuts = _Cuts(document)
    if len(cuts.formulas) <= MAX_WHOLE:
        return [Part(document)]
    edges = dict.fromkeys(map(cuts.before, range(0, len(cuts.formulas) + _PART, _PART)))
    return [Part(document, Span(*each)) for each in pairwise(edges)]
