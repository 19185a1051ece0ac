"""The comments that programs write into notes: our id, Obsidian_to_Anki's id, and a review schedule."""

import re
from datetime import date, datetime

from studycli.deck import StartingSchedule

STAMP = re.compile(
    r"(?:<!--|%%) *studycli +(?P<pin>[\w-]{1,64}?) *(?:-->|%%)"
    r"|(?:<!-- *)?ID: *(?P<anki>\d{1,20})(?: *-->)?"
    r"|<!-- *SR:(?P<schedule>[^<>]*)-->"
)
_UNSEEN = date(2000, 1, 1)
_MAX_DAYS = 365_000
# The plugin writes English names, and `strptime` would expect those of the locale.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SPELLED_DAY = re.compile(r"(?:[a-z]+ +)?(?P<month>[a-z]{3})[a-z]* +(?P<day>\d\d?) +(?P<year>\d{4})")


def pin_text(id: str, as_html: bool) -> str:
    """It has no colon, which Obsidian_to_Anki could take for its own id and other tools for a separator."""
    return f"<!--studycli {id}-->" if as_html else f"%%studycli {id}%%"


def read_schedules(text: str) -> tuple[StartingSchedule | None, ...]:
    """Read one `!` group for each sibling. Raises ValueError."""
    return tuple(_schedule([part.strip() for part in group.split(",")]) for group in text.split("!") if group.strip())


def _schedule(parts: list[str]) -> StartingSchedule | None:
    if parts[0] != "fsrs":
        day, days, ease, *_ = parts
        due = _day(day)
        return None if due == _UNSEEN else StartingSchedule(due, _number(days), ease=_number(ease))
    _, day, days, stability, difficulty, state, _reviews, lapses, _steps, last, *_ = parts
    if state == "0" or day.startswith(str(_UNSEEN)):
        return None
    if state not in ("1", "2", "3"):
        raise ValueError(state)
    moment = datetime.fromisoformat(day) if ":" in day else None
    return StartingSchedule(
        moment.date() if moment else _day(day),
        _number(days),
        stability=_number(stability),
        difficulty=_number(difficulty),
        state=int(state),
        last_review=datetime.fromisoformat(last) if last[:1].isdigit() else None,
        lapses=int(_number(lapses)) if lapses[:1].isdigit() else 0,
        due_at=moment,
    )


def _day(text: str) -> date:
    """Early versions of the plugin wrote `Sun Jan 05 2031` and `05-01-2031`."""
    if spelled := _SPELLED_DAY.fullmatch(text.lower()):
        return date(int(spelled["year"]), _MONTHS.index(spelled["month"]) + 1, int(spelled["day"]))
    return datetime.strptime(text, "%d-%m-%Y").date() if text[2:3] == "-" else date.fromisoformat(text)


def _number(text: str) -> float:
    if not 0 <= (number := float(text)) <= _MAX_DAYS:
        raise ValueError(text)
    return number
