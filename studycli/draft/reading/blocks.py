"""Cut a lecture's lines into headings, paragraphs and list items, and find where its boxes open and close."""

import re
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from studycli.draft.reading.cues import has, pattern
from studycli.draft.reading.headings import SECTION_NUMBER
from studycli.draft.reading.markup import DISPLAY, ELSEWHERE, MATHS


class BlockKind(StrEnum):
    """What an author's label says that a passage is. Its words are the entry of that name among the cues."""

    THEOREM = auto()
    DEFINITION = auto()
    IDEA = auto()
    PROOF = auto()
    EXAMPLE = auto()
    EXERCISE = auto()
    # A box with any other label is one too.
    REMARK = auto()
    MISTAKE = auto()
    CAPTION = auto()


_ANY_LABEL = "|".join(f"(?P<{role}><<{role}>>)" for role in BlockKind)
_LABEL = pattern(
    rf"""[*_]{{0,3}}(?:{_ANY_LABEL})(?![^\W\d]|['-])(?:\.? ?\d+(?:\.\d+)*)?[*_]*\.?(?: ?[(（](?P<name>[^()]+)[)）])?
    (?:(?<![*_]) ?[:：] ?(?P<title>[^*_.]+)\.?[*_]+|[*_]*(?: ?[.:：]|(?<=[.*_])|$| [-–—]+ )[*_]*)[.:]?(?:\s+|$|(?<=：))
    (?:\([^()]{{8,}}\) (?=(?-i:[A-Z])))?"""
)
_OPENING = pattern(
    r"""(?:(?P<fence>:{3,}) ?(?=[^\s:])\{?[.#]?(?:callout-|prf:)?(?P<div>[a-z]*)[^}]*?
    (?:(?:title|name)="(?P<a>[^"]*)"[^}]*)?(?:\} ?(?P<b>.*))?
    |(?P<indent>!!!|\?\?\?\+?) (?P<admonition>\w+)(?: "(?P<c>.*)")?.*
    |(?P<quote>\[!)(?P<callout>[\w-]+)\][-+]? ?(?P<d>.*))$
    |\\begin\{(?:my|m?d)??(?P<environment>[a-z]+?)(?:box)?\*?\}(?:[\[{](?P<e>.*)[\]}])?\s*"""
)
_LAYOUT = re.compile(r"\\(?:begin|end)\{(?:itemize|enumerate|description|document|center)\}(?:\[.*\])?")
_CLOSING = re.compile(r"^:{3,}$|\\end\{[a-zA-Z]+\*?\}$")
_HEADING = re.compile(r"(?P<marks>#{1,6}) +(?P<title>.+?)(?: +#+)?$")
_ITEM = re.compile(r"(?:[-*+•◦–]|(\(?(?:\d{1,2}|[a-h]|i{2,3})[.)]))\s+")
_NOT_PROSE = re.compile(
    rf"\||[-=*_ ]{{3,}}$|{ELSEWHERE}$|\\[a-zA-Z]+(?:[\[{{].*)?$|</?\w+[^>]*>|:\w+:|\[\^?\w+\]:|=== "
)
_FINISHED = re.compile(rf"(?:[.!?。][)\"”*_]*|{DISPLAY})$")
# A line longer than this was not wrapped by its author, so it is a paragraph.
_WRAPPED = 130
_FULL_LINE = 90
# The level of a heading that has no marks, below any that has.
GUESSED = 7


