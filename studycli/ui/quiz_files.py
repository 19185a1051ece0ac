"""The files behind a quiz, and what the checker says of their cards. Each is worked on once a card needs it."""

import sys
from functools import cache
from typing import TYPE_CHECKING

from studycli.checker.proofreader import Proofreader
from studycli.deck import Card, CardId
from studycli.latex.expansion import Macro
from studycli.latex.macros import macros_in
from studycli.notes.document import Document
from studycli.notes.loaded import LoadedNotes
from studycli.source import Problem
from studycli.ui.console import warn
from studycli.ui.waiting import Waiting

if TYPE_CHECKING:
    from studycli.checker.findings import Claim
    from studycli.study.exercises import Exercises
    from studycli.study.proofreading import Proofreading


class Files:
    def __init__(self, loaded: LoadedNotes, proofreader: Proofreader, waiting: Waiting, may_check_aside: bool) -> None:
        self._proofreader, self._waiting, self._may_check_aside = proofreader, waiting, may_check_aside
        self._checks: dict[Document, Proofreading] = {}
        # The cards whose answers were shown before their file's check was done.
        self.unchecked: dict[CardId, Card] = {}
        self.use(loaded)

    def use(self, loaded: LoadedNotes) -> None:
        """Start afresh, with the notes as they now are."""
        while self._checks:
            self._checks.popitem()[1].stop()
        self._documents = {card.id: document for document in loaded.documents for card in document.cards}
        self._macros = cache(lambda document: macros_in(document.macros))
        self._refuted, self._exercises = cache(self._refuted_in), cache(self._exercises_in)
        self._warnings, self._warned_of = list[Problem](), set[CardId]()
        if self.unchecked:
            self.unchecked = {card.id: card for card in loaded.cards if card.id in self.unchecked}

    def document(self, card: Card) -> Document:
        return self._documents[card.id]

    def macros(self, card: Card) -> dict[str, Macro]:
        return self._macros(self.document(card))

    def exercises(self, card: Card) -> "Exercises":
        """Waits for the check, as does `is_refuted`."""
        return self._exercises(self.document(card))

    def is_refuted(self, card: Card) -> bool:
        return card.id in self._refuted(self.document(card))

    def try_check(self, card: Card) -> bool:
        """Check its file, and say whether that is done. A long one is checked while the quiz goes on."""
        if self._check(self.document(card)).is_running:
            return False
        self._refuted(self.document(card))
        return True

    def refutations(self, card: Card) -> list["Claim"]:
        """For showing with its answer. If they are not known yet, the card is put among the `unchecked`."""
        if not self.try_check(card):
            self.unchecked[card.id] = card
            return []
        self.unchecked.pop(card.id, None)
        claims = self._refuted(self.document(card)).get(card.id, [])
        # On one screen, the warning would only repeat the finding below it.
        if card.id not in self._warned_of and not (sys.stdout.isatty() and sys.stderr.isatty()):
            self._warned_of.add(card.id)
            self._warnings += (Problem(c.file, c.line, f"this card is refuted: {c.reason}") for c in claims)
        warn(self._warnings)
        self._warnings = []
        return claims

    def _check(self, document: Document) -> "Proofreading":
        from studycli.study.proofreading import Proofreading

        if document not in self._checks:
            with self._waiting.on(f"Checking {document.source.path.name}"):
                self._checks[document] = Proofreading(document, self._proofreader, self._may_check_aside)
        return self._checks[document]

    def _refuted_in(self, document: Document) -> dict[CardId, list["Claim"]]:
        with self._waiting.on(f"Checking {document.source.path.name}"):
            faults = self._check(document).faults
        self._warnings += faults.warnings
        return faults.refuted

    def _exercises_in(self, document: Document) -> "Exercises":
        refuted = self._refuted(document)
        from studycli.study.exercises import Exercises

        return Exercises(
            document, refuted, self._check(document).faults.suspect, self._proofreader.options_for(document).references
        )
