"""A function and its transform, with a double arrow between them."""

from collections.abc import Iterator
from functools import partial

from studycli.latex.atoms import AtomKind, span_of, split
from studycli.latex.chains import Chain, Relation
from studycli.latex.tree import Node
from studycli.maths.names import refs_in
from studycli.maths.subjects.transforms import of_function, transform_between
from studycli.prose.sentences import Side
from studycli.prose.tasks.question import Question, TaskAnswer, with_chain


def _names(tree: Node) -> set[str]:
    return {ref.name for ref in refs_in(tree)}


def answers(question: Question) -> Iterator[TaskAnswer]:
    for statement in (each for each in question.answered if not each.signs):
        rows = split(statement.chain.sides[0], AtomKind.SIGN, "↔")
        if len(rows) != 2 or not all(rows):
            continue
        pair = with_chain(statement, Chain(tuple(rows), (Relation("=", span_of(rows[0])),), statement.chain.span))
        function, transform = pair.trees
        if function and transform and (name := transform_between(_names(function), _names(transform))):
            left, right = Side(pair, 0, partial(of_function, name)), Side(pair, 1)
            # Conventions differ, so only a slip that one edit mends is refuted.
            yield TaskAnswer(left, right, Side(statement, 0), "a transform pair", is_guess=True)
