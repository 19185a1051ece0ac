"""Parse a formula that is only to be compared with another, so that notation with no value here is no obstacle."""

import re
from dataclasses import dataclass, replace

from studycli.latex import notation, prefix_operators
from studycli.latex.atoms import Atom, AtomKind, Row, solid, span_of, spelling, split
from studycli.latex.parser import Parser, parse_with
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading, ambiguity
from studycli.latex.symbols import unstyled
from studycli.latex.tokens import LatexError, LatexPastLimit
from studycli.latex.tree import EMPTY, Node, Op, make, number

JOINED_CAPITALS = ambiguity("capitals side by side read as one name")
JOINED_SIDE = ambiguity("`{}` read as one name")

PLUS_OR_MINUS = "±"
# In place of the brackets of a BRACKET, for parts with signs between them that the parser does not know.
UNBRACKETED = "\ufdd2"
CHANGE = "Δ"

_INTEGRALS = "∫∬∭∮∯∰"
# Superscripts that are labels.
_MARKS = {"⊖": "°", "⦵": "°", "‡": "‡", "≠": "‡"}
_VECTOR_OPERATORS = {"·": "div", "•": "div", "×": "curl", "∧": "curl"}
_ARITHMETIC = "+-·×/!′%°∞∑∏∇∂" + _INTEGRALS + notation.DOTS
_WORD = re.compile(r"[A-Za-z](?=[a-z]*[aeou])[a-z]{3,}|[A-Z][a-z]{3,}[A-Za-z]*|Re[lL][uU]")
# Each fallback reads its part again, so the depth at which it is tried is limited.
_MAX_PARTS = 60


@dataclass
class NamedReading(Reading):
    """A reading that knows some names of several letters, such as `TP`, though they are typed as products."""

    names: frozenset[str] = frozenset()


def parse_leniently(row: Row, reading: Reading) -> Node:
    """Raises `LatexError` only for a row that is empty, is past a limit or has an unknown command."""
    return parse_with(LenientParser(row, reading))


def printed_leniently(tree: Node) -> str:
    """A tree of `parse_leniently` as LaTeX."""
    latex = to_latex(_printable(tree))
    latex = re.sub(r"(\+ |- ?)?\\pm \\cdot", lambda found: r"\mp" if "-" in found[0] else r"\pm", latex)
    return " ".join(latex.replace(UNBRACKETED, "").replace(r"\, d:", "").split())


def _printable(node: Node) -> Node:
    """What the printer does not know is given to it as a number, which it writes as it stands."""
    args = tuple(map(_printable, node.args))
    if node.op is Op.SYMBOL and node.text.startswith(CHANGE) and node.text[1:]:
        return Node(Op.NUMBER, text=rf"\Delta {to_latex(replace(node, text=node.text[1:]))}")
    if (
        node.op is Op.SUBSCRIPT
        and args[-1].op is Op.PRODUCT
        and all(each.text.isascii() and not each.args for each in args[-1].args)
    ):
        return node.with_args(*args[:-1], Node(Op.NUMBER, text="".join(each.text for each in args[-1].args)))
    if node.op is Op.BRACKET and UNBRACKETED in node.text:
        return node.with_args(*(Node(Op.NUMBER, text=" ") if each == EMPTY else each for each in args))
    if node.op is Op.DERIVATIVE and node.args[0] == EMPTY:
        return Node(Op.NUMBER, text=to_latex(node.with_args(*args)))
    return node.with_args(*args)


