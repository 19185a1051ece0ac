"""A card's side, for the terminal."""

from rich.markdown import Markdown

from studycli.latex.tokens import Macro
from studycli.notes.markdown import Formula, parser, shield
from studycli.ui.console import safe
from studycli.ui.formulas import to_unicode


def render_side(markdown: str, macros: dict[str, Macro]) -> Markdown:
    def show(formula: Formula) -> str:
        lines = safe(to_unicode(formula.latex, macros)).split("\n")
        return "".join(f"\n    {line}" for line in lines) + "\n" if formula.is_display else " ".join(lines)

    shielded = shield(safe(markdown))
    rendered = Markdown("", hyperlinks=False)
    rendered.parsed = parser().parse(shielded.text)
    for block in rendered.parsed:
        block.content = shielded.restore(block.content, show)
        children = block.children or []
        for index, token in enumerate(children):
            token.content = safe(shielded.restore(token.content, show))
            if token.type == "softbreak":
                token.type = "hardbreak"
            # A displayed formula brings its own line breaks, which are not needed next to others.
            if index == 0 or children[index - 1].type == "hardbreak":
                token.content = token.content.removeprefix("\n")
            if index + 1 == len(children) or children[index + 1].type.endswith("break"):
                token.content = token.content.removesuffix("\n")
    return rendered


def one_line(markdown: str) -> str:
    shielded = shield(markdown)
    return " ".join(shielded.restore(shielded.text, lambda formula: to_unicode(formula.latex)).split())
