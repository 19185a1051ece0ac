"""What a rule proposes, and the pieces of a lecture that rules put together."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import DISPLAY, INLINE, MATHS, plain

SETUP = english.pattern(r"(?:let(?!'s| us)|suppose|assume|consider|given(?![^,]*, (?:the|an?|we|one|if) )|fix)\b")
QUALIFIER = english.pattern(
    r"""[ ,.(]*(?:where|with|for|if|when|whenever|subject to|s\.t\.|such that|provided|assuming|as long as|given
    |unless|in which|under)\b"""
)
_ASIDE = english.pattern(r"[ ,]*(?:which|since|because|so|thus|hence|as (?!long)|while|whereas|but|i\.e\.|or |\()")
_GLOSS = english.pattern(
    rf"(?:here|where|in (?:this|the) (?:formula|equation|expression)),? (?=(?:the [\w -]+)?{INLINE})"
)
_TRAILING_REASON = english.pattern(r",? (?:because|since|so that|and so|thus|hence) .*|, (?:which|as|so) .*")


class Topic(Enum):
    """How much of the lecture's headings a question needs in front of it."""

    NONE = auto()
    LECTURE = auto()
    SECTION = auto()


@dataclass(frozen=True)
class Proposal:
    """A card whose sides still have stand-ins for their formulas."""

    question: str
    answer: str
    sentence: Sentence
    # What it asks about. No two cards of a section ask about the same.
    subject: str = ""
    topic: Topic = Topic.SECTION
    # It is kept only if the checker verifies it from what the card itself shows.
    needs_proof: bool = False


def is_teaching(sentence: Sentence) -> bool:
    """Whether it may be quoted as true and worth knowing."""
    is_aside = sentence.role in (Role.EXERCISE, Role.MISTAKE, Role.QUESTION) or "~~" in sentence.text
    return not is_aside and not english.is_housekeeping(sentence.text)


def is_whole(text: str) -> bool:
    return not english.dangles(text) and not plain(text).rstrip().endswith((":", "…", "?"))


def passage(sentences: Iterable[Sentence]) -> str:
    """Sentences as the author set them, in their paragraphs and lists."""
    text, paragraph = "", None
    for sentence in sentences:
        if sentence.marker:
            bullet = sentence.marker if re.fullmatch(r"-|\d+[.)]", sentence.marker) else f"- {sentence.marker}"
            text += f"\n{bullet} {sentence.text}"
        else:
            text += (" " if sentence.paragraph == paragraph else "\n") + sentence.text
        paragraph = sentence.paragraph
    return english.capitalised(text.strip())


def with_list(lecture: Lecture, sentence: Sentence) -> list[Sentence]:
    """A sentence, and the list that it leads into."""
    rest = [other for other in lecture.after(sentence, 12) if other.paragraph == sentence.paragraph]
    is_open = not re.search(rf"(?:[.!?]\W?|{DISPLAY})$", sentence.text)
    return [sentence, *rest] if rest and rest[0].marker and is_open and not sentence.marker else [sentence]


def setup(lecture: Lecture, sentence: Sentence, text: str) -> str:
    """The "Let ..." sentences just before one, as far as they introduce symbols of a text."""
    found, wanted = list[str](), set(lecture.markup.symbols_in(text))
    for earlier in lecture.before(sentence, 2):
        symbols = set(lecture.markup.symbols_in(earlier.text))
        if not SETUP.match(plain(earlier.body)) or not symbols & wanted or earlier.box is not sentence.box:
            break
        found.insert(0, english.closed(earlier.body))
        wanted |= symbols
    return " ".join(found)


def qualified(lecture: Lecture, sentence: Sentence, start: int) -> str | None:
    """The displays at an offset with the conditions that follow them, or None if the sentence goes another way."""
    found = re.match(rf"{DISPLAY}(?:[ ,]*(?:and )?{DISPLAY})*", sentence.text[start:])
    if not found:
        return None
    shown, tail = found[0], sentence.text[start + found.end() :].strip(" ,.")
    if tail and not QUALIFIER.match(tail) and not _ASIDE.match(tail):
        return None
    tail = tail if QUALIFIER.match(tail) else ""
    if re.search(MATHS, shorter := _TRAILING_REASON.sub("", tail)):
        tail = shorter
    named = lecture.markup.formulas_in(tail)
    if tail.startswith("where") and named and not set(named[0].symbols[:1]) <= set(lecture.markup.symbols_in(shown)):
        tail = ""  # It introduces something new, and explains nothing in the formula.
    tail += "." * bool(tail)
    return f"{shown} {tail[:1].lower()}{tail[1:]} {gloss(lecture, sentence)}".strip()


def gloss(lecture: Lecture, sentence: Sentence) -> str:
    """The next sentence as a "where" clause, if it is like "Here x is ..."."""
    for following in lecture.after(sentence):
        found = _GLOSS.match(following.text)
        if found and sentence.has_display and is_whole(rest := following.text[found.end() :]):
            return f"\nwhere {rest}"
    return ""


def ask(name: str, setting: str = "") -> str:
    """ "What is the ...?", after any clause that says when."""
    name = re.sub(r"^(?:The|An?)\b", lambda article: article[0].lower(), re.sub(r"^[Oo]ur\b", "the", plain(name)))
    question = f"what {'are' if english.is_plural(name) else 'is'} {name}?"
    return english.capitalised(f"{setting.strip(' ,')}, {question}" if setting else question)


def with_article(name: str) -> str:
    """A title or a label, as it would stand within a sentence."""
    name = plain(name).strip(" .:")
    first = name.split()[0]
    if first.lower() in english.ARTICLES:
        return first.lower() + name[len(first) :]
    return name if re.search(r"['’]s?$", first) else f"the {name}"
