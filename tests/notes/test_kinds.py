"""Which files are notes."""

import pytest

from studycli.notes.loaded import load

CARD = "Q: Seven eights?\nA: $7 \\times 8 = 54$\n"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("x.PDF", b"\xff", "a PDF"),
        ("x.txt", "%PDF-1.4\n", "a PDF"),
        ("x", b"SQLite format 3\0", "an SQLite database"),
        ("x.docx", b"PK\3\4", "a Word document"),
        ("x.md", b"\x89PNG\r\n", "an image"),
        ("x.json", "[]", "a JSON file"),
        ("x.html", "<p>", "an HTML page"),
    ],
)
def test_a_file_that_is_not_notes_is_named_for_what_it_is(write, tmp_path, name, content, kind):
    write(name, content)
    loaded = load([tmp_path / name])
    assert not loaded.documents and [f"{name}: this is {kind}," in error for error in loaded.errors] == [True]


@pytest.mark.parametrize("name", ["x.tex", "x.qmd", "x.Rmd", "x", "x.org"])
def test_other_text_is_read_when_it_is_named(write, tmp_path, name):
    write(name, CARD)
    assert len(load([tmp_path / name]).cards) == 1
