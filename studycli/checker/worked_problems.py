"""Put the numbers of a card's question into a known result, and see whether its answer comes out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from studycli.checker.findings import Finding, Reference
from studycli.checker.rules.table import RULE
from studycli.latex.tree import Node, Op, make
from studycli.latex.units import factors_of
from studycli.maths.matching.pattern import EQUATION, Pattern
from studycli.maths.matching.quantities import Quantity
from studycli.maths.names import refs_in
from studycli.maths.numbers.decimals import literal, show
from studycli.maths.numbers.units import PURE, Dimension, in_base_units, measure, zero_of
from studycli.maths.subjects.building import put_in
from studycli.maths.subjects.constants import constants
from studycli.maths.subjects.quantities import numeral
from studycli.prose.declarations import value_of
from studycli.prose.measurements import DEGREES, Measurement, measurements
from studycli.prose.premises import premises_of
from studycli.references.entry import Entry, Form
from studycli.references.naming import Named
from studycli.references.query import Query
from studycli.references.search import Agreeing

# Constants are often rounded: g to 9.8, and hc to 1240 eV nm.
_TOLERANCE = 0.003
_MAX_ENTRIES = 3


class _Formula(NamedTuple):
    """`pattern` may be in the card's letters, and `roles` has the entry's quantity for each of its own."""

    entry: Entry
    form: Form
    pattern: Pattern
    roles: Mapping[Quantity, Quantity]


def worked_findings(query: Query, agreed: Agreeing | None, named: Sequence[Named]) -> Iterator[tuple[int, Finding]]:
    """The side that has the numbers: the next after a formula that is `agreed`, or else the query's own."""
    statement, side = query.passage.statement, query.piece.last + bool(agreed)
    trees, card = statement.trees, statement.card
    if not card or not 0 <= side < len(trees) or statement.signs.strip("=≈") or (side > 1 and not agreed):
        return
    if not (tree := trees[side]) or any(ref.name != "π" for ref in refs_in(tree)):
        return
    given = measurements(card.front)
    if not (given or agreed):
        return
    last = trees[-1] or tree
    unit = last.text if last.op is Op.MEASURE else premises_of(query.passage.prose, statement).unit
    if (answer := value_of(_in_si(tree))) is None:
        return
    units = [node.text for node in last.walk() if node.op is Op.MEASURE] or [unit]
    answer *= 1 if tree.has(Op.MEASURE) else measure(units[-1])[0]
    for formula in _formulas(agreed, named):
        if _has_dimension(formula, units[-1]) and (worked := _worked(formula, given, is_whole=not agreed)):
            value, said = worked
            if math.isclose(value, answer, rel_tol=_TOLERANCE) or _rounds(tree, value, answer):
                found = RULE["worked"].found(f"“{formula.entry.title}”")
                cited = Reference(formula.entry.title, formula.entry.file, formula.form.line)
                yield side, replace(found, assumptions=said, reference=cited)
                return


def _rounds(tree: Node, value: float, answer: float) -> bool:
    """To two digits or more."""
    own = literal(tree)
    return bool(own and answer and abs(own.value) >= 10 * own.unit and own.rounds(value * own.value / answer))


def _in_si(node: Node) -> Node:
    if node.op is Op.MEASURE:
        return make(Op.DOT, _in_si(node.args[0]), numeral(measure(node.text)[0]))
    return node.with_args(*map(_in_si, node.args))


def _formulas(agreed: Agreeing | None, named: Sequence[Named]) -> Iterator[_Formula]:
    if agreed:
        roles = {theirs: ours for ours, theirs, _ in agreed.match.pairs}
        yield _Formula(agreed.comparison.entry, agreed.form, agreed.match.card, roles)
        return
    for entry in (each.entry for each in named[:_MAX_ENTRIES] if each.naming == named[0].naming):
        forms = ((form, each) for form in entry.forms for each in form.patterns[:1])
        yield from (_Formula(entry, form, each, {own: own for own in each.used}) for form, each in forms)


def _dimension(formula: _Formula, quantity: Quantity) -> Dimension | None:
    ours = formula.roles.get(quantity)
    letters = formula.entry.by_spelling.get((ours.name, 0), []) if ours and not (ours.arguments or ours.order) else []
    unit = letters[0].unit if letters else None
    return (
        PURE
        if unit == "1"
        else measure(unit.removeprefix("1"))[1]
        if unit and factors_of(unit.removeprefix("1"))
        else None
    )


def _has_dimension(formula: _Formula, unit: str) -> bool:
    subject = formula.pattern.subject
    if formula.pattern.kind != EQUATION or not subject or formula.pattern.is_turned:
        return False
    return _dimension(formula, subject) == measure(unit)[1] or (not unit and _dimension(formula, subject) is not None)


def _worked(formula: _Formula, given: Sequence[Measurement], is_whole: bool) -> tuple[float, tuple[str, ...]] | None:
    """Its value in SI units, and what was put in. If it `is_whole`, it must use all that is given."""
    pattern, values, said, left = formula.pattern, dict[str, Node](), list[str](), list(given)
    letters = {each: _dimension(formula, each) for each in pattern.used if each != pattern.subject}
    for quantity, dimension in letters.items():
        fitting = [each for each in given if _size(each)[1] == dimension]
        is_alone = list(letters.values()).count(dimension) == len(fitting) == 1
        own = next((each for each in fitting if each.name == quantity.name or is_alone), None)
        value = _size(own)[0] if own else _constant(quantity, dimension)
        if value is None:
            return None
        values[quantity.name] = numeral(value)
        said.append(f"{quantity.name} = {f'{own.number:g} {own.unit}'.strip() if own else show(value, 4)}")
        left = [each for each in left if each is not own]
    tree = put_in(pattern.parsed[-1], {node: values[name] for node, name in pattern.written.items() if name in values})
    value = value_of(_with_dots(tree))
    return None if value is None or (is_whole and left) else (value, tuple(said))


def _with_dots(node: Node) -> Node:
    """Numbers side by side are no product."""
    args = tuple(map(_with_dots, node.args))
    return make(Op.DOT, *args) if node.op is Op.PRODUCT else node.with_args(*args)


def _size(given: Measurement) -> tuple[float, Dimension]:
    if given.unit == DEGREES:
        return math.radians(given.number), PURE
    size, dimension = measure(given.unit)
    return given.number * size + (zero_of(given.unit) if given.unit else 0), dimension


def _constant(quantity: Quantity, dimension: Dimension | None) -> float | None:
    own = (each for each in constants() if quantity.name in map(_spelt, each.symbols))
    sizes = (in_base_units(each.name) for each in own)
    return next((size for size, its in sizes if its == dimension), None)


def _spelt(symbol: Node) -> str:
    return "_".join(node.text for node in symbol.walk() if node.text)
