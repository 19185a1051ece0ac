"""Formulas that their own sentence does not name, but a heading or an earlier sentence does."""

import re
from collections.abc import Iterator

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.displays import Display, results
from studycli.draft.lecture import Lecture
from studycli.draft.markup import TERM, plain
from studycli.draft.proposal import Proposal

_PROBLEM = english.pattern(
    r"""\b(?:the|an?|our) (?P<name>(?:(?!optimi[sz]ation)[\w-]+ ){1,3}?
    (?:form|formulation|problem|program(?:me)?|objective function|loss))\b"""
)
_ANNOUNCED = english.pattern(
    r"\b(?:we(?:'ll| will)? (?:now )?(?:discuss|introduce|define|state)|satisfies) (?P<name>[\w' -]+)[.:]"
)
_GIVEN = r"(?:given|defined|written|computed|expressed) (?:as|by)(?: follows)?"
_INSTANCE = english.pattern(r"\b(?:let|suppose|consider|example|instance)\b")
_HYPOTHESIS = english.pattern(r"\b(?:conditions?|hypothes[ie]s|assumptions?|requires?|requirements?)\b")


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for display in results(lecture):
        if display.sentence.role is not Role.PROOF and (display.formula.signs or display.formula.is_problem):
            rules = (_problem,) if display.formula.is_problem else (_pronoun, _heading, _announced)
            proposals = (rule(display) for rule in rules)
            yield from (each for each in proposals if each and each.stands_alone)


def _problem(display: Display) -> Proposal | None:
    """An optimisation problem goes by the nearest name such as "the dual problem"."""
    texts = [display.lead, *(other.text for other in display.earlier)]
    names = (found["name"] for text in texts for found in _PROBLEM.finditer(plain(text)))
    if not (name := next(filter(english.is_name, names), None)):
        return None
    is_constrained = re.search(
        r"constraint|subject to|s\.t\.", display.lecture.markup.one_line(display.qualified or "")
    )
    constraints = ", with its constraints" if is_constrained else ""
    kind = " as an optimisation problem" if re.search(r"(?:form|formulation|loss)$", name) else ""
    return display.asked(f"State the {name}{kind}{constraints}.", name)


def _pronoun(display: Display) -> Proposal | None:
    """As in "It is defined as", after the one emphasised term."""
    terms = [term for other in display.earlier[:2] for term in re.findall(TERM, other.text)]
    is_defining = re.match(r"(?i)it is (?:\w+ly )?defined (?:as|by)", display.lead)
    return display.named(terms[0]) if is_defining and len(terms) == 1 and english.is_name(terms[0]) else None


def _heading(display: Display) -> Proposal | None:
    """The first formula of a section, if it comes early and what leads into it agrees."""
    section, formula = display.sentence.section, display.formula
    first = next((each for each in section.sentences[:12] if each.has_display), None)
    if display.sentence is not first or not section.topic or _INSTANCE.search(display.lead):
        return None
    topic = display.lecture.in_running_text(section.topic)
    is_mentioned = english.content(topic) <= english.content(display.lead)
    is_early = first in section.sentences[:4]
    is_given = english.telling(topic) <= english.content(display.lead) and re.search(f"{_GIVEN}:?$", display.lead)
    is_opening = is_early and (is_mentioned or not display.lead or not formula.introduces)
    if english.names_result(topic) and (is_given or is_opening):
        # What a theorem asks for is not what it concludes.
        is_partial = _HYPOTHESIS.search(display.lead) and not _HYPOTHESIS.search(topic)
        return None if is_partial else display.named(topic)
    question = f"What is the formula for {topic}?"
    is_its_subject = re.match(rf"(?i)(?:the )?{re.escape(topic)} (?:of|for) .* (?:{_GIVEN})[:,]?$", plain(display.lead))
    if is_its_subject:
        return display.quoted(question, topic)
    return display.asked(question, topic) if first is section.sentences[0] and not display.lead else None


def _announced(display: Display) -> Proposal | None:
    """A formula that no words lead into, after "We now discuss ..."."""
    if display.start or display.sentence.role or any(_INSTANCE.search(other.text) for other in display.earlier):
        return None
    announced = filter(None, (_ANNOUNCED.search(plain(other.text)) for other in display.earlier))
    name = next((found["name"] for found in announced if english.is_name(found["name"], 4)), None)
    return display.asked(f"State {name} as a formula.", name) if name else None
