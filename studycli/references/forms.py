"""Cut formulas into the statements that are compared, one with another."""

from collections.abc import Iterator
from typing import NamedTuple

from studycli.latex.atoms import Atom, AtomKind, Row, every_atom, solid, span_of, split
from studycli.latex.chains import Chain, chains_of
from studycli.latex.grouping import group
from studycli.latex.layout import lay_out
from studycli.latex.notation import DEFINING
from studycli.latex.tree import Op
from studycli.maths.matching.pattern import Written, patterns_of
from studycli.maths.matching.quantities import CALL, Quantity
from studycli.maths.subjects.transforms import transform_between

_EQUALS = "=≈≃≡←" + DEFINING
_LOGIC, _TIGHT_LOGIC = "∧∨∃∀⇒⇔", "∧∨∃"


class ChainPiece(NamedTuple):
    """A statement within a chain, with the numbers of its sides there."""

    written: Written
    first: int
    last: int


def pieces_of(chain: Chain) -> Iterator[ChainPiece]:
    """Each side against the one that opens its run of equalities, and against its neighbour."""
    sides, start = chain.sides, 0
    if not chain.relations and sides[0]:
        yield ChainPiece(_as_transform(sides[0]) or Written(sides), 0, 0)
    for last, relation in enumerate(chain.relations, 1):
        sign = relation.sign[0]
        if not sides[last - 1] and sides[last]:
            yield ChainPiece(Written((sides[last],)), last, last)
        if sign == ":" or not sides[last - 1]:
            start = last
            continue
        for first in dict.fromkeys((start, last - 1)) if sides[last] else ():
            yield ChainPiece(Written((sides[first], sides[last]), sign, chain.modulus), first, last)
        start = start if sign in _EQUALS else last


def _as_transform(row: Row) -> Written | None:
    """`ℱ{x(t)} = X(ω)` for the pair `x(t) ↔ X(ω)`."""
    pair = split(row, AtomKind.SIGN, "↔")
    if len(pair) != 2 or not (name := transform_between(*map(_plain_letters, pair))):
        return None
    span = span_of(pair[0])
    return Written(((Atom(AtomKind.LETTER, name, span), Atom(AtomKind.FENCE, "{}", span, (pair[0],))), pair[1]), "=")


def _plain_letters(row: Row) -> set[str]:
    return {atom.text for atom in every_atom(row) if atom.kind is AtomKind.LETTER and not atom.sub}


def whole_formula(row: Row) -> Written | None:
    """A formula that chains would cut up: one with connectives or quantifiers, or an equation between phrases."""
    atoms = solid(group(row))
    while atoms and atoms[-1].is_sign(".,"):
        atoms = atoms[:-1]
    if any(atom.is_sign(_LOGIC) for atom in atoms):
        return Written((atoms,))
    return Written(tuple(sides), "=") if (sides := _between_phrases(atoms)) else None


def _between_phrases(atoms: Row) -> list[Row]:
    """The sides of `\\text{net profit} = R - C`, in which each phrase stands by itself between signs."""
    phrases = [place for place, atom in enumerate(atoms) if atom.kind is AtomKind.TEXT and len(atom.text.split()) > 1]
    neighbours = (atoms[each] for place in phrases for each in (place - 1, place + 1) if 0 <= each < len(atoms))
    sides = split(atoms, AtomKind.SIGN, "=")
    is_equation = len(sides) == 2 and all(sides) and not any(atom.is_sign(",;:") for atom in atoms)
    return sides if phrases and is_equation and all(each.is_sign("=+-×·/*%") for each in neighbours) else []


def is_cut_apart(row: Row) -> bool:
    """Whether its chains say nothing by themselves, as those of `p ∧ q ≡ q ∧ p` do not."""
    atoms = solid(group(row))
    return any(atom.is_sign(_TIGHT_LOGIC) for atom in atoms) or bool(_between_phrases(atoms))


def statements_in(latex: str) -> list[Written]:
    """Raises `LatexError` if the formula would not typeset."""
    row = lay_out(latex)
    chains = [] if is_cut_apart(row) else [each for each in chains_of(row) if isinstance(each, Chain)]
    whole = whole_formula(row)
    pieces = [piece.written for chain in chains for piece in pieces_of(chain)]
    # The `ε > 0` of a definition is no result.
    return (
        [whole, *(each for each in pieces if len(each.sides) == 2 and sum(map(len, each.sides)) > 3)]
        if whole
        else pieces
    )


def quantities_named(written: Written, names: frozenset[str] = frozenset()) -> list[Quantity]:
    """What a lone symbol may be read as, or nothing if it is more than that."""
    found = []
    for pattern in patterns_of(written, names, 4):
        side = pattern.sides[0]
        side = side.args[0] if side.op is Op.POWER or side.text.startswith(CALL) else side
        found += [pattern.quantities[side.text]] if side.op is Op.SYMBOL and side.text in pattern.quantities else []
    return found
