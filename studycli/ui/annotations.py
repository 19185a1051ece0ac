"""A report as GitHub Actions workflow commands, which show on the lines of a pull request."""

from collections.abc import Iterator
from pathlib import PurePath

from studycli.check.claims import ClaimKind
from studycli.ui.console import safe
from studycli.ui.report import Report, details, summary_lines

# A line break would end the command, and let the text after it start another.
_IN_MESSAGE = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}


def _command(level: str, file: str, lines: tuple[int, int], title: str, *message: str) -> str:
    properties = {"file": PurePath(file).as_posix(), "line": lines[0], "endLine": lines[1], "title": title}
    listed = ",".join(f"{name}={safe(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::" + safe("\n".join(message)).translate(_IN_MESSAGE)


def annotations(report: Report) -> Iterator[str]:
    for claim in report.claims:
        finding, place = claim.finding, (claim.file, (claim.line, claim.end_line))
        explained = (finding.reason, claim.latex, *(f"{label}: {text}" for label, text in details(finding).items()))
        if finding.is_refuted:
            yield _command("error", *place, "Refuted", *explained)
        elif claim.kind is ClaimKind.COMMENT and not finding.waiver and report.shortfalls is None:
            yield _command("warning", *place, "Faulty comment", finding.reason)
        elif finding.remark:
            yield _command("notice", *place, "Approximation", *explained)
    for each in report.shortfalls or ():
        card = [f"card: {' '.join(each.question.split())}"] if each.question else []
        yield _command("error", each.file, (each.line, each.line), "Strict", each.reason, *card)
    for slip in report.missed:
        yield _command("notice", slip.file, (slip.line, slip.line), f"Slip {slip.fate}", slip.slip, slip.latex)
    yield from (line.plain for line in summary_lines(report))
