"""Operators that stand before their operand: functions, sums, integrals, derivatives, limits, optima."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from studycli.latex import notation
from studycli.latex.atoms import Atom, AtomKind, Row, solid, spelling
from studycli.latex.readings import ambiguity
from studycli.latex.tokens import LatexError
from studycli.latex.tree import BIG_OPERATORS, EMPTY, Node, Op, items, make, number, product, whole_number

if TYPE_CHECKING:
    from studycli.latex.parser import Parser

DERIVATIVE_REACH = ambiguity("the derivative applied to the next factor only")
DERIVATIVE_OF_SUM = ambiguity("the derivative applied to the later terms too", likely=False)
FUNCTION_REACH = ambiguity("`{}` applied to the next factor only", likely=False)
FUNCTION_OF_TERM = ambiguity("`{}` applied to the whole product", likely=False)
POWER_INSIDE = ambiguity("the power taken inside `{}`")
RECIPROCAL = ambiguity("the power -1 of `{}` read as a reciprocal", likely=False)

BIG_SIGNS = "".join(sign for sign in BIG_OPERATORS if len(sign) == 1)
PREFIX_SIGNS = BIG_SIGNS + "∫∬∭∇"
_INTEGRALS = {"∫": 1, "∬": 2, "∭": 3}


def prefixed(parser: "Parser") -> Node | None:
    """Read an operator and its operand, if one comes next."""
    atom = parser.peek()
    rule = atom and _rule(atom, parser.peek(1))
    return rule(parser, parser.take()) if rule else None


def _rule(atom: Atom, following: Atom | None = None) -> Callable[["Parser", Atom], Node] | None:
    if atom.kind is AtomKind.SIGN:
        return _gradient if atom.text == "∂" and atom.sub else _SIGN_RULES.get(atom.text)
    if atom.kind is AtomKind.ACCENT and spelling(atom.parts[0]) == "∇":
        return _gradient
    if atom.kind is AtomKind.FRACTION:
        return _derivative if _is_derivative(atom) else None
    if atom.kind is not AtomKind.WORD:
        return None
    if atom.text in BIG_OPERATORS and atom.sub:
        return _big_operator
    if atom.text in notation.OPTIMISERS and not atom.sub and _colon(following) is not None:
        return _optimum_of_set
    if atom.text in notation.OPTIMISERS and (atom.sub or atom.text not in notation.FUNCTIONS):
        return _optimum
    return _limit if atom.text == "lim" else _function if atom.text in notation.FUNCTIONS else None


def opens_scope(atoms: list[Atom]) -> bool:
    """Whether the term that these atoms start has a sum or a limit in it."""
    for atom in atoms[1:]:
        if atom.is_sign("+-"):
            return False
        if _rule(atom) in (_big_operator, _limit):
            return True
    return False


def _function(parser: "Parser", atom: Atom) -> Node:
    name, first = notation.FUNCTIONS[atom.text], parser.peek()
    outside = None
    if "′" in spelling(atom.sup):
        raise LatexError(f"a prime on `{name}` itself is not evaluated", atom.span)
    if first and first.kind is AtomKind.FENCE and first.text in ("()", "[]", "{}") and not first.sub:
        parser.take()
        if first.sup and not parser.reading.other(POWER_INSIDE, name):
            first, outside = replace(first, sup=None), first
        parser.position -= 1
        parser.atoms[parser.position] = first
        operand = parser.factor()
        parser.atoms[parser.atoms.index(first)] = outside or first
        following = parser.peek()
        if following and following.kind is AtomKind.FENCE and parser.reading.other(FUNCTION_OF_TERM, name):
            operand = make(Op.PRODUCT, operand, parser.factors())
    else:
        operand = parser.signed(lambda: _bare_operand(parser, name))
        if parser.at("/") and parser.reading.other(FUNCTION_OF_TERM, name):
            parser.operator()
            operand = make(Op.DIVIDE, operand, parser.factor())
    arguments = operand.args if operand.op is Op.BRACKET and not operand.text[1:-1].strip(",") else (operand,)
    if atom.sub:
        if name != "log":
            raise LatexError(f"`{name}` takes no subscript", atom.span)
        arguments = (*arguments, parser.inner(atom.sub))
    if spelling(atom.sup) == "-1" and name in notation.INVERSES and not parser.reading.other(RECIPROCAL, name):
        name, atom = notation.INVERSES[name], replace(atom, sup=None)
    node = make(Op.FUNCTION, *arguments, text=name, span=atom.span.join(operand.span))
    node = parser.scripted(node, replace(atom, sub=None))
    return parser.scripted(node, outside) if outside else node


def _bare_operand(parser: "Parser", name: str) -> Node:
    """The operand of `sin 2x`: the factors up to the next function or operator."""
    factors = [parser.factor()]
    while parser.starts_factor() and (atom := parser.peek()) and not _rule(atom) and atom.kind is not AtomKind.SIGN:
        # In `sin x (1 + x)` the bracket is a factor, but in `log p(x)` it is an argument.
        is_call = factors[-1].op in (Op.SYMBOL, Op.SUBSCRIPT) and factors[-1].text not in ("x", "t", "θ")
        usually_stops = atom.kind is AtomKind.FENCE and not is_call and factors[-1].op is not Op.NUMBER
        if parser.reading.other(FUNCTION_REACH, name) != (usually_stops or _looks_like_differential(parser)):
            break
        factors.append(parser.factor())
    return product(factors)


def _conditions(parser: "Parser", script: Row | None) -> tuple[Node, ...]:
    content = solid(script or ())
    rows = content[0].parts if len(content) == 1 and content[0].kind is AtomKind.TABLE else [content]
    return tuple(entry for row in rows if row for entry in items(parser.inner(row)))


def _is_variable(node: Node) -> bool:
    return node.op is Op.SYMBOL or (node.op in (Op.PRIME, Op.SUBSCRIPT) and _is_variable(node.args[0]))


def _big_operator(parser: "Parser", atom: Atom) -> Node:
    ranges: list[list[Node]] = []
    conditions = []
    for entry in _conditions(parser, atom.sub):
        sides, signs = entry.args, entry.text
        known = [index for index, *_ in ranges]
        if _is_variable(entry) or (entry.op is Op.PRODUCT and all(map(_is_variable, sides))):
            ranges += [[index, EMPTY, EMPTY] for index in (sides if entry.op is Op.PRODUCT else [entry])]
        elif entry.op is not Op.RELATION:
            raise LatexError("cannot tell what this sum runs over", atom.span)
        elif len(signs) > 1 and not signs.strip("<≤") and all(map(_is_variable, sides[1:-1])):
            ranges += [[index, sides[0], sides[-1]] for index in sides[1:-1]]
            conditions.append(entry)
        elif not _is_variable(sides[0]):
            raise LatexError("cannot tell what this sum runs over", atom.span)
        elif sides[0] in known:
            conditions.append(entry)
        elif signs in ("=", "≥") and (signs == "=" or sides[1].op is Op.NUMBER):
            upper = EMPTY if signs == "=" else Node(Op.INFINITY)
            # In `i, j = 1` both indices start at 1.
            ranges = [[index, sides[1] if lower == EMPTY else lower, top] for index, lower, top in ranges]
            ranges.append([sides[0], sides[1], upper])
        else:
            ranges.append([sides[0], EMPTY, EMPTY])
            conditions.append(entry)
    ranges = ranges or [[EMPTY, EMPTY, EMPTY]]
    top = parser.inner(atom.sup)
    op = BIG_OPERATORS[atom.text]
    read = parser.multiplicand if op is Op.BIG_PRODUCT else parser.body
    node = read([index for index, *_ in ranges if index != EMPTY])
    condition = make(Op.LIST, *conditions) if conditions else EMPTY
    for index, lower, upper in reversed(ranges):
        node = make(op, index, lower, top if upper == EMPTY else upper, condition, node, span=atom.span)
        condition = EMPTY
    return node


def _is_d(atom: Atom | None) -> bool:
    return atom is not None and atom.text in ("d", "∂") and atom.sub is None


def at_differential(parser: "Parser") -> bool:
    return bool(parser.open_integrals) and _looks_like_differential(parser)


def _looks_like_differential(parser: "Parser") -> bool:
    atom, following = parser.peek(), parser.peek(1)
    if not _is_d(atom) or following is None or (atom and atom.sup):
        return False
    return following.kind in (AtomKind.LETTER, AtomKind.ACCENT)


def _integral(parser: "Parser", atom: Atom) -> Node:
    count = _INTEGRALS[atom.text]
    if count > 1 and atom.has_scripts:
        raise LatexError("an integral over a region cannot be computed", atom.span)
    lift_differential(parser)
    parser.open_integrals += count
    node = number(1) if at_differential(parser) else parser.expression()
    for _ in range(count):
        if not at_differential(parser):
            raise LatexError("this integral has no differential such as `dx`", atom.span)
        parser.take()
        variable = parser.inner((parser.take(),))
        parser.open_integrals -= 1
        lower, upper = parser.inner(atom.sub), parser.inner(atom.sup)
        node = make(Op.INTEGRAL, variable, lower, upper, node, span=atom.span)
    return node


def lift_differential(parser: "Parser") -> None:
    """Rewrite `\\frac{f dx}{g}` as `\\frac{f}{g} dx`."""
    atom = parser.peek()
    if atom and atom.kind is AtomKind.FRACTION and not _is_derivative(atom):
        above = solid(atom.parts[0])
        if len(above) >= 2 and _is_d(above[-2]) and above[-1].kind is AtomKind.LETTER:
            rest = above[:-2] or (Atom(AtomKind.NUMBER, "1", above[-1].span),)
            lifted = [replace(atom, parts=(rest, atom.parts[1])), *above[-2:]]
            parser.atoms[parser.position : parser.position + 1] = lifted


def is_bar(fence: Atom) -> bool:
    """Whether scripts on a bracket are limits to evaluate at, rather than an index and a power."""
    is_index = spelling(fence.sub).strip("ijkn,") == "" and spelling(fence.sup) in ("2", "T", "⊤", "-1")
    return fence.text == "|" or not (is_index or spelling(fence.sub) == notation.POSITIVE_PART)


def evaluated(parser: "Parser", body: Node, bar: Atom) -> Node:
    variable, limits = EMPTY, []
    for limit in (parser.inner(bar.sub), parser.inner(bar.sup)):
        if limit.op is Op.RELATION and limit.text == "=":
            variable, limit = limit.args
        limits.append(limit)
    return make(Op.EVALUATED, variable, *limits, body, span=bar.span)


def _is_derivative(fraction: Atom) -> bool:
    above, below = map(solid, fraction.parts)
    return bool(above) and len(below) > 1 and _is_d(above[0]) and _is_d(below[0]) and not below[1].is_sign("+-")


def _operand(parser: "Parser") -> Node:
    start = parser.position
    node = parser.signed(lambda: parser.term(takes_bar=False))
    is_product = node.op in (Op.PRODUCT, Op.DOT, Op.CROSS)
    if is_product and parser.reading.other(DERIVATIVE_REACH):
        parser.position = start
        factors = [parser.factor()]
        if _is_variable(factors[0]) and (atom := parser.peek()) and atom.kind is AtomKind.FENCE:
            factors.append(parser.factor())
        return product(factors)
    if parser.at("+-") and node.op is not Op.BRACKET and parser.reading.other(DERIVATIVE_OF_SUM):
        parser.position = start
        return parser.expression()
    return node


def _derivative(parser: "Parser", atom: Atom) -> Node:
    above, below = map(solid, atom.parts)
    starts = [index for index, part in enumerate(below) if _is_d(part)] + [len(below)]
    node = parser.inner(above[1:]) if above[1:] else _operand(parser)
    orders = []
    for start, end in reversed(list(pairwise(starts))):
        variable, order = parser.inner(below[start + 1 : end]), number(1)
        if below[start].sup:
            order = parser.inner(below[start].sup)
        elif above[0].sup and variable.op is Op.POWER:
            variable, order = variable.args
        orders.append(order)
        node = make(Op.DERIVATIVE, variable.bare, order, node, text=above[0].text, span=atom.span)
    total = parser.inner(above[0].sup) if above[0].sup else number(1)
    if orders != [total] and whole_number(total) != sum(whole_number(order) or 99 for order in orders):
        raise LatexError("the orders above and below this derivative differ", atom.span)
    return parser.scripted(node, atom)


def slashed_derivative(above: Node, below: Node) -> Node | None:
    """Read `dy/dx` and `∂L/∂w`."""
    if above.op is not Op.PRODUCT or below.op is not Op.PRODUCT:
        return None
    if above.args[0] != below.args[0] or above.args[0].text not in ("d", "∂"):
        return None
    body = product(list(above.args[1:]))
    derivative = make(Op.DERIVATIVE, below.args[1], number(1), body, text=above.args[0].text, span=above.span)
    return product([derivative, *below.args[2:]])


def _gradient(parser: "Parser", atom: Atom) -> Node:
    order = parser.inner(atom.sup) if atom.sup else number(1)
    sign = "∂" if atom.text == "∂" else "∇"
    if sign == "∇" and parser.reads_sets and not atom.has_scripts:
        if parser.at("·•×"):
            name = "curl" if parser.operator().text == "×" else "div"
            return make(Op.FIELD, parser.factors(), text=name, span=atom.span)
        if not parser.peek():
            return make(Op.FIELD, span=atom.span)
    # With no variable named, it turns the function that follows into its gradient, as a prime would.
    body = _operand(parser) if atom.sub else parser.factor()
    return make(Op.DERIVATIVE, parser.inner(atom.sub), order, body, text=sign, span=atom.span)


def _limit(parser: "Parser", atom: Atom) -> Node:
    script, side = list(solid(atom.sub or ())), ""
    if len(script) > 2 and script[-1].is_sign("+-"):
        side = script.pop().text
    elif script and spelling(script[-1].sup) in ("+", "-"):
        side, script[-1] = spelling(script[-1].sup), replace(script[-1], sup=None)
    approach = parser.inner(tuple(script) or None)
    if approach.op is not Op.RELATION or approach.text != "→" or atom.sup:
        raise LatexError("cannot tell what tends to what in this limit", atom.span)
    body = parser.body([approach.args[0]])
    return make(Op.LIMIT, *approach.args, body, text=side, span=atom.span)


def _optimum(parser: "Parser", atom: Atom) -> Node:
    entries = _conditions(parser, atom.sub)
    constraints = [entry for entry in entries if entry.op is Op.RELATION]
    variables = [entry.args[len(entry.args) // 3] if entry.op is Op.RELATION else entry for entry in entries]
    lists = make(Op.LIST, *dict.fromkeys(filter(_is_variable, variables))), make(Op.LIST, *constraints)
    return make(Op.OPTIMUM, *lists, parser.expression(), text=notation.OPTIMISERS[atom.text], span=atom.span)


def _colon(braces: Atom | None) -> int | None:
    """Where the conditions of `{f(x) : x > 0}` begin."""
    is_set = braces and braces.kind is AtomKind.FENCE and braces.text == "{}" and not braces.has_scripts
    inner = braces.parts[0] if braces and is_set else ()
    return next((index for index, atom in enumerate(inner) if atom.is_sign(":|∣")), None)


def _optimum_of_set(parser: "Parser", atom: Atom) -> Node:
    """Its variables are those that are said to lie in a set. If there are none, a setting tells them from its data."""
    braces = parser.take()
    inner, colon = braces.parts[0], _colon(braces) or 0
    body, constraints = parser.inner(inner[:colon]), _conditions(parser, inner[colon + 1 :])
    if body.op is Op.RELATION and body.text == "∈":
        body, constraints = body.args[0], (body, *constraints)
    if atom.sup or body.op in (Op.RELATION, Op.LIST) or {each.op for each in constraints} != {Op.RELATION}:
        raise LatexError(f"cannot tell what `{atom.text}` is taken over", atom.span.join(braces.span))
    members = [each.args[0] for each in constraints if each.text == "∈" and _is_variable(each.args[0])]
    lists = make(Op.LIST, *dict.fromkeys(members)), make(Op.LIST, *constraints)
    return make(Op.OPTIMUM, *lists, body, text=notation.OPTIMISERS[atom.text], span=atom.span.join(braces.span))


_SIGN_RULES: dict[str, Callable[["Parser", Atom], Node]] = {
    **dict.fromkeys(BIG_SIGNS, _big_operator),
    "∇": _gradient,
    **dict.fromkeys(_INTEGRALS, _integral),
}
