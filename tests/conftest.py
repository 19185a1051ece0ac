import os
import subprocess
import sys
from pathlib import Path

import pytest

from studycli.notes.loaded import LoadedNotes
from studycli.source import Source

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


@pytest.fixture(autouse=True)
def history_file(tmp_path, tmp_path_factory, monkeypatch):
    """No test may reach the history or the cache of whoever runs it."""
    monkeypatch.setenv("STUDYCLI_CACHE", str(tmp_path_factory.mktemp("cache")))
    path = tmp_path / "data" / "history.db"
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
        inherited = {name: value for name, value in os.environ.items() if name != "FORCE_COLOR"}
        return subprocess.run(
            [sys.executable, "-m", "studycli", *map(str, arguments)],
            input=input,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            cwd=tmp_path,
            env=inherited | {"COLUMNS": "80"} | dict(env),
        )

    return studycli


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write
