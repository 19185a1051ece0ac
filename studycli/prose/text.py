"""Read a document as a run of sentences."""

import re
import sys
from bisect import bisect_left, bisect_right
from functools import cached_property

from studycli.deck import Card
from studycli.latex.atoms import AtomKind, every_atom, spelling, unreadable
from studycli.latex.chains import Chain, Words, chains_of
from studycli.latex.expansion import definitions_in
from studycli.latex.layout import lay_out
from studycli.latex.macros import macros_in
from studycli.latex.tokens import LatexError
from studycli.notes.document import Document
from studycli.notes.regions import Region, RegionKind
from studycli.notes.scan import scan
from studycli.prose.cues import pattern, unspaced_word, words
from studycli.prose.sentences import Sentence, Statement
from studycli.source import Span

# In words and statements. Each statement looks over its sentence, so a longer one is cut in two.
MAX_SENTENCE = 300
_PROSE = re.compile(
    r"""(?P<skip>\]\([^()\s]*\)|\b(?:i\.e|e\.g|cf|eq|etc|vs|resp|w\.r\.t)\.|\\eqref\{[^}]*\})
      | (?P<item>\n[ \t]*(?:[-*+•]|\d+[.)])[ \t])
      | (?P<heading>(?:\n|\A)[ \t]*\#{1,6}[ \t].*)
      | (?P<paragraph>\n[ \t]*(?=\n))
      | (?P<cell>(?:(?<=[ $])|^)\|(?=[ $\n]|\Z))
      | (?P<unspaced>[\u3400-\u9fff]+)
      | (?P<word>s\.t\.|i\.i\.d\.?|r\.v\.s?|[^\W_\u3400-\u9fff]+(?:[-'’][^\W_]+)*|[,:;%，：；、])
      | (?P<end>[.!?](?=[\s*_)"”]|\Z)|[。．？！])""",
    re.VERBOSE | re.MULTILINE,
)
_UNSPACED_WORD = unspaced_word()
_HOMOGRAPHS, _ENGLISH, _NOT_ENGLISH = words("homographs"), pattern("english", re.IGNORECASE), pattern("not_english")
_NARROW_MARKS = str.maketrans("，：；、", ",:;,")


def is_english(text: str) -> bool:
    return len(_ENGLISH.findall(text)) > len(_NOT_ENGLISH.findall(text))


