"""Atoms to a tree, by precedence: lists, relations, sums, products, factors side by side, scripts.

The parser knows no symbol's meaning: `f(x)` and `a(b + c)` are both products until names are resolved.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import count

from studycli.latex import connectives, notation, prefix_operators
from studycli.latex.atoms import (
    Atom,
    AtomKind,
    Row,
    base_span,
    solid,
    span_of,
    spelling,
    split,
    unreadable,
    without_scripts,
)
from studycli.latex.chains import is_relation
from studycli.latex.compounds import COMPOUNDS
from studycli.latex.notation import RATIO
from studycli.latex.readings import Reading, ambiguity
from studycli.latex.symbols import unstyled
from studycli.latex.tokens import MAX_NESTING, LatexError, LatexPastLimit, too_deep
from studycli.latex.tree import EMPTY, NOWHERE, Node, Op, has_free, make, number, product, sum_of, whole_number
from studycli.source import Span

SLASH = ambiguity("`a/bc` read as (a/b)c")
MIXED_NUMBER = ambiguity("a number before a fraction read as a factor", likely=False)
DECIMAL_COMMA = ambiguity("the comma read as a decimal point", likely=False)
THOUSANDS_DOT = ambiguity("a dot read as parting the thousands", likely=False)
BINARY = ambiguity("its numbers read in base 2", likely=False)
COLON_LABEL = ambiguity("what stands before the colon read as a label", likely=False)
COLON_TIME = ambiguity("the colon read as parting hours from minutes", likely=False)
TRANSPOSE_T = ambiguity("the superscript t read as a transpose", likely=False)
FIRST_TERM = ambiguity("the sum or limit applied to its first term only")
LATER_TERMS = ambiguity("the sum or limit applied to the later terms too", likely=False)
FIRST_FACTOR = ambiguity("the product applied to its first factor only", likely=False)
NEXT_PRODUCT = ambiguity("each product applied only up to the next")
BAR_REACH = ambiguity("the evaluation bar applied to all that comes before it")

MAX_DIGITS = 4000
# `a/b/c` makes a tree deeper with no bracket to count, and all that works on a tree recurses.
MAX_DEPTH = 2 * MAX_NESTING
# The reach of a sum or a derivative is found by reading ahead and going back, which compounds as they nest.
MAX_FACTORS = 10_000
_PRODUCTS = {"·": Op.DOT, "*": Op.DOT, "•": Op.DOT, "×": Op.CROSS, "⊙": Op.HADAMARD, "⊗": Op.KRONECKER}
_PRODUCTS |= {"∘": Op.COMPOSE, "/": Op.DIVIDE, "÷": Op.DIVIDE, RATIO: Op.DIVIDE, "mod": Op.MODULO, "%": Op.MODULO}
_MARKS = {"!": Op.FACTORIAL} | dict.fromkeys("′*⋆", Op.PRIME) | dict.fromkeys("%°", Op.UNIT)
_LABEL_SIGNS = "•*∞"


def parse(row: Row, reading: Reading | None = None) -> Node:
    """Read one side of a statement, or a condition. Raises `LatexError` unless every atom is understood."""
    return parse_with(Parser(row, reading or Reading()))


def parse_with(parser: "Parser") -> Node:
    with suppress(RecursionError):
        if not (tree := parser.whole()).is_deeper_than(MAX_DEPTH):
            return tree
    raise LatexPastLimit(f"its operations nest deeper than the limit of {MAX_DEPTH}", parser.around)


class Parser:
    # Whether operations on sets and propositions are parsed. If not, a sign for one cannot be read.
    reads_sets = True

    def __init__(self, row: Row, reading: Reading, outer: "Parser | None" = None) -> None:
        self.atoms, self.position, self.reading = list(solid(row)), 0, reading
        self.depth: int = outer.depth + 1 if outer else 0
        self.around: Span = span_of(row) if row else outer.around if outer else NOWHERE
        self.factors_read: Iterator[int] = outer.factors_read if outer else count(1)
        # How many integrals are waiting for their differential.
        self.open_integrals = 0

    def peek(self, ahead: int = 0) -> Atom | None:
        index = self.position + ahead
        return self.atoms[index] if index < len(self.atoms) else None

    def at(self, signs: str) -> bool:
        return self.position < len(self.atoms) and self.atoms[self.position].is_sign(signs)

    def take(self) -> Atom:
        atom = self.peek()
        if atom is None:
            raise LatexError("something is missing here", self.around)
        self.position += 1
        return atom

    def operator(self) -> Atom:
        return without_scripts(self.take())

    def inner(self, row: Row | None) -> Node:
        if row and len(row) == 1 and row[0].kind in (AtomKind.NUMBER, AtomKind.LETTER) and not row[0].has_scripts:
            return self._primary(row[0])  # Most scripts and arguments are one symbol.
        return EMPTY if row is None else type(self)(row, self.reading, self).whole()

    def whole(self) -> Node:
        entries = [self.relation()]
        while self.at(","):
            self.operator()
            if self.peek():
                entries.append(self.relation())
        if atom := self.peek():
            raise unreadable(atom)
        return entries[0] if len(entries) == 1 else make(Op.LIST, *entries)

    def relation(self) -> Node:
        return connectives.proposition(self) if self.reads_sets else self.comparison()

    def comparison(self) -> Node:
        side = connectives.set_expression if self.reads_sets else Parser.expression
        sides, signs = [side(self)], ""
        while (atom := self.peek()) and is_relation(atom):
            signs += self.operator().text[0]
            sides.append(side(self))
        return make(Op.RELATION, *sides, text=signs) if signs else sides[0]

    def expression(self) -> Node:
        terms = [self.signed(self.term)]
        while self.at("+-±∓"):
            terms.append(self.signed(self.term))
        if len(terms) > 1 and terms[-1].op is Op.EVALUATED:
            *limits, last = terms[-1].args
            if self.reading.other(BAR_REACH):
                return make(Op.EVALUATED, *limits, make(Op.ADD, *terms[:-1], last), span=terms[-1].span)
        return sum_of(terms)

    def signed(self, operand: Callable[[], Node]) -> Node:
        signs: list[Atom] = []
        while self.at("+-±∓") and len(signs) < 3:
            signs.append(self.operator())
        node = operand()
        for sign in reversed(signs):
            if sign.text == "-":
                node = make(Op.NEGATE, node, span=sign.span)
            elif sign.text != "+":
                node = make(Op.EITHER_SIGN, node, text=sign.text, span=sign.span)
        return node

    def body(self, variables: list[Node]) -> Node:
        """What a sum or limit applies to: one term, and later terms as far as they use its variable."""
        terms, ends = [self.signed(self.term)], [self.position]
        operators_ahead = False
        while self.at("+-") and not operators_ahead:
            # A later sum or limit takes care of its own reach.
            operators_ahead = prefix_operators.opens_scope(self.atoms[self.position :])
            if not operators_ahead:
                terms.append(self.signed(self.term))
                ends.append(self.position)
        used = [index for index, term in enumerate(terms) if any(has_free(term, v) for v in variables)]
        reach = max(used, default=0) + 1
        if reach > 1 and self.reading.other(FIRST_TERM):
            reach = 1
        elif reach < len(terms) and self.reading.other(LATER_TERMS):
            reach = len(terms)
        self.position = ends[reach - 1]
        return sum_of(terms[:reach])

    def multiplicand(self, variables: list[Node]) -> Node:
        """What a big product applies to. Unlike for a sum, it matters whether that ends at a dot."""
        rest = self.atoms[self.position :]
        following = next((place for place, atom in enumerate(rest) if place and atom.is_sign("∏")), 0)
        # A product does not reach over another that has the same index.
        is_same_index = following and any(spelling(rest[following].sub)[:1] == each.text for each in variables)
        if (
            following
            and not rest[following - 1].is_sign("∏+-·")
            and (is_same_index or self.reading.other(NEXT_PRODUCT))
        ):
            self.position += following
            return self.inner(tuple(rest[:following]))
        has_dot = any(atom.is_sign("·") for atom in rest)
        is_bracketed = len(rest) > 1 and rest[0].kind is AtomKind.FENCE
        if (has_dot or is_bracketed) and self.reading.other(FIRST_FACTOR):
            return self.factor() if is_bracketed else self.signed(self.factors)
        return self.body(variables)

    def term(self, takes_bar: bool = True) -> Node:
        node, previous = self.factors(), None
        while atom := self.peek():
            if atom.is_sign("|") and atom.sub and takes_bar:
                node, previous = prefix_operators.evaluated(self, node, self.take()), None
                if self.starts_factor():
                    node = make(Op.PRODUCT, node, self.factors())
                continue
            op = _PRODUCTS.get(atom.text) if atom.kind in (AtomKind.SIGN, AtomKind.WORD) else None
            if op is None:
                break
            self.operator()
            if prefix_operators.at_differential(self):
                break
            right = self.signed(self.factors)
            if atom.text == RATIO and self.reading.other(COLON_LABEL):
                node = right
            elif atom.text == RATIO and len(right.text) == 2 and self.reading.other(COLON_TIME):
                node = make(Op.ADD, make(Op.DOT, node, number(60)), right)
            elif op is Op.DIVIDE:
                node = self._quotient(node, right)
            elif op is previous and op is not Op.MODULO:
                node = make(op, *node.args, right, text=node.text)
            else:
                node = make(op, node, right, text="*" * atom.is_sign("*"))
            previous = op
        return node

    def _quotient(self, above: Node, below: Node) -> Node:
        if derivative := prefix_operators.slashed_derivative(above, below):
            return derivative
        if below.op is Op.PRODUCT and self.reading.other(SLASH):
            return make(Op.PRODUCT, make(Op.DIVIDE, above, below.args[0]), *below.args[1:])
        return make(Op.DIVIDE, above, below)

    def starts_factor(self) -> bool:
        atom = self.peek()
        if atom is None or prefix_operators.at_differential(self):
            return False
        if atom.kind is AtomKind.SIGN:
            return atom.is_sign(prefix_operators.PREFIX_SIGNS + notation.DOTS + "∞∂")
        return atom.text != "mod"

    def factors(self) -> Node:
        factors = [self.factor()]
        while self.starts_factor():
            if self.atoms[self.position].kind is AtomKind.UNIT:
                unit = self.take()
                factors = [make(Op.MEASURE, product(factors), text=unit.text, span=unit.span)]
                continue
            following = self.factor()
            if following.op is Op.NUMBER and factors[-1].op in (Op.NUMBER, Op.SYMBOL):
                raise LatexError("a number follows with no operator before it", following.span)
            if len(factors) == 1 and _is_mixed(factors[0], following) and not self.reading.other(MIXED_NUMBER):
                factors = [make(Op.BRACKET, make(Op.ADD, factors[0], following), text="()")]
            else:
                factors.append(following)
        return product(factors)

    def factor(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep(self.around)
        if next(self.factors_read) > MAX_FACTORS:
            raise LatexPastLimit(f"reading it takes more than the limit of {MAX_FACTORS:,} factors", self.around)
        if self.at(notation.CURRENCIES):
            self.operator()
        if self.reads_sets and self.at("#"):
            return make(Op.BARS, span=self.operator().span).with_args(self.factor())
        node = self.prefixed() or self._with_scripts(self.take())
        while self.at("!%°′") and not self._at_remainder():
            sign = self.take()
            node = self.scripted(_marked(node, sign), sign)
        self.depth -= 1
        return node

    def prefixed(self) -> Node | None:
        return prefix_operators.prefixed(self)

    def _at_remainder(self) -> bool:
        """Whether it is the `%` of `7 % 3`, as programmers write `mod`."""
        following = self.peek(1)
        return self.at("%") and following is not None and following.kind in (AtomKind.NUMBER, AtomKind.FENCE)

    def _with_scripts(self, atom: Atom) -> Node:
        if atom.kind is AtomKind.FENCE and atom.sub:
            if atom.text == "‖‖":
                norm = make(Op.NORM, self.inner(atom.parts[0]), text=spelling(atom.sub), span=atom.span)
                return self.scripted(norm, replace(atom, sub=None))
            is_assignment = any(part.is_sign("=") for part in atom.sub)
            if atom.text in ("|", "[]", "()") and (atom.sup or is_assignment) and prefix_operators.is_bar(atom):
                return prefix_operators.evaluated(self, self.inner(atom.parts[0]), atom)
        node = self._primary(atom)
        return self.scripted(node, atom) if atom.has_scripts else node

    def scripted(self, node: Node, atom: Atom) -> Node:
        if atom.sub is not None:
            node = make(Op.SUBSCRIPT, node, *self._indices(atom.sub), span=atom.span)
        script = solid(atom.sup or ())
        while script and script[0].is_sign("′*⋆"):
            node, script = _marked(node, script[0]), script[1:]
        if not script:
            return node
        written = spelling(script)
        if written in ("∘", "°") or (written == "o" and node.op is Op.NUMBER):
            return make(Op.UNIT, node, text="°", span=atom.span)
        if self._transposes(node, written.removeprefix("-")):
            node = make(Op.TRANSPOSE, node, text="T" * (written[-1] == "T" and not script[-1].style), span=atom.span)
            one = make(Op.NEGATE, Node(Op.NUMBER, text="1"))
            return make(Op.POWER, node, one) if written.startswith("-") else node
        if written in ("+", "-", "†", "⊥", "∁") or (
            script[0].kind in (AtomKind.TEXT, AtomKind.WORD) and len(script) == 1
        ):
            return make(Op.PRIME, node, text=written, span=atom.span)
        return make(Op.POWER, node, self.inner(script), span=atom.span)

    def _transposes(self, base: Node, written: str) -> bool:
        if base.op is Op.NUMBER or base == Node(Op.SYMBOL, text="e"):
            return written == "⊤"
        if written == "t":
            return bool(self.reading.other(TRANSPOSE_T))
        if written == "T" and base.bare.op is Op.ADD and any(term.op is Op.NUMBER for term in base.bare.args):
            return False
        return unstyled(written) in notation.TRANSPOSES

    def _indices(self, script: Row) -> list[Node]:
        indices = []
        for part in split(solid(script), AtomKind.SIGN, ","):
            marks = [atom for atom in part if atom.kind is AtomKind.SIGN]
            is_plain = all(
                atom.kind in (AtomKind.LETTER, AtomKind.NUMBER) or atom.is_sign(_LABEL_SIGNS) for atom in part
            )
            if spelling(part) == ":":
                indices.append(EMPTY)
            elif part and (
                len(marks) == len(part) or all(atom.kind in (AtomKind.WORD, AtomKind.TEXT) for atom in part)
            ):
                indices.append(Node(Op.SYMBOL, text=spelling(part), span=span_of(part)))
            elif is_plain and (marks or any(atom.kind is AtomKind.NUMBER for atom in part[1:])):
                indices += [index for atom in part for index in self._indices((atom,))]
            else:
                indices.append(self.inner(part))
        return indices

    def _primary(self, atom: Atom) -> Node:
        if atom.kind is AtomKind.NUMBER:
            return Node(Op.NUMBER, text=self._digits(atom.text), span=base_span(atom))
        if atom.kind in (AtomKind.LETTER, AtomKind.WORD, AtomKind.TEXT) or atom.is_sign("∂"):
            return Node(Op.SYMBOL, text=atom.text.strip() or " ", span=base_span(atom))
        if atom.is_sign("∅") and self.reads_sets:
            return Node(Op.SYMBOL, text=atom.text, span=base_span(atom))
        if atom.kind is AtomKind.UNIT:
            return make(Op.MEASURE, number(1), text=atom.text, span=atom.span)
        if atom.is_sign(notation.DOTS + "∞"):
            return Node(Op.INFINITY if atom.text == "∞" else Op.DOTS, span=atom.span)
        if atom.kind in COMPOUNDS:
            return COMPOUNDS[atom.kind](self, atom)
        raise unreadable(atom)

    def _digits(self, text: str) -> str:
        if len(text) > MAX_DIGITS:
            raise LatexPastLimit(f"a number has more than the limit of {MAX_DIGITS:,} digits", self.around)
        if re.fullmatch(r"[01]+\.[01]{3,}|[01]{4,}", text) and self.reading.other(BINARY):
            whole, _, fraction = text.partition(".")
            return format(Decimal(int(whole + fraction, 2)) / 2 ** len(fraction), "f")
        if text.isdigit():
            return text
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) and self.reading.other(THOUSANDS_DOT):
            return text.replace(".", "")
        if re.fullmatch(r"[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?", text):
            is_decimal = re.fullmatch(r"\d+,\d+", text) and self.reading.other(DECIMAL_COMMA)
            return text.replace(",", ".") if is_decimal else re.sub("[, ]", "", text)
        if text.count(".") + text.count(",") > 1:
            raise LatexError(f"cannot tell what number `{text}` is", self.around)
        return text.replace(",", ".").replace(" ", "")


def _marked(node: Node, sign: Atom) -> Node:
    """A mark after an operand. Primes run together, and so do the signs of a double factorial."""
    op, mark = _MARKS[sign.text], sign.text.replace("⋆", "*")
    if node.op is op and mark in "!′":
        return make(op, *node.args, text=node.text + mark, span=sign.span)
    return make(op, node, text=mark, span=sign.span)


def _is_mixed(whole: Node, part: Node) -> bool:
    if whole.op is not Op.NUMBER or not whole.text.isdigit() or part.op is not Op.DIVIDE:
        return False
    above, below = map(whole_number, part.args)
    return above is not None and below is not None and 0 < above < below
