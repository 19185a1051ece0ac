"""Infer which symbols are scalars, vectors and matrices, and which of their sizes must agree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from studycli.latex.tree import BINDERS, EMPTY, Node, Op, items, number, whole_number
from studycli.maths.context import Rank
from studycli.maths.errors import Clash, Undecided
from studycli.maths.meaning.sizes import SCALAR, Shape, Size, chain, describe
from studycli.maths.meaning.slots import Slot, Slots, is_free
from studycli.maths.names import shown
from studycli.source import Span


@dataclass
class Shapes:
    """One pass of inference, given each symbol's rank. Raises `Clash` where shapes do not fit."""

    slots: Slots
    ranks: Mapping[str, Rank]
    gradients_are_rows: Callable[[], int]
    of_slot: dict[str, Shape] = field(default_factory=dict)
    of_filled: dict[Span, Shape] = field(default_factory=dict)
    # How far each index runs, in sums that do not say.
    extents: dict[str, Size] = field(default_factory=dict)
    # A free index picks one of the members that a sum runs over.
    ranges: dict[str, Size] = field(default_factory=dict)
    # Entries that are written like symbols: the slot of x_i, and the slot of the x that holds it.
    wholes: dict[str, Slot] = field(default_factory=dict)
    sizes: list[Size] = field(default_factory=list)
    # Lengths taken from the highest entry that is named: x_1 and x_2 make x a vector of length 2.
    guessed_lengths: list[Size] = field(default_factory=list)
    transposes_gradients: bool = False
    _bound: dict[str, Shape] = field(default_factory=dict)
    _indexings: list[tuple[Node, Size]] = field(default_factory=list)
    _tops: dict[str, Node] = field(default_factory=dict)

    def size(self, given: Node | None = None) -> Size | None:
        if given == number(1):
            return None
        known = next((size for size in self.sizes if given and size.given == given), None)
        if known is None:
            self.sizes.append(known := Size(given))
        return known

    @cached_property
    def roots(self) -> list[Size]:
        """The sizes that differ. To be asked once inference is done."""
        return list(dict.fromkeys(size.root for size in self.sizes))

    @property
    def sizes_vary(self) -> bool:
        return any(size.root.given is None for size in self.sizes)

    def of(self, node: Node) -> Shape:
        return SCALAR if node.op is Op.NUMBER else _RULES.get(node.op, Shapes._scalar)(self, node)

    def unify(self, first: Size | None, second: Size | None) -> bool:
        if first is None or second is None:
            return first is second
        first, second = first.root, second.root
        if first is not second:
            if first.given and second.given:
                return False
            kept, merged = (first, second) if first.given else (second, first)
            merged.merged_into = kept
        return True

    def same(self, first: Shape, second: Shape) -> bool:
        fits = (first[0] is None) == (second[0] is None) and (first[1] is None) == (second[1] is None)
        return fits and self.unify(first[0], second[0]) and self.unify(first[1], second[1])

    def relate(self, relation: Node) -> None:
        if relation.op is Op.LIST:
            for part in relation.args:
                self.relate(part)
            return
        if relation.text == "∈":
            relation = Node(Op.RELATION, (relation.args[0], *items(relation.args[1])), "≤", relation.span)
        shapes = [self.of(side) for side in relation.args if side != number(0)]
        is_order = "=" not in relation.text and "≈" not in relation.text
        for shape in shapes[1:]:
            if not (is_order and SCALAR in (shape, shapes[0])) and not self.same(shapes[0], shape):
                raise Clash(f"one side is {describe(shapes[0])} and the other {describe(shape)}", relation)

    def settle(self) -> None:
        """Let indices show the sizes that nothing else has fixed."""
        if not self._indexings:
            return
        for index, size in self._indexings:
            if index.op is Op.VARIABLE and "#" in index.text:
                self.unify(size, self.extents.setdefault(shown(index.text), size))
        for index, size in self._indexings:
            if index.text in self._tops and not size.root.given:
                self.unify(size, self.size(self._tops[index.text]))
        limits = {size.given.text for size in self.sizes if size.given} | {top.text for top in self._tops.values()}
        summed = {size.root for index, size in self._indexings if "#" in index.text}
        for index, size in self._indexings:
            if is_free(index) and index.text not in limits and size.root in summed:
                self.ranges[index.text] = size
        for size in {size.root: None for _, size in self._indexings}:
            numbers = [whole_number(index) for index, other in self._indexings if other.root is size]
            if not size.given and None not in numbers and (highest := max(filter(None, numbers), default=0)) > 1:
                self.unify(size, self.size(number(highest)))
                self.guessed_lengths.append(size)

    def _scalar(self, node: Node) -> Shape:
        for arg in node.args:
            if (shape := self.of(arg)) != SCALAR:
                raise Clash(f"{describe(shape)} stands where a number is needed", arg)
        return SCALAR

    def _slot(self, slot: Slot) -> Shape:
        if slot.key not in self.of_slot:
            rank = self.ranks[slot.key]
            given = [*slot.sizes, None, None]
            rows = self.size(given[0]) if rank else None
            columns = (rows if slot.declared.is_square else self.size(given[1])) if rank is Rank.MATRIX else None
            self.of_slot[slot.key] = rows, columns
        return self.of_slot[slot.key]

    def _variable(self, node: Node) -> Shape:
        if node.text in self._bound:
            return self._bound[node.text]
        slot = self.slots.of(node)
        self._scalar(node)
        for whole in self.slots.wholes(slot):
            depth = len(node.args) - whole.arity
            is_slice = EMPTY in node.args
            if self.ranks[whole.key] == depth and (is_slice or not self.ranks[slot.key] or slot.may_be_entry):
                self.wholes[slot.key] = whole
                return self._index(self._slot(whole), node.args[whole.arity :], node)
        if EMPTY in node.args:
            raise Clash("a slice is taken of something that is not a matrix", node)
        for position, index in enumerate(node.args):
            if whole_number(index) is None and (extent := self._family(slot.name, len(node.args), position)):
                self._indexings.append((index, extent))
        return self._slot(slot)

    def _family(self, name: str, arity: int, position: int) -> Size | None:
        key = f"{name} {arity} {position}"
        if key not in self.of_slot:
            self.of_slot[key] = self.size(), None
        return self.of_slot[key][0]

    def _index(self, shape: Shape, indices: Sequence[Node], node: Node) -> Shape:
        sizes = [size for size in shape if size]
        if len(sizes) != len(indices):
            raise Clash(f"{describe(shape)} has {len(indices)} indices", node)
        self._indexings += [(index, size) for index, size in zip(indices, sizes, strict=True) if index != EMPTY]
        kept = [size if index == EMPTY else None for index, size in zip(indices, sizes, strict=True)]
        return kept[0], kept[1] if len(kept) > 1 else None

    def _entry(self, node: Node) -> Shape:
        return self._index(self.of(node.args[0]), node.args[1:], node)

    def _call(self, node: Node) -> Shape:
        for arg in node.args:
            self.of(arg)
        return self._slot(self.slots.of(node))

    def _filled(self, node: Node) -> Shape:
        size = self.size(node.args[0] if node.args else None)
        return self.of_filled.setdefault(node.span, (size, size if node.text == "I" else None))

    def _add(self, node: Node) -> Shape:
        terms = [term for term in node.args if term != number(0)]
        shapes = [self.of(term) for term in terms] or [SCALAR]
        for term, shape in zip(terms[1:], shapes[1:], strict=True):
            if not self.same(shapes[0], shape):
                # Adding a number to every entry, or a vector to every row, is a common shorthand.
                both_matrices = all(shapes[0]) and all(shape)
                raise Clash(f"{describe(shape)} is added to {describe(shapes[0])}", node, both_matrices, term)
        return shapes[0]

    def _multiply(self, first: Shape, second: Shape, node: Node) -> Shape:
        if SCALAR in (first, second):
            return second if first == SCALAR else first
        if node.op is not Op.PRODUCT and first[1] is second[1] is None and self.unify(first[0], second[0]):
            return SCALAR if node.op is Op.DOT else first
        if not self.unify(first[1], second[0]):
            message = f"{describe(first)} cannot be multiplied by {describe(second)}"
            raise Clash(message, node, certain=node.op is Op.PRODUCT)
        return first[0], second[1]

    def _product(self, node: Node) -> Shape:
        shapes = [self.of(factor) for factor in node.args]
        if set(shapes) == {SCALAR}:
            return SCALAR
        return chain(shapes, lambda a, b: self._multiply(a, b, node), lambda s: (bool(s[0]), bool(s[1])))

    def _divide(self, node: Node) -> Shape:
        above, below = map(self.of, node.args)
        if below != SCALAR:
            raise Clash(f"it divides by {describe(below)}", node)
        return above

    def _square(self, shape: Shape, node: Node) -> Shape:
        if not self.unify(*shape):
            raise Clash(f"{describe(shape)} is not square", node, certain=all(shape) and node.op is not Op.BARS)
        return shape

    def _power(self, node: Node) -> Shape:
        self._scalar(node.with_args(node.args[1]))
        return self._square(self.of(node.args[0]), node)

    def _transpose(self, node: Node) -> Shape:
        rows, columns = self.of(node.args[0])
        symbols = [self.slots.of(part).key for part in node.walk() if part.op is Op.VARIABLE and "#" not in part.text]
        if symbols and not any(self.ranks[key] for key in symbols) and not node.has(Op.MATRIX, Op.CALL, Op.FILLED):
            raise Clash("a scalar is transposed", node)
        return columns, rows

    def _measure(self, node: Node) -> Shape:
        shape = self.of(node.args[0])
        if node.op is Op.BARS and all(shape):
            self._square(shape, node)
        return SCALAR

    def _inner(self, node: Node) -> Shape:
        self._add(node)
        return SCALAR

    def _function(self, node: Node) -> Shape:
        if node.text not in ("tr", "det", "diag"):
            return self._scalar(node)
        if len(node.args) > 1:
            raise Undecided(f"`{node.text}` of a list is not evaluated")
        rows, columns = shape = self.of(node.args[0])
        if node.text == "diag" and not (rows and columns):
            return rows or columns, rows or columns
        self._square(shape, node)
        return (rows, None) if node.text == "diag" else SCALAR

    def _matrix(self, node: Node) -> Shape:
        grid = [[self.of(cell) for cell in row.args] for row in node.args]
        for row in grid:
            for cell, top in zip(row, grid[0], strict=True):
                if not (self.unify(cell[0], row[0][0]) and self.unify(cell[1], top[1])):
                    raise Clash("the blocks of this matrix do not line up", node)
        return self._total([row[0][0] for row in grid]), self._total([cell[1] for cell in grid[0]])

    def _total(self, sizes: list[Size | None]) -> Size | None:
        if len(sizes) == 1:
            return sizes[0]
        if not any(sizes):
            return self.size(number(len(sizes)))
        givens = [size.root.given if size else number(1) for size in sizes]
        return self.size(Node(Op.ADD, tuple(filter(None, givens))) if all(givens) else None)

    def _cases(self, node: Node) -> Shape:
        for condition in node.args[1::2]:
            self._each(Node(Op.LIST, items(condition)))
        return self._add(node.with_args(*node.args[::2]))

    def _each(self, node: Node) -> Shape:
        for arg in node.args:
            self.of(arg)
        return SCALAR

    def _binder(self, node: Node) -> Shape:
        variable, *limits, body = node.args
        is_antiderivative = node.op is Op.INTEGRAL and limits[0] == EMPTY
        if is_antiderivative:
            self._scalar(node.with_args(variable))
        else:
            self._bound[variable.text] = self.of(limits[0]) if node.op is Op.LET else SCALAR
        if node.op is not Op.LET:
            self._scalar(node.with_args(*limits))
        if node.op in (Op.SUM, Op.BIG_PRODUCT):
            top = limits[1]
            if top == EMPTY and (extent := self.extents.get(shown(variable.text)) or self.size()):
                self.extents[shown(variable.text)] = extent
            elif top.op in (Op.VARIABLE, Op.NUMBER) and "#" not in top.text and not top.args:
                self._tops.setdefault(variable.text, top)
        shape = self.of(body)
        if shape != SCALAR and node.op in (Op.INTEGRAL, Op.LIMIT, Op.BIG_PRODUCT):
            raise Clash(f"this is only evaluated for numbers, not for {describe(shape)}", node)
        return shape

    def _optimum(self, node: Node) -> Shape:
        variables, constraints, body = node.args
        self.relate(constraints)
        if (shape := self.of(body)) != SCALAR:
            raise Clash(f"the objective is {describe(shape)}, not a scalar", body, certain=True)
        shapes = [self.of(variable) for variable in variables.args]
        if not node.text.startswith("arg"):
            return SCALAR
        return shapes[0] if len(shapes) == 1 else (self._total([rows for rows, _ in shapes]), None)

    def _derivative(self, node: Node) -> Shape:
        variable, order, body = node.args
        by, shape = self.of(variable), self.of(body)
        if by == SCALAR:
            return shape
        if order == number(2) and shape == SCALAR and by[1] is None:
            return by[0], by[0]
        if order != number(1) or (shape != SCALAR and (all(shape) or all(by))):
            raise Undecided("a derivative with more than two indices is not evaluated")
        rows, columns = by if shape == SCALAR else (shape[0] or shape[1], by[0] or by[1])
        self.transposes_gradients = bool(self.gradients_are_rows())
        return (columns, rows) if self.transposes_gradients else (rows, columns)

    def _kronecker(self, node: Node) -> Shape:
        shapes = [self.of(factor) for factor in node.args]

        def times(sizes: list[Size]) -> Size | None:
            if len(sizes) < 2:
                return next(iter(sizes), None)
            givens = sorted(filter(None, (size.root.given for size in sizes)), key=repr)
            return self.size(Node(Op.DOT, tuple(givens)) if len(givens) == len(sizes) else None)

        return times([rows for rows, _ in shapes if rows]), times([columns for _, columns in shapes if columns])


_RULES: dict[Op, Callable[[Shapes, Node], Shape]] = {
    Op.VARIABLE: Shapes._variable,
    Op.ENTRY: Shapes._entry,
    Op.CALL: Shapes._call,
    Op.FILLED: Shapes._filled,
    **dict.fromkeys((Op.ADD, Op.NEGATE, Op.HADAMARD), Shapes._add),
    **dict.fromkeys((Op.PRODUCT, Op.DOT, Op.CROSS), Shapes._product),
    Op.KRONECKER: Shapes._kronecker,
    Op.DIVIDE: Shapes._divide,
    Op.POWER: Shapes._power,
    Op.TRANSPOSE: Shapes._transpose,
    **dict.fromkeys((Op.BARS, Op.NORM), Shapes._measure),
    Op.INNER: Shapes._inner,
    Op.FUNCTION: Shapes._function,
    Op.MATRIX: Shapes._matrix,
    Op.CASES: Shapes._cases,
    Op.RELATION: Shapes._each,
    **dict.fromkeys(BINDERS, Shapes._binder),
    Op.DERIVATIVE: Shapes._derivative,
    Op.OPTIMUM: Shapes._optimum,
}
