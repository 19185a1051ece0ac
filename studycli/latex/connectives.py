"""Parse what joins propositions and sets: connectives, quantifiers, unions and intersections."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from studycli.latex import notation
from studycli.latex.atoms import AtomKind
from studycli.latex.tokens import LatexError
from studycli.latex.tree import EMPTY, Node, Op, make

if TYPE_CHECKING:
    from studycli.latex.parser import Parser


def _joined(parser: "Parser", signs: str, operand: Callable[["Parser"], Node]) -> Node:
    """The signs are kept in their order. Which binds first is settled when they are given a meaning."""
    operands, between = [operand(parser)], ""
    while parser.at(signs):
        between += parser.operator().text
        operands.append(operand(parser))
    return make(Op.JOINED, *operands, text=between) if between else operands[0]


def proposition(parser: "Parser") -> Node:
    return _joined(parser, notation.LOGICAL, _literal)


def _literal(parser: "Parser") -> Node:
    if not parser.at("¬∀∃"):
        return parser.comparison()
    sign = parser.operator()
    if sign.text == "¬":
        return make(Op.NOT, _literal(parser), span=sign.span)
    variables = [parser.inner((parser.take(),))]
    while parser.at(",") and (following := parser.peek(1)) and following.text in ("y", "z"):
        parser.take()
        variables.append(parser.inner((parser.take(),)))
    members = parser.inner((parser.take(),)) if parser.at("∈") and parser.take() else EMPTY
    # After a stop or a colon it reaches to the end.
    body = proposition(parser) if parser.at(",.:") and parser.take() else _literal(parser)
    for variable in reversed(variables):
        body = make(Op.QUANTIFIED, variable, members, body, text=sign.text, span=sign.span)
    return body


def set_expression(parser: "Parser") -> Node:
    return _joined(parser, notation.SET_OPERATIONS, _set_operand)


def _set_operand(parser: "Parser") -> Node:
    if not parser.at("⋃⋂") and not (parser.at("∪∩") and parser.atoms[parser.position].sub):
        return parser.expression()
    sign = parser.take()
    below = parser.inner(sign.sub)
    index, *rest = below.args if below.op is Op.RELATION and below.text in ("=", "∈") else (below,)
    if index.op is not Op.SYMBOL or (sign.sup and sign.sup[0].kind is AtomKind.TEXT):
        raise LatexError(f"cannot tell what this `{sign.text}` runs over", sign.span)
    members = make(Op.LIST, *rest, parser.inner(sign.sup)) if below.text == "=" else rest[0] if rest else EMPTY
    text = "⋃" if sign.text in "⋃∪" else "⋂"
    return make(Op.QUANTIFIED, index, members, _set_operand(parser), text=text, span=sign.span)
