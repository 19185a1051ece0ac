"""Resolve brackets, and the runs of terms or factors that may have dots in them."""

import re
from collections.abc import Sequence
from fractions import Fraction

from studycli.latex.readings import ambiguity
from studycli.latex.tree import Node, Op, make
from studycli.maths.context import Trait
from studycli.maths.conventions import EITHER_SIGN
from studycli.maths.errors import Undecided
from studycli.maths.names import ref_of, refs_in
from studycli.maths.numbers.decimals import runs_on
from studycli.maths.resolve import calls, dots
from studycli.maths.resolve.resolver import Bindings, Resolver
from studycli.maths.terms import Symbol, SymbolKind, Term, TermOp, integer, matrix, same_operator

ROW_TUPLE = ambiguity("a tuple read as a row")
ANGLE_TUPLE = ambiguity("angle brackets read as a vector")
NOT_RECURRING = ambiguity("the digits before the dots not recurring", likely=False)
_RECURRING = re.compile(
    r"(?P<start>\d*\.(?P<lead>\d{0,4}?))(?:(?P<digit>\d)(?P=digit){2,}|(?P<group>\d{2,6}?)(?P=group)+)"
)
# The ⟨x⟩ of an average, which is a function like any other that the notes leave open.
AVERAGE = Symbol("⟨⟩", kind=SymbolKind.FUNCTION)


def bracket(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    first = node.args[0]
    if node.text in ("()", "[]") or (node.text == "{}" and not ref_of(first) and first.args):
        return resolver.resolve(first, bindings).at(node.span)
    if node.text == AVERAGE.name:
        return Term(TermOp.CALL, (resolver.resolve(first, bindings),), span=node.span, symbol=AVERAGE)
    if node.text[0] + node.text[-1] not in ("()", "[]", "⟨⟩") or node.text[1:-1].strip(","):
        raise Undecided("sets, intervals and events are not evaluated")
    entries = [resolver.resolve(entry, bindings) for entry in node.args]
    return matrix([entries] if resolver.reading.other(ROW_TUPLE) else zip(entries), "tuple", node.span)


def inner(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    if all(map(refs_in, node.args)) and not resolver.reading.other(ANGLE_TUPLE):
        return resolver.inside(node, bindings)
    return bracket(resolver, Node(Op.BRACKET, node.args, "(,)", node.span), bindings)


def series(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    terms = list(node.args)
    if node.op is not Op.ADD:
        parts = (_grouped(each.args) if _has_dots(each) and not runs_on(each) else (each,) for each in terms)
        terms = [part for own in parts for part in own]
    if any(term.op is Op.DOTS or (term.op is Op.NEGATE and term.args[0].op is Op.DOTS) for term in terms):
        terms, sure = dots.fill_in(Op.SUM if node.op is Op.ADD else Op.BIG_PRODUCT, terms)
        if not sure:
            resolver.guesses.append("the dots could stand for another pattern")
    return same_operator(node, *[resolver.resolve(term, bindings) for term in terms])


def juxtaposed(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    if not _has_dots(node):
        return calls.calls_and_factors(resolver, node, bindings)
    if len(node.args) == 2 and node.args[0].op is Op.NUMBER:
        return _running_on(resolver, node.args[0])
    return series(resolver, Node(Op.DOT, _grouped(node.args), span=node.span), bindings)


def _has_dots(node: Node) -> bool:
    return node.op is Op.PRODUCT and any(factor.op is Op.DOTS for factor in node.args)


def _grouped(factors: Sequence[Node]) -> tuple[Node, ...]:
    """Factors with each `f(x)` kept together, so that dots between them repeat whole calls."""
    groups: list[Node] = []
    for factor in factors:
        is_call = bool(groups) and ref_of(groups[-1]) and factor.op is Op.BRACKET and not factor.has(Op.ADD)
        groups.append(make(Op.PRODUCT, groups.pop(), factor) if is_call else factor)
    return tuple(groups)


def _running_on(resolver: Resolver, digits: Node) -> Term:
    """A decimal with dots after it. `0.333…` is a third, and `3.14159…` is as many digits as it shows."""
    found = _RECURRING.fullmatch(digits.text)
    if not found or resolver.reading.other(NOT_RECURRING):
        return same_operator(digits)
    period = found["digit"] or found["group"]
    value = Fraction(found["start"] + "0") + Fraction(int(period), (10 ** len(period) - 1) * 10 ** len(found["lead"]))
    return Term(Op.DIVIDE, (integer(value.numerator), integer(value.denominator)), span=digits.span)


def either_sign(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    """The upper signs go together, and so do the lower ones."""
    if not resolver.usage.has_either_sign:
        raise Undecided(f"`{node.text}` on one side alone gives it two values")
    signed = Term(Op.DOT, (resolver.variable(EITHER_SIGN), resolver.resolve(node.args[0], bindings)), span=node.span)
    return signed if node.text == EITHER_SIGN else Term(Op.NEGATE, (signed,), span=node.span)


def overline(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    if not any(Trait.COMPLEX in resolver.context.declared(ref).traits for ref in refs_in(node)):
        raise Undecided("an accent over more than one symbol has no fixed meaning")
    return Term(Op.FUNCTION, (resolver.resolve(node.args[0], bindings),), "conj", node.span)
