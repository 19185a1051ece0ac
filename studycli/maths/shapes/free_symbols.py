"""The symbols of a formula that a world must supply: single ones, indexed families and open functions."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from studycli.latex.tree import PRODUCTS, Node, Op
from studycli.maths.context import UNDECLARED, Context, Declaration, Rank, Trait
from studycli.maths.conventions import EITHER_SIGN
from studycli.maths.names import is_bold, key_for, letter, wholes
from studycli.maths.terms import ZERO, Symbol, SymbolKind, Term, TermOp, variable

_WHOLE = {Trait.INTEGER, Trait.PRIME, Trait.EVEN, Trait.ODD}
_SIGN = Declaration(Rank.SCALAR, values=(1, -1))
_ANY_INDEX = variable(Symbol("i", kind=SymbolKind.BOUND))
# If one of these is a number, so are its arguments. If one of the second is whole, its arguments are taken to be.
_OF_NUMBERS = (Op.ADD, Op.NEGATE, Op.RELATION, Op.ALL, TermOp.MEMBER, TermOp.SET, TermOp.RANDOM)
_OF_WHOLE_NUMBERS = (*_OF_NUMBERS, *PRODUCTS, Op.DIVIDE, Op.POWER, Op.FUNCTION)


@dataclass(eq=False)
class FreeSymbol:
    """A free symbol, with what its declaration and its uses show of it."""

    key: Symbol
    # What its values are drawn under, which x_1 shares with the family x_i.
    symbol: Symbol
    # How many indices it is written with.
    arity: int
    declared: Declaration
    sizes: tuple[Term, ...] = ()
    is_integer: bool = False
    is_index: bool = False
    # A bound of a sum, or the order of a derivative: it is kept small, since the work grows with it.
    is_count: bool = False
    # Used where only a number can stand: an exponent, a denominator, a bound.
    is_number: bool = False
    is_limit: bool = False
    # x_0 is never an entry of x.
    has_index_zero: bool = False

    def __post_init__(self) -> None:
        self.name, self.is_function = self.symbol.name, self.symbol.is_function

    @property
    def family(self) -> Symbol:
        return self.symbol._replace(separators="") if self.is_function else self.symbol._replace(arity=self.arity)

    @property
    def may_be_entry(self) -> bool:
        """Whether it may be an entry though it is bold, as some authors write 𝐀_ij."""
        return self.arity == 2 and self.declared.rank is None


class FreeSymbols:
    def __init__(self, parts: Sequence[Term], context: Context, resolve: Callable[[Node], Term]) -> None:
        """`parts` are all those of the formula. A symbol is added when it is first asked for."""
        self._context, self._resolve = context, resolve
        self.by_key: dict[Symbol, FreeSymbol] = {}
        # The term is kept so that its id stays its own.
        self._by_term: dict[int, tuple[Term, FreeSymbol]] = {}
        keys = (key_for(part.variable.name, part.args) for part in parts if part.args and part.op is TermOp.VARIABLE)
        self._families = {key for key in keys if key.is_family}

    def fork(self, resolve: Callable[[Node], Term]) -> "FreeSymbols":
        """The same symbols, to which others can be added apart."""
        other = FreeSymbols((), self._context, resolve)
        other.by_key, other._families = dict(self.by_key), self._families
        return other

    def __iter__(self) -> Iterator[FreeSymbol]:
        return iter(list(self.by_key.values()))

    def of(self, term: Term) -> FreeSymbol:
        if id(term) not in self._by_term:
            self._by_term[id(term)] = term, self._added(term.variable, term.args)
        return self._by_term[id(term)][1]

    def _added(self, symbol: Symbol, indices: tuple[Term, ...]) -> FreeSymbol:
        declarations = self._context.declarations
        if (not indices or symbol.is_function) and symbol in self.by_key:
            return self.by_key[symbol]
        if symbol.is_function:
            declared = declarations.get(symbol.as_declared, UNDECLARED)
            free = FreeSymbol(symbol, symbol, 0, declared if Trait.FUNCTION in declared.traits else UNDECLARED)
        elif not indices:
            declared = _SIGN if symbol.name == EITHER_SIGN else declarations.get(symbol, UNDECLARED)
            free = FreeSymbol(symbol, symbol, 0, declared)
        else:
            own, family = key_for(symbol.name, indices), Symbol(symbol.name, len(indices))
            key = own if family not in self._families or declarations.get(own, UNDECLARED).rank else family
            free = FreeSymbol(key, symbol, len(indices), declarations.get(own) or declarations.get(family, UNDECLARED))
            free.has_index_zero = ZERO in indices and key == own
        if free.key in self.by_key:
            return self.by_key[free.key]
        self.by_key[free.key] = free
        free.is_integer = not _WHOLE.isdisjoint(free.declared.traits)
        free.sizes = tuple(map(self._resolve, free.declared.sizes))
        self.mark(free.sizes, integer=True)
        # A declared array that it is an entry of counts too, even if the formula never shows it whole.
        for name, arity in itertools.product(wholes(free.name), range(free.arity)) if free.arity else ():
            if declarations.get(Symbol(name, arity), UNDECLARED).rank == free.arity - arity:
                self._added(Symbol(name), (_ANY_INDEX,) * arity)
        return free

    def wholes(self, free: FreeSymbol) -> list[FreeSymbol]:
        """The symbols that this one could be an entry of."""
        if not free.arity or free.has_index_zero or free.declared.rank:
            return []
        names, values = wholes(free.name), (other for other in self if other.symbol.kind is SymbolKind.VALUE)
        found = [other for other in values if other.name in names and other.arity < free.arity]
        same_case = [other for other in found if letter(other.name) == letter(free.name) or free.arity == 2]
        return sorted(same_case, key=lambda other: names.index(other.name))

    def mark(self, terms: Iterable[Term], integer: bool, index: bool = False) -> None:
        """Note that some terms are numbers, or whole numbers, or indices."""
        for term in terms:
            if term.op is TermOp.VARIABLE and term.is_free:
                free = self.of(term)
                free.is_integer |= integer
                free.is_index |= index
                free.is_number |= integer or not is_bold(free.name)
            elif term.op in (_OF_WHOLE_NUMBERS if integer else _OF_NUMBERS):
                self.mark(term.args, integer, index)

    def mark_counts(self, terms: Iterable[Term]) -> None:
        for part in (part for term in terms for part in term.walk() if part.is_free):
            self.of(part).is_count = True

    def mark_limits(self, limits: Iterable[Term]) -> None:
        """Note that the T of an integral from 0 to T is a number, though the same letter was a matrix a moment ago."""
        for term in limits:
            if term.op in (Op.ADD, Op.NEGATE, Op.PRODUCT, Op.DIVIDE):
                self.mark_limits(term.args)
            elif term.op is TermOp.VARIABLE and term.is_free and not is_bold(term.variable.name):
                free = self.of(term)
                free.is_limit = True
                if free.declared.rank:
                    free.declared, free.sizes = UNDECLARED, ()


def usual_rank(free: FreeSymbol) -> Rank:
    return Rank.MATRIX if letter(free.name).isupper() else Rank.VECTOR
