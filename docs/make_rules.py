"""Write `reference/rules.md` from the rules and their examples: `python docs/make_rules.py`."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path

from studycli.checker.findings import Verdict
from studycli.checker.rules.table import RULES

PAGE = Path(__file__).parent / "reference" / "rules.md"
EXAMPLES = tomllib.loads(files("studycli.checker.rules").joinpath("examples.toml").read_text("utf-8"))
# These leave a claim unchecked, but report a fault in the note.
FAULTS = {"malformed-side", "broken-setting", "repeated-formula", "faulty-comment", "broken-latex", "past-limit"}
# The codes that the `wrong` example gets. The `right` one gets any other.
CODES_OF_WRONG = FAULTS | {rule.code for rule in RULES if rule.verdict is Verdict.REFUTED}
# In characters. A longer example is left out.
MAX_EXAMPLE = 90

INTRODUCTION = """\
# Rules

A code names the rule that gave a claim its [verdict](checking.md#verdicts), and is the `code` field of \
[`check --format json`](cli.md#check). The rules are asked in order, and the first that applies decides. \
To regenerate this page from `RULES` and the model-written examples in `studycli/checker/rules/examples.toml`, \
run `python docs/make_rules.py`.
"""


def code_span(line: str) -> str:
    """Its fence is longer than any run of backticks in it."""
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def row(code: str, meaning: str, note: str) -> str:
    lines = note.splitlines() if len(note) <= MAX_EXAMPLE else []
    example = "<br>".join(code_span(line) if line else "" for line in lines)
    # A bar ends a cell even within backticks.
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (code_span(code), meaning, example)) + " |"


def page() -> str:
    lines = [INTRODUCTION]
    for verdict in Verdict:
        lines += [f"## {verdict.capitalize()}", "", "| Code | Meaning | Example |", "|---|---|---|"]
        for code in (rule.code for rule in RULES if rule.verdict is verdict):
            example = EXAMPLES[code]
            lines.append(row(code, example["meaning"], example["wrong" if code in CODES_OF_WRONG else "right"]))
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
