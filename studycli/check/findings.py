"""Put the result of a test into words."""

from studycli.check.claims import Finding, Verdict
from studycli.maths.errors import Clash
from studycli.maths.names import shown
from studycli.maths.repair import Repair
from studycli.maths.rounding import show
from studycli.maths.testing import Result
from studycli.maths.trial import Link, Sample
from studycli.source import Span

MAX_VALUES = 24


def verified(result: Result) -> Finding:
    assumptions = tuple(dict.fromkeys((*result.trial.assumptions(), *result.domain())))
    return Finding(Verdict.VERIFIED, result.detail, assumptions, remark=result.remark or None)


def refuted(result: Result, sample: Sample, repair: Repair | None) -> Finding:
    trial, point = result.trial, sample.point
    values = {shown(*key): show(value) for key, value in point.values.items() if not point.slots[key].is_function}
    digits = next((n for n in (6, 12, 16) if show(sample.left, n) != show(sample.right, n)), 16)
    sides = show(sample.left, digits), show(sample.right, digits)
    reason = {"=": "the sides differ", "≈": "the sides are not close", "≡": "the sides are not congruent"}
    if trial.is_antiderivative:
        reason["="] = "the derivatives of the sides differ"
    reason["objective"] = "it differs from the objective that it restates"
    return Finding(
        Verdict.REFUTED,
        reason.get(trial.link.sign, f"`{trial.link.sign}` does not hold"),
        tuple(dict.fromkeys(trial.assumptions())),
        dict(sorted(values.items())[:MAX_VALUES]),
        sides,
        repair and f"holds with {repair.slip.describe()}",
        guilty=_guilty(trial.link.right.span, repair, trial.link),
    )


def misshapen(clash: Clash, link: Link, repair: Repair | None) -> Finding:
    return Finding(
        Verdict.REFUTED,
        f"the shapes do not fit: {clash}",
        repair=repair and f"holds with {repair.slip.describe()}",
        guilty=_guilty(clash.place, repair, link),
    )


def _guilty(place: Span, repair: Repair | None, link: Link) -> Span:
    """What the repair changes, or else the place given, unless that lies in a definition elsewhere."""
    places = (*((repair.slip.place, repair.slip.old.span) if repair else ()), place)
    own = (span for span in places if span.end and any(side.span.holds(span.start) for side in link.sides))
    return next(own, link.right.span)
