"""The comments that programs write into notes: our id, Obsidian_to_Anki's id, and a review schedule."""

import re
from datetime import UTC, date, datetime

from studycli.cards import StartingSchedule

STAMP = re.compile(
    r"(?:<!--|%%) *studycli +(?P<pin>[\w-]{1,64}?) *(?:-->|%%)"
    r"|(?:<!-- *)?ID: *(?P<anki>\d{1,20})(?: *-->)?"
    r"|<!-- *SR:(?P<schedule>[^<>]*)-->"
)
_UNSEEN = date(2000, 1, 1)
_MAX_DAYS = 365_000


def pin_text(id: str, as_html: bool) -> str:
    """It has no colon, which Obsidian_to_Anki could take for its own id and other tools for a separator."""
    return f"<!--studycli {id}-->" if as_html else f"%%studycli {id}%%"


def read_schedules(text: str) -> tuple[StartingSchedule | None, ...]:
    """Read one `!` group for each sibling. Raises ValueError."""
    return tuple(_schedule([part.strip() for part in group.split(",")]) for group in text.split("!") if group.strip())


def _schedule(parts: list[str]) -> StartingSchedule | None:
    if parts[0] != "fsrs":
        day, days, ease, *_ = parts
        # Early versions of the plugin put the day first.
        due = datetime.strptime(day, "%d-%m-%Y").date() if day[2:3] == "-" else date.fromisoformat(day)
        return None if due == _UNSEEN else StartingSchedule(due, _number(days), ease=_number(ease))
    _, day, days, stability, difficulty, state, _reviews, _lapses, _steps, last, *_ = parts
    if state == "0" or day.startswith(str(_UNSEEN)):
        return None
    if state not in ("1", "2", "3"):
        raise ValueError(state)
    return StartingSchedule(
        _moment(day).date(),
        _number(days),
        stability=_number(stability),
        difficulty=_number(difficulty),
        state=int(state),
        last_review=_moment(last) if last[:1].isdigit() else None,
    )


def _number(text: str) -> float:
    if not 0 <= (number := float(text)) <= _MAX_DAYS:
        raise ValueError(text)
    return number


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
