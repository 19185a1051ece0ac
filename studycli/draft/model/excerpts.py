"""The parts of a lecture as a model sees them, with a number for each sentence and formula."""

import re
from collections.abc import Sequence
from itertools import groupby

from studycli.draft.reading.formulas import LectureFormula
from studycli.draft.reading.lecture import Lecture, LectureSentence
from studycli.draft.reading.markup import CLOSE, ELSEWHERE, MATHS, OPEN

# In characters. With the instructions and a reply, it fits the 4,096 tokens that a local server gives by default.
MAX_EXCERPT = 5000


class Excerpt:
    def __init__(self, lecture: Lecture, sentences: Sequence[LectureSentence]) -> None:
        self.lecture, self.sentences = lecture, sentences
        self.formulas: list[tuple[LectureFormula, LectureSentence]] = []
        lines = [f"Notes on: {lecture.markup.one_line(lecture.title)}"] if lecture.title else []
        for section, own in groupby(enumerate(sentences, 1), lambda each: each[1].section):
            titles = [lecture.markup.one_line(each.title) for each in reversed(section.path) if each.title]
            lines += ["", f"# {' > '.join(titles)}"] if titles else [""]
            for number, sentence in own:
                label = sentence.box.label if sentence.box else None
                role = f" ({label.role}: {lecture.markup.one_line(label.name)})".replace(": )", ")") if label else ""
                lines.append(f"[S{number}]{role} {sentence.marker} {self._shown(sentence)}".replace("  ", " "))
        self.text = "\n".join(lines).strip()

    def _shown(self, sentence: LectureSentence) -> str:
        def numbered(formula: LectureFormula) -> str:
            self.formulas.append((formula, sentence))
            return f"[F{len(self.formulas)}: {formula.one_line}]"

        def shown(found: re.Match[str]) -> str:
            formula = self.lecture.markup.formulas[found[0]]
            if formula.is_name and not formula.is_display:
                return f"${formula.one_line}$"
            whole, parts = numbered(formula), " ".join(map(numbered, formula.parts))
            return f"{whole} (or in part: {parts})" if parts else whole

        text = sentence.text.replace(OPEN, "**").replace(CLOSE, "**").replace(ELSEWHERE, "(a reference)")
        return self.lecture.markup.with_code(re.sub(MATHS, shown, text))


def excerpts(lecture: Lecture) -> list[Excerpt]:
    """Whole sections go together as far as they fit. Notices, exercises and comments are in none."""
    parts: list[list[LectureSentence]] = []
    room = 0
    for section in lecture.sections:
        sizes = {each: len(lecture.markup.one_line(each.text)) + 10 for each in section.sentences if each.is_teaching}
        # A section is cut only if it is too long for a part of its own, or the part so far is short.
        room = 0 if room < sum(sizes.values()) and room < MAX_EXCERPT / 2 else room
        for sentence, size in sizes.items():
            if size > room:
                parts.append([])
                room = MAX_EXCERPT
            parts[-1].append(sentence)
            room -= size
    return [Excerpt(lecture, each) for each in parts]
