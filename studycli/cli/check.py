import sys
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studycli.cli.checking import check_documents, progress_bar
from studycli.cli.loading import finish, read_notes, refuse_piped
from studycli.cli.options import Against, Database, Dialect, NoCache, NoConfig, NoLibrary
from studycli.cli.workspace import Workspace
from studycli.notes.document import Document
from studycli.notes.loaded import LoadedNotes

if TYPE_CHECKING:
    from studycli.checker.audit import Planted
    from studycli.checker.proofreader import Proofreader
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
    watch: Annotated[bool, typer.Option("--watch", help="Show the findings anew on each save, until Ctrl-C.")] = False,
    fix: Annotated[bool, typer.Option("--fix", help="Show each repair as a diff, and apply those you accept.")] = False,
    against: Against = None,
    no_library: NoLibrary = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Waive the findings with this code. It may be repeated.")
    ] = None,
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
    no_cache: NoCache = False,
    no_config: NoConfig = False,
) -> None:
    """Proof-read the maths. Exits 1 if a claim is refuted, or --strict is not met."""
    workspace = Workspace(paths or [], dialect, db, no_cache, no_config, against, no_library, ignore)
    if pre_commit:
        from studycli.notes.commit import notes_to_check

        named = notes_to_check(paths or [], sys.argv[sys.argv.index("--pre-commit") + 1 :])
        if not (paths := [each for each in named if not workspace.configs.excludes(each)]):
            return
        workspace = replace(workspace, paths=paths)
    if not paths:
        raise typer.BadParameter("name a file of notes or a folder", param_hint="PATH")
    if fix and (watch or format is not CheckFormat.TEXT):
        raise typer.BadParameter("it goes with neither --watch nor --format", param_hint="--fix")
    refuse_piped(paths if watch or fix else [], "it cannot be watched or rewritten")

    def show_findings(workspace: Workspace) -> tuple[LoadedNotes, "Report"]:
        loaded = read_notes(workspace)
        proofreader = workspace.proofreader(loaded.documents)
        report = check_documents(loaded.documents, proofreader, strict, jobs)
        planted = _audit(loaded.documents, report, proofreader, jobs) if audit else None
        _print(report, planted, loaded.documents, format, verbose)
        return loaded, report

    if watch:
        from studycli.cli.watching import watch_notes

        watch_notes(workspace, lambda fresh: show_findings(fresh)[0], clears=format is CheckFormat.TEXT)
        return
    if fix:
        from studycli.cli.fixing import can_ask, fix_notes, print_repairs

        if not can_ask():
            loaded, report = print_repairs(workspace, strict, jobs)
            finish(loaded, not report.passed)
        fix_notes(workspace, jobs)
    loaded, report = show_findings(replace(workspace))
    finish(loaded, not report.passed)


def _print(
    report: "Report", planted: list["Planted"] | None, documents: Sequence[Document], format: CheckFormat, verbose: bool
) -> None:
    from studycli.ui.annotations import print_annotations
    from studycli.ui.console import print_json
    from studycli.ui.report import as_json, print_report

    if format is CheckFormat.JSON:
        print_json(as_json(report, planted))
    elif format is CheckFormat.GITHUB:
        print_annotations(report, planted)
    else:
        print_report(report, planted, documents, verbose)


def _audit(
    documents: Sequence[Document], report: "Report", proofreader: "Proofreader", jobs: int | None
) -> list["Planted"]:
    from functools import partial

    from studycli.checker.audit import audit_card, auditable
    from studycli.checker.parallel import in_parallel

    tasks, planted = auditable(documents, report), dict[int, list["Planted"]]()
    options = [proofreader.options_for(document) for document, _ in tasks]
    with progress_bar("Auditing") as show_progress:
        for kind in dict.fromkeys(options):
            own = [at for at, each in enumerate(options) if each is kind]
            loads = [tasks[at][1].span.end - tasks[at][1].span.start for at in own]
            work = partial(audit_card, references=kind.references)
            for number, slips in in_parallel(work, [tasks[at] for at in own], loads, jobs):
                planted[own[number]] = slips
                show_progress(len(planted), len(tasks))
    return [slip for at in sorted(planted) for slip in planted[at]]
