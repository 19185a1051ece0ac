"""Work that need not be done again, kept in the user's cache folder.

A value is found only by a digest of all that it rests on, and is plain data with a checksum. Whatever goes wrong here,
the work is simply done afresh.
"""

import hashlib
import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from platformdirs import user_cache_path

T = TypeVar("T")
FOLDER_VARIABLE = "STUDYCLI_CACHE"
MAX_BYTES = 200_000_000
# Those whose version may change a reading or a verdict.
_LIBRARIES = ("daqp", "markdown_it", "mpmath", "msgspec", "nh3", "numpy", "pint", "pyromark", "regex", "sympy", "yaml")
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS entries (
    slot BLOB PRIMARY KEY, day INTEGER, size INTEGER, digest BLOB, checksum INTEGER, value BLOB
)"""
# The entries that were last used the longest ago, beyond the limit.
_EVICT = """
DELETE FROM entries WHERE rowid IN (
    SELECT rowid FROM (SELECT rowid, sum(size) OVER (ORDER BY day DESC, rowid DESC) AS total FROM entries)
    WHERE total > ?
)"""
_DAY, _WAIT_SECONDS = 86_400, 2


class Key(NamedTuple):
    # A slot holds one value, so that a file's new entry replaces its old one.
    slot: bytes
    digest: bytes


def _as_plain(value: object) -> object:
    if isinstance(value, Path):
        return _name(value)
    raise TypeError(f"a {type(value).__name__} cannot be cached")


_name = cache(os.fsencode)
_path = cache(lambda name: Path(os.fsdecode(name)))
_encode = msgspec.msgpack.Encoder(enc_hook=_as_plain).encode


@cache
def _decoder(kind: Any) -> Callable[[bytes], Any]:
    return msgspec.msgpack.Decoder(kind, dec_hook=lambda _, name: _path(name)).decode


def digest(*parts: object) -> bytes:
    """Raises `ValueError` for text that is not Unicode, as a file's name may be."""
    return hashlib.sha256(_encode(parts)).digest()


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.path, entry.stat().st_size, entry.stat().st_mtime_ns
        elif entry.name != "__pycache__":
            yield from _stamps(entry.path)


@cache
def _program() -> bytes:
    """It changes with any file of the program, since a checkout changes between versions too."""
    libraries = (Path(spec.origin).stat() for spec in map(find_spec, _LIBRARIES) if spec and spec.origin)
    stamps = (
        sys.version,
        sorted(_stamps(str(Path(__file__).parent))),
        [(each.st_size, each.st_mtime_ns) for each in libraries],
    )
    return hashlib.sha256(ascii(stamps).encode()).digest()


def default_path() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("studycli", appauthor=False)) / "cache-1.db"


class Cache:
    """One with no path holds nothing. It is used within `opened`, at whose end what was put in is saved."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None
        self._added: list[tuple[bytes, int, int, bytes, int, bytes]] = []
        self._used: list[tuple[int, bytes]] = []
        self._day = int(time.time() // _DAY)

    def key(self, slot: tuple[object, ...], *rests_on: object) -> Key | None:
        with suppress(ValueError):
            return Key(digest(*slot), digest(_program(), *slot, *rests_on)) if self._path else None
        return None

    def get(self, key: Key | None, kind: type[T]) -> T | None:
        described: Any = kind
        if key and self._database:
            with self._forgiving(), suppress(msgspec.DecodeError, TypeError):
                query = "SELECT day, checksum, value FROM entries WHERE slot = ? AND digest = ?"
                for day, checksum, value in self._database.execute(query, key).fetchall():
                    if zlib.crc32(key.digest + value) == checksum:
                        self._used += [(self._day, key.slot)] * (day != self._day)
                        found: T = _decoder(described)(value)
                        return found
        return None

    def put(self, key: Key | None, value: object) -> None:
        with suppress(ValueError, OverflowError):
            if key and len(data := _encode(value)) < MAX_BYTES / 2:
                self._added.append((key.slot, self._day, len(data), key.digest, zlib.crc32(key.digest + data), data))

    @contextmanager
    def opened(self) -> Iterator["Cache"]:
        """No connection is left open in between, so that none is inherited by another process."""
        with self._forgiving():
            self._database = self._connect() if self._path else None
        try:
            yield self
        finally:
            if self._database:
                self._database.close()
            self._database = None
            self._save()

    def _connect(self) -> sqlite3.Connection:
        assert self._path
        # It holds the text of the notes.
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(self._path, os.O_CREAT, 0o600))
        database = sqlite3.connect(self._path, timeout=_WAIT_SECONDS)
        database.execute("PRAGMA synchronous = OFF")
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.executescript(_SCHEMA)
        return database

    def _save(self) -> None:
        added, used, self._added, self._used = self._added, self._used, [], []
        if added or used:
            with self._forgiving(), closing(self._connect()) as database, database:
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", added)
                database.executemany("UPDATE entries SET day = ? WHERE slot = ?", used)
                if self._path and self._path.stat().st_size + sum(size for _, _, size, *_ in added) > MAX_BYTES:
                    database.execute(_EVICT, [MAX_BYTES * 0.7])

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A cache that is busy or out of reach is passed over, and one that is damaged is removed."""
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError) as error:
            self._database = None
            is_sound = isinstance(error, OSError) or getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
            if self._path and not is_sound:
                with suppress(OSError):
                    self._path.unlink()


NO_CACHE = Cache(None)
