"""Find the comments, definitions and formulas of a TeX file."""

import re
from collections.abc import Iterator
from functools import cached_property

from studycli.notes.comments import KEYWORDS
from studycli.notes.regions import Region, RegionKind, Scan, filled
from studycli.notes.scan import ENVIRONMENTS, plain_spaces
from studycli.source import Span

_UNREAD = r"verbatim\*?|Verbatim|lstlisting|minted|comment|tikzpicture|tikzcd|circuitikz|filecontents\*?"
_IGNORED = re.compile(
    rf"""\\begin\{{(?P<name>{_UNREAD})\}}(?P<listing>(?s:.*?))(?:\\end\{{(?P=name)\}}|\Z)
      | \\(?:verb\*?|lstinline)(?P<mark>[^\w\s\[{{])(?P<code>.{{0,500}}?)(?P=mark)
      | \\iffalse\b(?s:\\if(?!f\b|thenelse)[a-z]+\b(?:(?!\\fi\b).){{0,2000}}+\\fi\b|.)*?(?:\\(?:fi|else)\b|\Z)
      | (?P<kept>\\(?:url|href)\{{[^{{}}\n]*\}} | \\let\s*\\\w+\s*=?\s*\\iffalse | \\.)
      | %%(?P<instruction>[ ]*(?:{"|".join(KEYWORDS)})\b[^%\n]*)%% | %.*\n?""",
    re.VERBOSE,
)
_LISTINGS = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted")
# Environments around one formula that the formula's own layout does not know, with the groups that follow their start.
_WRAPPERS = {"math": 0, "dmath": 0, "IEEEeqnarray": 1, "empheq": 1}
# Commands that are maths even in text, with their groups.
_INLINE = {"ensuremath": 1, "SI": 2, "qty": 2, "si": 1, "num": 1}
_EDGE = rf"(?:\\(?:begin|end)\{{(?:{ENVIRONMENTS})\}}|\\[\[\]])"
_SHORTHAND = re.compile(rf"\\(?:(?:re)?newcommand\*?|def)\s*\{{?(\\[a-zA-Z]+)\}}?\s*\{{\s*({_EDGE})\s*\}}")
_OWN_ENVIRONMENT = re.compile(rf"\\newenvironment\*?\s*\{{(\w+)\}}\s*\{{\s*{_EDGE}")
_BODY = re.compile(r"\\(begin|end)\s*\{document\}")
# How many groups follow each command that defines another.
_DEFINERS = dict.fromkeys(("newcommand", "renewcommand", "providecommand", "DeclareMathOperator"), 2)
_DEFINERS |= {"newenvironment": 3, "renewenvironment": 3, "def": 2, "gdef": 2}
_OPENER = re.compile(
    rf"""\$\$? | \\[(\[] | \\begin\{{(?P<name>{ENVIRONMENTS})\}}
      | \\(?P<definer>{"|".join(_DEFINERS)})(?![a-zA-Z])\*?(?P<bare>\s*\\[a-zA-Z@]+(?:\#\d)*)?
      | \\begin\{{(?P<environment>\w+)\*?\}} | (?P<other>\\[a-zA-Z]+|\\.)""",
    re.VERBOSE,
)
_CLOSERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
# No formula has a blank line in it. A `\text` may have formulas of its own.
_WITHIN = re.compile(r"\\(?:text\w*|mbox|tag)\{[^{}]*\}|\\(?:begin|end)\{[\w*]+\}|\\[a-zA-Z]+|\\.|\$\$?|\n[ \t]*\n")
_BRACE, _OPTION = (
    re.compile(r"\\.|[{}]"),
    re.compile(r"\s*\[((?:[^\[\]{}]|\{[^{}]*\}|\{(?:[^{}]|\{[^{}]*\})*\}){0,300})\]"),
)
_SPACE = re.compile(r"\s*")


