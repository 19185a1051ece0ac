"""Write an `.apkg` file. The same notes and times give the same bytes, which genanki's own writer does not."""

import hashlib
import itertools
import json
import sqlite3
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import genanki

from studycli.anki.note_type import BASIC, CLOZE, REVISED
from studycli.anki.notes import AnkiNote
from studycli.anki.progress import CardState, Progress
from studycli.deck import NoteId
from studycli.source import StudyError, replacing

# The -1 is "not yet synced".
_ADD_NOTE = "INSERT INTO notes VALUES (?, ?, ?, ?, -1, ?, ?, ?, 0, 0, '')"
_ADD_CARD = "INSERT INTO cards VALUES (?, ?, ?, ?, ?, -1, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0, ?)"
_ADD_ANSWER = "INSERT INTO revlog VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
# Without the scheduler's version, Anki would take a Good in learning for an Easy.
_SET_SCHEDULER = "UPDATE col SET crt = ?, conf = json_set(conf, '$.schedVer', 2)"


def save(
    notes: Sequence[AnkiNote],
    modified: Mapping[NoteId, int],
    media: Mapping[str, Path],
    path: Path,
    progress: Progress | None = None,
) -> None:
    try:
        with replacing(path) as file:
            _zip(file, _collection(notes, modified, progress), media)
    except OSError as error:
        raise StudyError(f"{path}: cannot write it: {error.strerror}") from error


def _zip(file: BinaryIO, collection: bytes, media: Mapping[str, Path]) -> None:
    with zipfile.ZipFile(file, "w") as package:
        package.writestr(zipfile.ZipInfo("collection.anki2"), collection, zipfile.ZIP_DEFLATED, compresslevel=1)
        package.writestr(zipfile.ZipInfo("media"), json.dumps(dict(enumerate(media))))
        for number, path in enumerate(media.values()):
            package.writestr(zipfile.ZipInfo(str(number)), path.read_bytes())


def _collection(notes: Sequence[AnkiNote], modified: Mapping[NoteId, int], progress: Progress | None) -> bytes:
    deck_ids = {name: _deck_id(name) for name in dict.fromkeys(note.deck for note in notes)}
    latest = max(modified.values(), default=REVISED)
    ids = itertools.count(latest * 1000)
    with closing(sqlite3.connect(":memory:")) as collection:
        cursor = collection.cursor()
        # Given decks, genanki would rewrite the list of them for each, and stamp all their notes with one time.
        genanki.Package([]).write_to_db(cursor, latest, ids)
        decks = json.loads(cursor.execute("SELECT decks FROM col").fetchone()[0])
        decks |= {id: genanki.Deck(id, name).to_json() for name, id in deck_ids.items()}
        models = {model.model_id: model.to_json(REVISED, 1) for model in (BASIC, CLOZE)}
        cursor.execute("UPDATE col SET decks = ?, models = ?", (json.dumps(decks), json.dumps(models)))
        # Nor does it find nested deletions, and it writes a row at a time.
        note_rows, card_rows, card_ids = [], [], dict[tuple[str, int], int]()
        for position, note in enumerate(notes):
            id, time = next(ids), modified[note.origin.id]
            model, tags = CLOZE if note.origin.cloze else BASIC, f" {' '.join(note.tags)} "
            note_rows.append((id, note.guid, model.model_id, time, tags, "\x1f".join(note.fields), note.fields[0]))
            for number in note.cards:
                card_ids[card := (note.guid, number)] = next(ids)
                state = progress.state(card, position) if progress else CardState(0, 0, position)
                card_rows.append((card_ids[card], id, deck_ids[note.deck], number - 1, time, *state))
        cursor.executemany(_ADD_NOTE, note_rows)
        cursor.executemany(_ADD_CARD, card_rows)
        if progress:
            cursor.execute(_SET_SCHEDULER, [int(progress.today.timestamp())])
            cursor.executemany(_ADD_ANSWER, progress.log(card_ids))
        collection.commit()
        return collection.serialize()


def _deck_id(name: str) -> int:
    """Anki ignores letter case in decks, and 1 is its own."""
    return 2 + int(hashlib.sha256(name.casefold().encode()).hexdigest()[:12], 16)
