import re
import subprocess
import sys
from pathlib import Path

from checking import findings

ROOT = Path(__file__).parent.parent


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_readme_shows_real_output(tmp_path):
    notes, shown = block("README.md", "console").removeprefix("$ cat notes.md\n").split("$ studycli check notes.md\n")
    (tmp_path / "notes.md").write_text(notes, "utf-8")
    command = [sys.executable, "-m", "studycli", "check", "notes.md"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, done.stdout) == (1, shown)


def test_the_waiver_example_waives_a_refuted_claim():
    example = block("docs/checking.md", "markdown")
    assert [finding.waiver for finding in findings(example)] == ["cancelling digits is the point of this card"]
    assert [finding.verdict for finding in findings(example.replace("waive", "note"))] == ["refuted"]


def test_the_example_of_givens_is_verified_and_turns_on_its_cards():
    example = block("docs/givens.md", "markdown")
    assert [finding.verdict for finding in findings(example)] == ["verified", "stated", "verified", "stated"]
    assert sum(finding.is_refuted for finding in findings(example.replace("^{-1}", "").replace("(-", "("))) == 2
