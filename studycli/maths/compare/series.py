"""Set the first terms of a series, written with dots, against as many terms of another."""

from contextlib import suppress
from typing import NamedTuple

from studycli.latex.tree import EMPTY, Node, Op, number, substitute, sum_of, whole_number
from studycli.maths.calls import growth_of
from studycli.maths.errors import Undecided
from studycli.maths.resolve.dots import fill_in

# Fewer do not show a pattern.
MIN_TERMS = 3


class FirstTerms(NamedTuple):
    # The sums of as many terms as both show.
    expected: Node
    given: Node
    is_too_short: bool = False
    # The answer's further terms, and those with which the expected pattern seems to go on.
    further: tuple[Node, ...] = ()
    guessed: tuple[Node, ...] = ()


def first_terms(expected: Node, given: Node) -> FirstTerms | None:
    """The first terms of two series. None unless both are series, and at least one trails off."""
    own, other = _written(expected), _written(given)
    count = max(len(own), len(other))
    if not count or not (own or _is_infinite(expected)) or not (other or _is_infinite(given)):
        return None
    wanted, shown = own or _expanded(expected, count), other or _expanded(given, count)
    shared = min(len(wanted), len(shown))
    terms = FirstTerms(sum_of(wanted[:shared]), sum_of(shown[:shared]), shared < min(MIN_TERMS, len(own) or MIN_TERMS))
    return terms._replace(further=tuple(shown[shared:]), guessed=_continued(own, count)) if shown[shared:] else terms


def _written(node: Node) -> list[Node]:
    """The terms before the dots, or the O(…), that end a sum."""
    terms = list(node.args) if node.op is Op.ADD else []
    while terms and _is_tail(terms[-1]):
        terms.pop()
    return terms if len(terms) < len(node.args) and not any(term.has(Op.DOTS) for term in terms) else []


def _is_tail(term: Node) -> bool:
    return _is_tail(term.args[0]) if term.op is Op.NEGATE else term.op is Op.DOTS or growth_of(term) is not None


def _is_infinite(node: Node) -> bool:
    if node.op is not Op.SUM:
        return False
    return whole_number(node.args[1]) is not None and node.args[2].op is Op.INFINITY and node.args[3] == EMPTY


def _expanded(series: Node, count: int) -> list[Node]:
    index, lower, *_, body = series.args
    start = whole_number(lower) or 0
    return [substitute(body, index, number(start + step)) for step in range(count)]


def _continued(terms: list[Node], count: int) -> tuple[Node, ...]:
    """The terms that follow some by their pattern, up to so many in all."""
    with suppress(Undecided):
        (*before, rest), _ = fill_in(Op.SUM, [*terms, Node(Op.DOTS)])
        return (*before, *_expanded(rest, count))[len(terms) : count]
    return ()
