"""What the vault around a note brings: the plugins' settings, media and macros."""

import json

import pytest

from studycli.notes import pinning
from studycli.notes.dialects import patterns
from studycli.notes.loaded import load

BLOCKS, SPACED = "obsidian-to-anki-plugin", "obsidian-spaced-repetition"
LINES = r"((?:\n(?!<!--).+)+)"


@pytest.fixture
def vault(tmp_path):
    def write(name, text=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    def vault(text, plugin=BLOCKS, name="n.md", fields=None, **settings):
        write(f".obsidian/plugins/{plugin}/data.json", json.dumps({"settings": settings, "fields_dict": fields}))
        return load([write(name, text)])

    vault.write = write
    return vault


def sides(loaded):
    assert loaded.warnings == []
    return [(card.front, card.back) for card in loaded.cards]


@pytest.mark.parametrize(("begin", "end"), [("%%ANKI", "END%%"), ("<!--card", "-->"), ("```anki", "```"), ("@@", "@@")])
def test_markers_may_look_like_comments_or_code(vault, begin, end):
    card = f"{begin}\nBasic\nq$x$\nBack: a %% aside %%\n<!--ID: 17-->\n{end} \n\n"
    syntax = {"Begin Note": begin, "End Note": end, "Target Deck Line": "TARGET_DECK:"}
    loaded = vault(f"TARGET_DECK: D\n\n{card}%% note %%\n{card.replace('17', '18')}", Syntax=syntax)
    assert sides(loaded) == [("q$x$", "a")] * 2
    assert [(note.deck, note.id) for note in loaded.notes] == [("D", "17"), ("D", "18")]


def test_fields_are_those_of_the_note_type(vault):
    text = "START\nProof\nClaim: q\nHint: not a field\nWhy it holds: a\nBook: p. 3\nEND"
    (note,) = vault(text, fields={"Proof": ["Claim", "Link", "Why it holds", "Book"]}).notes
    assert (note.front, note.back, note.fields) == ("q\nHint: not a field", "a", (("Book", "p. 3"),))


def test_folder_decks_and_tags(vault):
    settings = {"FOLDER_DECKS": {"数学": "M", "数学/b": ""}, "FOLDER_TAGS": {"数学": "x", "数学/b": "y"}}
    text = "START\nBasic\nq #z\nBack: a\nEND"
    (card,) = vault(text, name="数学/b/n.md", Defaults={"Add Obsidian Tags": True}, **settings).cards
    assert (card.deck, card.tags, card.front) == ("M", ("y", "x", "z"), "q")


@pytest.mark.parametrize(
    ("note_type", "pattern", "text", "expected"),
    [
        ("Basic", rf"((?:[^\n][\n]?)+) #fc\n*{LINES}", "q\nr #fc  \n\na\n<!--ID: 17-->\ns", [("q\nr", "a")]),
        ("Basic", rf"^(.+) #!{LINES}", "q #!\na\n<!-- given\n\n$x$ -->\nb\n<!-- stop -->\nc", [("q", "a\nb")]),
        ("Basic", rf"^#+ (.+)\n*{LINES}", "## q\n\n$$\na\n\nb\n$$\nTags: t", [("q", "$$\na\n\nb\n$$")]),
        ("Basic", rf"((?:.+\n)+)-{{3,}}{LINES}", "---\nx: y\n---\n\nq\n--- \na", [("q", "a")]),
        ("Basic", r"\|([^\n|]+)\|\n\|[^\n|]+\|\n\|([^\n|]+)\|\n?", "| q |\n|---|\n| a |\n", [("q", "a")]),
        ("Basic (reversed)", r"^(?<q>.+)=>([^]+?)$", "q=>a Tags: t\n`b=>c` $d=>e$", [("q", "a"), ("a", "q")]),
        ("Cloze", r"((?:.+\n)*.*{.*)", "a {b}\n\n$\\frac{1}{2}$\n\nonly {", [("a [...]", "a b")]),
    ],
)
def test_patterns_give_cards_that_can_be_pinned(vault, tmp_path, note_type, pattern, text, expected):
    loaded = vault(text, CUSTOM_REGEXPS={note_type: pattern})
    assert sides(loaded) == expected
    pinning.pin(loaded.documents[0])
    pinned = load([tmp_path])
    assert sides(pinned) == expected
    assert [(note.id, True) for note in loaded.notes] == [(note.id, note.id_is_written) for note in pinned.notes]


def test_patterns_hold_only_where_the_plugin_scans(vault):
    settings = {"CUSTOM_REGEXPS": {"Basic": "(q)-(a)"}, "Defaults": {"Scan Directory": "in"}}
    names = ("in/n.md", "out/n.md", "in/n.draft.md")
    counts = [len(vault("q-a", name=name, IGNORED_FILE_GLOBS=["**/*.draft.md"], **settings).cards) for name in names]
    assert counts == [1, 0, 0]


@pytest.mark.parametrize(
    ("pattern", "fault"), [("(", "cannot be used"), ("(a{9999}){9999}", "cannot be used"), ("(a|aa)+$", "too long")]
)
def test_a_bad_pattern_is_reported_and_other_cards_are_read(vault, monkeypatch, pattern, fault):
    monkeypatch.setattr(patterns, "TIME_LIMIT_SECONDS", 0.01)
    loaded = vault("a" * 80 + "!\n\nQ: q\nA: b", CUSTOM_REGEXPS={"Basic": pattern})
    assert (len(loaded.cards), [fault in warning.message for warning in loaded.warnings]) == (1, [True])


def test_spaced_repetitions_tags_separators_and_clozes(vault):
    settings = {
        "flashcardTags": ["#law"],
        "singleLineCardSeparator": "->",
        "multilineCardSeparator": "---",
        "multilineCardEndMarker": "+++",
        "clozePatterns": ["**answer**", "{{[123::]answer[::hint]}}"],
    }
    text = "#law/tort\nq->a\nx::y\n\nr\n---\nb\n\nc\n+++\n\n**d** {{e::h}} ==f=="
    loaded = vault(text, SPACED, **settings)
    assert sides(loaded) == [("q", "a"), ("r", "b\n\nc"), ("[...] e ==f==", "d e ==f=="), ("d [h] ==f==", "d e ==f==")]
    assert {card.deck for card in loaded.cards} == {"law::tort"}
    assert vault("q->a\n\nr\n---\nb", SPACED, **settings).cards == []


def test_with_folders_as_decks_every_file_counts(vault):
    settings = {"convertFoldersToDecks": True, "noteFoldersToIgnore": ["templates"]}
    assert [card.deck for card in vault("q::a", SPACED, "a/b/n.md", **settings).cards] == ["a::b"]
    assert vault("q::a", SPACED, "templates/n.md", **settings).cards == []


def test_broken_settings_are_an_error_and_the_defaults_hold(vault, tmp_path):
    vault("Q: q\nA: a", Syntax=[1], CUSTOM_REGEXPS={"Basic": 2})
    vault.write(f".obsidian/plugins/{SPACED}/data.json", "{\n,")
    loaded = load([tmp_path])
    assert (len(loaded.cards), ["data.json:2: cannot read" in error for error in loaded.errors]) == (1, [True])


def test_media_is_found_as_obsidian_does_but_only_within_the_folder(vault, tmp_path):
    near, far, secret = map(vault.write, ("v/a/x.png", "v/files/Bell curve.png", "secret.png"))
    vault.write("v/x.png"), vault.write("v/.hidden/h.png")
    (tmp_path / "v/link.png").symlink_to(secret)
    vault.write("v/a/n.md")
    find = load([tmp_path / "v"]).documents[0].find_file
    found = ["x.png", "bell curve.png", "../files/Bell%20curve.png", "@/files/Bell curve.png"]
    assert list(map(find, found)) == [near, far, far, far]
    assert not any(map(find, ["../../secret.png", str(secret), "link.png", ".hidden/h.png", "no.png", "\0", "x" * 999]))


def test_macros_come_from_the_vault_the_collection_and_the_file(vault):
    vault.write("preamble.sty", "\\def\\A{a} % \\def\\No{n}")
    vault.write("a/macros.tex", "\\pair (#1, #2)")
    macros = vault("$\\def\\C{c}$ `\\def\\No{n}`", name="a/n.md").documents[0].macros
    assert macros.split() == ["\\def\\A{a}", "\\newcommand{\\pair}[2]{(#1,", "#2)}", "$\\def\\C{c}$"]


def test_blocks_in_an_ignored_file_are_no_cards(vault):
    text = "START\nCloze\n{{c1::fill in}}\nEND\n\nSTART\nBasic\nBack:\nEND"
    assert sides(vault(text, name="Forms/n.md", IGNORED_FILE_GLOBS=["Forms/**"])) == []
    assert len(vault(text, IGNORED_FILE_GLOBS=["Forms/**"]).cards) == 1


CARD = "Q: q\nA: a\n"


def test_links_are_followed_once_and_not_upwards(vault, tmp_path):
    for name in ("v/real/a.md", "out/b.md", "out/sub/c.md", "stray.md"):
        vault.write(name, CARD)
    links = {"v/alias": "v/real", "v/one": "out", "v/two": "out", "v/up": "", "out/back": "v", "out/self": "out"}
    for link, target in (links | {"v/gone.md": "nothing", "v/lost": "nothing"}).items():
        (tmp_path / link).symlink_to(tmp_path / target)
    loaded = load([tmp_path / "v"])
    files = [card.file.relative_to(tmp_path).as_posix() for card in loaded.cards]
    assert files == ["v/real/a.md", "v/one/b.md", "v/one/sub/c.md"]
    assert ["gone.md: cannot read it" in error for error in loaded.errors] == [True]
    assert [warning.file for warning in loaded.warnings] == [str(tmp_path / "v" / name) for name in ("lost", "up")]


def test_a_linked_folder_gives_its_notes_a_deck_and_leaves_their_ids(vault, tmp_path):
    vault.write("v/.obsidian/app.json"), vault.write("v/Year/real/a.md", CARD), vault.write("out/sub/b.md", CARD * 2)
    (tmp_path / "v/Year/Maths").symlink_to(tmp_path / "out")
    (tmp_path / "v/alias").symlink_to("Year/real")
    ids = [note.id for note in load([tmp_path / "out"]).notes]
    for name in ("v", "v/Year/Maths", "v/Year/Maths/sub/b.md"):
        document = load([tmp_path / name]).documents[-1]
        assert [(note.deck, note.id) for note in document.notes] == [("Year::Maths::sub", id) for id in ids]
    assert pinning.pin(document) == 2
    assert [note.id for note in load([tmp_path / "v/Year/Maths"]).notes] == ids
    assert [card.deck for card in load([tmp_path / "v/alias"]).cards] == ["Year::real"]


def test_a_new_link_takes_no_id_from_a_namesake(vault, tmp_path):
    vault.write("v/n.md", CARD), vault.write("a/n.md", CARD)
    (before,) = load([tmp_path / "v"]).notes
    (tmp_path / "v/a").symlink_to(tmp_path / "a")
    assert {note.file: note.id for note in load([tmp_path / "v"]).notes}[before.file] == before.id


@pytest.mark.parametrize("marker", [".obsidian/app.json", "other"])
def test_a_linked_folders_media_is_for_its_own_notes(vault, tmp_path, marker):
    own, common, secret = map(vault.write, ("out/img/x.png", "v/y.png", "secret.png"))
    vault.write(f"v/{marker}"), vault.write("v/a.md"), vault.write("out/b.md"), vault.write("else/z.png")
    for link, target in {"v/link": "out", "out/s.png": "secret.png", "out/far": "else", "v/up": ""}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    plain, linked = load([tmp_path / "v"]).documents
    assert list(map(linked.find_file, ["x.png", "img/x.png", "link/img/x.png", "../y.png"])) == [own] * 3 + [common]
    assert not any(map(linked.find_file, ["../secret.png", "s.png", "far/z.png", "z.png", str(secret)]))
    assert not any(map(plain.find_file, ["link/img/x.png", "x.png", "up/secret.png"]))


def test_macros_stop_at_the_root_of_a_vault(vault, tmp_path):
    vault.write("preamble.sty", "\\def\\Out{o}"), vault.write("v/preamble.sty", "\\def\\In{i}")
    vault.write("v/.obsidian/app.json")
    assert load([vault.write("v/a/n.md")]).documents[0].macros.split() == ["\\def\\In{i}"]
