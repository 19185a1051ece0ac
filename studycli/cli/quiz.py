from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from typing import Annotated

import typer

from studycli.cli.common import (
    Database,
    Dialect,
    Paths,
    finish,
    read_notes,
    refuted_cards,
    require_cards,
    warn_and_word,
)
from studycli.source import StudyError


class Mode(StrEnum):
    AUTO = "auto"
    RECALL = "recall"


def quiz(
    paths: Paths,
    mode: Annotated[Mode, typer.Option(help="How to ask. `recall` reveals the answer for you to grade.")] = Mode.AUTO,
    deck: Annotated[str | None, typer.Option(metavar="D", help="Only this deck and its subdecks.")] = None,
    tag: Annotated[str | None, typer.Option(metavar="T", help="Only cards with this tag.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="At most this many cards.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Shuffle new cards, repeatably.")] = None,
    dialect: Dialect = None,
    db: Database = None,
) -> None:
    """Study the cards that are due, then the new ones. Each answer is saved as you give it."""
    from studycli.latex.tokens import definitions_in
    from studycli.store.database import connect
    from studycli.store.history import History
    from studycli.study.session import Session, select
    from studycli.ui.quiz import run_quiz

    library = read_notes(paths, dialect)
    require_cards(library, paths, "quiz")
    cards = select(library.cards, deck, tag)
    if not cards:
        decks = ", ".join(sorted({card.deck for card in library.cards})[:20])
        raise StudyError(f"no card is in that deck or has that tag. The decks are: {decks}")
    documents = {document.source.path: document for document in library.documents}
    # A file is checked when its first answer is shown, so that the first question need not wait.
    refuted = cache(lambda file: refuted_cards([documents[file]]))
    macros = cache(lambda file: definitions_in(documents[file].scan.without_code))
    with connect(db) as database:
        session = Session(cards, History(database), datetime.now(UTC), limit, seed)
        run_quiz(
            session, lambda card: macros(card.file), lambda card: warn_and_word(refuted(card.file).get(card.id, ()))
        )
    finish(library)
