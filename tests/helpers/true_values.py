"""The true value of a library formula at given numbers, vectors, matrices, sets and functions.

It shares no arithmetic with the matcher, which gives arbitrary values to sums, bars and cases. What it cannot work out
raises an error.
"""

import math
import operator
import unicodedata
from functools import reduce

import numpy as np
from scipy.integrate import quad

from studycli.latex.tree import Op
from studycli.maths.matching.quantities import CALL, CONSTANT_KEYS, FAMILY, MEASURED, RUNNING

# `±` gives both values, the lower sign first.
CONSTANTS = dict(zip(CONSTANT_KEYS, (math.pi, math.e, np.array([-1, 1])), strict=True))
FUNCTIONS = {
    **{name: getattr(math, name) for name in ("sin", "cos", "sinh", "cosh", "tanh", "gamma", "log")},
    "exp": np.exp,
    "ln": math.log,
    "arsinh": math.asinh,
    "max": max,
    "det": np.linalg.det,
    f"{Op.BRACKET} ∩": operator.and_,
    f"{Op.BRACKET} ∪": operator.or_,
}
SIGNS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}


def letter(key):
    """A quantity's key as Python spells a keyword argument. A family such as `x_i` goes by its bare letter."""
    return unicodedata.normalize("NFKC", key.replace(FAMILY, ""))


def letters_in(node):
    """Those that need a value, in the order in which they are written."""
    if node.op is Op.FUNCTION and node.text == MEASURED:
        return letters_in(node.args[0])
    if node.op is Op.SYMBOL:
        return [] if node.text in CONSTANTS or node.text.startswith(RUNNING) else [letter(node.text)]
    return list(dict.fromkeys(each for arg in node.args for each in letters_in(arg)))


def times(left, right):
    return left @ right if np.ndim(left) and np.ndim(right) else left * right


class TrueValues:
    """A family is an array, whose members are numbered from 1, or a function of its indices."""

    def __init__(self, values):
        self.known = {**CONSTANTS, **{letter(key): value for key, value in values.items()}}

    def of(self, node):
        if rule := getattr(self, f"_{node.op}", None):
            return rule(node)
        return self._operation(node, *map(self.of, node.args))

    def _operation(self, node, *args):
        match node.op, args:
            case Op.NUMBER, ():
                return int(node.text) if node.text.isdigit() else float(node.text)
            case Op.INFINITY, ():
                return math.inf
            case Op.BRACKET, (inner,):
                return inner
            case Op.LIST, _:
                return args
            case Op.MATRIX, _:
                return np.array(args).squeeze()
            case Op.NEGATE, (inner,):
                return -inner
            case Op.ADD, _:
                return sum(args)
            case Op.CROSS, (left, right) if np.ndim(left):
                return np.cross(left, right)
            case Op.PRODUCT | Op.DOT | Op.CROSS, _:
                return reduce(times, args)
            case Op.DIVIDE, (top, bottom):
                return top / bottom
            case Op.POWER, (base, exponent):
                return np.linalg.matrix_power(base, exponent) if np.ndim(base) == 2 else base**exponent
            case Op.ROOT, (inner, *degree):
                return inner ** (1 / (degree[0] if degree else 2))
            case Op.TRANSPOSE, (inner,):
                return inner.T
            case Op.FACTORIAL, (inner,) if node.text == "!":
                return math.factorial(inner)
            case Op.BINOMIAL, (top, chosen):
                return math.comb(top, chosen)
            case Op.UNIT, (inner,):
                return inner * {"%": 0.01, "°": math.pi / 180}[node.text]
            case Op.BARS, (set() as members,):
                return len(members)
            case Op.BARS, (inner,):
                return np.linalg.det(inner) if np.ndim(inner) == 2 else np.linalg.norm(inner)
            case Op.NORM, (inner,):
                return np.linalg.norm(inner, {"": 2, "1": 1, "F": "fro", "p": self.known.get("p")}[node.text])
            case Op.RELATION, (left, right):
                return SIGNS[node.text](left, right)
        raise NotImplementedError(node)

    def _symbol(self, node):
        return self.known[letter(node.text)]

    def _function(self, node):
        if node.text == MEASURED:
            return self.of(node.args[0])
        args = list(map(self.of, node.args))
        if node.text != CALL:
            return FUNCTIONS[node.text](*args)
        called, *arguments = args
        if callable(called):
            return called(*arguments)
        assert min(arguments) >= 1, node
        return called[tuple(each - 1 for each in arguments)]

    def _cases(self, node):
        pairs = zip(node.args[::2], node.args[1::2], strict=True)
        return next(self.of(value) for value, when in pairs if when.op is Op.EMPTY or self.of(when))

    def _body(self, node):
        """That of a sum, a product or an integral, as a function of its variable."""
        return lambda value: TrueValues({**self.known, node.args[0].text: value}).of(node.args[-1])

    def _terms(self, node):
        """With no limits, it runs over all the members of the families in it."""
        if node.args[1].op is Op.EMPTY:
            (count,) = {len(self.known[each]) for each in letters_in(node) if np.ndim(self.known[each])}
            return map(self._body(node), range(1, count + 1))
        return map(self._body(node), range(self.of(node.args[1]), self.of(node.args[2]) + 1))

    def _sum(self, node):
        return sum(self._terms(node))

    def _big_product(self, node):
        return math.prod(self._terms(node))

    def _integral(self, node):
        return quad(self._body(node), self.of(node.args[1]), self.of(node.args[2]), epsabs=0, epsrel=1e-10)[0]
