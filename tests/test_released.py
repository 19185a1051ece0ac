"""What a release has stored must open in every later one. Add to this file, and change nothing in it."""

import hashlib
import json
import os
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest

from studycli.store import database

MIGRATIONS = Path(database.__file__).with_name("migrations")
NOTES = """TARGET DECK: Kept

Q: What is the area of a triangle?
A: Half its base times its height

C: A square has [four] sides and [two] diagonals.
"""
# The first card was reviewed with a typo in it, so its id is no hash of what it asks now.
ROWS = """
INSERT INTO files VALUES (:file, 'an old stamp', NULL);
INSERT INTO former_wordings VALUES
    ('03dd5c57a4e0c516', 'What is the area of a triangel?', 'Half its base times its height');
INSERT INTO notes VALUES
    ('03dd5c57a4e0c516', :file, 'Kept', 'What is the area of a triangle?', 'Half its base times its height', 1);
INSERT INTO exports VALUES ('03dd5c57a4e0c516', 'an old digest', 'Kept', 0, '1', :file, 1700000000, 0);
INSERT INTO reviews VALUES (1, '03dd5c57a4e0c516-1', 1700000000, 4, 'recall', 0, 2, NULL, 8.2956, 1.0, 1700625600, 0);
INSERT INTO reviews VALUES (2, 'f39a85b0f163b723-1', 1700000000, 3, 'recall', 0, 1, 1, 2.3065, 2.1181, 1700000600, 0);
INSERT INTO holds VALUES ('f39a85b0f163b723-2', NULL)
"""


def test_the_first_schema_is_as_it_was_released():
    texts = "".join((MIGRATIONS / name).read_text("utf-8") for name in ("1_history.sql", "2_notes.sql"))
    assert hashlib.sha256(texts.encode()).hexdigest()[:16] == "9f40c09dd0ba989d"


def test_a_store_of_the_first_schema_keeps_its_ids_and_history(studycli, tmp_path):
    notes, store = tmp_path / "kept.md", tmp_path / "old.db"
    notes.write_text(NOTES)
    with closing(sqlite3.connect(store)) as old, old:
        old.executescript("".join((MIGRATIONS / name).read_text("utf-8") for name in ("1_history.sql", "2_notes.sql")))
        old.executescript("PRAGMA application_id = 0x53545544; PRAGMA user_version = 2")
        for row in ROWS.split(";"):
            old.execute(row, {"file": os.fsencode(notes.resolve())})
    assert studycli("export", notes, "-o", "kept.apkg", "--db", store).returncode == 0
    cards, stats = (
        json.loads(studycli(name, notes, "--format", "json", "--db", store).stdout) for name in ("cards", "stats")
    )
    assert [card["id"] for card in cards["cards"]] == ["03dd5c57a4e0c516-1", "f39a85b0f163b723-1", "f39a85b0f163b723-2"]
    assert (stats["reviews"], stats["due"], stats["suspended"]) == (2, 2, 1)


def second_schema(store, notes, *rows):
    with closing(sqlite3.connect(store)) as old, old:
        old.executescript("".join((MIGRATIONS / name).read_text("utf-8") for name in ("1_history.sql", "2_notes.sql")))
        old.executescript("PRAGMA application_id = 0x53545544; PRAGMA user_version = 2")
        for row in ("INSERT INTO files VALUES (:file, 'an old stamp', NULL)", *rows):
            old.execute(row, {"file": os.fsencode(notes.resolve())})


def exported(package, folder):
    with ZipFile(package) as archive, closing(sqlite3.connect(archive.extract("collection.anki2", folder))) as anki:
        numbers = [number + 1 for (number,) in anki.execute("SELECT ord FROM cards ORDER BY ord")]
        return *anki.execute("SELECT guid, mod, tags FROM notes").fetchone(), numbers


def test_deletions_of_the_second_schema_keep_their_numbers(studycli, tmp_path):
    notes, store = tmp_path / "kept.md", tmp_path / "old.db"
    notes.write_text("TARGET DECK: Kept\n\nC: A [square] has [four] sides and [two] diagonals.\n")
    question = "A square has \x02four\x03 sides and \x02two\x03 diagonals."
    second_schema(store, notes, f"INSERT INTO notes VALUES ('f39a85b0f163b723', :file, 'Kept', '{question}', '', 1)")
    cards = json.loads(studycli("cards", notes, "--format", "json", "--db", store).stdout)["cards"]
    assert {card["id"]: card["front"].partition("[")[0] for card in cards} == {
        "f39a85b0f163b723-1": "A square has ",
        "f39a85b0f163b723-2": "A square has four sides and ",
        "f39a85b0f163b723-3": "A ",
    }


