"""Write a package, and record what went into it."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from studycli.anki import advice, package
from studycli.anki.notes import Converter
from studycli.store.database import transaction
from studycli.store.exports import Exported, Exports
from studycli.store.identity import file_key


def write(
    converted: Converter,
    paths: Sequence[Path],
    output: Path,
    database: sqlite3.Connection,
    now: int,
    doubtful_files: Iterable[Path] = (),
) -> list[str]:
    """Returns what importing it cannot do. If the package cannot be written, nothing is recorded."""
    key = cache(file_key)
    current = {
        note.origin.id: Exported(
            note.digest, note.deck, bool(note.origin.cloze), " ".join(map(str, note.cards)), key(note.origin.file)
        )
        for note in converted.notes
    }
    with transaction(database):
        exports = Exports(database)
        removed = exports.take_removed(current, paths, set(map(key, doubtful_files)))
        package.save(converted.notes, exports.record(current, now), converted.media.files, output)
    return list(advice.limits_of_import(converted.notes, exports.earlier, removed))
