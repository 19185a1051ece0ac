"""Hold formulas to the dimensions that the words give their letters. Dimensions that fit verify nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from studycli.checker.findings import Finding
from studycli.checker.judge import in_doubt
from studycli.checker.rules.table import RULE
from studycli.latex.atoms import spelling
from studycli.latex.tree import Node, Op
from studycli.latex.units import factors_of
from studycli.maths.errors import NO_MEANING
from studycli.maths.formula import Formula
from studycli.maths.names import plain, ref_of, shown
from studycli.maths.numbers.units import Dimension, measure
from studycli.maths.subjects.dimensions import Mismatch, dimension_of
from studycli.maths.terms import Term, TermOp
from studycli.prose.cues import pattern, phrases
from studycli.prose.facts import adjacent
from studycli.prose.meanings import Meaning, meaning_of, opening
from studycli.prose.roles import is_denied, role_of
from studycli.prose.sentences import Side, Statement
from studycli.prose.tasks.question import shape_of
from studycli.prose.text import Prose

_OTHER_UNITS, _ASKS_FOR_UNIT, _ASKS = phrases("other_units"), pattern("asks_for_unit"), pattern("asks_for_quantity")
# What these letters are unless the text says otherwise.
_CUSTOMARY = {"g": "m/s^2", "ħ": "J s", "k_B": "J/K", "ε_0": "F/m", "μ_0": "H/m"}
# With fewer letters, or a larger or a decimal number, a formula may be for one case in fixed units.
_MIN_LETTERS, _MAX_NUMBER = 3, 64
_MAX_NEIGHBOURS = 40


def _dimension(meaning: Meaning) -> Dimension:
    """Whether a quantity is per mole is often left unsaid."""
    return measure(meaning.unit)[1].times(measure(meaning.per)[1], -1).without("mol")


def _meanings(prose: Prose, statement: Statement) -> dict[str, Meaning | None]:
    """By name. None for a letter that is explained as something else, or in two ways."""
    card, sentence = statement.card, statement.sentence
    near = prose.statements_in(card.span) if card else [*sentence.statements]
    found: dict[str, set[Meaning]] = {}
    for each in near[:_MAX_NEIGHBOURS]:
        if not each.signs and (tree := each.trees[0]) and (ref := ref_of(tree)) and (meaning := meaning_of(each)):
            found.setdefault(shown(ref.name, tuple(map(repr, ref.indices))), set()).add(meaning)
    return {name: own.pop() if len(own) == 1 else None for name, own in found.items()}


def findings(prose: Prose, statement: Statement) -> Iterator[tuple[Side, Finding]]:
    """On the last side of a statement that is an equation, or is the one answer of its card."""
    card, trees = statement.card, list(filter(None, statement.trees[:2]))
    if statement.signs[:1] not in ("=", "") or role_of(statement).is_condition or prose.is_in_question(statement):
        return
    front = shape_of(card.front) if card and not statement.signs and shape_of(card.answer) == "$" else ""
    if unit := _ASKS_FOR_UNIT.fullmatch(front):
        yield from _of_unit(statement, opening(front[unit.start("quantity") :].split()), "si" in front.split())
    elif len(trees) == 1 + bool(statement.signs) and trees[-1].args and (statement.signs or front):
        asked = opening(_ASKS.sub("", front).split()) if front else None
        if asked or statement.signs:
            with suppress(*NO_MEANING):
                yield from _of_formula(prose, statement, trees, asked)


def _of_unit(statement: Statement, meaning: Meaning | None, is_si: bool) -> Iterator[tuple[Side, Finding]]:
    row = statement.chain.sides[0]
    unit = spelling(row) if len(row) == 1 and not row[0].has_scripts else ""
    if meaning and factors_of(unit):
        (size, own), wanted = measure(unit), measure(meaning.unit)[1].times(measure(meaning.per)[1], -1)
        if own != wanted:
            yield Side(statement, 0), RULE["dimensions"].found(f"{meaning.name} is in {wanted}, and this unit is {own}")
        elif abs(size - 1) < 1e-9 or not is_si:
            yield Side(statement, 0), RULE["right-unit"].found(meaning.name)


def _of_formula(
    prose: Prose, statement: Statement, trees: Sequence[Node], asked: Meaning | None
) -> Iterator[tuple[Side, Finding]]:
    meanings = _meanings(prose, statement)
    numbers = (node.text for tree in trees for node in tree.walk() if node.op is Op.NUMBER)
    if len(meanings) < 2 or not all(each.isdigit() and len(each) < 3 and int(each) <= _MAX_NUMBER for each in numbers):
        return
    terms = Formula(trees).terms

    def name_of(term: Term) -> str:
        indices = (each.text or plain(each.variable.name) for each in term.args if not each.args)
        return shown(term.variable.name, tuple(indices) if term.op is TermOp.VARIABLE else ())

    def of_letter(term: Term) -> Meaning | None:
        own = (name_of(term), name_of(term).removeprefix("Δ"))
        said = next((meanings[each] for each in own if each in meanings), None)
        return said or (Meaning(own[0], _CUSTOMARY[own[0]]) if own[0] in _CUSTOMARY.keys() - meanings else None)

    letters = {
        name_of(part): of_letter(part)
        for term in terms
        for part in term.walk()
        if part.is_free and part not in _indices(terms)
    }
    known = {name: meaning for name, meaning in letters.items() if meaning}
    is_scaled = any(_OTHER_UNITS.search(each.text) for each in adjacent(statement))
    if len(known) < len(letters) or len(known) + bool(asked) < _MIN_LETTERS or is_scaled or is_denied(statement):
        return
    try:
        sides = [dimension_of(each, lambda leaf: (own := of_letter(leaf)) and _dimension(own)) for each in terms]
        left, right = _dimension(asked) if asked else sides[0], sides[-1]
        if left is None or right is None or left == right:
            return
        fault, gap = (
            f"{f'the {asked.name}' if asked else 'the left side'} is in {left}, and the formula in {right}",
            left.times(right, -1),
        )
    except Mismatch as mismatch:
        fault, gap = str(mismatch), None
    finding = replace(
        RULE["dimensions"].found(fault),
        assumptions=tuple(f"{name}: {each.name}" for name, each in known.items() if name != each.name),
    )
    # Physicists often take Boltzmann's constant as 1, and write electromagnetism in other units.
    is_thermal_or_electric = any(
        _dimension(each).without("K").without("A") != _dimension(each) for each in known.values()
    )
    if not statement.card or (is_thermal_or_electric and (gap is None or gap.without("K").without("A") != gap)):
        doubt = RULE["unknown-notation"].found("it may be in other units than those of the SI")
        finding = in_doubt(finding, doubt, is_suspect=True)
    yield Side(statement, len(trees) - 1), finding


def _indices(terms: Sequence[Term]) -> list[Term]:
    return [index for term in terms for part in term.walk() if part.op is TermOp.VARIABLE for index in part.args]
