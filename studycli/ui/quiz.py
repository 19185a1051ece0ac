"""The quiz's loop: ask, reveal, grade, and the keys that work throughout."""

import re
import signal
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import takewhile
from random import Random
from typing import TYPE_CHECKING, Protocol

from rich.rule import Rule

from studycli.cards import Card
from studycli.latex.tokens import Macro
from studycli.source import StudyError
from studycli.store.history import Hold, Rating
from studycli.study.modes import Mode, modes_to_try
from studycli.study.scheduling import is_leech, tomorrow
from studycli.study.session import Session
from studycli.ui import quiz_screen as screen
from studycli.ui.console import out, plural, styled
from studycli.ui.editor import edit
from studycli.ui.formulas import to_unicode
from studycli.ui.keys import ENTER, SPACE, Keyboard, keyboard
from studycli.ui.quiz_exercises import Asker, Posed, pose
from studycli.ui.sides import Side

if TYPE_CHECKING:
    from studycli.study.exercises import Exercises

_RATINGS = {str(rating): rating for rating in Rating}
_TOO_LATE = "Another quiz has answered that card since, so your answer stays."


class Notes(Protocol):
    """What the quiz needs to know of the files that its cards are in."""

    def macros(self, card: Card) -> dict[str, Macro]: ...
    def exercises(self, card: Card) -> "Exercises": ...
    def is_refuted(self, card: Card) -> bool: ...
    def findings(self, card: Card) -> Sequence[str]: ...
    def read_again(self, edited: Card) -> tuple[list[Card], Card | None]: ...


class _QueueChanged(Exception):
    """The card on the screen is no longer the one to ask, or no longer reads as it did."""


def run_quiz(session: Session, notes: Notes, mode: Mode) -> None:
    with keyboard() as keys:
        _Quiz(session, notes, mode, keys).run()


