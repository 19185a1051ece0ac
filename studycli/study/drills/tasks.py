"""A card that is a worked task, with other coefficients. sympy works the new one, and the checker must verify that."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import sympy

from studycli.checker.document import check_document
from studycli.checker.findings import Verdict
from studycli.deck import Card
from studycli.latex.expansion import Macro
from studycli.latex.tree import CALCULUS, EMPTY, Node, Op, number, product, whole_number
from studycli.latex.typed.answer import printed
from studycli.maths.calls import is_label
from studycli.maths.errors import BREAKDOWNS, NO_MEANING
from studycli.maths.slips.generate import replaced
from studycli.notes.loaded import LoadedNotes
from studycli.prose.card import ParsedCard
from studycli.prose.sentences import Side, Statement
from studycli.references.catalogue import References
from studycli.source import Source
from studycli.study.drills.problem import Drill
from studycli.study.exercises.questions import question_of
from studycli.study.grading import grade

_NO_FILE = Path("drill.md")
_VARIABLES = "xtθyzuv"
_TRIES, _MAX_SIZE, _MAX_POWER = 60, 40, 6
_FUNCTIONS = {name: getattr(sympy, name) for name in ("sin", "cos", "tan", "exp", "sinh", "cosh")}
_FUNCTIONS |= {"ln": sympy.log, "log": sympy.log, "arctan": sympy.atan, "arcsin": sympy.asin}
_CONSTANTS = {"π": sympy.pi, "e": sympy.E}
_OPERATORS: dict[Op, Callable[..., Any]] = {
    Op.ADD: sympy.Add,
    Op.PRODUCT: sympy.Mul,
    Op.DOT: sympy.Mul,
    Op.NEGATE: lambda each: -each,
    Op.BRACKET: lambda each: each,
    Op.DIVIDE: lambda above, below: above / below,
    Op.POWER: sympy.Pow,
    Op.ROOT: lambda each, degree=2: sympy.root(each, degree),
}


def _expression(node: Node) -> Any:
    """Raises `KeyError` or `TypeError` for what is not elementary, or is too large to work quickly."""
    if node.op is Op.NUMBER:
        return sympy.Rational(node.text[:6])
    if node.op is Op.SYMBOL:
        return _CONSTANTS.get(node.text) or sympy.Symbol(node.text)
    if node.op is Op.POWER and (
        (node.args[1].has(Op.POWER) and node.args[0].text != "e")
        or any((whole_number(each) or 0) > _MAX_POWER for each in node.args[1].walk())
    ):
        raise KeyError(node.op)
    return (_FUNCTIONS[node.text] if node.op is Op.FUNCTION else _OPERATORS[node.op])(*map(_expression, node.args))


def _antiderivative(body: Any, variable: Any) -> Any:
    """By the rules that a student has, which end quickly."""
    from sympy.integrals.manualintegrate import manualintegrate

    return manualintegrate(body, variable)


def _roots(body: Any, variable: Any) -> list[Any]:
    found = sympy.roots(sympy.Poly(body, variable)) if sympy.degree(body, variable) <= 2 else {}
    return sorted(found) if all(each.is_Rational for each in found) else []


# What a task may be, given its expression and its variable.
_TASKS: dict[str, Callable[[Any, Any], Any]] = {
    "differentiate": sympy.diff,
    "twice": lambda body, variable: sympy.diff(body, variable, 2),
    "expand": lambda body, _: sympy.expand(body) if not body.is_Add else None,
    "factorise": lambda body, _: found if body.is_Add and not (found := sympy.factor(body)).is_Add else None,
    "integrate": _antiderivative,
}


def with_other_coefficients(card: Card, macros: dict[str, Macro], rng: Random) -> Drill | None:
    parsed, lead = ParsedCard(card, card.front, card.answer, macros), ""
    rule = next((each.trees[0] for each in parsed.answered[:1] if each.signs == "="), None)
    if rule and rule.op in CALCULUS and not any(tree.args for tree in parsed.question):
        # A rule that the question only names is applied to a case.
        parsed, lead = ParsedCard(card, f"Work out ${printed(rule)}$.", card.answer, macros), f"{card.front}\n\n"
    asked = next((each for each in parsed.asked if any(tree and tree.args for tree in each.trees)), None)
    trees = [tree for tree in asked.trees if tree] if asked else []
    if card.cloze or not asked or not 0 < len(trees) < 3 or sum(tree.size for tree in trees) > _MAX_SIZE:
        return None
    with suppress(KeyError, TypeError, sympy.PolynomialError, NotImplementedError, *NO_MEANING, *BREAKDOWNS):
        letters = _letters(trees)
        if not parsed.answered or not (letters[1:] or any(True for tree in trees for _ in _coefficients(tree, ()))):
            return None
        tasks = ["as written"] if trees[-1].op in CALCULUS else [*["solve"] * (len(trees) - 1), *_TASKS]
        for _ in range(_TRIES if letters else 0):
            numbers = dict(zip(letters[1:], map(number, rng.sample(range(2, 7), len(letters) - 1)), strict=True))
            changed = [_put(_changed(tree, rng), numbers) for tree in trees]
            for task in list(tasks) if changed != trees else ():
                if (text := _card(parsed, asked, changed, letters[0], task)) and _is_verified(text):
                    return _drill(card, lead, *text)
                if text:
                    tasks.remove(task)  # The checker does not take the question for this task.
    return None


def _letters(trees: list[Node]) -> list[Node]:
    """The variable, and then the letters that are given numbers."""
    body = trees[-1:] if is_label(trees[0]) else trees
    found = {node for tree in body for node in tree.walk() if node.op is Op.SYMBOL and node.text not in _CONSTANTS}
    named = trees[-1].args[:1] if trees[-1].op in CALCULUS else ()
    ordered = sorted(found, key=lambda each: (each not in named, _VARIABLES.find(each.text) % 99, each.text))
    # A second variable, or a letter that may be a function or a matrix, stays what it is.
    if ordered[4:] or any(each.text in "fgxytθuv" or not each.text.islower() for each in ordered[1:]):
        raise KeyError(ordered[1])
    return ordered


def _put(node: Node, numbers: dict[Node, Node]) -> Node:
    """Put numbers into a tree, and do the arithmetic that they make possible."""
    args = [_put(each, numbers) for each in node.args]
    wholes = [whole_number(each) for each in args]
    if node.op is Op.POWER and wholes[0] and 0 < (wholes[1] or 0) <= _MAX_POWER:
        return number(wholes[0] ** (wholes[1] or 1))
    if node.op is Op.PRODUCT and any(wholes):
        rest = [each for each, whole in zip(args, wholes, strict=True) if not whole]
        return product([number(math.prod(filter(None, wholes))), *rest])
    return numbers.get(node) or node.with_args(*args)


def _coefficients(node: Node, path: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The way to each whole number that may change, and to each function's lone argument, which may gain one."""
    for place, arg in enumerate(node.args):
        if node.op in CALCULUS and place < len(node.args) - 1:
            continue
        is_argument = node.op is Op.FUNCTION or (node.op is Op.POWER and node.args[0].text == "e" and place)
        is_square = node.op is Op.POWER and place and (node.args[0].args or arg == number(2))
        if (arg.op is Op.NUMBER and whole_number(arg) and not is_square) or (is_argument and arg.bare.op is Op.SYMBOL):
            yield *path, place
        elif is_argument and arg.op is Op.NEGATE and arg.args[0].op is Op.SYMBOL:
            yield *path, place, 0
        elif node.op is not Op.SUBSCRIPT:
            yield from _coefficients(arg, (*path, place))
    if node.op is Op.NUMBER and not path and whole_number(node):
        yield ()


