"""A file as the dialects see it: lines with code, comments and maths masked, and its directives."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from studycli.notes.front_matter import read_front_matter, split_tags
from studycli.notes.scan import Kind, plain_spaces, scan
from studycli.source import Source, Span

# The value may be on a later line, but a heading, a callout or a question there is no deck's name.
_DECK_LINE = re.compile(r"^[ \t]*TARGET DECK\b[ \t]*+:?+\s*+(?!#+ |\[!|.*\? *$)(?P<value>.+)", re.MULTILINE)
_TAGS_LINE = re.compile(r"^[ \t]*FILE TAGS\b[ \t]*+:?+[ \t]*\n?[ \t]*(?!#+ |\[!)(?P<value>\S.*)", re.MULTILINE)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(?P<title>\S.*?)(?:[ \t]+#+)?[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Line:
    """A line of `masked` text. A formula or code block of several lines stays within one."""

    span: Span
    masked: str
    is_directive: bool

    @property
    def content(self) -> str:
        """What a reader would see of it, still masked."""
        return self.masked.replace(Kind.COMMENT, "").strip()


@dataclass(frozen=True)
class Marker:
    """A deck name or section title, in force from an offset on."""

    start: int
    name: str


class Page:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.front_matter = read_front_matter(source)
        self.scan = scan(source.text, self.front_matter.end)
        self.text = plain_spaces(source.text)
        self._deck_lines = self._directives("TARGET DECK", _DECK_LINE)
        self._tag_lines = self._directives("FILE TAGS", _TAGS_LINE)

    def _directives(self, keyword: str, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        return list(pattern.finditer(self.scan.masked, self.front_matter.end)) if keyword in self.text else []

    @cached_property
    def decks(self) -> list[Marker]:
        named = [Marker(line.start(), self.markdown(Span(*line.span("value")))) for line in self._deck_lines]
        return [Marker(0, self.front_matter.deck), *named] if self.front_matter.deck else named

    @cached_property
    def tags(self) -> tuple[str, ...]:
        listed = [tag for line in self._tag_lines for tag in split_tags(self.markdown(Span(*line.span("value"))))]
        return tuple(dict.fromkeys([*self.front_matter.tags, *listed]))

    @cached_property
    def lines(self) -> list[Line]:
        directive_ends = {
            match.start() + part.end()
            for match in self._deck_lines + self._tag_lines
            for part in re.finditer(".+", match[0])
        }
        lines, start = [], self.front_matter.end
        for masked in self.scan.masked[start:].split("\n"):
            end = start + len(masked)
            lines.append(Line(Span(start, end), masked, end in directive_ends))
            start = end + 1
        return lines

    @cached_property
    def headings(self) -> list[Marker]:
        """Those within a quote belong to a card or a remark, and start no section."""
        return [
            Marker(found.start(), self.markdown(Span(*found.span("title"))))
            for found in _HEADING.finditer(self.scan.masked, self.front_matter.end)
            if ">" not in self.text[found.start() : found.start("title")]
        ]

    def markdown(self, span: Span, quote_depth: int = 0) -> str:
        """The text of a span as a card shows it: no comments, outer quote marks or trailing spaces."""
        regions, parts, position = self.scan.regions, [], span.start
        for index in range(bisect_left(regions, span.start, key=lambda r: r.span.start), len(regions)):
            if regions[index].span.end > span.end:
                break
            if regions[index].kind is Kind.COMMENT:
                parts += [self.text[position : regions[index].span.start], Kind.COMMENT]
                position = regions[index].span.end
        text = "".join([*parts, self.text[position : span.end]])
        text = re.sub(rf"(?m)^(?:[ \t]*> ?){{0,{quote_depth}}}", "", text)
        text = re.sub(rf"(?m)^[ \t]*(?:{Kind.COMMENT}[ \t]*)+$\n?", "", text).replace(Kind.COMMENT, "")
        return unicodedata.normalize("NFC", "\n".join(line.rstrip() for line in text.split("\n")).strip())
