"""Run the checker for a command, and warn of what it finds. The checker is loaded only then."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from studycli.deck import NoteId
from studycli.notes.document import Document

if TYPE_CHECKING:
    from rich.progress import Progress

    from studycli.checker.findings import Claim
    from studycli.checker.proofreader import Proofreader
    from studycli.checker.report import Report


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the work done and its total. The bar shows on a terminal, from the first call."""
    from studycli.ui.console import err

    with ExitStack() as stack:
        bars: list[Progress] = []

        def show(done: int, total: int) -> None:
            from rich.progress import Progress

            if not bars:
                # No refresh thread, since worker processes are forked while the bar is shown.
                bars.append(stack.enter_context(Progress(console=err, transient=True, auto_refresh=False)))
                bars[0].add_task(title, total=total)
            bars[0].update(bars[0].task_ids[0], completed=done, refresh=True)

        yield show if err.is_terminal else lambda *_: None


def check_documents(
    documents: Sequence[Document],
    proofreader: "Proofreader",
    strict: bool = False,
    jobs: int | None = None,
    is_quiet: bool = False,
) -> "Report":
    """Check with a progress bar and, unless it `is_quiet`, warn of LaTeX that would not typeset."""
    from studycli.checker.report import report_on
    from studycli.ui.console import warn

    with progress_bar("Checking") as show_progress:
        report = report_on(documents, strict, jobs, proofreader, show_progress)
    warn(() if is_quiet else report.warnings)
    return report


def refuted_notes(
    documents: Sequence[Document], proofreader: "Proofreader", is_quiet: bool = False
) -> dict[NoteId, list["Claim"]]:
    from studycli.checker.findings import FileReport, refuted_by_note
    from studycli.ui.console import warn

    with progress_bar("Checking") as show_progress:
        found = FileReport.joined(proofreader.reports([each for each in documents if each.notes], None, show_progress))
    warn(() if is_quiet else found.warnings)
    refuted = [claim for claim in found.claims if claim.is_refuted]
    return refuted_by_note((card for document in documents for card in document.cards), refuted) if refuted else {}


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
