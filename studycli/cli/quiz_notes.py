"""The notes behind a quiz. A file is worked on only once one of its cards needs it."""

import sys
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from studycli.cards import Card
from studycli.cli.checking import refuted_cards, warn_and_word
from studycli.latex.tokens import Macro, definitions_in
from studycli.notes.library import Document, Library
from studycli.source import Source

if TYPE_CHECKING:
    from studycli.study.exercises import Exercises


class QuizNotes:
    def __init__(self, read: Callable[[], Library]) -> None:
        self._read = read
        self._use(read())

    def _use(self, library: Library) -> None:
        self.library = library
        documents = {document.source.path: document for document in library.documents}
        self._macros = cache(lambda file: definitions_in(documents[file].macros))
        self._refuted = cache(lambda file: refuted_cards([documents[file]]))
        self._exercises = cache(lambda file: self._exercises_in(documents[file]))
        # On one screen, the warning would only repeat the finding below it.
        is_quiet = sys.stdout.isatty() and sys.stderr.isatty()
        self._findings = cache(lambda file, card: warn_and_word(self._refuted(file).get(card, ()), is_quiet))

    def _exercises_in(self, document: Document) -> "Exercises":
        from studycli.study.exercises import Exercises

        return Exercises(document, self._refuted(document.source.path))

    def exercises(self, card: Card) -> "Exercises":
        return self._exercises(card.file)

    def macros(self, card: Card) -> dict[str, Macro]:
        return self._macros(card.file)

    def is_refuted(self, card: Card) -> bool:
        return card.id in self._refuted(card.file)

    def findings(self, card: Card) -> list[str]:
        return self._findings(card.file, card.id)

    def read_again(self, edited: Card) -> tuple[list[Card], Card | None]:
        """All the cards, and the new one in the edited card's place if that was rewritten past recognition."""
        Source.read(edited.file)  # If this fails, the quiz keeps the cards that it has.
        known = {card.id for card in self.library.cards}
        self._use(self._read())
        cards, place = self.library.cards, (edited.file, edited.line, edited.number)
        heirs = (card for card in cards if card.id not in known and (card.file, card.line, card.number) == place)
        return cards, None if any(card.id == edited.id for card in cards) else next(heirs, None)
