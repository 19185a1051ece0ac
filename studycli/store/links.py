"""Recognise the edit that Obsidian makes to every link to a note when that note is renamed."""

from studycli.deck import Note
from studycli.notes.document import Document
from studycli.notes.obsidian import linked_notes
from studycli.store.records import Entry


def is_relinked(document: Document, note: Note, before: Entry, after: Entry) -> bool:
    """Whether a link in the question names a note that exists, in place of a name that no note has any more."""
    for name in linked_notes(document.scan.masked, note.span):
        if name and (count := after.question.count(name)):
            start = after.question.index(name)
            old = before.question[start : start + len(name) + (len(before.question) - len(after.question)) // count]
            is_all_that_differs = after.question.replace(name, old) == before.question
            if old and is_all_that_differs and before.answer in (after.answer, after.answer.replace(name, old)):
                return bool(document.find_file(f"{name}.md")) and not document.find_file(f"{old}.md")
    return False
