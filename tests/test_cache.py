"""The cache saves work, and never changes a result."""

import multiprocessing
import os
import signal
import sqlite3
import stat
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from studycli import cache as caching
from studycli.anki.notes import Converter
from studycli.cache import Cache
from studycli.checker import document as checking
from studycli.checker.report import report_on
from studycli.cli.loading import read_notes
from studycli.cli.workspace import Workspace
from studycli.notes.formats import markdown

SPACED = ".obsidian/plugins/obsidian-spaced-repetition/data.json"
NOTES = [
    "Q: Expand $(a+b)^2$.\nA: $(a+b)^2 = a^2 + 2ab + b^2$\n",
    "Q: Expand $(a+b)^2$.\nA: $(a+b)^2 = a^2 + ab + b^2$\n",
    "Q: What is $\\twice{3}$?\nA: $\\twice{3} = 6$ ![](plot.png)\n",
    "Q: What is the wake drag?\nA: $D = \\frac{c u^2}{w + 3 h}$\n",
    "#flashcards\n\nSeven eights::$7 \\cdot 8 = 54$\n<!--SR:!2031-01-05,4,270-->\n\nSix sevens;;$6 \\cdot 7 = 42$\n",
    "C: $2 + 2 = [4]$, and $\\nosuch$.\n",
    None,
]
# Each file, and the texts that it may be given. None removes it.
TEXTS = {
    "a.md": NOTES,
    "sub/b.md": NOTES,
    "c.tex": ["\\newcommand{\\half}{0.5}\n$2 \\half = 1$", "$\\twice{2} = 4$", None],
    "preamble.sty": ["\\newcommand{\\twice}[1]{2 \\cdot #1}", "\\newcommand{\\twice}[1]{3 \\cdot #1}", None],
    "sub/macros.tex": ["\\twice 4 \\cdot #1", None],
    "plot.png": ["one", "two", None],
    SPACED: ['{"settings": {"singleLineCardSeparator": ";;"}}', "{}"],
    "book/wakes.md": [f"The wake drag is\n$$D = \\frac{{c u^2}}{{w {sign} 3 h}}$$\n" for sign in "+-"],
    "studycli.toml": ['against = ["book"]', 'ignore = ["arithmetic"]', 'exclude = ["sub/"]', None],
}


def results(folder, no_cache, **options):
    workspace = Workspace([folder], no_cache=no_cache, **options)
    loaded = read_notes(workspace)
    report = report_on(loaded.documents, True, 1, workspace.proofreader(loaded.documents))
    converted = Converter(workspace.cache)
    with workspace.cache.opened():
        for document in loaded.documents:
            converted.add(document, document.notes)
    return loaded.cards, loaded.warnings, report, converted.notes, converted.warnings, converted.media.files


def put(path, text):
    """Its size may stay the same, and its time does."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if text is None:
        path.unlink(missing_ok=True)
    else:
        path.write_text(text, "utf-8")
        os.utime(path, (1e9, 1e9))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(1, 5))])
def test_warm_and_cold_runs_agree_after_random_edits(tmp_path, seed):
    rng, vault, seen = Random(seed), tmp_path / "vault", []
    for name, texts in TEXTS.items():
        put(vault / name, texts[0])
    for _ in range(40):
        name = rng.choice([*TEXTS, "a.md", "sub/b.md"])
        put(vault / name, rng.choice(TEXTS[name]))
        options = rng.choice([{}, {}, {}, {"no_library": True}, {"dialect": "qa"}, {"against": [vault / "book"]}])
        cold = results(vault, True, **options)
        assert results(vault, False, **options) == cold == results(vault, False, **options)
        seen += [cold[2].summary] * (cold[2].summary not in seen)
    assert len(seen) > 5


def test_only_what_has_changed_is_read_and_checked(tmp_path, monkeypatch):
    done, read, check = [], markdown._read, checking.check_document
    monkeypatch.setattr(markdown, "_read", lambda source, *rest: done.append(source.path.name) or read(source, *rest))
    monkeypatch.setattr(checking, "check_document", lambda each, **rest: done.append("checked") or check(each, **rest))
    for name, text in zip("abc", NOTES[3:], strict=False):
        put(tmp_path / f"{name}.md", text)
    results(tmp_path, False)
    done.clear()
    put(tmp_path / "b.md", NOTES[1])
    results(tmp_path, False)
    assert done == ["b.md", "checked"]
    monkeypatch.setattr(caching, "_program", lambda: b"another version")
    results(tmp_path, False)
    assert done.count("checked") == 4


def stored(path, name, value=None):
    with (cache := Cache(path)).opened():
        key = cache.key((name,))
        return cache.get(key, str) if value is None else cache.put(key, value)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"xxxx", b"xxyx"),
        lambda data: data.replace(b"checksum", b"checksun"),
        lambda data: bytes(Random(1).choice([byte] * 50 + [0]) for byte in data[:200]) + data[:199:-1],
    ],
)
def test_a_damaged_cache_is_rebuilt_in_silence(tmp_path, spoil, capsys):
    stored(path := tmp_path / "cache.db", "a", "x" * 9000)
    path.write_bytes(spoil(path.read_bytes()))
    assert stored(path, "a") is None
    stored(path, "a", "again")
    assert stored(path, "a") == "again" and capsys.readouterr() == ("", "")


def test_a_cache_that_is_locked_or_out_of_reach_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_WAIT_SECONDS", 0)
    stored(path := tmp_path / "cache.db", "a", "kept")
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        stored(path, "b", "lost")
    stored(path / "below a file", "a", "lost")
    assert (stored(path, "a"), stored(path, "b"), stored(path / "below a file", "a")) == ("kept", None, None)


def test_it_is_private_and_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "MAX_BYTES", 200_000)
    for number in range(100):
        stored(path := tmp_path / "new" / "cache.db", number, "x" * 10_000)
        assert path.stat().st_size < 220_000
    assert stored(path, 99) and not stored(path, 0)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def write_for_ever(path, started):
    for number in range(10**9):
        stored(path, number % 20, str(number % 20) * 20_000)
        if number == 30:
            started.release()


def test_two_writers_and_a_kill_leave_only_right_values(tmp_path):
    context, path = multiprocessing.get_context("fork"), tmp_path / "cache.db"
    started = context.Semaphore(0)
    writers = [context.Process(target=write_for_ever, args=(path, started)) for _ in range(2)]
    for writer in writers:
        writer.start()
    assert started.acquire(timeout=60) and started.acquire(timeout=60)
    for writer in writers:
        os.kill(writer.pid, signal.SIGKILL)
        writer.join()
    assert [stored(path, number) for number in range(20)] == [str(number) * 20_000 for number in range(20)]


def test_no_cache_leaves_none(studycli, sums):
    folder = Path(os.environ["STUDYCLI_CACHE"])
    cold = studycli("check", sums, "--no-cache", "--format", "json")
    assert not folder.exists()
    assert [studycli("check", sums, "--format", "json").stdout for _ in range(2)] == [cold.stdout] * 2
    assert list(folder.iterdir())
