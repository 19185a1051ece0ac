"""Decks that Anki's own library has made are read as Anki shows them."""

import html
import json
import re
import sqlite3
import zipfile
from contextlib import closing

import pytest
import zstandard
from decks_in_anki import FORMS, add, add_type, saved

import studycli as api
from studycli.notes.loaded import load

SQUARE = r"\((a+b)^2 = a^2 + 2ab + b^2\)"
WRONG = r"\((a+b)^2 = a^2 + b^2\)"


@pytest.fixture
def deck(collection):
    add_type(
        collection,
        "Identity",
        ["Left", "Right", "Name"],
        (r"{{#Name}}{{Name}}: {{/Name}}\[{{Left}}\]", r"\[{{Left}} = {{Right}}\]{{^Name}}No name{{/Name}}"),
        (r"{{#Name}}Which is {{text:Name}}?{{/Name}}", r"{{FrontSide}}<hr id=answer>\({{Right}}\)"),
    )
    add(
        collection, "Basic", "Expand the <b>square</b> &amp; tidy", f"<div>{SQUARE}</div><div>Done</div>", tags=["a::b"]
    )
    add(collection, "Basic (and reversed card)", "la derivée", "производная", deck="Слова")
    add(collection, "Basic (optional reversed card)", "One way", "Only")
    add(collection, "Basic (type in the answer)", "Seven eights?", "56")
    add(collection, "Cloze", r"The {{c1::sine}} has period {{c2::\(2\pi\)::how long}}", "A remark")
    add(collection, "Identity", r"\sin 2x", r"2 \sin x \cos x", "<i>Double angle</i>")
    add(collection, "Identity", r"\cos 2x", r"2 \cos^2 x + 1", "")
    return collection


def words(text):
    """What a reader sees, without the marks of HTML, Markdown and formulas."""
    text = html.unescape(re.sub(r"(?s)<style.*?</style>|\[\[type:.*?]]|</?[a-z][^<>]*>", " ", text))
    return re.findall(r"\w+|[=+&]", text)


@pytest.mark.parametrize("form", FORMS)
def test_fronts_and_backs_are_those_that_anki_renders(deck, tmp_path, form):
    loaded = load([saved(deck, tmp_path / form)])
    assert not loaded.errors and not loaded.warnings
    ours = {card.id: card for card in loaded.cards}
    theirs = {f"{card.note().guid}-{card.ord + 1}": card for card in map(deck.get_card, deck.find_cards(""))}
    assert ours.keys() == theirs.keys() and len(ours) == 10
    for id, card in theirs.items():
        back = re.sub(r"\[\[type:Back]]", "56", card.answer()).rpartition("<hr id=answer>")[2]
        assert words(ours[id].front) == words(card.question())
        assert words(ours[id].back) == words(back)
        assert (ours[id].deck, list(ours[id].tags)) == (deck.decks.name(card.did), card.note().tags)


def test_the_oldest_form_is_what_it_is_called(deck, tmp_path):
    databases = [
        max(name for name in zipfile.ZipFile(saved(deck, tmp_path / form)).namelist() if name.startswith("coll"))
        for form in FORMS[:3]
    ]
    assert databases == ["collection.anki2", "collection.anki21", "collection.anki21b"]


def test_a_finding_names_its_deck_and_note_and_a_search_that_finds_it(deck, tmp_path, studycli):
    path = saved(deck, tmp_path / "latest.apkg")
    before = path.read_bytes()
    (claim,) = (each for each in api.check(path).claims if each.is_refuted)
    assert (claim.line, claim.where["deck"]) == (7, "Maths::Algebra")
    assert [deck.get_note(each).fields[0] for each in deck.find_notes(claim.where["search"])] == [r"\cos 2x"]
    shown = studycli("check", path.name)
    assert shown.returncode == 1 and claim.where["search"] in shown.stdout and "Maths::Algebra" in shown.stdout
    assert path.read_bytes() == before


def test_a_collection_that_anki_has_open_is_read_whole(deck, tmp_path):
    add(deck, "Basic", "Only in the log so far", WRONG)
    assert (tmp_path / "collection.anki2-wal").stat().st_size
    assert len(api.cards(tmp_path / "collection.anki2")) == 11


