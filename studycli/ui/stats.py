"""Statistics, drawn or as JSON."""

import math
from collections.abc import Iterator
from dataclasses import asdict, astuple
from datetime import date, timedelta

from rich.console import Group, RenderableType
from rich.table import Table

from studycli.study.scheduling import is_leech
from studycli.study.stats import Stats
from studycli.ui.console import out, plural, styled

_DAYS_DRAWN = 14
_WEAKEST_SHOWN = 5
_MAX_BAR = 50
_MIN_WEEKS = 13
_SPANS = {"week": "Last 7 days", "month": "Last 30 days", "all": "All time"}
_SHADES, _ASCII_SHADES = "·░▒▓█", ".-+*#"


def as_json(stats: Stats) -> dict[str, object]:
    return asdict(stats.total) | {
        **{name: getattr(stats, name) for name in ("learning", "buried", "suspended", "leeches", "streak")},
        "decks": {name: asdict(counts) for name, counts in stats.decks.items()},
        "forecast": [{"date": str(day), "due": due} for day, due in stats.forecast.items()],
        "calendar": [{"date": str(day), "reviews": reviews} for day, reviews in stats.calendar.items()],
        "retention": {name: asdict(span) | {"rate": span.rate} for name, span in stats.retention.items()},
        "weakest": [
            {
                "id": weak.card.id,
                "file": str(weak.card.file),
                "line": weak.card.line,
                "front": weak.card.front,
                "reviews": weak.reviews,
                "crammed": weak.crammed,
                "misses": weak.misses,
                "lapses": weak.schedule.lapses if weak.schedule else 0,
                "stability": weak.schedule.stability if weak.schedule else 0.0,
            }
            for weak in stats.weakest
        ],
        "exam": {
            "date": str(stats.exam),
            **stats.recall[None]._asdict(),
            "decks": {name: each._asdict() for name, each in stats.recall.items() if name is not None},
        }
        if stats.recall
        else None,
    }


def print_stats(stats: Stats) -> None:
    """A section with nothing to show is left out."""
    out.print(_counts(stats))
    states = {
        "Learning": stats.learning,
        "Buried": stats.buried,
        "Suspended": stats.suspended,
        "Leeches": stats.leeches,
    }
    if any(states.values()):
        out.print("   ".join(f"{name} {count:,}" for name, count in states.items() if count), style="dim")
    sections = {f"Expected recall on {stats.exam or stats.today:%a %d %b}": _recall}
    sections |= {"Coming up": _forecast, "Reviews": _calendar, "Retention": _retention, "Weakest cards": _weakest}
    for title, draw in sections.items():
        if lines := list(draw(stats)):
            out.print(Group(styled((f"\n{title}", "bold")), *lines))


def _counts(stats: Stats) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Deck", overflow="fold")
    for heading in ("Cards", "New", "Due", "Reviews"):
        table.add_column(heading, justify="right", no_wrap=True)
    for name, counts in [*stats.decks.items(), *([("All", stats.total)] if len(stats.decks) != 1 else [])]:
        cells = (f"{value:,}" for value in astuple(counts))
        table.add_row(styled(name), *cells, style="bold" if counts is stats.total else "")
    return table


def _recall(stats: Stats) -> Iterator[RenderableType]:
    if not stats.recall:
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("Deck", overflow="fold")
    for heading in ("No study", "Daily quiz", "Exam plan"):
        table.add_column(heading, justify="right", no_wrap=True)
    for name in [*stats.decks, *[None] * (len(stats.decks) > 1)]:
        cells = (f"{share:.0%}" for share in stats.recall[name])
        table.add_row(styled(name or "All"), *cells, style="" if name else "bold")
    yield table
    advice = f"For the plan, run the quiz each day with --exam {stats.exam}."
    yield styled((advice if stats.exam != stats.today else "No day is left. Try the quiz with --cram.", "dim"))


def _forecast(stats: Stats) -> Iterator[RenderableType]:
    days = list(stats.forecast.items())
    if most := max(due for _, due in days[:_DAYS_DRAWN]):
        digits = len(f"{most:,}")
        cells_per_card = min(1, min(_MAX_BAR, out.width - 14 - digits) / most)
        for day, due in days[:_DAYS_DRAWN]:
            label = "Today" if day == stats.today else f"{day:%a %d %b}"
            yield styled(f"{label:<10}  {due:>{digits},} ", ("█" * math.ceil(due * cells_per_card), "cyan"))
    if later := sum(due for _, due in days[_DAYS_DRAWN:]):
        yield styled((f"{plural(later, 'card')} from {days[_DAYS_DRAWN][0]:%d %b} to {days[-1][0]:%d %b}", "dim"))


def _calendar(stats: Stats) -> Iterator[RenderableType]:
    """A column for each week, back to the first answer if the width allows."""
    if not stats.calendar:
        return
    this_week = stats.today - timedelta(stats.today.weekday())
    weeks = min(max(_MIN_WEEKS, (stats.today - min(stats.calendar)).days // 7 + 2), (out.width - 6) // 2)
    mondays = [this_week - timedelta(weeks=ago) for ago in reversed(range(weeks))]
    most, shades = max(stats.calendar.values()), _ASCII_SHADES if out.options.ascii_only else _SHADES

    def cell(day: date) -> tuple[str, str]:
        level = math.ceil(stats.calendar.get(day, 0) * (len(shades) - 1) / most)
        return f" {shades[level]}", "green" if level else "dim"

    months = ""
    for column, monday in enumerate(mondays):
        if monday.day <= 7:
            months = f"{months:<{2 * column}}{monday:%b}"
    yield styled((f"    {months}", "dim"))
    for weekday in range(7):
        days = [monday + timedelta(weekday) for monday in mondays]
        label = f"{this_week + timedelta(weekday):%a}"
        yield styled((label, "dim"), *(cell(day) for day in days if day <= stats.today))
    today = stats.calendar.get(stats.today, 0)
    yield styled(f"{today:,} today, best day {most:,}, {plural(stats.streak, 'day')} in a row")


def _retention(stats: Stats) -> Iterator[RenderableType]:
    for name, span in stats.retention.items():
        if span.rate is not None:
            yield styled(f"{_SPANS[name]:<12} {span.rate:>5.0%}", (f"  {span.passed:,} of {span.reviews:,}", "dim"))


def _weakest(stats: Stats) -> Iterator[RenderableType]:
    from studycli.ui.sides import one_line

    for weak in stats.weakest[:_WEAKEST_SHOWN]:
        question = styled(one_line(weak.card.front))
        question.no_wrap, question.overflow = True, "ellipsis"
        yield question
        record = f"  missed {weak.misses:,} of {weak.reviews + weak.crammed:,}" + ", a leech" * is_leech(weak.schedule)
        yield styled((record, "red"), (f"  {weak.card.file}:{weak.card.line}", "dim"))