class LenientParser(Parser):
    reads_sets = False

    def __init__(self, row: Row, reading: Reading, outer: Parser | None = None) -> None:
        super().__init__(row, reading, outer)
        self.atoms = _respelled(_with_names(self.atoms, reading, is_side=outer is None))

    def whole(self) -> Node:
        atoms = list(self.atoms)
        try:
            return super().whole()
        except LatexError as error:
            if not atoms or error.malformed or isinstance(error, LatexPastLimit) or len(atoms) > _MAX_PARTS:
                raise
        return self._as_written(atoms)

    def _as_written(self, atoms: list[Atom]) -> Node:
        """Its parts in order, with the signs between them."""
        cuts = [atom.kind is AtomKind.SIGN and not atom.is_sign(_ARITHMETIC) for atom in atoms]
        if len(atoms) == 1 and not cuts[0]:
            atom = atoms[0]
            rows = (*atom.parts, atom.sub, atom.sup)
            cells = [cell for row in rows if row for cell in split(row, AtomKind.TAB) if solid(cell)]
            parts, signs = [EMPTY, *map(self.inner, cells)], [(atom.text or ",")[0]] * len(cells)
            if not cells:
                parts, signs = [EMPTY, EMPTY], [(atom.text or ",")[0]]
        else:
            cuts = cuts if any(cuts) else [atom.kind is AtomKind.SIGN for atom in atoms]
            runs: list[list[Atom]] = [[]]
            signs = []
            for atom, is_cut in zip(atoms, cuts, strict=True):
                if is_cut or (runs[-1] and not any(cuts)):
                    signs.append((atom.text or " ")[0] if is_cut else " ")
                    runs.append([])
                runs[-1] += [*(atom.sub or ()), *(atom.sup or ())] if is_cut else [atom]
            parts = [self.inner(tuple(run) or None) for run in runs]
        return make(Op.BRACKET, *parts, text=UNBRACKETED + "".join(signs) + UNBRACKETED, span=span_of(tuple(atoms)))

    def scripted(self, node: Node, atom: Atom) -> Node:
        if (mark := spelling(atom.sup)) in _MARKS:
            return make(Op.PRIME, super().scripted(node, replace(atom, sup=None)), text=_MARKS[mark], span=atom.span)
        return super().scripted(node, atom)

    def starts_factor(self) -> bool:
        return super().starts_factor() or self.at(_INTEGRALS)

    def prefixed(self) -> Node | None:
        atom, following = self.peek(), self.peek(1)
        if atom and atom.is_sign(_INTEGRALS):
            return self._integral(self.take())
        is_operator = atom and atom.kind is not AtomKind.SIGN and atom.text in notation.NAMED_OPERATORS
        has_operand = following and following.kind not in (AtomKind.SIGN, AtomKind.FENCE)
        if is_operator and has_operand and atom and atom.text not in ("E", "P") and not atom.sup:
            name, operand = self._with_scripts(self.take()), self.factor()
            return make(Op.PRODUCT, name, make(Op.BRACKET, operand, text="()"))
        return super().prefixed() if following or (atom and atom.kind is not AtomKind.WORD) else None

    def _integral(self, sign: Atom) -> Node:
        """Over as many differentials as follow it, or none. A region is left out."""
        prefix_operators.lift_differential(self)
        rest = "".join(atom.text[:1] or " " for atom in self.atoms[self.position :])
        if re.fullmatch(rf"[^{_INTEGRALS}]*d\w[+-][^{_INTEGRALS}]*d\w", rest):  # As in ∫ P dx + Q dy.
            return make(Op.INTEGRAL, EMPTY, EMPTY, EMPTY, self.expression(), span=sign.span)
        self.open_integrals += 1
        node = number(1) if prefix_operators.at_differential(self) else self.expression()
        variables: list[Node] = []
        while prefix_operators.at_differential(self) and (not variables or self.open_integrals == 1):
            self.take()
            variables.append(self.inner((self.take(),)))
        self.open_integrals -= 1
        limits = (self.inner(sign.sub), self.inner(sign.sup)) if sign.sub and sign.sup else (EMPTY, EMPTY)
        for variable in variables or [EMPTY]:
            node = make(Op.INTEGRAL, variable, *limits, node, span=sign.span)
        return node


