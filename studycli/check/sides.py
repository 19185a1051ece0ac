"""One side of a statement, and two of them set against each other."""

from collections.abc import Callable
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
    # What a task in words does to it, such as taking its derivative.
    worked: Callable[[Node], Node] | None = None

    @property
    def tree(self) -> Node | LatexError:
        tree = self.mention.parsed[self.index].tree
        return self.worked(tree) if self.worked and isinstance(tree, Node) else tree

    @property
    def span(self) -> Span:
        row = self.mention.statement.sides[self.index]
        return span_of(row) if row else self.mention.statement.span

    def read(self, reading: Reading) -> Node:
        tree = self.mention.read(self.index, reading)
        return self.worked(tree) if self.worked else tree


@dataclass(frozen=True, slots=True)
class Posed:
    """A link, and where it stands in its chain."""

    left: Side
    sign: str
    right: Side
    is_first: bool
    is_last: bool
