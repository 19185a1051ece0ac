"""A formula as it is laid out, before it has any meaning. Display and parsing both start here."""

from collections.abc import Iterator
from dataclasses import dataclass

from studycli.latex.symbols import RARE_SIGNS
from studycli.latex.tags import Tag
from studycli.latex.tokens import LatexError
from studycli.source import Span


class AtomKind(Tag):
    LETTER: "AtomKind"
    NUMBER: "AtomKind"
    SIGN: "AtomKind"
    WORD: "AtomKind"  # an upright name: sin, Var
    TEXT: "AtomKind"
    SPACE: "AtomKind"  # `text` is as many spaces as the width in eighteenths of an em
    GROUP: "AtomKind"  # braces that matter, since a script hangs on them
    FENCE: "AtomKind"  # matched brackets, both in `text`
    FRACTION: "AtomKind"
    STACK: "AtomKind"  # a fraction with no bar
    ROOT: "AtomKind"  # the radicand, then any degree
    ACCENT: "AtomKind"
    TABLE: "AtomKind"  # `parts` are its rows, with tabs between cells
    TAB: "AtomKind"
    BREAK: "AtomKind"
    UNKNOWN: "AtomKind"
    UNIT: "AtomKind"  # only chains have it; `text` is as in "m s^{-2}"
    # Only formulas that are read for display have these.
    FRAME: "AtomKind"
    BLANK: "AtomKind"  # what the learner is to fill in
    NOTE: "AtomKind"  # a part, what is over it and what is under it; `text` is the side of any brace


@dataclass(slots=True)
class Atom:
    kind: AtomKind
    text: str
    span: Span
    parts: tuple["Row", ...] = ()
    sub: "Row | None" = None
    sup: "Row | None" = None
    # "upright" for a letter, "open" or "close" for a bar, "tight" for `{,}`.
    style: str = ""
    # What is written over or under it by way of remark, as with \overset or \underbrace.
    remark: "Row | None" = None

    def is_sign(self, signs: str) -> bool:
        return self.kind is AtomKind.SIGN and len(self.text) == 1 and self.text in signs

    @property
    def has_scripts(self) -> bool:
        return self.sub is not None or self.sup is not None


Row = tuple[Atom, ...]
_BLANKS = frozenset((AtomKind.SPACE, AtomKind.TAB, AtomKind.BREAK))


def span_of(row: Row) -> Span:
    return row[0].span.join(row[-1].span)


def every_atom(row: Row) -> Iterator[Atom]:
    for atom in row:
        yield atom
        if atom.parts or atom.sub or atom.sup:
            for inner in (*atom.parts, atom.sub, atom.sup):
                yield from every_atom(inner) if inner else ()


def split(row: Row, kind: AtomKind, signs: str = "") -> list[Row]:
    """Cut a row at each atom of a kind or, for signs, at those given."""
    pieces: list[list[Atom]] = [[]]
    for atom in row:
        if atom.is_sign(signs) if signs else atom.kind is kind:
            pieces.append([])
        else:
            pieces[-1].append(atom)
    return [tuple(piece) for piece in pieces]


def is_solid(atom: Atom) -> bool:
    return atom.kind not in _BLANKS


def solid(row: Row) -> Row:
    """A row without its spacing and alignment marks."""
    for atom in row:
        if atom.kind in _BLANKS:
            return tuple(filter(is_solid, row))
    return row


def spelling(row: Row | None) -> str:
    """The characters of a row, run together: for names and labels."""
    return "".join([atom.text.strip() for atom in every_atom(row)]) if row else ""


def base_span(atom: Atom) -> Span:
    """An atom's span, short of its scripts where the source shows where they start."""
    if not (atom.sub or atom.sup):
        return atom.span
    first = min(script[0].span.start for script in (atom.sub, atom.sup) if script)
    return Span(atom.span.start, max(atom.span.start + 1, first - 1))


def without_scripts(sign: Atom) -> Atom:
    """`+_7` is not `+`."""
    if sign.has_scripts:
        raise LatexError(f"cannot tell what the script on `{sign.text}` means", sign.span)
    return sign


def unreadable(atom: Atom) -> LatexError:
    if atom.kind is AtomKind.UNKNOWN and atom.text not in RARE_SIGNS:
        return LatexError(f"unknown command `{atom.text}`", atom.span, malformed=True)
    if atom.is_sign("()[]{}⟨⟩|‖"):
        return LatexError(f"this `{atom.text}` has no partner", atom.span)
    return LatexError(f"`{atom.text or atom.kind}` has no value that can be computed here", atom.span)
