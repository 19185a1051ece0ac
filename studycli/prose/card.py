"""A card by itself, as the learner sees it: its formulas, the words around them, and what they declare."""

import re
from dataclasses import replace
from functools import cached_property

from studycli.deck import Card, Note, NoteKind
from studycli.latex.atoms import span_of
from studycli.latex.expansion import Macro, expand
from studycli.latex.tokens import LatexError, tokenise
from studycli.latex.tree import Node, Op, make
from studycli.latex.typed.answer import printed
from studycli.notes.directives import Marker
from studycli.notes.loaded import LoadedNotes
from studycli.notes.regions import Region
from studycli.notes.scan import scan
from studycli.prose.sentences import Statement
from studycli.prose.text import Prose
from studycli.source import Source, Span

_ITEM = re.compile(r"[ \t]*(?:[-*+•]|\d+[.)])[ \t]+")


class ParsedCard:
    def __init__(self, card: Card, front: str, back: str, macros: dict[str, Macro]) -> None:
        self.card, self.front, self.back = card, _expanded(front, macros), _expanded(back, macros)
        self.text, self.back_start = f"{self.front}\n\n{self.back}", len(self.front) + 2
        # An empty document, so that no mark in the card is read as the start of another.
        document = LoadedNotes().add(Source(card.file, ""))
        self.prose = Prose(replace(document, source=Source(card.file, self.text), scan=scan(self.text)))
        self.asked = [statement for statement in self.prose.statements if statement.region.span.start < self.back_start]
        self.answered = self.prose.statements[len(self.asked) :]

    @cached_property
    def as_checked(self) -> Prose:
        """With its formulas on a card and under its heading, as a check has them."""
        card, span = self.card, Span(0, len(self.text))
        place = card.file, card.line, span, card.deck, card.section, card.tags
        note = Note(*place, NoteKind.BASIC, None, self.front, self.back, card.note)
        sections = (Marker(0, card.section),) if card.section else ()
        return Prose(replace(self.prose.document, notes=(note,), sections=sections))

    @cached_property
    def question(self) -> tuple[Node, ...]:
        return formulas(self.asked)

    def before(self, statement: Statement) -> str:
        """The answer up to a formula, with the formulas in it masked."""
        return self.prose.document.scan.masked[self.back_start : statement.region.span.start]

    def item_start(self, statement: Statement) -> int | None:
        """Where the text of the list item begins, if the formula is in one."""
        item = _ITEM.match(before := self.before(statement), before.rfind("\n") + 1)
        return self.back_start + item.end() if item else None

    def latex(self, statement: Statement, first: int, last: int | None = None) -> str:
        """Some sides of a statement, in LaTeX that stands by itself."""
        rows = statement.chain.sides[first : (first if last is None else last) + 1]
        written = self.written(span_of(tuple(atom for row in rows for atom in row)))
        # The spaces around a slash or a unit say something that the tree does not keep.
        tree = None if len(rows) > 1 or re.search(r"/|\\text|\\mathrm", written) else statement.trees[first]
        return printed(tree) if tree else written

    def written(self, span: Span) -> str:
        """The LaTeX of a span, with the braces that it cuts through completed."""
        text, depth, lowest = span.of(self.text), 0, 0
        if r"\begin" not in text:
            text = re.sub(r"\\\\|(?<!\\)&", " ", text)
        for brace in re.findall(r"\\.|[{}]", text):
            depth += (brace == "{") - (brace == "}")
            lowest = min(lowest, depth)
        return "{" * -lowest + " ".join(text.split()) + "}" * (depth - lowest)


def formulas(statements: list[Statement]) -> tuple[Node, ...]:
    """Each statement as one tree, or else those of its sides that can be read."""
    found: list[Node] = []
    for statement in statements:
        sides = list(filter(None, statement.trees))
        is_whole = len(sides) == len(statement.trees) > 1
        found += [make(Op.RELATION, *sides, text=statement.signs)] if is_whole else sides
    return tuple(found)


def _expanded(markdown: str, macros: dict[str, Macro]) -> str:
    """A side without the author's macros, so that an exercise can be shown and graded apart from its file."""

    def expanded(region: Region) -> str:
        written, latex = region.span.of(markdown), region.inner.of(markdown)
        try:
            tokens = expand(tokenise(latex), dict(macros)) if region.is_maths else []
        except LatexError:
            return written
        spelled = "".join(token.text + " " * token.text[1:].isalpha() for token in tokens).strip()
        return written.replace(latex, spelled) if spelled and any(name in latex for name in macros) else written

    return scan(markdown).replace(expanded, markdown) if macros else markdown
