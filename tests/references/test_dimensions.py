"""The units that an entry gives its letters can be read, and with them each of its forms fits."""

import re
from dataclasses import replace
from enum import Enum
from functools import cache
from math import prod

import pint
import pytest
from comparing import confirmations

from studycli.latex.tree import EMPTY, PRODUCTS, Op, whole_number
from studycli.maths.matching.pattern import AT_MOST, EQUATION
from studycli.maths.matching.quantities import CALL, MEASURED, RUNNING
from studycli.references.casting import Casting
from studycli.references.index import library_index
from studycli.references.library import LibraryEntry, articles

UNITS = pint.UnitRegistry()
dimension = cache(lambda unit: UNITS.parse_units(unit).dimensionality)
PURE, LENGTH, TIME = map(dimension, ("1", "m", "s"))
# That of a zero, of an unnamed constant, and of the dots in a sum.
ANY = None

# These have no dimension unless the entry has a line for them: constants, and the signs of a change.
PURE_SIGNS = {"π!", "e!", "i", "j", "±", "d", "δ", "Δ"}
OF_PURE_NUMBERS = {"exp", "sin", "cos", "tan", "arcsin", "arccos", "arctan"}
BY_LENGTH = {"div", "curl"}
# A whole number above this may be a measured one, as the 24 litres of a mole of gas are.
LARGEST_COEFFICIENT = 20
# The label of a form that is not in SI units says so.
OTHER_UNITS = re.compile(r"^- In [^:$]*(?<!SI) units\b[^:$]*:")
# A derivative with nothing after it to act on, as in a Hamiltonian that is written out.
BARE_OPERATOR = re.compile(r"\\frac\{(?:d|\\partial)(?:\^\d)?\}\{[^{}]*\} [+-]")


class Outcome(Enum):
    FITS, MISFITS, UNKNOWN = range(3)


class Misfit(Exception):
    pass


class Unknown(Exception):
    pass


def same(*dimensions):
    known = {each for each in dimensions if each is not ANY}
    if len(known) > 1:
        raise Misfit(" against ".join(map(str, known)))
    return next(iter(known), ANY)


def product(*dimensions):
    return ANY if any(each is ANY for each in dimensions) else prod(dimensions, start=PURE)


def raised(base, exponent):
    return ANY if base is ANY else base**exponent if base and exponent else PURE


def value_of(node):
    """That of an exponent, or None if it is not a fraction."""
    node = node.bare
    if node.op not in (Op.NEGATE, Op.DIVIDE):
        return whole_number(node)
    parts = list(map(value_of, node.args))
    return None if None in parts else -parts[0] if node.op is Op.NEGATE else parts[0] / parts[1]


def is_measured(node):
    """Whether it is a number that may have a unit, as `13.6`, `1240` and `10^{-7}` have. A percentage has none."""
    if node.op is Op.POWER:
        return whole_number(node.args[0]) == 10 and value_of(node.args[1]) is not None
    return node.op is Op.NUMBER and node.text != "100" and ("." in node.text or int(node.text) > LARGEST_COEFFICIENT)


class Analysis:
    """It works out the dimensions of one form. Raises `Misfit` or `Unknown`."""

    def __init__(self, entry, pattern):
        self.entry, self.pattern, self.casting = entry, pattern, Casting(entry, None, {})
        self.running = {}

    def of_letter(self, quantity):
        roles = self.casting.roles_of(quantity)
        if not roles and quantity.name in PURE_SIGNS:
            return PURE
        # `V` is not `V_m`, nor is the field `E`, which is bold, the electromotive force.
        exact = [each for each in roles if each.spellings[0].name == quantity.name] or roles
        alike = [each for each in exact if each.spellings[0].is_bold == quantity.is_bold] or exact
        found = {dimension(each.unit) for each in alike}
        if len(found) != 1:
            raise Unknown(quantity.key)
        return found.pop()

    def of_quantity(self, quantity):
        if quantity.key == "const":
            return ANY
        if quantity.base in BY_LENGTH and quantity.arguments:
            return self.of_quantity(quantity.arguments[0]) / LENGTH
        is_listed = not quantity.arguments and (quantity.name, quantity.order) in self.entry.by_own_spelling
        if not quantity.is_derivative or is_listed:
            return self.of_letter(quantity)
        by = list(map(self.of_letter, quantity.arguments)) or [LENGTH if self.is_gradient(quantity) else TIME]
        return self.of_letter(replace(quantity, order=0)) / raised(same(*by), quantity.order)

    def is_gradient(self, derivative):
        """Of a derivative that names no variable. Any other is written with a dot, and so is in time."""
        nodes = (node for side in self.pattern.parsed for node in side.walk() if node.text == "∇")
        return any(self.pattern.written.get(node.args[-1].bare) == derivative.name for node in nodes if node.args)

    def of(self, node):
        op, args = node.op, node.args
        if op is Op.SYMBOL:
            return self.of_symbol(node.text)
        if op is Op.NUMBER:
            return ANY if node.text == "0" else PURE
        if op in (Op.DOTS, Op.INFINITY, Op.EMPTY):
            return ANY
        if op in (Op.ADD, Op.NEGATE, Op.BRACKET, Op.BARS, Op.NORM, Op.UNIT):
            return same(*map(self.of, args))
        if op in (*PRODUCTS, Op.INNER):
            return product(*map(self.of, args))
        if op is Op.DIVIDE:
            return product(self.of(args[0]), raised(self.of(args[1]), -1))
        if op is Op.ROOT:
            return raised(self.of(args[0]), 1 / (whole_number(args[1]) if args[1:] else 2))
        if op is Op.POWER:
            return self.of_power(*args)
        if op is Op.SUM:
            return self.of(args[-1])
        if op is Op.FUNCTION:
            return self.of_function(node.text.strip(), args)
        raise Unknown(op)

    def of_symbol(self, key):
        if key in self.pattern.quantities:
            return self.of_quantity(self.pattern.quantities[key])
        if key.startswith(RUNNING) and key not in self.running:
            raise Unknown(key)
        return self.running.get(key, PURE)

    def of_power(self, base, exponent):
        same(self.of(exponent), PURE)
        own, value = self.of(base), value_of(exponent)
        if value is None and own != PURE:
            raise Unknown("a power that is a letter")
        return raised(own, value)

    def of_function(self, name, args):
        if name in OF_PURE_NUMBERS:
            return same(self.of(args[0]), PURE)
        if name in ("ln", "log"):
            return self.of_logarithm(args[0])
        if name == CALL:
            return self.of_call(*args)
        if name == "subscript":
            return self.of(args[0])
        if name == MEASURED:
            (running, *_, body), step = args[0].args, self.of(args[1])
            self.running[running.text] = step
            return product(self.of(body), step)
        if name.startswith("derivative") and (order := whole_number(args[1])):
            return product(self.of(args[2]), raised(LENGTH if args[0] == EMPTY else self.of(args[0]), -order))
        raise Unknown(name)

    def of_call(self, head, *arguments):
        quantity = self.pattern.quantities[head.text]
        if quantity.base in BY_LENGTH:
            return self.of(arguments[0]) / LENGTH
        if quantity.is_derivative:
            raise Unknown(quantity.key)
        return self.of(head)

    def of_logarithm(self, argument):
        """A lone letter stands for its value. Anything else is pure, or is set against a logarithm of its like."""
        own = self.of(argument)
        others = (each.args[0] for each in self.pattern.nodes if each.text in ("ln", "log") and each.args)
        if argument.bare.op is not Op.SYMBOL and [*map(self.of, others)].count(own) < 2:
            same(own, PURE)
        return PURE


