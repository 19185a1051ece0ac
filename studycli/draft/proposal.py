"""A card before it is written out, and the headings that go before its question."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from studycli.draft.deck import DraftedCard
from studycli.draft.reading import cues
from studycli.draft.reading.blocks import BlockKind
from studycli.draft.reading.headings import topic, without_number
from studycli.draft.reading.lecture import Lecture, LectureSentence
from studycli.draft.reading.markup import DISPLAY

# In words.
_MAX_SECOND_TITLE = 6


class Topic(Enum):
    """How much of the lecture's headings a question needs in front of it."""

    NONE = auto()
    LECTURE = auto()
    SECTION = auto()


@dataclass(frozen=True)
class Proposal:
    """Its sides still have stand-ins for their formulas."""

    question: str
    answer: str
    sentence: LectureSentence
    topic: Topic = Topic.SECTION
    # What it asks about, if that has a name. No two cards of a deck ask about the same.
    subject: str = ""
    rank: float = 0

    def written(self, lecture: Lecture) -> DraftedCard:
        markup, answer, line = lecture.markup, self.answer.strip(), self.sentence.line
        if re.match(DISPLAY, answer):
            formula = markup.formulas[answer[0]]
            start = lecture.source.text.find(formula.latex.split()[0], *formula.span)
            line = lecture.source.line_at(max(start, formula.span.start))
        titles = (each.title for each in self.sentence.section.path if each.topic or (each.title and not each.role))
        return DraftedCard(
            markup.one_line(self._prefix(lecture) + self.question),
            markup.markdown(answer),
            markup.one_line(without_number(next(titles, ""))),
            line,
            tuple(each.span for each in markup.formulas_in(answer)),
            tuple(each.span for each in markup.formulas_in(self.question)),
        )

    def _prefix(self, lecture: Lecture) -> str:
        """The title and the nearest heading, as far as the question needs them and does not name them itself."""
        box, said, parts = self.sentence.box, cues.content(self.question), list[str]()
        titles = [topic(box.label.name)] if box and box.label.role is not BlockKind.PROOF else []
        titles = list(filter(None, titles + [each.topic for each in self.sentence.section.path]))
        wanted = {Topic.NONE: [], Topic.LECTURE: [lecture.title] if lecture.title else titles[-1:]}
        for title in wanted.get(self.topic, [*titles[:1], lecture.title or "".join(titles[-1:])]):
            is_long = bool(parts) and len(cues.words(title)) > _MAX_SECOND_TITLE
            if (cues.telling(title) or cues.content(title)) - said and not is_long:
                parts.insert(0, title)
                said |= cues.content(title)
        return f"{' › '.join(parts)}: " if parts else ""
