"""Make the finding of a rule that applies: its reason, assumptions, counterexample and repair."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from studycli.checker.edits import edit_for
from studycli.checker.findings import Finding, Verdict
from studycli.checker.links.placed import PlacedLink
from studycli.checker.rules.rule import Grounds, Rule
from studycli.latex.printer import to_latex
from studycli.latex.tokens import LatexError
from studycli.maths.errors import OUTSIDE_DOMAIN
from studycli.maths.names import shown
from studycli.maths.numbers.decimals import shown_apart
from studycli.maths.operators.logic import OBJECTIVE
from studycli.maths.slips.repair import DIRECTION, Repair
from studycli.maths.terms import TermOp
from studycli.maths.trial import Link, Trial
from studycli.maths.worlds.outcome import Outcome, Sample
from studycli.source import Span

MAX_VALUES = 24
_FAILURES = {
    "=": "the sides differ",
    "≈": "the sides are not close",
    "≡": "the sides are not congruent",
    OBJECTIVE: "it differs from the objective that it restates",
}


def worded(rule: Rule, grounds: Grounds, placed: PlacedLink) -> Finding | None:
    """None for a refutation whose counterexample does not survive higher precision."""
    finding, outcome, source = (
        rule.found(grounds.detail, grounds.error),
        grounds.outcome,
        placed.scope.prose.document.source,
    )
    if isinstance(grounds.error, LatexError):
        return replace(finding, span=source.locate(grounds.error.span))
    if grounds.is_suspect:
        finding = replace(finding, suspect=True)
    if outcome is None or not (
        rule.verdict in (Verdict.VERIFIED, Verdict.REFUTED) or (finding.suspect and outcome.failed)
    ):
        return finding
    if rule.verdict is Verdict.VERIFIED:
        known = (*assumptions(outcome), *_domain(outcome))
        return replace(
            finding, reason=outcome.detail, assumptions=tuple(dict.fromkeys(known)), remark=outcome.remark or None
        )
    link, repair = placed.link, grounds.repair
    if rule.code == "units":
        return replace(finding, span=source.locate(link.right.span))
    if outcome.failed and not outcome.clash:
        if (found := placed.world.counterexample(outcome)) is None:
            return None
        finding = replace(
            finding,
            reason=finding.reason or failure(outcome.trial),
            assumptions=assumptions(outcome),
            counterexample=values_of(found),
            sides=None if found.left is None else shown_apart(found.left, found.right),
        )
        place = link.right.span
    elif clash := outcome.clash:
        known = assumptions(outcome) if outcome.basis.givens else ()
        finding, place = replace(finding, reason=f"the shapes do not fit: {clash}", assumptions=known), clash.place
    else:
        finding, place = replace(finding, reason=outcome.detail), link.left.span
    if repair:
        finding = replace(finding, repair=f"holds with {repair.slip.describe()}", edit=edit_for(repair, placed))
    return replace(finding, span=source.locate(_at_fault(place, repair, link)))


def failure(trial: Trial) -> str:
    sign = trial.link.sign
    return (
        "the derivatives of the sides differ"
        if trial.is_antiderivative
        else _FAILURES.get(sign, f"`{sign}` does not hold")
    )


def values_of(found: Sample) -> dict[str, str]:
    return {index: str(value) for index, value in found.indices.items()} | dict(
        islice(found.point.shown().items(), MAX_VALUES)
    )


def _at_fault(place: Span, repair: Repair | None, link: Link) -> Span:
    """What the repair changes, or else the place given, unless that lies in a definition elsewhere."""
    places = (*((repair.slip.place, repair.slip.old.span) if repair and repair.slip.kind != DIRECTION else ()), place)
    own = (span for span in places if span.end and any(side.span.holds(span.start) for side in link.sides))
    return next(own, link.right.span)


def assumptions(outcome: Outcome) -> tuple[str, ...]:
    """What a test took as known."""
    lines = sorted({given.line for given in outcome.basis.givens})
    known = [f"the setting at line{'s' if lines[1:] else ''} {', '.join(map(str, lines))}"] if lines else []
    known += [f"{shown(found.target.name)} as defined by {found.origin}" for found in outcome.basis.definitions]
    known += _guessed(outcome.trial) if outcome.prepared and not outcome.trial.given else ()
    return tuple(dict.fromkeys((*known, *outcome.reading.notes)))


def _guessed(trial: Trial) -> Iterator[str]:
    """What was taken from the text around a link, or from custom."""
    if subject := trial.context.subject:
        yield from subject.described()
        yield from (f"`{to_latex(each.relation)}`" for each in trial.assumed)
        return
    for condition in trial.assumed:
        yield f"the condition at {condition.origin}"
    for free in trial.model.free_symbols:
        yield from free.declared.describe(shown(free.key.name))
    if functions := [shown(free.name) for free in trial.model.free_symbols if free.is_function]:
        yield f"{', '.join(dict.fromkeys(functions))} any smooth function"
    capitals = [key.name for key in trial.model.undeclared_scalars if key.name in "ABCDMPQ" and not key.arity]
    if len(capitals) > 1:
        yield f"{', '.join(capitals)} are numbers"
    lengths = {size.root.given.text for size in trial.model.shapes.guessed_lengths if size.root.given}
    yield from (f"vectors of length {length}" for length in sorted(lengths))
    if trial.is_antiderivative:
        yield "up to a constant"
    logarithms = (node for side in trial.link.sides for node in side.walk() if node.text == "log")
    if trial.is_closed and not trial.reading.picks and any(len(node.args) == 1 for node in logarithms):
        yield f"`log` taken to base {trial.context.log_base or 'e'}"


_DOMAINS = (("|{}| < 1", lambda x: abs(x) < 1), ("{} > 0", lambda x: x > 0), ("0 < {} < 1", lambda x: 0 < x < 1))


def _domain(outcome: Outcome) -> list[str]:
    """Where the sides are defined, if that is not everywhere."""
    gaps = [gap.point for gap in outcome.undefined if not gap.moved]
    if TermOp.CODED in outcome.trial.ops:
        return []
    for place in outcome.held[0].point.free_symbols if gaps else ():
        inside = [each.point.values.get(place) for each in outcome.held]
        outside = [point.values.get(place) for point in gaps]
        for text, test in _DOMAINS if all(isinstance(value, float) for value in inside + outside) else ():
            if all(map(test, inside)) and not any(map(test, outside)):
                return [text.format(shown(place[0].name, place[1]))]
    is_partial = any(isinstance(gap.reason, OUTSIDE_DOMAIN) for gap in outcome.undefined)
    return ["both sides defined"] if gaps or is_partial else []
