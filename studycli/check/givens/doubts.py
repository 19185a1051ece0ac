"""Reasons why a statement that fails in a setting may yet be right."""

from contextlib import suppress

import numpy as np

from studycli.check import cues
from studycli.check.givens.logic import relation
from studycli.check.givens.outcomes import Outcome
from studycli.check.givens.problems import problem_in
from studycli.check.givens.stage import Stage
from studycli.check.passages import Mention
from studycli.latex.tree import Op
from studycli.maths.errors import BREAKDOWNS, Clash, Undecided, Undefined, Unusable
from studycli.maths.names import reference, references
from studycli.maths.setting.formula import Formula
from studycli.maths.setting.instances import Instance


def misreading(found: Outcome, mention: Mention) -> str | None:
    """A sign that it was not read as it was meant."""
    if found.formula.guesses:
        return found.formula.guesses[0]
    problem = problem_in(mention)
    is_infinite = found.failed and any(np.isinf(np.array(side, float)).any() for side in found.failed[0].sides)
    if problem and (problem.has_loose_conditions or (is_infinite and not problem.constraints)):
        return "a constraint may have been missed; put them all after `subject to`"
    return None


def doubt(found: Outcome, stage: Stage, mention: Mention, offset: int, is_demanded: bool) -> str | None:
    """An `expect` comment overrules what the words around a statement suggest."""
    near = stage.neighbours(offset)
    if found.statement and found.statement.text == "≈" and stage.setting(offset).is_random:
        return "it is an approximation whose range is not given"
    for other in near if found.failed else ():
        if other is not mention and _is_premise(other, stage) and _is_unmet(other, found.failed[0].instance):
            return f"the setting does not meet the condition at line {other.line}"
    if is_demanded:
        return None
    if any(map(cues.supposes, stage.sentences_up_to(mention))):
        return "it may be said of a special case; an `expect` comment can say which"
    if not found.is_solved and any(stage.homes[each] not in near for each in found.formula.definitions):
        return "it rests on a definition from elsewhere"
    return None


def _is_premise(mention: Mention, stage: Stage) -> bool:
    """Whether it is a condition, stands in the question, or gives a symbol a value by way of example."""
    if not mention.signs or not all(mention.trees) or mention in stage.asserted:
        return False
    name, value, *_ = filter(None, mention.trees)
    is_value = mention.signs == "=" and not references(value) and (reference(name) or name.op is Op.BRACKET)
    is_leading = mention is not list(mention.sentence.mentions)[-1]
    is_example = is_value and (is_leading or stage.setting(mention.statement.span.start).is_random)
    return bool(is_example) or cues.role_of(mention).is_condition or stage.is_in_question(mention)


def _is_unmet(mention: Mention, instance: Instance) -> bool:
    with suppress(Undecided, Undefined, Unusable, Clash, *BREAKDOWNS):
        formula = Formula([relation(mention)])
        evaluator = formula.at(instance)
        return not (formula.unknown or formula.indices or evaluator.truth(evaluator.trees[0]))
    return False
