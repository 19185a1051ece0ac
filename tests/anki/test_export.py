"""Packages, as Anki's own importer and renderer take them."""

import errno
import html
import os
import re
import time
from pathlib import Path

import pytest

from studycli.checker.proofreader import Proofreader
from studycli.cli.checking import refuted_notes
from studycli.source import StudyError

GUIDS = ["studycli-7a4ee00767ac970d", "studycli-dc665dafa596ae7f"]
SYNCED = "START\nBasic\nRoot of 49?\nBack: 7\n<!--ID: 1700000000001-->\nEND\n"


@pytest.fixture
def page(tmp_path, sums, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("vault").mkdir()
    return sums.rename("vault/sums.md")


@pytest.fixture
def export(page, send_to_anki):
    """Export the notes and import them. Gives what was said."""

    def export(*options, path="vault", check=False):
        said = send_to_anki(path, *options, *["--no-check"] * (not check))
        return re.sub(r"note: created .*\n", "", said)

    return export


def notes(collection, search=""):
    return [collection.get_note(note) for note in sorted(collection.find_notes(search))]


def found(collection, said):
    """The notes that Anki finds for the search in a warning."""
    return [note.guid for note in notes(collection, said.splitlines()[1])]


def shown(side):
    return html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]*>", "", side)).strip()


def questions(collection):
    return [shown(card.question()) for note in notes(collection) for card in note.cards()]


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_anki_imports_the_cards(export, collection):
    assert export() == ""
    first, second = notes(collection)
    assert [first.guid, second.guid] == GUIDS
    assert collection.card_count() == len(collection.find_cards("deck:Maths::Sums")) == 2
    assert first.tags == ["exam::june"]
    assert {name: text for name, text in first.items() if text} == {
        "Front": r"<p>Expand \((a+b)^2\).</p>",
        "Back": r"<p>\[(a+b)^2 = a^2 + 2ab + b^2\]</p>",
        "Context": "<p>Squares</p>",
        "StudycliId": "7a4ee00767ac970d",
    }
    (card,) = second.cards()
    assert "Fifty-six" in card.answer() and "Fifty-six" not in card.question()


def test_the_note_types_never_change(export, collection, page):
    page.write_text("Q: One?\nA: 1\n\nC: Two is [2].\n")
    export()
    types = [note.note_type() for note in notes(collection)]
    shared = ["Extra", "Context", "Notice", "Source", "StudycliId"]
    assert [
        (each["id"], each["name"], *([x["name"] for x in each[key]] for key in ("flds", "tmpls"))) for each in types
    ] == [
        (1846203517, "studycli Basic", ["Front", "Back", "Reverse", *shared], ["Forward", "Reverse"]),
        (1846203518, "studycli Cloze", ["Text", *shared], ["Cloze"]),
    ]


