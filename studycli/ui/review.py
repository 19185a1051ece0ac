"""Show drafted cards one at a time, to keep, edit or drop."""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.control import Control
from rich.rule import Rule

from studycli.draft.deck import DraftedCard
from studycli.draft.review import Review, as_editable, edited
from studycli.latex.macros import macros_in
from studycli.source import Source, StudyError
from studycli.ui.console import err, out, styled
from studycli.ui.editor import edit
from studycli.ui.keys import ENTER, Keyboard, keyboard, uninterrupted
from studycli.ui.sides import CardSide, one_line

_KEYS = {"k": "keep", "e": "edit", "d": "drop", "u": "undo", "q": "stop"}


def review_cards(review: Review) -> None:
    with keyboard() as keys, suppress(EOFError, KeyboardInterrupt):
        _Screen(review, keys).run()


class _Screen:
    def __init__(self, review: Review, keys: Keyboard) -> None:
        self._review, self._keys, self._vetting = review, keys, review.draft.vetting
        # The deck itself may be going to stdout.
        self._console = out if sys.stdout.isatty() else err
        self._macros = macros_in(review.draft.lecture.document.macros)
        # Text from the editor that was no card, so that the next edit starts from it.
        self._unread: str | None = None

    def run(self) -> None:
        review, card, message = self._review, self._review.offered, ""
        while card:
            fault = self._vetting.faults([card]).get(card)
            self._show(card, message, fault)
            key, message = self._key(), ""
            if key == "q":
                return
            if key == "e":
                card, message = self._edit(card)
            elif key == "k" and fault:
                message = "Edit it or drop it."
            else:
                with uninterrupted():
                    self._unread = None
                    if key == "u":
                        card = review.undo() or card
                    else:
                        review.decide(card if key == "k" else None)
                        card = review.offered

    def _key(self) -> str:
        while (key := self._keys.key().lower()) not in (*_KEYS, ENTER):
            pass
        return key or "k"

    def _show(self, card: DraftedCard, message: str, fault: str | None) -> None:
        review, console = self._review, self._console
        if console.is_terminal:
            console.line(console.height)
            console.control(Control.home())
        beyond = review.position - len(review.best)
        place = f"Card {review.position + 1} of {len(review.best)}"
        place = place if beyond < 0 else f"Lower-ranked card {beyond + 1} of {len(review.others)}"
        console.print(styled((place, "bold"), (f"  line {card.line}, {len(review.kept)} kept", "dim")))
        console.print(Rule(styled((one_line(card.section, self._macros), "cyan")), align="left", style="cyan"))
        console.print(CardSide(card.front, self._macros))
        console.print(Rule(style="dim"))
        console.print(CardSide(card.back, self._macros))
        doubt = not fault and (self._vetting.doubt(card) or self._vetting.faults([card], with_doubts=True).get(card))
        remarks = (
            (fault and f"It cannot be kept as it is: {fault}", "red"),
            (doubt and f"Take care, since {doubt}", "yellow"),
            (not beyond and "The best cards are done. Stop here, or go on to those that rank lower.", "yellow"),
            (message, "yellow"),
        )
        for remark, style in remarks:
            if remark:
                console.print(styled((f"\n{remark}", style)))
        hints = (part for key, action in _KEYS.items() for part in ((key, "bold"), (f" {action}  ", "dim")))
        console.print(styled("\n", *hints))

    def _edit(self, card: DraftedCard) -> tuple[DraftedCard, str]:
        with TemporaryDirectory() as folder:
            file = Path(folder) / "card.md"
            file.write_text(self._unread or as_editable(card), "utf-8", "replace")
            try:
                with self._keys.lent():
                    edit(file, 1, self._keys.is_terminal)
                self._unread = Source.read(file).text
                card, self._unread = edited(card, self._unread), None
            except StudyError as error:
                return card, str(error)
        return card, ""
