"""Resolve functions: tell a call from a product, and find what a derivative is taken of and by."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from studycli.latex.readings import ambiguity
from studycli.latex.tree import EMPTY, Node, Op, make, mentions, number, whole_number
from studycli.maths.context import Trait
from studycli.maths.conventions import (
    CONSTANTS,
    DERIVATIVE_MARKS,
    FUNCTION_LETTERS,
    GROWTH_ORDERS,
    SPECIAL_FUNCTIONS,
)
from studycli.maths.errors import Undecided
from studycli.maths.meaning.differentials import differential
from studycli.maths.meaning.survey import unwrap
from studycli.maths.names import Ref, letter, plain, reference, references, shown

if TYPE_CHECKING:
    from studycli.maths.meaning.resolve import Resolver, Scope

AS_FACTOR = ambiguity("`{}` read as a factor", likely=False)
AS_FUNCTION = ambiguity("`{}` read as a function", likely=False)
OPEN_FUNCTION = ambiguity("`{}` read as any function")
GROWTH = "an order of growth has no value"


def grouped(factors: Sequence[Node]) -> tuple[Node, ...]:
    """Factors with each `f(x)` kept together, so that dots between them repeat whole calls."""
    groups: list[Node] = []
    for factor in factors:
        is_call = bool(groups) and reference(groups[-1]) and factor.op is Op.BRACKET and not factor.has(Op.ADD)
        groups.append(make(Op.PRODUCT, groups.pop(), factor) if is_call else factor)
    return tuple(groups)


def product(resolver: "Resolver", node: Node, scope: "Scope") -> Node:
    factors: list[Node] = []
    queue = list(node.args)
    while queue:
        head = queue.pop(0)
        brackets, wrappers = unwrap(queue[0] if queue else EMPTY)
        if head.text == "d" and queue and (found := differential(resolver, queue, scope)):
            queue.pop(0)
            factors.append(found)
        elif brackets.op is Op.BRACKET and _is_function(resolver, head, brackets, scope):
            queue.pop(0)
            factors.append(_scripted_call(resolver, head, brackets, wrappers, scope))
        elif head.text == "Δ" and queue and (ref := reference(queue[0])) and head.op is Op.SYMBOL:
            queue[0] = _renamed(queue[0], "Δ" + ref.name[0])
        elif head.text == "Δ" and queue and queue[0].op is Op.POWER and reference(queue[0].args[0]):
            queue[0] = _renamed(queue[0], "Δ" + unwrap(queue[0])[0].text)
        else:
            factors.append(resolver.resolve(head, scope))
    return factors[0].at(node.span) if len(factors) == 1 else node.with_args(*factors)


def _renamed(node: Node, name: str) -> Node:
    return (
        replace(node, text=name)
        if node.op is Op.SYMBOL
        else node.with_args(_renamed(node.args[0], name), *node.args[1:])
    )


def _callee(head: Node, scope: "Scope") -> tuple[Ref | None, Node, Node | None]:
    """Take apart `f''`, `∇f`, `f^{(k)}` or `f^2`: the name, the order of its derivative, and any power."""
    if head.op is Op.DERIVATIVE and head.args[0] == EMPTY:
        return reference(head.args[2], scope.names), head.args[1], None
    if head.op is Op.PRIME and head.text.startswith("′"):
        ref, order, power = _callee(head.args[0].bare, scope)
        primes = number(len(head.text))
        return None if power else ref, primes if order == EMPTY else Node(Op.ADD, (order, primes)), None
    ref = reference(head, scope.names)
    if ref and ref.name[-1] in DERIVATIVE_MARKS:
        return Ref(ref.name[:-1], ref.indices), number(DERIVATIVE_MARKS[ref.name[-1]]), None
    if (
        head.op is Op.POWER
        and not (ref and head.args[1].op is Op.LIST)
        and (base := reference(head.args[0], scope.names))
    ):
        if ref is None:
            return base, EMPTY, head.args[1]
        if letter(base.name) in "fghFy" and head.args[1].text == "()":
            return base, head.args[1].bare, None
    return ref, EMPTY, None


def _is_function(resolver: "Resolver", head: Node, brackets: Node, scope: "Scope") -> bool:
    if head.op is Op.DERIVATIVE and head.args[0] != EMPTY and reference(head.args[2]):
        if all(not arg.args or reference(arg) for arg in brackets.args):
            raise Undecided("cannot tell a derivative at a point from a product")
        return False
    ref, order, power = _callee(head, scope)
    whole = reference(head, scope.names)
    if (
        ref is None
        or ref.key in scope.names
        or (whole and whole != ref and resolver.context.declared(whole).rank is not None)
    ):
        return False
    context, name = resolver.context, ref.name
    defined = context.definitions.get(name, ())
    is_value = name in resolver.survey.values or name in CONSTANTS
    if Trait.FUNCTION in context.declared(ref).traits or len(brackets.args) > 1:
        return not (is_value and brackets.text.strip("(,)") == "" and not defined and not references(brackets))
    if defined and defined[0].parameters is not None and not is_value:
        return True
    argument = brackets.args[0]
    is_simple = reference(argument) is not None or argument.op is Op.NUMBER
    if defined and not is_value and argument.op is Op.SYMBOL and argument.text in defined[0].names:
        return not resolver.reading.other(AS_FACTOR, shown(name))
    if name in resolver.survey.measured and argument in resolver.survey.integrated:
        raise Undecided(f"the norm or inner product of a function such as `{shown(name)}` is not evaluated")
    is_word = len(name) > 1 and name[1].isalpha()
    is_summed = any(index.text in scope.names for index in ref.indices) and not is_simple
    if is_value or is_summed or context.declared(ref).rank is not None or (defined and defined[0].parameters is None):
        usual = is_word and not is_value
    else:
        usual = is_word or letter(name) in FUNCTION_LETTERS or name[0] in FUNCTION_LETTERS | GROWTH_ORDERS
        usual = usual or order != EMPTY or (is_simple and (power is None or brackets.text == "()"))
        usual = usual or (letter(name) in "pqσuvTL" and not ref.indices and power is None)
    if not usual and not is_simple and is_value:
        return False
    return usual != resolver.reading.other(AS_FACTOR if usual else AS_FUNCTION, shown(name))


def _scripted_call(resolver: "Resolver", head: Node, brackets: Node, wrappers: list[Node], scope: "Scope") -> Node:
    """A call, under whatever scripts hang on its closing bracket."""
    if not wrappers:
        return _call(resolver, head, brackets, scope).at(head.span.join(brackets.span))
    node = make(Op.BRACKET, make(Op.PRODUCT, head, brackets), text="()")
    for wrapper in reversed(wrappers):
        node = make(wrapper.op, node, *wrapper.args[1:], text=wrapper.text, span=wrapper.span)
    return resolver.resolve(node, scope)


def _call(resolver: "Resolver", head: Node, brackets: Node, scope: "Scope") -> Node:
    ref, order, power = _callee(head, scope)
    assert ref is not None
    if ref.name in GROWTH_ORDERS:
        raise Undecided(GROWTH)
    arguments = [resolver.resolve(argument, scope) for argument in brackets.args]
    if power is not None and whole_number(power) == -1:
        resolver.guesses.append(f"the inverse of `{shown(ref.name)}` is not computed")
        ref, power = Ref(ref.name + "⁻¹", ref.indices), None
    if order == EMPTY:
        value = _apply(resolver, ref, brackets, arguments, scope)
        resolver.guesses += ["a power on a function may mean applying it again"] * (power is not None)
        return value if power is None else Node(Op.POWER, (value, resolver.resolve(power, scope)))
    if len(arguments) > 1 and head.op is not Op.DERIVATIVE:
        raise Undecided("cannot tell which variable this derivative is taken by")
    variable, inner = scope.bind("argument")
    at, given = arguments[0], [variable]
    if len(arguments) > 1:
        at = Node(Op.MATRIX, tuple(Node(Op.LIST, (argument,)) for argument in arguments), "tuple")
        given = [Node(Op.ENTRY, (variable, number(place + 1))) for place in range(len(arguments))]
    value = _apply(resolver, ref, brackets.with_args(*given), given, inner)
    slope = Node(Op.DERIVATIVE, (variable, resolver.resolve(order, scope), value), "∇", head.span)
    return Node(Op.LET, (variable, at, slope))


def _apply(resolver: "Resolver", ref: Ref, brackets: Node, arguments: list[Node], scope: "Scope") -> Node:
    indices = [resolver.resolve(index, scope) for index in ref.indices]
    if found := resolver.lookup(ref, brackets, scope):
        return resolver.expand(found, [*indices, *arguments], scope)
    is_special = ref.name in SPECIAL_FUNCTIONS and len(arguments) == 1 and not indices
    if is_special and not resolver.reading.other(OPEN_FUNCTION, ref.name):
        if ref.name != "Γ":
            resolver.guesses.append(f"`{ref.name}` is not defined")
        return Node(Op.FUNCTION, tuple(arguments), SPECIAL_FUNCTIONS[ref.name])
    return Node(Op.CALL, (*indices, *arguments), f"{ref.family}({brackets.text[1:-1]})")


def implicit_function(resolver: "Resolver", ref: Ref, order: int, scope: "Scope") -> Node:
    """The y of dy/dx or of y': its definition, or else any function of the claim's variables."""
    resolver.survey.values.discard(ref.name)
    found = resolver.lookup(ref, None, scope)
    variables = [resolver.variable(variable.name, variable.indices) for variable in resolver.survey.independent]
    if found and not variables:
        variables = [resolver.resolve(variable, scope) for variable in found.variables]
    if (order or not found) and (not variables or any(v.text == ref.name or (v.args and not found) for v in variables)):
        raise Undecided(f"it is not said how `{shown(ref.name)}` depends on the other symbols")
    indices = [resolver.resolve(index, scope) for index in ref.indices]
    variables = [scope.names.get(variable.text, variable) for variable in variables]
    value = (
        resolver.expand(found, indices, scope) if found else Node(Op.CALL, (*indices, *variables), ref.family + "()")
    )
    return Node(Op.DERIVATIVE, (variables[0], number(order), value), "d") if order else value


def primed(resolver: "Resolver", node: Node, scope: "Scope") -> Node:
    if not node.text.startswith("′") or not resolver.survey.independent:
        raise Undecided(f"cannot tell what `{node.text}` means here")
    variable = Node(Op.SYMBOL, text=resolver.survey.independent[0].name)
    return derivative(
        resolver, Node(Op.DERIVATIVE, (variable, number(len(node.text)), node.args[0]), "d", node.span), scope
    )


def derivative(resolver: "Resolver", node: Node, scope: "Scope") -> Node:
    written, order, body = node.args
    if written == EMPTY and (ref := reference(body)):
        found = next(iter(resolver.context.definitions.get(ref.name, ())), None)
        written = found.parameters[0] if found and found.parameters and len(found.parameters) == 1 else EMPTY
        resolver.survey.values.discard(ref.name)
    if not (by := reference(written, scope.names)):
        raise Undecided("cannot tell which variable this derivative is taken by")
    at = resolver.resolve(written, scope)
    variable, inner = (at, scope) if at.op is Op.VARIABLE else scope.bind(by.key)
    value = resolver.resolve(body, inner)
    related = {part.text for part in value.walk() if part.op is Op.VARIABLE}
    if related and not mentions(value, variable) and plain(variable.text) not in map(plain, related):
        raise Undecided(f"it is not said how this depends on `{shown(by.name)}`")
    slope = node.with_args(variable, resolver.resolve(order, scope), value)
    return slope if variable is at else Node(Op.LET, (variable, at, slope), span=node.span)
