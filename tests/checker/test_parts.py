"""A long file is checked in parts."""

from pathlib import Path

import pytest

from studycli.checker import parts, proofreader
from studycli.checker.document import check_document
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source

BLOCKS = [
    "Q: What is $@ + 1$?\nA: $@ + 1 = 1 + @$\n",
    "Let $f(x) = x + @$. Then\n$$f(2) =\n@ + 2$$\nand $\\twice{@} = @ + @$.\n",
    "Q: Twice $@$?\nA: $2 \\cdot @ = 1$ <!-- waive: a joke -->\n",
    "## Part @\n\nQ: Half of $@$?\nA: $\\nosuch{@}$, and $@ - @ = 1$\n",
]


def long_file(top=""):
    text = "\n".join(block.replace("@", str(number)) for number in range(10, 18) for block in BLOCKS)
    return LoadedNotes().add(Source(Path("long.md"), f"{top}{text}\n$$\\newcommand{{\\twice}}[1]{{2 \\cdot #1}}$$\n"))


@pytest.fixture(autouse=True)
def short_parts(monkeypatch):
    for name, value in {"MAX_WHOLE": 20, "_PART": 7, "_BEFORE": 5, "_AFTER": 2}.items():
        monkeypatch.setattr(parts, name, value)
    monkeypatch.setattr(proofreader, "PARALLEL_FROM", 0)


@pytest.mark.parametrize("jobs", [1, 2])
def test_its_parts_give_the_findings_of_the_whole(jobs):
    document = long_file()
    [report], whole = proofreader.Proofreader().reports([document], jobs), check_document(document)
    assert len(parts.parts_of(document)) > 8
    assert report.claims == whole.claims and report.open_answers == whole.open_answers
    assert sorted(map(str, report.warnings)) == sorted(map(str, whole.warnings))


def test_one_with_a_setting_stays_whole():
    assert len(parts.parts_of(long_file("<!-- given $x > 0$ -->\n\n"))) == 1
