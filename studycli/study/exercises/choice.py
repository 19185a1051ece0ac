"""Multiple choice. The options are the corners of a square: the key, each of two slips, and both together.

Every corner is one edit from two others and two from the last, so none looks like the source of the rest.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, islice, takewhile
from random import Random
from typing import NamedTuple

from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op
from studycli.latex.typed.answer import printed, read_answer
from studycli.maths.calls import growth_of
from studycli.maths.numbers.budget import Budget
from studycli.maths.slips.generate import Slip
from studycli.prose.cues import pattern
from studycli.study.exercises.questions import Question
from studycli.study.grading.key import added_constant, read_given
from studycli.study.grading.marking import Grader
from studycli.study.mistakes import Mistakes, cleaned, described, letters

MAX_SLIPS = 18
_IS_A_SIZE = pattern("never_negative", re.IGNORECASE)
# Best-looking to worst. Most slips leave something out, so a key is apt to be the longest as it is.
_RANK_WEIGHTS = (3, 3, 3, 2)
# How much it counts that few people would make a slip, beside how the key looks.
_RARITY = 6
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


class Tempting(NamedTuple):
    tree: Node
    # As in "Option 2 is …".
    what: str


class _Square(NamedTuple):
    # The key first.
    corners: tuple[Node, ...]
    slips: tuple[Slip, Slip]


def make_choice(question: Question, rng: Random, tempting: Iterable[Tempting] = ()) -> Choice | None:
    """The first of the `tempting` that is wrong takes the place of one slip."""
    # The slips of a number are arbitrary, and an order of growth is right with most of its slips.
    trees = [form.parts[0] for form in question.key.forms if len(form.parts) == 1]
    for tree in takewhile(lambda tree: letters(tree) and tree.size > 2 and not growth_of(tree), trees[:2]):
        options = Options(question, tree)
        if square := options.find(rng):
            corners, (first, second) = list(square.corners), map(described, square.slips)
            explanation, order = f"The wrong options have {first}, or {second}, or both.", rng.sample(range(4), 4)
            for other, what in ((cleaned(each.tree), each.what) for each in tempting):
                if same := [at for at in (1, 2, 3) if corners[at] == other]:
                    explanation += f" Option {order.index(same[0]) + 1} is {what}."
                    break
                if options.is_new(other, [corners[at] for at in (0, 1, 3)]):
                    corners[2], explanation = (
                        other,
                        f"Option {order.index(2) + 1} is {what}. The other wrong ones have {first}.",
                    )
                    break
            return Choice(question.prompt, tuple(printed(corners[n]) for n in order), order.index(0), explanation)
    return None


class Options:
    """The search for wrong ones."""

    def __init__(self, question: Question, tree: Node) -> None:
        is_a_size = bool(_IS_A_SIZE.search(question.prompt)) or bool(
            question.key.subject and question.key.subject.op in (Op.BARS, Op.NORM)
        )
        self.key, self.mistakes = question.key, Mistakes(tree, question.key.subject, is_a_size)
        self._budget = Budget(WORK)
        self._compared: dict[tuple[Node, Node], bool] = {}

    def slips(self, rng: Random) -> Iterator[Slip]:
        return filter(self._changes_the_problem, self.mistakes.drawn(rng))

    def is_new(self, option: Node, others: Sequence[Node]) -> bool:
        self._budget = Budget(WORK // 3)
        return (option.op is Op.RELATION) == (others[0].op is Op.RELATION) and all(
            self.differ(each, option) for each in others
        )

    def find(self, rng: Random) -> _Square | None:
        slips = islice(self.slips(rng), MAX_SLIPS)
        # Slips tend to add clutter or lose a symbol. So how good the key looks beside the others is drawn first.
        (wanted,) = rng.choices(range(4), _RANK_WEIGHTS)
        looks = [cache(look) for look in _LOOKS]

        def misfit(square: _Square) -> float:
            rarity = sum(not self.mistakes.is_common(each) for each in square.slips)
            return sum(abs(_rank(square.corners, look, rng) - wanted) for look in looks) + _RARITY * rarity

        squares = sorted(self._squares(list(slips)), key=misfit)
        # Every slip of `xᵀz` is longer or lacks a symbol, so no set of options could hide it.
        hiding = (square for square in squares if min(square.corners[::-1], key=looks[-1]) is not square.corners[0])
        return next(filter(self._is_sound, squares)) if any(map(self._is_sound, hiding)) else None

    def _is_sound(self, square: _Square) -> bool:
        pairs = list(combinations(square.corners, 2))
        return all(self._compared.get(pair, True) for pair in pairs) and all(self.differ(*pair) for pair in pairs)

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

    def differ(self, first: Node, second: Node) -> bool:
        """Whether evaluation parts two options as they are printed. The key stands for all of its forms."""
        if (first, second) not in self._compared and self._budget.left > 0:
            self._budget.left -= WORK_TO_START
            try:
                forms = self.key.forms if first is self.mistakes.tree else (read_answer(printed(first), Reading()),)
                marker = Grader(replace(self.key, forms=forms), self._budget, is_quick=True)
                option = read_given(printed(second), Reading())
                is_apart = marker.compare(option).sides is not None
                self._compared[first, second] = is_apart and not self._is_defensible(first, option.parts[0])
            except LatexError:
                self._compared[first, second] = False
        return self._compared.get((first, second), False)

    def _is_defensible(self, first: Node, second: Node) -> bool:
        """`y² a` is `a` where y is ±1, and an antiderivative is commonly given without its constant."""
        if self.key.variable_of_integration and added_constant(first) != added_constant(second):
            return True
        return bool(first is self.mistakes.tree and self.key.setting and self.key.setting.bears_out(first, second))


def _rank(corners: tuple[Node, ...], look: Callable[[Node], int], rng: Random) -> int:
    scores = [(look(corner), rng.random()) for corner in corners]
    return sorted(scores).index(scores[0])


def _length(tree: Node) -> int:
    """Roughly how many characters it takes to show."""
    own = {Op.ADD: sum(3 - (term.op is Op.NEGATE) for term in tree.args[1:]), Op.DOT: 3, Op.DIVIDE: 1, Op.NEGATE: 1}
    own |= {Op.ROOT: 1, Op.TRANSPOSE: 1}
    return own.get(tree.op, len(tree.text)) + sum(map(_length, tree.args))


# What a guesser might go by: the shortest option, or the shortest of those with the most symbols.
_LOOKS: tuple[Callable[[Node], int], ...] = (_length, lambda tree: _length(tree) - 1000 * len(letters(tree)))


def _both(first: Slip, second: Slip) -> Node | None:
    """The second slip made in the result of the first, if the part that it changes is still there."""

    def slipped(node: Node) -> Node:
        return second.new if node is second.old else node.with_args(*map(slipped, node.args))

    return slipped(first.tree) if sum(node is second.old for node in first.tree.walk()) == 1 else None
