"""The physical constants of `constants.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from studycli.latex.tree import Node, items
from studycli.maths.subjects.building import formula


class Constant(NamedTuple):
    # Its name in pint.
    name: str
    symbols: tuple[Node, ...]
    names: re.Pattern[str]
    varies: bool


@cache
def constants() -> list[Constant]:
    rows = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [
        Constant(name, items(formula(row["symbols"])), re.compile(row["names"]), row.get("varies", False))
        for name, row in rows.items()
    ]


def named_in(text: str) -> Constant | None:
    """Of two names, one within the other, it is the longer."""
    found = [(len(match[0]), each) for each in constants() if (match := each.names.search(text))]
    return max(found, key=lambda pair: pair[0])[1] if found else None
