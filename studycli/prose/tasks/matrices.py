"""What is asked of a matrix that is written out: its determinant, inverse, rank, eigenvalues and so on."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from studycli.latex.tree import Node, Op, make, number, sum_of
from studycli.maths.names import name_nodes, ref_of
from studycli.maths.subjects.building import column, minus, times
from studycli.maths.terms import Symbol
from studycli.prose.cues import phrases
from studycli.prose.sentences import Side
from studycli.prose.tasks.question import Question, TaskAnswer, letters_of
from studycli.prose.tasks.solving import final_run, listed_values

_EIGENVALUE = "λ"


def _function(name: str, matrix: Node) -> Node:
    return make(Op.FUNCTION, matrix, text=name)


def _shifted(matrix: Node, value: Node) -> Node:
    """`A - λI`."""
    rows = enumerate(matrix.args)
    return matrix.with_args(
        *(row.with_args(*(minus(c, value) if i == j else c for j, c in enumerate(row.args))) for i, row in rows)
    )


def _value(role: str, of: Callable[[Node], Node], question: Question, matrix: Node) -> Iterator[TaskAnswer]:
    if question.result and len(question.results) == 1:
        # Of `det A = 1`, the last side is the answer.
        last = Side(question.result.statement, len(question.result.statement.signs))
        yield replace(question.claim(lambda _: of(matrix), None, f"the {role}"), right=last, given=last)


def _eigenvalues(question: Question, matrix: Node) -> Iterator[TaskAnswer]:
    values = {each: listed_values(each) for each in final_run(question)}
    every, size = [value for own in values.values() for value in own], len(matrix.args)
    is_named = all(not each.signs or _EIGENVALUE in repr(each.trees[0]) for each in values)
    if not (every and all(values.values()) and is_named) or letters_of(*every) - letters_of(matrix) - {Symbol("i")}:
        return
    if any("." in node.text for value in every for node in value.walk()):
        return  # They may be rounded.

    def claim(left: Node, right: Node, given: Side, role: str) -> TaskAnswer:
        sides = (replace(given, worked=partial(_instead, each)) for each in (left, right))
        return TaskAnswer(
            next(sides), next(sides), given, role, is_certain=question.is_plain, is_guess=not question.is_plain
        )

    for statement, own in values.items():
        given = Side(statement, len(statement.signs))
        for value in dict.fromkeys(own):
            yield claim(
                _function("det", _shifted(matrix, value)),
                number(0),
                given,
                "an eigenvalue, which makes `det(A - λI)` vanish",
            )
    if len(every) == size:
        yield claim(_function("tr", matrix), sum_of(every), given, "eigenvalues, which add up to the trace")
    # By Cayley and Hamilton, this vanishes only if no eigenvalue is left out.
    whole = make(Op.POWER, make(Op.PRODUCT, *(_shifted(matrix, each) for each in every)), number(size))
    yield claim(whole, number(0), given, "all the eigenvalues")


def _instead(tree: Node, _: Node) -> Node:
    return tree


def _eigenvector(question: Question, matrix: Node) -> Iterator[TaskAnswer]:
    said = [each.trees[1] for each in question.statements if each.signs == "=" and _EIGENVALUE in repr(each.trees[0])]
    if not question.result or len(said) > 1 or len(question.results) > 1:
        return

    def upright(answer: Node) -> Node:
        own = answer.args[0] if answer.op is Op.TRANSPOSE else answer
        is_row = own.op is Op.MATRIX and len(own.args) == 1
        return (
            column(own.args[0].args)
            if is_row
            else column(own.args)
            if own.op is Op.BRACKET and own.args[1:]
            else answer
        )

    def stretched(answer: Node) -> Node:
        own = upright(answer)
        quotient = make(Op.DIVIDE, times(own, make(Op.PRODUCT, matrix, own)), times(own, own))
        return make(Op.PRODUCT, said[0] if said and said[0] else quotient, own)

    if (
        isinstance(tree := question.result.tree, Node)
        and upright(tree).has(Op.MATRIX)
        and not letters_of(tree) - letters_of(matrix)
    ):
        is_zero = question.claim(
            lambda answer: times(upright(answer), upright(answer)), partial(_instead, number(0)), "an eigenvector"
        )
        yield replace(is_zero, fault_if_equal="it is the zero vector")
        claim = question.claim(lambda answer: make(Op.PRODUCT, matrix, upright(answer)), stretched, "an eigenvector")
        yield claim if said or question.is_plain else replace(claim, lack="it is not checked which eigenvalue it has")


def _characteristic(question: Question, matrix: Node) -> Iterator[TaskAnswer]:
    tree = question.result and question.result.tree
    new = (
        [each for each in dict.fromkeys(name_nodes(tree)) if letters_of(each) - letters_of(matrix)]
        if isinstance(tree, Node)
        else []
    )
    if len(new) == 1 and question.result and len(question.result.statement.signs) == question.result.index:
        # Books differ on its sign, so the squares are compared.
        own = _function("det", _shifted(matrix, new[0]))
        power = 1 + len(matrix.args) % 2
        yield question.claim(
            partial(_instead, _raised(power, own)), partial(_raised, power), "the characteristic polynomial"
        )


def _raised(power: int, base: Node) -> Node:
    return make(Op.POWER, base, number(power)) if power > 1 else base


_TASKS: dict[re.Pattern[str], Callable[[Question, Node], Iterator[TaskAnswer]]] = {
    phrases("task_characteristic"): _characteristic,
    phrases("task_eigenvector"): _eigenvector,
    phrases("task_eigenvalues"): _eigenvalues,
    phrases("task_determinant"): partial(_value, "determinant", partial(_function, "det")),
    phrases("task_trace"): partial(_value, "trace", partial(_function, "tr")),
    phrases("task_rank"): partial(_value, "rank", partial(_function, "rank")),
    phrases("task_inverse"): partial(_value, "inverse", lambda matrix: make(Op.POWER, matrix, number(-1))),
    phrases("task_transpose"): partial(_value, "transpose", lambda matrix: make(Op.TRANSPOSE, matrix)),
}


def answers(question: Question) -> Iterator[TaskAnswer]:
    written = [
        each for each in question.asked if each.signs in ("", "=") and (tree := each.trees[-1]) and tree.op is Op.MATRIX
    ]
    tasks = [task for cue, task in _TASKS.items() if question.says(cue)] if len(written) == 1 else []
    tasks = tasks[:1] if tasks[:2] == [_eigenvector, _eigenvalues] else tasks
    if len(tasks) != 1 or not (matrix := written[0].trees[-1]):
        return
    # Any other formula, such as `A^2`, may be what is asked about.
    others = (each.trees[0] for each in question.asked if each is not written[0])
    is_square = len(matrix.args) == len(matrix.args[0].args)
    if all(each and ref_of(each) for each in others) and (is_square or isinstance(tasks[0], partial)):
        names = frozenset(
            [_EIGENVALUE, *(ref.name for each in question.answered if each.trees[0] and (ref := ref_of(each.trees[0])))]
        )
        yield from (replace(each, unknowns=names) for each in tasks[0](question, matrix))
