"""Ask for a passage that its author has labelled or framed: a theorem, a definition or a key idea."""

import re
from collections.abc import Iterator

from studycli.draft.proposal import Proposal, Topic
from studycli.draft.questions.gaps import GAP
from studycli.draft.reading import cues, english
from studycli.draft.reading.blocks import BlockKind
from studycli.draft.reading.lecture import Box, Lecture, passage
from studycli.draft.reading.markup import DISPLAY, MATHS, TERM, plain

# In sentences. A longer box under a mere title is a digression.
_MAX_TITLED = 2
_MAX_NAME = 14


def proposals(lecture: Lecture) -> Iterator[Proposal]:
    for box in lecture.boxes:
        ask = _BOXES.get(box.label.role)
        if ask and box.sentences and all(each.is_teaching for each in box.sentences) and (text := _statement(box)):
            yield from filter(None, [ask(lecture, box, text)])


def _statement(box: Box) -> str:
    """Its text, less any closing remark that points elsewhere, or nothing if it does not stand alone."""
    sentences = list(box.sentences)
    while len(sentences) > 1 and cues.points_away(sentences[-1].text) and not sentences[-1].has_display:
        sentences.pop()
    text = cues.capitalised(re.sub(r"(?<=[a-z]{2})\Z", ".", passage(sentences)))
    is_cut = text[-1] in ":,…" or all(cues.pattern("<<supposes>>[^,;:]*$").match(each.text) for each in sentences)
    return "" if is_cut or cues.dangles(re.split(DISPLAY, sentences[0].text)[0]) or cues.points_away(text) else text


def _by_label(box: Box, name: str, text: str) -> Proposal:
    """In the author's own language."""
    word = cues.capitalised(box.label.word) if box.label.role is not BlockKind.REMARK and box.label.word[4:] else ""
    return Proposal(f"{word} ({name})?" if word else f"{name}?", text, box.sentences[0], Topic.LECTURE, name)


def _theorem(lecture: Lecture, box: Box, text: str) -> Proposal | None:
    first, name = box.sentences[0], box.label.name
    if not name and english.names_result(first.section.topic) and first in first.section.sentences[:3]:
        name = first.section.topic
    if not cues.telling(name) or len(name.split()) > _MAX_NAME:
        return _completion(box, text, "then")
    if not lecture.is_english:
        return _by_label(box, name, text)
    name = lecture.in_running_text(name)
    if english.names_result(name):
        question = english.state(name)
    elif english.is_name(name, 2):
        word = box.label.word.lower()
        question = english.state(f"{name} {word if word in ('lemma', 'law', 'principle', 'property') else 'theorem'}")
    else:
        question = f"State precisely: {name}."
    return Proposal(question, text, first, Topic.LECTURE, name)


def _completion(box: Box, text: str, joint: str) -> Proposal | None:
    """A statement with no name is cut at a word such as "then". A display after that gets a gap of its own."""
    *_, then = None, *cues.pattern(f"<<{joint}>>[,:]? ?").finditer(text)
    if not then or re.search(DISPLAY, text[then.end() :]) or not re.search(rf"{MATHS}|\w{{4}}", text[: then.start()]):
        return None
    return Proposal(f"{text[: then.end()]} {GAP}", cues.capitalised(text[then.end() :]), box.sentences[0])


def _definition(lecture: Lecture, box: Box, text: str) -> Proposal | None:
    first = box.sentences[0]
    terms = list(
        dict.fromkeys(
            plain(each).strip() for each in re.findall(TERM, re.sub(r"\(.*?\)", "", text)) if english.is_name(each, 5)
        )
    )
    name = re.sub(r"(?i)^(?:the )?definition of ", "", box.label.name)
    name = name or (" and " if lecture.is_english else ", ").join(terms if len(terms) < 3 else ())
    if not name and not terms and cues.content(first.section.topic) <= cues.content(text):
        name = first.section.topic
    if not cues.telling(name):
        return _completion(box, text, "if")
    if not lecture.is_english:
        return _by_label(box, name, text)
    term = lecture.in_running_text(re.sub(r"^(?:An?|The) ", "", name))
    return Proposal(f"Define **{term}**.", f"{lecture.scene(first, text)} {text}", first, Topic.LECTURE, name)


def _titled(lecture: Lecture, box: Box, text: str) -> Proposal | None:
    """A short box that has only a title is asked if it is about what the title names."""
    name = box.label.name
    if not english.is_name(name) or len(box.sentences) > _MAX_TITLED or len(re.findall(DISPLAY, text)) > 1:
        return None
    if lecture.is_english and english.names_result(name):
        return _theorem(lecture, box, text)
    return _definition(lecture, box, text) if cues.telling(name) <= cues.content(text[: len(name) + 12]) else None


def _idea(lecture: Lecture, box: Box, text: str) -> Proposal | None:
    subject = lecture.in_running_text(box.label.name or box.sentences[0].section.topic or lecture.title)
    question = f"What is the key idea of {subject}?"
    return Proposal(question, text, box.sentences[0], Topic.LECTURE, f"idea of {subject}") if subject else None


_BOXES = {
    BlockKind.THEOREM: _theorem,
    BlockKind.DEFINITION: _definition,
    BlockKind.REMARK: _titled,
    BlockKind.IDEA: _idea,
}