def test_a_reviewed_card_edited_and_moved_in_the_same_second_is_updated_in_place(export, collection, page, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    export()
    untouched, edited = notes(collection)
    (card,) = edited.cards()
    card.start_timer()
    collection.sched.answerCard(card, 4)
    due = collection.get_card(card.id).due
    collection.db.execute("UPDATE notes SET tags = ' marked ' WHERE id = ?", untouched.id)
    edit(page, "Fifty-six", "56")
    export()
    edit(page, "seven eights", "seven times eight")
    edit(page, "Maths::Sums", "Arithmetic")
    page.rename("vault/products.md")
    export()
    untouched, edited = notes(collection)
    assert edited.fields[:2] == ["<p>What is seven times eight?</p>", "<p>56.</p>"]
    assert [(each.id, each.reps, each.due) for each in edited.cards()] == [(card.id, 1, due)]
    assert untouched.tags == ["marked"]


@pytest.mark.parametrize(("days", "is_handed_over"), [(0, True), (8, False)])
def test_a_recent_copy_takes_over_from_its_deleted_original(
    export, collection, page, monkeypatch, days, is_handed_over
):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    export()
    now += 60
    copy = Path("vault/the copy.md")
    copy.write_bytes(page.read_bytes())
    export()
    copies = [note.guid for note in notes(collection) if note.guid not in GUIDS]
    now += days * 86_400 + 60
    page.unlink()
    assert found(collection, export()) == (copies if is_handed_over else GUIDS)


def test_styling_changed_in_anki_survives_an_import(export, collection, page):
    export()
    collection.models.update_dict(collection.models.by_name("studycli Basic") | {"css": ".card {}"})
    edit(page, "Fifty-six", "56")
    export()
    assert (notes(collection)[1].note_type()["css"], notes(collection)[1]["Back"]) == (".card {}", "<p>56.</p>")


def test_unchanged_notes_give_the_same_bytes(export, page, monkeypatch):
    edit(page, "Fifty-six", "![[a.png]]")
    Path("vault/a.png").write_bytes(b"a")
    export()
    before, later = Path("out.apkg").read_bytes(), time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    os.utime("vault/a.png", (later, later))
    export(path=str(page.resolve()))
    assert Path("out.apkg").read_bytes() == before


def test_a_refuted_card_is_tagged_until_it_is_mended(export, collection, page):
    edit(page, "Fifty-six.", r"$7 \times 8 = 54$")
    assert "sums.md:11: this card is refuted" in export(check=True)
    (refuted,) = notes(collection, "tag:studycli::refuted")
    assert (refuted.guid, refuted["Notice"][:11]) == (GUIDS[1], "7 × 8 = 54:")
    edit(page, "54", "56")
    export(check=True)
    assert [(note.tags, note["Notice"]) for note in notes(collection)] == [(["exam::june"], "")] * 2


def test_a_note_is_refuted_as_a_whole(read):
    loaded = read("#flashcards\n\nSeven eights:::$7 \\times 8 = 54$\n\nOne:::1\n")
    assert [*refuted_notes(loaded.documents, Proofreader())] * 2 == [card.note for card in loaded.cards[:2]]


def test_a_failed_export_keeps_the_previous_file_and_its_warnings(export, page, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    export()
    before = Path("out.apkg").read_bytes()
    edit(page, "Maths::Sums", "Other")
    with monkeypatch.context() as patch, pytest.raises(StudyError, match=r"out\.apkg: cannot write it: No space"):
        patch.setattr(os, "fsync", no_space)
        export()
    assert (Path("out.apkg").read_bytes(), list(Path().glob("*out.apkg*"))) == (before, [Path("out.apkg")])
    assert "moved from" in export()


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("#flashcards\n\ndog:::Hund", ["dog", "Hund"]),
        (
            "{{c1::a {{c2::b::hint}}}} and {{c4::`std::sort`}}",
            ["[...] and std::sort", "a [hint] and std::sort", "a b and [...]"],
        ),
        (
            r"It is {{c1::$\frac{1}{\sqrt{x}}$}} or {{c2::$y$}}",
            [r"It is [...] or \(y\)", r"It is \(\frac{1}{\sqrt{x}}\) or [...]"],
        ),
        (
            r"So $x^{{c1::2}} = \frac{a}{ {{c2::b::base}} }$",
            [r"So \(x^{[...]} = \frac{a}{ b  }\)", r"So \(x^{2 } = \frac{a}{ [\text{base}] }\)"],
        ),
        (r"So $\left( a {{c1::+ b \right)^2}}$", [r"So \(\left( a [...]\right)[...]\)"]),
        (r"So $\text{a {{c1::b::noun}}}$", [r"So \(\text{a [noun]}\)"]),
    ],
)
def test_siblings(export, collection, page, text, asked):
    page.write_text(text + "\n")
    export()
    assert not collection.get_empty_cards().notes
    assert questions(collection) == asked


