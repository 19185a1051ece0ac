"""Give the report on each of some documents: from the cache if it can, and on all cores if there is enough to do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from studycli.cache import NO_CACHE, Cache, Key, digest
from studycli.checker.findings import FileReport
from studycli.checker.parts import Part, parts_of, settings_in
from studycli.notes.document import Document
from studycli.references.catalogue import LIBRARY_ALONE, References

# Below this many formulas, starting other processes costs more than it saves.
PARALLEL_FROM = 600


def workload(document: Document) -> int:
    """The work of checking a document, in formulas. What a comment sets up or expects costs as much as twenty."""
    return sum(region.is_maths for region in document.scan.regions) + 20 * settings_in(document)


def _all_that_is_read(document: Document) -> tuple[object, ...]:
    own = (value for name, value in vars(document).items() if name not in ("folder", "find_media", "cards"))
    return *own, document.folder.preamble(document.source.path)


@dataclass(frozen=True, eq=False)
class CheckOptions:
    references: References = LIBRARY_ALONE
    # The codes of the findings that are waived.
    ignored: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> bytes:
        documents = [digest(*_all_that_is_read(each)) for each in self.references.documents]
        checked = (Path.cwd(), sorted(self.references.checked)) if documents else None
        return digest(documents, checked, self.references.has_library, self.ignored)


USUAL_OPTIONS = CheckOptions()


@dataclass(frozen=True)
class Proofreader:
    options_for: Callable[[Document], CheckOptions] = lambda _: USUAL_OPTIONS
    cache: Cache = NO_CACHE

    def _key(self, document: Document) -> Key | None:
        source = document.source
        try:
            options = self.options_for(document).digest
        except ValueError:
            return None
        return self.cache.key(
            ("verdicts", document.folder.root, source.path, source.first), options, *_all_that_is_read(document)
        )

    def cached(self, documents: Sequence[Document]) -> list[FileReport | None]:
        with self.cache.opened():
            return [self.cache.get(self._key(each), FileReport) for each in documents]

    def remember(self, documents: Sequence[Document], reports: Sequence[FileReport]) -> None:
        with self.cache.opened():
            for document, report in zip(documents, reports, strict=True):
                self.cache.put(self._key(document), report)

    def reports(
        self,
        documents: Sequence[Document],
        jobs: int | None = None,
        show_progress: Callable[[int, int], None] | None = None,
    ) -> list[FileReport]:
        """`show_progress` is told how many formulas of how many are done, if there are many."""
        reports = self.cached(documents)
        missing, fresh = [at for at, report in enumerate(reports) if report is None], dict[int, FileReport]()
        unknown = [documents[at] for at in missing]
        try:
            for number, report in check_all(unknown, list(map(self.options_for, unknown)), jobs, show_progress):
                reports[missing[number]] = fresh[number] = report
        finally:
            # What was done before Ctrl-C is kept too.
            if fresh:
                self.remember([unknown[number] for number in fresh], list(fresh.values()))
        return [each for each in reports if each is not None]


def check_all(
    documents: Sequence[Document],
    options: Sequence[CheckOptions],
    jobs: int | None,
    show_progress: Callable[[int, int], None] | None = None,
) -> Iterator[tuple[int, FileReport]]:
    """Each document's number and report, as they finish. None depends on another of them."""
    parts, kinds = list(map(parts_of, documents)), list(dict.fromkeys(options))
    owners = [(number, at) for number, own in enumerate(parts) for at in range(len(own))]
    tasks = [(parts[number][at], kinds.index(options[number])) for number, at in owners]
    shares = [workload(document) // len(own) for document, own in zip(documents, parts, strict=True)]
    loads = [shares[number] for number, _ in owners]
    work, done, total = partial(_check, kinds), 0, sum(loads)
    if total < PARALLEL_FROM:
        results: Iterator[tuple[int, FileReport]] = enumerate(map(work, tasks))
    else:
        from studycli.checker.parallel import in_parallel

        results = in_parallel(work, tasks, loads, jobs)
    found: dict[int, dict[int, FileReport]] = {}
    for task, report in results:
        (number, at), done = owners[task], done + loads[task]
        found.setdefault(number, {})[at] = report
        if show_progress and total >= PARALLEL_FROM:
            show_progress(done, total)
        if len(found[number]) == len(parts[number]):
            yield number, FileReport.joined([each for _, each in sorted(found.pop(number).items())])


def _check(kinds: Sequence[CheckOptions], task: tuple[Part, int]) -> FileReport:
    from studycli.checker.document import check_document  # It loads numpy, which a run from the cache does not need.

    part, options = task[0], kinds[task[1]]
    return part.own_findings(check_document(part.window(), references=options.references, ignored=options.ignored))
