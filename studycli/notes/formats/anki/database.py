"""The notes, cards and answers in a copy of Anki's database, of schema 11 or 18."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from studycli.notes.document import Contents
from studycli.notes.formats.anki.documents import contents_of
from studycli.notes.formats.anki.model import NoteType, StoredCard, StoredNote, Template
from studycli.notes.formats.anki.progress import ProgressReader
from studycli.notes.formats.anki.protobuf import Message
from studycli.notes.formats.file import File

NEWER = "it is from a newer Anki than this studycli can read; upgrade, or export it with support for older versions"
_LATEST_SCHEMA, _FIRST_WITH_TABLES = 18, 15
_TABLES = ("col", "notes", "cards", "revlog", "notetypes", "fields", "templates", "decks", "config")
MAX_ROW_BYTES = 50_000_000
_CARDS = """SELECT id, nid, ord, CASE WHEN odid THEN odid ELSE did END, type, queue,
    CASE WHEN odid AND odue THEN odue ELSE due END, ivl, factor, lapses, data FROM cards"""


def read_database(file: File, copy: Path, find_media: Callable[[str], Path | None]) -> Contents:
    try:
        with closing(sqlite3.connect(copy)) as database:
            _prepare(database)
            (schema,) = database.execute("SELECT ver FROM col").fetchone()
            if schema > _LATEST_SCHEMA:
                raise file.refusal(NEWER)
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
            return contents_of(file, _notes(database, schema >= _FIRST_WITH_TABLES), find_media)
    except (sqlite3.Error, ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise file.refusal(f"its collection is damaged or cut off ({error!s:.100})") from error


def _prepare(database: sqlite3.Connection) -> None:
    """The file may be a stranger's, so nothing in it may compute: a view could run for ever."""
    database.text_factory = lambda data: data.decode("utf-8", "replace")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_ROW_BYTES)
    database.create_collation("unicase", lambda a, b: (a.casefold() > b.casefold()) - (a.casefold() < b.casefold()))
    database.executescript("PRAGMA trusted_schema = OFF; PRAGMA ignore_check_constraints = ON")
    for name, kind, root in database.execute("SELECT lower(name), type, rootpage FROM sqlite_master").fetchall():
        if name in _TABLES and (
            kind != "table" or not root or any(row[-1] for row in database.execute(f"PRAGMA table_xinfo({name})"))
        ):
            raise sqlite3.DatabaseError(f"`{name}` is no plain table")


def _notes(database: sqlite3.Connection, has_tables: bool) -> Iterator[StoredNote]:
    """In the order in which they were made."""
    types, decks = _from_tables(database) if has_tables else _from_json(database)
    progress, cards = (
        ProgressReader(database, _minutes_west(database, has_tables)),
        defaultdict[int, dict[int, StoredCard]](dict),
    )
    for id, note, place, deck, *state in database.execute(_CARDS):
        cards[note][place + 1] = StoredCard(decks.get(deck, "Default"), *progress.of(id, *state))
    for id, guid, type, fields, tags in database.execute("SELECT id, guid, mid, flds, tags FROM notes ORDER BY id"):
        own = dict(sorted(cards.pop(id, {}).items()))
        deck = next((each.deck for each in own.values()), "Default")
        yield StoredNote(str(guid), types.get(type), fields.split("\x1f"), tuple(tags.split()), deck, own or None, id)


def _minutes_west(database: sqlite3.Connection, has_tables: bool) -> int | None:
    if has_tables:
        row = database.execute("SELECT val FROM config WHERE key = 'creationOffset'").fetchone()
        return row and int(row[0])
    offset = json.loads(database.execute("SELECT conf FROM col").fetchone()[0] or "{}").get("creationOffset")
    return None if offset is None else int(offset)


def _from_json(database: sqlite3.Connection) -> tuple[dict[int, NoteType], dict[int, str]]:
    models, decks = map(json.loads, database.execute("SELECT models, decks FROM col").fetchone())
    types = {int(id): NoteType.of_json(model) for id, model in models.items()}
    return types, {int(id): str(deck["name"]) for id, deck in decks.items()}


def _from_tables(database: sqlite3.Connection) -> tuple[dict[int, NoteType], dict[int, str]]:
    fields, templates = defaultdict[int, list[str]](list), defaultdict[int, dict[int, Template]](dict)
    for type, name in database.execute("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
        fields[type].append(name)
    for type, place, name, config in database.execute("SELECT ntid, ord, name, config FROM templates"):
        sides = Message(config)
        templates[type][place + 1] = Template(name, sides.text(1), sides.text(2))
    types = {}
    for id, name, config in database.execute("SELECT id, name, config FROM notetypes"):
        settings = Message(config)
        types[id] = NoteType(name, tuple(fields[id]), templates[id], settings.number(1) == 1, settings.text(5))
    return types, {id: name.replace("\x1f", "::") for id, name in database.execute("SELECT id, name FROM decks")}
