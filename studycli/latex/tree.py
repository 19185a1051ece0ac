"""The expression tree. The parser, the evaluator and the slip generator all work on this one type."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from studycli.source import Span

NOWHERE = Span(0, 0)


class Op(StrEnum):
    """Each comment gives a node's `args`, then its `text`."""

    NUMBER = auto()  # none; the digits
    SYMBOL = auto()  # none; the letter in its font, with accents
    INFINITY = auto()
    DOTS = auto()
    EMPTY = auto()  # stands for a missing bound or condition, or for the colon of a slice
    SUBSCRIPT = auto()  # base, indices...
    PRIME = auto()  # base; the primes
    BRACKET = auto()  # items...; the brackets with the separators between them
    LIST = auto()  # items...
    RELATION = auto()  # sides...; the signs
    ADD = auto()  # terms...
    NEGATE = auto()
    PRODUCT = auto()  # factors side by side
    DOT = auto()  # factors with a dot between
    CROSS = auto()
    HADAMARD = auto()
    KRONECKER = auto()
    COMPOSE = auto()
    DIVIDE = auto()
    MODULO = auto()
    POWER = auto()
    ROOT = auto()  # radicand, and any degree
    FACTORIAL = auto()  # operand; "!" or "!!"
    BINOMIAL = auto()
    UNIT = auto()  # operand; "%" or "°"
    FUNCTION = auto()  # arguments...; the name of a standard function
    TRANSPOSE = auto()  # operand; "T" if it is written as a power could be
    BARS = auto()  # absolute value, determinant or length
    NORM = auto()  # operand; "1", "2", "F", "∞", or "" if it does not say
    INNER = auto()
    MATRIX = auto()  # rows, each a LIST
    CASES = auto()  # value, condition, value, condition...
    SUM = auto()  # index, lower, upper, condition, body
    BIG_PRODUCT = auto()  # as SUM
    INTEGRAL = auto()  # variable, lower, upper, body
    DERIVATIVE = auto()  # variable, order, body; "d", "∂" or "∇"
    LIMIT = auto()  # variable, target, body; "+", "-" or ""
    EVALUATED = auto()  # variable, lower, upper, body: the bar of F(x)|_a^b
    OPTIMUM = auto()  # LIST of variables, LIST of constraints, body; "min", "argmax"...
    # Only once names are resolved:
    VARIABLE = auto()  # indices...; the name
    CONSTANT = auto()  # none; "π", "e" or "i"
    CALL = auto()  # arguments...; the name of a function that the notes leave open
    ENTRY = auto()  # array, indices...
    FILLED = auto()  # any size; "I" or "1" for the identity or a vector of ones
    LET = auto()  # variable, value, body


# Never changed once made. It is not `frozen` only because that makes it four times slower to build.
@dataclass(slots=True, unsafe_hash=True)
class Node:
    op: Op
    args: tuple["Node", ...] = ()
    text: str = ""
    span: Span = field(default=NOWHERE, compare=False)

    def with_args(self, *args: "Node") -> "Node":
        return Node(self.op, args, self.text, self.span)

    def at(self, span: Span) -> "Node":
        return Node(self.op, self.args, self.text, span)

    def walk(self) -> Iterator["Node"]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.args)

    def has(self, *ops: Op) -> bool:
        stack = [self]
        while stack:
            node = stack.pop()
            if node.op in ops:
                return True
            stack += node.args
        return False

    @property
    def size(self) -> int:
        return 1 + sum([arg.size for arg in self.args]) if self.args else 1

    def is_deeper_than(self, limit: int) -> bool:
        level: Sequence[Node] = self.args
        for _ in range(limit):
            level = [arg for node in level for arg in node.args]
            if not level:
                return False
        return True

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
# Operators whose first argument is a variable that they bind in their last.
BINDERS = (Op.SUM, Op.BIG_PRODUCT, Op.INTEGRAL, Op.LIMIT, Op.EVALUATED, Op.LET)


def make(op: Op, *args: Node, text: str = "", span: Span = NOWHERE) -> Node:
    """A node that spans its arguments too."""
    for arg in args:
        if arg.span.end:
            span = span.join(arg.span) if span.end else arg.span
    return Node(op, args, text, span)


def product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else make(Op.PRODUCT, *factors)


def number(value: int) -> Node:
    return Node(Op.NUMBER, text=str(value)) if value >= 0 else Node(Op.NEGATE, (number(-value),))


def whole_number(node: Node) -> int | None:
    if node.op is Op.NEGATE:
        value = whole_number(node.args[0])
        return None if value is None else -value
    return int(node.text) if node.op is Op.NUMBER and node.text.isdigit() and len(node.text) < 100 else None


def items(node: Node) -> tuple[Node, ...]:
    return node.args if node.op is Op.LIST else (node,)


def substitute(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    return node.with_args(*(substitute(arg, old, new) for arg in node.args)) if node.args else node


def mentions(node: Node, variable: Node) -> bool:
    """Whether a variable occurs free."""
    if node == variable:
        return True
    is_antiderivative = node.op is Op.INTEGRAL and node.args[1] == EMPTY
    if node.op in BINDERS and node.args[0] == variable and not is_antiderivative:
        return any(mentions(bound, variable) for bound in node.args[1 : min(3, len(node.args) - 1)])
    return any(mentions(arg, variable) for arg in node.args)
