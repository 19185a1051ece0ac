"""Show repairs as diffs."""

import re
import sys
from difflib import unified_diff
from enum import Enum
from pathlib import Path

from studycli.checker.findings import Claim
from studycli.notes.obsidian import Replacement
from studycli.source import Source, Span
from studycli.ui.console import out, safe, styled
from studycli.ui.keys import Keyboard

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Choice(Enum):
    APPLY = "y"
    SKIP = "n"
    STOP = "q"


def print_diff(path: Path, before: str, after: str) -> None:
    """In the form that `patch -p0` takes, with the file's own line ends."""
    # git takes neither an absolute path nor a link.
    path = real.relative_to(Path.cwd()) if (real := path.resolve()).is_relative_to(Path.cwd()) else path
    name = safe(path.as_posix()).replace("\n", " ")
    for line in unified_diff(_LINE.findall(before), _LINE.findall(after), f"{name}\t", f"{name}\t"):
        text = line.removesuffix("\n").removesuffix("\r")
        sys.stdout.write(safe(text) + (line[len(text) :] if line[-1] == "\n" else "\n\\ No newline at end of file\n"))


def ask_about(claim: Claim, source: Source, edit: Replacement, keys: Keyboard) -> Choice:
    verdict = ("suspect: ", "bold yellow") if claim.suspect else ("refuted: ", "bold red")
    out.print(styled((f"\n{claim.file}:{claim.line}: ", "bold"), verdict, claim.reason))
    lines = source.row_at(edit.span.start).join(source.row_at(edit.span.end))
    start, end = (each.of(source.text) for each in (Span(lines.start, edit.span.start), Span(edit.span.end, lines.end)))
    for sign, text, colour in (("-", edit.span.of(source.text), "red"), ("+", edit.text, "green")):
        out.print(styled((f"{sign} {start}", colour), (text, f"bold reverse {colour}"), (end, colour)))
    out.print(
        styled(("y", "bold"), (" apply  ", "dim"), ("n", "bold"), (" skip  ", "dim"), ("q", "bold"), (" stop", "dim"))
    )
    while (key := keys.key().lower()) not in [each.value for each in Choice]:
        pass
    return Choice(key)
