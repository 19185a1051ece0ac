"""An optimisation problem as it is written: a `min` or `max`, and the constraints that follow it in words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from studycli.check.passages import Mention, Sentence
from studycli.check.sides import Side
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op
from studycli.maths.names import Ref, letter, reference, references

_SUBJECT_TO = re.compile(r"(?:, )?(?:subject to|s\.t\.|st|such that|(?:with|under) (?:the )?constraints?)(?!\w)")
# What may stand between one constraint and the next.
_JOINING = frozenset((",", ":", "and", "for", "all", "each", "every"))
_CONSTRAINING = "<>≤≥=∈"


@dataclass(frozen=True)
class Problem:
    mention: Mention
    # Which side of its statement it is.
    side: int
    constraints: tuple[Mention, ...]

    def constrained(self, tree: Node) -> Node:
        """The side's tree, under any reading, with each constraint on the innermost `min` or `max` that it bears on."""
        for constraint in self.constraints:
            sides = [side for side, _ in constraint.parsed]
            if error := next((side for side in sides if isinstance(side, LatexError)), None):
                raise error
            relation = Node(
                Op.RELATION, tuple(filter(None, constraint.trees)), constraint.signs, constraint.statement.span
            )
            tree = _attached(tree, relation) or _with_constraint(tree.bare, relation)
        return tree

    @property
    def tree(self) -> Node:
        tree = self.mention.trees[self.side]
        assert tree
        return self.constrained(tree)


def read_side(side: Side, reading: Reading) -> Node:
    """With its constraints, if it is a problem."""
    problem, tree = problem_in(side.mention), side.read(reading)
    return problem.constrained(tree) if problem and problem.side == side.index else tree


def variables(problem: Node) -> list[Ref]:
    return [ref for ref in map(reference, problem.bare.args[0].args) if ref]


def _attached(tree: Node, relation: Node) -> Node | None:
    if (tree := tree.bare).op is not Op.OPTIMUM:
        return None
    names, constraints, body = tree.args
    if inner := _attached(body, relation):
        return tree.with_args(names, constraints, inner)
    if {letter(ref.name) for ref in variables(tree)}.isdisjoint(letter(ref.name) for ref in references(relation)):
        return None
    return _with_constraint(tree, relation)


def _with_constraint(problem: Node, relation: Node) -> Node:
    names, constraints, body = problem.args
    return problem.with_args(names, constraints.with_args(*constraints.args, relation), body)


def _words(items: list["str | Mention"]) -> str:
    return " ".join(item if isinstance(item, str) else "$" for item in items)


def _following(mention: Mention) -> Iterator["str | Mention"]:
    """What comes after "subject to", in this sentence or the next, and in a list that it opens."""
    sentence: Sentence | None = mention.sentence
    rest = mention.sentence.items[mention.position + 1 :]
    if not rest and (sentence := mention.sentence.following) and sentence.card is mention.card:
        rest = sentence.items
    if sentence and (cue := _SUBJECT_TO.match(_words(rest))):
        yield from rest[len(cue[0].split()) :]
        item = sentence.following
        while item and item.lead is sentence:
            yield from item.items
            item = item.following


@lru_cache(maxsize=256)
def problem_in(mention: Mention) -> Problem | None:
    """The last side of a statement that is a whole problem."""
    places = [place for place, tree in enumerate(mention.trees) if tree and tree.bare.op is Op.OPTIMUM]
    if not places:
        return None
    constraints = []
    for item in _following(mention):
        if isinstance(item, str) and item not in _JOINING:
            break
        is_relation = isinstance(item, Mention) and item.signs and not item.signs.strip(_CONSTRAINING)
        if isinstance(item, Mention) and is_relation and not any(tree and tree.has(Op.DOTS) for tree in item.trees):
            constraints.append(item)
    return Problem(mention, places[-1], tuple(constraints))
