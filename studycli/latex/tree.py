"""The parsed tree of a formula, and the walks that it shares with the resolved one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import ClassVar, Self, TypeVar, final

from studycli.latex.tags import Tag
from studycli.source import Span

NOWHERE = Span(0, 0)


class Op(Tag):
    """Each comment gives a node's `args`, then its `text`."""

    NUMBER: "Op"  # none; the digits
    SYMBOL: "Op"  # none; the letter in its font, with accents
    INFINITY: "Op"
    DOTS: "Op"
    EMPTY: "Op"  # stands for a missing bound or condition, or for the colon of a slice
    SUBSCRIPT: "Op"  # base, indices...
    PRIME: "Op"  # base; the primes
    BRACKET: "Op"  # items...; the brackets with the separators between them
    LIST: "Op"  # items...
    RELATION: "Op"  # sides...; the signs
    ALL: "Op"  # conditions...
    ANY: "Op"  # conditions...
    NOT: "Op"  # condition
    JOINED: "Op"  # sets or propositions...; the signs between them, such as "∪∩"
    QUANTIFIED: "Op"  # variable, range, body; "∀", "∃", "⋃" or "⋂"
    OVERLINE: "Op"  # more than one symbol under a bar
    EITHER_SIGN: "Op"  # term; "±" or "∓"
    MEASURE: "Op"  # number; its unit
    FIELD: "Op"  # operand, or none for a lone ∇; "div" or "curl"
    ADD: "Op"  # terms...
    NEGATE: "Op"
    PRODUCT: "Op"  # factors side by side
    DOT: "Op"  # factors with a dot between
    CROSS: "Op"
    HADAMARD: "Op"
    KRONECKER: "Op"
    COMPOSE: "Op"
    DIVIDE: "Op"
    MODULO: "Op"
    POWER: "Op"
    ROOT: "Op"  # radicand, and any degree
    FACTORIAL: "Op"  # operand; "!" or "!!"
    BINOMIAL: "Op"
    UNIT: "Op"  # operand; "%" or "°"
    FUNCTION: "Op"  # arguments...; the name of a standard function
    TRANSPOSE: "Op"  # operand; "T" if it is written as a power could be
    BARS: "Op"  # absolute value, determinant or length
    NORM: "Op"  # operand; "1", "2", "F", "∞", or "" if it does not say
    INNER: "Op"
    MATRIX: "Op"  # rows, each a LIST
    CASES: "Op"  # value, condition, value, condition...
    SUM: "Op"  # index, lower, upper, condition, body
    BIG_PRODUCT: "Op"  # as SUM
    INTEGRAL: "Op"  # variable, lower, upper, body
    DERIVATIVE: "Op"  # variable, order, body; "d", "∂" or "∇"
    LIMIT: "Op"  # variable, target, body; "+", "-" or ""
    EVALUATED: "Op"  # variable, lower, upper, body: the bar of F(x)|_a^b
    OPTIMUM: "Op"  # LIST of variables, LIST of constraints, body; "min", "argmax"...


# The operators that run over an index, by the sign or the word that writes each. Their arguments are those of SUM.
BIG_OPERATORS = {"∑": Op.SUM, "∏": Op.BIG_PRODUCT}
BIG = tuple(BIG_OPERATORS.values())
# Those that add their terms up, so that a factor may be taken out of them.
ADDITIVE = tuple(op for op in BIG if op is not Op.BIG_PRODUCT)
# Operators whose first argument is a variable that they bind in their last.
BINDERS = (*BIG, Op.INTEGRAL, Op.LIMIT, Op.EVALUATED)
CALCULUS = (Op.DERIVATIVE, Op.INTEGRAL, Op.LIMIT, Op.EVALUATED)
PRODUCTS = (Op.PRODUCT, Op.DOT, Op.CROSS)
# A side with one of these does not say what number a name stands for.
NOT_NUMERIC = (Op.NOT, Op.JOINED, Op.QUANTIFIED, Op.OVERLINE, Op.EITHER_SIGN, Op.FIELD)


