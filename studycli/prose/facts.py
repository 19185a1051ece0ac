"""What one statement adds to what is known, and how far apart two statements stand."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from studycli.latex.atoms import AtomKind, every_atom
from studycli.latex.notation import DEFINING, ORDERS
from studycli.latex.tree import NOT_NUMERIC, Node, Op
from studycli.maths.context import Condition, Definition, Rank, Trait, definition, head_name
from studycli.maths.names import letter, letters_in, ref_of, refs_in
from studycli.maths.resolve.usage import implied_ranks
from studycli.maths.terms import Symbol
from studycli.prose import declarations
from studycli.prose.cues import words
from studycli.prose.declarations import Declared
from studycli.prose.roles import Role, asks_for_value, role_of
from studycli.prose.sentences import Sentence, Statement

# Distances, in sentences. A letter is soon reused, and a value or a bound is dropped sooner than a formula.
ADJACENT = 2
NEAR = 6
WITHIN_REACH = 30
_NAMES_AFTER = words("names_after")


@dataclass
class Facts:
    """What one statement adds."""

    statement: Statement
    definitions: list[Definition] = field(default_factory=list)
    declared: Declared = field(default_factory=list)
    inequalities: list[Condition] = field(default_factory=list)
    equations: list[Condition] = field(default_factory=list)
    # Letters that it restricts in a way that cannot be sampled.
    unread: set[str] = field(default_factory=set)
    # Letters of which it rules out some values that are not known, as `cos x ≠ 0` does.
    punctured: set[str] = field(default_factory=set)
    ranks_in_use: dict[Symbol, Rank] = field(default_factory=dict)

    @property
    def ranged(self) -> set[str]:
        """The letters for numbers whose range it gives."""
        ranges = (ref for ref, each in self.declared if not each.rank and Trait.FUNCTION not in each.traits)
        is_real = declarations.is_called_real(self.statement)
        conditions = self.inequalities if role_of(self.statement).is_assumed else []
        trees = [*(each.relation for each in conditions), *filter(None, self.statement.trees[: int(is_real)])]
        return {letter(ref.name) for ref in ranges} | letters_in(trees)


def distance(earlier: Statement, later: Statement) -> int:
    """How many sentences apart they are. All of one card is adjacent, and another card or section is never near."""
    apart = abs(later.sentence.number - earlier.sentence.number)
    if earlier.card and earlier.card is later.card:
        return min(ADJACENT, apart)
    if earlier.card:
        return apart + WITHIN_REACH
    return apart if earlier.section == later.section else apart + NEAR


def is_local(home: Statement, statement: Statement) -> bool:
    """Whether a fact is on the card of a statement, in its paragraph or the one before, or in a "where" after it."""
    if home.card or statement.card:
        return home.card is statement.card
    if home.number > statement.number:
        return role_of(home) is Role.GIVEN
    # A list or an outline is one long paragraph.
    is_near = home.section == statement.section and distance(home, statement) <= NEAR
    return is_near and statement.sentence.paragraph - home.sentence.paragraph <= 1


def is_said(statement: Statement, cue: re.Pattern[str]) -> bool:
    return any(cue.search(sentence.text) for sentence in adjacent(statement))


def adjacent(statement: Statement) -> list[Sentence]:
    """The sentences that lead up to a statement, the nearest first. All of one card is adjacent."""
    earlier = statement.sentence.with_earlier(WITHIN_REACH if statement.card else ADJACENT)
    return [each for apart, each in enumerate(earlier) if apart <= ADJACENT or each.card]


def read_facts(statement: Statement, settled: Iterable[int] = ()) -> Facts:
    """What a statement says. `settled` numbers its links that were verified or refuted, which add nothing."""
    facts, signs = Facts(statement), statement.signs
    trees = [None if tree and tree.args and tree.has(*NOT_NUMERIC) else tree for tree in statement.trees]
    facts.declared, restricted = declarations.in_words(statement)
    facts.unread = {letter(ref.name) for ref in restricted}
    origin = f"line {statement.line}"
    if (
        not signs
        and not facts.declared
        and trees[0]
        and ref_of(trees[0])
        and statement.sentence.items[statement.position - 1] in _NAMES_AFTER
    ):
        facts.unread |= letters_in([trees[0]])  # "Take the sine as f."
    facts.ranks_in_use = implied_ranks(*(tree for tree in trees if tree and tree.args))
    if signs == ":→" and trees[0] and trees[2]:
        facts.declared += declarations.of_function(trees[0], trees[2])
        return facts
    if _is_gap(statement):
        return facts
    for index, sign in enumerate(signs):
        left, right = trees[index : index + 2]
        if sign == "≠":
            ruled_out = declarations.excluded(left, right) if left and right else []
            facts.declared += ruled_out
            facts.punctured |= set() if ruled_out else letters_in(filter(None, (left, right)))
        if index in settled or sign in ":≠→":
            continue
        if left and right and (declared := declarations.in_formula(left, sign, right)):
            facts.declared += declared
        elif left and right and sign in "=≡" + DEFINING and not statement.chain.modulus:
            _equation(facts, index, Node(Op.RELATION, (left, right), "="), origin)
        elif left and right and sign in ORDERS and not (left.has(Op.LIST) or right.has(Op.LIST)):
            facts.inequalities.append(Condition(Node(Op.RELATION, (left, right), sign), origin, statement.line))
        else:
            rows = statement.chain.sides[index : index + (1 if sign in "∈∼" else 2)]
            facts.unread |= {
                letter(atom.text) for row in rows for atom in every_atom(row) if atom.kind is AtomKind.LETTER
            }
    return facts


def _is_gap(statement: Statement) -> bool:
    """Whether it is a card's `… = ?`, which restricts nothing. In "let $n =$ the even number", words fill the gap."""
    rest = statement.sentence.items[statement.position + 1 :]
    # The `A:` that follows a question is no word of it.
    is_filled = any(isinstance(item, str) and item.isalpha() for item in rest[:1]) and ":" not in rest[1:2]
    return bool(statement.card and statement.signs) and asks_for_value(statement) and not is_filled


def _equation(facts: Facts, index: int, relation: Node, origin: str) -> None:
    left, right = relation.args
    signs, line = facts.statement.signs, facts.statement.line
    starts_chain = index == 0 or signs[index - 1] not in "=≈≡" + DEFINING
    # In `Y = F(K, L) = ...`, it is the last side that says what Y is.
    last = facts.statement.trees[-1]
    if last and set(signs) == {"="} and head_name(right) and not ref_of(right):
        right = last
    found = definition(right, left, line) if signs[index] == "≕" else definition(left, right, line)
    is_circular = found and found.target in refs_in(found.body)
    is_recurrence = found and starts_chain and found.parameters is not None
    if found and (starts_chain or signs[index] == "≕") and (not is_circular or is_recurrence):
        facts.definitions.append(found)
    else:
        facts.equations.append(Condition(relation, origin, facts.statement.line))
