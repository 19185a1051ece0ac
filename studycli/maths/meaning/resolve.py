"""Give each name in a parsed tree its meaning: a variable, a constant, a call, or what it is defined as."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from studycli.latex.notation import POSITIVE_PART
from studycli.latex.parser import MAX_DEPTH
from studycli.latex.readings import Reading, ambiguity
from studycli.latex.symbols import unstyled
from studycli.latex.tree import EMPTY, Node, Op, number, whole_number
from studycli.maths.context import UNDECLARED, Context, Definition, Trait
from studycli.maths.conventions import CONSTANTS, IMAGINARY_LETTERS, ORIGIN, conventional
from studycli.maths.errors import OverBudget, Undecided
from studycli.maths.meaning import binders, calls, dots
from studycli.maths.meaning.survey import Survey
from studycli.maths.names import BAR, Ref, is_bold, plain, reference, references, shown, wholes

UNEXPANDED = ambiguity("`{}` not taken as defined")
NOT_CONSTANT = ambiguity("`{}` read as a variable", likely=False)
EULER = ambiguity("`e` read as Euler's number")
IMAGINARY = ambiguity("`{}` read as the imaginary unit")
IDENTITY = ambiguity("`I` read as the identity matrix")
SAME_SYMBOL = ambiguity("bold and plain `{}` read as one symbol")
ROW_TUPLE = ambiguity("a tuple read as a row")
ANGLE_TUPLE = ambiguity("angle brackets read as a vector")
LOG_BASE = ambiguity("`log` taken to base 2", "`log` taken to base 10")
DEGREES = ambiguity("angles read in degrees", likely=False)
SUPERSCRIPT_POWER = ambiguity("a bracketed superscript read as a power")
CHOOSE = ambiguity("the scripts of `C` swapped")
COMPONENT = ambiguity("`{}` with a subscript read as a symbol of its own")
NOT_MEAN = ambiguity("`{}` not taken as a mean")

UNSOLVED = "an optimisation problem is solved only in a setting; add `<!-- expect true -->`"
MAX_NODES = 5000


@dataclass(slots=True)
class Scope:
    """The names bound around a node, and the definitions being expanded there."""

    names: Mapping[str, Node] = field(default_factory=dict)
    expanding: tuple[Definition, ...] = ()
    depth: int = 0

    def bind(self, key: str) -> tuple[Node, "Scope"]:
        """A variable that is new at this depth, so that nothing substituted below can be captured."""
        variable = Node(Op.VARIABLE, text=f"{key}#{self.depth}")
        return variable, Scope({**self.names, key: variable}, self.expanding, self.depth + 1)


class Resolver:
    def __init__(self, trees: Iterable[Node], context: Context, reading: Reading) -> None:
        self.context, self.reading = context, reading
        self.survey = self.adjusted(Survey.of(trees, context))
        self.used: dict[Definition, None] = {}
        # Guesses that are good enough to verify on, but not to refute on.
        self.guesses: list[str] = []
        self._work = 0
        # Slips change one part of a tree and share the rest. The node is kept so that its id stays its own.
        self._resolved: dict[Hashable, tuple[Node, Node]] = {}
        self._surveys: dict[Definition, Survey] = {}

    def fork(self) -> "Resolver":
        """One that starts from what this one has found."""
        other = Resolver((), self.context, self.reading.again())
        other.survey, other.used, other._resolved = self.survey, dict(self.used), dict(self._resolved)
        return other

    def adjusted(self, survey: Survey) -> Survey:
        return survey

    def rule(self, op: Op) -> "Rule | None":
        return _RULES.get(op)

    def side(self, node: Node) -> Node:
        self._work = 0
        with suppress(RecursionError):
            side = self.resolve(node, Scope())
            if not (self.used and side.is_deeper_than(MAX_DEPTH)):
                return side
        raise OverBudget(f"with its definitions put in, its operations nest deeper than the limit of {MAX_DEPTH}")

    def resolve(self, node: Node, scope: Scope) -> Node:
        if node.op is Op.NUMBER:
            self._count(1)
            return node
        key = None if scope.expanding else (id(node), scope.depth, *scope.names)
        if known := self._resolved.get(key):
            return known[1]
        self._count(1)
        rule = self.rule(node.op)
        result = rule(self, node, scope) if rule else self.inside(node, scope)
        if key:
            self._resolved[key] = node, result
        return result

    def _count(self, nodes: int) -> None:
        self._work += nodes
        if self._work > MAX_NODES:
            raise OverBudget(f"with its definitions put in, it has more than the limit of {MAX_NODES:,} parts")

    def _argument(self, value: Node) -> Node:
        """Each use shares one tree, but whatever walks the result meets it each time."""
        self._count(value.size)
        return value

    def inside(self, node: Node, scope: Scope) -> Node:
        return node.with_args(*[self.resolve(arg, scope) for arg in node.args]) if node.args else node

    def lookup(self, ref: Ref, call: Node | None, scope: Scope) -> Definition | None:
        """The nearest definition that fits this use of a name."""
        if call is None and any(ref.name == variable.name for variable in self.survey.independent):
            return None
        own = self.context.definitions.get(ref.name, ())
        is_free = ref.name not in self.context.definitions and self.context.declared(ref) is UNDECLARED
        for found in conventional().get(ref.name, ()) if is_free else own:
            if any(found.target == outer.target for outer in scope.expanding):
                continue
            patterns, given = list(found.target.indices), list(ref.indices)
            if call is not None and found.parameters is None:
                # u(x), where u is defined by a formula in x.
                if not all(argument.op is Op.SYMBOL and argument.text in found.names for argument in call.args):
                    continue
            elif call is not None:
                if found.parameters is None or found.separators != call.text[1:-1]:
                    continue
                patterns, given = [*patterns, *found.parameters], [*given, *call.args]
            elif found.parameters is not None and (is_free or ref.name in self.survey.values):
                continue
            fits = len(patterns) == len(given) and len(found.target.indices) == len(ref.indices)
            if fits and all(p == g or self._is_general(found, p) for p, g in zip(patterns, given, strict=True)):
                return None if self.reading.other(UNEXPANDED, shown(ref.name)) else found
        return None

    def _is_general(self, found: Definition, pattern: Node) -> bool:
        """What is said of φ(p) for a prime p is no rule for φ(p^k)."""
        ref = reference(pattern)
        is_special = ref and self.context.declared(ref).traits & {Trait.PRIME, Trait.EVEN, Trait.ODD}
        return found.varies_with(pattern) and not is_special

    def expand(self, found: Definition, given: Sequence[Node], scope: Scope) -> Node:
        """A definition's body, with resolved values for its indices and then its parameters."""
        self.used[found] = None
        if found.origin == ORIGIN:
            self.guesses.append(f"`{shown(found.target.name)}` is not defined")
        names = dict(scope.names)
        for pattern, value in zip((*found.target.indices, *(found.parameters or ())), given, strict=False):
            if found.varies_with(pattern) and (ref := reference(pattern)):
                names[ref.key] = value
        if found not in self._surveys:
            self._surveys[found] = self.adjusted(self.survey.within(found.body, self.context))
        outer, self.survey = self.survey, self._surveys[found]
        try:
            return self.resolve(found.body, Scope(names, (*scope.expanding, found), scope.depth))
        finally:
            self.survey = outer

    def _name(self, node: Node, scope: Scope) -> Node:
        ref = reference(node, scope.names)
        if ref is None or (node.op is Op.POWER and self.reading.other(SUPERSCRIPT_POWER)):
            return _NOT_NAMES[node.op](self, node, scope)
        if ref.key in scope.names:
            return self._argument(scope.names[ref.key])
        if ref.name == "∂":
            raise Undecided("`∂` stands outside a derivative")
        indices = tuple(self.resolve(index, scope) for index in ref.indices)
        if found := self.lookup(ref, None, scope):
            return self.expand(found, indices, scope).at(node.span)
        meaning = self._entry(ref, indices, scope) or self._customary(ref, indices, node, scope)
        return (meaning or self.variable(ref.name, indices)).at(node.span)

    def variable(self, name: str, indices: tuple[Node, ...] = ()) -> Node:
        if is_bold(name) and plain(name) in self.survey.values and self.reading.other(SAME_SYMBOL, plain(name)):
            name = plain(name)
        digits = indices[0].text if len(indices) == 1 and indices[0].op is Op.NUMBER else ""
        is_pair = len(digits) == 2 and digits.isdigit() and "0" not in digits and name not in self.survey.indexed
        if is_pair and Ref(name, indices).key not in self.context.declarations:
            indices = tuple(number(int(digit)) for digit in digits)
        return Node(Op.VARIABLE, indices, name)

    def _entry(self, ref: Ref, indices: tuple[Node, ...], scope: Scope) -> Node | None:
        """`x_1` where x is an argument, or is defined as an array."""
        if not indices or number(0) in indices or ref in self.survey.independent or self.context.declared(ref).rank:
            return None
        for name in wholes(ref.name):
            whole = scope.names.get(name)
            if whole and whole.text.startswith(f"{name}#"):
                continue  # A running variable is a number: the x_m under an integral in x is another symbol.
            if whole and whole.op is Op.VARIABLE and "#" not in whole.text and not whole.args:
                same_font = whole.text if is_bold(name) == is_bold(ref.name) else plain(whole.text)
                return self.variable(same_font, indices)
            if not whole and name[0].isupper() == ref.name[0].isupper():
                found = self.lookup(Ref(name), None, scope)
                is_array = found and found.parameters is None and found.body.op is not Op.NUMBER
                if found and is_array and not self.reading.other(COMPONENT, shown(ref.name)):
                    whole = self.expand(found, (), scope)
            if whole and (name[0].isupper() == ref.name[0].isupper() or len(indices) == 2):
                return Node(Op.ENTRY, (self._argument(whole), *self.variable(ref.name, indices).args))
        return None

    def _customary(self, ref: Ref, indices: tuple[Node, ...], node: Node, scope: Scope) -> Node | None:
        name, declared = ref.name, self.context.declared(ref)
        stem, order = name.rstrip("′"), len(name) - len(name.rstrip("′"))
        if stem in self.survey.dependent or (order and self._is_function_of_one(stem, scope)):
            return calls.implicit_function(self, Ref(stem, ref.indices), order, scope)
        if unstyled(name) in ("0", "1"):
            return number(0) if unstyled(name) == "0" else Node(Op.FILLED, indices[:1], "1")
        if plain(name).partition("_")[0] == "I" and len(indices) < 2 and not declared.low:
            size = indices or [self.variable(label) for label in name.split("_")[1:] if len(label) == 1]
            if self.survey.is_linear_algebra != self.reading.other(IDENTITY):
                return Node(Op.FILLED, tuple(size), "I")
        if name.endswith(BAR) and not indices:
            return self._barred(name[:-1], scope)
        is_variable = (
            declared.rank or declared.low or Trait.INTEGER in declared.traits or ref in self.survey.independent
        )
        if indices or is_variable:
            return None
        if name in CONSTANTS:
            # With no power on it, an e among other letters is one more of them.
            usual = name == "π" or bool(self.survey.phases) or self.survey.values <= CONSTANTS.keys()
            if usual != self.reading.other(NOT_CONSTANT if usual else EULER, name):
                return Node(Op.CONSTANT, text=name)
        if name in IMAGINARY_LETTERS and name not in self.survey.subscripts:
            usual = name in self.survey.phases or (name == "i" and not self.survey.values & {"j", "n"})
            is_current = self.survey.has_power_of_i and self.survey.uses[name] == 1 and len(self.survey.values) > 1
            usual &= not is_current  # As in i^2 R.
            if usual != self.reading.other(NOT_CONSTANT if usual else IMAGINARY, name):
                is_arithmetic = (self.survey.has_bars or self.survey.has_power_of_i) and self.survey.values == {name}
                if not (name in self.survey.phases or self.survey.uses[name] > 1 or is_arithmetic or scope.expanding):
                    self.guesses.append("`i` may not be the imaginary unit")
                return Node(Op.CONSTANT, text="i")
        return None

    def _is_function_of_one(self, name: str, scope: Scope) -> bool:
        found = self.context.definitions.get(name, ())
        return bool(found) and len(found[0].variables) == 1 and found[0] not in scope.expanding

    def _barred(self, name: str, scope: Scope) -> Node | None:
        if Trait.COMPLEX in self.context.declared(Ref(name)).traits:
            return Node(Op.FUNCTION, (self.resolve(Node(Op.SYMBOL, text=name), scope),), "conj")
        has_data = name in self.survey.indexed or self.context.declared(Ref(name)).rank
        if not has_data or self.context.declared(Ref(name + BAR)).rank or self.reading.other(NOT_MEAN, name + BAR):
            return None
        self.guesses.append(f"`{shown(name + BAR)}` is not defined")
        index = next(iter(self.survey.limits), Node(Op.SYMBOL, text="i"))
        member = Node(Op.SUBSCRIPT, (Node(Op.SYMBOL, text=name), index))
        total, count = (Node(Op.SUM, (index, EMPTY, EMPTY, EMPTY, body)) for body in (member, number(1)))
        return self.resolve(Node(Op.DIVIDE, (total, count)), scope)

    def _subscript(self, node: Node, scope: Scope) -> Node:
        base, *scripts = node.args
        if base == number(1):
            return Node(Op.FILLED, (self.resolve(scripts[0], scope),), "1", node.span)
        if base.bare is not base and [script.text for script in scripts] == [POSITIVE_PART] and not scripts[0].args:
            return Node(Op.FUNCTION, (self.resolve(base, scope), number(0)), "max", node.span)
        indices = [part for script in scripts for part in (script.args if script.op is Op.PRODUCT else [script])]
        if base.op is Op.NUMBER or any(
            index.op is Op.SYMBOL and not (len(index.text) == 1 and index.text.isalpha()) for index in indices
        ):
            raise Undecided("cannot tell what this subscript means")
        whole, *indices = (self.resolve(part, scope) for part in (base, *indices))
        return Node(Op.ENTRY, (whole, *self.variable("_", tuple(indices)).args), span=node.span)

    def _power(self, node: Node, scope: Scope) -> Node:
        base, exponent = node.args
        if exponent.op is Op.INFINITY:
            raise Undecided("a power of infinity is not evaluated")
        is_choice = base.op is Op.SUBSCRIPT and base.args[0].text == "C" and len(base.args) == 2
        if is_choice and "C" not in self.context.definitions and base.args[1] != number(1):
            self.guesses.append("`C` is not defined")
            pair = (exponent, base.args[1]) if self.reading.other(CHOOSE) else (base.args[1], exponent)
            return self.inside(Node(Op.BINOMIAL, pair, span=node.span), scope)
        return self.inside(node, scope)

    def _bracket(self, node: Node, scope: Scope) -> Node:
        first = node.args[0]
        if node.text in ("()", "[]") or (node.text == "{}" and not reference(first) and first.args):
            return self.resolve(first, scope).at(node.span)
        if node.text == "⟨⟩":
            return Node(Op.CALL, (self.resolve(first, scope),), "⟨⟩", node.span)
        if node.text[0] + node.text[-1] not in ("()", "[]", "⟨⟩") or node.text[1:-1].strip(","):
            raise Undecided("sets, intervals and events are not evaluated")
        entries = tuple(self.resolve(entry, scope) for entry in node.args)
        rows = [entries] if self.reading.other(ROW_TUPLE) else [(entry,) for entry in entries]
        return Node(Op.MATRIX, tuple(Node(Op.LIST, row) for row in rows), "tuple", node.span)

    def _inner(self, node: Node, scope: Scope) -> Node:
        if all(map(references, node.args)) and not self.reading.other(ANGLE_TUPLE):
            return self.inside(node, scope)
        return self._bracket(Node(Op.BRACKET, node.args, "(,)", node.span), scope)

    def _series(self, node: Node, scope: Scope) -> Node:
        terms = list(node.args)
        if node.op is not Op.ADD:
            terms = [part for term in terms for part in _around_dots(term)]
        if any(term.op is Op.DOTS or (term.op is Op.NEGATE and term.args[0].op is Op.DOTS) for term in terms):
            terms, sure = dots.fill_in(Op.SUM if node.op is Op.ADD else Op.BIG_PRODUCT, terms)
            if not sure:
                self.guesses.append("the dots could stand for another pattern")
        return node.with_args(*[self.resolve(term, scope) for term in terms])

    def _product(self, node: Node, scope: Scope) -> Node:
        if any(factor.op is Op.DOTS for factor in node.args):
            if len(node.args) == 2 and node.args[0].op is Op.NUMBER:
                return node.args[0]  # 3.14159...
            return self._series(Node(Op.DOT, calls.grouped(node.args), span=node.span), scope)
        return calls.product(self, node, scope)

    def _function(self, node: Node, scope: Scope) -> Node:
        resolved = self.inside(node, scope)
        if node.text in ("log", "lg") and len(node.args) == 1:
            bases = [None, 2, 10] if node.text == "log" else [10, 2, 10]
            base = bases[self.reading.other(LOG_BASE)]
            return Node(Op.FUNCTION, (*resolved.args, *([number(base)] if base else [])), "log", node.span)
        is_round = node.text in ("sin", "cos", "tan") and (whole_number(node.args[0]) or 0) > 4
        if is_round and self.reading.other(DEGREES):
            return resolved.with_args(Node(Op.UNIT, resolved.args, "°"))
        return resolved


