"""`studycli reference`."""

from pathlib import Path
from typing import Annotated

import typer

from studycli.source import StudyError


def reference(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="WORDS", help="A result's name or its subject, or a part of one.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.md", help="Save those found as a deck to study.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the output file if it exists.")] = False,
) -> None:
    """Look up named results in the library. With no words it lists the subjects."""
    from studycli.cli.saving import refuse_to_overwrite, save
    from studycli.references.lookup import as_deck, look_up
    from studycli.ui.console import note, plural
    from studycli.ui.reference import print_articles, print_subjects

    query = " ".join(words or [])
    found = look_up(query)
    if not found:
        raise StudyError(f"the library has no result for “{query}”; `studycli reference` lists its subjects")
    if output:
        refuse_to_overwrite(output, force)
        save(as_deck(found), output)
        note(f"saved {plural(len(found), 'card')} in {output}")
    elif query.strip():
        print_articles(found)
    else:
        print_subjects(found)
