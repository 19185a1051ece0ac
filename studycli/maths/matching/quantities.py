"""A quantity is whatever a formula treats as one number: `m`, `v_0`, `ΔG`, `f'(x)`, `P(A | B)`."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from studycli.latex.lenient import PLUS_OR_MINUS
from studycli.latex.notation import NAMED_OPERATORS
from studycli.latex.symbols import unstyled
from studycli.latex.tree import Node, Op
from studycli.maths.names import ARROW

# In a tree over quantities, these start the text of a call and that of a running index.
CALL, RUNNING = "call", "#"
# An integral with its differential, which is a quantity so that ∫F dt is not ∫F dx.
MEASURED = "measured"
CONSTANT_KEYS = ("π!", "e!", PLUS_OR_MINUS)
_INDEX = re.compile(r"([a-zℓL]?)([+-]\d|\d)?")
FAMILY = "_•"
_SAME_LETTERS = str.maketrans("ϑℓϖς", "θlπσ")


class Index(NamedTuple):
    """A label such as `n + 1`. That of `x_2` has no letter."""

    letter: str
    offset: int


@dataclass(frozen=True)
class Quantity:
    # The letter or word, with its accents but in no bold face.
    base: str
    labels: tuple[str, ...] = ()
    # How many primes it has, or the order of the derivative that it is.
    order: int = 0
    arguments: tuple["Quantity", ...] = ()
    separators: str = ""
    # The left side of an update such as `x ← x + 1`.
    is_updated: bool = False
    # A prime may also be a mere label.
    is_derivative: bool = field(default=False, compare=False)
    is_bold: bool = field(default=False, compare=False)
    # It is written with a running index, which is not among its labels.
    is_family: bool = False

    @cached_property
    def name(self) -> str:
        return "_".join((self.base, *self.labels))

    @cached_property
    def variable(self) -> str:
        """Its name, with any primes that are not known to be derivatives."""
        return self.name + FAMILY * self.is_family + "′" * self.order * (not self.is_derivative)

    @cached_property
    def key(self) -> str:
        """What tells it from any other."""
        marks = (*self.separators.ljust(len(self.arguments) - 1, ","), "")
        inner = "".join(each.key + mark for each, mark in zip(self.arguments, marks, strict=False))
        return self.name + FAMILY * self.is_family + "′" * self.order + (inner and f"({inner})") + "←" * self.is_updated

    @property
    def words(self) -> str:
        """The words in its name, as in `T_hot`."""
        return " ".join(each for each in (self.base, *self.labels) if re.search(r"[^\W\d_]{3}", each))

    @property
    def shown(self) -> str:
        return self.key.replace(FAMILY, "").removesuffix("←")

    @cached_property
    def index(self) -> Index | None:
        found = next(filter(None, map(_INDEX.fullmatch, self.labels)), None)
        return found and Index(found[1], int(found[2] or 0))

    @property
    def operator(self) -> str | None:
        """Which of the named operators it is an application of."""
        return self.base if self.base in NAMED_OPERATORS and (self.arguments or self.base[1:]) else None


def base_of(symbol: str) -> str:
    """Bold and arrows say only that it is an array, and a calligraphic letter is taken for the plain one."""
    name = unstyled(symbol.strip()).replace(ARROW, "").replace("\u0332", "").translate(_SAME_LETTERS)
    return NAMED_OPERATORS.get(symbol, name)


def spelled(node: Node) -> str:
    """A script as a label: `n+1`, `max`, `s′`."""
    if node.op in (Op.ADD, Op.NEGATE):
        return ("-" if node.op is Op.NEGATE else "") + "+".join(map(spelled, node.args)).replace("+-", "-")
    inner = "".join(map(spelled, node.args))
    own = {Op.INFINITY: "∞", Op.BRACKET: "", Op.SYMBOL: unstyled(node.text.strip())}.get(node.op, node.text)
    return (own + inner if node.op is Op.FUNCTION else inner + own).translate(_SAME_LETTERS)
