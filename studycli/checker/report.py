"""Check some documents, and gather all that was found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from studycli.checker.findings import Claim, FileReport, OpenAnswer
from studycli.checker.parallel import check_all
from studycli.checker.strict import Shortfall, shortfalls
from studycli.checker.summary import Summary, summarise
from studycli.deck import CardId
from studycli.notes.document import Document
from studycli.references.catalogue import LIBRARY_ALONE, References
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
    on_checked: Callable[[Document], None] = lambda _: None,
    references: References = LIBRARY_ALONE,
) -> Report:
    if strict and not documents:
        raise StudyError("there is nothing to check, so --strict cannot pass")
    files: dict[int, FileReport] = {}
    for number, files[number] in check_all(documents, jobs, references):
        on_checked(documents[number])
    claims = [claim for number in sorted(files) for claim in files[number].claims]
    warnings = [warning for number in sorted(files) for warning in files[number].warnings]
    open_answers = {card: why for each in files.values() for card, why in each.open_answers.items()}
    short = shortfalls(documents, claims, open_answers) if strict else None
    return Report(claims, summarise(claims, documents, open_answers), warnings, short, open_answers)
