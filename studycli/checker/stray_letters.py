"""Letters that have strayed: a sum or a limit whose variable is not in its body, where another letter stands free."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from studycli.checker.findings import Finding
from studycli.checker.rules.table import RULE
from studycli.latex.printer import to_latex
from studycli.latex.tree import BIG, BINDERS, EMPTY, Node, Op
from studycli.maths.calls import unwrap
from studycli.maths.names import letters_in
from studycli.maths.subjects.connectives import signs_of
from studycli.maths.subjects.probability_notation import applications
from studycli.prose.sentences import Side, Statement

_INDICES, _VARIABLES = frozenset("ijklmnt"), frozenset("xthz")
_NAMES = {Op.SUM: "sum", Op.BIG_PRODUCT: "product", Op.LIMIT: "limit"}


def findings(statement: Statement) -> Iterator[tuple[Side, Finding]]:
    trees = statement.trees
    for place, tree in enumerate(trees):
        others = [each for each in trees if each and each is not tree]
        if tree and (
            fault := next(_strays(tree, letters_in(others) if None not in trees else _INDICES), None)
            or _bare_condition(tree, others)
        ):
            yield Side(statement, place), replace(RULE["stray-letter"].found(fault), suspect=True)


def _strays(node: Node, explained: frozenset[str] | set[str]) -> Iterator[str]:
    """`explained` are the letters that are bound around it, or stand on another side."""
    if node.op in (*BIG, Op.LIMIT) and len(node.args[0].text) == 1 and node.args[0].text.isalpha():
        own, body = letters_in(node.args[:1]), node.args[-1]
        limits = letters_in(node.args[1:-1])
        if own.isdisjoint(letters_in([body])) and not body.has(Op.DOTS):
            free = next(
                (each for each in _running(body, node) if letters_in([each]).isdisjoint({*explained, *limits})), None
            )
            if free:
                written = (to_latex(each) for each in (node.args[0], free))
                yield "the {} is over `{}`, which is not in it, while `{}` stands free".format(
                    _NAMES[node.op], *written
                )
    bound = letters_in(node.args[:1]) if node.op in (*BINDERS, Op.OPTIMUM, Op.QUANTIFIED) else set()
    for arg in node.args:
        yield from _strays(arg, {*explained, *bound})


def _running(body: Node, binder: Node) -> Iterator[Node]:
    """What in a body looks as if it were meant to run: an index or, under a limit, the step of a quotient."""
    inner = letters_in(node.args[0] for node in body.walk() if node.op in (*BINDERS, Op.OPTIMUM))
    for node in body.walk():
        scripts = (
            node.args[1:] if node.op is Op.SUBSCRIPT or (node.op is Op.POWER and node.args[1].text == "()") else ()
        )
        is_counted = binder.op in BIG or binder.args[0].text in _INDICES
        yield from (each.bare for each in scripts if is_counted and each.bare.text in _INDICES - inner)
    below = body.args[1] if binder.op is Op.LIMIT and body.op is Op.DIVIDE else EMPTY
    is_step = below.text in _VARIABLES or (below.op is Op.PRODUCT and below.args[0].text in ("Δ", "δ"))
    if is_step and binder.args[1].text == "0":
        yield below


def _bare_condition(tree: Node, others: Sequence[Node]) -> str | None:
    """`(A | B)` beside `P(A | B)`."""
    applied = [each.operand for side in (tree, *others) for each in applications(side) if each.meaning == "probability"]
    named = [unwrap(after)[0] for node in tree.walk() if node.op is Op.PRODUCT for after in node.args[1:]]
    conditions = (
        node for node in tree.walk() if node.op is Op.BRACKET and node.text[0] == "(" and "∣" in signs_of(node)
    )
    bare = next((each for each in conditions if not any(each is own for own in named)), None) if applied else None
    return f"`{to_latex(bare)}` has no `P` before it" if bare else None
