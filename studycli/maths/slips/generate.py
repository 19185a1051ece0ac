"""Slips: the small edits by which a right formula becomes a wrong one, and the other way round."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from studycli.latex.printer import to_latex
from studycli.latex.tree import (
    ADDITIVE,
    BIG,
    BINDERS,
    EMPTY,
    NOWHERE,
    PRODUCTS,
    Node,
    Op,
    number,
    substitute,
    whole_number,
)
from studycli.maths.names import INDEX_LETTERS, name_nodes, ref_of
from studycli.maths.slips.coefficients import folded
from studycli.maths.slips.connectives import connective_slips, lost_conditions
from studycli.source import Span


@dataclass(slots=True)
class Slip:
    kind: str
    # The part that changes, what it becomes, and the whole tree afterwards.
    old: Node
    new: Node
    tree: Node
    everywhere: bool = False
    wording: str = ""
    place: Span = NOWHERE

    @property
    def lost(self) -> list[Node]:
        """The terms or factors of the old part that the new one lacks."""
        return [each for each in self.old.args if each not in (self.new, *self.new.args)]

    def describe(self) -> str:
        new = folded(self.new) if self.kind == "factor" else self.new
        change = self.wording or f"`{to_latex(new)}` in place of `{to_latex(self.old)}`"
        return change + " throughout" * self.everywhere


class Site(NamedTuple):
    """A node, where it stands, and the symbols that the rest of the claim offers."""

    node: Node
    parent: Node
    position: int
    symbols: Sequence[Node]
    indices: Sequence[Node]

    @property
    def is_script(self) -> bool:
        return self.position > 0 and self.parent.op in (Op.SUBSCRIPT, Op.POWER)

    @property
    def is_bound(self) -> bool:
        return self.parent.op in (*BIG, Op.INTEGRAL) and self.position in (1, 2)


# The new node, perhaps with words for the change and the part of the old node that it concerns.
Change = Node | tuple[Node, str, Node]
# So many of an operator's first arguments say what it is taken over, and do not slip.
_FIXED_ARGUMENTS = dict.fromkeys(BINDERS, 1) | {Op.DERIVATIVE: 2, Op.OPTIMUM: 2, Op.QUANTIFIED: 2}
_PARTNERS = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh", "min": "max", "max": "min"}
_PARTNERS |= {"tan": "cot", "sec": "csc", "floor": "ceil", "ceil": "floor", "arcsin": "arccos"}


def slips(tree: Node, neighbour: Node = EMPTY) -> Iterator[Slip]:
    """Every slip of a parsed tree, the commonest kinds first. `neighbour` lends its symbols."""
    nodes = tree.walk() + neighbour.walk()
    symbols = list(dict.fromkeys(name_nodes(tree, neighbour)))
    indices = list(dict.fromkeys([n for n in nodes if n.op is Op.SYMBOL and n.text in INDEX_LETTERS]))
    sites = _sites(Site(tree, EMPTY, 0, symbols, indices), ())
    repeated = []
    for kind, rule in _RULES.items():
        for path, site in sites:
            for edit in rule(site):
                new, wording, part = edit if isinstance(edit, tuple) else (edit, "", site.node)
                if new != site.node:
                    slip = Slip(kind, site.node, new, replaced(tree, path, new), wording=wording, place=part.span)
                    yield slip
                    repeated.append(slip)
    # A slip is often copied along with the part that it is in.
    counts = Counter(tree.walk())
    bound = {node.args[0] for node in counts if node.op in (*BINDERS, Op.DERIVATIVE)}
    for slip in {(slip.old, slip.new): slip for slip in repeated}.values():
        if counts[slip.old] > 1 and slip.old.op is not Op.NUMBER and slip.old not in bound:
            yield replace(slip, tree=substitute(tree, slip.old, slip.new), everywhere=True)


def replaced(tree: Node, path: Sequence[int], new: Node) -> Node:
    if not path:
        return new
    args = list(tree.args)
    args[path[0]] = replaced(args[path[0]], path[1:], new)
    return tree.with_args(*args)


def _sites(site: Site, path: tuple[int, ...]) -> list[tuple[tuple[int, ...], Site]]:
    """A site and all those below it, each with the path to it."""
    node = site.node
    if node.op in (Op.EMPTY, Op.DOTS):
        return []
    sites = [(path, site)]
    for index in range(_FIXED_ARGUMENTS.get(node.op, 0), len(node.args)):
        sites += _sites(Site(node.args[index], node, index, site.symbols, site.indices), (*path, index))
    return sites


def negated(node: Node) -> Node:
    return node.args[0] if node.op is Op.NEGATE else Node(Op.NEGATE, (node,), span=node.span)


def _without(node: Node, index: int) -> Node:
    rest = node.args[:index] + node.args[index + 1 :]
    return rest[0] if len(rest) == 1 else node.with_args(*rest)


def _is_term(site: Site) -> bool:
    """Whether the node is a whole term: of a sum, a side, a bracket, a numerator or an exponent."""
    node, parent = site.node, site.parent
    if node.op in (Op.ADD, Op.LIST, Op.RELATION) or site.is_bound or parent.op in (*PRODUCTS, Op.NEGATE):
        return False
    is_base = site.position == 0 and parent.op in (Op.POWER, Op.TRANSPOSE, Op.PRIME, Op.FACTORIAL, Op.UNIT)
    return not is_base and parent.op not in (Op.SUBSCRIPT, Op.DIVIDE, Op.BINOMIAL)


def _sign(site: Site) -> Iterator[Change]:
    node = site.node
    if node.op is Op.ADD:
        for index, term in enumerate(node.args):
            flipped = node.with_args(*node.args[:index], negated(term), *node.args[index + 1 :])
            yield flipped, f"the sign of `{to_latex(term.args[0] if term.op is Op.NEGATE else term)}` flipped", term
        yield node.with_args(*map(negated, node.args))
    elif _is_term(site) and site.parent.op is not Op.ADD:
        yield negated(node)


def _factor(site: Site) -> Iterator[Change]:
    node, two = site.node, number(2)
    if node.op in PRODUCTS:
        yield from (_without(node, index) for index in range(len(node.args)))
    if node.op is Op.DIVIDE:
        yield node.args[0]
        yield node.with_args(*reversed(node.args))
        yield Node(Op.DOT, node.args)
    if node.op is Op.NUMBER and not site.is_script and (value := whole_number(node)) is not None:
        yield from map(number, dict.fromkeys((value + 1, abs(value - 1), 2 * value)))
    elif (_is_term(site) or site.parent.op is Op.NEGATE) and node.op is not Op.NEGATE and not site.is_script:
        yield Node(Op.PRODUCT, (two, *(node.args if node.op is Op.PRODUCT else [node])))
        yield Node(Op.DIVIDE, (node, two))


def _moved_power(node: Node) -> Iterator[Node]:
    """`(Σ x)²` for `(Σ x²)`, and `E[X]²` for `E[X²]`, or the other way round."""
    outer = node.args[0] if node.op is Op.POWER else node
    if outer.op is Op.BRACKET and len(outer.args) == 1 and (outer.text == "[]" or outer.args[0].op is Op.SUM):
        path = (0, 4) if outer.args[0].op is Op.SUM else (0,)
        inner = outer.args[0].args[-1] if path[1:] else outer.args[0]
        if node is not outer:
            yield replaced(outer, path, node.with_args(inner, node.args[1]))
        elif inner.op is Op.POWER:
            yield inner.with_args(replaced(outer, path, inner.args[0]), inner.args[1])


def _exponent(site: Site) -> Iterator[Change]:
    node = site.node
    yield from _moved_power(node)
    if node.op is Op.POWER and not ref_of(node):
        base, exponent = node.args
        yield base
        yield from (node.with_args(base, shifted) for shifted in _shifted(exponent) if shifted != number(1))
        if exponent.op is Op.ADD:
            yield node.with_args(base, Node(Op.DIVIDE, (number(1), exponent)))
            yield node.with_args(base, exponent.with_args(*map(negated, exponent.args)))
    elif node.op is Op.ROOT:
        yield node.args[0]
    elif (ref_of(node) or node.op in (Op.BRACKET, Op.NORM, Op.BARS, Op.FUNCTION)) and not _is_decorated(site):
        yield Node(Op.POWER, (node, number(2)))


def _is_decorated(site: Site) -> bool:
    return site.parent.op in (Op.SUBSCRIPT, Op.POWER, Op.PRIME) or site.is_bound


def _shifted(node: Node) -> Iterator[Node]:
    """A node made greater by one, and less by one."""
    terms = node.args if node.op is Op.ADD else (node,)
    constant = whole_number(terms[-1])
    stem = terms if constant is None else terms[:-1]
    for value in ((constant or 0) + 1, (constant or 0) - 1):
        parts = (*stem, number(value)) if value or not stem else stem
        yield parts[0] if len(parts) == 1 else Node(Op.ADD, parts)


def _index(site: Site) -> Iterator[Change]:
    node = site.node
    if node.op is Op.SUBSCRIPT and len(node.args) == 2:
        base, index = node.args
        others = [*site.indices, *_shifted(index)] if index.op is not Op.PRODUCT else []
        others += [index.with_args(*reversed(index.args))] if index.op is Op.PRODUCT else []
        yield from (node.with_args(base, other) for other in others)
    elif (node in site.indices and (site.parent.op is not Op.SUBSCRIPT or len(site.parent.args) > 2)) or (
        node == number(1) and not site.is_bound
    ):
        yield from site.indices
    if node in site.indices and site.parent.op is Op.DIVIDE:
        yield Node(Op.FACTORIAL, (node,), "!")
    if node.op is Op.FACTORIAL:
        yield node.args[0]
        yield from (node.with_args(shifted) for shifted in _shifted(node.args[0].bare))


def _bound(site: Site) -> Iterator[Change]:
    if site.is_bound and site.node.op is not Op.INFINITY:
        yield from _shifted(site.node)
        if site.position == 2:
            yield Node(Op.INFINITY)
    if site.node.op in (Op.INTEGRAL, Op.EVALUATED) and EMPTY not in site.node.args[1:3]:
        variable, lower, upper, body = site.node.args
        yield site.node.with_args(variable, upper, lower, body), "the limits swapped", site.node


def _transpose(site: Site) -> Iterator[Change]:
    node = site.node
    is_exposed = not _is_decorated(site) and site.parent.op is not Op.TRANSPOSE
    in_algebra = any(symbol.text.isupper() or not symbol.text.isascii() for symbol in site.symbols)
    if node.op is Op.TRANSPOSE or (node.op is Op.POWER and whole_number(node.args[1]) == -1):
        yield node.args[0]
    elif (ref_of(node) or node.op is Op.BRACKET) and is_exposed and (in_algebra or site.parent.op is Op.PRODUCT):
        yield Node(Op.TRANSPOSE, (node,))
        if in_algebra:
            yield Node(Op.POWER, (node, number(-1)))


def _bracket(site: Site) -> Iterator[Change]:
    """A term that has moved into or out of the bracket that ends the term before it."""
    node = site.node
    if node.op is not Op.ADD and not _is_term(site):
        return
    terms = node.args if node.op is Op.ADD else (node,)
    for index, term in enumerate(terms):
        for path, inner in _closing_brackets(term, ()):
            content = inner.args[0].args if inner.args[0].op is Op.ADD else inner.args
            if index + 1 < len(terms):
                moved = terms[index + 1]
                grown = replaced(term, path, inner.with_args(Node(Op.ADD, (*content, moved))))
                parts = (*terms[:index], grown, *terms[index + 2 :])
                yield (
                    (parts[0] if len(parts) == 1 else Node(Op.ADD, parts)),
                    f"`{signed(moved)}` inside the bracket",
                    moved,
                )
            if len(content) > 1 and path:
                shrunk = replaced(term, path, inner.with_args(_without(inner.args[0], len(content) - 1)))
                parts = (*terms[:index], shrunk, content[-1], *terms[index + 1 :])
                yield Node(Op.ADD, parts), f"`{signed(content[-1])}` outside the bracket", content[-1]


def signed(term: Node) -> str:
    return f"- {to_latex(term.args[0])}" if term.op is Op.NEGATE else f"+ {to_latex(term)}"


def _closing_brackets(node: Node, path: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Node]]:
    is_plain = node.op is Op.BRACKET and len(node.args) == 1
    if is_plain:
        yield path, node
    if is_plain or node.op in (*PRODUCTS, Op.NEGATE, *ADDITIVE, Op.ADD):
        yield from _closing_brackets(node.args[-1], (*path, len(node.args) - 1))


def _term(site: Site) -> Iterator[Change]:
    if site.node.op is Op.ADD:
        for index, term in enumerate(site.node.args):
            yield _without(site.node, index), f"`{signed(term)}` left out", term


def _order(site: Site) -> Iterator[Change]:
    node = site.node
    if node.op is Op.BINOMIAL or (node.op is Op.PRODUCT and len(node.args) < 6):
        for index in range(len(node.args) - 1):
            first, second = node.args[index : index + 2]
            if node.op is Op.BINOMIAL or Op.NUMBER not in (first.op, second.op):
                yield node.with_args(*node.args[:index], second, first, *node.args[index + 2 :])


def _symbol(site: Site) -> Iterator[Change]:
    node = site.node
    if node.op is Op.FUNCTION and len(node.args) == 1:
        yield node.args[0]
        if node.text in ("ln", "log") and ref_of(node.args[0]):
            yield node.with_args(Node(Op.ADD, (number(1), negated(node.args[0]))))
    if node.op in (Op.FUNCTION, Op.OPTIMUM) and node.text in _PARTNERS:
        yield replace(node, text=_PARTNERS[node.text])
    if ref_of(node) and site.parent.op not in (Op.SUBSCRIPT, Op.PRIME) and len(site.symbols) <= 12:
        yield from site.symbols
    if node.op is Op.PRIME and node.text.startswith("′"):
        yield replace(node, text=node.text + "′")
        yield replace(node, text=node.text[1:]) if len(node.text) > 1 else node.args[0]


_RULES: dict[str, Callable[[Site], Iterator[Change]]] = {
    "connective": lambda site: connective_slips(site.node, site.parent, site.symbols),
    "sign": _sign,
    "factor": _factor,
    "exponent": _exponent,
    "index": _index,
    "bound": _bound,
    "transpose": _transpose,
    "bracket": _bracket,
    "term": _term,
    "order": _order,
    "symbol": _symbol,
    "condition": lambda site: lost_conditions(site.node, site.parent, site.position, site.symbols),
}
