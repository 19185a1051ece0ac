"""One side of a statement, and two of them set against each other."""

from dataclasses import dataclass

from studycli.check.passages import Mention
from studycli.latex.atoms import span_of
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node
from studycli.source import Span


@dataclass(frozen=True, slots=True)
class Side:
    mention: Mention
    index: int

    @property
    def tree(self) -> Node | LatexError:
        return self.mention.parsed[self.index].tree

    @property
    def span(self) -> Span:
        row = self.mention.statement.sides[self.index]
        return span_of(row) if row else self.mention.statement.span

    def read(self, reading: Reading) -> Node:
        return self.mention.read(self.index, reading)


@dataclass(frozen=True, slots=True)
class Posed:
    """A link, and where it stands in its chain."""

    left: Side
    sign: str
    right: Side
    is_first: bool
    is_last: bool
