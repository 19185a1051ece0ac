"""Gather what `export --with-history` sends to Anki."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from studycli.anki.notes import AnkiNote
from studycli.anki.progress import CardProgress, Progress
from studycli.deck import Note, NoteId
from studycli.store.history import History
from studycli.study.scheduling import Scheduler, day_start, study_day

HOW_TO_IMPORT = (
    'Anki takes the history only if "Import any learning progress" is switched on, and only for cards that it does not'
    " have yet. The package now holds your answers, so export without --with-history to share it"
)


def progress_of(sent: Sequence[AnkiNote], notes: Mapping[NoteId, Note], history: History, now: datetime) -> Progress:
    """`notes` has them with the cloze numbers that the history knows, where Anki needs lower ones."""
    schedules = Scheduler().schedules_of((card for note in notes.values() for card in note.cards), history, now)
    suspended, cards = {card for card, hold in history.holds(now).items() if hold.until is None}, {}
    for each in sent:
        own, in_anki = notes[each.origin.id], each.origin.cloze
        pairs = zip(own.cloze.walk(), in_anki.walk(), strict=True) if own.cloze and in_anki else ()
        numbers = {ours.number: theirs.number for ours, theirs in pairs}
        for card in own.cards:
            progress = CardProgress(schedules.get(card.id), history.answers(card.id), card.id in suspended)
            cards[each.guid, numbers.get(card.number, card.number)] = progress
    return Progress(day_start(study_day(now)), cards)
