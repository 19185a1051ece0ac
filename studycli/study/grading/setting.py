"""What the `given` and `solve` comments around a card make equal."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from studycli.check.givens.stage import Stage
from studycli.latex.tree import Node, Op, make
from studycli.maths.context import Context
from studycli.maths.equivalence import NO_MEANING, SAME, Comparison, Likeness, shown_apart, values_of
from studycli.maths.names import reference, references
from studycli.maths.setting.cases import Case, cases
from studycli.maths.setting.formula import Formula
from studycli.maths.setting.givens import FAMILY, Defined, Solved, key_of
from studycli.maths.setting.instances import Setting
from studycli.maths.spelling import Spelling

_PIECEWISE = ("min", "max", "floor", "ceil", "sgn")


@dataclass
class CardSetting:
    # Reading a file's comments is slow, and a right answer seldom needs them.
    stage: Callable[[], Stage]
    offset: int

    def compare(self, expected: Node, given: Node) -> Comparison | None:
        """None if the setting has nothing to say.

        Any solution is moved off its optimum, where a Lagrangian would equal its objective.
        """
        case = self._deciding_case(make(Op.RELATION, expected, given, text="="), self._setting.displaced)
        if case and not case.truths[0]:
            # A family has all its members in one array, and may share its letter with a single point.
            symbols = {(name.replace(FAMILY, "_1…"), at): value for (name, at), value in case.values.items()}
            values = {index: str(value) for index, value in case.indices.items()} | values_of(symbols)
            return Comparison(Likeness.DIFFERENT, "", values, shown_apart(*case.sides))
        # With `N = 2` as the example, 2N is N².
        is_example = any(name in self._examples for tree in (expected, given) for name in _operands(tree))
        # A few instances may all fall on one side of a kink.
        is_doubtful = _kinks(expected) != _kinks(given) or expected.has(Op.CASES) or given.has(Op.CASES)
        return SAME if case and not (is_example or is_doubtful) else None

    def bears_out(self, expected: Node, given: Node) -> bool:
        """Whether an expression has the expected value there, or a relation is true there, if only at the optimum."""
        claim = given if given.op is Op.RELATION else make(Op.RELATION, expected, given, text="=")
        case = self._deciding_case(claim, self._setting)
        return bool(case and case.truths[0])

    def is_solved_for(self, tree: Node) -> bool:
        providers = self._setting.providers
        return any(isinstance(providers.get(key_of(ref)), Solved) for ref in references(tree))

    def _deciding_case(self, claim: Node, setting: Setting) -> Case | None:
        """The first in which it fails, or else the last in which it holds. None if it cannot be evaluated."""
        held = None
        with suppress(*NO_MEANING):
            for case in cases(Formula([self._spelling.fonts(claim)], self._context), setting) if setting.givens else ():
                if case.truths[0]:
                    held = case
                elif case.truths[0] is not None:
                    return case
            return held
        return None

    @cached_property
    def _setting(self) -> Setting:
        stage = self.stage()
        return Setting([]) if stage.is_broken(self.offset) else stage.setting(self.offset)

    @cached_property
    def _context(self) -> Context:
        return self.stage().context(self.offset)

    @cached_property
    def _spelling(self) -> Spelling:
        """An answer may bring in symbols of the setting that its card does not show."""
        own = [tree for mention in self.stage().neighbours(self.offset) for tree in mention.trees if tree]
        hidden = [given.rule.body for given in self._setting.givens if isinstance(given, Defined)]
        visible = [rule.body for found in self._context.definitions.values() for rule in found]
        return Spelling([*own, *hidden, *visible])

    @cached_property
    def _examples(self) -> set[str]:
        rules = (given.rule for given in self._setting.givens if isinstance(given, Defined))
        return {rule.target.name for rule in rules if not references(rule.body)}


def _kinks(tree: Node) -> Counter[str]:
    kinked = (node for node in tree.walk() if node.op in (Op.BARS, Op.ROOT) or node.text in _PIECEWISE)
    return Counter(node.text for node in kinked)


def _operands(node: Node) -> list[str]:
    """The names that are computed with, unlike those that only say how far a sum runs."""
    if found := reference(node):
        return [found.name]
    args = node.args[-1:] if node.op in (Op.SUM, Op.BIG_PRODUCT) else node.args
    return [name for arg in args for name in _operands(arg)]
