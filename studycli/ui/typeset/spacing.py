"""The part that each atom plays in its row, and from that the space and the cost of a break before it."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from studycli.latex import notation
from studycli.latex.atoms import Atom, Kind, Row, solid
from studycli.ui.typeset.breaking import Cost

BIG_OPERATORS = "∑∏∐∫∬∭∮∯⋃⋂⋀⋁⨁⨂⨆⨀⨄"
OPENERS, CLOSERS = "([{⟨⌊⌈⟦", ")]}⟩⌋⌉⟧"
# The style of punctuation that has been moved from the text into a formula.
OF_THE_SENTENCE = "sentence"
_WORDS_WITH_LIMITS = {*notation.OPTIMISERS, "lim", "limsup", "liminf", "gcd", "plim"}
_CONNECTIVES = "⇒⇐⇔∴∵⇏⇍⇎"
_RELATIONS = notation.RELATIONS + "↔⇌⇋⇄⇆↪↩↠↣⇝⇀⇉↛↚⊑⊒⊏⊐⊄⊉⊣⊬⊭⊩⊲⊴⊳⋘⋙≶≷⫫"
_SUMS, _PRODUCTS = "+-±∓∪∨⊕⊖⊔⊎∖⊻⊞", "×÷·*⋆∘•⊙⊗⊘∩⊓∧⋄⋊⋉⋈⊼⊠⊛≀"
_QUAD = 18


class Role(Enum):
    OPERAND = auto()
    NAME = auto()  # sin, ∑: it stands off from its neighbours
    RELATION = auto()
    OPERATOR = auto()
    PREFIX = auto()  # an opening bracket or a sign such as the minus of -x
    SUFFIX = auto()
    COMMA = auto()
    SLASH = auto()


class Item(NamedTuple):
    atom: Atom
    role: Role
    space: int  # the spaces that the author put before it


def items_of(row: Row, continues: bool = False) -> list[Item]:
    """`continues` says that the row follows on from another, so that a minus at its start subtracts."""
    items: list[Item] = []
    space = 0
    for atom in row:
        if atom.kind in (Kind.SPACE, Kind.TAB):
            space = max(space, 3 if len(atom.text) >= _QUAD else int(atom.kind is Kind.SPACE))
            continue
        is_text = atom.kind is Kind.TEXT
        role = _role(atom)
        if role is Role.OPERATOR and not (_is_operand(items[-1]) if items else continues):
            role = Role.NAME if atom.kind is Kind.WORD else Role.PREFIX
        items.append(Item(atom, role, max(space, is_text and atom.text.startswith(" "))))
        space = int(is_text and atom.text.endswith(" ") and not atom.has_scripts)
    return items


def takes_limits(atom: Atom) -> bool:
    is_word = atom.kind is Kind.WORD and (atom.text in _WORDS_WITH_LIMITS or atom.style == "limits")
    return atom.has_scripts and (is_word or atom.is_sign(BIG_OPERATORS))


def on_the_line(row: Row) -> Iterator[Atom]:
    """Every atom of a row that is not in a script."""
    for atom in row:
        yield atom
        for part in atom.parts:
            yield from on_the_line(part)


def is_stacked(atom: Atom) -> bool:
    """Whether it has parts above one another, when it is drawn in two dimensions."""
    return atom.kind in (Kind.FRACTION, Kind.STACK, Kind.TABLE, Kind.FRAME) or takes_limits(atom)


def _core(atom: Atom) -> Atom:
    """An equals sign with a note over it is still an equals sign."""
    base = solid(atom.parts[0]) if atom.kind is Kind.NOTE and not atom.text else ()
    return base[0] if len(base) == 1 else atom


def _role(atom: Atom) -> Role:
    atom = _core(atom)
    if atom.kind in (Kind.WORD, Kind.UNKNOWN) or atom.is_sign(BIG_OPERATORS):
        return Role.OPERATOR if atom.text == "mod" else Role.NAME
    if atom.kind is Kind.TEXT and len(atom.text) > 1:
        return Role.NAME
    if atom.kind is not Kind.SIGN or not atom.text:
        return Role.OPERAND
    return next((role for signs, role in _ROLES.items() if atom.text[0] in signs), Role.OPERAND)


_ROLES = {
    ",;": Role.COMMA,
    _RELATIONS + _CONNECTIVES: Role.RELATION,
    _SUMS + _PRODUCTS: Role.OPERATOR,
    OPENERS + "¬∀∃∄": Role.PREFIX,
    CLOSERS + "!.?%°′": Role.SUFFIX,
    "/|": Role.SLASH,
}


def _is_operand(item: Item) -> bool:
    if item.role is Role.NAME:
        return not (takes_limits(item.atom) or item.atom.is_sign(BIG_OPERATORS) or item.atom.text.endswith(" "))
    return item.role in (Role.OPERAND, Role.SUFFIX) or item.atom.is_sign("|")


def gap_between(before: Item, item: Item, is_open_ended: bool, tight: bool) -> int:
    """`is_open_ended` says that one of the two, as drawn, would run into the other. `tight` is for scripts."""
    roles = (before.role, item.role)
    if item.role is Role.COMMA or item.atom.is_sign(".") or (item.role is Role.SUFFIX and not item.space):
        return 0
    if Role.RELATION in roles or Role.OPERATOR in roles or before.role is Role.COMMA:
        is_joined = roles == (Role.RELATION, Role.RELATION) and before.atom.text == item.atom.text
        is_word = "mod" in (before.atom.text, item.atom.text)
        wanted = is_word or not (tight or is_joined or item.atom.is_sign(":"))
    elif before.role in (Role.PREFIX, Role.SLASH) or item.role is Role.SLASH:
        wanted = False
    elif before.role is Role.NAME:
        is_call = item.atom.kind is Kind.FENCE and item.atom.text[:1] in "([{"
        wanted = not is_call or takes_limits(before.atom) or before.atom.is_sign(BIG_OPERATORS)
    else:
        wanted = is_open_ended or item.role is Role.NAME or item.atom.is_sign("∀∃∄")
    return max(item.space, wanted)


def cost_between(before: Item, item: Item, gap: int) -> int:
    sign = _core(item.atom).text[:1]
    if item.role in (Role.COMMA, Role.SUFFIX) or before.role is Role.PREFIX:
        return Cost.NEVER
    if before.role in (Role.RELATION, Role.OPERATOR, Role.SLASH):
        return Cost.OPERAND
    is_clause = item.space and (item.atom.kind is Kind.TEXT or before.role is Role.COMMA)
    if is_clause or item.space > 1 or (item.role is Role.RELATION and sign in _CONNECTIVES):
        return Cost.CLAUSE
    if item.role is Role.RELATION:
        return Cost.RELATION
    if before.role is Role.COMMA or (item.space and before.atom.kind is Kind.TEXT):
        return Cost.COMMA
    if item.role is Role.OPERATOR:
        return Cost.SUM if sign in _SUMS else Cost.PRODUCT
    if before.role is Role.NAME:
        return Cost.OPERAND if gap else Cost.NEVER
    is_argument = item.atom.kind is Kind.FENCE and before.atom.kind is Kind.LETTER
    return Cost.NEVER if is_argument else Cost.FACTOR
