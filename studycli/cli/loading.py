"""Read the notes for a command, report what is wrong with them, and exit accordingly."""

import gc
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import typer

from studycli.cli.workspace import Workspace
from studycli.deck import CardId
from studycli.loading import keep_identities
from studycli.notes.document import STANDARD_INPUT, Document
from studycli.notes.finding import SUFFIXES
from studycli.notes.loaded import LoadedNotes
from studycli.source import StudyError


@contextmanager
def _building_to_keep() -> Iterator[None]:
    """Notes live as long as the program, and the collector would look them over again and again as they pile up."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def read_notes(workspace: Workspace, to_study: bool = False) -> LoadedNotes:
    """Read notes, with the ids that they had before any edits. Only `to_study` creates or changes the store."""
    return read_with_moves(workspace, to_study)[0]


@_building_to_keep()
def read_with_moves(workspace: Workspace, to_study: bool = False) -> tuple[LoadedNotes, Mapping[CardId, CardId]]:
    """Read notes, and give the new id of each card whose history is to move, or with `to_study` has moved."""
    from studycli.ui.console import warn

    paths, db = workspace.paths, workspace.db
    loaded = workspace.load_notes()
    warn(loaded.errors, "error")
    warn(loaded.warnings)
    if loaded.errors and not loaded.documents:
        raise typer.Exit(2)
    if not loaded.documents:
        kinds, places = ", ".join(SUFFIXES), ", ".join(map(str, paths))
        excluding = [each for each in map(workspace.configs.of, paths) if "exclude" in each.values]
        warn(each.problem("exclude", "what this excludes is read only if it is named") for each in excluding[:1])
        warn([f"no file of notes ({kinds}) in {places}; an Anki deck is read only if it is named"])
    if to_study:
        add_drafts(loaded, paths)
    return loaded, keep_identities(loaded, paths, db, to_study and bool(loaded.notes))


def refuse_piped(paths: Sequence[Path], reason: str) -> None:
    if STANDARD_INPUT in paths:
        raise StudyError(f"-: cannot take standard input, since {reason}; save the cards to a file")


def named_in(documents: Iterable[Document], paths: Sequence[Path]) -> list[Document]:
    """The others were found in a folder."""
    named, real = set(map(os.path.realpath, paths)), cache(os.path.realpath)
    return [each for each in documents if real(each.source.path) in named]


def add_drafts(loaded: LoadedNotes, paths: Sequence[Path]) -> None:
    """Draft each file that has no cards and is named in `paths`, not just found in a folder."""
    for document in named_in([each for each in loaded.documents if not each.notes], paths):
        _add_draft(loaded, document)


def _add_draft(loaded: LoadedNotes, lecture: Document) -> None:
    from studycli.draft.drafting import NOTHING_FOUND, replace_with_draft
    from studycli.ui.console import note, plural, warn

    try:
        drafted = replace_with_draft(loaded, lecture)
    except StudyError as error:
        warn([error], "error")
        loaded.errors.append(str(error))
        return
    warn(drafted.vetting.problems)
    path, count = lecture.source.path, plural(len(drafted.cards), "card")
    if drafted.cards:
        note(f"{path}: it has no cards, so it was drafted into {count}; `studycli draft` saves them for editing")
    else:
        note(f"{path}: it has no cards, and drafting {NOTHING_FOUND}")


def suggest_draft(loaded: LoadedNotes) -> None:
    """For a command that shows cards, when it has read files and found none."""
    from studycli.ui.console import note

    if loaded.documents and not loaded.cards:
        path, *others = (document.source.path for document in loaded.documents)
        file = "FILE" if others else shlex.quote(str(path))
        note(f"no cards were found; to make some from lecture notes, run `studycli draft {file}`")


def require_cards(loaded: LoadedNotes, paths: Sequence[Path], verb: str) -> None:
    if not any(document.notes for document in loaded.documents):
        raise StudyError(
            f"no cards to {verb} in {', '.join(map(str, paths))}. Write `Q:` and `A:` lines or `> [!question] ...`"
            " callouts. For unmarked questions and answers, pass --dialect plain, or headings if headings ask them."
        )


def finish(loaded: LoadedNotes, found_fault: bool = False) -> None:
    raise typer.Exit(2 if loaded.errors else int(found_fault))
