"""The solution of a differential equation and the closed form of a recurrence, put into what they solve."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from studycli.latex.tree import EMPTY, Node, Op, make, number, product, substitute, whole_number
from studycli.maths.calls import as_call, growth_of, unwrap
from studycli.maths.context import Bound, Declaration, Trait
from studycli.maths.conventions import DERIVATIVE_MARKS
from studycli.maths.names import letter, letters_in, name_nodes, ref_of
from studycli.maths.subjects.building import rewrapped, symbol, times
from studycli.maths.terms import Symbol
from studycli.prose.cues import phrases
from studycli.prose.sentences import Statement
from studycli.prose.tasks.question import Question, TaskAnswer, letters_of

_SOLVE, _ANY_SOLUTION, _CLOSED_FORM = phrases("task_solutions"), phrases("any_solution"), phrases("task_closed_form")
# The letters of arbitrary constants. Any other new letter may stand for something that the card does not say.
_CONSTANT_LETTERS = "ABCDKcφδ"
# A use of the unknown function: the order of its derivative, and its argument if it has one.
Use = tuple[int, Node | None]
Rewrite = Callable[[Use], Node]


def _derivative_of(node: Node) -> tuple[Node, int] | None:
    """The `y` and the order of `y''`, `ẍ` or `dy/dx`."""
    if node.op is Op.PRIME and not node.text.strip("′") and node.args[0].op is Op.SYMBOL:
        return node.args[0], len(node.text)
    if node.op is Op.SYMBOL and node.text[-1] in DERIVATIVE_MARKS:
        return symbol(node.text[:-1]), DERIVATIVE_MARKS[node.text[-1]]
    if node.op is Op.DERIVATIVE and node.text == "d" and (order := whole_number(node.args[1])):
        body = node.args[2].args[0] if as_call(node.args[2]) else node.args[2]
        return (body, order) if ref_of(body) else None
    return None


def _with_uses(node: Node, unknown: Node, is_argument: Callable[[Node], bool], rewrite: Rewrite) -> Node:
    """A tree with each use of an unknown function or sequence rewritten."""

    def order_of(part: Node) -> int | None:
        found = _derivative_of(part)
        return 0 if part == unknown else found[1] if found and found[0] == unknown else None

    def visit(part: Node) -> Node:
        if (order := order_of(part)) is not None:
            return rewrite((order, None))
        if part.op is Op.SUBSCRIPT and part.args[0] == unknown:
            return rewrite((0, part.args[1])) if is_argument(part) else symbol(repr(part))
        if part.op is not Op.PRODUCT:
            return part.with_args(*map(visit, part.args))
        factors, done = list(part.args), []
        while factors:
            head, (brackets, wrappers) = factors.pop(0), unwrap(factors[0] if factors else EMPTY)
            if (order := order_of(head)) is not None and brackets.text == "()" and is_argument(brackets):
                factors.pop(0)
                done.append(rewrapped(rewrite((order, brackets.args[0])), wrappers))
            else:
                done.append(visit(head))
        return product(done)

    return visit(node)


def _uses(trees: Sequence[Node | None], unknown: Node, is_argument: Callable[[Node], bool]) -> list[Use]:
    found: list[Use] = []
    for tree in filter(None, trees):
        _with_uses(tree, unknown, is_argument, lambda use: found.append(use) or unknown)  # type: ignore[func-returns-value]
    return found


def _equations(question: Question) -> list[Statement]:
    return [each for each in question.asked if each.signs == "=" and None not in each.trees]


def _claims(
    question: Question, equations: Sequence[Statement], put_in: Callable[[Node, Node], Node], unknown: Node
) -> list[TaskAnswer]:
    """The first is the equation, and the rest are its initial values. `put_in` is given a side and the answer."""
    claims = []
    for place, each in enumerate(equations):
        left, right = (partial(put_in, tree or EMPTY) for tree in each.trees)
        role = f"a solution that meets `{question.prose.quote(each.chain.span)}`" if place else "a solution"
        names = (ref.name for tree in each.trees[:1] if tree and (ref := ref_of(tree)))
        claims.append(replace(question.claim(left, right, role), unknowns=frozenset([unknown.text, *names])))
    return claims


def _new_letters(question: Question, variable: Node) -> list[Node]:
    """Those of the result that neither the question nor the rest of the answer has."""
    tree = question.result and question.result.tree
    assert question.result and isinstance(tree, Node)
    defined = (
        each.trees[0] for each in question.answered if each.signs == "=" and each is not question.result.statement
    )
    known = letters_of(variable, *defined, *(own for each in question.asked for own in each.trees)) | {Symbol("i")}
    return [each for each in dict.fromkeys(name_nodes(tree)) if letters_of(each) - known]


def _finished(
    question: Question, claims: list[TaskAnswer], new: list[Node], freedom: int, is_whole: bool
) -> list[TaskAnswer]:
    """`freedom` is how many constants the answer needs, and `is_whole` whether all of the question is in the claims."""
    if any(letter(unwrap(each)[0].text) not in _CONSTANT_LETTERS for each in new):
        claims = [replace(each, is_certain=False, is_guess=True) for each in claims]
    is_particular = question.says(_ANY_SOLUTION) or (question.name is not None and "p" in letters_in([question.name]))
    if not is_whole:
        claims[-1] = replace(claims[-1], lack="a condition of the question was not read")
    elif len(new) < freedom and not is_particular:
        claims[-1] = replace(claims[-1], lack=f"the general solution has {freedom} constant{'s' * (freedom > 1)}")
    return claims


def differential_equation(question: Question) -> Iterator[TaskAnswer]:
    equations = _equations(question)
    derivatives = {each: [n for t in each.trees if t for n in t.walk() if _derivative_of(n)] for each in equations}
    unknowns = {found[0] for nodes in derivatives.values() for node in nodes if (found := _derivative_of(node))}
    if len(unknowns) != 1 or not question.result or not isinstance(result := question.result.tree, Node):
        return
    (unknown,), name = unknowns, question.name
    is_named = (
        name and letters_in([name]) - set("ptx") <= {unknown.text} and name_nodes(name)[0].walk()[:2].count(unknown)
    )
    if (
        (not is_named if name else not question.says(_SOLVE))
        or unknown in name_nodes(result)
        or result.has(Op.EITHER_SIGN)
    ):
        return
    written = [node.args[0] for nodes in derivatives.values() for node in nodes if node.op is Op.DERIVATIVE]
    written += call[1].args if name and (call := as_call(name)) else ()
    written += [each for each in map(symbol, "xt") if each != unknown and each in result.walk()]
    if not written or any(map(_derivative_of, result.walk())) or result.has(Op.INTEGRAL):
        return
    variable = written[0]

    def is_argument(part: Node) -> bool:
        return part.op is Op.BRACKET and (
            part.args[0] == variable or not letters_of(part) & letters_of(unknown, variable)
        )

    def put_in(tree: Node, answer: Node) -> Node:
        own = _with_uses(answer, unknown, is_argument, lambda _: unknown)

        def rewrite(use: Use) -> Node:
            order, place = use
            value = make(Op.DERIVATIVE, variable, number(order), own, text="d") if order else own
            value = value if variable in own.walk() else number(0) if order else own
            return value if place in (None, variable) else make(Op.EVALUATED, variable, place or EMPTY, EMPTY, value)

        return _with_uses(tree, unknown, is_argument, rewrite)

    uses = {each: _uses(each.trees, unknown, is_argument) for each in equations}
    main = [each for each, own in uses.items() if any(order and place in (None, variable) for order, place in own)]
    initial = [each for each, own in uses.items() if own and all(place not in (None, variable) for _, place in own)]
    if len(main) != 1:
        return
    order, new = max(order for order, _ in uses[main[0]]), _new_letters(question, variable)
    is_whole = not any(own for each, own in uses.items() if each not in (*main, *initial))
    claims = _finished(
        question, _claims(question, [*main, *initial], put_in, unknown), new, order - len(initial), is_whole
    )
    if order == len(new) == 2 and not initial:
        sides = (partial(_wronskian_term, variable, *pair) for pair in (new, new[::-1]))
        apart = question.claim(next(sides), next(sides), "the general solution")
        claims.insert(0, replace(apart, unknowns=claims[0].unknowns, fault_if_equal="its two constants come to one"))
    yield from claims


def _wronskian_term(variable: Node, first: Node, second: Node, answer: Node) -> Node:
    def by(letter: Node, body: Node) -> Node:
        return make(Op.DERIVATIVE, letter, number(1), body, text="∂")

    return times(by(first, answer), by(variable, by(second, answer)))


def _member(tree: Node | None) -> tuple[Node, Node] | None:
    """The `a` and the `n + 1` of `a_{n+1}` or `a(n + 1)`."""
    if tree and tree.op is Op.SUBSCRIPT and len(tree.args) == 2:
        return tree.args[0], tree.args[1]
    return (tree.args[0], call[1].args[0]) if tree and (call := as_call(tree)) and call[1].text == "()" else None


def recurrence(question: Question) -> Iterator[TaskAnswer]:
    equations, named = _equations(question), _member(question.name)
    members = [
        found for each in equations for tree in each.trees if tree for found in map(_member, tree.walk()) if found
    ]
    running = [
        (unknown, each) for unknown, index in members for each in name_nodes(index) if each.text in tuple("nkmi")
    ]
    if not running or not question.result or not isinstance(result := question.result.tree, Node):
        return
    unknown, variable = running[0]
    is_asked = (
        question.says(_SOLVE)
        or question.says(_CLOSED_FORM)
        or any(_member(e.trees[0]) == (unknown, variable) for e in question.asked if not e.signs)
    )
    if (
        (named != (unknown, variable) if question.name else not is_asked)
        or result.has(Op.EITHER_SIGN)
        or growth_of(result)
    ):
        return
    uses = {each: [at for _, at in _uses(each.trees, unknown, lambda _: True) if at] for each in equations}
    main = [each for each, own in uses.items() if len({at for at in own if variable in at.walk()}) > 1]
    initial = [each for each, own in uses.items() if own and all(whole_number(at) is not None for at in own)]
    # The first member may stand in the answer as a letter.
    first = [at for _, at in _uses([result], unknown, lambda _: True)]
    if len(main) != 1 or any(at is None or whole_number(at) is None for at in first):
        return

    def closed(answer: Node) -> Node:
        return _with_uses(answer, unknown, lambda _: True, lambda use: symbol(f"{unknown.text}_{use[1]!r}"))

    def put_in(tree: Node, answer: Node) -> Node:
        def rewrite(use: Use) -> Node:
            return substitute(closed(answer), variable, make(Op.ADD, use[1] or variable, number(0)))

        return _with_uses(tree, unknown, lambda _: True, rewrite)

    claims = _claims(question, [*main, *initial], put_in, unknown)
    for at in dict.fromkeys(filter(None, first)):
        own = make(Op.SUBSCRIPT, unknown, at)
        start = question.claim(partial(put_in, own), lambda _, own=own: closed(own), "the first member")  # type: ignore[misc]
        claims.append(replace(start, unknowns=claims[0].unknowns))
    shifts = [_shift(each, variable) for each in uses[main[0]]]
    steps = [each for each in shifts if each is not None]
    order = max(steps) - min(steps) if len(steps) == len(shifts) else 1
    whole = {Symbol(variable.text): Declaration(traits=frozenset([Trait.INTEGER]), low=Bound(order + 1, False))}
    new = [each for each in _new_letters(question, variable) if unwrap(each)[0] != unknown]
    claims = [replace(each, declared=whole) for each in claims]
    yield from _finished(question, claims, new, order - len(claims) + 1, is_whole=True)


def _shift(index: Node, variable: Node) -> int | None:
    if index.op is Op.ADD and len(index.args) == 2 and index.args[0] == variable:
        return whole_number(index.args[1])
    return 0 if index == variable else None
