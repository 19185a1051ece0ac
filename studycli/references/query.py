"""The statements of a card or a sentence that are worth comparing, each in the ways that it can be."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby, islice, takewhile

from studycli.latex.atoms import solid, spelling
from studycli.latex.layout import lay_out
from studycli.maths.matching.pattern import Pattern, patterns_of, with_definitions
from studycli.notes.regions import RegionKind
from studycli.prose.key_statement import stands_alone
from studycli.prose.roles import Role, is_denied, role_of
from studycli.prose.sentences import Statement
from studycli.references.comparison import EntryComparison
from studycli.references.entry import Entry
from studycli.references.forms import ChainPiece, is_cut_apart, pieces_of, whole_formula
from studycli.references.naming import Named
from studycli.references.passage import Passage

# In place of the number of a side, for a formula that is compared whole.
WHOLE = -1
_MAY_BE_CUT = re.compile(
    r"[∧∨∃∀⇒⇔]|\\(?:text|land|lor|wedge|vee|exists|forall|implies|iff|\w*[Rr]ightarrow)(?![A-Za-z])"
)
_ENDS_ITEM = re.compile(r"[ \t]*(?:[\n(|]|(?:and|or)\b)")
# In prose, a lone expression of fewer atoms than this is only a name.
_MIN_ATOMS = 4
_MAX_READINGS, _MAX_READINGS_IN_PROSE = 12, 2
_CAPITALS, _MAX_LOOKED_UP = re.compile("[A-Z]{3}"), 4


class Query:
    """A statement, or a part of a chain, that may be a reference's."""

    def __init__(
        self, passage: Passage, piece: ChainPiece, definitions: Callable[[], Sequence[Pattern]] = list
    ) -> None:
        self.passage, self.piece, self._definitions = passage, piece, definitions
        self._readings: dict[tuple[frozenset[str], bool], Sequence[Pattern]] = {}
        self._comparisons: dict[Entry, EntryComparison] = {}

    @cached_property
    def _letters(self) -> str:
        return "".join(map(spelling, self.piece.written.sides))

    @cached_property
    def usual(self) -> Pattern | None:
        return next(patterns_of(self.piece.written, limit=0), None)

    @property
    def likeliest(self) -> list[Pattern]:
        """The readings by which entries of its form are looked for."""
        is_worth_more = self.passage.statement.card or _CAPITALS.search(self._letters)
        return (
            list(patterns_of(self.piece.written, limit=_MAX_LOOKED_UP))
            if is_worth_more
            else [self.usual]
            if self.usual
            else []
        )

    def readings(self, entry: Entry) -> Sequence[Pattern]:
        """With the entry's names of several letters, and at last with the card's own definitions put in."""
        names = frozenset(each for each in entry.names if each in self._letters)
        picks = entry.picks if "π" in self._letters else {}
        if (key := (names, bool(picks))) not in self._readings:
            limit = _MAX_READINGS if self.passage.may_go_unnamed else _MAX_READINGS_IN_PROSE
            found = [each for each in patterns_of(self.piece.written, names, limit, picks) if not self._joins(each)]
            filled = with_definitions(found[0], self._definitions()) if found and self.passage.statement.card else None
            self._readings[key] = [*found, *([filled] if filled else [])]
        return self._readings[key]

    def _joins(self, pattern: Pattern) -> bool:
        """Whether it reads `IA` as one name, though the text speaks of an `I` and of an `A`."""
        names = [name for name in pattern.written.values() if name[1:] and name.isalpha() and name.isupper()]
        alone = {spelling(each.chain.sides[0]) for each in self.passage.neighbours if not each.signs} if names else ()
        return any(all(each in alone for each in name) for name in names)

    def against(self, named: Named) -> EntryComparison:
        if named.entry not in self._comparisons:
            self._comparisons[named.entry] = EntryComparison(named, self.passage, self.readings)
        return self._comparisons[named.entry]

    @property
    def is_asserted(self) -> bool:
        """Whether it would be a mistake if it were wrong."""
        statement = self.passage.statement
        if is_denied(statement) or self.passage.prose.is_struck_out(statement):
            return False
        return role_of(statement) is not Role.SUPPOSED if statement.card else not role_of(statement).is_condition


def queries_in(
    passage: Passage, definitions: Callable[[], Sequence[Pattern]], is_proved: Callable[[int], bool]
) -> list[list[Query]]:
    """For each side of a statement, the ways to compare it. `is_proved` says if a side equals the one before."""
    statement, prose = passage.statement, passage.prose
    if statement in passage.asked:
        return []
    latex = statement.region.inner.of(prose.document.scan.text)
    is_result = bool(statement.signs) or _may_be_a_result(passage)
    if not (is_result or statement.card):
        return []
    row = lay_out(latex, statement.region.inner.start, prose.macros) if _MAY_BE_CUT.search(latex) else ()
    is_first = not statement.number or prose.statements[statement.number - 1].region is not statement.region
    whole = whole_formula(row) if row and is_first else None
    sides = [[Query(passage, ChainPiece(whole, 0, WHOLE), definitions)]] if whole else []
    pieces = [] if not is_result or (row and is_cut_apart(row)) else list(pieces_of(statement.chain))
    if not statement.card:
        # The later steps of a derivation are seldom named results, and are most of a textbook.
        pieces = [each for each in pieces if not each.first and (each.last < 3 or each.last == len(statement.signs))]
    for last, own in groupby(pieces, lambda each: each.last):
        later = set(takewhile(is_proved, range(last + 1, len(statement.signs) + 1)))
        onward = [each._replace(last=last) for each in pieces if each.last in later and each.first < last]
        sides.append([Query(passage, piece, definitions) for piece in (*own, *onward)])
    return sides


def _may_be_a_result(passage: Passage) -> bool:
    """Whether a lone expression is set out as one, and is not just named or mentioned."""
    statement, atoms = passage.statement, solid(passage.statement.chain.sides[0])
    is_name = len(atoms) < (2 if statement.card else _MIN_ATOMS) and not any(each.parts or each.sup for each in atoms)
    if is_name or not statement.card:
        return not is_name and (statement.region.kind is RegionKind.DISPLAY or not statement.position)
    opens_answer = statement in passage.neighbours[len(passage.asked) :][:1]
    masked, end = passage.prose.document.scan.masked, statement.region.span.end
    is_explained = masked.startswith(":", end)
    return opens_answer or (not is_explained and (stands_alone(statement) or bool(_ENDS_ITEM.match(masked, end))))


def defined_letters(statements: Sequence[Statement]) -> list[Pattern]:
    """What a card says its letters are, in terms of others."""
    equations = (each for each in statements if each.signs[:1] in ("=", "≔"))
    pieces = (piece for each in equations for piece in islice(pieces_of(each.chain), 1))
    found = (each for piece in pieces for each in patterns_of(piece.written, limit=0))
    return [each for each in found if each.subject and each.used[1:] and each.nodes.count(each.sides[0]) == 1]