def _changed(tree: Node, rng: Random) -> Node:
    for path in list(_coefficients(tree, ())):
        old = tree
        for place in path:
            old = old.args[place]
        size = whole_number(old)
        new = number(rng.randint(2, max(5, min(size or 0, 20) + 4) if not path[1:] or (size or 0) > 5 else 5))
        tree = replaced(tree, path, new if size else Node(Op.PRODUCT, (new, old.bare)))
    return tree


def _card(parsed: ParsedCard, asked: Statement, trees: list[Node], letter: Node, task: str) -> tuple[str, str] | None:
    """The front with these formulas, and the answer to it."""
    top = trees[-1]
    body = top.args[-1] if task == "as written" else top
    expression = _expression(body) - (_expression(trees[0]) if task == "solve" else 0)
    variable = sympy.Symbol(letter.text)
    if task == "as written" and top.op is Op.DERIVATIVE:
        task, result = "differentiate", sympy.diff(expression, variable, whole_number(top.args[1]))
    elif task == "as written" and top.op is Op.INTEGRAL:
        task, result = "integrate", _antiderivative(expression, variable)
        if top.args[1] != EMPTY:
            lower, upper = (result.subs(variable, _expression(each)) for each in top.args[1:3])
            task, result = "", upper - lower
    elif task == "solve":
        result = _roots(expression, variable) if expression.is_polynomial(variable) else []
    else:
        result = _TASKS[task](expression, variable)
    if result is None or result == [] or (task != "solve" and result.has(sympy.Integral, sympy.Piecewise)):
        return None
    answer = (
        " or ".join(f"${sympy.latex(variable)} = {sympy.latex(each)}$" for each in result)
        if task == "solve"
        else f"${sympy.latex(result, ln_notation=True, inv_trig_style='full')}{' + C' * (task == 'integrate')}$"
    )
    front, sides = parsed.front, [Side(asked, at).span for at, tree in enumerate(asked.trees) if tree]
    for span, tree in reversed(list(zip(sides, trees, strict=True))):
        front = front[: span.start] + printed(tree) + front[span.end :]
    return front, answer


def _is_verified(sides: tuple[str, str] | None) -> bool:
    if not sides or "\n" in sides[0].strip():
        return False
    document = LoadedNotes().add(Source(_NO_FILE, f"Q: {sides[0]}\nA: {sides[1]}\n"), "qa")
    report = check_document(document, seeks_repairs=False, references=References(has_library=False))
    verdicts = {each.verdict for each in report.claims} - {Verdict.STATED}
    return verdicts == {Verdict.VERIFIED} and not report.open_answers


def _drill(card: Card, lead: str, front: str, back: str) -> Drill | None:
    question = question_of(replace(card, front=front, back=back, remark=""), {}, None)
    return Drill(lead + question.prompt, back, question.latex, partial(grade, question.key)) if question else None
