"""Find the code, comments and maths in Markdown, so that nothing in them is taken for card syntax."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from studycli.source import Span


class Kind(StrEnum):
    """What a region holds. The value is the private-use character that masks it."""

    CODE = "\ue000"
    COMMENT = "\ue001"
    INLINE = "\ue002"
    DISPLAY = "\ue003"
    UNCLOSED = "\ue004"


@dataclass(frozen=True)
class Region:
    kind: Kind
    span: Span
    inner: Span

    @property
    def is_maths(self) -> bool:
        return self.kind in (Kind.INLINE, Kind.DISPLAY)


@dataclass(frozen=True)
class Scan:
    """`text` keeps the file's offsets, with quote marks and unusual spaces turned into plain spaces."""

    text: str
    regions: tuple[Region, ...]

    @cached_property
    def masked(self) -> str:
        """The text with every character of a region, line breaks too, replaced by its kind's mask."""
        return self.replace(lambda region: region.kind * (region.span.end - region.span.start))

    @property
    def without_code(self) -> str:
        return self.replace(lambda region: "" if region.kind is Kind.CODE else region.span.of(self.text))

    def within(self, span: Span) -> tuple[Region, ...]:
        """The regions that start in a span."""
        return self.regions[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]

    @cached_property
    def _starts(self) -> list[int]:
        return [region.span.start for region in self.regions]

    def hiding(self, spans: Iterable[Span]) -> "Scan":
        """With more comments, at spans that lie outside every region."""
        added = [Region(Kind.COMMENT, span, span) for span in spans if span.end]
        return Scan(self.text, tuple(sorted([*self.regions, *added], key=lambda each: each.span))) if added else self

    def blanking(self, spans: Iterable[Span]) -> "Scan":
        """With spaces in place of the spans, and without the regions in them."""
        if not (spans := sorted(spans)):
            return self
        gone = {region.span for span in spans for region in self.within(span) if region.span.end <= span.end}
        return Scan(_filled(self.text, spans, " "), tuple(each for each in self.regions if each.span not in gone))

    def replace(self, substitute: Callable[[Region], str], text: str | None = None) -> str:
        """Rewrite each region, in the scanned text or in another text with the same offsets."""
        text = self.text if text is None else text
        parts, position = [], 0
        for region in self.regions:
            parts += [text[position : region.span.start], substitute(region)]
            position = region.span.end
        return "".join([*parts, text[position:]])


_ODD_SPACES = re.compile("[\u00a0\u2000-\u200b\u202f\u205f\u3000\ufeff]")
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)
_ENVIRONMENTS = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)\*?"
# Finding one of these first is several times faster than searching for a whole opener.
_OPENER_START = re.compile(r"[`~<%$\\]")
_OPENER = re.compile(
    rf"""(?P<fence>(?P<marks>`{{3,}}(?=[^`\n]*$)|~{{3,}})(?P<language>.*))
      | (?P<ticks>`+)
      | (?P<comment><!--|%%)
      | (?P<environment>\\begin\{{(?P<name>{_ENVIRONMENTS})\}})
      | (?P<display>\$\$|\\\[)
      | (?P<bracket>\\\()
      | (?P<doubled>\\\\[(\[])
      | (?P<dollar>\$)
      | \\.""",
    re.MULTILINE | re.VERBOSE,
)
_CLOSERS = {"<!--": "-->", "%%": "%%", "$$": "$$", "\\[": "\\]", "\\(": "\\)"}
_TICKS = re.compile("(?P<ticks>`+)")
# A list's bullet, or the name of a card's field.
_BEFORE_FENCE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +|\w[\w ]{0,30}: *)?")
# A line that starts a card or its answer. A stray `$` or backtick does not pair with one beyond it.
_CARD_EDGE = r"(?:[QAC]: |Back:|END[ \t]*\n|\?\??[ \t]*\n)"
_BLOCK_END = re.compile(r"\nEND[ \t]*\n")
_NEXT_CARD = re.compile(rf"{_BLOCK_END.pattern}|\n[QC]: ")
_SETTING = re.compile(r"\s*(?:given|expect|waive)\b", re.IGNORECASE)
_CALLOUT = re.compile(r">[ \t]*\[![\w-]+[\]|]")
_MONEY = re.compile(r"[\d.,]*\d(?:[.;!?)](?!\S)|\}\}|==|::| [<>=] $|,? [^\W\d_]{2})")
_LETTER_AND_OPERATOR = re.compile(r"\d*[a-zA-Z](?: ?\+ ?| - |\()\w")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_MATHS_SIGN = re.compile(r"[\\^_=<>{}]")
# An inline formula may wrap, but not across a blank line or into a list item or heading.
_INLINE_BODY = re.compile(
    r"(?:\\(?:text\w*|mbox|tag)\{[^{}\n]*\}|\\.|[^$\\\n]"
    rf"|\n(?!{_CARD_EDGE}|[ \t]*(?:\n|[•#]|[-*] [A-Za-z]{{3}})))++\$"
)
_PROSE_LINE = re.compile(r"^\s*(?:#|[QC]: \w|START\b|[^\W\d_]{2,}[ ,]+[^\W\d_]{2,} |[^\\^_=]*\$)", re.MULTILINE)


