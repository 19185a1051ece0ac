"""Steps that the commands share: read the notes, check them, and exit."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from studycli.cards import CardId, Note, NoteId
from studycli.cli.draft import add_drafts
from studycli.notes.library import Document, Library, load
from studycli.source import StudyError

if TYPE_CHECKING:
    from studycli.check.claims import Claim, FileReport


@contextmanager
def _building_to_keep() -> Iterator[None]:
    """Notes live as long as the program, and the collector would look them over again and again as they pile up."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@_building_to_keep()
def read_notes(paths: Sequence[Path], dialect: str | None, db: Path | None, to_study: bool = False) -> Library:
    """Read notes, with the ids that they had before any edits. Only `to_study` creates or changes the store."""
    from studycli.ui.console import warn

    library = load(paths, dialect, partial(_originals, db))
    warn(library.errors, "error")
    warn(library.warnings)
    if library.errors and not library.documents:
        raise typer.Exit(2)
    if not library.documents:
        warn([f"no .md, .markdown or .txt file in {', '.join(map(str, paths))}"])
    if to_study:
        add_drafts(library, paths)
    _keep_identities(library, db, to_study and any(document.notes for document in library.documents))
    return library


def _originals(db: Path | None, written: Sequence[Note]) -> list[Note]:
    from studycli.store.database import connect
    from studycli.store.originals import originals

    with connect(db, create=False, verify=False) as database:
        return list(originals(database, written))


def _keep_identities(library: Library, db: Path | None, record: bool) -> None:
    from studycli.store.database import connect, transaction
    from studycli.store.identity import Identities

    with connect(db, create=record) as database, transaction(database) if record else nullcontext():
        identities = Identities(database, library)
        if record:
            identities.record()
    library.rename(identities.changes())


def require_cards(library: Library, paths: Sequence[Path], verb: str) -> None:
    if not any(document.notes for document in library.documents):
        raise StudyError(
            f"no cards to {verb} in {', '.join(map(str, paths))}. Write `Q:` and `A:` lines or `> [!question] ...`"
            " callouts. For unmarked questions and answers, pass --dialect plain, or headings if headings ask them."
        )


def finish(library: Library, found_fault: bool = False) -> None:
    raise typer.Exit(2 if library.errors else int(found_fault))


def check_documents(documents: Sequence[Document], jobs: int | None = None) -> list["Claim"]:
    """Check with a progress bar, and warn of LaTeX that would not typeset."""
    from rich.progress import Progress

    from studycli.check.run import PARALLEL_FROM, check_all, workload
    from studycli.ui.console import err, warn

    total = sum(map(workload, documents))
    reports: dict[int, FileReport] = {}
    # No refresh thread, since worker processes are forked while the bar is shown.
    with Progress(
        console=err, transient=True, auto_refresh=False, disable=total < PARALLEL_FROM or not err.is_terminal
    ) as progress:
        task = progress.add_task("Checking", total=total)
        for number, report in check_all(documents, jobs):
            reports[number] = report
            progress.update(task, advance=workload(documents[number]), refresh=True)
    warn(warning for number in sorted(reports) for warning in reports[number].warnings)
    return [claim for number in sorted(reports) for claim in reports[number].claims]


def refuted_notes(documents: Sequence[Document]) -> dict[NoteId, list["Claim"]]:
    notes = {card.id: card.note for document in documents for card in document.cards}
    refuted: dict[NoteId, list[Claim]] = {}
    for claim in check_documents([document for document in documents if document.cards]):
        if claim.card and claim.finding.is_refuted:
            refuted.setdefault(notes[claim.card], []).append(claim)
    return refuted


def refuted_cards(documents: Sequence[Document]) -> dict[CardId, list["Claim"]]:
    """Siblings show the same text, so what refutes one refutes all."""
    refuted = refuted_notes(documents)
    return {card.id: refuted[card.note] for document in documents for card in document.cards if card.note in refuted}


def warn_and_word(claims: Sequence["Claim"], is_quiet: bool = False) -> list[str]:
    """Warn of a card's refuted claims, and word them for showing with the card."""
    from studycli.ui.console import warn
    from studycli.ui.formulas import to_unicode
    from studycli.ui.report import notice

    if not is_quiet:
        warn(f"{claim.file}:{claim.line}: this card is refuted: {claim.finding.reason}" for claim in claims)
    return [notice(claim.finding, " ".join(to_unicode(claim.latex).split())) for claim in claims]
