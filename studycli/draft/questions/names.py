"""Ask for a formula by the name that its author gives it: in a tag, a label, its own sentence or the next."""

import re
from collections.abc import Callable
from typing import NamedTuple

from studycli.draft.proposal import Proposal
from studycli.draft.questions.gaps import left_sides
from studycli.draft.reading import cues, english
from studycli.draft.reading.english import ADVERB, CALLED, NOUN
from studycli.draft.reading.markup import INLINE, OPEN, TERM, plain
from studycli.draft.results import Result


class Name(NamedTuple):
    text: str
    # The words before it, which may say when the formula applies.
    before: str = ""


_HOW = "(?:defined|given|expressed|written|computed|calculated|obtained|found|represented|described|stated)"
_AS = r"(?: (?:by|as|via|to be|through))?(?: follows| (?:the|an?) (?:following(?: \w+)?|formula|equation|expression))?"
_SUBJECT = cues.pattern(
    rf"""^(?P<before>.*?(?:[,:;] (?:and |so |then )*|\b(?:that|then|where) ))??
    (?P<name>(?:the|an?|our|\S+['’]s?|{TERM}) [^,:;]*?)
    ,?{ADVERB} ?(?:(?:is|are|(?:can|may|will){ADVERB} be){ADVERB}(?: {_HOW}{ADVERB}{_AS}| equal to| as follows)?
    |equals|reads|(?:has|takes) the(?: following)? form){ADVERB}[:,]?$"""
)
_OBJECT = cues.pattern(
    r"""^(?P<before>.*?)(?:we (?:can |will |now )*|let us |let's )?\b(?:define|compute|calculate|express|write)s?
    [ ](?P<name>(?:the|an?|our) [^:,]+?),? (?:as|by|via|through|to be)(?: follows)?[:,]?$"""
)
_PRESENTED = cues.pattern(
    rf"""(?:(?:\b(?:gives?(?: us)?|gets?|obtains?|yields?|is|are|arrives? at|leads? to|have|satisf(?:y|ies)|recall
    |follows|obeys|{_HOW} by|{CALLED}) |^)(?=the |our |\S+['’]s? )|(?=(?:the )?{OPEN}))
    (?P<name>(?:the |our )?(?:so-called |famous )?{NOUN}(?: (?:of|for) (?:the |an? )?{NOUN})?
    (?: {INLINE})?)(?:, (?:which is )?{_HOW} (?:as|by))?[:,]?$"""
)
_NAMED_AFTER = cues.pattern(
    rf"""(?:(?:which|(?:this|these|that|the (?:latter|above))(?: \w+)??|eq\S+ \S+) (?:is|are){ADVERB}(?: {CALLED})?
    |(?:is |are )?{CALLED}|(?:which )?we call(?: this| it)?)
    [ ](?P<name>(?:the |(?=(?-i:[A-Z])|{OPEN}))(?:famous )?[^,.;:]+?)(?:[,.;!].*)?$"""
)
_SETTING = cues.pattern(r"(?:for(?! example| instance)|given|if|when|in|with|under|assuming) ")
_FILLER = cues.pattern(
    rf"""^the (?:\w+ )?(?:expression|definition|formula) (?:of|for) |\b(?:so-called|famous)[ ]
    | \((?![^()]*{INLINE})[^()]*\)"""
)
_PROBLEM = cues.pattern(
    r"\b(?:the|an?|our) (?P<name>(?:(?!optimi[sz]ation)[\w-]+ ){1,3}?(?:form|formulation|problem|program))\b"
)
_ANNOUNCED = cues.pattern(
    r"\b(?:we(?:'ll| will)? (?:now )?(?:discuss|introduce|state)|satisfies) (?P<name>[\w' -]+)[.:]"
)


def _found(pattern: re.Pattern[str], text: str) -> Name | None:
    found = pattern.search(text)
    return found and Name(found["name"], found.groupdict().get("before") or "")


def _tag(result: Result) -> Name | None:
    found = re.search(
        r"\\tag\*?\{(?:\\text\{)?(?P<name>[A-Z][\w'’ -]{6,})\}", result.formula.span.of(result.lecture.source.text)
    )
    return found and Name(result.lecture.in_running_text(found["name"]))


