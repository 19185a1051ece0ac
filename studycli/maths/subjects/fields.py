"""Vector calculus in x, y and z. A field that the notes do not define is any smooth one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

from studycli.latex.readings import Reading
from studycli.latex.tree import EMPTY, PRODUCTS, Node, Op, has_free, make, number, product, sum_of
from studycli.maths.context import Context, Subject
from studycli.maths.errors import PastLimit, Undecided
from studycli.maths.names import HAT, is_bold, letter, plain, ref_of, refs_in
from studycli.maths.subjects.building import applied, column, formula, minus, symbol, times
from studycli.maths.terms import MAX_NODES

AXES = tuple(map(symbol, "xyz"))
_UNIT_VECTORS = {name: place for names in ("ijk", "ıȷk", "xyz") for place, name in enumerate(names)}
_WORDS = {"div": "div", "curl": "curl", "rot": "curl", "grad": "grad"}
# Letters that stay the same everywhere. Any other under an operator is a field.
_CONSTANTS, _OTHER_COORDINATES = "abckmnαβγλμεωπe", "ρθϑ"
_COMPONENTS = "PQRLMNFfghuvw"
_ZERO, _RADIUS = number(0), formula(r"\sqrt{x^2 + y^2 + z^2}")
# A scalar, or the three entries of a vector.
Entries = tuple[Node, ...]


def _operator(node: Node) -> tuple[str, Node] | None:
    """Which of div, curl, grad and the Laplacian it is, and of what."""
    if node.op is Op.FIELD and node.args:
        return node.text, node.args[0]
    if node.op is Op.DERIVATIVE and node.args[0] == EMPTY and node.args[1].text in ("1", "2"):
        return "grad" if node.args[1].text == "1" else "laplacian", node.args[2]
    is_word = node.op is Op.PRODUCT and node.args[0].text in _WORDS
    return (_WORDS[node.args[0].text], product(list(node.args[1:]))) if is_word else None


def _derivative(entry: Node, axis: Node) -> Node:
    return make(Op.DERIVATIVE, axis, number(1), entry, text="∂") if has_free(entry, axis) else _ZERO


def _sum(terms: Sequence[Node]) -> Node:
    return sum_of([each for each in terms if each != _ZERO] or [_ZERO])


def _times(first: Node, second: Node) -> Node:
    return _ZERO if _ZERO in (first, second) else times(first, second)


def _vector(entries: Entries) -> Entries:
    if len(entries) != len(AXES):
        raise Undecided("a scalar stands where a vector field is needed")
    return entries


def _scalar(entries: Entries) -> Node:
    if len(entries) != 1:
        raise Undecided("a vector stands where a scalar field is needed")
    return entries[0]


@dataclass(frozen=True, eq=False)
class VectorCalculus(Subject):
    sides: Sequence[Node]
    context: Context
    # Whether `Δ` is the Laplacian.
    takes_delta: bool = False

    @cached_property
    def _operands(self) -> list[tuple[str, Node]]:
        nodes = (node for side in self.sides for node in side.walk())
        return [found for node in nodes if (found := _operator(node) or self._delta(node))]

    def _delta(self, node: Node) -> tuple[str, Node] | None:
        is_delta = self.takes_delta and node.op is Op.PRODUCT and node.args[0].text == "Δ"
        return ("laplacian", product(list(node.args[1:]))) if is_delta else None

    @cached_property
    def _fields(self) -> dict[str, bool]:
        """The names of those that are left open, and whether each is a vector."""
        names = {ref.name for _, each in self._operands for ref in refs_in(each)} - {*_WORDS, "Δ", *"xyzrt"}
        vectors = {ref.name for kind, each in self._operands if kind in ("div", "curl") and (ref := ref_of(each.bare))}
        own = (name for name in names if not self._definition(name) and not self._is_customary(name))
        return {name: is_bold(name) or name in vectors for name in own if is_bold(name) or name not in _CONSTANTS}

    def _is_customary(self, name: str) -> bool:
        bare = plain(name).replace(HAT, "")
        return bare != name and (bare == "r" or (bare in _UNIT_VECTORS and (HAT in name or bare not in "xyz")))

    @property
    def is_determined(self) -> bool:
        return not self._fields

    def described(self) -> Sequence[str]:
        return [f"{', '.join(map(plain, sorted(self._fields)))} any smooth field"] if self._fields else []

    def _definition(self, name: str) -> Node | None:
        found = next(iter(self.context.definitions.get(name, ())), None)
        is_plain = found and found.parameters in (None, AXES, AXES[:2]) and not found.is_recurrence
        # The P and Q of `F = ⟨P, Q⟩` are functions too.
        is_plain = is_plain and found and not {ref.name for ref in refs_in(found.body)} & set(_COMPONENTS)
        return found.body if found and is_plain else None

    def side(self, node: Node, reading: Reading) -> Node:
        entries = self._entries(node, 0)
        return column(entries) if entries[1:] else entries[0]

    def _entries(self, node: Node, depth: int) -> Entries:
        if depth > 40 or (found := self._of_any(node.bare, depth + 1))[0].size > MAX_NODES:
            raise PastLimit(f"with its definitions put in, it has more than the limit of {MAX_NODES:,} parts")
        return found

    def _of_any(self, node: Node, depth: int) -> Entries:
        if found := _operator(node) or self._delta(node):
            return _OPERATORS[found[0]](self._entries(found[1], depth))
        if ref := ref_of(node):
            return self._named(node, ref.name, depth)
        if node.op in PRODUCTS:
            return self._product(node, depth)
        if node.op is Op.DERIVATIVE and node.args[1] == number(1) and node.args[0] in AXES:
            return tuple(_derivative(each, node.args[0]) for each in self._entries(node.args[2], depth))
        cells = [cell for row in node.args for cell in row.args] if node.op is Op.MATRIX else node.args
        parts = [self._entries(each, depth) for each in cells]
        if node.op in (Op.MATRIX, Op.INNER) or (node.op is Op.BRACKET and not node.text[1:-1].strip(",") and cells[1:]):
            return _vector((*map(_scalar, parts), *[_ZERO] * (len(parts) == 2)))
        if node.op is Op.TRANSPOSE:
            return parts[0]
        if node.op in (Op.BARS, Op.NORM) and parts[0][1:]:
            return (make(Op.ROOT, _sum([_times(each, each) for each in parts[0]])),)
        if node.op in (Op.ADD, Op.NEGATE) and any(each[1:] for each in parts):
            return tuple(node.with_args(*each) for each in zip(*map(_vector, parts), strict=True))
        if node.op is Op.DIVIDE:
            return tuple(node.with_args(each, _scalar(parts[1])) for each in parts[0])
        if node.op is Op.FIELD:
            raise Undecided("`∇` has nothing to act on")
        return (node.with_args(*map(_scalar, parts)),)

    def _named(self, node: Node, name: str, depth: int) -> Entries:
        if body := self._definition(name):
            return self._entries(body, depth)
        bare = plain(name).replace(HAT, "")
        if letter(name) in _OTHER_COORDINATES and not self._fields.keys() - {name}:
            raise Undecided("only the coordinates x, y and z are evaluated")
        if bare == "r" and "plane" in self.context.premises.cues:
            raise Undecided("`r` is evaluated only in three dimensions")
        if bare == "r":
            return (
                (_RADIUS,) if bare == name else tuple(make(Op.DIVIDE, a, _RADIUS) if HAT in name else a for a in AXES)
            )
        if self._is_customary(name):
            return tuple(number(int(place == _UNIT_VECTORS[bare])) for place in range(len(AXES)))
        if name in self._fields:
            labels = ("_x", "_y", "_z") if self._fields[name] else ("",)
            return tuple(applied(symbol(f"{plain(name)}{label} "), *AXES) for label in labels)
        whole = next((each for each in self._fields if self._fields[each] and name[:-2] == plain(each)), None)
        if whole and name[-2:] in ("_x", "_y", "_z"):
            return (applied(symbol(f"{name} "), *AXES),)
        if is_bold(name) and plain(name) != "0":
            raise Undecided(f"it is not said what `{plain(name)}` is")
        return (_ZERO if plain(name) == "0" else node,)

    def _factors(self, node: Node) -> Iterator[Node]:
        """Without the `(x, y)` after a field, and with the operand of each operator that is a word."""
        for place, each in enumerate(node.args):
            if each.text in _WORDS or (each.text == "Δ" and self.takes_delta):
                yield product(list(node.args[place:]))
                return
            if not (place and each.op is Op.BRACKET and each.args in (AXES, AXES[:2]) and node.op is Op.PRODUCT):
                yield each

    def _product(self, node: Node, depth: int) -> Entries:
        first, *rest = self._factors(node)
        along = first.bare
        if along.op is Op.DOT and along.args[-1] == Node(Op.FIELD) and rest:  # As in (A · ∇) B.
            weights = _vector(self._entries(product(list(along.args[:-1])), depth))
            field = self._entries(product(rest), depth)
            return tuple(
                _sum([_times(w, _derivative(each, a)) for w, a in zip(weights, AXES, strict=True)]) for each in field
            )
        return reduce(lambda a, b: _multiplied(node.op, a, b), (self._entries(each, depth) for each in (first, *rest)))


def _multiplied(op: Op, first: Entries, second: Entries) -> Entries:
    if not (first[1:] and second[1:]):
        return tuple(_times(a, b) for a in first for b in second)
    if op is Op.PRODUCT:
        raise Undecided("two vectors stand side by side")
    if op is Op.DOT:
        return (_sum(list(map(_times, first, second))),)
    return tuple(minus(_times(first[k - 2], second[k - 1]), _times(first[k - 1], second[k - 2])) for k in range(3))


def _laplacian(entries: Entries) -> Entries:
    def second(entry: Node, axis: Node) -> Node:
        return make(Op.DERIVATIVE, axis, number(2), entry, text="∂") if has_free(entry, axis) else _ZERO

    return tuple(_sum([second(each, axis) for axis in AXES]) for each in entries)


def _curl(entries: Entries) -> Entries:
    own = _vector(entries)
    return tuple(minus(_derivative(own[k - 1], AXES[k - 2]), _derivative(own[k - 2], AXES[k - 1])) for k in range(3))


_OPERATORS = {
    "grad": lambda entries: tuple(_derivative(_scalar(entries), axis) for axis in AXES),
    "div": lambda entries: (_sum(list(map(_derivative, _vector(entries), AXES))),),
    "curl": _curl,
    "laplacian": _laplacian,
}


def of_link(sides: Sequence[Node], sign: str, context: Context) -> VectorCalculus | None:
    subject = VectorCalculus(sides, context, "laplacian" in context.premises.cues)
    kinds = {kind for kind, _ in subject._operands}
    # A gradient alone is as often by a vector of any length.
    has_arrays = any(
        node.op is Op.TRANSPOSE or is_bold(node.text or " ") for _, each in subject._operands for node in each.walk()
    )
    return (
        subject
        if sign == "=" and kinds and not (kinds <= {"grad", "laplacian"} and has_arrays and not subject._fields)
        else None
    )
