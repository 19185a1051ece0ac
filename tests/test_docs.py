import os
import re
import shlex
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import typer
import yaml
from anki.collection import Collection
from checking import findings
from decks_in_anki import add, saved

from studycli.cli import EXAMPLES, app
from studycli.latex import expansion, parser, tokens
from studycli.latex.typed import answer, translation
from studycli.maths import terms
from studycli.maths.numbers import arithmetic, budget, calculus, linear
from studycli.maths.operators import distributions, sums
from studycli.maths.subjects import sets
from studycli.maths.worlds import plain, world
from studycli.prose.text import MAX_SENTENCE

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "docs" / "reference"
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_readme_shows_real_output(tmp_path):
    shown = block("README.md", "console").removeprefix("$ studycli check my-deck.apkg\n")
    with closing(Collection(str(tmp_path / "collection.anki2"))) as collection:
        back = r"\(\frac{d}{dx} x^2 e^{-x} = (2x + x^2) e^{-x}\)"
        note = add(collection, "Basic", r"Differentiate \(x^2 e^{-x}\).", back, deck="Calculus")
        saved(collection, tmp_path / "my-deck.apkg")
    shown = re.sub(r"nid:\d+", f"nid:{note.id}", shown)
    command = [sys.executable, "-m", "studycli", "check", "my-deck.apkg"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, done.stdout) == (1, shown)


def test_the_guide_shows_real_output(studycli, tmp_path):
    (tmp_path / "notes.md").write_text(block("docs/guide.md", "markdown"), "utf-8")
    done = studycli("check", "notes.md")
    assert (done.returncode, f"$ studycli check notes.md\n{done.stdout}") == (1, block("docs/guide.md", "console"))


def test_the_waiver_example_waives_a_refuted_claim():
    example = block("docs/reference/checking.md", "markdown")
    assert [finding.waiver for finding in findings(example)] == ["cancelling digits is the point of this card"]
    assert [finding.verdict for finding in findings(example.replace("waive", "note"))] == ["refuted"]


def test_the_example_of_givens_is_verified_and_turns_on_its_cards():
    example = block("docs/reference/givens.md", "markdown")
    assert [finding.verdict for finding in findings(example)] == ["verified", "stated", "verified", "stated"]
    assert sum(finding.is_refuted for finding in findings(example.replace("^{-1}", "").replace("(-", "("))) == 2


@pytest.mark.parametrize("example", [example for examples in EXAMPLES.values() for example in examples])
def test_an_example_in_the_help_runs(studycli, tmp_path, example):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "Maths.md").write_text("Q: Expand $(a+b)^2$.\nA: $(a+b)^2 = a^2 + 2ab + b^2$\n")
    (tmp_path / "lecture.md").write_text(
        "# Groups\n\nA group whose operation commutes is called **abelian**: $ab = ba$.\n"
    )
    assert studycli(*shlex.split(example)).returncode == 0


def test_the_help_shows_examples_and_the_manual_names_every_option(studycli):
    manual = (REFERENCE / "cli.md").read_text("utf-8")
    for name, command in typer.main.get_command(app).commands.items():
        assert f"`studycli {name} " in manual and f"studycli {name} " in command.epilog
        options = {option for parameter in command.params for option in parameter.opts if option.startswith("-")}
        assert not {option for option in options if not re.search(rf"`{option}[ `]", manual)}
    assert "studycli quiz notes --mode type" in studycli("quiz", "--help").stdout


@pytest.mark.parametrize(
    "usage", ["check [OPTIONS] PATH...", "draft [OPTIONS] FILE", "compare [OPTIONS] EXPECTED TYPED"]
)
def test_the_help_names_values_and_not_their_types(studycli, usage):
    shown = studycli(usage.split()[0], "--help").stdout
    assert shown.splitlines()[0].endswith(usage) and not re.search(r"<(bool|str|list|[Pp]ath)", shown)


def without_fences(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them. A heading within an example is none."""
    titles = re.findall(r"(?m)^#+ (.*)", without_fences(page))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_and_anchor_resolves(page):
    prose = re.sub(r"(`+).+?\1", "", without_fences(page))
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / file for file in re.findall(r"\]\(([^)#]+)", without_fences(ROOT / "README.md"))}
    assert set((ROOT / "docs").rglob("*.md")) - linked == set()


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("typed", "offered"), [("studycli c", ["check", "cards", "compare"]), ("studycli cards --dialect c", ["callout"])]
)
def test_the_shell_completes_commands_and_values(shell, typed, offered):
    words = {"_STUDYCLI_COMPLETE": f"complete_{shell}", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    words |= {"_TYPER_COMPLETE_ARGS": typed, "_TYPER_COMPLETE_FISH_ACTION": "get-args"}
    program = "from studycli.cli import app; app(prog_name='studycli')"
    done = subprocess.run([sys.executable, "-c", program], env=os.environ | words, capture_output=True, text=True)
    assert re.findall(r'(?m)(?:^|\(")"?(c\w+)', done.stdout) == offered


DOCUMENTED = {
    "Characters in a formula": tokens.MAX_FORMULA_LENGTH,
    "Levels of brackets, braces": tokens.MAX_NESTING,
    "Levels of operations": parser.MAX_DEPTH,
    "Factors read": parser.MAX_FACTORS,
    "Digits in a written": parser.MAX_DIGITS,
    "Tokens": expansion.MAX_EXPANSION,
    "Characters in a macro": expansion.MAX_DEFINITION_LENGTH,
    "Parts of a side": terms.MAX_NODES,
    "Digits in a computed": arithmetic.MAX_DIGITS,
    "Digits before": arithmetic.MAX_ARGUMENT_DIGITS,
    "Terms": sums.MAX_TERMS,
    "Rows": budget.MAX_LENGTH,
    "Power": linear.MAX_POWER,
    "Order": calculus.MAX_ORDER,
    "Imaginary": arithmetic.MAX_ZETA_HEIGHT,
    "Unknown sets": sets.MAX_UNKNOWNS,
    "Values of a discrete": distributions.MAX_NODES,
    "Steps for one": world.WORK_PER_READING,
    "Further": plain.BONUS,
    "Steps to confirm": plain.CONFIRMATION_WORK,
    "Steps to look": plain.PLAIN.repair_work,
    "Words": MAX_SENTENCE,
    "Characters in an answer": translation.MAX_LENGTH,
    "Levels of brackets and scripts": translation.MAX_DEPTH,
    "Relations": answer.MAX_PARTS,
    "Formulas": 2 * answer.MAX_PARTS,
    "Signs": answer.MAX_SIGNS,
}


def test_the_documented_limits_are_the_code_s():
    page = (REFERENCE / "limits.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+) \| ([\d,]+) \|$", page, re.MULTILINE)
    for (what, value), (start, limit) in zip(rows, DOCUMENTED.items(), strict=True):
        assert (what[: len(start)], value) == (start, f"{limit:,}")


def test_the_pre_commit_example_takes_only_notes_in_its_folder():
    example = re.search(r"```yaml\n(repos:.*?)```", (REFERENCE / "ci.md").read_text("utf-8"), re.DOTALL)[1]
    pattern = yaml.safe_load(example)["repos"][0]["hooks"][0]["files"]
    names = ["decks/a.md", "decks/b/C.TXT", "decks/plot.png", "decks/a.md.bak", "README.md"]
    assert [name for name in names if re.search(pattern, name)] == names[:2]
