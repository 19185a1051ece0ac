"""The verdict on what is expected of a visible expression: its value, its being a kernel, or what it counts."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from studycli.check.claims import Finding, Verdict, unchecked
from studycli.check.givens import outcomes
from studycli.check.givens.doubts import misreading
from studycli.check.givens.expectations import Counts, Equals, IsKernel, Monomials
from studycli.check.givens.outcomes import Test, other_reading, outcome
from studycli.check.givens.problems import read_side
from studycli.check.givens.stage import Stage
from studycli.check.sides import Side
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op
from studycli.maths.context import Rank
from studycli.maths.errors import Clash, Undecided
from studycli.maths.names import is_bold, references, shown
from studycli.maths.setting.cases import in_instances
from studycli.maths.setting.evaluator import SettingEvaluator, relates
from studycli.maths.setting.formula import Formula
from studycli.maths.setting.givens import Defined, Sampled
from studycli.maths.setting.kernels import Degrees, TwoPoints, count_monomials, kernel_fault, monomial_fault
from studycli.maths.values.arithmetic import floats
from studycli.maths.values.rounding import show


@dataclass
class Subject:
    side: Side
    stage: Stage

    def __post_init__(self) -> None:
        offset = self.side.span.start
        self.setting, self.context = self.stage.setting(offset), self.stage.context(offset, self.side.mention)

    def judge(self, expected: Equals | IsKernel | Counts) -> Finding | None:
        """None if the expression is not of the kind that is expected, such as the O(d) beside a kernel."""
        if isinstance(error := self.side.tree, LatexError):
            return unchecked(error.message, error.span)
        if isinstance(expected, Equals):
            return self._equals(expected)
        return self._kernel(expected) if isinstance(expected, IsKernel) else self._counts(expected)

    def _equals(self, expected: Equals) -> Finding:
        what, wanted = "solution" if expected.is_solution else "value", expected.wanted

        def read(reading: Reading) -> Node:
            tree = read_side(self.side, reading).bare
            if tree.op is Op.OPTIMUM:
                tree = replace(tree, text="arg" * expected.is_solution + tree.text.removeprefix("arg"))
            return Node(Op.RELATION, (tree, wanted), "=", self.side.span)

        test = Test(read, self.setting, self.context)
        found = outcome(test, is_impatient=True)
        other = None if found.holds else other_reading(test, found)
        found = other if other and other.formula.reading.likely else found
        if found.holds and found.is_restatement:
            return unchecked("the comment only repeats the formula")
        if found.holds:
            return outcomes.verified(found, f"its {what} is `{to_latex(wanted)}`")
        if other:
            return outcomes.only_as_read(other)
        if found.formula.unknown:
            return outcomes.lacks_value(found.formula.unknown[0])
        if isinstance(found.error, Clash):
            return outcomes.misshapen(found, found.error)
        if reason := misreading(found, self.side.mention):
            return unchecked(f"it fails, but {reason}")
        if not found.failed:
            return unchecked(str(found.error or "it is too close to call"))
        return outcomes.refuted(found, f"its {what} is not `{to_latex(wanted)}`")

    def _tested(
        self,
        trees: list[Node],
        fault: Callable[[SettingEvaluator], str | None],
        claim: str,
        free: tuple[Node, ...] = (),
    ) -> Finding:
        """`free` are the symbols that need no value."""
        formula, count = Formula(trees, self.context), 0
        try:
            for found in in_instances(formula, self.setting, lambda at: (fault(at), at)):
                count += 1
                if found[0] is None:
                    continue
                names = {shown(ref.name) for tree in free for ref in references(tree)}
                if unknown := [name for name in formula.unknown if name not in names]:
                    return outcomes.lacks_value(unknown[0])
                values = {
                    k: v
                    for k, v in outcomes.values_at(found[1].point.symbols).items()
                    if k.partition("_")[0] not in names
                }
                return Finding(Verdict.REFUTED, f"it is not {claim}: {found[0]}", outcomes.assumptions(formula), values)
        except (Undecided, Clash) as error:
            return unchecked(str(error))
        return Finding(Verdict.VERIFIED, f"it is {claim}; {outcomes.tested(count)}", outcomes.assumptions(formula))

    def _points(self, tree: Node) -> tuple[Node, ...]:
        """The arguments of a function of two points that an expression uses, or else its two vectors."""
        given = (each.rule for each in self.setting.providers.values() if isinstance(each, Defined))
        names = dict.fromkeys(ref.name for ref in references(tree))
        for found in (*given, *(each for named in self.context.definitions.values() for each in named)):
            if found.parameters and len(found.parameters) == 2 and found.target.name in names:
                return found.parameters
        sampled = (each for each in self.setting.providers.values() if isinstance(each, Sampled))
        declared = {each.target.name for each in sampled if each.declared.rank is Rank.VECTOR and not each.is_function}
        vectors = tuple(Node(Op.SYMBOL, text=name) for name in names if name in declared or is_bold(name))
        return vectors if len(vectors) == 2 else ()

    def _kernel(self, expected: IsKernel) -> Finding | None:
        tree = self.side.read(Reading())
        own = self._points(tree)
        points = expected.points or own
        is_mentioned = {ref.name for ref in references(tree)} >= {ref.name for p in points for ref in references(p)}
        if not points or not (expected.side or is_mentioned or own):
            return None
        trees = [tree, Node(Op.RELATION, points, "=")]
        if (features := expected.features) is None:
            return self._tested(trees, lambda at: kernel_fault(TwoPoints(at)), "a kernel", points)
        claim = f"an inner product of the {_worded(features)}"
        return self._tested(
            [*trees, features.degree], lambda at: monomial_fault(TwoPoints(at), _degrees(features, at)), claim, points
        )

    def _counts(self, expected: Counts) -> Finding:
        def fault(at: SettingEvaluator) -> str | None:
            value, variables = at(at.trees[0]), floats(False).whole(at(at.trees[1]))
            count = count_monomials(_degrees(expected.monomials, at), variables)
            return None if relates(value, "=", count) else f"it is {show(value)} where there are {count:,}"

        trees = [self.side.read(Reading()), expected.variables, expected.monomials.degree]
        claim = f"the number of {_worded(expected.monomials)} in {to_latex(expected.variables)} variables"
        return self._tested(trees, fault, claim)


def _worded(monomials: Monomials) -> str:
    return f"monomials of degree {'at most ' * monomials.includes_lower}{to_latex(monomials.degree)}"


def _degrees(monomials: Monomials, at: SettingEvaluator) -> Degrees:
    """The degree is the last of the trees."""
    return Degrees(floats(False).whole(at(at.trees[-1])), monomials.includes_lower)
