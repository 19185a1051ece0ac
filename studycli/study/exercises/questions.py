"""Turn a card into a key, and a prompt that says what is wanted without giving it away."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise, starmap

from studycli.deck import Card, Cloze, Deletion
from studycli.latex.expansion import Macro
from studycli.latex.notation import ORDERS
from studycli.latex.printer import sign, to_latex
from studycli.latex.tokens import LatexError
from studycli.latex.tree import BIG, EMPTY, Node, Op, number
from studycli.maths.calls import is_label
from studycli.maths.names import refs_in
from studycli.notes.regions import RegionKind
from studycli.notes.scan import scan
from studycli.prose.alternatives import alternatives, is_final, is_solved_for, is_value, joint_of
from studycli.prose.card import ParsedCard, formulas
from studycli.prose.cues import pattern, words
from studycli.prose.key_statement import EQUALS, key_statement
from studycli.prose.roles import asks_for_value, role_of
from studycli.prose.sentences import Statement
from studycli.source import Span
from studycli.study.exercises.card_context import card_context
from studycli.study.grading import Mark, grade
from studycli.study.grading.key import Key, has_subject, has_value, read_key
from studycli.study.grading.setting import CardSetting
from studycli.study.grading.units import split_unit

BOX = r"\boxed{?}"
_NUMBER = re.compile(r"\s*([-−]?\d+(?:[.,]\d+)*%?)\.?\s*")
_SENTENCE_END = re.compile(r"[.!?]\s+|\n\s*\n(?=.*\w)")
_ASKS_FOR_NUMBER = pattern("asks_for_number", re.IGNORECASE)
_ASKS_FOR_FORM, _OPENS_CONSTRAINTS = pattern("asks_for_form", re.IGNORECASE), words("opens_constraints")
_UNIT = re.compile(r"(?:\s|\\[,;: ]|~)*\\(?:text|mathrm)\{\s*([^\s{}]+)\s*\}[\s.]*")


@dataclass(frozen=True)
class Question:
    # Markdown, with a box where the key belongs.
    prompt: str
    latex: str
    key: Key


@dataclass(frozen=True)
class _Blank:
    """A statement with its key taken out."""

    # In LaTeX: the forms of the key, and what stands before its box.
    forms: list[str]
    start: str = ""
    key: Key = field(default_factory=Key)
    constraints: list[Statement] = field(default_factory=list)


def question_of(card: Card, macros: dict[str, Macro], setting: CardSetting | None) -> Question | None:
    with suppress(LatexError):
        found = _cloze(card, card.cloze, macros) if card.cloze else _basic(card, macros)
        if found and has_value(found.key) and grade(found.key, found.latex).outcome is Mark.RIGHT:
            return replace(found, key=replace(found.key, setting=setting))
    return None


def _as_maths(text: str) -> str:
    return f"${found[1]}$" if (found := _NUMBER.fullmatch(text)) else text


def _question(parsed: ParsedCard, prompt: str, blank: _Blank, shown: list[Statement]) -> Question:
    key = replace(blank.key, question=formulas(shown), context=card_context(parsed, shown))
    key = replace(key, is_about_form=bool(_ASKS_FOR_FORM.search(parsed.front)))
    return Question(prompt, blank.forms[0], read_key(blank.forms, key))


def _cloze(card: Card, cloze: Cloze, macros: dict[str, Macro]) -> Question | None:
    hidden = [each for each in cloze.walk() if each.number == card.number and card.number not in each.hidden_on]
    if not hidden:
        return None
    text, *others = {deletion.span.of(cloze.text).strip() for deletion in hidden}
    answer = f"${text}$" if hidden[0].in_maths else _as_maths(text)
    regions = scan(answer).regions
    if others or [region.span.of(answer) for region in regions if region.is_maths] != [answer.rstrip(".")]:
        return None

    def boxed(deletion: Deletion, _: str) -> str:
        box = BOX + (rf"\;\text{{({deletion.hint})}}" if deletion.hint else "")
        return f"{{{box}}}" if deletion.in_maths else f"${box}$"

    parsed = ParsedCard(card, cloze.side(card.number, boxed), answer, macros)
    if not parsed.answered:
        return None
    subjects = [statement.trees[0] for statement in parsed.asked if statement.signs and not statement.chain.sides[-1]]
    blank = _Blank(
        [parsed.answered[0].region.inner.of(parsed.text).strip()], key=Key(subject=next(iter(subjects), None))
    )
    return _question(parsed, parsed.front, blank, parsed.asked)


def _basic(card: Card, macros: dict[str, Macro]) -> Question | None:
    parsed = ParsedCard(card, card.front, _as_maths(card.answer), macros)
    if (statement := key_statement(parsed)) is None:
        return None
    run = alternatives(parsed, statement)
    if (blank := _blank_for_all(parsed, run) if run[1:] else _blank(parsed, statement)) is None:
        return None
    statement = run[0]
    # A unit that is one word is not a part of the statement.
    unit = _UNIT.fullmatch(parsed.text, statement.chain.span.end, statement.region.inner.end)
    if unit and not _names(statement.trees[-1:]):
        blank = replace(blank, forms=[rf"{form} \text{{ {unit[1]}}}" for form in blank.forms])
    lead, in_lead = _lead(parsed, statement, blank.key.subject)
    constraints = ", ".join(f"${parsed.written(each.chain.span)}$" for each in blank.constraints)
    display = f"$${blank.start}{BOX}{split_unit(blank.forms[0])[1]}$$"
    prompt = "\n\n".join(filter(None, (parsed.front, lead, display, constraints and f"subject to {constraints}")))
    found = _question(parsed, prompt, blank, [*parsed.asked, *in_lead, *blank.constraints])
    # Only an equation gives the key away. The derivative of e^x is in its question too.
    stated = [part for tree in found.key.question if tree.op is Op.RELATION for part in (tree, *tree.args)]
    return None if all(part.args and part in stated for part in found.key.forms[0].parts) else found


def _lead(parsed: ParsedCard, statement: Statement, subject: Node | None) -> tuple[str, list[Statement]]:
    """The words before the key, if they label an item or bring in symbols that it needs, and give nothing away."""
    item = parsed.item_start(statement)
    start = max((found.end() for found in _SENTENCE_END.finditer(parsed.before(statement))), default=0)
    span = Span(item or parsed.back_start + start, statement.region.span.start)
    within = [other for other in parsed.answered if span.holds(other.region.span.start)]
    needed = _names(statement.trees) - _names((*parsed.question, subject))
    sides = (tree for tree in statement.trees[bool(subject) :] if tree and tree.args)
    hidden = [tree.args[-1] if tree.op in BIG else tree for tree in sides]
    gives_away = any(tree in formula.walk() for formula in formulas(within) for tree in hidden)
    gives_away |= any(other.region.kind is RegionKind.DISPLAY for other in within)
    is_wanted = item or needed & _names(formulas(within))
    return (span.of(parsed.text).strip(), within) if is_wanted and not gives_away else ("", [])


def _names(trees: Iterable[Node | None]) -> set[str]:
    return {ref.name for tree in trees if tree for ref in refs_in(tree)}


def _blank(parsed: ParsedCard, statement: Statement) -> _Blank:
    last = _result(statement)
    subject, signs, result = statement.trees[0], statement.signs[:last], statement.trees[last]
    if result and result.op is Op.OPTIMUM and not is_label(result.args[2]) and not result.args[2].has(Op.OPTIMUM):
        name = f"{parsed.latex(statement, 0)} = " if signs and subject and is_label(subject) else ""
        operator = to_latex(result.with_args(*result.args[:2], EMPTY)).removesuffix(":")
        key = Key(direction=result.text[-3:])
        return _Blank([to_latex(result.args[2])], name + operator, key, _constraints(statement))
    if not signs or not statement.chain.sides[0]:
        asked = next((each.trees[0] for each in parsed.asked if asks_for_value(each)), None)
        return _Blank([parsed.latex(statement, last)], key=Key(subject=asked))
    if signs.strip(EQUALS) or not _shows_subject(parsed, statement):
        return _Blank([parsed.latex(statement, 0, last)])
    # The last exact side is the key, and every other that can be read is right too.
    first, *rest = sorted(range(last, 0, -1), key=lambda side: "≈" in signs[1:side])
    forms = [parsed.latex(statement, side) for side in (first, *(side for side in rest if statement.trees[side]))]
    key = Key(is_approximate="≈" in signs)
    if subject and not refs_in(subject) and subject not in parsed.question and _ASKS_FOR_NUMBER.search(parsed.front):
        return _Blank([*forms, parsed.latex(statement, 0)], key=key)  # The working is part of what is asked for.
    return _Blank(forms, f"{parsed.latex(statement, 0)} {sign(signs[0])} ", replace(key, subject=subject))


def _blank_for_all(parsed: ParsedCard, run: list[Statement]) -> _Blank | None:
    if not is_final(parsed, run):
        return None
    joint, first = joint_of(parsed, run), run[0]
    if all(map(is_value, run)):
        values = [parsed.latex(each, len(each.signs)) for each in run]
        if not (first.signs and is_solved_for(parsed, first)) or any(starmap(_may_restate, pairwise(values))):
            return None
        return _Blank([joint.join(values)], f"{parsed.latex(first, 0)} = ", Key(subject=first.trees[0]))
    statements = joint.join(parsed.latex(each, 0, len(each.signs)) for each in run)
    return _Blank([statements]) if all(each.signs for each in run) else None


def _may_restate(value: str, other: str) -> bool:
    """`√8` or `2√2` is one root, and so is `1/3` or `0.33`."""
    is_rounding = "." in other and not _NUMBER.fullmatch(value)
    return is_rounding or grade(read_key([value], Key()), other).outcome is Mark.RIGHT


def _result(statement: Statement) -> int:
    """The last side, short of the remark at the end of `∂L/∂w = w - v = 0` or `... = ‖v‖² ≥ 0`."""
    trees, signs, last = statement.trees, statement.signs, len(statement.signs)
    while last > 1 and signs[0] in EQUALS and signs[last - 1] in ORDERS:
        last -= 1
    is_set_to_zero = last > 1 and trees[last] == number(0) and trees[0] and trees[0].op is Op.DERIVATIVE
    return last - bool(is_set_to_zero and _names(trees[last - 1 : last]))


def _shows_subject(parsed: ParsedCard, statement: Statement) -> bool:
    """Otherwise the whole equation is the thing to know."""
    left, right = statement.trees[:2]
    if left is None or right is None or left in parsed.question or len(statement.signs) > 1:
        return True
    if left.op is Op.DERIVATIVE and right == number(0):
        return False
    return right.size > max(3, left.size) or has_subject(left, right, card_context(parsed, parsed.asked))


def _constraints(statement: Statement) -> list[Statement]:
    sentences = [statement.sentence]
    if (following := statement.sentence.following) and not _OPENS_CONSTRAINTS.isdisjoint(following.items[:1]):
        sentences.append(following)
    later = (other for sentence in sentences for other in sentence.statements if other.number > statement.number)
    return [other for other in later if other.signs and role_of(other).is_condition]
