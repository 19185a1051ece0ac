"""`check --watch` and `check --fix`, on a real pseudo-terminal."""

import json
import subprocess

import pytest
from terminal import Terminal

SAVED = (
    "\ufeff# Sums  \r\n\r\nQ: Expand $(a+b)^2$.\r\nA: $(a+b)^2 = a^2 - 2ab + b^2$\u00a0\r\n\r\n"
    "Q: Expand $(x+1)^2$.\r\nA: $(x+1)^2 = x^2 - 2x + 1$"
)


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    terminals = []

    def start(*arguments, until):
        terminals.append(Terminal(["check", *arguments], 100, {}))
        terminals[-1].press("", until=until)
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.child.close(force=True)


@pytest.mark.parametrize("path", ["notes", "notes/a.md"])
def test_the_findings_are_shown_anew_however_a_file_is_saved(start, write, tmp_path, path):
    write("notes/a.md", "$1 + 1 = 3$")
    terminal = start("--watch", path, until="Watching")
    assert "1 refuted" in terminal.text
    write("notes/a.md", "$1 + 1 = 2$")
    terminal.press("", until="1 verified, 0 refuted")
    write("notes/.a.md.swp", "$1 + 1 = 2$ and $\\two = 1 + 1$")
    (tmp_path / "notes/.a.md.swp").replace(tmp_path / "notes/a.md")
    terminal.press("", until="unknown command")
    write("preamble.sty", "\\newcommand{\\two}{2}")
    terminal.press("", until="2 verified")
    write("studycli.toml", "oops = 1")
    terminal.press("", until="there is no key")
    (tmp_path / "studycli.toml").unlink()
    (tmp_path / "notes/a.md").unlink()
    write("notes/new/b.md" if path == "notes" else path, "$2 + 2 = 5$, $3 + 3 = 7$")
    terminal.press("", until="2 refuted")
    (tmp_path / "notes").rename(tmp_path / "old")
    write("notes/a.md", "$2 + 2 = 4$, $3 + 3 = 6$, $4 + 4 = 8$")
    terminal.press("", until="3 verified")
    terminal.press("", until="Watching")
    write("notes/a.md", "$2 + 2 = 5$, $3 + 3 = 7$, $4 + 4 = 9$")
    terminal.press("", until="3 refuted")
    terminal.press("", until="Watching")
    terminal.child.sendintr()
    assert terminal.exit_code() == 0


def test_an_accepted_repair_changes_no_other_byte(start, write, tmp_path):
    write("a.md", SAVED)
    terminal = start("--fix", "a.md", until="y apply")
    assert "+ A: $(a+b)^2 = a^2 + 2ab + b^2$" in terminal.text
    terminal.press("n", until="+ A: $(x+1)^2")
    terminal.press("y", until="1 of 2 cards verified")
    assert terminal.exit_code() == 1
    assert (tmp_path / "a.md").read_bytes() == SAVED.replace("- 2x", "+ 2x").encode()


def test_a_file_that_changed_meanwhile_is_left(start, write, tmp_path):
    write("a.md", SAVED)
    terminal = start("--fix", "a.md", until="y apply")
    write("a.md", f"{SAVED}\r\n")
    terminal.press("y", until="it has changed since it was read")
    terminal.press("q", until="made 0 repairs")
    assert (tmp_path / "a.md").read_bytes() == f"{SAVED}\r\n".encode()


def test_a_repair_of_the_question_keeps_the_history(start, studycli, write):
    def ids():
        return [each["id"] for each in json.loads(studycli("cards", "a.md", "--format", "json").stdout)["cards"]]

    write("a.md", "Q: Name the rule that gives $\\frac{d}{dx} x^3 = 2x^2$.\nA: P\n")
    studycli("quiz", "a.md", input="\n3\nq\n")
    before = ids()
    terminal = start("--fix", "a.md", until="y apply")
    terminal.press("y", until="made 1 repair")
    assert terminal.exit_code() == 0 and ids() == before
    assert (
        json.loads(studycli("cards", "a.md", "--format", "json", "--db", "none.db").stdout)["cards"][0]["id"]
        != before[0]
    )


def test_without_a_terminal_only_a_diff_is_printed_and_it_applies(studycli, write, tmp_path):
    write("my notes.md", SAVED)
    with (tmp_path / "repairs.diff").open("wb") as file:
        run = studycli("check", "--fix", str(tmp_path / "my notes.md"), input="y\ny\n", stdout=file)
    assert run.returncode == 1 and "2 repairs" in run.stderr
    assert (tmp_path / "my notes.md").read_bytes() == SAVED.encode()
    subprocess.run(["git", "apply", "-p0", "--whitespace=nowarn", "repairs.diff"], cwd=tmp_path, check=True)
    assert (tmp_path / "my notes.md").read_bytes() == SAVED.replace("- 2", "+ 2").encode()
