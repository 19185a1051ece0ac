"""Why a term has no value. The text of each says it to the reader, and the class says it to the code."""

from studycli.latex.tokens import LatexPastLimit
from studycli.maths.terms import Term

# No one formula may stop the others from being checked, whatever it makes the arithmetic do.
BREAKDOWNS = (ArithmeticError, RecursionError, MemoryError, ValueError, TypeError, LookupError)


def broken_down(error: Exception) -> str:
    return f"it could not be computed ({type(error).__name__})"


class Undecided(Exception):
    """The expression cannot be evaluated at all. The text says why."""


class OrderOfGrowth(Undecided):
    """The term is an order of growth, such as O(n)."""


class OverBudget(Undecided):
    """The term is too large, or takes too much work."""


class PastLimit(OverBudget):
    """The term is past one of the documented limits, which the message names."""


class Undefined(Exception):
    """The expression has no value at this point, though it may at others."""


class UndefinedPastLimit(Undefined):
    """At this point it is past one of the documented limits."""


class NoValue(Undefined):
    """An operation was given what it does not take."""


class DividesByZero(NoValue):
    pass


class NotReal(Undefined):
    pass


class Diverges(Undefined):
    pass


class Unusable(Exception):
    """This instance of a setting is of no use, as when its problem is infeasible. Another may be."""


class Clash(Exception):
    """Shapes that do not fit. It is `certain` if no convention, such as broadcasting, could excuse it."""

    def __init__(self, message: str, term: Term, certain: bool = False, part: Term | None = None) -> None:
        super().__init__(message)
        self.term, self.certain, self.place = term, certain, (part or term).span
        # Whether every array in it has a declared rank, rather than one taken from its notation.
        self.declared = False


# The point is outside the expression's domain, and not just past what we can compute.
OUTSIDE_DOMAIN = (DividesByZero, NotReal, Diverges)
NO_MEANING = (Undecided, Undefined, Clash, OverflowError)


def is_past_limit(error: Exception | None) -> bool:
    return isinstance(error, (PastLimit, UndefinedPastLimit, LatexPastLimit))
