"""Parse the atoms that have rows within them: brackets, fractions, roots, accents, matrices and cases."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from studycli.latex import notation
from studycli.latex.atoms import Atom, AtomKind, base_span, solid, span_of, split, unreadable, without_scripts
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node, Op, make

if TYPE_CHECKING:
    from studycli.latex.parser import Parser

_ROUNDINGS = {"⌊⌋": "floor", "⌈⌉": "ceil"}
# What can part the arguments of a function that the notes leave open, as in P(A | B).
_SEPARATORS = ",;|‖∣∩∪" + notation.RELATIONS
_SAME_SEPARATORS = str.maketrans("|∥", "∣‖")


def _group(parser: "Parser", atom: Atom) -> Node:
    node = parser.inner(atom.parts[0])
    if node.op is Op.ADD and not atom.remark and atom.style != "brace":
        raise LatexError("braces are invisible, so this script seems to apply to the last term", atom.span)
    return make(Op.BRACKET, node, text="()", span=atom.span) if node.op is Op.ADD else node


def _fraction(parser: "Parser", atom: Atom) -> Node:
    return make(Op.DIVIDE, *map(parser.inner, atom.parts), span=atom.span)


def _root(parser: "Parser", atom: Atom) -> Node:
    return make(Op.ROOT, *map(parser.inner, atom.parts), span=atom.span)


def _accent(parser: "Parser", atom: Atom) -> Node:
    node = parser.inner(atom.parts[0])
    if atom.text == "\u0338":
        return make(Op.BRACKET, node, text="()", span=atom.span)
    if node.op is Op.SYMBOL:
        return Node(Op.SYMBOL, text=node.text + atom.text, span=base_span(atom))
    if node.op is Op.SUBSCRIPT and node.args[0].op is Op.SYMBOL:
        return node.with_args(replace(node.args[0], text=node.args[0].text + atom.text), *node.args[1:])
    if atom.text == "\u0304" and parser.reads_sets:
        return make(Op.OVERLINE, node, span=base_span(atom))
    raise LatexError("an accent over more than one symbol has no fixed meaning", atom.span)


def _table(parser: "Parser", atom: Atom) -> Node:
    rows = [make(Op.LIST, *map(parser.inner, split(row, AtomKind.TAB))) for row in atom.parts]
    if len({len(row.args) for row in rows}) != 1:
        raise LatexError("the rows of this matrix differ in length", atom.span)
    return make(Op.MATRIX, *rows, span=atom.span)


def _cases(parser: "Parser", table: Atom) -> Node:
    args = []
    for row in table.parts:
        value, *rest = split(row, AtomKind.TAB)
        condition = solid(tuple(atom for cell in rest for atom in cell))
        words = " ".join(atom.text for atom in condition if atom.kind in (AtomKind.TEXT, AtomKind.WORD)).split()
        words = [word.strip(",.").lower() for word in words if word not in notation.FUNCTIONS]
        if not rest or set(words) - {"if", "for", "when", "and", "otherwise", "else", "elsewhere", ""}:
            raise LatexError("the condition of this case is in words", span_of(row))
        comma = Atom(AtomKind.SIGN, ",", table.span)
        maths = [
            comma if atom.text.strip() == "and" else atom
            for atom in condition
            if atom.text.strip(" ,.").lower() not in words or atom.text.strip() == "and"
        ]
        while maths and maths[-1].is_sign(".,;"):
            maths.pop()
        args += [parser.inner(value), parser.inner(tuple(maths) or None)]
    return make(Op.CASES, *args, span=table.span)


def _fence(parser: "Parser", atom: Atom) -> Node:
    content, span = solid(atom.parts[0]), base_span(atom)
    if len(content) == 1 and not content[0].has_scripts:
        if content[0].kind is AtomKind.STACK and atom.text == "()":
            return make(Op.BINOMIAL, *map(parser.inner, content[0].parts), span=span)
        if content[0].kind is AtomKind.TABLE and atom.text in ("()", "[]", "{"):
            return _cases(parser, content[0]) if atom.text == "{" else _table(parser, content[0])
        if content[0].kind is AtomKind.TABLE and atom.text == "||":
            return make(Op.BARS, _table(parser, content[0]), span=span)
    if atom.text in ("||", "‖‖"):
        return make(Op.BARS if atom.text == "||" else Op.NORM, parser.inner(content), span=span)
    if atom.text in _ROUNDINGS:
        return make(Op.FUNCTION, parser.inner(content), text=_ROUNDINGS[atom.text], span=span)
    if not content and atom.text == "{}" and parser.reads_sets:
        return Node(Op.SYMBOL, text="∅", span=span)
    # In `(x ∈ A ∧ x ∈ B)` the connective parts them first.
    is_logic = parser.reads_sets and any(part.is_sign(notation.LOGICAL + "∀∃") for part in content)
    marks = "|∣" if is_logic else _SEPARATORS
    separators = "".join(without_scripts(part).text for part in content if part.is_sign(marks) and not part.sub)
    if stray := next((part for part in content if part.is_sign(separators) and part.sub), None):
        raise unreadable(stray)
    parts = split(content, AtomKind.SIGN, separators) if separators else [content]
    entries = [parser.inner(part or (Atom(AtomKind.SIGN, "␣", atom.span),)) for part in parts]
    separators = separators.translate(_SAME_SEPARATORS)
    if atom.text == "⟨⟩" and separators == ",":
        return make(Op.INNER, *entries, span=span)
    return make(Op.BRACKET, *entries, text=atom.text[0] + separators + atom.text[1:], span=span)


COMPOUNDS: dict[AtomKind, Callable[["Parser", Atom], Node]] = {
    AtomKind.GROUP: _group,
    AtomKind.FENCE: _fence,
    AtomKind.FRACTION: _fraction,
    AtomKind.ROOT: _root,
    AtomKind.ACCENT: _accent,
}
