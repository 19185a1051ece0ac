"""Sets, propositions and Boolean algebra."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

from studycli.latex.notation import LOGICAL, SET_OPERATIONS
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading, ambiguity
from studycli.latex.symbols import unstyled
from studycli.latex.tree import EMPTY, PRODUCTS, Node, Op, make, number
from studycli.maths.calls import as_call, unwrap
from studycli.maths.context import Context, Subject
from studycli.maths.errors import PastLimit, Undecided
from studycli.maths.names import BAR, letter, ref_of, refs_in
from studycli.maths.numbers.coded import INCLUSIONS
from studycli.maths.subjects.building import rewrapped, symbol
from studycli.maths.subjects.connectives import (
    OF_PROPOSITIONS,
    both,
    complemented,
    cut,
    either,
    negation,
    signs_of,
    truth,
)
from studycli.maths.terms import TermOp

UNIVERSE = ambiguity("`{}` read as the whole universe")
MAX_UNKNOWNS = 8
# How many draws follow the rows of the truth table: for sets, and for predicates.
_SET_DRAWS, _PREDICATE_DRAWS = 30, 120
_UNIVERSES, _PERHAPS_UNIVERSES, _NOTHING = ("Ω", "𝒰", "𝕌", "ξ", "ℰ"), ("U", "S", "X", "E"), ("∅", "φ")
_SUBSETS, _SIZES, _TRUTHS = ("𝒫", "℘", "P", "ℙ"), ("n", "card", "Card"), {"T": True, "1": True, "F": False, "0": False}
_RELATIONS = "=≠⊆⊂⊇⊃∈∉"
_EMPTY_SET, _LINE = (
    Node(TermOp.SET),
    Node(TermOp.INTERVAL, (make(Op.NEGATE, Node(Op.INFINITY)), Node(Op.INFINITY)), "()"),
)
_SETS, _LOGIC, _BOOLEAN = "sets", "logic", "Boolean algebra"
_NO_MEANING = "cannot tell what set or proposition a part of it is"


def _operation(sign: str, *operands: Node) -> Node:
    return make(TermOp.OF_SETS, *operands, text=sign)


def _is_about_sets(node: Node) -> bool:
    is_operation = not set(signs_of(node)).isdisjoint("∪∩∖△⊆⊂⊇⊃")
    return is_operation or node.text in ("∅", "𝒫", "⋃", "⋂")


def _is_logic(node: Node) -> bool:
    return node.op is Op.NOT or node.text in ("∀", "∃") or not set(signs_of(node)).isdisjoint(LOGICAL)


def _is_interval(node: Node) -> bool:
    return node.op is Op.BRACKET and node.text in ("(,)", "(,]", "[,)", "[,]")


@dataclass(frozen=True, eq=False)
class Sets(Subject):
    sides: Sequence[Node]
    name: str
    context: Context
    facts: tuple[Node, ...] = ()

    @cached_property
    def _nodes(self) -> list[Node]:
        nodes = [node for tree in (*self.sides, *self.facts) for node in tree.walk()]
        return nodes + [part for node in nodes if (body := self._defined(node)) for part in body.walk()]

    @cached_property
    def unknowns(self) -> Sequence[str]:
        try:
            lowered = [self.side(each, Reading()) for each in self.sides]
        except Undecided:
            return []
        kinds = (TermOp.UNKNOWN_SET, TermOp.PREDICATE)
        return sorted({node.text for tree in lowered for node in tree.walk() if node.op in kinds and node.text})

    @property
    def draws(self) -> int:
        if len(self.unknowns) > MAX_UNKNOWNS:
            raise PastLimit(f"it has more than the limit of {MAX_UNKNOWNS} sets or propositions")
        has_predicates = any(node.op is Op.QUANTIFIED for node in self._nodes)
        further = _PREDICATE_DRAWS if has_predicates else _SET_DRAWS * (self.name == _SETS)
        return int(2 ** len(self.unknowns) + further) if self.unknowns else 1

    @property
    def is_determined(self) -> bool:
        return not self.unknowns

    def side(self, node: Node, reading: Reading) -> Node:
        lowering = _Lowering(self, reading)
        premises = (lowering.truth(each) for each in self.facts if not _names_a_size(each))
        return make(TermOp.CODED, lowering.meaning(node), *premises)

    def _defined(self, node: Node) -> Node | None:
        found = self.context.definitions.get(node.text, ()) if node.op is Op.SYMBOL else ()
        is_listed = found and found[0].parameters is None and found[0].body.op is Op.BRACKET
        return found[0].body if is_listed and node not in found[0].body.walk() else None

    def assumptions(self) -> Iterator[tuple[str, Subject]]:
        names = [symbol(each) for each in self.unknowns] if self.name == _SETS and len(self.unknowns) < 4 else []
        for first, second in permutations(names, 2):
            own = [(f"{first.text} ⊆ {second.text}", make(Op.RELATION, first, second, text="⊆"))]
            if first.text < second.text:
                own.insert(0, (f"{first.text} and {second.text} are disjoint", _disjoint(first, second)))
            yield from ((said, replace(self, facts=(*self.facts, fact))) for said, fact in own)

    def is_pointless(self, sides: Sequence[Node], holds: Callable[[Node, Node], bool]) -> bool:
        nothing = symbol("∅")
        parts = (node for side in sides for node in side.walk() if signs_of(node) and _is_about_sets(node))
        return nothing not in sides and any(holds(each, nothing) for each in parts)

    def described(self) -> Sequence[str]:
        return [f"`{to_latex(each)}`" for each in self.facts]


def _disjoint(first: Node, second: Node) -> Node:
    return make(Op.RELATION, make(Op.JOINED, first, second, text="∩"), symbol("∅"), text="=")


def _names_a_size(fact: Node) -> bool:
    return fact.text == "=" and fact.args[0].op is Op.BARS and fact.args[1].op is Op.SYMBOL


@dataclass
class _Lowering:
    subject: Sets
    reading: Reading

    def meaning(self, node: Node) -> Node:
        node = node.bare
        if self.subject.name != _SETS or _is_logic(node) or not set(signs_of(node)).isdisjoint(_RELATIONS):
            return self.truth(node)
        is_counted = any(map(self._is_count, self.subject.sides)) and not _is_about_sets(node)
        return self.number(node) if is_counted else self.set(node)

    def _is_count(self, node: Node) -> bool:
        call = as_call(node)
        is_size = node.op is Op.BARS or bool(call and call[0].name in _SIZES)
        return is_size or (node.op in (Op.ADD, Op.NEGATE, *PRODUCTS) and any(map(self._is_count, node.args)))

    def number(self, node: Node) -> Node:
        if node.op is Op.BARS or ((call := as_call(node)) and call[0].name in _SIZES):
            return make(TermOp.SIZE, self.set(node.args[-1]))
        if node.op is not Op.SYMBOL:
            return node.with_args(*map(self.number, node.args))
        if size := next((each for each in self.subject.facts if _names_a_size(each) and each.args[1] == node), None):
            return self.number(size.args[0])
        raise Undecided(f"it is not said what `{node.text}` counts")

    def set(self, node: Node, bound: tuple[Node, ...] = ()) -> Node:
        node = node.bare
        for tier in ("∪△⊕∖", "∩"):
            parts, signs = cut(node, tier)
            if signs:
                first = self.set(parts[0], bound)
                for sign, part in zip(signs.replace("⊕", "△"), parts[1:], strict=True):
                    first = _operation(sign, first, self.set(part, bound))
                return first
        if inner := complemented(node):
            return _operation("∖", self._universe(), self.set(inner, bound))
        if node.op is Op.ADD and all(each.op is Op.NEGATE for each in node.args[1:]):
            return _operation(
                "∖", *(self.set(each.args[0] if each.op is Op.NEGATE else each, bound) for each in node.args)
            )
        if node.op is Op.CROSS:
            return _operation("×", *(self.set(each, bound) for each in node.args))
        if node.op is Op.QUANTIFIED and node.text in "⋃⋂":
            if node.args[2].has(Op.NUMBER) or not all(
                each.indices in ((), node.args[:1]) for each in refs_in(node.args[2])
            ):
                raise Undecided("only a union or an intersection of any family of sets is evaluated")
            return make(
                TermOp.OVER_UNIVERSE, node.args[0], self.set(node.args[2], (*bound, node.args[0])), text=node.text
            )
        if node.op is Op.PRODUCT:
            return self._applied(node, bound)
        return self._written_out(node) if node.op is Op.BRACKET else self._named(node, bound)

    def _applied(self, node: Node, bound: tuple[Node, ...]) -> Node:
        if len(node.args) == 3 and node.args[1].text == "Δ":
            return _operation("△", self.set(node.args[0], bound), self.set(node.args[2], bound))
        head, (brackets, wrappers) = node.args[0], unwrap(node.args[-1])
        if len(node.args) != 2 or brackets.op is not Op.BRACKET:
            raise Undecided(_NO_MEANING)
        if wrappers:
            return self.set(rewrapped(make(Op.BRACKET, node.with_args(head, brackets), text="()"), wrappers), bound)
        inner = self.set(replace(brackets, text=f"({signs_of(brackets)})"), bound)
        if head.text in _SUBSETS:
            return _operation("subsets", inner)
        is_inverse = head.op is Op.POWER and head.args[1] == number(-1)
        if (name := (head.args[0] if is_inverse else head).text) not in (
            "f",
            "g",
        ) or name in self.subject.context.definitions:
            raise Undecided(_NO_MEANING)
        return _operation(name + "⁻¹" * is_inverse, inner)

    def _written_out(self, node: Node) -> Node:
        if _is_interval(node) and not any(ref.name not in ("π", "e") for ref in refs_in(node)):
            return make(TermOp.INTERVAL, *node.args, text=node.text[0] + node.text[-1])
        if node.text.replace(",", "") != "{}" or node.has(Op.DOTS):
            raise Undecided(_NO_MEANING)
        return make(TermOp.SET, *map(self._member, node.args))

    def _member(self, node: Node) -> Node:
        if node.op is Op.BRACKET and node.text.replace(",", "") == "()" and node.args[1:]:
            return _operation("tuple", *map(self._member, node.args))
        if node.text in _NOTHING or (node.op is Op.BRACKET and node.text[0] == "{"):
            return self.set(node)
        if node.op is Op.SYMBOL and node.text.islower() and node.text not in ("π", "x", "y"):
            return _operation(node.text)
        if refs_in(node):
            raise Undecided(_NO_MEANING)
        return node

    def _universe(self) -> Node:
        nodes = self.subject._nodes
        named = (self.subject._defined(symbol(each)) for each in (*_UNIVERSES, "U"))
        if whole := next(filter(None, named), None):
            return self.set(whole)
        if any(map(_is_interval, nodes)):
            return _LINE
        if any(node.op is Op.BRACKET and node.text[0] == "{" for node in nodes):
            raise Undecided("it is not said what a complement is taken in")
        return Node(TermOp.UNKNOWN_SET)

    def _named(self, node: Node, bound: tuple[Node, ...]) -> Node:
        if body := self.subject._defined(node):
            return self.set(body)
        if node.text in _NOTHING or node.text == "ℝ":
            return _LINE if node.text == "ℝ" else _EMPTY_SET
        if node.text in _UNIVERSES or self._is_universe(node):
            return self._universe()
        ref = ref_of(node, {each.key for each in filter(None, map(ref_of, bound))})
        if not ref or not letter(ref.name).isupper() or ref.name[0] in "ℕℤℚℂℝ" or ref.name[1:2].isalpha():
            raise Undecided(_NO_MEANING)
        if ref.name in self.subject.context.definitions:
            raise Undecided(f"the definition of `{ref.name}` is not one of a set that is listed")
        is_running = all(each in bound for each in ref.indices)
        return (
            make(TermOp.UNKNOWN_SET, *ref.indices, text=ref.name)
            if is_running
            else Node(TermOp.UNKNOWN_SET, text=_name(node))
        )

    def _is_universe(self, node: Node) -> bool:
        nodes = self.subject._nodes
        is_alone = node.text in _PERHAPS_UNIVERSES and nodes.count(node) == 1
        is_usual = node.text == "U" and symbol("V") not in nodes and symbol("T") not in nodes
        return is_usual or bool(is_alone and self.reading.other(UNIVERSE, node.text))

    def truth(self, node: Node, bound: tuple[Node, ...] = ()) -> Node:
        return truth(node, lambda leaf: self._proposition(leaf, bound), OF_PROPOSITIONS)

    def _proposition(self, node: Node, bound: tuple[Node, ...]) -> Node:
        if (found := cut(node, _RELATIONS))[1]:
            return self._relation(*found)
        if node.op is Op.QUANTIFIED and node.text in "∀∃":
            variable, members, body = node.args
            inner = self.truth(body, (*bound, variable))
            if members != EMPTY:
                is_in = make(TermOp.PREDICATE, variable, text=_name(members))
                inner = either(negation(is_in), inner) if node.text == "∀" else both(is_in, inner)
            return make(TermOp.OVER_UNIVERSE, variable, inner, text=node.text)
        if self.subject.name == _BOOLEAN and node.op in (Op.ADD, *PRODUCTS):
            return (either if node.op is Op.ADD else both)(*(self.truth(each, bound) for each in node.args))
        if (call := as_call(node)) and all(each in bound for each in call[1].args):
            return make(TermOp.PREDICATE, *call[1].args, text=call[0].name)
        if not node.args and unstyled(node.text) in _TRUTHS and (self.subject.name != _BOOLEAN or node.text.isdigit()):
            return both() if _TRUTHS[unstyled(node.text)] else either()
        if not ref_of(node) or node in bound:
            raise Undecided(_NO_MEANING)
        return Node(TermOp.PREDICATE, text=_name(node))

    def _relation(self, parts: list[Node], signs: str) -> Node:
        links = []
        for first, sign, second in zip(parts, signs, parts[1:], strict=False):
            first, second = (second, first) if sign in "⊇⊃" else (first, second)
            # A member that is only named may as well be the first of the universe.
            left = (
                self.set(first) if sign not in "∈∉" else number(1) if first.text in ("x", "y") else self._member(first)
            )
            link = make(
                TermOp.SET_RELATION, left, self.set(second), text="=" if sign in "=≠" else "∈" if sign in "∈∉" else "⊆"
            )
            links.append(negation(link) if sign in "≠∉" else link)
        return both(*links)


def _name(node: Node) -> str:
    return "_".join(each.text for each in node.walk() if each.text)


def of_link(sides: Sequence[Node], sign: str, context: Context) -> Sets | None:
    nodes = [node for side in sides for node in side.walk()]
    if (
        any(map(_is_about_sets, nodes))
        or sign in "⊆⊇"
        or ("sets" in context.premises.cues and any(n.op is Op.BARS for n in nodes))
    ):
        letters = {ref.name for side in sides for ref in refs_in(side)}
        own = [
            each
            for each in context.premises.facts
            if _is_set_fact(each) and letters & {ref.name for ref in refs_in(each)}
        ]
        if "disjoint" in context.premises.cues:
            names = sorted(
                each for each in context.premises.cues["disjoint"] or letters if each.isupper() and len(each) == 1
            )
            own += [_disjoint(symbol(a), symbol(b)) for a, b in permutations(names, 2) if a < b]
        return Sets(sides, _SETS, context, tuple(own))
    is_negated = any(node.op is Op.OVERLINE or node.text.endswith(BAR) for node in nodes)
    has_sums = any(node.op in (Op.ADD, *PRODUCTS) for node in nodes)
    if "boolean" in context.premises.cues or (is_negated and any("⊕" in signs_of(node) for node in nodes)):
        return Sets(sides, _BOOLEAN, context) if has_sums or any(map(complemented, nodes)) or sign == "=" else None
    return Sets(sides, _LOGIC, context) if any(map(_is_logic, nodes)) or sign in INCLUSIONS else None


def _is_set_fact(fact: Node) -> bool:
    is_operation = any(not set(signs_of(node)).isdisjoint(SET_OPERATIONS) for node in fact.walk())
    is_of_sets = fact.text in ("⊆", "⊂", "⊇", "⊃") or (fact.text == "=" and is_operation)
    return _names_a_size(fact) or (is_of_sets and not fact.has(Op.PRODUCT, Op.BARS))
