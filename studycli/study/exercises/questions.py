"""Find the formula or number that a card asks for, and word a prompt that hides it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from studycli.cards import Card, Cloze, Deletion
from studycli.check import cues
from studycli.check.passages import Mention
from studycli.latex.notation import DEFINING, ORDERS
from studycli.latex.printer import sign, to_latex
from studycli.latex.tokens import LatexError, Macro
from studycli.latex.tree import EMPTY, Node, Op, number
from studycli.maths.equivalence import Comparer
from studycli.maths.names import references
from studycli.maths.rounding import literal
from studycli.notes.scan import Kind, scan
from studycli.source import Span
from studycli.study.exercises.key import Key, has_subject, is_label, read_key
from studycli.study.exercises.sheet import BLANK, Sheet, formulas

# The words that may stand before a formula for it still to open the answer, as "It is" and "Primal:" do.
MAX_LEAD_WORDS = 5
_NUMBER = re.compile(r"\s*([-−]?\d+(?:[.,]\d+)*%?)\.?\s*")
_ITEM = re.compile(r"[ \t]*(?:[-*+•]|\d+[.)])[ \t]")
_SENTENCE_END = re.compile(r"[.!?]\s+|\n\s*\n(?=.*\w)")
_ASKS_FOR_WORDS = re.compile(
    r"(?:^|[.:,] )(?:why|explain|when|describe|list|name|compare)\b(?! \S+ \S+,)"
    r"|\b(?:difference|differ|mean)s? (?:between|from|by)\b",
    re.IGNORECASE,
)
_ASKS_FOR_NUMBER = re.compile(r"how (?:many|much)|\d\d", re.IGNORECASE)
_EQUALS = "=≈≡" + DEFINING


@dataclass(frozen=True)
class Question:
    # Markdown, with a box where the key belongs.
    prompt: str
    latex: str
    key: Key


def question_of(card: Card, macros: dict[str, Macro]) -> Question | None:
    with suppress(LatexError):
        found = (
            _cloze(card, card.cloze, macros)
            if card.cloze
            else _basic(Sheet(card, card.front, _as_maths(card.back), macros))
        )
        if found and _can_be_graded(found.key):
            return found
    return None


def _as_maths(text: str) -> str:
    return f"${found[1]}$" if (found := _NUMBER.fullmatch(text)) else text


def _can_be_graded(key: Key) -> bool:
    """Any equivalent form must be right, so the key needs a value. An order of growth is the exception."""
    comparer = Comparer(key.context.without_definitions())
    sides = [side for part in key.forms[0].parts for side in (part.args if part.op is Op.RELATION else [part])]
    sides = [
        side.args[1] if is_label(side) and side.args[:1] and side.args[0].text in "O𝒪Θ" else side for side in sides
    ]
    has_prose = any(node.op is Op.SYMBOL and " " in node.text for side in sides for node in side.walk())
    return not has_prose and all(side.op is Op.OPTIMUM or comparer.has_value(side) for side in sides)


def _cloze(card: Card, cloze: Cloze, macros: dict[str, Macro]) -> Question | None:
    hidden = [deletion for deletion in cloze.walk() if deletion.number == card.number]
    texts = {deletion.span.of(cloze.text).strip() for deletion in hidden}
    if len(texts) != 1:
        return None
    answer = f"${texts.pop()}$" if hidden[0].in_maths else _as_maths(texts.pop())

    def blanked(deletion: Deletion, text: str) -> str:
        if deletion.number != card.number:
            return text
        box = BLANK + (rf"\;\text{{({deletion.hint})}}" if deletion.hint else "")
        return f"{{{box}}}" if deletion.in_maths else f"${box}$"

    regions = scan(answer).regions
    if len(regions) != 1 or not regions[0].is_maths or regions[0].span.of(answer) != answer.rstrip("."):
        return None
    sheet = Sheet(card, cloze.rewrite(blanked), answer, macros)
    if not sheet.answered:
        return None
    latex = sheet.answered[0].region.inner.of(sheet.text).strip()
    subject = next(filter(None, map(_before_blank, sheet.asked)), None)
    return _question(sheet, sheet.front, [latex], Key((), subject), sheet.asked)


def _before_blank(mention: Mention) -> Node | None:
    sides = mention.statement.sides
    is_asked = len(sides) > 1 and [atom.text for atom in sides[-1]] == [] and mention.signs[-1] in _EQUALS
    return mention.trees[0] if is_asked else None


def _question(sheet: Sheet, prompt: str, forms: list[str], key: Key, shown: list[Mention]) -> Question:
    trees = [tree for mention in sheet.passages.mentions for tree in mention.trees if tree]
    key = replace(key, question=formulas(shown), context=sheet.context(shown, trees))
    return Question(prompt, forms[0], read_key(forms, key))


def _basic(sheet: Sheet) -> Question | None:
    mention = _key_statement(sheet)
    if mention is None:
        return None
    lead, shown = _lead(sheet, mention)
    shown = [*sheet.asked, *shown]
    blank, forms, key, constraints = _blanked(sheet, mention)
    after = f"subject to {', '.join(f'${sheet.written(each.statement.span)}$' for each in constraints)}"
    prompt = "\n\n".join(filter(None, (sheet.front, lead, f"$${blank}$$", after * bool(constraints))))
    found = _question(sheet, prompt, forms, key, shown + constraints)
    return None if _is_shown(found.key) else found


def _is_shown(key: Key) -> bool:
    """Whether the prompt holds the key. A bare number or symbol may be there for another reason."""
    parts = key.forms[0].parts
    return (
        all(part.args and any(part in tree.walk() for tree in key.question) for part in parts)
        and key.subject not in key.question
    )


def _key_statement(sheet: Sheet) -> Mention | None:
    """A formula is the answer if the question names its subject, or if it opens the answer or stands out in it."""
    candidates = [mention for mention in sheet.answered if _says_something(sheet, mention)]
    named = [mention for mention in candidates if _is_asked_about(sheet, mention)]
    prominent = [mention for mention in candidates if _opens(sheet, mention) or _stands_out(sheet, mention)]
    items = {_line(sheet, mention).start for mention in prominent if _ITEM.match(_line(sheet, mention).of(sheet.text))}
    if len(items) > 1:
        return None  # It lists several things, and no one of them is the answer.
    if _ASKS_FOR_WORDS.match(sheet.front) or (
        _ASKS_FOR_WORDS.search(sheet.front) and not _opens_alone(sheet, prominent)
    ):
        prominent = [mention for mention in prominent if _opens_alone(sheet, [mention])]
        named = []
    if both := [mention for mention in named if mention in prominent]:
        return both[-1]
    if (
        prominent
        and _opens(sheet, prominent[0])
        and not cues.role_of(prominent[0]).is_condition
        and (len(prominent) == 1 or _opens_alone(sheet, prominent))
    ):
        return prominent[0]
    results = [mention for mention in prominent if not cues.role_of(mention).is_condition] or prominent
    return next(reversed(results or named), None)


def _says_something(sheet: Sheet, mention: Mention) -> bool:
    if not mention.statement.sides[-1] or mention.signs.strip(_EQUALS + ORDERS) or mention.statement.modulus:
        return False
    if formulas([mention]) and formulas([mention])[0] in sheet.question and mention.signs:
        return False
    is_all = len(sheet.answered) == 1 and len(sheet.back.split()) - len(mention.region.span.of(sheet.text).split()) < 3
    tree = mention.trees[0]
    return (
        bool(mention.signs)
        or is_all
        or tree is None
        or not (
            (is_label(tree) and tree.args[:1] != () and tree.args[0].text not in "O𝒪Θ")
            or (references(tree) and tree.size < 3)
        )
    )


def _is_asked_about(sheet: Sheet, mention: Mention) -> bool:
    is_equation = bool(mention.signs) and mention.signs[0] in _EQUALS
    return is_equation and mention.trees[0] in sheet.question and not cues.role_of(mention).is_condition


def _line(sheet: Sheet, mention: Mention) -> Span:
    """From the start of a formula's line up to the formula."""
    start = mention.region.span.start
    return Span(sheet.text.rfind("\n", 0, start) + 1, start)


