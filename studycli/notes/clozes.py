"""Find cloze marks in their several spellings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from studycli.notes.obsidian import ADDRESS_MASK, without_addresses
from studycli.notes.page import Page
from studycli.notes.regions import Kind, Region
from studycli.notes.settings import HIGHLIGHTS
from studycli.source import Span

# Anki's own limit on the cards of a note.
MAX_DELETIONS = 500
MAX_NESTING = 10

_ANKI_OPENER = re.compile(r"\{\{[cC](?P<numbers>\d{1,3}(?:,\d{1,3}){0,9})::")
_NUMBER = re.compile(r"c?(?P<numbers>\d{1,3})(?::(?!:)|\|)")
_CURLY_OPENER = re.compile(rf"\{{\{{?(?:{_NUMBER.pattern})?")
_BRACE_TOKEN = re.compile(r"\\[{}\\]|[{}]|::")
_BRACKET_TOKEN = re.compile(r"\\.|[\[\]]")
# A callout's type, a footnote, Anki's own LaTeX tags, and a task's box.
_NO_DELETION = re.compile(r"[!^].*|/?\$\$?|/?latex|\s*")
_TASK = re.compile(r"[-*+] \[[xX]\]")
_TAKES_ARGUMENT = re.compile(r"(?:[_^}]|\\[a-zA-Z]+)$")
_COMPARISONS = re.compile(r"\w==\w.* .*\w==\w", re.ASCII)
_TEMPLATE_PART = re.compile(r"\\.|123|answer|hint|.")


class Mark(NamedTuple):
    """A deletion in the file. The hint is part of `closer`."""

    opener: Span
    closer: Span
    numbers: tuple[int, ...] = ()
    hint: Span | None = None


@dataclass
class _Open:
    opener: re.Match[str]
    depth: int = 0
    hint_at: int | None = None


def anki(page: Page, span: Span, in_code: bool = False) -> list[Mark]:
    """`{{c1::x::hint}}`, also within a formula. Within code it counts only if the note is known to be a cloze."""
    if "{{" not in (text := span.of(page.scan.text)):
        return []

    def is_open(region: Region) -> bool:
        is_allowed = region.is_maths or (in_code and region.kind is Kind.CODE)
        return is_allowed and bool(_ANKI_OPENER.search(page.scan.text, *region.span))

    view = list(text)
    for region in page.scan.within(span):
        if not is_open(region):
            part = slice(region.span.start - span.start, region.span.end - span.start)
            view[part] = region.kind * len(view[part])
    marks, unclosed = _braced("".join(view), span.start, _ANKI_OPENER)
    for offset in unclosed:
        page.warn(offset, "this cloze is never closed, or its braces do not balance, so it is read as text")
    return [_as_argument(page, mark) for mark in marks]


def curly(page: Page, span: Span, besides: Sequence[Mark] = ()) -> list[Mark]:
    """Obsidian_to_Anki's `{x}`, `{2:x}` and `{c2|x}`. Braces within a deletion are text."""
    view = without_marks(without_addresses(span.of(page.masked)), span.start, besides)
    return _braced(view, span.start, _CURLY_OPENER)[0]


def highlighted(page: Page, span: Span, besides: Sequence[Mark] = ()) -> list[Mark]:
    """Obsidian_to_Anki's `==x==`, which takes a number and a hint as `{2:x::hint}` does."""
    marks = []
    for opener, closer, numbers, hint in templated(page, span, [HIGHLIGHTS], besides):
        if not numbers and (number := _NUMBER.match(page.masked, opener.end, closer.start - 1)):
            opener, numbers = Span(opener.start, number.end()), tuple(filter(None, [int(number[1])]))
        if not hint and (cut := page.masked.find("::", opener.end + 1, closer.start)) >= 0:
            closer, hint = Span(cut, closer.end), Span(cut + 2, closer.start)
        marks.append(Mark(opener, closer, numbers, hint))
    return marks


def _braced(view: str, offset: int, opener: re.Pattern[str]) -> tuple[list[Mark], list[int]]:
    """Braces are balanced, so the `}}` that ends a fraction does not end the deletion."""
    marks, stack, position = [], list[_Open](), 0
    while token := _BRACE_TOKEN.search(view, position):
        position = token.end()
        may_open = len(stack) < (MAX_NESTING if opener is _ANKI_OPENER else 1)
        if may_open and (opened := opener.match(view, token.start())):
            stack.append(_Open(opened))
            position = opened.end()
        elif not stack:
            continue
        elif token[0] == "{" or (token[0] == "}" and stack[-1].depth):
            stack[-1].depth += 1 if token[0] == "{" else -1
        elif token[0] == "::" and not stack[-1].depth:
            stack[-1].hint_at = stack[-1].hint_at or token.start()
        elif view.startswith(closer := "}" * stack[-1].opener[0].count("{"), token.start()):
            done, position = stack.pop(), token.start() + len(closer)
            numbers = tuple(filter(None, map(int, re.findall(r"\d+", done.opener["numbers"] or ""))))
            hint = Span(offset + done.hint_at + 2, offset + token.start()) if done.hint_at else None
            closing = Span(offset + (done.hint_at or token.start()), offset + position)
            marks.append(Mark(Span(offset + done.opener.start(), offset + done.opener.end()), closing, numbers, hint))
    return marks, [offset + left.opener.start() for left in stack]


