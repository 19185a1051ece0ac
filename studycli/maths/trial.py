"""One link under one reading, ready to be tested, and what its terms show of it."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

from studycli.latex.notation import ORDERS
from studycli.latex.readings import Reading
from studycli.latex.tree import CALCULUS, Node, Op
from studycli.maths.context import Condition, Context, Trait, head_name
from studycli.maths.errors import Undecided
from studycli.maths.formula import Basis, Formula
from studycli.maths.names import shown
from studycli.maths.normal_form import canonical, ordered
from studycli.maths.numbers.budget import Budget
from studycli.maths.numbers.decimals import rounded_literals
from studycli.maths.resolve.antiderivatives import antiderivative_variable, differentiated
from studycli.maths.resolve.given_names import GivenNames
from studycli.maths.resolve.resolver import Resolver
from studycli.maths.resolve.table import RESOLVING_RULES
from studycli.maths.terms import IMAGINARY_UNIT, Symbol, Term, TermOp, free_in

NO_ORDER = "complex numbers have no order"
# What resolving and fitting shapes cost, in steps per part.
_PREPARING = 20


@dataclass(frozen=True, slots=True)
class Link:
    """Two parsed sides and the sign between them. It is claimed only where its `premises` hold."""

    left: Node
    sign: str
    right: Node
    modulus: Node | None = None
    premises: tuple[Node, ...] = ()

    @property
    def sides(self) -> tuple[Node, Node]:
        return self.left, self.right

    @property
    def has_rounded_numbers(self) -> bool:
        return any(map(rounded_literals, self.sides))

    def with_side(self, side: int, tree: Node) -> "Link":
        return replace(self, right=tree) if side else replace(self, left=tree)


class Trial(Formula):
    """`written` has the sides as they were resolved. `left` and `right` are what is compared of them."""

    def __init__(
        self,
        link: Link,
        context: Context,
        reading: Reading,
        budget: Budget,
        given: GivenNames | None = None,
        basis: Basis | None = None,
    ) -> None:
        self.link, self.budget = link, budget
        # A set has no value of its own, so it is resolved together with its element.
        sides = [Node(Op.RELATION, link.sides, link.sign)] if link.sign in "∈∉" else link.sides
        super().__init__([*link.premises, *sides], context, reading, given, basis)
        self.definitions, self.guesses = self.basis.definitions, set(self.basis.guesses)
        self._prepared_for = 0 if given else _PREPARING * len(self.parts)
        budget.spend(self._prepared_for)
        self.has_complex_symbols = any(Trait.COMPLEX in free.declared.traits for free in self.model.free_symbols)
        self.is_complex = self.has_complex_symbols or (TermOp.CONSTANT in self.ops and IMAGINARY_UNIT in self.parts)
        if self.is_complex and not self.has_complex_symbols and link.sign in ORDERS:
            raise Undecided(NO_ORDER)
        self.is_numerical = bool(self.ops & {*CALCULUS, Op.INFINITY, TermOp.DISTRIBUTION, TermOp.TAYLOR})
        self.is_closed = not self.model.free_symbols.by_key and not self.model.shapes.sizes_vary
        self.is_closed &= not (context.subject and context.subject.unknowns)

    def _relations(self) -> list[Term]:
        link, count = self.link, len(self.link.premises)
        self.premises, own = self.terms[:count], self.terms[count:]
        self.written = own[0].args if link.sign in "∈∉" else tuple(own)
        self._antiderivative = None if self.given else antiderivative_variable(self.written)
        self.modulus = link.modulus and self.resolver.side(link.modulus)
        self.assumed, self.conditions = self._conditions()
        self.trees = [*self.trees, *(each.relation for each in self.assumed)]
        sides = (*map(self._comparable, self.written), *([self.modulus] if self.modulus else []))
        relation = Term(Op.RELATION, sides, "≡" if self.modulus else link.sign, link.left.span.join(link.right.span))
        self.relation = own[0] if link.sign in "∈∉" else relation
        return [*self.premises, self.relation, *self.conditions]

    @property
    def left(self) -> Term:
        return self.relation.args[0]

    @property
    def right(self) -> Term:
        return self.relation.args[1]

    def _conditions(self) -> tuple[list[Condition], list[Term]]:
        """The conditions around the link that bear on its symbols, directly or through one another."""
        if not self.context.conditions:
            return [], []
        symbols, candidates = free_in(*self.written), []
        for condition in self.context.conditions:
            resolver = Resolver(RESOLVING_RULES, [condition.relation, *self.link.sides], self.context, self.reading)
            resolved = resolver.side(condition.relation)
            self.resolver.used |= resolver.used
            candidates.append((condition, resolved, free_in(resolved)))
        for _ in range(2):
            symbols = symbols.union(*(own for *_, own in candidates if _in_any_font(own) & _in_any_font(symbols)))
        chosen = [(condition, resolved) for condition, resolved, own in candidates if own and own <= symbols]
        return [condition for condition, _ in chosen], [resolved for _, resolved in chosen]

    def _comparable(self, side: Term) -> Term:
        return differentiated(side, self._antiderivative) if self._antiderivative else side

    def again(self, budget: Budget) -> "Trial":
        """The same, to be tested anew."""
        budget.spend(self._prepared_for)
        trial = copy(self)
        trial.budget = budget
        return trial

    def for_edits(self, budget: Budget) -> "Trial":
        """The same, for resolving other sides in. The symbols and ambiguities that they bring leave no trace here."""
        trial = self.again(budget)
        trial.resolver = self.resolver.fork()
        trial.model = replace(self.model, free_symbols=self.model.free_symbols.fork(trial.resolver.side))
        return trial

    @property
    def is_antiderivative(self) -> bool:
        return self._antiderivative is not None

    def resolve(self, side: Node) -> Term:
        return self._comparable(self.resolver.side(side))

    @cached_property
    def symbols(self) -> tuple[frozenset[Symbol], frozenset[Symbol]]:
        """The free symbols of each side. Sizes, and a constant of integration, do not count."""
        sizes = {size.given.symbol for size in self.model.shapes.sizes if size.given}
        return self.model.owners_in(self.left) - sizes, self.model.owners_in(self.right) - sizes

    @property
    def all_symbols(self) -> frozenset[Symbol]:
        return self.symbols[0] | self.symbols[1]

    @property
    def one_sided(self) -> frozenset[Symbol]:
        return self.symbols[0] ^ self.symbols[1]

    @cached_property
    def has_same_calls(self) -> bool:
        """Whether both sides use their open functions alike. Otherwise the step may rest on a property of one."""
        left, right = ({canonical(part) for part in side.walk() if part.op is TermOp.CALL} for side in self.written)
        return left == right

    @cached_property
    def is_rewording(self) -> bool:
        """Whether the sides are the same but for order, signs and like terms."""
        return canonical(self.written[0], self.is_array) == canonical(self.written[1], self.is_array)

    @cached_property
    def is_reordering(self) -> bool:
        """Whether the sides are the same but for order and brackets."""
        return ordered(self.written[0], self.is_array) == ordered(self.written[1], self.is_array)

    @property
    def is_restatement(self) -> bool:
        """Whether one side is a name, and the other only what that is defined as. Any symbol may be an array."""
        forms = {canonical(side, lambda part: part.op is not Op.NUMBER) for side in self.written}
        return any(map(head_name, self.link.sides)) and len(forms) == 1


def _in_any_font(symbols: set[Symbol]) -> set[tuple[str, bool]]:
    return {(shown(symbol.name), symbol.is_function) for symbol in symbols}
