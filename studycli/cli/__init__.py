"""The command line. Each command is a thin module that loads what it needs only when it is run."""

import io
import sys
from typing import Annotated

import typer

from studycli import __version__
from studycli.cli import cards, check, export, quiz, stats
from studycli.source import StudyError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
for command in (check.check, cards.cards, quiz.quiz, export.export, stats.stats):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"studycli {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Flashcards from maths-heavy notes, with the maths proof-read."""


def main() -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace" if stream is sys.stdin else "backslashreplace")
    try:
        app()
    except StudyError as error:
        from studycli.ui.console import warn

        warn([error], "error")
        sys.exit(2)
