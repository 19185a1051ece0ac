"""What a setting is made of. Each given supplies values for some symbols."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from studycli.latex.symbols import styled
from studycli.latex.tree import Node
from studycli.maths.context import Context, Declaration, Definition, Trait
from studycli.maths.names import ABOVE, Ref, is_bold, plain, wholes
from studycli.maths.terms import Symbol, SymbolKind

OPTIMAL = "*"


def key_of(ref: Ref) -> Symbol:
    """The symbol that holds a name's value. In a setting x_n and x^{(n)} are one family."""
    name = ref.name.replace(ABOVE, "")
    return members_of(name) if ref.key.is_family else Ref(name, ref.indices).key


def members_of(name: str) -> Symbol:
    return Symbol(name, kind=SymbolKind.MEMBERS)


@dataclass(frozen=True, eq=False)
class Given:
    line: int

    @property
    def keys(self) -> tuple[Symbol, ...]:
        return ()


@dataclass(frozen=True, eq=False)
class Sampled(Given):
    target: Ref
    declared: Declaration

    @property
    def is_function(self) -> bool:
        return Trait.FUNCTION in self.declared.traits

    @property
    def is_count(self) -> bool:
        """Whether it is one whole number, on which sizes may depend."""
        return Trait.INTEGER in self.declared.traits and not (self.declared.rank or self.target.key.is_family)

    @property
    def keys(self) -> tuple[Symbol, ...]:
        return (key_of(self.target),)


@dataclass(frozen=True, eq=False)
class Defined(Given):
    definition: Definition

    @property
    def keys(self) -> tuple[Symbol, ...]:
        return (key_of(self.definition.target),)


@dataclass(frozen=True, eq=False)
class Ranged(Given):
    """The values that an index letter runs over."""

    index: str
    first: Node
    last: Node


@dataclass(frozen=True, eq=False)
class Required(Given):
    """A condition. Instances that do not meet it are drawn again."""

    relation: Node


@dataclass(frozen=True, eq=False)
class Solved(Given):
    problem: Node
    # One for each variable of the problem, and for each of its first constraints.
    solution: tuple[Ref, ...]
    multipliers: tuple[Ref, ...]
    value: Ref | None
    # The visible definitions that the problem may use.
    context: Callable[[], Context]

    @property
    def keys(self) -> tuple[Symbol, ...]:
        return tuple(key_of(ref) for ref in (*self.solution, *self.multipliers, self.value) if ref)


class Givens:
    """The givens of one setting. The last given of a name wins."""

    def __init__(self, givens: Sequence[Given]) -> None:
        self.all = givens
        self.providers = {key: given for given in givens for key in given.keys}
        self.ranges = {given.index: given for given in givens if isinstance(given, Ranged)}
        self.definitions = {given.definition: given for given in self.providers.values() if isinstance(given, Defined)}
        self.solved = [given for given in givens if isinstance(given, Solved)]
        self.is_random = any(isinstance(given, Sampled) for given in givens)

    def key(self, ref: Ref) -> Symbol | None:
        """The symbol that holds a name, however it is spelt. A star on what was solved for changes nothing."""
        for key in spellings(ref):
            given = self.providers.get(key)
            is_vectors = key.kind is SymbolKind.MEMBERS and isinstance(given, Sampled) and given.declared.rank
            if given and (ref.indices or not is_vectors):
                return key
        if OPTIMAL in ref.name and (unstarred := self.key(Ref(ref.name.replace(OPTIMAL, ""), ref.indices))):
            return unstarred if isinstance(self.providers[unstarred], Solved) else None
        return None

    def of(self, ref: Ref) -> Given | None:
        key = self.key(ref)
        return self.providers[key] if key else None


def fonts(name: str) -> list[str]:
    """A name as written, then in the other weight: 𝐚 is the vector of the a_n."""
    return [name, plain(name) if is_bold(name) else styled(name[0], "bold") + name[1:]]


def own_keys(ref: Ref) -> list[Symbol]:
    """The symbols that a name may be if it is no part of an array, as w and w_0 are not."""
    return [] if ref.key.is_family else [Ref(font, ref.indices).key for font in fonts(ref.name.replace(ABOVE, ""))]


def spellings(ref: Ref) -> Iterator[Symbol]:
    """The symbols that may hold the value of a name, the likeliest first."""
    name = ref.name.replace(ABOVE, "")
    yield from own_keys(ref)
    if ref.indices:
        yield members_of(name)
        yield from (Symbol(each) for each in wholes(name) if each[0].isupper() == name[0].isupper() or ref.indices[1:])
    yield from map(members_of, fonts(name))
