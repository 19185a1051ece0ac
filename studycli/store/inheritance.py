"""Find the record that each note was before it was edited or moved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from studycli.deck import Note, NoteId
from studycli.notes.document import Document
from studycli.notes.obsidian import linked_notes
from studycli.store.matching import Matching
from studycli.store.memory import Memory
from studycli.store.records import NoteEntry, Record
from studycli.store.survey import Survey


def predecessors(
    survey: Survey,
    memory: Memory,
    records: Sequence[Record],
    may_succeed: Callable[[NoteId, NoteId], bool],
    decided: Mapping[int, Record],
) -> dict[int, Record]:
    """The record of each note that has one, by the note's index. No two of the named notes get the same id."""
    found = dict(decided)
    found |= _by_written_id(survey, records, decided.keys())
    taken = {record.id for record in found.values()} | {note.id for note in survey.notes if note.is_pinned}
    candidates = [r for r in records if r.id not in taken and (not r.is_present or survey.is_settled(r.entry))]
    candidates.sort(key=lambda record: not record.is_present)
    located = [each if each.entry.file in survey.read else _located(each, survey) for each in candidates]
    matching = Matching(survey.entries, located, memory.repurposed_files)
    for index in found:
        del matching.new[index]
    matching.pair_unchanged()

    def has_new_link(index: int, before: NoteEntry) -> bool:
        after = survey.entries[index]
        return _is_relinked(survey.documents[after.file], survey.notes[index], before, after)

    if matching.new and matching.vanished:
        matching.pair_edited(memory.former_wordings, has_new_link)
        matching.pair_reread({file for file, state in survey.read.items() if memory.stored.files.get(file) == state})
        matching.pair_redrafted({file for file, document in survey.documents.items() if document.is_draft})
    matching.pair_with_originals(may_succeed)
    for index, place in sorted(matching.pairs.items(), key=lambda pair: pair[1]):
        # Copies share an id until they are read together. Then the one recorded first keeps it.
        if index >= survey.named:
            found[index] = candidates[place]
        elif candidates[place].id not in taken:
            found[index] = candidates[place]
            taken.add(found[index].id)
    return found


def _located(record: Record, survey: Survey) -> Record:
    file = survey.gone.get(record.entry.file)
    return record._replace(entry=record.entry._replace(file=file)) if file else record


def _by_written_id(survey: Survey, records: Sequence[Record], decided: Collection[int]) -> dict[int, Record]:
    """A written id that no record has may be new to its note, which is then matched like any other."""
    written = {index: note for index, note in enumerate(survey.notes) if note.id_is_written and index not in decided}
    if not written:
        return {}
    ids, carriers = {note.id for note in written.values()}, defaultdict(list)
    for record in records:
        carriers[record.id].append(record)
        if record.synced_id and record.id not in ids:
            carriers[record.synced_id].append(record)
    return {
        index: max(carriers[note.id], key=lambda each: (each.is_present, each.entry.file == survey.entries[index].file))
        for index, note in written.items()
        if note.id in carriers
    }


def _is_relinked(document: Document, note: Note, before: NoteEntry, after: NoteEntry) -> bool:
    """Whether the edit is the one that Obsidian makes to a link when the linked note is renamed.

    The link in the question then names a note that exists, in place of a name that no note has any more.
    """
    for name in linked_notes(document.scan.masked, note.span):
        if name and (count := after.question.count(name)):
            start = after.question.index(name)
            old = before.question[start : start + len(name) + (len(before.question) - len(after.question)) // count]
            is_all_that_differs = after.question.replace(name, old) == before.question
            if old and is_all_that_differs and before.answer in (after.answer, after.answer.replace(name, old)):
                return bool(document.find_file(f"{name}.md")) and not document.find_file(f"{old}.md")
    return False
