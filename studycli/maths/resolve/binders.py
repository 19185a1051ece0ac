"""Resolve the operators that bind a variable: sums, products, integrals, limits and evaluation bars."""

from studycli.latex.tree import EMPTY, Node, Op, has_free, items, number
from studycli.maths.conventions import CONSTANTS, VARIABLE_LETTERS
from studycli.maths.errors import Undecided
from studycli.maths.names import INDEX_LETTERS, ref_of, refs_in
from studycli.maths.resolve import sets
from studycli.maths.resolve.resolver import Bindings, Resolver
from studycli.maths.terms import NOTHING, Symbol, Term, integer, same_operator


def big_operator(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    index, lower, upper, condition, body = node.args
    index = _only_index(body, bindings) if index == EMPTY else index
    written = () if condition == EMPTY else items(condition)
    tests = [each for test in written for each in sets.spelled_out(resolver, test, bindings)]
    for test in [test for test in tests if test.text == "∈" and test.args[0] == index]:
        if not (members := ref_of(test.args[1])):
            raise Undecided("cannot list the set that this sum runs over")
        resolver.guesses.append("the set that a sum runs over is not given")
        tests.remove(test)
        lower, upper = number(1), Node(Op.SYMBOL, text=f"|{members.name}|")
    if (
        lower == EMPTY
        and any(not has_free(test.args[-1], index) and test.text in "<≤∣" for test in tests)
        and upper == EMPTY
    ):
        resolver.guesses.append("a sum does not say where it starts")
    if upper == EMPTY and index in resolver.usage.limits:
        lower, upper = resolver.usage.limits[index][0] if lower == EMPTY else lower, resolver.usage.limits[index][1]
    variable, inner = bindings.bind(_key(index))
    required = Term(Op.ALL, tuple(resolver.resolve(test, inner) for test in tests))
    first, last = (resolver.resolve(limit, bindings) for limit in (number(1) if lower == EMPTY else lower, upper))
    term = resolver.resolve(body, inner)
    if given := resolver.given:
        noted = given.ranges.pop(variable.variable, None)
        if last == NOTHING and (values := noted or given.range_of(variable.variable)):
            first, last = integer(values.start) if node.args[1] == EMPTY else first, integer(values.stop - 1)
    return same_operator(node, variable, first, last, required, term)


def integral(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    variable, lower, upper, body = node.args
    # A defined name, or a part such as the `x_a` of a mixture, is one that others depend on.
    is_state = variable.text in resolver.context.definitions or variable.op is Op.SUBSCRIPT
    if not has_free(body, variable) and is_state and refs_in(body):
        raise Undecided("it is not said how the integrand depends on its variable")
    if lower == EMPTY:
        return resolver.inside(node, bindings)
    if upper == EMPTY:
        if not (region := ref_of(lower)):
            raise Undecided("an integral over a region cannot be computed")
        resolver.guesses.append("the range of an integral is not given")
        lower, length = (Node(Op.SYMBOL, text=f"{part} {region.name}") for part in ("inf", "length of"))
        upper = Node(Op.ADD, (lower, Node(Op.BARS, (length,))))
    return binder(resolver, node.with_args(variable, lower, upper, body), bindings)


def binder(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    variable, inner = bindings.bind(_key(node.args[0]))
    limits = [resolver.resolve(limit, bindings) for limit in node.args[1:-1]]
    return same_operator(node, variable, *limits, resolver.resolve(node.args[-1], inner))


def evaluated(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    variable, *rest = node.args
    if variable == EMPTY:
        symbols = list(dict.fromkeys(n for n in rest[-1].walk() if n.op is Op.SYMBOL and n.text not in CONSTANTS))
        usual = [Node(Op.SYMBOL, text=name) for name in VARIABLE_LETTERS]
        candidates = [*resolver.usage.integrated, *(symbols if len(symbols) == 1 else []), *usual]
        variable = next((candidate for candidate in candidates if has_free(rest[-1], candidate)), EMPTY)
        if variable == EMPTY:
            raise Undecided("cannot tell which variable the evaluation bar sets")
        if variable not in resolver.usage.integrated and len(symbols) > 1:
            resolver.guesses.append("the evaluation bar does not name its variable")
    return binder(resolver, node.with_args(variable, *rest), bindings)


def _key(variable: Node) -> Symbol:
    if ref := ref_of(variable):
        return ref.key
    raise Undecided("cannot tell which variable is meant to run")


def _only_index(body: Node, bindings: Bindings) -> Node:
    """The index of a sum that does not name one."""
    indices = {index for ref in refs_in(body) for index in ref.indices if index.text in INDEX_LETTERS}
    free = [index for index in indices if Symbol(index.text) not in bindings.names and has_free(body, index)]
    if len(free) != 1:
        raise Undecided("cannot tell what this sum runs over")
    return free[0]
