from pathlib import Path

import pytest

from studycli.deck import note_id
from studycli.notes.loaded import load

CARD = "> [!question] Half of 8?\n> 4\n"


def test_ids_never_change():
    assert note_id("Maths::Sums", "What is seven eights?") == "dc665dafa596ae7f"
    assert note_id("Maths::Sums", "What is seven eights?", 1) == "24bcb152339e1c22"


def test_an_id_ignores_spacing_and_composition_but_not_case_or_deck():
    assert note_id("D", "caf\u00e9  au\nlait") == note_id("D", "cafe\u0301 au lait")
    assert len({note_id("D", "$X$"), note_id("D", "$x$"), note_id("E", "$x$")}) == 3


def test_a_repeated_question_gets_its_own_id_and_a_warning(read):
    loaded = read(f"{CARD}\n{CARD}")
    assert [card.note for card in loaded.cards] == [note_id("notes", "Half of 8?", repeat) for repeat in (0, 1)]
    assert list(map(str, loaded.warnings)) == ["notes.md:4: the same question as at notes.md:1"]


@pytest.mark.parametrize(
    ("head", "deck", "tags"),
    [
        ("", "notes", ()),
        ("---\ndeck: A::B\ntags: [x, y/z]\n---", "A::B", ("x", "y/z")),
        ("---\nDeck: 2024\ntags:\n  - '#x'\n---", "2024", ("x",)),
        ('+++\ndeck = "A"\ntags = ["x"]\n+++', "A", ("x",)),
        ("TARGET DECK: A :: B", "A::B", ()),
        ("TARGET DECK\nA\n\nFILE TAGS: #x, y", "A", ("x", "y")),
        ("FILE TAGS:", "notes", ()),
        ("TARGET DECK:\n\n## Halves", "notes", ()),
        ("```\nTARGET DECK: A\n```", "notes", ()),
    ],
)
def test_decks_and_tags(read, head, deck, tags):
    assert [(card.deck, card.tags) for card in read(f"{head}\n\n{CARD}").cards] == [(deck, tags)]


def test_decks_and_sections_hold_until_the_next(read):
    text = f"TARGET DECK: A\n# One\n{CARD}> # Quoted\n\nTARGET DECK: B\n{CARD}\n## Two $x$\nTARGET DECK: C\n{CARD}"
    assert [(card.deck, card.section) for card in read(text).cards] == [("A", "One"), ("B", "One"), ("C", "Two $x$")]


def test_broken_front_matter_is_reported_and_the_cards_are_kept(read):
    loaded = read(f"---\ndeck: [A\n---\n{CARD}")
    assert [card.deck for card in loaded.cards] == ["notes"]
    assert str(loaded.warnings[0]).startswith("notes.md:1: the front matter is ignored")


def write(path, text=CARD):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_a_folder_is_searched_and_each_file_read_once(tmp_path):
    for name in ("a.MD", "sub/b.markdown", "c.txt", "d.org", ".trash/e.md"):
        write(tmp_path / name)
    assert [card.deck for card in load([tmp_path, tmp_path / "c.txt"]).cards] == ["a", "c", "b"]


def test_in_a_vault_the_deck_is_the_folder_from_anywhere(tmp_path, monkeypatch):
    (tmp_path / ".obsidian").mkdir()
    monkeypatch.chdir(write(tmp_path / "Year 1" / "Algebra" / "a.md").parent)
    (near,), (far,) = load([Path("a.md")]).cards, load([tmp_path]).cards
    assert (near.deck, near.id) == ("Year 1::Algebra", far.id)


def test_a_file_saved_on_windows_reads_the_same(sums):
    before = load([sums]).cards
    sums.write_bytes(sums.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert load([sums]).cards == before


@pytest.mark.parametrize(
    ("content", "message"),
    [("a\ncafé".encode("latin-1"), "bad.md:2: not UTF-8"), ("a".encode("utf-16-le"), "bad.md: holds NUL bytes")],
)
def test_an_unreadable_file_does_not_stop_the_others(sums, content, message):
    sums.with_name("bad.md").write_bytes(content)
    loaded = load([sums.parent])
    assert len(loaded.cards) == 2
    assert [message in error for error in loaded.errors] == [True]
