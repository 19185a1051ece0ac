"""Read notes, and give them the ids that they had before any edits."""

import functools
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from studycli.cache import NO_CACHE, Cache
from studycli.deck import CardId, Note
from studycli.notes.document import Document
from studycli.notes.loaded import LoadedNotes, load
from studycli.references.catalogue import References
from studycli.source import StudyError

# The environment variable that names the history file.
DATABASE_VARIABLE = "STUDYCLI_DB"


def load_notes(
    paths: Sequence[Path],
    dialect: str | None,
    db: Path | None,
    cache: Cache = NO_CACHE,
    is_excluded: Callable[[Path], bool] = lambda _: False,
) -> LoadedNotes:
    """Read notes. The history file says which of two notes with one written id is the original."""
    return load(paths, dialect, functools.partial(_originals, db), cache, is_excluded)


def _originals(db: Path | None, written: Sequence[Note]) -> list[Note]:
    from studycli.store.database import connect
    from studycli.store.originals import originals

    with connect(db, create=False, verify=False) as database:
        return list(originals(database, written))


def keep_identities(
    loaded: LoadedNotes, paths: Sequence[Path], db: Path | None, record: bool
) -> Mapping[CardId, CardId]:
    """Give notes their earlier ids, and return the new id of each card whose history moves. Only `record` writes."""
    from studycli.store.database import connect, transaction
    from studycli.store.identity import Identities
    from studycli.store.ledger.places import Ledgers

    with connect(db, create=record) as database, transaction(database) if record else nullcontext():
        identities = Identities(
            database,
            loaded,
            Ledgers.of((each for each in loaded.documents if each.is_tracked), paths),
            int(time.time()),
        )
        if record:
            identities.record()
    loaded.replace_notes(identities.changes())
    return identities.moved_cards


def load_references(
    paths: Sequence[Path], checked: Sequence[Document], has_library: bool, cache: Cache = NO_CACHE
) -> References:
    """Raises `StudyError` for a path that cannot be read or has no formula, since the check would silently do less."""
    documents: dict[tuple[Path, object], Document] = {}
    resolved = functools.cache(Path.resolve)
    for path in paths:
        notes = load([path], cache=cache)
        if notes.errors:
            raise StudyError("\n".join(notes.errors))
        if not any(region.is_maths for each in notes.documents for region in each.scan.regions):
            raise StudyError(f"{path}: there is no formula in it to check against")
        documents |= {
            (resolved(each.source.path), each.source.about and each.cards[0].id): each for each in notes.documents
        }
    files = frozenset(resolved(each.source.path) for each in checked if documents)
    return References(tuple(documents.values()), files, has_library)
