"""Whole commands, each in a process of its own."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import notes
from benchmarks.measure import Cost, Row, Settings, side_by_side
from benchmarks.processes import python

REVIEWS_PER_CARD = 10
VAULT_CARDS, VAULT_FILES = 15_000, 1_000


def export(folder: Path, settings: Settings) -> Row:
    cards = notes.cards(5_000)
    ours = _on_empty_store("export", notes.write_callouts(folder / "ours", cards, settings.per_file), 5_000, settings)
    theirs = notes.write_for_ankdown(folder / "theirs", cards, settings.per_file)
    peer = partial(python, "-m", "ankdown.ankdown", "-r", theirs, "-p", folder / "theirs.apkg", cpu=settings.cpu)
    return Row("export --no-check, 5,000 cards / ankdown", *_warm(ours, peer, settings), max_ratio=1.5)


def export_after_edit(folder: Path, settings: Settings) -> Row:
    cards = notes.cards(5_000)
    path = notes.write_callouts(folder / "ours", cards, settings.per_file)
    theirs = notes.write_for_ankdown(folder / "theirs", cards, settings.per_file)
    ours = _after_edit(path, settings, "Wrote 5,000 cards", "export", path, "-o", folder / "ours.apkg")
    peer = partial(python, "-m", "ankdown.ankdown", "-r", theirs, "-p", folder / "theirs.apkg", cpu=settings.cpu)
    return Row("export after one edit, 5,000 cards / ankdown", *_warm(ours, peer, settings), max_ratio=1)


def check_after_edit(folder: Path, settings: Settings) -> Row:
    path = notes.write_callouts(folder / "vault", notes.cards(VAULT_CARDS), VAULT_CARDS // VAULT_FILES)
    warm = _after_edit(path, settings, "verified", "check", path)
    cold = _on_empty_store("check", path, VAULT_CARDS, settings)
    warm()
    costs = side_by_side(warm, cold, min(settings.runs, 3))
    return Row("check after one edit, 15,000 notes / a cold run", *costs, max_ratio=0.1)


def _after_edit(path: Path, settings: Settings, expected: str, *arguments: object) -> Callable[[], Cost]:
    """Each run finds one more identity in the first file."""
    file, numbers = min(path.glob("*.md")), itertools.count(2)

    def run() -> Cost:
        number = next(numbers)
        card = (
            f"\n> [!question]- Expand $(x + {number})^2$.\n> $(x + {number})^2 = x^2 + {2 * number}x + {number**2}$\n"
        )
        file.write_text(file.read_text("utf-8").rpartition("\n> [!question]")[0] + card, "utf-8")
        command = "-m", "studycli", *arguments, "--db", path.with_name("warm.db")
        return python(*command, cpu=settings.cpu, expected=expected, cache=path.with_name("warm-cache"))

    return run


def start(folder: Path, settings: Settings) -> Row:
    imports = partial(python, "-c", "import typer, rich.console", cpu=settings.cpu)
    costs = _warm(_first_question(folder, 15, settings), imports, settings)
    return Row("first question, 15 cards / importing typer and rich", *costs, max_ratio=3)


def start_large(folder: Path, settings: Settings) -> Row:
    vault = _first_question(folder, VAULT_CARDS, replace(settings, per_file=VAULT_CARDS // VAULT_FILES))
    costs = _warm(vault, _first_question(folder, 15, settings), settings)
    return Row("first question, 15,000 notes / 15 cards", *costs, max_ratio=3)


def scale(command: str, folder: Path, settings: Settings) -> Row:
    def on(count: int) -> Callable[[], Cost]:
        written = notes.write_callouts(folder / str(count), notes.cards(count), settings.per_file)
        return _on_empty_store(command, written, count, settings)

    on(15)()
    costs = side_by_side(on(50_000), on(5_000), settings.large_runs)
    return Row(f"{command}, 50,000 cards / 5,000 cards", *costs, max_ratio=12, max_megabytes=1000)


def scale_anki(folder: Path, settings: Settings) -> Row:
    def on(count: int) -> Callable[[], Cost]:
        written = notes.write_callouts(folder / str(count), notes.cards(count), settings.per_file)
        _on_empty_store("export", written, count, settings)()
        cards = "-m", "studycli", "cards", written.with_suffix(".apkg"), "--db", folder / "none.db"
        return partial(python, *cards, cpu=settings.cpu, expected=f"{count:,} cards")

    costs = side_by_side(on(50_000), on(5_000), settings.large_runs)
    return Row("cards, an .apkg of 50,000 notes / 5,000 notes", *costs, max_ratio=12, max_megabytes=1000)


def _warm(ours: Callable[[], Cost], peer: Callable[[], Cost], settings: Settings) -> tuple[Cost, Cost]:
    """A first run, not counted, compiles the bytecode and brings the files into memory."""
    side_by_side(ours, peer, 1)
    return side_by_side(ours, peer, settings.runs)


def _on_empty_store(command: str, path: Path, count: int, settings: Settings) -> Callable[[], Cost]:
    store = path.with_suffix(".db")
    options, expected = {
        "cards": ([], f"{count:,} cards"),
        "check": ([], "verified"),
        "export": (["--no-check", "-o", path.with_suffix(".apkg")], f"Wrote {count:,} cards"),
    }[command]

    def run() -> Cost:
        store.unlink(missing_ok=True)
        (path / "studycli.lock").unlink(missing_ok=True)
        return python("-m", "studycli", command, path, *options, "--db", store, cpu=settings.cpu, expected=expected)

    return run


def _first_question(folder: Path, count: int, settings: Settings) -> Callable[[], Cost]:
    """Until the hint below the question is shown."""
    path = notes.write_callouts(folder / str(count), notes.cards(count), settings.per_file)
    store = path.with_suffix(".db")
    notes.write_history(store, path, REVIEWS_PER_CARD)
    quiz = "-m", "studycli", "quiz", path, "--db", store
    return partial(
        python, *quiz, cpu=settings.cpu, expected="to reveal", stop_there=True, cache=path.with_suffix(".cache")
    )
