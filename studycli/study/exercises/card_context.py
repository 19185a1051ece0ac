"""What a learner may take as known when answering a card."""

import re
from dataclasses import replace

from studycli.checker.scope import Scope
from studycli.latex.tree import number
from studycli.maths.compare.symbol_kinds import with_kinds_fixed
from studycli.maths.context import Context, Rank, Trait
from studycli.prose.card import ParsedCard, formulas
from studycli.prose.cues import pattern
from studycli.prose.facts import read_facts
from studycli.prose.premises import premises_of
from studycli.prose.sentences import Statement

_MATRICES = pattern("linear_algebra", re.IGNORECASE)
_LENGTHS = {2: pattern("two_dimensions", re.IGNORECASE), 3: pattern("three_dimensions", re.IGNORECASE)}


def card_context(parsed: ParsedCard, shown: list[Statement]) -> Context:
    """The whole card's shapes, but only the definitions and ranges that the learner is shown."""
    scope, statements = Scope(parsed.prose), parsed.prose.statements
    for statement in statements:
        # All of it counts as said in one place, however many sentences it has.
        facts = replace(read_facts(statement), statement=statements[-1])
        if statement not in shown:
            facts = replace(facts, definitions=[], declared=[pair for pair in facts.declared if pair[1].rank])
        scope.add(facts)
    found = scope.context(statements[-1], list(formulas(statements)))
    subject = " ".join((parsed.text, parsed.card.deck, parsed.card.section or ""))
    found = replace(found, premises=premises_of(parsed.prose, statements[-1]))
    return _sized(parsed, replace(found, conditions=(), speaks_of_matrices=bool(_MATRICES.search(subject))))


def _sized(parsed: ParsedCard, context: Context) -> Context:
    """Give vectors the length that a question about "2D inputs" says, unless a matrix could change it."""
    lengths = [length for length, said in _LENGTHS.items() if said.search(parsed.front)]
    declared = with_kinds_fixed(formulas(parsed.prose.statements), context).declarations if len(lengths) == 1 else {}
    if any(each.rank is Rank.MATRIX for each in declared.values()):
        return context
    sized = {
        symbol: replace(each, sizes=tuple(map(number, lengths)))
        for symbol, each in declared.items()
        if each.rank is Rank.VECTOR and not (each.sizes or Trait.FUNCTION in each.traits)
    }
    return replace(context, declarations={**context.declarations, **sized})
