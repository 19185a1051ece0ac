"""Reasons to drop a card, whichever rule proposed it. A missing card costs less than a poor one."""

import re
from collections.abc import Callable

from studycli.draft.proposal import Proposal
from studycli.draft.reading import english
from studycli.draft.reading.grammar import CALLED
from studycli.draft.reading.lecture import Lecture
from studycli.draft.reading.markup import MATHS, plain

_AT_HAND = english.pattern(r"\b(?:the|this|these) (\w+)(?=[,.;]|$)")
_ANNOUNCES = english.pattern(r"\b(?:the following(?: \w+){,3}|as follows)\.$")
_NAMING = english.pattern(rf"(?:\w+ly )?{CALLED}|\(\w+\)")
_CHAT = english.pattern(r"\b(?:(?-i:I)(?:'\w+)?(?= [a-z])|let's|for now|honestly|basically|sorry|terrible)\b|[=-]>")


def _question_leans(_lecture: Lecture, proposal: Proposal) -> bool:
    return english.dangles(proposal.question)


def _answer_leans(_lecture: Lecture, proposal: Proposal) -> bool:
    """A pronoun that opens an answer is the subject of the question, and a box may point within itself."""
    answer = plain(proposal.answer).strip()
    if answer.endswith((":", ",", " -")) or _ANNOUNCES.search(answer):
        return True
    if proposal.sentence.box and not proposal.is_excerpt:
        return english.points_away(answer)
    is_cut = answer.endswith(("…", "?"))
    return is_cut or english.dangles(re.sub(r"(?i)^(?:it|its|they)\b|\b(?:here|this is|call this)\b", "", answer))


def _tells_a_story(lecture: Lecture, proposal: Proposal) -> bool:
    """Whether it speaks of "the" things of a running example."""
    at_hand = english.telling(" ".join(_AT_HAND.findall(plain(proposal.answer)))) - english.content(proposal.question)
    return not at_hand.isdisjoint(lecture.story_words(proposal.sentence))


def _chats(_lecture: Lecture, proposal: Proposal) -> bool:
    return bool(_CHAT.search(proposal.question + proposal.answer))


def _gives_itself_away(lecture: Lecture, proposal: Proposal) -> bool:
    """Whether the question has every formula and word of the answer."""
    asked = {each.spelling for each in lecture.markup.formulas_in(proposal.question)}
    is_shown = all(lecture.markup.formulas[each].spelling in asked for each in re.findall(MATHS, proposal.answer))
    return is_shown and english.content(proposal.answer) <= english.content(proposal.question)


def _is_circular(_lecture: Lecture, proposal: Proposal) -> bool:
    """Whether an answer in words has hardly any that are not in the question, or explains a term by its own words."""
    if not proposal.question.startswith(("What ", "Define ")) or re.search(MATHS, proposal.answer):
        return False
    said, asked = english.roots(proposal.answer), english.roots(proposal.question)
    term, answer = english.roots(proposal.subject), _NAMING.sub("", plain(proposal.answer))
    meaning = english.roots(re.sub(re.escape(proposal.subject.strip()), "", answer, count=1, flags=re.IGNORECASE))
    if len(term) > 1 and term <= meaning:
        return len(meaning - asked) < 5
    return len(said - asked) < 2 + bool(said & asked)


_FLAWS: tuple[Callable[[Lecture, Proposal], bool], ...] = (
    _question_leans,
    _answer_leans,
    _tells_a_story,
    _chats,
    _gives_itself_away,
    _is_circular,
)


def is_flawed(lecture: Lecture, proposal: Proposal) -> bool:
    return any(flaw(lecture, proposal) for flaw in _FLAWS)