def _now() -> datetime:
    return datetime.now(UTC)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C until an answer is saved, which may mean waiting for another quiz."""
    interrupts: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if interrupts:
        raise KeyboardInterrupt


class _Quiz:
    def __init__(self, session: Session, notes: Notes, mode: Mode, keys: Keyboard) -> None:
        self._session, self._notes, self._keys = session, notes, keys
        # A script cannot know which exercise `auto` would set.
        self._mode = Mode.RECALL if mode is Mode.AUTO and not keys.is_terminal else mode
        self._rng = Random(session.options.seed)
        # What the last key did, to show above the next card.
        self._news: list[str] = []
        self._is_first_page = True
        # Warnings about the notes are on the screen, and are to stay in sight.
        self._has_read_notes = True
        self._is_revealed = False
        # In a mode that the learner has named: the cards not yet known to suit it, and how many did not.
        is_named = mode not in (Mode.AUTO, Mode.RECALL)
        self._untried = dict.fromkeys(card.id for card in session.plan(_now()).cards) if is_named else {}
        self._passed_over = 0
        # The exercise that showed a card to suit it.
        self._prepared: tuple[Card, Posed] | None = None

    def run(self) -> None:
        began = _now()
        while True:
            is_finished = self._ask_all()
            self._new_page(turn=is_finished)
            screen.show_summary(self._session, began, _now())
            if self._passed_over:
                screen.say(f"Passed over: {plural(self._passed_over, 'card')} unsuited to --mode {self._mode}.", "dim")
            if not (is_finished and self._wants_last_card_back()):
                return

    def _ask_all(self) -> bool:
        with suppress(KeyboardInterrupt, EOFError):
            while card := self._session.next_card(_now()):
                with suppress(_QueueChanged):
                    self._pass_over_unsuited(card)
                    self._ask(card)
            return True
        return False

    def _pass_over_unsuited(self, card: Card) -> None:
        """Drop the cards up to the next that suits the named mode. If none at all does, they are recalled."""
        if card.id not in self._untried:
            return
        ahead = filter(None, map(self._session.cards.get, self._untried))
        unsuited = {each.id for each in takewhile(self._is_unsuited, ahead)}
        if len(unsuited) == sum(self._session.progress):
            self._untried.clear()
        elif unsuited:
            self._untried = dict.fromkeys(each for each in self._untried if each not in unsuited)
            self._passed_over += len(unsuited)
            self._session.reload(each for each in self._session.cards.values() if each.id not in unsuited)
            raise _QueueChanged
        self._untried.pop(card.id, None)

    def _is_unsuited(self, card: Card) -> bool:
        """A refuted card is kept, so that its finding is seen."""
        posed = self._pose(card, [self._mode])
        self._prepared = (card, posed) if posed else None
        return not posed and not self._notes.is_refuted(card)

    def _wants_last_card_back(self) -> bool:
        """A slip of the finger on the last card can be undone like any other."""
        if not (self._keys.is_terminal and self._session.steps):
            return False
        screen.hints(("Enter", "to finish"), ("u", "undo"))
        with suppress(KeyboardInterrupt, EOFError):
            while (key := self._keys.key().lower()) not in (ENTER, SPACE, "q"):
                if key == "u":
                    self._undo()
                    return True
        return False

    def _new_page(self, turn: bool = True) -> None:
        can_turn = self._keys.is_terminal and out.is_terminal and not out.is_dumb_terminal
        if turn and can_turn and not self._has_read_notes:
            screen.turn_page()
        elif not self._is_first_page:
            out.print()
        self._is_first_page = self._has_read_notes = False
        while self._news:
            screen.say(self._news.pop(0))

    def _ask(self, card: Card) -> None:
        schedule = self._session.schedule(card)
        self._new_page()
        screen.show_header(card, schedule, self._session.progress, self._session.options.cram)
        modes = () if self._is_revealed else modes_to_try(self._mode, schedule, self._rng)
        # The question is there to read while an exercise is made. A cloze's exercise words it anew.
        shown = "" if card.cloze and modes else card.front
        self._show(card, shown, "bold")
        if posed := self._pose(card, modes):
            out.print()
            self._show(card, posed.prompt.removeprefix(shown).strip())
            self._test(card, posed)
        else:
            self._show(card, card.front.removeprefix(shown), "bold")
            if modes and self._mode is not Mode.AUTO:
                why = "is refuted" if self._notes.is_refuted(card) else f"does not suit --mode {self._mode}"
                screen.say(f"\nThis card {why}, so recall it.", "dim")
            self._recall(card)
        if is_leech(self._session.schedule(card)) and not is_leech(schedule):
            self._news.append("That card is now a leech. When it returns, reword it with e or suspend it with @.")

    def _pose(self, card: Card, modes: Sequence[Mode]) -> Posed | None:
        prepared, self._prepared = self._prepared, None
        if prepared and prepared[0] is card:
            return prepared[1]
        for mode in modes:
            with self._keys.interruptible():
                if posed := pose(self._notes.exercises(card), card, mode, self._rng):
                    return posed
        return None

    def _show(self, card: Card, markdown: str, style: str = "") -> None:
        if markdown:
            out.print(Side(markdown, self._notes.macros(card)), style=style)

    def _recall(self, card: Card) -> None:
        if not self._is_revealed:
            screen.hints(("Enter", "to reveal"), *screen.COMMON_HINTS)
            if self._keys.is_terminal:
                # Check the file while the learner thinks.
                with self._keys.interruptible():
                    self._notes.is_refuted(card)
            self._key(card, [ENTER, SPACE])
            self._is_revealed = True
        self._show_answer(card)
        screen.show_ratings(self._session.waits(card, _now()))
        key = self._key(card, [*_RATINGS, SPACE])
        self._is_revealed = False
        with _uninterrupted():
            self._session.answer(card, _RATINGS.get(key, Rating.GOOD), _now())

    def _test(self, card: Card, posed: Posed) -> None:
        """The verdict is saved at once, and replaced if the learner overrules it."""
        is_right = posed.ask(Asker(self._keys, self._notes.macros(card), partial(self._obey, card)))
        rating, waits = Rating.GOOD if is_right else Rating.AGAIN, self._session.waits(card, _now())
        with _uninterrupted():
            self._session.answer(card, rating, _now(), posed.mode)
        self._show_answer(card)
        if is_right and posed.is_partial:
            screen.say("\nThat tested only a part. Change the grade if you did not know the rest.")
        screen.show_ratings(waits, rating)
        screen.hints(("Enter", f"to accept {screen.name(rating)}"), ("1-4", "change it"), gap=False)
        chosen = _RATINGS.get(self._key(card, [*_RATINGS, ENTER, SPACE]), rating)
        with _uninterrupted():
            if chosen is not rating and not self._session.overrule(chosen, _now(), posed.mode):
                self._news.append(_TOO_LATE)

    def _show_answer(self, card: Card) -> None:
        out.print(Rule(style="dim"))
        self._show(card, card.back)
        for finding in self._notes.findings(card):
            typeset = re.sub("`([^`]*)`", lambda latex: to_unicode(latex[1]), finding)
            out.print(styled(("\nThe checker refutes this card. ", "bold red"), typeset))

    def _key(self, card: Card, accepted: Collection[str]) -> str:
        """The next key that is accepted. Those that work throughout are obeyed on the way."""
        while (key := self._keys.key().lower()) not in accepted:
            self._obey(card, key)
        return key

    def _obey(self, card: Card, key: str) -> None:
        match key:
            case "q":
                raise EOFError
            case "?":
                return screen.show_keys()
            case "u":
                if not self._undo():
                    return screen.say(self._news.pop())
            case "e":
                self._edit(card)
            case "-":
                self._set_aside(card, Hold(tomorrow(_now())), "Buried until tomorrow.")
            case "@":
                self._set_aside(card, Hold(), "Suspended. --unsuspend brings it back.")
            case _:
                return None
        raise _QueueChanged

    def _undo(self) -> bool:
        step = self._session.undo(_now())
        if step is None or step.is_final:
            self._news.append(_TOO_LATE if step else "Nothing to undo.")
            return False
        self._is_revealed = False
        self._news.append(f"Undid {screen.name(step.rating)}." if step.rating else "The card is back.")
        return True

    def _set_aside(self, card: Card, hold: Hold, news: str) -> None:
        self._session.set_aside(card, hold)
        self._is_revealed = False
        self._news.append(news)

    def _edit(self, card: Card) -> None:
        self._new_page()
        self._has_read_notes = True
        try:
            with self._keys.lent():
                edit(card.file, card.line, self._keys.is_terminal)
                self._session.reload(*self._notes.read_again(card))
        except StudyError as error:
            self._news.append(str(error))
        if card.id not in self._session.cards:
            self._is_revealed = False
            self._news.append("That card is gone from the notes, or so changed that it starts anew.")