def _before(sheet: Sheet, mention: Mention) -> str:
    """The answer up to a formula, with other formulas masked."""
    return sheet.passages.document.scan.masked[sheet.back_start : mention.region.span.start]


def _is_first_in_formula(sheet: Sheet, mention: Mention) -> bool:
    before = sheet.passages.mentions[mention.number - 1] if mention.number else None
    return (
        before is None
        or before.region is not mention.region
        or cues.role_of(mention) is cues.Role.CONCLUDED
        or (
            mention.region.kind is Kind.DISPLAY
            and r"\\" in sheet.text[before.statement.span.end : mention.statement.span.start]
            and not cues.role_of(mention).is_condition
        )
    )


def _opens(sheet: Sheet, mention: Mention) -> bool:
    is_first = mention is sheet.answered[0] and not re.search(r"\w[.!?]\s", _before(sheet, mention))
    following = mention.sentence.items[mention.position + 1 :]
    is_aside = (
        not mention.signs and bool(following) and following[0] not in (",", ":", ";", "subject", "s.t.", "for", "where")
    )
    return is_first and len(_before(sheet, mention).split()) <= MAX_LEAD_WORDS and not (is_aside and mention.position)


def _opens_alone(sheet: Sheet, mentions: list[Mention]) -> bool:
    return bool(mentions) and mentions[0] is sheet.answered[0] and not _before(sheet, mentions[0]).strip()


