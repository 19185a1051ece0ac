"""Check some documents, and gather all that was found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from studycli.checker.findings import Claim, FileReport, OpenAnswer
from studycli.checker.proofreader import Proofreader
from studycli.checker.strict import Shortfall, shortfalls
from studycli.checker.summary import Summary, summarise
from studycli.deck import CardId
from studycli.notes.document import Document
from studycli.source import Problem, StudyError


@dataclass(frozen=True)
class Report:
    claims: Sequence[Claim]
    summary: Summary
    # What would not typeset, is too large to check, or may be a missed card.
    warnings: Sequence[Problem] = ()
    # What else fails a strict check. None if the check was not strict.
    shortfalls: Sequence[Shortfall] | None = None
    # The cards on which something is verified, but not the answer, each with the reason.
    partly_checked: Mapping[CardId, OpenAnswer] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        """Whether `studycli check` would exit with 0."""
        return not (self.summary.refuted or self.shortfalls)


def report_on(
    documents: Sequence[Document],
    strict: bool = False,
    jobs: int | None = None,
    proofreader: Proofreader | None = None,
    show_progress: Callable[[int, int], None] | None = None,
) -> Report:
    if strict and not documents:
        raise StudyError("there is nothing to check, so --strict cannot pass")
    found = FileReport.joined((proofreader or Proofreader()).reports(documents, jobs, show_progress))
    claims, open_answers = found.claims, found.open_answers
    short = shortfalls(documents, claims, open_answers) if strict else None
    return Report(claims, summarise(claims, documents, open_answers), found.warnings, short, open_answers)
