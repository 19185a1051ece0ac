"""A card's side, for the terminal."""

import re
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult

from studycli.latex.expansion import Macro
from studycli.notes.formats.escaping import unescaped
from studycli.ui.console import safe
from studycli.ui.formulas import to_unicode
from studycli.ui.markdown import parser, shield
from studycli.ui.prose import RichProse

# What a side must have for Markdown to make more of it than one line of words.
_MARKUP = re.compile(r"^[\s\d#>+-]|[\n\\`*_\[<&~]|\s$|^$")


class CardSide(NamedTuple):
    markdown: str
    macros: dict[str, Macro]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        shielded = shield(safe(self.markdown.replace("\r\n", "\n")))
        prose = RichProse(shielded, self.macros, options.encoding)
        # Most questions have no markup, and can be shown before the parser has loaded.
        if _MARKUP.search(shielded.text):
            from markdown_it.tree import SyntaxTreeNode

            from studycli.ui.blocks import Blocks

            yield Blocks(prose).children(SyntaxTreeNode(parser().parse(shielded.text)), options.max_width)
        else:
            yield prose.set_plain(options.max_width)


def one_line(markdown: str, macros: dict[str, Macro] | None = None) -> str:
    shielded = shield(markdown)
    return " ".join(
        shielded.restore(unescaped(shielded.text), lambda formula: to_unicode(formula.latex, macros)).split()
    )
