"""The text around TeX's formulas, as Markdown for a card or with its markup blanked for the checker."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

from studycli.notes.directives import Marker
from studycli.notes.formats.escaping import delimited, escaped
from studycli.notes.formats.tex.scanning import TexScan
from studycli.notes.obsidian import Replacement
from studycli.notes.regions import RegionKind, Scan
from studycli.source import Span

T = TypeVar("T")


def _rows(table: dict[str, T]) -> dict[str, T]:
    return {name: value for names, value in table.items() for name in names.split()}


_TOKEN = re.compile(
    r"""\\(?P<edge>begin|end)\s*\{(?P<environment>[\w-]+)\*?\}
      | \\(?P<accent>["'`^~])\{?(?P<letter>[a-zA-Z])(?:(?<=\{.)\})?
      | \\(?P<command>[a-zA-Z@]+)\*? | \\\\(?:\[[^\[\]]{0,20}\])? | \\. | [{}\]~&] | `` | '' | ---?""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = {
    "]": "]",
    "{": "",
    "}": "",
    "~": " ",
    "&": "|",
    "``": "“",
    "''": "”",
    "--": "–",
    "---": "—",
    "\\-": "",
    "\\/": "",
}
_ACCENTS = dict(zip("\"'`^~", "\u0308\u0301\u0300\u0302\u0303", strict=True))
_HEADINGS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_EMPHASIS = _rows({"textbf": "**", "emph textit textsl": "*"})
_WORDS = _rows({"par newpage": "\n\n", "newline": "\n", "ldots dots": "…", "ss": "ß", "copyright": "©"})
_WORDS |= {"LaTeX": "LaTeX", "TeX": "TeX", "quad": " ", "qquad": " "}
# How many of the groups after a command or an environment's start are not text.
_SETTINGS = _rows(
    {
        "vspace hspace label ref eqref cref cite index color textcolor colorbox href input include scalebox": 1,
        "pagestyle thispagestyle cardfrontfoot cardfrontstyle cardbackstyle stretch bibliography phantom": 1,
        "tabular longtable minipage multicols array subfigure": 1,
        "setlength addtolength setcounter rule fontsize multicolumn multirow resizebox tabularx wrapfigure": 2,
        "definecolor": 3,
    }
)
_THEOREM = re.compile(r"theorem|thm|def|lemma|cor|prop|axiom|law|rule|fact|formula|example|exercise|remark|note|satz")
_THEOREM_LEVEL = 6


class TexText:
    def __init__(self, scanned: TexScan) -> None:
        self.scanned = scanned
        # Those of its headings, and of the theorems that have a name.
        self._titles: list[tuple[int, Span]] = []
        # What closes an argument, by its place.
        self._endings: dict[int, str] = {}
        self._edits = list(self._replacements())

    def _replacements(self) -> Iterator[Replacement]:
        position, masked, open_titles = 0, self.scanned.scan.masked, list[bool]()
        while token := _TOKEN.search(masked, position):
            text, position = self._endings.pop(token.start(), None), token.end()
            if token["environment"]:
                text, position = self._environment(token, open_titles)
            elif token["command"]:
                text, position = self._command(token)
            elif token["accent"]:
                text = unicodedata.normalize("NFC", token["letter"] + _ACCENTS[token["accent"]])
            elif text is None:
                is_break = token[0].startswith("\\\\")
                text = (
                    "\n"
                    if is_break
                    else _SIGNS.get(token[0], " " if token[0][-1] in ",;:! \n" else escaped(token[0][-1]))
                )
            yield Replacement(Span(token.start(), position), text)

    def _command(self, token: re.Match[str]) -> tuple[str, int]:
        name, arguments = token["command"], self.scanned.arguments
        if name in _SETTINGS:
            return "", arguments(token.end(), 1, _SETTINGS[name])[2]
        if name == "item":
            (label,), _, _ = arguments(token.end(), 1, 0)
            return "\n- ", token.end() if not label else self._opened(label, "")
        _, (group,), end = arguments(token.end(), name in _HEADINGS or name == "includegraphics", 1)
        if group and name == "includegraphics":
            return f"![](<{group.of(self.scanned.text).strip()}>)", end
        if group and name in _HEADINGS:
            return self._heading(token.start(), _HEADINGS[name], group)
        if group and name in _EMPHASIS and group.of(self.scanned.text) == group.of(self.scanned.text).strip() != "":
            return _EMPHASIS[name], self._opened(group, _EMPHASIS[name])
        return _WORDS.get(name, ""), token.end()

    def _opened(self, inside: Span, ending: str) -> int:
        self._endings[inside.end] = ending
        return inside.start

    def _heading(self, start: int, level: int, title: Span) -> tuple[str, int]:
        self._titles.append((start + 1, title))
        return f"\n{'#' * level} ", self._opened(title, "\n")

    def _environment(self, token: re.Match[str], open_titles: list[bool]) -> tuple[str, int]:
        """A theorem's name is a heading, which ends with it."""
        name, end = token["environment"], token.end()
        if token["edge"] == "end":
            has_title = bool(open_titles) and open_titles.pop()
            return self._heading(token.start(), _THEOREM_LEVEL, Span(end, end)) if has_title else ("\n\n", end)
        (option,), (group,), _ = self.scanned.arguments(end, 1, 1)
        title = (option or (group if group and group.start == end + 1 else None)) if _THEOREM.search(name) else None
        open_titles.append(bool(title))
        if title:
            return self._heading(token.start(), _THEOREM_LEVEL, title)
        if name == "flashcard" and group:
            return "\n\n", self._opened(group, "\n")
        return "\n\n", self.scanned.arguments(end, 1, _SETTINGS.get(name, 0))[2]

    @property
    def sections(self) -> list[Marker]:
        return [Marker(start, self.markdown(title)) for start, title in self._titles]

    @cached_property
    def blanked(self) -> Scan:
        """It keeps every offset. What does not fit in the place of its command is left out."""
        scan, parts, position = self.scanned.scan, [], 0
        for (start, end), text in self._edits:
            shown = text if len(text) <= end - start and not text.startswith(("*", "!")) else ""
            parts += [scan.text[position:start], shown.ljust(end - start)]
            position = end
        gone = {region for edit in self._edits for region in scan.within(edit.span)}
        return Scan("".join([*parts, scan.text[position:]]), tuple(each for each in scan.regions if each not in gone))

    def markdown(self, span: Span) -> str:
        scan, first = self.scanned.scan, bisect_left(self._edits, (Span(span.start, 0),))
        edits = self._edits[first : bisect_left(self._edits, (Span(span.end, 0),))]
        for region in scan.within(span):
            shown = delimited(region.inner.of(scan.text), region.kind is RegionKind.DISPLAY) if region.is_maths else ""
            edits.append(Replacement(region.span, shown))
        for place, code in (each for each in self.scanned.listings if span.holds(each[0].start)):
            ticks = "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
            edits.append(
                Replacement(place, "\n".join(f"{ticks} {line} {ticks}" for line in code.split("\n") if line.strip()))
            )
        parts, position = [], span.start
        for (start, end), text in (*sorted(edits), (Span(span.end, span.end), "")):
            if start >= position:
                paragraphs = re.split(r"\n\s*\n", scan.text[position:start])
                parts += ["\n\n".join(escaped(re.sub(r"\s+", " ", each)) for each in paragraphs), text]
                position = end
        lines = (" ".join(line.split()) for line in "".join(parts).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def as_markdown(tex: str) -> str:
    return TexText(TexScan(tex)).markdown(Span(0, len(tex)))
