"""TeX: its formulas and prose, and the cards of the `flashcards` class."""

import re
from collections.abc import Iterator

from studycli.deck import Note, NoteKind, note_id
from studycli.notes.assembly import MAX_CARD_LENGTH, TOO_LONG
from studycli.notes.document import TEX, Contents, Document
from studycli.notes.formats import markdown
from studycli.notes.formats.file import File
from studycli.notes.formats.tex.project import in_maths, included_by, preamble_of, project_of
from studycli.notes.formats.tex.scanning import TexScan
from studycli.notes.formats.tex.text import TexText
from studycli.notes.regions import RegionKind
from studycli.source import Problem, Source, Span

_SURELY_TEX = re.compile(r"^[ \t]*\\(?:documentclass\b|begin\{flashcard\})", re.MULTILINE)
_CARD_EDGE = re.compile(r"\\(begin|end)\s*\{flashcard\}")


def fits(file: File) -> bool:
    return file.suffix == ".tex" or (file.is_piped and bool(_SURELY_TEX.search(file.source.text)))


def read(file: File) -> Contents:
    source = file.source
    # Cards in a Markdown dialect may be kept in a file of this name.
    if not _SURELY_TEX.search(source.text) and (plain := markdown.read(file)).documents[0].notes:
        return plain
    scanned = TexScan(source.text)
    project = project_of(source.path, scanned)
    scanned.preamble = preamble_of(scanned, project)
    text, contents = TexText(scanned), Contents()
    for region in scanned.scan.of_kind(RegionKind.UNCLOSED):
        opener = region.span.of(source.text)
        contents.warnings.append(
            source.problem(region.span.start, f"`{opener}` is never closed, so it is read as text")
        )
    for offset, found in included_by(source.path, scanned, project):
        if isinstance(found, str):
            contents.warnings.append(source.problem(offset, found))
        else:
            contents.included.append(found)
    notes = tuple(_cards(source, text, contents.warnings))
    contents.documents.append(
        Document(
            *(source, text.blanked, scanned.body.start, tuple(text.sections), notes, file.folder),
            format=TEX,
            preamble=scanned.preamble,
            definitions=tuple((each.start, in_maths(each.of(scanned.text))) for each in scanned.definitions),
            unblanked=scanned.scan,
        )
    )
    return contents


def _cards(source: Source, text: TexText, warnings: list[Problem]) -> Iterator[Note]:
    """`\\begin{flashcard}[kind]{front} back \\end{flashcard}`."""
    edges, deck = list(_CARD_EDGE.finditer(text.scanned.scan.masked)), source.path.stem
    for opener, closer in zip(edges, [*edges[1:], None], strict=False):
        if opener[1] == "end":
            continue
        (kind,), (front,), start = text.scanned.arguments(opener.end(), 1, 1)
        if not (closer and closer[1] == "end" and front and start <= closer.start()):
            lack = "`\\end{flashcard}`" if front else "front in braces"
            warnings.append(source.problem(opener.start(), f"this card has no {lack}, so it is left out"))
        elif closer.end() - opener.start() > MAX_CARD_LENGTH:
            warnings.append(source.problem(opener.start(), f"{TOO_LONG}, so it is left out"))
        else:
            question, answer = text.markdown(front), text.markdown(Span(start, closer.start()))
            span, line = Span(front.start, closer.start()), source.line_at(opener.start())
            place = source.path, line, span, deck, text.markdown(kind) if kind else None, ()
            yield Note(*place, NoteKind.BASIC, None, question, answer, note_id(deck, question))
