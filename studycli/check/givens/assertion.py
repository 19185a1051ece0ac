"""Whether a statement that fails in a setting was meant to hold there. Cards speak in cases and examples."""

from collections.abc import Callable

from studycli.check import cues
from studycli.check.claims import Verdict
from studycli.check.givens.posed import LinkInSetting
from studycli.latex.notation import ORDERS
from studycli.latex.tree import number
from studycli.maths.context import definition
from studycli.maths.names import references
from studycli.maths.setting.givens import OPTIMAL
from studycli.notes.regions import Kind

Rule = Callable[[LinkInSetting], bool]


def _is_supposed(link: LinkInSetting) -> bool:
    return cues.role_of(link.mention) is cues.Role.SUPPOSED or link.stage.is_in_question(link.mention)


def _is_denied(link: LinkInSetting) -> bool:
    return cues.is_denied(link.mention) or link.stage.passages.is_struck_out(link.mention)


def _defines_anew(link: LinkInSetting) -> bool:
    return link.defines is not None and not link.stage.is_restated(link.mention)


def _only_restricts(link: LinkInSetting) -> bool:
    return link.is_condition and link.is_simple


def _is_only_sampled(link: LinkInSetting) -> bool:
    """Then the usual verdict knew as much, unless it took the given matrices for numbers."""
    found = link.found
    is_overturned = (
        link.usual.verdict is Verdict.VERIFIED and found.formula.givens and not link.unknown and found.failed
    )
    return not (link.is_determined or is_overturned)


# Signs that its failing in the setting means nothing.
_BESIDE_THE_SETTING: tuple[Rule, ...] = (_is_supposed, _is_denied, _defines_anew, _only_restricts, _is_only_sampled)


def _rewrites_function(link: LinkInSetting) -> bool:
    head = definition(*link.sides)
    return bool(head and head.parameters) and link.posed.is_first


def _has_no_other_scene(link: LinkInSetting) -> bool:
    return cues.sets_no_scene(link.mention) and not (link.test.setting.is_random and link.is_simple)


def _is_displayed_on_card(link: LinkInSetting) -> bool:
    is_answer = link.mention.card is not None and link.mention.region.kind is Kind.DISPLAY
    return is_answer and link.test.setting.is_random and not link.is_simple


def _gives_optimum_of_example(link: LinkInSetting) -> bool:
    return not link.test.setting.is_random and any(OPTIMAL in ref.name for ref in references(link.sides[0]))


# Signs that it is asserted, with no comment or words to say so.
_PLAINLY_ASSERTED: tuple[Rule, ...] = (
    _rewrites_function,
    _has_no_other_scene,
    _is_displayed_on_card,
    _gives_optimum_of_example,
)


def is_about_setting(link: LinkInSetting) -> bool:
    return link.demand is not None or not any(rule(link) for rule in _BESIDE_THE_SETTING)


def is_for_every_case(link: LinkInSetting) -> bool:
    """Whether it is wrong even though it holds in some."""
    relations = sum(bool(other.signs) for other in link.mention.sentence.mentions)
    stands_alone = relations == 1 or link.mention.region.kind is Kind.DISPLAY
    return _is_said_of_all(link) or (stands_alone and _is_plainly_asserted(link))


def is_asserted(link: LinkInSetting) -> bool:
    return _is_said_of_all(link) or is_slip(link) or (not link.sought and _is_plainly_asserted(link))


def is_slip(link: LinkInSetting) -> bool:
    """Any value is a slip away from another, and an inequality that picks out no index is one from its reverse."""
    is_worked = all(map(references, link.sides)) or number(0) in link.sides
    picks_no_index = link.found.formula.indices and link.posed.sign in ORDERS
    return is_worked and not link.is_simple and not picks_no_index and link.repair is not None


def _is_said_of_all(link: LinkInSetting) -> bool:
    return link.demand is not None or cues.is_for_every_index(link.mention)


def _is_plainly_asserted(link: LinkInSetting) -> bool:
    return not (link.found.formula.indices or link.is_condition) and any(rule(link) for rule in _PLAINLY_ASSERTED)
