import json
import os
import re
import sys
from pathlib import Path

import pytest
from dialect_examples import EXAMPLES

from studycli.notes.loaded import load
from studycli.notes.pinning import pin
from studycli.source import StudyError

PIN = re.compile(rb"(?: ?|(?:\r\n|\r|\n)(?:> )*)(?:<!--studycli \w+-->|%%studycli \w+%%)")


@pytest.fixture
def note(tmp_path):
    def note(text):
        (tmp_path / "n.md").write_bytes(text.encode())
        return tmp_path / "n.md"

    return note


def pin_file(path):
    return pin(load([path]).documents[0])


def cards(path):
    return [(card.id, card.front, card.back, card.tags, card.schedule) for card in load([path]).cards]


@pytest.mark.parametrize("text", [text for text, expected in EXAMPLES.values() if expected], ids=lambda text: "")
def test_pinning_adds_ids_and_nothing_else(note, text):
    endings = iter(["\r\n", "\n"] * len(text))
    path = note("\ufeff" + re.sub("\n", lambda _: next(endings), text))
    saved, before = path.read_bytes(), cards(path)
    pin_file(path)
    assert all(each.id_is_written for each in load([path]).notes)
    assert (PIN.sub(b"", path.read_bytes()), cards(path), pin_file(path)) == (saved, before, 0)


@pytest.mark.parametrize(
    "pinned",
    [
        "START\nBasic\nq\nBack: a <!--@-->\nTags: t\nEND",
        "START\nVocab\nWord: q\nMeaning: a\nUse: b <!--@-->\nEND",
        "STARTI [Basic] q Back: a <!--@--> Tags: t ENDI",
        "#flashcards\nq::a %%@%% ^abc123\n<!--SR:!2031-01-05,4,270-->",
        "#flashcards\nq\n?\n| a |\n|---|\n| b %%@%% |",
        "> [!question] q\r\n> ```\r\n> a\r\n> ```\r\n> <!--@-->\r\n",
        "Q: q\nA: $$\na\n$$  \n<!--@-->\n",
        "Q: q\nA: a <!--@-->\u00a0 \n",
    ],
)
def test_the_id_goes_where_the_plugin_tolerates_it(note, pinned):
    path = note(PIN.sub(b"", pinned.replace("@", "studycli x").encode()).decode())
    pin_file(path)
    assert path.read_bytes().decode() == pinned.replace("@", f"studycli {load([path]).notes[0].id}")


def test_a_copy_gets_its_own_id(note):
    path = note("Q: q\nA: a <!--studycli abc-->\n\nQ: r\nA: b <!--studycli abc-->")
    before = cards(path)
    assert (pin_file(path), cards(path), load([path]).warnings) == (1, before, [])


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")
def test_links_and_permissions_are_kept(note, tmp_path):
    path, link = note("Q: q\nA: a"), tmp_path / "link.md"
    path.chmod(0o640)
    link.symlink_to(path)
    assert pin_file(link) == 1
    assert (link.is_symlink(), path.stat().st_mode & 0o777, len(list(tmp_path.iterdir()))) == (True, 0o640, 2)


@pytest.mark.parametrize(
    ("meanwhile", "reason"),
    [
        (lambda path: path.write_text("Q: q\nA: b"), "has changed"),
        (lambda path: path.chmod(0o444), "read-only"),
        (lambda path: os.link(path, path.with_name("other")), "hard links"),
        (lambda path: path.with_name("hashcards.db").touch(), "hashcards"),
    ],
)
def test_a_refusal_leaves_the_file_alone(note, meanwhile, reason):
    path = note("Q: q\nA: a")
    (document,) = load([path]).documents
    meanwhile(path)
    saved = path.read_bytes()
    with pytest.raises(StudyError, match=reason):
        pin(document)
    assert path.read_bytes() == saved


def test_an_id_that_would_close_a_comment_is_refused(note):
    with pytest.raises(StudyError, match=r"n\.md:1: not pinned"):
        pin_file(note("Q: q\nA: a <!-- b"))


def test_a_pinned_card_keeps_its_id_through_any_edit(note, studycli):
    def listed():
        return [card["id"] for card in json.loads(studycli("cards", ".", "--format", "json").stdout)["cards"]]

    path = note("Q: Half of 8?\nA: 4\n")
    before, done = listed(), studycli("pin", "n.md")
    assert (done.returncode, done.stdout) == (0, "n.md: 1 id\nWrote 1 id.\n")
    path.rename(path.with_name("other.md")).write_text(f"Q: A third of 9?\nA: 3 <!--studycli {before[0][:-2]}-->")
    assert listed() == before


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the data folder is the real one")
def test_the_cards_of_someone_who_uses_repeater_are_not_pinned(note):
    (folder := Path(os.environ["XDG_DATA_HOME"], "repeater")).mkdir(parents=True)
    (folder / "cards.db").touch()
    with pytest.raises(StudyError, match="repeater"):
        pin(load([note("Q: q\nA: a")]).documents[0])