class Shape(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    OPEN = auto()
    CLOSE = auto()
    # A table, picture or listing, which no sentence runs across.
    GAP = auto()


@dataclass(frozen=True)
class Label:
    role: BlockKind
    # Its own word, such as "Lemma", and the name that it gives.
    word: str = ""
    name: str = ""


@dataclass
class Block:
    shape: Shape
    # Each line's number and text.
    lines: list[tuple[int, str]] = field(default_factory=list)
    level: int = 0
    label: Label | None = None
    # The bullet or number of a list item.
    marker: str = ""


def labelled(text: str) -> tuple[Label | None, str]:
    """A label such as "**Theorem 2 (Rolle).**", and the text after it."""
    found = _LABEL.match(text)
    if not found or (text[0].islower() and text != found[0]):
        return None, text
    role = next(role for role in BlockKind if found[role])
    return Label(role, found[role], (found["name"] or found["title"] or "").strip()), text[found.end() :]


def _opened(kind: str, title: str) -> Block:
    own, rest = labelled(title)
    label = own or labelled(kind.lower())[0] or Label(BlockKind.REMARK)
    return Block(Shape.OPEN, label=Label(label.role, label.word, (label.name or rest).strip("*_ ")))


class _Reader:
    def __init__(self, lines: list[tuple[int, str]], quoted: set[int], has_plain_headings: bool) -> None:
        self.lines, self.blocks = lines, [Block(Shape.GAP)]
        # What ends each open box: "fence", "indent", "quote" or "environment".
        self.boxes: list[str] = []
        self.is_plain = has_plain_headings and sum(bool(_HEADING.match(text)) for _, text in lines) < 2
        self.is_parted = True
        for index, (number, line) in enumerate(lines):
            while self.boxes[-1:] == ["indent" if line[:1].strip() else ""] or (
                self.boxes[-1:] == ["quote"] and number not in quoted
            ):
                self._close()
            self._line(index, number, _LAYOUT.sub("", line).strip())

    def _add(self, block: Block) -> None:
        self.blocks.append(block)
        self.is_parted = block.shape not in (Shape.PARAGRAPH, Shape.ITEM)

    def _close(self) -> None:
        del self.boxes[-1:]
        self._add(Block(Shape.CLOSE))

    def _line(self, index: int, number: int, text: str) -> None:
        if opening := _OPENING.match(text):
            kind = opening["div"] or opening["admonition"] or opening["callout"] or opening["environment"] or ""
            self.boxes.append(next(end for end in ("fence", "indent", "quote", "environment") if opening[end]))
            self._add(_opened(kind, next(filter(None, opening.group(*"abcde")), "")))
            text = text[opening.end() :]
        if closing := _CLOSING.search(text):
            self._line(index, number, text[: closing.start()].strip())
            self._close()
        elif not text:
            self.is_parted = True
        elif heading := self._heading(index, text):
            last = self.blocks[-1]
            if last.shape is Shape.OPEN and last.label and not last.label.name:
                self.blocks[-1] = _opened(last.label.word, heading[1])
            elif not self.boxes or heading[0] < GUESSED:
                self._add(Block(Shape.HEADING, [(number, heading[1])], heading[0]))
        elif _NOT_PROSE.match(text):
            self._add(Block(Shape.GAP))
        else:
            self._prose(number, text)

    def _prose(self, number: int, text: str) -> None:
        item, last = _ITEM.match(text), self.blocks[-1]
        label, rest = labelled(text[item.end() :] if item else text)
        previous = last.lines[-1][1] if last.lines and not self.is_parted else ""
        is_fresh = not previous or _FINISHED.search(previous)
        if label and (is_fresh or item or text[0] in "*_"):
            self._add(Block(Shape.PARAGRAPH, [(number, rest)], label=label, marker="-" if item else ""))
        elif item and (is_fresh or last.shape is Shape.ITEM or previous.endswith(":") or not item[1]):
            self._add(Block(Shape.ITEM, [(number, text[item.end() :])], marker=item[1] or "-"))
        elif self.is_parted or (is_fresh and self.is_plain and (len(previous) > _WRAPPED or last.shape is Shape.ITEM)):
            self._add(Block(Shape.PARAGRAPH, [(number, text)]))
        else:
            last.lines.append((number, text))

    def _heading(self, index: int, text: str) -> tuple[int, str] | None:
        if found := _HEADING.match(text):
            return len(found["marks"]), found["title"]
        after = [line.strip() for _, line in self.lines[index + 1 : index + 4]]
        if after and re.fullmatch(r"={3,}|-{3,}", after[0]) and self.is_parted and not _FINISHED.search(text):
            return (1 if after[0][0] == "=" else 2), text
        following, last, label = next(filter(None, after), ""), self.blocks[-1], labelled(text)[0]
        is_fresh = self.is_parted or last.shape is Shape.ITEM or _FINISHED.search(last.lines[-1][1])
        if not is_fresh or not following or following[0].islower() or (label and label.role is not BlockKind.EXAMPLE):
            return None
        if (bold := re.fullmatch(r"\*\*([^*]+[^*.:])\*\*", text)) and self.is_parted and not re.search(MATHS, text):
            return GUESSED, bold[1]
        return _plain_heading(text, following) if self.is_plain else None


def _plain_heading(text: str, following: str) -> tuple[int, str] | None:
    """A short line that is no sentence, nor the start of one."""
    numbered = SECTION_NUMBER.match(text)
    title = text[numbered.end() :] if numbered else text
    found = title.split()
    if not 0 < len(found) <= 10 or not title[0].isupper() or re.search(rf"[.,;:!]$|=|{DISPLAY}", title):
        return None
    is_list = numbered and (other := SECTION_NUMBER.match(following)) and "." not in other[1]
    if is_list or pattern("<<article>>|<<preposition>>|<<clause>>").fullmatch(found[-1]):
        return None
    is_title_case = all(word[0].isupper() for word in found if len(word) > 4 and word[0].isalpha())
    is_set_off = (len(following) > _FULL_LINE and following[0].isupper()) or following.endswith("?")
    is_phrase = not has("clause", title) and not re.match(MATHS, following)
    is_heading = is_title_case or (len(found) <= 7 and (is_set_off or is_phrase))
    return (GUESSED + (numbered[1].count(".") if numbered else 0), text) if is_heading else None


def read_blocks(lines: list[tuple[int, str]], quoted: set[int], has_plain_headings: bool) -> list[Block]:
    """A blank line beside a displayed formula parts no paragraph."""
    joined: list[Block] = []
    for block in _Reader(lines, quoted, has_plain_headings).blocks:
        last = joined[-1] if joined else None
        if last and last.shape in (Shape.PARAGRAPH, Shape.ITEM) and block.shape is Shape.PARAGRAPH and not block.label:
            start, end = block.lines[0][1], last.lines[-1][1]
            goes_on = start[:1].islower() or pattern("<<where>>|<<then>>").match(start)
            if not end or re.match(DISPLAY, start) or (goes_on and re.search(f"{DISPLAY}.?$", end)):
                last.lines += block.lines
                continue
        joined.append(block)
    return joined
