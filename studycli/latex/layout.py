"""Tokens to atoms. Braces that change nothing on the page are dropped here.

That matters for text copied from a rendered page: in `({\\mathbf{x}}{)}^{\\top}` brackets and braces
interleave, and the script belongs to the closing bracket.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from studycli.latex import symbols
from studycli.latex.atoms import Atom, AtomKind, Row, solid, spelling, split
from studycli.latex.expansion import Macro, expand
from studycli.latex.macros import SHOWN_ONLY, lacking_from
from studycli.latex.tokens import MAX_NESTING, LatexError, Token, TokenStream, tokenise, too_deep
from studycli.source import Span

_INFIX = {"\\over": AtomKind.FRACTION, "\\choose": AtomKind.STACK, "\\atop": AtomKind.STACK}
_PRIMES = {"'": 1, "’": 1, "″": 2, "‴": 3}
_NEGATED = {"=": "≠", "∈": "∉", "≡": "≢", "∣": "∤", "|": "∤"}


def lay_out(text: str, offset: int = 0, macros: dict[str, Macro] | None = None) -> Row:
    """Read a formula. An unknown command becomes an atom; only broken syntax raises `LatexError`."""
    tokens = expand(tokenise(text, offset), macros or {}, _MACROS)
    return Layout(tokens).row()


class Layout:
    """It changes atoms in place as scripts arrive. Once the formula is laid out, they stay as they are."""

    def __init__(self, tokens: list[Token], font: str = "", depth: int = 0) -> None:
        self.stream, self.font, self.depth = TokenStream(tokens), font, depth
        self.atoms: list[Atom] = []
        # Where the last braced group began, while a script could still hang on it.
        self.group_start: int | None = None
        if depth > MAX_NESTING:
            raise too_deep(self.stream.last)

    def row(self) -> Row:
        while self.stream.peek():
            token = self.stream.take()
            if token.text in ("^", "_") or token.text in _PRIMES:
                self._script(token)
            elif token.text == "\\_" and self._is_escaped_subscript():
                self._script(token._replace(text="_"))
            elif token.text in _INFIX:
                above, below = tuple(self.atoms), self._inner(self._rest())
                span = Span(above[0].span.start if above else token.span.start, self.stream.last.end)
                stacked = Atom(_INFIX[token.text], "", span, (above, below))
                self.atoms = bracketed("()" if token.text == "\\choose" else "", stacked)
            elif token.text in symbols.FONT_SWITCHES:
                self.atoms += self._in_font(symbols.FONT_SWITCHES[token.text], self._rest())
            else:
                start, made = len(self.atoms), self._atoms(token)
                self.atoms += made
                if made or token.text == "{":
                    self.group_start = start if token.text == "{" else None
        return tuple(self.atoms)

    def _is_escaped_subscript(self) -> bool:
        """Site generators have their users write `\\hat{x}\\_i`. The one in `max\\_iter` is a part of the name."""
        if self.font or not self.atoms or not self.stream.peek():
            return False
        last = self.atoms[-1]
        is_in_name = last.kind in (AtomKind.LETTER, AtomKind.NUMBER) and last.text.isascii() and not last.has_scripts
        return self.stream.peek() == "{" or not (is_in_name or last.is_sign("_=+-"))

    def _rest(self) -> list[Token]:
        return [self.stream.take() for _ in iter(lambda: bool(self.stream), False)]

    def _inner(self, tokens: list[Token], font: str | None = None) -> Row:
        return type(self)(tokens, self.font if font is None else font, self.depth + 1).row()

    def _argument(self) -> Row:
        if self.stream.accept("{"):
            return self._inner(self.stream.until("}"))
        if self.depth > MAX_NESTING:
            raise too_deep(self.stream.last)
        self.depth += 1
        atoms = self._atoms(self.stream.take())
        self.depth -= 1
        return tuple(atoms)

    def _since(self, token: Token) -> Span:
        return token.span.join(self.stream.last)

    def _script(self, token: Token) -> None:
        is_prime = token.text in _PRIMES
        script = (Atom(AtomKind.SIGN, "′", token.span),) * _PRIMES[token.text] if is_prime else self._argument()
        field = "sub" if token.text == "_" else "sup"
        base = self._base(field, token)
        earlier = getattr(base, field) or ()
        if earlier and not is_prime and spelling(earlier).strip("′"):
            raise LatexError(f"a double `{token.text}` needs braces", token.span, malformed=True)
        if base.style == "brace":
            base.remark, base.style = script, ""
        else:
            setattr(base, field, script if field == "sub" else (*earlier, *script))
        base.span = base.span.join(self.stream.last)
        self.atoms.append(base)

    def _base(self, field: str, token: Token) -> Atom:
        """Take back what a script hangs on: a braced group if it is whole in itself, else the last atom."""
        start, self.group_start = self.group_start, None
        group = tuple(self.atoms[start:]) if start is not None else None
        if group is None and self.atoms and self.atoms[-1].kind not in (AtomKind.TAB, AtomKind.BREAK):
            while self.atoms[-1].kind is AtomKind.SPACE and len(self.atoms) > 1:
                self.atoms.pop()
            return self.atoms.pop()
        if not group:
            return Atom(AtomKind.GROUP, "", token.span, ((),))
        opened = sum(atom.is_sign("([{⟨") - atom.is_sign(")]}⟩") for atom in group)
        bars = sum(atom.is_sign("|‖") for atom in group)
        is_number = all(atom.kind is AtomKind.NUMBER for atom in group)
        if getattr(group[-1], field) is None and (len(group) == 1 or opened or bars % 2 or is_number):
            return self.atoms.pop()
        del self.atoms[start:]
        return Atom(AtomKind.GROUP, "", group[0].span.join(group[-1].span), (group,))

    def _atoms(self, token: Token) -> list[Atom]:
        text = token.text
        if text in _COMMANDS:
            return _COMMANDS[text](self, token)
        if text in symbols.COSMETIC:
            for _ in range(symbols.COSMETIC[text]):
                self.stream.accept("*")
                self.stream.argument()
            return []
        return [self._leaf(token)]

    def _leaf(self, token: Token) -> Atom:
        text = symbols.LETTERS.get(token.text) or symbols.LOOKALIKES.get(token.text, token.text)
        if text in symbols.SIGNS:
            return Atom(AtomKind.SIGN, symbols.SIGNS[text], token.span, style=symbols.SIDED_BARS.get(text, ""))
        if text in symbols.WORDS:
            return Atom(AtomKind.WORD, text[1:], token.span)
        if text in symbols.SPACES:
            return Atom(AtomKind.SPACE, " " * symbols.SPACES[text], token.span)
        if text[0] in "\\#":
            return Atom(AtomKind.UNKNOWN, text, token.span)
        if text in "0123456789":
            kind = AtomKind.LETTER if self.font in ("bold", "double") else AtomKind.NUMBER
            return Atom(kind, symbols.styled(text, self.font), token.span)
        if unicodedata.category(text) in ("Ll", "Lu"):
            return Atom(AtomKind.LETTER, symbols.styled(text, self.font), token.span, style=self.font)
        return Atom(AtomKind.TEXT if text.isalpha() else AtomKind.SIGN, text, token.span)

    def _braces(self, token: Token) -> list[Atom]:
        inner = self._inner(self.stream.until("}"))
        if len(inner) == 1:
            inner[0].span = self._since(token)
            inner[0].style = "tight" if inner[0].is_sign(",") else inner[0].style
        return list(inner)

    def _stray(self, token: Token) -> list[Atom]:
        raise LatexError(f"this `{token.text}` closes nothing", token.span, malformed=True)

    def _fraction(self, token: Token) -> list[Atom]:
        parts = (self._argument(), self._argument())
        return [Atom(AtomKind.FRACTION, "", self._since(token), parts)]

    def _binomial(self, token: Token) -> list[Atom]:
        parts = (self._argument(), self._argument())
        return bracketed("()", Atom(AtomKind.STACK, "", self._since(token), parts))

    def _general_fraction(self, token: Token) -> list[Atom]:
        brackets = spelling(self._argument()) + spelling(self._argument())
        thickness, _style = spelling(self._argument()), self._argument()
        kind = AtomKind.STACK if re.fullmatch(r"0*\.?0+[a-z]*", thickness) else AtomKind.FRACTION
        parts = (self._argument(), self._argument())
        return bracketed(brackets, Atom(kind, "", self._since(token), parts))

    def _root(self, token: Token) -> list[Atom]:
        degree = self.stream.optional()
        parts = (self._argument(), *([self._inner(degree)] if degree else []))
        return [Atom(AtomKind.ROOT, "", self._since(token), parts)]

    def _accent(self, token: Token) -> list[Atom]:
        under = self._argument()
        return [Atom(AtomKind.ACCENT, symbols.ACCENTS[token.text], self._since(token), (under,))]

    def _font(self, token: Token) -> list[Atom]:
        self.stream.accept("*")
        outer, self.font = self.font, symbols.FONTS[token.text]
        if outer == "bold" and self.font in ("upright", "italic"):
            self.font = outer
        atoms = _words(self._argument(), self.font)
        self.font = outer
        if token.text == "\\operatorname" and len(atoms) == 1 and atoms[0].kind is AtomKind.LETTER:
            atoms = [replace(atoms[0], kind=AtomKind.WORD)]
        return [replace(atoms[0], span=self._since(token))] if len(atoms) == 1 else atoms

    def _in_font(self, font: str, tokens: list[Token]) -> list[Atom]:
        return _words(self._inner(tokens, font), font)

    def _text(self, token: Token) -> list[Atom]:
        tokens, font = self.stream.argument(), symbols.TEXT_FONTS[token.text]
        if len(tokens) == 1 and (tokens[0].text.isalnum() or tokens[0].text == "\\%"):
            return [replace(atom, span=self._since(token)) for atom in self._in_font(font, tokens)]
        atoms: list[Atom] = []
        runs: list[list[Token]] = [[]]
        for inner in tokens:
            if inner.text in ("$", "\\(", "\\)"):
                runs.append([])
            else:
                runs[-1].append(inner)
        for number, run in enumerate(runs):
            if number % 2:
                atoms += self._inner(run, "")
            elif text := "".join(map(_as_text, run)):
                span = self._since(token) if len(runs) == 1 else run[0].span.join(run[-1].span)
                atoms.append(Atom(AtomKind.TEXT if text.strip() else AtomKind.SPACE, text, span))
        return atoms

    def _species(self, token: Token) -> list[Atom]:
        """A chemical formula is one name, whatever signs it has."""
        text = "".join(map(_as_text, self.stream.argument())).strip()
        return [Atom(AtomKind.WORD, text, self._since(token), style="chemical")] if text else []

    def _reference(self, token: Token) -> list[Atom]:
        label = "".join(map(_as_text, self.stream.argument()))
        return [Atom(AtomKind.TEXT, f" ({label}) ", self._since(token))]

    def _sized(self, token: Token) -> list[Atom]:
        self.stream.peek()
        delimiter = self.stream.take()
        atom = self._leaf(delimiter)
        text = {".": "", "<": "⟨", ">": "⟩", "∣": "|"}.get(atom.text, atom.text)
        return [replace(atom, text=text, span=self._since(token), style=symbols.SIZERS[token.text])]

    def _negation(self, token: Token) -> list[Atom]:
        sign = spelling(self._argument())
        return [Atom(AtomKind.SIGN, _NEGATED.get(sign, sign + "\u0338"), self._since(token))]

    def _remarked(self, token: Token) -> list[Atom]:
        remark, base = self._argument(), self._argument()
        if token.text == "\\underset" and base and (base[-1].kind is AtomKind.WORD or base[-1].is_sign("∑∏")):
            return [*base[:-1], replace(base[-1], sub=remark, span=self._since(token))]
        single = base[0] if len(base) == 1 else Atom(AtomKind.GROUP, "", token.span, (base,))
        return [replace(single, remark=remark, span=self._since(token))]

    def _brace(self, token: Token) -> list[Atom]:
        inner = self._argument()
        return [Atom(AtomKind.GROUP, "", self._since(token), (inner,), style="brace")]

    def _arrow(self, token: Token) -> list[Atom]:
        remark = (*self._inner(self.stream.optional() or []), *self._argument())
        return [Atom(AtomKind.SIGN, _ARROWS[token.text], self._since(token), remark=remark)]

    def _wide_space(self, token: Token) -> list[Atom]:
        self.stream.accept("*")
        self.stream.argument()
        return [Atom(AtomKind.SPACE, " " * 18, self._since(token))]

    def _kern(self, token: Token) -> list[Atom]:
        """Read a kern, whose length needs no braces, as in `\\kern-6pt`."""
        if self.stream.peek() == "{":
            self.stream.argument()
        else:
            while self.stream.peek() in tuple("+-.0123456789"):
                self.stream.take()
            for _ in "pt":
                self.stream.argument()
        return [Atom(AtomKind.SPACE, " ", self._since(token))]

    def _break(self, token: Token) -> list[Atom]:
        if (skip := self.stream.optional()) is not None:
            length = "".join(part.text for part in skip)
            if not re.fullmatch(r"\s*-?[\d.]+\s*[a-z]{2}\s*", length):
                opening = skip[0].span.start - 1 if skip else self.stream.last.start - 1
                self.stream.push([Token("[", Span(opening, opening + 1)), *skip, Token("]", self.stream.last)])
        return [Atom(AtomKind.BREAK, "", token.span)]

    def _substack(self, token: Token) -> list[Atom]:
        rows = split(self._argument(), AtomKind.BREAK)
        return [Atom(AtomKind.TABLE, "", self._since(token), tuple(rows))]

    def _environment(self, token: Token) -> list[Atom]:
        name = self.stream.argument_text().rstrip("*")
        if name not in symbols.LINE_ENVIRONMENTS and name not in symbols.TABLES:
            raise LatexError(f"unknown environment `{name}`", self._since(token), malformed=True)
        for _ in range(symbols.LINE_ENVIRONMENTS.get(name, name.endswith("array"))):
            self.stream.argument()
        inner = self._inner(self._body(name, token))
        after_brace = bool(self.atoms) and self.atoms[-1].is_sign("{")
        if name in symbols.LINE_ENVIRONMENTS and not after_brace:
            return list(inner)
        rows = tuple(row for row in split(inner, AtomKind.BREAK) if solid(row))
        return bracketed(symbols.TABLES.get(name, ""), Atom(AtomKind.TABLE, "", self._since(token), rows))

    def _body(self, name: str, token: Token) -> list[Token]:
        """What an environment holds, up to its `\\end`."""
        body, depth = [], 1
        while depth:
            if not self.stream:
                raise LatexError(f"`\\end{{{name}}}` is missing", token.span, malformed=True)
            body.append(self.stream.take())
            depth += (body[-1].text == "\\begin") - (body[-1].text == "\\end")
        if self.stream.argument_text().rstrip("*") != name:
            raise LatexError(f"`\\end{{{name}}}` is missing", token.span, malformed=True)
        return body[:-1]


def bracketed(brackets: str, atom: Atom) -> list[Atom]:
    if not brackets:
        return [atom]
    opening = Atom(AtomKind.SIGN, brackets[0], atom.span, style="open")
    return [opening, atom, Atom(AtomKind.SIGN, brackets[1:], atom.span, style="close")]


def _words(row: Row, font: str) -> list[Atom]:
    """Join the letters of an upright or italic name."""
    atoms: list[Atom] = []
    for atom in row:
        last = atoms[-1] if atoms else None
        joins = font in ("upright", "italic") and atom.kind is AtomKind.LETTER
        if joins and last and last.kind in (AtomKind.LETTER, AtomKind.WORD) and not last.has_scripts:
            atoms[-1] = replace(atom, kind=AtomKind.WORD, text=last.text + atom.text, span=last.span.join(atom.span))
        else:
            atoms.append(atom)
    return atoms


def _as_text(token: Token) -> str:
    if token.text in symbols.SPACES:
        return " "
    if token.text in ("{", "}") or token.text in symbols.TEXT_FONTS:
        return ""
    return symbols.SIGNS.get(token.text) or symbols.LETTERS.get(token.text, token.text)


_ARROWS = symbols.table("→:xrightarrow ←:xleftarrow ⇒:xRightarrow ↔:xleftrightarrow =:xlongequal")
_COMMANDS: dict[str, Callable[[Layout, Token], list[Atom]]] = {
    "{": Layout._braces,
    "}": Layout._stray,
    "&": lambda _, token: [Atom(AtomKind.TAB, "", token.span)],
    "\\end": Layout._stray,
    "\\begin": Layout._environment,
    "\\genfrac": Layout._general_fraction,
    "\\sqrt": Layout._root,
    "\\not": Layout._negation,
    "\\hspace": Layout._wide_space,
    **dict.fromkeys(symbols.commands("substack displaylines"), Layout._substack),
    **dict.fromkeys(symbols.commands("kern mkern hskip mskip"), Layout._kern),
    "\\ce": Layout._species,
    **dict.fromkeys(symbols.commands("\\ cr newline"), Layout._break),
    **dict.fromkeys(symbols.commands("frac dfrac tfrac cfrac nicefrac sfrac"), Layout._fraction),
    **dict.fromkeys(symbols.commands("binom dbinom tbinom"), Layout._binomial),
    **dict.fromkeys(symbols.commands("overset underset stackrel"), Layout._remarked),
    **dict.fromkeys(symbols.commands("underbrace overbrace"), Layout._brace),
    **dict.fromkeys(symbols.commands("eqref ref"), Layout._reference),
    **dict.fromkeys(_ARROWS, Layout._arrow),
    **dict.fromkeys(symbols.ACCENTS, Layout._accent),
    **dict.fromkeys(symbols.FONTS, Layout._font),
    **dict.fromkeys(symbols.TEXT_FONTS, Layout._text),
    **dict.fromkeys(symbols.SIZERS, Layout._sized),
}
# The commands that are read as they stand, though a macro may stand in for them elsewhere.
PRIMITIVES = frozenset(_COMMANDS).union(symbols.COSMETIC, symbols.SIGNS, symbols.RARE_SIGNS, symbols.WORDS)
_MACROS = {name: defined for name, defined in lacking_from(PRIMITIVES).items() if name not in SHOWN_ONLY}