def _label(result: Result) -> Name | None:
    """A label that is all that leads into it, such as "Pascal's rule:"."""
    label = plain(result.lead).rstrip(":.-–—→ ")
    is_set_off = result.lead.startswith(OPEN) or plain(result.lead).endswith(":") or result.sentence.marker
    is_whole = result.sentence.text.startswith(result.lead) and not re.match(r"\w+ing\b|[a-z]", label)
    return Name(result.lecture.in_running_text(label)) if is_set_off and is_whole else None


def _presented(result: Result) -> Name | None:
    """As in "This gives the wave equation"."""
    name = _found(_PRESENTED, result.lead)
    return name if name and (OPEN in name.text or english.names_result(name.text)) else None


def _named_after(result: Result) -> Name | None:
    """As in "This is known as Ward's identity"."""
    texts = (result.tail, result.sequel if result.where or not result.tail else "") if result.formula.is_display else ()
    found = next(filter(None, map(_NAMED_AFTER.match, texts)), None)
    is_sure = found and (re.search(f"{OPEN}|^(?:the )?[A-Z]", found["name"]) or cues.has("defines", found[0]))
    return Name(found["name"]) if found and (is_sure or english.names_result(found["name"])) else None


def _nearby(result: Result) -> Name | None:
    """A problem goes by the nearest name such as "the dual problem", and a lone formula by what was announced."""
    earlier = [plain(each.text) for each in result.earlier]
    if result.formula.is_problem:
        found = (each["name"] for text in (plain(result.lead), *earlier) for each in _PROBLEM.finditer(text))
        return next((Name(f"the {name}") for name in found if english.is_name(name)), None)
    return None if result.start else next(filter(None, (_found(_ANNOUNCED, text) for text in earlier)), None)


def _heading(result: Result) -> Name | None:
    """The name of a law, over the first formula under it."""
    section = result.sentence.section
    first = section.first_with_display if result.formula.is_display else None
    is_first = result.is_first and result.sentence is first and first in section.sentences[:6]
    is_idle = cues.telling(result.lead) <= cues.telling(section.topic)
    return (
        Name(result.lecture.in_running_text(section.topic))
        if is_first and is_idle and english.names_result(section.topic)
        else None
    )


# The surest first.
_PLACES: tuple[Callable[[Result], Name | None], ...] = (
    lambda result: _found(_SUBJECT, result.lead),
    lambda result: _found(_OBJECT, result.lead),
    _named_after,
    _tag,
    _presented,
    _label,
    _nearby,
    _heading,
)


def ask(result: Result) -> Proposal | None:
    for name in filter(None, (place(result) for place in _PLACES)):
        text, setting = (
            _FILLER.sub("", plain(name.text)).strip(),
            re.sub(r",? (?:then|and|so)$", "", name.before.strip(" ,;:")),
        )
        is_setting = _SETTING.match(setting) and not cues.dangles(setting) and not cues.has("working", setting)
        if (_SETTING.match(setting) and not is_setting) or (is_setting and re.search(r", we\b", setting)):
            return None  # Without its condition the formula may be false.
        if english.is_name(text, 14) and (question := _question(result, text, setting if is_setting else "")):
            scene = result.lecture.scene(result.sentence, result.shown)
            return Proposal(
                f"{scene} {question}".strip(), f"{result.shown} {result.where}", result.sentence, subject=text
            )
    return None


def _question(result: Result, name: str, setting: str) -> str | None:
    """The name's last word says what kind of thing the formula must be."""
    formula = result.formula
    if formula.is_problem:
        constraints = (
            ", with its constraints" if re.search(r"constraint|subject to|s\.t\.", result.where + formula.bare) else ""
        )
        kind = " as an optimisation problem" if re.search(r"(?:form|formulation|loss)$", name) else ""
        return f"State {english.with_article(name)}{kind}{constraints}."
    if re.match("(?i)an? |the (?:two|three|four) ", name):
        return None  # There are many of a kind, and the author's own words say more.
    if english.names_result(name):
        return english.state(name, setting) if formula.signs else None
    if (
        not result.start
        and not result.tail
        and formula.signs
        and name in " ".join(each.text for each in result.earlier)
    ):
        return f"State {name} as a formula."
    symbols = result.lecture.markup.symbols_in
    if formula.signs and not (sides := left_sides(result)):
        return None
    if formula.signs and not symbols(english.head(name)[-1]) <= symbols(sides):
        return None  # It is not solved for the symbol that has the name.
    return english.ask(f"the formula for {english.with_article(name)}", setting)