def _around_dots(term: Node) -> tuple[Node, ...]:
    has_dots = term.op is Op.PRODUCT and any(factor.op is Op.DOTS for factor in term.args)
    return calls.grouped(term.args) if has_dots else (term,)


def _refuse(reason: str) -> Callable[[Resolver, Node, Scope], Node]:
    def refuse(_resolver: Resolver, _node: Node, _scope: Scope) -> Node:
        raise Undecided(reason)

    return refuse


Rule = Callable[[Resolver, Node, Scope], Node]
_NOT_NAMES: dict[Op, Rule] = {Op.SUBSCRIPT: Resolver._subscript, Op.POWER: Resolver._power, Op.PRIME: calls.primed}
_RULES: dict[Op, Rule] = {
    **dict.fromkeys((Op.SYMBOL, Op.SUBSCRIPT, Op.PRIME, Op.POWER), Resolver._name),
    **dict.fromkeys((Op.ADD, Op.DOT, Op.CROSS), Resolver._series),
    **dict.fromkeys((Op.SUM, Op.BIG_PRODUCT), binders.big_operator),
    Op.BRACKET: Resolver._bracket,
    Op.INNER: Resolver._inner,
    Op.PRODUCT: Resolver._product,
    Op.FUNCTION: Resolver._function,
    Op.INTEGRAL: binders.integral,
    Op.LIMIT: binders.binder,
    Op.EVALUATED: binders.evaluated,
    Op.DERIVATIVE: calls.derivative,
    Op.DOTS: _refuse("cannot tell what the dots stand for"),
    Op.COMPOSE: _refuse("`∘` is not evaluated"),
    Op.OPTIMUM: _refuse(UNSOLVED),
}
