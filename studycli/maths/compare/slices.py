"""Whether two statements in several letters have the same solutions: solve for one letter, with the others held."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import cycle

from studycli.latex.tree import BINDERS, Node, Op, make, substitute
from studycli.maths.compare.expressions import POSITIVE_LETTERS, SAME, Agreement, Comparer, Comparison
from studycli.maths.compare.solution_sets import RealLine
from studycli.maths.compare.statements import TRUTH, Joined, links_in
from studycli.maths.context import Bound, Context, Declaration
from studycli.maths.conventions import CONSTANTS
from studycli.maths.errors import NO_MEANING, Undecided, Undefined
from studycli.maths.names import letter, name_nodes, refs_in, shown
from studycli.maths.numbers.decimals import show
from studycli.maths.shapes.free_symbols import FreeSymbol
from studycli.maths.terms import TermOp

MAX_LETTERS = 6
# The values at which the other letters are held, in turn.
_HELD = (
    (1.3, 2.9, 0.7, 1.9, 3.7),
    (-1.7, -0.6, -2.3, -3.1, -1.1),
    (0.4, -2.7, 1.6, -0.9, 2.1),
    (-23.3, 41.9, -17.1, 29.3, -53.7),
    (67.1, 0.3, 13.7, 0.8, 31.3),
)
_SPEED = "v"


def context_of_relations(comparer: Comparer, *relations: Node) -> Context:
    """A law such as `E = mc²` may be solved by a positive root. A curve such as `s² = 7t` has both branches."""
    refs = [ref for tree in relations for ref in refs_in(tree) if ref.name not in CONSTANTS]
    names = {ref.key for ref in refs}
    is_curve = len(names) < 3 and all(letter(ref.name).islower() and letter(ref.name).isascii() for ref in refs)
    if is_curve or not any(node.op is Op.ROOT or _is_root(node) for tree in relations for node in tree.walk()):
        return comparer.context
    sizes = (ref for ref in refs if letter(ref.name) in (*POSITIVE_LETTERS, _SPEED) or letter(ref.name).isupper())
    positive = {ref.key: Declaration(low=Bound(0, strict=True)) for ref in sizes}
    return replace(comparer.context, declarations=positive | dict(comparer.context.declarations))


def _is_root(node: Node) -> bool:
    return node.op is Op.POWER and (node.args[1].bare.op is Op.DIVIDE or "." in node.args[1].bare.text)


def by_slices(comparer: Comparer, expected: Joined, given: Joined) -> Comparison | None:
    """None unless it can be settled. Where either has no value, nothing is held against the other."""
    with suppress(*NO_MEANING):
        statements = expected.spelled_out, given.spelled_out
        # A slice would miss the lone points that solve a system.
        if not comparer.is_quick and not any(map(_has_system, statements)):
            return _Slices(Comparer(context_of_relations(comparer, *statements)), *statements).compare()
    return None


def _has_system(statement: Node) -> bool:
    groups = (node for node in statement.walk() if node.op is Op.ALL)
    return any(sum(any(link.text == "=" for link in links_in(arg)) for arg in node.args) > 1 for node in groups)


class _Slices:
    def __init__(self, comparer: Comparer, expected: Node, given: Node) -> None:
        self.comparer, self.statements = comparer, (expected, given)
        sides = (side for each in self.statements for link in links_in(each) for side in link.args)
        every = make(Op.ADD, *(make(Op.BRACKET, side, text="()") for side in sides))
        if not every.args or every.has(*BINDERS, Op.DERIVATIVE):
            raise Undecided("it is not about plain numbers")
        trial = comparer.trial(every, every)
        terms = {name: trial.resolve(name) for name in name_nodes(every)}
        self.letters: dict[Node, FreeSymbol] = {
            name: trial.model.free_symbols.of(term) for name, term in terms.items() if term.op is TermOp.VARIABLE
        }
        is_plain = not (trial.has_arrays or trial.has_open_function or trial.is_complex or trial.conditions)
        is_free = not any(free.is_integer or free.declared.values for free in self.letters.values())
        if not (is_plain and is_free and 1 < len(self.letters) <= MAX_LETTERS):
            raise Undecided("it is not about a few real numbers")

    def compare(self) -> Comparison | None:
        seen, is_complete = set[bool](), True
        for unknown, held in self._slices():
            first, second = (_with_values(each, held) for each in self.statements)
            try:
                truths = RealLine(Comparer(self.comparer.context), [*links_in(first), *links_in(second)]).truths(
                    first, second
                )
            except NO_MEANING as error:
                is_complete &= isinstance(error, Undefined)
                continue
            for place, own, other in truths:
                if own is None or other is None or not self.letters[unknown].declared.admits(float(place)):
                    continue
                if own != other:
                    values = {_name(name): show(value) for name, value in (held | {unknown: place}).items()}
                    return Comparison(Agreement.DIFFERENT, "", dict(sorted(values.items())), (TRUTH[other], TRUTH[own]))
                seen.add(own)
        # A complex number may solve one and not the other.
        may_be_complex = any(each.has(Op.BARS) for each in self.statements) and "z" in map(_name, self.letters)
        return SAME if is_complete and len(seen) == 2 and not may_be_complex else None

    def _slices(self) -> Iterator[tuple[Node, dict[Node, float]]]:
        for values in _HELD:
            for unknown in self.letters:
                others = zip((name for name in self.letters if name != unknown), cycle(values))
                held = {name: value if self._admits(name, value) else -value for name, value in others}
                if all(self._admits(*pair) for pair in held.items()):
                    yield unknown, held

    def _admits(self, name: Node, value: float) -> bool:
        return self.letters[name].declared.admits(value)


def _name(node: Node) -> str:
    ref = refs_in(node)[0]
    return shown(ref.name, ref.indices)


def _with_values(statement: Node, held: dict[Node, float]) -> Node:
    for name, value in sorted(held.items(), key=lambda pair: -pair[0].size):
        digits = Node(Op.NUMBER, text=str(abs(value)))
        statement = substitute(statement, name, make(Op.NEGATE, digits) if value < 0 else digits)
    return statement
