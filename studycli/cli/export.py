import time
from collections.abc import Container, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from studycli.cli.checking import refuted_notes, warn_and_word, word
from studycli.cli.loading import finish, named_in, read_notes, refuse_piped, require_cards
from studycli.cli.options import Against, Database, Dialect, NoCache, NoConfig, NoLibrary, Paths
from studycli.cli.workspace import Workspace
from studycli.deck import Note, NoteId
from studycli.notes.document import ANKI, Document
from studycli.notes.loaded import LoadedNotes
from studycli.source import StudyError


def export(
    paths: Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.apkg", readable=False, help="The package to write.")
    ],
    no_check: Annotated[bool, typer.Option("--no-check", help="Do not proof-read the cards first.")] = False,
    skip_synced: Annotated[
        bool | None,
        typer.Option(
            "--skip-synced/--no-skip-synced",
            show_default=False,
            help="Leave out all the notes that Obsidian_to_Anki has put into Anki, or none."
            " By default they are left out unless they were exported before.",
        ),
    ] = None,
    with_history: Annotated[
        bool, typer.Option("--with-history", help="Put your answers and schedules in too, for cards new to Anki.")
    ] = False,
    against: Against = None,
    no_library: NoLibrary = False,
    dialect: Dialect = None,
    db: Database = None,
    no_cache: NoCache = False,
    no_config: NoConfig = False,
) -> None:
    """Write the cards to a package that Anki imports."""
    from studycli.anki.advice import synced_twice
    from studycli.anki.cloze_numbers import within_limit
    from studycli.anki.export import write
    from studycli.anki.notes import Converter
    from studycli.anki.notices import kept_notices
    from studycli.cli.export_history import HOW_TO_IMPORT, progress_of
    from studycli.store.database import connect
    from studycli.store.exports import read_exports
    from studycli.store.history import History
    from studycli.ui.console import note, out, plural, styled, warn

    if output.suffix.lower() != ".apkg":
        raise StudyError(f"{output}: the name of the output must end in .apkg")
    refuse_piped(paths, "a later export could not tell which notes to update")
    workspace = Workspace(paths, dialect, db, no_cache, no_config, against, no_library)
    loaded = read_notes(workspace, to_study=True)
    _leave_out_anki_decks(loaded, paths)
    require_cards(loaded, paths, "export")
    proofreader = workspace.proofreader(loaded.documents)
    with connect(db, verify=False) as database:
        earlier = read_exports(database)
    synced = [each for each in loaded.notes if each.is_synced]
    skipped = {each.id for each in synced if skip_synced or (skip_synced is None and each.id not in earlier)}
    wanted = {each.id for each in loaded.notes} - skipped
    if skip_synced and not wanted:
        raise StudyError("nothing to export: Obsidian_to_Anki has synced every note, and --skip-synced leaves them out")

    def check_quietly(notes: Iterable[Note]) -> dict[NoteId, str]:
        refuted = refuted_notes(_holding(loaded, {each.id for each in notes}), proofreader, is_quiet=True)
        return {id: "\n".join(word(claims)) for id, claims in refuted.items()}

    documents, converted = _holding(loaded, wanted), Converter(workspace.cache)
    refuted = {} if no_check else refuted_notes(documents, proofreader)
    found = {id: "\n".join(warn_and_word(claims)) for id, claims in refuted.items() if id in wanted}
    with workspace.cache.opened():
        for document in documents:
            notes = [within_limit(each, earlier.get(each.id)) for each in document.notes if each.id in wanted]
            converted.add(document, notes)
    warn(converted.warnings)
    notices = kept_notices(converted.notes, earlier, check_quietly) if no_check else found
    with connect(db, verify=False) as database:
        now, by_id = datetime.now(UTC), {each.id: each for each in loaded.notes}
        progress = progress_of(converted.notes, by_id, History(database), now) if with_history else None
        said = write(loaded, converted, notices, paths, output, database, int(time.time()), progress)
    warn(said.warnings)
    warn([*said.notes, *[HOW_TO_IMPORT] * with_history], "note")
    if twice := [each for each in synced if each.id in wanted and each.id not in earlier]:
        warn([synced_twice(twice)])
    if skipped and not skip_synced:
        count = plural(len(skipped), "note")
        note(f"left out {count} that Obsidian_to_Anki has put into Anki already; --no-skip-synced includes them")
    cards = plural(sum(len(each.cards) for each in converted.notes), "card")
    decks = plural(len({each.deck.casefold() for each in converted.notes}), "deck")
    media = f" with {plural(len(converted.media.files), 'media file')}" if converted.media.files else ""
    left_out = f", leaving out {plural(len(skipped), 'synced note')}" if skipped else ""
    out.print(styled(f"Wrote {cards} in {decks}{media} to {output}{left_out}"), soft_wrap=True)
    finish(loaded)


def _leave_out_anki_decks(loaded: LoadedNotes, paths: Sequence[Path]) -> None:
    from studycli.ui.console import note

    reason = "it is an Anki deck, and importing an export of it would duplicate or overwrite its notes"
    decks = [each for each in loaded.documents if each.format == ANKI]
    if named := named_in(decks, paths):
        raise StudyError(f"{named[0].source.path}: not exported: {reason}. Anki imports the file itself.")
    for path in dict.fromkeys(each.source.path for each in decks):
        note(f"{path}: left out: {reason}")
    loaded.documents[:] = [each for each in loaded.documents if each.format != ANKI]


def _holding(loaded: LoadedNotes, notes: Container[NoteId]) -> list[Document]:
    return [document for document in loaded.documents if any(note.id in notes for note in document.notes)]
