"""`studycli.toml`."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest

from studycli.cli.workspace import Workspace
from studycli.config import Configs
from studycli.source import StudyError

WRONG = "Q: Seven eights?\nA: $7 \\cdot 8 = 54$\n"


def summary(run):
    return json.loads(run.stdout)["summary"]


def test_the_nearest_file_above_each_note_excludes_and_ignores(studycli, write):
    write("studycli.toml", '\ufeffexclude = ["drafts/", "*.old.md"]\r\n')
    write("bio/studycli.toml", 'ignore = ["arithmetic"]')
    for name in ("maths/a.md", "maths/drafts/b.md", "maths/a.old.md", "bio/deep/c.old.md"):
        write(name, WRONG)
    for paths in (["."], ["maths", "bio/deep"]):
        found = summary(studycli("check", *paths, "--format", "json"))
        assert (found["files"], found["refuted"], found["waived"]) == (2, 1, 1)
    assert summary(studycli("check", ".", "--format", "json", "--no-config"))["refuted"] == 4
    assert studycli("check", "maths/drafts/b.md").returncode == 1
    assert studycli("check", "bio").returncode == 0
    assert studycli("check", "bio", "--ignore", "rounded").returncode == 1


def test_references_are_found_from_the_file(studycli, write):
    write("course/studycli.toml", 'against = ["book"]')
    write("course/book/wakes.md", "The wake drag is\n$$D = \\frac{c u^2}{w + 3 h}$$\n")
    write("course/cards.md", "Q: What is the wake drag?\nA: $D = \\frac{c u^2}{w + 3 h}$\n")
    [claim] = json.loads(studycli("check", "course/cards.md", "--format", "json").stdout)["claims"]
    assert (claim["verdict"], claim["reference"]["file"]) == ("verified", "course/book/wakes.md")


def test_options_win_over_it_and_it_over_the_defaults(studycli, write, tmp_path):
    day = date.today() + timedelta(days=200)
    write("studycli.toml", f"new-per-day = 1\nretention = 0.8\nexam = {day}")
    write("cards.md", "".join(f"Q: Card {number}?\nA: Yes.\n\n" for number in range(3)))
    assert "0/1 done" in studycli("quiz", "cards.md").stdout
    assert "0/2 done" in studycli("quiz", "cards.md", "--new-per-day", 2).stdout
    workspace = Workspace([tmp_path / "cards.md"])
    assert [workspace.setting(key, None) for key in ("retention", "reviews-per-day")] == [0.8, 200]
    assert (workspace.exam_day(None), workspace.exam_day(str(day + timedelta(1)))) == (day, day + timedelta(1))


def test_an_exam_that_is_over_is_no_error(write, tmp_path, capsys):
    write("studycli.toml", '\nexam = "2020-01-01"')
    assert (
        Workspace([tmp_path]).exam_day(None) is None and "studycli.toml:2: this exam is over" in capsys.readouterr().err
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("new_per_day = 3", "did you mean `new-per-day`"),
        ('model = "small"', "there is no key `model`"),
        ('editor = "sh"', "there is no key `editor`"),
        ("[quiz]", "there is no key `quiz`"),
        ("retention = 90", "from 0.7 to 0.99"),
        ("new-per-day = true", "whole number"),
        ('exam = "2030-13-01"', "must be a date"),
        ('exclude = "drafts"', "a list of patterns"),
        ("exam = ", "not valid TOML"),
        ('ignore = ["nonsense"]', "no finding has the code `nonsense`"),
        ('against = ["../secrets"]', "not within"),
        ('against = ["link"]', "not within"),
        ('against = ["/etc/passwd"]', "not within"),
        ("against = ['\\\\localhost\\share']", "not within"),
    ],
)
def test_a_fault_is_an_error_with_its_line(write, tmp_path, monkeypatch, line, cause):
    write("deck/studycli.toml", f"# Mine\nreviews-per-day = 5\n{line}\n")
    (tmp_path / "deck" / "link").symlink_to(tmp_path)
    monkeypatch.chdir(tmp_path / "deck")
    with pytest.raises(StudyError, match=f"^studycli.toml:3: .*{cause}"):
        Workspace([Path()]).proofreader([])


def test_without_a_file_nothing_is_excluded(tmp_path):
    assert not Configs().excludes(tmp_path / "a.md")


def test_an_exclusion_that_leaves_nothing_is_named(studycli, write):
    write("studycli.toml", 'exclude = ["./drafts"]')
    write("drafts/a.md", "$1 + 1 = 3$")
    assert "studycli.toml:1: what this excludes" in studycli("check", "drafts").stderr


@pytest.mark.parametrize("line", ["exclude = ['sub\\old']", "against = ['nowhere']", "exam = 9999-12-31"])
def test_a_value_that_cannot_work_is_an_error_at_its_line(studycli, write, line):
    write("studycli.toml", f"# Mine\n{line}")
    write("a.md", "Q: Sum?\nA: $1 + 1 = 2$")
    run = studycli("quiz", ".", input="")
    assert run.returncode == 2 and "studycli.toml:2" in run.stderr
