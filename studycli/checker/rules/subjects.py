"""Tests for links that are judged within a subject, and for answers that are put into their questions."""

from collections.abc import Iterator
from functools import partial

from studycli.checker.links.in_context import LinkInContext, LinkInSubject, LinkOfAnswer
from studycli.checker.rules.rule import Grounds
from studycli.latex.notation import CONVERSES
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op
from studycli.maths.context import Context, Subject
from studycli.maths.names import INDEX_SYMBOLS, letters_in, name_nodes, ref_of, refs_in
from studycli.maths.numbers import units
from studycli.maths.numbers.calculus import magnitude
from studycli.maths.numbers.comparing import gap_between
from studycli.maths.numbers.decimals import literal
from studycli.maths.slips.repair import DIRECTION, Repair, find_repair
from studycli.maths.subjects.dimensions import Mismatch, dimension_of
from studycli.maths.subjects.probability import Probability
from studycli.maths.subjects.quantities import Quantities
from studycli.maths.subjects.sets import Sets
from studycli.maths.terms import Term, TermOp
from studycli.maths.trial import Link
from studycli.maths.worlds.outcome import Outcome, Status
from studycli.maths.worlds.plain import PLAIN
from studycli.prose.cues import phrases

_SPECIAL_KIND, _OTHER_UNITS, _CHAIN_RULE = map(phrases, ("special_kind", "other_units", "chain_rule"))
# Between two lone names, one of these is a condition.
_INCLUSIONS = frozenset("⊂⊆⊃⊇")
# A smaller share than these may be the error of a quadrature, or a measured value that is rounded or out of date.
_BY_QUADRATURE, _BY_MEASUREMENT = 1e-5, 0.025
# Ratios that another meaning of a unit would explain: cycles for radians, and binary prefixes.
_OTHER_MEANINGS = {("rpm", "Hz", "rad"): (6.283185307,), ("B", "bit"): tuple(1.024**power for power in range(1, 5))}


def _holds(context: Context, left: Node, right: Node) -> bool:
    return PLAIN.test(lambda _: Link(left, "=", right), context, patience=1).holds


def is_law(placed: LinkInSubject, outcome: Outcome) -> bool:
    """Whether its holding says something. A bound on a tail is left to the library, since a weaker one holds too."""
    subject, (left, right) = placed.subject, outcome.trial.written
    if isinstance(subject, Probability):
        # Every moment is finite in a finite space.
        is_bounded = any(each.op is Op.INFINITY for each in (left, right))
        return left != right and not (subject.bounds_a_tail or is_bounded)
    return (left != right or isinstance(subject, Sets)) and not _mismatch(placed, outcome)


def _mismatch(placed: LinkInSubject, outcome: Outcome) -> str | None:
    if not isinstance(subject := placed.subject, Quantities) or not subject.unit:
        return None

    def of_unit(term: Term) -> units.Dimension | None:
        return units.measure(term.text)[1] if term.op is TermOp.QUANTITY else None

    own = units.measure(subject.unit)[1]
    try:
        left, right = (dimension_of(side, of_unit) for side in outcome.trial.written)
    except Mismatch as mismatch:
        return str(mismatch)
    is_apart = left is not None and right is not None and left != right
    return (
        f"one side is in {left.times(own)} and the other in {right.times(own)}" if left and right and is_apart else None
    )


def _bare_numbers(node: Node) -> Iterator[Node]:
    """Those that may have lost their unit, unlike a power, a half or the 2 of 2π."""
    is_coefficient = node.op is Op.DIVIDE and all(len(each.text) == 1 for each in node.args)
    if node.op is Op.NUMBER:
        yield node
    elif node.op is not Op.MEASURE and not is_coefficient and not (literal(node) and node.has(Op.MEASURE)):
        own = node.args[:1] if node.op is Op.POWER else node.args[any(each.text == "π" for each in node.args) :]
        yield from (each for arg in own for each in _bare_numbers(arg))


