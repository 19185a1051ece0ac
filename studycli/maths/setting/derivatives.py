"""Resolve the derivatives that are written at an optimum: at a solution, or by one entry of a vector."""

from dataclasses import replace

from studycli.latex.tree import EMPTY, Node, Op, number
from studycli.maths.errors import Undecided
from studycli.maths.meaning import calls
from studycli.maths.meaning.resolve import Resolver, Scope
from studycli.maths.names import Ref, reference, references
from studycli.maths.setting.givens import OPTIMAL
from studycli.maths.setting.variables import free_variables


def derivative(resolver: Resolver, node: Node, scope: Scope) -> Node:
    written, order, body = node.args
    by = reference(written, scope.names)
    if by and (place := _parameter(resolver, body, by, scope)) is not None:
        return _by_argument(resolver, node, place, scope)
    at = resolver.resolve(written, scope) if by else EMPTY
    if at.op is Op.ENTRY and order == number(1) and EMPTY not in at.args:
        return at.with_args(node.with_args(at.args[0], order, resolver.resolve(body, scope)), *at.args[1:])
    slope = calls.derivative(resolver, node, scope)
    if slope.op is Op.DERIVATIVE and slope.args[0].text + OPTIMAL in free_variables(slope.args[2]):
        raise Undecided("cannot tell whether the derivative is taken before or after the solution is put in")
    return slope


def _parameter(resolver: Resolver, call: Node, by: Ref, scope: Scope) -> int | None:
    """Which argument of a defined function a name stands for, if it is not itself among those given."""
    if call.op is not Op.PRODUCT or len(call.args) != 2 or call.args[1].op is not Op.BRACKET:
        return None
    name, brackets = reference(call.args[0], scope.names), call.args[1]
    found = name and resolver.lookup(name, brackets, scope)
    parameters = [reference(parameter) for parameter in (found and found.parameters) or ()]
    return parameters.index(by) if by in parameters and by not in references(brackets) else None


def _by_argument(resolver: Resolver, node: Node, place: int, scope: Scope) -> Node:
    """In ∇_x L(x*, a), the x names an argument, and the derivative is taken there at x*."""
    _, order, call = node.args
    name, brackets = call.args
    variable, inner = scope.bind("argument")
    arguments = (*brackets.args[:place], Node(Op.SYMBOL, text=variable.text), *brackets.args[place + 1 :])
    inner = replace(inner, names={**inner.names, variable.text: variable})
    value = resolver.resolve(call.with_args(name, brackets.with_args(*arguments)), inner)
    slope = node.with_args(variable, resolver.resolve(order, scope), value)
    return Node(Op.LET, (variable, resolver.resolve(brackets.args[place], scope), slope), span=node.span)
