"""Sets and truth values as the sides of a link."""

import zlib
from collections.abc import Iterable
from typing import Any, Self

INCLUSIONS = "⊆⊇⊨"


class Coded(int):
    """A whole number that stands for a set or a truth value, so that it is tested and repaired as any side is."""

    meaning: Any
    shown: str

    def __new__(cls, meaning: Any) -> Self:
        shown = show_member(meaning)
        coded = super().__new__(cls, 1 + zlib.crc32(shown.encode()) % 2**30)
        coded.meaning, coded.shown = meaning, shown
        return coded


def show_member(member: Any) -> str:
    """Equal things are shown alike."""
    if isinstance(member, bool):
        return "true" if member else "false"
    if isinstance(member, frozenset):
        return _listed(sorted(map(show_member, member), key=lambda each: (len(each), each)), "{}") if member else "∅"
    if isinstance(member, tuple):
        return _listed(map(show_member, member), "()")
    return f"{member:.12g}" if isinstance(member, (int, float)) else str(member)


def _listed(shown: Iterable[str], brackets: str) -> str:
    return brackets[0] + ", ".join(shown) + brackets[1]


def includes(left: Coded, sign: str, right: Coded) -> bool:
    """Whether one set lies within the other, or one truth value follows from the other."""
    return bool(left.meaning >= right.meaning if sign == "⊇" else left.meaning <= right.meaning)
