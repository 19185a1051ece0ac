"""The parts of the quiz's screen."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from rich.control import Control
from rich.rule import Rule
from rich.style import Style
from rich.text import Text

from studycli.deck import Card
from studycli.store.history import Rating, Schedule, State
from studycli.study.plan import Reason
from studycli.study.scheduling import is_leech, study_day
from studycli.study.session import Progress, Session
from studycli.ui.console import out, plural, styled
from studycli.ui.formulas import to_unicode
from studycli.ui.sides import one_line
from studycli.ui.typeset.boxes import beside, from_the_top, text
from studycli.ui.typeset.breaking import Cost, Piece, wrap

if TYPE_CHECKING:
    from studycli.checker.findings import Claim

COMMON_HINTS = ("u", "undo"), ("q", "stop"), ("?", "keys")
_COLOURS = {Rating.AGAIN: "red", Rating.HARD: "yellow", Rating.GOOD: "green", Rating.EASY: "cyan"}
_DIM = Style(dim=True)
_BAR_CELLS = 20
_KEYS = {
    "Enter": "Reveal the answer, or accept the grade",
    "Space": "The same, and Good after a reveal",
    "1 2 3 4": "Again, Hard, Good, Easy",
    "u": "Undo, as many steps as you like",
    "e": "Edit the card",
    "p": "Open its pictures in the system's viewer",
    "-": "Bury the card until tomorrow",
    "@": "Suspend it until --unsuspend",
    "q": "Stop. Every answer is saved",
}
_LEFT_OUT = {
    Reason.REVIEW_LIMIT: "Due, but over today's limit: {count}. Raise --reviews-per-day for more.",
    Reason.NEW_LIMIT: "New, but over today's limit: {count}. Raise --new-per-day for more.",
    Reason.SIBLING: "Left for tomorrow: {count} with a sibling asked today.",
    Reason.BURIED: "Buried until tomorrow: {count}.",
    Reason.SUSPENDED: "Suspended: {count}, until --unsuspend.",
}


def name(rating: Rating) -> str:
    return rating.name.capitalize()


def interval(wait: timedelta) -> str:
    minutes, days = max(1, round(wait / timedelta(minutes=1))), round(wait / timedelta(days=1))
    if minutes < 60:
        return f"{minutes} min"
    if minutes < 24 * 60:
        return f"{round(minutes / 60)} h"
    if days < 100:
        return plural(days, "day")
    return f"{round(days / 30.4)} months" if days < 730 else f"{days / 365.25:.1f} years"


def turn_page() -> None:
    """Scroll the last card out of sight, since it may be asked next. Clearing would lose it for good."""
    out.line(out.height)
    out.control(Control.home())


def say(message: str, style: str = "yellow") -> None:
    out.print(styled((message, style)))


def hints(*pairs: tuple[str, str], gap: bool = True) -> None:
    out.line(gap)
    _in_a_row(((key, "bold", action) for key, action in pairs), gap=2)


def _in_a_row(entries: Iterable[tuple[str, str, str]], gap: int) -> None:
    """Labels, each with its style and a remark. A line breaks only between two."""
    boxes = (beside([text(label, Style.parse(style)), text(f" {said}", _DIM)]) for label, style, said in entries)
    out.print(from_the_top(wrap([Piece(box, gap, Cost.FREE) for box in boxes], out.width)))


def show_keys() -> None:
    from rich.table import Table

    table = Table.grid(padding=(0, 2))
    for key, action in _KEYS.items():
        table.add_row(styled((key, "bold")), action)
    out.print()
    out.print(table)
    say("Where an answer is typed, add a colon, as in :u", "dim")


def show_header(card: Card, schedule: Schedule | None, progress: Progress, cram: bool) -> None:
    state = (schedule.state if schedule else State.NEW).name.lower()
    counts = f"  {progress.done:,}/{sum(progress):,} done  "
    out.print(
        _bar(progress) + styled(counts, ("cram" if cram else state, "dim"), (" leech" * is_leech(schedule), "red"))
    )
    section = one_line(card.section or "")
    section *= section.casefold() != card.deck.rpartition("::")[2].casefold()
    decks = card.deck, card.deck.rpartition("::")[2], ""
    places = [styled((" › ".join(filter(None, (deck, section))), "cyan")) for deck in decks if deck or section]
    # On a narrow screen, the end of the place says the most.
    place = next((place for place in places if place.cell_len <= out.width - 2), places[-1])
    place.truncate(out.width - 2)
    out.print(Rule(place, align="left", style="cyan"))


def _bar(progress: Progress) -> Text:
    done, begun = (_BAR_CELLS * cards // sum(progress) for cards in (progress.done, progress.done + progress.learning))
    return styled(("█" * done, "green"), ("▒" * (begun - done), "yellow"), ("░" * (_BAR_CELLS - begun), "dim"))


def show_refutations(claims: Iterable["Claim"], card: str) -> None:
    from studycli.ui.report import notice

    for claim in claims:
        finding = re.sub("`([^`]*)`", lambda latex: to_unicode(latex[1]), notice(claim, f"`{claim.latex}`"))
        out.print(styled((f"\nThe checker refutes {card}. ", "bold red"), finding))


def show_ratings(waits: Mapping[Rating, timedelta | None], given: Rating | None = None) -> None:
    def choice(rating: Rating) -> tuple[str, str, str]:
        label, wait = f"{rating} {name(rating)}", waits[rating]
        label = f"[{label}]" if rating is given else label
        return label, f"bold {_COLOURS[rating]}", interval(wait) if wait else "done"

    out.print()
    _in_a_row(map(choice, Rating), gap=3)


def show_summary(session: Session, began: datetime, now: datetime) -> None:
    ratings = Counter(step.rating for step in session.steps if step.rating)
    if answers := ratings.total():
        counts = ", ".join(f"{ratings[rating]:,} {name(rating)}" for rating in Rating if ratings[rating])
        cards = plural(len({step.card for step in session.steps if step.rating}), "card")
        say(f"{plural(answers, 'answer')}{'' if session.options.cram else ' saved'}: {counts}.", "bold")
        say(f"{cards} in {interval(now - began)}, {1 - ratings[Rating.AGAIN] / answers:.0%} of answers right.", "")
        _show_missed(session)
    plan = session.plan(now)
    if session.options.cram:
        left = session.progress.learning + session.progress.waiting
        if left:
            say(f"{plural(left, 'card')} not finished.", "")
        say("Cramming leaves the schedule as it was.", "dim")
    elif left := len(plan.cards) + plan.left_out[Reason.LIMIT]:
        say(f"{plural(left, 'card')} left for next time.", "")
    else:
        lead = "Done for now." if session.steps or plan.left_out else "Nothing is due."
        say(lead + (f" The next card is due {_when(plan.next_due, now)}." if plan.next_due else ""), "")
        if not session.steps:
            say("To drill the cards anyway, add --cram.", "dim")
    planned = (
        {Reason.NEW_LIMIT: "New, and planned for the coming days: {count}."} if session.options.scheduler.exam else {}
    )
    for reason, message in (_LEFT_OUT | planned).items():
        if count := plan.left_out[reason]:
            say(message.format(count=plural(count, "card")), "dim")


def exam_news(session: Session, now: datetime) -> list[str]:
    if not (exam := session.options.scheduler.exam):
        return []
    days = (exam - now.astimezone().date()).days
    when = "today" if days < 1 else "tomorrow" if days == 1 else f"in {days} days"
    return [f"The exam is {when}, and today's share is {plural(sum(session.progress), 'card')}."]


def _show_missed(session: Session, most: int = 5) -> None:
    for card, count in session.missed.most_common(most):
        line = styled((f"  missed {count}× ", "red"), one_line(session.cards[card].front))
        out.print(line, no_wrap=True, overflow="ellipsis")


def _when(due: datetime, now: datetime) -> str:
    days = study_day(due) - study_day(now)
    if days.days > 1:
        return f"in {interval(days)}, on {study_day(due):%a %d %b}"
    return f"in {interval(due - now)}, at {due.astimezone():%H:%M}"