class Tree:
    """An operator and its arguments. None is changed once made: `frozen` would make it four times slower to build."""

    __slots__ = ()
    binders: ClassVar[tuple[Op, ...]] = BINDERS
    op: Op
    args: tuple[Self, ...]
    text: str
    span: Span

    def with_args(self, *args: Self) -> Self:
        raise NotImplementedError

    def walk(self) -> list[Self]:
        """Itself and all below it, in the order in which they are written."""
        nodes = [self]
        for arg in self.args:
            nodes += arg.walk() if arg.args else (arg,)
        return nodes

    def has(self, *ops: Op) -> bool:
        queue = [self]
        for node in queue:
            if node.op in ops:
                return True
            queue += node.args
        return False

    @property
    def size(self) -> int:
        return len(self.walk())

    def is_deeper_than(self, limit: int) -> bool:
        level: Sequence[Tree] = self.args
        for _ in range(limit):
            level = [arg for node in level for arg in node.args]
            if not level:
                return False
        return True


AnyTree = TypeVar("AnyTree", bound=Tree)


@final
@dataclass(slots=True, unsafe_hash=True)
class Node(Tree):
    """A formula as it is written. In it `f(x)` is still a product, and `x_1` a subscript."""

    op: Op
    args: tuple["Node", ...] = ()
    text: str = ""
    span: Span = field(default=NOWHERE, compare=False)

    def with_args(self, *args: "Node") -> "Node":
        return Node(self.op, args, self.text, self.span)

    def at(self, span: Span) -> "Node":
        return Node(self.op, self.args, self.text, span)

    @property
    def bare(self) -> "Node":
        """What is inside any plain brackets."""
        node = self
        while node.op is Op.BRACKET and node.text in ("()", "[]"):
            node = node.args[0]
        return node

    def __repr__(self) -> str:
        if self.op in (Op.NUMBER, Op.SYMBOL):
            return self.text
        return f"{self.op}{f'[{self.text}]' if self.text else ''}({', '.join(map(repr, self.args))})"


EMPTY = Node(Op.EMPTY)


def make(op: Op, *args: Node, text: str = "", span: Span = NOWHERE) -> Node:
    """A node that spans its arguments too."""
    start, end = span
    for arg in args:
        first, last = arg.span
        if last:
            start, end = first if first < start or not end else start, last if last > end else end
    return Node(op, args, text, Span(start, end))


def sum_of(terms: list[Node]) -> Node:
    return terms[0] if len(terms) == 1 else make(Op.ADD, *terms)


def product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else make(Op.PRODUCT, *factors)


@lru_cache(maxsize=256)
def number(value: int) -> Node:
    return Node(Op.NUMBER, text=str(value)) if value >= 0 else Node(Op.NEGATE, (number(-value),))


def whole_number(node: Tree) -> int | None:
    if node.op is Op.NEGATE:
        value = whole_number(node.args[0])
        return None if value is None else -value
    return int(node.text) if node.op is Op.NUMBER and node.text.isdigit() and len(node.text) < 100 else None


def items(node: AnyTree) -> tuple[AnyTree, ...]:
    return node.args if node.op is Op.LIST else (node,)


def substitute(node: AnyTree, old: AnyTree, new: AnyTree) -> AnyTree:
    if node == old:
        return new
    return node.with_args(*(substitute(arg, old, new) for arg in node.args)) if node.args else node


def has_free(node: AnyTree, variable: AnyTree) -> bool:
    """Whether a variable occurs free."""
    if node == variable:
        return True
    is_antiderivative = node.op is Op.INTEGRAL and node.args[1].op is Op.EMPTY
    if node.op in node.binders and node.args[0] == variable and not is_antiderivative:
        return any(has_free(bound, variable) for bound in node.args[1 : min(3, len(node.args) - 1)])
    return any(has_free(arg, variable) for arg in node.args)
