from studycli.cli.loading import finish, named_in, read_notes, refuse_piped
from studycli.cli.options import Database, Dialect, NoConfig, Paths
from studycli.cli.workspace import Workspace
from studycli.notes.document import MARKDOWN
from studycli.source import StudyError


def pin(paths: Paths, dialect: Dialect = None, db: Database = None, no_config: NoConfig = False) -> None:
    """Write each card's id into the notes, so that it holds through any edit and on any machine."""
    from studycli.notes import pinning
    from studycli.ui.console import out, plural, styled, warn

    refuse_piped(paths, "ids are written into a file")
    loaded, written = read_notes(Workspace(paths, dialect, db, no_cache=True, no_config=no_config)), 0
    others = {each.source.path: each for each in loaded.documents if each.format != MARKDOWN}.values()
    named = named_in(others, paths)
    for document in (each for each in others if each.notes or each in named):
        refusal = f"{document.source.path}: not pinned: it is {document.format}, and ids are written only into Markdown"
        warn([refusal], "error" if document in named else "warning")
        loaded.errors += [refusal] * (document in named)
    documents = [each for each in loaded.documents if each.format == MARKDOWN]
    for document in documents:
        try:
            count = pinning.pin(document)
        except StudyError as error:
            warn([str(error)], "error")
            loaded.errors.append(str(error))
            continue
        if count:
            out.print(styled(f"{document.source.path}: {plural(count, 'id')}"), soft_wrap=True)
        written += count
    already = sum(note.id_is_written for document in documents for note in document.notes)
    out.print(f"Wrote {plural(written, 'id')}." + (f" {plural(already, 'note')} had one already." if already else ""))
    finish(loaded)
