"""Put the result of a test into words."""

from studycli.check.claims import Finding, Verdict
from studycli.maths.errors import Clash
from studycli.maths.meaning.model import OBJECTIVE
from studycli.maths.names import shown
from studycli.maths.repair import Repair
from studycli.maths.trials.results import Result
from studycli.maths.trials.trial import Link
from studycli.maths.values.rounding import show
from studycli.source import Span

NO_RANGE = "an approximation whose range is not given"
MAX_VALUES = 24
_REASONS = {
    "=": "the sides differ",
    "≈": "the sides are not close",
    "≡": "the sides are not congruent",
    OBJECTIVE: "it differs from the objective that it restates",
}


def verified(result: Result) -> Finding:
    assumptions = tuple(dict.fromkeys((*result.trial.assumptions(), *result.domain())))
    return Finding(Verdict.VERIFIED, result.detail, assumptions, remark=result.remark or None)


def refuted(result: Result, repair: Repair | None) -> Finding | None:
    """None if no counterexample survives at higher precision."""
    trial, sample = result.trial, result.counterexample()
    if sample is None:
        return None
    point = sample.point
    values = {shown(*key): show(value) for key, value in point.values.items() if not point.slots[key].is_function}
    digits = next((count for count in (6, 12) if show(sample.left, count) != show(sample.right, count)), 16)
    reason = _REASONS.get(trial.link.sign, f"`{trial.link.sign}` does not hold")
    return Finding(
        Verdict.REFUTED,
        "the derivatives of the sides differ" if trial.is_antiderivative else reason,
        tuple(dict.fromkeys(trial.assumptions())),
        dict(sorted(values.items())[:MAX_VALUES]),
        (show(sample.left, digits), show(sample.right, digits)),
        _worded(repair),
        guilty=_guilty(trial.link.right.span, repair, trial.link),
    )


def undefined(result: Result, repair: Repair) -> Finding:
    link = result.trial.link
    return Finding(Verdict.REFUTED, result.detail, repair=_worded(repair), guilty=_guilty(link.left.span, repair, link))


def misshapen(clash: Clash, link: Link, repair: Repair | None) -> Finding:
    reason = f"the shapes do not fit: {clash}"
    return Finding(Verdict.REFUTED, reason, repair=_worded(repair), guilty=_guilty(clash.place, repair, link))


def _worded(repair: Repair | None) -> str | None:
    return f"holds with {repair.slip.describe()}" if repair else None


def _guilty(place: Span, repair: Repair | None, link: Link) -> Span:
    """What the repair changes, or else the place given, unless that lies in a definition elsewhere."""
    places = (*((repair.slip.place, repair.slip.old.span) if repair else ()), place)
    own = (span for span in places if span.end and any(side.span.holds(span.start) for side in link.sides))
    return next(own, link.right.span)
