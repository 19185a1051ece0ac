"""Word a drill, and say afterwards how it is worked and which slip an answer shows."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

import numpy as np

from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import PRODUCTS, Node, Op, number
from studycli.latex.typed.answer import printed
from studycli.latex.units import factors_of, written
from studycli.maths.matching.rearranging import solved_forms
from studycli.maths.slips.generate import Slip
from studycli.study.drills.formulas import EITHER, Input, Recipe, Unworkable
from studycli.study.drills.numbers import Choosing, Draw, Numbers, are_close, put_in, value_with, worked_out
from studycli.study.drills.values import as_node, exact, is_round, rounded
from studycli.study.grading import Grade, Mark, grade
from studycli.study.grading.key import Key, read_given, read_key
from studycli.study.mistakes import Mistakes, described

# How often another letter is asked for, where one can be.
TURNED_SHARE = 0.3
_ROUNDING = 0.005
_QUANTITY = re.compile(r"(-?[\d.,/]+(?:e-?\d+)?) +(?!pi\b|sqrt|e\b|or\b|ln\b)[^\W\dπ].*")
# How many slips an answer is held against, and how many of the commonest must not give the right one.
_MAX_SLIPS, _USUAL_SLIPS = 30, ("factor", "exponent", "sign", "term", "bracket")
# Through these a letter is found in one way, if it is positive.
_ONE_WAY = (Op.ADD, Op.NEGATE, *PRODUCTS, Op.DIVIDE, Op.BRACKET, Op.ROOT, Op.POWER)


@dataclass(frozen=True)
class Drill:
    # Markdown.
    prompt: str
    working: str
    # The right answer, in LaTeX.
    key: str
    grade: Callable[[str], Grade]


def problem_for(recipe: Recipe, rng: Random) -> Drill | None:
    with suppress(Unworkable):
        for solved in [recipe] if recipe.is_as_written else _solved(recipe, rng):
            choosing = Choosing(solved, rng)
            if candidates := choosing.best():
                mistakes = Mistakes(solved.tree)
                # If two slips give one answer, that which leaves something out is named.
                slips = sorted(
                    (
                        each
                        for each in islice(mistakes.drawn(rng), _MAX_SLIPS)
                        if each.kind != "symbol" or mistakes.likelihood(each)
                    ),
                    key=lambda each: (-mistakes.likelihood(each), each.tree.size),
                )
                numbers, value, _ = _telling(candidates, slips)
                problem = _Problem(solved, numbers, value, slips)
                turned = problem.turned(choosing, rng) if rng.random() < TURNED_SHARE else None
                return turned or problem.drill()
    return None


def _solved(recipe: Recipe, rng: Random) -> Iterator[Recipe]:
    """An equation such as `n₁ sin θ₁ = n₂ sin θ₂`, for each letter that it gives in one way."""
    choosing, (left, right) = Choosing(recipe, rng), recipe.tree.args
    forms = [*solved_forms(left, right), *solved_forms(right, left)]
    rng.shuffle(forms)
    forms.sort(key=lambda form: left.args != (number(1), form[0]))  # The R of `1/R = …` is what is wanted.
    for symbol, tree in forms:
        if symbol in recipe.inputs and choosing.is_free(symbol) and _is_found_once(symbol, recipe.tree.args):
            inputs = {each: own for each, own in recipe.inputs.items() if each != symbol}
            conditions = [each for each in recipe.conditions if symbol not in each.walk()]
            if len(conditions) == len(recipe.conditions):
                yield replace(recipe, result=recipe.inputs[symbol], tree=_plain(tree), inputs=inputs)


def _plain(node: Node) -> Node:
    """Without the sums and products of one part that rearranging leaves."""
    args = tuple(map(_plain, node.args))
    if node.op is Op.NEGATE and args[0].op is Op.NEGATE:
        return args[0].args[0]
    if node.op is Op.ROOT and args[1:] == (number(2),):
        return node.with_args(args[0])
    return args[0] if node.op in (Op.ADD, *PRODUCTS) and not args[1:] else node.with_args(*args)


def _is_found_once(symbol: Node, trees: tuple[Node, ...]) -> bool:
    holders = [each for each in trees if symbol in each.walk()]
    if len(holders) != 1 or (node := holders[0]) == symbol:
        return len(holders) == 1
    # The square of a difference has two roots that may both be positive.
    is_ambiguous = node.op is Op.POWER and (node.args[0].has(Op.ADD) or symbol in node.args[1].walk())
    return node.op in _ONE_WAY and not is_ambiguous and _is_found_once(symbol, node.args)


def _telling(draws: list[Draw], slips: list[Slip]) -> Draw:
    """Easy numbers, at which no slip gives the right answer unless it always does."""

    def hidden(draw: Draw) -> int:
        found = (value_with(each.tree, draw.numbers) for each in slips if each.kind in _USUAL_SLIPS)
        return sum(each is not None and are_close(each, draw.value) for each in found)

    return min(draws, key=lambda draw: draw.effort + 5 * hidden(draw))


@dataclass
class _Problem:
    recipe: Recipe
    numbers: Numbers
    value: np.ndarray
    slips: list[Slip]

    def drill(self) -> Drill:
        result, shown = self.recipe.result, _written(self.value)
        asked = f"what is ${result.latex}$" if result.latex else "what does it come to"
        asked = f"what is the bound on ${result.latex}$" if self.recipe.is_bound else asked
        name = f"{result.latex} = " if result.latex and not self.recipe.is_bound else ""
        sign = "=" if _is_exact(self.value) else r"\approx"
        if sign == "=" and self.value.ndim == 0 and not is_round(float(self.value), 4):
            shown += rf" \approx {printed(as_node(rounded(float(self.value), 3)))}"
        working = f"$${name}{self._latex(put_in(self.recipe.tree, self.numbers))} {sign} {shown}{_unit(result)}$$"
        wrong = [(each, value_with(each.tree, self.numbers)) for each in self.slips]
        return self._drill(self._given(self.numbers), asked, working, result, self.value, wrong)

    def turned(self, choosing: Choosing, rng: Random) -> Drill | None:
        """The result is given, and one of the inputs is asked for."""
        recipe, tree = self.recipe, self.recipe.tree
        free = [
            each
            for each, own in recipe.inputs.items()
            if not own.quantity.arguments and choosing.is_free(each) and _is_found_once(each, (tree,))
        ]
        is_plain = (
            self.value.ndim == 0 and is_round(float(self.value)) and not tree.has(Op.MATRIX) and not recipe.is_bound
        )
        if not (free and is_plain and recipe.is_as_written and recipe.result.latex and recipe.inputs.keys() - free[:1]):
            return None
        symbol, total = rng.choice(free), as_node(rounded(float(self.value)))
        value, own = value_with(symbol, self.numbers), recipe.inputs[symbol]
        others = {each: found for each, found in self.numbers.items() if each != symbol}
        # It must matter: a factor of 0 beside it would let any value do.
        nudged = (
            value_with(tree, {**others, symbol: as_node(rounded(1.1 * float(value)))}) if value is not None else None
        )
        if value is None or value <= 0 or nudged is None or are_close(nudged, self.value, 1e-9):
            return None
        given = [f"${recipe.result.latex} = {printed(total)}{_unit(recipe.result)}$", *self._given(others)]
        is_squared = any(node.op is Op.POWER and symbol in node.walk() for node in tree.walk())
        equation = f"{printed(total)} = {self._latex(put_in(tree, others))}"
        working = f"$${equation}$$\n\n$${own.latex} = {_written(value)}{_unit(own)}$$"

        def solution(slip: Slip) -> np.ndarray | None:
            forms = solved_forms(slip.tree, total) if _is_found_once(symbol, (slip.tree,)) else ()
            return next((value_with(_plain(each), others) for part, each in forms if part == symbol), None)

        asked = f"what is {'the positive ' * is_squared}${own.latex}$"
        return self._drill(given, asked, working, own, value, [(each, solution(each)) for each in self.slips])

    def _drill(
        self,
        given: list[str],
        asked: str,
        working: str,
        result: Input,
        value: np.ndarray,
        wrong: list[tuple[Slip, np.ndarray | None]],
    ) -> Drill:
        key, nodes = _key(value, result), self.recipe.tree.walk()
        notes = ["Logarithms are natural."] * any(each.text == "log" and not each.args[1:] for each in nodes)
        notes += ["Give three significant figures, or an exact form."] * (
            not all(map(is_round, value.ravel().tolist()))
        )
        listed = " and ".join(filter(None, (", ".join(given[:-1]), given[-1])))
        prompt = f"{self.recipe.question}\n\nWith {listed}, {asked}{_in_unit(result)}? {' '.join(notes)}".strip()

        def graded(text: str) -> Grade:
            # Where the problem has no units, whichever the learner has in mind will do.
            quantity = None if result.unit else _QUANTITY.fullmatch(text.strip())
            text = quantity[1] if quantity and not grade(key, text) else text
            found = replace(grade(key, text), values={}, sides=None, hint=None)
            if found.outcome is not Mark.WRONG:
                return found
            typed = _value_of(found.read_as)
            if _is_near(typed, value):
                return replace(found, outcome=Mark.RIGHT, reason="")
            slips = (slip for slip, own in wrong if own is not None and _is_near(typed, own))
            hint = next(map(self._worded, slips), None)
            if not hint and typed is not None and not is_round(value.max(), 2) and _is_rounding(typed, value):
                return replace(found, outcome=Mark.NEAR, reason="give more digits")
            return replace(found, reason="", hint=hint)

        return Drill(prompt, working, _written(value), graded)

    def _given(self, numbers: Numbers) -> list[str]:
        inputs = self.recipe.inputs
        if all(len(own.latex) == 1 and not own.unit for own in inputs.values()):
            numbers = dict(sorted(numbers.items(), key=lambda each: inputs[each[0]].latex))
        return [
            f"${inputs[symbol].latex} = {printed(value)}{_unit(inputs[symbol]) * (value.op is not Op.UNIT)}$"
            for symbol, value in numbers.items()
        ]

    def _lettered(self, node: Node) -> Node:
        """In the card's own LaTeX, which a number's text prints as it is."""
        if own := self.recipe.inputs.get(node):
            return Node(Op.NUMBER, text=own.latex if "^" not in own.latex else f"{{{own.latex}}}")
        args = tuple(map(self._lettered, node.args))
        if node.op is Op.FUNCTION and node.text == "exp":
            return Node(Op.POWER, (Node(Op.SYMBOL, text="e"), *args))
        if node.op is Op.FUNCTION and node.text == "gamma":
            return Node(Op.PRODUCT, (Node(Op.SYMBOL, text="Γ"), Node(Op.BRACKET, args, "()")))
        if node.op is Op.DOT and args[:1] == (EITHER,):
            return Node(Op.EITHER_SIGN, (args[1] if len(args) == 2 else node.with_args(*args[1:]),), "±")
        return node.with_args(*args)

    def _latex(self, tree: Node) -> str:
        return printed(self._lettered(tree).bare)

    def _worded(self, slip: Slip) -> str:
        lost = slip.lost
        if slip.kind == "factor" and slip.old.op in PRODUCTS and len(lost) == 1:
            return f"That is what you get without the ${self._latex(lost[0])}$."
        said = described(slip)
        for symbol, own in self.recipe.inputs.items():
            said = said.replace(symbol.text, f"{{{own.latex}}}")
        return f"That is what you get with {said}."


def _value_of(latex: str) -> np.ndarray | None:
    with suppress(LatexError):
        parts = [worked_out(each) for each in read_given(latex, Reading()).parts]
        if all(each is not None for each in parts) and len({np.shape(each) for each in parts if each is not None}) == 1:
            return np.array(parts) if parts[1:] else parts[0]
    return None


def _is_near(typed: np.ndarray | None, value: np.ndarray) -> bool:
    """Where the answer is no round number, the steps to it may have been rounded too."""
    is_short = all(map(is_round, value.ravel().tolist()))
    return typed is not None and are_close(typed, value, 1e-9 if is_short else _ROUNDING)


def _is_rounding(typed: np.ndarray, value: np.ndarray) -> bool:
    return typed.size == value.size == 1 and math.isclose(typed.item(), rounded(value.item(), 2))


def _is_exact(value: np.ndarray) -> bool:
    return all(map(exact, value.ravel().tolist()))


def _written(value: np.ndarray, digits: int = 3) -> str:
    def entry(each: float) -> Node:
        return exact(each) or as_node(rounded(each, digits))

    if value.ndim == 2:
        return printed(Node(Op.MATRIX, tuple(Node(Op.LIST, tuple(map(entry, row))) for row in value.tolist())))
    return r" \text{ or } ".join(dict.fromkeys(printed(entry(each)) for each in value.ravel().tolist()))


def _unit(own: Input) -> str:
    is_plain = "(" not in own.unit and not own.unit.startswith("1/")
    unit = own.unit if is_plain else written(factors_of(own.unit.removeprefix("1")))
    unit = r"\,".join(unit.replace("*", " ").replace("ohm", "Ω").split())
    return rf"\,\mathrm{{{unit}}}" if unit else ""


def _in_unit(own: Input) -> str:
    return f", in ${_unit(own)[2:]}$" if own.unit else ""


def _key(value: np.ndarray, result: Input) -> Key:
    forms: Mapping[str, None] = dict.fromkeys(_written(value, digits) + _unit(result) for digits in (12, 3))
    return read_key(list(forms), Key())
