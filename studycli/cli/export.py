import time
from pathlib import Path
from typing import Annotated

import typer

from studycli.cli.checking import refuted_notes, warn_and_word
from studycli.cli.loading import finish, read_notes, require_cards
from studycli.cli.options import Database, Dialect, Paths
from studycli.source import StudyError


def export(
    paths: Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.apkg", readable=False, help="The package to write.")
    ],
    no_check: Annotated[bool, typer.Option("--no-check", help="Do not proof-read the cards first.")] = False,
    skip_synced: Annotated[
        bool, typer.Option("--skip-synced", help="Leave out the notes that Obsidian_to_Anki has put into Anki.")
    ] = False,
    dialect: Dialect = None,
    db: Database = None,
) -> None:
    """Write the cards to a package that Anki imports."""
    from studycli.anki.advice import synced_twice
    from studycli.anki.export import write
    from studycli.anki.notes import Converter
    from studycli.store.database import connect
    from studycli.ui.console import out, plural, styled, warn

    if output.suffix.lower() != ".apkg":
        raise StudyError(f"{output}: the name of the output must end in .apkg")
    library = read_notes(paths, dialect, db, to_study=True)
    require_cards(library, paths, "export")
    synced = [note for note in library.notes if note.is_synced]
    skipped = {note.id for note in synced if skip_synced}
    documents = [each for each in library.documents if any(note.id not in skipped for note in each.notes)]
    if not documents:
        raise StudyError("nothing to export: Obsidian_to_Anki has synced every note, and --skip-synced leaves them out")
    refuted = {} if no_check else refuted_notes(documents)
    converted = Converter({note: warn_and_word(claims) for note, claims in refuted.items() if note not in skipped})
    for document in documents:
        converted.add(document, [note for note in document.notes if note.id not in skipped])
    warn(converted.warnings)
    with connect(db, verify=False) as database:
        warn(write(converted, paths, output, database, int(time.time()), library.doubtful_files))
    if synced and not skipped:
        warn([synced_twice(synced)])
    cards = plural(sum(len(note.cards) for note in converted.notes), "card")
    decks = plural(len({note.deck.casefold() for note in converted.notes}), "deck")
    media = f" with {plural(len(converted.media.files), 'media file')}" if converted.media.files else ""
    left_out = f", leaving out {plural(len(skipped), 'synced note')}" if skipped else ""
    out.print(styled(f"Wrote {cards} in {decks}{media} to {output}{left_out}"), soft_wrap=True)
    finish(library)
