"""Read what follows a `∼` as one of the distributions in `distributions.toml`."""

import tomllib
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from studycli.latex.readings import Ambiguity, Reading, ambiguity
from studycli.latex.symbols import unstyled
from studycli.latex.tree import Node, Op, make, number
from studycli.maths.context import Bound, Declaration, Trait
from studycli.maths.names import ref_of
from studycli.maths.subjects.building import formula, put_in, symbol
from studycli.maths.terms import Symbol, TermOp

# A name that no note can hold.
_VALUE = symbol("value ")
POSITIVE, WHOLE = Declaration(low=Bound(0, True)), Declaration(traits=frozenset([Trait.INTEGER]))
_PARAMETERS = {
    "real": Declaration(),
    "positive": POSITIVE,
    "above 1": Declaration(low=Bound(1, True)),
    "above 4": Declaration(low=Bound(4, True)),
    "chance": Declaration(low=Bound(0, True), high=Bound(1, True)),
    "count": POSITIVE.over(WHOLE),
}


@dataclass(frozen=True, eq=False)
class _Family:
    conventions: list[dict[str, Any]]
    choice: Ambiguity


@cache
def _families() -> dict[tuple[str, int], _Family]:
    """By a name and the number of parameters."""
    found: dict[tuple[str, int], _Family] = {}
    for title, (first, *others) in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        said = (
            f"the {title} distribution given by {each['said']}".replace("given by counting", "counting")
            for each in others
        )
        choice = ambiguity(*said, likely=any(each.get("common") for each in others))
        family = _Family([first, *(first | {"letters": "", "cue": ""} | each for each in others)], choice)
        found |= {(name.lower(), len(first["parameters"])): family for name in first["names"].split()}
    return found


@dataclass(frozen=True)
class Distribution:
    family: _Family
    parameters: tuple[Node, ...]

    def convention(self, cues: Container[str], reading: Reading) -> Mapping[str, Any]:
        last, every = self.parameters[-1], self.family.conventions
        mark = (
            "²"
            if last.op is Op.POWER and last.args[1] == number(2)
            else (ref.name[0] if (ref := ref_of(last)) else " ")
        )
        picked = [each for each in every if each.get("cue") in cues]
        picked = picked if len(picked) == 1 else [each for each in every if mark in each.get("letters", "")]
        return picked[0] if picked else every[self.family.choice.others != () and reading.other(self.family.choice)]

    @property
    def is_discrete(self) -> bool:
        return "mass" in self.family.conventions[0]

    def _with(self, latex: str, value: Node = _VALUE) -> Node:
        own = put_in(
            formula(latex), {symbol("x"): _VALUE, **dict(zip(map(symbol, "abc"), self.parameters, strict=False))}
        )
        return put_in(own, {_VALUE: value})

    def density(self, convention: Mapping[str, Any], value: Node) -> Node:
        """Or its mass. The formula is given as it is within the range."""
        return self._with(convention.get("mass") or convention["density"], value)

    def operator(self, convention: Mapping[str, Any]) -> Node:
        parts = (*convention["range"], convention.get("centre", "0"), convention.get("spread", "1"))
        kind = "discrete" if self.is_discrete else "continuous"
        return make(TermOp.DISTRIBUTION, _VALUE, *map(self._with, parts), self.density(convention, _VALUE), text=kind)

    def declarations(self) -> Iterator[tuple[Symbol, Declaration]]:
        for written, kind in zip(self.parameters, self.family.conventions[0]["parameters"], strict=True):
            if ref := ref_of(written.args[0] if written.op is Op.POWER and not ref_of(written) else written):
                yield ref.key, _PARAMETERS[kind]

    @property
    def of_values(self) -> Declaration:
        """What a letter may be that stands for one of its values."""
        low, high = (Bound(int(each), True) if each.isdigit() else None for each in self.family.conventions[0]["range"])
        return WHOLE if self.is_discrete else Declaration(low=low, high=high)


def stated_law(variable: Node, density: Node, low: Node, high: Node) -> Node:
    """What stands for the distribution with a density that the text gives."""
    return make(TermOp.DISTRIBUTION, low, high, put_in(density, {variable: _VALUE}))


_STATED = _Family(
    [{"parameters": ["real", "real", "real"], "range": ["a", "b"], "centre": "a", "density": "c"}], ambiguity()
)


def distribution_of(node: Node) -> Distribution | None:
    if node.op is TermOp.DISTRIBUTION:
        return Distribution(_STATED, node.args)
    *name, last = node.args if node.op is Op.PRODUCT else (node,)
    parameters = last.args if last.op is Op.BRACKET and not last.text[1:-1].strip(",;") else ()
    if not name:  # As in `t_ν` and `χ²_k`.
        scripted = last.args[0] if last.op is Op.POWER else last
        name, parameters = [last], scripted.args[1:] if scripted.op is Op.SUBSCRIPT else ()
    written = (
        each for part in name for each in part.walk() if not each.args and (name != [last] or each not in parameters)
    )
    spelt = "".join(unstyled(each.text) for each in written).lower()
    family = _families().get((spelt, len(parameters)))
    return Distribution(family, parameters) if family else None
