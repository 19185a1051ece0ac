"""Share work among the cores."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
# A worker's function. It is sent once, since it may hold a textbook to compare with.
_WORK: list[Callable[[Any], Any]] = []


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
