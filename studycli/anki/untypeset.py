"""Warnings of the commands that Anki will not typeset, or not as the author defined them."""

import re
from collections.abc import Mapping

from studycli.anki.mathjax import MathJax
from studycli.anki.undefined import NAME
from studycli.deck import Note
from studycli.latex.expansion import Macro
from studycli.notes.document import Document
from studycli.source import Problem, Span

_UNSUPPORTED = re.compile(
    r"\\(?:let|[ex]def|(?:New|Renew|Declare)DocumentCommand)\s*\{?(\\[a-zA-Z]+)"
    r"|\\(?:re)?newenvironment\s*(\{[a-zA-Z]+\*?\})"
)


class Untypeset:
    """Reports each command of a file once, where a note first uses it."""

    def __init__(self, document: Document, macros: Mapping[str, Macro], mathjax: MathJax) -> None:
        self._document, self._mathjax = document, mathjax
        self._unapplied = _unapplied(document.macros, macros)
        self._reported: set[str] = set()

    def warnings(self, note: Note) -> list[Problem]:
        """The warnings for the note that `mathjax` has just converted."""
        undefined = [name for name in self._mathjax.undefined if name not in self._reported]
        self._mathjax.undefined.clear()
        if not (undefined or self._unapplied):
            return []
        scan, places = self._document.scan, dict[str, int]()
        for formula in (region.inner for region in scan.within(note.span) if region.is_maths):
            written = self._names_in(formula)
            left = self._mathjax.undefined_in(formula.of(scan.text)) if undefined else []
            for name in (*(name for name in written if name in self._unapplied), *left):
                # One that is not written here comes from a macro.
                places.setdefault(name, written.get(name, formula.start))
        for name in undefined:
            # It is in a hint, or else in the heading above.
            offset = scan.text.rfind(name, 0, note.span.end)
            places.setdefault(name, note.span.start if offset < 0 else offset)
        new = sorted(places.keys() - self._reported, key=lambda name: (places[name], name))
        self._reported.update(new)
        return [self._document.source.problem(places[name], self._message(name)) for name in new]

    def _names_in(self, formula: Span) -> dict[str, int]:
        """Each name, with the offset where it first stands."""
        found = list(NAME.finditer(self._document.scan.text, *formula))
        return {name[0]: name.start() for name in reversed(found)}

    def _message(self, name: str) -> str:
        if name in self._unapplied:
            return f"your definition of `{name}` is not applied in Anki; use a plain `\\newcommand`"
        advice = "; define it with `\\newcommand`" if name[1:].isalpha() else ""
        return f"Anki will not typeset `{name[:200]}`{advice}"


def _unapplied(latex: str, macros: Mapping[str, Macro]) -> set[str]:
    """The commands and `\\begin{name}`s that a text defines in a way that is not expanded, or by themselves."""
    names = {command or f"\\begin{name}" for command, name in _UNSUPPORTED.findall(latex)}
    return names - macros.keys() | {name for name, defined in macros.items() if name in defined.body}
