"""Test a statement in a setting, under each reading that it may have, and put what came of it into words."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from studycli.check.claims import Finding, Verdict, unchecked
from studycli.check.findings import MAX_VALUES
from studycli.latex.notation import CONVERSES
from studycli.latex.readings import Reading, readings
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op, mentions
from studycli.maths.canonical import canonical
from studycli.maths.context import Context, head_name
from studycli.maths.errors import Clash, Undecided
from studycli.maths.names import shown
from studycli.maths.setting.cases import Case, cases
from studycli.maths.setting.formula import Formula
from studycli.maths.setting.givens import FAMILY, Sampled, Solved
from studycli.maths.setting.instances import Setting
from studycli.maths.setting.variables import free_variables
from studycli.maths.slips import negated, signed, slips
from studycli.maths.trials.tolerances import APART
from studycli.maths.values.arithmetic import Value
from studycli.maths.values.evaluate import Key
from studycli.maths.values.rounding import show
from studycli.source import Span

MAX_READINGS = 6
MAX_REPAIRS = 40


@dataclass(frozen=True)
class Test:
    read: Callable[[Reading], Node]
    setting: Setting
    context: Context
    premises: Sequence[Node] = ()
    alternatives: Sequence[Node] = ()

    def of(self, statement: Node) -> "Test":
        return replace(self, read=lambda _: statement)


@dataclass
class Outcome:
    formula: Formula
    statement: Node | None = None
    error: Exception | None = None
    # Among the cases that meet the premises and no alternative.
    held: list[Case] = field(default_factory=list)
    failed: list[Case] = field(default_factory=list)

    @property
    def holds(self) -> bool:
        return bool(self.held) and not self.failed and not self.error

    @property
    def resolved(self) -> Node:
        return self.formula.trees[-1]

    @property
    def is_restatement(self) -> bool:
        """Whether the sides are one formula once definitions are put in, so that nothing was tested."""
        is_named = self.statement is not None and any(map(head_name, self.statement.args))
        return is_named and len({canonical(side, _may_be_array) for side in self.resolved.args}) == 1

    @property
    def sides_vanish(self) -> bool:
        return all(case.sides and np.abs(case.sides[0]).max() < APART for case in self.held)

    @property
    def is_solved(self) -> bool:
        return any(isinstance(given, Solved) for given in self.formula.givens)

    def one_sided(self, setting: Setting) -> str | None:
        """A sampled symbol that stands on one side only, and that no problem was solved for."""
        solved = (given for given in self.formula.givens if isinstance(given, Solved))
        data = {key for given in solved for each in setting.before(given)[1].givens for key in each.keys}
        sampled = {key for given in self.formula.givens if isinstance(given, Sampled) for key in given.keys} - data
        left, right = (free_variables(side) & sampled for side in (self.resolved.args[0], self.resolved.args[-1]))
        return next((shown(key) for key in sorted(left ^ right) if not key.endswith(FAMILY)), None)


def _may_be_array(node: Node) -> bool:
    return node.op is not Op.NUMBER


def outcome(test: Test, reading: Reading | None = None, is_impatient: bool = False) -> Outcome:
    """Unless it `is_impatient`, it goes on past a failure to see whether the statement ever holds."""
    reading = reading or Reading()
    found = Outcome(Formula([], test.context, reading))
    try:
        found.statement = test.read(reading)
        found.formula = Formula([*test.premises, *test.alternatives, found.statement], test.context, reading)
        for case in cases(found.formula, test.setting):
            premises, (*alternatives, truth) = case.truths[: len(test.premises)], case.truths[len(test.premises) :]
            if all(premises) and not any(alternatives) and None not in case.truths:
                (found.held if truth else found.failed).append(case)
            if found.failed and (found.held or is_impatient):
                break
    except (Undecided, Clash, LatexError) as error:
        found.error = error
    return found


def other_reading(test: Test, usual: Outcome) -> Outcome | None:
    """One under which the statement holds."""
    for reading in readings(MAX_READINGS, likely_only=False):
        if not reading.picks:
            reading.asked |= usual.formula.reading.asked
        elif (found := outcome(test, reading, is_impatient=True)).holds:
            return found
    return None


def assumptions(formula: Formula) -> tuple[str, ...]:
    lines = sorted({given.line for given in formula.givens})
    setting = [f"the setting at line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"] if lines else []
    defined = (f"{shown(found.target.name)} as defined by {found.origin}" for found in formula.definitions)
    return tuple(dict.fromkeys((*setting, *defined, *formula.reading.notes)))


def tested(instances: int) -> str:
    return f"tested in {instances} instances" if instances > 1 else "computed"


def verified(found: Outcome, what: str = "") -> Finding:
    how = tested(len({case.instance for case in found.held}))
    indices = ", ".join(found.held[0].indices)
    how += " at the optimum" * found.is_solved + f", in {len(found.held)} cases of {indices}" * bool(indices)
    return Finding(Verdict.VERIFIED, f"{what}; {how}" if what else how, assumptions(found.formula))


def values_at(values: Mapping[Key, Value]) -> dict[str, str]:
    names = {name for name, _ in values}  # A family keeps its mark only beside a symbol of the same letter.
    named = {
        shown(name.replace(FAMILY, FAMILY * (name.removesuffix(FAMILY) in names)), indices): value
        for (name, indices), value in values.items()
    }
    return {name: show(value) for name, value in sorted(named.items())[:MAX_VALUES]}


def refuted(found: Outcome, reason: str, repair: tuple[str, Span] | None = None) -> Finding:
    case = found.failed[0]
    return Finding(
        Verdict.REFUTED,
        reason,
        assumptions(found.formula),
        {index: str(value) for index, value in case.indices.items()} | values_at(case.values),
        (show(case.sides[0]), show(case.sides[1])) if case.sides else None,
        repair and f"holds with {repair[0]}",
        guilty=repair and repair[1],
    )


def misshapen(found: Outcome, clash: Clash) -> Finding:
    """A clash in a definition is not this statement's fault, and one that broadcasting mends may be none."""
    reason = f"the shapes do not fit: {clash}"
    is_own = found.statement is not None and found.statement.span.holds(clash.place.start)
    if is_own and (clash.certain or clash.node.op is Op.RELATION):
        return Finding(Verdict.REFUTED, reason, assumptions(found.formula), guilty=clash.place)
    return unchecked(reason)


