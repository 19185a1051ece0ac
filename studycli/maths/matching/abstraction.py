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
from studycli.maths.matching.brackets import arguments_in, is_concentration, is_lone_argument, unscripted
from studycli.maths.matching.decorated import DecoratedLetters, IndexedQuantity
from studycli.maths.matching.indices import family_as_index, implied_index, is_summed, occurs, shortened_before_dots
from studycli.maths.matching.quantities import CALL, MEASURED, RUNNING, Quantity, base_of, spelled
from studycli.maths.names import BAR
from studycli.source import Span

CALL_OR_PRODUCT = ambiguity("`{}(…)` read the other way, as a product or as a function")
DIFFERENTIALS = ambiguity("`d` before a letter read the other way, as a factor or as a differential")
LOG_TO_BASE = ambiguity("`log` taken to base 2", "`log` taken to base 10")
PI_AS_LETTER = ambiguity("π read as a letter", likely=False)
ONE_CASE = ambiguity("the cases in which it is constant left aside")

_FUNCTION_LETTERS = frozenset("fgσφψΦΓ")
# Under a sum with no index these stay fixed, as do letters with a bar.
_PARAMETERS = frozenset("μλβnN")
_SAME_SIGNS = str.maketrans("⇒↔⇔", "→≡≡", ",;:|∣")
_SAME_SEPARATORS = str.maketrans(";‖∩≤≥", ",∣,<>")


class Implicit(NamedTuple):
    """Under a sum or an integral that does not show what depends on its index, all do but the fixed ones."""

    running: Node
    fixed: frozenset[str]
    is_sum: bool


