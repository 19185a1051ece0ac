"""Find the code, comments and maths in Markdown, so that nothing in them is taken for card syntax."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from studycli.notes.anki_tags import tagged_formulas
from studycli.notes.comments import KEYWORDS, keyword_at
from studycli.notes.quotes import BLANK_LINE, Quotes, without_quote_marks
from studycli.notes.regions import Region, RegionKind, Scan, filled
from studycli.source import Span

# From an opener, and the offset before which it must close, to its region if it has one.
_Reader = Callable[[str, re.Match[str], int], Region | None]
_Test = Callable[[Region], bool]

# How far along its line to look from a delimiter, so that a huge line costs no more than many short ones.
_NEARBY = 200
# A noncharacter, which stands for the first one of Anki's opening tag.
_TAG = "\ufdd2"
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200b\u202f\u205f\u3000\ufeff]")
ENVIRONMENTS = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)\*?"
# Most formulas stay within a line, and have nothing in them that may be a price, code, a callout or further maths.
_PLAIN = rf"(?:[^$\\\n`!{_TAG}]++|\\(?!text|mbox|tag)[^$\n`!])++"
PLAIN_INLINE = rf"\$(?![\s\d=}}:])(?P<plain_inline>{_PLAIN})(?<!\s)\$(?!\d)"
# An empty group names each kind. A search is several times faster if every branch starts with a plain character.
_OPENER = re.compile(
    rf"""```++(?=[^`\n]*$)(?P<fence>) | ~~~+(?P<tildes>) | ``*(?P<ticks>)
      | <!--(?P<comment>) | %%(?P<percents>) | {_TAG}(?P<tagged>)
      | \$\${{4,}}  # Too many to be delimiters.
      | \$\$(?P<plain_display>{_PLAIN})\$\$ | {PLAIN_INLINE}
      | \$\$(?P<display>) | \$(?!::)(?P<dollar>)
      | \\(?: begin\{{(?P<name>{ENVIRONMENTS})\}}(?P<environment>)
            | \[(?P<square>) | \((?P<bracket>) | \\[(\[](?P<doubled>) | . )""",
    re.MULTILINE | re.VERBOSE,
)
_PLAIN_KINDS = {"plain_inline": RegionKind.INLINE, "plain_display": RegionKind.DISPLAY}
_PROSE_DIRECTIVE = re.compile(
    r"^(?P<quote>> ?)?(?P<marks>`{3,9})(?P<body>\{(?:prf:\w+|admonition|note|tip|hint|important|attention|warning"
    r"|caution|seealso|dropdown|margin|topic|exercise|solution|theorem|lemma|corollary|proposition|definition|example"
    r"|proof|remark)[}, ].*\n(?:(?!(?:> ?)?(?P=marks)).*\n)*+(?:> ?)?)(?P=marks)(?=[ \t]*$)",
    re.MULTILINE,
)
# A list's bullet, or the name of a card's field.
_BEFORE_FENCE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +|\w[\w ]{0,30}: *)?")
# A line that starts a card or its answer. A stray `$` or backtick does not pair with one beyond it.
# MyST's `:label: name` and the like, on the first lines of a block.
_DIRECTIVE_OPTIONS = re.compile(r"(?:\n[ \t>]*:[\w-]+:.*)+")
_CARD_EDGE = r"(?:[QAC]:\s|Back:|END[ \t]*\n|\?\??[ \t]*\n)"
_SURE_NEXT_CARD = re.compile(r"\nEND[ \t]*\n|\nQ:(?: .*)?\n+A:\s")
_NEXT_CARD = re.compile(r"\nEND[ \t]*\n|\n[QC]:\s")
_ANOTHER_CARD = re.compile(rf"\n[ \t]*(?:{_CARD_EDGE}|\[!)")
# A whole comment of ours. Within another, its first `%%` closes nothing.
_PIN = re.compile(r"%% *studycli +[\w-]{1,64} *%%")
_INSTRUCTION = re.compile(rf"%% *(?:{'|'.join(KEYWORDS)})\b(?:[^%\n]|%(?!%))*+%%")
_NO_TEXT = re.compile(r"\s*(?:[-*+]|\d+[.)])?\s*")
_MONEY = re.compile(r"[\d.,]*\d(?:[.;!?)](?!\S)|\}\}|==|::| [<>=] $|,? [^\W\d_]{2})")
# What lies between the signs of `$10, or 5$`: two amounts, with words or the edges of two deletions between them.
_TWO_PRICES = re.compile(
    r"[\d.,]*\d(?:[\]*]*[,;.]?(?: (?!(?:mod|div|xor|log|ln|exp|sin|cos|tan) )[^\W\d_]{2,},?)+ [\[*]*"
    r"|==\W[^=]*==|\}\}[^{}]*\{\{c\d+::)\d[\d.,]*"
)
_LETTER_AND_OPERATOR = re.compile(r"\d*[a-zA-Z](?: ?\+ ?| - |\()\w")
_BRACKET_END = re.compile(rf"\\[()]|{BLANK_LINE.pattern}")
# What shows that `\(` is Markdown's escaped bracket: emphasis, HTML, a link, a formula of its own, or plain words.
_ESCAPED_PROSE = re.compile(
    r"""^[^\\{}]*? (?: (?<![\w)\]|'^*]\ )(?<![\w)\]|'^*]) __?[^\W_][^_]*_(?!\w) | </?su[bp]> | &nbsp;
                     | \]\([^ )]*\.[a-z]{2,4}[\#)] | \$ )
      | ^[^\\^_=<>{}]* \b[a-z]{3,},?\ [a-z]{2,},?\ [a-z]{3,}\b [^\\^_=<>{}]*$""",
    re.VERBOSE,
)
_DISPLAY_END = {"$$": re.compile(r"\$\$"), "\\[": re.compile(r"\\\]|\\(?<!\\\\)\[")}
_MATHS_SIGN = re.compile(r"[\\^_=<>{}]")
# An inline formula may wrap, but not across a blank line or into a list item or heading.
_INLINE_BODY = re.compile(
    rf"(?:\\(?:text\w*|mbox|tag)\{{[^{{}}\n]*\}}|\\.?+|[^$\\\n{_TAG}]++"
    rf"|\n(?!{_CARD_EDGE}|[ \t]*(?:\n|[•#]|[-*] [A-Za-z]{{3}})))++\$"
)
_PROSE_LINE = re.compile(r"^\s*(?:#|[QC]: \w|START\b|[^\W\d_]{2,}[ ,]+[^\W\d_]{2,} |[^\\^_=]*\$)", re.MULTILINE)


def plain_spaces(text: str) -> str:
    return text if text.isascii() else _ODD_SPACES.sub(" ", text)


def _with_open_directives(text: str) -> str:
    """MyST and bookdown fence prose such as a theorem like code. Colons, which they also accept, keep every offset."""

    def opened(found: re.Match[str]) -> str:
        colons = ":" * len(found["marks"])
        return (found["quote"] or "") + colons + _with_open_directives(found["body"]) + colons

    return _PROSE_DIRECTIVE.sub(opened, text) if "`{" in text else text


def scan(text: str, start: int = 0, literals: Sequence[Span] = (), is_stray: _Test | None = None) -> Scan:
    """Nothing in `literals` opens or closes a region, and no comment is one for which `is_stray` holds."""
    text, quotes = _with_open_directives(plain_spaces(text)), None
    if ">" in text:
        text, quotes = without_quote_marks(text), Quotes(text)
    view = filled(text, sorted(literals), "x") if literals else text
    tagged = {each.span.start: each for each in tagged_formulas(view) if _is_on_one_card(view, each)}
    if tagged:
        # The dollar signs in the tags must pair with no other.
        openers = [Span(span.start, inner.start) for _, span, inner in tagged.values()]
        closers = [Span(inner.end, span.end) for _, span, inner in tagged.values()]
        view = filled(view, sorted(openers + closers), "x")
        view = filled(view, (Span(offset, offset + 1) for offset in sorted(tagged)), _TAG)
    return Scan(text, tuple(_regions(view, start, quotes, tagged, is_stray)))


def _regions(
    text: str, position: int, quotes: Quotes | None, tagged: Mapping[int, Region], is_stray: _Test | None
) -> Iterator[Region]:
    # The fences and comments that have no closer before a limit. Each search for one would go all the way again.
    hopeless: set[tuple[_Reader, str, int]] = set()
    has_separators = "::" in text
    while opener := _OPENER.search(text, position):
        position, name = opener.end(), opener.lastgroup
        if name in _PLAIN_KINDS:
            yield Region(_PLAIN_KINDS[name], Span(opener.start(), position), Span(*opener.span(name)))
            continue
        if name == "tagged" and (formula := tagged.get(opener.start())):
            position = formula.span.end
            yield formula
        if not (read := _READERS.get(name)):
            continue
        if read is _fence and not _BEFORE_FENCE.fullmatch(_line_before(text, opener.start())):
            if name == "tildes":
                continue
            read = _code_span
        limit = _limit(text, opener, read, quotes) if quotes else len(text)
        is_hopeless = hopeless and (read, opener[0], limit) in hopeless
        region = _unclosed(opener) if is_hopeless else read(text, opener, limit)
        if region and read in (_fence, _comment) and region.kind is RegionKind.UNCLOSED:
            hopeless.add((read, opener[0], limit))
        elif region and has_separators and read is not _fence and _joins_cards(text, region):
            region = _unclosed(opener) if opener[0] == "<!--" else None
        elif region and is_stray and region.kind is RegionKind.COMMENT and is_stray(region):
            region = None
        if region:
            position = region.span.end
            yield region


def _is_on_one_card(text: str, formula: Region) -> bool:
    body = formula.inner.of(text).strip()
    return not (_ANOTHER_CARD.search(body) or _runs_on(body) or _joins_cards(text, formula))


def _runs_on(latex: str) -> bool:
    """Past a blank line, prose shows that the closer found belongs to a later formula."""
    blank = BLANK_LINE.search(latex)
    return bool(blank and _PROSE_LINE.search(latex, blank.start() + 1))


def _limit(text: str, opener: re.Match[str], read: _Reader, quotes: Quotes) -> int:
    start = opener.start()
    if read is _fence or (read is _comment and not quotes.holds(start)):
        return quotes.end(start)  # These may hold whole callouts.
    if read is _comment and keyword_at(text, opener.end()):
        return quotes.next_callout(start)  # Its blank lines may lack their quote marks.
    return min(quotes.end(start), quotes.next_callout(start))


def _joins_cards(text: str, region: Region) -> bool:
    """Whether it runs from one `question::answer` line to another. A comment may be there to hide such lines."""
    start, end = region.span
    first, last = text.find("\n", start, end), text.rfind("\n", start, end)
    if first < 0:
        return False
    before, after = _line_before(text, start), _line_after(text, end)
    if region.kind is RegionKind.COMMENT and (not before.strip() or keyword_at(text, region.inner.start)):
        return False
    return all("::" in line and "{{" not in line for line in (before + text[start:first], text[last:end] + after))


def _line_before(text: str, offset: int) -> str:
    return text[max(0, offset - _NEARBY) : offset].rpartition("\n")[2]


def _line_after(text: str, offset: int) -> str:
    return text[offset : offset + _NEARBY].partition("\n")[0]


def _between(kind: RegionKind, opener: re.Match[str], close: int, end: int) -> Region:
    return Region(kind, Span(opener.start(), end), Span(opener.end(), close))


def _unclosed(opener: re.Match[str]) -> Region:
    return _between(RegionKind.UNCLOSED, opener, opener.end(), opener.end())


def _fence(text: str, opener: re.Match[str], limit: int) -> Region:
    marks = opener[0]
    closer = re.compile(rf"^[ \t]*{marks}{marks[0]}*[ \t]*$", re.MULTILINE).search(text, opener.end(), limit)
    if not closer:
        return _unclosed(opener)
    line_end = text.index("\n", opener.end())
    kind = RegionKind.DISPLAY if text[opener.end() : line_end].strip() in ("math", "{math}") else RegionKind.CODE
    options = _DIRECTIVE_OPTIONS.match(text, line_end, closer.start()) if kind is RegionKind.DISPLAY else None
    return Region(
        kind, Span(opener.start(), closer.end()), Span(options.end() if options else line_end, closer.start())
    )


def _code_span(text: str, opener: re.Match[str], limit: int) -> Region | None:
    ticks = re.compile(rf"(?<!`){opener[0]}(?!`)|\n[ \t]*\n|\n{_CARD_EDGE}")
    closer = ticks.search(text, opener.end(), limit)
    return _between(RegionKind.CODE, opener, *closer.span()) if closer and closer[0] == opener[0] else None


def _comment(text: str, opener: re.Match[str], limit: int) -> Region | None:
    if opener[0] == "<!--":
        close = text.find("-->", opener.end(), limit)
        return _unclosed(opener) if close < 0 else _between(RegionKind.COMMENT, opener, close, close + 3)
    if (close := _closing_percents(text, opener.end(), limit)) < 0:
        return None
    # A `%%` within a card's text, such as R's remainder, does not pair with one on a later card.
    if _has_text_before(text, opener.start()) and not keyword_at(text, opener.end()):
        leaves_paragraph = _is_amid_text(text, close) and BLANK_LINE.search(text, opener.end(), close)
        if leaves_paragraph or _NEXT_CARD.search(text, opener.end(), close):
            return None
    return _between(RegionKind.COMMENT, opener, close, close + 2)


def _closing_percents(text: str, start: int, limit: int) -> int:
    position, is_later_line = start, False
    while (close := text.find("%%", position, limit)) >= 0:
        is_later_line = is_later_line or text.find("\n", position, close) >= 0
        if not (within := _PIN.match(text, close) or (is_later_line and _INSTRUCTION.match(text, close))):
            break
        position = within.end()
    return close


def is_loose(text: str, comment: Region) -> bool:
    """Whether it has several lines, and a `%%` where a comment around whole lines would not have it."""
    if not text.startswith("%%", comment.span.start) or text.find("\n", *comment.span) < 0:
        return False
    return _has_text_before(text, comment.span.start) or _is_amid_text(text, comment.inner.end)


def _has_text_before(text: str, offset: int) -> bool:
    return not _NO_TEXT.fullmatch(_line_before(text, offset))


def _is_amid_text(text: str, percents: int) -> bool:
    after = _line_after(text, percents + 2).partition("<!--")[0]
    return _has_text_before(text, percents) and bool(after.strip(" \t.,;:!?)"))


def _environment(text: str, opener: re.Match[str], limit: int) -> Region:
    closer = re.compile(rf"\\(?:begin|end)\{{{re.escape(opener['name'])}\}}").search(text, opener.end(), limit)
    if not closer or closer[0] == opener[0]:
        return _unclosed(opener)
    whole = Span(opener.start(), closer.end())
    return Region(RegionKind.DISPLAY, whole, whole)


def _display(text: str, opener: re.Match[str], limit: int) -> Region | None:
    closer = _DISPLAY_END[opener[0]].search(text, opener.end(), limit)
    if not closer or closer[0] == "\\[":
        return _unclosed(opener)
    body = text[opener.end() : closer.start()]
    if _runs_on(body) or _SURE_NEXT_CARD.search(body):
        return _unclosed(opener)
    if opener[0] == "\\[" and re.fullmatch(r"[\w ,.]{2,}|\d", body) and not _MATHS_SIGN.search(body):
        return None  # Markdown's escaped brackets, as in \[1\]
    return _between(RegionKind.DISPLAY, opener, *closer.span())


def _bracket(text: str, opener: re.Match[str], limit: int) -> Region | None:
    closer = _BRACKET_END.search(text, opener.end(), limit)
    if _ESCAPED_PROSE.search(text[opener.end() : min(closer.start() if closer else limit, opener.end() + _NEARBY)]):
        return None
    return _between(RegionKind.INLINE, opener, *closer.span()) if closer and closer[0] == "\\)" else _unclosed(opener)


def _doubled(text: str, opener: re.Match[str], limit: int) -> Region | None:
    """Tools that run Markdown before MathJax have their users double the backslashes."""
    kind, closer = (RegionKind.INLINE, "\\\\)") if opener[0][-1] == "(" else (RegionKind.DISPLAY, "\\\\]")
    close = text.find(closer, opener.end(), min(limit, opener.end() + 2000))
    is_closed = close >= 0 and not BLANK_LINE.search(text, opener.end(), close)
    return _between(kind, opener, close, close + len(closer)) if is_closed else None


def _dollar(text: str, opener: re.Match[str], limit: int) -> Region | None:
    start = opener.end()
    if text.startswith(("==", "}}"), start) and text[start - 2 : start - 1].isdigit():
        return None  # A price ends a deletion.
    if found := _INLINE_BODY.match(text, start, limit):
        end = found.end()
        body, after = text[start : end - 1], text[end : end + 1]
        if body[0].isdigit() and _TWO_PRICES.fullmatch(body):
            return None
        is_tight = body == body.strip() and not after.isdecimal()
        # After an odd number of backticks, the dollar sign found is within code.
        if (is_tight or _is_padded(body, after)) and body.count("`") % 2 == 0:
            return _between(RegionKind.INLINE, opener, end - 1, end)
    # Money and shell variables are left alone; what starts like a formula is reported.
    rest = text[start : start + _NEARBY].split("\n")[0].split("$")[0]
    is_formula = _MATHS_SIGN.search(rest.partition("<!--")[0]) or _LETTER_AND_OPERATOR.match(rest)
    return _unclosed(opener) if is_formula and not _MONEY.match(rest) else None


def _is_padded(body: str, after: str) -> bool:
    """Whether text with spaces just inside its dollar signs looks enough like maths to be a formula."""
    return bool(_MATHS_SIGN.search(body)) and "\n" not in body and not (after.isalnum() or after == "\\")


_READERS: dict[str | None, _Reader] = {
    "fence": _fence,
    "tildes": _fence,
    "ticks": _code_span,
    "comment": _comment,
    "percents": _comment,
    "environment": _environment,
    "display": _display,
    "square": _display,
    "bracket": _bracket,
    "doubled": _doubled,
    "dollar": _dollar,
}
