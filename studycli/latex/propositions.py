"""Tell a formula of logic from one whose `∧` and `⇒` only join statements, as "and" and "hence" do."""

from dataclasses import replace
from itertools import pairwise

from studycli.latex import notation
from studycli.latex.atoms import Atom, AtomKind, Row, every_atom, solid, split

_IMPLIES, _EQUIVALENT = "→⇒", "↔⇔"
_SURE, _OF_SETS = "¬∨∀∃⊢⊨", "⊆⊂⊇⊃∪∩∖∅"
_SIGNS = _IMPLIES + _EQUIVALENT + _SURE + _OF_SETS + "∧⊕≡=∈∉∼,.:⊤⊥′∁"
_SAME = dict.fromkeys(_IMPLIES, notation.IMPLIES) | dict.fromkeys(_EQUIVALENT, notation.EQUIVALENT)
_CONSTANTS = {"⊤": "T", "⊥": "F", "true": "T", "false": "F"}
# What a formula may turn on, the loosest first, and the sign of its link.
_MAIN = (("⊢⊨", "⊨"), ("≡", "≡"), ("⇔", "≡"), ("=", "="))


def _is_logic(row: Row) -> bool:
    atoms = list(every_atom(row))
    signs = {atom.text for atom in atoms if atom.kind is AtomKind.SIGN}
    if signs.isdisjoint(_IMPLIES + _EQUIVALENT + _SURE + "∧") or not all(map(_may_be_in_logic, atoms)):
        return False
    if ":" in signs and signs.isdisjoint("∀∃"):
        return False
    if not signs.isdisjoint(_OF_SETS):
        return signs.isdisjoint("∀∃→↔,") and not any(atom.text in ("P", "ℙ") for atom in atoms)
    if not signs.isdisjoint("∀∃"):
        is_applied = (a.text.isupper() and b.kind is AtomKind.FENCE for a, b in pairwise(solid(tuple(atoms))))
        return any(is_applied) and "=" not in signs
    letters = {atom.text for atom in atoms if atom.kind is AtomKind.LETTER}
    is_sure = (
        not signs.isdisjoint(_SURE + "≡") or letters <= set("pqrPQR") or {"∧", "⇒"} <= signs or {"∧", "→"} <= signs
    )
    return is_sure and "∈" not in signs and sum(atom.is_sign("=") for atom in atoms) <= sum(a.is_sign("=") for a in row)


def _may_be_in_logic(atom: Atom) -> bool:
    if atom.kind in (AtomKind.TEXT, AtomKind.WORD):
        return atom.text.strip().lower() in _CONSTANTS
    if atom.kind is AtomKind.SIGN:
        return atom.text in _SIGNS
    is_grouping = atom.kind in (AtomKind.GROUP, AtomKind.ACCENT) or atom.text in ("()", "[]")
    return is_grouping or atom.kind in (AtomKind.LETTER, AtomKind.SPACE) or atom.text in ("0", "1", "2", "3")


def _respelled(row: Row) -> Row:
    def one(atom: Atom) -> Atom:
        if constant := _CONSTANTS.get(atom.text.strip().lower()):
            return Atom(AtomKind.LETTER, constant, atom.span)
        text = "¬" if atom.is_sign("∼") else _SAME.get(atom.text, atom.text)
        return replace(atom, text=text, parts=tuple(map(_respelled, atom.parts)))

    return tuple(map(one, row))


def as_logic(row: Row) -> tuple[list[Row], list[Atom]] | None:
    """The sides of a formula of logic and the signs between them, or None if it is something else."""
    if not _is_logic(row):
        return None
    row = solid(row)
    while row and row[-1].is_sign(".,"):
        row = row[:-1]
    is_about_sets = any(atom.is_sign(_OF_SETS) for atom in every_atom(row))
    for signs, meaning in (*_MAIN[:-1], ("⇒", "⊨")) if is_about_sets else _MAIN:
        if between := [replace(atom, text=meaning) for atom in row if atom.is_sign(signs)]:
            sides = list(map(_respelled, split(row, AtomKind.SIGN, signs)))
            # In `p = q ⇒ r = s` the arrow joins two equations.
            return None if meaning == "=" and any(a.is_sign("⇒") for a in row) else (sides, between)
    return None if any(atom.is_sign("=") for atom in row) else ([_respelled(row)], [])
