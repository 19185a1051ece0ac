"""Grade a typed answer against a key."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum

from studycli.latex.readings import Reading, readings
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op, make
from studycli.latex.typed import Vocabulary, translate
from studycli.latex.typed_answer import Answer, read_answer, tidied
from studycli.maths.equivalence import NO_MEANING, SAME, Comparer, Comparison, Likeness
from studycli.maths.names import reference, references
from studycli.maths.rearranging import links, relations
from studycli.maths.repair import find_repair
from studycli.maths.rounding import literal
from studycli.maths.spelling import Spelling
from studycli.study.exercises.key import OTHER_READINGS, Key, is_label, read_key

# A rounded answer must show this many digits.
MIN_DIGITS = 3
# Past any offset in a key, since arrays with no name, such as I, are told apart by where they stand.
TYPED_OFFSET = 30_000


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    COPIED = "copied"


@dataclass(frozen=True)
class Grade:
    outcome: Outcome
    # The answer as it was understood, in LaTeX.
    read_as: str = ""
    reason: str = ""
    # Values of the symbols at which the two differ, then what the key and the answer come to there.
    values: dict[str, str] = field(default_factory=dict)
    sides: tuple[str, str] | None = None
    # A sentence, with its LaTeX between backticks.
    repair: str | None = None


def grade(key: Key, text: str) -> Grade:
    """Where what was typed can be read in two ways, the one that is right counts. The usual one is reported."""
    known, spelling, grades = Vocabulary.of(key.trees), Spelling(key.trees), []
    for reading in readings(OTHER_READINGS, likely_only=True):
        try:
            answer = read_answer(translate(text, known, reading), reading, TYPED_OFFSET)
            answer = answer.rewritten(spelling.respell)
            grades.append(Marker(key).grade(answer))
        except LatexError as error:
            grades.append(Grade(Outcome.UNREADABLE, reason=error.message))
        except RecursionError:
            grades.append(Grade(Outcome.UNREADABLE, reason="it is nested too deeply"))
        if grades[-1].outcome in (Outcome.RIGHT, Outcome.COPIED):
            return grades[-1]
    return grades[0]


class Marker:
    def __init__(self, key: Key) -> None:
        self.key, self.comparer = key, Comparer(key.context)

    def grade(self, answer: Answer) -> Grade:
        worked = self._without_subject(answer)
        found = self.compare(answer)
        if all(self._is_copy(part, is_right=bool(found)) for part in worked.parts):
            return Grade(Outcome.COPIED, answer.latex, "it only repeats the question")
        if found:
            return Grade(Outcome.RIGHT, answer.latex, found.reason)
        if found.likeness is Likeness.UNKNOWN:
            return Grade(Outcome.UNREADABLE, answer.latex, found.reason)
        return Grade(Outcome.WRONG, answer.latex, found.reason, found.values, found.sides, _repair(found))

    def compare(self, answer: Answer) -> Comparison:
        """With each form of the key, under the question's definitions only if it does not match without them."""
        answer, misses = self._without_subject(answer), []
        contexts = [self.key.context.without_definitions(), *([self.key.context] * bool(self.key.context.definitions))]
        for context in contexts:
            self.comparer.context = context
            for form in self.key.forms:
                if found := self._answers(form, answer):
                    return found
                misses.append(found)
        return misses[0]

    def _without_subject(self, answer: Answer) -> Answer:
        """Drop what the prompt has said already: `k(x, z) =`, or a constraint."""
        shown = [link for tree in self.key.question if tree.op is Op.RELATION for link in links(tree)]
        own = [part for part in answer.parts[1:] if part.op is not Op.RELATION or not self._is_among(part, shown)]
        is_single = len(self.key.forms[0].parts) == 1
        return replace(answer, parts=tuple(map(self._bare, (answer.parts[0], *own) if is_single else answer.parts)))

    def _is_among(self, relation: Node, shown: list[Node]) -> bool:
        return all(any(relations(self.comparer, other, link) for other in shown) for link in links(relation))

    def _bare(self, part: Node) -> Node:
        key, wanted = self.key, self.key.forms[0].parts[0]
        if part.op is Op.RELATION and not part.text.strip("=≈") and wanted.op is not Op.RELATION:
            sides = [side for side in part.args if not self._names_subject(side)] or [part.args[0]]
            part = make(Op.RELATION, *sides, text="=" * (len(sides) - 1)) if len(sides) > 1 else sides[0]
        if part.op is Op.OPTIMUM and key.direction == part.text[-3:] and wanted.op is not Op.OPTIMUM:
            return part.args[2]
        return part

    def _names_subject(self, side: Node) -> bool:
        subject, own = self.key.subject, {ref.name for part in self.key.forms[0].parts for ref in references(part)}
        if subject is None:
            return is_label(side) and references(side)[0].name not in own
        is_short = is_label(subject) and reference(side) == references(subject)[0] and side.text not in own
        return is_short or self.comparer.wording(side, False) == self.comparer.wording(subject, False)

    def _is_copy(self, part: Node, is_right: bool) -> bool:
        """Of the subject, or of anything else in the question that would pass."""
        key, wording = self.key, self.comparer.wording
        if part.op is Op.RELATION:
            shown = [link for tree in key.question if tree.op is Op.RELATION for link in links(tree)]
            is_unsolved = key.forms[0].parts[0].op is not Op.RELATION and self._is_among(part, shown)
            return is_right and is_unsolved
        sides = (side for tree in key.question for side in (tree.args if tree.op is Op.RELATION else [tree]))
        for asked in filter(None, (key.subject, *(sides if is_right else ()))):
            # 2 + 3 and 5 differ only by arithmetic, so there arithmetic is what is asked for.
            for does_arithmetic in (True, False):
                if all(wording(asked, does_arithmetic) != wording(p, does_arithmetic) for p in key.forms[0].parts):
                    if wording(asked, does_arithmetic) == wording(part, does_arithmetic):
                        return True
                    break
        return False

    def _answers(self, form: Answer, answer: Answer) -> Comparison:
        wanted, given = form.parts, answer.parts
        if len(wanted) == 1 < len(given) and wanted[0].op in (Op.BRACKET, Op.MATRIX):
            given = (make(Op.BRACKET, *given, text=f"({',' * (len(given) - 1)})"),)
        if wanted[0].op is Op.RELATION:
            wanted, given = (tuple(_linked(each.parts)) for each in (form, answer))
        if len(wanted) > 1 and "or" in (form.joint, answer.joint) and _joint(form) != _joint(answer):
            return Comparison(Likeness.UNLIKE, "`and` and `or` differ")
        found = self.comparer.pairs(wanted, given, self._parts)
        if found and form.provisos and answer.provisos:
            stated = [[link for link in _linked(each.provisos) if link.text.strip("=∈")] for each in (form, answer)]
            if all(stated) and not self.comparer.pairs(stated[0], stated[1], self._parts):
                return Comparison(Likeness.UNLIKE, "the condition differs")
        return found

    def _parts(self, wanted: Node, given: Node) -> Comparison:
        if wanted.op is Op.RELATION:
            if given.op is not Op.RELATION:
                return Comparison(Likeness.UNLIKE, "an equation or inequality is wanted")
            return relations(self.comparer, wanted, given)
        if given.op is not Op.RELATION:
            return self._expressions(wanted, given)
        if given.text.strip("=≈"):
            return Comparison(Likeness.UNLIKE, "an inequality is not wanted")
        found = next((miss for side in given.args[::-1] if not (miss := self._expressions(wanted, side))), SAME)
        if found or self.key.subject is None or len(given.args) > 2:
            return found
        return relations(self.comparer, make(Op.RELATION, self.key.subject, wanted, text="="), links(given)[0])

    def _expressions(self, wanted: Node, given: Node) -> Comparison:
        found = self.comparer.expressions(wanted, given)
        if found.failure and found.failure.trial.is_closed:
            sample = found.failure.failed[0]
            is_exact = literal(wanted) is not None and not self.key.is_approximate
            may_round = not is_exact and (self.key.is_approximate or not isinstance(sample.left, int))
            key_is_rounded = "." in wanted.text and (self.key.is_approximate or not literal(given))
            if (may_round and _rounds(given, sample.left)) or (key_is_rounded and _rounds(wanted, sample.right)):
                return Comparison(Likeness.SAME, "to the digits shown")
        is_growth = wanted.op is Op.PRODUCT and wanted.args[0].text in ("O", "𝒪", "Θ") and len(wanted.args) == 2
        return SAME if not found and is_growth and self.comparer.expressions(wanted.args[1], given) else found


