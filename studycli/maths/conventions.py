"""Names that notes use without defining them. A note's own definition always wins."""

import math
from functools import cache

from studycli.latex.layout import lay_out
from studycli.latex.parser import parse
from studycli.latex.statements import Statement, statements
from studycli.maths.context import Definition, definition

ORIGIN = "convention"
_DEFINITIONS = r"""
    \mathrm{B}(a, b) = \frac{\Gamma(a) \Gamma(b)}{\Gamma(a + b)} \\
    C(n, k) = \binom{n}{k} \\
    \sigma(x) = \frac{1}{1 + e^{-x}} \\
    \mathrm{sigmoid}(x) = \frac{1}{1 + e^{-x}} \\
    \mathrm{logit}(p) = \ln \frac{p}{1 - p} \\
    \mathrm{softplus}(x) = \ln(1 + e^x) \\
    \mathrm{ReLU}(x) = \max(0, x) \\
    \Phi(x) = \frac{1 + \operatorname{erf}(x / \sqrt{2})}{2} \\
    \delta_{ij} = \begin{cases} 1 & i = j \\ 0 & \text{otherwise} \end{cases} \\
    \mathbf{i} = (1, 0, 0) \\ \mathbf{j} = (0, 1, 0) \\ \mathbf{k} = (0, 0, 1)
"""
CONSTANTS = {"π": math.pi, "e": math.e}
# Letters that name a standard function when they are applied to one argument.
SPECIAL_FUNCTIONS = {"Γ": "gamma", "ψ": "digamma", "ζ": "zeta"}
# Letters that are functions more often than factors.
FUNCTION_LETTERS = frozenset("fghFGHEPφψΦΓ𝔼ℙ𝒩ℒℓ")
GROWTH_ORDERS = frozenset("Oo𝒪ΘΩ")
# Letters that often stand for whole numbers with nothing to say so.
COUNTING_LETTERS = frozenset("jklmnN")
# Letters for the size of a matrix, the likeliest first.
DIMENSION_LETTERS = "ndpDkmN"
# Where a prime or an evaluation bar does not name its variable, the first of these that is there.
VARIABLE_LETTERS = "xtuθyzs"
# Letters that may stay fixed under a differential with nothing to say so.
PARAMETER_LETTERS = frozenset("abcgkmnCRαβλμω")
# Letters that may be functions of these others with nothing to say so, as in implicit differentiation.
IMPLICIT_FUNCTIONS = dict.fromkeys("yz", ("x", "t"))
IMAGINARY_LETTERS = ("i", "j")
# Marks that make a function its derivative, with the order.
DERIVATIVE_MARKS = {"′": 1, "\u0307": 1, "\u0308": 2}
# Families that add up to 1 by custom.
WEIGHT_LETTERS = frozenset("pqwyαπλθ")
CONSTANT_NAMES = frozenset(("C", "const", "constant"))
# Letters for matrices that are symmetric by custom.
SYMMETRIC_LETTERS = frozenset("ΣΛ")


@cache
def conventional() -> dict[str, list[Definition]]:
    chains = [piece for piece in statements(lay_out(_DEFINITIONS)) if isinstance(piece, Statement)]
    found = (definition(parse(chain.sides[0]), parse(chain.sides[1]), ORIGIN) for chain in chains)
    return {entry.target.name: [entry] for entry in found if entry}
