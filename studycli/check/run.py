"""Check many documents, on all cores when there is enough to do."""

import gc
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed

from studycli.check.claims import FileReport
from studycli.notes.library import Document

# Below this many formulas, starting other processes costs more than it saves.
PARALLEL_FROM = 600


def workload(document: Document) -> int:
    return sum(region.is_maths for region in document.scan.regions)


def _collect_rarely() -> None:
    """Checking makes millions of short-lived nodes, and the default collector spends a fifth of the time on them."""
    gc.freeze()
    gc.set_threshold(100_000, 50, 100)


def _check(document: Document) -> FileReport:
    from studycli.check.document import check_document  # It loads numpy, which listing cards does not need.

    return check_document(document)


def check_all(documents: Sequence[Document], jobs: int | None = None) -> Iterator[tuple[int, FileReport]]:
    """Each document's number and report, as they finish. No verdict depends on another document."""
    jobs = min(jobs or os.cpu_count() or 1, len(documents), 61)  # Windows allows no more.
    if jobs < 2 or sum(map(workload, documents)) < PARALLEL_FROM:
        yield from enumerate(map(_check, documents))
        return
    # The arrays are tiny, and threads of the linear algebra library would only fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    longest_first = sorted(range(len(documents)), key=lambda number: -workload(documents[number]))
    pool = ProcessPoolExecutor(jobs, initializer=_collect_rarely)
    try:
        numbers = {pool.submit(_check, documents[number]): number for number in longest_first}
        yield from ((numbers[done], done.result()) for done in as_completed(numbers))
    finally:
        pool.shutdown(cancel_futures=True)
