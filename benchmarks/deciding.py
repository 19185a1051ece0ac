"""Deciding identities, from LaTeX to verdict, beside math-verify. Both run in this process."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from math_verify import LatexExtractionConfig, parse, verify  # type: ignore[import-untyped]

from benchmarks.formulas import KINDS, identities
from benchmarks.measure import Cost, Row, Settings, side_by_side
from studycli.checker.document import check_document
from studycli.checker.findings import Verdict
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source

PAIRS_IN_A_RUN = 4 * KINDS
# It warns that its time limits are off.
logging.getLogger("math_verify").setLevel(logging.ERROR)


class Pair(NamedTuple):
    left: str
    right: str
    holds: bool


def by_studycli(left: str, right: str) -> bool | None:
    document = LoadedNotes().add(Source(Path("note.md"), f"$${left} = {right}$$\n"))
    (claim,) = check_document(document).claims
    return {Verdict.VERIFIED: True, Verdict.REFUTED: False}.get(claim.verdict)


def by_math_verify(left: str, right: str) -> bool | None:
    # Its time limits are off, since on Windows each of them starts a process.
    sides = [parse(f"${side}$", [LatexExtractionConfig()], "no_fallback", parsing_timeout=0) for side in (left, right)]
    return bool(verify(*sides, timeout_seconds=0)) if all(sides) else None


def pairs(seed: int) -> Iterator[Pair]:
    for left, right, slip in identities(seed):
        yield Pair(left, right, True)
        yield Pair(left, slip, False)


def row(settings: Settings) -> Row:
    """A kind of identity counts only if both get it and its slip right in a first run, which also warms them up."""
    judges = by_studycli, by_math_verify
    trial = list(islice(pairs(0), PAIRS_IN_A_RUN))
    missed = {
        number // 2 % KINDS
        for number, pair in enumerate(trial)
        if any(judge(pair.left, pair.right) is not pair.holds for judge in judges)
    }

    def runner(judge: Callable[[str, str], bool | None]) -> Callable[[], Cost]:
        shared = (pair for number, pair in enumerate(pairs(1)) if number // 2 % KINDS not in missed)
        return lambda: _timed(judge, list(islice(shared, count)), settings.cpu)

    count = PAIRS_IN_A_RUN // KINDS * (KINDS - len(missed))
    costs = side_by_side(runner(by_studycli), runner(by_math_verify), settings.runs)
    return Row(f"{count} identities of {KINDS - len(missed)} kinds / math-verify", *costs, max_ratio=0.1)


def _timed(judge: Callable[[str, str], bool | None], batch: Sequence[Pair], cpu: bool) -> Cost:
    clock = time.process_time if cpu else time.perf_counter
    began = clock()
    if wrong := [pair for pair in batch if judge(pair.left, pair.right) is not pair.holds]:
        raise SystemExit(f"{judge.__name__} is wrong on {wrong}")
    return Cost(clock() - began)
