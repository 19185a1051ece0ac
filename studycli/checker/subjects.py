"""Judge a link by the laws of its subject, where plain arithmetic does not settle it."""

from collections.abc import Iterator
from dataclasses import replace

from studycli.checker.findings import Finding, Verdict
from studycli.checker.judge import judge
from studycli.checker.links.in_context import SIGNS, LinkInSubject
from studycli.checker.links.plain import PlainLink
from studycli.checker.rules.rule import PAST_LIMIT_CODE
from studycli.checker.rules.table import RULE
from studycli.latex.tree import Node, Op
from studycli.maths.context import Context
from studycli.maths.errors import BREAKDOWNS, is_past_limit
from studycli.maths.subjects.choice import in_subjects, may_have_subject
from studycli.prose.facts import is_local
from studycli.prose.premises import premises_of
from studycli.prose.roles import Role, is_called_condition

_SIGNS = frozenset((*"=≈<>≤≥⊆⊇⊨", *SIGNS))
# In these the plain checker has found a doubt that no subject removes.
_KEPT = ("same-sides", "list", "malformed-side", "past-limit")


def subjects_of(placed: PlainLink) -> Iterator[Context]:
    """Its context within each subject that it may belong to. Only definitions that are local count there."""
    homes, statement, offset = placed.scope.homes, placed.statement, placed.statement.chain.span.start
    definitions = {
        name: [each for each in own if each not in homes or is_local(homes[each], statement)]
        for name, own in placed.context.definitions.items()
    }
    local = {name: own for name, own in definitions.items() if own}
    local |= {each.definition.target.name: [each.definition] for each in placed.scope.givens.defined(offset)}
    given = tuple(each.sentence for each in placed.scope.givens.premises(offset))
    premises = premises_of(placed.scope.prose, statement, given)
    return in_subjects(placed.link.sides, placed.sign, replace(placed.context, definitions=local, premises=premises))


def in_its_subject(placed: PlainLink, plain: Finding, is_answer: bool = False) -> Finding:
    """The finding of the first subject that decides the link, or else the plain one, which takes no heed of units."""
    found = _in_subject(placed, plain, is_answer)
    if found is plain and plain.verdict in (Verdict.VERIFIED, Verdict.REFUTED):
        trees = (side.tree for side in (placed.left, placed.right))
        units = [
            {node.text for node in each.walk() if node.op is Op.MEASURE} for each in trees if isinstance(each, Node)
        ]
        if any(len(each) > 1 for each in units) or (all(units) and units[:1] != units[1:]):
            return RULE["not-evaluated"].found("its units could not be compared")
    return found


def _in_subject(placed: PlainLink, plain: Finding, is_answer: bool) -> Finding:
    trees = [side.tree for side in (placed.left, placed.right)]
    sides = [each for each in trees if isinstance(each, Node)]
    statement, scope = placed.statement, placed.scope
    has_units = any(each.has(Op.MEASURE) for each in sides)
    is_settled = plain.code in _KEPT or (plain.verdict is Verdict.VERIFIED and not has_units)
    if is_settled or len(sides) < 2 or placed.sign not in _SIGNS or statement.chain.modulus:
        return plain
    is_in_question = not is_answer and scope.prose.is_in_question(statement)
    is_condition = not is_answer and (placed.role.is_condition or is_in_question)
    if (is_condition and not statement.card) or not may_have_subject(sides, placed.sign, bool(statement.card)):
        return plain
    # "For independent X and Y, …" and "Find …" make no condition of the answer itself.
    is_result = placed.role is Role.GIVEN or (placed.role is Role.SOUGHT and not is_called_condition(statement))
    is_condition &= is_in_question or not is_result or not placed.link.right.args
    try:
        for context in subjects_of(placed):
            where = placed.left, placed.sign, placed.right, placed.is_first, placed.is_last, statement, scope
            found = judge(link := LinkInSubject(*where, context, is_answer, is_condition))
            if (error := link.tried[0].error) and is_past_limit(error):
                return RULE[PAST_LIMIT_CODE].found(str(error))
            # That a condition follows from what is asked about does not make it enough.
            if is_condition and placed.role is Role.SUPPOSED and not is_in_question and context.premises.facts:
                continue
            if found and found.code != "not-evaluated" and _is_news(found, plain, is_condition, sides[1]):
                used = link.tried[0].trial.definitions if link.tried[0].is_evaluated else ()
                scope.givens.note_use_in_subject(statement.chain.span.start, used)
                return found
    except BREAKDOWNS:
        pass
    return plain


def _is_news(found: Finding, plain: Finding, is_condition: bool, right: Node) -> bool:
    """`Cov(X, Y) = 0` is a condition, and no law that lacks its assumption."""
    if found.verdict is not Verdict.UNCHECKED:
        return True
    is_condition |= found.code == "needs-assumption" and not right.args
    return not is_condition and not (plain.is_refuted and found.code == "other-reading")
