"""How a claim uses its names, from a look over all of it before any part is given a meaning."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from studycli.latex.tree import BIG, EMPTY, Node, Op, number
from studycli.maths.calls import unwrap
from studycli.maths.context import Context, Rank
from studycli.maths.conventions import VARIABLE_LETTERS
from studycli.maths.names import Ref, is_bold, letter, ref_of, refs_in
from studycli.maths.terms import Symbol, SymbolKind, TermOp

_SHOW_ARRAYS = (Op.TRANSPOSE, Op.NORM, Op.INNER, Op.FUNCTION)


@dataclass
class Usage:
    # Names that stand somewhere with no bracket after them, and so are no functions.
    values: set[str] = field(default_factory=set)
    indexed: set[str] = field(default_factory=set)
    subscripts: set[str] = field(default_factory=set)
    # Names in an exponent of e.
    phases: set[str] = field(default_factory=set)
    # Variables of differentiation and of antiderivatives. A definition must not replace them.
    independent: list[Ref] = field(default_factory=list)
    # Names that are differentiated on their own, as in dy/dx, and so are functions of the above.
    dependent: set[str] = field(default_factory=set)
    primed: set[str] = field(default_factory=set)
    # Names that stand alone in a norm or an inner product.
    measured: set[str] = field(default_factory=set)
    integrated: list[Node] = field(default_factory=list)
    # The limits that each index letter is given somewhere.
    limits: dict[Node, tuple[Node, Node]] = field(default_factory=dict)
    uses: Counter[str] = field(default_factory=Counter)
    # How often a d stands before what could vary. It is a differential if it always does, and on every side.
    differentials: int = 0
    has_differentials: bool = True
    # Whether one is more than a `dx` that ends its term.
    has_compound_differential: bool = False
    # The x of each dx.
    varied: set[str] = field(default_factory=set)
    # Whether every side has a `±` or a `∓`.
    has_either_sign: bool = True
    has_bars: bool = False
    has_power_of_i: bool = False
    has_primed_group: bool = False
    is_linear_algebra: bool = False

    @classmethod
    def of(cls, trees: Iterable[Node], context: Context) -> "Usage":
        usage = cls(is_linear_algebra=context.speaks_of_matrices)
        for tree in trees:
            before = usage.differentials
            usage._visit(tree, context)
            usage.has_differentials &= usage.differentials > before
            usage.has_either_sign = usage.has_either_sign and tree.has(Op.EITHER_SIGN)
        usage.has_differentials &= usage.uses["d"] == usage.differentials
        if usage.has_primed_group and not usage.independent:
            unprimed = (name for name in VARIABLE_LETTERS if name in usage.values - usage.primed)
            usage.independent.append(Ref(next(unprimed, "x")))
        if usage.independent:
            usage.dependent |= usage.primed - {ref.name for ref in usage.independent}
        return usage

    def within(self, body: Node, context: Context) -> "Usage":
        """The survey of a definition that the claim uses."""
        own = Usage.of([body], context)
        own.independent += self.independent
        own.dependent |= self.dependent
        own.measured |= self.measured
        own.indexed |= self.indexed
        own.is_linear_algebra |= self.is_linear_algebra
        return own

    def _visit(self, node: Node, context: Context, applied: bool = False) -> None:
        if node.op is Op.NUMBER:
            return
        if ref := ref_of(node):
            self.uses[ref.name] += 1
            if not applied:
                self.values.add(ref.name)
                if ref.name.endswith("′") and context.declared(ref).rank is None:
                    self.primed.add(ref.name.rstrip("′"))
            if any(index.op is not Op.NUMBER for index in ref.indices):
                self.indexed.add(ref.name)
            self.is_linear_algebra |= is_bold(ref.name) or context.declared(ref).rank is Rank.MATRIX
            for index in ref.indices:
                self._visit(index, context)
                self.subscripts.update(part.text for part in index.walk())
            return
        if not node.args:
            return
        self._note(node)
        if node.op not in (Op.PRODUCT, Op.DERIVATIVE) and not applied:
            for arg in node.args:
                self._visit(arg, context)
            return
        for position, arg in enumerate(node.args):
            following = node.args[position + 1] if position + 1 < len(node.args) else EMPTY
            is_call = node.op is Op.PRODUCT and unwrap(following)[0].op is Op.BRACKET
            # The f of ∂f/∂x or of f^2(x) is no value.
            is_head = (node.op is Op.DERIVATIVE and position == 2) or (applied and position == 0)
            self._visit(arg, context, is_call or (is_head and (node.op is not Op.BRACKET or bool(ref_of(arg)))))

    def _note(self, node: Node) -> None:
        op, args = node.op, node.args
        self.is_linear_algebra |= op in (Op.TRANSPOSE, Op.MATRIX) or node.text in ("tr", "det")
        self.has_primed_group |= (
            op is Op.PRIME and node.text[0] == "′" and unwrap(node)[0].op is Op.BRACKET and not ref_of(args[0].bare)
        )
        if node.text == "exp" or (op is Op.POWER and args[0].text == "e"):
            self.phases.update(part.text for part in args[-1].walk())
        if op is Op.PRODUCT:
            self._note_differentials(args)
        self.has_bars |= op is Op.BARS
        self.has_power_of_i |= op is Op.POWER and args[0].text == "i"
        if op in (Op.NORM, Op.INNER):
            self.measured.update(ref.name for ref in map(ref_of, args) if ref)
        if op is Op.INTEGRAL:
            self.integrated.append(args[0])
        is_variable = op is Op.DERIVATIVE or (op is Op.INTEGRAL and args[1] == EMPTY)
        if is_variable and (ref := ref_of(args[0])) and ref not in self.independent:
            self.independent.append(ref)
        if op is Op.DERIVATIVE and args[0] != EMPTY and (ref := ref_of(args[2].bare)) and args[2].bare != args[0]:
            self.dependent.add(ref.name)
        if op in BIG and args[2] != EMPTY:
            self.limits.setdefault(args[0], (number(1) if args[1] == EMPTY else args[1], args[2]))

    def _note_differentials(self, factors: tuple[Node, ...]) -> None:
        for operand in (after for before, after in pairwise(factors) if before.text == "d"):
            base = unwrap(operand)[0]
            is_group = base.bare is not base and not ref_of(base.bare)  # `d(x)` is a call.
            self.differentials += is_group or base.op in (Op.SYMBOL, Op.FUNCTION)
            self.has_compound_differential |= operand.op is not Op.SYMBOL or operand is not factors[-1]
            if operand.op is Op.SYMBOL:
                self.varied.add(operand.text)


def implied_ranks(*trees: Node) -> dict[Symbol, Rank]:
    """The names that formulas treat as vectors or matrices: by transposing them, say."""
    nodes = [node for tree in trees if tree.has(*_SHOW_ARRAYS) for node in tree.walk()]
    families = (family for node in nodes for family in _arrays(node))
    return {family: Rank.MATRIX if letter(family.name).isupper() else Rank.VECTOR for family in families}


def _arrays(node: Node) -> Iterator[Symbol]:
    if node.op in (Op.TRANSPOSE, Op.NORM, Op.INNER):
        for arg in node.args:
            yield from _heads(arg)
    elif node.op is Op.FUNCTION and node.text in ("tr", "det"):
        yield from (ref.family for ref in refs_in(node) if _is_capital(ref.family))
    elif node.op is Op.PRODUCT and node.has(Op.TRANSPOSE):
        factors, row_is_open = _calls_joined(node.args), False
        for position, factor in enumerate(factors):
            is_capital = _is_capital(_symbol(factor))
            if row_is_open and (is_capital or position == len(factors) - 1):
                yield from _heads(factor)
            is_matrix = is_capital or factor.op is Op.POWER
            row_is_open = factor.op is Op.TRANSPOSE or (row_is_open and is_matrix)
            if factor.op is Op.TRANSPOSE:
                yield from _heads(factor.args[0])


def _is_capital(symbol: Symbol | None) -> bool:
    return symbol is not None and letter(symbol.name).isupper() and letter(symbol.name) != "N"


def _symbol(node: Node) -> Symbol | None:
    if node.op is TermOp.CALL:
        return Symbol(node.text, kind=SymbolKind.FUNCTION)
    ref = ref_of(node)
    return ref and ref.family


def _calls_joined(factors: tuple[Node, ...]) -> list[Node]:
    """Make one factor of `φ(x)`, where it is surely a call."""
    joined: list[Node] = []
    for factor in factors:
        core, wrappers = unwrap(factor)
        head = ref_of(joined[-1]) if joined else None
        if head and core.op is Op.BRACKET and all(map(ref_of, core.args)):
            factor = Node(TermOp.CALL, text=head.name)
            for wrapper in reversed(wrappers):
                factor = wrapper.with_args(factor, *wrapper.args[1:])
            joined.pop()
        joined.append(factor)
    return joined


def _heads(node: Node) -> Iterator[Symbol]:
    """The symbols that must be arrays if this expression is one."""
    if symbol := _symbol(node):
        yield symbol
    elif node.op in (Op.ADD, Op.NEGATE) or (node.op is Op.BRACKET and len(node.args) == 1):
        for arg in node.args:
            yield from _heads(arg)
    elif node.op is Op.PRODUCT:
        factors = _calls_joined(node.args)
        symbols = list(filter(None, map(_symbol, factors)))
        capitals = list(filter(_is_capital, symbols))
        yield from capitals
        if len(symbols) == sum(factor.op is not Op.NUMBER for factor in factors) and (capitals or len(symbols) == 1):
            yield symbols[-1]
