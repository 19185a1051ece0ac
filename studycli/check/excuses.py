"""Reasons not to refute a link that is false as it stands."""

import math
from collections.abc import Iterator
from itertools import chain

from studycli.check import cues
from studycli.check.attempts import Attempt, Parse, attempt
from studycli.check.cues import Role
from studycli.check.passages import Mention
from studycli.check.scope import ADJACENT, WITHIN_REACH, Scope, letters, read_facts
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tree import Node, Op, number
from studycli.maths.context import Condition, Context
from studycli.maths.names import letter, reference
from studycli.maths.testing import Status
from studycli.maths.trial import Link, Trial

MAX_EQUATIONS = 5
WEIGHT_LETTERS = frozenset("pqwyαπλθ")
# Ratios between common units: time, angle, bits and bytes.
_UNIT_RATIOS = (60, 3600, 24, 7, 12, 365, 8, 180 / math.pi, 2**10, 2**20, 2**30, 2**40)


def excuse(parse: Parse, context: Context, mention: Mention, scope: Scope, tried: list[Attempt]) -> str | None:
    link = parse(Reading())
    if reason := scope.setting(mention, list(link.sides)):
        return reason
    results = [each.result for each in tried if each.result and each.result.failed]
    if results and (reason := _loosely_meant(results[0].trial, mention)):
        return reason
    if results and results[0].trial.is_closed and not results[0].trial.definitions:
        sample = results[0].failed[0]
        has_unit = isinstance(mention.following, str) and mention.following not in ("", ",", "and", "so", "which")
        return "it may be a change of units" if has_unit and _is_unit_ratio(sample.left, sample.right) else None
    for equations in chain(_equations(mention, scope, letters(link.sides)), _normalisations(link)) if results else ():
        # A definition that is assumed as an equation must not be expanded in it.
        uses_definitions = results[0].trial.definitions and not reference(equations[0].relation.args[0])
        base = context if uses_definitions else context.without_definitions()
        if attempt(parse, base.assuming(*equations), patience=1).status in (Status.HOLDS, Status.ROUGHLY):
            return f"it holds only given {equations[0].origin}"
    return None


def _loosely_meant(trial: Trial, mention: Mention) -> str | None:
    if trial.is_closed:
        return None
    if any(
        relation.remark
        and relation.span.start >= trial.link.left.span.end
        and relation.span.end <= trial.link.right.span.start
        for relation in mention.statement.relations
    ):
        return "the step cites something that is not followed up"
    if (
        not trial.is_antiderivative
        and cues.leaves_something_out(mention.sentence)
        and not trial.link.left.has(Op.INTEGRAL)
    ):
        return "the text says that something is left out"
    if len({node.text for side in trial.link.sides for node in side.walk() if node.op is Op.DOT}) > 1:
        return "`*` and `·` may be different operations"
    if (
        "i" in trial.resolver.survey.subscripts
        and any(
            node.op is Op.PRODUCT and "i" in [factor.text for factor in node.args] for node in trial.link.left.walk()
        )
        and Op.FUNCTION in trial.ops
    ):
        return "`i` may be both an index and the imaginary unit"
    endings = [side.args[-1].text if side.op is Op.ADD else "" for side in trial.link.sides]
    if not trial.is_antiderivative and any(ending in ("C", "const", "constant") for ending in endings):
        return "its constant may have absorbed the difference"
    return None


def _normalisations(link: Link) -> Iterator[list[Condition]]:
    """Weights and probabilities add up to 1 without anyone saying so."""
    sums = (
        node for side in link.sides for node in side.walk() if node.op is Op.SUM and node.args[2].op is not Op.INFINITY
    )
    totals = {
        total.with_args(*total.args[:-1], weight): None
        for total in sums
        for weight in total.args[-1].walk()
        if weight.op is Op.SUBSCRIPT and weight.args[1:] == total.args[:1] and weight.args[0].text in WEIGHT_LETTERS
    }
    for total in list(totals)[:2]:
        yield [Condition(Node(Op.RELATION, (total, number(1)), "="), f"that `{to_latex(total)}` is 1")]


def _is_unit_ratio(left: object, right: object) -> bool:
    try:
        ratio = abs(math.log10(abs(float(left) / float(right))))  # type: ignore[arg-type]
    except (TypeError, ValueError, ArithmeticError):
        return False
    return (ratio > 0.5 and abs(ratio - round(ratio)) < 0.002) or any(
        abs(ratio - math.log10(r)) < 0.01 for r in _UNIT_RATIOS
    )


def _equations(mention: Mention, scope: Scope, own: set[str]) -> Iterator[list[Condition]]:
    """Equations nearby that a step could be using without saying so, or that solve it: singly, then together."""
    later = scope.passages.mentions[mention.number + 1 : mention.number + 6]
    solutions = [read_facts(other) for other in later if other.sentence.number <= mention.sentence.number + ADJACENT]
    found = []
    for facts in (*scope.around(mention, WITHIN_REACH), *solutions):
        is_later = facts.mention.number > mention.number
        if (not is_later and facts.mention.sentence is not mention.sentence) or cues.role_of(facts.mention) not in (
            Role.PLAIN,
            Role.CONCLUDED,
        ):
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
