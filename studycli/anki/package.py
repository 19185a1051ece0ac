"""Write an `.apkg` file."""

import hashlib
import io
import itertools
import json
import os
import re
import sqlite3
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import genanki

from studycli.anki.fields import as_text, to_html
from studycli.anki.note_type import BASIC
from studycli.cards import Card, CardId, NoteId
from studycli.source import StudyError

REFUTED_TAG = "studycli::refuted"


@dataclass(frozen=True)
class Note:
    id: NoteId
    deck: str
    fields: tuple[str, ...]
    tags: tuple[str, ...]

    @property
    def guid(self) -> str:
        """Anki matches notes by this alone, so its form must not change."""
        return f"studycli-{self.id}"

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.fields, self.tags]).encode()).hexdigest()


def notes(cards: Sequence[Card], notices: Mapping[CardId, Sequence[str]]) -> list[Note]:
    """`notices` holds what the checker refuted on each card."""

    def note(card: Card) -> Note:
        found = notices.get(card.id, ())
        sides = map(to_html, (card.front, card.back, card.section or ""))
        tags = [re.sub(r"\s+", "_", tag).replace("/", "::") for tag in card.tags] + [REFUTED_TAG] * bool(found)
        return Note(card.note, card.deck, (*sides, "<br>".join(map(as_text, found)), ""), tuple(tags))

    return [note(card) for card in cards]


def build(exported: Sequence[Note], modified: Mapping[NoteId, int]) -> bytes:
    """The same notes and times give the same bytes. genanki's own writer stamps every note with the clock."""
    decks: dict[str, genanki.Deck] = {}
    for position, note in enumerate(exported):
        if note.deck not in decks:
            digest = hashlib.sha256(note.deck.casefold().encode("utf-8", "replace")).hexdigest()
            decks[note.deck] = genanki.Deck(2 + int(digest[:12], 16), note.deck)
        decks[note.deck].add_note(genanki.Note(BASIC, list(note.fields), tags=note.tags, guid=note.guid, due=position))
    latest = max(modified.values())
    with closing(sqlite3.connect(":memory:")) as collection:
        genanki.Package(list(decks.values())).write_to_db(collection.cursor(), latest, itertools.count(latest * 1000))
        rows = dict(collection.execute("SELECT guid, id FROM notes"))
        collection.executemany(
            "UPDATE notes SET mod = ? WHERE id = ?", ((modified[n.id], rows[n.guid]) for n in exported)
        )
        collection.commit()
        members = {"collection.anki2": collection.serialize(), "media": b"{}"}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as package:
        for name, content in members.items():
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def save(package: bytes, path: Path) -> None:
    """Write beside the target and then rename, so that a failure leaves the previous file whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        try:
            with partial.open("wb") as file:
                file.write(package)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StudyError(f"{path}: cannot write it: {error.strerror}") from error
