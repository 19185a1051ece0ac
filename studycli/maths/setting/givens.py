"""What a setting is made of. Each given supplies values under some keys."""

from collections.abc import Callable
from dataclasses import dataclass

from studycli.latex.tree import Node
from studycli.maths.context import Context, Declaration, Definition, Trait, definition
from studycli.maths.names import ABOVE, Ref, reference, shown

# Ends the key of an indexed family, whose members are kept side by side in one array.
FAMILY = "_•"
OPTIMAL = "*"
# Ends the name of the random function behind one that is only declared. No author can write it.
HIDDEN = "˚"


def key_of(ref: Ref) -> str:
    """In a setting x_n and x^{(n)} are one family, and w_0 is a name of its own."""
    name = ref.name.replace(ABOVE, "")
    return name + FAMILY if is_family(ref) else Ref(name, ref.indices).key


def is_family(ref: Ref) -> bool:
    return ref.key.endswith("#")


def spoken(ref: Ref) -> str:
    return shown(ref.name, ref.indices)


class Rule(Definition):
    """A definition that holds for any arguments, even those that reach its body only through other definitions."""

    def varies_with(self, pattern: Node) -> bool:
        return reference(pattern) is not None


def rule_of(head: Node, body: Node, line: int) -> Rule | None:
    found = definition(head, body)
    return Rule(found.target, found.parameters, found.body, found.separators, f"line {line}") if found else None


@dataclass(frozen=True, eq=False)
class Given:
    line: int

    @property
    def keys(self) -> tuple[str, ...]:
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
        return Trait.INTEGER in self.declared.traits and not (self.declared.rank or is_family(self.target))

    @property
    def keys(self) -> tuple[str, ...]:
        return (key_of(self.target),)


@dataclass(frozen=True, eq=False)
class Defined(Given):
    rule: Rule

    @property
    def keys(self) -> tuple[str, ...]:
        return (key_of(self.rule.target),)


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
    def keys(self) -> tuple[str, ...]:
        return tuple(key_of(ref) for ref in (*self.solution, *self.multipliers, self.value) if ref)