def plain_spaces(text: str) -> str:
    return _ODD_SPACES.sub(" ", text)


def scan(text: str, start: int = 0, literals: Iterable[Span] = ()) -> Scan:
    """Nothing in `literals` opens or closes a region."""
    quoted = plain_spaces(text)
    text = _QUOTE_MARKS.sub(_blank_quote_marks, quoted)
    return Scan(text, tuple(_regions(_filled(text, sorted(literals), "x"), start, _Quotes(quoted))))


def _filled(text: str, spans: Iterable[Span], filler: str) -> str:
    parts, position = [], 0
    for start, end in spans:
        if end > (start := max(start, position)):
            parts += [text[position:start], filler * (end - start)]
            position = end
    return "".join([*parts, text[position:]])


def _blank_quote_marks(marks: re.Match[str]) -> str:
    # Inside a displayed formula, a mark beyond those of its opening line means "greater than".
    before = marks.string[max(0, marks.start() - 2000) : marks.start()].rpartition("\n\n")[2]
    if before.rpartition("[!")[2].count("$$") % 2 and not marks.string.startswith("[!", marks.end()):
        opening = _QUOTE_MARKS.match(before.rpartition("$$")[0].rpartition("\n")[2])
        return marks[0].replace(">", " ", opening[0].count(">") if opening else 0)
    return " " * len(marks[0])


