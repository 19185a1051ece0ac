"""Choose a rank for each symbol so that a claim's shapes fit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from studycli.latex.readings import Reading, ambiguity
from studycli.latex.tree import Node
from studycli.maths.context import Context, Rank, Trait
from studycli.maths.conventions import (
    COUNTING_SYMBOLS,
    DIAGONAL_LETTERS,
    DIMENSION_LETTERS,
    ORTHOGONAL_LETTERS,
    REAL_LETTERS,
    SYMMETRIC_LETTERS,
)
from studycli.maths.errors import Clash
from studycli.maths.names import is_bold, letter, shown
from studycli.maths.operators.logic import OBJECTIVE
from studycli.maths.operators.table import OPERATORS, SHAPE_RULES
from studycli.maths.shapes.free_symbols import FreeSymbol, FreeSymbols, usual_rank
from studycli.maths.shapes.inference import Shapes
from studycli.maths.shapes.model import Model
from studycli.maths.shapes.sizes import SCALAR
from studycli.maths.terms import Symbol, Term, variable

GRADIENT_LAYOUT = ambiguity("derivatives laid out the other way, as their transposes")
AS_SCALARS = ambiguity("undeclared capitals read as numbers", likely=False)
SYMMETRIC = ambiguity("{} symmetric and positive definite", likely=False)
ORTHOGONAL = ambiguity("{} orthogonal", likely=False)
DIAGONAL = ambiguity("{} diagonal or triangular", likely=False)
ALL_WHOLE = ambiguity("{} taken as whole numbers", likely=False)
ONE_SIZE = ambiguity("`{}` as the size of its matrices", likely=False)
WHOLE_NUMBERS = ambiguity("{} taken as a whole number")
# What makes it matter whether a symbol is a whole number.
_ROUNDINGS = frozenset(("floor", "ceil"))
_PERIODIC = _ROUNDINGS | {"π", "i"}
_SPECIAL_MATRICES = (
    (SYMMETRIC, Trait.DEFINITE, SYMMETRIC_LETTERS),
    (ORTHOGONAL, Trait.ORTHOGONAL, ORTHOGONAL_LETTERS),
    (DIAGONAL, Trait.DIAGONAL, DIAGONAL_LETTERS),
)
MAX_RANK_GUESSES = 24


class RankHints(NamedTuple):
    """What the notation says of ranks: in the claim itself, and in the formulas before it."""

    implied: Mapping[Symbol, Rank]
    is_linear_algebra: bool
    # Whether it has no index, and only operations that make numbers of numbers. Then numbers are sure to fit.
    is_plain: bool = False


def collect_free_symbols(parts: Sequence[Term], context: Context, resolve: Callable[[Node], Term]) -> FreeSymbols:
    """Collect those of a formula from all its parts, with what each operator shows of them."""
    free_symbols = FreeSymbols(parts, context, resolve)
    for part in parts:
        if part.is_free:
            free_symbols.of(part)
        if part.args and (marks := OPERATORS[part.op].marks):
            marks(free_symbols, part)
    return free_symbols


def build_model(
    relations: Sequence[Term], free_symbols: FreeSymbols, hints: RankHints, context: Context, reading: Reading
) -> Model:
    """Fit the relations. The first is the link, and the rest are its conditions."""
    firm = {
        free.key: rank for free in free_symbols if (rank := _firm_rank(free, free_symbols, hints, context)) is not None
    }
    loose = [free for free in free_symbols if free.key not in firm]
    capitals = [free for free in loose if _looks_like_matrix(free, hints) and not free_symbols.wholes(free)]
    if capitals and reading.other(AS_SCALARS):
        capitals = []
    usual = {free.key: Rank.MATRIX if free in capitals else Rank.SCALAR for free in loose} | firm
    bases = [usual]
    # Some authors write vectors in capitals. An objective is a scalar, so there that is the likelier reading.
    unsure = [free for free in free_symbols if usual[free.key] is Rank.MATRIX and free.declared.rank is None]
    if unsure and not any(is_bold(free.name) for free in unsure):
        vectors = usual | {free.key: Rank.SCALAR if free in capitals else Rank.VECTOR for free in unsure}
        has_vector = Rank.VECTOR in usual.values()
        bases.insert(0 if relations[0].text == OBJECTIVE and not has_vector else 1, vectors)
    first_clash = None
    for changes in _changes(loose, bases):
        shapes = Shapes(SHAPE_RULES, free_symbols, changes, lambda: reading.other(GRADIENT_LAYOUT))
        try:
            for relation in relations if any(changes.values()) or not hints.is_plain else ():
                shapes.of(relation)
        except Clash as clash:
            first_clash = first_clash or clash
            continue
        shapes.settle()
        _ask_about_sizes(shapes, reading)
        model = Model(free_symbols, changes, shapes, changes != bases[0], context.subject)
        _ask_about_integers(model, relations[0], context, reading)
        _ask_about_matrices(model, reading)
        return model
    assert first_clash is not None
    symbols = [free_symbols.of(node) for node in first_clash.term.walk() if node.is_free]
    first_clash.certain &= not any((free in capitals and bases[0][free.key]) or free.is_function for free in symbols)
    first_clash.certain &= not any(node.text == "tuple" for node in first_clash.term.walk())
    first_clash.declared = all(free.declared.rank is not None for free in symbols if usual[free.key])
    raise first_clash


def _firm_rank(free: FreeSymbol, free_symbols: FreeSymbols, hints: RankHints, context: Context) -> Rank | None:
    if free.is_limit:
        return Rank.SCALAR
    family = free.family
    if free.declared.rank is not None and not (free.declared.rank is Rank.SCALAR and family in hints.implied):
        return free.declared.rank
    if free.is_integer:
        return Rank.SCALAR
    if free.key != family and any(
        whole.sizes[:1] and whole.sizes[0].text.isdigit() for whole in free_symbols.wholes(free)
    ):
        return None  # The 𝐱_1 of an 𝐱 whose length is given is as likely an entry as another vector.
    if family in hints.implied or (is_bold(free.name) and not free.is_function):
        return usual_rank(free)
    if free.is_number:
        return Rank.SCALAR
    return context.ranks_in_use.get(family) if hints.is_linear_algebra and not free_symbols.wholes(free) else None


def _looks_like_matrix(free: FreeSymbol, hints: RankHints) -> bool:
    is_capital = letter(free.name).isupper() and letter(free.name) != "N" and not free.name[1:2].isalpha()
    return hints.is_linear_algebra and is_capital and not free.is_function and free.arity < 2


def _changes(loose: list[FreeSymbol], bases: list[dict[Symbol, Rank]]) -> Iterator[dict[Symbol, Rank]]:
    """No change, then one symbol changed, then two, then three. The last factor is the likeliest vector."""
    subsets = (subset for count in range(4) for subset in combinations(reversed(loose), count))
    for subset in islice(subsets, MAX_RANK_GUESSES // len(bases)):
        for base in bases:
            yield base | {free.key: Rank.SCALAR if base[free.key] else usual_rank(free) for free in subset}


def _ask_about_sizes(shapes: Shapes, reading: Reading) -> None:
    """The n of an `I_n` or a `(2π)^n` is likely the size of the matrices beside it, though nothing ties it to them."""
    if Rank.MATRIX not in shapes.ranks.values() and not shapes.of_filled:
        return
    unnamed = [size for size in shapes.sizes if not size.root.given]
    scalars = {free.key: free for free in shapes.free_symbols if not shapes.ranks[free.key] and not free.is_count}
    dimension = next((scalars[key] for key in map(Symbol, DIMENSION_LETTERS) if key in scalars), None)
    if unnamed and dimension and reading.other(ONE_SIZE, dimension.name):
        dimension.is_integer = True
        for size in unnamed:
            shapes.unify(size, shapes.size(variable(dimension.key)))


def _ask_about_integers(model: Model, relation: Term, context: Context, reading: Reading) -> None:
    loose = [free for free in model.free_symbols if not (free.is_integer or free.is_function or model.ranks[free.key])]
    loose = [free for free in loose if free.declared.rank is None]
    names = {node.variable.name if node.is_free else node.text for node in relation.walk()} if loose else set()
    counts = [free for free in loose if free.key in COUNTING_SYMBOLS and names & _PERIODIC]
    others = [free for free in loose if free.name not in REAL_LETTERS and names & _ROUNDINGS]
    for kind, chosen in ((WHOLE_NUMBERS, counts), (ALL_WHOLE, others if others != counts else [])):
        unsaid = [free for free in chosen if not context.is_ranged(free.key) or free.declared.low]
        if unsaid and reading.other(kind, ", ".join(free.name for free in unsaid)):
            for free in unsaid:
                free.is_integer = True


def _ask_about_matrices(model: Model, reading: Reading) -> None:
    """A matrix that is not declared may have the property that its letter suggests."""
    matrices = [free for free in model.free_symbols if model.ranks[free.key] is Rank.MATRIX]
    shapes = {free: model.shapes.by_symbol.get(free.key, SCALAR) for free in matrices}
    squares = [free for free, (rows, columns) in shapes.items() if rows and columns and rows.root is columns.root]
    for kind, trait, letters in _SPECIAL_MATRICES if squares else ():
        is_open = kind is SYMMETRIC
        keys = [free.key for free in squares if letter(free.name) in letters or (is_open and not free.declared.rank)]
        if keys and reading.other(kind, ", ".join(shown(key.name) for key in keys)):
            model.traits |= dict.fromkeys(keys, trait)
