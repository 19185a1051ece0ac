"""One sitting: the planned cards in turn, with those being learnt coming round again."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple

from studycli.deck import Card, CardId
from studycli.store.history import History, Hold, Rating, Schedule
from studycli.store.misses import CramAnswer
from studycli.study.modes import Mode
from studycli.study.plan import Options, Plan, Suits, Today, is_due, make_plan
from studycli.study.scheduling import is_learning, starting_schedule, study_day

CRAM_STEP = timedelta(minutes=1)


@dataclass
class Step:
    """What can be undone: an answer, or the setting aside of a card."""

    card: CardId
    rating: Rating | None = None
    # The answer's id among the reviews or, in a cram, among the cram answers, and that of what was wrongly typed.
    review: int | None = None
    wrong: int | None = None
    hold: Hold | None = None
    # Another quiz has answered the card since, and its answer rests on this one.
    is_final: bool = False


class Progress(NamedTuple):
    done: int
    learning: int
    waiting: int


class Session:
    def __init__(self, cards: Sequence[Card], history: History, now: datetime, options: Options) -> None:
        self.options = options
        self.steps: list[Step] = []
        self.cards = {card.id: card for card in cards}
        self.passed_over: set[CardId] = set()
        self._history, self._scheduler = history, options.scheduler
        self._schedules = self._scheduler.schedules_of(cards, history, now)
        self._waiting = OrderedDict.fromkeys(card.id for card in self.plan(now).cards)
        self._total = len(self._waiting)
        # The cards that come round again, and when.
        self._learning: dict[CardId, datetime] = {}
        # Stays until it is answered or set aside, whatever falls due meanwhile.
        self._current: CardId | None = None

    def plan(self, now: datetime) -> Plan:
        """What a sitting that began now would ask."""
        cards = [card for card in self.cards.values() if card.id not in self.passed_over]
        return make_plan(cards, self._schedules, Today.of(self._history, now, self.options.cram), self.options)

    @property
    def missed(self) -> Counter[CardId]:
        return Counter(step.card for step in self.steps if step.rating is Rating.AGAIN and step.card in self.cards)

    def round_of_misses(self, now: datetime) -> "Session":
        """A cram, since their schedules have had today's answer."""
        cards = [self.cards[card] for card in self.missed]
        return Session(cards, self._history, now, replace(self.options, cram=True, limit=None))

    def wrong_answers(self, card: Card) -> list[str]:
        return self._history.misses.wrong_answers(card.id)

    def pass_over(self, unsuited: Card, suits: Suits, now: datetime) -> bool:
        """Drop a card, and those after it up to the next that `suits`. Others take their places within the limits.

        If that would leave the sitting with no card at all, it is left as it was, and the answer is False.
        """
        begun, found = {step.card for step in self.steps}, False
        self.passed_over.add(unsuited.id)

        def is_kept(card: Card) -> bool:
            nonlocal found
            if not (found or card.id in begun or card.id in self.passed_over or (found := suits(card))):
                self.passed_over.add(card.id)
            return card.id not in self.passed_over

        unlimited = replace(self.options, limit=None)
        today = Today.of(self._history, now, self.options.cram)
        plan = make_plan(list(self.cards.values()), self._schedules, today, unlimited, is_kept)
        if not (found or begun):
            self.passed_over.clear()
            return False
        taken = self._total - len(self._waiting)
        fresh = [card.id for card in plan.cards if card.id not in begun]
        self._waiting = OrderedDict.fromkeys(fresh[: self.options.limit and max(0, self.options.limit - taken)])
        self._current, self._total = None, taken + len(self._waiting)
        return True

    @property
    def progress(self) -> Progress:
        learning, waiting = len(self._learning), len(self._waiting)
        return Progress(self._total - learning - waiting, learning, waiting)

    def schedule(self, card: Card) -> Schedule | None:
        return self._schedules.get(card.id)

    def next_card(self, now: datetime) -> Card | None:
        while self._current is None and (card := self._next_in_line(now)):
            if self._is_still_wanted(card, now):
                self._current = card
            else:
                self._remove(card)
        return self.cards[self._current] if self._current else None

    def _next_in_line(self, now: datetime) -> CardId | None:
        # The card just answered would be no test, so it goes behind the others.
        last = self.steps[-1].card if self.steps else None
        again = min(self._learning, key=lambda card: (card == last, self._learning[card]), default=None)
        if again and (self._learning[again] <= now or not self._waiting):
            return again
        return next(iter(self._waiting), None)

    def _is_still_wanted(self, card: CardId, now: datetime) -> bool:
        """Another quiz may have answered the card, or set it aside, since this one began."""
        if self.options.cram:
            return True
        before, schedule = self._schedules.get(card), self._refresh(card, now)
        # One that is asked early for an exam is not due.
        is_untouched = before == schedule and card in self._waiting and all(step.card != card for step in self.steps)
        return (is_untouched or is_due(schedule, now)) and not self._history.is_held(card, now)

    def _refresh(self, card: CardId, now: datetime) -> Schedule | None:
        self._schedules.pop(card, None)
        if schedule := self._scheduler.current(self.cards[card], self._history.schedule(card), now):
            self._schedules[card] = schedule
        return schedule

    def _remove(self, card: CardId) -> None:
        if self._current == card:
            self._current = None
        self._learning.pop(card, None)
        self._waiting.pop(card, None)

    def _ask_next(self, card: CardId) -> None:
        self._current, self._waiting[card] = card, None
        self._waiting.move_to_end(card, last=False)

    def waits(self, card: Card, now: datetime) -> dict[Rating, timedelta | None]:
        """How long each rating would put a card off. None is for the rest of a cram."""
        if self.options.cram:
            return {rating: CRAM_STEP if rating is Rating.AGAIN else None for rating in Rating}
        outcomes = {rating: self._scheduler.reschedule(self.schedule(card), rating, now, card.id) for rating in Rating}
        return {
            rating: after.due - after.last_review if is_learning(after) else study_day(after.due) - study_day(now)
            for rating, after in outcomes.items()
        }

    def answer(self, card: Card, rating: Rating, now: datetime, mode: Mode = Mode.RECALL, wrong: str = "") -> None:
        """`wrong` is what was typed, in LaTeX, if that is worth remembering."""
        self.steps.append(step := Step(card.id, rating, self._save(card, rating, now, mode)))
        step.wrong = self._history.misses.record_wrong(card.id, wrong) if wrong else None
        self._requeue(card.id, rating, now)

    def overrule(self, rating: Rating, now: datetime, mode: Mode) -> bool:
        """Change the rating of the last answer, unless another quiz has answered the card since."""
        last = self.steps[-1]
        review = self._save(self.cards[last.card], rating, now, mode, instead_of=last.review)
        if last.review and not review:
            return False
        last.rating, last.review = rating, review
        # The learner holds it to be right.
        self._history.misses.take_back_wrong(last.wrong)
        self._requeue(last.card, rating, now)
        return True

    def _save(self, card: Card, rating: Rating, now: datetime, mode: Mode, instead_of: int | None = None) -> int | None:
        if self.options.cram:
            return self._history.misses.record_cram(CramAnswer(card.id, now, rating), mode, instead_of)
        outcome = partial(self._scheduler.reschedule, rating=rating, now=now, card=card.id)
        return self._history.record(card.id, rating, mode, outcome, starting_schedule(card), instead_of)

    def _requeue(self, card: CardId, rating: Rating, now: datetime) -> None:
        self._remove(card)
        if self.options.cram:
            if rating is Rating.AGAIN:
                self._learning[card] = now + CRAM_STEP
        elif (schedule := self._refresh(card, now)) and is_learning(schedule):
            self._learning[card] = schedule.due

    def set_aside(self, card: Card, hold: Hold) -> None:
        if self._is_saved(hold):
            self._history.hold(card.id, hold)
        self.steps.append(Step(card.id, hold=hold))
        self._remove(card.id)

    def _is_saved(self, hold: Hold) -> bool:
        """Burying in a cram only skips the card."""
        return hold.until is None or not self.options.cram

    def undo(self, now: datetime) -> Step | None:
        """Take back the last step, and ask its card again. If it turns out to be final, it stays and is passed over."""
        step = next((step for step in reversed(self.steps) if not step.is_final and step.card in self.cards), None)
        if step is None:
            return None
        if self.options.cram:
            self._history.misses.take_back_cram(step.review)
        elif step.review and not self._history.take_back(step.card, step.review):
            step.is_final = True
            return step
        self._history.misses.take_back_wrong(step.wrong)
        if step.hold and self._is_saved(step.hold):
            self._history.release([step.card])
        self.steps = [other for other in self.steps if other is not step]
        self._refresh(step.card, now)
        self._remove(step.card)
        # A typed answer is saved before its card can be set aside, and then the card is not due.
        is_unanswered = self._scheduler.exam and all(other.card != step.card for other in self.steps)
        if step.rating or is_unanswered or self._is_still_wanted(step.card, now):
            self._ask_next(step.card)
        return step

    def reload(self, cards: Iterable[Card], heir: Card | None = None) -> None:
        """Carry on with the cards as they are now written. Of the added ones, only the `heir` is asked, and at once."""
        fresh, done = {card.id: card for card in cards}, self.progress.done
        for gone in self.cards.keys() - fresh.keys():
            self._remove(gone)
        if heir:
            self.cards[heir.id] = heir
            self._ask_next(heir.id)
        self.cards = {card: fresh[card] for card in self.cards if card in fresh}
        self._schedules = self._scheduler.schedules_of(self.cards.values(), self._history, datetime.now(UTC))
        self._total = done + len(self._waiting) + len(self._learning)
