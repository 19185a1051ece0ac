"""Markdown to the HTML of an Anki field."""

import html
import re

from studycli.notes.markdown import Formula, parser, shield

# U+001F parts Anki's fields, and one in a field fails the whole import.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
# MathJax refuses a label the second time that a card is shown.
_LABEL = re.compile(r"\\label\s*\{[^{}]*\}")
_ANKI_TAG = re.compile(r"\[(?=/?(?:sound:|latex\]|\$\$?\]|anki:))", re.IGNORECASE)


def to_html(markdown: str) -> str:
    shielded = shield(_CONTROLS.sub("", markdown))
    rendered = parser().render(shielded.text).strip()
    return _ANKI_TAG.sub("&#91;", shielded.restore(rendered, _mathjax))


def as_text(text: str) -> str:
    return _ANKI_TAG.sub("&#91;", html.escape(_CONTROLS.sub("", text), quote=False)).replace("\\", "\\\u200b")


def _mathjax(formula: Formula) -> str:
    latex = html.escape(_LABEL.sub("", formula.latex).strip())
    return rf"\[{latex}\]" if formula.is_display else rf"\({latex}\)"
