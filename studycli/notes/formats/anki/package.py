"""An `.apkg` or a `.colpkg`: a zip with a collection and its media. Nothing is unpacked under a name that it gives."""

import atexit
import io
import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO

from studycli.notes.document import Contents
from studycli.notes.formats.anki.database import NEWER, read_database
from studycli.notes.formats.anki.protobuf import Message
from studycli.notes.formats.file import File
from studycli.source import Problem, StudyError

# A part may unpack to so many times its size, and so many bytes more.
MAX_RATIO, ALLOWANCE = 200, 20_000_000
MAX_DATABASE_BYTES, MAX_OTHER_BYTES = 2_000_000_000, 100_000_000
# By the version in its `meta`, the newest first. A newer package also has a decoy under the oldest name.
_DATABASES = {3: "collection.anki21b", 2: "collection.anki21", 1: "collection.anki2"}
_COMPRESSED = 3
_START = re.compile(rb"PK\x03\x04.{26}(?:collection\.anki2|meta(?![\w./-]))", re.DOTALL)
_LEAVES = re.compile(r"^[/\\]|^\w:|(?:^|[/\\])\.\.(?:[/\\]|$)")
_CHUNK = 1 << 20


def fits(file: File) -> bool:
    return file.suffix in (".apkg", ".colpkg") or bool(_START.match(file.head))


def read(file: File) -> Contents:
    with TemporaryDirectory() as folder:
        with _opened(file.path) as package, (copy := Path(folder, "collection")).open("wb") as target:
            package.refuse_if_unsafe()
            package.unpack(_DATABASES[package.version], target, MAX_DATABASE_BYTES)
        return read_database(file, copy, _Media(file.path))


@contextmanager
def _opened(path: Path) -> Iterator["_Package"]:
    import zstandard

    try:
        with zipfile.ZipFile(path) as archive:
            yield _Package(path, archive)
    except OSError as error:
        raise StudyError(Problem(str(path), None, f"cannot read it: {error.strerror or error}")) from error
    except (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, RuntimeError, ValueError) as error:
        message = f"this package is damaged or cut off ({error}); download or export it again"
        raise StudyError(Problem(str(path), None, message)) from error


class _Package:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive, self._names = path, archive, set(archive.namelist())
        self.version = 0
        said = Message(self._whole("meta")).number(1) if "meta" in self._names else 0
        if said > max(_DATABASES):
            raise self._refusal(NEWER)
        self.version = said or next((each for each, name in _DATABASES.items() if name in self._names), 0)
        if _DATABASES.get(self.version) not in self._names:
            raise self._refusal("this is no Anki package, or a damaged one: it has no collection")

    def _refusal(self, message: str) -> StudyError:
        return StudyError(Problem(str(self._path), None, message))

    def refuse_if_unsafe(self) -> None:
        if sum(each.file_size for each in self._archive.infolist()) > _most(self._path.stat().st_size):
            raise self._refusal(f"it unpacks to more than the limit of {MAX_RATIO} times its size")
        if name := next(filter(_LEAVES.search, (*sorted(self._names), *self.media())), None):
            raise self._refusal(f"the path `{name[:100]}` in it leaves the archive")

    def unpack(self, name: str, target: IO[bytes], most: int) -> None:
        import zstandard

        member = self._archive.getinfo(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("Anki does not compress it so")
        allowed = _most(min(member.compress_size, self._path.stat().st_size))
        with self._archive.open(member) as packed:
            # Its frames state no size.
            stream = zstandard.ZstdDecompressor().stream_reader(packed) if self.version == _COMPRESSED else packed
            while chunk := stream.read(_CHUNK):
                if target.tell() + len(chunk) > min(most, allowed):
                    limit = f"{most // 1_000_000:,} MB" if most < allowed else f"{MAX_RATIO} times its size"
                    raise self._refusal(f"`{name[:100]}` in it unpacks to more than the limit of {limit}")
                target.write(chunk)

    def _whole(self, name: str) -> bytes:
        self.unpack(name, whole := io.BytesIO(), MAX_OTHER_BYTES)
        return whole.getvalue()

    def media(self) -> dict[str, str]:
        """The member that holds each file, by the file's name."""
        listed = self._whole("media") if "media" in self._names else b""
        if self.version == _COMPRESSED:
            return {each.text(1): str(place) for place, each in enumerate(Message(listed).messages(1))}
        names = json.loads(listed or "{}")
        members = {str(name): member for member, name in names.items()} if isinstance(names, dict) else {}
        return {name: member for name, member in members.items() if member in self._names}


def _most(packed_size: int) -> int:
    return ALLOWANCE + MAX_RATIO * packed_size


@dataclass(frozen=True)
class _Media:
    path: Path

    def __call__(self, name: str) -> Path | None:
        """A copy of a file, which lasts as long as the program."""
        with _opened(self.path) as package:
            if not (member := package.media().get(name)):
                return None
            atexit.register(shutil.rmtree, folder := mkdtemp(prefix="studycli-"), ignore_errors=True)
            copy = Path(folder, "media" + re.sub(r"[^\w.]", "", PurePosixPath(name).suffix)[:10])
            try:
                with copy.open("wb") as target:
                    package.unpack(member, target, MAX_OTHER_BYTES)
            except KeyError:
                return None
            return copy
