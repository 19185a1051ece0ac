"""The quiz screen: question, reveal, grade."""

import sys
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

import typer
from rich.rule import Rule

from studycli.cards import Card
from studycli.latex.tokens import Macro
from studycli.study.session import Session
from studycli.ui.console import out, plural, styled
from studycli.ui.sides import render_side

GRADES = {1: ("Again", "red"), 2: ("Hard", "yellow"), 3: ("Good", "green"), 4: ("Easy", "cyan")}
_REVEAL = ("", " ", "\r", "\n")


def _now() -> datetime:
    return datetime.now(UTC)


def _key(accepted: Sequence[str]) -> str | None:
    """One key from a terminal, or one line from anything else. None means stop."""
    while True:
        if sys.stdin.isatty():
            key = typer.getchar()
        elif line := sys.stdin.readline():
            key = line.strip()
        else:
            return None
        if key.lower() == "q":
            return None
        if key in accepted:
            return key


def interval(wait: timedelta) -> str:
    minutes = max(1, round(wait.total_seconds() / 60))
    if minutes < 60:
        return f"{minutes} min"
    return f"{round(minutes / 60)} h" if minutes < 24 * 60 else plural(round(minutes / 1440), "day")


def run_quiz(
    session: Session, macros: Callable[[Card], dict[str, Macro]], notices: Callable[[Card], Sequence[str]]
) -> None:
    try:
        while (card := session.next_card(_now())) and _ask(session, card, macros(card), notices):
            pass
    except (KeyboardInterrupt, EOFError):
        pass  # Each answer was saved as it was given.
    _summary(session)


def _ask(session: Session, card: Card, macros: dict[str, Macro], notices: Callable[[Card], Sequence[str]]) -> bool:
    place = " › ".join(filter(None, (card.deck, card.section)))
    out.print()
    out.print(Rule(styled((f"{session.remaining} left", "bold"), "  ", (place, "cyan")), align="left", style="cyan"))
    out.print(render_side(card.front, macros), style="bold")
    out.print(styled(("\nEnter to reveal, q to stop", "dim")))
    if _key(_REVEAL) is None:
        return False
    out.print(Rule(style="dim"))
    out.print(render_side(card.back, macros))
    for notice in notices(card):
        out.print(styled(("\nThe checker refutes this card. ", "bold red"), notice))
    now, choices = _now(), []
    for grade, (name, colour) in GRADES.items():
        choices += [(f"{grade} {name}", f"bold {colour}"), (f" {interval(session.wait(card, grade, now))}   ", "dim")]
    out.print(styled("\n", *choices))
    key = _key([str(grade) for grade in GRADES])
    if key:
        session.answer(card, int(key), _now())
    return key is not None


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
