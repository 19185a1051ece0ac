"""Multiple choice. The options are the corners of a square: the key, each of two slips, and both together.

Every corner is one edit from two others and two from the last, so none looks like the source of the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op
from studycli.latex.typed_answer import printed, read_answer
from studycli.maths.evaluate import Budget
from studycli.maths.slips import Slip
from studycli.study.exercises.key import Key, growth_of, read_given
from studycli.study.exercises.marking import Marker
from studycli.study.exercises.mistakes import Mistakes, cleaned, described, letters
from studycli.study.exercises.questions import Question

MAX_SLIPS = 14
# For all the comparisons of one search, in steps of evaluation. Each costs some before it evaluates anything.
WORK = 150_000
WORK_TO_START = 4000


@dataclass(frozen=True)
class Choice:
    prompt: str
    options: tuple[str, ...]
    right: int
    # Markdown.
    explanation: str


class _Square(NamedTuple):
    # The key first.
    corners: tuple[Node, ...]
    slips: tuple[Slip, Slip]


def make_choice(question: Question, rng: Random) -> Choice | None:
    # The slips of a bare number are arbitrary, and an order of growth is right with most of its slips.
    trees = [form.parts[0] for form in question.key.forms if len(form.parts) == 1 and form.parts[0].size > 2]
    for tree in trees[:2]:
        if not growth_of(tree) and (square := _Search(question.key, tree).find(rng)):
            order = rng.sample(range(4), 4)
            first, second = map(described, square.slips)
            explanation = f"The wrong options have {first}, or {second}, or both."
            return Choice(
                question.prompt, tuple(printed(square.corners[n]) for n in order), order.index(0), explanation
            )
    return None


class _Search:
    def __init__(self, key: Key, tree: Node) -> None:
        self.key, self.mistakes = key, Mistakes(tree, key.subject)
        self._budget = Budget(WORK)
        self._compared: dict[tuple[Node, Node], bool] = {}

    def find(self, rng: Random) -> _Square | None:
        slips = islice(filter(self._changes_the_problem, self.mistakes.drawn(rng)), MAX_SLIPS)
        # Slips tend to lengthen a formula, so the key's rank by length is drawn first.
        wanted = rng.randrange(4)
        # They can lose a symbol but not gain one, so half the time those that keep them all are preferred.
        keeps = rng.randrange(2)

        def misfit(square: _Square) -> int:
            loses = letters(square.corners[0]) != letters(square.corners[-1])
            return abs(_rank(square.corners, rng) - wanted) + 2 * keeps * loses

        for square in sorted(self._squares(list(slips)), key=misfit):
            pairs = list(combinations(square.corners, 2))
            if all(self._compared.get(pair, True) for pair in pairs) and all(self._differ(*pair) for pair in pairs):
                return square
        return None

    def _changes_the_problem(self, slip: Slip) -> bool:
        """An objective that is scaled or squared as a whole has the same optimiser, so only a term may change."""
        sums = (node for node in self.mistakes.tree.walk() if node.op is Op.ADD)
        is_within = any(node is slip.old for whole in sums for node in whole.walk())
        return is_within or not (self.key.direction or self.mistakes.tree.op is Op.OPTIMUM)

    def _squares(self, slips: list[Slip]) -> Iterator[_Square]:
        trees = [cleaned(slip.tree) for slip in slips]
        for second in range(len(slips)):
            for first in range(second):
                if self.mistakes.tree.op is Op.RELATION and slips[first].kind == slips[second].kind:
                    continue  # Squaring both sides changes nothing that is positive.
                both = _both(slips[first], slips[second]) or _both(slips[second], slips[first])
                if both and self.mistakes.is_plausible(both := cleaned(both)):
                    yield _Square(
                        (self.mistakes.tree, trees[first], trees[second], both), (slips[first], slips[second])
                    )

    def _differ(self, first: Node, second: Node) -> bool:
        """Whether evaluation parts two options as they are printed. The key stands for all of its forms."""
        if (first, second) not in self._compared and self._budget.left > 0:
            self._budget.left -= WORK_TO_START
            try:
                forms = self.key.forms if first is self.mistakes.tree else (read_answer(printed(first), Reading()),)
                marker = Marker(replace(self.key, forms=forms), self._budget, is_quick=True)
                self._compared[first, second] = marker.compare(read_given(printed(second), Reading())).sides is not None
            except LatexError:
                self._compared[first, second] = False
        return self._compared.get((first, second), False)


def _rank(corners: tuple[Node, ...], rng: Random) -> int:
    lengths = [(corner.size, rng.random()) for corner in corners]
    return sorted(lengths).index(lengths[0])


def _both(first: Slip, second: Slip) -> Node | None:
    """The second slip made in the result of the first, if the part that it changes is still there."""

    def slipped(node: Node) -> Node:
        return second.new if node is second.old else node.with_args(*map(slipped, node.args))

    return slipped(first.tree) if sum(node is second.old for node in first.tree.walk()) == 1 else None
