"""Resolve functions. This is the one place that tells a call from a product."""

from dataclasses import replace

from studycli.latex.readings import ambiguity
from studycli.latex.tree import EMPTY, Node, Op, make, number, whole_number
from studycli.maths.calls import unwrap
from studycli.maths.context import Trait
from studycli.maths.conventions import (
    CONSTANTS,
    DERIVATIVE_MARKS,
    FUNCTION_LETTERS,
    GROWTH_ORDERS,
    SPECIAL_FUNCTIONS,
)
from studycli.maths.errors import OrderOfGrowth, Undecided
from studycli.maths.names import Ref, letter, ref_of, refs_in, shown
from studycli.maths.resolve.differentials import differential
from studycli.maths.resolve.resolver import Bindings, Resolver
from studycli.maths.terms import Symbol, SymbolKind, Term, TermOp, integer, matrix, same_operator

AS_FACTOR = ambiguity("`{}` read as a factor", likely=False)
AS_FUNCTION = ambiguity("`{}` read as a function", likely=False)
OPEN_FUNCTION = ambiguity("`{}` read as any function")
UNCLEAR_VARIABLE = "cannot tell which variable this derivative is taken by"
LOG_BASE = ambiguity("`log` taken to base 2", "`log` taken to base 10")
NATURAL_LOG = ambiguity("`log` taken to base e", likely=False)
DEGREES = ambiguity("angles read in degrees", likely=False)
# What a function is differentiated by, in f'(2x). It is no letter, so no note can hold it.
ARGUMENT = Symbol("argument")


