"""Formulas that have a name. A name is believed only if the formula is the kind of thing that it names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.lecture import Lecture
from studycli.draft.markup import INLINE, OPEN, plain
from studycli.draft.mentions import Mention, results
from studycli.draft.names import Name, nearby_names, stated_names
from studycli.draft.proposal import QUALIFIER, Proposal, ask, is_whole, setup, state
from studycli.latex.tree import Op

_PROBLEM = english.pattern(r"\b(?:form|formulation|problem|program(?:me)?|objective|loss|minimi[sz]ation)$")
_FORM = english.pattern(r"\b(?:the|our) (?P<name>(?:[\w-]+ ){1,3}?(?:form|formulation))\b")
# An expression with none of these is only notation for the thing.
_WORKED_OUT = (Op.DIVIDE, Op.SUM, Op.BIG_PRODUCT, Op.INTEGRAL, Op.ROOT, Op.POWER, Op.BINOMIAL, Op.ADD, Op.FACTORIAL)
MAX_RUN = 5
MAX_CHAIN = 180
_VAGUE_HEAD = re.compile(r"\b(?:step|expression|result|answer|form|case|part|side|version|solution|notation)s?$")
_EPONYM = re.compile(r"(?<!^)\b[A-Z]|[A-Z]{2}|\w['’]s? ")


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for names, mention in product((stated_names, nearby_names), results(lecture)):
        for name in names(mention):
            if _is_believed(mention, name) and (proposal := _card(mention, name)):
                yield proposal


def _is_proper(lecture: Lecture, name: Name) -> bool:
    """Whether it is a technical term, and no mere description."""
    head = re.sub(rf" {INLINE}$", "", english.head(name.text))
    is_marked = english.is_emphasised(name.text) or lecture.is_marked(head) or lecture.is_headed(head)
    return name.is_given or is_marked or bool(_EPONYM.search(head))


def _is_believed(mention: Mention, name: Name) -> bool:
    lecture, sentence, formula, text = mention.lecture, mention.sentence, mention.formula, name.text
    telling = english.telling(text)
    if not telling and not english.names_result(text) and not (name.is_subject and english.is_emphasised(text)):
        return False
    if re.search(INLINE, text) and english.content(english.head(text)) <= {"set", "value", "expression", "term"}:
        return False  # It is only notation.
    # "The mean of X" depends on what X was.
    objects = lecture.markup.letters_in("".join(re.findall(rf"\b(?:of|for|to|on|at|and) ({INLINE})", text)))
    context = setup(lecture, sentence, mention.text) + name.setting + mention.text
    if not name.is_given and not set(objects) <= set(lecture.markup.letters_in(context)):
        return False
    if sentence.role is Role.PROOF:
        # A proof's own quantities mean nothing outside it, but it may recall a general fact.
        is_general = name.is_given or (len(telling) > 2 and bool(re.search(r" of (?:the|an?) ", text)))
        is_recalled = sentence.text.startswith(text) and bool(formula.signs) and not name.is_worded
        return is_general and is_recalled and formula.is_display
    is_proper = _is_proper(lecture, name)
    if lecture.is_story(sentence) or len(formula.sides) > 3 or (len(formula.sides) > 2 and len(formula.bare) > MAX_CHAIN):
        return name.is_given
    if mention.is_working and not is_proper and not (english.names_result(text) and len(telling) > 1):
        return False
    is_law = english.names_result(text) and (len(telling) > 1 or lecture.recurs(text) or sentence.marker)
    if not formula.is_display:
        is_named = name.is_given or english.is_emphasised(text) or _EPONYM.search(text) or (is_law and len(telling) > 1)
        return bool(is_named and (formula.signs or name.is_given))
    if is_proper or is_law:
        return True
    head = english.head(text)
    is_compound = len(english.content(head)) > 1 and not _VAGUE_HEAD.search(head)
    if not name.is_subject:
        return bool(is_compound and formula.introduces and not english.is_plural(text) and not _is_step(mention, text))
    # "The gradient of $f$ at $x$" is a step towards something, unlike "the number of paths".
    is_general = (len(telling) > 1 or " of " in text) and head != text and " each " not in text and (head.endswith("number") or not re.search(rf"(?:of|to|between) .*{INLINE}", text))
    return (is_compound or is_general or bool(re.search(rf"{INLINE} \w+$", head))) and not _is_step(mention, text)


def _is_step(mention: Mention, name: str) -> bool:
    """Whether a formula that is only described is too slight to learn, or matters only to a long run of working."""
    section, head = mention.sentence.section, english.head(name).partition(" ")[2]
    is_local = not any(head in each.text for each in mention.lecture.sentences if each.section is not section)
    is_in_run = sum(each.has_display for each in section.sentences) > MAX_RUN
    return len(mention.formula.spelling) < 8 or (is_in_run and (is_local or " " not in head))


def _card(mention: Mention, name: Name) -> Proposal | None:
    formula, text = mention.formula, re.sub(r"(?i)^(?:its|their|our) ", "the ", plain(name.text).strip('"'))
    head = re.sub(rf" {INLINE}$", "", english.head(text))
    if formula.is_problem:
        return _problem(mention, text) if _PROBLEM.search(head) else None
    if english.names_procedure(head):
        question = f"What is the update rule of {text}?" if "update" not in head else ask(text)
        if "update" in head and not english.telling(head) - {"update"}:
            return None
        return mention.asked(question, text, spare_letters=3) if formula.is_update else None
    if english.names_result(text):
        spare = 3 if _EPONYM.search(text) or name.is_given else 1
        return mention.asked(state(text, name.setting), text, _answer(mention, name), spare) if formula.signs else None
    if not _gives_value(mention, text, name.is_subject):
        is_property = name.is_given and not re.match(r"(?i)(?:the|an?) ", text) and not mention.lead
        return mention.asked(f"State {text} as a formula.", text) if is_property else None
    # If it has had another form, the question must say which is wanted.
    setting = name.setting
    if (re.search(r"\bnow\b", mention.lead) or not mention.is_first) and not setting:
        setting = _form(mention)
    question = ask(f"the formula for {english.uncapitalised(text)}", setting)
    proposal = mention.asked(question, f"formula {text}", _answer(mention, name), _is_proper(mention.lecture, name) + name.is_given)
    if proposal and name.is_worded:
        worded = english.capitalised(mention.sentence.body)
        is_fit = mention.is_first and is_whole(worded) and not re.search(r"\b(?:their|we)\b", text + mention.lead[len(name.setting) + 9 :])
        return replace(proposal, question=ask(text), answer=worded, subject=re.sub(r" of an? .*", "", text), is_excerpt=False) if is_fit else None
    return proposal


def _gives_value(mention: Mention, name: str, is_subject: bool) -> bool:
    """Whether it is an expression, or equations that work out a symbol, and the symbol that the name has, if any."""
    formula = mention.formula
    if not formula.signs:
        return not formula.is_quantity or formula.tree is None or formula.tree.has(*_WORKED_OUT)
    if formula.is_update and len(english.content(name)) < 2 and not mention.lecture.is_headed(name):
        return False
    is_several = len({tuple(side.letters[:1]) or side.spelling for side in formula.lefts}) > 1
    if not formula.lefts or (is_several and not english.is_plural(name) and " and " not in name):
        return False
    symbols = mention.lecture.markup.formulas_in(english.head(name)[-1])
    is_one = formula.lefts[0].is_quantity and not re.fullmatch(r"\(.*,.*\)", formula.lefts[0].spelling) and (is_subject or len(formula.lefts[0].spelling) < 30)
    return is_one and all(each.letters[:1] == formula.letters[:1] for each in symbols)


def _answer(mention: Mention, name: Name) -> str | None:
    """The sentence may go on to give the name, which the question has."""
    if plain(name.text).removeprefix("the ") in plain(mention.tail) and not QUALIFIER.match(mention.tail):
        return mention.text
    return mention.qualified and f"{mention.qualified}\n{name.remark}".strip()


def _form(mention: Mention) -> str:
    """The setting that the text has last named, as in "in the dual form"."""
    found = (found["name"] for each in mention.earlier for found in _FORM.finditer(plain(each.text)))
    return next((f"in the {name}" for name in found if english.is_name(name)), "")


def _problem(mention: Mention, name: str) -> Proposal | None:
    written = mention.lecture.markup.one_line(mention.qualified or "")
    constraints = ", with its constraints" if re.search(r"constraint|subject to|s\.t\.", written) else ""
    kind = " as an optimisation problem" if re.search(r"(?:form|formulation|loss)$", name) else ""
    return mention.asked(f"State {name}{kind}{constraints}.", name)
