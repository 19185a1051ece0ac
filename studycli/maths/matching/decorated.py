"""Read a letter with its accents and scripts as a quantity. A script may be a label, an index or a power."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from studycli.latex.notation import NAMED_OPERATORS
from studycli.latex.readings import Reading, ambiguity
from studycli.latex.tree import Node, Op
from studycli.maths.matching.brackets import DEVIATIONS, is_concentration
from studycli.maths.matching.quantities import Quantity, base_of, spelled
from studycli.maths.names import is_bold

UPPER_INDICES = ambiguity("its superscripts read the other way, as indices or as powers")
LOWER_DERIVATIVES = ambiguity("its subscripts read as derivatives")
SQUARE_AS_NAME = ambiguity("a squared deviation read as the name of a variance")

_COORDINATES = frozenset("xyzt")
_DOTS_ABOVE = {"\u0307": 1, "\u0308": 2}
_UPPER_LABEL, _UPPER_INDEX = re.compile(r"[lLπ](?:[+-]1)?|new|old|[A-Za-z]{4,}"), re.compile(r"[ijkmnt](?:[+-]1)?")
_WORKED_INDEX = re.compile(r"^[a-z][+-][a-z]\b|^[2-9][i-n]\b|^gcd")


class IndexedQuantity(NamedTuple):
    """A decorated letter, with its scripts that have a running index in them."""

    quantity: Quantity
    indices: tuple[Node, ...] = ()


class DecoratedLetters:
    """Reads those of one formula, of which `nodes` are all the parts."""

    def __init__(self, nodes: Sequence[Node], reading: Reading) -> None:
        self._reading = reading
        # Where each name is written, so that the formula can be given in other letters.
        self.written: dict[Node, str] = {}
        # The indices that are bound around the part being read, by their spelling.
        self.running: dict[str, Node] = {}
        # Letters with subscripts such as `2n + 1`, which are compared by value.
        self.sequences = {
            base_of(node.args[0].text)
            for node in nodes
            if node.op is Op.SUBSCRIPT and node.args[0].op is Op.SYMBOL and _is_worked_index(node.args[1])
        } - set(NAMED_OPERATORS)
        powers = (node for node in nodes if node.op is Op.POWER)
        self._upper_indices = sum(bool(_UPPER_INDEX.fullmatch(spelled(node.args[1]))) for node in powers)

    def is_running(self, node: Node) -> bool:
        return bool(self.running) and any(
            spelled(each) in self.running for each in node.walk() if each.op in (Op.SYMBOL, Op.PRIME, Op.SUBSCRIPT)
        )

    def read(self, node: Node) -> IndexedQuantity | None:
        if node.op is Op.SYMBOL:
            order = _DOTS_ABOVE.get(node.text[-1], 0)
            base = self.written[node] = base_of(node.text[: -1 if order else None])
            return IndexedQuantity(Quantity(base, order=order, is_derivative=bool(order), is_bold=is_bold(node.text)))
        if node.op is Op.BRACKET:
            return IndexedQuantity(Quantity(f"[{spelled(node)}]")) if is_concentration(node) else None
        if node.op not in (Op.SUBSCRIPT, Op.PRIME, Op.POWER, Op.UNIT) or not (name := self.read(node.args[0])):
            return None
        quantity, indices = name
        if node.op is Op.SUBSCRIPT:
            return self.scripted(name, node.args[1:])
        if node.op is Op.POWER:
            return self._raised(name, node.args[1])
        if node.text.startswith("′") and indices and f"{spelled(indices[-1])}′" in self.running:
            return IndexedQuantity(quantity, (*indices[:-1], Node(Op.PRIME, indices[-1:], "′")))  # a_n' for a_{n'}.
        if node.text.startswith("′"):
            return IndexedQuantity(replace(quantity, order=quantity.order + len(node.text)), indices)
        return (
            None
            if node.text == "%"
            else IndexedQuantity(replace(quantity, labels=(*quantity.labels, node.text)), indices)
        )

    def scripted(self, name: IndexedQuantity, scripts: Sequence[Node]) -> IndexedQuantity:
        quantity, indices = name
        for script in scripts:
            if script.op is Op.SUBSCRIPT and spelled(script) not in self.running and self.is_running(script.args[-1]):
                script = script.args[-1]  # σ_{x_i} is σ_i.
            parts = script.args if script.op is Op.PRODUCT else (script,)
            if quantity.base in self.sequences:
                indices += (script,)
            elif self.is_running(script) and (len(parts) < 3 or all(map(self.is_running, parts))):
                is_run = all(part.op is not Op.NUMBER for part in parts)
                indices += parts if is_run and quantity.base not in NAMED_OPERATORS else (script,)
            elif _COORDINATES.issuperset(label := spelled(script)) and self._reading.other(LOWER_DERIVATIVES):
                by = (*quantity.arguments, *map(Quantity, label))
                quantity = replace(quantity, order=len(by), arguments=tuple(dict.fromkeys(by)), is_derivative=True)
            else:
                quantity = replace(quantity, labels=(*quantity.labels, label))
        return IndexedQuantity(quantity, indices)

    def _raised(self, name: IndexedQuantity, exponent: Node) -> IndexedQuantity | None:
        text, base = spelled(exponent), name.quantity.base
        if base == "e":
            return None
        if exponent.op is Op.BRACKET:
            is_index = len(text) < 6 and not (exponent.bare.op is Op.ADD and self._reading.other(UPPER_INDICES))
            return self.scripted(name, exponent.args) if is_index and not exponent.has(Op.DIVIDE) else None
        if text == "2" and base[0] in DEVIATIONS and not base[1:].isalpha() and self._reading.other(SQUARE_AS_NAME):
            return IndexedQuantity(Quantity("Var", (f"{name.quantity.name}²",)), name.indices)
        is_label = _UPPER_LABEL.fullmatch(text) and exponent.op in (Op.SYMBOL, Op.ADD, Op.PRODUCT)
        may_be_index = _UPPER_INDEX.fullmatch(text) and (self.running or self._upper_indices > 1)
        if (is_label or may_be_index) and bool(is_label) != bool(self._reading.other(UPPER_INDICES)):
            return self.scripted(name, [exponent])
        return None


def _is_worked_index(script: Node) -> bool:
    return bool(_WORKED_INDEX.search(spelled(script))) or (script.op is Op.DIVIDE and script.args[0].has(Op.ADD))
