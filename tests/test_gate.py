import json
import re
from pathlib import Path

import pytest
import yaml

from studycli.check.document import check_document
from studycli.check.strict import shortfalls
from studycli.notes.library import load
from studycli.notes.regions import Kind
from studycli.notes.scan import scan

ROOT = Path(__file__).parent.parent
CARDS = r"""> [!question] Expand the square.
> $(a+b)^2 = a^2 + 2ab + b^2$

> [!question] What is the energy of a mass?
> $E = mc^2$

> [!question] What does $c$ stand for?
> The speed of light.

> [!question] Simplify.
> $\wibble{x} = x$ and $1 + 1 = 2$
"""


@pytest.fixture
def check(studycli, tmp_path):
    def check(text, *options):
        (tmp_path / "a,b.md").write_text(text, "utf-8")
        return studycli("check", "a,b.md", *options)

    return check


def test_strict_names_each_card_that_is_untested_or_undecided(check):
    assert check(CARDS).returncode == 0
    result = check(CARDS, "--strict")
    assert result.returncode == 1
    assert re.findall(r":(\d+): strict: .*\n +card: (.*)", result.stdout) == [
        ("4", "What is the energy of a mass?"),
        ("11", "Simplify."),
    ]


def test_a_waiver_with_a_reason_excuses_a_card_and_is_counted(check):
    waived = CARDS.replace("mc^2$", "mc^2$ <!-- waive: a law of physics -->") + "> %% waive: our own command %%\n"
    result = check(waived, "--strict", "--format", "json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["strict"], report["summary"]["waivers"]) == (0, [], 2)
    assert check(waived.replace("a law of physics", ""), "--strict").returncode == 1


def test_strict_fails_on_a_faulty_comment_that_is_on_no_card(check):
    result = check("<!-- given nonsense -->\n\nProse.\n", "--strict")
    assert (result.returncode, result.stdout.partition(": ")[0]) == (1, "a,b.md:1")


def test_annotations_keep_notes_as_text(check):
    result = check(
        "> [!question] 100%0A::error::x\n> $E = mc^2$\n\n$$7 \\times 8\n= 54$$\n", "--strict", "--format", "github"
    )
    refuted, strict, *summary = result.stdout.splitlines()
    assert refuted.startswith(
        "::error file=a%2Cb.md,line=4,endLine=5,title=Refuted::the sides differ%0A7 \\times 8 = 54"
    )
    assert (
        strict
        == "::error file=a%2Cb.md,line=1,endLine=1,title=Strict::nothing on it is verified%0Acard: 100%250A::error::x"
    )
    assert result.returncode == 1 and not any(line.startswith("::") for line in summary)


def test_audit_lists_slips_in_a_formula_that_nothing_tests(check):
    card = "> [!question] Two facts?\n> $7 \\times 8 = 56$\n>\n> $E = mc^2$\n"
    result = check(card, "--audit", "--format", "json")
    fates = {(slip["line"], slip["fate"]) for slip in json.loads(result.stdout)["audit"]}
    assert (result.returncode, fates) == (0, {(2, "noticed"), (4, "unnoticed")})
    assert check(card, "--audit").stdout.startswith("a,b.md:4: unnoticed: ")


@pytest.mark.parametrize("deck", sorted((ROOT / "decks").glob("*.md")), ids=lambda path: path.stem)
def test_a_deck_passes_with_no_waiver_and_no_comment_that_copies_a_formula(deck):
    (document,) = load([deck]).documents
    report = check_document(document)
    assert not report.warnings and not shortfalls([document], report.claims)
    assert {claim.finding.verdict.value for claim in report.claims} == {"verified", "stated"}
    text, regions = document.scan.text, document.scan.regions
    comments = [region.inner.of(text) for region in regions if region.kind is Kind.COMMENT]
    hidden = {formula.inner.of(comment) for comment in comments for formula in scan(comment).regions}
    tested = {claim.latex for claim in report.claims if claim.kind == "link" and claim.finding.verdict == "verified"}
    assert hidden.isdisjoint(tested) and not any("restated" in claim.finding.reason for claim in report.claims)


def test_the_hook_and_the_workflow_run_commands_that_work(studycli, tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    step = yaml.safe_load((ROOT / "docs" / "workflow.yml").read_text())["jobs"]["check"]["steps"][-1]
    (tmp_path / "decks").mkdir()
    (tmp_path / "decks" / "Sums.MD").write_text("$7 \\times 8 = 54$\n")
    assert re.search(hook["files"], "decks/Sums.MD")
    assert studycli(*hook["entry"].split()[1:], "decks/Sums.MD").returncode == 1
    assert studycli(*step["run"].split()[1:]).stdout.startswith("::error file=decks/Sums.MD,line=1")


def test_the_pre_commit_example_takes_only_notes_in_its_folder():
    example = re.search(r"```yaml\n(repos:.*?)```", (ROOT / "docs" / "ci.md").read_text("utf-8"), re.DOTALL)[1]
    pattern = yaml.safe_load(example)["repos"][0]["hooks"][0]["files"]
    names = ["decks/a.md", "decks/b/C.TXT", "decks/plot.png", "decks/a.md.bak", "README.md"]
    assert [name for name in names if re.search(pattern, name)] == names[:2]


def test_a_gate_on_a_folder_without_notes_does_not_pass(studycli, tmp_path):
    (tmp_path / "empty").mkdir()
    assert studycli("check", "empty").returncode == 0
    done = studycli("check", "empty", "--strict")
    assert (done.returncode, done.stdout) == (2, "") and "nothing to check" in done.stderr