def misfitting_units(placed: LinkInSubject, outcome: Outcome) -> str | None:
    """`1 eV = 8066 cm⁻¹` only says what corresponds to what, so of two lone quantities the numbers must agree."""
    mismatch = _mismatch(placed, outcome)
    if not mismatch or not _may_be_refuted(placed) or _OTHER_UNITS.search(placed.premises.text):
        return None
    subject, left = placed.subject, placed.link.left
    assert isinstance(subject, Quantities)
    if subject.constant or literal(left):
        is_compound = subject.constant or any(" " in node.text for node in placed.nodes if node.op is Op.MEASURE)
        return mismatch if is_compound and subject.is_determined and outcome.holds else None
    bodies = (each.body for each in outcome.trial.definitions)
    return None if any(each for tree in (left, *bodies) for each in _bare_numbers(tree)) else mismatch


def _may_be_refuted(placed: LinkInSubject) -> bool:
    return not (placed.is_condition or placed.is_shown_as_false)


def _gap(outcome: Outcome) -> float:
    """The largest difference between the sides, as a share of their size."""
    return max(
        float(gap_between(s.left, s.right) / max(magnitude(s.left), magnitude(s.right), 1e-300)) for s in outcome.failed
    )


def is_rounded(placed: LinkInContext, outcome: Outcome) -> str | None:
    if isinstance(placed, LinkInSubject) and (
        _mismatch(placed, outcome) or (not placed.subject.is_determined and not outcome.trial.conditions)
    ):
        return None
    is_measured = TermOp.QUANTITY in outcome.trial.ops and outcome.failed and _gap(outcome) < _BY_MEASUREMENT
    if is_measured and outcome.status is not Status.ROUGHLY and placed.link.has_rounded_numbers:
        return "holds to a few per cent, but not to the digits shown"
    return outcome.detail if outcome.status is Status.ROUGHLY else None


def missing_assumption(placed: LinkInSubject, outcome: Outcome) -> str | None:
    """What would make it true. One that makes a part of it needless is not what its author had in mind."""
    subject, link = placed.subject, placed.link
    if not outcome.is_false or not (placed.statement.card or _is_alike(outcome)):
        return None
    for said, assumed in subject.assumptions():
        context = placed.assuming(assumed)
        is_true = PLAIN.test(placed.read, context, Reading(), patience=1).holds
        if is_true and not assumed.is_pointless(link.sides, partial(_holds, context)):
            return said
    return None


def _is_alike(outcome: Outcome) -> bool:
    """Whether its right side is about nothing that its left is not."""
    left, right = outcome.trial.symbols
    return not right - left - INDEX_SYMBOLS


def _is_fixed(outcome: Outcome) -> bool:
    """Whether what is given settles the values of both sides."""
    first, *others = outcome.failed
    return bool(outcome.trial.conditions and others) and all(
        gap_between(first.left, each.left) < 1e-7 for each in others
    )


def _has_other_meaning(placed: LinkInSubject, outcome: Outcome) -> bool:
    written = " ".join(node.text for node in placed.nodes if node.op is Op.MEASURE)
    sample = outcome.failed[0]
    ratios = (each for names, own in _OTHER_MEANINGS.items() if any(name in written for name in names) for each in own)
    return any(abs(a - ratio * b) < 0.005 * abs(a) for ratio in ratios for a, b in (sample[1:3], sample[2:0:-1]))


def _has_constant_operand(subject: Subject) -> bool:
    """Prose may write `Var(p)` for a variance as a function of p."""
    return isinstance(subject, Probability) and subject.has_constant_operand


