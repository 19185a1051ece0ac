"""A lecture as a run of sentences, each in its paragraph, box and section."""

import re
from collections.abc import Iterator
from functools import cached_property

from studycli.draft.reading import english, headings, vocabulary
from studycli.draft.reading.blocks import Block, BlockKind, Shape, label, read_blocks, statement_kind
from studycli.draft.reading.markup import CLOSE, DISPLAY, MATHS, OPEN, TERM, Markup, emphasised, harmless, plain
from studycli.draft.reading.outline import LectureSentence, Section, TheoremBox, first_topic, has_title_heading
from studycli.notes.document import Document

_BREAK = re.compile(
    rf"(?:[.!?][)\"”{CLOSE}]*|{DISPLAY}[.]?)\s+(?=[\"“({OPEN}]*(?:[^\W\d_]|\d|[\U000f0000-\U0010ffff]))"
)
_ABBREVIATION = re.compile(r"\b(?:(?:[a-z]\.)+[a-z]|cf|eqs?|figs?|vs|resp|al|dr|prof|st|no)\.$", re.IGNORECASE)
_INITIAL = re.compile(r"\b[A-Z]\.$")
_CARRIES_ON = re.compile(r"(?:where|with (?:the )?constraints?|subject to|such that)\b", re.IGNORECASE)
_COMMON_ENDING = re.compile(
    r"...(?:ted|ive|ical|tial|[ts]ion|ity|try|[ae]nce|ment|tic|ness|sis|opy|ogy|ism|ate|ure|rse|ator|ient|able)s?$"
)
_VERB = re.compile(r"\b(?:[Ww]e|to|can|will|would|must) ([a-z]+)")
_NOUN = re.compile(r"\b(?:[Tt]he|[Aa]n?) (?:[\w-]+ )?([\w-]+)(?=[.,]| of | is )")
_STORY = english.pattern(
    r"""(?:imagine|(?:suppose|say) (?:that )?(?:you|we)|(?:for|as an?|an?|\w+) (?:\w+ )?example|for instance|e\.g|ex:
    |to illustrate|(?:let's )?try it)(?!\w)"""
)
_END_OF_PROOF = re.compile(r"[□∎■]|\bQ\.?E\.?D\b|\\qed\b|\\(?:black)?square\W*$|\\Box\W*$")
_PICTURE = re.compile("[\u2600-\u27bf\u2b50\U0001f300-\U0001faff\ufe0f\u200d]")
_MAX_STATEMENT_PARAGRAPHS = 8
_TOP_LINES = 5
# No good card comes of a longer sentence, and patterns would be slow on it.
_MAX_SENTENCE = 900


