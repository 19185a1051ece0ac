"""What the ledgers know and the store does not: the exports of other machines, and folders that have moved."""

from collections.abc import Container, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from studycli.deck import NoteId
from studycli.notes.dialects import DIALECTS
from studycli.store.exports import Exported
from studycli.store.ledger.lines import LedgerLine, restored
from studycli.store.ledger.places import Ledgers
from studycli.store.likeness import digest
from studycli.store.records import NoteEntry, Record, file_key


class News(NamedTuple):
    """A line of a ledger, in the store's terms."""

    record: Record
    exported: Exported
    dialect: str | None


def news_in(
    ledgers: Ledgers, exports: Mapping[NoteId, Exported], known_files: Container[bytes], read: Sequence[NoteEntry]
) -> list[News]:
    """`read` supplies the whole of the texts that a ledger abridges."""

    @cache
    def key(folder: Path, file: str) -> bytes:
        return file_key(folder / file)

    placed = [(key(folder, line.file), line) for folder, lines in ledgers.lines.items() for line in lines.values()]
    latest: dict[NoteId, tuple[int, bool]] = {}
    for _, line in placed:
        latest[line.id] = max(latest.get(line.id, (0, False)), (line.modified, not line.removed))
    placed = [
        (file, line)
        for file, line in placed
        if (line.modified, not line.removed) == latest[line.id]
        if _is_news(line, file, exports.get(line.id), file in known_files)
    ]
    by_digest = {digest(text): text for entry in read for text in entry.wording} if placed else {}
    return [_as_news(line, file, by_digest) for file, line in sorted(placed, key=lambda each: each[1].repeat)]


def _is_news(line: LedgerLine, file: bytes, stored: Exported | None, is_file_known: bool) -> bool:
    if not stored or line.modified != stored.modified:
        return not stored or line.modified > stored.modified
    if line.removed:
        return file == stored.file and not stored.is_removed
    return line.digest != stored.digest or not is_file_known or (file == stored.file and stored.is_removed)


def _as_news(line: LedgerLine, file: bytes, by_digest: Mapping[str, str]) -> News:
    wording = (restored(text, by_digest) for text in (line.question, line.answer))
    entry = NoteEntry(file, line.deck, line.section, *wording)
    exported = Exported(
        line.digest,
        line.deck,
        line.cloze,
        line.cards,
        file,
        line.modified,
        line.removed,
        line.notice,
        line.refuted_text,
    )
    record = Record(line.id, entry, not line.removed, line.numbering, line.synced_id)
    return News(record, exported, line.dialect if line.dialect in DIALECTS else None)
