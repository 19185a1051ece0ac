from typing import Annotated

import typer

from studycli.cli.common import Database, Dialect, Format, FormatOption, Paths, check_documents, finish, read_notes


def check(
    paths: Paths,
    format: FormatOption = Format.TEXT,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every claim with its reason.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Cores to use. By default, all.")] = None,
    dialect: Dialect = None,
    db: Database = None,
) -> None:
    """Proof-read the maths. Exits 1 if a claim is refuted."""
    from studycli.check.summary import summarise
    from studycli.ui.console import print_json
    from studycli.ui.report import as_json, print_report

    library = read_notes(paths, dialect, db)
    claims = check_documents(library.documents, jobs)
    summary = summarise(claims, len(library.documents), len(library.cards))
    if format is Format.JSON:
        print_json(as_json(claims, summary))
    else:
        print_report(claims, summary, {str(each.source.path): each.source for each in library.documents}, verbose)
    finish(library, summary.refuted > 0)