def test_media_arrives_and_a_changed_image_updates_its_note(export, collection, page):
    page.write_text("Q: ![[a b.png|80]] ![](sub/a%20b.png)\nA: <img src='a b.png'> ![[say.mp3]]\n")
    Path("vault/sub").mkdir()
    for name in ("a b.png", "sub/a b.png", "say.mp3"):
        Path("vault", name).write_text(name)

    def packed():
        (note,) = notes(collection)
        names = collection.media.files_in_str(note.mid, note.joined_fields())
        return sorted(Path(collection.media.dir(), name).read_text() for name in names)

    assert export() == ""
    assert packed() == ["a b.png", "a b.png", "say.mp3", "sub/a b.png"]
    Path("vault/sub/a b.png").write_text("redrawn")
    export()
    assert "redrawn" in packed()


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("gone.png", "is not found within"),
        ("../outside.png", "is not found within"),
        ("link.png", "is not found within"),
        ("sums.md", "is no image"),
        ("active.svg", "holds a script"),
    ],
)
def test_media_that_is_left_out(export, collection, page, target, reason):
    Path("outside.png").write_text("private")
    Path("vault/link.png").symlink_to("../outside.png")
    Path("vault/active.svg").write_text("<svg><script>alert(1)</script></svg>")
    edit(page, "Fifty-six.", f"![]({target})")
    assert f"sums.md:11: `{target}` {reason}" in export()
    assert list(Path(collection.media.dir()).iterdir()) == []
    assert notes(collection)[1]["Back"] == f'<p><span class="missing">{target}</span></p>'


def test_a_move_and_a_deletion_are_each_told_once(export, collection, page):
    export()
    edit(page, "> [!question]- What", "TARGET DECK: Other\n\n> [!question]- What")
    said = export()
    assert "1 note (vault/sums.md:12) moved from the deck Maths::Sums to Other" in said
    assert found(collection, said) == GUIDS[1:]
    page.write_text(page.read_text().partition("TARGET")[0])
    said = export()
    assert "1 note (“What is seven eights?”) vanished" in said
    assert (found(collection, said), export()) == (GUIDS[1:], "")


def test_a_whole_deck_that_moved_is_found_by_name(export, collection, page):
    Path("vault/a_b.md").write_text("".join(f"Q: Square of {n}?\nA: {n * n}\n\n" for n in range(30)))
    export()
    Path("vault/a_b.md").rename("vault/c.md")
    said = export()
    assert "deck:a" in said and len(found(collection, said)) == 30


def test_notes_in_other_paths_have_not_vanished(export, page):
    Path("vault/more.md").write_text("Q: One?\nA: 1\n\nQ: Two?\nA: 2\n")
    export()
    assert export(path="vault/sums.md") == ""
    edit(Path("vault/more.md"), "Q: Two?\nA: 2\n", "")
    page.write_text(page.read_text() + "\nQ: Two?\nA: 2\n")
    assert export(path="vault/more.md") == ""


def test_a_lost_cloze_and_a_change_of_type_are_told(export, collection, page):
    page.write_text("C: [Paris] is the capital of [France].\n")
    export()
    edit(page, "[France]", "France")
    assert "1 note (vault/sums.md:1) lost a cloze" in export()
    assert len(collection.get_empty_cards().notes) == 1
    page.write_text("Q: What is the capital of France?\nA: Paris\n")
    said = export()
    assert "changed between basic and cloze" in said
    collection.remove_notes(collection.find_notes(said.splitlines()[1]))
    export()
    assert questions(collection) == ["What is the capital of France?"]


def test_synced_notes_are_left_out_unless_they_were_exported_before(export, collection):
    Path("vault/synced.md").write_text(SYNCED)
    assert re.search("left out 1 note .* --no-skip-synced includes them", export())
    assert collection.note_count() == 2
    assert "left out 1 note" in export(path="vault/synced.md") and collection.note_count() == 2
    with pytest.raises(StudyError, match="nothing to export"):
        export("--skip-synced", path="vault/synced.md")
    assert "already put 1 note (vault/synced.md:" in export("--no-skip-synced")
    edit(Path("vault/synced.md"), "Back: 7", "Back: seven")
    assert (export("--skip-synced"), len(notes(collection, "Back:*seven*"))) == ("", 0)
    assert (export("--db", "empty.db"), len(notes(collection, "Back:*seven*"))) == ("", 1)


def test_an_exported_note_goes_on_being_exported_once_the_plugin_syncs_it(export, collection, page):
    page.write_text(SYNCED.replace("<!--ID: 1700000000001-->\n", ""))
    export()
    page.write_text(SYNCED.replace("Back: 7", "Back: seven"))
    assert export() == ""
    page.write_text(SYNCED.replace("Root of 49", "Days in a week"))
    assert export("--db", "empty.db") == ""
    assert questions(collection) == ["Days in a week?"]