def _as_argument(page: Page, mark: Mark) -> Mark:
    """In `x^{{c1::10}}` the outer braces are also the formula's, so they stay."""
    start = mark.opener.start
    if not (page.is_maths(start) and _TAKES_ARGUMENT.search(page.text, max(0, start - 30), start)):
        return mark
    return mark._replace(opener=Span(start + 1, mark.opener.end), closer=Span(mark.closer.start, mark.closer.end - 1))


def bracketed(page: Page, span: Span) -> list[Mark]:
    """hashcards' `[x]`, outside maths. Links and images are none."""
    view = without_addresses(span.of(page.masked))
    return [
        _around(span.start + start, span.start + end)
        for start, end in _bracket_pairs(view)
        if not _NO_DELETION.fullmatch(view, start + 1, end - 1)
        and not _TASK.fullmatch(view, max(0, start - 2), end)
        and view[start - 1 : start] != "!"
        and not (view.startswith(ADDRESS_MASK, end) and page.text[span.start + end] == "(")
    ]


def bracketed_in_maths(page: Page, span: Span) -> list[Mark]:
    """Those that cannot be notation: no interval, and nothing like `E[X]`, `\\sqrt[3]` or `\\left[`."""
    marks = []
    for region in page.scan.within(span):
        latex = region.inner.of(page.scan.text) if region.is_maths else ""
        for start, end in _bracket_pairs(latex):
            before, inner = latex[max(0, start - 1) : start], latex[start + 1 : end - 1]
            if inner.strip() and "," not in inner and not re.match(r"[\w}\\]", before):
                marks.append(_around(region.inner.start + start, region.inner.start + end))
    return marks


def _bracket_pairs(text: str) -> Iterator[tuple[int, int]]:
    """The outermost pairs. A bracket that is never closed, as in [0, 1), is text."""
    opened, pairs = list[int](), list[tuple[int, int]]()
    for token in _BRACKET_TOKEN.finditer(text):
        if token[0] == "[":
            opened.append(token.start())
        elif token[0] == "]" and opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, token.end()))
    return iter(pairs)


def _around(start: int, end: int) -> Mark:
    return Mark(Span(start, start + 1), Span(end - 1, end))


def templated(page: Page, span: Span, templates: Iterable[str], besides: Sequence[Mark] = ()) -> list[Mark]:
    """obsidian-spaced-repetition's, such as `==[123;;]answer[;;hint]==`."""
    view, marks = without_marks(without_addresses(span.of(page.masked)), span.start, besides), list[Mark]()
    for pattern in filter(None, map(_template_pattern, templates)):
        view = without_marks(view, span.start, marks)
        for found in pattern.finditer(view):
            if _COMPARISONS.fullmatch(view, max(0, found.start() - 1), found.end() + 1):
                continue
            start, end, groups = span.start + found.start("answer"), span.start + found.end("answer"), found.groupdict()
            numbers = tuple(filter(None, [int(groups.get("number") or 0)]))
            hint = Span(*(span.start + edge for edge in found.span("hint"))) if groups.get("hint") else None
            marks.append(
                Mark(Span(span.start + found.start(), start), Span(end, span.start + found.end()), numbers, hint)
            )
    return marks


@cache
def _template_pattern(template: str) -> re.Pattern[str] | None:
    outside = re.sub(r"\[(?:\\.|[^\]])*\]", "", template).replace("\\", "")
    opener, _, closer = map(re.escape, outside.partition("answer"))
    if not opener or not closer:
        return None
    inner = rf"(?:(?!{closer}|{opener}).)"
    # With spaces inside both marks, `a == b and c == d` is no highlight.
    answer = rf"(?P<answer>(?![\s=*]){inner}+?|(?!{outside[0] if outside[0] == '=' else '$'}){inner}+?(?<=\S))"
    parts = {"[": "(?:", "]": ")?", "123": r"(?P<number>\d{1,3})", "answer": answer, "hint": f"(?P<hint>{inner}+?)"}
    try:
        return re.compile("".join(parts.get(part) or re.escape(part[-1]) for part in _TEMPLATE_PART.findall(template)))
    except re.error:
        return None


def without_marks(view: str, offset: int, marks: Sequence[Mark]) -> str:
    """Mask whole deletions, so that nothing in them is taken for other syntax."""
    if not marks:
        return view
    characters = list(view)
    for mark in marks:
        characters[mark.opener.start - offset : mark.closer.end - offset] = ADDRESS_MASK * (
            mark.closer.end - mark.opener.start
        )
    return "".join(characters)