class _Quotes:
    """Where quotes and callouts end, so that a delimiter left open on one card cannot swallow the next."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._callouts = [*(callout.start() for callout in _CALLOUT.finditer(text)), len(text)]
        self._quote_end = 0

    def limit(self, opener: re.Match[str]) -> int:
        text, start = self._text, opener.start()
        is_quoted = _QUOTE_MARKS.match(text, text.rfind("\n", 0, start) + 1)
        if is_quoted and start >= self._quote_end:
            self._quote_end = _paragraph_end(text, start, len(text))
        end = self._quote_end if is_quoted else len(text)
        if opener.lastgroup == "comment" and is_quoted and _SETTING.match(text, opener.end()):
            end = len(text)  # Its blank lines may lack their quote marks.
        if opener.lastgroup == "fence" or (opener.lastgroup == "comment" and not is_quoted):
            return end  # These may hold whole callouts.
        return min(end, self._callouts[bisect_right(self._callouts, start)])


def _regions(text: str, position: int, quotes: _Quotes) -> Iterator[Region]:
    while start := _OPENER_START.search(text, position):
        opener = _OPENER.match(text, start.start())
        if opener and opener.lastgroup == "fence" and not _starts_line(text, opener.start()):
            opener = _TICKS.match(text, opener.start())
        if not opener:
            position = start.end()
            continue
        region = _READERS[opener.lastgroup](text, opener, quotes.limit(opener)) if opener.lastgroup else None
        position = region.span.end if region else opener.end()
        if region:
            yield region


def _starts_line(text: str, offset: int) -> bool:
    return bool(_BEFORE_FENCE.fullmatch(text, text.rfind("\n", 0, offset) + 1, offset))


def _between(kind: Kind, opener: re.Match[str], close: int, end: int) -> Region:
    return Region(kind, Span(opener.start(), end), Span(opener.end(), close))


def _unclosed(opener: re.Match[str]) -> Region:
    return _between(Kind.UNCLOSED, opener, opener.end(), opener.end())


def _paragraph_end(text: str, position: int, limit: int) -> int:
    blank = _BLANK_LINE.search(text, position, limit)
    return blank.start() if blank else limit


def _fence(text: str, opener: re.Match[str], limit: int) -> Region:
    marks = opener["marks"]
    closer = re.compile(rf"^[ \t]*{marks}{marks[0]}*[ \t]*$", re.MULTILINE).search(text, opener.end(), limit)
    if not closer:
        return Region(Kind.UNCLOSED, Span(*opener.span("marks")), Span(opener.end(), opener.end()))
    kind = Kind.DISPLAY if opener["language"].strip() in ("math", "{math}") else Kind.CODE
    return Region(kind, Span(opener.start("marks"), closer.end()), Span(opener.end(), closer.start()))


def _code_span(text: str, opener: re.Match[str], limit: int) -> Region | None:
    ticks = re.compile(rf"(?<!`){opener[0]}(?!`)|\n[ \t]*\n|\n{_CARD_EDGE}")
    closer = ticks.search(text, opener.end(), limit)
    return _between(Kind.CODE, opener, *closer.span()) if closer and closer[0] == opener[0] else None


def _comment(text: str, opener: re.Match[str], limit: int) -> Region | None:
    closer = _CLOSERS[opener[0]]
    close = text.find(closer, opener.end(), limit)
    if close < 0:
        return _unclosed(opener) if opener[0] == "<!--" else None
    # A `%%` within a card's text, such as R's remainder, does not pair with one on a later card.
    is_stray = (
        opener[0] == "%%" and not _SETTING.match(text, opener.end()) and _NEXT_CARD.search(text, opener.end(), close)
    )
    if is_stray and text[text.rfind("\n", 0, opener.start()) + 1 : opener.start()].strip():
        return None
    return _between(Kind.COMMENT, opener, close, close + len(closer))


def _environment(text: str, opener: re.Match[str], limit: int) -> Region:
    closer = f"\\end{{{opener['name']}}}"
    close = text.find(closer, opener.end(), limit)
    if close < 0 or opener[0] in text[opener.end() : close]:
        return _unclosed(opener)
    whole = Span(opener.start(), close + len(closer))
    return Region(Kind.DISPLAY, whole, whole)


def _display(text: str, opener: re.Match[str], limit: int) -> Region | None:
    closer = _CLOSERS[opener[0]]
    close = text.find(closer, opener.end(), limit)
    body = text[opener.end() : close]
    # Past a blank line, prose shows that the closer found belongs to a later formula.
    runs_on = (blank := _BLANK_LINE.search(body)) and _PROSE_LINE.search(body, blank.start() + 1)
    if close < 0 or runs_on or _BLOCK_END.search(body):
        return _unclosed(opener)
    if opener[0] == "\\[" and re.fullmatch(r"[\w ,.]{2,}|\d", body) and not _MATHS_SIGN.search(body):
        return None  # Markdown's escaped brackets, as in \[1\]
    return _between(Kind.DISPLAY, opener, close, close + len(closer))


def _bracket(text: str, opener: re.Match[str], limit: int) -> Region:
    close = text.find("\\)", opener.end(), _paragraph_end(text, opener.end(), limit))
    if close < 0 or "\\(" in text[opener.end() : close]:
        return _unclosed(opener)
    return _between(Kind.INLINE, opener, close, close + 2)


def _doubled(text: str, opener: re.Match[str], limit: int) -> Region | None:
    """Tools that run Markdown before MathJax have their users double the backslashes."""
    kind, closer = (Kind.INLINE, "\\\\)") if opener[0][-1] == "(" else (Kind.DISPLAY, "\\\\]")
    close = text.find(closer, opener.end(), _paragraph_end(text, opener.end(), min(limit, opener.end() + 2000)))
    return _between(kind, opener, close, close + len(closer)) if close >= 0 else None


def _dollar(text: str, opener: re.Match[str], limit: int) -> Region | None:
    start = opener.end()
    if found := _INLINE_BODY.match(text, start, limit):
        body, after = found[0][:-1], text[found.end() : found.end() + 1]
        tight = body == body.strip() and not after.isdigit()
        padded = _MATHS_SIGN.search(body) and "\n" not in body and not (after.isalnum() or after == "\\")
        # After an odd number of backticks, the dollar sign found is within code.
        if (tight or padded) and body.count("`") % 2 == 0:
            return _between(Kind.INLINE, opener, found.end() - 1, found.end())
    # Money and shell variables are left alone; what starts like a formula is reported.
    rest = text[start : start + 200].split("\n")[0].split("$")[0]
    is_formula = _MATHS_SIGN.search(rest.partition("<!--")[0]) or _LETTER_AND_OPERATOR.match(rest)
    return _unclosed(opener) if is_formula and not _MONEY.match(rest) else None


_READERS: dict[str, Callable[[str, re.Match[str], int], Region | None]] = {
    "fence": _fence,
    "ticks": _code_span,
    "comment": _comment,
    "environment": _environment,
    "display": _display,
    "bracket": _bracket,
    "doubled": _doubled,
    "dollar": _dollar,
}
