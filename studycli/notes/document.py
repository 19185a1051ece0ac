"""Some notes as every later layer sees them, whatever format they were read from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from studycli.deck import Card, CardId, Note, PastStudy
from studycli.notes.dialects.base import Hiding
from studycli.notes.directives import Marker
from studycli.notes.folder import Folder
from studycli.notes.regions import Region, Scan
from studycli.source import Problem, Source, Span

MARKDOWN, TEX, NOTEBOOK, ANKI = "Markdown", "TeX", "a Jupyter notebook", "an Anki deck"
STANDARD_INPUT = Path("-")
# It opens the last line of each drafted card.
SOURCE_COMMENT = "<!-- source: line "


@dataclass(frozen=True, eq=False)
class Document:
    """A file or, since those of an Anki deck have no order, one note."""

    source: Source
    scan: Scan
    body_start: int
    sections: tuple[Marker, ...]
    notes: tuple[Note, ...]
    # The vault, or else the folder given. Media comes only from within it, or a linked folder that holds the note.
    folder: Folder
    # As asked for, or None if it was recognised.
    dialect: str | None = None
    # The comments that hold a card.
    hidden: tuple[Hiding, ...] = ()
    format: str = MARKDOWN
    # LaTeX that defines macros for it, from a card's template or the files of a TeX project.
    preamble: str = ""
    # Those that stand in its text, each with its offset. A macro that is defined anew changes only what follows.
    definitions: tuple[tuple[int, str], ...] = ()
    # Finds a file by its name, where media does not lie beside the notes.
    find_media: Callable[[str], Path | None] | None = None
    # With the markup that `scan` has blanked, such as `\begin{theorem}`.
    unblanked: Scan | None = None

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for note in self.notes for card in note.cards)

    @property
    def macros(self) -> str:
        """LaTeX source with all the author's macro definitions in it, the file's own last, among other text."""
        return f"{self.folder.preamble(self.source.path)}\n{self.preamble}\n{self.scan.without_code}"

    @property
    def is_tracked(self) -> bool:
        """Whether the history follows its notes through edits. Anki's have ids of their own."""
        return self.format != ANKI and self.source.path != STANDARD_INPUT

    @property
    def is_draft(self) -> bool:
        """Whether `studycli draft` wrote it."""
        return f"\n> {SOURCE_COMMENT}" in self.source.text

    def find_file(self, target: str) -> Path | None:
        if not self.find_media:
            return self.folder.find(target, self.source.path)
        return self.find_media(unquote(target)) or self.find_media(target)

    def edited(self, span: Span, text: str) -> "Document":
        """With other text in a part of one formula. The sides of its cards stay as they were."""

        def moved(offset: int) -> int:
            return offset + (len(text) - (span.end - span.start)) * (offset >= span.end)

        def around(own: Span) -> Span:
            return Span(*map(moved, own))

        def put_in(whole: str) -> str:
            return whole[: span.start] + text + whole[span.end :]

        source = replace(self.source, text=put_in(self.source.text), starts=tuple(map(moved, self.source.starts)))
        regions = tuple(Region(kind, around(outer), around(inner)) for kind, outer, inner in self.scan.regions)
        return replace(
            self,
            source=source,
            scan=Scan(put_in(self.scan.text), regions),
            sections=tuple(each._replace(start=moved(each.start)) for each in self.sections),
            notes=tuple(replace(note, span=around(note.span)) for note in self.notes),
            hidden=tuple(each._replace(span=around(each.span)) for each in self.hidden),
        )


@dataclass
class Contents:
    """What a format makes of a file."""

    documents: list[Document] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    # Further files that it takes in.
    included: list[Path] = field(default_factory=list)
    past: dict[CardId, PastStudy] = field(default_factory=dict)
