"""Formulas on one line. Brackets are added wherever the page would have shown a grouping by position."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.style import Style

from studycli.latex.atoms import Atom, Kind, Row, solid, spelling
from studycli.ui.spelling import SUBSCRIPTS, SUPERSCRIPTS, is_unicode, spell, unbold
from studycli.ui.typeset.boxes import text
from studycli.ui.typeset.breaking import Cost, Piece, after, enclosed, joined, nested, piece
from studycli.ui.typeset.reading import MATRIX, STEPS, cells_of
from studycli.ui.typeset.spacing import BIG_OPERATORS, Item, Role, cost_between, gap_between, items_of, takes_limits

BLANK = Style(color="yellow", bold=True, reverse=True)
_ABOVE = SUPERSCRIPTS | {"⊤": "ᵀ", "′": "′", "*": "*", "∘": "°", "†": "†"}
# Forms that more fonts have.
_GLYPHS = {"-": "−", "∣": "|", "≔": ":=", "≕": "=:"}
_VULGAR = {"1/2": "½", "1/4": "¼", "3/4": "¾"}
_ACCENT_NAMES = {"\u0304": "overline", "\u0332": "underline", "\u20d7": "vec"}


@dataclass(frozen=True)
class Flat:
    encoding: str = "utf-8"
    tight: bool = False  # no spaces round operators, as in a script

    @property
    def is_ascii(self) -> bool:
        return not is_unicode(self.encoding)

    def row(self, row: Row, continues: bool = False) -> list[Piece]:
        items = items_of(row, continues)
        pieces: list[Piece] = []
        was_open = False
        for index, (item, drawn) in enumerate(zip(items, self._items(items), strict=True)):
            opens, is_open = self._open_ends(item.atom, drawn)
            if index:
                before = items[index - 1]
                is_open_ended = opens or (was_open and self._stands_off(before.atom, item.atom))
                gap = gap_between(before, item, is_open_ended, self.tight)
                gap = max(gap, self._would_merge(before, item, pieces, drawn))
                drawn = after(gap, cost_between(before, item, gap), drawn)
            pieces += drawn
            was_open = is_open
        return pieces

    def _items(self, items: Sequence[Item]) -> list[list[Piece]]:
        return [self.among(items, index) for index in range(len(items))]

    def among(self, items: Sequence[Item], index: int) -> list[Piece]:
        return self.atom(items[index].atom, _is_crowded(items, index))

    def _open_ends(self, atom: Atom, drawn: Sequence[Piece]) -> tuple[bool, bool]:
        """Whether a factor before it, and one after it, needs a space between them."""
        if atom.kind in (Kind.FRACTION, Kind.TABLE, Kind.NOTE, Kind.FRAME, Kind.BLANK) or not drawn:
            return True, True
        is_prescript = atom.kind is Kind.GROUP and not atom.parts[0]
        has_mark = atom.has_scripts and any(each.box.plain in ("_", "^") or "*" in each.box.plain for each in drawn)
        is_name = atom.kind is Kind.ACCENT and drawn[0].box.width > 1
        opens = is_prescript or is_name or (atom.kind is Kind.ROOT and drawn[0].box.plain != "√")
        is_binomial = atom.kind is Kind.FENCE and drawn[0].box.plain == "C("
        return opens or is_binomial or atom.is_sign("…⋯"), has_mark or atom.kind is Kind.ROOT or atom.is_sign("…⋯")

    def _stands_off(self, before: Atom, atom: Atom) -> bool:
        """An argument stays by its function, whatever scripts that has."""
        return not (before.kind is Kind.LETTER and atom.kind is Kind.FENCE and atom.text[:1] in "([")

    def _would_merge(self, before: Item, item: Item, left: Sequence[Piece], right: Sequence[Piece]) -> bool:
        """Whether two symbols would be read as one: numbers, or a sign spelled as a word and its neighbour."""
        if not (left and right):
            return False
        last, first = left[-1].box.plain[-1:], right[0].box.plain[:1]
        if last.isdecimal() and first.isdecimal():
            return True
        spelled = [each for each in (before, item) if self._is_spelled(each.atom)]
        if any(each.role in (Role.RELATION, Role.OPERATOR) for each in spelled):
            return True
        return bool(spelled) and (last.isalnum() or last in ")]") and first.isalnum()

    def _is_spelled(self, atom: Atom) -> bool:
        if not self.is_ascii or atom.kind not in (Kind.LETTER, Kind.SIGN):
            return False
        name = spell(atom.text, self.encoding)
        return len(name) > 1 and name[0].isalpha()

    def glyph(self, content: str) -> Piece:
        return piece(spell(_GLYPHS.get(content, content), self.encoding))

    def atom(self, atom: Atom, is_crowded: bool = False) -> list[Piece]:
        """`is_crowded` says that a neighbour could be taken for a part of it."""
        drawn = self._nucleus(atom)
        is_loose = atom.kind in (Kind.FRACTION, Kind.ROOT) and joined(drawn[:2]).plain not in _VULGAR.values()
        if is_loose and (atom.has_scripts or (is_crowded and atom.kind is Kind.FRACTION)):
            drawn = _in_brackets(drawn)
        return drawn + self._scripts(atom)

    def _nucleus(self, atom: Atom) -> list[Piece]:
        match atom.kind:
            case Kind.FRACTION:
                return self._fraction(atom)
            case Kind.STACK:
                return _in_brackets(_listed([self.row(part) for part in atom.parts], ";"))
            case Kind.ROOT:
                return self._root(atom)
            case Kind.ACCENT:
                return self._accent(atom)
            case Kind.FENCE:
                return self._fence(atom)
            case Kind.TABLE:
                is_bare = atom.text == STEPS or self.tight or len(atom.parts) < 2
                return self._table(atom) if is_bare else _in_brackets(self._table(atom))
            case Kind.GROUP:
                return _in_brackets(self.row(atom.parts[0])) if hides_grouping(atom) else self.row(atom.parts[0])
            case Kind.FRAME:
                return _in_brackets(self.row(atom.parts[0]), "[", "]")
            case Kind.NOTE:
                notes = [_in_brackets(self.row(note), "[", "]") for note in atom.parts[1:] if note]
                return self._operand(atom.parts[0]) + [each for note in notes for each in note]
            case Kind.BLANK:
                return self._blank(atom)
            case Kind.TEXT:
                return [piece(word, 1, Cost.COMMA) for word in spell(atom.text, self.encoding).split()]
        return [self.glyph(unicodedata.normalize("NFC", atom.text) if "\u0338" in atom.text else atom.text)]

    def _scripts(self, atom: Atom) -> list[Piece]:
        below, above = self.script(atom.sub, "_"), self.script(atom.sup, "^")
        if len(below) > 1 and len(above) == 1:
            # After `_b`, a small 2 would seem to square the b.
            return below + self._marked(atom.sup or (), "^") if atom.is_sign(BIG_OPERATORS) else above + below
        return below + above

    def script(self, row: Row | None, mark: str) -> list[Piece]:
        """One piece of small letters, or else the mark and what follows it."""
        if not row:
            return []
        small = small_form(row, mark)
        if small and not self.is_ascii:
            return [piece(small)]
        if small and not small.strip("′°"):
            return [self.glyph(small)]
        return self._marked(row, mark)

    def _marked(self, row: Row, mark: str) -> list[Piece]:
        atoms, drawn = solid(row), self.in_script().row(row)
        is_one = len(atoms) == 1 and not atoms[0].has_scripts
        if is_one and atoms[0].kind is Kind.FENCE:
            # x^(n) can only be an order or an index, as the power is x^n. But x^(n+1) is the power.
            is_one = atoms[0].text != "()" or (len(drawn) == 3 and len(atoms[0].parts[0]) == 1)
        elif is_one:
            is_one = len(drawn) == 1
        if self.is_ascii and len(atoms) == 1 and atoms[0].is_sign("⊤") and is_one:
            drawn = [piece("T")]
        return [piece(mark), *(after(0, Cost.NEVER, drawn) if is_one else _in_brackets(nested(drawn)))]

    def in_script(self) -> "Flat":
        return Flat(self.encoding, tight=True)

    def _operand(self, row: Row, is_whole: bool = False) -> list[Piece]:
        """A part in brackets, unless it is one thing."""
        drawn = self.row(row)
        return after(0, Cost.NEVER, drawn) if is_whole or _is_one_thing(solid(row)) else _in_brackets(drawn)

    def _fraction(self, atom: Atom) -> list[Piece]:
        top, bottom = map(solid, atom.parts)
        if not self.is_ascii and len(top) == len(bottom) == 1 and not (top[0].has_scripts or bottom[0].has_scripts):
            is_numeric = top[0].kind is bottom[0].kind is Kind.NUMBER
            if is_numeric and (vulgar := _VULGAR.get(f"{top[0].text}/{bottom[0].text}")):
                return [piece(vulgar)]
        is_product = bool(top) and all(each.kind in (Kind.LETTER, Kind.NUMBER, Kind.FENCE) for each in top)
        signs = ("d",) if self.is_ascii else ("d", "∂")
        is_derivative = len(top) in (1, 2) and len(bottom) == 2 and top[0].text == bottom[0].text in signs
        is_derivative = is_derivative and all(each.kind in (Kind.LETTER, Kind.FENCE) for each in (*top[1:], bottom[1]))
        above, below = (
            self._operand(atom.parts[0], is_product or is_derivative),
            self._operand(atom.parts[1], is_derivative),
        )
        return [*nested(above, Cost.CLAUSE), piece("/", 0, Cost.FACTOR), *nested(below, Cost.CLAUSE)]

    def _root(self, atom: Atom) -> list[Piece]:
        radicand, degree = atom.parts[0], atom.parts[1] if len(atom.parts) > 1 else ()
        small = small_form(degree, "^")
        if degree and (self.is_ascii or not small):
            return [piece("root"), *_in_brackets(self.row(degree), "[", "]"), *_in_brackets(self.row(radicand))]
        if self.is_ascii:
            return _in_brackets(self.row(radicand), "sqrt(")
        drawn = self.row(radicand)
        return [piece(small + "√"), *(after(0, Cost.NEVER, drawn) if is_symbol(radicand) else _in_brackets(drawn))]

    def _accent(self, atom: Atom) -> list[Piece]:
        if letter := accented_letter(atom):
            return self.atom(letter)
        name = _ACCENT_NAMES.get(atom.text) or spell(f"x{atom.text}").removesuffix("(x)")
        return _in_brackets(self.row(atom.parts[0]), f"{name}(")

    def _fence(self, atom: Atom) -> list[Piece]:
        inner = solid(atom.parts[0])
        only = inner[0] if len(inner) == 1 and not inner[0].has_scripts else None
        if only and only.kind is Kind.STACK and atom.text == "()":
            return _in_brackets(_listed([self.row(part) for part in only.parts], ","), "C(")
        opener, closer = brackets_of(atom)
        if only and only.kind is Kind.TABLE:
            # On one line, only a second brace shows where the cases end.
            opener, closer = opener or "{" * (closer == "}"), closer or "}" * (opener == "{")
            drawn = self._table(only)
        else:
            drawn = self.row(atom.parts[0])
        return _in_brackets(drawn, spell(opener, self.encoding), spell(closer, self.encoding))

    def _blank(self, atom: Atom) -> list[Piece]:
        hint = joined(Flat(self.encoding).row(atom.parts[0])).plain
        return [Piece(text("[{}]".format({"?": " ? ", "…": "..."}.get(hint, hint)), BLANK))]

    def _table(self, atom: Atom) -> list[Piece]:
        pieces: list[Piece] = []
        for cells in cells_of(atom):
            first = items_of(tuple(each for cell in cells for each in cell), continues=True)[:1]
            continues = (
                atom.text == STEPS and bool(pieces and first) and first[0].role in (Role.RELATION, Role.OPERATOR)
            )
            if atom.text == STEPS:
                drawn = self.row(run_together(cells), continues)
            else:
                drawn = _listed([self.row(cell) for cell in cells if solid(cell) or atom.text == MATRIX], ",")
            if pieces and not continues and (atom.text != STEPS or pieces[-1].box.plain not in (",", ";", ".")):
                pieces.append(piece(";"))
            pieces += after(1, Cost.FREE, drawn)
        return pieces


def run_together(cells: Sequence[Row]) -> Row:
    """The cells of a step as one row. Its columns come in pairs, with a wide space between pairs."""
    row: list[Atom] = []
    for index, cell in enumerate(cells):
        if index and cell and row:
            is_new_pair = index % 2 == 0 and not (len(cells) == 3 and len(cells[1]) == 1)
            row.append(Atom(Kind.SPACE, " " * (18 if is_new_pair else 6), cell[0].span))
        row += cell
    return tuple(row)


def brackets_of(fence: Atom) -> tuple[str, str]:
    opener, closer = ("", fence.text) if fence.text in ("|", "‖") else (fence.text[:1], fence.text[1:])
    return opener.strip(), closer


def small_form(row: Row, mark: str) -> str:
    """A script in Unicode's small letters, or "" if it lacks one of them."""
    if mark == "^" and set(primes := spelling(row)) == {"′"}:
        return primes  # also where they are written `^{'}`
    table, letters = _ABOVE if mark == "^" else SUBSCRIPTS, []
    for atom in solid(row):
        if atom.has_scripts or atom.kind not in (Kind.LETTER, Kind.NUMBER, Kind.SIGN, Kind.WORD, Kind.TEXT, Kind.FENCE):
            return ""
        if atom.kind is Kind.FENCE:
            inner = small_form(atom.parts[0], mark) if atom.text == "()" else ""
            letters += [table["("], inner, table[")"]]
        else:
            letters += [table.get(character, "") for character in _GLYPHS.get(atom.text, atom.text)]
    # A name needs spaces round it, and a star or ring among others is an operator.
    is_clear = len(row) == 1 or not any(atom.kind in (Kind.WORD, Kind.TEXT) or atom.is_sign("*∘") for atom in row)
    return "".join(letters) if all(letters) and is_clear else ""


