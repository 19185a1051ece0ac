"""Steps of a derivation. "What comes next?" has many answers, so a step is asked only if we can say what it does."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.formulas import Formula
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import DISPLAY, plain
from studycli.draft.proposal import QUALIFIER, Proposal, Topic, is_teaching, is_whole, qualified
from studycli.latex.tree import EMPTY, Node, Op, whole_number

_CALCULUS = (Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT, Op.SUM, Op.BIG_PRODUCT)
_INSTRUCTION = english.pattern(
    r"""(?:by )?(?P<how>(?!using)[a-z]+ing [^,:]{3,70}?),?
    [ ](?:we (?:get|have|obtain|find)|gives(?: us)?|yields)(?: that)?:?$"""
)
MAX_SIDE = 160
MAX_SHOWN_SIDES = 4


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for sentence in filter(is_teaching, lecture.sentences):
        for display in re.finditer(DISPLAY, sentence.text):
            formula = lecture.markup.formulas[display[0]]
            if set(formula.signs) != {"="} or not formula.sides or formula.continues:
                continue
            for rule in (_stationary, _evaluation, _step):
                if (proposal := rule(lecture, sentence, formula, display.start())) and is_whole(proposal.answer):
                    yield proposal
                    break


def _chain(lecture: Lecture, sides: list[Formula]) -> str:
    return lecture.markup.add(sides[0].rewritten(" = ".join(side.bare for side in sides)))


def _stationary(lecture: Lecture, sentence: Sentence, formula: Formula, start: int) -> Proposal | None:
    first, *rest = formula.sides
    if (
        len(rest) != 2
        or rest[1].bare != "0"
        or not first.tree
        or first.tree.op is not Op.DERIVATIVE
        or not rest[0].symbols
    ):
        return None
    solved = [
        each
        for each in sentence.text[start + 1 : start + 3]
        if each in lecture.markup.formulas and lecture.markup.formulas[each].continues
    ]
    question = f"What does setting {_chain(lecture, [first])} to zero give?"
    return Proposal(question, sentence.text[start] + "".join(solved), sentence, needs_proof=True)


def _evaluation(lecture: Lecture, sentence: Sentence, formula: Formula, start: int) -> Proposal | None:
    """An integral, derivative, limit or sum that is brought to a closed form."""
    first, last = formula.sides[0], formula.sides[-1]
    if (
        not first.tree
        or not last.tree
        or first.tree.op not in _CALCULUS
        or last.tree.has(*_CALCULUS, Op.EVALUATED, Op.DOTS)
    ):
        return None
    is_antiderivative = first.tree.op is Op.INTEGRAL and first.tree.args[1] == EMPTY
    if is_antiderivative and last.tree.op is Op.ADD and any(whole_number(term) for term in last.tree.args):
        return None  # Its constant is arbitrary, and no one could give it.
    answer = qualified(lecture, sentence, start)
    if answer is None or max(len(first.bare), len(last.bare)) > MAX_SIDE or sentence.role is Role.PROOF:
        return None
    lead = english.without_opener(sentence.text[:start]).split(", ")[0].strip(" ,")
    conditions = [
        each
        for each in (lead, answer[1:].strip(" ."))
        if QUALIFIER.match(each) and any(one.signs for one in lecture.markup.formulas_in(each))
    ]
    if len(lecture.markup.formulas_in(answer)) > 3 or any(re.search(rf"\bwe\b|{DISPLAY}", each) for each in conditions):
        return None
    wording = ", ".join([f"Evaluate {_chain(lecture, [first])}", *(each[0].lower() + each[1:] for each in conditions)])
    # The working is shown if it is short and brings in no symbol of its own.
    is_plain = len(formula.sides) <= MAX_SHOWN_SIDES and set(formula.symbols) <= {*first.symbols, *last.symbols}
    shown = sentence.text[start] if is_plain else _chain(lecture, [first, last])
    if english.dangles(wording) or first.tree.args[-1].bare.size < 3:
        return None
    return Proposal(f"{wording}.", shown, sentence, "evaluation", Topic.LECTURE, needs_proof=True)


def _step(lecture: Lecture, sentence: Sentence, formula: Formula, start: int) -> Proposal | None:
    sides, add = formula.sides[:MAX_SHOWN_SIDES], partial(_chain, lecture)
    if not (sentence.section.topic or lecture.title) or any(len(side.bare) > MAX_SIDE for side in sides):
        return None
    told = _INSTRUCTION.match(plain(english.without_opener(sentence.text[:start])).strip())
    if told and len(sides) == 2 and not sides[0].is_name and not english.dangles(how := told["how"]):
        question = f"Starting from {add(sides[:1])}, what comes next, on {how[0].lower()}{how[1:]}?"
        return Proposal(question, sentence.text[start], sentence, "step", needs_proof=True)
    for index, (before, after) in enumerate(pairwise(sides), 1):
        if sides[0].is_name and before.tree and after.tree and (operation := _operation(before.tree, after.tree)):
            question = f"{add(sides[:index])}. What comes next, {operation}?"
            return Proposal(question, add([before, after]), sentence, "step", needs_proof=True)
    return None


def _operation(before: Node, after: Node) -> str | None:
    if before.has(*_CALCULUS) or after.has(*_CALCULUS):
        return None
    if _has_brackets_to_expand(before) and after.op is Op.ADD and not _has_brackets_to_expand(after):
        return "on multiplying out" if after.size >= before.size else None
    if (
        before.op is Op.ADD
        and not _has_brackets_to_expand(before)
        and after.op is not Op.ADD
        and _has_brackets_to_expand(after)
    ):
        return "on factorising"
    return None


def _has_brackets_to_expand(tree: Node) -> bool:
    terms = tree.args if tree.op is Op.ADD else (tree,)
    terms = tuple(term.args[0] if term.op is Op.NEGATE else term for term in terms)
    factors = (factor for term in terms if term.op in (Op.PRODUCT, Op.DOT, Op.POWER) for factor in term.args)
    return any((factor.args[0] if factor.op is Op.POWER else factor).bare.op is Op.ADD for factor in factors)
