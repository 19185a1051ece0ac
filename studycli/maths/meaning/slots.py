"""The free symbols of a claim. A slot is one symbol, one indexed family or one open function."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from studycli.latex.tree import EMPTY, Node, Op, number, whole_number
from studycli.maths.context import UNDECLARED, Context, Declaration, Rank, Trait
from studycli.maths.names import Ref, is_bold, letter, wholes


@dataclass(eq=False)
class Slot:
    key: str
    name: str
    arity: int
    declared: Declaration
    sizes: tuple[Node, ...] = ()
    is_function: bool = False
    is_integer: bool = False
    is_index: bool = False
    # A bound of a sum, or the order of a derivative: it is kept small, since the work grows with it.
    is_count: bool = False
    # Used where only a number can stand: an exponent, a denominator, a bound.
    is_number: bool = False
    is_limit: bool = False
    # x_0 is never an entry of x.
    has_index_zero: bool = False

    @property
    def family(self) -> str:
        return self.name + "_#" * self.arity

    @property
    def may_be_entry(self) -> bool:
        """Some authors keep the bold face for entries, as in 𝐀_ij."""
        return self.arity == 2 and self.declared.rank is None


class Slots:
    def __init__(self, nodes: Sequence[Node], context: Context, resolve: Callable[[Node], Node]) -> None:
        """`nodes` are all those of the claim's trees."""
        self._context, self._resolve = context, resolve
        self.by_key: dict[str, Slot] = {}
        # The node is kept so that its id stays its own.
        self._by_node: dict[int, tuple[Node, Slot]] = {}
        keys = (Ref(node.text, node.args).key for node in nodes if node.args and node.op is Op.VARIABLE)
        self._families = {key for key in keys if key.endswith("#")}
        for node in nodes:
            if is_free(node):
                self.of(node)
            if node.args and node.op not in _GIVE_NO_ROLES:
                self._note_roles(node)

    def fork(self, resolve: Callable[[Node], Node]) -> "Slots":
        """The same slots, to which others can be added apart."""
        other = Slots((), self._context, resolve)
        other.by_key, other._families = dict(self.by_key), self._families
        return other

    def __iter__(self) -> Iterator[Slot]:
        return iter(list(self.by_key.values()))

    def of(self, node: Node) -> Slot:
        if id(node) not in self._by_node:
            self._by_node[id(node)] = node, self._slot(node)
        return self._by_node[id(node)][1]

    def _slot(self, node: Node) -> Slot:
        if not node.args and node.text in self.by_key:
            return self.by_key[node.text]
        if node.op is Op.CALL:
            declared = self._context.declarations.get(node.text.partition("(")[0], UNDECLARED)
            declared = declared if Trait.FUNCTION in declared.traits else UNDECLARED
            slot = Slot(node.text, node.text, 0, declared, is_function=True)
        else:
            ref = Ref(node.text, node.args)
            stands_alone = ref.family not in self._families or self._context.declarations.get(ref.key, UNDECLARED).rank
            slot = Slot(ref.key if stands_alone else ref.family, ref.name, len(node.args), self._context.declared(ref))
            slot.has_index_zero = number(0) in node.args and slot.key == ref.key
        if slot.key in self.by_key:
            return self.by_key[slot.key]
        self.by_key[slot.key] = slot
        slot.is_integer = bool(slot.declared.traits & {Trait.INTEGER, Trait.PRIME, Trait.EVEN, Trait.ODD})
        slot.sizes = tuple(map(self._resolve, slot.declared.sizes))
        self._mark(slot.sizes, integer=True)
        for whole in self._declared_wholes(slot):
            self.of(whole)
        return slot

    def _declared_wholes(self, slot: Slot) -> Iterator[Node]:
        """A declared array that a slot is an entry of, even if the claim never shows it whole."""
        for name in wholes(slot.name) if slot.arity else ():
            for arity in range(slot.arity):
                indices = (Node(Op.VARIABLE, text="i#"),) * arity
                if self._context.declared(Ref(name, indices)).rank == slot.arity - arity:
                    yield Node(Op.VARIABLE, indices, name)

    def wholes(self, slot: Slot) -> list[Slot]:
        """The slots that this one could be an entry of."""
        if not slot.arity or slot.has_index_zero or slot.declared.rank:
            return []
        names = wholes(slot.name)
        found = [other for other in self if other.name in names and other.arity < slot.arity]
        same_case = [other for other in found if letter(other.name) == letter(slot.name) or slot.arity == 2]
        return sorted(same_case, key=lambda other: names.index(other.name))

    def _note_roles(self, node: Node) -> None:
        op, args = node.op, node.args
        for limit in args[1:3] if op in (Op.SUM, Op.BIG_PRODUCT) else args[1:2] if op is Op.DERIVATIVE else ():
            for part in filter(is_free, limit.walk()):
                self.of(part).is_count = True
        if op in (Op.VARIABLE, Op.ENTRY):
            self._mark(args[op is Op.ENTRY :], integer=True, index=True)
        elif op in (Op.SUM, Op.BIG_PRODUCT):
            self._mark(args[1:4], integer=True)
        elif op in (Op.FACTORIAL, Op.BINOMIAL, Op.MODULO, Op.FILLED) or node.text in ("gcd", "lcm", "≡"):
            self._mark(args, integer=True)
        elif op is Op.DERIVATIVE:
            self._mark(args[1:2], integer=True)
        elif op is Op.POWER:
            self._mark(args[1:], integer=(whole_number(args[0]) or 0) < 0)
        elif op is Op.INTEGRAL and EMPTY not in args[1:3]:
            self._mark_limits(args[1:3])
        elif op is Op.DIVIDE:
            self._mark(args[1:], integer=False)

    def _mark_limits(self, limits: Iterable[Node]) -> None:
        """The T of an integral from 0 to T is a number, though the same letter was a matrix a moment ago."""
        for node in limits:
            if node.op in (Op.ADD, Op.NEGATE, Op.PRODUCT, Op.DIVIDE):
                self._mark_limits(node.args)
            elif node.op is Op.VARIABLE and is_free(node) and not is_bold(node.text):
                slot = self.of(node)
                slot.is_limit = True
                if slot.declared.rank:
                    slot.declared, slot.sizes = UNDECLARED, ()

    def _mark(self, nodes: Iterable[Node], integer: bool, index: bool = False) -> None:
        for node in nodes:
            if node.op is Op.VARIABLE and is_free(node):
                slot = self.of(node)
                slot.is_integer |= integer
                slot.is_index |= index
                slot.is_number |= integer or not is_bold(slot.name)
            elif node.op in (Op.ADD, Op.NEGATE, Op.LIST, Op.RELATION) or (integer and node.op in _ARITHMETIC):
                self._mark(node.args, integer, index)


_GIVE_NO_ROLES = frozenset((Op.ADD, Op.NEGATE, Op.PRODUCT))
_ARITHMETIC = (Op.PRODUCT, Op.DOT, Op.CROSS, Op.DIVIDE, Op.POWER, Op.FUNCTION)


def is_free(node: Node) -> bool:
    """Bound variables have a # in their name."""
    return node.op is Op.CALL or (node.op is Op.VARIABLE and "#" not in node.text)


def usual_rank(slot: Slot) -> Rank:
    return Rank.MATRIX if letter(slot.name).isupper() else Rank.VECTOR
