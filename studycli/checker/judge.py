"""The verdict on one link, with or without a setting: test its readings, and ask the rules phase by phase."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

from studycli.checker.findings import Finding
from studycli.checker.links.placed import PlacedLink
from studycli.checker.links.plain import PlainLink
from studycli.checker.rules.rule import Applies, Charge, Grounds, Phase, Rule
from studycli.checker.rules.table import RULE, RULES
from studycli.checker.wording import worded
from studycli.latex.tokens import LatexError
from studycli.maths.errors import BREAKDOWNS, broken_down
from studycli.maths.worlds.outcome import Outcome

AnyFinding = TypeVar("AnyFinding", bound=Finding)


class _Ruling(NamedTuple):
    finding: Finding
    grounds: Grounds


def judge(placed: PlacedLink) -> Finding | None:
    """None only for a link in a setting that has nothing to say of it. No one formula may stop the others."""
    try:
        ruling = _decide(placed)
        return ruling and (_doubted(placed, ruling) if ruling.finding.is_refuted else ruling.finding)
    except LatexError as error:
        return worded(RULE["unread-side"], Grounds(error=error), placed)
    except BREAKDOWNS as error:
        return RULE["not-evaluated"].found(broken_down(error))


def judge_plainly(placed: PlainLink) -> Finding:
    finding = judge(placed)
    assert finding, "the last rule for a plain link always applies"
    return finding


def _decide(placed: PlacedLink) -> _Ruling | None:
    if ruling := _first(Phase.FORM, placed):
        return ruling
    if placed.held:
        return _first(Phase.HOLDS, placed, placed.held)
    ruling = next(filter(None, (_first(Phase.FAILS, placed, each) for each in placed.failures())), None)
    if ruling and (ruling.finding.is_refuted or ruling.finding.suspect):
        if placed.held_as_also_read:
            return _first(Phase.HOLDS, placed, placed.held_as_also_read)
        if not (veto := _first(Phase.VETO, placed, (placed.failed or placed.tried)[0])):
            return ruling
        ruling = veto
    return _first(Phase.PREMISES, placed) or ruling or _first(Phase.UNDECIDED, placed)


def _doubted(placed: PlacedLink, ruling: _Ruling) -> Finding:
    """A refutation stands if no rule doubts it. With one doubt it is suspect, and with more it is merely unchecked."""
    finding, grounds = ruling
    assert grounds.outcome
    charge = Charge(finding.code, grounds.outcome, grounds.repair)
    asked = ((rule, test(placed, charge)) for rule, test in _rules_for(type(placed), Phase.DOUBT))
    doubts = [rule.found("" if detail is True else str(detail)) for rule, detail in asked if detail]
    return in_doubt(finding, doubts[0], is_suspect=len(doubts) == 1) if doubts else finding


def in_doubt(refutation: AnyFinding, doubt: Finding, is_suspect: bool) -> AnyFinding:
    """A refutation that is withdrawn. It keeps its counterexample and its repair."""
    reason = f"{refutation.reason}, but {doubt.reason}"
    return replace(refutation, code=doubt.code, verdict=doubt.verdict, reason=reason, suspect=is_suspect)


def _first(phase: Phase, placed: PlacedLink, *asked_about: Outcome) -> _Ruling | None:
    """The ruling of the first rule that applies. A refutation does not if no counterexample stands."""
    for rule, test in _rules_for(type(placed), phase):
        if applies := test(placed, *asked_about):
            grounds = applies if isinstance(applies, Grounds) else Grounds("" if applies is True else applies)
            grounds = grounds._replace(outcome=grounds.outcome or next(iter(asked_about), None))
            if finding := worded(rule, grounds, placed):
                return _Ruling(finding, grounds)
    return None


@cache
def _rules_for(kind: type, phase: Phase) -> list[tuple[Rule, Callable[..., Applies]]]:
    return [(rule, rule.test) for rule in RULES if rule.test and phase in rule.phases and issubclass(kind, rule.kind)]
