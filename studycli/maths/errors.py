"""Why an expression has no value."""

from studycli.latex.tree import Node

NO_VALUE = "a part of it has no value"
DIVIDES_BY_ZERO = "it divides by zero"
# Every refusal of what is too large says this, and then the number.
PAST_LIMIT = "the limit of"
# No one formula may stop the others from being checked, whatever it makes the arithmetic do.
BREAKDOWNS = (ArithmeticError, RecursionError, MemoryError, ValueError, TypeError, LookupError)


def broken_down(error: Exception) -> str:
    return f"it could not be computed ({type(error).__name__})"


class Undecided(Exception):
    """The expression cannot be evaluated at all. The text says why."""


class OverBudget(Undecided):
    """It is past one of the limits. The text names which."""


class Undefined(Exception):
    """The expression has no value at this point, though it may at others."""


class Unusable(Exception):
    """This instance of a setting is of no use, as when its problem is infeasible. Another may be."""


class Clash(Exception):
    """Shapes that do not fit. It is `certain` if no convention, such as broadcasting, could excuse it."""

    def __init__(self, message: str, node: Node, certain: bool = False, part: Node | None = None) -> None:
        super().__init__(message)
        self.node, self.certain, self.place = node, certain, (part or node).span
        # Whether every array in it has a declared rank, rather than one taken from its notation.
        self.declared = False
