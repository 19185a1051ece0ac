"""The notice and the tag that a refuted card has in Anki."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from studycli.anki.fields import plain
from studycli.anki.notes import AnkiNote
from studycli.deck import Note, NoteId
from studycli.store.exports import Exported
from studycli.store.likeness import digest

REFUTED_TAG = "studycli::refuted"
# What the checker refuted on each note, a line for each claim.
Notices = Mapping[NoteId, str]


def with_notice(note: AnkiNote, notice: str) -> AnkiNote:
    if not notice:
        return note
    *sides, _, source, id = note.fields
    shown = "<br>".join(map(plain, notice.split("\n")))
    return note._replace(fields=(*sides, shown, source, id), tags=(*note.tags, REFUTED_TAG))


def text_digest(note: Note) -> str:
    """A digest of all that the checker reads on a note."""
    return digest("\x1f".join((note.front, note.back, *(field.text for field in note.fields))))


def kept_notices(
    notes: Sequence[AnkiNote], earlier: Mapping[NoteId, Exported], check: Callable[[Iterable[Note]], Notices]
) -> Notices:
    """The notices of the last export, for the notes whose text has not changed since.

    A history of schema 2 has only a digest with the notice in it, so where that differs `check` is asked again.
    """
    exported = [(note, before) for note in notes if (before := earlier.get(note.origin.id))]
    unknown = [note.origin for note, before in exported if before.notice is None and before.digest != note.digest]
    found = check(unknown) if unknown else {}
    return {
        note.origin.id: before.notice
        for note, before in exported
        if before.notice and before.refuted_text == text_digest(note.origin)
    } | {note.id: found[note.id] for note in unknown if note.id in found}