class Lecture:
    def __init__(self, document: Document) -> None:
        self.markup = Markup(document)
        self.sentences: list[LectureSentence] = []
        self.boxes: list[TheoremBox] = []
        source = self.source = document.source
        self.quoted_lines = {
            number for number, line in enumerate(source.text.split("\n"), 1) if line.lstrip().startswith(">")
        }
        lines = self.markup.lines()
        blocks = self._paragraphs(read_blocks(lines, self.quoted_lines))
        prose = " ".join(line for block in blocks if block.shape is not Shape.HEADING for _, line in block.lines)
        spelled_out = " ".join(re.sub(r"\\[a-zA-Z]+", " ", each.latex) for each in self.markup.formulas.values())
        self.sections = [Section("", 0, english.roots(f"{prose} {spelled_out}"))]
        self._read(blocks)
        filled = [text for _, text in lines if text.strip()]
        top = [plain(emphasised(text[:_MAX_SENTENCE])).strip() for text in filled[:_TOP_LINES]]
        front_matter = harmless(source.text[: document.body_start])
        self.title = (
            headings.stated_title(front_matter, top)
            or (not has_title_heading(self.sections) and headings.note_title(source.path.stem))
            or first_topic(self.sections)
            or headings.filed_title(source.path.stem, prose)
        )

    def in_running_text(self, title: str) -> str:
        """A title without its capitals, but for words that the lecture never writes in lower case."""

        def lowered(word: re.Match[str]) -> str:
            return word[0].lower() if word[0].lower() in self._words or _COMMON_ENDING.search(word[0]) else word[0]

        return re.sub(r"\b[A-Z][a-z]+\b(?!['’]|-[A-Z])", lowered, title)

    @cached_property
    def _words(self) -> set[str]:
        written = {word for sentence in self.sentences for word in re.findall(r"\b[a-z]+\b", sentence.text)}
        return {*written, *map(english.stem, written), *vocabulary.SMALL_WORDS, *vocabulary.VAGUE_WORDS}

    @cached_property
    def verbs(self) -> set[str]:
        """The words that the lecture uses as verbs, at least once."""
        return {word for sentence in self.sentences for word in _VERB.findall(sentence.text)}

    @cached_property
    def nouns(self) -> set[str]:
        """The words that end a phrase with an article, at least once."""
        return {word.lower() for sentence in self.sentences for word in _NOUN.findall(plain(sentence.text))}

    def as_named(self, title: str) -> str:
        """A heading as it would stand in a sentence, with "the" if the lecture gives it one."""
        title = self.in_running_text(title)
        has_article = any(f"the {title.lower()}" in plain(each.text).lower() for each in self.sentences)
        return f"the {title}" if has_article else english.uncapitalised(title)

    def recurs(self, phrase: str) -> bool:
        """Whether more than one sentence has it."""
        return sum(bool(english.telling(phrase) <= words) for words in self._contents) > 1

    @cached_property
    def _contents(self) -> list[set[str]]:
        return [english.content(sentence.text) for sentence in self.sentences]

    def story_words(self, sentence: LectureSentence) -> set[str]:
        """The words of a sentence that first came up in an example, earlier in its section."""
        homes = ((word, self._first_uses.get(word, sentence)) for word in english.content(sentence.text))
        return {
            word
            for word, home in homes
            if home is not sentence and home.section is sentence.section and home.paragraph in self._stories
        }

    @cached_property
    def _first_uses(self) -> dict[str, LectureSentence]:
        return {word: sentence for sentence in reversed(self.sentences) for word in english.content(sentence.text)}

    @cached_property
    def _stories(self) -> dict[int, int]:
        """The paragraphs that tell of an example, each with the sentence at which that starts."""
        starts = (each for each in reversed(self.sentences) if each.is_worked or _STORY.match(each.body))
        return {each.paragraph: each.number for each in starts if not each.marker}

    def is_story(self, sentence: LectureSentence) -> bool:
        """Whether it is part of an example."""
        return sentence.number >= self._stories.get(sentence.paragraph, len(self.sentences)) or bool(
            _STORY.match(sentence.body)
        )

    def is_headed(self, phrase: str) -> bool:
        """Whether a heading names it, alone or as one of several things."""
        return frozenset(english.content(phrase)) in self._headed

    @cached_property
    def _headed(self) -> set[frozenset[str]]:
        titles = (self.title, *(section.topic for section in self.sections))
        parts = (part for title in titles for part in (title, *re.split(r",? and |, | / | ?[()]", title)))
        return {frozenset(english.content(part)) for part in parts if english.telling(part)}

    def is_marked(self, phrase: str) -> bool:
        """Whether the author emphasises it anywhere."""
        return frozenset(english.content(phrase)) in self._marked

    @property
    def marks_terms(self) -> bool:
        """Whether the author emphasises terms at all. If not, the lack of emphasis says nothing."""
        return len(self._marked) > 1

    @cached_property
    def _marked(self) -> set[frozenset[str]]:
        terms = (term for sentence in self.sentences for term in re.findall(TERM, sentence.text))
        return {frozenset(english.content(term)) for term in terms if english.is_term(term)}

    def subject(self, sentence: LectureSentence) -> str:
        """The nearest heading that says more than "Algorithm" or "Properties", if it names one thing."""
        section = next((each for each in sentence.section.path if english.telling(each.title)), None)
        topic = section.topic if section else self.title
        is_task = re.match(r"\w+ing (?:the|an?|all) ", topic)
        return topic if english.is_name(topic.replace(",", ""), 10) and not is_task else ""

    def before(self, sentence: LectureSentence, reach: int = 1) -> list[LectureSentence]:
        """The sentences just before one in its section, the nearest first."""
        earlier = self.sentences[max(0, sentence.number - reach) : sentence.number]
        return [other for other in reversed(earlier) if other.section is sentence.section]

    def after(self, sentence: LectureSentence, reach: int = 1) -> list[LectureSentence]:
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
        frames: list[TheoremBox] = []
        labelled, labelled_to, paragraph = None, 0, 0
        for index, block in enumerate(blocks):
            if block.shape is Shape.HEADING:
                self._start_section(block)
                paragraph += 1
                role, name, rest = label(self.sections[-1].title)
                if re.fullmatch(r"(?i)(?:the )?(?:statement|formulation)", self.sections[-1].title):
                    role, rest = BlockKind.THEOREM, self.sections[-1].path[1].topic
                if role in (BlockKind.THEOREM, BlockKind.DEFINITION):
                    labelled = self._box(role, name or rest, statement_kind(self.sections[-1].title))
                    labelled_to = self._reach(blocks, index + 1, role)
            elif block.shape is Shape.OPEN and block.role:
                frames.append(self._box(block.role, block.name, block.kind))
            elif block.shape is Shape.CLOSE:
                del frames[-1:]
            elif block.lines:
                section = self.sections[-1]
                is_after_list = (blocks[index - 1].shape, block.shape) == (Shape.ITEM, Shape.PARAGRAPH)
                has_display = any(re.search(DISPLAY, line) for _, line in block.lines)
                if section.is_notice and (is_after_list or has_display):
                    # The lecture itself may follow the notices with no heading of its own.
                    self.sections.append(Section("", section.level, section.spoken, section.parent))
                if block.role:
                    labelled = self._box(block.role, block.name, block.kind)
                    labelled_to = self._reach(blocks, index, block.role)
                paragraph += block.shape is Shape.PARAGRAPH or index == labelled_to + 1
                box = labelled if labelled and index <= labelled_to else next(reversed(frames), None)
                self._add(block, paragraph, box)

    def _reach(self, blocks: list[Block], start: int, role: BlockKind) -> int:
        """The last block that a label covers: a proof runs to its end mark, and a theorem to its proof."""
        own = end = start
        while end + 1 < len(blocks) and not blocks[end + 1].role:
            if blocks[end + 1].shape in (Shape.HEADING, Shape.CLOSE) or self._ends_proof(blocks[end]):
                break
            if blocks[start].role and _is_sibling(blocks[start], blocks[end + 1]):
                break
            end += 1
            own += own + 1 == end and blocks[end].shape is Shape.ITEM
        is_proved = end + 1 < len(blocks) and blocks[end + 1].role is BlockKind.PROOF
        is_whole = role is BlockKind.THEOREM and is_proved and end - start < _MAX_STATEMENT_PARAGRAPHS
        return end if role is BlockKind.PROOF or is_whole else own

    def _ends_proof(self, block: Block) -> bool:
        return bool(block.lines and _END_OF_PROOF.search(self.markup.one_line(block.lines[-1][1][-20:])))

    def _box(self, role: BlockKind, name: str, kind: str) -> TheoremBox:
        self.boxes.append(TheoremBox(role, plain(emphasised(name)).rstrip(" :."), kind))
        return self.boxes[-1]

    def _start_section(self, block: Block) -> None:
        parent = next(section for section in self.sections[-1].path if section.level < block.level)
        title = _PICTURE.sub("", plain(emphasised(block.lines[0][1]))).strip(" :")
        self.sections.append(Section(title, block.level, parent.spoken, parent))

    def _add(self, block: Block, paragraph: int, box: TheoremBox | None) -> None:
        section, text, row = self.sections[-1], emphasised("\n".join(line for _, line in block.lines)), 0
        for index, piece in enumerate(self._split(text)):
            line, row = block.lines[min(row, len(block.lines) - 1)][0], row + piece.count("\n")
            if piece.strip() and not section.is_skipped:
                marker = "" if index else block.marker
                words = " ".join(piece.split()) if len(piece) < _MAX_SENTENCE else "…"
                self.sentences.append(
                    LectureSentence(words, line, len(self.sentences), paragraph, section, box, marker)
                )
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
                is_initial = _INITIAL.search(before[-3:]) and english.telling(following.partition(" ")[0])
                is_end = not (following[:1].islower() or _ABBREVIATION.search(before[-8:]) or is_initial or is_inside)
            if is_end:
                yield text[start : found.end()]
                start = found.end()
        yield text[start:]


def _is_sibling(item: Block, later: Block) -> bool:
    """Whether both are items of a list, and the later is not within the first."""
    return item.indent is not None and later.indent is not None and later.indent <= item.indent
