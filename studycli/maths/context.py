"""What is known around a claim: definitions, declarations and conditions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import NamedTuple

from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op, Tree, number
from studycli.maths.calls import as_call
from studycli.maths.names import Ref, key_for, letter, plain, ref_of, refs_in
from studycli.maths.premises import Premises
from studycli.maths.terms import Symbol

# A standard deviation is defined through its square.
DEVIATION_LETTERS = "στ"


class Rank(IntEnum):
    SCALAR = 0
    VECTOR = 1
    MATRIX = 2


class Trait(StrEnum):
    INTEGER = "an integer"
    EVEN = "even"
    ODD = "odd"
    PRIME = "prime"
    COMPLEX = "complex"
    SQUARE = "square"
    SYMMETRIC = "symmetric"
    DEFINITE = "positive definite"
    ORTHOGONAL = "orthogonal"
    DIAGONAL = "diagonal"
    UNIT = "of length 1"
    FUNCTION = "a function"


_SQUARE = {Trait.SQUARE, Trait.SYMMETRIC, Trait.DEFINITE, Trait.ORTHOGONAL, Trait.DIAGONAL}


@dataclass(frozen=True)
class Bound:
    value: float
    strict: bool


@dataclass(frozen=True)
class Declaration:
    rank: Rank | None = None
    sizes: tuple[Node, ...] = ()
    traits: frozenset[Trait] = frozenset()
    low: Bound | None = None
    high: Bound | None = None
    values: tuple[float, ...] = ()
    excluded: frozenset[float] = frozenset()

    @property
    def is_square(self) -> bool:
        return not self.traits.isdisjoint(_SQUARE)

    @property
    def is_oblong(self) -> bool:
        return len(set(self.sizes)) > 1

    def over(self, older: "Declaration") -> "Declaration":
        """This declaration, completed from an older one that it does not contradict."""
        if None not in (self.rank, older.rank) and self.rank != older.rank:
            return self
        if (self.is_square and older.is_oblong) or (self.is_oblong and older.is_square):
            return self
        low, high = self.low or older.low, self.high or older.high
        if low and high and low.value >= high.value:
            low, high = self.low, self.high
        return Declaration(
            older.rank if self.rank is None else self.rank,
            self.sizes or older.sizes,
            self.traits | older.traits,
            low,
            high,
            self.values or older.values,
            self.excluded | older.excluded,
        )

    def admits(self, value: float) -> bool:
        above = not self.low or value > self.low.value or (value == self.low.value and not self.low.strict)
        below = not self.high or value < self.high.value or (value == self.high.value and not self.high.strict)
        return above and below and value not in self.excluded

    def describe(self, name: str) -> list[str]:
        """The restrictions, as a report names them."""
        facts = [f"{name} is {trait}" for trait in sorted(self.traits - {Trait.FUNCTION, Trait.SQUARE})]
        if self.values:
            facts.append(f"{name} ∈ {{{', '.join(f'{value:g}' for value in self.values)}}}")
        for bound, signs in ((self.low, "≥>"), (self.high, "≤<")):
            if bound:
                facts.append(f"{name} {signs[bound.strict]} {bound.value:g}")
        return facts + [f"{name} ≠ {value:g}" for value in sorted(self.excluded)]


UNDECLARED = Declaration()
# What a letter may be in place of a real number.
ANY_COMPLEX = Declaration(traits=frozenset([Trait.COMPLEX]))
ANY_VECTOR = Declaration(Rank.VECTOR, (number(3),))
ANY_MATRIX = Declaration(Rank.MATRIX, traits=frozenset([Trait.SQUARE]))


@dataclass(frozen=True, eq=False)
class Definition:
    """`target(parameters) = body`. `parameters` is None if it is not a function."""

    target: Ref
    parameters: tuple[Node, ...] | None
    body: Node
    separators: str = ""
    # None for one that is customary.
    line: int | None = None
    # Whether it holds for any arguments, even those that reach its body only through other definitions.
    is_general: bool = False

    @property
    def origin(self) -> str:
        return f"line {self.line}" if self.line else "convention"

    @cached_property
    def names(self) -> frozenset[str]:
        symbols = (node.text for node in self.body.walk() if node.op is Op.SYMBOL)
        return frozenset(map(plain, (*symbols, *(ref.name for ref in refs_in(self.body)))))

    @cached_property
    def is_recurrence(self) -> bool:
        return any(ref.name == self.target.name for ref in refs_in(self.body))

    @cached_property
    def variables(self) -> tuple[Node, ...]:
        """What it is a function of: its parameters, or the x of `y = x^2`."""
        if self.parameters is not None or self.target.name not in ("y", "u", "v", "f", "g"):
            return self.parameters or ()
        found = [Node(Op.SYMBOL, text=name) for name in ("x", "t") if name in self.names]
        return tuple(found) if len(found) == 1 else ()

    def varies_with(self, pattern: Node) -> bool:
        """Whether a parameter or index stands for any value. In `E[X] = 1/λ`, the X does not."""
        ref = ref_of(pattern)
        return ref is not None and (self.is_general or (plain(ref.name) in self.names and not self.is_recurrence))


def definition(head: Node, body: Node, line: int | None = None, is_general: bool = False) -> Definition | None:
    """Read `head = body` as a definition, if the head is a name or a function of names."""
    if target := ref_of(head):
        return Definition(target, None, body, "", line, is_general)
    is_square = head.op is Op.POWER and head.args[1] == number(2)
    if is_square and (target := ref_of(head.args[0])) and target.name[0] in DEVIATION_LETTERS:
        return Definition(target, None, Node(Op.ROOT, (body,), span=body.span), "", line, is_general)
    if not (call := as_call(head)):
        return None
    target, brackets = call
    if not all(map(ref_of, brackets.args)) or len(set(brackets.args)) < len(brackets.args):
        return None
    return Definition(target, brackets.args, body, brackets.text[1:-1], line, is_general)


def head_name(node: Node) -> Ref | None:
    """The name that a side would define if it stood on the left of a definition."""
    found = definition(node, node)
    return found.target if found else None


@dataclass(frozen=True)
class Condition:
    relation: Node
    # For reports: "line 27", or what is assumed if the notes do not say it.
    origin: str = ""
    line: int | None = None


class Dependence(NamedTuple):
    """How the random variables of a link bear on each other."""

    are_independent: bool = False
    # The one given which they are independent, if they are not so outright.
    given: str = ""
    # The letters of those that have one and the same distribution.
    alike: frozenset[str] = frozenset()
    are_continuous: bool = False


class Subject:
    """A branch of mathematics, such as probability, whose notation is rewritten in operators before it is resolved."""

    @property
    def declarations(self) -> Mapping[Symbol, Declaration]:
        return {}

    @property
    def dependence(self) -> Dependence:
        return Dependence()

    @property
    def has_samples(self) -> bool:
        """Whether it sums over a family of random variables."""
        return False

    @property
    def unknowns(self) -> Sequence[str]:
        """Its unknown sets or propositions, whose every combination is drawn."""
        return ()

    @property
    def running(self) -> frozenset[str]:
        """The names that take every value, whatever value the text gives them."""
        return frozenset()

    @property
    def draws(self) -> int:
        """How many to make, if that is not left to the world."""
        return 0

    @property
    def is_determined(self) -> bool:
        """Whether it leaves nothing open that the text may have settled in words."""
        return False

    def lowered(self, node: Node, reading: Reading) -> Node:
        """Raises `Undecided` if it has no meaning in this subject."""
        return node

    def side(self, node: Node, reading: Reading) -> Node:
        """A whole side, unlike the body of a definition."""
        return self.lowered(node, reading)

    def assumptions(self) -> Iterator[tuple[str, "Subject"]]:
        """What a law may rest on though the text does not say so, each with the subject as it then is."""
        return iter(())

    def is_pointless(self, sides: Sequence[Node], holds: Callable[[Node, Node], bool]) -> bool:
        """Whether its assumption makes a part of a link needless, so that no one would write it so."""
        return False

    def conditions(self) -> Sequence[Node]:
        """The equations that each point must meet."""
        return ()

    def described(self) -> Sequence[str]:
        """What it takes as known, for a report."""
        return ()


@dataclass(frozen=True)
class Context:
    # By name, the nearest first.
    definitions: Mapping[str, Sequence[Definition]] = field(default_factory=dict)
    # By `Ref.key` or `Ref.family`.
    declarations: Mapping[Symbol, Declaration] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    # Ranks that earlier formulas imply, by `Ref.family`.
    ranks_in_use: Mapping[Symbol, Rank] = field(default_factory=dict)
    speaks_of_matrices: bool = False
    # The letters whose whole range the claim's own sentence or card states.
    ranged: frozenset[str] = frozenset()
    # What the words say that `log` is to: "e", "2" or "10".
    log_base: str = ""
    premises: Premises = field(default_factory=Premises)
    subject: Subject | None = None

    def within(self, subject: Subject) -> "Context":
        own = {key: each.over(self.declarations.get(key, UNDECLARED)) for key, each in subject.declarations.items()}
        conditions = tuple(Condition(each, "the text") for each in subject.conditions())
        definitions = {name: each for name, each in self.definitions.items() if name not in subject.running}
        known = replace(self, definitions=definitions, declarations={**self.declarations, **own})
        return replace(known, subject=subject, conditions=conditions)

    def is_ranged(self, symbol: Symbol) -> bool:
        return letter(symbol.name) in self.ranged

    def declared(self, ref: Ref) -> Declaration:
        return self.declared_of(ref.name, ref.indices)

    def declared_of(self, name: str, indices: Sequence[Tree]) -> Declaration:
        if not self.declarations:
            return UNDECLARED
        own = self.declarations.get(key_for(name, indices))
        return own or self.declarations.get(Symbol(name, len(indices)), UNDECLARED)

    def without_definitions(self) -> "Context":
        """The names stay, so that no convention takes the place of the notes' own meaning."""
        return replace(self, definitions=dict.fromkeys(self.definitions, ()))

    def keeping(self, wanted: Callable[[Condition], bool]) -> "Context":
        return replace(self, conditions=tuple(filter(wanted, self.conditions)))

    def assuming(self, *conditions: Condition) -> "Context":
        return replace(self, conditions=(*self.conditions, *conditions))
