"""Ask for a formula in the author's own words, with a gap in its place. That suits any language."""

import re
from dataclasses import replace

from studycli.draft.proposal import Proposal
from studycli.draft.reading import cues
from studycli.draft.reading.blocks import BlockKind
from studycli.draft.reading.formulas import LectureFormula
from studycli.draft.reading.lecture import passage
from studycli.draft.reading.markup import DISPLAY, MATHS
from studycli.draft.results import Result, standing_end, standing_start
from studycli.latex.chains import Chain
from studycli.source import Span

GAP = "[…]"
# In characters, with one for each formula.
_MAX_LEAD, _MAX_TAIL = 260, 160
_MAX_GAPS = 3
# What follows such words names the formula, and what comes before them is the working.
_ARRIVES = cues.pattern(
    r"""^.*\b(?:obtains?|gets?|gives?(?: us)?|yields?|arrives? at|leads? to|we (?:\w+ )?(?:have|find|derive))
    (?: finally| now| then)? (?=(?:the|an?|our) )"""
)


def _leaves_enough(formula: LectureFormula, chain: Chain) -> bool:
    """Whether there is something to recall once the left side is shown. In `a + b + c = 0` there is not."""
    left, rest = formula.left_side(chain), formula.part(Span(chain.relations[0].span.end, chain.span.end))
    is_sum = any(atom.is_sign("+-−") for atom in chain.sides[0][1:])
    return bool(rest.symbols) and (not is_sum or left.size < 2 * rest.size)


def left_sides(result: Result) -> str:
    """Each of its equations with a question mark for its right side, or nothing if that would ask too little."""
    equations = [
        (formula, chain) for formula in result.formulas if not formula.continues for chain in formula.equations
    ]
    sides = [(formula.left_side(chain), formula.sign(chain)) for formula, chain in equations]
    is_telling = all(_leaves_enough(formula, chain) for formula, chain in equations)
    if not is_telling or len(sides) > _MAX_GAPS or result.formula.is_problem or "≠" in result.formula.signs[:1]:
        return ""
    asked = {left.spelling: replace(left, latex=rf"{left.latex} {sign} \;?", is_display=False) for left, sign in sides}
    return ", ".join(map(result.lecture.markup.add, asked.values()))


def lead_in(result: Result) -> str:
    """As much of the words before it as stands alone. Within a statement, that is all of them."""
    box, sentence = result.sentence.box, result.sentence
    if box and box.label.role in (BlockKind.THEOREM, BlockKind.DEFINITION):
        before = passage(each for each in box.sentences[:8] if each.number < sentence.number)
        whole = f"{before} {sentence.text[: result.start]}".strip()
        if len(whole) < 2 * _MAX_LEAD and not cues.points_away(whole):
            return whole
    lead = result.caption if len(result.caption) < _MAX_LEAD else result.caption[-_MAX_LEAD:].partition(", ")[2]
    lead = standing_end(lead if cues.has("if", lead) else _ARRIVES.sub("", lead))
    if not result.is_first:
        lead = cues.pattern("^<<where>> (?:.*, (?:and )?)?").sub(
            "", lead
        )  # It explains a letter of the display before.
    is_idle = not cues.telling(lead) and not re.search(MATHS, lead)
    scene = result.lecture.scene(sentence, result.shown)
    return f"{scene} {'' if is_idle else cues.capitalised(lead)}".strip()


def ask(result: Result) -> Proposal:
    lead, gap, where = lead_in(result), left_sides(result) or GAP, result.where
    if not where and not re.search(DISPLAY, result.tail) and not cues.dangles(re.split("[,;]", result.tail)[0]):
        rest = standing_start(result.tail) if len(result.tail) < _MAX_TAIL else ""
        # In German the sentence's verb may follow the formula, and says nothing without its start.
        is_stranded = not lead and bool(result.lead) and not result.lecture.is_english
        rest = "" if is_stranded or cues.without_opener(rest) != rest or cues.has("working", rest) else rest
    else:
        rest = where if len(where) < _MAX_TAIL and not re.search(rf"{DISPLAY}|\n", where) else ""
    # Two formulas side by side would be read as one.
    lead += ":" if re.search(rf"(?:{MATHS})$", lead) or (re.search(r"\w$", lead) and rest in ("", where)) else ""
    question = f"{lead} {gap} {rest}".strip()
    return Proposal(question, f"{result.shown} {'' if rest else where}", result.sentence)
