"""Numbers with units, and the values of the physical constants."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from studycli.latex.readings import Reading, ambiguity
from studycli.latex.tree import Node, Op, make, number
from studycli.maths.context import Context, Subject
from studycli.maths.names import refs_in
from studycli.maths.numbers import units
from studycli.maths.numbers.decimals import literal
from studycli.maths.subjects.constants import Constant, constants, named_in
from studycli.maths.terms import TermOp

DIFFERENCE = ambiguity("the temperatures read as differences")
_TEMPERATURES = ("K", "°C", "°F")


def numeral(value: float) -> Node:
    digits = Node(Op.NUMBER, text=format(Decimal(f"{abs(value):.13g}"), "f"))
    return make(Op.NEGATE, digits) if value < 0 else digits


def _units_in(tree: Node) -> list[str]:
    return [node.text for node in tree.walk() if node.op is Op.MEASURE]


def _without_units(node: Node) -> Node:
    return _without_units(node.args[0]) if node.op is Op.MEASURE else node.with_args(*map(_without_units, node.args))


@dataclass(frozen=True, eq=False)
class Quantities(Subject):
    """Both sides are given in the last `unit` on the right, so that the right one stays as it is written."""

    unit: str
    # The constant that the left side names.
    constant: Constant | None = None
    # Whether it is sure to be meant as it is read.
    is_asserted: bool = True

    @property
    def is_determined(self) -> bool:
        return self.is_asserted

    def lowered(self, node: Node, reading: Reading) -> Node:
        args = (self.lowered(each, reading) for each in node.args)
        return (
            make(TermOp.QUANTITY, *args, text=node.text, span=node.span)
            if node.op is Op.MEASURE
            else node.with_args(*args)
        )

    def side(self, node: Node, reading: Reading) -> Node:
        own = _units_in(node)
        if self.constant and node in self.constant.symbols:
            value, dimension = units.in_base_units(self.constant.name)
            whole = make(TermOp.QUANTITY, numeral(value), text=str(dimension) if self.unit else "")
        elif self.constant or (own == [self.unit] and (literal(node) or node.op is Op.MEASURE)):
            return _without_units(node)
        else:
            whole = self.lowered(node, reading)
        is_temperature = len(own) == 1 and {*own, self.unit} <= set(_TEMPERATURES) and literal(node)
        if is_temperature and not reading.other(DIFFERENCE):
            shift = numeral(units.zero_of(own[0]) - units.zero_of(self.unit))
            whole = make(Op.ADD, whole, make(TermOp.QUANTITY, shift, text="K"))
        return make(Op.DIVIDE, whole, make(TermOp.QUANTITY, number(1), text=self.unit))

    def described(self) -> Sequence[str]:
        return [f"the sides are in {self.unit.replace('{', '').replace('}', '')}"] if self.unit else []


def of_link(sides: Sequence[Node], sign: str, context: Context) -> Quantities | None:
    left, right = sides
    unit = (_units_in(right) or [context.premises.unit])[-1]
    if sign in "=≈" and {ref.name for ref in refs_in(right)} <= {"π"}:
        own = [each for each in constants() if left in each.symbols] if left.op in (Op.SYMBOL, Op.SUBSCRIPT) else []
        named = named_in(context.premises.text) if own else None
        if named in own and named:
            return Quantities(unit, named, bool(unit) and not named.varies)
        fitting = (each for each in own if unit and units.in_base_units(each.name)[1] == units.measure(unit)[1])
        if constant := next(fitting, None):
            return Quantities(unit, constant, False)
    bodies = [each.body for ref in refs_in(left) for each in context.definitions.get(ref.name, ())[:1]]
    return Quantities(unit) if _units_in(right) and any(map(_units_in, (left, *bodies))) else None
