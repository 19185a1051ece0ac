"""Judge "suppose A; then B" at points where A holds."""

from studycli.check import cues, findings
from studycli.check.attempts import attempt
from studycli.check.case import Case
from studycli.check.claims import Finding, stated
from studycli.check.cues import Role
from studycli.check.scope import ADJACENT, letters
from studycli.latex.tree import mentions
from studycli.maths.context import Condition
from studycli.maths.repair import find_repair
from studycli.maths.trials.results import Result, Status

MAX_PREMISES = 3


def consequence(case: Case) -> Finding | None:
    premises = _premises(case)
    result = attempt(case.parse, case.context.assuming(*premises), patience=2).result if premises else None
    if result is None or not set(premises) & set(result.trial.premises):
        return None
    if result.status is Status.HOLDS:
        repeats = any(set(premise.relation.args) == set(case.link.sides) for premise in premises)
        return stated("a condition, repeated") if repeats else findings.verified(result)
    return _slip(case, result, premises) if result.status is Status.FAILS else None


def _premises(case: Case) -> list[Condition]:
    """The equations that the link is said to follow from."""
    if case.role is not Role.CONCLUDED or not case.is_first or case.link.sign != "=":
        return []
    bodies = [found.body for named in case.context.definitions.values() for found in named[:1]]
    own = letters([*case.link.sides, *bodies])
    premises = []
    for facts in case.scope.around(case.mention, ADJACENT):
        is_assumed = cues.role_of(facts.mention) in (Role.GIVEN, Role.SUPPOSED, Role.RECALLED)
        for equation in facts.equations if is_assumed or facts.mention.number == case.mention.number - 1 else ():
            its = letters([equation.relation])
            if its & own and len(its - own) <= 1:
                premises.append(equation)
    return premises[:MAX_PREMISES]


def _slip(case: Case, result: Result, premises: list[Condition]) -> Finding | None:
    """With few symbols, an edit would fit by chance: x = 3 is one edit from whichever root was found."""
    trial = result.trial
    if len(trial.names) < 3 or case.reach(trial) > ADJACENT:
        return None
    repair = find_repair(trial, result)
    if repair is None or repair.is_trivial or "term" in repair.slip.kind:
        return None
    # "Suppose y = A; then y = B" is more often another case than a consequence.
    is_parallel = any(
        case.link.left in sides and not all(mentions(side, case.link.left) for side in sides)
        for sides in (premise.relation.args for premise in premises)
    )
    if is_parallel or cues.is_denied(case.mention) or case.unread_restriction():
        return None
    return findings.refuted(result, repair)
