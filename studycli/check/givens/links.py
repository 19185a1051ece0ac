"""The verdict on a link in a setting. Where the setting has nothing to say, it is None and the usual one stands."""

from collections.abc import Callable
from dataclasses import replace

from studycli.check import cues
from studycli.check.claims import Finding, Verdict, stated, unchecked
from studycli.check.givens import assertion, outcomes
from studycli.check.givens.doubts import doubt, misreading
from studycli.check.givens.outcomes import Outcome, other_reading, outcome
from studycli.check.givens.posed import LinkInSetting
from studycli.latex.notation import ORDERS
from studycli.latex.readings import Reading
from studycli.latex.tree import Op, number
from studycli.maths.errors import Clash
from studycli.maths.values.rounding import literal

_SLIGHT = ("sign", "exponent", "bracket", "transpose")


def judge_in_setting(link: LinkInSetting) -> Finding | None:
    if link.is_new_name:
        return None
    if (found := link.found).holds:
        return _holding(link, found)
    if not assertion.is_about_setting(link):
        return _never_met(link)
    if not found.failed and not isinstance(found.error, Clash):
        return _undecided(link, unchecked(str(found.error or _no_case(link))))
    if found.held and not assertion.is_for_every_case(link):
        return _of_some_cases(link)
    if other := other_reading(link.test, found):
        return _holding(link, other) if other.formula.reading.likely else outcomes.only_as_read(other)
    if link.unknown:
        return _undecided(link, outcomes.lacks_value(link.unknown[0]))
    if isinstance(found.error, Clash):
        return _doubtful(link) or outcomes.misshapen(found, found.error)
    return next(filter(None, (excuse(link) for excuse in _EXCUSES)), None) or _refuted(link)


def _suspect(reason: str) -> Finding:
    """The remark brings it into the default report."""
    return replace(unchecked(reason), remark="if it is meant to hold throughout the setting, it is wrong")


def _undecided(link: LinkInSetting, finding: Finding) -> Finding | None:
    is_settled = link.usual.verdict in (Verdict.VERIFIED, Verdict.REFUTED) or link.is_condition
    return None if is_settled and not link.demand else finding


def _no_case(link: LinkInSetting) -> str:
    if link.test.alternatives:
        return "no case turned up in which this alternative is needed"
    return "no case turned up that meets its conditions" if link.test.premises else "it is too close to call"


def _never_met(link: LinkInSetting) -> Finding | None:
    """An inequality between sampled symbols that is always the other way round is at odds with the setting."""
    is_sampled = link.found.formula.givens and not link.is_determined and not link.unknown
    if link.posed.sign not in ORDERS or not is_sampled or not link.found.failed or link.usual.is_refuted:
        return None
    is_ever_met = outcome(replace(link.test, premises=[link.test.read(Reading())])).held
    return None if is_ever_met else unchecked("it holds in no instance of the setting")


def _holding(link: LinkInSetting, found: Outcome) -> Finding | None:
    is_verified = link.usual.verdict is Verdict.VERIFIED
    if found.is_restatement:
        return None if is_verified else stated("a definition, restated")
    is_condition = cues.role_of(link.mention).is_condition and not link.demand
    if link.is_simple and (is_condition or not link.is_determined):
        return stated("a condition, which the setting meets")
    if finding := _off_the_optimum(link, found):
        return finding
    is_news = link.demand or link.is_determined or found.formula.givens
    return outcomes.verified(found) if is_news and (link.test.premises or not is_verified) else None


def _off_the_optimum(link: LinkInSetting, found: Outcome) -> Finding | None:
    """A formula for a derivative must hold elsewhere too, since at the optimum any multiple of it vanishes."""
    sides = found.resolved.args
    is_formula = sum(side.has(Op.DERIVATIVE) for side in sides) == 1 and number(0) not in sides
    if not (is_formula and found.is_solved and link.posed.sign == "=" and found.sides_vanish):
        return None
    elsewhere = replace(link.test, setting=link.test.setting.displaced)
    moved = outcome(elsewhere, found.formula.reading.again())
    if not moved.failed:
        return None
    repair = outcomes.repair(elsewhere, moved) if link.seeks_repair else None
    return outcomes.refuted(moved, "the sides vanish together at the optimum, but differ away from it", repair)


def _of_some_cases(link: LinkInSetting) -> Finding:
    """Cards speak in cases. But a wrong sign beside a multiplier, too, leaves a formula true where that is 0."""
    some = f"it holds for some {', '.join(index.text for index in link.found.formula.indices) or 'instances'} only"
    if link.posed.sign == "=" and not link.is_simple and (edit := outcomes.repair(link.test, link.found, _SLIGHT)):
        return _suspect(f"{some}, but for all with {edit[0]}")
    return stated(f"{some}; an `expect` comment can say for which")


def _picks_out_values(link: LinkInSetting) -> Finding | None:
    """`h(x) = 0` picks out some x, and is a slip only if one edit would make it hold for all."""
    is_condition = link.sought and any(map(literal, link.sides)) and not assertion.is_slip(link)
    return stated(f"a condition on `{link.sought}`") if is_condition else None


def _doubtful(link: LinkInSetting) -> Finding | None:
    found, mention, is_demanded = link.found, link.mention, link.demand is not None
    reason = misreading(found, mention) or doubt(found, link.stage, mention, link.offset, is_demanded)
    return _suspect(f"it fails in the setting, but {reason}") if reason else None


def _not_asserted(link: LinkInSetting) -> Finding | None:
    is_asserted = assertion.is_asserted(link)
    return None if is_asserted else _suspect("it fails in the setting, but may be said of something else")


_EXCUSES: tuple[Callable[[LinkInSetting], Finding | None], ...] = (_picks_out_values, _doubtful, _not_asserted)


def _refuted(link: LinkInSetting) -> Finding:
    reason = "the sides differ" if link.posed.sign == "=" else f"`{link.posed.sign}` does not hold"
    reason = "neither this nor its alternative holds" if link.test.alternatives else reason
    where = "at the optimum" if link.found.is_solved else "in the setting"
    return outcomes.refuted(link.found, f"{reason} {where}", link.repair)
