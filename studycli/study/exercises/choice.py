"""Multiple choice. Where it can be, the options are the corners of a square: the key, two slips, and both together.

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
from studycli.study.commonness import EXCHANGE, Likelihood, swapped
from studycli.study.exercises.questions import Question
from studycli.study.grading.key import added_constant, read_given
from studycli.study.grading.marking import Grader
from studycli.study.mistakes import Mistakes, cleaned, described, letters

MAX_SLIPS, _MAX_COMBINED = 30, 6
_IS_A_SIZE = pattern("never_negative", re.IGNORECASE)
# Best-looking to worst. Most slips leave something out, so a key is apt to be the longest as it is.
_RANK_WEIGHTS = (4, 4, 2, 0.5)
# Beside how the key looks: the cost of an option that is no classic error, of three slips around the key, and of a
# slip that nobody makes.
_WEAKNESS, _STAR, _MADE_UP = 0.6, 4, 20
# For all the comparisons of one search, in steps of evaluation. Each costs some before it evaluates anything.
WORK = 200_000
WORK_TO_START = 4000


@dataclass(frozen=True)
class Choice:
    prompt: str
    options: tuple[str, ...]
    right: int
    # Markdown.
    explanation: str
    # What is wrong with each option.
    remarks: tuple[str, ...] = ()


class Tempting(NamedTuple):
    tree: Node
    # As in "Option 2 is …".
    what: str


class _Set(NamedTuple):
    # The key first.
    options: tuple[Node, ...]
    # The slips in each.
    slips: tuple[tuple[Slip, ...], ...]


def make_choice(question: Question, rng: Random, tempting: Iterable[Tempting] = ()) -> Choice | None:
    """The first of the `tempting` that is wrong takes the place of one slip."""
    # The slips of a number are arbitrary, and an order of growth is right with most of its slips.
    trees = [form.parts[0] for form in question.key.forms if len(form.parts) == 1]
    for tree in takewhile(lambda tree: letters(tree) and tree.size > 2 and not growth_of(tree), trees[:2]):
        options = WrongOptions(question, tree)
        if found := options.find(rng):
            trees, order = list(found.options), rng.sample(range(4), 4)
            faults = ["has " + " and ".join(map(described, slips)) for slips in found.slips]
            for other, what in ((cleaned(each.tree), each.what) for each in tempting):
                if other in trees[1:] or options.is_new(other, [trees[at] for at in (0, 1, 3)]):
                    place = trees.index(other) if other in trees else 2
                    trees[place], faults[place] = other, f"is {what}"
                    break
            remarks = tuple(f"Option {place + 1} {faults[at]}." * bool(at) for place, at in enumerate(order))
            return Choice(question.prompt, tuple(printed(trees[at]) for at in order), order.index(0), "", remarks)
    return None


class WrongOptions:
    """The search for the wrong options of a multiple-choice question."""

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

    def find(self, rng: Random) -> _Set | None:
        """A set of options, or None unless there are two slips that people make."""
        likelihood, key = self.mistakes.likelihood, self.mistakes.tree
        drawn = sorted(islice(self.slips(rng), MAX_SLIPS), key=likelihood, reverse=True)
        common = (each for each in drawn if likelihood(each) and self.differ(key, cleaned(each.tree)))
        slips = list(islice(common, _MAX_COMBINED))
        spare = [each for each in drawn if not likelihood(each) and each.kind in ("factor", "symbol")][:_MAX_COMBINED]
        # Slips tend to add clutter or lose a symbol. So how good the key looks beside the others is drawn first.
        (wanted,) = rng.choices(range(4), _RANK_WEIGHTS)
        looks = [cache(look) for look in _LOOKS]

        def misfit(found: _Set) -> float:
            weakness = sum(Likelihood.CLASSIC - min(map(likelihood, each)) for each in found.slips[1:])
            is_star = all(len(each) < 2 for each in found.slips)
            is_made_up = not all(likelihood(slip) for each in found.slips for slip in each)
            return (
                _MADE_UP * is_made_up
                + sum(abs(_rank(found.options, look, rng) - wanted) for look in looks)
                + _WEAKNESS * weakness
                + _STAR * is_star
            )

        return next(filter(self._is_sound, sorted(self._sets(slips, spare), key=misfit)), None)

    def _is_sound(self, found: _Set) -> bool:
        pairs = list(combinations(found.options, 2))
        return all(self._compared.get(pair, True) for pair in pairs) and all(self.differ(*pair) for pair in pairs)

    def _changes_the_problem(self, slip: Slip) -> bool:
        """An objective that is scaled or squared as a whole has the same optimiser, so only a term may change."""
        sums = (node for node in self.mistakes.tree.walk() if node.op is Op.ADD)
        is_within = any(node is slip.old for whole in sums for node in whole.walk())
        return is_within or not (self.key.direction or self.mistakes.tree.op is Op.OPTIMUM)

    def _sets(self, slips: list[Slip], spare: list[Slip]) -> Iterator[_Set]:
        """One of the `spare` may make up the number."""
        key, trees = self.mistakes.tree, [cleaned(slip.tree) for slip in slips]
        for first, second in combinations(range(len(slips)), 2):
            one, other = slips[first], slips[second]
            if key.op is Op.RELATION and one.kind == other.kind:
                continue  # Squaring both sides changes nothing that is positive.
            both = _both(one, other) or _both(other, one)
            if both and self.mistakes.is_plausible(both := cleaned(both)):
                yield _Set((key, trees[first], trees[second], both), ((), (one,), (other,), (one, other)))
        made_up = ((*two, third) for two in combinations(slips[:3], 2) for third in spare)
        for three in (*combinations(slips, 3), *made_up):
            yield _Set((key, *(cleaned(each.tree) for each in three)), ((), *((each,) for each in three)))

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

    if EXCHANGE in (first.kind, second.kind):
        return swapped(first.tree, second.old, second.new) if second.kind == EXCHANGE else None
    return slipped(first.tree) if sum(node is second.old for node in first.tree.walk()) == 1 else None
