"""A lecture as a run of sentences, each in its paragraph, box and section."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from studycli.draft import english
from studycli.draft.blocks import GUESSED, Block, Role, Shape, label, read_blocks, without_number
from studycli.draft.markup import CLOSE, DISPLAY, MATHS, OPEN, Markup, emphasised, harmless, plain
from studycli.notes.library import Document

_MORE = r"(?:(?:practice|further|relevant|recommended|suggested|required|additional|related|course|today's) )?"
_NOTICES = english.pattern(
    rf"""{_MORE}(?:announcements?|admin\w*|logistics|housekeeping|reminders?|notices?|agenda|outline|schedule|contents
    |readings?|references?|bibliography|literature|resources|links|videos?|acknowledge?ments?|see also|today
    |next (?:time|week|lecture)|to-?do|grading|office hours)$"""
)
_EXERCISES = english.pattern(rf"{_MORE}(?:homework|assignments?|exercises?|questions?|problems|quiz)(?: \d+)?$")
_NO_SUBJECT = english.pattern(r"\b(?:\d{4}|examples|lecture|notes|introduction|overview|summary)\b")
_ORNAMENT = english.pattern(
    r"""^(?:.{0,30}?\b(?:lecture|week|chapter|unit|part|lesson|session|class|notes) \w{1,4} ?[-–—:.,|]+
    |(?:now|finally|next|first|aside|recap|review|examples?(?: \d+)?):|(?:an? )?introduction to|notes on) *
    |,? \(?(?:continued|cont'd|cont\.|revisited|part \w+)\)?$"""
)
_TITLE_FIELD = re.compile(r"""^title\s*[:=]\s*(["']?)(.+?)\1\s*$""", re.MULTILINE)
_BREAK = re.compile(
    rf"(?:[.!?][)\"”{CLOSE}]*|{DISPLAY}[.]?)\s+(?=[\"“({OPEN}]*(?:[^\W\d_]|\d|[\U000f0000-\U0010ffff]))"
)
_ABBREVIATION = re.compile(r"(?:\b(?:(?:[a-z]\.)+[a-z]|cf|eqs?|figs?|vs|resp|al|dr|prof|st|no)|\b(?-i:[A-Z]))\.$", re.I)
_CARRIES_ON = re.compile(r"(?:where|with (?:the )?constraints?|subject to|such that)\b", re.IGNORECASE)
_COMMON_ENDING = re.compile(
    r"...(?:ted|ive|ical|tial|[ts]ion|ity|try|[ae]nce|ment|tic|ness|sis|opy|ogy|ism|ate|ure)s?$"
)
_VERB = re.compile(r"\b(?:[Ww]e|to|can|will|would|must) ([a-z]+)")
_STORY = english.pattern(r"(?:imagine|(?:suppose|say) (?:that )?(?:you|we)|(?:for|as an) example)\b")
_END_OF_PROOF = re.compile(r"[□∎■]|\bQ\.?E\.?D\b|\\qed\b|\\(?:black)?square\W*$|\\Box\W*$")
_MAX_STATEMENT_PARAGRAPHS = 8
# No good card comes of a longer sentence, and patterns would be slow on it.
_MAX_SENTENCE = 900


@dataclass(eq=False)
class Section:
    title: str
    level: int
    parent: "Section | None" = None
    sentences: list["Sentence"] = field(default_factory=list)

    @property
    def path(self) -> list["Section"]:
        """This section, and then those that it is in."""
        return [self, *(self.parent.path if self.parent else [])]

    @cached_property
    def topic(self) -> str:
        """Its title, if that names a subject."""
        title = _ORNAMENT.sub("", without_number(self.title)).strip(" .")
        title = title.partition(": ")[0] if self.level == 1 else title
        is_phrase = english.is_noun_phrase(title.replace(",", "").removeprefix("The "), 12)
        if (
            self.is_skipped
            or not is_phrase
            or _NO_SUBJECT.search(title)
            or not (english.telling(title) or self.level == 1)
        ):
            return ""
        return title.capitalize() if title.isupper() and len(title) > 5 else title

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
        found = re.match(
            r"(?:(?:an? )?(?:\w+ )?(examples?|task)|(solution|problem)|proofs?|derivation)\b",
            without_number(self.title),
            re.I,
        )
        return (Role.EXAMPLE if found.lastindex else Role.PROOF) if found else None


@dataclass(eq=False)
class Box:
    """A passage that the author has labelled or framed."""

    role: Role
    name: str
    sentences: list["Sentence"] = field(default_factory=list)


@dataclass(eq=False)
class Sentence:
    text: str
    line: int
    number: int
    paragraph: int
    section: Section
    box: Box | None
    # The bullet or number, if it starts a list item.
    marker: str = ""

    @property
    def role(self) -> Role | None:
        return self.box.role if self.box else self.section.role

    @property
    def has_display(self) -> bool:
        return bool(re.search(DISPLAY, self.text))

    @property
    def body(self) -> str:
        return english.without_opener(self.text)


class Lecture:
    def __init__(self, document: Document) -> None:
        self.markup = Markup(document)
        self.sentences: list[Sentence] = []
        self.sections = [Section("", 0)]
        self.boxes: list[Box] = []
        source = self.source = document.source
        self.quoted_lines = {
            number for number, line in enumerate(source.text.split("\n"), 1) if line.lstrip().startswith(">")
        }
        self._read(self._paragraphs(read_blocks(self.markup.lines(), self.quoted_lines)))
        named = _TITLE_FIELD.search(harmless(source.text[: document.body_start]))
        self.title = _ORNAMENT.sub("", named[2]).strip() if named else self._first_topic()

    def _first_topic(self) -> str:
        """The first heading that names a subject, unless it is marked or numbered as one section of several."""
        for section in self.sections:
            if section.topic:
                is_numbered = without_number(section.title) != section.title
                has_peers = sum(other.level == section.level for other in self.sections) > 1
                return "" if has_peers and (is_numbered or section.level < GUESSED) else section.topic
            if section.level and len(section.sentences) > 2:
                break
        return ""

    def in_running_text(self, title: str) -> str:
        """A title without its capitals, but for words that the lecture never writes in lower case."""

        def lowered(word: re.Match[str]) -> str:
            return word[0].lower() if word[0].lower() in self._words or _COMMON_ENDING.search(word[0]) else word[0]

        return re.sub(r"\b[A-Z][a-z]+\b(?!['’])", lowered, title)

    @cached_property
    def _words(self) -> set[str]:
        written = {word for sentence in self.sentences for word in re.findall(r"\b[a-z]+\b", sentence.text)}
        return {*written, *map(english.stem, written), *english.SMALL_WORDS, *english.VAGUE_WORDS}

    @cached_property
    def verbs(self) -> set[str]:
        """The words that the lecture uses as verbs, at least once."""
        return {word for sentence in self.sentences for word in _VERB.findall(sentence.text)}

    def story_words(self, sentence: Sentence) -> set[str]:
        """The words of a sentence that first came up in an example, earlier in its section."""
        homes = ((word, self._first_uses.get(word, sentence)) for word in english.content(sentence.text))
        return {
            word
            for word, home in homes
            if home is not sentence and home.section is sentence.section and home.paragraph in self._stories
        }

    @cached_property
    def _first_uses(self) -> dict[str, Sentence]:
        return {word: sentence for sentence in reversed(self.sentences) for word in english.content(sentence.text)}

    @cached_property
    def _stories(self) -> set[int]:
        """The paragraphs that tell of an example."""
        return {each.paragraph for each in self.sentences if each.role is Role.EXAMPLE or _STORY.match(each.body)}

    def subject(self, sentence: Sentence) -> str:
        """The nearest heading that says more than "Algorithm" or "Properties", if it names one thing."""
        section = next((each for each in sentence.section.path if english.telling(each.title)), None)
        topic = section.topic if section else self.title
        is_task = re.match(r"\w+ing (?:the|an?|all) ", topic)
        return topic if english.is_name(topic.replace(",", ""), 10) and not is_task else ""

    def before(self, sentence: Sentence, reach: int = 1) -> list[Sentence]:
        """The sentences just before one in its section, the nearest first."""
        earlier = self.sentences[max(0, sentence.number - reach) : sentence.number]
        return [other for other in reversed(earlier) if other.section is sentence.section]

    def after(self, sentence: Sentence, reach: int = 1) -> list[Sentence]:
        later = self.sentences[sentence.number + 1 : sentence.number + 1 + reach]
        return [other for other in later if other.section is sentence.section]

    def _paragraphs(self, blocks: list[Block]) -> list[Block]:
        """Join what a blank line parts only because a formula is displayed."""
        joined: list[Block] = []
        for block in blocks:
            last = joined[-1] if joined else None
            if last and last.shape in (Shape.PARAGRAPH, Shape.ITEM) and block.shape is Shape.PARAGRAPH:
                start, end = block.lines[0][1], last.lines[-1][1]
                goes_on = start[:1].islower() or _CARRIES_ON.match(start) or re.match(r"Then\b|Here\b", start)
                is_at_display = re.match(DISPLAY, start) or (goes_on and re.search(f"{DISPLAY}.?$", end))
                if not block.role and (not end or is_at_display):
                    last.lines += block.lines
                    continue
            joined.append(block)
        return joined

    def _read(self, blocks: list[Block]) -> None:
        frames: list[Box] = []
        labelled, labelled_to, paragraph = None, 0, 0
        for index, block in enumerate(blocks):
            if block.shape is Shape.HEADING:
                self._start_section(block)
                role, name, rest = label(self.sections[-1].title)
                if re.fullmatch(r"(?i)(?:the )?(?:statement|formulation)", self.sections[-1].title):
                    role, rest = Role.THEOREM, self.sections[-1].path[1].topic
                if role in (Role.THEOREM, Role.DEFINITION):
                    labelled, labelled_to = self._box(role, name or rest), self._reach(blocks, index + 1, role)
            elif block.shape is Shape.OPEN and block.role:
                frames.append(self._box(block.role, block.name))
            elif block.shape is Shape.CLOSE:
                del frames[-1:]
            elif block.lines:
                section = self.sections[-1]
                if section.is_notice and (blocks[index - 1].shape, block.shape) == (Shape.ITEM, Shape.PARAGRAPH):
                    # The lecture itself may follow a list of notices with no heading of its own.
                    self.sections.append(Section("", section.level, section.parent))
                if block.role:
                    labelled, labelled_to = self._box(block.role, block.name), self._reach(blocks, index, block.role)
                paragraph += block.shape is Shape.PARAGRAPH
                box = labelled if labelled and index <= labelled_to else next(reversed(frames), None)
                self._add(block, paragraph, box)

    def _reach(self, blocks: list[Block], start: int, role: Role) -> int:
        """The last block that a label covers: a proof runs to its end mark, and a theorem to its proof."""
        own = end = start
        while end + 1 < len(blocks) and not blocks[end + 1].role:
            if blocks[end + 1].shape in (Shape.HEADING, Shape.CLOSE) or self._ends_proof(blocks[end]):
                break
            end += 1
            own += own + 1 == end and blocks[end].shape is Shape.ITEM
        is_proved = end + 1 < len(blocks) and blocks[end + 1].role is Role.PROOF
        is_whole = role is Role.THEOREM and is_proved and end - start < _MAX_STATEMENT_PARAGRAPHS
        return end if role is Role.PROOF or is_whole else own

    def _ends_proof(self, block: Block) -> bool:
        return bool(block.lines and _END_OF_PROOF.search(self.markup.one_line(block.lines[-1][1][-20:])))

    def _box(self, role: Role, name: str) -> Box:
        self.boxes.append(Box(role, plain(emphasised(name))))
        return self.boxes[-1]

    def _start_section(self, block: Block) -> None:
        parent = next(section for section in self.sections[-1].path if section.level < block.level)
        self.sections.append(Section(plain(emphasised(block.lines[0][1])).strip(" :"), block.level, parent))

    def _add(self, block: Block, paragraph: int, box: Box | None) -> None:
        section, text, row = self.sections[-1], emphasised("\n".join(line for _, line in block.lines)), 0
        for index, piece in enumerate(self._split(text)):
            line, row = block.lines[min(row, len(block.lines) - 1)][0], row + piece.count("\n")
            if piece.strip() and not section.is_skipped:
                marker = "" if index else block.marker
                words = " ".join(piece.split()) if len(piece) < _MAX_SENTENCE else "…"
                self.sentences.append(Sentence(words, line, len(self.sentences), paragraph, section, box, marker))
                section.sentences.append(self.sentences[-1])
                if box:
                    box.sentences.append(self.sentences[-1])

    def _split(self, text: str) -> Iterator[str]:
        start = 0
        for found in _BREAK.finditer(text):
            following = plain(text[found.end() : found.end() + 30]).lstrip('"“(')
            if formula := self.markup.formulas.get(found[0][0]):
                is_stopped = formula.ends_sentence or "." in found[0]
                is_end = following[:1].isupper() or (is_stopped and bool(re.match(MATHS, following)))
                is_end = is_end and not _CARRIES_ON.match(following) and not re.match(DISPLAY, following)
            else:
                before = text[start : found.start() + 1][-_MAX_SENTENCE:]
                is_inside = before.count("(") > before.count(")") + found[0].count(")") and len(before) < 300
                is_end = not (following[:1].islower() or _ABBREVIATION.search(before[-8:]) or is_inside)
            if is_end:
                yield text[start : found.end()]
                start = found.end()
        yield text[start:]
