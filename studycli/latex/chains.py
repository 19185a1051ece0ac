"""Cut a formula into statements, each a chain of sides and relations, and the words between them."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from studycli.latex import notation
from studycli.latex.atoms import Atom, AtomKind, Row, is_solid, solid, span_of, spelling, split
from studycli.latex.grouping import group
from studycli.latex.propositions import as_logic
from studycli.latex.units import with_units
from studycli.source import Span

WIDE_SPACE = 11
_OPERATORS = "+-·×/±"
_NUMERALS = (AtomKind.NUMBER, AtomKind.FRACTION, AtomKind.FENCE, AtomKind.ROOT)


@dataclass(frozen=True)
class Words:
    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Relation:
    sign: str
    span: Span
    # Written over the sign, such as "def" or the number of an equation that the step uses.
    remark: str = ""


@dataclass(frozen=True, slots=True)
class Chain:
    """`sides` is one longer than `relations`. A chain that continues another has an empty first side."""

    sides: tuple[Row, ...]
    relations: tuple[Relation, ...]
    span: Span
    modulus: Row | None = None
    # Where a row was joined to the one before it, though it may be a statement of its own.
    unsure_joints: tuple[int, ...] = ()


def chains_of(row: Row) -> list[Chain | Words]:
    row = group(with_units(row))
    if len(row) == 1 and row[0].kind in (AtomKind.LETTER, AtomKind.NUMBER):
        return [Chain((row,), (), row[0].span)]  # Half of all formulas are one symbol.
    if logic := as_logic(row):
        return [Chain(tuple(logic[0]), tuple(Relation(each.text, each.span) for each in logic[1]), span_of(row))]
    if len(only := solid(row)) == 1 and only[0].kind is AtomKind.TABLE:
        row = tuple(atom for line in only[0].parts for atom in (*line, Atom(AtomKind.BREAK, "", only[0].span)))
    pieces: list[Chain | Words] = []
    clauses = _clauses(row)
    for clause in sorted(clauses.done, key=lambda piece: piece.span if isinstance(piece, Words) else piece[0].span):
        pieces += [clause] if isinstance(clause, Words) else _at_commas(clause)
    joints = tuple(clauses.unsure_joints)
    return [replace(each, unsure_joints=joints) if joints and isinstance(each, Chain) else each for each in pieces]


def is_relation(atom: Atom) -> bool:
    return atom.kind is AtomKind.SIGN and bool(atom.text) and atom.text[0] in notation.RELATIONS


def _relates(row: Row | list[Atom]) -> bool:
    return any(map(is_relation, row))


def _equates(row: Row | list[Atom]) -> bool:
    return any(atom.is_sign("=") for atom in row)


def _words(atom: Atom) -> str | None:
    if atom.kind is AtomKind.SIGN:
        return notation.CONNECTIVES.get(atom.text)
    if atom.kind not in (AtomKind.TEXT, AtomKind.WORD) or atom.has_scripts or atom.style == "chemical":
        return None
    is_name = atom.text.replace("-", "").isalnum() and atom.text.lower() not in notation.JOINING_WORDS
    is_cased = atom.text.lower() != atom.text.upper()
    return None if is_name and is_cased else atom.text


@dataclass
class _Clauses:
    done: list[Row | Words] = field(default_factory=list)
    current: list[Atom] = field(default_factory=list)
    unsure_joints: list[int] = field(default_factory=list)

    def close(self) -> None:
        if self.current:
            self.done.append(tuple(self.current))
        self.current = []

    def resume(self, clause: Row | None) -> None:
        """Go back to the chain that the previous line began, past the remark at its end."""
        if clause is not None:
            self.done = [piece for piece in self.done if piece is not clause]
            self.close()
            self.current = list(_trimmed(clause))


def _clauses(row: Row) -> _Clauses:
    clauses = _Clauses()
    main: Row | None = None
    for line in split(row, AtomKind.BREAK):
        if not (content := solid(line)):
            continue
        pending = clauses.current
        hangs = bool(pending) and (pending[-1].is_sign(_OPERATORS) or is_relation(pending[-1]))
        if hangs and content[0].is_sign(pending[-1].text):
            pending.pop()  # The sign is repeated across the break.
        starts_anew = content[0].is_sign("+-") and _relates(content) and _is_aligned_at_relation(line)
        if hangs or not (is_relation(content[0]) or content[0].is_sign(_OPERATORS)) or starts_anew:
            if not hangs and (_relates(content) or _words(content[0]) or not _relates(pending)):
                clauses.close()
        elif main is not None and _relates(pending) and main[-1].is_sign(","):
            clauses.close()  # The line before ended in a condition, so this is the next case and no next step.
        else:
            clauses.resume(main)
        is_signed = content[0].is_sign(_OPERATORS) and not (content[0].is_sign("-") and _relates(content))
        if clauses.current and not (hangs or is_signed or is_relation(content[0])):
            clauses.unsure_joints.append(content[0].span.start)
        before = len(clauses.done)
        _read_line(line, clauses)
        main = next((piece for piece in clauses.done[before:] if not isinstance(piece, Words)), None)
    clauses.close()
    return clauses


def _is_aligned_at_relation(line: Row) -> bool:
    """Whether `-x &= 2` is an equation of its own, unlike `& -x = 2`."""
    return bool(solid(split(line, AtomKind.TAB)[0]))


def _read_line(line: Row, clauses: _Clauses) -> None:
    gap = 0
    for index, atom in enumerate(line):
        if atom.kind in (AtomKind.SPACE, AtomKind.TAB):
            gap += len(atom.text) or WIDE_SPACE
            continue
        last = clauses.current[-1] if clauses.current else None
        is_step = atom.is_sign("→") and _equates(clauses.current) and _equates(line[index:])
        words = "hence" if is_step else _words(atom)
        if words is None and atom.kind is AtomKind.FENCE and gap:
            inner = solid(atom.parts[0])
            if (
                inner
                and (_relates(inner) or inner[0].kind is AtomKind.TEXT)
                and last
                and last.kind is not AtomKind.SIGN
            ):
                # An aside: "\quad (x > 0)".
                clauses.close()
                clauses.done.append(Words("where", Span(atom.span.start, atom.span.start)))
                _read_line(atom.parts[0], clauses)
                clauses.close()
                continue
        if words is not None:
            clauses.close()
            clauses.done.append(Words(words, atom.span))
        else:
            if gap >= WIDE_SPACE and last and _starts_statement(line, index, last) and _relates(clauses.current):
                clauses.close()
            elif gap and last and last.kind is AtomKind.LETTER and atom.is_sign("."):
                continue
            clauses.current.append(atom)
        gap = 0


def _starts_statement(line: Row, index: int, last: Atom) -> bool:
    """Whether a wide space before an atom parts two statements, rather than aligning one."""
    atom = line[index]
    if is_relation(atom) or is_relation(last) or last.is_sign(_OPERATORS):
        return False
    if _modulus(tuple(islice(filter(is_solid, line[index:]), 2))) or not any(map(is_solid, line[:index])):
        return False
    return not atom.is_sign(_OPERATORS + ".,") or _relates(line[index:])


def _modulus(row: Row) -> Row | None:
    """The `n` of a closing `(mod n)` or `mod n`."""
    if row and row[0].kind is AtomKind.FENCE and not row[0].has_scripts:
        row = solid(row[0].parts[0])
    return row[1:] if row and row[0].kind is AtomKind.WORD and row[0].text == "mod" else None


def _trimmed(row: Row) -> Row:
    end = len(row)
    while end and row[end - 1].is_sign(".,:□■"):
        end -= 1
    return row[:end]


def _at_commas(clause: Row) -> Iterator[Chain | Words]:
    """A comma parts two statements, unless it is in a list such as `x, y > 0` or `i = 1, ..., n`."""
    trimmed = _trimmed(clause)
    commas = [index for index, atom in enumerate(trimmed) if atom.is_sign(",")]
    signs = [index for index, atom in enumerate(trimmed) if is_relation(atom)] if commas else []
    start = 0
    for number, comma in enumerate(commas):
        following = trimmed[comma + 1 : commas[number + 1] if number + 1 < len(commas) else None]
        if not following or not bisect_left(signs, start) < bisect_left(signs, comma) < len(signs):
            continue
        in_list = following[0].kind in (AtomKind.NUMBER, AtomKind.SIGN) or trimmed[comma - 1].is_sign(notation.DOTS)
        if _relates(following) or not in_list:
            yield _chain(trimmed[start:comma])
            yield Words(",", trimmed[comma].span)
            start = comma + 1
    if trimmed[start:]:
        yield _chain(trimmed[start:])
    if clause != trimmed:
        yield Words(clause[-1].text, clause[-1].span)


def _chain(row: Row) -> Chain:
    span, modulus, row = span_of(row), None, _with_ratios(row)
    # In `17 = 2 mod 5` the modulus governs the chain. In `r = a mod 5` and `17 mod 5 = 2` it is an operator.
    mods = [index for index, atom in enumerate(row) if atom.text == "mod"]
    is_named = row[0].kind is AtomKind.LETTER and not row[0].sup and len(row) > 1 and is_relation(row[1])
    links = sum(map(is_relation, row[: mods[-1]])) if mods else 0
    is_congruence = any(atom.is_sign("≡") for atom in row) or links > (is_named or len(mods) > 1)
    sides: list[list[Atom]] = [[]]
    relations = []
    for index, atom in enumerate(row):
        ends_side = atom.kind is AtomKind.FENCE and (index + 1 == len(row) or is_relation(row[index + 1]))
        if ends_side and (found := _modulus((atom,))):
            modulus = found
        elif is_congruence and atom.text == "mod" and not _relates(row[index:]):
            modulus = row[index + 1 :]
            break
        elif is_relation(atom):
            remark = spelling(atom.remark or atom.sup or atom.sub)
            relations.append(Relation("≔" if remark in notation.STIPULATIONS else atom.text, atom.span, remark))
            sides.append([])
        else:
            sides[-1].append(replace(atom, kind=AtomKind.WORD) if atom.kind is AtomKind.TEXT else atom)
    if relations and len(sides[-1]) == 1 and sides[-1][0].is_sign(notation.DOTS):
        sides[-1] = []  # A blank to be filled in, or "and so on".
    return Chain(tuple(map(tuple, sides)), tuple(relations), span, modulus)


def _with_ratios(row: Row) -> Row:
    """Tell the colon of `6 : 2 = 3` from those of `n = 2 : 3 + 1 = 4` and `1 : 2 : 3`, which divide nothing."""
    colons = [place for place, atom in enumerate(row[:-1]) if place and atom.is_sign(":")]
    atoms = list(row)
    for place in colons:
        is_between_numbers = all(row[place + step].kind in _NUMERALS for step in (-1, 1))
        is_case = place == 3 and row[0].kind is AtomKind.LETTER and row[2].kind is AtomKind.NUMBER
        is_call = row[place - 1].kind is AtomKind.FENCE and place > 1 and row[place - 2].kind is not AtomKind.SIGN
        if is_between_numbers and not (is_case or is_call or place - 2 in colons or place + 2 in colons):
            atoms[place] = replace(row[place], text=notation.RATIO)
    return tuple(atoms) if _equates(row) else row
