"""Write ids into notes, changing no other byte."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from platformdirs import user_data_path

from studycli.deck import Cloze, Note
from studycli.notes.assembly import assemble
from studycli.notes.dialects import read_cards
from studycli.notes.dialects.base import WrittenCard
from studycli.notes.document import Document
from studycli.notes.obsidian import Replacement
from studycli.notes.page import Page
from studycli.notes.regions import RegionKind
from studycli.notes.rewriting import NotRewrittenError, rewrite
from studycli.notes.stamps import pin_text
from studycli.source import Problem, Source, Span, StudyError


def pin(document: Document) -> int:
    """Give every note of a file its id, or none of them. Returns how many were written."""
    unpinned = {note.span: note for note in document.notes if not note.id_is_written}
    if not unpinned:
        return 0
    source, page = document.source, _page(document, document.source)
    entries = [entry for entry in read_cards(page, document.dialect).entries if entry.span in unpinned]
    if any(entry.dialect == "qa" for entry in entries) and (store := _store_keyed_by_text(source.path)):
        raise _refusal(source, f"{store} knows a card by its whole text, so it would lose the card's history")
    edits = [_edit(page, entry, unpinned[entry.span]) for entry in entries]
    try:
        rewrite(source, edits, partial(_verify, document))
    except NotRewrittenError as error:
        raise _refusal(source, str(error)) from error
    return len(edits)


def _page(document: Document, source: Source) -> Page:
    return Page(source, document.folder, is_spaced=document.dialect == "spaced")


def _refusal(source: Source, reason: str, line: int | None = None) -> StudyError:
    return StudyError(Problem(str(source.path), line, f"not pinned: {reason}"))


def _store_keyed_by_text(path: Path) -> Path | None:
    """The history that hashcards keeps above the notes, or repeater for all of a user's."""
    stores = [folder / "hashcards.db" for folder in path.resolve().parents]
    return next(filter(Path.exists, [*stores, user_data_path("repeater") / "cards.db"]), None)


def _edit(page: Page, entry: WrittenCard, note: Note) -> Replacement:
    """The id goes after the last word of the answer, before any tags, block id or schedule.

    To the plugins it is then an unseen part of that answer. On a line of its own, an HTML comment would end
    Obsidian_to_Anki's card early and make obsidian-spaced-repetition skip the next line.
    """
    if copied := [stamp for stamp in page.stamps_on(entry.span) if stamp.kind == "pin"]:
        return Replacement(copied[0].span, note.id)
    # The separators of obsidian-spaced-repetition may be `--` or `->`. Anki would show a `%%` comment.
    is_for_anki = entry.dialect in ("blocks", "patterns")
    as_html = is_for_anki or not (page.is_spaced or entry.dialect == "spaced")
    # A block's own markers may make a comment of it, which one within would close.
    is_in_comment = entry.dialect == "blocks" and page.text.startswith("<!--", page.trim(entry.span).start)
    mark = pin_text(note.id, as_html and not is_in_comment)
    end = page.trim(Span(entry.span.start, entry.text_end)).end
    line = page.line_at(end)
    if line.content.startswith("|") and page.masked[end - 1] == "|":
        end = page.trim(Span(line.start, end - 1)).end  # Within the last cell, so that the table keeps its shape.
    elif page.masked[end - 1] in (RegionKind.CODE, RegionKind.DISPLAY) and "\n" in page.text[line.start : end]:
        # Nothing may follow the closer of a fence or a displayed formula.
        end = line.span.end - len(page.text[end : line.span.end].lstrip(" \t"))
        return Replacement(Span(end, end), f"\n{'> ' * line.quote_depth}{mark}")
    return Replacement(Span(end, end), mark if page.text[end : end + 1].strip() else f" {mark}")


def _verify(document: Document, pinned: Source) -> None:
    """An open comment, or a pattern of the user's, may swallow an id, so the result is read before it is saved."""
    page = _page(document, pinned)
    notes = assemble(page, read_cards(page, document.dialect))
    for old, new in zip_longest(document.notes, notes):
        if not old or not new or _content(old) != _content(new):
            reason = "an id here would change how the cards are read; is a comment left open?"
            raise _refusal(pinned, reason, old.line if old else None)


def _content(note: Note) -> Note:
    """A note without what pinning changes, and without the numbers that its deletions may have inherited."""
    cloze = note.cloze and Cloze(note.cloze.rewrite(lambda deletion, text: f"[{text}|{deletion.hint}]"), ())
    schedules = tuple(sorted(filter(None, note.schedules), key=repr))
    return replace(note, line=0, span=Span(0, 0), cloze=cloze, schedules=schedules, id_is_written=True, is_pinned=True)