def broken_law(placed: LinkInSubject, outcome: Outcome) -> Grounds | None:
    """It fails though all of it is determined, or else it is one slip from a law."""
    subject, trial = placed.subject, outcome.trial
    if not (outcome.is_false and _may_be_refuted(placed)) or trial.guesses or _mismatch(placed, outcome):
        return None
    if (trial.is_numerical and _gap(outcome) < _BY_QUADRATURE) or _has_other_meaning(placed, outcome):
        return None
    is_unsure = isinstance(subject, Probability) and (subject.has_unread_premise or not subject.is_unmistakable)
    has_new_letters = not _is_alike(outcome)
    if isinstance(subject, Quantities):
        is_unsure = not (subject.is_determined and trial.is_closed) or bool(_OTHER_UNITS.search(placed.premises.text))
    if is_unsure or (placed.link.sign in _INCLUSIONS and all(map(ref_of, placed.link.sides))):
        return None
    has_lone_function = any(each.is_function for each in trial.one_sided)
    if not placed.statement.card and (trial.definitions or has_lone_function or _has_constant_operand(subject)):
        return None
    # A number may rest on a parameter whose value is given in words.
    is_of_one_case = bool(trial.symbols[0]) and not trial.symbols[1] and isinstance(subject, Probability)
    is_settled = (subject.is_determined and not is_of_one_case) or (bool(placed.statement.card) and _is_fixed(outcome))

    is_settled &= not (has_new_letters or has_lone_function)
    if (is_settled and (outcome.status is Status.FAILS or TermOp.CODED in trial.ops) and placed.sign != "≈") or (
        is_settled and trial.is_closed
    ):
        is_plain = trial.is_closed and any(map(literal, placed.link.sides))
        return Grounds(repair=None if is_plain else find_repair(placed.world, outcome, lambda _: True))
    is_of_one_variable = isinstance(subject, Probability) and subject.states_one_chance
    if _SPECIAL_KIND.search(placed.premises.text) or placed.link.sign == "≠" or is_of_one_variable:
        return None
    is_for_a_law = isinstance(subject, Probability) and subject.bounds_a_tail
    if not placed.statement.card and (is_for_a_law or not (_is_alike(outcome) and placed.is_first)):
        return None
    repair = find_repair(PLAIN, outcome, lambda _: True, (DIRECTION,)) if placed.link.sign in CONVERSES else None
    repair = repair or find_repair(placed.world, outcome, partial(_is_plausible, placed))
    if repair and (repair.slip.kind == DIRECTION or _is_plausible(placed, repair)):
        return Grounds(repair=repair)
    is_asked = placed.is_answer and not (
        is_of_one_case or has_new_letters or trial.has_open_function or trial.definitions
    )
    return Grounds(repair=repair) if is_asked or _is_given_as_equivalence(placed) else None


def _is_given_as_equivalence(placed: LinkInSubject) -> bool:
    """On a card, two formulas in the same sets or propositions are equated as a law, and never as an equation."""
    left, right = placed.link.sides
    is_of_sets = isinstance(placed.subject, Sets) and bool(placed.statement.card) and placed.link.sign == "="
    is_compound = all(len(name_nodes(each)) > 1 for each in (left, right))
    return is_of_sets and is_compound and letters_in([left]) - {"c", "C"} == letters_in([right]) - {"c", "C"}


def _is_plausible(placed: LinkInSubject, repair: Repair) -> bool:
    """Whether it keeps every letter and every family, and leaves a link that says something."""
    mended = repair.trial.link
    is_empty = repair.is_trivial or mended.left.bare == mended.right.bare or repair.slip.kind == "term"
    # Under a model, a probability may well be conditioned on less.
    if repair.slip.kind == "condition" and not (_CHAIN_RULE.search(placed.premises.text) or placed.premises.given):
        return False
    before, after = (
        {ref.name for side in each.sides for ref in refs_in(side) if ref.indices} for each in (placed.link, mended)
    )
    return not is_empty and after >= before and letters_in(mended.sides) >= letters_in(placed.link.sides)


def wrong_answer(placed: LinkOfAnswer, outcome: Outcome) -> bool:
    return outcome.status is Status.FAILS and not outcome.trial.has_open_function
