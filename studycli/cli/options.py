"""The arguments and options that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from studycli.config import DEFAULTS, FILE_NAME, MAX_RETENTION, MIN_RETENTION
from studycli.loading import DATABASE_VARIABLE
from studycli.notes.dialects import DIALECTS


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def _known_dialect(name: str | None) -> str | None:
    if name is not None and name not in DIALECTS:
        raise typer.BadParameter(f"choose from {', '.join(DIALECTS)}")
    return name


def _usable_retention(share: float | None) -> float | None:
    if share is not None and not MIN_RETENTION <= share <= MAX_RETENTION:
        raise typer.BadParameter(f"it must be from {MIN_RETENTION} to {MAX_RETENTION}")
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
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither use nor keep what earlier runs found.")]
NoConfig = Annotated[bool, typer.Option("--no-config", help=f"Read no {FILE_NAME}.")]
NewPerDay = Annotated[
    int | None,
    typer.Option(
        min=0, metavar="N", envvar="STUDYCLI_NEW_PER_DAY", help=f"New cards in a day ({DEFAULTS['new-per-day']})."
    ),
]
ReviewsPerDay = Annotated[
    int | None,
    typer.Option(
        min=0, metavar="N", envvar="STUDYCLI_REVIEWS_PER_DAY", help=f"Reviews in a day ({DEFAULTS['reviews-per-day']})."
    ),
]
Exam = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Plan for an exam on this day.")]
Retention = Annotated[
    float | None,
    typer.Option(
        callback=_usable_retention,
        metavar="R",
        envvar="STUDYCLI_RETENTION",
        help=f"The chance of recall at which a card falls due ({DEFAULTS['retention']}).",
    ),
]
