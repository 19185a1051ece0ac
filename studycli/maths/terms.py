"""The resolved tree of a formula, in which every name has its meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import ClassVar, NamedTuple, final

from studycli.latex.tags import Tag
from studycli.latex.tree import BINDERS, NOWHERE, Node, Op, Tree
from studycli.source import Span

# The most parts that a term may have, once its definitions are put in.
MAX_NODES = 5000


class SymbolKind(Tag):
    # A number, a vector or a matrix that a world supplies.
    VALUE: "SymbolKind"
    # A function that the notes leave open.
    FUNCTION: "SymbolKind"
    # The variable of a sum, an integral or another binder.
    BOUND: "SymbolKind"
    # All the members of a family that a setting gives, side by side in one array.
    MEMBERS: "SymbolKind"


class Symbol(NamedTuple):
    """What a name stands for. `x_i` and `x_j` are one symbol, a family. `x_1` alone may be a symbol of that name."""

    name: str
    # How many indices a family has.
    arity: int = 0
    kind: SymbolKind = SymbolKind.VALUE
    # Those between a function's arguments: p(x | y) is not p(x, y).
    separators: str = ""
    # How many binders enclose a bound variable's own, so that nothing substituted below can be captured.
    depth: int = 0

    @property
    def is_bound(self) -> bool:
        return self.kind is SymbolKind.BOUND

    @property
    def is_function(self) -> bool:
        return self.kind is SymbolKind.FUNCTION

    @property
    def is_family(self) -> bool:
        return self.arity > 0 and self.kind is SymbolKind.VALUE

    @property
    def as_declared(self) -> "Symbol":
        """The key of its declaration, which is the same whether it is called or bound."""
        return Symbol(self.name, self.arity)


class TermOp(Op):
    """The operators that only a term has. Each comment gives the `args`, then the `text`."""

    VARIABLE: "TermOp"  # indices...
    CALL: "TermOp"  # indices..., arguments...
    CONSTANT: "TermOp"  # none; "π", "e" or "i"
    ENTRY: "TermOp"  # array, indices...
    FILLED: "TermOp"  # any size; "I" or "1" for the identity or a vector of ones
    LET: "TermOp"  # variable, value, body

    MEMBER: "TermOp"  # element, set; "∈"
    SET: "TermOp"  # members...

    RANDOM: "TermOp"  # variable; "event" if it is 0 or 1
    NAMED_RANDOM: "TermOp"  # distribution, indices...; its name
    DISTRIBUTION: "TermOp"  # variable, lower, upper, centre, spread, density; "discrete" or "continuous"
    EXPECTATION: "TermOp"  # body, condition; the name of its measure, if there are several
    OVER_VALUES: "TermOp"  # random variable, body: a sum over the variable's values
    OUTER: "TermOp"  # first, second: the first times the transpose of the second

    CODED: "TermOp"  # set or proposition, premises...
    UNKNOWN_SET: "TermOp"  # indices...; its name, or none for the universe
    PREDICATE: "TermOp"  # arguments...; its name
    INTERVAL: "TermOp"  # ends; its brackets
    OF_SETS: "TermOp"  # sets...; an operation such as "∪", or with no sets the name of a member
    OVER_UNIVERSE: "TermOp"  # variable, body; "∀", "∃", "⋃" or "⋂"
    SET_RELATION: "TermOp"  # two sets, or a member and a set; the sign
    SIZE: "TermOp"  # set

    QUANTITY: "TermOp"  # number; its unit
    TAYLOR: "TermOp"  # variable, centre, place, body; the degree


@final
@dataclass(slots=True, unsafe_hash=True)
class Term(Tree):
    """A formula as it is meant. Definitions are put in, brackets are gone, and `f(x)` is a call or a product."""

    binders: ClassVar[tuple[Op, ...]] = (*BINDERS, TermOp.LET)
    op: Op
    args: tuple["Term", ...] = ()
    text: str = ""
    span: Span = field(default=NOWHERE, compare=False)
    # Of a variable or a call.
    symbol: Symbol | None = None

    def with_args(self, *args: "Term") -> "Term":
        return Term(self.op, args, self.text, self.span, self.symbol)

    def at(self, span: Span) -> "Term":
        return Term(self.op, self.args, self.text, span, self.symbol)

    @property
    def is_free(self) -> bool:
        """Whether it is a variable or a call whose value a world must supply."""
        return self.symbol is not None and self.symbol.kind is not SymbolKind.BOUND

    @property
    def is_bound(self) -> bool:
        return self.symbol is not None and self.symbol.kind is SymbolKind.BOUND

    @property
    def variable(self) -> Symbol:
        """The symbol of a term that is known to have one."""
        if self.symbol is None:
            raise LookupError(f"a {self.op} has no symbol")
        return self.symbol


def variable(symbol: Symbol, *indices: Term) -> Term:
    return Term(TermOp.VARIABLE, indices, symbol=symbol)


def same_operator(node: Node, *args: Term) -> Term:
    """A term with the operator and the place of a parsed node."""
    return Term(node.op, args, node.text, node.span)


def digits_apart(indices: tuple[Term, ...]) -> tuple[Term, ...]:
    """Read the 12 of `a_{12}` as two indices."""
    digits = indices[0].text if len(indices) == 1 and indices[0].op is Op.NUMBER else ""
    is_pair = len(digits) == 2 and digits.isdigit() and "0" not in digits
    return tuple(integer(int(digit)) for digit in digits) if is_pair else indices


def integer(value: int) -> Term:
    return Term(Op.NUMBER, text=str(value)) if value >= 0 else Term(Op.NEGATE, (integer(-value),))


def decimal(value: float) -> Term:
    digits = Term(Op.NUMBER, text=format(Decimal(repr(abs(float(value)))), "f"))
    return digits if value >= 0 else Term(Op.NEGATE, (digits,))


def matrix(rows: Iterable[Iterable[Term]], text: str = "", span: Span = NOWHERE) -> Term:
    return Term(Op.MATRIX, tuple(Term(Op.LIST, tuple(row)) for row in rows), text, span)


def free_in(*terms: Term) -> set[Symbol]:
    return {part.variable for term in terms for part in term.walk() if part.is_free}


ZERO, ONE, NOTHING = integer(0), integer(1), Term(Op.EMPTY)
IMAGINARY_UNIT = Term(TermOp.CONSTANT, text="i")
