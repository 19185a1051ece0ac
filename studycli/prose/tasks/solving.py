"""The solutions of an equation, a system or an inequality, put into what they solve."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

from studycli.latex.atoms import AtomKind, solid
from studycli.latex.chains import Chain, chains_of
from studycli.latex.notation import ORDERS
from studycli.latex.tree import BIG, CALCULUS, PRODUCTS, Node, Op, has_free, items, make, number
from studycli.maths.calls import unwrap
from studycli.maths.compare.statements import Joined, is_interval, is_listed, is_set, is_tuple
from studycli.maths.names import name_nodes, ref_of
from studycli.maths.subjects.building import put_in
from studycli.maths.terms import Symbol
from studycli.prose.cues import pattern, phrases
from studycli.prose.sentences import Side, Statement, wording
from studycli.prose.tasks.question import Candidate, Question, TaskAnswer, letters_of, with_chain

_SOLVE, _ROOTS, _RESTRICTED = phrases("task_solutions"), phrases("task_roots"), phrases("some_solutions")
_FORMULAS, _EITHER = pattern("formulas_alone"), pattern("either")


def with_either_sign(tree: Node) -> list[Node]:
    """It with the upper signs and with the lower ones."""

    def signed(node: Node, minus: str) -> Node:
        args = [signed(each, minus) for each in node.args]
        if node.op is Op.EITHER_SIGN:
            return make(Op.NEGATE, *args, span=node.span) if node.text == minus else args[0]
        return node.with_args(*args)

    return list(dict.fromkeys(signed(tree, minus) for minus in "∓±"))


def final_run(question: Question) -> list[Statement]:
    """The formulas that end the answer, with only commas, "or" and "and" between them."""
    last, run = question.answered[-1], list[Statement]()
    own = takewhile(lambda each: each.sentence is last.sentence and each in question.results, question.answered[::-1])
    for each in own:
        if not _FORMULAS.fullmatch(wording(last.sentence.items[each.position :]).replace(" ,", ",").rstrip(",")):
            break
        run.insert(0, each)
    return run


def listed_values(statement: Statement) -> list[Node]:
    """Those of `x = 2, 3`, `x = ±2`, `x ∈ {2, 3}` or a number alone. `2,5` may be one number."""
    tree = statement.trees[-1]
    if not tree or statement.signs.strip("=") not in ("", "∈") or tree.has(Op.INFINITY, Op.DOTS):
        return []
    own = tree.args if is_listed(tree) else items(tree) if statement.signs != "∈" else ()
    if len(own) == 2 and tree.op is Op.LIST and own[1].op is Op.NUMBER and own[1].span.start - own[0].span.end == 1:
        return []
    return [value for each in own for value in with_either_sign(each)]


def _rows(statement: Statement) -> list[Statement]:
    """The equations of a `cases` environment, or else the statement itself."""
    atoms = solid(statement.chain.sides[0])
    inner = solid(atoms[0].parts[0]) if len(atoms) == 1 and atoms[0].text == "{" and atoms[0].parts else ()
    if statement.signs or len(inner) != 1 or inner[0].kind is not AtomKind.TABLE:
        return [statement]
    return [with_chain(statement, each) for row in inner[0].parts for each in chains_of(row) if isinstance(each, Chain)]


def _relation(statement: Statement) -> Node:
    sides = list(filter(None, statement.trees))
    return make(Op.RELATION, *(sides if statement.signs else (*sides, number(0))), text=statement.signs or "=")


def answers(question: Question) -> Iterator[TaskAnswer]:
    asked, run = [row for each in question.asked for row in _rows(each)], final_run(question)
    is_asked = question.says(_SOLVE) or question.says(_ROOTS)
    if not (is_asked and run and question.is_plain and question.is_all_read) or (
        question.says(_RESTRICTED) and not letters_of(run[-1].trees[-1]) - {Symbol("i")}
    ):
        return
    if any(not tree or tree.has(*CALCULUS, *BIG, Op.PRIME, Op.MATRIX) for each in asked for tree in each.trees):
        return
    equations = [each for each in asked if each.signs == "="]
    # What has roots may be given alone, or as a function.
    if question.says(_ROOTS) and not equations:
        equations = [
            each for each in asked if not each.signs and (tree := each.trees[0]) and tree.op in (Op.ADD, *PRODUCTS)
        ]
    others = [
        each for each in asked if each not in equations and not (not each.signs and ref_of(each.trees[0] or number(0)))
    ]
    others = [each for each in others if not (each.signs == "∈" and each.trees[1] and each.trees[1].text in ("ℝ", "ℂ"))]
    if len(equations) > 1 and not others:
        yield from _of_system(equations, run)
    elif len(equations) == 1 and len(others) < 2:
        yield from _of_equation(equations[0], run, next(iter(others), None), asked)
    elif not equations and len(others) == 1 and others[0].signs and not others[0].signs.strip(ORDERS):
        yield from _of_inequality(others[0], run)


def _named_in(statement: Statement, letters: Sequence[Node]) -> Node | None:
    """The unknown of `x = 2`, `x_1 = 2` or `x_{1,2} = 2`."""
    name = statement.trees[0] if statement.signs else None
    return name and next((each for each in (name, unwrap(name)[0]) if each in letters), None)


def _of_equation(
    asked: Statement, run: list[Statement], limits: Statement | None, front: list[Statement]
) -> Iterator[TaskAnswer]:
    equation = _relation(asked)
    letters = [each for each in dict.fromkeys(name_nodes(equation)) if letters_of(each) and each.text != "i"]
    unknown = _named_in(run[-1], letters) or _named_in(run[0], letters) or (letters[0] if len(letters) == 1 else None)
    run = list(takewhile(lambda each: not each.signs or _named_in(each, letters) == unknown, run[::-1]))[::-1]
    sought = [each.trees[0] for each in front if not each.signs and each.trees[0] in letters]
    values = {each: listed_values(each) for each in run}
    if not unknown or not run or not all(values.values()) or (sought and unknown not in sought):
        return
    within = _range(limits, unknown) if limits else None
    known = letters_of(equation) - letters_of(unknown) | {Symbol("i")}
    is_call = any(
        pair[1].bare == unknown and pair[1].args
        for node in equation.walk()
        if node.op is Op.PRODUCT
        for pair in pairwise(node.args)
    )
    if (limits and not within) or letters_of(*(value for own in values.values() for value in own)) - known or is_call:
        return
    # `x = 1` is no wrong solution of `x + y = 3`, but a part of one.
    is_partial = bool(letters[1:]) and not sought and not letters_of(*(each for own in values.values() for each in own))
    hidden = frozenset(ref.name for each in letters if (ref := ref_of(each)))
    for statement, own in values.items():
        for value in dict.fromkeys(own):
            put = partial(put_in, values={unknown: value})
            left, right = (Side(asked, 0, lambda _, side=side, put=put: put(side)) for side in equation.args)  # type: ignore[misc]
            solution = Candidate(equation, unknown, value, within)
            given = Side(statement, len(statement.signs))
            claim = TaskAnswer(left, right, given, "a solution", solution=solution, unknowns=hidden)
            yield replace(claim, is_certain=bool(letters[1:]), is_guess=is_partial)


def _range(statement: Statement, unknown: Node) -> Node | None:
    """`[0, 2π)`, `x ∈ [0, 2π)` or `0 ≤ x < 2π`, as an interval."""
    trees, signs = statement.trees, statement.signs
    if len(signs) == 2 and not signs.strip("<≤") and trees[1] == unknown and trees[0] and trees[2]:
        return make(Op.BRACKET, trees[0], trees[2], text=f"{'(['[signs[0] == '≤']},{')]'[signs[1] == '≤']}")
    return (
        trees[-1] if signs in ("", "∈") and trees[-1] and is_interval(trees[-1]) and not letters_of(trees[-1]) else None
    )


def _of_system(equations: list[Statement], run: list[Statement]) -> Iterator[TaskAnswer]:
    relations, values = list(map(_relation, equations)), list[tuple[Node, Node]]()
    for each in run:
        if each.signs != "=" or not (name := each.trees[0]) or not (value := each.trees[1]):
            return
        values += zip(name.args, value.args, strict=False) if is_tuple(name) and is_tuple(value) else [(name, value)]
    solved = dict(values)
    unknowns = letters_of(*solved)
    if (
        len(solved) != len(values)
        or unknowns != letters_of(*relations)
        or letters_of(*solved.values())
        or not all(map(ref_of, solved))
    ):
        return
    is_linear = all(_is_linear(each) for relation in relations for each in relation.args) and len(relations) >= len(
        solved
    )
    for statement, relation in zip(equations, relations, strict=True):
        left, right = (Side(statement, 0, lambda _, side=side: put_in(side, solved)) for side in relation.args)  # type: ignore[misc]
        lack = "" if is_linear or relation is not relations[-1] else "it is not known whether there are others"
        yield TaskAnswer(left, right, Side(run[-1], 1), "a solution", is_certain=True, lack=lack)


def _is_linear(node: Node) -> bool:
    varying = [each for each in node.args if letters_of(each)]
    if ref_of(node) or not varying:
        return True
    is_scaled = len(varying) == 1 and (node.op in PRODUCTS or (node.op is Op.DIVIDE and varying[0] is node.args[0]))
    return (is_scaled or node.op in (Op.ADD, Op.NEGATE, Op.BRACKET)) and all(map(_is_linear, varying))


def _of_inequality(asked: Statement, run: list[Statement]) -> Iterator[TaskAnswer]:
    relation, last = _relation(asked), run[-1]
    letters = [each for each in dict.fromkeys(name_nodes(relation)) if letters_of(each)]
    if len(letters) != 1:
        return
    is_either = bool(_EITHER.search(wording(last.sentence.items[run[0].position :])))
    parts = []
    for each in run if is_either or all(letters[0] in own.trees for own in run) else run[-1:]:
        tree = each.trees[0]
        is_solved = letters[0] in each.trees and not any(
            has_free(t, letters[0]) for t in each.trees if t and t != letters[0]
        )
        if not tree or not (is_solved if each.signs else is_set(tree)):
            return
        parts.append(_relation(each) if each.signs else make(Op.RELATION, letters[0], tree, text="∈"))
    # A comma or "and" between two ranges may mean either.
    if is_either or len(parts) == 1:
        given, sets = Side(last, len(last.signs)), (Joined([relation], "and"), Joined(parts, "or"))
        yield TaskAnswer(given, given, given, "the solutions", solution_sets=sets)
