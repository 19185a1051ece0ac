"""Anki's own tags for LaTeX: `[$]x[/$]`, `[$$]x[/$$]`, and `[latex]text with $x$[/latex]`."""

import re
from collections.abc import Iterator

from studycli.notes.regions import Region, RegionKind
from studycli.source import Span

_DOLLARS = re.compile(r"\[(?P<name>\$\$?)\](?P<body>(?:(?!\[/?\$\$?\]).)++)\[/(?P=name)\]", re.DOTALL)
_TEXT = re.compile(r"\[latex\](?P<body>(?:(?!\[/?latex\]).)*+)\[/latex\]", re.DOTALL | re.IGNORECASE)
_UNDELIMITED = r"(?:[^$\\]|\\[^\[\]()])++"
# The ways in which the text between `[latex]` tags may be one formula.
_FORMULAS = [
    (kind, re.compile(rf"\s*+{pattern}\s*", re.DOTALL))
    for kind, pattern in (
        (RegionKind.DISPLAY, r"\$\$([^$]+)\$\$"),
        (RegionKind.INLINE, r"\$([^$]+)\$"),
        (RegionKind.DISPLAY, rf"\\\[({_UNDELIMITED})\\\]"),
        (RegionKind.INLINE, rf"\\\(({_UNDELIMITED})\\\)"),
        (RegionKind.DISPLAY, rf"(?=\\begin\{{(?!tabular|itemize|enumerate|description|center|tikz))({_UNDELIMITED})"),
        # Other programs take the same tags for a formula's delimiters. It has a sign of maths, and no prose.
        (
            RegionKind.INLINE,
            rf"(?=.*[\\^_=<>+])(?!.*\\item\b)"
            rf"(?!\\(?:text|emph|begin)|[^\\]*[a-zA-Z]{{3}} [a-zA-Z]{{2}})({_UNDELIMITED})",
        ),
    )
]


def tagged_formulas(text: str) -> Iterator[Region]:
    if "[/" not in text:
        return
    for found in _DOLLARS.finditer(text):
        kind = RegionKind.INLINE if found["name"] == "$" else RegionKind.DISPLAY
        yield Region(kind, Span(*found.span()), Span(*found.span("body")))
    for found in _TEXT.finditer(text):
        for kind, pattern in _FORMULAS:
            if formula := pattern.fullmatch(text, *found.span("body")):
                yield Region(kind, Span(*found.span()), Span(*formula.span(1)))
                break


def tags_around_text(masked: str) -> Iterator[Span]:
    for found in _TEXT.finditer(masked) if "[/" in masked else ():
        yield from (Span(found.start(), found.start("body")), Span(found.end("body"), found.end()))
