"""The notes behind a quiz, which are read again when a card is edited."""

from collections.abc import Callable

from studycli.deck import Card
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source


class QuizNotes:
    def __init__(self, read: Callable[[], LoadedNotes]) -> None:
        self._read = read
        self.loaded = read()

    def read_again(self, edited: Card) -> tuple[list[Card], Card | None]:
        """All the cards, and the new one in the edited card's place if that was rewritten past recognition."""
        Source.read(edited.file)  # If this fails, the quiz keeps the cards that it has.
        known = {card.id for card in self.loaded.cards}
        self.loaded = self._read()
        cards, place = self.loaded.cards, (edited.file, edited.line, edited.number)
        heirs = (card for card in cards if card.id not in known and (card.file, card.line, card.number) == place)
        return cards, None if any(card.id == edited.id for card in cards) else next(heirs, None)
