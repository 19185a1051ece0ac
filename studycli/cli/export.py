import time
from pathlib import Path
from typing import Annotated

import typer

from studycli.cli.common import (
    Database,
    Dialect,
    Paths,
    finish,
    read_notes,
    refuted_cards,
    require_cards,
    warn_and_word,
)
from studycli.source import StudyError


def export(
    paths: Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.apkg", readable=False, help="The package to write.")
    ],
    no_check: Annotated[bool, typer.Option("--no-check", help="Do not proof-read the cards first.")] = False,
    dialect: Dialect = None,
    db: Database = None,
) -> None:
    """Write the cards to a package that Anki imports."""
    from studycli.anki import package
    from studycli.store.database import connect
    from studycli.store.exports import modification_times
    from studycli.ui.console import out, plural, styled

    if output.suffix.lower() != ".apkg":
        raise StudyError(f"{output}: the name of the output must end in .apkg")
    library = read_notes(paths, dialect, db, to_study=True)
    require_cards(library, paths, "export")
    refuted = {} if no_check else refuted_cards(library.documents)
    notes = package.notes(library.cards, {card: warn_and_word(claims) for card, claims in refuted.items()})
    with connect(db) as database:
        times = modification_times(database, {note.id: note.digest for note in notes}, int(time.time()))
    package.save(package.build(notes, times), output)
    decks = plural(len({note.deck for note in notes}), "deck")
    out.print(styled(f"Wrote {plural(len(library.cards), 'card')} in {decks} to {output}"), soft_wrap=True)
    finish(library)
