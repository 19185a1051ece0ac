"""Fronts that name an operation on a formula, such as its variance, and those that give the formula alone."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from studycli.latex.notation import IMPLIES, ORDERS
from studycli.latex.tree import EMPTY, Node, Op, make, number
from studycli.maths.calls import as_call, is_label, unwrap
from studycli.maths.context import head_name
from studycli.maths.names import letters_in, name_nodes, ref_of, subjects
from studycli.maths.subjects import constants, transforms
from studycli.maths.subjects.building import applied, symbol
from studycli.maths.subjects.distributions import distribution_of
from studycli.maths.subjects.probability_notation import applications
from studycli.prose.cues import pattern, phrases
from studycli.prose.sentences import Side, Statement
from studycli.prose.tasks.question import Question, TaskAnswer

_REWRITE, _ENDS_IN_FORMULA = phrases("task_rewrite"), pattern("ends_in_formula")
_CONVERT, _SERIES, _DISTRIBUTION = phrases("task_convert"), phrases("series"), phrases("task_distribution")
_ASKS_FOR_CONSTANT = pattern("asks_for_constant")
# The operation is given its operand and the answer.
Operation = Callable[[Node, Node], Node | None]


def _bracketed(node: Node) -> Node:
    return make(Op.BRACKET, node, text="()") if node.args else node


def _braced(head: Node) -> Operation:
    return lambda operand, _: make(Op.PRODUCT, head, make(Op.BRACKET, operand, text="{}"))


def _moment(name: str) -> Operation:
    return lambda operand, _: applied(symbol(name), operand)


def _function_of(name: str, letters: str) -> Operation:
    """`M_X(t)`, in the first of some letters that the answer has."""

    def operation(operand: Node, answer: Node) -> Node | None:
        own = next((each for each in letters if symbol(each) in answer.walk()), None)
        return (
            applied(make(Op.SUBSCRIPT, symbol(name), operand), symbol(own)) if own and operand.op is Op.SYMBOL else None
        )

    return operation


def _contrapositive(operand: Node, _: Node) -> Node | None:
    return operand if operand.op is Op.JOINED and operand.text == IMPLIES else None


_OF_VARIABLES: dict[re.Pattern[str], tuple[str, Operation]] = {
    phrases("task_mgf"): ("moment generating function", _function_of("M", "tsθu")),
    phrases("task_pgf"): ("probability generating function", _function_of("G", "zst")),
    phrases("task_cdf"): ("distribution function", _function_of("F", "xtyk")),
    phrases("task_density"): ("density", _function_of("f", "xkty")),
    phrases("task_deviation"): ("standard deviation", _moment("SD")),
    phrases("task_variance"): ("variance", _moment("Var")),
    phrases("task_mean"): ("mean", _moment("𝔼")),
}
_OF_FORMULAS: dict[re.Pattern[str], tuple[str, Operation]] = {
    phrases("task_inverse_laplace"): (
        "inverse transform",
        _braced(make(Op.POWER, symbol(transforms.LAPLACE), number(-1))),
    ),
    phrases("task_laplace"): ("transform", _braced(symbol(transforms.LAPLACE))),
    phrases("task_z_transform"): ("transform", _braced(symbol(transforms.Z))),
    phrases("task_fourier"): ("transform", _braced(symbol(transforms.FOURIER))),
    phrases("task_divergence"): ("divergence", lambda operand, _: make(Op.FIELD, operand, text="div")),
    phrases("task_curl"): ("curl", lambda operand, _: make(Op.FIELD, operand, text="curl")),
    phrases("task_gradient"): ("gradient", lambda operand, _: make(Op.DERIVATIVE, EMPTY, number(1), operand, text="∇")),
    phrases("laplacian"): ("Laplacian", lambda operand, _: make(Op.DERIVATIVE, EMPTY, number(2), operand, text="∇")),
    phrases("task_negation"): ("negation", lambda operand, _: make(Op.NOT, _bracketed(operand))),
    phrases("task_contrapositive"): ("contrapositive", _contrapositive),
}


def answers(question: Question) -> Iterator[TaskAnswer]:
    if (result := question.result) and isinstance(answer := result.tree, Node) and len(question.results) <= 2:
        readers = (_of_variable, _of_formula, _of_constant, _same_value)
        yield from next(filter(None, (list(read(question, answer)) for read in readers)), [])


def _claim(question: Question, left: Node | None, role: str) -> Iterator[TaskAnswer]:
    # Its subject, or the evidence that any link needs, says whether a failure refutes it.
    if left:
        yield replace(question.claim(lambda _: left, None, role), is_certain=False)


def _operand_after(question: Question, cue: re.Pattern[str]) -> Statement | None:
    """The formula that the words of a task lead up to, as in "the variance of `X + Y`"."""
    found = cue.search(question.front)
    rest = question.front[found.end() :].split() if found else []
    regions = list(dict.fromkeys(each.region for each in question.asked))
    place = question.front.count("$", 0, found.end()) if found else 0
    if not any(word.startswith("$") for word in rest[:2]) or place >= len(regions):
        return None
    return next(each for each in question.asked if each.region is regions[place])


def _of_variable(question: Question, answer: Node) -> Iterator[TaskAnswer]:
    said = [cue for cue in (*_OF_VARIABLES, _DISTRIBUTION) if question.says(cue)]
    laws = [each.trees[0] for each in question.asked if each.signs == "∼"]
    # The mean of "X has mean μ" is given, and not asked for.
    operands = {cue: own for cue in said if (own := _operand_after(question, cue)) and _is_random(own.trees[0], laws)}
    cue = next(iter(operands), None) if len(operands) == 1 else said[0] if len(said) == len(laws) == 1 else None
    operand = operands[cue].trees[0] if cue in operands and cue else laws[0] if cue else None
    if not cue or not operand or (question.name and any(applications(question.name))):
        return
    if cue is _DISTRIBUTION:
        yield from _claim(question, operand if distribution_of(answer) and laws else None, "the distribution")
    elif cue in operands or all(each.signs for each in question.asked):
        role, operation = _OF_VARIABLES[cue]
        yield from (
            replace(each, is_guess=each.is_guess or not laws)
            for each in _claim(question, operation(operand, answer), f"the {role}")
        )


def _is_random(tree: Node | None, laws: list[Node | None]) -> bool:
    names = {ref.name for each in laws if each for ref in subjects(each)}
    return tree is not None and not any(applications(tree)) and bool(letters_in([tree]) & (names | set("XYZ")))


def _of_formula(question: Question, answer: Node) -> Iterator[TaskAnswer]:
    said = [cue for cue in _OF_FORMULAS if question.says(cue)]
    asked = _operand_after(question, said[0]) if said else None
    if len(said) != 1 or not asked or asked.signs not in ("", "=") or not (operand := asked.trees[-1]):
        return
    is_at_a_point = any(
        each.trees[0] and each.trees[0].op is Op.BRACKET for each in question.asked if each is not asked
    )
    role, operation = _OF_FORMULAS[said[0]]
    if (
        not is_at_a_point
        and sum(not each.signs.strip("=") for each in question.results) == 1
        and not (question.result and question.result.statement.signs and not question.name)
    ):
        hidden = frozenset(ref.name for each in filter(None, [question.name]) if (ref := head_name(each)))
        yield from (
            replace(each, unknowns=hidden) for each in _claim(question, operation(operand, answer), f"the {role}")
        )


def _of_constant(question: Question, answer: Node) -> Iterator[TaskAnswer]:
    constant = constants.named_in(question.front) if not question.name and not name_nodes(answer) else None
    if constant and _ASKS_FOR_CONSTANT.fullmatch(constant.names.sub("@", question.front)):
        yield from _claim(question, constant.symbols[0], "the constant")


def _same_value(question: Question, answer: Node) -> Iterator[TaskAnswer]:
    """The front's one formula that is not a name or a condition, if the words leave it as it is."""
    worked = [each for each in question.asked if (tree := each.trees[0]) and _is_worked(each, tree)]
    is_series = question.says(_SERIES)
    worked = worked or [
        each for each in question.asked if is_series and each.signs == "=" and each.trees[0] and as_call(each.trees[0])
    ]
    if len(worked) != 1 or not question.result or len(question.results) > 1:
        return
    asked = worked[0]
    tree = asked.trees[-1] or asked.trees[0]
    last = [each for each in question.asked if not each.signs or each.signs.strip(ORDERS + "≠∈")][-1]
    is_last = asked.region is last.region and question.says(_ENDS_IN_FORMULA)
    is_converted = question.says(_CONVERT) and tree and tree.has(Op.MEASURE) and answer.has(Op.MEASURE)
    is_restated = question.result.statement.trees[0] == tree
    if (is_last or is_series or is_converted or question.says(_REWRITE) or asked.signs) and not is_restated:
        claim = question.claim(lambda _: EMPTY, None, "the series" if is_series else "the value asked for")
        left = Side(asked, int(asked.trees[-1] is not None and bool(asked.signs)))
        is_named = not question.name or is_series or unwrap(question.name)[0] == tree
        yield from [replace(claim, left=left, is_certain=False, is_guess=True)] * bool(is_named)


def _is_worked(statement: Statement, tree: Node) -> bool:
    is_open = statement.signs == "=" and not statement.chain.sides[1]
    is_name = ref_of(tree) or tree.op is Op.LIST or (is_label(tree) and not any(applications(tree)))
    return is_open or not (statement.signs or is_name or not tree.args)
