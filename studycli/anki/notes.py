"""Turn the notes of a file into Anki's notes."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from studycli.anki.fields import Fields, plain
from studycli.anki.media import Media
from studycli.cards import Note, NoteId, NoteKind
from studycli.latex.tokens import definitions_in
from studycli.notes.library import Document
from studycli.source import Problem, StudyError

REFUTED_TAG = "studycli::refuted"

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class AnkiNote:
    origin: Note
    deck: str
    # In the order of its note type's.
    fields: tuple[str, ...]
    tags: tuple[str, ...]
    # The numbers of its cards, from 1.
    cards: tuple[int, ...]

    @property
    def guid(self) -> str:
        """Anki matches notes by this alone, so its form must not change."""
        return f"studycli-{self.origin.id}"

    @property
    def digest(self) -> str:
        return hashlib.sha256("\x1f".join((*self.fields, *self.tags)).encode()).hexdigest()[:32]


class Converter:
    """Collects the notes of a package, their media, and warnings of media that is left out."""

    def __init__(self, notices: Mapping[NoteId, Sequence[str]]) -> None:
        """`notices` holds what the checker refuted on each note."""
        self._notices = notices
        self.notes: list[AnkiNote] = []
        self.media = Media()
        self.warnings: list[Problem] = []

    def add(self, document: Document, notes: Sequence[Note]) -> None:
        left_out: dict[str, str] = {}

        def pack(target: str) -> str | None:
            try:
                if path := document.find_media(target):
                    return self.media.add(path)
                left_out[target] = f"is not found within {document.folder.root}"
            except StudyError as error:
                left_out[target] = str(error)
            return None

        fields = Fields(definitions_in(document.macros), pack)
        contexts: dict[str | None, str] = {None: ""}
        for note in notes:
            if note.section not in contexts:
                contexts[note.section] = fields.text(note.section or "")
            self.notes.append(self._convert(note, fields, contexts[note.section]))
            for target, reason in left_out.items():
                offset = max(note.span.start, document.source.text.find(target, *note.span))
                self.warnings.append(document.source.problem(offset, f"`{target[:200]}` {reason}, so it is left out"))
            left_out.clear()

    def _convert(self, note: Note, fields: Fields, context: str) -> AnkiNote:
        extra = [f"**{name}:**{chr(10) if chr(10) in text else ' '}{text}" for name, text in note.fields]
        if note.cloze:
            sides: tuple[str, ...] = (fields.cloze(note.cloze),)
            cards, extra = tuple(note.cloze.numbers), [note.back, *extra]
        else:
            cards = (1, 2) if note.kind is NoteKind.TWO_WAY else (1,)
            sides = (fields.text(note.front), fields.text(note.back), "y" * (len(cards) - 1))
        notices = self._notices.get(note.id, ())
        rest = ("".join(map(fields.text, extra)), context, "<br>".join(map(plain, notices)), "", plain(note.id))
        tags = [*filter(None, map(_tag, note.tags)), *[REFUTED_TAG] * bool(notices)]
        return AnkiNote(note, _UNPRINTABLE.sub("\ufffd", note.deck), sides + rest, tuple(tags), cards)


def _tag(tag: str) -> str:
    return _UNPRINTABLE.sub("", "_".join(tag.split())).replace("/", "::")
