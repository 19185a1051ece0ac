"""What headings say: which name a subject, which are housekeeping, and what the whole lecture is called."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from studycli.draft import english
from studycli.draft.blocks import GUESSED, Role, without_number

if TYPE_CHECKING:
    from studycli.draft.lecture import Sentence

_MORE = r"(?:(?:practice|further|relevant|recommended|suggested|required|additional|related|course|today's) )?"
_NOTICES = english.pattern(
    rf"""{_MORE}(?:announcements?|admin\w*|logistics|housekeeping|reminders?|notices?|agenda|outline|schedule|contents
    |readings?|references?|bibliography|literature|resources|links|videos?|acknowledge?ments?|see also|today
    |next (?:time|week|lecture)|to-?do|grading|office hours)$"""
)
_EXERCISES = english.pattern(rf"{_MORE}(?:homework|assignments?|exercises?|questions?|problems|quiz)(?: \d+)?$")
_NO_SUBJECT = english.pattern(r"\b(?:\d{4}|examples?|lecture|notes|introduction|overview|summary)\b")
_UNIT = "lecture|lec|week|chapter|unit|part|lesson|session|class|notes"
_NUMBERED = rf".{{0,30}}?\b(?:(?:{_UNIT}),? (?:\w+ )?\w{{1,4}}|[LW]\d+)"
_ORNAMENT = english.pattern(
    rf"""^(?:{_NUMBERED} ?[-–—:.,|]+
    |(?:now|finally|next|first|aside|recap|review|examples?(?: \d+)?|application):|(?:an? )?introduction to|notes on
    |what (?:is|are) (?=.*\?$)) *
    |,? \(?(?:continued|cont'd|cont\.|revisited|part \w+)\)?$|\?$"""
)
_LECTURE_LINE = english.pattern(rf"#* ?{_NUMBERED} ?[-–—:|]+ (?P<title>[^.!?]+)$")
_TITLE_FIELD = re.compile(r"""^title\s*[:=]\s*(["']?)(.+?)\1\s*$""", re.MULTILINE)
_FILED = english.pattern(rf"{_UNIT}|note|recap|review|summary|intro|scribe")
_WORKED = english.pattern(r"(?:an? )?(?:\w+ )?(?:examples?|task)\b|.* example$|solution|problem\b")
_PROVED = english.pattern(r"proofs?\b|derivation\b")


@dataclass(eq=False)
class Section:
    title: str
    level: int
    # The roots of the words in the lecture's prose.
    spoken: Container[str]
    parent: "Section | None" = None
    sentences: list["Sentence"] = field(default_factory=list)

    @property
    def path(self) -> list["Section"]:
        """This section, and then those that it is in."""
        return [self, *(self.parent.path if self.parent else [])]

    @cached_property
    def topic(self) -> str:
        """Its title, if that names a subject. The text never speaks of a heading such as "The fine print"."""
        title = _ORNAMENT.sub("", without_number(self.title)).strip(" .")
        title = title.partition(": ")[0] if self.level == 1 else title
        is_phrase = english.is_noun_phrase(title.replace(",", "").removeprefix("The "), 12)
        is_phrase = is_phrase or (self.level == 1 and 0 < len(title.split()) < 9 and not english.has_verb(title))
        if self.is_skipped or not is_phrase or _NO_SUBJECT.search(title):
            return ""
        said = [english.root(word) in self.spoken for word in english.telling(title)]
        if self.level != 1 and not (said and 2 * sum(said) >= len(said)) and not english.names_result(title):
            return ""
        return title.capitalize() if title.isupper() and len(title) > 5 else english.capitalised(title)

    @cached_property
    def roles(self) -> Counter[Role]:
        """How many boxes of each kind it has."""
        return Counter(box.role for box in {sentence.box for sentence in self.sentences} if box)

    @cached_property
    def is_notice(self) -> bool:
        title = without_number(self.title)
        return bool(_NOTICES.match(title)) or (english.is_housekeeping(title) and "review" not in title.lower())

    @cached_property
    def is_skipped(self) -> bool:
        """Whether it has nothing to learn: it is about the course, or is work that is left to the reader."""
        is_own = self.is_notice or _EXERCISES.match(without_number(self.title))
        return bool(is_own or (self.parent and self.parent.level > 1 and self.parent.is_skipped))

    @cached_property
    def role(self) -> Role | None:
        title = without_number(self.title)
        return Role.EXAMPLE if _WORKED.match(title) else Role.PROOF if _PROVED.match(title) else None


def find_title(front_matter: str, top_lines: Sequence[str], sections: Sequence[Section], stem: str, prose: str) -> str:
    """From the front matter, a line such as "Week 3: Waves", the first heading, or else the file's name."""
    if named := _TITLE_FIELD.search(front_matter):
        return _ORNAMENT.sub("", named[2]).strip()
    lines = (found["title"].strip() for found in map(_LECTURE_LINE.match, top_lines) if found)
    titles = (title for title in lines if english.is_name(title.replace(",", ""), 8))
    return english.capitalised(next(titles, "") or _first_topic(sections) or _said(stem, prose))


def _first_topic(sections: Sequence[Section]) -> str:
    """The first heading that names a subject, unless it is marked or numbered as one section of several."""
    for section in sections:
        if section.topic:
            is_numbered = without_number(section.title) != section.title
            has_peers = sum(other.level == section.level for other in sections) > 1
            return "" if has_peers and (is_numbered or section.level < GUESSED) else section.topic
        if section.level and len(section.sentences) > 2:
            break
    return ""


def _said(stem: str, prose: str) -> str:
    """A file's name, less any ornament, if the text uses that phrase."""
    words = [word for word in re.findall(r"[^\W\d_]{3,}", stem) if not _FILED.fullmatch(word)]
    found = (
        re.search(rf"\b{'[ -]'.join(words)}s?\b", prose, re.IGNORECASE) if english.telling(" ".join(words)) else None
    )
    return found[0] if found else ""
