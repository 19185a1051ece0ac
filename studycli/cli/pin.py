from studycli.cli.loading import finish, read_notes
from studycli.cli.options import Database, Dialect, Paths
from studycli.source import StudyError


def pin(paths: Paths, dialect: Dialect = None, db: Database = None) -> None:
    """Write each card's id into the notes, so that it holds through any edit and on any machine."""
    from studycli.notes import pinning
    from studycli.ui.console import out, plural, styled, warn

    loaded = read_notes(paths, dialect, db)
    written = 0
    for document in loaded.documents:
        try:
            count = pinning.pin(document)
        except StudyError as error:
            warn([str(error)], "error")
            loaded.errors.append(str(error))
            continue
        if count:
            out.print(styled(f"{document.source.path}: {plural(count, 'id')}"), soft_wrap=True)
        written += count
    already = sum(note.id_is_written for note in loaded.notes)
    out.print(f"Wrote {plural(written, 'id')}." + (f" {plural(already, 'note')} had one already." if already else ""))
    finish(loaded)
