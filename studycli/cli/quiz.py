from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from typing import Annotated

import typer

from studycli.cards import Card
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

    library = read_notes(paths, dialect, db, to_study=True)
    require_cards(library, paths, "quiz")
    cards = select(library.cards, deck, tag)
    if not cards:
        raise StudyError(_nothing_selected(library.cards, deck, tag))
    documents = {document.source.path: document for document in library.documents}
    # A file is checked when its first answer is shown, so that the first question need not wait.
    refuted = cache(lambda file: refuted_cards([documents[file]]))
    macros = cache(lambda file: definitions_in(documents[file].scan.without_code))
    notices = cache(lambda card: warn_and_word(refuted(card.file).get(card.id, ())))
    with connect(db) as database:
        session = Session(cards, History(database), datetime.now(UTC), limit, seed)
        run_quiz(session, lambda card: macros(card.file), notices)
    finish(library)


def _nothing_selected(cards: list[Card], deck: str | None, tag: str | None) -> str:
    from studycli.study.session import select

    in_deck = select(cards, deck, None)
    if not in_deck:
        return f"no card is in the deck `{deck}`. The decks are: {', '.join(sorted({c.deck for c in cards})[:20])}"
    tags = ", ".join(sorted({own for card in in_deck for own in card.tags})[:20])
    return f"no card has the tag `{tag}`. " + (f"The tags are: {tags}" if tags else "These cards have no tags.")
