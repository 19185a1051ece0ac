"""What a heading says: a subject, or the name of the whole lecture."""

import re
from collections.abc import Sequence

from studycli.draft.reading.cues import capitalised, has, pattern, telling, words

SECTION_NUMBER = re.compile(r"(?:§ ?)?\(?(\d+(?:\.\d+)*|[IVX]+(?=\.))(?:[.)]| [-–—])? +(?=\D)")
_UNIT = "lecture|lec|week|chapter|unit|part|lesson|session|class|notes"
_NUMBERED = rf".{{0,30}}?\b(?:(?:{_UNIT}),? (?:\w+ )?\w{{1,4}}|[LW]\d+)"
_ORNAMENT = pattern(
    rf"""^(?:{_NUMBERED} ?[-–—:.,|]+
    |(?:now|finally|next|first|aside|recap|review|examples?(?: \d+)?|application):|(?:an? )?introduction to
    |(?:notes|more) on\b|what (?:is|are) (?=.*\?$)) *
    |,? \(?(?:continued|cont'd|cont\.|revisited|part \w+)\)?$|[?!]+$"""
)
_LECTURE_LINE = pattern(rf"#* ?{_NUMBERED} ?[-–—:|]+ (?P<title>[^.!?]+)$")
_TITLE_FIELD = re.compile(r"""^title\s*[:=]\s*(["']?)(.+?)\1\s*$|\\title()\{([^{}\\]+)\}""", re.MULTILINE)
MAX_WORDS = 10


def without_number(title: str) -> str:
    found = SECTION_NUMBER.match(title)
    return title[found.end() :] if found else title


def topic(heading: str) -> str:
    """The subject that it names, if any."""
    title = _ORNAMENT.sub("", without_number(heading)).strip(" .:")
    if not telling(title) or len(words(title)) > MAX_WORDS or has("no_subject", title) or has("clause", title):
        return ""
    return title.capitalize() if title.isupper() and len(title) > 5 else capitalised(title)


def stated_title(front_matter: str, top_lines: Sequence[str]) -> str:
    """From the front matter, or a line such as "Week 3: Waves"."""
    if named := _TITLE_FIELD.search(front_matter):
        return _ORNAMENT.sub("", without_number(named[2] or named[4])).strip()
    return next(
        filter(None, (topic(found["title"].strip()) for found in map(_LECTURE_LINE.match, top_lines) if found)), ""
    )


def note_title(stem: str) -> str:
    """A file's name that is written as a title, as in a vault, where notes seldom repeat it in a heading."""
    return topic(stem) if " " in stem and not re.search(r"\d|_", _ORNAMENT.sub("", without_number(stem))) else ""


def filed_title(stem: str, prose: str) -> str:
    """A file's name, less any ornament, if the text uses that phrase."""
    ornament = pattern(rf"{_UNIT}|note|recap|review|summary|intro|scribe")
    named = [word for word in re.findall(r"[^\W\d_]{3,}", stem) if not ornament.fullmatch(word)]
    found = re.search(rf"\b{'[ -]'.join(named)}s?\b", prose, re.IGNORECASE)
    return capitalised(found[0]) if found and telling(found[0]) else ""
