"""Recall on an exam's day with the plan and without: `python -m benchmarks.exam`."""

import math
from datetime import datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from studycli.notes.loaded import LoadedNotes
from studycli.source import Source
from studycli.study.forecast import play
from studycli.study.plan import Options, Today
from studycli.study.scheduling import Scheduler

CARDS, NEW_PER_DAY, REVIEWS_PER_DAY = 200, 20, 200


class Outcome(NamedTuple):
    recall: float
    answers: float


def compare(days: int, seeds: int) -> tuple[Outcome, Outcome, float]:
    """The plan; and plain FSRS at the lowest desired retention that takes as many answers, with that retention.

    Plain FSRS is given enough new cards a day to see them all.
    """
    text = "".join(f"Q: Question {number}\nA: Answer\n\n" for number in range(CARDS))
    cards, now = LoadedNotes().add(Source(Path("deck.md"), text)).cards, datetime(2030, 1, 7, 14).astimezone()
    exam = now.date() + timedelta(days=days)

    def outcome(new_per_day: int, scheduler: Scheduler) -> Outcome:
        options = Options(new_per_day, REVIEWS_PER_DAY, scheduler=scheduler)
        runs = [play(cards, {}, Today(now, (), {}), exam, options, seed) for seed in range(seeds)]
        return Outcome(fmean(fmean(each.recall.values()) for each in runs), fmean(each.answers for each in runs))

    planned, enough = outcome(NEW_PER_DAY, Scheduler(exam=exam)), max(NEW_PER_DAY, math.ceil(CARDS / days))
    for retention in (share / 200 for share in range(180, 199)):
        if (plain := outcome(enough, Scheduler(retention))).answers >= planned.answers:
            break
    return planned, plain, retention


if __name__ == "__main__":
    for run_up in (7, 30):
        ours, theirs, desired = compare(run_up, seeds=10)
        print(f"{run_up:2} days: the plan {ours.recall:.1%} in {ours.answers:,.0f} answers;", end=" ")
        print(f"plain FSRS {theirs.recall:.1%} in {theirs.answers:,.0f}, at a desired retention of {desired:.1%}")