def _linked(parts: tuple[Node, ...]) -> list[Node]:
    return [link for part in parts for link in (links(part) if part.op is Op.RELATION else [part])]


def _joint(answer: Answer) -> str:
    """Inequalities in a row all hold. Values in a row are alternatives."""
    return answer.joint or (
        "and" if any(part.text.strip("=") for part in answer.parts if part.op is Op.RELATION) else "or"
    )


def _rounds(written: Node, exact: object) -> bool:
    digits = literal(written)
    if digits is None or abs(digits.value) < (10 ** (MIN_DIGITS - 1) - 0.5) * digits.coarse_unit:
        return False
    with suppress(TypeError, OverflowError):
        return abs(float(exact) - digits.value) <= 0.5000001 * digits.coarse_unit  # type: ignore[arg-type]
    return False


def _repair(found: Comparison) -> str | None:
    if found.failure is None:
        return None
    trial = found.failure.trial
    with suppress(*NO_MEANING):
        repair = find_repair(trial, found.failure, is_telling=lambda repair: repair.side == 1)
        if repair and (trial.link.left.args or trial.link.right.args):
            slip = replace(repair.slip, old=tidied(repair.slip.old), new=tidied(repair.slip.new))
            return (
                f"It would be right with {slip.describe()}."
                if repair.side
                else f"It is the answer with {slip.describe()}."
            )
    return None


def compare(expected: str, text: str) -> Grade:
    """Grade against a formula that is itself typed. Raises `LatexError` if that one cannot be read."""
    return grade(read_key([translate(expected, None, Reading())], Key(())), text)
