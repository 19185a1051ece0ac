from pathlib import Path

from studycli.checker.document import check_document
from studycli.notes.loaded import LoadedNotes
from studycli.references.catalogue import References
from studycli.source import Source


def report(text, has_library=False):
    """By default the checker works unaided."""
    return check_document(
        LoadedNotes().add(Source(Path("note.md"), text + "\n")), references=References(has_library=has_library)
    )


def findings(text):
    return list(report(text).claims)


def verdicts(text):
    return [finding.verdict.value for finding in findings(text)]


def refuted(text):
    return [finding for finding in findings(text) if finding.is_refuted]
