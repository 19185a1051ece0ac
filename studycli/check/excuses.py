"""Reasons not to refute a link that is false as it stands."""

import math
from collections.abc import Iterator

from studycli.check import cues
from studycli.check.attempts import Attempt, Parse, attempt
from studycli.check.passages import Mention
from studycli.check.scope import ADJACENT, WITHIN_REACH, Scope, letters, read_facts
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op
from studycli.maths.context import Condition, Context
from studycli.maths.names import letter, reference
from studycli.maths.testing import Status

MAX_EQUATIONS = 6
# Ratios between common units: time, angle, bits and bytes.
_UNIT_RATIOS = (60, 3600, 24, 7, 12, 365, 8, 180 / math.pi, 2**10, 2**20, 2**30, 2**40)


def excuse(parse: Parse, context: Context, mention: Mention, scope: Scope, tried: list[Attempt]) -> str | None:
    link = parse(Reading())
    if reason := scope.setting(mention, list(link.sides)):
        return reason
    results = [each.result for each in tried if each.result and each.result.failed]
    if results and results[0].trial.is_closed and not results[0].trial.definitions:
        sample = results[0].failed[0]
        has_unit = isinstance(mention.following, str) and mention.following not in ("", ",", "and", "so", "which")
        return "it may be a change of units" if has_unit and _is_unit_ratio(sample.left, sample.right) else None
    for equations in _equations(mention, scope, letters(link.sides)) if results else ():
        for base in (context, context.without_definitions()):
            if attempt(parse, base.assuming(*equations)).status in (Status.HOLDS, Status.MIXED, Status.ROUGHLY):
                if not any(each.status is Status.MIXED for each in tried) or attempt(parse, base.assuming(*equations)).status is Status.HOLDS:
                    return f"it holds only where the equation at {equations[0].origin} does"
    return None


def _is_unit_ratio(left: object, right: object) -> bool:
    try:
        ratio = abs(math.log10(abs(float(left) / float(right))))  # type: ignore[arg-type]
    except (TypeError, ValueError, ArithmeticError):
        return False
    return (ratio > 0.5 and abs(ratio - round(ratio)) < 0.002) or any(abs(ratio - math.log10(r)) < 0.01 for r in _UNIT_RATIOS)


def _equations(mention: Mention, scope: Scope, own: set[str]) -> Iterator[list[Condition]]:
    """Equations nearby that a step could be using without saying so, or that solve it: singly, then together."""
    later = scope.passages.mentions[mention.number + 1 : mention.number + 6]
    solutions = [read_facts(other) for other in later if other.sentence.number <= mention.sentence.number + ADJACENT]
    found = []
    for facts in (*scope.around(mention, WITHIN_REACH), *solutions):
        is_later = facts.mention.number > mention.number
        if (not is_later and facts.mention.sentence is not mention.sentence) or cues.role_of(facts.mention).is_condition:
            found += [equation for equation in facts.equations if letters([equation.relation]) & own]
        trees = facts.mention.trees
        for defined in facts.definitions:
            ends = (trees[0], trees[-1] or defined.body)
            if ends[0] and reference(ends[0]) and letter(defined.target.name) in own and letters([ends[1]]) <= own:
                found.append(Condition(Node(Op.RELATION, (ends[0], ends[1]), "="), defined.origin))
    found.sort(key=lambda equation: len(letters([equation.relation]) - own))
    yield from ([equation] for equation in found[:MAX_EQUATIONS])
    if len(found) > 1:
        yield found[:2]
