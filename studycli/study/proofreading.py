"""The check of a file that a quiz draws on. It is of the whole file, so that its verdicts are those of `check`."""

import multiprocessing
import signal
from contextlib import suppress
from functools import cached_property
from multiprocessing.connection import Connection, wait
from typing import NamedTuple

from studycli.checker.findings import Claim, FileReport, refuted_by_note
from studycli.checker.parallel import collect_rarely
from studycli.checker.proofreader import PARALLEL_FROM, CheckOptions, Proofreader, workload
from studycli.deck import CardId
from studycli.notes.document import Document
from studycli.source import Problem


class Faults(NamedTuple):
    refuted: dict[CardId, list[Claim]]
    suspect: set[CardId]
    warnings: list[Problem]


class Proofreading:
    """A long file that `may_run_aside` is checked by another process, from now on. Any other, once it is asked about.

    A thread would not do, since it would share the precision of the arithmetic with the grader.
    """

    def __init__(self, document: Document, proofreader: Proofreader, may_run_aside: bool) -> None:
        self._document, self._proofreader, self._process = document, proofreader, None
        [self._cached] = proofreader.cached([document])
        if may_run_aside and self._cached is None and workload(document) >= PARALLEL_FROM:
            context, options = multiprocessing.get_context("spawn"), proofreader.options_for(document)
            self._pipe, far_end = context.Pipe(duplex=False)
            self._process = context.Process(target=_send_report, args=(document, options, far_end), daemon=True)
            with far_end:
                self._process.start()

    @property
    def is_running(self) -> bool:
        return self._process is not None and not wait([self._pipe], timeout=0)

    @cached_property
    def faults(self) -> Faults:
        if self._process:
            # If the other process has been killed, the work is done here.
            with suppress(EOFError, OSError):
                self._cached = sent = self._pipe.recv()
                self._proofreader.remember([self._document], [sent])
        return _faults(self._document, self._cached or self._proofreader.reports([self._document], jobs=1)[0])

    def stop(self) -> None:
        if self._process:
            self._process.terminate()


def _faults(document: Document, report: FileReport) -> Faults:
    refuted = refuted_by_note(document.cards, report.claims)
    doubted = {claim.card for claim in report.claims if claim.suspect}
    notes = {card.note for card in document.cards if card.id in doubted}
    return Faults(
        {card.id: refuted[card.note] for card in document.cards if card.note in refuted},
        {card.id for card in document.cards if card.note in notes},
        report.warnings,
    )


def _send_report(document: Document, options: CheckOptions, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches this process too, and is for the quiz to answer.
    collect_rarely()
    with suppress(BrokenPipeError):
        pipe.send(Proofreader(lambda _: options).reports([document], jobs=1)[0])
