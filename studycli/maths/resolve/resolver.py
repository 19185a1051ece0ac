"""The walk that resolves a tree, and what it knows: definitions, the names bound around a node, and given values."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from studycli.latex.parser import MAX_DEPTH
from studycli.latex.readings import Reading, ambiguity
from studycli.latex.tree import Node, Op
from studycli.maths.context import UNDECLARED, Context, Definition, Trait
from studycli.maths.customary import customary_definitions
from studycli.maths.errors import PastLimit, Undecided
from studycli.maths.names import Ref, is_bold, key_for, plain, ref_of, refs_in, shown
from studycli.maths.resolve.given_names import GivenNames
from studycli.maths.resolve.usage import Usage
from studycli.maths.terms import MAX_NODES, Symbol, SymbolKind, Term, TermOp, digits_apart, same_operator, variable

UNEXPANDED = ambiguity("`{}` not taken as defined")
SAME_SYMBOL = ambiguity("bold and plain `{}` read as one symbol")


@dataclass(slots=True)
class Bindings:
    """The names bound around a node, and the definitions being expanded there."""

    names: Mapping[Symbol, Term] = field(default_factory=dict)
    expanding: tuple[Definition, ...] = ()
    depth: int = 0

    def bind(self, key: Symbol) -> tuple[Term, "Bindings"]:
        """A variable that is new at this depth, and the bindings under it."""
        bound = variable(Symbol(key.name, key.arity, SymbolKind.BOUND, depth=self.depth))
        return bound, Bindings({**self.names, key: bound}, self.expanding, self.depth + 1)


ResolvingRule = Callable[["Resolver", Node, Bindings], Term]


class Resolver:
    """Resolves some trees under one reading. In a setting, `given` says what needs no guessing."""

    def __init__(
        self,
        rules: Mapping[Op, ResolvingRule],
        trees: Iterable[Node],
        context: Context,
        reading: Reading,
        given: GivenNames | None = None,
    ) -> None:
        self._rules, self.context, self.reading, self.given = rules, given.context if given else context, reading, given
        self._lowered: dict[int, tuple[Node, Node]] = {}
        self.usage = self._adjusted(Usage.of(map(self.lowered, trees), self.context))
        self.used: dict[Definition, None] = {}
        # Guesses that are good enough to verify on, but not to refute on.
        self.guesses: list[str] = []
        self._work = 0
        # Slips change one part of a tree and share the rest. The node is kept so that its id stays its own.
        self._resolved: dict[Hashable, tuple[Node, Term]] = {}
        self._usages: dict[Definition, Usage] = {}

    def fork(self) -> "Resolver":
        """A resolver that starts from what this one has found, and leaves no trace here."""
        other = Resolver(self._rules, (), self.context, self.reading.again(), self.given)
        other.usage, other.used, other._resolved = self.usage, dict(self.used), dict(self._resolved)
        return other

    def _adjusted(self, usage: Usage) -> Usage:
        """Take out of the values, in a setting, the functions that stand without their arguments."""
        definitions = self.context.definitions.items() if self.given else ()
        usage.values -= {name for name, found in definitions if found and found[0].parameters is not None}
        return usage

    def lowered(self, node: Node, is_side: bool = True) -> Node:
        """A tree with the notation of its subject rewritten."""
        if not (subject := self.context.subject):
            return node
        if id(node) not in self._lowered:
            self._lowered[id(node)] = node, (subject.side if is_side else subject.lowered)(node, self.reading)
        return self._lowered[id(node)][1]

    def side(self, node: Node) -> Term:
        """Resolve a whole tree."""
        self._work = 0
        with suppress(RecursionError):
            side = self.resolve(self.lowered(node), Bindings())
            if not (self.used and side.is_deeper_than(MAX_DEPTH)):
                return side
        raise PastLimit(f"with its definitions put in, its operations nest deeper than the limit of {MAX_DEPTH}")

    def resolve(self, node: Node, bindings: Bindings) -> Term:
        if node.op is Op.NUMBER:
            self._count(1)
            return Term(Op.NUMBER, (), node.text, node.span)
        key = None if bindings.expanding else (id(node), bindings.depth, *bindings.names)
        if known := self._resolved.get(key):
            return known[1]
        self._count(1)
        result = self._rules.get(node.op, Resolver.inside)(self, node, bindings)
        if key:
            self._resolved[key] = node, result
        return result

    def inside(self, node: Node, bindings: Bindings) -> Term:
        """The same operator, on its resolved arguments."""
        return same_operator(node, *[self.resolve(arg, bindings) for arg in node.args])

    def _count(self, nodes: int) -> None:
        self._work += nodes
        if self._work > MAX_NODES:
            raise PastLimit(f"with its definitions put in, it has more than the limit of {MAX_NODES:,} parts")

    def argument(self, value: Term) -> Term:
        """Count a use of an argument. Each use shares one tree, but whatever walks the result meets it each time."""
        self._count(value.size)
        return value

    def lookup(self, ref: Ref, call: Node | None, bindings: Bindings) -> Definition | None:
        """The definition to put in for this use of a name. Only outside a setting is that in doubt."""
        if self.given and self.given.varied(ref):
            return None
        found = self._nearest(ref, call, bindings)
        if not self.given:
            return None if found and self.reading.other(UNEXPANDED, shown(ref.name)) else found
        if found and found.parameters and call is None:
            self.given.omitted_arguments.add(found.parameters)
            if len(self.given.omitted_arguments) > 1:
                self.guesses.append("functions of different arguments are written without them")
        return found

    def _nearest(self, ref: Ref, call: Node | None, bindings: Bindings) -> Definition | None:
        if call is None and any(ref.name == each.name for each in self.usage.independent):
            return None
        own = self.context.definitions.get(ref.name, ())
        is_free = ref.name not in self.context.definitions and self.context.declared(ref) is UNDECLARED
        # `f(x) = 2` hides an earlier f, though it is not put in for `f(y)` itself.
        latest = {(found.target, found.parameters): found for found in reversed(own)}
        own = [found for found in own if not _is_hidden(found, latest[found.target, found.parameters])]
        for found in customary_definitions().get(ref.name, ()) if is_free else own:
            if any(found.target == outer.target for outer in bindings.expanding):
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
            elif found.parameters is not None and (is_free or ref.name in self.usage.values):
                continue
            fits = len(patterns) == len(given) and len(found.target.indices) == len(ref.indices)
            if fits and all(p == g or self._is_general(found, p) for p, g in zip(patterns, given, strict=True)):
                return found
        return None

    def _is_general(self, found: Definition, pattern: Node) -> bool:
        """Whether a parameter stands for any value. What is said of φ(p) for a prime p is no rule for φ(p^k)."""
        ref = ref_of(pattern)
        is_special = ref and self.context.declared(ref).traits & {Trait.PRIME, Trait.EVEN, Trait.ODD}
        return found.varies_with(pattern) and not is_special

    def expand(self, found: Definition, given: Sequence[Term], bindings: Bindings) -> Term:
        """A definition's body, with resolved values for its indices and then its parameters."""
        self.used[found] = None
        if found.line is None:
            self.guesses.append(f"`{shown(found.target.name)}` is not defined")
        names = dict(bindings.names)
        for pattern, value in zip((*found.target.indices, *(found.parameters or ())), given, strict=False):
            if found.varies_with(pattern) and (ref := ref_of(pattern)):
                names[ref.key] = value
        body = self.lowered(found.body, is_side=False)
        if found not in self._usages:
            self._usages[found] = self._adjusted(self.usage.within(body, self.context))
        outer, self.usage = self.usage, self._usages[found]
        try:
            return self.resolve(body, Bindings(names, (*bindings.expanding, found), bindings.depth))
        finally:
            self.usage = outer

    def variable(self, name: str, indices: tuple[Term, ...] = ()) -> Term:
        """A name that is neither bound nor defined: a given value, or else a free variable."""
        if self.given and (value := self.given.value(name, indices)):
            return value
        if is_bold(name) and plain(name) in self.usage.values and self.reading.other(SAME_SYMBOL, plain(name)):
            name = plain(name)
        if indices and name not in self.usage.indexed and key_for(name, indices) not in self.context.declarations:
            indices = digits_apart(indices)
        return Term(TermOp.VARIABLE, indices, symbol=key_for(name, ()))

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Within, names have other meanings, so nothing resolved outside is used again."""
        outer, self._resolved = self._resolved, {}
        try:
            yield
        finally:
            self._resolved = outer


def _is_hidden(found: Definition, latest: Definition) -> bool:
    return latest is not found and not refs_in(latest.body)


def refuse(reason: str) -> ResolvingRule:
    def refused(_resolver: Resolver, _node: Node, _scope: Bindings) -> Term:
        raise Undecided(reason)

    return refused
