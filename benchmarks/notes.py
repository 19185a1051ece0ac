"""Generated cards, as studycli and ankdown each want them written, and a history of answers to them."""

import re
import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random

from benchmarks.formulas import identities
from studycli.notes.loaded import load
from studycli.store.database import connect, transaction

Sides = tuple[str, str]
DAY = 86_400
CARDS_IN_A_SECTION = 10


def cards(wanted: int) -> list[Sides]:
    """In turn: an identity to check, a definition with vectors, and prose with symbols in it."""

    def endless() -> Iterator[Sides]:
        for number, (left, right, _) in zip(count(1), identities(0)):
            yield (
                f"Exercise {number}: what does ${left}$ come to?",
                f"Work from the *inside* out:\n$${left} = {right}$$",
            )
            yield (
                rf"What is the loss of model {number}, with weights $\mathbf{{w}}$?",
                r"$$L(\mathbf{w}) := \frac{1}{2} \sum_{n=1}^N (y_n - \mathbf{w}^\top \mathbf{x}_n)^2"
                rf" + {number} \|\mathbf{{w}}\|^2$$"
                "\nThe second term keeps the weights **small**.",
            )
            yield (
                rf"Why does run {number} of gradient descent diverge if $\eta$ is too large?",
                r"Each step overshoots along the eigenvector of $\lambda_{\max}$, so the error $e_t$ grows.",
            )

    return list(islice(endless(), wanted))


def write_callouts(folder: Path, sides: Sequence[Sides], per_file: int) -> Path:
    def callout(number: int, front: str, back: str) -> str:
        heading = "" if number % CARDS_IN_A_SECTION else f"## Part {number // CARDS_IN_A_SECTION + 1}\n\n"
        return f"{heading}> [!question]- {front}\n> " + back.replace("\n", "\n> ")

    return _write(folder, [callout(number, *card) for number, card in enumerate(sides)], "\n\n", per_file)


def write_for_ankdown(folder: Path, sides: Sequence[Sides], per_file: int) -> Path:
    def bracketed(text: str) -> str:
        return re.sub(r"\$(.+?)\$", r"\\(\1\\)", re.sub(r"\$\$(.+?)\$\$", r"\\[\1\\]", text))

    return _write(folder, [bracketed(f"{front}\n\n%\n\n{back}") for front, back in sides], "\n\n---\n\n", per_file)


def _write(folder: Path, texts: Sequence[str], separator: str, per_file: int) -> Path:
    folder.mkdir()
    for start in range(0, len(texts), per_file):
        text = separator.join(texts[start : start + per_file])
        (folder / f"chapter-{start // per_file:04}.md").write_text(f"{text}\n", "utf-8")
    return folder


def write_history(store: Path, notes: Path, reviews_per_card: int) -> None:
    """Answers spread over the last year, which leave about a tenth of the cards due, and the first for sure."""
    ids, rng, now = [card.id for card in load([notes]).cards], Random(0), int(time.time())

    def rows() -> Iterator[tuple[str, int, int, float, float, int]]:
        for left in range(reviews_per_card, 0, -1):
            for card in ids:
                answered = now - int((left + rng.random()) * 365 * DAY / (reviews_per_card + 1))
                due = now + DAY * (-1 if card == ids[0] else rng.randrange(-10, 90))
                grade = rng.choices((1, 2, 3, 4), (1, 1, 7, 1))[0]
                yield card, answered, grade, rng.uniform(1, 100), rng.uniform(1, 10), due

    in_order = sorted(rows(), key=lambda row: row[1])
    with connect(store) as database, transaction(database):
        database.executemany("INSERT INTO reviews VALUES (NULL, ?, ?, ?, 'recall', 2, 2, NULL, ?, ?, ?, 0)", in_order)
