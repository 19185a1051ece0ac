import errno
import os
import time

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from typer.testing import CliRunner

from studycli.anki.fields import to_html
from studycli.cli import app
from studycli.source import StudyError

GUIDS = ["studycli-7a4ee00767ac970d", "studycli-dc665dafa596ae7f"]


@pytest.fixture
def collection(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


@pytest.fixture
def export(sums, collection):
    """Export the notes, and import them with Anki's own importer."""

    def export(*options):
        package = sums.with_suffix(".apkg")
        result = CliRunner().invoke(app, ["export", str(sums), "-o", str(package), *options], catch_exceptions=False)
        assert result.exit_code == 0
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(package)))
        return package

    return export


def notes(collection):
    return [collection.get_note(note) for note in sorted(collection.find_notes(""))]


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_anki_imports_the_cards(export, collection):
    export()
    first, second = notes(collection)
    assert [first.guid, second.guid] == GUIDS
    assert collection.card_count() == len(collection.find_cards("deck:Maths::Sums")) == 2
    assert first.tags == ["exam::june"]
    assert first.items() == [
        ("Front", r"<p>Expand \((a+b)^2\).</p>"),
        ("Back", r"<p>\[(a+b)^2 = a^2 + 2ab + b^2\]</p>"),
        ("Context", "<p>Squares</p>"),
        ("Notice", ""),
        ("Reverse", ""),
    ]
    (card,) = second.cards()
    assert "Fifty-six" in card.answer() and "Fifty-six" not in card.question()
    note_type = first.note_type()
    assert (note_type["id"], note_type["name"]) == (1846203517, "studycli Basic")
    assert [template["name"] for template in note_type["tmpls"]] == ["Forward", "Reverse"]


def test_an_edit_in_the_same_second_updates_the_note_and_keeps_its_reviews(export, collection, sums, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    export("--no-check")
    untouched, edited = notes(collection)
    (card,) = edited.cards()
    card.start_timer()
    collection.sched.answerCard(card, 4)
    collection.db.execute("UPDATE notes SET tags = ' marked ' WHERE id = ?", untouched.id)
    edit(sums, "Fifty-six", "56 exactly")
    export("--no-check")
    untouched, edited = notes(collection)
    assert edited["Back"] == "<p>56 exactly.</p>"
    assert [(each.id, each.reps) for each in edited.cards()] == [(card.id, 1)]
    assert untouched.tags == ["marked"]


def test_unchanged_notes_give_the_same_bytes(export, monkeypatch):
    before, later = export("--no-check").read_bytes(), time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert export("--no-check").read_bytes() == before


def test_a_refuted_card_is_tagged_until_it_is_mended(export, collection, sums):
    edit(sums, "Fifty-six.", r"$7 \times 8 = 54$")
    export()
    (refuted,) = map(collection.get_note, collection.find_notes("tag:studycli::refuted"))
    assert (refuted.guid, refuted["Notice"][:11]) == (GUIDS[1], "7 × 8 = 54:")
    edit(sums, "54", "56")
    export()
    assert [(note.tags, note["Notice"]) for note in notes(collection)] == [(["exam::june"], "")] * 2


def test_a_failed_export_leaves_the_previous_file_whole(export, sums, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    package = export("--no-check")
    before, files = package.read_bytes(), set(package.parent.iterdir())
    edit(sums, "Fifty-six", "56")
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(StudyError, match=r"sums\.apkg: cannot write it: No space"):
        export("--no-check")
    assert (package.read_bytes(), set(package.parent.iterdir())) == (before, files)


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("$a<b$ & **$c_1 * d_1 * e$**", r"\(a&lt;b\) &amp; <strong>\(c_1 * d_1 * e\)</strong>"),
        ("$$\na\n+ b\n$$", "\\[a\n+ b\\]"),
        ("    $x$", r"\(x\)"),
        (r"\begin{align}a&=b\label{x}\end{align}", r"\[\begin{align}a&amp;=b\end{align}\]"),
        ("$5 or $6, `$x$`", "$5 or $6, <code>$x$</code>"),
        ("<script>x</script>", "&lt;script&gt;x&lt;/script&gt;"),
        ("a\x1fb [sound:x.mp3]", "ab &#91;sound:x.mp3]"),
        ("42.", "42."),
    ],
)
def test_fields(markdown, html):
    assert to_html(markdown) == f"<p>{html}</p>"
