"""Objectives under min and max, which a derivation restates from one display to the next."""

from dataclasses import dataclass

from studycli.latex.tree import Node, Op
from studycli.maths.context import head_name
from studycli.maths.names import plain, reference


@dataclass(frozen=True)
class Objective:
    # Each variable with whether it is minimised or maximised, in no order. α_n and α are one variable.
    over: frozenset[tuple[str, str]]
    order: tuple[str, ...]
    body: Node

    @property
    def is_named_only(self) -> bool:
        """As in `min L(w)`, which says nothing of what L is."""
        return head_name(self.body) is not None


def objective(node: Node) -> Objective | None:
    over, order = set(), []
    while (node := node.bare).op is Op.OPTIMUM:
        refs = filter(None, map(reference, node.args[0].args))
        over |= {(node.text, plain(ref.name if ref.key == ref.family else ref.key)) for ref in refs}
        order.append(node.text)
        node = node.args[2]
    return Objective(frozenset(over), tuple(order), node) if over else None
