"""Fronts that only say to evaluate, rewrite, differentiate or integrate. Any word beyond the task may change it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from studycli.latex.tree import BIG, CALCULUS, EMPTY, Node, Op, make, number
from studycli.maths.calls import is_label
from studycli.maths.context import head_name
from studycli.maths.names import name_nodes, ref_of
from studycli.maths.terms import Symbol
from studycli.prose.cues import pattern, words
from studycli.prose.roles import asks_for_value
from studycli.prose.sentences import Side, Statement
from studycli.prose.tasks.question import NUMBER, Question, TaskAnswer, letters_of

# Letters that may be the variable when none is named. Beside other letters, only the first three are sure to be.
_VARIABLES = "xtθyzuvwrs"
_MAX_RIVALS = 6


@dataclass(frozen=True)
class _Task:
    asked: Statement
    # The variable, if the front names it.
    named: Node | None
    back: Sequence[Statement]

    @property
    def result(self) -> Side | None:
        """The answer's one formula. Of a chain it is the first side past any name, unless that restates the task."""
        statement, *others = self.back
        if others or not statement.signs:
            return None if others else Side(statement, 0)
        first, asked = statement.trees[0], self.asked.trees[0]
        if statement.signs.strip("=") or None in statement.trees or not first or not asked or self.asked.signs:
            return None
        if asked.bare in (node.bare for node in (first, *_operands(first))):
            return None
        is_name = is_label(first) or (first.op is Op.DERIVATIVE and is_label(first.args[2]))
        return Side(statement, int(is_name))


def _operands(node: Node) -> list[Node]:
    """What the derivatives and integrals at the top of a tree are taken of."""
    return [node.args[-1], *_operands(node.args[-1].bare)] if node.op in CALCULUS else []


def _is_polynomial(tree: Node | None) -> bool:
    if not tree or tree.has(Op.FUNCTION, Op.ROOT, Op.DOTS, *BIG):
        return False
    powers, fractions = ([node.args[1] for node in tree.walk() if node.op is op] for op in (Op.POWER, Op.DIVIDE))
    return all(power.text.isdigit() for power in powers) and not letters_of(*fractions)


def _value(task: _Task) -> Iterator[TaskAnswer]:
    asked, result = task.asked, task.result
    if not result or (asked.signs and not asks_for_value(asked)):
        return
    # To expand e^x is to give the first terms of its series.
    if not _EXPAND.isdisjoint(asked.sentence.items) and _is_polynomial(result.statement.trees[-1]) > _is_polynomial(
        asked.trees[0]
    ):
        return
    yield TaskAnswer(Side(asked, 0), result, result, "the value asked for")


def _operand(task: _Task) -> tuple[int, Node] | None:
    """Which side of `x^2` or `f(x) = x^2` is to be worked on, and in which variable."""
    head, body = task.asked.trees[0], task.asked.trees[-1]
    if not head or not body or body.has(*CALCULUS, Op.LIST, Op.PRIME) or Symbol("d") in letters_of(body):
        return None
    letters = letters_of(body)
    if task.asked.signs:
        if task.asked.signs != "=" or not (name := head_name(head)) or name.key in letters or "′" in name.name:
            return None
        letters |= letters_of(head) - {name.key}
    found = [each for each in _VARIABLES[: 3 if len(letters) > 1 else None] if Symbol(each) in letters]
    if not task.named and (len(found) != 1 or len({each.name[0] for each in letters} & set(_VARIABLES)) > 1):
        return None
    return len(task.asked.signs), task.named or Node(Op.SYMBOL, text=found[0])


def _calculus(role: str, op: Op, between: tuple[Node, ...], task: _Task) -> Iterator[TaskAnswer]:
    if not task.result or not (operand := _operand(task)):
        return
    index, variable = operand
    if (
        not (tree := task.back[0].trees[task.result.index])
        or tree.has(Op.LIST)
        or (tree.has(Op.DERIVATIVE) and not task.back[0].signs)
    ):
        return
    has_constant = op is Op.INTEGRAL and tree.op is Op.ADD and ref_of(tree.args[-1])
    known = letters_of(task.asked.trees[index], variable)
    # A new name, such as the u' of a chain rule, shows that more was meant than was written.
    if letters_of(*(tree.args[:-1] if has_constant else [tree])) - known:
        return

    def worked(letter: Node) -> Side:
        def applied(body: Node) -> Node:
            inner = make(Op.BRACKET, body, text="()") if body.op is Op.ADD else body
            return make(op, letter.at(body.span), *between, inner, text="d" * (op is Op.DERIVATIVE))

        return Side(task.asked, index, applied)

    others = dict.fromkeys(name_nodes(*filter(None, task.asked.trees[index:]))) if not task.named else {}
    rivals = tuple(worked(other) for other in others if other != variable and letters_of(other))
    yield TaskAnswer(worked(variable), task.result, task.result, role, rivals=rivals[:_MAX_RIVALS])


_derivative = partial(_calculus, "the derivative asked for", Op.DERIVATIVE, (number(1),))
_second_derivative = partial(_calculus, "the second derivative asked for", Op.DERIVATIVE, (number(2),))


def _integral(task: _Task) -> Iterator[TaskAnswer]:
    if (tree := task.asked.trees[0]) and tree.op is Op.INTEGRAL:
        return _value(task)
    return _calculus("the antiderivative asked for", Op.INTEGRAL, (EMPTY, EMPTY), task)


# What a whole front looks like, and the claims that its back then makes.
_TASKS: dict[re.Pattern[str], Callable[[_Task], Iterator[TaskAnswer]]] = {
    pattern("task_value"): _value,
    pattern("task_derivative"): _derivative,
    pattern("task_second_derivative"): _second_derivative,
    pattern("task_integral"): _integral,
}
_FORMULAS, _EXPAND = pattern("formulas_alone"), words("expand")


def answers(question: Question) -> list[TaskAnswer]:
    return list(_of_task(question)) or list(_of_closing_question(question))


def _of_task(question: Question) -> Iterator[TaskAnswer]:
    front, back, own = question.front, question.back, question.statements
    rule = next((rule for form, rule in _TASKS.items() if form.fullmatch(front)), None)
    if not rule or not (NUMBER.fullmatch(back) or _FORMULAS.fullmatch(back)):
        return
    count, regions = front.count("$"), list(dict.fromkeys(each.region for each in own))
    is_one_each = [each.region for each in own[: count + 1]] == regions[: count + 1]
    if len(regions) != count + back.count("$") or not is_one_each or not question.is_all_read:
        return
    named = own[1].trees[0] if count > 1 else None
    if (count == 1 or (named and named.op is Op.SYMBOL and not own[1].signs)) and question.answered:
        yield from rule(_Task(own[0], named, question.answered))


def _of_closing_question(question: Question) -> Iterator[TaskAnswer]:
    """A longer front that ends in "what is A?", answered by a formula alone."""
    if question.back == "$" and question.asked and len(question.answered) == 1 and asks_for_value(question.asked[-1]):
        yield from _value(_Task(question.asked[-1], None, question.answered))
