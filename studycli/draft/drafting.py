"""From a document to its deck: gather the rules' proposals, finish them, and keep those that pass the checker."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from studycli.checker.document import check_document
from studycli.checker.findings import Claim, Verdict
from studycli.draft.deck import DraftedCard, write_deck
from studycli.draft.flaws import is_flawed
from studycli.draft.legends import Legends
from studycli.draft.prefixes import prefix
from studycli.draft.proposal import Proposal, Topic
from studycli.draft.reading import english
from studycli.draft.reading.blocks import BlockKind, without_number
from studycli.draft.reading.lecture import Lecture
from studycli.draft.reading.markup import DISPLAY, ELSEWHERE
from studycli.draft.refuted_formulas import tainted_formulas
from studycli.draft.rules import RULES
from studycli.draft.symbols import Symbols
from studycli.notes.document import Document
from studycli.notes.loaded import LoadedNotes
from studycli.references.catalogue import References
from studycli.source import Problem, Source, Span

NOTHING_FOUND = "found no definition, marked statement, named formula or answered question to make a card of"
# In characters of Markdown. No one learns a longer side by heart.
MAX_FRONT = 480
MAX_BACK = 1300


@dataclass(frozen=True)
class Draft:
    # The deck as Markdown, or nothing if there are no cards.
    text: str
    cards: tuple[DraftedCard, ...]
    # Formulas that are wrong or in doubt, each with the reason and any repair.
    left_out: tuple[Problem, ...]
    # Where the notes went past a limit of the checker.
    past_limits: tuple[Problem, ...]

    @property
    def warnings(self) -> list[Problem]:
        return sorted((*self.past_limits, *self.left_out), key=lambda problem: problem.line or 0)


def draft_deck(document: Document) -> Draft:
    # TeX's own markup says what kind of block each is.
    return _Drafting(
        replace(document, scan=document.unblanked, sections=()) if document.unblanked else document
    ).draft()


def replace_with_draft(loaded: LoadedNotes, lecture: Document) -> Draft:
    """Put a lecture's draft, if it has cards, in its place. The cards point at the lecture's own lines."""
    drafted = draft_deck(lecture)
    if drafted.cards:
        loaded.documents.remove(lecture)
        deck = loaded.add(Source(lecture.source.path, drafted.text))
        notes = (replace(note, line=card.line) for note, card in zip(deck.notes, drafted.cards, strict=True))
        loaded.documents[-1] = replace(deck, notes=tuple(notes))
    return drafted


# A verified formula is taken for a step of working, and a refuted one is left out. A reference shows neither.
_NO_REFERENCES = References(has_library=False)


class _Drafting:
    def __init__(self, document: Document) -> None:
        self.document, self.lecture = document, Lecture(document)
        self.markup = self.lecture.markup
        report = check_document(document, references=_NO_REFERENCES)
        claims = report.claims
        self.past_limits = tuple(report.past_limits)
        self.verified = [claim.offsets for claim in claims if claim.verdict is Verdict.VERIFIED]
        refuted = [claim for claim in claims if claim.is_refuted]
        self.tainted = tainted_formulas(self.lecture, refuted)
        self.legends = Legends(self.markup, Symbols(self.lecture, self.tainted))
        self.left_out = [self._problem(claim.line, _refutation(claim)) for claim in refuted]

    def draft(self) -> Draft:
        cards = sorted(self._cards(), key=lambda card: card.line)
        # Cards that pass alone may clash when read together.
        while cards and (failing := self._failing(cards)):
            cards = [card for card in cards if card not in failing]
        left_out = sorted(dict.fromkeys(self.left_out), key=lambda problem: problem.line or 0)
        return Draft(self._text(cards) if cards else "", tuple(cards), tuple(left_out), self.past_limits)

    def _problem(self, line: int, reason: str) -> Problem:
        return Problem(str(self.document.source.path), line, f"left out, since {reason}")

    def _cards(self) -> Iterator[DraftedCard]:
        taken: set[object] = set()
        for proposal in chain.from_iterable(rule(self.lecture) for rule in RULES):
            keys = self._keys(proposal)
            if taken.isdisjoint(keys) and not is_flawed(self.lecture, proposal) and self._is_untainted(proposal):
                card = self._proved(proposal) if proposal.needs_proof else self._explained(proposal)
                if card is None and proposal.is_excerpt:
                    taken.update(key for key in keys if isinstance(key, Span))  # Another question would not mend it.
                if card and _is_fit(card) and taken.isdisjoint(sides := (card.front.lower(), card.back)):
                    taken.update(keys, sides)
                    yield card

    def _explained(self, proposal: Proposal) -> DraftedCard | None:
        explained = self.legends.explained(proposal)
        return self._card(explained) if explained else None

    def _keys(self, proposal: Proposal) -> set[object]:
        """What no two cards may share: a displayed formula, a boxed statement, a question or a subject."""
        shown = self.markup.formulas_in(proposal.answer)
        displays = [each for each in shown if each.is_display or (each.signs and len(each.symbols) > 2)]
        keys: set[object] = {*(each.span for each in displays), *("".join(each.bare.split()) for each in displays[:1])}
        if proposal.sentence.role in (BlockKind.THEOREM, BlockKind.DEFINITION, BlockKind.TITLED):
            keys.add(proposal.sentence.box)
        subject = frozenset(english.content(proposal.subject))
        # The formula in "the $L_1$ norm" is part of the name.
        subject |= {each.spelling for each in self.markup.formulas_in(re.sub(r"\S+$", "", proposal.subject))}
        section = proposal.sentence.section
        keys.add((section, proposal.question))
        if subject:
            # Only a question that names its section can ask about a subject again.
            is_local = proposal.topic is Topic.SECTION or proposal.needs_proof
            keys |= {(section, subject), (section if is_local else None, subject)}
        return keys

    def _card(self, proposal: Proposal) -> DraftedCard:
        answer, sentence = proposal.answer.strip(), proposal.sentence
        sections = (each.title for each in sentence.section.path if each.topic or (each.title and not each.role))
        line = sentence.line
        if re.match(DISPLAY, answer):
            formula = self.markup.formulas[answer[0]]
            start = self.document.scan.text.find(formula.latex.split()[0], *formula.span)
            line = self.document.source.line_at(max(start, formula.span.start))
        front = self.markup.one_line(prefix(self.lecture, proposal) + proposal.question)
        section = self.markup.one_line(without_number(next(sections, "")))
        return DraftedCard(front, self.markup.markdown(answer), section, line)

    def _is_untainted(self, proposal: Proposal) -> bool:
        spans = {formula.span for formula in self.markup.formulas_in(proposal.question + proposal.answer)}
        for formula, cause in self.tainted.items():
            if formula.span in spans:
                if not formula.span.holds(cause.offsets.start):
                    line = self.document.source.line_at(formula.span.start)
                    self.left_out.append(
                        self._problem(line, f"it follows from the refuted formula at line {cause.line}")
                    )
                return False
        return True

    def _proved(self, proposal: Proposal) -> DraftedCard | None:
        """The card, with definitions only if it takes them to verify it."""
        spans = [formula.span for formula in self.markup.formulas_in(proposal.answer)]
        if not any(span.holds(link.start) for span in spans for link in self.verified):
            return None
        cards = map(self._card, self.legends.posed(proposal))
        return next((card for card in cards if self._is_verified_alone(card, proposal.ends_in_notation)), None)

    def _is_verified_alone(self, card: DraftedCard, ends_in_notation: bool) -> bool:
        deck = self._read_back([card]).documents[0]
        answer = deck.source.text.index("\n", deck.source.text.index("[!question]"))
        verdicts = [
            claim.verdict
            for claim in check_document(deck, references=_NO_REFERENCES).claims
            if claim.offsets.start > answer
        ]
        if ends_in_notation and verdicts[-1:] == [Verdict.UNCHECKED]:
            verdicts.pop()
        return Verdict.VERIFIED in verdicts and set(verdicts) <= {Verdict.VERIFIED, Verdict.STATED}

    def _text(self, cards: Sequence[DraftedCard]) -> str:
        path = self.document.source.path
        return write_deck(self.markup.one_line(self.lecture.title) or path.stem, path.name, cards, self.markup.macros)

    def _read_back(self, cards: Sequence[DraftedCard]) -> LoadedNotes:
        loaded = LoadedNotes()
        loaded.add(Source(self.document.source.path, self._text(cards)))
        return loaded

    def _failing(self, cards: Sequence[DraftedCard]) -> set[DraftedCard]:
        """The cards that `cards` or `check` would complain of."""
        loaded = self._read_back(cards)
        deck = loaded.documents[0]
        report = check_document(deck, references=_NO_REFERENCES)
        faults = [(each.line or 0, each.message) for each in (*loaded.warnings, *report.warnings)]
        faults += [(claim.line, _refutation(claim)) for claim in report.claims if claim.is_refuted]
        lines = deck.source.text.split("\n")
        starts = [number for number, line in enumerate(lines, 1) if line.startswith("> [!question]- ")]
        read = [note.line for note in deck.notes]
        faults += [(line, "some of the text is read as card syntax") for line in sorted({*starts} ^ {*read})]
        failing = {cards[max(0, bisect_right(starts, line) - 1)]: reason for line, reason in faults}
        self.left_out += [self._problem(card.line, f"on its card {reason}") for card, reason in failing.items()]
        return set(failing)


def _is_fit(card: DraftedCard) -> bool:
    is_short = len(card.front) <= MAX_FRONT and len(card.back) <= MAX_BACK
    return is_short and not re.search(rf"{ELSEWHERE}|\\(?:eq)?ref\b", card.front + card.back + card.section)


def _refutation(claim: Claim) -> str:
    finding = claim
    return f"it is refuted: {finding.reason}" + (f"; it {finding.repair}" if finding.repair else "")
