"""LaTeX as authors write it, to LaTeX that Anki's MathJax typesets."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from studycli.anki import cloze
from studycli.anki.macros import BRACED, COMMON, UNSAFE, with_delimiters_defined
from studycli.latex.tokens import LatexError, Macro, expand, tokenise

_COMMAND = re.compile(r"\\[a-zA-Z]+|\\.?|%", re.DOTALL)
_REWRITTEN = ("%", "\\", "\\newcommand", "\\renewcommand", "\\providecommand", "\\def", "\\DeclareMathOperator")
_SIZED = re.compile(r"(\\[a-zA-Z]+)(?:\*|\[\\[bB]igg?\])(?=\s*\{)")
_UNSAFE = re.compile(rf"\\(?={UNSAFE})")
# Both take CSS in brackets.
_STYLED = re.compile(r"(\\(?:bbox|unicode))\s*\[[^\]]*[:;(][^\]]*\]")
_NO_ENVIRONMENT = re.compile(r"\\(?:begin|end)\{(?:displaymath|math)\}")
_OUTERMOST = re.compile(r"\\tag|\\begin\{(?:equation|align|alignat|flalign|gather|multline|eqnarray)\*?\}")
_TEXT = re.compile(r"\\(?:text[a-z]*|mbox)\{[^{}]*\}")
# Within `\text`, MathJax shows a percent sign as it stands.
_PERCENT_IN_TEXT = "\x01"
_SPELLINGS = {"%": "\\%", "\\": "\\ ", _PERCENT_IN_TEXT: "%"}


class MathJax:
    def __init__(self, own_macros: Mapping[str, Macro]) -> None:
        self._macros = {**BRACED, **COMMON, **own_macros}
        self._rewritten = {*COMMON, *own_macros, *_REWRITTEN}

    def convert(self, latex: str, is_display: bool) -> str:
        """What it cannot read it leaves for MathJax to report. Cloze marks pass through."""
        if "math}" in latex:
            latex = _NO_ENVIRONMENT.sub("", latex)
        if "\\DeclarePaired" in latex:
            latex = with_delimiters_defined(latex)
        if has_cloze := cloze.END in latex:
            latex = cloze.placed(latex)
        if has_cloze or not self._rewritten.isdisjoint(_COMMAND.findall(latex)):
            latex = self._expanded(latex)
        if "&" in latex or "\\\\" in latex:
            latex = _in_rows(latex, is_display)
        if "[" in latex:
            latex = _STYLED.sub(r"\1", latex)
        return "\\backslash ".join(_UNSAFE.split(latex)).strip("\n")

    def _unsized(self, call: re.Match[str]) -> str:
        """`\\ceil*{x}` and `\\ceil[\\big]{x}` choose a size, which `\\left` does by itself."""
        called = self._macros.get(call[1])
        is_paired = called and called.arity == 1 and called.default is None and called.body[:1] == ("\\left",)
        return call[1] if is_paired else call[0]

    def _expanded(self, latex: str) -> str:
        latex = _SIZED.sub(self._unsized, latex)
        try:
            tokens = tokenise(_TEXT.sub(lambda text: text[0].replace("%", _PERCENT_IN_TEXT), latex))
        except LatexError:
            return cloze.MARK.sub(r" \g<0> ", latex)
        if any(token.text in self._rewritten for token in tokens):
            with suppress(LatexError):
                expanded = _joined(token.text for token in expand(tokens, dict(self._macros)))
                # A macro at the end of a deletion may have taken a piece of the mark for its argument.
                if not cloze.has_broken_mark(expanded):
                    return expanded
        return _joined(token.text for token in tokens)


def _in_rows(latex: str, is_display: bool) -> str:
    """Outside an environment, MathJax refuses `&` and ignores a line break."""
    separators = "" if _OUTERMOST.search(latex) else cloze.outer_separators(latex)
    if "&" not in separators and not (is_display and "\\\\" in separators):
        return latex
    name = "aligned" if "&" in separators else "gathered"
    return f"\\begin{{{name}}}{'{}' * latex.startswith('[')}{latex}\\end{{{name}}}"


def _joined(tokens: Iterable[str]) -> str:
    parts, ends_in_command = [], False
    for token in tokens:
        # So no name can run on into what follows, even once Anki has taken a mark out.
        if ends_in_command and (token[0].isalpha() or token in cloze.SIGNS):
            parts.append(" ")
        ends_in_command = token == "\\\\" or (token[0] == "\\" and token[1:2].isalpha())
        parts.append(token.rstrip() if ends_in_command else _SPELLINGS.get(token, token))
    return "".join(parts).lstrip()
