"""Make a document of each Anki note. Its place in the file is its number among the notes."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from studycli.deck import Note, NoteId, NoteKind, Sides, card_id, note_id
from studycli.notes import clozes
from studycli.notes.assembly import MAX_CARD_LENGTH, TOO_LONG
from studycli.notes.dialects.base import make_entry
from studycli.notes.document import ANKI, Contents, Document
from studycli.notes.formats.anki.model import NoteType, StoredCard, StoredNote
from studycli.notes.formats.anki.rendering import DELETION, Rendering
from studycli.notes.formats.anki.templates import TooLong, is_empty, macros_of
from studycli.notes.formats.file import File
from studycli.notes.page import Page
from studycli.notes.places import real
from studycli.notes.scan import scan
from studycli.source import Problem, Source, Span

FindMedia = Callable[[str], Path | None] | None
_MAX_QUOTED = 60
_AS_ANKI_READS = re.compile(r"\{\{c\d+::((?:(?!\{\{c\d|\}\}).)*+)\}\}", re.DOTALL)
_ENDS_EARLY = "Anki ends a cloze at its first `}}`, so it shows this one broken; put a space between the braces"


@dataclass(frozen=True)
class MediaFolder:
    path: Path

    def __call__(self, name: str) -> Path | None:
        file = self.path / name
        return real(file) if os.path.isfile(file) and real(file).parent == real(self.path) else None  # noqa: PTH113


def contents_of(file: File, notes: Iterable[StoredNote], find_media: FindMedia) -> Contents:
    contents = Contents()
    reader = _Reader(file, find_media, contents.warnings)
    for number, stored in enumerate(notes, 1):
        try:
            documents = list(reader.documents(number, stored, stored.type)) if stored.type else []
            fault = "this note makes no card" if stored.type else "the note type of this note is missing"
        except TooLong:
            documents, fault = [], TOO_LONG
        if not documents:
            contents.warnings.append(Problem(str(file.path), number, f"{fault}, so it is left out"))
            continue
        contents.documents += documents
        id = documents[0].notes[0].id
        contents.past |= {card_id(id, at): card.past for at, card in (stored.cards or {}).items() if card.past}
    if not contents.documents and not contents.warnings:
        raise file.refusal("there are no notes in it")
    return contents


class _Reader:
    def __init__(self, file: File, find_media: FindMedia, warnings: list[Problem]) -> None:
        self._file, self._find_media, self._warnings = file, find_media, warnings
        self._preamble, self._uses = cache(_preamble_of), Counter[NoteId]()

    def documents(self, number: int, stored: StoredNote, type: NoteType) -> Iterator[Document]:
        """One for its first card and those that show no other formula, and so on for the rest."""
        rendering = Rendering(stored, type)
        made = {
            at: StoredCard(stored.deck)
            for at, each in type.templates.items()
            if not stored.cards and rendering.makes_card(each)
        }
        cards = stored.cards or made
        templates = {at: type.templates.get(1 if type.is_cloze else at) for at in cards}
        sides = (rendering.sides(at, template) for at, template in templates.items() if template)
        if not (first := next((each for each in sides if each.front), None)):
            return
        id = self._id(stored, first.front)
        if type.is_cloze and DELETION.search(first.front):
            yield from self._cloze(self._document(number, stored, id, [first], cards), cards)
            return
        groups: list[tuple[set[str], list[Sides]]] = []
        for each in (first, *(each for each in sides if each.front)):
            formulas = _formulas(each) if len(cards) > 1 else set()
            alike = (
                own
                for known, own in groups
                if formulas <= known and cards[own[0].number].deck == cards[each.number].deck
            )
            if (group := next(alike, None)) is None:
                groups.append((formulas, group := []))
            group.append(each)
        yield from (self._document(number, stored, id, group, cards) for _, group in groups)

    def _id(self, stored: StoredNote, front: str) -> NoteId:
        """Its GUID, unless it has none, or another note of the file has that."""
        id = NoteId(stored.guid) or note_id(stored.deck, front)
        self._uses[id] += 1
        return id if self._uses[id] == 1 else note_id(stored.deck, f"{id} {front}", self._uses[id] - 1)

    def _document(
        self, number: int, stored: StoredNote, id: NoteId, sides: list[Sides], cards: Mapping[int, StoredCard]
    ) -> Document:
        first, deck, path = sides[0], cards[sides[0].number].deck, self._file.path
        if len(text := f"{first.front}\n\n{first.back}") > MAX_CARD_LENGTH:
            raise TooLong
        about = ("deck", deck), ("note", _opening(first.front)), ("search", _search(stored))
        source = Source(path, f"{text}\n", (0,), number, about=about)
        is_two_way = len(sides) == 2 and sides[1].front == first.back.removesuffix(first.remark).strip()
        place = path, number, Span(0, len(text)), deck, None, stored.tags
        note = Note(
            *(*place, NoteKind.TWO_WAY if is_two_way else NoteKind.BASIC, None, first.front, first.back, id),
            id_is_written=True,
            schedules=tuple(cards[each.number].schedule for each in sides),
            rendered=tuple(sides),
        )
        assert stored.type
        return Document(
            *(source, scan(source.text), 0, (), (note,), self._file.folder),
            format=ANKI,
            preamble=self._preamble(stored.type),
            find_media=self._find_media,
        )

    def _cloze(self, document: Document, cards: Mapping[int, StoredCard]) -> Iterator[Document]:
        (note,), page = document.notes, Page(document.source, document.folder)
        front = Span(0, len(note.front))
        entry = make_entry(page, note.span, front, marks=clozes.anki(page, front, in_code=True))
        self._warnings += page.warnings
        if entry.cloze and entry.cloze.deletions:
            if any(each.count("{") != each.count("}") for each in _AS_ANKI_READS.findall(note.front)):
                self._warnings.append(document.source.problem(0, _ENDS_EARLY))
            schedules = tuple(cards[each].schedule if each in cards else None for each in entry.cloze.numbers)
            note = replace(
                note, kind=NoteKind.CLOZE, cloze=entry.cloze, front=entry.front, schedules=schedules, rendered=()
            )
            yield replace(document, scan=page.scan.blanking(entry.markup), notes=(note,))


def _preamble_of(type: NoteType) -> str:
    sides = (side for each in type.templates.values() for side in (each.question, each.answer))
    return "\n".join([re.sub(r"(?<!\\)%.*", "", type.preamble), *dict.fromkeys(map(macros_of, sides))])


def _formulas(sides: Sides) -> set[str]:
    scanned = scan(f"{sides.front}\n\n{sides.back}")
    return {each.inner.of(scanned.text) for each in scanned.regions if each.is_maths}


def _opening(front: str) -> str:
    line = " ".join(front[: 2 * _MAX_QUOTED].split())
    return line if len(line) <= _MAX_QUOTED else f"{line[:_MAX_QUOTED]}…"


def _search(note: StoredNote) -> str:
    """For Anki's browser, which cannot search by GUID. It looks in the fields as they are stored, with their HTML."""
    if note.id:
        return f"nid:{note.id}"
    field = next((each for each in note.fields if not is_empty(each)), "")
    longest = max(re.split(r"<[^<>]*>|&#?\w+;|[^\S ]", field[:1000]), key=lambda run: len(run.strip())).strip()
    return '"' + re.sub(r'[\\"*_:]', r"\\\g<0>", longest[:_MAX_QUOTED]) + '"'
