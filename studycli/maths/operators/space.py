"""A small finite probability space, on which expectations are sums.

A hidden state is drawn first, and each variable then takes one of a few levels, with chances that depend on the state.
So any number of variables can depend on each other, and only those that a formula asks for are gone through.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from studycli.maths.context import Dependence
from studycli.maths.evaluator import Evaluator
from studycli.maths.numbers.arithmetic import Value
from studycli.maths.numbers.decimals import show

STATES = 3
_MAX_CELLS_SHOWN = 12


class Variable(NamedTuple):
    """`law` names its chances, which it may share with others. A named distribution has its own `masses`."""

    name: str
    law: str
    values: Sequence[Value]
    is_event: bool = False
    masses: Sequence[Value] = ()


class Space:
    def __init__(self, at: Evaluator) -> None:
        self.at, self.dependence = at, at.model.subject.dependence if at.model.subject else Dependence()
        self.has_samples = bool(at.model.subject and at.model.subject.has_samples)
        self.variables: dict[Hashable, Variable] = {}
        # The level of each variable in the outcome that is being looked at.
        self.levels: dict[Hashable, int] = {}
        # How many sums over outcomes are open. Outside them all, the point picks one outcome.
        self.depth = 0
        self.known: dict[Hashable, Value] = {}
        self._chances: dict[tuple[str, str], list[list[Value]]] = {}
        self._measures = {"": None}
        at.draws.tables["outcomes"] = self._table

    def level(self, key: Hashable) -> int:
        if key not in self.levels:
            own = self.variables[key]
            self.levels[key] = 0 if self.depth else int(self.at.draws.uniforms(own.name, 1)[0] * len(own.values))
        return self.levels[key]

    def outcomes(self, look: Callable[[], Value], measure: str) -> Iterator[tuple[Value, Value]]:
        """What `look` gives in each outcome, with its probability. It decides which variables there are."""
        outer, self.levels = self.levels, {}
        self.depth += 1
        self._measures[measure] = None
        try:
            while True:
                value = look()
                yield value, self._probability(self.levels, measure)
                while self.levels:
                    key, level = self.levels.popitem()
                    if level + 1 < len(self.variables[key].values):
                        self.levels[key] = level + 1
                        break
                else:
                    return
        finally:
            self.levels, self.depth = outer, self.depth - 1

    def _rows(self, law: str, measure: str, rows: int, count: int) -> list[list[Value]]:
        """Chances that add up to 1 in each row."""
        law = f"{law} {count}"
        if (law, measure) not in self._chances:
            drawn = self.at.draws.weights(f"{measure} {law}", rows * count).reshape(rows, count).tolist()
            squares = [[self.at.arithmetic.convert(each) ** 2 for each in row] for row in drawn]
            self._chances[law, measure] = [[each / sum(row) for each in row] for row in squares]
        return self._chances[law, measure]

    def _probability(self, levels: Mapping[Hashable, int], measure: str) -> Value:
        given = next((each for each in self.variables.values() if each.name == self.dependence.given), None)
        states = 1 if self.dependence.are_independent and not self.dependence.given else STATES
        self.at.budget.spend(self.at.step * (1 + len(levels) * states // 2))
        shares, named = list(self._rows("state", measure, 1, states)[0]), []
        for key, level in levels.items():
            own = self.variables[key]
            if own.masses:
                named.append(own.masses[level])
            elif own is given:
                shares = [share * (state == level) for state, share in enumerate(shares)]
            else:
                rows = self._rows(own.law, measure, states, len(own.values))
                shares = [share * row[level] for share, row in zip(shares, rows, strict=True)]
        return sum(shares) * math.prod(named)

    def _table(self) -> dict[str, str]:
        """The joint distribution, or each variable's own if they are independent or many."""
        self.at.budget.refill(10_000)
        keys = [key for key, each in self.variables.items() if not each.masses]
        cells = math.prod(len(self.variables[key].values) for key in keys)
        is_joint = cells <= _MAX_CELLS_SHOWN and not self.dependence.are_independent
        distinct = {self.variables[key].law: key for key in reversed(keys)}.values()
        table = {}
        for measure, group in product(self._measures, [keys] if is_joint else [[key] for key in distinct][::-1]):
            for levels in product(*(range(len(self.variables[key].values)) for key in group)) if group else ():
                outcome = dict(zip(group, levels, strict=True))
                said = ", ".join(_said(self.variables[key], level) for key, level in outcome.items())
                table[f"{measure or 'P'}({said})"] = show(self._probability(outcome, measure), 3)
        return dict(islice(table.items(), _MAX_CELLS_SHOWN))


def _said(variable: Variable, level: int) -> str:
    if variable.is_event:
        return variable.name if variable.values[level] else f"not {variable.name}"
    return f"{variable.name} = {show(variable.values[level], 3)}"
