"""Formulas that are asked for by their left side, when the text says what that side is or what the formula is for."""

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
_PRESENTS = english.pattern(
    r"""\b(?:as follows|following (?:\w+ )?(?:equation|formula|expression|form|relation)s?
    |(?:defined|given|computed|calculated|expressed|modell?ed) (?:\w+ly )?(?:as|by|via)
    |(?:express|write) (?:this|it))\b"""
)
_CONCLUDES = english.pattern(r"\b(?:the|these) (?:\w+ ){0,2}(?:formula[se]?|equations|recurrence(?: relation)?)[:.]?$")
_NAMED_FUNCTION = re.compile(r"\\(?:text\w*|mathrm|operatorname)\{[\w -]{3,}\}\s*(?:\\left)?\(")
# In sentences.
NAME_REACH = 12


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for display in results(lecture):
        if display.sentence.role is None and display.formula.lefts and not display.is_working:
            # Only one rule asks with the condition, and without it the answer would be wrong.
            is_conditional = re.search(r"(?i)\b(?:if(?! we use)|otherwise)\b", display.lead)
            rules = (_case,) if is_conditional else (_case, _glossed, _update, _headed, _singled_out)
            proposals = (rule(display) for rule in rules)
            yield from (each for each in proposals if each and each.stands_alone)


def _question(display: Display, kind: str, name: str = "") -> str:
    lefts = [display.lecture.markup.add(side.inline) for side in display.formula.lefts]
    start = f"What are the {kind}s" if len(lefts) > 1 else f"What is the {kind}"
    return f"{start} for {name + ', ' if name else ''}{english.joined(lefts)}?"


def _name(display: Display) -> str:
    """What the text has called the left side, as in "the hidden state $h_t$"."""
    markup, (left, *others) = display.lecture.markup, display.formula.lefts
    for sentence in () if others else (display.sentence, *display.lecture.before(display.sentence, NAME_REACH)):
        for symbol, name in glosses(markup, sentence.text):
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
    words = f"{display.sentence.section.title} {display.caption}"
    if not display.formula.is_update or not display.lecture.subject(display.sentence) or display.formula.is_table:
        return None
    is_assigned = "←" in display.formula.signs and not english.is_plural(display.sentence.section.title)
    is_presented = is_assigned or _ITERATES.search(words) or _PRESENTS.search(display.caption)
    kind = "recurrence" if re.search(r"(?i)\brecur(?:si|rence)", words) else "update rule"
    return display.asked(_question(display, kind)) if is_presented else None


def _headed(display: Display) -> Proposal | None:
    """The formula that a section is about: its first if that is presented as such, or the one that it arrives at."""
    lecture, sentence, caption = display.lecture, display.sentence, plain(display.caption)
    subject, section = lecture.subject(sentence), sentence.section
    if not subject or display.formula.is_table or re.fullmatch(r"(?i)(?:any|an?|each|every) \w+", caption):
        return None
    is_mentioned = english.telling(subject) <= english.content(caption)
    is_presented = _PRESENTS.search(caption) or (display.is_cited and "+" not in display.formula.subject.bare)
    is_own = section.level > 1 and (is_presented or section.is_core)
    is_first = section.displayed[0] is sentence and (is_mentioned or is_own)
    is_central = (is_first or _CONCLUDES.search(caption)) and not display.formula.is_particular
    return display.asked(_question(display, "formula"), subject) if is_central else None


def _singled_out(display: Display) -> Proposal | None:
    """A definition anywhere in a section, if it stands out: it is announced, cited, or part of "The algorithm"."""
    formula, markup = display.formula, display.lecture.markup
    left = formula.lefts[0]
    if not display.lecture.subject(display.sentence) or formula.is_table or len(formula.signs) > len(formula.lefts):
        return None
    is_mentioned = left.spelling in [each.subject.spelling for each in markup.formulas_in(display.lead)]
    is_announced = is_mentioned and _PRESENTS.search(display.lead)
    is_core = display.sentence.section.is_core or "≔" in formula.signs
    is_central = display.is_cited or (is_core and len(left.spelling) > 1)
    is_defined = formula.introduces and not formula.is_particular and (is_announced or is_central)
    return display.asked(_question(display, "formula")) if is_defined or _NAMED_FUNCTION.match(left.bare) else None
