"""Bring the ledgers up to date with an export."""

import errno
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from studycli.deck import NoteId
from studycli.notes.document import Document
from studycli.source import replacing
from studycli.store.exports import Exported
from studycli.store.ledger.lines import LedgerLine, abridged, as_bytes, as_removed
from studycli.store.ledger.places import NAME, Ledgers, place_of, repository_of
from studycli.store.records import Record, Wording, file_key

# Git then keeps the lines of both branches where they conflict.
_MERGE_RULE = f"{NAME} merge=union"


class Update(NamedTuple):
    # The notes that the ledgers now list.
    listed: set[NoteId]
    messages: list[str]


def update_ledgers(
    documents: Sequence[Document],
    paths: Iterable[Path],
    records: Iterable[Record],
    exports: Mapping[NoteId, Exported],
    exported: Mapping[NoteId, Exported],
) -> Update:
    """Write the notes just `exported`, and mark those that `exports` has as removed."""
    ledgers, update = Ledgers.of(documents, paths), Update(set(), [])
    present = {(record.id, record.entry.file): record for record in records if record.is_present}
    key = cache(file_key)
    read = {key(document.source.path) for document in documents}

    def is_exported_elsewhere(id: NoteId, file: Path) -> bool:
        was_exported = key(file) in read and id in exports and (id, exports[id].file) in present
        return (id in exported or was_exported) and (id, key(file)) not in present

    fresh: dict[Path, dict[NoteId, LedgerLine]] = {}
    for document in documents:
        folder = ledgers.folder_for(document)
        for line in _lines_of(document, folder, present, exported):
            fresh.setdefault(folder, {})[line.id] = line
    for folder in sorted(fresh.keys() | ledgers.lines.keys()):
        before, lines = ledgers.lines.get(folder), fresh.get(folder, {})
        for id, line in (before or {}).items():
            if id not in lines:
                # A note that is now in another ledger is removed from this one, unless a copy of it is still here.
                has_left = is_exported_elsewhere(id, folder / line.file)
                is_removed = id in exports and exports[id].is_removed and exports[id].modified >= line.modified
                lines[id] = as_removed(line) if has_left or is_removed else line
        try:
            if lines != before:
                update.messages.extend(_save(folder, lines.values(), is_new=before is None))
            update.listed.update(lines)
        except OSError as error:
            outcome = "so only the history file remembers this export"
            update.messages.append(f"{_shown(folder / NAME)}: cannot write it ({error.strerror}), {outcome}")
    return update


def _lines_of(
    document: Document,
    folder: Path,
    present: Mapping[tuple[NoteId, bytes], Record],
    exported: Mapping[NoteId, Exported],
) -> Iterator[LedgerLine]:
    file, key = place_of(document).relative_to(folder).as_posix(), file_key(document.source.path)
    repeats = Counter[Wording]()
    for note in document.notes:
        if (sent := exported.get(note.id)) and (record := present.get((note.id, key))):
            entry = record.entry
            question, answer = abridged(entry.wording)
            yield LedgerLine(
                *(note.id, file, entry.deck, question, sent.digest, sent.modified, answer, entry.section or ""),
                cards=sent.cards,
                cloze=sent.is_cloze,
                notice=sent.notice or "",
                refuted_text=sent.refuted_text,
                numbering=record.numbering,
                synced_id=record.synced_id,
                repeat=repeats[entry.wording],
                dialect=document.dialect,
            )
            repeats[entry.wording] += 1


def _save(folder: Path, lines: Iterable[LedgerLine], is_new: bool) -> Iterator[str]:
    """Write a ledger, and give what to tell the user. Raises `OSError`."""
    shown = _shown(folder / NAME)
    _replace(folder / NAME, as_bytes(lines))
    if is_new:
        yield f"created {shown}; keep it with the notes, so that any machine's export updates the same notes in Anki"
    if repository_of(folder):
        with suppress(OSError):
            if _add_merge_rule(folder / ".gitattributes"):
                yield f"added `{_MERGE_RULE}` to {shown.with_name('.gitattributes')}, so that git merges it by itself"


def _shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _add_merge_rule(path: Path) -> bool:
    if path.is_symlink():
        return False
    rules = path.read_bytes() if path.exists() else b""
    if NAME.encode() in rules:
        return False
    _replace(path, rules + (b"\n" if rules and not rules.endswith(b"\n") else b"") + f"{_MERGE_RULE}\n".encode())
    return True


def _replace(path: Path, content: bytes) -> None:
    """Replace a file in one step, unless it or its folder is marked read-only, which root could override."""
    if not all(each.stat().st_mode & 0o222 for each in (path.parent, path) if each.exists()):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    with replacing(path) as file:
        if path.exists():
            shutil.copymode(path, file.name)
        file.write(content)
