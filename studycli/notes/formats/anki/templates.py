"""Fill in Anki's card templates. Their scripts are never run, but the macros that those define are read."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from studycli.notes.formats.anki.html import UNSHOWN

_TAG, _FIELD = re.compile(r"\{\{([^{}]*)\}\}"), re.compile(r"\{\{[\w :-]{2,}\}\}")
_EMPTY = re.compile(r"(?:\s|</?(?:br|div) ?/?>)*", re.IGNORECASE)
_HTML_TAG, _READING = re.compile(r"<[^<>]*>"), re.compile(r" ?([^ >\[]{1,50})\[([^\[\]]{1,50})\]")
# What each filter makes of a field. Any other leaves it as it is.
_FILTERS: dict[str, Callable[[str], str]] = {
    "text": lambda text: _HTML_TAG.sub("", text),
    "kanji": lambda text: _READING.sub(r"\1", text),
    "kana": lambda text: _READING.sub(r"\2", text),
    "tts": lambda _: "",
}
# These show nothing until the learner acts.
_HELD_BACK = {"type", "hint"}

_DEFINITIONS = re.compile(
    r"\\([(\[])\s*(\\(?:(?:re)?newcommand|g?def|DeclareMathOperator)\b(?:(?!\\[()\[\]]).)*)\\[)\]]", re.DOTALL
)
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|String\.raw`[^`]*`)"""
# `R: "\\mathbb{R}"`, `"\\R": …`, `macros.R = …`, or `norm: ["\\|#1\\|", 1]`.
_MACRO = re.compile(rf"""(?<![a-zA-Z])([a-zA-Z]+)["']?\]?\s*[:=]\s*\[?\s*({_STRING})""")


class TooLong(Exception):
    """A card would be longer than is allowed."""


def is_empty(field: str) -> bool:
    return bool(_EMPTY.fullmatch(field))


@lru_cache(maxsize=200)
def _pieces(template: str) -> list[str]:
    """Text and tags in turn."""
    # A formula that only defines macros shows nothing.
    return _TAG.split(
        _DEFINITIONS.sub(lambda found: found[0] * bool(_FIELD.search(found[0])), UNSHOWN.sub("", template))
    )


def shown(template: str, fields: Mapping[str, str], is_question: bool) -> Iterator[tuple[str, str]]:
    """What a side has, in order: each piece of HTML, with the name of its field if it is one."""
    # Whether each open section is shown.
    sections: list[bool] = []
    for place, piece in enumerate(_pieces(template)):
        tag = piece.strip() if place % 2 else ""
        if tag.startswith(("#", "^")):
            is_filled = not is_empty(fields.get(tag[1:].strip(), "")) or tag[1:] == "c1"
            sections.append(is_filled == (tag[0] == "#"))
        elif tag.startswith("/"):
            del sections[-1:]
        elif all(sections):
            *filters, name = (each.strip() for each in tag.split(":"))
            kinds = {each.partition(" ")[0] for each in filters}
            text = fields.get(name, "") if place % 2 else piece
            for kind in kinds & _FILTERS.keys():
                text = _FILTERS[kind](text)
            is_held_back = bool(kinds & _HELD_BACK) and (is_question or "cloze" in kinds)
            yield "" if is_held_back else text, name


def macros_of(template: str) -> str:
    """As LaTeX: those in its formulas, and those that a script gives MathJax or KaTeX."""
    found = [each[2] for each in _DEFINITIONS.finditer(UNSHOWN.sub("", template))]
    for script in (each[0] for each in UNSHOWN.finditer(template) if each[0][1:7].lower() == "script"):
        found += (
            _unquoted(each) for each in re.findall(_STRING, script) if re.search(r"newcommand|\\def|DeclareMath", each)
        )
        for name, string in _MACRO.findall(re.split("(?i)macros|$", script, maxsplit=1)[1]):
            if "\\" in (body := _unquoted(string)) or "#" in body:
                arity = max(re.findall(r"#(\d)", body), default="0")
                found.append(f"\\newcommand{{\\{name}}}[{arity}]{{{body}}}")
    return "\n".join(found)


def _unquoted(string: str) -> str:
    if string[0] not in "\"'":
        return string[len("String.raw`") : -1]
    with suppress(ValueError):
        return str(json.loads(f'"{string[1:-1]}"'))
    return string[1:-1].replace("\\\\", "\\")
