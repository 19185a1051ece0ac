import gc
import os
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from running import run

from studycli.notes.loaded import LoadedNotes
from studycli.source import Source
from studycli.store.database import connect
from studycli.store.history import History

SUMS = """\
---
deck: Maths::Sums
tags: [exam/june]
---
## Squares

> [!question]- Expand $(a+b)^2$.
> $$(a+b)^2 = a^2 + 2ab + b^2$$

> [!question]- What is seven eights?
> Fifty-six.
"""


def pytest_configure():
    """As for an installed program: its bytecode is kept, and its tiny arrays need no threads."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000, 50, 100)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def history_file(tmp_path_factory, monkeypatch):
    """No test may reach the history or the cache of whoever runs it. Most need neither, so no folder is made."""
    folder = tmp_path_factory.getbasetemp() / "data" / uuid.uuid4().hex
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    monkeypatch.setenv("STUDYCLI_CACHE", str(folder / "cache"))
    path = folder / "data" / "history.db"
    monkeypatch.setenv("STUDYCLI_DB", str(path))
    return path


@pytest.fixture
def read():
    """The notes that one file with this text gives."""

    def read(text, dialect=None):
        loaded = LoadedNotes()
        loaded.add(Source(Path("notes.md"), text), dialect)
        return loaded

    return read


@pytest.fixture
def sums(tmp_path):
    path = tmp_path / "sums.md"
    path.write_text(SUMS, encoding="utf-8")
    return path


@pytest.fixture
def studycli(tmp_path):
    """Run the real program in the test's own folder."""

    def studycli(*arguments, input="", env=(), stdout=subprocess.PIPE):
        return run(list(map(str, arguments)), input, tmp_path, dict(env), stdout)

    return studycli


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture
def history(history_file):
    with connect(history_file) as database:
        database.execute("PRAGMA synchronous = OFF")
        yield History(database)
