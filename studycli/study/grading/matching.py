"""Hold an answer against one form of a key: part by part, by its solutions, and restated."""

from dataclasses import replace

from studycli.latex.tree import EMPTY, Node, Op, has_free, make, number
from studycli.latex.typed.answer import Answer, implied_joint
from studycli.latex.typed.sets import EMPTY_SET
from studycli.maths.calls import growth_of
from studycli.maths.compare.expressions import SAME, UNLIKE, Agreement, Comparer, Comparison
from studycli.maths.compare.relations import relations
from studycli.maths.compare.slices import by_slices
from studycli.maths.compare.solution_sets import by_solutions
from studycli.maths.compare.statements import STATEMENTS, Joined, is_tuple, links
from studycli.maths.conventions import CONSTANTS
from studycli.maths.names import name_nodes, ref_of, refs_in
from studycli.maths.numbers.decimals import literal
from studycli.maths.worlds.outcome import Sample
from studycli.study.grading.constants import is_same_family
from studycli.study.grading.key import Key, added_constant
from studycli.study.grading.restating import restatements

# A rounded number must show this many digits.
MIN_DIGITS = 3
# What holds values that may each be rounded.
_HOLDERS = (*STATEMENTS, Op.BRACKET, Op.MATRIX, Op.LIST)


class Match:
    def __init__(self, key: Key, comparer: Comparer) -> None:
        self.key, self.comparer = key, comparer

    def answers(self, form: Answer, answer: Answer) -> Comparison:
        """As they stand, and then restated in like terms."""
        form, answer = self._with_joint(form), self._with_joint(answer)
        found = self._as_stated(form, answer)
        for pair in () if found or self.comparer.is_quick else restatements(self.key, form, answer):
            if other := self._as_stated(*pair):
                return self._paired(form, pair[0], pair[1], other)
            found = (
                other if not (found.failure or found.is_subtle) and other.agreement is Agreement.DIFFERENT else found
            )
        return self._paired(form, form, answer, found) if found else found

    def _with_joint(self, answer: Answer) -> Answer:
        """`x < 1, x > 5` lists alternatives, since nothing is both."""
        if self.comparer.is_quick or answer.joint or not answer.parts[1:] or _joint(answer) == "or":
            return answer
        names = name_nodes(*answer.parts) or [EMPTY]
        nothing = Joined([make(Op.RELATION, names[0], EMPTY_SET, text="∈")], "and")
        return (
            replace(answer, joint="or") if by_solutions(self.comparer, nothing, Joined(answer.parts, "and")) else answer
        )

    def _paired(self, written: Answer, form: Answer, answer: Answer, found: Comparison) -> Comparison:
        """Upper signs must go with upper signs, unless ± only lists the two values of something."""
        if not (form.double_signs and answer.double_signs) or len(form.parts) != len(answer.parts):
            return found
        is_tied = len({part.args[0] for part in written.parts if part.op is Op.RELATION}) > 1
        is_list = self.key.subject or all(part.has(Op.ROOT) or not refs_in(part) for part in form.parts)
        is_free = not is_tied and (is_list or "∓" not in form.double_signs + answer.double_signs)
        if is_free or form.parts[0].op in STATEMENTS or self._parts(form.parts[0], answer.parts[0]):
            return found
        return Comparison(Agreement.DIFFERENT, "its upper and lower signs are the other way round")

    def _as_stated(self, form: Answer, answer: Answer) -> Comparison:
        if not self.comparer.is_quick:
            exact = [value for part in form.parts for value in _values(part)]
            answer = answer.rewritten(lambda part: self._unrounded(part, exact) if part.op in _HOLDERS else part)
        found = self._part_by_part(form, answer)
        is_plain = not (self.key.is_approximate or self.key.is_about_form or form.provisos or answer.provisos)
        if self.comparer.is_quick or not is_plain or form == answer or found.is_subtle:
            return found
        statements = statement_of(self.key, form), Joined(answer.parts, _joint(answer))
        solved = by_solutions(self.comparer, *statements)
        if solved is None and not found and not found.sides:
            solved = by_slices(self.comparer, *statements)
        # A side that differs leads to a hint, and so says more than a point at which one of them fails.
        return found if solved is None or (found.failure and not solved) else solved

    def _unrounded(self, node: Node, exact: list[Node]) -> Node:
        """With the key's own value for each end, entry or side that is one of them rounded."""
        if node.op in _HOLDERS:
            return node.with_args(*(self._unrounded(arg, exact) for arg in node.args))
        is_decimal = (written := literal(node)) and written.is_decimal
        return next((value for value in exact if self._expressions(value, node)), node) if is_decimal else node

    def _part_by_part(self, form: Answer, answer: Answer) -> Comparison:
        wanted, given = form.parts, answer.parts
        if (
            len(wanted) == 1 < len(given)
            and answer.joint != "or"
            and (is_tuple(wanted[0]) or wanted[0].op is Op.MATRIX)
        ):
            given = (make(Op.BRACKET, *given, text=f"({',' * (len(given) - 1)})"),)
        if any(part.op is Op.RELATION for part in wanted):
            wanted, given = linked(wanted), linked(given)
        if len(wanted) > 1 and "or" in (form.joint, answer.joint) and _joint(form) != _joint(answer):
            return Comparison(Agreement.UNLIKE, "one says `and`, and the other `or`")
        found = self.comparer.pairs(wanted, given, self._parts)
        # One statement may say what two others do.
        if len(wanted) != len(given) and any(part.op in STATEMENTS for part in (*wanted, *given)):
            is_part = all(any(self._parts(own, each) for own in wanted) for each in given)
            found = found if is_part or self.comparer.is_quick else replace(found, agreement=Agreement.UNLIKE)
        if not found and not self.comparer.is_quick and _joint(form) == "and" and _is_solved_further(given, wanted):
            return Comparison(Agreement.UNLIKE, "the equations are wanted as they stand, and not solved")
        # A proviso may be left out, and a range of indices is not compared.
        own, other = ([link for link in linked(each.provisos) if link.text.strip("=∈")] for each in (form, answer))
        if found and own and other and not (same := self.comparer.pairs(own, other, self._parts)):
            return Comparison(same.agreement, "the condition differs")
        return found

    def _parts(self, wanted: Node, given: Node) -> Comparison:
        if {wanted.op, given.op} & {Op.ALL, Op.ANY}:
            is_alike = wanted.op is given.op
            return self.comparer.pairs(linked(wanted.args), linked(given.args), self._parts) if is_alike else UNLIKE
        if wanted.op is Op.RELATION:
            if given.op is not Op.RELATION:
                is_side = any(self.comparer.expressions(side, given) for side in wanted.args)
                return Comparison(
                    Agreement.UNLIKE if is_side else Agreement.DIFFERENT, "an equation or inequality is wanted"
                )
            return relations(self.comparer, wanted, given)
        if given.op is Op.OPTIMUM and self.key.direction:
            problem = make(Op.OPTIMUM, *given.args[:2], wanted, text=self.key.direction)
            return self.comparer.expressions(problem, given)
        if given.op is not Op.RELATION:
            return self._expressions(wanted, given)
        if given.text.strip("=≈") or len(set(given.args)) == 1:
            return Comparison(Agreement.UNLIKE, "an expression is wanted")
        # Working may be shown, if all of it is right.
        found = next((miss for side in given.args[::-1] if not (miss := self._expressions(wanted, side))), SAME)
        if found or self.key.subject is None or len(given.args) > 2:
            return found
        return relations(self.comparer, make(Op.RELATION, self.key.subject, wanted, text="="), links(given)[0])

    def _expressions(self, wanted: Node, given: Node) -> Comparison:
        found = self.comparer.expressions(wanted if growth_of(given) else growth_of(wanted) or wanted, given)
        if found.failure and found.failure.trial.is_closed:
            sample = found.failure.failed[0]
            if self._is_rounded(wanted, given, sample, MIN_DIGITS):
                return Comparison(Agreement.SAME, "to the digits shown")
            if (written := literal(given.bare)) and written.is_decimal and self._is_rounded(wanted, given, sample, 1):
                return replace(found, reason=f"give it exactly, or to {MIN_DIGITS} significant digits or more")
        if not found and (self._is_shifted(wanted, given) or is_same_family(self.key, self.comparer, wanted, given)):
            return Comparison(Agreement.SAME, "up to a constant")
        # What the dots stand for is a guess.
        if not found and given.has(Op.DOTS) and not wanted.has(Op.DOTS, Op.SUM) and not self.comparer.is_quick:
            return Comparison(Agreement.UNLIKE, "it is not clear what the dots stand for")
        return found

    def _is_shifted(self, wanted: Node, given: Node) -> bool:
        """`sin²x + C` and `-cos²x + C` are one antiderivative."""
        variable, constant = self.key.variable_of_integration, added_constant(wanted)
        if not (variable and constant and has_free(given, constant)):
            return False
        slopes = (make(Op.DERIVATIVE, variable, number(1), tree, text="d") for tree in (wanted, given))
        return bool(self.comparer.expressions(*slopes))

    def _is_rounded(self, wanted: Node, given: Node, sample: Sample, digits: int) -> bool:
        """A whole number, or one that the key spells out, must be given exactly unless the key says ≈."""
        try:
            expected, got = float(sample.left), float(sample.right)
        except (TypeError, OverflowError):
            return False
        if self.key.is_approximate:
            return _rounds(given, expected, digits) or _rounds(wanted, got, MIN_DIGITS)
        if written := literal(wanted.bare):
            return written.is_decimal and not literal(given.bare) and _rounds(wanted, got, MIN_DIGITS)
        return _rounds(given, expected, digits) and abs(expected - round(expected)) > 1e-9 * min(1, abs(expected))


