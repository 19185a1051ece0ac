"""Check many documents, on all cores when there is enough to do."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from studycli.checker.findings import FileReport
from studycli.notes.comments import CLAUSES, keyword_at
from studycli.notes.document import Document
from studycli.notes.regions import RegionKind
from studycli.references.catalogue import LIBRARY_ALONE, References

Task = TypeVar("Task")
Result = TypeVar("Result")
# Below this many formulas, starting other processes costs more than it saves.
PARALLEL_FROM = 600
# A worker's function. It is sent once, since it may hold a textbook to compare with.
_WORK: list[Callable[[Any], Any]] = []


def workload(document: Document) -> int:
    """The work of checking a document, in formulas. What a comment sets up or expects costs as much as twenty."""
    scan = document.scan
    settings = sum(
        keyword_at(scan.text, comment.inner.start) in CLAUSES for comment in scan.of_kind(RegionKind.COMMENT)
    )
    return sum(region.is_maths for region in scan.regions) + 20 * settings


def collect_rarely() -> None:
    """Tune the garbage collector of a process of ours. By default it takes a fifth of the time of a long check."""
    gc.freeze()
    gc.set_threshold(100_000, 50, 100)


def _start_worker(work: Callable[[Any], Any]) -> None:
    """Leave Ctrl-C to the main process. A worker would only go on to its next task."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()
    _WORK.append(work)


def _do(task: object) -> Any:
    return _WORK[0](task)


@contextmanager
def _deaf_to_broken_pipes() -> Iterator[None]:
    """Block SIGPIPE in the threads that start meanwhile, so that writing to a stopped worker ends nothing."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGPIPE})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _check(references: References, document: Document) -> FileReport:
    from studycli.checker.document import check_document  # It loads numpy, which listing cards does not need.

    return check_document(document, references=references)


def check_all(
    documents: Sequence[Document], jobs: int | None = None, references: References = LIBRARY_ALONE
) -> Iterator[tuple[int, FileReport]]:
    """Each document's number and report, as they finish. None depends on another of them."""
    loads = list(map(workload, documents))
    return in_parallel(partial(_check, references), documents, loads, 1 if sum(loads) < PARALLEL_FROM else jobs)


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], loads: Sequence[int], jobs: int | None
) -> Iterator[tuple[int, Result]]:
    jobs = min(jobs or os.cpu_count() or 1, len(tasks), 61)  # Windows allows no more.
    if jobs < 2:
        yield from enumerate(map(work, tasks))
        return
    # The arrays are tiny, and threads of the linear algebra library would only fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    longest_first = sorted(range(len(tasks)), key=lambda number: -loads[number])
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    try:
        with _deaf_to_broken_pipes():
            numbers = {pool.submit(_do, tasks[number]): number for number in longest_first}
        yield from ((numbers[done], done.result()) for done in as_completed(numbers))
    except BaseException:
        # Shutting down would wait for the tasks that are running, and for those next in line.
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
