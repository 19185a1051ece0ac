"""A card that asks whether a formula holds, and answers yes or no."""

import re
from dataclasses import replace

from studycli.checker.findings import Finding, Verdict
from studycli.checker.links.in_context import LinkOfAnswer
from studycli.checker.links.plain import PlainLink
from studycli.checker.rules.rule import Grounds
from studycli.checker.rules.table import RULE
from studycli.checker.subjects import subjects_of
from studycli.checker.wording import worded
from studycli.deck import Card
from studycli.latex.tree import Node
from studycli.prose.cues import pattern, phrases, words
from studycli.prose.roles import MATRICES
from studycli.prose.tasks.question import shape_of

YES, NO, ASKS_WHETHER = words("yes"), words("no"), pattern("asks_whether")
_OPENING, _QUALIFIED = re.compile(r"\W*(\w+)[*_\s]*(?:[,.:;!，。—–-]|$)"), phrases("some_only")


def opening_of(card: Card) -> str:
    """The first word of its back, if that stands by itself as "Yes," does."""
    return found[1] if (found := _OPENING.match(card.answer.lower())) else ""


def yes_or_no(placed: PlainLink, usual: Finding) -> Finding:
    """The finding on the formula that is asked about, once the answer is taken into account."""
    statement, card = placed.statement, placed.statement.card
    if not card or card.cloze or (said := opening_of(card)) not in YES | NO or len(statement.signs) != 1:
        return usual
    front = shape_of(card.front)
    is_asked = placed.scope.prose.question_of(card)[:1] == [statement] and ASKS_WHETHER.fullmatch(front)
    if not is_asked or not all(isinstance(each, Node) for each in statement.trees) or statement.chain.modulus:
        return usual
    if usual.verdict is Verdict.VERIFIED:
        is_wrong = (
            said in NO
            and not MATRICES.search(f"{front} {card.answer.lower()}")
            and "both sides defined" not in usual.assumptions
        )
        return (
            RULE["wrong-yes-or-no"].found("the answer is no, but it holds")
            if is_wrong and shape_of(card.answer) in NO
            else usual
        )
    context = next(subjects_of(placed), placed.context)
    link = LinkOfAnswer(placed.left, placed.sign, placed.right, True, True, statement, placed.scope, context)
    failure = next(link.failures(), None) if not link.held else None
    is_clear = (
        failure
        and failure.is_false
        and not (failure.trial.one_sided or failure.trial.has_open_function or failure.trial.guesses)
    )
    refutation = (
        worded(RULE["wrong-answer"], Grounds(outcome=failure), link) if is_clear and not link.other_reading else None
    )
    if not refutation or (said in YES and _QUALIFIED.search(shape_of(card.answer))):
        return usual
    found = (
        RULE["rightly-denied"].found()
        if said in NO
        else RULE["wrong-yes-or-no"].found("the answer is yes, but it does not hold")
    )
    return replace(refutation, code=found.code, verdict=found.verdict, reason=found.reason)
