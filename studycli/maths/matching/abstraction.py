"""From a parsed side to a tree over quantities, in which every symbol is a quantity's key or a running index.

What has no value here becomes a FUNCTION that is known by its name alone, as does a call with worked arguments.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from studycli.latex.lenient import PLUS_OR_MINUS, UNBRACKETED
from studycli.latex.notation import NAMED_OPERATORS
from studycli.latex.readings import Reading, ambiguity
from studycli.latex.tree import BIG, EMPTY, Node, Op, make, number, whole_number
from studycli.maths.matching.quantities import Quantity, base_of, spelled
from studycli.maths.names import BAR, INDEX_LETTERS, is_bold
from studycli.source import Span

CALL_OR_PRODUCT = ambiguity("`{}(…)` read the other way, as a product or as a function")
DIFFERENTIALS = ambiguity("`d` before a letter read the other way, as a factor or as a differential")
UPPER_INDICES = ambiguity("its superscripts read the other way, as indices or as powers")
LOWER_DERIVATIVES = ambiguity("its subscripts read as derivatives")
SQUARE_AS_NAME = ambiguity("a squared deviation read as the name of a variance")
LOG_TO_BASE = ambiguity("`log` taken to base 2", "`log` taken to base 10")
PI_AS_LETTER = ambiguity("π read as a letter", likely=False)
ONE_CASE = ambiguity("the cases in which it is constant left aside")

CALL, RUNNING = "call", "#"
CONSTANT_KEYS = ("π!", "e!", PLUS_OR_MINUS)
_FUNCTION_LETTERS = frozenset("fgσφψΦΓ")
# Under a sum with no index these stay fixed, as do letters with a bar.
_PARAMETERS = frozenset("μλβnN")
_DEVIATIONS, _COORDINATES = frozenset("σsS"), frozenset("xyzt")
_DOTS_ABOVE = {"\u0307": 1, "\u0308": 2}
_WRAPPERS = (Op.POWER, Op.SUBSCRIPT, Op.TRANSPOSE, Op.PRIME, Op.FACTORIAL)
_UPPER_LABEL, _UPPER_INDEX = re.compile(r"[lLπ](?:[+-]1)?|new|old|[A-Za-z]{4,}"), re.compile(r"[ijkmnt](?:[+-]1)?")
_WORKED_INDEX = re.compile(r"^[a-z][+-][a-z]\b|^[2-9][i-n]\b|^gcd")
_SAME_SIGNS = str.maketrans("⇒↔⇔", "→≡≡", ",;:|∣")
_SAME_SEPARATORS = str.maketrans(";‖∩≤≥", ",∣,<>")


class Name(NamedTuple):
    """A decorated letter, with its scripts that have a running index in them."""

    quantity: Quantity
    indices: tuple[Node, ...] = ()


class Implicit(NamedTuple):
    """Under a sum or an integral that does not show what depends on its index, all do but the fixed ones."""

    running: Node
    fixed: frozenset[str]
    is_sum: bool


class Abstraction:
    """It reads all the sides of one formula, and gathers their quantities."""

    def __init__(self, sides: Sequence[Node], reading: Reading) -> None:
        self.reading = reading
        self.quantities: dict[str, Quantity] = {}
        # Where each name is written, so that the formula can be given in other letters.
        self.written: dict[Node, str] = {}
        # Each quantity and call, with what was parsed for it.
        self.origins: list[tuple[Node, Node]] = []
        # Which of its inequalities are strict. Values do not tell.
        self.strictness = ""
        self._running: dict[str, Node] = {}

        self._implicit: Implicit | None = None
        self._nodes = [node for side in sides for node in side.walk()]
        self._sides = sides
        pairs = [pair for node in self._nodes if node.op is Op.PRODUCT for pair in pairwise(node.args)]
        self._before_brackets = [(first, _core(second)) for first, second in pairs if _core(second).op is Op.BRACKET]
        # Letters with subscripts such as `2n + 1`, which are compared by value.
        self._sequences = {
            base_of(node.args[0].text)
            for node in self._nodes
            if node.op is Op.SUBSCRIPT and node.args[0].op is Op.SYMBOL and _is_worked_index(node.args[1])
        } - set(NAMED_OPERATORS)
        powers = (node for node in self._nodes if node.op is Op.POWER)
        self._upper_indices = sum(bool(_UPPER_INDEX.fullmatch(spelled(node.args[1]))) for node in powers)
        self._has_plain_d = any(each.text == "d" for node in self._nodes if node.op is Op.LIST for each in node.args)
        self._differentials = sum(first.text in ("d", "δ") and not first.args for first, _ in pairs)

    def of(self, node: Node) -> Node:
        if name := self._name(node):
            found = self._applied(name, (), "", node.span)
        else:
            found = rule(self, node) if (rule := _RULES.get(node.op)) else node.with_args(*map(self.of, node.args))
        self.origins.append((found, node))
        return found

    def symbol(self, quantity: Quantity, span: Span) -> Node:
        known = self.quantities.setdefault(quantity.key, quantity)
        if quantity.is_bold and not known.is_bold:
            self.quantities[quantity.key] = quantity
        return Node(Op.SYMBOL, text=quantity.key, span=span)

    def _is_running(self, node: Node) -> bool:
        return bool(self._running) and any(
            spelled(each) in self._running for each in node.walk() if each.op in (Op.SYMBOL, Op.PRIME, Op.SUBSCRIPT)
        )

    def _name(self, node: Node) -> Name | None:
        if self._running and node.op in (Op.SYMBOL, Op.PRIME, Op.SUBSCRIPT) and spelled(node) in self._running:
            return None
        name = self._decorated(node)
        if name and not name.indices and not name.quantity.order:
            self.written[node] = name.quantity.name
        return None if name and self._is_constant(name) else name

    def _is_constant(self, name: Name) -> bool:
        key = name.quantity.key
        if key == "π" and not name.indices:
            return not (
                any(first.text == "π" and "∣" in of.text for first, of in self._before_brackets)
                or self.reading.other(PI_AS_LETTER)
            )
        return key in (PLUS_OR_MINUS, "0")

    def _decorated(self, node: Node) -> Name | None:
        if node.op is Op.SYMBOL:
            order = _DOTS_ABOVE.get(node.text[-1], 0)
            base = self.written[node] = base_of(node.text[: -1 if order else None])
            return Name(Quantity(base, order=order, is_derivative=bool(order), is_bold=is_bold(node.text)))
        if node.op is Op.BRACKET:
            return Name(Quantity(f"[{spelled(node)}]")) if _is_concentration(node) else None
        if node.op not in (Op.SUBSCRIPT, Op.PRIME, Op.POWER, Op.UNIT) or not (name := self._decorated(node.args[0])):
            return None
        quantity, indices = name
        if node.op is Op.SUBSCRIPT:
            return self._scripted(name, node.args[1:])
        if node.op is Op.POWER:
            return self._raised(name, node.args[1])
        if node.text.startswith("′") and indices and f"{spelled(indices[-1])}′" in self._running:
            return Name(quantity, (*indices[:-1], Node(Op.PRIME, indices[-1:], "′")))  # a_n' for a_{n'}.
        if node.text.startswith("′"):
            return Name(replace(quantity, order=quantity.order + len(node.text)), indices)
        return None if node.text == "%" else Name(replace(quantity, labels=(*quantity.labels, node.text)), indices)

    def _scripted(self, name: Name, scripts: Sequence[Node]) -> Name:
        quantity, indices = name
        for script in scripts:
            if script.op is Op.SUBSCRIPT and spelled(script) not in self._running and self._is_running(script.args[-1]):
                script = script.args[-1]  # σ_{x_i} is σ_i.
            parts = script.args if script.op is Op.PRODUCT else (script,)
            if quantity.base in self._sequences:
                indices += (script,)
            elif self._is_running(script) and (len(parts) < 3 or all(map(self._is_running, parts))):
                is_run = all(part.op is not Op.NUMBER for part in parts)
                indices += parts if is_run and quantity.base not in NAMED_OPERATORS else (script,)
            elif _COORDINATES.issuperset(label := spelled(script)) and self.reading.other(LOWER_DERIVATIVES):
                by = (*quantity.arguments, *map(Quantity, label))
                quantity = replace(quantity, order=len(by), arguments=tuple(dict.fromkeys(by)), is_derivative=True)
            else:
                quantity = replace(quantity, labels=(*quantity.labels, label))
        return Name(quantity, indices)

    def _raised(self, name: Name, exponent: Node) -> Name | None:
        text, base = spelled(exponent), name.quantity.base
        if base == "e":
            return None
        if exponent.op is Op.BRACKET:
            is_index = len(text) < 6 and not (exponent.bare.op is Op.ADD and self.reading.other(UPPER_INDICES))
            return self._scripted(name, exponent.args) if is_index and not exponent.has(Op.DIVIDE) else None
        if text == "2" and base[0] in _DEVIATIONS and not base[1:].isalpha() and self.reading.other(SQUARE_AS_NAME):
            return Name(Quantity("Var", (f"{name.quantity.name}²",)), name.indices)
        is_label = _UPPER_LABEL.fullmatch(text) and exponent.op in (Op.SYMBOL, Op.ADD, Op.PRODUCT)
        may_be_index = _UPPER_INDEX.fullmatch(text) and (self._running or self._upper_indices > 1)
        if (is_label or may_be_index) and bool(is_label) != bool(self.reading.other(UPPER_INDICES)):
            return self._scripted(name, [exponent])
        return None

    def _applied(self, name: Name, arguments: Sequence[Node], separators: str, span: Span) -> Node:
        """A name with its arguments, if any: one quantity if they are all plain, and otherwise a call."""
        quantity, indices = name
        if self._implicit and not indices and not arguments and self._varies(quantity):
            return self._call(replace(quantity, is_family=self._implicit.is_sum), [self._implicit.running], "", span)
        implicit, self._implicit = self._implicit, None if quantity.is_derivative else self._implicit
        values = [self.of(each) for each in (*indices, *arguments)]
        self._implicit = implicit
        if (
            implicit
            and quantity.is_derivative
            and not indices
            and not any(each.has(Op.FUNCTION) or each.text.startswith(RUNNING) for each in values)
        ):
            values.append(implicit.running)
        if set(separators) <= set(">≥") and separators:
            values, separators = values[::-1], separators[::-1].translate(str.maketrans("><≥≤", "<>≤≥"))
        self.strictness += re.sub("[^<>≤≥]", "", separators)
        separators = separators.translate(_SAME_SEPARATORS)
        if arguments and quantity.order:
            quantity = replace(quantity, is_derivative=True)
        plain = [each for each in map(self._plain, values) if each]
        if len(plain) < len(values) or (indices and quantity.base in self._sequences):
            return self._call(replace(quantity, is_family=bool(indices)), values, separators.strip(","), span)
        if plain and not quantity.arguments:
            quantity = replace(quantity, arguments=tuple(plain), separators=separators)
        return self.symbol(quantity, span)

    def _varies(self, quantity: Quantity) -> bool:
        assert self._implicit
        # Under an integral, n is a normal.
        is_parameter = quantity.base in _PARAMETERS and (self._implicit.is_sum or quantity.base not in ("n", "N"))
        return quantity.name not in self._implicit.fixed and not is_parameter and BAR not in quantity.base

    def _call(self, quantity: Quantity, values: Sequence[Node], separators: str, span: Span) -> Node:
        return Node(Op.FUNCTION, (self.symbol(replace(quantity, arguments=()), span), *values), CALL + separators, span)

    def _plain(self, value: Node) -> Quantity | None:
        """An argument that involves no working."""
        if value.op is Op.SYMBOL:
            return self.quantities.get(value.text)
        if (count := whole_number(value)) is not None:
            return Quantity(str(count))
        return None

    def _constant(self, node: Node) -> Node:
        if running := self._running.get(spelled(node)):
            return running.at(node.span)
        if node.op is not Op.SYMBOL:
            return self._opaque(node)
        text = base_of(node.text)
        return number(0).at(node.span) if text == "0" else replace(node, text=text + "!" * (text == "π"))

    def _opaque(self, node: Node) -> Node:
        return Node(Op.FUNCTION, tuple(map(self.of, node.args)), f"{node.op} {node.text}", node.span)

    def _subscript(self, node: Node) -> Node:
        if spelled(node.args[-1]) == "+" and node.args[0].op is Op.BRACKET:
            return Node(Op.FUNCTION, (number(0), self.of(node.args[0])), "max", node.span)
        return self._constant(node)

    def _bracket(self, node: Node) -> Node:
        if len(node.args) == 1 and UNBRACKETED not in node.text:
            return Node(Op.BRACKET, (self.of(node.args[0]),), "()", node.span)
        is_list = not node.text[1:-1].strip(",") and node.text[0] in "([⟨"
        if is_list:
            return Node(Op.MATRIX, tuple(Node(Op.LIST, (self.of(each),)) for each in node.args), span=node.span)
        parts = tuple(each for each in node.args if each != EMPTY)
        return self._opaque(replace(node, args=parts, text=node.text[1:-1].translate(_SAME_SIGNS)))

    def _sum(self, node: Node) -> Node:
        return node.with_args(*map(self.of, _shortened(node.args)))

    def _dot(self, node: Node) -> Node:
        has_dots = any(part.op is Op.DOTS for each in node.args for part in (each, *each.args))
        return self._product(node) if has_dots else node.with_args(*map(self.of, node.args))

    def _matrix(self, node: Node) -> Node:
        return node.with_args(*(row.with_args(*map(self.of, row.args)) for row in node.args))

    def _power(self, node: Node) -> Node:
        base, exponent = node.args
        if base.text == "e" and base.op is Op.SYMBOL and whole_number(exponent) not in (2, 4):
            return Node(Op.FUNCTION, (self.of(exponent),), "exp", node.span)
        if base.op is Op.SUBSCRIPT and base.args[0].text == "C" and len(base.args) == 2:
            return Node(Op.BINOMIAL, (self.of(base.args[1]), self.of(exponent)), span=node.span)
        return node.with_args(self.of(base), self.of(exponent.bare))

    def _function(self, node: Node) -> Node:
        arguments = tuple(map(self.of, node.args))
        if node.text == "lg":
            return Node(Op.FUNCTION, (*arguments, number(10)), "log", node.span)
        if node.text == "log" and len(arguments) == 1 and (pick := self.reading.other(LOG_TO_BASE)):
            arguments += (number((2, 10)[pick - 1]),)
        if node.text == "log" and len(arguments) == 2 and arguments[1].text == "e":
            arguments = arguments[:1]
        return node.with_args(*arguments)

    def _cases(self, node: Node) -> Node:
        worked = [each for each in node.args[::2] if each.has(Op.SYMBOL)]
        if len(worked) == 1 and worked[0].args and self.reading.other(ONE_CASE):
            return self.of(worked[0])
        return node.with_args(*map(self.of, node.args))

    def _product(self, node: Node) -> Node:
        written = _shortened([part for each in node.args for part in (each.args if each.op is Op.PRODUCT else (each,))])
        factors, place = [], 0
        while place < len(written):
            joined = self._joined(written[place], written[place + 1]) if written[place + 1 :] else None
            factors.append(joined or self.of(written[place]))
            place += 2 if joined else 1
            is_transform = joined and _core(written[place - 1]).text == "{}"
            place += bool(is_transform and written[place:] and _is_lone_argument(written[place]))
        return factors[0] if len(factors) == 1 else Node(Op.PRODUCT, tuple(factors), span=node.span)

    def _joined(self, first: Node, second: Node) -> Node | None:
        """Two factors that are one thing: a function and its arguments, or a differential."""
        span, bracket = first.span.join(second.span), _core(second)
        if first.op is Op.SYMBOL and first.text in ("d", "δ", "đ") and (name := self._name(second)):
            is_usual = self._sides[0].args == (first, second) or (self._differentials > 1 and not self._has_plain_d)
            if is_usual != bool(self.reading.other(DIFFERENTIALS)):
                quantity = replace(name.quantity, base=f"d{name.quantity.base}")
                return self._applied(Name(quantity, name.indices), (), "", span)
        if bracket.op is not Op.BRACKET or UNBRACKETED in bracket.text:
            return None
        if (
            _core(first).op is Op.BRACKET
            and first.op is not Op.POWER
            and _is_lone_argument(second)
            and not _is_concentration(_core(first))
        ):
            return Node(Op.FUNCTION, (self.of(first), self.of(second)), "applied", span)
        if first.op is Op.DERIVATIVE and first.args[0] == EMPTY:
            return self.of(first.with_args(*first.args[:2], make(Op.PRODUCT, first.args[2], second)))
        head, power = first.args if first.op is Op.POWER and not self._decorated(first) else (first, None)
        name = self._decorated(head) if spelled(head) not in self._running else None
        if (
            not name
            or not self._is_call(name.quantity, head, bracket)
            or (power and name.quantity.base not in _FUNCTION_LETTERS)
        ):
            return None
        self.written.setdefault(head, name.quantity.name)
        written = second if second.op is Op.SUBSCRIPT else bracket
        origin = Node(Op.PRODUCT, (first if power and whole_number(power) == -1 else head, written))
        if power and whole_number(power) == -1:
            name, power = Name(replace(name.quantity, labels=(*name.quantity.labels, "inverse")), name.indices), None
        while second.op is Op.SUBSCRIPT and second.args[0] == bracket:
            name, second = self._scripted(name, second.args[1:]), bracket
        call = self._standard(name, bracket) or self._applied(name, _arguments(bracket), bracket.text[1:-1], span)
        self.origins.append((call, origin))
        return self._rewrapped(second, Node(Op.POWER, (call, self.of(power)), span=span) if power else call)

    def _standard(self, name: Name, bracket: Node) -> Node | None:
        shape = (name.quantity.key, bracket.text)
        if shape == ("Γ", "()"):
            return Node(Op.FUNCTION, (self.of(bracket.args[0]),), "gamma", bracket.span)
        is_binomial = shape == ("C", "(,)") and spelled(bracket.args[0]).lower().startswith(("n", "m"))
        return Node(Op.BINOMIAL, tuple(map(self.of, bracket.args)), span=bracket.span) if is_binomial else None

    def _rewrapped(self, node: Node, call: Node) -> Node:
        """A call, under the scripts that were written on its bracket."""
        if node.op is Op.BRACKET:
            return call
        inner = node.with_args(self._rewrapped(node.args[0], call), *map(self.of, node.args[1:]))
        is_label = node.op in (Op.SUBSCRIPT, Op.PRIME)
        return Node(Op.FUNCTION, inner.args, f"{node.op} {node.text}", node.span) if is_label else inner

    def _is_call(self, quantity: Quantity, head: Node, bracket: Node) -> bool:
        if quantity.base in NAMED_OPERATORS and (quantity.base[1:] or bracket.text[0] != "(" or head.text not in "EP"):
            return not (_is_concentration(bracket) and quantity.labels and quantity.base == "P")
        if _is_concentration(bracket):
            return quantity.key in ("V", "H", "D")
        own = [each for first, each in self._before_brackets if first == head]
        if quantity.base.startswith("[") or (quantity.key == "π" and "∣" not in bracket.text):
            return False
        if any(len(each.args) > 1 or _is_lone_argument(each) for each in own) or bracket.text == "{}":
            return True
        if self._nodes.count(head) > len(own):
            return False
        is_word = quantity.base.isalpha() and quantity.base[1:].islower() and not quantity.base.startswith("Δ")
        is_usual = is_word or quantity.order > 0 or quantity.base in _FUNCTION_LETTERS | {"E", "P"}
        return is_usual != bool(self.reading.other(CALL_OR_PRODUCT, quantity.key))

    def _derivative(self, node: Node) -> Node:
        """That of a name is a quantity, so that `dy/dx` is `y'`."""
        body, order, variables = node, 0, []
        while body.op is Op.DERIVATIVE and (count := whole_number(body.args[1])):
            variables += [body.args[0]] * (body.args[0] != EMPTY)
            body, order = body.args[2] if _is_concentration(body.args[2]) else body.args[2].bare, order + count
        factors = body.args if body.op is Op.PRODUCT else (body,)
        arguments = _arguments(factors[1]) if len(factors) == 2 and factors[1].op is Op.BRACKET else ()
        name = self._name(factors[0]) if len(factors) == 1 or arguments else None
        is_plain = all(self._decorated(each) for each in arguments)
        if not (name and order and is_plain) or (node.text == "∇" and order > 1):
            return self._opaque(replace(node, text="∇" * (node.text == "∇")))
        quantity = replace(name.quantity, order=name.quantity.order + order, is_derivative=True)
        by = list(dict.fromkeys(sorted(variables, key=spelled))) or list(arguments)
        by += [each for each in arguments if each not in by and self._is_running(each)]
        return self._applied(Name(quantity, name.indices), by, "," * (len(by) - 1), node.span)

    def _optimum(self, node: Node) -> Node:
        variables, _, body = node.args
        named = Node(Op.LIST, tuple(map(self.of, variables.args)))
        return replace(
            node, args=(named, Node(Op.LIST), self.of(body)), text=node.text.replace("sup", "max").replace("inf", "min")
        )

    def _binder(self, node: Node) -> Node:
        index, *limits, body = node.args
        if node.op in BIG:
            limits[2] = EMPTY
            index = _family_as_index(_implied_index(index, body), body)
        index = EMPTY if node.op is Op.INTEGRAL and index.op not in (Op.SYMBOL, Op.PRIME, Op.SUBSCRIPT) else index
        outer, implicit = dict(self._running), self._implicit
        running = Node(Op.SYMBOL, text=f"{RUNNING}{len(outer)}")
        limits = list(map(self.of, limits))
        self._running[spelled(index) or running.text] = running
        if not _occurs(spelled(index), body):
            outside = Counter(self._nodes) - Counter(body.walk()) if node.op in BIG else Counter()
            is_fixed = {spelled(each) for each in outside if each.op is Op.SYMBOL and not _is_summed(each, self._nodes)}
            self._implicit = Implicit(running, frozenset(is_fixed), node.op in BIG)
        inner = self.of(body)
        self._running, self._implicit = outer, implicit
        bound = node.with_args(running, *limits, inner)
        if node.op is not Op.INTEGRAL or not (name := self._decorated(index)):
            return bound
        differential = self.symbol(replace(name.quantity, base=f"d{name.quantity.base}", is_bold=False), index.span)
        return Node(Op.FUNCTION, (bound, differential), MEASURED, node.span)


# An integral with its differential, which is a quantity so that ∫F dt is not ∫F dx.
MEASURED = "measured"

_RULES: dict[Op, Callable[[Abstraction, Node], Node]] = {
    Op.SYMBOL: Abstraction._constant,
    Op.PRIME: Abstraction._constant,
    Op.SUBSCRIPT: Abstraction._subscript,
    Op.BRACKET: Abstraction._bracket,
    Op.MATRIX: Abstraction._matrix,
    Op.ADD: Abstraction._sum,
    Op.DOT: Abstraction._dot,
    Op.POWER: Abstraction._power,
    Op.FUNCTION: Abstraction._function,
    Op.CASES: Abstraction._cases,
    Op.PRODUCT: Abstraction._product,
    Op.DERIVATIVE: Abstraction._derivative,
    Op.OPTIMUM: Abstraction._optimum,
    **dict.fromkeys((*BIG, Op.INTEGRAL, Op.LIMIT), Abstraction._binder),
    **dict.fromkeys((Op.EVALUATED, Op.KRONECKER, Op.COMPOSE, Op.MODULO), Abstraction._opaque),
}


def _shortened(parts: Sequence[Node]) -> Sequence[Node]:
    """`x_1 + x_2 + … + x_n` is `x_1 + … + x_n`."""
    dots = next((place for place, each in enumerate(parts) if each.op is Op.DOTS), 0)
    while dots > 1 and _next_member(parts[dots - 2]) == parts[dots - 1] != parts[dots - 2]:
        parts, dots = (*parts[: dots - 1], *parts[dots:]), dots - 1
    return parts


def _next_member(node: Node) -> Node:
    if node.op is Op.SUBSCRIPT and (index := whole_number(node.args[-1])) is not None:
        return node.with_args(*node.args[:-1], number(index + 1))
    return node.with_args(*map(_next_member, node.args))


def _is_worked_index(script: Node) -> bool:
    return bool(_WORKED_INDEX.search(spelled(script))) or (script.op is Op.DIVIDE and script.args[0].has(Op.ADD))


def _core(node: Node) -> Node:
    while node.op in _WRAPPERS:
        node = node.args[0]
    return node


def _arguments(bracket: Node) -> list[Node]:
    """The variance of `N(μ, σ²)` is as plain as its deviation."""

    def plain(node: Node) -> Node:
        is_variance = len(bracket.args) > 1 and node.op is Op.POWER and node.args[1] == number(2)
        return (
            node.args[0]
            if is_variance and spelled(_core(node))[:1] in _DEVIATIONS and _core(node).op is Op.SYMBOL
            else node
        )

    return list(map(plain, bracket.args))


def _is_lone_argument(bracket: Node) -> bool:
    return (
        bracket.op is Op.BRACKET
        and _core(bracket.args[0]).op in (Op.SYMBOL, Op.NUMBER)
        and not _is_concentration(bracket)
        and (bracket.args[0].op is not Op.POWER or bracket.args[0].args[1].op is Op.BRACKET)
        and bracket.args[0].op is not Op.FACTORIAL
    )


def _is_concentration(node: Node) -> bool:
    """As `[S]` and `[H_3O^+]` are."""
    if node.op is not Op.BRACKET or node.text != "[]":
        return False
    inner = node.args[0]
    factors = inner.args if inner.op is Op.PRODUCT else (inner,)
    is_worked = any(each.op is Op.POWER and each.args[1].op is Op.NUMBER for each in factors)
    is_named = all(_core(each).op is Op.SYMBOL for each in factors) and not is_worked
    return is_named and ((first := _core(factors[0]).text)[0].isupper() or len(first) > 2) and first.isascii()


def _occurs(index: str, body: Node) -> bool:
    """Whether the body shows what depends on the index. The `dx` of `dy/dx` does not."""
    if body.op is Op.DERIVATIVE:
        return _occurs(index, body.args[2])
    is_index = body.op in (Op.SYMBOL, Op.PRIME, Op.SUBSCRIPT) and spelled(body) == index
    return is_index or (body.op is Op.PRIME and index.endswith("′")) or any(_occurs(index, each) for each in body.args)


def _is_summed(symbol: Node, nodes: Sequence[Node]) -> bool:
    """Whether it stands under sums only."""
    under = {id(each) for node in nodes if node.op in BIG for each in node.args[-1].walk()}
    return all(id(each) in under for each in nodes if each == symbol)


def _implied_index(index: Node, body: Node) -> Node:
    """That of a bare `∑ x_i`."""
    if index != EMPTY:
        return index
    scripts = (script for node in body.walk() if node.op in (Op.SUBSCRIPT, Op.POWER) for script in node.args[1:])
    letters = Counter(
        each for script in scripts for each in script.walk() if each.op is Op.SYMBOL and each.text in INDEX_LETTERS
    )
    has_scripts = any(
        node.op is Op.SUBSCRIPT or (node.op is Op.POWER and node.args[1].op is Op.BRACKET) for node in body.walk()
    )
    return letters.most_common(1)[0][0] if letters and has_scripts else EMPTY


def _family_as_index(index: Node, body: Node) -> Node:
    """`∑_i p(x_i)` is `∑_x p(x)`."""
    nodes = body.walk()
    members = {node for node in nodes if node.op is Op.SUBSCRIPT and node.args[1:] == (index,)}
    if len(members) != 1 or nodes.count(index) != nodes.count(member := members.pop()):
        return index
    products = (pair for node in nodes if node.op is Op.PRODUCT for pair in pairwise(node.args))
    is_argument = any(
        _core(first).text in ("p", "P", "q", "Q", "f") and second.op is Op.BRACKET and member in second.args
        for first, second in products
    )
    return member if is_argument else index
