"""A card's formula as a recipe: what it gives, from which inputs, and under what conditions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count, pairwise

from studycli.deck import Card
from studycli.latex.expansion import Macro
from studycli.latex.lenient import PLUS_OR_MINUS, printed_leniently
from studycli.latex.tree import BIG, EMPTY, Node, Op, number
from studycli.maths.context import Declaration, Rank
from studycli.maths.conventions import CONSTANT_NAMES
from studycli.maths.matching.arrays import hinted_ranks
from studycli.maths.matching.pattern import AT_MOST, EQUATION, EXPRESSION, PROBLEM, Pattern, patterns_of
from studycli.maths.matching.quantities import CALL, RUNNING, Quantity
from studycli.maths.matching.values import is_computed
from studycli.prose.card import ParsedCard
from studycli.prose.facts import read_facts
from studycli.prose.key_statement import key_statement
from studycli.prose.keywords import words_in
from studycli.prose.roles import is_denied, role_of
from studycli.prose.sentences import Side, Statement
from studycli.references.catalogue import References
from studycli.references.entry import Letter
from studycli.references.forms import pieces_of
from studycli.references.query import Query
from studycli.references.search import Agreeing
from studycli.study.exercises.known_results import looked_up

MAX_INPUTS, MAX_SIZE = 7, 70
# Each input has a symbol from here on, which no notation gives a meaning.
_FIRST_SYMBOL = 0x4E00
PI, EITHER = Node(Op.SYMBOL, text="π"), Node(Op.SYMBOL, text=PLUS_OR_MINUS)
_WORKED: tuple[Op, ...] = (
    Op.ADD,
    Op.NEGATE,
    Op.PRODUCT,
    Op.DOT,
    Op.CROSS,
    Op.HADAMARD,
    Op.DIVIDE,
    Op.POWER,
    Op.ROOT,
    Op.BRACKET,
)
_WORKED += (Op.FACTORIAL, Op.BINOMIAL, Op.UNIT, Op.BARS, Op.NORM, Op.INNER, Op.TRANSPOSE, Op.MATRIX, Op.LIST)
_FUNCTIONS = ("max", "min", "floor", "ceil", "det", "tr")


class Unworkable(Exception):
    """No numbers can be put into it."""


@dataclass
class Input:
    """What a drill gives a value: a letter, a term such as `P(B | A)`, or the data under a sum."""

    latex: str
    quantity: Quantity
    letter: Letter | None = None
    rank: Rank = Rank.SCALAR
    is_data: bool = False
    declared: Declaration = field(default_factory=Declaration)
    # What it must be, given the others.
    definition: Node | None = None

    @property
    def unit(self) -> str:
        return self.letter.unit if self.letter and self.letter.unit not in (None, "1") and self.letter.unit else ""


@dataclass
class Recipe:
    question: str
    # What the formula gives. It has no LaTeX if the card does not name it.
    result: Input
    tree: Node
    inputs: dict[Node, Input]
    # Relations that the inputs must meet.
    conditions: list[Node]
    # Whether the card has the result alone on one side.
    is_as_written: bool = True
    is_bound: bool = False


def formulas_of(card: Card, macros: dict[str, Macro], references: References) -> list[Recipe]:
    """A recipe for each way in which the card gives its result."""
    front, back = ("", card.cloze.showing(card.number)) if card.cloze else (card.front, card.answer)
    parsed = ParsedCard(card, front, back, macros)
    if not (statement := _result_in(parsed)):
        return []
    found: list[Recipe] = []
    for query, agreed in looked_up(parsed, statement, references):
        pattern = _reading_of(query, agreed)
        try:
            found += _RecipeReader(parsed, statement, pattern, agreed).recipes(query.piece.last) if pattern else ()
        except Unworkable:
            continue
    return found


def _result_in(parsed: ParsedCard) -> Statement | None:
    """Not of a card that works an example out, whose numbers would clash with the drill's."""
    card, others = parsed.card, [each for each in parsed.answered if each.signs[:1] in ("=", "←")]
    statement = key_statement(parsed) or next((each for each in others if not role_of(each).is_condition), None)
    statement = statement or next((each for each in parsed.answered[:1] if each.chain.sides[0][1:]), None)
    if not statement or is_denied(statement) or statement.chain.modulus:
        return None
    if card.cloze and statement.region.inner.of(parsed.text).strip() in card.front:
        return None
    last = statement.trees[-1]
    return None if last and not last.has(Op.SYMBOL) else statement