def accented_letter(atom: Atom) -> Atom | None:
    """The one letter that an accent is over, with the accent on it. A bar over x² is not one over x."""
    under = solid(atom.parts[0])
    if len(under) != 1 or under[0].sup is not None or (under[0].sub is not None and atom.sub is not None):
        return None
    letter = accented_letter(under[0]) if under[0].kind is Kind.ACCENT and under[0].sub is None else under[0]
    if letter is None or letter.kind not in (Kind.LETTER, Kind.NUMBER):
        return None
    is_one = re.fullmatch(r"\w\W*", unbold(letter.text))
    return replace(letter, text=letter.text + atom.text) if is_one else None


def is_symbol(row: Row) -> bool:
    atoms = solid(row)
    return len(atoms) == 1 and atoms[0].kind in (Kind.LETTER, Kind.NUMBER, Kind.BLANK) and not atoms[0].has_scripts


def hides_grouping(group: Atom) -> bool:
    """Whether a script on these braces would seem to belong to their last atom alone."""
    inner = solid(group.parts[0])
    return group.has_scripts and bool(inner) and (len(inner) > 1 or inner[0].has_scripts)


def _is_one_thing(atoms: Row) -> bool:
    if len(atoms) == 2:
        is_call = atoms[0].kind is Kind.WORD and not takes_limits(atoms[0]) and atoms[1].kind is Kind.FENCE
        return is_call or (atoms[1].is_sign("!") and _is_one_thing(atoms[:1]))
    if len(atoms) != 1 or (atoms[0].kind is Kind.TEXT and " " in atoms[0].text.strip()):
        return False
    return atoms[0].kind not in (Kind.FRACTION, Kind.TABLE)


