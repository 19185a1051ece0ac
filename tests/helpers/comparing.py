"""Compare a note with references alone, without the rest of the checker."""

from pathlib import Path

from studycli.checker.comparing import Comparing
from studycli.notes.loaded import LoadedNotes
from studycli.prose.text import Prose
from studycli.references.catalogue import LIBRARY_ALONE
from studycli.source import Source


def compared(note):
    claims = []
    prose = Prose(LoadedNotes().add(Source(Path("note.md"), note + "\n")))
    Comparing(prose, LIBRARY_ALONE, lambda *_: True, claims).revise(None)
    return claims


def confirmations(article):
    """The ways in which an entry of the library says that it was confirmed."""
    return list(filter(None, article.fields.get("Confirmed", "").split(", ")))
