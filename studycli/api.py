"""The public functions. None prints, writes a file or changes the history."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from studycli.deck import Card
from studycli.loading import DATABASE_VARIABLE, keep_identities, load_notes, load_references
from studycli.notes.dialects import DIALECTS
from studycli.notes.loaded import LoadedNotes
from studycli.source import StudyError

if TYPE_CHECKING:
    from studycli.checker.report import Report
    from studycli.study.grading import Grade

AnyPath = str | os.PathLike[str]


def cards(paths: AnyPath | Iterable[AnyPath], *, dialect: str | None = None, db: AnyPath | None = None) -> list[Card]:
    """The cards in some files or folders, as `studycli cards` lists them. What may be a missed card is a warning."""
    loaded = _read(paths, dialect, db)
    for problem in loaded.warnings:
        warnings.warn(str(problem), stacklevel=2)
    return list(loaded.cards)


def check(
    paths: AnyPath | Iterable[AnyPath],
    *,
    strict: bool = False,
    against: AnyPath | Iterable[AnyPath] = (),
    library: bool = True,
    dialect: str | None = None,
    db: AnyPath | None = None,
    jobs: int | None = 1,
) -> "Report":
    """Proof-read the maths in some files or folders, as `studycli check` does. With `jobs=None` it uses every core."""
    from studycli.checker.proofreader import CheckOptions, Proofreader
    from studycli.checker.report import report_on

    notes = _read(paths, dialect, db)
    options = CheckOptions(load_references(_listed(against), notes.documents, library))
    report = report_on(notes.documents, strict, jobs, Proofreader(lambda _: options))
    return replace(report, warnings=[*notes.warnings, *report.warnings])


def compare(expected: str, typed: str) -> "Grade":
    """Grade an answer as the quiz does: `compare("(a+b)^2", "a^2 + 2ab + b^2")` is right, and so is true."""
    from studycli.latex.tokens import LatexError
    from studycli.study import grading

    try:
        return grading.compare(expected, typed)
    except LatexError as error:
        raise StudyError(f"cannot read the expected formula: {error}") from error


def _read(paths: AnyPath | Iterable[AnyPath], dialect: str | None, db: AnyPath | None) -> LoadedNotes:
    """Read notes, or raise `StudyError` if any cannot be read, so that no result is silently short."""
    if dialect is not None and dialect not in DIALECTS:
        raise StudyError(f"there is no dialect `{dialect}`; choose from {', '.join(DIALECTS)}")
    named = _listed(paths)
    history = Path(given) if (given := db or os.environ.get(DATABASE_VARIABLE)) else None
    loaded = load_notes(named, dialect, history)
    if loaded.errors:
        raise StudyError("\n".join(map(str, loaded.errors)))
    keep_identities(loaded, named, history, record=False)
    return loaded


def _listed(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, (str, os.PathLike)) else list(map(Path, paths))
