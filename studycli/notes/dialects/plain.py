"""Unmarked paragraphs, as copied from a rendered page: a question, then its answer."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

from studycli.notes.dialects.base import Entry, Found
from studycli.notes.page import Line, Marker, Page
from studycli.notes.scan import Kind
from studycli.source import Span

_VERBS = (
    "calculate|compare|complete|compute|contrast|define|derive|describe|determine|differentiate|discuss"
    "|distinguish|draw|evaluate|expand|explain|express|factor|factorise|factorize|find|formulate|give"
    "|identify|integrate|justify|list|name|outline|prove|show|simplify|sketch|solve|state|summarise"
    "|summarize|translate|write"
)
# The verb opens a sentence, or follows a clause that sets the scene: "Given two kernels, list ...".
_INSTRUCTION = re.compile(
    rf"(?:^|\. +|^(?:given|for|in|using|with|if|from|assuming)\b[^.:]*, +)(?:briefly )?(?:{_VERBS}) [^:]*$",
    re.IGNORECASE,
)
_QUESTION_END = re.compile(r"[?？؟][*_\"”’)]*(?: +\([^()]*\))?$")
_LIST_ITEM = re.compile(r"[•◦▪]|[-*+] |\|")
_BULLET = re.compile(r"^([ \t]*)[•◦▪][ \t]*", re.MULTILINE)
_NOT_IN_TITLES = re.compile(rf"[=\n{Kind.DISPLAY}{Kind.CODE}]|[.,:;!。！：]$|^[\W\d]*$")
_RULE = re.compile(r"[-*_]{3,}")
MAX_TITLE_WORDS = 8
MAX_INSTRUCTION_WORDS = 40


class Role(Enum):
    QUESTION = auto()
    INSTRUCTION = auto()
    TITLE = auto()
    TEXT = auto()
    BREAK = auto()


@dataclass
class Paragraph:
    span: Span
    role: Role


def read(page: Page) -> Found:
    paragraphs = _paragraphs(page)
    _settle_roles(paragraphs)
    found = Found()
    for index, paragraph in enumerate(paragraphs):
        if paragraph.role is Role.TITLE:
            found.sections.append(Marker(paragraph.span.start, page.markdown(paragraph.span).strip("*_")))
        elif paragraph.role is Role.QUESTION:
            last = index
            while paragraphs[last + 1].role is Role.TEXT:
                last += 1
            answer = Span(paragraph.span.end, paragraphs[last].span.end)
            back = _BULLET.sub(r"\1- ", page.markdown(answer))
            found.entries.append(Entry(paragraph.span.join(answer), page.markdown(paragraph.span), back))
    return found


def _paragraphs(page: Page) -> list[Paragraph]:
    """Each paragraph with the role that its looks suggest, and a closing break."""

    def is_break(line: Line) -> bool:
        return line.is_directive or bool(page.heading(line) or _RULE.fullmatch(line.content))

    paragraphs = []
    for (blank, breaks), group in groupby(page.lines, lambda line: (not line.content, is_break(line))):
        lines = list(group)
        if breaks:
            paragraphs.append(Paragraph(lines[0].span, Role.BREAK))
        elif not blank:
            # A question may have its answer on the very next line.
            asks = [_role(lines[: count + 1]) is Role.QUESTION for count in range(min(len(lines), 4))]
            cut = asks.index(True) + 1 if any(asks) else len(lines)
            for part in filter(None, (lines[:cut], lines[cut:])):
                paragraphs.append(Paragraph(part[0].span.join(part[-1].span), _role(part)))
    return [*paragraphs, Paragraph(Span(len(page.text), len(page.text)), Role.BREAK)]


def _role(lines: list[Line]) -> Role:
    if any(_LIST_ITEM.match(line.content) for line in lines):
        return Role.TEXT
    text = "\n".join(line.content for line in lines)
    words = len(text.split())
    if _QUESTION_END.search(text):
        return Role.QUESTION
    if words <= MAX_TITLE_WORDS and not _NOT_IN_TITLES.search(text):
        return Role.TITLE
    if words <= MAX_INSTRUCTION_WORDS and _INSTRUCTION.search(text.replace("\n", " ").strip("*_")):
        return Role.INSTRUCTION
    return Role.TEXT


def _settle_roles(paragraphs: list[Paragraph]) -> None:
    """Looks mislead: an answer may be one word, or start with a verb. Neighbours decide."""
    for index, paragraph in enumerate(paragraphs[:-1]):
        answers = index > 0 and paragraphs[index - 1].role is Role.QUESTION
        if paragraph.role is Role.TITLE and answers:
            paragraph.role = Role.TEXT
        elif paragraph.role is Role.INSTRUCTION:
            following = paragraphs[index + 1].role
            heads_next = following is Role.TITLE and paragraphs[index + 2].role is Role.QUESTION
            has_answer = following not in (Role.QUESTION, Role.BREAK)
            starts_deck = index == 0 or paragraphs[index - 1].role is not Role.TEXT
            asks = not answers and has_answer and (starts_deck or not heads_next or _is_terse(paragraph))
            paragraph.role = Role.QUESTION if asks else Role.TEXT
    for index in reversed(range(len(paragraphs) - 1)):
        following = paragraphs[index + 1].role
        if paragraphs[index].role is Role.TITLE and following not in (Role.QUESTION, Role.TITLE):
            paragraphs[index].role = Role.TEXT


def _is_terse(paragraph: Paragraph) -> bool:
    return paragraph.span.end - paragraph.span.start <= 60
