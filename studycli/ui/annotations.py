"""A report as GitHub Actions workflow commands, which show on the lines of a pull request."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from studycli.checker.findings import ClaimKind
from studycli.checker.report import Report
from studycli.ui.console import out, plural, safe, styled
from studycli.ui.report import Audit, details, missed, summary_lines
from studycli.ui.streams import print_command

# How many annotations of each level GitHub shows for a step.
MAX_SHOWN = 10
# A line break would end the command, and let the text after it start another.
_IN_MESSAGE = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}


class _Annotation(NamedTuple):
    level: str
    file: str
    lines: tuple[int, int]
    title: str
    message: tuple[str, ...]

    def command(self) -> str:
        file, (line, end) = PurePath(self.file).as_posix(), self.lines
        properties = {"file": file, "line": line, "endLine": end, "title": self.title}
        listed = ",".join(f"{name}={safe(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
        return f"{self.level} {listed}::" + safe("\n".join(self.message)).translate(_IN_MESSAGE)

    def text(self) -> str:
        return f"{self.file}:{self.lines[0]}: {self.title.lower()}: " + "\n    ".join(self.message)


def print_annotations(report: Report, planted: Audit) -> None:
    """If there are more than GitHub shows, a notice counts the rest, and the log lists them all with their places."""
    found = list(_annotations(report, planted))
    is_cut = any(count > MAX_SHOWN for count in Counter(each.level for each in found).values())
    used, left_out = Counter(notice=int(is_cut)), Counter[str]()
    for each in found:
        used[each.level] += 1
        if used[each.level] <= MAX_SHOWN:
            print_command(each.command())
        else:
            left_out[each.level] += 1
    if is_cut:
        counts = " and ".join(plural(count, f"more {level}") for level, count in left_out.items())
        print_command(f"notice title=More findings::{counts} than can be shown here. The step's log lists them all.")
        out.print(styled("\n".join(each.text() for each in found)), soft_wrap=True)
    for line in summary_lines(report, planted):
        out.print(line, soft_wrap=True)


def _annotations(report: Report, planted: Audit) -> Iterator[_Annotation]:
    for claim in report.claims:
        place = (claim.file, (claim.line, claim.end_line))
        explained = (claim.reason, claim.latex, *(f"{label}: {text}" for label, text in details(claim).items()))
        if claim.is_refuted:
            yield _Annotation("error", *place, "Refuted", explained)
        elif claim.kind is ClaimKind.COMMENT and not claim.waiver and report.shortfalls is None:
            yield _Annotation("warning", *place, "Faulty comment", (claim.reason,))
        elif claim.suspect:
            yield _Annotation("warning", *place, "Worth a look", explained)
        elif claim.remark:
            yield _Annotation("notice", *place, "Approximation", explained)
    for each in report.shortfalls or ():
        card = [f"card: {' '.join(each.question.split())}"] if each.question else []
        card += map(": ".join, each.where.items())
        yield _Annotation(
            "error", each.file, (each.line, each.line), "Strict", (each.reason, *card, f"to settle: {each.remedy}")
        )
    for slip in missed(planted):
        yield _Annotation("notice", slip.file, (slip.line, slip.line), f"Slip {slip.fate}", (slip.slip, slip.latex))
