"""The headings that go before a question, to say what it is about."""

import re

from studycli.draft.proposal import Proposal, Topic
from studycli.draft.reading import english
from studycli.draft.reading.lecture import Lecture

MAX_WORDS = 6


def prefix(lecture: Lecture, proposal: Proposal) -> str:
    """The title and the section, as far as the question needs them and does not name them itself."""
    if proposal.topic is Topic.NONE:
        return ""
    said, title = english.content(proposal.question), lecture.title
    section = next((each.topic for each in proposal.sentence.section.path if each.topic), "")
    is_long = len(title.split()) > MAX_WORDS
    is_wanted = proposal.topic is Topic.SECTION or not title or is_long
    if is_wanted and _is_news(section, said) and len(section.split()) <= MAX_WORDS:
        has_title = not is_long and _is_news(title, english.content(section))
        return f"{title} › {section}: " if has_title else f"{section}: "
    if is_long and (proposal.topic is Topic.LECTURE or not english.telling(title).isdisjoint(said)):
        return ""
    return f"{title}: " if _is_news(title, said) else ""


def _is_news(topic: str, said: set[str]) -> bool:
    topic = re.sub(r"^\w+ing (?=the |an? )", "", topic)
    return bool((english.telling(topic) or english.content(topic)) - said)
