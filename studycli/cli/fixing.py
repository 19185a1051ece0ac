"""`check --fix`: offer each repair, or print them all as a diff."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from studycli.checker.findings import Claim
from studycli.checker.report import Report
from studycli.cli.checking import check_documents
from studycli.cli.loading import read_notes
from studycli.cli.workspace import Workspace
from studycli.deck import Note
from studycli.loading import keep_identities
from studycli.notes.document import MARKDOWN, TEX, Document
from studycli.notes.loaded import LoadedNotes, load
from studycli.notes.obsidian import Replacement
from studycli.notes.rewriting import NotRewrittenError, edited, rewrite, saved_text
from studycli.store.database import connect, default_path, transaction
from studycli.store.identity import carry_over
from studycli.store.ledger.places import Ledgers
from studycli.ui.console import note, plural, warn
from studycli.ui.keys import keyboard, uninterrupted
from studycli.ui.repairs import Choice, ask_about, print_diff


class _Repair(NamedTuple):
    claim: Claim
    document: Document
    edit: Replacement

    @property
    def name(self) -> tuple[object, ...]:
        """It stays while other repairs are made."""
        return self.claim.file, self.claim.card, self.claim.latex, self.edit.text


def can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def _repairs(loaded: LoadedNotes, report: Report) -> Iterator[_Repair]:
    """In order. A notebook's or a deck's text is not that of its file."""
    documents = {str(each.source.path): each for each in loaded.documents if each.format in (MARKDOWN, TEX)}
    for claim in report.claims:
        if claim.edit and (claim.is_refuted or claim.suspect) and (document := documents.get(claim.file)):
            yield _Repair(claim, document, Replacement(document.source.span_at(claim.edit.span), claim.edit.text))


def print_repairs(workspace: Workspace, strict: bool, jobs: int | None) -> tuple[LoadedNotes, Report]:
    loaded, count = read_notes(workspace), 0
    report = check_documents(loaded.documents, workspace.proofreader(loaded.documents), strict, jobs)
    for document, repairs in groupby(_repairs(loaded, report), lambda each: each.document):
        edits: list[Replacement] = []
        for edit in sorted(each.edit for each in repairs):
            # One slip breaks the links on both its sides.
            edits += [edit] if not edits or edits[-1].span.end < edit.span.start else []
        try:
            before = saved_text(document.source)
            print_diff(document.source.path, before, edited(before, document.source, edits))
            count += len(edits)
        except NotRewrittenError as error:
            warn([f"{document.source.path}: no diff: {error}"])
    found = f"{plural(report.summary.refuted, 'refuted claim')} and {plural(count, 'repair')}"
    note(f"{found}; a repair is a guess, so nothing is changed without a terminal to ask in")
    return loaded, report


def fix_notes(workspace: Workspace, jobs: int | None) -> None:
    """The notes are checked again after each repair, since it may settle another finding or call for another repair."""
    offered, made = set[tuple[object, ...]](), 0
    with keyboard() as keys, suppress(EOFError):
        while True:
            with keys.interruptible():
                loaded, report = _look_quietly(replace(workspace), jobs)
            for repair in (each for each in _repairs(loaded, report) if each.name not in offered):
                offered.add(repair.name)
                if (choice := ask_about(repair.claim, repair.document.source, repair.edit, keys)) is Choice.STOP:
                    raise EOFError
                if choice is Choice.APPLY:
                    made += _apply(repair, workspace)
                    break
            else:
                break
    note(f"made {plural(made, 'repair')}" if offered else "there is no repair to offer")


def _look_quietly(workspace: Workspace, jobs: int | None) -> tuple[LoadedNotes, Report]:
    loaded = workspace.load_notes()
    keep_identities(loaded, workspace.paths, workspace.db, record=False)
    return loaded, check_documents(loaded.documents, workspace.proofreader(loaded.documents), jobs=jobs, is_quiet=True)


def _apply(repair: _Repair, workspace: Workspace) -> bool:
    source, db = repair.document.source, workspace.db
    place = next((at for at, each in enumerate(repair.document.notes) if each.span.holds(repair.edit.span.start)), None)
    is_remembered = (db or default_path()).exists() or Ledgers.of([repair.document], workspace.paths).lines
    try:
        with uninterrupted():
            before = _recorded(repair.document, place, workspace) if place is not None and is_remembered else None
            rewrite(source, [repair.edit])
            if before and place is not None:
                # A repair of the question might otherwise pass for another card.
                after = load([source.path], workspace.dialect).documents[0].notes[place : place + 1]
                with connect(db, verify=False) as database, transaction(database):
                    for each in after:
                        carry_over(database, before, replace(each, deck=before.deck))
    except NotRewrittenError as error:
        warn([f"{source.path}: left as it is: {error}"])
        return False
    return True


def _recorded(document: Document, place: int, workspace: Workspace) -> Note | None:
    """The note with the id under which the history now has it."""
    loaded = workspace.load_notes()
    keep_identities(loaded, workspace.paths, workspace.db, record=True)
    return next((each.notes[place] for each in loaded.documents if each.source == document.source), None)
