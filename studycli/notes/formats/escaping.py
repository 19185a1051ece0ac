"""Write text and formulas from another format as Markdown that means only them."""

import re

# Only what could be taken for markup, so that most text reads as it did.
_MARKUP = re.compile(r"[\\`$]|\*(?=\S)|(?<!\w)_(?=\S)|\](?=\()|&(?=#?\w+;)|(?<=<)!(?=--)|(?<=%)%|(?<=~)~|(?<=\[)!")
_ESCAPE = re.compile(r"\\([\\`$*_\]&!%~#>=-])")
_COMMENT = re.compile(r"(?<!\\)%")


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def unescaped(markdown: str) -> str:
    return _ESCAPE.sub(r"\1", markdown)


def delimited(latex: str, is_display: bool) -> str:
    """On one line, unless a line's end closes a comment in it."""
    lines = [" ".join(line.split()) for line in latex.split("\n") if line.strip()]
    if not lines:
        return ""
    latex = "".join(line + ("\n" if _COMMENT.search(line) and line is not lines[-1] else " ") for line in lines)[:-1]
    if latex.endswith("\\") and not latex.endswith("\\\\"):
        latex = latex[:-1].rstrip()
    if "$" in latex.replace("\\$", ""):
        return f"\\[{latex}\\]" if is_display else f"\\({latex}\\)"
    return f"$${latex}$$" if is_display else f"${latex}$"
