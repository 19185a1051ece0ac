"""A card by itself, as the learner sees it: its formulas, the words around them, and what they declare."""

import re
from dataclasses import replace
from functools import cached_property

from studycli.cards import Card
from studycli.check.passages import Mention, Passages
from studycli.check.scope import Scope, read_facts
from studycli.latex.atoms import span_of
from studycli.latex.printer import to_latex
from studycli.latex.tokens import LatexError, Macro, expand, tokenise
from studycli.latex.tree import Node, Op, make
from studycli.maths.context import Context
from studycli.notes.library import Library
from studycli.notes.scan import Region, scan
from studycli.source import Source, Span

BLANK = r"\boxed{?}"
_MATRICES = re.compile("matri[xc]|linear ?algebra", re.IGNORECASE)


class Sheet:
    def __init__(self, card: Card, front: str, back: str, macros: dict[str, Macro]) -> None:
        self.card, self.front = card, _expanded(front, macros)
        self.text = f"{self.front}\n\n{_expanded(back, macros)}"
        self.back_start = len(self.front) + 2
        document = Library().add(Source(card.file, ""))
        self.passages = Passages(replace(document, source=Source(card.file, self.text), scan=scan(self.text)))
        mentions = self.passages.mentions
        self.asked = [mention for mention in mentions if mention.region.span.start < self.back_start]
        self.answered = mentions[len(self.asked) :]

    @property
    def back(self) -> str:
        return self.text[self.back_start :]

    @cached_property
    def question(self) -> tuple[Node, ...]:
        return formulas(self.asked)

    def context(self, shown: list[Mention], trees: list[Node]) -> Context:
        """The whole card's shapes and ranges, but only the definitions that the learner is shown."""
        scope = Scope(self.passages)
        last = self.passages.mentions[-1:]
        for mention in self.passages.mentions:
            facts = read_facts(mention)
            # A card is read as one breath, however many sentences it has.
            facts = replace(facts, mention=last[0], inequalities=[])
            if mention not in shown:
                facts = replace(facts, definitions=[], declared=[pair for pair in facts.declared if pair[1].rank])
            scope.add(facts)
        found = scope.context(last[0], trees) if last else Context()
        setting = " ".join((self.text, self.card.deck, self.card.section or ""))
        return replace(found, conditions=(), speaks_of_matrices=bool(_MATRICES.search(setting)))

    def latex(self, mention: Mention, first: int, last: int | None = None) -> str:
        """Some sides of a statement, in LaTeX that stands by itself."""
        rows = mention.statement.sides[first : (first if last is None else last) + 1]
        written = self.written(span_of(tuple(atom for row in rows for atom in row)))
        tree = mention.trees[first]
        return to_latex(tree) if tree and len(rows) == 1 and "/" not in written else written

    def written(self, span: Span) -> str:
        """Braces that only group may open outside a span and close within it."""
        text, depth, lowest = re.sub(r"(?<!\\)&(?=\s*[=<>\\])", "", span.of(self.text)), 0, 0
        text = span.of(self.text) if r"\begin" in text else text
        for brace in re.findall(r"\\.|[{}]", text):
            depth += (brace == "{") - (brace == "}")
            lowest = min(lowest, depth)
        return "{" * -lowest + " ".join(text.split()) + "}" * (depth - lowest)


def formulas(mentions: list[Mention]) -> tuple[Node, ...]:
    """Each statement as one tree, or else those of its sides that can be read."""
    found: list[Node] = []
    for mention in mentions:
        sides = list(filter(None, mention.trees))
        is_whole = len(sides) == len(mention.trees) > 1
        found += [make(Op.RELATION, *sides, text=mention.signs)] if is_whole else sides
    return tuple(found)


def _expanded(markdown: str, macros: dict[str, Macro]) -> str:
    scanned = scan(markdown)

    def without_macros(region: Region) -> str:
        written = region.span.of(markdown)
        try:
            tokens = tokenise(latex := region.inner.of(markdown)) if region.is_maths and macros else []
            expanded = expand(tokens, dict(macros))
        except LatexError:
            return written
        if expanded is tokens:
            return written
        return written.replace(latex, "".join(t.text + " " * t.text[1:].isalpha() for t in expanded).strip())

    return scanned.replace(without_macros, markdown)
