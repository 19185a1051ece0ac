"""Formulas that are asked for by their left side, when the text says what that side is, or which method updates it."""

import re
from collections.abc import Iterator

from studycli.draft import english
from studycli.draft.displays import Display, results
from studycli.draft.lecture import Lecture
from studycli.draft.markup import INLINE, plain
from studycli.draft.proposal import Proposal, is_whole
from studycli.draft.symbols import glosses

_ITERATES = english.pattern(r"\b(?:updat|iterat|algorithm|method|recur[rs]i|recurrence)")
_CASE = english.pattern(r"(?P<case>(?:if|when|for) [^:;]+?)(?:,? then|,)?(?: we (?:have|get|obtain)(?: that)?)?[:,]?")
# A case that speaks of things at hand, or has a second clause.
_LOCAL = english.pattern(r"\b(?:we|you|it|the)\b|, \w+ \w+ ")
_STARTS = english.pattern(r"\b(?:(?:start|begin)\w* (?:with|from|at|values?)|initial\w*|base cases?)\b[^,]*$")
_PRIMED = re.compile(r"\w'(?!\()")
# In sentences.
NAME_REACH = 12


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for display in results(lecture):
        if display.sentence.role is None and display.formula.lefts and not display.is_working:
            proposals = (rule(display) for rule in (_case, _glossed, _update))
            yield from (each for each in proposals if each and each.stands_alone)


def _question(display: Display, kind: str, name: str = "") -> str:
    lefts = [display.lecture.markup.add(side.inline) for side in display.formula.lefts]
    start = f"What are the {kind}s" if len(lefts) > 1 else f"What is the {kind}"
    return f"{start} for {name + ', ' if name else ''}{english.joined(lefts)}?"


def _name(display: Display) -> str:
    """What the text has called the left side, as in "the hidden state $h_t$"."""
    markup, (left, *others) = display.lecture.markup, display.formula.lefts
    for sentence in () if others else (display.sentence, *display.lecture.before(display.sentence, NAME_REACH)):
        for symbol, name in glosses(display.lecture, sentence.text):
            if markup.formulas[symbol].subject.spelling == left.spelling and len(english.content(name)) > 1:
                return re.sub(r"^an? ", "the ", name)
    return ""


def _glossed(display: Display) -> Proposal | None:
    name = _name(display)
    kind = "update rule" if "←" in display.formula.signs else "formula"
    return display.asked(_question(display, kind, name), name) if name and not display.formula.is_particular else None


def _case(display: Display) -> Proposal | None:
    """As in "If $X$ is discrete, then", before what the heading or the text has named."""
    found, (left, *others) = _CASE.fullmatch(plain(display.lead)), display.formula.lefts
    if not found or others or not is_whole(case := found["case"]) or _LOCAL.search(case):
        return None
    markup = display.lecture.markup
    is_about = re.search(INLINE, case) and set(markup.symbols_in(case)) & set(left.symbols)
    if not is_about or not (left.is_name or "(" in left.bare) or not display.lecture.subject(display.sentence):
        return None
    return display.asked(f"{english.capitalised(case)}, what is {markup.add(left.inline)}?")


def _update(display: Display) -> Proposal | None:
    """A step of an iteration, under the name of its method."""
    formula, words = display.formula, f"{display.sentence.section.title} {display.caption}"
    if not formula.is_update or not display.lecture.subject(display.sentence) or formula.is_table:
        return None
    if _STARTS.search(display.caption) or (formula.sides and not formula.sides[-1].symbols):
        return None  # These are its starting values.
    # A primed letter stands for another formula, which holds the point of the method.
    if not _ITERATES.search(words) or _PRIMED.search(formula.spelling):
        return None
    return display.asked(
        _question(display, "recurrence" if re.search(r"(?i)\brecur(?:si|rence)", words) else "update rule")
    )
