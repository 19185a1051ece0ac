"""A tree back to LaTeX, for repairs and reports."""

from collections.abc import Callable

from studycli.latex import notation, symbols
from studycli.latex.tree import BIG, BIG_OPERATORS, EMPTY, Node, Op, number

_COMMANDS = {glyph: name for name, glyph in reversed((symbols.LETTERS | symbols.SIGNS).items())}
_COMMANDS = {glyph: name for glyph, name in _COMMANDS.items() if glyph not in "*<>:.[]|"}
_COMMANDS |= {notation.IMPLIES: r"\to", notation.EQUIVALENT: r"\leftrightarrow"}
_FIELD_SIGNS = {"div": r"\cdot", "curl": r"\times"}
_FONTS = {font: name for name, font in reversed(symbols.FONTS.items())}
_INFIX = {Op.DOT: r"\cdot", Op.CROSS: r"\times", Op.HADAMARD: r"\odot", Op.KRONECKER: r"\otimes"}
_INFIX |= {Op.COMPOSE: r"\circ", Op.MODULO: r"\bmod"}
# These take in all that follows them, so they need brackets anywhere but at the end.
_OPEN_ENDED = (*BIG, Op.LIMIT, Op.DERIVATIVE, Op.OPTIMUM)
_TIGHT = (Op.NUMBER, Op.SYMBOL, Op.BRACKET, Op.BARS, Op.NORM, Op.INNER, Op.MATRIX, Op.BINOMIAL, Op.SUBSCRIPT)


def to_latex(node: Node) -> str:
    return _RULES[node.op](node)


def sign(glyph: str) -> str:
    return _COMMANDS.get(glyph, glyph)


def _symbol(name: str) -> str:
    if len(name) > 1 and name[-1] in symbols.ACCENT_COMMANDS:
        return f"{symbols.ACCENT_COMMANDS[name[-1]]}{{{_symbol(name[:-1])}}}"
    if len(name) > 1:
        return rf"\mathrm{{{name.strip()}}}"
    plain, font = sign(symbols.unstyled(name)), symbols.font_of(name)
    if font == "bold" and plain.startswith("\\"):
        return rf"\boldsymbol{{{plain}}}"
    return f"{_FONTS[font]}{{{plain}}}" if font else plain


def _wrapped(node: Node, needed: bool) -> str:
    return f"({to_latex(node)})" if needed else to_latex(node)


def _base(node: Node) -> str:
    return _wrapped(node, node.op not in _TIGHT and not (node.op is Op.PRIME and node.text.startswith("′")))


def _term(node: Node) -> str:
    return _wrapped(node, node.op in (Op.ADD, Op.OPTIMUM))


def _script(node: Node) -> str:
    text = to_latex(node)
    return text if len(text) == 1 else f"{{{text}}}"


def _factors(node: Node) -> str:
    text = ""
    for index, factor in enumerate(node.args):
        is_last = index == len(node.args) - 1
        loose = factor.op in (Op.ADD, Op.NEGATE) or (factor.op in _INFIX and index > 0)
        part = _wrapped(factor, loose or (factor.op in _OPEN_ENDED and not is_last))
        mixes = factor.op is Op.DIVIDE and index > 0 and node.args[index - 1].op is Op.NUMBER
        joint = _INFIX.get(node.op) or (r"\cdot" if part[0] in "0123456789." or mixes else "")
        text += part if not index else f" {joint} {part}" if joint else part if part[0] == "(" else f" {part}"
    return text


def _add(node: Node) -> str:
    first, *rest = node.args
    signed = (
        f" - {_term(t.args[0])}" if t.op is Op.NEGATE else f"{' +' * (t.op is not Op.EITHER_SIGN)} {_term(t)}"
        for t in rest
    )
    return _term(first) + "".join(signed)


def _bracket(node: Node) -> str:
    marks = [sign(mark) + " " * (mark not in "([])") for mark in node.text]
    return marks[0] + "".join(to_latex(arg) + mark for arg, mark in zip(node.args, marks[1:], strict=False))


def _relation(node: Node) -> str:
    links = (f" {sign(mark)} {to_latex(side)}" for mark, side in zip(node.text, node.args[1:], strict=True))
    return to_latex(node.args[0]) + "".join(links)


def _listed(nodes: tuple[Node, ...], joint: str = ", ") -> str:
    return joint.join(map(to_latex, nodes))


def _function(node: Node) -> str:
    if node.text in ("floor", "ceil"):
        return rf"\l{node.text} {to_latex(node.args[0])} \r{node.text}"
    if node.text == "log" and len(node.args) == 2:
        return rf"\log_{_script(node.args[1])}({to_latex(node.args[0])})"
    name = f"\\{node.text}" if f"\\{node.text}" in symbols.WORDS else rf"\operatorname{{{node.text}}}"
    return f"{name}({_listed(node.args)})"


def _limits(lower: str, upper: Node) -> str:
    return (f"_{{{lower}}}" if lower else "") + ("" if upper == EMPTY else f"^{{{to_latex(upper)}}}")


def _from(variable: Node, lower: Node) -> str:
    return "=".join(to_latex(part) for part in (variable, lower) if part != EMPTY)


def _big_operator(node: Node) -> str:
    index, lower, upper, condition, body = node.args
    first = condition.args[0] if condition.args else EMPTY
    if first.args[:1] == (index,) and lower == EMPTY:
        index = EMPTY  # `n ∈ S` names it.
    below = ", ".join(filter(None, (_from(index, lower), "" if condition == EMPTY else to_latex(condition))))
    name = next(name for name, op in BIG_OPERATORS.items() if op is node.op)
    return _COMMANDS.get(name, rf"\operatorname{{{name}}}") + f"{_limits(below, upper)} {_term(body)}"