def _is_crowded(items: Sequence[Item], index: int) -> bool:
    if items[index].atom.kind is not Kind.FRACTION:
        return False
    before, following = items[index - 1] if index else None, items[index + 1] if index + 1 < len(items) else None

    def is_factor(item: Item, space: int) -> bool:
        is_apart = space > 1 or (space and item.atom.kind is Kind.TEXT)
        return item.role in (Role.OPERAND, Role.NAME) and not is_apart

    if following and (following.atom.is_sign("!/÷") or is_factor(following, following.space)):
        return True
    if not before or before.atom.is_sign(BIG_OPERATORS) or takes_limits(before.atom):
        return False
    return before.atom.is_sign("/÷!") or is_factor(before, items[index].space)


def _in_brackets(pieces: Sequence[Piece], opener: str = "(", closer: str = ")") -> list[Piece]:
    return enclosed(text(opener), pieces, text(closer))


def _listed(parts: Sequence[Sequence[Piece]], separator: str) -> list[Piece]:
    pieces: list[Piece] = []
    for index, part in enumerate(parts):
        if index and not (parts[index - 1] and parts[index - 1][-1].box.plain == separator):
            pieces.append(piece(separator, int(not parts[index - 1])))
        pieces += after(int(index > 0), Cost.RELATION, part)
    return pieces