def test_the_text_export_gives_the_same_cards_and_a_search_too(collection, tmp_path):
    add(collection, "Basic", 'Expand "it"\tnow_then', f"{WRONG}<br>next")
    add(collection, "Basic (and reversed card)", "a; b", "c, d")
    add(collection, "Cloze", "A {{c1::b}} {{c3::c}}", "More")
    path = tmp_path / "notes.txt"
    flags = dict.fromkeys(("with_html", "with_tags", "with_deck", "with_notetype", "with_guid"), True)
    collection.export_note_csv(out_path=str(path), limit=None, **flags)
    sides = [
        [(card.id, card.deck, card.front, card.back) for card in api.cards(each)]
        for each in (path, saved(collection, tmp_path / "latest.apkg"))
    ]
    assert sides[0] == sides[1] and len(sides[0]) == 5
    (claim,) = (each for each in api.check(path).claims if each.is_refuted)
    assert len(collection.find_notes(claim.where["search"])) == 1


@pytest.mark.parametrize(
    "back",
    [
        r"\[(a+b)^2 = @\]",
        r"[$](a+b)^2 = @[/$]",
        r"[$$](a+b)^2 = @[/$$]",
        r"[latex]We have<div>$(a+b)^2&nbsp;=<br>@$</div>[/latex]",
        r'<anki-mathjax block="true">(a+b)^2 = @</anki-mathjax>',
        r"\(\begin{aligned}(a+b)^2 &amp;= <span style='color: red'>@</span>\end{aligned}\)",
        r"If \(a<b\) and \(b>0\), \((a+b)^2 = @\)",
    ],
)
def test_each_way_to_write_a_formula_is_checked(collection, tmp_path, back):
    for value in ("a^2 + 2ab + b^2", "a^2 + ab + b^2"):
        add(collection, "Basic", "Expand", back.replace("@", value))
    claims = api.check(saved(collection, tmp_path / "latest.apkg")).claims
    assert [(each.line, each.verdict) for each in claims if each.verdict != "stated"] == [
        (1, "verified"),
        (2, "refuted"),
    ]


@pytest.mark.parametrize(
    "definition",
    [r"\(\newcommand{\twice}[1]{2 #1}\)", r'<script>MathJax.config.tex.macros = {twice: ["2 \\, #1", 1]};</script>'],
)
def test_a_template_s_macros_are_read(collection, tmp_path, definition):
    add_type(collection, "Own", ["Q", "A"], (definition + "{{Q}}", "{{A}}"))
    add(collection, "Own", "Double", r"\(\twice{(x + 1)} = 2x + 2\)")
    path = saved(collection, tmp_path / "latest.apkg")
    assert [each.verdict for each in api.check(path).claims] == ["verified"] and api.cards(path)[0].front == "Double"


def test_a_field_shows_as_text(collection, tmp_path, studycli):
    add(collection, "Basic", "<script>alert(1)</script>&lt;b&gt; [red]x[/red] *y* \x1b[31m costs $5 or $6", "Back")
    shown = studycli("cards", saved(collection, tmp_path / "latest.apkg")).stdout
    assert "<b> [red]x[/red] *y*" in shown and "$5 or $6" in shown and "alert" not in shown and "\x1b" not in shown


def test_a_crowdanki_deck_is_read_with_its_children_and_only_when_named(write, tmp_path):
    template = {"name": "Card", "ord": 0, "qfmt": "{{Q}}", "afmt": "{{A}}"}
    model = {
        "crowdanki_uuid": "m",
        "name": "Own",
        "type": 0,
        "flds": [{"name": "Q"}, {"name": "A"}],
        "tmpls": [template],
    }
    child = {"name": "Sums", "notes": [{"guid": "g", "note_model_uuid": "m", "fields": ["Expand", WRONG], "tags": []}]}
    write("deck.json", json.dumps({"name": "Maths", "note_models": [model], "notes": [], "children": [child]}))
    assert [(card.id, card.deck) for card in api.cards(tmp_path / "deck.json")] == [("g-1", "Maths::Sums")]
    assert not api.check(tmp_path / "deck.json").passed and not api.cards(tmp_path)


@pytest.mark.parametrize("form", FORMS[:3])
def test_a_picture_is_found_in_a_package(collection, tmp_path, form):
    collection.media.write_data("a plot.png", b"pixels")
    add(collection, "Basic", '<img src="a%20plot.png">', '<img src="a plot.png">')
    (document,) = load([saved(collection, tmp_path / form)]).documents
    assert document.find_file("a%20plot.png").read_bytes() == b"pixels" and not document.find_file("../other.png")


def test_a_deck_serves_as_a_reference(collection, tmp_path, write):
    add(collection, "Basic", "Drift of a glider", r"\(D = \frac{a b^2}{c + 3 d}\)")
    add(collection, "Basic", "Something else", "Words")
    write("mine.md", "Q: Drift of a glider\nA: $D = \\frac{a b^2}{c - 3 d}$\n")
    assert not api.check(tmp_path / "mine.md", against=saved(collection, tmp_path / "latest.apkg")).passed


