"""A `collection.anki2`, which Anki may have open. It is read from a copy."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from studycli.notes.document import Contents
from studycli.notes.formats.anki.database import read_database
from studycli.notes.formats.anki.documents import MediaFolder
from studycli.notes.formats.file import File
from studycli.notes.places import real

# The latest changes may be in these alone.
_LOGS = ("-wal", "-journal")
_TRIES = 5


def fits(file: File) -> bool:
    return file.suffix in (".anki2", ".anki21")


def read(file: File) -> Contents:
    path = real(file.path)
    with TemporaryDirectory() as folder:
        copies = (Path(folder, str(number)) for number in range(_TRIES))
        try:
            copy = next((each for each in copies if _copied_whole(path, each)), None)
        except OSError as error:
            raise file.refusal(f"cannot read it: {error.strerror or error}") from error
        if not copy:
            raise file.refusal("Anki is writing to it; try again in a moment")
        return read_database(file, copy, MediaFolder(path.with_suffix(".media")))


def _copied_whole(path: Path, copy: Path) -> bool:
    """A log that has grown meanwhile does no harm, but one that was written back into the file does."""
    before = path.stat()
    shutil.copyfile(path, copy)
    for log in _LOGS:
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{log}", f"{copy}{log}")
    after = path.stat()
    return (before.st_mtime_ns, before.st_size) == (after.st_mtime_ns, after.st_size)
