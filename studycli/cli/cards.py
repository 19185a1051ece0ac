from studycli.cli.loading import finish, read_notes, suggest_draft
from studycli.cli.options import Database, Dialect, Format, FormatOption, NoCache, NoConfig, Paths
from studycli.cli.workspace import Workspace


def cards(
    paths: Paths,
    format: FormatOption = Format.TEXT,
    dialect: Dialect = None,
    db: Database = None,
    no_cache: NoCache = False,
    no_config: NoConfig = False,
) -> None:
    """List the cards in the notes."""
    from studycli.ui.console import print_json
    from studycli.ui.listing import card_as_json, print_cards

    loaded = read_notes(Workspace(paths, dialect, db, no_cache, no_config))
    if format is Format.JSON:
        print_json({"cards": [card_as_json(card) for card in loaded.cards]})
    else:
        print_cards(loaded.cards)
    suggest_draft(loaded)
    finish(loaded)