class Prose:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.statements: list[Statement] = []
        self.sentences = [Sentence(0)]
        # Formulas that would not typeset.
        self.faults: list[tuple[Region, LatexError]] = []
        self._definitions = list(document.definitions[::-1])
        text = document.scan.text
        self.macros = macros_in(document.macros)
        self._primed_names: set[str] = set()
        self._ends_paragraph = False
        self._is_english = is_english(text)
        # A note's claims go to the first of its cards.
        self._cards = [note.cards[0] for note in document.notes]
        self._card_starts = [card.span.start for card in self._cards]
        self._boundaries = sorted((edge for card in self._cards for edge in card.span), reverse=True)
        position = document.body_start
        for region in document.scan.regions:
            self._prose(position, region.span.start)
            if region.is_maths:
                self._formula(region)
            position = region.span.end
        self._prose(position, len(text))

    def card_at(self, offset: int) -> Card | None:
        cards, index = self._cards, bisect_right(self._card_starts, offset) - 1
        return cards[index] if index >= 0 and cards[index].span.holds(offset) else None

    def _new_sentence(self, lead: Sentence | None = None) -> None:
        paragraph, self._ends_paragraph = self.sentences[-1].paragraph + self._ends_paragraph, False
        if self.sentences[-1].items:
            self.sentences.append(
                Sentence(len(self.sentences), previous=self.sentences[-1], heading=self.sentences[-1].heading)
            )
            self.sentences[-2].following = self.sentences[-1]
        self.sentences[-1].lead, self.sentences[-1].paragraph = lead, paragraph

    def _sentence_with_room(self) -> Sentence:
        full = self.sentences[-1]
        if len(full.items) >= MAX_SENTENCE:
            self._new_sentence(full.lead)
            self.sentences[-1].card = full.card
        return self.sentences[-1]

    def _reach(self, offset: int) -> None:
        """No sentence runs into or out of a card."""
        while self._boundaries and self._boundaries[-1] <= offset:
            self._boundaries.pop()
            self._new_sentence()
        self.sentences[-1].card = self.card_at(offset) if self.document.cards else None

    def _prose(self, start: int, end: int) -> None:
        for token in _PROSE.finditer(self.document.scan.text, start, end):
            self._reach(token.start())
            self._word(token.lastgroup or "", token[0])

    def _word(self, kind: str, text: str) -> None:
        current = self._sentence_with_room()
        if kind == "word":
            # A sentence runs on through a displayed formula, unless a capital starts another.
            after_display = (
                current.items
                and isinstance(last := current.items[-1], Statement)
                and last.region.kind is RegionKind.DISPLAY
            )
            if (self._ends_paragraph and not after_display) or (after_display and text[0].isupper()):
                self._new_sentence()
            self._ends_paragraph = False
            word = text.lower().translate(_NARROW_MARKS)
            # Cues are in lower case, so "sea" and "SI" are then none.
            is_no_cue = word in _HOMOGRAPHS and (self._is_english or text.isupper())
            self.sentences[-1].items.append(sys.intern(word.upper() if is_no_cue else word))
        elif kind == "unspaced":
            for word in _UNSPACED_WORD.findall(text):
                self._word("word", word)
        elif kind == "cell":
            # The next cell of a table is seldom about the same thing.
            self._new_sentence()
            self.sentences[-1].paragraph += 2
        elif kind == "end":
            current.items += ["?"] if text in "?？" else []
            self._new_sentence(current.lead)
        elif kind == "item":
            self._new_sentence(current if current.items[-1:] == [":"] else current.lead)
        elif kind == "heading":
            self._new_sentence()
            self.sentences[-1].items += re.findall(r"[^\W_]+", text.lower())
            self.sentences[-1].heading = self.sentences[-1].text
            self._new_sentence()
        elif kind == "paragraph":
            self._ends_paragraph = True

    def _formula(self, region: Region) -> None:
        self._reach(region.span.start)
        current = self.sentences[-1]
        if self._ends_paragraph and current.items and isinstance(current.items[-1], Statement):
            self._new_sentence(current.lead)
        self._ends_paragraph = False
        while self._definitions and self._definitions[-1][0] <= region.span.start:
            self.macros.update(definitions_in(self._definitions.pop()[1]))
        try:
            row = lay_out(region.inner.of(self.document.scan.text), region.inner.start, self.macros)
            pieces = chains_of(row)
        except LatexError as error:
            self.faults.append((region, error))
            return
        if unknown := next((atom for atom in every_atom(row) if atom.kind is AtomKind.UNKNOWN), None):
            self.faults.append((region, unreadable(unknown)))
        for piece in pieces:
            if isinstance(piece, Words):
                for token in _PROSE.finditer(piece.text.lower() + " "):
                    self._word(token.lastgroup or "", token[0])
            else:
                self._add_statement(piece, region)

    def _add_statement(self, chain: Chain, region: Region) -> None:
        sentence, start = self._sentence_with_room(), chain.span.start
        section = bisect_right(self.document.sections, start, key=lambda marker: marker.start)
        line = self.document.source.line_at(start)
        statement = Statement(
            chain,
            sentence,
            len(sentence.items),
            len(self.statements),
            region,
            section,
            self.card_at(start),
            line,
            self._primed_names,
        )
        if len(first := chain.sides[0]) == 1 and not chain.relations and spelling(first[0].sup) == "′":
            self._primed_names.add(first[0].text)
        sentence.items.append(statement)
        self.statements.append(statement)

    def is_struck_out(self, statement: Statement) -> bool:
        line = self.document.source.row_at(statement.region.span.start)
        return self.document.scan.masked.count("~~", line.start, statement.region.span.start) % 2 == 1

    def quote(self, span: Span) -> str:
        """The text of a span, on one line."""
        return " ".join(span.of(self.document.scan.text).split())

    def text_between(self, first: Statement, second: Statement) -> str:
        """The prose between two formulas."""
        return Span(first.region.span.end, second.region.span.start).of(self.document.scan.masked)

    @cached_property
    def _starts(self) -> list[int]:
        return [statement.chain.span.start for statement in self.statements]

    def count_before(self, offset: int) -> int:
        return bisect_left(self._starts, offset)

    def statements_in(self, span: Span, last: int | None = None) -> list[Statement]:
        """The statements that start in a span, or the `last` so many of them."""
        start, end = map(self.count_before, span)
        return self.statements[max(start, end - (last or end)) : end]

    def neighbours(self, offset: int) -> list[Statement]:
        """The statements of the card at a place, or else of the sentence."""
        if card := self.card_at(offset):
            return self.statements_in(card.span)
        last = self.count_before(offset + 1) - 1
        return list(self.statements[last].sentence.statements) if last >= 0 else []

    def question_of(self, card: Card) -> list[Statement]:
        """The statements on a card's front. A cloze has none apart from its answer."""
        statements = [] if card.cloze else self.statements_in(card.span)
        formulas = list(dict.fromkeys(each.region for each in statements))
        asked = formulas[: sum(region.is_maths for region in scan(card.front).regions)] if formulas else []
        return [each for each in statements if each.region in asked]

    def main_statements(self, card: Card) -> list[Statement]:
        """Those of its question and its answer, without those of a remark that follows."""
        return self.statements_in(Span(card.span.start, card.span.end - len(card.remark)))

    def is_in_question(self, statement: Statement) -> bool:
        return statement.card is not None and statement in self.question_of(statement.card)
