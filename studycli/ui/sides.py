"""A card's side, for the terminal."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown
from rich.segment import Segment

from studycli.latex.tokens import Macro
from studycli.notes.markdown import Formula, Shielded, parser, shield
from studycli.ui.console import safe
from studycli.ui.formulas import to_unicode

# Stands for a space at which a line must not break. rich breaks at U+00A0 as well.
_GLUE = "\ue005"
_BEFORE_OPERATOR = re.compile(" (?=[=≠≈≤≥<>+−] )")
_INDENT = _GLUE * 4


@dataclass(frozen=True)
class Side:
    markdown: str
    macros: dict[str, Macro]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        shielded = shield(safe(self.markdown))
        rendered = Markdown("", hyperlinks=False)
        rendered.parsed = parser().parse(shielded.text)
        for block in rendered.parsed:
            if block.children:
                block.children = list(self._inline(block.children, shielded, options.max_width))
        lines = console.render_lines(rendered, options, pad=False)
        # rich opens a list or a table with a blank line.
        while lines and not "".join(segment.text for segment in lines[0]).strip():
            del lines[0]
        for line in lines:
            yield from (Segment(segment.text.replace(_GLUE, " "), segment.style) for segment in line)
            yield Segment.line()

    def _inline(self, tokens: list[Token], shielded: Shielded, width: int) -> Iterator[Token]:
        """Put the formulas back, a displayed one on lines of its own."""
        starts_line, ends_line = True, False
        for token in tokens:
            if token.type != "text":
                is_break = token.type.endswith("break")
                starts_line, ends_line = starts_line or is_break, ends_line and not is_break
                content = safe(shielded.restore(token.content, lambda formula: formula.latex))
                yield Token("hardbreak", "br", 0) if is_break else token.copy(content=content)
                continue
            for part in shielded.split(token.content):
                if isinstance(part, str) and not (part := part.lstrip() if ends_line else part):
                    continue
                is_display = isinstance(part, Formula) and part.is_display
                if ends_line or (is_display and not starts_line):
                    yield Token("hardbreak", "br", 0)
                if isinstance(part, str):
                    yield Token("text", "", 0, content=safe(part))  # An entity may spell an escape code.
                else:
                    yield Token("code_inline", "code", 0, content=self._formula(part, width))
                starts_line, ends_line = False, is_display

    def _formula(self, formula: Formula, width: int) -> str:
        lines = safe(to_unicode(formula.latex, self.macros)).split("\n")
        if not formula.is_display:
            return _glue(" ".join(lines), width // 2)
        room = max(20, width - 3)  # A list indents by three.
        wrapper = textwrap.TextWrapper(room, _INDENT, _INDENT + _GLUE * 2, break_on_hyphens=False)
        return "\n".join(wrapper.fill(_glue(line, room - 6)) for line in lines)


def _glue(formula: str, room: int) -> str:
    """Keep a formula on one line if it fits the room, or else each of its terms."""
    pieces = [formula] if len(formula) <= room else _BEFORE_OPERATOR.split(formula)
    return " ".join(piece.replace(" ", _GLUE) if len(piece) <= room else piece for piece in pieces)


def one_line(markdown: str) -> str:
    shielded = shield(markdown)
    return " ".join(shielded.restore(shielded.text, lambda formula: to_unicode(formula.latex)).split())
