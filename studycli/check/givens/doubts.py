"""Reasons why a statement that fails in a setting may yet be right."""

from contextlib import suppress

from studycli.check import cues
from studycli.check.givens.expectations import relation
from studycli.check.givens.outcomes import Outcome
from studycli.check.givens.stage import Stage
from studycli.check.passages import Mention
from studycli.maths.errors import BREAKDOWNS, Clash, Undecided, Undefined, Unusable
from studycli.maths.names import reference
from studycli.maths.rounding import literal
from studycli.maths.setting.formula import Formula
from studycli.maths.setting.givens import Solved
from studycli.maths.setting.instances import Instance


def doubt(found: Outcome, stage: Stage, mention: Mention, offset: int, is_demanded: bool) -> str | None:
    """An `expect` comment overrules what the words around a statement suggest."""
    formula, near = found.formula, stage.neighbours(offset)
    if formula.guesses:
        return formula.guesses[0]
    if found.statement and found.statement.text == "≈" and stage.setting(offset).is_random:
        return "it is an approximation whose range is not given"
    for other in near if found.failed else ():
        if other is not mention and _is_unmet_condition(other, found.failed[0].instance):
            return f"the setting does not meet the condition at line {other.line}"
    if is_demanded:
        return None
    if any(cues.supposes(other.sentence) for other in near if other.number <= mention.number):
        return "it may be said of a special case; an `expect` comment can say which"
    if not found.is_solved and any(stage.homes[each] not in near for each in formula.definitions):
        return "it rests on a definition from elsewhere"
    return None


def _is_unmet_condition(mention: Mention, instance: Instance) -> bool:
    """Whether it asks something of the sampled symbols, or gives one a value, that the instance does not meet."""
    if not mention.signs or not all(mention.trees):
        return False
    is_value = mention.signs == "=" and all(tree and (reference(tree) or literal(tree)) for tree in mention.trees)
    if is_value or cues.role_of(mention).is_condition:
        with suppress(Undecided, Undefined, Unusable, Clash, *BREAKDOWNS):
            formula = Formula([relation(mention)])
            evaluator = formula.at(instance)
            is_solved = any(isinstance(given, Solved) for given in formula.givens)
            return not (formula.unknown or formula.indices or is_solved) and not evaluator.truth(evaluator.trees[0])
    return False
