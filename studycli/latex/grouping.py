"""Join atoms into what a reader sees as one thing: numbers, names, compound signs, bracketed parts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from studycli.latex import notation
from studycli.latex.atoms import Atom, AtomKind, Row, is_solid, solid, spelling
from studycli.latex.tokens import MAX_NESTING, too_deep

# Matched against one character per atom: "\0" is `{,}`, and "\1" is anything that ends a run.
# Bold digits are names, such as the zero vector.
_NUMBER = r"(?a:[1-9]\d{0,2}(?:[,\0 ]\d{3})+(?!\d)(?:\.\d+)?|\d+\0\d+|\d*\.\d+(?: \d{3}(?!\d))*|\d+)"
_RUNS = {
    AtomKind.SIGN: "|".join(map(re.escape, notation.LIGATURES)),
    AtomKind.NUMBER: _NUMBER,
    AtomKind.WORD: f"(?<![A-Za-z])(?:{'|'.join(notation.BARE_NAMES)})(?![A-Za-z]{{2}})|arg ?m(?:in|ax)",
    AtomKind.TEXT: "|".join(word.replace(".", r"\. ?") for word in notation.ABBREVIATIONS),
}
_RUN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _RUNS.items()))
_RUN_KINDS = {str(kind): kind for kind in _RUNS}
_OPENERS = "".join(notation.BRACKETS)


def group(row: Row) -> Row:
    """Braces, brackets and bars are matched apart, so only here does it show how deep they nest together."""
    grouped = _group(row)
    level: Sequence[Atom] = grouped
    for _ in range(MAX_NESTING + 1):
        level = [inner for atom in level for part in (*atom.parts, atom.sub, atom.sup) if part for inner in part]
        if not level:
            return grouped
    raise too_deep(level[0].span)


def _group(row: Row) -> Row:
    """A pass is made only if the row has atoms of the kinds that it works on."""
    row = tuple([_group_within(atom) if atom.parts or atom.sub or atom.sup else atom for atom in row])
    kinds = {atom.kind for atom in row}
    if AtomKind.WORD in kinds or AtomKind.TEXT in kinds:
        row = _names(row)
    row = _runs(row) if len(row) > 1 else row
    return _fences(row) if AtomKind.SIGN in kinds else row


def _group_within(atom: Atom) -> Atom:
    sub, sup = (script and _group(script) for script in (atom.sub, atom.sup))
    return Atom(atom.kind, atom.text, atom.span, tuple(map(_group, atom.parts)), sub, sup, atom.style, atom.remark)


def _joined(atoms: Row | list[Atom], kind: AtomKind, text: str, parts: tuple[Row, ...] = ()) -> Atom:
    """One atom in place of several, with the scripts of the last."""
    last = atoms[-1]
    return Atom(kind, text, atoms[0].span.join(last.span), parts, last.sub, last.sup, "", last.remark)


def _names(row: Row) -> Row:
    """Make one word of `\\arg\\max`, however it is spaced, and two letters of an upright `dx`."""
    atoms: list[Atom] = []
    for atom in row:
        name = atom.text.replace(" ", "") if atom.kind in (AtomKind.WORD, AtomKind.TEXT) else ""
        if name in ("min", "max") and (before := solid(tuple(atoms[-2:]))) and before[-1].text.strip() == "arg":
            while atoms.pop() is not before[-1]:
                continue
            atoms.append(
                replace(_joined([before[-1], atom], AtomKind.WORD, f"arg{name}"), sub=atom.sub or before[-1].sub)
            )
        elif name in notation.FUNCTIONS or name in notation.OPTIMISERS or name == "mod":
            atoms.append(_joined([atom], AtomKind.WORD, name))
        elif atom.kind is AtomKind.WORD and re.fullmatch("d[a-z]", name):
            atoms += [
                Atom(AtomKind.LETTER, "d", atom.span),
                replace(atom, kind=AtomKind.LETTER, text=name[1], style=""),
            ]
        else:
            atoms.append(atom)
    return tuple(atoms)


def _character(atom: Atom) -> str:
    if atom.style == "tight":
        return "\0"
    if atom.kind is AtomKind.SPACE:
        return " " if len(atom.text) <= 6 else "\1"
    return atom.text if atom.kind in (AtomKind.LETTER, AtomKind.NUMBER, AtomKind.SIGN) and len(atom.text) == 1 else "\1"


def _runs(row: Row) -> Row:
    text = "".join(map(_character, row))
    atoms: list[Atom] = []
    position = start = 0
    # A script ends a run: x_1 2 and 2^3 4 hold no two-digit number.
    for end in [index + 1 for index, atom in enumerate(row) if atom.has_scripts] + [len(row)]:
        for run in _RUN.finditer(text, start, end):
            kind = _RUN_KINDS[run.lastgroup or ""]
            if kind is AtomKind.WORD and not _is_applied(row, run.end(), run[0]):
                continue
            if kind is AtomKind.NUMBER and (len(run[0]) == 1 or _is_pair(text, run)):
                continue
            word = notation.LIGATURES.get(run[0], run[0].replace("\0", ","))
            word = f" {word.replace(' ', '')} " if kind is AtomKind.TEXT else word
            atoms += [*row[position : run.start()], _joined(row[run.start() : run.end()], kind, word)]
            position = run.end()
        start = end
    return _digits((*atoms, *row[position:]))


def _digits(row: Row) -> Row:
    atoms: list[Atom] = []
    for atom in row:
        if atoms and atom.kind is atoms[-1].kind is AtomKind.NUMBER and not atoms[-1].has_scripts:
            atoms[-1] = _joined([atoms[-1], atom], AtomKind.NUMBER, atoms[-1].text + atom.text)
        else:
            atoms.append(atom)
    return tuple(atoms)


def _is_applied(row: Row, end: int, name: str) -> bool:
    """Two letters are a name only before a bracket: `tr(A)`, but not `x = tr`."""
    if end == len(row):
        return False
    return row[end].is_sign("([") or (
        len(name) > 2 and (row[end - 1].has_scripts or row[end].kind is not AtomKind.SIGN)
    )


def _is_pair(text: str, run: re.Match[str]) -> bool:
    """Whether `1,200` is two numbers, as it is in (1,200)."""
    before, after = text[: run.start()][-1:], text[run.end() :][:1]
    return run[0].count(",") == 1 and before != "" and after != "" and before in "([{," and after in ")]},"


def _fences(row: Row) -> Row:
    stack: list[list[Atom]] = [[]]
    for atom in row:
        opener = stack[-1][0] if len(stack) > 1 else None
        if atom.kind is not AtomKind.SIGN:
            stack[-1].append(atom)
        elif atom.is_sign(_OPENERS) and not atom.has_scripts:
            stack.append([atom])
            if len(stack) > MAX_NESTING:
                raise too_deep(atom.span)
        elif opener and atom.is_sign(notation.BRACKETS[opener.text]):
            inner = stack.pop()
            stack[-1].append(_fence(opener, _bars(tuple(inner[1:])), atom))
        elif opener and not atom.text and opener.text == "{" and stack[-1][-1].kind is AtomKind.TABLE:
            inner = stack.pop()
            stack[-1].append(_fence(opener, tuple(inner[1:]), atom))
        else:
            stack[-1].append(atom)
    # A bracket with no partner stays a sign, and spoils only the side that it stands in.
    return _bars(tuple(chain(*stack)))


def _fence(opener: Atom, inner: Row, closer: Atom) -> Atom:
    return _joined([opener, closer], AtomKind.FENCE, opener.text + closer.text, (inner,))


def _bars(row: Row) -> Row:
    if {"|", "‖", ""}.isdisjoint([atom.text for atom in row if atom.kind is AtomKind.SIGN]):
        return row
    attempts = [_paired(_doubled(row)), _paired(row)]
    return min(attempts, key=lambda paired: sum(atom.is_sign("|‖") for atom in paired))


def _doubled(row: Row) -> Row:
    atoms: list[Atom] = []
    for atom in row:
        if atoms and atom.is_sign("|") and atoms[-1].is_sign("|") and not atoms[-1].has_scripts:
            atoms[-1] = _joined([atoms[-1], atom], AtomKind.SIGN, "‖")
        else:
            atoms.append(atom)
    return tuple(atoms)


def _paired(row: Row) -> Row:
    stack: list[list[Atom]] = [[]]
    for atom in row:
        opener = stack[-1][0] if len(stack) > 1 else None
        is_null = atom.kind is AtomKind.SIGN and not atom.text
        if is_null and atom.style != "open":
            continue
        if not (is_null or atom.is_sign("|‖")):
            stack[-1].append(atom)
        elif opener and _closes(atom, opener, stack[-1]):
            inner = stack.pop()
            stack[-1].append(_fence(opener, tuple(inner[1:]), atom))
        elif atom.has_scripts or len(stack) > MAX_NESTING:
            stack[-1].append(atom)
        else:
            stack.append([atom])
    return tuple(atom for level in stack for atom in level if atom.text or atom.kind is not AtomKind.SIGN)


def _closes(bar: Atom, opener: Atom, opened: list[Atom]) -> bool:
    if not opener.text:
        return bar.style == "close"
    last = next(filter(is_solid, reversed(opened)))
    if bar.text != opener.text or bar.style == "open" or last is opener:
        return False
    awaits_operand = last.kind is AtomKind.WORD or (last.kind is AtomKind.SIGN and spelling((last,)) not in "!∞·")
    return bar.style == "close" or bar.has_scripts or not awaits_operand