def standard_function(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    resolved = resolver.inside(node, bindings)
    if node.text in ("log", "lg") and len(node.args) == 1:
        bases = [None, 2, 10] if node.text == "log" else [10, 2, 10]
        said = resolver.context.log_base if node.text == "log" else ""
        if said:
            base = None if said == "e" or resolver.reading.other(NATURAL_LOG) else int(said)
        else:
            base = bases[resolver.reading.other(LOG_BASE)]
        return Term(Op.FUNCTION, (*resolved.args, *([integer(base)] if base else [])), "log", node.span)
    is_round = node.text in ("sin", "cos", "tan") and (whole_number(node.args[0]) or 0) > 4
    if is_round and resolver.reading.other(DEGREES):
        return resolved.with_args(Term(Op.UNIT, resolved.args, "°"))
    return resolved


def calls_and_factors(resolver: Resolver, node: Node, bindings: Bindings) -> Term:
    factors: list[Term] = []
    queue = list(node.args)
    while queue:
        head = queue.pop(0)
        brackets, wrappers = unwrap(queue[0] if queue else EMPTY)
        if head.text == "d" and queue and (found := differential(resolver, queue, bindings)):
            queue.pop(0)
            factors.append(found)
        elif brackets.op is Op.BRACKET and _is_function(resolver, head, brackets, bindings):
            queue.pop(0)
            factors.append(_scripted_call(resolver, head, brackets, wrappers, bindings))
        elif head.text == "Δ" and queue and (ref := ref_of(queue[0])) and head.op is Op.SYMBOL:
            queue[0] = _renamed(queue[0], "Δ" + ref.name[0])
        elif head.text == "Δ" and queue and queue[0].op is Op.POWER and ref_of(queue[0].args[0]):
            queue[0] = _renamed(queue[0], "Δ" + unwrap(queue[0])[0].text)
        else:
            factors.append(resolver.resolve(head, bindings))
    return factors[0].at(node.span) if len(factors) == 1 else same_operator(node, *factors)


def _renamed(node: Node, name: str) -> Node:
    return (
        replace(node, text=name)
        if node.op is Op.SYMBOL
        else node.with_args(_renamed(node.args[0], name), *node.args[1:])
    )


def _callee(head: Node, bindings: Bindings) -> tuple[Ref | None, Node, Node | None]:
    """Take apart `f''`, `∇f`, `f^{(k)}` or `f^2`: the name, the order of its derivative, and any power."""
    if head.op is Op.DERIVATIVE and head.args[0] == EMPTY:
        return ref_of(head.args[2], bindings.names), head.args[1], None
    if head.op is Op.PRIME and head.text.startswith("′"):
        ref, order, power = _callee(head.args[0].bare, bindings)
        primes = number(len(head.text))
        return None if power else ref, primes if order == EMPTY else Node(Op.ADD, (order, primes)), None
    ref = ref_of(head, bindings.names)
    if ref and ref.name[-1] in DERIVATIVE_MARKS:
        return Ref(ref.name[:-1], ref.indices), number(DERIVATIVE_MARKS[ref.name[-1]]), None
    if (
        head.op is Op.POWER
        and not (ref and head.args[1].op is Op.LIST)
        and (base := ref_of(head.args[0], bindings.names))
    ):
        if ref is None:
            return base, EMPTY, head.args[1]
        if letter(base.name) in "fghFy" and head.args[1].text == "()":
            return base, head.args[1].bare, None
    return ref, EMPTY, None


def _is_function(resolver: Resolver, head: Node, brackets: Node, bindings: Bindings) -> bool:
    if head.op is Op.DERIVATIVE and head.args[0] != EMPTY and ref_of(head.args[2]):
        if all(not arg.args or ref_of(arg) for arg in brackets.args):
            raise Undecided("cannot tell a derivative at a point from a product")
        return False
    ref, order, power = _callee(head, bindings)
    whole = ref_of(head, bindings.names)
    if (
        ref is None
        or ref.key in bindings.names
        or (whole and whole != ref and resolver.context.declared(whole).rank is not None)
    ):
        return False
    context, name = resolver.context, ref.name
    defined = context.definitions.get(name, ())
    is_value = name in resolver.usage.values or name in CONSTANTS
    if Trait.FUNCTION in context.declared(ref).traits or len(brackets.args) > 1:
        return not (is_value and brackets.text.strip("(,)") == "" and not defined and not refs_in(brackets))
    if defined and defined[0].parameters is not None and not is_value:
        return True
    argument = brackets.args[0]
    is_simple = ref_of(argument) is not None or argument.op is Op.NUMBER
    if defined and not is_value and argument.op is Op.SYMBOL and argument.text in defined[0].names:
        return not resolver.reading.other(AS_FACTOR, shown(name))
    if name in resolver.usage.measured and argument in resolver.usage.integrated:
        raise Undecided(f"the norm or inner product of a function such as `{shown(name)}` is not evaluated")
    is_word = len(name) > 1 and name[1].isalpha()
    is_summed = any(Symbol(index.text) in bindings.names for index in ref.indices) and not is_simple
    if is_value or is_summed or context.declared(ref).rank is not None or (defined and defined[0].parameters is None):
        usual = is_word and not is_value
    else:
        usual = is_word or letter(name) in FUNCTION_LETTERS or name[0] in FUNCTION_LETTERS | GROWTH_ORDERS
        usual = usual or order != EMPTY or (is_simple and (power is None or brackets.text == "()"))
        usual = usual or (letter(name) in "pqσuvTL" and not ref.indices and power is None)
    if not usual and not is_simple and is_value:
        return False
    return usual != resolver.reading.other(AS_FACTOR if usual else AS_FUNCTION, shown(name))


def _scripted_call(resolver: Resolver, head: Node, brackets: Node, wrappers: list[Node], bindings: Bindings) -> Term:
    """A call, under whatever scripts hang on its closing bracket."""
    if not wrappers:
        return _call(resolver, head, brackets, bindings).at(head.span.join(brackets.span))
    node = make(Op.BRACKET, make(Op.PRODUCT, head, brackets), text="()")
    for wrapper in reversed(wrappers):
        node = make(wrapper.op, node, *wrapper.args[1:], text=wrapper.text, span=wrapper.span)
    return resolver.resolve(node, bindings)


def _call(resolver: Resolver, head: Node, brackets: Node, bindings: Bindings) -> Term:
    ref, order, power = _callee(head, bindings)
    assert ref is not None
    if ref.name in GROWTH_ORDERS:
        raise OrderOfGrowth("an order of growth has no value")
    arguments = [resolver.resolve(argument, bindings) for argument in brackets.args]
    if power is not None and whole_number(power) == -1:
        resolver.guesses.append(f"the inverse of `{shown(ref.name)}` is not computed")
        ref, power = Ref(ref.name + "⁻¹", ref.indices), None
    if order == EMPTY:
        value = _apply(resolver, ref, brackets, arguments, bindings)
        if power is None:
            return value
        resolver.guesses.append("a power on a function may mean applying it again")
        return Term(Op.POWER, (value, resolver.resolve(power, bindings)))
    if len(arguments) > 1 and head.op is not Op.DERIVATIVE:
        raise Undecided(UNCLEAR_VARIABLE)
    bound, inner = bindings.bind(ARGUMENT)
    at, given = arguments[0], [bound]
    if len(arguments) > 1:
        at = matrix(zip(arguments), "tuple")
        given = [Term(TermOp.ENTRY, (bound, integer(place + 1))) for place in range(len(arguments))]
    # No definition for particular arguments fits these.
    value = _apply(resolver, ref, brackets.with_args(*[EMPTY] * len(given)), given, inner)
    slope = Term(Op.DERIVATIVE, (bound, resolver.resolve(order, bindings), value), "∇", head.span)
    return Term(TermOp.LET, (bound, at, slope))


def _apply(resolver: Resolver, ref: Ref, brackets: Node, arguments: list[Term], bindings: Bindings) -> Term:
    indices = [resolver.resolve(index, bindings) for index in ref.indices]
    if found := resolver.lookup(ref, brackets, bindings):
        return resolver.expand(found, [*indices, *arguments], bindings)
    is_special = ref.name in SPECIAL_FUNCTIONS and len(arguments) == 1 and not indices
    if is_special and not resolver.reading.other(OPEN_FUNCTION, ref.name):
        if ref.name != "Γ":
            resolver.guesses.append(f"`{ref.name}` is not defined")
        return Term(Op.FUNCTION, tuple(arguments), SPECIAL_FUNCTIONS[ref.name])
    return open_call(ref, (*indices, *arguments), brackets.text[1:-1])


def open_call(ref: Ref, inputs: tuple[Term, ...], separators: str = "") -> Term:
    return Term(TermOp.CALL, inputs, symbol=Symbol(ref.name, len(ref.indices), SymbolKind.FUNCTION, separators))
