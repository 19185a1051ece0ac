"""The first terms of a Taylor series, with dots or an order of growth after them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from studycli.latex.readings import Reading
from studycli.latex.tree import PRODUCTS, Node, Op, has_free, make, number, sum_of, whole_number
from studycli.maths.calls import growth_of, is_label
from studycli.maths.context import Context, Subject
from studycli.maths.conventions import COUNTING_LETTERS, VARIABLE_LETTERS
from studycli.maths.names import letters_in
from studycli.maths.numbers.calculus import MAX_ORDER
from studycli.maths.numbers.decimals import rounded_literals
from studycli.maths.subjects.building import symbol
from studycli.maths.terms import TermOp


@dataclass(frozen=True, eq=False)
class Series(Subject):
    """Each side is cut down to its Taylor polynomial."""

    variable: Node
    centre: Node
    degree: int
    # Whether it is sure to be meant as it is read.
    is_asserted: bool

    @property
    def is_determined(self) -> bool:
        return self.is_asserted

    @property
    def running(self) -> frozenset[str]:
        return frozenset([self.variable.text])

    def side(self, node: Node, reading: Reading) -> Node:
        body = sum_of([each for each in _terms(node) if not _is_rest(each)])
        return make(TermOp.TAYLOR, self.variable, self.centre, self.variable, body, text=str(self.degree))

    def described(self) -> Sequence[str]:
        return [f"terms up to degree {self.degree} in {self.variable.text}"]


def _terms(node: Node) -> tuple[Node, ...]:
    return node.args if node.op is Op.ADD else (node,)


def _unsigned(term: Node) -> Node:
    return term.args[0] if term.op in (Op.NEGATE, Op.EITHER_SIGN) else term


def _is_rest(term: Node) -> bool:
    return _unsigned(term).op is Op.DOTS or growth_of(_unsigned(term)) is not None


def _degree(node: Node, base: Node, variable: Node) -> int | None:
    """As a power of `base`, which is the variable less the centre. None if it is no such power."""
    if node.bare == base or not has_free(node, variable):
        return int(node.bare == base)
    own = [_degree(each, base, variable) for each in node.args]
    degrees = [each for each in own if each is not None]
    if len(degrees) < len(own) or not own:
        return None
    if node.op is Op.POWER:
        return degrees[0] * power if (power := whole_number(node.args[1]) or 0) > 0 else None
    is_product = node.op in (*PRODUCTS, Op.NEGATE) or node.bare is not node or (node.op is Op.DIVIDE and not degrees[1])
    return sum(degrees) if is_product else None


def _centres(tree: Node, variable: Node) -> list[tuple[Node, Node]]:
    """What may be raised to powers, each with the centre that it makes."""
    sums = (node.bare for node in tree.walk() if node.op is Op.BRACKET and node.bare.op is Op.ADD)
    shifted = (each for each in sums if len(each.args) == 2 and each.args[0] == variable)
    return [(variable, number(0)), *((each, make(Op.NEGATE, each.args[1])) for each in shifted)]


def of_link(sides: Sequence[Node], sign: str, context: Context) -> Series | None:
    *shown, last = terms = _terms(sides[1])
    has_rest = bool(shown) and _is_rest(last)
    is_polynomial = "series" in context.premises.cues and sign == "=" and "polynomial" in context.premises.cues
    is_polynomial &= sides[0].has(Op.FUNCTION, Op.ROOT, Op.DIVIDE, Op.POWER)
    if not has_rest:
        shown = list(terms)
    if (
        sign not in "=≈"
        or not (has_rest or sign == "≈" or is_polynomial)
        or any(each.has(Op.DOTS) for each in (sides[0], *shown))
    ):
        return None
    if rounded_literals(sides[1]) and not has_rest:
        return None
    growth = growth_of(_unsigned(last)) if has_rest else None
    letters = letters_in([growth or sides[1]]) & letters_in(sides[:1]) - COUNTING_LETTERS
    for name in sorted(letters, key=lambda each: (each not in VARIABLE_LETTERS, VARIABLE_LETTERS.find(each), each)):
        variable = symbol(name)
        for base, centre in _centres(sides[1], variable):
            own = [_degree(each, base, variable) for each in (*shown, *filter(None, [growth]))]
            degrees = [each for each in own if each is not None]
            is_little = bool(growth) and _unsigned(last).args[0].text == "o"
            rises = all(a < b + (is_little or a == b == 0) for a, b in pairwise(degrees))
            if len(degrees) == len(own) and rises and 0 < degrees[-1] <= MAX_ORDER:
                degree = degrees[-1] - bool(growth and not is_little)
                is_asserted = has_rest or "series" in context.premises.cues
                return Series(variable, centre, degree, is_asserted and not is_label(sides[0]))
    return None
