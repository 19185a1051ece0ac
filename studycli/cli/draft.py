import os
from pathlib import Path
from typing import Annotated

import typer

from studycli.cli.saving import refuse_to_overwrite, save
from studycli.notes.document import ANKI
from studycli.notes.loaded import load
from studycli.source import StudyError


def draft(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", readable=False, help="Lecture notes, as Markdown, text, TeX or a notebook."),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.md", help="Where to save the deck, or else it is printed."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the output file if it exists.")] = False,
) -> None:
    """Draft a deck from lecture notes."""
    from studycli.draft.drafting import NOTHING_FOUND, draft_deck
    from studycli.ui.console import note, plural, warn

    if os.path.isdir(file):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        raise StudyError(f"{file}: this is a folder; name one file of notes")
    loaded = load([file])
    if loaded.errors:
        raise StudyError(loaded.errors[0])
    if loaded.documents[0].format == ANKI:
        raise StudyError(f"{file}: this is an Anki deck already; `studycli quiz` and `studycli check` take it as it is")
    if output and output.exists():
        if file.exists() and output.samefile(file):
            raise StudyError(f"{output}: the deck would replace the notes that it is drafted from; name another file")
        refuse_to_overwrite(output, force)
    if loaded.cards:
        note(f"{file}: it has {plural(len(loaded.cards), 'card')} already; only the rest of it is drafted")
    drafted = draft_deck(loaded.documents[0])
    warn([*loaded.warnings, *drafted.warnings])
    if not drafted.cards:
        note(f"{file}: {NOTHING_FOUND}, so there is no deck")
    elif output:
        save(drafted.text, output)
        note(f"drafted {plural(len(drafted.cards), 'card')} into {output}")
    else:
        # It is a file's content, which must not be simplified to suit the terminal's encoding.
        typer.echo(drafted.text.encode("utf-8", "replace"), nl=False)
        note(f"drafted {plural(len(drafted.cards), 'card')}; `-o FILE.md` saves them")
