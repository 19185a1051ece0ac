"""The command line. Each command is a thin module that loads what it needs only when it is run."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Annotated

import typer

from studycli import __version__
from studycli.cli import cards, check, compare, draft, export, pin, quiz, reference, stats
from studycli.cli.help import Command, epilog
from studycli.source import StudyError
from studycli.ui.streams import prepare_streams

# Each command, with the examples that its help ends in.
EXAMPLES: dict[Callable[..., None], tuple[str, ...]] = {
    check.check: (
        "check notes",
        "check notes --against lecture.md",
        "check notes -v",
        "check notes --strict --format github",
    ),
    cards.cards: ("cards notes", "cards notes --format json"),
    quiz.quiz: ("quiz notes", "quiz notes --deck Maths --cram", "quiz notes --mode type"),
    export.export: ("export notes -o maths.apkg",),
    stats.stats: ("stats notes", "stats notes --deck Maths"),
    draft.draft: ("draft lecture.md -o deck.md",),
    reference.reference: ("reference gaussian", "reference physics energy -o energy.md"),
    pin.pin: ("pin notes",),
    compare.compare: ("compare '(1 + x)^2' 'x^2 + 2x + 1'",),
}


app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    # The boxed help shows Python's types, such as `<bool>` for a flag.
    rich_markup_mode=None,
    epilog=epilog(EXAMPLES[command][0] for command in (check.check, quiz.quiz, export.export)),
)
for command, examples in EXAMPLES.items():
    settings = compare.SETTINGS if command is compare.compare else None
    # Left to itself, the list of commands cuts a long summary short.
    summary = (command.__doc__ or "").split(". ")[0].rstrip(".") + "."
    app.command(cls=Command, short_help=summary, epilog=epilog(examples), context_settings=settings)(command)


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
    """Exit 1 means that a claim is refuted, so no failure may end with it, as Python's own would."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    prepare_streams()
    # Nearly all that a command makes lives to its end, and the collector would look it over again and again.
    gc.set_threshold(100_000, 50, 100)
    try:
        app()
    except (StudyError, OSError) as error:
        from studycli.ui.console import warn

        if isinstance(error, OSError):
            # Python would flush the failed output again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        warn([error], "error")
        sys.exit(2)
    except Exception:
        traceback.print_exc()
        sys.exit(2)
    finally:
        gc.freeze()  # Python would collect several times more as it exits.