def statement_of(key: Key, form: Answer) -> Joined:
    """With its subject put back, as the `x =` of a list of roots is."""
    if key.subject is None or form.parts[0].op in STATEMENTS:
        return Joined(form.parts, _joint(form))
    return Joined([make(Op.RELATION, key.subject, part, text="=") for part in form.parts], _joint(form))


def linked(parts: tuple[Node, ...]) -> tuple[Node, ...]:
    return tuple(link for part in parts for link in (links(part) if part.op is Op.RELATION else [part]))


def _joint(answer: Answer) -> str:
    return answer.joint or implied_joint(answer.parts)


def _is_solved_further(given: tuple[Node, ...], system: tuple[Node, ...]) -> bool:
    """Whether more of its equations have a lone letter for a side. None need then match one of the system's."""
    if len(system) < 2 or any(part.op is not Op.RELATION or part.text != "=" for part in (*given, *system)):
        return False
    ours, theirs = (sum(any(map(ref_of, part.args)) for part in parts) for parts in (given, system))
    return ours > theirs


def _values(node: Node) -> list[Node]:
    """The ends, entries and sides in it that are numbers."""
    if node.op in _HOLDERS:
        return [value for arg in node.args for value in _values(arg)]
    return [node] if all(ref.name in CONSTANTS for ref in refs_in(node)) and not node.has(Op.INFINITY) else []


def _rounds(written: Node, exact: float, at_least: int) -> bool:
    digits = literal(written.bare)
    if digits is None or abs(digits.value) < (10 ** (at_least - 1) - 0.5) * digits.coarse_unit:
        return False
    return abs(exact - digits.value) <= 0.5000001 * digits.coarse_unit
