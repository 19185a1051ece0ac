"""Write a package, and record what went into it in the store and the ledgers."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from studycli.anki import advice, package
from studycli.anki.notes import AnkiNote, Converter
from studycli.anki.notices import Notices, text_digest, with_notice
from studycli.anki.progress import Progress
from studycli.notes.loaded import LoadedNotes
from studycli.store.database import transaction
from studycli.store.exports import Exported, dated, read_exports, save_exports, save_listed, take_removed
from studycli.store.ledger.writing import update_ledgers
from studycli.store.records import Records, file_key


class Messages(NamedTuple):
    # What importing the package cannot do.
    warnings: list[str]
    # What became of the ledgers.
    notes: list[str]


def write(
    loaded: LoadedNotes,
    converted: Converter,
    notices: Notices,
    paths: Sequence[Path],
    output: Path,
    database: sqlite3.Connection,
    now: int,
    progress: Progress | None = None,
) -> Messages:
    """If the package cannot be written, nothing is recorded."""
    key = cache(file_key)
    notes = [with_notice(note, notices.get(note.origin.id, "")) for note in converted.notes]

    def described(note: AnkiNote) -> Exported:
        origin, cards = note.origin, " ".join(map(str, note.cards))
        exported = Exported(note.digest, note.deck, bool(origin.cloze), cards, key(origin.file))
        if notice := notices.get(origin.id):
            return exported._replace(notice=notice, refuted_text=text_digest(origin))
        return exported

    with transaction(database):
        earlier = read_exports(database)
        current = {note.origin.id: dated(described(note), earlier.get(note.origin.id), now) for note in notes}
        former_files = {earlier[id].file for id in current if id in earlier}
        removed = take_removed(database, former_files, paths, set(map(key, loaded.doubtful_files)))
        save_exports(database, {id: each for id, each in current.items() if earlier.get(id) != each})
        package.save(
            notes, {id: each.modified for id, each in current.items()}, converted.media.files, output, progress
        )
        latest = earlier | {id: earlier[id]._replace(is_removed=True) for id in removed} | current
        update = update_ledgers(loaded.documents, paths, Records(database).all, latest, current)
        save_listed(database, update.listed)
    return Messages(list(advice.limits_of_import(notes, earlier, removed)), update.messages)
