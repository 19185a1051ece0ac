import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml

from studycli.checker.document import check_document
from studycli.notes.loaded import load

ROOT = Path(__file__).parents[2]
CARDS = r"""> [!question] Expand the square.
> $(a+b)^2 = a^2 + 2ab + b^2$

> [!question] What is the toll of a lorry?
> $T = wd^2$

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
        ("4", "What is the toll of a lorry?"),
        ("11", "Simplify."),
    ]


def test_a_waiver_with_a_reason_excuses_a_card_and_is_counted(check):
    waived = CARDS.replace("wd^2$", "wd^2$ <!-- waive: a rule of the road -->") + "> %% waive: our own command %%\n"
    result = check(waived, "--strict", "--format", "json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["strict"], report["summary"]["waivers"]) == (0, [], 2)
    assert check(waived.replace("a rule of the road", ""), "--strict").returncode == 1


def test_strict_fails_on_a_faulty_comment_that_is_on_no_card(check):
    result = check("<!-- given nonsense -->\n\nProse.\n", "--strict")
    assert (result.returncode, result.stdout.partition(": ")[0]) == (1, "a,b.md:1")


def test_annotations_keep_notes_as_text(check):
    result = check(
        "> [!question] 100%0A::error::x\n> $T = wd^2$\n\n$$7 \\times 8\n= 54$$\n", "--strict", "--format", "github"
    )
    refuted, strict, *summary = result.stdout.splitlines()
    assert refuted.startswith(
        "::error file=a%2Cb.md,line=4,endLine=5,title=Refuted::the sides differ%0A7 \\times 8 = 54"
    )
    assert strict.startswith(
        "::error file=a%2Cb.md,line=1,endLine=1,title=Strict::nothing on it is verified%0Acard: 100%250A::error::x%0A"
    )
    assert result.returncode == 1 and not any(line.startswith("::") for line in summary)


def test_audit_lists_slips_in_a_formula_that_nothing_tests(check):
    card = "> [!question] Two facts?\n> $7 \\times 8 = 56$\n>\n> Let $T = wd^2$.\n"
    result = check(card, "--audit", "--format", "json")
    fates = {(slip["line"], slip["fate"]) for slip in json.loads(result.stdout)["audit"]}
    assert (result.returncode, fates) == (0, {(2, "noticed"), (4, "unnoticed")})
    assert check(card, "--audit").stdout.startswith("a,b.md:4: unnoticed: ")


def test_the_hook_and_the_workflow_run_commands_that_work(studycli, tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    step = yaml.safe_load((ROOT / "docs" / "workflow.yml").read_text())["jobs"]["check"]["steps"][-1]
    (tmp_path / "decks").mkdir()
    (tmp_path / "decks" / "Sums.MD").write_text("$7 \\times 8 = 54$\n")
    assert re.search(hook["files"], "decks/Sums.MD")
    assert studycli(*hook["entry"].split()[1:], "decks/Sums.MD").returncode == 1
    assert studycli(*step["run"].split()[1:]).stdout.startswith("::error file=decks/Sums.MD,line=1")


def test_a_gate_on_a_folder_without_notes_does_not_pass(studycli, tmp_path):
    (tmp_path / "empty").mkdir()
    assert studycli("check", "empty").returncode == 0
    done = studycli("check", "empty", "--strict")
    assert (done.returncode, done.stdout) == (2, "") and "nothing to check" in done.stderr


WRONG = "Q: Seven eights?\nA: $7 \\times 8 = 54$\n"
USES_MACRO = "Q: Twice three?\nA: $\\twice{3} = 6$\n"
TWICE, THRICE = (rf"\newcommand{{\twice}}[1]{{{factor} \cdot #1}}" for factor in (2, 3))


def test_a_wrong_card_in_a_linked_folder_fails(studycli, write, tmp_path):
    write("notes/a.md", "Prose."), write("shared/b.md", WRONG)
    (tmp_path / "notes/link").symlink_to("../shared")
    done = studycli("check", "notes", "--strict")
    assert (done.returncode, done.stdout.partition(": ")[0]) == (1, "notes/link/b.md:2")


def test_a_gate_does_not_pass_on_a_notebook_or_a_renamed_zip(studycli, write, tmp_path, sums):
    write("x.ipynb", "{}")
    with zipfile.ZipFile(tmp_path / "z.md", "w") as archive:
        archive.writestr("a", "b")
    done = studycli("check", "--strict", "x.ipynb", "z.md", sums)
    assert done.returncode == 2 and "notebook" in done.stderr and "zip archive" in done.stderr


def test_verdicts_do_not_depend_on_how_a_file_is_named(write, tmp_path, monkeypatch):
    write("preamble.sty", THRICE), write("notes/macros.tex", r"\twice 2 \cdot #1")
    write("notes/a/n.md", USES_MACRO), write("shared/n.md", USES_MACRO)
    (tmp_path / "notes/link").symlink_to("../shared")
    monkeypatch.chdir(tmp_path / "notes/a")
    for name in ("n.md", ".", "..", "../a/n.md", "../link", "../link/n.md", "../link/../notes/a", tmp_path / "notes"):
        claims = [claim for document in load([Path(name)]).documents for claim in check_document(document).claims]
        assert {claim.verdict.value for claim in claims} == {"verified"}, name


def test_a_macro_file_that_cannot_be_read_is_one_error(studycli, write):
    write("preamble.sty", b"% caf\xe9"), write("notes/a.md", "Prose."), write("notes/b/c.md", "Prose.")
    done = studycli("check", "notes")
    assert (done.returncode, done.stderr.count("preamble.sty:1: not UTF-8")) == (2, 1)


@pytest.mark.parametrize(
    "change", ["edit", "rm preamble.sty", "mv preamble.sty other.sty"], ids=lambda change: change.split()[0]
)
def test_the_hook_checks_the_notes_under_a_changed_macro_file(studycli, write, tmp_path, change):
    def git(command):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *command.split()], cwd=tmp_path, check=True, capture_output=True)

    def hook(**env):
        done = studycli(*entry.split()[1:], "--strict", env=env)
        return done.returncode, set(re.findall(r"(?m)^(\S+):\d+: ", done.stdout))

    entry = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]["entry"]
    page = (ROOT / "docs" / "reference" / "ci.md").read_text("utf-8")
    example = re.search(r"```yaml\n(repos:.*?)```", page, re.DOTALL)[1]
    write(".pre-commit-config.yaml", example + "exclude: old\n"), write("preamble.sty", TWICE)
    write("decks/a.md", USES_MACRO), write("decks/old.md", WRONG), write("README.md", WRONG)
    write("decks/vault/.obsidian/app.json", "{}"), write("decks/vault/b.md", WRONG)
    git("init"), git("add ."), git("commit -m one")
    assert hook() == (0, set())
    write("preamble.sty", THRICE if change == "edit" else TWICE)
    git("add ." if change == "edit" else change)
    assert hook() == (1, {"decks/a.md"})
    git("commit -m two")
    assert hook(PRE_COMMIT_FROM_REF="HEAD~", PRE_COMMIT_TO_REF="HEAD") == (1, {"decks/a.md"})


@pytest.mark.parametrize(
    "command", ["check -v --strict", "check --format github", "check --format json", "cards", "stats", "pin"]
)
def test_no_name_or_note_gives_github_a_command(studycli, write, tmp_path, command):
    names = ["a\n::error::x.md", "::error::y.md", "b\n \t::stop-commands::z.md", "c\r::error::x.md", "##[error]d.md"]
    for name in names:
        write(name, f"TARGET DECK: ##[error]D\n\n## ::error::s\n\n{WRONG}\n##[error]e $1 = 2$ $x\n")
    done = studycli(*command.split(), *names, "gone\n::error::x.md")
    lines = [line for line in (done.stdout + done.stderr).splitlines() if not line.startswith("::error file=")]
    assert done.returncode == 2 and not [line for line in lines if line.lstrip().startswith("::") or "##[" in line]
    if "json" in command:
        assert {claim["file"] for claim in json.loads(done.stdout)["claims"]} == set(names)


@pytest.mark.parametrize(
    ("errors", "notices", "more"),
    [(10, 10, None), (25, 0, "15 more errors"), (11, 10, "1 more error and 1 more notice")],
)
def test_findings_past_githubs_limit_are_counted_and_listed(check, errors, notices, more):
    text = "$7 \\times 8 = 54$\n\n" * errors + "$\\binom{103}{3} \\approx 170000$\n\n" * notices
    lines = check(text, "--format", "github").stdout.splitlines()
    levels = [line[2:].split()[0] for line in lines if line.startswith("::")]
    assert (levels.count("error"), levels.count("notice")) == (10, notices or 1)
    counted = [line.split("::")[2].partition(" than")[0] for line in lines if "title=More" in line]
    assert counted == ([more] if more else [])
    assert sum(line.startswith("a,b.md:") for line in lines) == (errors + notices if more else 0)
