"""Grade a typed answer against a key."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum

from studycli.latex.atoms import AtomKind, every_atom
from studycli.latex.layout import lay_out
from studycli.latex.readings import Reading, readings
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Op
from studycli.latex.typed.answer import Answer
from studycli.latex.typed.connectives import with_connectives
from studycli.latex.typed.names import Vocabulary
from studycli.latex.typed.numerals import DECIMAL_COMMA
from studycli.latex.typed.translation import translate
from studycli.maths.compare.expressions import Agreement, Comparison
from studycli.maths.compare.respelling import Spelling
from studycli.maths.numbers.decimals import literal
from studycli.study.grading.ask_again import objection
from studycli.study.grading.hints import hint
from studycli.study.grading.key import OTHER_READINGS, Key, read_given, read_key
from studycli.study.grading.marking import Grader
from studycli.study.grading.units import converted, known_unit, typed_quantity, without_unit

# With no space, and nothing else to it, this is no list.
_DECIMAL = re.compile(r"^(-?\d+),(\d+)$")


class Mark(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    COPIED = "copied"
    # Neither right nor wrong: it could not be decided, or `ask_again` objects.
    NEAR = "near"


@dataclass(frozen=True)
class Grade:
    outcome: Mark
    # The answer as it was understood, in LaTeX.
    read_as: str = ""
    reason: str = ""
    # Values of the symbols at which the two differ, then what the key and the answer come to there.
    values: dict[str, str] = field(default_factory=dict)
    sides: tuple[str, str] | None = None
    # A sentence, with its LaTeX between dollar signs.
    hint: str | None = None

    def __bool__(self) -> bool:
        return self.outcome is Mark.RIGHT


def compare(expected: str, text: str) -> Grade:
    """Grade against a formula that may itself be plain text. Raises `LatexError` if that one cannot be read."""
    latex = translate(_DECIMAL.sub(r"\1{,}\2", expected), Vocabulary(), Reading())
    try:
        key = read_key([latex], Key())
    except LatexError as error:
        if error.malformed or not _look(latex) or _look(latex) != _look(translate(text, Vocabulary(), Reading())):
            raise
        return Grade(Mark.RIGHT, latex, "it has no value to compare, but is written the same")
    return grade(key, text)


def _look(latex: str) -> list[tuple[AtomKind, str, object]]:
    atoms = (atom for atom in every_atom(lay_out(latex)) if atom.kind is not AtomKind.SPACE)
    return [(atom.kind, atom.text, [len(row or ()) for row in (*atom.parts, atom.sub, atom.sup)]) for atom in atoms]


def _fits_better(key: Key, answer: Answer, usual: tuple[Answer, Comparison] | LatexError) -> bool:
    return isinstance(usual, LatexError) or len(usual[0].parts) > len(answer.parts) >= len(key.forms[0].parts)


def grade(key: Key, text: str) -> Grade:
    in_other_unit = _in_other_unit(key, text) if key.unit and without_unit(text, key.unit) == text else None
    return _as_typed(key, text) if in_other_unit is None else in_other_unit


def _in_other_unit(key: Key, text: str) -> Grade | None:
    """If the key is one number with a physical unit, and the answer ends in another such unit."""
    (first, *others), typed = key.forms[0].parts, typed_quantity(text)
    if others or not typed or not (number := literal(first)) or not (own := known_unit(key.unit)):
        return None
    digits, unit = typed
    shown = rf"\,\mathrm{{{unit}}}"
    if (wanted := converted(number, own, unit)) is None:
        return Grade(Mark.WRONG, digits + shown, "its unit is of another dimension")
    found = _as_typed(read_key([wanted], Key(is_approximate=key.is_approximate)), digits)
    is_asked = any(node.op is Op.MEASURE and node.text == unit for tree in key.trees for node in tree.walk())
    if found and is_asked and unit != own:
        return Grade(Mark.COPIED, found.read_as + shown, "it only repeats the question")
    return replace(found, read_as=found.read_as and found.read_as + shown)


def _as_typed(key: Key, text: str) -> Grade:
    """Where the text can be read in two ways, the one that is right counts. If none is, the likeliest is reported."""
    known, spelling, grader = Vocabulary(key.trees), Spelling(key.trees), Grader(key)
    misses: list[tuple[Answer, Comparison] | LatexError] = []
    tried: set[Answer] = set()
    for reading in readings(OTHER_READINGS, likely_only=True):
        try:
            latex = translate(with_connectives(without_unit(text, key.unit), key.trees), known, reading)
            answer = read_given(latex, reading).rewritten(spelling.respell)
        except LatexError as error:
            misses.append(error)
            continue
        if answer in tried:
            continue
        tried.add(answer)
        found = grader.compare(answer)
        if grader.is_copy(answer, is_right=bool(found)):
            return Grade(Mark.COPIED, answer.latex, "it only repeats the question")
        if found:
            reason = objection(grader, answer, is_equal=True)
            return Grade(Mark.NEAR if reason else Mark.RIGHT, answer.latex, reason or found.reason)
        # `0,4` for a number is one number, right or not.
        is_likelier = list(reading.picks) == [(DECIMAL_COMMA, "")] and _fits_better(key, answer, misses[0])
        misses.insert(0 if is_likelier else len(misses), (answer, found))
    if isinstance(misses[0], LatexError):
        return Grade(Mark.UNREADABLE, reason=misses[0].message)
    answer, found = misses[0]
    if reason := objection(grader, answer, is_equal=False):
        return Grade(Mark.NEAR, answer.latex, reason)
    outcome = Mark.WRONG if found.agreement is Agreement.DIFFERENT else Mark.NEAR
    return Grade(outcome, answer.latex, found.reason, found.values, found.sides, hint(key, answer, found))
