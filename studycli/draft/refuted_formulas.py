"""The formulas that must not be taught: those that are refuted, and those that go on from one."""

import re
from collections.abc import Sequence

from studycli.checker.findings import Claim
from studycli.draft.reading import cues
from studycli.draft.reading.formulas import LectureFormula
from studycli.draft.reading.lecture import Lecture
from studycli.draft.reading.markup import MATHS

_FOLLOWS = cues.pattern(
    r"""\b(?:thus|hence|so|therefore|then|gives?|yields?|becomes?|get|obtain|arrive|follows that|leads|implies|finally
    |equivalently|or|i\.e|that is|in other words|(?:simplif|substitut|plug|rearrang|rewrit|combin|solv|expand|divid
    |multipl|cancel|insert)\w*)\b"""
)
# A side this long is not written twice by chance.
_DISTINCTIVE = 10


def tainted_formulas(lecture: Lecture, refuted: Sequence[Claim]) -> dict[LectureFormula, Claim]:
    """Each formula that is in doubt, with the refuted claim that is the cause."""
    formulas = [
        (sentence, found.start(), lecture.markup.formulas[found[0]])
        for sentence in (lecture.sentences if refuted else ())
        for found in re.finditer(MATHS, sentence.text)
    ]
    tainted: dict[LectureFormula, Claim] = {}
    wrong_sides: dict[str, Claim] = {}
    section, running = None, None
    for sentence, start, formula in formulas:
        cause = next((claim for claim in refuted if formula.span.holds(claim.offsets.start)), None)
        running = running if sentence.section is section else None
        if formula.continues or (formula.is_display and (start == 0 or _FOLLOWS.search(sentence.text[:start]))):
            cause = cause or running
        ending = (
            formula.right_side(formula.chains[-1]) if formula.chains[-1:] and formula.chains[-1].relations else formula
        ).spelling
        if cause := cause or wrong_sides.get(ending):
            tainted[formula] = cause
            if len(ending) >= _DISTINCTIVE:
                wrong_sides[ending] = cause
        if cause or formula.is_display:
            section, running = sentence.section, cause
    # The checker may refute a formula only where the text asserts it, and pass over a copy elsewhere.
    copies = {formula.spelling: cause for formula, cause in tainted.items()}
    return tainted | {formula: copies[key] for *_, formula in formulas if (key := formula.spelling) in copies}