def _reading_of(query: Query, agreed: Agreeing | None) -> Pattern | None:
    """The reading under which a statement agrees with the library, or else the usual one."""
    readings = agreed.comparison.patterns if agreed else ()
    own = (each for each in readings if agreed and each.parsed is agreed.match.card.parsed)
    return next((each for each in own if len(each.sides) == len(each.parsed)), query.usual)


class _RecipeReader:
    def __init__(self, parsed: ParsedCard, statement: Statement, pattern: Pattern, agreed: Agreeing | None) -> None:
        self._parsed, self._statement, self._pattern, self._agreed = parsed, statement, pattern, agreed
        self._ranks, self._numbers = hinted_ranks(pattern.sides, pattern.quantities), count(_FIRST_SYMBOL)
        self._symbol = cache(lambda _: Node(Op.SYMBOL, text=chr(next(self._numbers))))
        self._roles = {theirs: ours for ours, theirs, _ in agreed.match.pairs} if agreed else {}
        self._origins = dict(reversed(pattern.origins))
        self.inputs: dict[Node, Input] = {}

    def recipes(self, last: int) -> Iterator[Recipe]:
        pattern, statement = self._pattern, self._statement
        if pattern.kind not in (EQUATION, EXPRESSION, PROBLEM, AT_MOST):
            raise Unworkable
        sides = pattern.sides[::-1] if pattern.kind == AT_MOST and pattern.is_turned else pattern.sides
        if pattern.kind == PROBLEM:
            objective = sides[0].args[0] if sides[0].text == "max" else sides[0]
            yield self._recipe(Input(r"\text{the objective}", Quantity("")), self.read(objective))
        elif not sides[1:]:
            subjects = self._agreed.match.reference.subject if self._agreed else None
            subjects = subjects or (self._agreed.form.patterns[0].subject if self._agreed else None)
            if not self._agreed and any(tree.args and tree.op is not Op.RELATION for tree in self._parsed.question):
                raise Unworkable  # The numbers could as well be put into the question.
            yield self._recipe(Input(self._label(), Quantity(""), self._letter(subjects)), self.read(sides[0]))
        else:
            named = Side(statement, last if pattern.is_turned and pattern.kind == EQUATION else 0).span
            yield from self._equation(sides[0], sides[1], self._parsed.written(named))

    def _label(self) -> str:
        """For a bare expression that is one of several, the word before it."""
        parsed = self._parsed
        if not any(
            each is not self._statement and not each.signs and each.trees[0] and each.trees[0].args
            for each in parsed.answered
        ):
            return ""
        if not (words := words_in(parsed.before(self._statement))[-1:]):
            raise Unworkable
        return rf"\text{{{words[0]}}}"

    def _equation(self, left: Node, right: Node, latex: str) -> Iterator[Recipe]:
        is_alone = left.op is Op.SYMBOL and (quantity := self._pattern.quantities.get(left.text))
        tree = self.read(right)
        if is_alone and quantity:
            latex = rf"\text{{the new }} {latex}" if quantity.is_updated else latex
            yield self._recipe(Input(latex, quantity, self._letter(self._roles.get(quantity))), tree)
            return
        used, can_be_worked = dict(self.inputs), True
        try:
            other = self.read(left)
        except Unworkable:
            can_be_worked = False
        new = [each for each in self.inputs if each not in used]
        # Letters side by side may be one name.
        may_be_name = not self._agreed and left.op is Op.PRODUCT and all(each.op is Op.SYMBOL for each in left.args)
        is_reciprocal = left.op is Op.DIVIDE and left.args[0] == number(1) and bool(new)
        if can_be_worked and self._pattern.kind == EQUATION and (len(new) > 1 or is_reciprocal) and not may_be_name:
            yield replace(
                self._recipe(Input("", Quantity("")), Node(Op.RELATION, (other, tree), "=")), is_as_written=False
            )
        elif new or not can_be_worked or left.has(*BIG, Op.BINOMIAL, Op.MATRIX):
            # Where its left side is worked out as quickly, an identity is not needed.
            self.inputs = used
            yield self._recipe(Input(latex, Quantity("")), tree)

    def _recipe(self, result: Input, tree: Node) -> Recipe:
        if not 0 < len(self.inputs) <= MAX_INPUTS or not 2 < tree.size <= MAX_SIZE:
            raise Unworkable
        last = self.inputs.get(tree.args[-1]) if tree.op is Op.ADD else None
        is_doubled = any(
            one == other for node in tree.walk() if node.op is Op.PRODUCT for one, other in pairwise(node.args)
        )
        if is_doubled or (
            last and last.quantity.key in CONSTANT_NAMES and last.quantity.key.isupper() and not last.unit
        ):
            raise Unworkable  # It is a name such as SS, or an antiderivative.
        if tree.op is not Op.RELATION:
            self._define_by_library()
        conditions = [*self._said_on_card(), *self._understood()]
        return Recipe(
            self._parsed.card.front, result, tree, self.inputs, conditions, True, self._pattern.kind == AT_MOST
        )

    def _letter(self, ours: Quantity | None) -> Letter | None:
        if not (self._agreed and ours):
            return None
        letter = next(iter(self._agreed.comparison.casting.roles_of(ours)), None)
        # The library has the unit of a letter, and not that of its derivative or its variance.
        return replace(letter, unit=None) if letter and (ours.order or ours.operator) else letter

    def read(self, node: Node) -> Node:
        """The tree with a symbol of its own for each input."""
        is_call = node.op is Op.FUNCTION and node.text.startswith(CALL)
        if node.op is Op.NUMBER or node == EITHER:
            return node
        if node.op is Op.SYMBOL and node.text.endswith("!"):
            return Node(Op.SYMBOL, text=node.text[0])
        if node.op is Op.SUM:
            return self._sum(node)
        if self._is_only_a_length(node):
            own = Input(printed_leniently(self._origins[node]), Quantity(""))
            self.inputs.setdefault(symbol := self._symbol(node), own)
            return symbol
        if node.op in _WORKED or (node.op is Op.FUNCTION and (is_computed(node.text) or node.text in _FUNCTIONS)):
            return node.with_args(*map(self.read, node.args))
        head = self._pattern.quantities.get(node.args[0].text if is_call else node.text)
        is_term = node.op is Op.OPTIMUM or node.text.startswith((str(Op.DERIVATIVE), "applied"))
        if not (head or is_term) or node not in self._origins:
            raise Unworkable
        head = head or Quantity("")
        if head.name in ("i", "j") or (head.base[:1] == "d" and len(head.base) == 2 and not head.arguments):
            raise Unworkable  # It may be the imaginary unit, or a differential.
        running = {each.text for each in node.walk() if each.text.startswith(RUNNING)}
        letter = self._letter(self._roles.get(head))
        rank = (letter and letter.rank) or self._ranks.get(head.key)
        rank = Rank.VECTOR if rank and any(each.op is Op.CROSS for each in self._pattern.nodes) else rank
        if rank and self._has_angle:
            raise Unworkable
        if running and (rank or running != {f"{RUNNING}0"}):
            raise Unworkable
        named = head if not is_call or running else replace(head, arguments=(Quantity(""),))
        own = Input(printed_leniently(self._origins[node]), named, letter, rank or Rank.SCALAR)
        own.is_data = bool(running)
        self.inputs.setdefault(symbol := self._symbol(node), own)
        return symbol

    @property
    def _has_angle(self) -> bool:
        return any(each.text in ("sin", "cos") for each in self._pattern.nodes)

    def _is_only_a_length(self, node: Node) -> bool:
        """Beside an angle, the entries of two vectors would have to agree with it."""
        return (
            self._has_angle and node.op in (Op.BARS, Op.NORM) and node.args[0].op is Op.SYMBOL and node in self._origins
        )

    def _sum(self, node: Node) -> Node:
        """Over data, whose count is its upper limit."""
        _, lower, upper, _, body = node.args
        if lower not in (EMPTY, number(1)) or upper.op not in (Op.EMPTY, Op.SYMBOL) or body.has(Op.SUM):
            raise Unworkable
        term = self.read(body)
        is_of_sets = any(each.op is Op.BARS and each.args[0] in self.inputs for each in term.walk())
        if is_of_sets or not any(self.inputs[each].is_data for each in term.walk() if each in self.inputs):
            raise Unworkable
        return Node(Op.SUM, (EMPTY, EMPTY, upper if upper == EMPTY else self.read(upper), EMPTY, term))

    def _in_inputs(self, names: Mapping[str, Node], node: Node) -> Node | None:
        """A tree over quantities, if they are all inputs."""
        if node.op is Op.SYMBOL:
            return PI if node.text == "π!" else names.get(node.text)
        args = list(map(partial(self._in_inputs, names), node.args))
        is_worked = node.op in (*_WORKED, Op.NUMBER) or (node.op is Op.FUNCTION and is_computed(node.text))
        return node.with_args(*filter(None, args)) if is_worked and all(args) else None

    def _define(self, names: Mapping[str, Node], pattern: Pattern) -> None:
        symbol = names.get(pattern.sides[0].text) if pattern.kind == EQUATION and pattern.subject else None
        value = symbol and self._in_inputs(names, pattern.sides[1])
        if symbol and value and not any(each == symbol or self._is_defined(each) for each in value.walk()):
            self.inputs[symbol].definition = value

    def _is_defined(self, node: Node) -> bool:
        return node in self.inputs and bool(self.inputs[node].definition)

    def _define_by_library(self) -> None:
        """Define the inputs that the library gives in terms of others, such as a half perimeter or the `q` of a `p`."""
        roles = ((self._roles.get(own.quantity), symbol) for symbol, own in self.inputs.items())
        names = {ours.key: symbol for ours, symbol in roles if ours}
        for each in self._agreed.comparison.entry.patterns if self._agreed else ():
            if each.used[1:]:
                self._define(names, each)

    def _understood(self) -> Iterator[Node]:
        """An interval runs upwards, and events are rarer together than alone."""
        by_latex = {own.latex: symbol for symbol, own in self.inputs.items()}
        for node in (each for tree in self._parsed.question for each in tree.walk() if each.text == "[,]"):
            ends = [by_latex.get(printed_leniently(each)) for each in node.args]
            yield from [Node(Op.RELATION, tuple(filter(None, ends)), "<")] * all(ends)
        chances = {symbol: own for symbol, own in self.inputs.items() if own.quantity.base in ("P", "Pr", "ℙ")}
        alone = [
            symbol for symbol, own in chances.items() if len(own.quantity.arguments) == 1 and "\\c" not in own.latex
        ]
        for symbol, own in chances.items():
            yield from (Node(Op.RELATION, (symbol, each), "<") for each in alone if r"\cap" in own.latex)
            yield from (Node(Op.RELATION, (each, symbol), "<") for each in alone if r"\cup" in own.latex)

    def _said_on_card(self) -> Iterator[Node]:
        names = {own.quantity.key: symbol for symbol, own in self.inputs.items()}
        by_name = {own.quantity.name: own for own in self.inputs.values()}
        others: Sequence[Statement] = [each for each in self._parsed.prose.statements if each is not self._statement]
        for statement in others:
            for symbol, declared in read_facts(statement).declared:
                if own := by_name.get(symbol.name):
                    own.declared, own.rank = declared.over(own.declared), declared.rank or own.rank
            pieces = pieces_of(statement.chain)
            for pattern in (each for piece in pieces for each in patterns_of(piece.written, limit=0)):
                self._define(names, pattern)
                sides = [self._in_inputs(names, side) for side in pattern.sides]
                if pattern.kind in (AT_MOST, "≠") and all(sides):
                    yield Node(Op.RELATION, tuple(filter(None, sides)), "≠" if pattern.kind == "≠" else "<")
