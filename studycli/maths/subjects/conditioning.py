"""Build expectations that are conditioned on events, and on the present values of variables."""

from dataclasses import dataclass, field

from studycli.latex.tree import EMPTY, Node, Op, make, number
from studycli.maths.subjects.building import minus, symbol
from studycli.maths.subjects.connectives import both
from studycli.maths.terms import TermOp


@dataclass
class Conditioning:
    """What an expectation is conditioned on."""

    events: list[Node] = field(default_factory=list)
    # A name for each variable that is held at its present value.
    held: dict[Node, Node] = field(default_factory=dict)
    measure: str = ""

    def same(self, variable: Node) -> Node:
        """The event that a variable has the value which it has outside."""
        name = self.held.setdefault(variable, symbol(f"held {variable!r}"))
        return make(Op.RELATION, variable, name, text="=")

    def mean(self, body: Node) -> Node:
        return make(TermOp.EXPECTATION, body, both(*self.events), text=self.measure)

    def covariance(self, first: Node, second: Node) -> Node:
        return self.mean(make(TermOp.OUTER, *(minus(each, self.mean(each)) for each in (first, second))))

    def deviation(self, body: Node) -> Node:
        return make(Op.ROOT, self.covariance(body, body))

    def closed(self, node: Node) -> Node:
        for variable, name in self.held.items():
            node = make(TermOp.LET, name, variable, node)
        return node


def indicator(event: Node) -> Node:
    return make(Op.CASES, number(1), event, number(0), EMPTY)


def happens(event: Node) -> Node:
    return make(Op.RELATION, event, number(1), text="=")
