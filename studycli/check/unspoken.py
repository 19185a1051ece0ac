"""Equations that a step may use without saying so."""

from collections.abc import Iterator
from itertools import chain, islice

from studycli.check import cues
from studycli.check.attempts import attempt
from studycli.check.case import Case
from studycli.check.cues import Role
from studycli.check.scope import ADJACENT, WITHIN_REACH, letters, read_facts
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op, number, whole_number
from studycli.maths.context import Condition
from studycli.maths.conventions import WEIGHT_LETTERS
from studycli.maths.meaning.model import SYMMETRIC
from studycli.maths.names import letter, reference
from studycli.maths.trials.results import Result, Status

MAX_EQUATIONS = 5


def unspoken(case: Case, result: Result) -> str | None:
    """Why a false link may yet be right, if one such equation bears it out. That may be its own solution."""
    symmetric = {question: 1 for question in result.trial.reading.asked if question[0] is SYMMETRIC}
    for equations in chain(_nearby_equations(case), _normalisations(case), _coincidences(case)):
        # A definition that is assumed as an equation must not be expanded in it.
        expands = result.trial.definitions and not reference(equations[0].relation.args[0])
        context = case.context if expands else case.context.without_definitions()
        status = attempt(case.parse, context.assuming(*equations), Reading(dict(symmetric)), patience=1).status
        if status in (Status.HOLDS, Status.ROUGHLY):
            return f"it holds only given {equations[0].origin}"
        is_beside = equations[0].line == case.mention.line and not reference(equations[0].relation.args[0])
        if is_beside and status in (Status.UNDEFINED, None):
            return "an equation beside it cannot be sampled"
    return None


def _nearby_equations(case: Case) -> Iterator[list[Condition]]:
    """One at a time, and then the two most relevant together."""
    mention, own = case.mention, letters(case.link.sides)
    later = case.scope.passages.mentions[mention.number + 1 : mention.number + 6]
    later = [other for other in later if not other.card or other.card is mention.card]
    solutions = [read_facts(other) for other in later if other.sentence.number <= mention.sentence.number + ADJACENT]
    found = []
    for facts in (*case.scope.around(mention, WITHIN_REACH), *solutions):
        role, is_earlier = cues.role_of(facts.mention), facts.mention.number < mention.number
        is_sibling = facts.mention.sentence is mention.sentence and role is Role.CONCLUDED
        if (is_earlier and not is_sibling) or role.is_assumed:
            found += [equation for equation in facts.equations if letters([equation.relation]) & own]
        name, value = facts.mention.trees[0], facts.mention.trees[-1]
        if facts.definitions and name and value and reference(name) and letters([value]) <= own:
            equation = Condition(Node(Op.RELATION, (name, value), "="), facts.definitions[0].origin, facts.mention.line)
            found += [equation] * (letter(facts.definitions[0].target.name) in own)
    found.sort(key=lambda equation: len(letters([equation.relation]) - own))
    yield from ([equation] for equation in found[:MAX_EQUATIONS])
    if len(found) > 1:
        yield found[:2]


def _normalisations(case: Case) -> Iterator[list[Condition]]:
    """Weights and probabilities add up to 1 without anyone saying so."""
    sums = (node for node in case.nodes if node.op is Op.SUM)
    totals = {
        total.with_args(*total.args[:-1], weight): None
        for total in sums
        if total.args[2].op is not Op.INFINITY
        for weight in total.args[-1].walk()
        if weight.op is Op.SUBSCRIPT and weight.args[1:] == total.args[:1] and weight.args[0].text in WEIGHT_LETTERS
    }
    for total in list(totals)[:2]:
        yield [Condition(Node(Op.RELATION, (total, number(1)), "="), f"that `{to_latex(total)}` is 1")]


def _coincidences(case: Case) -> Iterator[list[Condition]]:
    """If m_2 is gone from the right side, the text may have said that it equals m_1."""
    left, right = ([node for node in dict.fromkeys(side.walk()) if node.op is Op.SUBSCRIPT] for side in case.link.sides)
    pairs = ((gone, kept) for gone in left if gone not in right for kept in right if kept in left)
    for gone, kept in islice((pair for pair in pairs if pair[0].args[0] == pair[1].args[0]), 2):
        if whole_number(gone.args[1]) is not None:
            yield [Condition(Node(Op.RELATION, (gone, kept), "="), f"that `{to_latex(gone)} = {to_latex(kept)}`")]
