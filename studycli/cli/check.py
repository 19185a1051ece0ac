import sys
from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studycli.cli.checking import check_documents
from studycli.cli.loading import finish, read_notes
from studycli.cli.options import Against, Database, Dialect, NoLibrary
from studycli.loading import load_references
from studycli.notes.document import Document
from studycli.references.catalogue import References

if TYPE_CHECKING:
    from studycli.checker.audit import Planted
    from studycli.checker.report import Report


class CheckFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            readable=False,
            help="Notes or Anki decks, folders to search for notes, or - for standard input.",
        ),
    ] = None,
    format: Annotated[
        CheckFormat, typer.Option(help="Text to read, JSON for programs, or workflow annotations.")
    ] = CheckFormat.TEXT,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail too if a card's answer is not verified, or any of it is unchecked.")
    ] = False,
    against: Against = None,
    no_library: NoLibrary = False,
    audit: Annotated[
        bool, typer.Option("--audit", help="Plant slips in each card, and list those that --strict would miss.")
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every claim with its reason.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Cores to use. By default, all.")] = None,
    pre_commit: Annotated[
        bool, typer.Option("--pre-commit", help="For the hook: add the notes whose macros the commit changes.")
    ] = False,
    dialect: Dialect = None,
    db: Database = None,
) -> None:
    """Proof-read the maths. Exits 1 if a claim is refuted, or --strict is not met."""

    from studycli.ui.annotations import print_annotations
    from studycli.ui.console import print_json
    from studycli.ui.report import as_json, print_report

    if pre_commit:
        from studycli.notes.commit import notes_to_check

        if not (paths := notes_to_check(paths or [], sys.argv[sys.argv.index("--pre-commit") + 1 :])):
            return
    if not paths:
        raise typer.BadParameter("name a file of notes or a folder", param_hint="PATH")
    loaded = read_notes(paths, dialect, db)
    documents = loaded.documents
    references = load_references(against or [], documents, not no_library)
    report = check_documents(documents, references, strict, jobs)
    planted = _audit(documents, report, references, jobs) if audit else None
    if format is CheckFormat.JSON:
        print_json(as_json(report, planted))
    elif format is CheckFormat.GITHUB:
        print_annotations(report, planted)
    else:
        print_report(report, planted, documents, verbose)
    finish(loaded, not report.passed)


def _audit(
    documents: Sequence[Document], report: "Report", references: References, jobs: int | None
) -> list["Planted"]:
    from rich.progress import track

    from studycli.checker.audit import audit_card, auditable
    from studycli.checker.parallel import in_parallel
    from studycli.ui.console import err

    tasks = auditable(documents, report)
    done = in_parallel(
        partial(audit_card, references=references), tasks, [card.span.end - card.span.start for _, card in tasks], jobs
    )
    # No refresh thread, since worker processes are forked while the bar is shown.
    shown = track(
        done, "Auditing", len(tasks), auto_refresh=False, console=err, transient=True, disable=not err.is_terminal
    )
    return [slip for _, planted in sorted(shown, key=lambda each: each[0]) for slip in planted]
