"""From a document to its deck: ask for each result in the best way at hand, rank the cards, and vet the best."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from studycli.draft.deck import DraftedCard
from studycli.draft.proposal import Proposal
from studycli.draft.questions import boxes, gaps, library, names, terms
from studycli.draft.ranking import KEPT, MARKED, Candidate, rank
from studycli.draft.reading import cues
from studycli.draft.reading.formulas import LectureFormula
from studycli.draft.reading.lecture import Lecture
from studycli.draft.results import results
from studycli.draft.vetting import Vetting, is_fit
from studycli.notes.document import Document
from studycli.notes.loaded import LoadedNotes
from studycli.prose.text import Prose
from studycli.source import Source

NOTHING_FOUND = "found no definition, marked statement or result to make a card of"


class Draft:
    def __init__(self, document: Document) -> None:
        self.lecture = Lecture(document)
        self.vetting = Vetting(self.lecture)
        # The proposals that go into the deck, if they are not simply the best ranked.
        self.chosen: Sequence[Proposal] | None = None

    @cached_property
    def proposals(self) -> list[Proposal]:
        """All that could be asked, the best first."""
        marked = (*boxes.proposals(self.lecture), *terms.proposals(self.lecture))
        found = [*(replace(each, rank=MARKED) for each in marked), *self._for_formulas()]
        return sorted(found, key=lambda each: -each.rank)

    def _for_formulas(self) -> Iterator[Proposal]:
        lecture = self.lecture
        own = {each: (lecture.is_english and names.ask(each)) or gaps.ask(each) for each in results(lecture)}
        # The library finds a result by the words around it, and a card has just those.
        cards = [replace(proposal.written(lecture), line=at) for at, proposal in enumerate(own.values())]
        deck = self.vetting.read_back(cards).documents[0]
        known, read = library.Library(Prose(deck)), {(card.front, card.back): card for card in deck.cards}
        subjects = set[str]()
        for (result, proposal), card in zip(own.items(), cards, strict=True):
            found = known.look_up(read[card.front, card.back]) if (card.front, card.back) in read else None
            proposal = library.ask(result, proposal, found) if found and lecture.is_english else proposal
            yield replace(proposal, rank=rank(Candidate(result, proposal, bool(found), proposal.subject in subjects)))
            subjects |= {proposal.subject} - {""}

    @property
    def best(self) -> list[Proposal]:
        return [each for each in self.proposals if each.rank >= KEPT]

    @cached_property
    def cards(self) -> list[DraftedCard]:
        """Those of the deck, in the lecture's order."""
        cards = self._distinct(self.best if self.chosen is None else self.chosen)
        return self.vetting.passed(sorted(cards, key=lambda card: card.line))

    @cached_property
    def others(self) -> list[DraftedCard]:
        """The further cards that a review offers, the best first."""
        taken = {span for card in self.cards for span in card.answered} | {card.back for card in self.cards}
        fronts = {card.front for card in self.cards}
        worth = (each for each in self.proposals if each.rank >= 0 or self._statements(each, displayed=True))
        return [
            card
            for card in self._distinct(worth)
            if card.back not in taken and taken.isdisjoint(card.answered[:1])
            if card.front not in fronts and not self.vetting.is_tainted(card)
        ]

    @property
    def text(self) -> str:
        """The deck as Markdown, or nothing if there are no cards."""
        return self.vetting.text(self.cards) if self.cards else ""

    @property
    def left_out(self) -> list[LectureFormula]:
        """The displayed formulas that are on no card."""
        taken = {span for card in self.cards for span in (*card.answered, *card.asked)}
        shown = [each for result in results(self.lecture) for each in result.formulas if each.is_display]
        copies = {each.spelling for each in shown if each.span in taken}
        return [each for each in shown if each.spelling not in copies]

    def _statements(self, proposal: Proposal, displayed: bool = False) -> list[LectureFormula]:
        """The formulas that it teaches, without those of a "where" clause."""
        formulas = self.lecture.markup.formulas_in(proposal.answer.partition(" where ")[0])
        inline = [] if displayed else [each for each in formulas if each.signs and each.symbols[2:]]
        return [each for each in formulas if each.is_display] or inline

    def _distinct(self, proposals: Iterable[Proposal]) -> Iterator[DraftedCard]:
        """No two cards share a formula, a question or a subject. The first wins."""
        taken: set[object] = set()
        for proposal in proposals:
            card, subject = proposal.written(self.lecture), frozenset(cues.content(proposal.subject))
            keys: set[object] = {card.front.lower(), card.back, *(each.spelling for each in self._statements(proposal))}
            keys |= {(proposal.sentence.section, subject, bool(self._statements(proposal)))} if subject else set()
            if is_fit(card) and taken.isdisjoint(keys):
                taken |= keys
                yield card


def replace_with_draft(loaded: LoadedNotes, lecture: Document) -> Draft:
    """Put a lecture's draft, if it has cards, in its place. The cards point at the lecture's own lines."""
    drafted = Draft(lecture)
    if drafted.cards:
        loaded.documents.remove(lecture)
        deck = loaded.add(Source(lecture.source.path, drafted.text))
        notes = (replace(note, line=card.line) for note, card in zip(deck.notes, drafted.cards, strict=True))
        loaded.documents[-1] = replace(deck, notes=tuple(notes))
    return drafted