def lacks_value(name: str) -> Finding:
    return unchecked(f"`{name}` has no value in the setting")


def only_as_read(found: Outcome) -> Finding:
    return unchecked(f"it can only hold with {' and '.join(found.formula.reading.notes)}")


def _edits(statement: Node, kinds: Container[str] | None) -> Iterator[tuple[Node, str, Span]]:
    if converse := CONVERSES.get(statement.text):
        yield replace(statement, text=converse), f"`{converse}` in place of `{statement.text}`", statement.span
        return
    for side in (1, 0):
        tree, other = statement.args[side], statement.args[1 - side]
        for slip in islice((slip for slip in slips(tree, other) if kinds is None or slip.kind in kinds), MAX_REPAIRS):
            sides = (other, slip.tree) if side else (slip.tree, other)
            yield statement.with_args(*sides), slip.describe(), slip.place if slip.place.end else tree.span


def _lost_terms(statement: Node, setting: Setting) -> Iterator[tuple[Node, str, Span]]:
    """A variable of a problem, such as a bias, that the right side has left out."""
    left, right = statement.args
    solved = (given for given in setting.givens if isinstance(given, Solved))
    for variable in dict.fromkeys(variable for given in solved for variable in given.problem.args[0].args):
        if statement.text == "=" and not mentions(right, variable):
            for term in (variable, negated(variable)):
                yield statement.with_args(left, Node(Op.ADD, (right, term))), f"`{signed(term)}` added", right.span


def repair(test: Test, found: Outcome, kinds: Container[str] | None = None) -> tuple[str, Span] | None:
    """One edit that makes the statement hold, and where. Solving a problem for each edit would take too long."""
    if found.statement is None or len(found.statement.args) != 2:
        return None
    edits = chain(_edits(found.statement, kinds), () if kinds else _lost_terms(found.statement, test.setting))
    for edited, wording, place in islice(edits, 1 if found.resolved.has(Op.OPTIMUM) else None):
        mended = outcome(test.of(edited), is_impatient=True)
        if (
            mended.holds
            and not mended.is_restatement
            and set(mended.formula.unknown) <= set(found.formula.unknown)
            and edited.args[0] != edited.args[1]
        ):
            return wording, place
    return None