def outcome_of(entry, form):
    """With the reason for it."""
    pattern = form.patterns[0]
    line = entry.article.text.split("\n")[form.line - entry.line - 1]
    if pattern.kind not in (EQUATION, AT_MOST) or OTHER_UNITS.match(line):
        return Outcome.UNKNOWN, "it is no equation in SI units"
    if BARE_OPERATOR.search(form.latex):
        return Outcome.UNKNOWN, "an operator"
    try:
        same(*map(Analysis(entry, pattern).of, pattern.sides))
    except Unknown as unknown:
        return Outcome.UNKNOWN, str(unknown)
    except Misfit as misfit:
        return Outcome.UNKNOWN if any(map(is_measured, pattern.nodes)) else Outcome.MISFITS, str(misfit)
    return Outcome.FITS, ""


def main_outcomes(entry):
    """The main form may be in several parts."""
    return {outcome_of(entry, form)[0] for form in entry.forms if form.line == entry.forms[0].line}


def with_units():
    titles = (each.title for each in articles().values() if any(line["unit"] for line in each.legend))
    return list(map(library_index().entry, titles))


def test_every_letter_has_a_unit_that_can_be_read():
    def is_read(unit):
        try:
            return bool(unit) and dimension(unit) is not None
        except pint.PintError:
            return False

    lines = [(entry.title, line) for entry in with_units() for line in entry.article.legend]
    assert lines
    assert not [(title, line[0]) for title, line in lines if not is_read(line["unit"])]


def test_no_form_has_dimensions_that_do_not_fit():
    outcomes = [(entry.title, form.latex, *outcome_of(entry, form)) for entry in with_units() for form in entry.forms]
    assert not [each for each in outcomes if Outcome.MISFITS in each]


def test_an_entry_records_dimensions_only_if_its_main_form_is_worked_out():
    recorded = {each.title for each in articles().values() if "dimensions" in confirmations(each)}
    assert recorded
    assert not recorded - {entry.title for entry in with_units() if main_outcomes(entry) == {Outcome.FITS}}


LETTERS = r"""
Letters:
- $E$: energy [J]
- $m$: mass [kg]
- $v$: speed [m/s]
- $x$: position [m]
- $t$: time [s]
- $F$: force [N]
- $n$: index [1]
"""


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"E = \frac{1}{2} m v^2", Outcome.FITS),
        (r"E = \frac{1}{2} m v", Outcome.MISFITS),
        (r"v = \sqrt{\frac{2E}{m}}", Outcome.FITS),
        (r"v = \sqrt{\frac{m}{2E}}", Outcome.MISFITS),
        (r"E = F x + F", Outcome.MISFITS),
        (r"E = F x e^{-t}", Outcome.MISFITS),
        (r"n = \ln \frac{x}{t}", Outcome.MISFITS),
        (r"F = m \ddot{x}", Outcome.FITS),
        (r"F = m \frac{dx}{dt}", Outcome.MISFITS),
        (r"F = -\nabla E", Outcome.FITS),
        (r"E = \int F \, dx", Outcome.FITS),
        (r"E = \int F \, dt", Outcome.MISFITS),
        (r"E = -\frac{13.6}{n^2}", Outcome.UNKNOWN),
        (r"E = m v^n", Outcome.UNKNOWN),
        (r"E = \operatorname{tr}(F)", Outcome.UNKNOWN),
    ],
)
def test_a_wrong_formula_is_noticed(latex, expected):
    article = replace(next(iter(articles().values())), text=f"\nQ: What holds?\nA: ${latex}$\n{LETTERS}")
    assert main_outcomes(LibraryEntry(article, {})) == {expected}
