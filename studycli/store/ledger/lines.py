"""The ledger's format: a line of JSON for each exported note, sorted by id. Releases must go on reading it."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from studycli.deck import NoteId
from studycli.source import Problem, Source, StudyError
from studycli.store.deletions import Numbering
from studycli.store.likeness import digest
from studycli.store.records import Wording

HEADER = "# Written by `studycli export`, so that cards keep their reviews in Anki. Keep it with the notes."
# An answer needs only be recognised. A question is kept whole, since an edit anywhere in it must be followed.
_ANSWER_LENGTH = 80
_QUESTION_LENGTH = 5_000
_ABRIDGED = re.compile(r"…([0-9a-f]{12})\Z")
# Both sides of a conflict are read, so it needs no mending by hand.
_SKIPPED = ("#", "<<<<<<<", "|||||||", "=======", ">>>>>>>")
_ID = re.compile(r"[\w-]{1,64}")
_CARDS = re.compile(r"\d{1,6}(?: \d{1,6})*")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class LedgerLine(NamedTuple):
    """The names are the keys of the JSON object. What has its default is left out."""

    id: NoteId
    # From the ledger's folder, with `/`.
    file: str
    deck: str
    question: str
    # As in `Exported`.
    digest: str
    modified: int
    answer: str = ""
    section: str = ""
    cards: str = "1"
    cloze: bool = False
    removed: bool = False
    notice: str = ""
    refuted_text: str = ""
    # As in `Record`.
    numbering: Numbering | None = None
    synced_id: NoteId | None = None
    # How many notes above it in its file read the same.
    repeat: int = 0
    dialect: str | None = None


_TYPES: dict[str, type] = {
    **dict.fromkeys(LedgerLine._fields, str),
    **{"modified": int, "repeat": int, "cloze": bool, "removed": bool, "numbering": list},
}


def abridged(wording: Wording) -> Wording:
    return _abridged(wording[0], _QUESTION_LENGTH), _abridged(wording[1], _ANSWER_LENGTH)


def as_removed(line: LedgerLine) -> LedgerLine:
    """What was deleted from the notes leaves no text here. Its digests are enough to know it if it comes back."""
    question, answer = (
        text and f"…{found[1] if (found := _ABRIDGED.search(text)) else digest(text)}"
        for text in (line.question, line.answer)
    )
    return line._replace(question=question, answer=answer, section="", removed=True, notice="", refuted_text="")


def _abridged(text: str, length: int) -> str:
    """The start of a long text, and a digest of it all."""
    return text if len(text) <= length + 13 else f"{text[:length]}…{digest(text)}"


def restored(text: str, by_digest: Mapping[str, str]) -> str:
    """The whole of an abridged text, if it is among some texts, or else as much of it as there is."""
    found = _ABRIDGED.search(text)
    return by_digest.get(found[1], text) if found else text


def read_lines(path: Path) -> dict[NoteId, LedgerLine]:
    """A merge may leave two lines for one id, of which the later export counts."""
    return dict(_lines_in(path, Source.read(path).text))


@lru_cache(maxsize=4)
def _lines_in(path: Path, whole: str) -> dict[NoteId, LedgerLine]:
    """An export reads a ledger for the ids, and again before it writes."""
    lines = []
    for number, text in enumerate(whole.split("\n"), 1):
        if text.strip() and not text.startswith(_SKIPPED):
            try:
                lines.append(_parsed(json.loads(text)))
            except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
                advice = "restore the file, or delete the line if its note's place in Anki does not matter"
                raise StudyError(Problem(str(path), number, f"this line of the ledger is damaged; {advice}")) from error
    return {line.id: line for line in sorted(lines, key=lambda line: (line.modified, not line.removed))}


def _parsed(written: dict[str, Any]) -> LedgerLine:
    values = {name: value for name, value in written.items() if name in _TYPES}
    if any(type(value) is not _TYPES[name] for name, value in values.items()):
        raise TypeError
    if "numbering" in values:
        values["numbering"] = Numbering.of(values["numbering"])
    line = LedgerLine(**values)
    (line.deck + line.question + line.answer + line.section + line.notice + line.refuted_text + line.digest).encode()
    ids_are_sound = _ID.fullmatch(line.id) and _ID.fullmatch(line.synced_id or line.id)
    is_within = not line.file.startswith("/") and ".." not in line.file.split("/") and "\0" not in line.file
    if not (ids_are_sound and is_within and _CARDS.fullmatch(line.cards) and 0 < line.modified < 1e11):
        raise ValueError
    return line


def as_bytes(lines: Iterable[LedgerLine]) -> bytes:
    """The blank lines let git merge changes to neighbouring notes."""
    defaults = LedgerLine._field_defaults
    rows = (
        _ENCODER.encode({name: value for name, value in line._asdict().items() if value != defaults.get(name, ...)})
        for line in sorted(lines, key=lambda line: line.id)
    )
    # A file's name may not be Unicode, and this spells such a character as JSON does.
    return ("\n\n".join([HEADER, *rows]) + "\n").encode("utf-8", "backslashreplace")
