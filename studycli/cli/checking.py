"""Run the checker for a command, and warn of what it finds. The checker is loaded only then."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from studycli.deck import NoteId
from studycli.notes.document import Document
from studycli.references.catalogue import References

if TYPE_CHECKING:
    from studycli.checker.findings import Claim
    from studycli.checker.report import Report


def check_documents(
    documents: Sequence[Document],
    references: References,
    strict: bool = False,
    jobs: int | None = None,
    is_quiet: bool = False,
) -> "Report":
    """Check with a progress bar and, unless it `is_quiet`, warn of LaTeX that would not typeset."""
    from rich.progress import Progress

    from studycli.checker.parallel import PARALLEL_FROM, collect_rarely, workload
    from studycli.checker.report import report_on
    from studycli.ui.console import err, warn

    total = sum(map(workload, documents))
    if total >= PARALLEL_FROM:
        collect_rarely()  # One long file is checked in this process.
    # No refresh thread, since worker processes are forked while the bar is shown.
    with Progress(
        console=err, transient=True, auto_refresh=False, disable=total < PARALLEL_FROM or not err.is_terminal
    ) as progress:
        task = progress.add_task("Checking", total=total)
        report = report_on(
            documents,
            strict,
            jobs,
            lambda done: progress.update(task, advance=workload(done), refresh=True),
            references,
        )
    warn(() if is_quiet else report.warnings)
    return report


def refuted_notes(
    documents: Sequence[Document], references: References, is_quiet: bool = False
) -> dict[NoteId, list["Claim"]]:
    from studycli.checker.findings import refuted_by_note

    claims = check_documents(
        [document for document in documents if document.cards], references, is_quiet=is_quiet
    ).claims
    return refuted_by_note((card for document in documents for card in document.cards), claims)


def warn_and_word(claims: Sequence["Claim"]) -> list[str]:
    """Warn of a card's refuted claims, and word them for showing with the card."""
    from studycli.ui.console import warn

    warn(f"{claim.file}:{claim.line}: this card is refuted: {claim.reason}" for claim in claims)
    return word(claims)


def word(claims: Sequence["Claim"]) -> list[str]:
    """Each refuted claim as a sentence."""
    from studycli.ui.formulas import to_unicode
    from studycli.ui.report import notice

    return [notice(claim, " ".join(to_unicode(claim.latex).split())) for claim in claims]
