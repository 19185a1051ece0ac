"""The ranks and the shapes that were chosen for a formula's free symbols."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from studycli.maths.context import Rank, Subject, Trait
from studycli.maths.shapes.free_symbols import FreeSymbol, FreeSymbols
from studycli.maths.shapes.inference import Shapes
from studycli.maths.terms import Symbol, Term


@dataclass
class Model:
    free_symbols: FreeSymbols
    ranks: Mapping[Symbol, Rank]
    shapes: Shapes
    # Whether a rank had to be changed from what the notation suggests.
    is_guess: bool = False
    subject: Subject | None = None
    # What this reading takes some matrices to be, though they are not declared so.
    traits: dict[Symbol, Trait] = field(default_factory=dict)

    def owner(self, term: Term) -> FreeSymbol:
        """The symbol that holds a variable's value: x, for x_1."""
        free = self.free_symbols.of(term)
        return self.shapes.wholes.get(free.key, free)

    def owners_in(self, term: Term) -> frozenset[Symbol]:
        return frozenset([self.owner(part).key for part in term.walk() if part.is_free])

    @property
    def undeclared_scalars(self) -> list[Symbol]:
        """The symbols that were taken for numbers with nothing to say so."""
        symbols = (free for free in self.free_symbols if not free.is_function and free.declared.rank is None)
        return [free.key for free in symbols if not self.ranks[free.key]]