def test_a_cloze_number_past_ankis_limit_that_was_exported_stays(studycli, tmp_path):
    notes, store = tmp_path / "kept.md", tmp_path / "old.db"
    notes.write_text("TARGET DECK: Kept\n\n{{c501::Four}} sides. <!--studycli abc-->\n")
    second_schema(store, notes, "INSERT INTO exports VALUES ('abc', 'old', 'Kept', 1, '501', :file, 1700000000, 0)")
    assert studycli("export", notes, "-o", "kept.apkg", "--db", store).returncode == 0
    assert exported(tmp_path / "kept.apkg", tmp_path)[-1] == [501]


def test_a_notice_of_the_second_schema_outlasts_an_export_with_no_check(studycli, tmp_path):
    notes, store = tmp_path / "kept.md", tmp_path / "old.db"
    notes.write_text("TARGET DECK: Kept\n\nQ: Multiply.\nA: $7 \\times 8 = 54$ <!--studycli abc-->\n")
    digest = "53ab12aca7ae65b3fc4242341e6347dd"
    second_schema(store, notes, f"INSERT INTO exports VALUES ('abc', '{digest}', 'Kept', 0, '1', :file, 1700000000, 0)")
    assert studycli("export", notes, "--no-check", "-o", "kept.apkg", "--db", store).returncode == 0
    assert exported(tmp_path / "kept.apkg", tmp_path)[::2] == ("studycli-abc", " studycli::refuted ")


def test_the_first_ledger_gives_its_ids_numbers_and_times(studycli, tmp_path):
    (tmp_path / "kept.md").write_text("TARGET DECK: Kept\n\nC: [Paris] is in [France].\n")
    (tmp_path / "studycli.lock").write_text(
        '{"id":"74efabb595e88f6e","file":"kept.md","deck":"Kept","cards":"1 2","cloze":true,"numbering":[[2,1],[]],'
        '"question":"\\u0002Paris\\u0003 is in \\u0002France\\u0003.",'
        '"digest":"5052721c3278a5fec6e755cbade33d09","modified":1700000000}\n'
    )
    assert studycli("export", "kept.md", "-o", "kept.apkg").returncode == 0
    assert exported(tmp_path / "kept.apkg", tmp_path) == ("studycli-74efabb595e88f6e", 1700000000, "  ", [1, 2])


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("A ==as;;rotation== keeps ==sa;;lengths==.", "A \x02as\x03 keeps \x02sa\x03.", ""),
        ("# Rings\n2024-03-01\n\n?\nTwo operations", "2024-03-01", "Two operations"),
    ],
)
def test_a_note_that_was_misread_keeps_its_id(studycli, tmp_path, text, question, answer):
    notes, store = tmp_path / "kept.md", tmp_path / "old.db"
    notes.write_text(f"#flashcards\n\n{text}\n")
    status = notes.stat()
    second_schema(
        store,
        notes,
        f"UPDATE files SET stamp = '{status.st_ino} {status.st_size} {status.st_mtime_ns}'",
        f"INSERT INTO notes VALUES ('abc', :file, 'flashcards', '{question}', '{answer}', 1)",
        f"INSERT INTO exports VALUES ('abc', 'old', 'flashcards', {not answer}, '1', :file, 1700000000, 0)",
    )
    assert studycli("export", notes, "-o", "kept.apkg", "--db", store).returncode == 0
    assert exported(tmp_path / "kept.apkg", tmp_path)[0] == "studycli-abc"


def test_a_store_of_the_second_schema_takes_a_cram_and_an_exam(studycli, tmp_path):
    notes, store = tmp_path / "kept.md", tmp_path / "old.db"
    notes.write_text(NOTES)
    second_schema(store, notes, *ROWS.split(";")[1:])
    exam = str(date.today() + timedelta(days=5))
    assert studycli("quiz", notes, "--cram", "--exam", exam, "--db", store, input="\n1\nq\n").returncode == 0
    stats = json.loads(studycli("stats", notes, "--format", "json", "--db", store).stdout)
    assert (stats["reviews"], stats["due"], stats["suspended"], len(stats["weakest"])) == (2, 2, 1, 1)
