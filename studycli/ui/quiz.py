"""The quiz's loop: ask, reveal, grade, and the keys that work throughout."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from random import Random
from typing import Protocol

from rich.rule import Rule

from studycli.checker.proofreader import Proofreader
from studycli.deck import Card, CardId
from studycli.notes.document import MARKDOWN, TEX
from studycli.notes.formats.escaping import delimited
from studycli.notes.loaded import LoadedNotes
from studycli.source import StudyError
from studycli.store.history import Hold, Rating
from studycli.study.modes import Mode, modes_to_try
from studycli.study.scheduling import is_leech, tomorrow
from studycli.study.session import Session
from studycli.ui import quiz_screen as screen
from studycli.ui.console import out, plural
from studycli.ui.editor import edit
from studycli.ui.keys import ENTER, SPACE, Keyboard, keyboard, uninterrupted
from studycli.ui.pictures import open_pictures, pictures_in
from studycli.ui.quiz_exercises import Asker, Posed, pose
from studycli.ui.quiz_files import Files
from studycli.ui.sides import CardSide
from studycli.ui.waiting import Waiting

_RATINGS = {str(rating): rating for rating in Rating}
_TOO_LATE = "Another quiz has answered that card since, so your answer stays."


class Notes(Protocol):
    loaded: LoadedNotes

    def read_again(self, edited: Card) -> tuple[list[Card], Card | None]: ...


class _QueueChanged(Exception):
    """The card on the screen is no longer the one to ask, or no longer reads as it did."""


def run_quiz(session: Session, notes: Notes, mode: Mode, proofreader: Proofreader) -> None:
    with keyboard() as keys:
        _Quiz(session, notes, mode, proofreader, keys).run()


def _now() -> datetime:
    return datetime.now(UTC)


class _Quiz:
    def __init__(self, session: Session, notes: Notes, mode: Mode, proofreader: Proofreader, keys: Keyboard) -> None:
        self._session, self._notes, self._keys = session, notes, keys
        # A script cannot know which exercise `auto` would set.
        self._mode = Mode.RECALL if mode is Mode.AUTO and not keys.is_terminal else mode
        self._waiting = Waiting(keys)
        # Nor may what it is shown depend on how fast it is.
        self._files = Files(notes.loaded, proofreader, self._waiting, may_check_aside=keys.is_terminal)
        self._rng = Random(session.options.seed)
        # What the last key did, to show above the next card.
        self._news = screen.exam_news(session, _now())
        self._is_first_page, self._began = True, _now()
        # Warnings about the notes are on the screen, and are to stay in sight.
        self._has_read_notes = True
        self._is_revealed = False
        # Those of the card that are on the screen.
        self._pictures: list[str] = []
        self._keeps_to_mode = mode not in (Mode.AUTO, Mode.RECALL)
        # The cards that are to be asked in that mode, each with the exercise that showed it, until that is used.
        self._suited: dict[CardId, Posed | None] = {}

    def run(self) -> None:
        while True:
            is_finished = self._ask_all()
            self._new_page(turn=is_finished)
            screen.show_summary(self._session, self._began, _now())
            if unsuited := len(self._session.passed_over):
                screen.say(f"Passed over: {plural(unsuited, 'card')} unsuited to --mode {self._mode}.", "dim")
            if unchecked := len(self._files.unchecked):
                screen.say(f"Not checked in time: {plural(unchecked, 'card')}. Run studycli check to be sure.")
            if not (is_finished and self._wants_more()):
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
        """If no card at all suits the mode that was named, they are recalled."""
        if not self._keeps_to_mode or card.id in self._suited:
            return
        with self._waiting.on(f"Looking for a card that suits --mode {self._mode}"):
            if self._suits(card):
                return
            self._keeps_to_mode = self._session.pass_over(card, self._suits, _now())
        if self._keeps_to_mode:
            raise _QueueChanged

    def _suits(self, card: Card) -> bool:
        """A refuted card is kept, so that its finding is seen."""
        if (posed := self._posed_as(card, self._mode)) or self._files.is_refuted(card):
            self._suited[card.id] = posed
        return card.id in self._suited

    def _wants_more(self) -> bool:
        """Another round of the misses, or the last card back after a slip of the finger."""
        if not (self._keys.is_terminal and self._session.steps):
            return False
        missed = len(self._session.missed)
        screen.hints(
            ("Enter", "to finish"),
            *[("r", f"another round of the {plural(missed, 'missed card')}")] * bool(missed),
            ("u", "undo"),
        )
        with suppress(KeyboardInterrupt, EOFError):
            while (key := self._keys.key().lower()) not in (ENTER, SPACE, "q"):
                if key == "u":
                    self._undo()
                    return True
                if key == "r" and missed:
                    self._session, self._began = self._session.round_of_misses(_now()), _now()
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
        for card in list(self._files.unchecked.values()):
            if claims := self._files.refutations(card):
                screen.show_refutations(claims, f"an earlier card, at {card.file.name}:{card.line}")
                out.print()

    def _ask(self, card: Card) -> None:
        schedule, self._pictures = self._session.schedule(card), []
        self._new_page()
        screen.show_header(card, schedule, self._session.progress, self._session.options.cram)
        modes = () if self._is_revealed else modes_to_try(self._mode, schedule, self._rng)
        # The question is there to read while an exercise is made. A drill, or a cloze's exercise, may word it anew.
        shown = "" if (card.cloze and modes) or Mode.DRILL in modes else card.front
        self._show(card, shown, "bold")
        if modes and self._mode is Mode.AUTO and not self._files.try_check(card):
            modes = ()  # Its key may yet be refuted.
        if posed := self._pose(card, modes):
            if not shown and not card.cloze:
                shown = posed.prompt.partition("\n\n")[0]
                self._show(card, shown, "bold")
            out.print()
            self._show(card, posed.prompt.removeprefix(shown).strip())
            self._test(card, posed)
        else:
            self._show(card, card.front.removeprefix(shown), "bold")
            if modes and self._mode is not Mode.AUTO:
                why = "is refuted" if self._files.is_refuted(card) else f"does not suit --mode {self._mode}"
                screen.say(f"\nThis card {why}, so recall it.", "dim")
            self._recall(card)
        if is_leech(self._session.schedule(card)) and not is_leech(schedule):
            self._news.append("That card is now a leech. When it returns, reword it with e or suspend it with @.")

    def _pose(self, card: Card, modes: Sequence[Mode]) -> Posed | None:
        if prepared := self._suited.get(card.id):
            self._suited[card.id] = None
            return prepared
        if not modes:
            return None
        with self._waiting.on("Making an exercise"):
            return next(filter(None, (self._posed_as(card, mode) for mode in modes)), None)

    def _posed_as(self, card: Card, mode: Mode) -> Posed | None:
        return pose(self._files.exercises(card), card, mode, self._rng, self._session.wrong_answers(card))

    def _show(self, card: Card, markdown: str, style: str = "") -> None:
        if markdown:
            out.print(CardSide(markdown, self._files.macros(card)), style=style)
            if pictures := pictures_in(markdown):
                self._pictures += pictures
                screen.say("Press p to open the pictures, or type :p in an answer.", "dim")

    def _recall(self, card: Card) -> None:
        if not self._is_revealed:
            self._wait_to_reveal(card)
            self._is_revealed = True
        self._show_answer(card, self._session.wrong_answers(card))
        screen.show_ratings(self._session.waits(card, _now()))
        key = self._key(card, [*_RATINGS, SPACE])
        self._is_revealed = False
        with uninterrupted():
            self._session.answer(card, _RATINGS.get(key, Rating.GOOD), _now())

    def _wait_to_reveal(self, card: Card) -> None:
        if self._keys.is_terminal and self._mode not in (Mode.AUTO, Mode.RECALL):
            self._asker(card).think()
            return
        screen.hints(("Enter", "to reveal"), *screen.COMMON_HINTS)
        if self._keys.is_terminal:
            self._files.try_check(card)  # While the learner thinks.
        self._key(card, [ENTER, SPACE])

    def _asker(self, card: Card) -> Asker:
        return Asker(self._keys, self._files.macros(card), partial(self._obey, card))

    def _test(self, card: Card, posed: Posed) -> None:
        """The verdict is saved at once, and replaced if the learner overrules it."""
        earlier = self._session.wrong_answers(card)
        is_right, wrong = posed.ask(self._asker(card))
        rating, waits = Rating.GOOD if is_right else Rating.AGAIN, self._session.waits(card, _now())
        with uninterrupted():
            self._session.answer(card, rating, _now(), posed.mode, wrong)
        self._show_answer(card, earlier, restates=posed.mode is Mode.DRILL and card.front not in posed.prompt)
        if is_right and posed.is_partial:
            screen.say("\nThat tested only a part. Change the grade if you did not know the rest.")
        screen.show_ratings(waits, rating)
        screen.hints(("Enter", f"to accept {screen.name(rating)}"), ("1-4", "change it"), gap=False)
        chosen = _RATINGS.get(self._key(card, [*_RATINGS, ENTER, SPACE]), rating)
        with uninterrupted():
            if chosen is not rating and not self._session.overrule(chosen, _now(), posed.mode):
                self._news.append(_TOO_LATE)

    def _show_answer(self, card: Card, wrong_answers: Sequence[str], restates: bool = False) -> None:
        out.print(Rule("The card itself" * restates, style="dim", align="left"))
        self._show(card, card.front * restates, "dim")
        self._show(card, card.back)
        for latex in wrong_answers[:1]:
            out.print()
            self._show(card, f"You once typed {delimited(latex, is_display=False)}, which is wrong.", "yellow")
        screen.show_refutations(self._files.refutations(card), "this card")
        if card.id in self._files.unchecked:
            screen.say(f"\n{card.file.name} is still being checked. Any finding will follow.", "dim")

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
            case "p":
                for news in open_pictures(self._files.document(card), self._pictures):
                    screen.say(news, "dim")
                return None
            case "e":
                if (format := self._files.document(card).format) not in (MARKDOWN, TEX):
                    return screen.say(f"This card is in {format}, so edit it there.")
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
                cards, heir = self._notes.read_again(card)
            self._session.reload(cards, heir)
            self._files.use(self._notes.loaded)
            self._suited = dict.fromkeys([*self._suited, (heir or card).id])
        except StudyError as error:
            self._news.append(str(error))
        if card.id not in self._session.cards:
            self._is_revealed = False
            self._news.append("That card is gone from the notes, or so changed that it starts anew.")
