"""The notes that were read, and what has become of the recorded files that were not."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from studycli.deck import Note
from studycli.notes.document import Document
from studycli.notes.loaded import LoadedNotes, load
from studycli.store.records import FileState, NoteEntry, file_key


class Survey:
    def __init__(self, loaded: LoadedNotes) -> None:
        self.read: dict[bytes, FileState] = {}
        # Each recorded file that is no more, and the file that its path now leads to, if that was read.
        self.gone: dict[bytes, bytes | None] = {}
        self.documents: dict[bytes, Document] = {}
        # In step with each other. The first `named` are the loaded notes, and the rest from files read again.
        self.notes: list[Note] = []
        self.entries: list[NoteEntry] = []
        self._add(loaded.documents)
        self.named = len(self.notes)

    def look_at(self, recorded: Mapping[bytes, FileState]) -> dict[bytes, FileState]:
        """Note which of some recorded files are gone, and return those that have changed and were not read."""
        unread = {file: _stamp(file) for file in sorted(recorded.keys() - self.read.keys())}
        # An old path may still lead to a file that was read: by a link, or in another letter case.
        by_stamp = {state.stamp: file for file, state in self.read.items()}
        self.gone = {
            file: by_stamp.get(stamp or "") for file, stamp in unread.items() if not stamp or stamp in by_stamp
        }
        return {
            file: recorded[file] for file in unread if file not in self.gone and unread[file] != recorded[file].stamp
        }

    def read_again(self, files: Mapping[bytes, FileState]) -> None:
        """A note may have been cut from, or pasted into, a file that was not named."""
        for dialect in dict.fromkeys(state.dialect for state in files.values()):
            paths = [Path(os.fsdecode(file)) for file, state in files.items() if state.dialect == dialect]
            self._add(load(paths, dialect).documents)

    def is_settled(self, entry: NoteEntry) -> bool:
        """Whether it is known if a recorded note is still in its file."""
        return entry.file in self.read or entry.file in self.gone

    def _add(self, documents: Iterable[Document]) -> None:
        for document in (each for each in documents if each.is_tracked):
            file = file_key(document.source.path)
            self.read[file] = FileState(_stamp(file) or "", document.dialect)
            self.documents[file] = document
            self.notes += document.notes
            self.entries += [NoteEntry.of(note, file) for note in document.notes]


def _stamp(file: bytes) -> str | None:
    """Text that changes when the file does. None only if it is surely gone: one out of reach may be whole."""
    try:
        status = os.stat(file)  # noqa: PTH116 - the path is bytes
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return "unreachable"
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