def _integral(node: Node) -> str:
    variable, lower, upper, body = node.args
    return rf"\int{_limits(_from(EMPTY, lower), upper)} {_term(body)} \, d{to_latex(variable)}"


def _derivative(node: Node) -> str:
    variable, order, body = node.args
    power, d = "" if order == number(1) else f"^{_script(order)}", sign(node.text)
    if node.text == "∇":
        return rf"\nabla{_limits(_from(variable, EMPTY), EMPTY)}{power} {_term(body)}"
    return rf"\frac{{{d}{power}}}{{{d} {to_latex(variable)}{power}}} {_term(body)}"


def _limit(node: Node) -> str:
    variable, target, body = node.args
    return rf"\lim_{{{to_latex(variable)} \to {to_latex(target)}{node.text and '^' + node.text}}} {_term(body)}"


def _optimum(node: Node) -> str:
    variables, constraints, body = node.args
    free = [variable for variable in variables.args if not any(variable in c.args for c in constraints.args)]
    name = node.text.replace("arg", "arg\\")
    return f"\\{name}{_limits(_listed((*free, *constraints.args)), EMPTY)} {to_latex(body)}"


def _cases(node: Node) -> str:
    rows = (
        f"{to_latex(value)} & " + (r"\text{otherwise}" if condition == EMPTY else to_latex(condition))
        for value, condition in zip(node.args[::2], node.args[1::2], strict=True)
    )
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _operand(node: Node) -> str:
    return _wrapped(node, node.op in (Op.JOINED, Op.RELATION, Op.ALL, Op.ANY, Op.ADD))


def _quantified(node: Node) -> str:
    variable, members, body = node.args
    if members.op is Op.LIST:
        scope = _limits(_from(variable, members.args[0]), members.args[1])
    else:
        scope = to_latex(variable) + ("" if members == EMPTY else rf" \in {to_latex(members)}")
        scope = f" {scope} \\," if node.text in "∀∃" else f"_{{{scope}}}"
    return f"{sign(node.text)}{scope} {_operand(body)}"


def _prime(node: Node) -> str:
    mark = node.text.replace("′", "'") if node.text.startswith("′") else f"^{{{_symbol(node.text)}}}"
    return _base(node.args[0]) + mark


_RULES: dict[Op, Callable[[Node], str]] = {
    Op.NUMBER: lambda node: node.text,
    Op.SYMBOL: lambda node: _symbol(node.text),
    Op.INFINITY: lambda _: r"\infty",
    Op.DOTS: lambda _: r"\dots",
    Op.EMPTY: lambda _: ":",
    Op.SUBSCRIPT: lambda node: f"{_base(node.args[0])}_{_script(Node(Op.LIST, node.args[1:]))}",
    Op.PRIME: _prime,
    Op.BRACKET: _bracket,
    Op.LIST: lambda node: _listed(node.args),
    Op.RELATION: _relation,
    Op.ADD: _add,
    Op.NEGATE: lambda node: "-" + _term(node.args[0]),
    Op.PRODUCT: _factors,
    **dict.fromkeys(_INFIX, _factors),
    Op.DIVIDE: lambda node: r"\frac{" + _listed(node.args, "}{") + "}",
    Op.POWER: lambda node: f"{_base(node.args[0])}^{_script(node.args[1])}",
    Op.ROOT: lambda node: (
        r"\sqrt" + "".join(f"[{to_latex(n)}]" for n in node.args[1:]) + f"{{{to_latex(node.args[0])}}}"
    ),
    Op.FACTORIAL: lambda node: _base(node.args[0]) + node.text,
    Op.BINOMIAL: lambda node: r"\binom{" + _listed(node.args, "}{") + "}",
    Op.UNIT: lambda node: _base(node.args[0]) + (r"\%" if node.text == "%" else r"^\circ"),
    Op.FUNCTION: _function,
    Op.TRANSPOSE: lambda node: _base(node.args[0]) + ("^T" if node.text else r"^\top"),
    Op.BARS: lambda node: rf"\lvert {to_latex(node.args[0])} \rvert",
    Op.NORM: lambda node: rf"\lVert {to_latex(node.args[0])} \rVert" + (node.text and f"_{{{sign(node.text)}}}"),
    Op.INNER: lambda node: rf"\langle {_listed(node.args)} \rangle",
    Op.MATRIX: lambda node: (
        r"\begin{bmatrix} " + r" \\ ".join(_listed(r.args, " & ") for r in node.args) + r" \end{bmatrix}"
    ),
    Op.CASES: _cases,
    Op.ALL: lambda node: _listed(node.args, r" \land "),
    Op.ANY: lambda node: _listed(node.args, r" \lor "),
    Op.NOT: lambda node: rf"\lnot {_operand(node.args[0])}",
    Op.JOINED: _relation,
    Op.QUANTIFIED: _quantified,
    Op.OVERLINE: lambda node: rf"\overline{{{to_latex(node.args[0])}}}",
    Op.EITHER_SIGN: lambda node: f"{sign(node.text)} {_term(node.args[0])}",
    Op.MEASURE: lambda node: _term(node.args[0]) + r"\,\mathrm{" + node.text.replace(" ", r"\,") + "}",
    Op.FIELD: lambda node: r"\nabla" + "".join(f" {_FIELD_SIGNS[node.text]} {_term(each)}" for each in node.args),
    **dict.fromkeys(BIG, _big_operator),
    Op.INTEGRAL: _integral,
    Op.DERIVATIVE: _derivative,
    Op.LIMIT: _limit,
    Op.EVALUATED: lambda node: (
        rf"\left. {to_latex(node.args[3])} \right|" + _limits(_from(*node.args[:2]), node.args[2])
    ),
    Op.OPTIMUM: _optimum,
}
