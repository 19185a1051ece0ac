"""A displayed formula in its sentence, and the card that it makes once it has a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.formulas import Formula
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import DISPLAY, INLINE, plain
from studycli.draft.proposal import (
    QUALIFIER,
    Proposal,
    Topic,
    ask,
    gloss,
    is_teaching,
    is_whole,
    setup,
    state,
    with_article,
)

_RUN = re.compile(rf"{DISPLAY}(?:[ ,]*(?:and )?{DISPLAY})*")
_ASIDE = english.pattern(
    rf"(?:which|since|because|so|thus|hence|as (?!long)|while|whereas|but|i\.e\.|or |and (?!{DISPLAY})|to |\()"
)
# What follows the conditions: a reason, or more that is said of the formula.
_AFTERTHOUGHT = english.pattern(
    rf",? (?:because|since|so that|and so|thus|hence) .*|, (?:which|as|so) .*|(?<={INLINE}), (?!is|as)\w+s [\w ]+$"
)
# Words that lead into an instance or a step of working, rather than into a result.
_WORKING = english.pattern(
    r"""\b(?:examples?|instance|e\.g|consider|suppose|assume|let|say|specific|in (?:this|our|that) case|becomes
    |(?:substitut|plugg|rearrang|simplify|divid|multiply|expand|combin|apply|solv|rewrit)ing
    |rewrite|rewritten|as before|see that|shows?|mentioned)\b"""
)
_CONDITION = english.pattern(
    r"""\b(?:if(?! we use)|when(?:ever)?|provided|assum(?:e|ing)|suppose|unless|otherwise|as long as
    |in (?:this|that|the \w+) case)\b[^,:]*|[^,:]+(?=,? then[,:]?$)"""
)
_CHAT = english.pattern(r"\blet(?:'s| us)\b")
# How many sentences back the name of a formula may stand.
REACH = 6
MAX_LATEX = 450


@dataclass(frozen=True)
class Display:
    lecture: Lecture
    sentence: Sentence
    start: int

    @classmethod
    def first_in(cls, lecture: Lecture, sentence: Sentence) -> "Display | None":
        found = re.search(DISPLAY, sentence.text)
        return cls(lecture, sentence, found.start()) if found else None

    @property
    def text(self) -> str:
        return self.sentence.text[self.start]

    @property
    def formula(self) -> Formula:
        return self.lecture.markup.formulas[self.text]

    @cached_property
    def lead(self) -> str:
        """The words that lead into it."""
        return english.without_opener(self.sentence.text[: self.start]).strip()

    @property
    def tail(self) -> str:
        return self.sentence.text[self.start + 1 :]

    @cached_property
    def earlier(self) -> list[Sentence]:
        """The sentences since the last displayed formula, the nearest first."""
        earlier = self.lecture.before(self.sentence, REACH)
        return earlier[: next((index for index, other in enumerate(earlier) if other.has_display), None)]

    @property
    def caption(self) -> str:
        """Its lead or, if it starts a sentence, the sentence before."""
        return self.lead if self.start or not self.earlier else self.earlier[0].body

    @property
    def is_working(self) -> bool:
        return bool(_WORKING.search(self.caption))

    @cached_property
    def qualified(self) -> str | None:
        """It and the conditions that follow it, or None if the sentence goes another way."""
        markup, run = self.lecture.markup, _RUN.match(self.sentence.text, self.start)
        shown = run[0] if run else self.text
        tail = self.sentence.text[self.start + len(shown) :].strip(" ,.")
        tail = re.sub(r"^here\b", "where", tail)
        if tail and not QUALIFIER.match(tail) and not _ASIDE.match(tail):
            return None
        if not QUALIFIER.match(tail):
            if _CONDITION.search(tail):
                return None
            tail = ""
        if markup.formulas_in(shorter := _AFTERTHOUGHT.sub("", tail)):
            tail = shorter
        if tail.startswith("where") and not set(markup.symbols_in(tail)[:1]) <= set(markup.symbols_in(shown)):
            tail = ""  # It introduces something new, and explains nothing in the formula.
        if tail.startswith("where") and english.dangles(tail):
            tail = ""
        conditions = f" {tail[0].lower()}{tail[1:]}." if tail else ""
        return shown + conditions + gloss(self.lecture, self.sentence)

    def asked(self, question: str, subject: str = "", answer: str | None = None) -> Proposal | None:
        """A card with any "Let ..." before the question."""
        if (answer := answer or self.qualified) is None:
            return None
        given = setup(self.lecture, self.sentence, answer)
        if _CHAT.search(given) or not self._keeps_conditions(given, f"{question} {answer}"):
            return None
        # What a proof recalls is not about the theorem in the title.
        topic = Topic.NONE if self.sentence.role is Role.PROOF else Topic.SECTION
        return Proposal(f"{given} {question}".strip(), answer, self.sentence, plain(subject), topic, is_excerpt=True)

    def _keeps_conditions(self, given: str, card: str) -> bool:
        """Whether the card says all that the formula was made to depend on. Without that it may be false."""
        conditions = _CONDITION.findall(plain(self.caption))
        if not given and self.earlier and re.match(r"Then\b|In (?:this|that) case", self.sentence.text):
            conditions.append(self.earlier[0].body)
        said, symbols_in = f"{given} {card}", self.lecture.markup.symbols_in
        return all(
            english.content(each) <= english.content(said) and {*symbols_in(each)} <= {*symbols_in(said)}
            for each in conditions
        )

    def named(self, name: str) -> Proposal | None:
        name = with_article(name)
        return self.asked(state(name) if english.names_result(name) else ask(name), name)

    def quoted(self, question: str, subject: str) -> Proposal | None:
        """A card that answers with the whole sentence, if that stands alone."""
        text = english.capitalised(self.sentence.body)
        answer = f"{setup(self.lecture, self.sentence, text)} {text}{gloss(self.lecture, self.sentence)}"
        return Proposal(question, answer, self.sentence, subject) if self.start and is_whole(text) else None

    def by_left_side(self, caption: str) -> Proposal | None:
        """A caption is seldom enough to ask by, so the left side is shown too."""
        formula = self.formula
        if formula.signs != "=" or not formula.sides or formula.introduces:
            return None
        if formula.sides[1].bare in [each.bare for each in self.lecture.markup.formulas_in(caption)]:
            return None  # It would give the answer away.
        return self.asked(f"{english.closed(caption)} What does {self.lecture.markup.add(formula.sides[0])} equal?")


def results(lecture: Lecture) -> Iterator[Display]:
    """The displays that could be results: general, and no part of a theorem or of a worked example."""
    for sentence in filter(is_teaching, lecture.sentences):
        display = Display.first_in(lecture, sentence)
        is_worked = sentence.role is Role.EXAMPLE and (sentence.box or not sentence.section.topic)
        if display and sentence.role is not Role.THEOREM and not is_worked:
            formula = display.formula
            if not formula.continues and formula.is_general and len(formula.bare) <= MAX_LATEX:
                yield display
