"""The arguments and options that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from studycli.loading import DATABASE_VARIABLE
from studycli.notes.dialects import DIALECTS


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def _known_dialect(name: str | None) -> str | None:
    if name is not None and name not in DIALECTS:
        raise typer.BadParameter(f"choose from {', '.join(DIALECTS)}")
    return name


def _usable_retention(share: float) -> float:
    if not 0.7 <= share <= 0.99:
        raise typer.BadParameter("it must be from 0.7 to 0.99")
    return share


Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH", readable=False, help="Notes or Anki decks, or folders to search for notes."),
]
Dialect = Annotated[
    str | None,
    typer.Option(
        callback=_known_dialect,
        autocompletion=lambda: list(DIALECTS),
        metavar="|".join(DIALECTS),
        help="How cards are written, if it is not to be recognised per file.",
    ),
]
Deck = Annotated[str | None, typer.Option(metavar="D", help="Only this deck and its subdecks.")]
Tag = Annotated[str | None, typer.Option(metavar="T", help="Only cards with this tag.")]
FormatOption = Annotated[Format, typer.Option("--format", help="Text to read, or JSON for programs.")]
Database = Annotated[
    Path | None,
    typer.Option(
        "--db",
        envvar=DATABASE_VARIABLE,
        metavar="FILE",
        help="The history file. By default it is in your user data folder.",
    ),
]
Against = Annotated[
    list[Path] | None,
    typer.Option(metavar="PATH", readable=False, help="Compare formulas with these notes too. It may be repeated."),
]
NoLibrary = Annotated[bool, typer.Option("--no-library", help="Do not compare with the library of named results.")]
NEW_PER_DAY, REVIEWS_PER_DAY, RETENTION = 20, 200, 0.9
NewPerDay = Annotated[int, typer.Option(min=0, metavar="N", envvar="STUDYCLI_NEW_PER_DAY", help="New cards in a day.")]
ReviewsPerDay = Annotated[
    int, typer.Option(min=0, metavar="N", envvar="STUDYCLI_REVIEWS_PER_DAY", help="Reviews in a day.")
]
Exam = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Plan for an exam on this day.")]
Retention = Annotated[
    float,
    typer.Option(
        callback=_usable_retention,
        metavar="R",
        envvar="STUDYCLI_RETENTION",
        help="The chance of recall at which a card falls due, from 0.7 to 0.99.",
    ),
]
