"""The quiz screen: question, reveal, grade."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from rich.columns import Columns
from rich.rule import Rule

from studycli.cards import Card
from studycli.latex.tokens import Macro
from studycli.study.session import Session
from studycli.ui.console import out, plural, styled
from studycli.ui.keys import keyboard
from studycli.ui.sides import Side, one_line

GRADES = {1: ("Again", "red"), 2: ("Hard", "yellow"), 3: ("Good", "green"), 4: ("Easy", "cyan")}


def _now() -> datetime:
    return datetime.now(UTC)


def _key(keys: Iterator[str], accepted: Sequence[str]) -> str | None:
    """The next key that is accepted. None means stop."""
    key = next((key for key in keys if key in (*accepted, "q", "Q")), None)
    return key if key in accepted else None


def interval(wait: timedelta) -> str:
    minutes = max(1, round(wait.total_seconds() / 60))
    if minutes < 60:
        return f"{minutes} min"
    return f"{round(minutes / 60)} h" if minutes < 24 * 60 else plural(round(minutes / 1440), "day")


def run_quiz(
    session: Session, macros: Callable[[Card], dict[str, Macro]], notices: Callable[[Card], Sequence[str]]
) -> None:
    # Each answer is saved as it is given, so an interrupt loses nothing.
    with keyboard() as keys, suppress(KeyboardInterrupt, EOFError):
        while card := session.next_card(_now()):
            _show_question(card, macros(card), session.remaining)
            if _key(keys, [""]) is None:
                break
            _show_answer(card, macros(card), notices)
            _show_grades(session, card)
            if (grade := _key(keys, [str(grade) for grade in GRADES])) is None:
                break
            session.answer(card, int(grade), _now())
    _summary(session)


def _show_question(card: Card, macros: dict[str, Macro], remaining: int) -> None:
    place = " › ".join(filter(None, (card.deck, one_line(card.section or ""))))
    out.print()
    out.print(Rule(styled((f"{remaining} left", "bold"), "  ", (place, "cyan")), align="left", style="cyan"))
    out.print(Side(card.front, macros), style="bold")
    out.print(styled(("\nEnter to reveal, q to stop", "dim")))


def _show_answer(card: Card, macros: dict[str, Macro], notices: Callable[[Card], Sequence[str]]) -> None:
    out.print(Rule(style="dim"))
    out.print(Side(card.back, macros))
    for notice in notices(card):
        out.print(styled(("\nThe checker refutes this card. ", "bold red"), notice))


def _show_grades(session: Session, card: Card) -> None:
    now = _now()
    choices = [
        styled((f"{grade} {name}", f"bold {colour}"), (f" {interval(session.wait(card, grade, now))}", "dim"))
        for grade, (name, colour) in GRADES.items()
    ]
    out.print()
    out.print(Columns(choices, padding=(0, 3)))


def _summary(session: Session) -> None:
    if answers := session.grades.total():
        counts = ", ".join(
            f"{session.grades[grade]} {name}" for grade, (name, _) in GRADES.items() if session.grades[grade]
        )
        out.print(styled(f"\n{plural(answers, 'answer')} saved: {counts}."))
    if session.remaining:
        out.print(styled(f"{plural(session.remaining, 'card')} left for next time."))
    elif session.next_due and session.next_due > _now():
        lead = "" if answers else "Nothing is due. "
        out.print(styled(f"{lead}The next card is due in {interval(session.next_due - _now())}."))