def _stands_out(sheet: Sheet, mention: Mention) -> bool:
    line = _line(sheet, mention).of(sheet.text)
    is_set_off = _before(sheet, mention).rstrip(" *\n").endswith(":") or _ITEM.fullmatch(line) is not None
    return (mention.region.kind is Kind.DISPLAY or is_set_off) and _is_first_in_formula(sheet, mention)


def _lead(sheet: Sheet, mention: Mention) -> tuple[str, list[Mention]]:
    """The words before the key, if they label an item or bring in symbols that it needs, and give nothing away."""
    before = _before(sheet, mention)
    start = sheet.back_start + max((found.end() for found in _SENTENCE_END.finditer(before)), default=0)
    line = _line(sheet, mention)
    if item := _ITEM.match(line.of(sheet.text)):
        start = line.start + item.end()
    span = Span(start, mention.region.span.start)
    within = [other for other in sheet.answered if span.holds(other.region.span.start)]

    def names(trees: Iterator[Node | None] | list[Node | None] | tuple[Node, ...]) -> set[str]:
        return {ref.name for tree in trees if tree for ref in references(tree)}

    needed = names(mention.trees[-1:]) - names(sheet.question) - names(mention.trees[:-1][:1])
    gives_away = any(
        tree in formula.walk() for formula in formulas(within) for tree in mention.trees[1:] if tree and tree.args
    )
    is_result = any(other.region.kind is Kind.DISPLAY for other in within)
    if (item or needed & names(formulas(within))) and not gives_away and not is_result:
        return span.of(sheet.text).strip(), within
    return "", []


def _blanked(sheet: Sheet, mention: Mention) -> tuple[str, list[str], Key, list[Mention]]:
    """The statement with a box in it, the forms that fill the box, and any constraints that go with it."""
    trees, signs = mention.trees, mention.signs
    last = len(signs)
    # In `∂L/∂w = w - v = 0` and `... = ‖v‖² ≥ 0`, the end is a remark on the result.
    while last > 1 and (signs[last - 1] in ORDERS or trees[last] == number(0)) and signs[0] in _EQUALS:
        if signs[last - 1] not in ORDERS and not (
            trees[0] and trees[0].op is Op.DERIVATIVE and _is_open(trees[last - 1])
        ):
            break
        last -= 1
    if (
        (problem := trees[last])
        and problem.op is Op.OPTIMUM
        and not is_label(problem.args[2])
        and not problem.args[2].has(Op.OPTIMUM)
    ):
        start = f"{sheet.latex(mention, 0)} = " if last and trees[0] and is_label(trees[0]) else ""
        operator = to_latex(problem.with_args(*problem.args[:2], EMPTY)).removesuffix(":")
        key = Key((), direction=problem.text[-3:])
        return start + operator + BLANK, [to_latex(problem.args[2])], key, _constraints(mention)
    if not signs:
        asked = [each.trees[0] for each in sheet.asked if cues.asks_for_value(each)]
        return BLANK, [sheet.latex(mention, 0)], Key((), asked[0] if asked else None), []
    if not mention.statement.sides[0]:
        return BLANK, [sheet.latex(mention, last)], Key(()), []
    if signs[:last].strip(_EQUALS) or not _has_subject(sheet, mention):
        return BLANK, [sheet.latex(mention, 0, last)], Key(()), []
    is_approximate = "≈" in signs[:last]
    order = sorted(range(last, 0, -1), key=lambda side: "≈" in signs[1:side])
    forms = [sheet.latex(mention, side) for side in order if side == order[0] or trees[side]]
    subject = trees[0]
    if subject and not references(subject) and subject not in sheet.question and _ASKS_FOR_NUMBER.search(sheet.front):
        # The working is part of what is asked for.
        return BLANK, [*forms, sheet.latex(mention, 0)], Key((), is_approximate=is_approximate), []
    blank = f"{sheet.latex(mention, 0)} {sign(signs[0])} {BLANK}"
    return blank, forms, Key((), subject, is_approximate=is_approximate), []


def _is_open(tree: Node | None) -> bool:
    return tree is not None and bool(references(tree))


def _has_subject(sheet: Sheet, mention: Mention) -> bool:
    """Otherwise, as with `Σ a y = 0` or `a² + b² = c²`, the whole equation is the thing to know."""
    left, right = mention.trees[:2]
    if left is None or right is None or left in sheet.question or len(mention.signs) > 1:
        return True
    equation = Node(Op.RELATION, (left, right), "=")
    if literal(right) and references(left) and not is_label(left) and left.op is Op.DERIVATIVE:
        return False
    return has_subject(equation, sheet.context(sheet.asked, [left, right])) or right.size > max(3, left.size)


def _constraints(mention: Mention) -> list[Mention]:
    sentences = [mention.sentence]
    if (following := mention.sentence.following) and following.items[:1] in (["subject"], ["s.t."]):
        sentences.append(following)
    later = (other for sentence in sentences for other in sentence.mentions if other.number > mention.number)
    return [other for other in later if other.signs and cues.role_of(other).is_condition]
