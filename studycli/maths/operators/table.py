"""Every operator of a term. One that has no entry here is an error."""

from studycli.latex.tree import Op
from studycli.maths.evaluator import Operator
from studycli.maths.operators import (
    algebra,
    analysis,
    arrays,
    functions,
    logic,
    optimum,
    probability,
    sets,
    sums,
    variables,
)

OPERATORS: dict[Op, Operator] = {
    **variables.VARIABLES,
    **algebra.ALGEBRA,
    **functions.FUNCTIONS,
    **arrays.ARRAYS,
    **sums.SUMS,
    **analysis.ANALYSIS,
    **optimum.OPTIMUM,
    **logic.LOGIC,
    **probability.PROBABILITY,
    **sets.SETS,
}
SHAPE_RULES = {op: each.shape for op, each in OPERATORS.items()}
