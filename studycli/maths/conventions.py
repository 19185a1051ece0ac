"""What letters customarily stand for."""

import math

from studycli.maths.terms import Symbol

CONSTANTS = {"π": math.pi, "e": math.e}
# Letters that name a standard function when they are applied to one argument.
SPECIAL_FUNCTIONS = {"Γ": "gamma", "ψ": "digamma", "ζ": "zeta"}
# Letters that are functions more often than factors.
FUNCTION_LETTERS = frozenset("fghFGHEPφψΦΓ𝔼ℙ𝒩ℒℓ")
GROWTH_ORDERS = frozenset("Oo𝒪ΘΩ")
# Letters that often stand for whole numbers with nothing to say so.
COUNTING_LETTERS = frozenset("jklmnN")
COUNTING_SYMBOLS = frozenset(map(Symbol, COUNTING_LETTERS))
# Letters for the size of a matrix, the likeliest first.
DIMENSION_LETTERS = "ndpDkmN"
# Where a prime or an evaluation bar does not name its variable, the first of these that is there.
VARIABLE_LETTERS = "xtuθyzs"
# Letters that may stay fixed under a differential with nothing to say so.
PARAMETER_LETTERS = frozenset("abcgkmnCRαβλμω")
# Letters that may be functions of these others with nothing to say so, as in implicit differentiation.
IMPLICIT_FUNCTIONS = dict.fromkeys("yz", ("x", "t"))
# The name of a variable that is 1 or -1.
EITHER_SIGN = "±"
IMAGINARY_LETTERS = ("i", "j")
# Marks that make a function its derivative, with the order.
DERIVATIVE_MARKS = {"′": 1, "\u0307": 1, "\u0308": 2}
# Families that add up to 1 by custom.
WEIGHT_LETTERS = frozenset("pqwyαπλθ")
CONSTANT_NAMES = frozenset(("C", "const", "constant"))
# Letters for matrices that are symmetric by custom.
SYMMETRIC_LETTERS = frozenset("ΣΛ")
# The same, for orthogonal ones, and for diagonal or triangular ones.
ORTHOGONAL_LETTERS, DIAGONAL_LETTERS = frozenset("OPQRUV"), frozenset("DLRTUΛΣ")
COMPLEX_LETTERS = frozenset("zw")
# Letters that are seldom whole numbers with nothing to say so.
REAL_LETTERS = frozenset("xyztθ")