@pytest.mark.parametrize("store", [(), ("--db", "empty.db")])
def test_without_a_check_a_notice_stays_until_its_card_changes(export, collection, page, store):
    edit(page, "Fifty-six.", r"$7 \times 8 = 54$")
    export(check=True)
    before = Path("out.apkg").read_bytes()
    export(*store)
    assert Path("out.apkg").read_bytes() == before
    edit(page, "## Squares", "## Products")
    export(*store)
    assert [note["Context"] for note in notes(collection, "tag:studycli::refuted Notice:_*")] == ["<p>Products</p>"]
    edit(page, "54", "56")
    export(*store)
    assert not notes(collection, "tag:studycli::refuted OR Notice:_*")


def test_reviews_in_anki_stay_with_their_deletion(export, collection, page):
    page.write_text("C: Paris is in [France].\n")
    export()
    (france,) = collection.find_cards("")
    edit(page, "Paris", "[Paris]")
    export()
    assert shown(collection.get_card(france).question()) == "Paris is in [...]."
    assert collection.card_count() == 2


def test_cloze_numbers_stay_within_anki_s_limit(export, collection, page):
    page.write_text("{{c1::a}} {{c501::b}} {{c999::c {{c500::d}}}}\n")
    export()
    before = {id: shown(collection.get_card(id).question()) for id in collection.find_cards("")}
    assert sorted(before.values()) == ["[...] b c d", "a [...] c d", "a b [...]", "a b c [...]"]
    edit(page, "{{c1::a}}", "{{c2::}}{{c1::a}}")
    export()
    assert {id: shown(collection.get_card(id).question()) for id in before} == before
    assert not collection.get_empty_cards().notes


def test_the_author_s_macros_arrive_and_comments_do_not(export, collection, page):
    Path("vault/macros.tex").write_text("\\half \\frac{1}{2}\n")
    page.write_text(
        "$\\newcommand{\\vx}{\\mathbf{x}}$\n\nQ: Why? %% secret %%\nA: $\\half\\vx$ <!-- given secret -->\n"
    )
    export()
    assert notes(collection)[0].fields[:2] == ["<p>Why?</p>", r"<p>\(\frac{1}{2}\mathbf{x}\)</p>"]


def test_the_search_for_a_vanished_deck_spares_a_live_note_that_is_still_in_it(export, collection, page):
    Path("vault/old.md").write_text("".join(f"Q: Twice {n}?\nA: {2 * n}\n\n" for n in range(25)) + "Q: Keep?\nA: This")
    export()
    edit(Path("vault/old.md"), "Q: Keep?\nA: This", "")
    Path("vault/new.md").write_text("Q: Keep?\nA: This")
    export()
    Path("vault/old.md").unlink()
    assert len(found(collection, export())) == 25


def test_a_note_that_a_warning_may_hide_has_not_vanished(export, page):
    export()
    edit(page, "> Fifty-six.", "")
    assert "vanished" not in export()
    edit(page, "> [!question]- What is seven eights?", "")
    assert "1 note" in export()


def test_a_definition_is_applied_or_reported(export, page, collection):
    preamble = r"\DeclarePairedDelimiter{\set}{\{}{\}} \let\a\alpha \let\unused\beta \def\b{\b} \newenvironment{m}{}{}"
    Path("vault/preamble.sty").write_text(preamble)
    page.write_text("Q: $\\set*{x}$\nA: $\\a + \\a$ $\\b$\n$\\begin{m}1\\end{m}$\n")
    reported = re.findall(r":(\d): your definition of `(.*?)`", export())
    assert reported == [("2", r"\a"), ("2", r"\b"), ("3", r"\begin{m}")]
    assert questions(collection) == [r"\(\left\{ x\right\}\)"]


def test_an_embed_keeps_its_size_and_a_missing_one_its_name(export, page, collection):
    Path("vault/a b.png").write_bytes(b"image")
    page.write_text("Q: ![[a b.png]] ![[a b.png|plot|40x30]]\nA: ![[a b.png|70]]\n![[no such é.png]]\n", "utf-8")
    assert ":3: `no such é.png` is not found" in export()
    sizes = re.findall(r'<img src="[^"]*"([^>]*)>', "".join(notes(collection)[0].fields))
    assert sizes == [' alt=""', ' width="40" height="30" alt="plot"', ' width="70" alt=""']