def _respelled(atoms: list[Atom]) -> list[Atom]:
    done: list[Atom] = []
    for atom in atoms:
        if atom.kind is AtomKind.ACCENT and spelling(atom.parts[0]) == "∇":
            atom = replace(atom, kind=AtomKind.SIGN, text="∇", parts=())
        if atom.text == "grad":
            atom = replace(atom, kind=AtomKind.SIGN, text="∇")
        last = done[-1] if done else None
        if atom.kind is AtomKind.UNIT and last:
            continue
        if atom.is_sign("±∓"):
            either = Atom(AtomKind.WORD, PLUS_OR_MINUS, atom.span)
            done += [replace(atom, text="+" if atom.text == "±" else "-"), either, replace(atom, text="·")]
        elif last and last.is_sign("∇") and atom.text in _VECTOR_OPERATORS:
            done[-1] = Atom(AtomKind.WORD, _VECTOR_OPERATORS[atom.text], last.span.join(atom.span))
        elif last and last.text == CHANGE and not last.sup and (name := _letter(atom)):
            done[-1] = replace(atom, kind=AtomKind.WORD, text=CHANGE + name, parts=(), span=last.span.join(atom.span))
        elif last and atom.kind is AtomKind.NUMBER and last.kind is AtomKind.LETTER and last.text in "ij":
            done += [Atom(AtomKind.SIGN, "·", atom.span), atom]
        elif (
            last
            and atom.text.strip() in notation.CUSTOMARY_UNITS
            and (atom.style or atom.text[1:])
            and not last.is_sign("+-=/·")
        ):
            continue
        elif last and (last.text, last.style) == ("p", "upright") and atom.kind is AtomKind.LETTER and atom.text == "K":
            done[-1] = replace(atom, kind=AtomKind.WORD, text="pK", span=last.span.join(atom.span))
        elif last and last.text in ("log", "ln", "lg") and atom.text == "[]" and spelling(atom.parts[0])[:1].isupper():
            done.append(Atom(AtomKind.FENCE, "()", atom.span, ((atom,),)))  # The brackets are a concentration's.
        elif last and last.is_sign("%") and _letter(atom) and (not done[1:] or done[-2].kind is AtomKind.SIGN):
            done[-1] = atom  # The % of "% change" only names it.
        elif last and last.kind is AtomKind.GROUP and not any(last.parts) and atom.text == "C" and atom.sub:
            stack = Atom(AtomKind.STACK, "", atom.span, (last.sub or last.sup or (), atom.sub))
            done[-1] = Atom(AtomKind.FENCE, "()", last.span.join(atom.span), ((stack,),))
        elif atom.text == "Σ" and not atom.style and atom.sub and "=" in spelling(atom.sub):
            done.append(replace(atom, kind=AtomKind.SIGN, text="∑"))
        else:
            done.append(atom)
    return done


def _letter(atom: Atom) -> str:
    if atom.kind is AtomKind.ACCENT:
        return spelling(atom.parts[0])
    return unstyled(atom.text) if atom.kind in (AtomKind.LETTER, AtomKind.WORD, AtomKind.TEXT) else ""


def _with_names(atoms: list[Atom], reading: Reading, is_side: bool) -> list[Atom]:
    """Join the letters that are typed together and spell a name."""
    done: list[Atom] = []
    start = 0
    while start < len(atoms):
        end = start + 1
        while end < len(atoms) and _runs_on(atoms[end - 1], atoms[end]):
            end += 1
        run = atoms[start:end]
        is_alone = is_side and not start and all(each.kind is AtomKind.FENCE for each in atoms[end:])
        is_applied = any(each.kind is AtomKind.FENCE for each in atoms[end : end + 1])
        done += _named(run, reading, is_alone, is_applied) if run[1:] else run
        start = end
    return done


def _runs_on(first: Atom, second: Atom) -> bool:
    are_letters = all(each.kind is AtomKind.LETTER and each.text.isascii() for each in (first, second))
    return are_letters and not first.has_scripts and second.span.start in first.span


def _named(run: list[Atom], reading: Reading, is_alone: bool, is_applied: bool) -> list[Atom]:
    text = "".join(atom.text for atom in run)
    known = reading.names if isinstance(reading, NamedReading) else frozenset()
    if (
        text in known
        or (_WORD.fullmatch(text) or (text in notation.NAMED_OPERATORS and (is_applied or len(text) > 2)))
        or (is_alone and reading.other(JOINED_SIDE, text))
        or (text.isupper() and reading.other(JOINED_CAPITALS))
    ):
        known = frozenset([text])
    pieces = re.finditer("|".join([*sorted(known, key=len, reverse=True), "."]), text) if known else ()
    joined = [
        replace(run[each.end() - 1], kind=AtomKind.WORD, text=each[0], span=span_of(tuple(run[slice(*each.span())])))
        if each[0][1:]
        else run[each.start()]
        for each in pieces
    ]
    return joined or run
