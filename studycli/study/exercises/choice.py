"""Multiple choice. The options are the corners of a square: the key, each of two slips, and both together.

Every corner is one edit from two others and two from the last, so none looks like the source of the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, islice
from random import Random

from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node
from studycli.latex.typed_answer import Answer, read_answer
from studycli.maths.equivalence import Likeness
from studycli.maths.slips import Slip
from studycli.study.exercises.grading import TYPED_OFFSET, Marker
from studycli.study.exercises.key import Key
from studycli.study.exercises.mistakes import cleaned, looks_natural, plausible_slips
from studycli.study.exercises.questions import Question

MAX_SLIPS = 30
MAX_SQUARES = 300
MAX_COMPARISONS = 60


@dataclass(frozen=True)
class Choice:
    prompt: str
    options: tuple[str, ...]
    right: int
    # Markdown.
    explanation: str


def make_choice(question: Question, rng: Random) -> Choice | None:
    for form in question.key.forms:
        if len(form.parts) == 1 and (square := _Squares(question.key, form.parts[0]).find(rng)):
            corners, slips = square
            order = rng.sample(range(4), 4)
            return Choice(question.prompt, tuple(corners[n] for n in order), order.index(0), _explanation(slips))
    return None


def _explanation(slips: tuple[Slip, Slip]) -> str:
    first, second = (replace(slip, old=cleaned(slip.old), new=cleaned(slip.new)).describe() for slip in slips)
    return f"The wrong options have {first}, or {second}, or both.".replace("`", "$")


class _Squares:
    def __init__(self, key: Key, tree: Node) -> None:
        self.key, self.tree, self.comparisons = key, cleaned(tree), 0
        self.differ = cache(self._differ)

    def find(self, rng: Random) -> tuple[list[str], tuple[Slip, Slip]] | None:
        squares = list(islice(self._squares(plausible_slips(self.tree, rng)[:MAX_SLIPS]), MAX_SQUARES))
        # Slips tend to lengthen a formula, so the key's rank by length is drawn first.
        wanted = rng.randrange(4)
        squares.sort(key=lambda square: abs(_rank(square[0], rng) - wanted))
        for corners, slips in squares:
            is_wrong = (self.differ(None, corner) for corner in corners[1:])
            if all(is_wrong) and all(self.differ(*pair) for pair in combinations(corners[1:], 2)):
                return corners, slips
        return None

    def _squares(self, slips: list[Slip]) -> Iterator[tuple[list[str], tuple[Slip, Slip]]]:
        for count, second in enumerate(slips):
            for first in slips[:count]:
                both = _both(first, second) or _both(second, first)
                if both and looks_natural(both, self.tree):
                    corners = [to_latex(cleaned(tree)) for tree in (self.tree, first.tree, second.tree, both)]
                    if len(set(corners)) == 4:
                        yield corners, (first, second)

    def _differ(self, first: str | None, second: str) -> bool:
        """Whether evaluation parts an option from another, or from every form of the key. It reads what is printed."""
        self.comparisons += 1
        if self.comparisons > MAX_COMPARISONS:
            return False
        try:
            key = self.key if first is None else replace(self.key, forms=(_read(first, 0),))
            found = Marker(key).compare(_read(second, TYPED_OFFSET))
        except LatexError:
            return False
        return found.likeness is Likeness.DIFFERENT and found.sides is not None


def _read(latex: str, offset: int) -> Answer:
    return read_answer(latex, Reading(), offset)


def _rank(corners: list[str], rng: Random) -> int:
    lengths = [(len(corner), rng.random()) for corner in corners]
    return sorted(lengths).index(lengths[0])


def _both(first: Slip, second: Slip) -> Node | None:
    """The second slip made in the result of the first, if the part that it changes is still there."""

    def slipped(node: Node) -> Node:
        return second.new if node is second.old else node.with_args(*map(slipped, node.args))

    return slipped(first.tree) if sum(node is second.old for node in first.tree.walk()) == 1 else None
