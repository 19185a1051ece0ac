"""Parsed trees made ready to be evaluated: resolved under one reading, with shapes that fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from studycli.latex.readings import Reading
from studycli.latex.tree import PRODUCTS, Node, Op
from studycli.maths.context import Context, Definition
from studycli.maths.errors import Undecided
from studycli.maths.givens import Given, Solved
from studycli.maths.names import shown
from studycli.maths.operators.logic import OBJECTIVE
from studycli.maths.ranks import RankHints, build_model, collect_free_symbols
from studycli.maths.resolve.given_names import GivenNames
from studycli.maths.resolve.resolver import Resolver
from studycli.maths.resolve.table import RESOLVING_RULES
from studycli.maths.resolve.usage import implied_ranks
from studycli.maths.shapes.model import Model
from studycli.maths.terms import Term, TermOp

_NOTHING_KNOWN = Context()
# With only these and no index, numbers make numbers.
_PLAIN = {Op.NUMBER, TermOp.VARIABLE, TermOp.CONSTANT, Op.ADD, Op.NEGATE, *PRODUCTS, Op.DIVIDE, Op.POWER, Op.ROOT}
_PLAIN |= {Op.RELATION, Op.FUNCTION, Op.FACTORIAL, Op.BINOMIAL}


@dataclass
class Basis:
    """What a formula has been found to rest on. It is known even if the formula then has no meaning."""

    definitions: list[Definition] = field(default_factory=list)
    # Guesses that are good enough to verify on, but not to refute on.
    guesses: list[str] = field(default_factory=list)
    givens: dict[Given, None] = field(default_factory=dict)
    # In a setting: whether any symbol is sampled though no given says so, and those that the text does not describe.
    draws_values: bool = False
    unknown: list[str] = field(default_factory=list)

    @property
    def is_solved(self) -> bool:
        return any(isinstance(given, Solved) for given in self.givens)


class Formula:
    """Raises `Undecided` or `Clash` if the trees have no meaning under this reading."""

    def __init__(
        self,
        trees: Sequence[Node],
        context: Context = _NOTHING_KNOWN,
        reading: Reading | None = None,
        given: GivenNames | None = None,
        basis: Basis | None = None,
    ) -> None:
        self.trees, self.context, self.reading, self.given = trees, context, reading or Reading(), given
        self.resolver, self.basis = Resolver(RESOLVING_RULES, trees, context, self.reading, given), basis or Basis()
        try:
            self.terms = [self.resolver.side(tree) for tree in trees]
        finally:
            self._note_basis()
        # The free indices that a setting gives ranges to.
        self.indices = (
            {each: run for term in self.terms for each, run in given.free_indices(term).items()} if given else {}
        )
        relations = self._relations()
        self.parts = [part for relation in relations for part in relation.walk()]
        self.ops = {part.op for part in self.parts}
        self.model = self._model(relations)

    def _relations(self) -> list[Term]:
        """The terms whose shapes must fit."""
        return self.terms or [Term(Op.ALL)]

    def _note_basis(self) -> None:
        basis, used = self.basis, self.resolver.used
        hidden = self.given.givens.definitions if self.given else {}
        basis.definitions, basis.guesses = [each for each in used if each not in hidden], list(self.resolver.guesses)
        if self.given:
            basis.givens |= {self.given.givens.providers[key]: None for key in self.given.keys.values()}
            basis.givens |= {given: None for each, given in hidden.items() if each in used}

    def _model(self, relations: list[Term]) -> Model:
        implied = implied_ranks(*map(self.resolver.lowered, (*self.trees, *(each.body for each in self.resolver.used))))
        context, given = self.context, self.given
        is_algebra = bool(implied) or self.resolver.usage.is_linear_algebra or relations[0].text == OBJECTIVE
        if given:
            functions = given.functions_in(self.terms)
            self.basis.givens |= dict.fromkeys(functions)
            context = Context(declarations=given.declarations(functions))
            implied = {symbol: rank for symbol, rank in implied.items() if symbol not in given.keys}
        free_symbols = collect_free_symbols(self.parts, context, self.resolver.side)
        if given:
            drawn = [free.key.as_declared for free in free_symbols if free.key not in (*given.keys, *given.unknowns)]
            described = {*self.context.declarations, *(each.target.family for each in functions), *self.indices}
            self.basis.draws_values = bool(drawn)
            self.basis.unknown = [shown(each.name) for each in drawn if each not in described]
        is_plain = self.ops <= _PLAIN and not is_algebra and not any(free.arity for free in free_symbols)
        return build_model(relations, free_symbols, RankHints(implied, is_algebra, is_plain), context, self.reading)

    def require_values(self) -> None:
        if self.basis.unknown:
            raise Undecided(f"`{self.basis.unknown[0]}` has no value in the setting")

    @property
    def has_arrays(self) -> bool:
        return Op.MATRIX in self.ops or any(self.model.ranks.values())

    def is_array(self, term: Term) -> bool:
        if not self.has_arrays:
            return False
        model = self.model
        ranked = (part for part in term.walk() if part.is_free and model.ranks.get(model.free_symbols.of(part).key))
        return term.has(Op.MATRIX) or any(model.owner(part) is model.free_symbols.of(part) for part in ranked)

    @property
    def has_open_function(self) -> bool:
        return any(free.is_function for free in self.model.free_symbols)

    @property
    def has_data(self) -> bool:
        """Whether it has an indexed family."""
        return any(free.key.is_family for free in self.model.free_symbols)
