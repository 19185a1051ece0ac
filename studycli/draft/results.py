"""A formula in its sentence: the words that lead into it, and those that explain it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from studycli.draft.reading import cues
from studycli.draft.reading.formulas import LONG_CHAIN, LectureFormula
from studycli.draft.reading.lecture import Lecture, LectureSentence, passage
from studycli.draft.reading.markup import CODE, DISPLAY, INLINE, MATHS

_RUN = re.compile(rf"{DISPLAY}(?:[ ,.]*(?:(?:and|und|et|[ye]) )?{DISPLAY})*|{INLINE}")
_CLAUSE_END = re.compile(r"(?<=[,;，；])(?![^()]*\))")
_AFTERTHOUGHT = cues.pattern(
    r",? (?:because|since|so that|and so|thus|hence) .*|, (?:which|as|so|and (?:we|it|this)) .*"
)
# How many sentences back the name of a formula may stand.
_REACH = 6


@dataclass(frozen=True, eq=False)
class Result:
    """Displayed formulas that follow one another with no words between, or an equation in running text."""

    lecture: Lecture
    sentence: LectureSentence
    start: int
    end: int

    @cached_property
    def formulas(self) -> list[LectureFormula]:
        return self.lecture.markup.formulas_in(self.sentence.text[self.start : self.end])

    @property
    def formula(self) -> LectureFormula:
        return self.formulas[0]

    @cached_property
    def shown(self) -> str:
        """As an answer, in which a long chain has only its ends."""
        short = (each.ends if each.links >= LONG_CHAIN else each for each in self.formulas)
        return "".join(map(self.lecture.markup.add, short))

    @cached_property
    def lead(self) -> str:
        """The words of its sentence that lead into it, from any display before."""
        return cues.without_opener(re.split(DISPLAY, self.sentence.text[: self.start])[-1]).strip()

    @property
    def is_first(self) -> bool:
        """Whether its sentence has no display before it."""
        return not re.search(DISPLAY, self.sentence.text[: self.start])

    @cached_property
    def earlier(self) -> list[LectureSentence]:
        """The sentences since the last displayed formula, the nearest first."""
        earlier = self.lecture.before(self.sentence, _REACH) if self.is_first else []
        return list(takewhile(lambda other: not other.has_display, earlier))

    @cached_property
    def caption(self) -> str:
        """Its lead or, if it starts a sentence, the sentence before."""
        is_own = self.start or not self.earlier or self.earlier[0].paragraph != self.sentence.paragraph
        return self.lead if is_own or self.sentence.marker else self.earlier[0].body

    @property
    def tail(self) -> str:
        return self.sentence.text[self.end :].strip(" ,.，。")

    @cached_property
    def sequel(self) -> str:
        """The next sentence, unless its own goes on to another display."""
        following = [] if re.search(DISPLAY, self.tail) else self.lecture.after(self.sentence)
        return following[0].text if following else ""

    @cached_property
    def where(self) -> str:
        """The conditions and the meanings of letters that follow it, as far as they stand alone."""
        sentence, text = self.sentence, self.tail
        if not text and self.formula.is_display and cues.opens_with("where", self.sequel):
            sentence, text = self.lecture.after(sentence)[0], self.sequel
        elif text and not any(cues.opens_with(each, text) for each in ("where", "limits", "if")):
            return ""
        items = [each for each in self.lecture.list_after(sentence) if each.marker and re.match(MATHS, each.text)]
        text = standing_start(_AFTERTHOUGHT.sub("", cues.pattern("^here,? ").sub("where ", text)))
        if items and self.formula.is_display and not re.search(MATHS, text):
            return f"{text}\n{passage(each for each in items if not cues.points_away(each.text))}".strip()
        # "With this we get" leads on to the next step.
        is_about_it = self.lecture.markup.symbols_in(text) & self.lecture.markup.symbols_in(self.shown)
        goes_on = cues.pattern(rf"\bwe (?!have|define)[^,]*{DISPLAY}|{CODE}").search(text)
        return text[0].lower() + cues.closed(text)[1:] if is_about_it and not goes_on else ""


def standing_start(text: str) -> str:
    """Its clauses up to the first that leans on something else."""
    clauses = takewhile(lambda clause: not cues.points_away(clause), _CLAUSE_END.split(text))
    first = next(clauses, "")
    return (first + "".join(takewhile(lambda clause: not cues.dangles(clause), clauses))).strip(" ,;，；")


def standing_end(text: str) -> str:
    """Its clauses after the last that leans on something else, or that tells of the working."""
    clauses = _CLAUSE_END.split(text)[::-1]
    kept = takewhile(lambda clause: not (cues.dangles(clause) or cues.has("working", clause)), clauses)
    return cues.without_opener("".join(list(kept)[::-1])).strip()


def results(lecture: Lecture) -> Iterator[Result]:
    for sentence in (each for each in lecture.sentences if each.is_teaching):
        for found in _RUN.finditer(sentence.text):
            result = Result(lecture, sentence, *found.span())
            if result.formula.is_display or (
                result.formula.signs[:1] in ("=", "≔", "≡") and result.formula.symbols[2:]
            ):
                yield result
