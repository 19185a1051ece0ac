"""Resolve derivatives: find what each is taken of, and by."""

from studycli.latex.tree import EMPTY, Node, Op, has_free, number
from studycli.maths.calls import as_call
from studycli.maths.errors import Undecided
from studycli.maths.names import Ref, plain, ref_of, refs_in, shown
from studycli.maths.resolve.calls import ARGUMENT, UNCLEAR_VARIABLE, open_call
from studycli.maths.resolve.given_names import outside_problems, starred
from studycli.maths.resolve.resolver import Bindings, Resolver
from studycli.maths.terms import NOTHING, ONE, Symbol, Term, TermOp, integer, same_operator


def implicit_function(resolver: Resolver, ref: Ref, order: int, bindings: Bindings) -> Term:
    """The y of dy/dx or of y': its definition, or else any function of the claim's variables."""
    resolver.usage.values.discard(ref.name)
    found = resolver.lookup(ref, None, bindings)
    variables = [
        resolver.variable(each.name, tuple(resolver.resolve(index, bindings) for index in each.indices))
        for each in resolver.usage.independent
    ]
    if found and not variables:
        variables = [resolver.resolve(each, bindings) for each in found.variables]
    is_unclear = any(each.symbol == Symbol(ref.name) or (each.args and not found) for each in variables)
    if (order or not found) and (not variables or is_unclear):
        raise Undecided(f"it is not said how `{shown(ref.name)}` depends on the other symbols")
    indices = [resolver.resolve(index, bindings) for index in ref.indices]
    variables = [bindings.names.get(each.symbol, each) if each.symbol else each for each in variables]
    if order and variables[0].op is not TermOp.VARIABLE:
        raise Undecided(UNCLEAR_VARIABLE)
    value = resolver.expand(found, indices, bindings) if found else open_call(ref, (*indices, *variables))
    return Term(Op.DERIVATIVE, (variables[0], integer(order), value), "d") if order else value


def primed(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    if not node.text.startswith("′") or not resolver.usage.independent:
        raise Undecided(f"cannot tell what `{node.text}` means here")
    by = Node(Op.SYMBOL, text=resolver.usage.independent[0].name)
    return derivative(
        resolver, Node(Op.DERIVATIVE, (by, number(len(node.text)), node.args[0]), "d", node.span), bindings
    )


def derivative(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    written, order, body = node.args
    if written == EMPTY and (ref := ref_of(body)):
        found = next(iter(resolver.context.definitions.get(ref.name, ())), None)
        written = found.parameters[0] if found and found.parameters and len(found.parameters) == 1 else EMPTY
        resolver.usage.values.discard(ref.name)
    if not (by := ref_of(written, bindings.names)):
        raise Undecided(UNCLEAR_VARIABLE)
    if resolver.given and (place := _parameter(resolver, body, by, bindings)) is not None:
        return _by_argument(resolver, node, place, bindings)
    at = resolver.resolve(written, bindings)
    if resolver.given and at.op is TermOp.ENTRY and order == number(1) and NOTHING not in at.args:
        return at.with_args(same_operator(node, at.args[0], ONE, resolver.resolve(body, bindings)), *at.args[1:])
    varied, inner = (at, bindings) if at.op is TermOp.VARIABLE else bindings.bind(by.key)
    value = resolver.resolve(body, inner)
    related = {_in_any_font(part.variable) for part in value.walk() if part.op is TermOp.VARIABLE}
    if related and not has_free(value, varied) and _in_any_font(varied.variable) not in related:
        raise Undecided(f"it is not said how this depends on `{shown(by.name)}`")
    if resolver.given and any(part.symbol == starred(varied.variable) for part in outside_problems(value)):
        raise Undecided("cannot tell whether the derivative is taken before or after the solution is put in")
    slope = same_operator(node, varied, resolver.resolve(order, bindings), value)
    return slope if varied is at else Term(TermOp.LET, (varied, at, slope), span=node.span)


def _in_any_font(symbol: Symbol) -> Symbol:
    return symbol._replace(name=plain(symbol.name))


def _parameter(resolver: Resolver, body: Node, by: Ref, bindings: Bindings) -> int | None:
    """Which argument of a defined function a name stands for, if it is not itself among those given."""
    if not (call := as_call(body, bindings.names)):
        return None
    found = resolver.lookup(*call, bindings)
    parameters = [ref_of(parameter) for parameter in (found and found.parameters) or ()]
    return parameters.index(by) if by in parameters and by not in refs_in(call[1]) else None


def _by_argument(resolver: Resolver, node: Node, place: int, bindings: Bindings) -> Term:
    """Resolve ∇_x L(x*, a), where the x names an argument and the derivative is taken there at x*."""
    _, order, call = node.args
    name, brackets = call.args
    bound, inner = bindings.bind(ARGUMENT)
    arguments = (*brackets.args[:place], Node(Op.SYMBOL, text=ARGUMENT.name), *brackets.args[place + 1 :])
    value = resolver.resolve(call.with_args(name, brackets.with_args(*arguments)), inner)
    slope = same_operator(node, bound, resolver.resolve(order, bindings), value)
    return Term(TermOp.LET, (bound, resolver.resolve(brackets.args[place], bindings), slope), span=node.span)
