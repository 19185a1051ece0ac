"""Identities of school and first-year maths, in the scalar LaTeX that other checkers read too."""

import re
from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import NamedTuple

# A left side, a right side, and the right side with a slip. Each <name> is a key of `_numbers`.
_KINDS = (
    (r"<a> \cdot <b> + <a>^2", "<ab+aa>", "<ab+aa> + 1"),
    (r"\frac{1}{<a>} + \frac{1}{<b>}", r"\frac{<a+b>}{<ab>}", r"\frac{2}{<a+b>}"),
    (r"\sqrt{<aa> \cdot 2}", r"<a>\sqrt{2}", r"2\sqrt{<a>}"),
    (r"\binom{<a>}{2}", r"\frac{<a> \cdot (<a> - 1)}{2}", r"\frac{<a> \cdot (<a> + 1)}{2}"),
    ("(x + <a>)^2", "x^2 + <2a>x + <aa>", "x^2 + <a>x + <aa>"),
    ("(x + <a>)(x + <b>)", "x^2 + <a+b>x + <ab>", "x^2 - <a+b>x + <ab>"),
    ("(<a>x - y)(<a>x + y)", "<aa>x^2 - y^2", "<aa>x^2 + y^2"),
    ("(x + <a>y)^3", "x^3 + <3a>x^2 y + <3aa>x y^2 + <aaa>y^3", "x^3 + <3a>x^2 y - <3aa>x y^2 + <aaa>y^3"),
    (r"\frac{x^2 - <aa>}{x - <a>}", "x + <a>", "x - <a>"),
    (r"\frac{1}{x} - \frac{1}{x + <a>}", r"\frac{<a>}{x^2 + <a>x}", r"\frac{<a>}{x^2 - <a>x}"),
    (r"\frac{<a>}{1 + e^{-x}}", r"\frac{<a>e^x}{1 + e^x}", r"\frac{<a>e^x}{1 - e^x}"),
    (r"e^{x + <a>} \cdot e^{y}", "e^{x + y + <a>}", "e^{x - y + <a>}"),
    (r"\ln(<ab>)", r"\ln(<a>) + \ln(<b>)", r"\ln(<a>) - \ln(<b>)"),
    (r"<a>\sin^2(x) + <a>\cos^2(x)", "<a>", "<2a>"),
    (r"<a>\sin(2x)", r"<2a>\sin(x)\cos(x)", r"<a>\sin(x)\cos(x)"),
    (r"<a>\cos(x + y)", r"<a>\cos(x)\cos(y) - <a>\sin(x)\sin(y)", r"<a>\cos(x)\cos(y) + <a>\sin(x)\sin(y)"),
    (r"\frac{d}{dx}(<a>x^3 + <b>x)", "<3a>x^2 + <b>", "<3a>x^3 + <b>"),
    (r"\frac{d}{dx}(x \sin(x) + <a>x)", r"\sin(x) + x\cos(x) + <a>", r"\sin(x) - x\cos(x) + <a>"),
    (r"\int_0^{<a>} 3x^2 \, dx", "<aaa>", "<3aa> + 1"),
    (r"\sum_{k=1}^{n} <2a>k", "<a>n^2 + <a>n", "<a>n^2 - <a>n"),
    (r"\lim_{x \to 0} \frac{<a>\sin(x)}{<b>x}", r"\frac{<a>}{<b>}", r"\frac{<b>}{<a>}"),
)
KINDS = len(_KINDS)


class Identity(NamedTuple):
    left: str
    right: str
    slip: str


def identities(seed: int) -> Iterator[Identity]:
    """Each kind in turn, without end. The numbers are drawn anew, so that no cache of results can answer."""
    rng = Random(seed)
    for kind in cycle(_KINDS):
        numbers = _numbers(*rng.sample(range(3, 400), 2))
        yield Identity(*(_filled(side, numbers) for side in kind))


def _numbers(a: int, b: int) -> dict[str, int]:
    multiples = {"a": a, "2a": 2 * a, "3a": 3 * a, "aa": a**2, "3aa": 3 * a**2, "aaa": a**3}
    return multiples | {"b": b, "a+b": a + b, "ab": a * b, "ab+aa": a * b + a**2}


def _filled(side: str, numbers: dict[str, int]) -> str:
    return re.sub("<(.+?)>", lambda name: str(numbers[name[1]]), side)
