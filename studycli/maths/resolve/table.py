"""Which operators of a parsed tree need a rule of their own to be resolved."""

from studycli.latex.tree import BIG, Op
from studycli.maths.resolve import binders, calls, derivatives, groups, letters, problems, sets
from studycli.maths.resolve.resolver import ResolvingRule, refuse
from studycli.maths.terms import TermOp

# What needs more than its arguments resolved. Any other operator of a parsed tree is the same in a term.
RESOLVING_RULES: dict[Op, ResolvingRule] = {
    **dict.fromkeys((Op.SYMBOL, Op.SUBSCRIPT, Op.PRIME, Op.POWER), letters.name),
    **dict.fromkeys((Op.ADD, Op.DOT, Op.CROSS), groups.series),
    Op.PRODUCT: groups.juxtaposed,
    Op.BRACKET: groups.bracket,
    Op.INNER: groups.inner,
    Op.FUNCTION: calls.standard_function,
    Op.DERIVATIVE: derivatives.derivative,
    **dict.fromkeys(BIG, binders.big_operator),
    Op.INTEGRAL: binders.integral,
    Op.LIMIT: binders.binder,
    Op.EVALUATED: binders.evaluated,
    Op.OPTIMUM: problems.problem,
    Op.CASES: sets.cases,
    Op.RELATION: sets.relation,
    Op.BARS: sets.bars,
    **dict.fromkeys((TermOp.LET, TermOp.DISTRIBUTION, TermOp.OVER_UNIVERSE, TermOp.TAYLOR), binders.binder),
    Op.EITHER_SIGN: groups.either_sign,
    Op.OVERLINE: groups.overline,
    # Unless both sides have units, the numbers alone are compared.
    Op.MEASURE: lambda resolver, node, bindings: resolver.resolve(node.args[0], bindings),
    **dict.fromkeys((Op.JOINED, Op.QUANTIFIED), refuse("it was not shown to be a law of sets or of logic")),
    Op.FIELD: refuse("it was not shown to hold for any field"),
    Op.DOTS: refuse("cannot tell what the dots stand for"),
    Op.COMPOSE: refuse("`∘` is not evaluated"),
}
