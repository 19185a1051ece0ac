"""How likely a formula is to make a card worth keeping, by signs that need little language."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from studycli.draft.proposal import Proposal
from studycli.draft.questions.gaps import GAP, lead_in
from studycli.draft.reading import cues
from studycli.draft.reading.blocks import BlockKind
from studycli.draft.reading.formulas import LONG_CHAIN
from studycli.draft.reading.markup import DISPLAY, OPEN, TERM
from studycli.draft.results import Result
from studycli.prose.roles import is_denied

# A card of this rank goes into the deck. One that is lower is only offered for review.
KEPT = 2
# Those of a box or a term, which the author has marked already.
MARKED = 20
_MAX_LATEX, _MAX_LABEL = 400, 8


@dataclass
class Candidate:
    result: Result
    proposal: Proposal
    is_in_library: bool
    # Whether an earlier formula has the same name.
    is_namesake: bool

    @property
    def role(self) -> BlockKind | None:
        return self.result.sentence.role

    @cached_property
    def said(self) -> int:
        """How many words of its question say what is asked for. A sentence that only stands before it counts as one."""
        if self.proposal.subject:
            return len(cues.telling(self.proposal.question))
        if self.opens_section and self.result.sentence is self.result.sentence.section.sentences[0]:
            return len(cues.telling(f"{self.result.sentence.section.topic} {self.result.lead}"))
        count = len(cues.telling(f"{lead_in(self.result)} {self._rest}"))
        return min(count, 1) if self.result.caption.endswith((".", "!", "。")) and not self._rest else count

    @property
    def has_label(self) -> bool:
        """Whether a few words that are no sentence stand alone before it, as on a formula sheet."""
        result = self.result
        is_set_off = result.sentence.marker or result.lead.endswith((":", "：")) or result.lead.startswith(OPEN)
        is_whole = (
            result.is_first and result.sentence.text.startswith(result.lead) and not cues.has("clause", result.lead)
        )
        return bool(is_set_off and is_whole and self.said and len(cues.words(result.lead)) <= _MAX_LABEL)

    @property
    def loses_condition(self) -> bool:
        """Whether its sentence makes it depend on something that the question does not say."""
        before = self.result.sentence.text[: self.result.start] or self.result.caption
        return cues.has("if", before) and not cues.has("if", self.proposal.question)

    @property
    def _rest(self) -> str:
        return self.result.tail if not self.result.where and self.result.tail in self.proposal.question else ""

    @property
    def opens_section(self) -> bool:
        result, section = self.result, self.result.sentence.section
        first = section.first_with_display
        return result.formula.is_display and result.is_first and result.sentence is first and bool(section.topic)

    @property
    def ends_section(self) -> bool:
        result, section = self.result, self.result.sentence.section
        last = next((each for each in reversed(section.sentences) if each.has_display), None)
        return result.formula.is_display and result.sentence is last and not re.search(DISPLAY, result.tail)

    @property
    def is_denied(self) -> bool:
        result = self.result
        statements = result.lecture.prose.statements_in(result.formula.span)[:1]
        return cues.has("denies", f"{result.caption} {result.tail} {result.sequel}") and any(map(is_denied, statements))

    @property
    def is_given_away(self) -> bool:
        markup, titles = self.result.lecture.markup, "".join(each.title for each in self.result.sentence.section.path)
        return any(
            self.result.formula.spelling in each.spelling
            for each in markup.formulas_in(titles + self.proposal.question)
        )

    @property
    def is_one_symbol(self) -> bool:
        return sum(each.size for each in self.result.formulas) < 4


# What each sign adds to the rank.
_SIGNS: tuple[tuple[float, Callable[[Candidate], object]], ...] = (
    (3, lambda each: each.is_in_library),
    (3, lambda each: each.proposal.subject),
    (3, lambda each: any(r"\boxed" in formula.latex for formula in each.result.formulas)),
    (2, lambda each: each.role in (BlockKind.THEOREM, BlockKind.DEFINITION)),
    (1, lambda each: any(map(cues.telling, re.findall(TERM, each.result.caption)))),
    (1.5, lambda each: each.has_label),
    (1, lambda each: each.result.formula.signs[:1] in ("≔", "≡", "≜") or cues.has("defines", each.result.caption)),
    (1, lambda each: each.opens_section),
    (0.5, lambda each: each.ends_section),
    (1, lambda each: each.result.where),
    (1.5, lambda each: each.said > 1),
    (0.5, lambda each: GAP not in each.proposal.question),
    (-1, lambda each: not each.said),
    (-1.5, lambda each: not each.said and not each.opens_section),
    (-1.5, lambda each: GAP in each.proposal.question and each.said < 2 and not each.opens_section),
    (-2, lambda each: each.loses_condition),
    (-3, lambda each: each.is_namesake),
    (-1, lambda each: cues.dangles(each.result.caption)),
    (-1.5, lambda each: cues.has("working", each.result.caption)),
    (-1, lambda each: re.search(DISPLAY, each.result.tail) and not each.result.where),
    (-1.5, lambda each: any(formula.links >= LONG_CHAIN for formula in each.result.formulas)),
    (-1, lambda each: len(each.result.formulas) > 2),
    (-2, lambda each: sum(len(formula.bare) for formula in each.result.formulas) > _MAX_LATEX),
    (-3.5, lambda each: not each.result.formula.is_display),
    (-1, lambda each: not each.result.formula.signs and not each.result.formula.is_problem),
    (-5, lambda each: each.role in (BlockKind.PROOF, BlockKind.EXAMPLE)),
    (-6, lambda each: each.result.formula.is_calculation),
    (-4, lambda each: each.result.formula.continues),
    (-9, lambda each: each.is_one_symbol or each.is_given_away or each.is_denied),
)


def rank(candidate: Candidate) -> float:
    return sum(weight for weight, holds in _SIGNS if holds(candidate))
