from dataclasses import asdict
from datetime import UTC, datetime

from studycli.cli.common import Database, Dialect, Format, FormatOption, Paths, finish, read_notes


def stats(paths: Paths, format: FormatOption = Format.TEXT, dialect: Dialect = None, db: Database = None) -> None:
    """Count the cards that are new and due, and the reviews done."""
    from studycli.store.database import connect
    from studycli.store.history import History
    from studycli.study.stats import count
    from studycli.ui.console import print_json
    from studycli.ui.listing import print_counts

    library = read_notes(paths, dialect, db)
    with connect(db, create=False) as database:
        total, decks = count(library.cards, History(database), datetime.now(UTC))
    if format is Format.JSON:
        print_json(asdict(total) | {"decks": {name: asdict(counts) for name, counts in decks.items()}})
    else:
        print_counts(total, decks)
    finish(library)
