"""Open the SQLite file, bring its schema up to date, and refuse one that is not ours to change."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from studycli.source import StudyError

APPLICATION_ID = 0x53545544  # "STUD"
# The schema version is the number of these that have been run. Add to the end; never edit a released one.
MIGRATIONS = ("1_history.sql", "2_notes.sql", "3_ledger.sql", "4_exams_and_mistakes.sql")


def default_path() -> Path:
    return user_data_path("studycli", appauthor=False) / "history.db"


@contextmanager
def connect(path: Path | None, create: bool = True, verify: bool = True) -> Iterator[sqlite3.Connection]:
    """Without `create` the file stays as it is. A missing one reads as empty, and an older one is updated in memory.

    To `verify` reads the whole file, so a command does that once, before it writes.
    """
    path = path or default_path()
    try:
        if create:
            path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path if create or path.exists() else ":memory:", timeout=30, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise StudyError(f"{path}: cannot open the history: {getattr(error, 'strerror', error)}") from error
    with closing(database), closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        try:
            if verify:
                _check_pages(database)
            if not create and _version(database, path) < len(MIGRATIONS):
                database.backup(copy)
                database = copy
            _migrate(database, path)
            database.execute(f"PRAGMA query_only = {not create}")
            yield database
        except sqlite3.Error as error:
            raise StudyError(f"{path}: cannot use the history, so it is left as it is: {error}") from error


@contextmanager
def scratch_copy(database: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        database.backup(copy)
        yield copy


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock at once, so that what is read inside cannot change before it is written."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def _check_pages(database: sqlite3.Connection) -> None:
    """SQLite notices damage only in the pages that it reads, and would go on writing to the others."""
    (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(f"the file is damaged ({verdict.splitlines()[-1]})")


def _version(database: sqlite3.Connection, path: Path) -> int:
    owner, version, tables = database.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or tables):
        raise StudyError(f"{path}: not a studycli history, so it is left as it is")
    if version > len(MIGRATIONS):
        raise StudyError(f"{path}: written by a newer studycli, so it is left as it is; upgrade to read it")
    return int(version)


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    if _version(database, path) == len(MIGRATIONS):
        return
    with transaction(database):
        for migration in MIGRATIONS[_version(database, path) :]:
            # `executescript` would commit the open transaction.
            for statement in Path(__file__).with_name("migrations").joinpath(migration).read_text("utf-8").split(";\n"):
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
