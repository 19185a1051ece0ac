"""A formula as one line of Unicode. It is drawn from the layout, so it needs no meaning and loses no symbol."""

import re
from collections.abc import Callable
from dataclasses import replace

from studycli.latex import notation
from studycli.latex.atoms import Atom, Kind, Row, solid, split
from studycli.latex.grouping import group
from studycli.latex.layout import lay_out
from studycli.latex.statements import is_relation
from studycli.latex.tokens import LatexError, Macro

_ABOVE = dict(
    zip(
        "0123456789+-=()abcdefghijklmnoprstuvwxyzT⊤DNM′*∘",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀᴰᴺᴹ′*°",
        strict=True,
    )
)
_BELOW = dict(zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_BINARY = "+-±∓×÷·⊙⊗⊕∩∪∖∧∨∘⇒⇐⇔↔"
_PREFIXES = "∑∏∫∬∭∮⋃⋂"
_ROOTS = {"": "√", "3": "∛", "4": "∜"}


def to_unicode(latex: str, macros: dict[str, Macro] | None = None) -> str:
    """LaTeX that cannot be laid out is given back as it is."""
    try:
        lines = split(group(lay_out(latex, macros=macros)), Kind.BREAK)
    except LatexError:
        return latex
    return "\n".join(text for line in lines if (text := _row(line)))


def _row(row: Row, tight: bool = False) -> str:
    """`tight` leaves out the spaces round operators, as in a script."""
    text, previous = "", None
    for index, atom in enumerate(row):
        if atom.kind in (Kind.SPACE, Kind.TAB, Kind.BREAK):
            text += "\0" * 2 if len(atom.text) > 9 else " "
            continue
        following = next(iter(solid(row[index + 1 : index + 4])), None)
        part = _atom(atom, previous, following)
        is_infix = is_relation(atom) or (atom.is_sign(_BINARY) and _is_operand(previous))
        if is_infix and not tight:
            part = f"{part} " if atom.text == ":" else f" {part} "
        elif atom.is_sign(",;") and not tight:
            part += " "
        elif previous and _is_operand(previous) and _stands_apart(previous, atom):
            part = f" {part}"
        text, previous = text + part, atom
    return re.sub(" +", " ", text).strip().replace("\0", " ")


def _is_operand(atom: Atom | None) -> bool:
    return atom is not None and not (is_relation(atom) or atom.is_sign(_BINARY + ",;([{/"))


def _stands_apart(before: Atom, atom: Atom) -> bool:
    """Whether two neighbours would run together."""
    if atom.kind is Kind.SIGN and not atom.is_sign(_PREFIXES + "∇∂"):
        return False
    if before.kind is Kind.WORD:
        return atom.kind is not Kind.FENCE or before.sub is not None
    is_open_ended = before.kind in (Kind.FRACTION, Kind.ROOT) or before.is_sign(_PREFIXES)
    has_flat_script = re.search(r"[_^]", _scripts(before)) is not None and atom.kind is not Kind.FENCE
    return is_open_ended or has_flat_script or atom.kind in (Kind.WORD, Kind.FRACTION) or atom.is_sign(_PREFIXES)


def _atom(atom: Atom, before: Atom | None, after: Atom | None) -> str:
    text = (
        _SHAPES[atom.kind](atom)
        if atom.kind in _SHAPES
        else atom.text.replace("-", "−" if atom.kind is Kind.SIGN else "-")
    )
    if _needs_brackets(atom, text, before, after):
        text = f"({text})"
    return text + _scripts(atom) + (f"[{_row(atom.remark)}]" if atom.remark else "")


def _needs_brackets(atom: Atom, text: str, before: Atom | None, after: Atom | None) -> bool:
    """On one line, nothing else shows where a fraction or a root ends."""
    if atom.kind not in (Kind.FRACTION, Kind.ROOT) or len(text) == 1:
        return False
    is_divisor = before is not None and before.is_sign("/÷")
    is_operand = after is not None and after.is_sign(_PREFIXES + "!/∇∂")
    is_factor = any(other and other.kind is not Kind.SIGN for other in (before, after))
    return atom.has_scripts or (atom.kind is Kind.FRACTION and (is_divisor or is_operand or is_factor))


def _scripts(atom: Atom) -> str:
    return _script(atom.sub, _BELOW, "_") + _script(atom.sup, _ABOVE, "^")


def _script(row: Row | None, small: dict[str, str], mark: str) -> str:
    text = _row(row or (), tight=True)
    if all(character in small for character in text.replace("−", "-")):
        return "".join(small[character] for character in text.replace("−", "-"))
    is_bracketed = row is not None and len(row) == 1 and row[0].kind is Kind.FENCE and not row[0].has_scripts
    return mark + (text if len(text) == 1 or is_bracketed else f"({text})")


def _operand(row: Row) -> str:
    """A numerator, denominator or radicand, in brackets unless it is one thing."""
    atoms = solid(row)
    is_one = len(atoms) == 1 and atoms[0].kind is not Kind.FRACTION
    is_mark = len(atoms) == 2 and (atoms[1].is_sign("!") or atoms[0].text in ("d", "∂"))
    return _row(row) if is_one or is_mark else f"({_row(row)})"


def _fraction(atom: Atom) -> str:
    text = "/".join(map(_operand, atom.parts))
    return {"1/2": "½", "1/4": "¼", "3/4": "¾"}.get(text, text)


def _root(atom: Atom) -> str:
    degree = atom.parts[1] if len(atom.parts) > 1 else ()
    radicand = _operand(atom.parts[0])
    if radicand == _row(atom.parts[0]) and any(part.has_scripts for part in atom.parts[0]):
        radicand = f"({radicand})"
    return _ROOTS.get(_row(degree), _script(degree, _ABOVE, "^") + "√") + radicand


def _accent(atom: Atom) -> str:
    under = solid(atom.parts[0])
    if len(under) == 1 and len(under[0].text) == 1:
        return _row((replace(under[0], text=under[0].text + atom.text),))
    return "".join(character + atom.text for character in _row(under))


def _fence(atom: Atom) -> str:
    inner = solid(atom.parts[0])
    if atom.text == "()" and len(inner) == 1 and inner[0].kind is Kind.STACK:
        return f"C({', '.join(map(_row, inner[0].parts))})"
    opener, closer = (atom.text[0], atom.text[1:]) if atom.text not in ("|", "‖") else ("", atom.text)
    return opener + _row(atom.parts[0]) + (closer or notation.BRACKETS.get(opener, ""))


def _table(atom: Atom) -> str:
    rows = ([_row(cell).rstrip(",") for cell in split(row, Kind.TAB)] for row in atom.parts)
    return "; ".join(", ".join(filter(None, cells)) for cells in rows)


_SHAPES: dict[Kind, Callable[[Atom], str]] = {
    Kind.FRACTION: _fraction,
    Kind.STACK: lambda atom: "; ".join(map(_row, atom.parts)),
    Kind.ROOT: _root,
    Kind.ACCENT: _accent,
    Kind.FENCE: _fence,
    Kind.TABLE: _table,
    Kind.GROUP: lambda atom: _operand(atom.parts[0]) if atom.parts[0] else "",
    Kind.UNKNOWN: lambda atom: atom.text + " ",
}
