"""The `deck.json` of the CrowdAnki add-on."""

from collections.abc import Iterator
from typing import Any

from studycli.notes.document import Contents
from studycli.notes.formats.anki.documents import MediaFolder, contents_of
from studycli.notes.formats.anki.model import NoteType, StoredNote
from studycli.notes.formats.file import File
from studycli.notes.places import real


def fits(file: File) -> bool:
    return file.suffix == ".json" and isinstance(file.json, dict) and {"notes", "note_models"} <= file.json.keys()


def read(file: File) -> Contents:
    try:
        notes = list(_notes(file.json, "", {}))
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise file.refusal(f"this CrowdAnki deck is damaged: {error!r:.100}") from error
    return contents_of(file, notes, MediaFolder(real(file.path).with_name("media")))


def _notes(deck: Any, parent: str, types: dict[str, NoteType]) -> Iterator[StoredNote]:
    name = str(deck["name"])
    name = name if not parent or name.startswith(f"{parent}::") else f"{parent}::{name}"
    types |= {each["crowdanki_uuid"]: NoteType.of_json(each) for each in deck.get("note_models", ())}
    for note in deck.get("notes", ()):
        fields, tags = list(map(_text, note["fields"])), tuple(map(_text, note.get("tags", ())))
        yield StoredNote(_text(note.get("guid", "")), types.get(note["note_model_uuid"]), fields, tags, _text(name))
    for child in deck.get("children", ()):
        yield from _notes(child, name, types)


def _text(value: object) -> str:
    """JSON can spell half a character."""
    return str(value).encode("utf-8", "replace").decode()
