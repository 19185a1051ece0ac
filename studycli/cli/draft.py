import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from studycli.notes.library import Document, Library, load
from studycli.source import Source, StudyError

_NOTHING = "found no definition, marked statement, named formula or answered question to make a card of"


def draft(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="Lecture notes, as Markdown or text.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.md", help="Where to save the deck, or else it is printed."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the output file if it exists.")] = False,
) -> None:
    """Draft a deck from lecture notes."""
    from studycli.draft.drafting import draft_deck
    from studycli.ui.console import plural, warn

    if os.path.isdir(file):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        raise StudyError(f"{file}: this is a folder; name one file of notes")
    library = load([file])
    if library.errors:
        raise StudyError(library.errors[0])
    if output and output.exists():
        if output.samefile(file):
            raise StudyError(f"{output}: the deck would replace the notes that it is drafted from; name another file")
        if not force:
            raise StudyError(f"{output}: it exists already; pass --force to overwrite it")
    if library.cards:
        _tell(f"{file}: it has {plural(len(library.cards), 'card')} already; only the rest of it is drafted")
    drafted = draft_deck(library.documents[0])
    warn([*library.warnings, *drafted.warnings])
    if not drafted.cards:
        _tell(f"{file}: {_NOTHING}, so there is no deck")
    elif output:
        _save(drafted.text, output, force)
        _tell(f"drafted {plural(len(drafted.cards), 'card')} into {output}")
    else:
        # It is a file's content, which must not be simplified to suit the terminal's encoding.
        typer.echo(drafted.text.encode("utf-8", "replace"), nl=False)
        _tell(f"drafted {plural(len(drafted.cards), 'card')}; `-o FILE.md` saves them")


def _save(text: str, output: Path, force: bool) -> None:
    try:
        with output.open("w" if force else "x", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise StudyError(f"{output}: cannot write it: {error.strerror}") from error


def add_drafts(library: Library, paths: Sequence[Path]) -> None:
    """Put its draft in the place of each file that is named in `paths`, not just in a folder, and has no cards."""
    named = {os.path.realpath(path) for path in paths}
    for document in list(library.documents):
        if not document.notes and os.path.realpath(document.source.path) in named:
            try:
                _add_draft(library, document)
            except StudyError as error:
                _tell(error, "error")
                library.errors.append(str(error))


def _add_draft(library: Library, lecture: Document) -> None:
    from studycli.draft.drafting import draft_deck
    from studycli.ui.console import plural, warn

    path, drafted = lecture.source.path, draft_deck(lecture)
    warn(drafted.warnings)
    if not drafted.cards:
        _tell(f"{path}: it has no cards, and drafting {_NOTHING}")
        return
    library.documents.remove(lecture)
    deck = library.add(Source(path, drafted.text))
    notes = (replace(note, line=card.line) for note, card in zip(deck.notes, drafted.cards, strict=True))
    library.documents[-1] = replace(deck, notes=tuple(notes))
    count = plural(len(drafted.cards), "card")
    _tell(f"{path}: it has no cards, so it was drafted into {count}; `studycli draft` saves them for editing")


def _tell(message: object, label: str = "note") -> None:
    from studycli.ui.console import warn

    warn([message], label)
