"""Gather what the text around a claim has said: the card first, then the section, then the file."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from studycli.check import cues, declarations
from studycli.check.cues import Role
from studycli.check.passages import Mention, Passages, Sentence
from studycli.latex.atoms import Kind, every_atom
from studycli.latex.notation import DEFINING, ORDERS
from studycli.latex.tree import Node, Op
from studycli.maths.context import Condition, Context, Declaration, Definition, Rank, definition, head_name
from studycli.maths.meaning.survey import implied_ranks
from studycli.maths.names import Ref, letter, reference, references

# Distances, in sentences. A letter is soon reused, and a value or a bound is dropped sooner than a formula.
ADJACENT = 2
NEAR = 6
WITHIN_REACH = 30
# How many of a letter's definitions, and of its declarations, are looked at.
RECENT = 20
# How many statements are, however near they stand.
MAX_LOOKBACK = 200
OTHER_ARITHMETIC = "the text speaks of another arithmetic, such as a modular one"


@dataclass
class Facts:
    """What one statement adds."""

    mention: Mention
    definitions: list[Definition] = field(default_factory=list)
    declared: declarations.Declared = field(default_factory=list)
    inequalities: list[Condition] = field(default_factory=list)
    equations: list[Condition] = field(default_factory=list)
    # Letters that it restricts in a way that cannot be sampled.
    unread: set[str] = field(default_factory=set)
    usage: dict[str, Rank] = field(default_factory=dict)


def distance(earlier: Mention, later: Mention) -> int:
    """In sentences. All of one card is adjacent, and another card or section is never near."""
    apart = abs(later.sentence.number - earlier.sentence.number)
    if earlier.card and earlier.card is later.card:
        return min(ADJACENT, apart)
    if earlier.card:
        return apart + WITHIN_REACH
    return apart if earlier.section == later.section else apart + NEAR


def letters(trees: Iterable[Node]) -> set[str]:
    return {letter(node.text) for tree in trees for node in tree.walk() if node.op is Op.SYMBOL}


def read_facts(mention: Mention, settled: Iterable[int] = ()) -> Facts:
    """`settled` numbers the links that were verified or refuted. Those define and restrict nothing."""
    facts, trees, signs = Facts(mention), mention.trees, mention.signs
    facts.declared, restricted = declarations.in_words(mention)
    facts.unread = {letter(ref.name) for ref in restricted}
    origin = f"line {mention.line}"
    if (
        not signs
        and not facts.declared
        and trees[0]
        and reference(trees[0])
        and mention.sentence.items[mention.position - 1] == "as"
    ):
        facts.unread |= letters([trees[0]])  # "Take the sine as f."
    facts.usage = implied_ranks(*(tree for tree in trees if tree and tree.args))
    if signs == ":→" and trees[0] and trees[2]:
        facts.declared += declarations.of_function(trees[0], trees[2])
        return facts
    for index, sign in enumerate(signs):
        left, right = trees[index : index + 2]
        if index in settled or sign in ":≠→":
            continue
        if left and right and (declared := declarations.in_formula(left, sign, right)):
            facts.declared += declared
        elif left and right and sign in "=≡" + DEFINING and not mention.statement.modulus:
            _equation(facts, index, Node(Op.RELATION, (left, right), "="), origin)
        elif left and right and sign in ORDERS and not (left.has(Op.LIST) or right.has(Op.LIST)):
            facts.inequalities.append(Condition(Node(Op.RELATION, (left, right), sign), origin, mention.line))
        else:
            rows = mention.statement.sides[index : index + (1 if sign in "∈∼" else 2)]
            facts.unread |= {letter(atom.text) for row in rows for atom in every_atom(row) if atom.kind is Kind.LETTER}
    return facts


def _equation(facts: Facts, index: int, relation: Node, origin: str) -> None:
    left, right = relation.args
    signs = facts.mention.signs
    starts_chain = index == 0 or signs[index - 1] not in "=≈≡" + DEFINING
    # In `Y = F(K, L) = ...`, it is the last side that says what Y is.
    last = facts.mention.trees[-1]
    if last and set(signs) == {"="} and head_name(right) and not reference(right):
        right = last
    found = definition(right, left, origin) if signs[index] == "≕" else definition(left, right, origin)
    is_circular = found and found.target in references(found.body)
    is_recurrence = found and starts_chain and found.parameters is not None
    if found and (starts_chain or signs[index] == "≕") and (not is_circular or is_recurrence):
        facts.definitions.append(found)
    else:
        facts.equations.append(Condition(relation, origin, facts.mention.line))


class Scope:
    """The facts of one document, added to as its statements are judged in order."""

    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        self._latest: deque[Facts] = deque(maxlen=MAX_LOOKBACK)
        self._ahead: tuple[Mention | None, list[Facts]] = None, []
        self.homes: dict[Definition, Mention] = {}
        self._definitions: dict[str, list[Definition]] = defaultdict(list)
        self._declared: dict[str, list[tuple[Mention, Ref, Declaration]]] = defaultdict(list)

    def add(self, facts: Facts) -> None:
        self._latest.appendleft(facts)
        for found in facts.definitions:
            self.homes[found] = facts.mention
            self._definitions[letter(found.target.name)].append(found)
            # Once x is a function's variable again, an older value of x no longer stands.
            for ref in filter(None, map(reference, found.parameters or ())):
                known = self._definitions[letter(ref.name)]
                del known[: -2 * RECENT]
                known[:] = [
                    old for old in known if old.target != ref or self.homes[old].sentence is facts.mention.sentence
                ]
        for ref, declared in facts.declared:
            self._declared[letter(ref.name)].append((facts.mention, ref, declared))

    def ahead(self, mention: Mention) -> list[Facts]:
        """What the rest of the sentence says, and the next one if it starts "where" or "here"."""
        if self._ahead[0] is not mention:
            self._ahead = mention, self._read_ahead(mention)
        return self._ahead[1]

    def _read_ahead(self, mention: Mention) -> list[Facts]:
        sentences = [mention.sentence]
        following = self.passages.sentences[mention.sentence.number + 1 : mention.sentence.number + 2]
        sentences += [s for s in following if s.items[:1] in (["where"], ["here"], ["with"])]
        later = [other for sentence in sentences for other in sentence.mentions if other.number > mention.number]
        conditions = [
            other for other in later[:12] if not other.signs or "=" not in other.signs or cues.role_of(other).is_assumed
        ]
        return [read_facts(other) for other in conditions if other.card is mention.card]

    def around(self, mention: Mention, reach: int) -> Iterator[Facts]:
        """The facts within a distance, the nearest first."""
        yield from self.ahead(mention)
        yield from takewhile(lambda facts: distance(facts.mention, mention) <= reach, self._latest)

    def context(self, mention: Mention, trees: list[Node]) -> Context:
        ahead = self.ahead(mention)
        wanted, seen = letters(trees), set[str]()
        definitions: dict[str, list[Definition]] = defaultdict(list)
        while pending := sorted(wanted - seen):
            seen |= wanted
            for found in (found for initial in pending for found in self._visible(initial, mention, ahead)):
                others = definitions[found.target.name]
                if len(others) < 4:
                    wanted |= set(map(letter, found.names))
                    others.append(found)
        nearby = list(self.around(mention, WITHIN_REACH))
        close = [facts for facts in nearby if distance(facts.mention, mention) <= ADJACENT]
        inequalities = [
            condition
            for facts in close
            for condition in facts.inequalities
            if letters([condition.relation]) <= wanted and _is_assumed(facts.mention, condition)
        ]
        return Context(
            dict(definitions),
            self._declarations(wanted | {other.upper() for other in wanted}, mention, ahead),
            tuple(inequalities[:4]),
            {family: rank for facts in reversed(nearby) for family, rank in facts.usage.items()},
            any(map(cues.speaks_of_matrices, mention.sentence.with_earlier(1))),
        )

    def _visible(self, initial: str, mention: Mention, ahead: list[Facts]) -> Iterator[Definition]:
        for facts in ahead:
            for found in facts.definitions:
                if letter(found.target.name) == initial:
                    self.homes[found] = facts.mention
                    yield found
        for found in reversed(self._definitions[initial][-RECENT:]):
            home = self.homes[found]
            is_value = found.parameters is None and not references(found.body)
            is_passing = is_value or cues.role_of(home) in (Role.SUPPOSED, Role.SOUGHT)
            is_redeclared = any(
                ref.name == found.target.name
                and declared.rank is not None
                and where.sentence.number > home.sentence.number + NEAR
                for where, ref, declared in self._declared[initial][-5:]
            )
            is_in_reach = not is_passing or distance(home, mention) <= NEAR
            if is_in_reach and not is_redeclared and not (is_value and self._is_ruled_out(found)):
                yield found

    def _is_ruled_out(self, found: Definition) -> bool:
        """After "x = 0 or x > 0", the text has gone on to another case."""
        value, home = declarations.constant(found.body), self.homes[found]
        return value is not None and any(
            ref == found.target and where.number > home.number and not declared.admits(value)
            for where, ref, declared in self._declared[letter(found.target.name)][-5:]
        )

    def _declarations(self, wanted: set[str], mention: Mention, ahead: list[Facts]) -> dict[str, Declaration]:
        entries = [entry for initial in sorted(wanted) for entry in self._declared[initial][-RECENT:]]
        entries += [(facts.mention, ref, declared) for facts in ahead for ref, declared in facts.declared]
        merged: dict[str, Declaration] = {}
        for home, ref, declared in entries:
            is_shape = declared.rank is not None
            is_passing = cues.role_of(home) is Role.SUPPOSED and not is_shape
            if distance(home, mention) <= (WITHIN_REACH if is_shape else ADJACENT if is_passing else NEAR):
                merged[ref.key] = declared.over(merged[ref.key]) if ref.key in merged else declared
        return merged

    def unread_restriction(self, mention: Mention, trees: list[Node]) -> str | None:
        """Why the notes may mean more than the checker has understood, if they may."""
        own = letters(trees)
        for facts in self.around(mention, ADJACENT):
            if facts.unread & own:
                return f"a condition at line {facts.mention.line} cannot be sampled"
        sentences = adjacent(mention)
        if any(map(cues.restricts_data, sentences)) and any(tree.has(Op.SUM) for tree in trees):
            return "the text restricts the data in a way that cannot be sampled"
        if own and any(map(cues.restricts_symbols, sentences[:2])):
            return "the text restricts its symbols in a way that cannot be sampled"
        rings = (tree for s in sentences for other in s.mentions for tree in other.trees if tree)
        is_modular = any(cues.is_modular(each.text) for each in sentences) or any(map(_names_finite_ring, rings))
        # A congruence between numbers says itself which arithmetic it is in.
        is_modular &= bool(own) or not mention.statement.modulus
        if is_modular or any(cues.uses_other_arithmetic(each.text) for each in sentences):
            return OTHER_ARITHMETIC
        return None


def adjacent(mention: Mention) -> list[Sentence]:
    """The sentences that lead up to a statement, the nearest first. All of one card is adjacent."""
    earlier = mention.sentence.with_earlier(WITHIN_REACH if mention.card else ADJACENT)
    return [each for apart, each in enumerate(earlier) if apart <= ADJACENT or each.card]


def _is_assumed(mention: Mention, condition: Condition) -> bool:
    return cues.role_of(mention).is_assumed or all(side.size <= 3 for side in condition.relation.args)


def _names_finite_ring(tree: Node) -> bool:
    return any(node.op in (Op.SUBSCRIPT, Op.DIVIDE) and node.args[0].text in ("ℤ", "𝔽") for node in tree.walk())