class TexScan:
    """`text` is the file with its comments and listings blanked. It keeps every offset."""

    def __init__(self, written: str) -> None:
        self._instructions: list[Region] = []
        # Its code, each piece with the place that it was blanked from.
        self.listings: list[tuple[Span, str]] = []
        # The definitions of other files, which may give shorthands for a formula's start and end.
        self.preamble = ""
        self.text = _IGNORED.sub(self._blank, plain_spaces(written))
        edges = {found[1]: found for found in reversed(list(_BODY.finditer(self.text)))}
        start = edges["begin"].end() if "begin" in edges else 0
        self.body = Span(start, max(start, edges["end"].start()) if "end" in edges else len(written))

    def _blank(self, found: re.Match[str]) -> str:
        if found["instruction"]:
            self._instructions.append(Region(RegionKind.COMMENT, Span(*found.span()), Span(*found.span("instruction"))))
            return found[0]
        if found["mark"] or found["name"] in _LISTINGS:
            self.listings.append((Span(*found.span()), found["code"] or found["listing"] or ""))
        return found["kept"] or " " * len(found[0])

    @cached_property
    def closers(self) -> dict[int, int]:
        """The place of each closing brace, by that of its opening one."""
        opened, closers = list[int](), {}
        for brace in _BRACE.finditer(self.text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                closers[opened.pop()] = brace.start()
        return closers

    def arguments(self, start: int, options: int, groups: int) -> tuple[list[Span | None], list[Span | None], int]:
        """What is inside the square brackets and the braces that follow a command, and where the last ends."""
        optional, required = list[Span | None](), list[Span | None]()
        for _ in range(options):
            found = _OPTION.match(self.text, start)
            optional.append(found and Span(*found.span(1)))
            start = found.end() if found else start
        for _ in range(groups):
            opening = (space := _SPACE.match(self.text, start)) and space.end()
            closing = self.closers.get(opening or 0)
            required.append(Span(opening + 1, closing) if opening and closing else None)
            start = closing + 1 if closing else start
        return optional, required, start

    @cached_property
    def scan(self) -> Scan:
        """Of the body alone, and without the definitions in that."""
        found, unread = self._found, self.definitions
        text = filled(self.text, [*unread, Span(self.body.end, len(self.text))], " ")
        return Scan(text, tuple(each for each in found if isinstance(each, Region)))

    @cached_property
    def _found(self) -> list[Region | Span]:
        return list(self._regions())

    @property
    def definitions(self) -> list[Span]:
        """All that stands before the body, and each definition in it."""
        return [Span(0, self.body.start), *(each for each in self._found if isinstance(each, Span))]

    def _regions(self) -> Iterator[Region | Span]:
        """A span is a definition."""
        position, instructions = self.body.start, self._instructions[::-1]
        defined = self.preamble + self.text
        edges, wrappers = (
            dict(_SHORTHAND.findall(defined)),
            dict.fromkeys(_OWN_ENVIRONMENT.findall(defined), 0) | _WRAPPERS,
        )
        while True:
            opener = _OPENER.search(self.text, position, self.body.end)
            if instructions and instructions[-1].span.start < (opener.start() if opener else self.body.end):
                if (instruction := instructions.pop()).span.start >= position:
                    position = instruction.span.end
                    yield instruction
            elif not opener:
                return
            elif opener["definer"]:
                position = self._end_of_definition(opener)
                yield Span(opener.start(), position)
            elif (groups := self.arguments(opener.end(), 0, _INLINE.get(opener[0][1:], 0)))[1] and all(groups[1]):
                yield Region(RegionKind.INLINE, whole := Span(opener.start(), groups[2]), whole)
                position = whole.end
            elif (opener["environment"] and opener["environment"] not in wrappers) or (
                opener["other"] and not edges.get(opener[0], "").startswith(("\\begin", "\\["))
            ):
                position = opener.end()
            else:
                yield (formula := self._formula(opener, edges, wrappers.get(opener["environment"], 0)))
                position = formula.span.end

    def _end_of_definition(self, definer: re.Match[str]) -> int:
        named = definer.end() if definer["bare"] else self.arguments(definer.end(), 0, 1)[2]
        return self.arguments(named, 2, _DEFINERS[definer["definer"]] - 1)[2]

    def _formula(self, opener: re.Match[str], edges: dict[str, str], groups: int) -> Region:
        """`edges` has what each shorthand stands for."""
        meant = edges.get(opener[0], opener[0])
        wanted = _CLOSERS.get(meant) or meant.replace("begin", "end", 1)
        kind = RegionKind.INLINE if meant in ("$", "\\(", "\\begin{math}") else RegionKind.DISPLAY
        start = self.arguments(opener.end(), groups, groups)[2]
        for mark in _WITHIN.finditer(self.text, start, self.body.end):
            if edges.get(mark[0], mark[0]).startswith(wanted):
                whole = Span(opener.start(), mark.end() if mark[0] in edges else mark.start() + len(wanted))
                return Region(kind, whole, whole if opener["name"] and mark[0] == wanted else Span(start, mark.start()))
            if mark[0] == opener[0] or mark[0][0] == "\n":
                break
        return Region(RegionKind.UNCLOSED, Span(*opener.span()), Span(opener.end(), opener.end()))