@pytest.mark.parametrize(("command", "reason"), [("export", "duplicate"), ("pin", "only into Markdown"), ("draft", "")])
def test_what_would_write_refuses_a_deck(deck, tmp_path, studycli, command, reason):
    result = studycli(command, saved(deck, tmp_path / "latest.apkg"), *["-o", "out.apkg"] * (command == "export"))
    assert result.returncode == 2 and "an Anki deck" in result.stderr and reason in " ".join(result.stderr.split())
    assert not (tmp_path / "out.apkg").exists()


def test_a_text_export_in_a_folder_is_left_out_of_an_export(sums, write, studycli):
    write("notes.txt", "#separator:tab\nFront\tBack side\n")
    result = studycli("export", ".", "-o", "out.apkg")
    assert result.returncode == 0 and "Wrote 2 cards" in result.stdout and "left out" in result.stderr


def repacked(path, **changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def with_sql(path, script):
    copy = path.with_name("copy")
    copy.write_bytes(zipfile.ZipFile(path).read("collection.anki21"))
    with closing(sqlite3.connect(copy)) as database:
        database.executescript(script)
    repacked(path, **{"collection.anki21": copy.read_bytes()})


ENDLESS = """ALTER TABLE notes RENAME TO old; CREATE VIEW notes AS
    WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT * FROM n"""
FAULTS = {
    "cut off": ("latest", lambda path: path.write_bytes(path.read_bytes()[:2000])),
    "damaged": ("legacy", lambda path: repacked(path, **{"collection.anki21": b"SQLite format 3\0" + bytes(5000)})),
    "times its size": ("legacy", lambda path: repacked(path, **{"0": bytes(200_000_000)})),
    "unpacks to more": (
        "latest",
        lambda path: repacked(path, **{"collection.anki21b": zstandard.compress(bytes(200_000_000))}),
    ),
    "leaves the archive": ("legacy", lambda path: repacked(path, **{"../out.png": b"x"})),
    "in it leaves": ("legacy", lambda path: repacked(path, **{"media": '{"0": "../../a.png"}', "0": b"x"})),
    "newer Anki": ("latest", lambda path: repacked(path, meta=b"\x08\x04")),
    "from a newer": ("legacy", lambda path: with_sql(path, "UPDATE col SET ver = 19")),
    "is damaged": ("legacy", lambda path: with_sql(path, """UPDATE col SET conf = '{"creationOffset": 1e30}'""")),
    "no plain table": ("legacy", lambda path: with_sql(path, ENDLESS)),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_bad_package_is_refused_with_the_cause(deck, tmp_path, message):
    form, spoil = FAULTS[message]
    spoil(path := saved(deck, tmp_path / f"{form}.apkg"))
    loaded = load([path])
    assert not loaded.documents and [each.startswith(f"{path}: ") and message in each for each in loaded.errors] == [
        True
    ]


def test_a_cloze_that_anki_ends_too_early_gets_a_warning(collection, tmp_path):
    for gap in ("", " "):
        add(collection, "Cloze", rf"\(e^x e^x = {{{{c1::e^{{2x}}{gap}}}}}\)")
    assert [each.line for each in load([saved(collection, tmp_path / "latest.apkg")]).warnings] == [1]


def test_a_deletion_of_two_cards(collection, tmp_path):
    add(collection, "Cloze", "Only {{c1,2::both}} here")
    assert [each.front for each in api.cards(saved(collection, tmp_path / "latest.apkg"))] == ["Only [...] here"] * 2


def test_a_hint_and_an_extra_field_are_checked_and_not_asked_for(collection, tmp_path):
    add_type(
        collection, "Own", ["Q", "A", "H", "More"], ("{{Q}}{{hint:H}}", "{{FrontSide}}<hr id=answer>{{A}}<br>{{More}}")
    )
    add(collection, "Own", "Capital?", "Paris", r"\(1 + 1 = 3\)", r"\(2<sup>3</sup> + <mark>1</mark> = 9\) and \(<p>\)")
    path = saved(collection, tmp_path / "latest.apkg")
    (card,) = api.cards(path)
    assert (card.front, card.answer) == ("Capital?", "Paris") and "$<p>$" in card.back
    assert [each.verdict for each in api.check(path).claims if "=" in each.latex] == ["verified", "refuted"]
