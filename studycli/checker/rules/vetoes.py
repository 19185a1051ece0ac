"""Tests for links that are false as they stand, and may yet be right."""

import re

from studycli.checker.links.placed import PlacedLink
from studycli.checker.links.plain import PlainLink
from studycli.latex.tree import CALCULUS, Node, Op
from studycli.maths.names import letter, letters_in, ref_of
from studycli.maths.worlds.outcome import Outcome
from studycli.prose.facts import ADJACENT, NEAR

_DECIMAL_COMMA = re.compile(r"\d,\d")


def other_reading(placed: PlacedLink, _: Outcome) -> str | None:
    return " and ".join(placed.other_reading.reading.notes) if placed.other_reading else None


def unread_condition(placed: PlainLink, outcome: Outcome) -> str | None:
    """The line of a condition on its symbols that cannot be sampled. `f(x) < 0` is said of all x, and so is one."""
    own, near = letters_in(placed.link.sides), placed.scope.around(placed.statement, ADJACENT)
    called = outcome.trial.model.free_symbols if outcome.is_evaluated else ()
    functions = {letter(free.name) for free in called if free.is_function}
    for facts in near:
        # The question and the answer of a task are no conditions on each other.
        own_statements = {placed.statement, placed.left.statement}
        unread = set() if len(own_statements) > 1 and facts.statement in own_statements else facts.unread
        if unread & own or functions & letters_in(each.relation for each in facts.inequalities):
            return str(facts.statement.line)
    return None


def estimates_by_a_method(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether it starts an estimate, by the trapezium rule or a series, which may be far off and still be right."""
    return placed.link.sign == "≈" and placed.link.left.has(*CALCULUS, Op.FUNCTION) and not placed.is_last


def acts_on_an_equation(placed: PlainLink, outcome: Outcome) -> bool:
    """Whether one derivative or integral is taken of both sides of an equation nearby."""
    left, right = placed.link.sides
    if left.op not in CALCULUS or (left.op, left.args[:-1]) != (right.op, right.args[:-1]):
        return False
    nearby = (each.relation for facts in placed.scope.around(placed.statement, NEAR) for each in facts.equations)
    return any({side.bare for side in each.args} == {left.args[-1].bare, right.args[-1].bare} for each in nearby)


def is_cut_in_doubt(placed: PlainLink, _: Outcome) -> bool:
    """Whether a side runs over two rows that may be two statements, stops at a colon, or ends an aside."""
    chain, span = placed.statement.chain, placed.left.span.join(placed.right.span)
    before = placed.left.index - 1 if placed.left.statement is placed.statement else -1
    is_after_colon = before >= 0 and chain.relations[before].sign == ":" and before > 0
    is_before_colon = placed.statement.signs[placed.right.index :].startswith(":")
    # After an aside such as `v = e^x`, a display that starts with `=` carries on the chain before that.
    aside = placed.left.statement
    is_after_aside = (
        aside is not placed.statement and aside.signs == "=" and bool(aside.trees[0] and _is_name(aside.trees[0]))
    )
    is_after_aside &= placed.link.right.has(*CALCULUS) and not placed.link.left.has(*CALCULUS)
    # The comma that parts it from the statement before may be a decimal one.
    start = placed.left.span.start
    is_after_comma = _DECIMAL_COMMA.fullmatch(placed.scope.prose.document.scan.text, max(0, start - 2), start + 1)
    return (
        bool(is_after_comma)
        or is_after_aside
        or is_after_colon
        or is_before_colon
        or any(map(span.holds, chain.unsure_joints))
    )


def _is_name(side: Node) -> bool:
    """A letter or its differential, but no function."""
    return bool(ref_of(side)) or (side.op is Op.PRODUCT and side.size == 3 and side.args[0].text == "d")
