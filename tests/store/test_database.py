import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from studycli.source import StudyError
from studycli.store.database import MIGRATIONS, connect
from studycli.store.history import History, Rating, Schedule

SCHEDULE = Schedule(2, None, 3.5, 4.25, datetime(2030, 3, 8, 4, tzinfo=UTC), datetime(2030, 3, 4, 12, tzinfo=UTC))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def record(database, card="a", **options):
    return History(database).record(card, Rating.GOOD, "recall", lambda before: SCHEDULE, **options)


def test_an_answer_is_committed_at_once(history_file):
    with connect(history_file) as writer:
        record(writer)
        with connect(history_file) as reader:
            assert History(reader).schedules() == {"a": SCHEDULE}
            assert reader.execute("SELECT * FROM reviews").fetchall() == [
                (1, "a", 1898856000, 3, "recall", 0, 2, None, 3.5, 4.25, 1899172800, 0)
            ]
            assert reader.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)


def test_an_answer_is_replaced_whole_or_not_at_all(history_file):
    with connect(history_file) as database:
        first = record(database)
        database.execute("CREATE TRIGGER t BEFORE INSERT ON reviews BEGIN SELECT RAISE(FAIL, 'disk full'); END")
    with pytest.raises(StudyError, match="disk full"), connect(history_file) as database:
        record(database, instead_of=first)
    with connect(history_file) as database:
        assert History(database).schedules() == {"a": SCHEDULE}


@pytest.mark.parametrize("change", ["due = 'soon'", "stability = 0", "state = 1"])
def test_a_row_that_makes_no_sense_is_damage(history_file, change):
    with connect(history_file) as database:
        record(database)
    run_sql(history_file, f"PRAGMA ignore_check_constraints = ON; UPDATE reviews SET {change}")
    with pytest.raises(StudyError, match="damaged"), connect(history_file):
        pass


def damaged(spoil):
    def prepare(path):
        with connect(path) as database:
            database.execute("PRAGMA synchronous = OFF")
            for number in range(300):
                record(database, str(number))
        path.write_bytes(spoil(path.read_bytes()))

    return prepare


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda path: path.write_text("a shopping list " * 20), "file is not a database"),
        (lambda path: run_sql(path, "CREATE TABLE recipes (name)"), "not a studycli history"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0x53545544; PRAGMA user_version = 99"), "newer studycli"),
        (damaged(lambda whole: whole[:-4096]), "malformed"),
        (damaged(lambda whole: whole[:-4096] + bytes(4096)), "damaged|malformed"),
    ],
)
def test_a_file_that_is_not_ours_to_change_is_left_alone(tmp_path, prepare, message):
    path = tmp_path / "other.db"
    prepare(path)
    before = path.read_bytes()
    with pytest.raises(StudyError, match=f"other.db: .*({message})"), connect(path):
        pass
    assert path.read_bytes() == before


@pytest.mark.parametrize("version", range(len(MIGRATIONS)))
def test_reading_an_empty_or_older_file_does_not_change_it(tmp_path, monkeypatch, version):
    path = tmp_path / "old.db"
    path.touch()
    if version:
        with monkeypatch.context() as patch:
            patch.setattr("studycli.store.database.MIGRATIONS", MIGRATIONS[:version])
            with connect(path) as database:
                database.execute("INSERT INTO reviews VALUES (1, 'a', 0, 3, 'recall', 0, 2, NULL, 2, 5, 9, 0)")
    before = path.read_bytes()
    with connect(path, create=False) as database:
        assert [each.stability for each in History(database).schedules().values()] == [2] * bool(version)
        assert database.execute("SELECT * FROM exports").fetchall() == []
    assert path.read_bytes() == before