class Abstraction:
    """Turns the sides of one formula into trees over quantities, and gathers those quantities."""

    def __init__(self, sides: Sequence[Node], reading: Reading) -> None:
        self.reading = reading
        self.quantities: dict[str, Quantity] = {}
        # Each quantity and call, with what was parsed for it.
        self.origins: list[tuple[Node, Node]] = []
        # Which of its inequalities are strict. Values do not tell.
        self.strictness = ""
        self._implicit: Implicit | None = None
        self._nodes = [node for side in sides for node in side.walk()]
        self._sides = sides
        self.letters = DecoratedLetters(self._nodes, reading)
        pairs = [pair for node in self._nodes if node.op is Op.PRODUCT for pair in pairwise(node.args)]
        self._before_brackets = [
            (first, unscripted(second)) for first, second in pairs if unscripted(second).op is Op.BRACKET
        ]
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

    def _name(self, node: Node) -> IndexedQuantity | None:
        if (
            self.letters.running
            and node.op in (Op.SYMBOL, Op.PRIME, Op.SUBSCRIPT)
            and spelled(node) in self.letters.running
        ):
            return None
        name = self.letters.read(node)
        if name and not name.indices and not name.quantity.order:
            self.letters.written[node] = name.quantity.name
        return None if name and self._is_constant(name) else name

    def _is_constant(self, name: IndexedQuantity) -> bool:
        key = name.quantity.key
        if key == "π" and not name.indices:
            return not (
                any(first.text == "π" and "∣" in of.text for first, of in self._before_brackets)
                or self.reading.other(PI_AS_LETTER)
            )
        return key in (PLUS_OR_MINUS, "0")

    def _applied(self, name: IndexedQuantity, arguments: Sequence[Node], separators: str, span: Span) -> Node:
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
        if len(plain) < len(values) or (indices and quantity.base in self.letters.sequences):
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
        if running := self.letters.running.get(spelled(node)):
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
        return node.with_args(*map(self.of, shortened_before_dots(node.args)))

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
        written = shortened_before_dots(
            [part for each in node.args for part in (each.args if each.op is Op.PRODUCT else (each,))]
        )
        factors, place = [], 0
        while place < len(written):
            joined = self._joined(written[place], written[place + 1]) if written[place + 1 :] else None
            factors.append(joined or self.of(written[place]))
            place += 2 if joined else 1
            is_transform = joined and unscripted(written[place - 1]).text == "{}"
            place += bool(is_transform and written[place:] and is_lone_argument(written[place]))
        return factors[0] if len(factors) == 1 else Node(Op.PRODUCT, tuple(factors), span=node.span)

    def _joined(self, first: Node, second: Node) -> Node | None:
        """Two factors that are one thing: a function and its arguments, or a differential."""
        span, bracket = first.span.join(second.span), unscripted(second)
        if first.op is Op.SYMBOL and first.text in ("d", "δ", "đ") and (name := self._name(second)):
            is_usual = self._sides[0].args == (first, second) or (self._differentials > 1 and not self._has_plain_d)
            if is_usual != bool(self.reading.other(DIFFERENTIALS)):
                quantity = replace(name.quantity, base=f"d{name.quantity.base}")
                return self._applied(IndexedQuantity(quantity, name.indices), (), "", span)
        if bracket.op is not Op.BRACKET or UNBRACKETED in bracket.text:
            return None
        if (
            unscripted(first).op is Op.BRACKET
            and first.op is not Op.POWER
            and is_lone_argument(second)
            and not is_concentration(unscripted(first))
        ):
            return Node(Op.FUNCTION, (self.of(first), self.of(second)), "applied", span)
        if first.op is Op.DERIVATIVE and first.args[0] == EMPTY:
            return self.of(first.with_args(*first.args[:2], make(Op.PRODUCT, first.args[2], second)))
        head, power = first.args if first.op is Op.POWER and not self.letters.read(first) else (first, None)
        name = self.letters.read(head) if spelled(head) not in self.letters.running else None
        if (
            not name
            or not self._is_call(name.quantity, head, bracket)
            or (power and name.quantity.base not in _FUNCTION_LETTERS)
        ):
            return None
        self.letters.written.setdefault(head, name.quantity.name)
        written = second if second.op is Op.SUBSCRIPT else bracket
        origin = Node(Op.PRODUCT, (first if power and whole_number(power) == -1 else head, written))
        if power and whole_number(power) == -1:
            name, power = (
                IndexedQuantity(replace(name.quantity, labels=(*name.quantity.labels, "inverse")), name.indices),
                None,
            )
        while second.op is Op.SUBSCRIPT and second.args[0] == bracket:
            name, second = self.letters.scripted(name, second.args[1:]), bracket
        call = self._standard(name, bracket) or self._applied(name, arguments_in(bracket), bracket.text[1:-1], span)
        self.origins.append((call, origin))
        return self._rewrapped(second, Node(Op.POWER, (call, self.of(power)), span=span) if power else call)

    def _standard(self, name: IndexedQuantity, bracket: Node) -> Node | None:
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
            return not (is_concentration(bracket) and quantity.labels and quantity.base == "P")
        if is_concentration(bracket):
            return quantity.key in ("V", "H", "D")
        own = [each for first, each in self._before_brackets if first == head]
        if quantity.base.startswith("[") or (quantity.key == "π" and "∣" not in bracket.text):
            return False
        if any(len(each.args) > 1 or is_lone_argument(each) for each in own) or bracket.text == "{}":
            return True
        if self._nodes.count(head) > len(own):
            return False
        is_word = quantity.base.isalpha() and quantity.base[1:].islower() and not quantity.base.startswith("Δ")
        is_usual = is_word or quantity.order > 0 or quantity.base in _FUNCTION_LETTERS | {"E", "P"}
        return is_usual != bool(self.reading.other(CALL_OR_PRODUCT, quantity.key))

    def _derivative(self, node: Node) -> Node:
        """The derivative of a name is a quantity, so that `dy/dx` is `y'`."""
        body, order, variables = node, 0, []
        while body.op is Op.DERIVATIVE and (count := whole_number(body.args[1])):
            variables += [body.args[0]] * (body.args[0] != EMPTY)
            body, order = body.args[2] if is_concentration(body.args[2]) else body.args[2].bare, order + count
        factors = body.args if body.op is Op.PRODUCT else (body,)
        arguments = arguments_in(factors[1]) if len(factors) == 2 and factors[1].op is Op.BRACKET else ()
        name = self._name(factors[0]) if len(factors) == 1 or arguments else None
        is_plain = all(self.letters.read(each) for each in arguments)
        if not (name and order and is_plain) or (node.text == "∇" and order > 1):
            return self._opaque(replace(node, text="∇" * (node.text == "∇")))
        quantity = replace(name.quantity, order=name.quantity.order + order, is_derivative=True)
        by = list(dict.fromkeys(sorted(variables, key=spelled))) or list(arguments)
        by += [each for each in arguments if each not in by and self.letters.is_running(each)]
        return self._applied(IndexedQuantity(quantity, name.indices), by, "," * (len(by) - 1), node.span)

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
            index = family_as_index(implied_index(index, body), body)
        index = EMPTY if node.op is Op.INTEGRAL and index.op not in (Op.SYMBOL, Op.PRIME, Op.SUBSCRIPT) else index
        outer, implicit = dict(self.letters.running), self._implicit
        running = Node(Op.SYMBOL, text=f"{RUNNING}{len(outer)}")
        limits = list(map(self.of, limits))
        self.letters.running[spelled(index) or running.text] = running
        if not occurs(spelled(index), body):
            outside = Counter(self._nodes) - Counter(body.walk()) if node.op in BIG else Counter()
            is_fixed = {spelled(each) for each in outside if each.op is Op.SYMBOL and not is_summed(each, self._nodes)}
            self._implicit = Implicit(running, frozenset(is_fixed), node.op in BIG)
        inner = self.of(body)
        self.letters.running, self._implicit = outer, implicit
        bound = node.with_args(running, *limits, inner)
        if node.op is not Op.INTEGRAL or not (name := self.letters.read(index)):
            return bound
        differential = self.symbol(replace(name.quantity, base=f"d{name.quantity.base}", is_bold=False), index.span)
        return Node(Op.FUNCTION, (bound, differential), MEASURED, node.span)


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
