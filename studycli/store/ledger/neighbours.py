"""What the ledgers of other courses say of the ids of this one."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from studycli.deck import NoteId
from studycli.store.ledger.lines import LedgerLine, abridged
from studycli.store.ledger.news import News
from studycli.store.ledger.places import Ledgers
from studycli.store.matching import at_odds
from studycli.store.records import NoteEntry, Wording, file_key


class Neighbours:
    """The ledgers beside some folders of notes. They are read only when they are needed."""

    def __init__(self, ledgers: Ledgers, roots: set[Path]) -> None:
        self._ledgers, self._roots = ledgers, roots

    @cached_property
    def _lines(self) -> Mapping[Path, Mapping[NoteId, LedgerLine]]:
        return dict(self._ledgers.of_neighbours(self._roots))

    def taken(self, wanted: Mapping[NoteId, Wording]) -> Iterator[NoteId]:
        """Those of the wanted ids that other courses use for other notes. One that mostly agrees is a copy of this."""
        for lines in self._lines.values() if wanted else ():
            shared = [line for id, line in lines.items() if id in wanted]
            other = [line.id for line in shared if line.removed or line.answer != abridged(wanted[line.id])[1]]
            if 2 * len(other) >= len(shared):
                yield from other

    def with_originals(self, news: Sequence[News], read: Sequence[NoteEntry]) -> list[News]:
        """Place in the course that they came from the lines of a file that was copied, and then answered anew."""
        listed = [each.record.entry for each in news if each.record.is_present]
        wordings = {(entry.file, entry.wording) for entry in read}
        edited = {entry.file for entry in listed if (entry.file, entry.wording) not in wordings}
        old, new = ([entry for entry in entries if entry.file in edited] for entries in (listed, read))
        rewritten = {before for before, after in at_odds(old, new) if before == after}
        return [self._original(each) if each.record.entry.file in rewritten else each for each in news]

    def _original(self, news: News) -> News:
        for folder, lines in self._lines.items():
            if (line := lines.get(news.record.id)) and not line.removed:
                file = file_key(folder / line.file)
                record = news.record._replace(entry=news.record.entry._replace(file=file))
                return news._replace(record=record, exported=news.exported._replace(file=file))
        return news
