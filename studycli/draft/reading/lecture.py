"""A lecture as a run of sentences in the author's own wording, each in its paragraph, box and section."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from studycli.draft.reading import cues, headings
from studycli.draft.reading.blocks import GUESSED, Block, BlockKind, Label, Shape, labelled, read_blocks
from studycli.draft.reading.markup import CLOSE, DISPLAY, MATHS, OPEN, Markup, emphasised, harmless, plain
from studycli.notes.document import TEX, Document
from studycli.prose.text import Prose, is_english

_BREAK = re.compile(
    rf"(?:[.!?][)\"”{CLOSE}]*|{DISPLAY}[.]?)\s+(?=[\"“({OPEN}]*(?:\w|{MATHS}))|[。！？]|\.(?=[\u3040-\u9fff])"
)
_ABBREVIATION = re.compile(
    r"\b(?:(?:[a-z]\. ?)+[a-z]|cf|eqs?|figs?|vs|resp|al|dr|prof|st|no|bzw|abb|gl)\.$", re.IGNORECASE
)
_END_OF_PROOF = re.compile(r"[□∎■]|\bQ\.?E\.?D\b|\\(?:black)?square\W*$|\\Box\W*$")
_PICTURE = re.compile("[\u2600-\u27bf\u2b50\U0001f300-\U0001faff\ufe0f\u200d]")
_ASIDES = (BlockKind.EXERCISE, BlockKind.MISTAKE, BlockKind.CAPTION)
_MAX_STATEMENT_PARAGRAPHS = 8
_TOP_LINES, _STEM = 5, 5
# No good card comes of a longer sentence, and patterns would be slow on it.
_MAX_SENTENCE = 900


@dataclass(eq=False)
class Section:
    title: str
    level: int
    # The starts of the words in the lecture's prose.
    spoken: Container[str]
    parent: "Section | None" = None
    sentences: list["LectureSentence"] = field(default_factory=list)

    @property
    def path(self) -> list["Section"]:
        """This section, and then those that it is in."""
        return [self, *(self.parent.path if self.parent else [])]

    @property
    def first_with_display(self) -> "LectureSentence | None":
        return next((each for each in self.sentences if each.has_display), None)

    @cached_property
    def topic(self) -> str:
        """Its title, if that names a subject. A line with no marks does so only if the text bears it out."""
        title = "" if self.is_skipped else headings.topic(self.title)
        said = [word[:_STEM] in self.spoken for word in cues.telling(title)]
        return title if self.level < GUESSED or 2 * sum(said) >= len(said) else ""

    @cached_property
    def is_skipped(self) -> bool:
        """Whether it has nothing to learn: it is about the course, or is work that is left to the reader."""
        title = headings.without_number(self.title)
        is_own = cues.pattern(r"<<notice>>(?: \d+)?(?::|$)").match(title) or (
            cues.is_housekeeping(title) and "review" not in title.lower()
        )
        return bool(is_own or (self.parent and self.parent.level > 1 and self.parent.is_skipped))

    @cached_property
    def role(self) -> BlockKind | None:
        """A section such as "Example: the Gaussian kernel" is no worked example."""
        roles = (BlockKind.PROOF, *[BlockKind.EXAMPLE] * (not self.topic))
        return next((role for role in roles if cues.pattern(f"<<{role}>>|<<{role}>>s").search(self.title)), None)


@dataclass(eq=False)
class Box:
    """A passage that the author has labelled or framed."""

    label: Label
    sentences: list["LectureSentence"] = field(default_factory=list)


@dataclass(eq=False)
class LectureSentence:
    text: str
    line: int
    number: int
    paragraph: int
    section: Section
    box: Box | None
    # The bullet or number, if it starts a list item.
    marker: str = ""

    @property
    def role(self) -> BlockKind | None:
        return self.box.label.role if self.box else self.section.role

    @property
    def is_teaching(self) -> bool:
        """Whether it may be quoted as true and worth knowing."""
        return self.role not in _ASIDES and "~~" not in self.text and not cues.is_housekeeping(self.text)

    @property
    def has_display(self) -> bool:
        return bool(re.search(DISPLAY, self.text))

    @cached_property
    def body(self) -> str:
        return cues.without_opener(self.text)


def passage(sentences: Iterable[LectureSentence]) -> str:
    """Sentences as the author set them, in their paragraphs and lists."""
    text, paragraph = "", None
    for sentence in sentences:
        if sentence.marker:
            bullet = sentence.marker if re.fullmatch(r"-|\d+[.)]", sentence.marker) else f"- {sentence.marker}"
            text += f"\n{bullet} {sentence.text}"
        else:
            text += (" " if sentence.paragraph == paragraph else "\n") + sentence.text
        paragraph = sentence.paragraph
    return text.strip()


class Lecture:
    def __init__(self, document: Document) -> None:
        self.document, self.source, self.prose = document, document.source, Prose(document)
        # TeX's own markup says what kind of block each is.
        self.markup = Markup(replace(document, scan=document.unblanked or document.scan))
        self.sentences, self.boxes, spoken = list[LectureSentence](), list[Box](), set[str]()
        self.sections = [Section("", 0, spoken)]
        quoted = {number for number, line in enumerate(self.source.text.split("\n"), 1) if line.lstrip()[:1] == ">"}
        lines = self.markup.lines()
        self._read(read_blocks(lines, quoted, document.format != TEX))
        text = " ".join(each.text for each in self.sentences)
        spoken.update(word[:_STEM] for word in cues.words(text))
        # A formula sheet may have no word that tells, and Chinese notes a few English ones.
        is_latin = 10 * len(re.findall(r"[^\W\d_a-zA-Z]", text)) <= len(text)
        self.is_english, self._words = is_latin and is_english(f"the {text}"), set(re.findall(r"\b[a-z]+\b", text))
        top = [plain(emphasised(line[:_MAX_SENTENCE])).strip() for _, line in lines if line.strip()][:_TOP_LINES]
        tops, stem = [each for each in self.sections if each.level == 1], self.source.path.stem
        self.title = (
            headings.stated_title(harmless(self.source.text[: document.body_start]), top)
            or (tops[0].topic if len(tops) == 1 else "")
            or headings.note_title(stem)
            or self._first_topic()
            or headings.filed_title(stem, text)
        )

    def _first_topic(self) -> str:
        """The first heading that names a subject, unless it is marked or numbered as one section of several."""
        for section in self.sections:
            if section.topic:
                is_numbered = headings.without_number(section.title) != section.title
                has_peers = sum(other.level == section.level for other in self.sections) > 1
                return "" if has_peers and (is_numbered or section.level < GUESSED) else section.topic
            if section.level and len(section.sentences) > 2:
                break
        return ""

    def in_running_text(self, title: str) -> str:
        """A title without its capitals, but for words that the lecture never writes in lower case."""

        def lowered(word: re.Match[str]) -> str:
            is_common = word[0].lower() in self._words or not cues.telling(word[0]) or cues.has("result", word[0])
            return word[0].lower() if is_common else word[0]

        return re.sub(r"\b[A-Z][a-z]+\b(?!['’]|-[A-Z])", lowered, title)

    def before(self, sentence: LectureSentence, reach: int = 1) -> list[LectureSentence]:
        """The sentences just before one in its section, the nearest first."""
        earlier = self.sentences[max(0, sentence.number - reach) : sentence.number]
        return [other for other in reversed(earlier) if other.section is sentence.section]

    def after(self, sentence: LectureSentence, reach: int = 1) -> list[LectureSentence]:
        later = self.sentences[sentence.number + 1 : sentence.number + 1 + reach]
        return [other for other in later if other.section is sentence.section]

    def list_after(self, sentence: LectureSentence) -> list[LectureSentence]:
        """The list that a sentence leads into."""
        rest = [other for other in self.after(sentence, 12) if other.paragraph == sentence.paragraph]
        return rest if rest and rest[0].marker and not sentence.marker and sentence.text[-1] not in ".!?" else []

    def scene(self, sentence: LectureSentence, text: str) -> str:
        """The "Let ..." sentences just before one, as far as they introduce symbols of a text."""
        found, wanted = list[str](), self.markup.symbols_in(text)
        for earlier in self.before(sentence, 2):
            symbols = self.markup.symbols_in(earlier.text)
            is_plain = earlier.box in (sentence.box, None) and not (cues.dangles(earlier.body) or earlier.has_display)
            if not (cues.opens_with("supposes", earlier.body) and symbols & wanted and is_plain):
                break
            found.insert(0, cues.closed(earlier.body))
            wanted |= symbols
        return " ".join(found)

    def _read(self, blocks: list[Block]) -> None:
        frames, box, box_end, paragraph = list[Box](), None, 0, 0
        for index, block in enumerate(blocks):
            if block.shape is Shape.HEADING:
                parent = next(section for section in self.sections[-1].path if section.level < block.level)
                title = _PICTURE.sub("", plain(emphasised(block.lines[0][1]))).strip(" :")
                self.sections.append(Section(title, block.level, parent.spoken, parent))
                label, rest = labelled(title)
                if label and label.role in (BlockKind.THEOREM, BlockKind.DEFINITION):
                    box = self._box(replace(label, name=label.name or rest))
                    box_end = self._reach(blocks, index + 1, label.role)
            elif block.shape is Shape.OPEN and block.label:
                frames.append(self._box(block.label))
            elif block.shape is Shape.CLOSE:
                del frames[-1:]
            elif block.lines:
                section = self.sections[-1]
                is_after_list = (blocks[index - 1].shape, block.shape) == (Shape.ITEM, Shape.PARAGRAPH)
                if section.is_skipped and section.level >= GUESSED and is_after_list:
                    # The lecture itself may follow the notices with no heading of its own.
                    self.sections.append(Section("", section.level, section.spoken, section.parent))
                if block.label:
                    box, box_end = self._box(block.label), self._reach(blocks, index, block.label.role)
                paragraph += block.shape is Shape.PARAGRAPH or index == box_end + 1
                boxes = [*frames, box] if box and index <= box_end else frames
                # A hint within an exercise is a part of that.
                self._add(block, paragraph, max(boxes[::-1], key=lambda each: each.label.role in _ASIDES, default=None))

    def _reach(self, blocks: list[Block], start: int, role: BlockKind) -> int:
        """The last block that a label covers: a proof runs to its end mark, and a theorem to its proof."""
        own = end = start
        while end + 1 < len(blocks) and not blocks[end + 1].label and not blocks[start].marker:
            ending = self.markup.one_line(blocks[end].lines[-1][1][-20:]) if blocks[end].lines else ""
            if blocks[end + 1].shape in (Shape.HEADING, Shape.CLOSE) or _END_OF_PROOF.search(ending):
                break
            end += 1
            own += own + 1 == end and blocks[end].shape is Shape.ITEM
        is_proved = any(each.label and each.label.role is BlockKind.PROOF for each in blocks[end + 1 : end + 2])
        is_whole = role is BlockKind.THEOREM and is_proved and end - start < _MAX_STATEMENT_PARAGRAPHS
        return end if role is BlockKind.PROOF or is_whole else own

    def _box(self, label: Label) -> Box:
        self.boxes.append(Box(replace(label, name=plain(emphasised(label.name)).rstrip(" :."))))
        return self.boxes[-1]

    def _add(self, block: Block, paragraph: int, box: Box | None) -> None:
        section, text, row = self.sections[-1], emphasised("\n".join(line for _, line in block.lines)), 0
        for index, piece in enumerate(self._split(text)):
            line, row = block.lines[min(row, len(block.lines) - 1)][0], row + piece.count("\n")
            if piece.strip() and not section.is_skipped:
                marker = "" if index or block.label else block.marker
                words = " ".join(piece.split()) if len(piece) < _MAX_SENTENCE else "…"
                sentence = LectureSentence(words, line, len(self.sentences), paragraph, section, box, marker)
                for sentences in (self.sentences, section.sentences, box.sentences if box else []):
                    sentences.append(sentence)

    def _split(self, text: str) -> Iterator[str]:
        start = 0
        for found in _BREAK.finditer(text):
            following = plain(text[found.end() : found.end() + 30]).lstrip('"“(')
            if formula := self.markup.formulas.get(found[0][0]):
                is_end = not following[:1].islower() and not re.match(DISPLAY, following)
                is_end = is_end and (following[:1].isalpha() or formula.ends_sentence or "." in found[0])
            else:
                before = text[start : found.start() + 1][-_MAX_SENTENCE:]
                is_inside = before.count("(") > before.count(")") + found[0].count(")") and len(before) < 300
                is_end = not (following[:1].islower() or _ABBREVIATION.search(before[-8:]) or is_inside)
            if is_end:
                yield text[start : found.end()]
                start = found.end()
        yield text[start:]
