"""Write drafted cards as Markdown: Obsidian question callouts under the lecture's headings."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from studycli.latex.expansion import Macro
from studycli.notes.document import SOURCE_COMMENT
from studycli.source import Span

_COMMAND = re.compile(r"\\[a-zA-Z]+")


@dataclass(frozen=True)
class DraftedCard:
    front: str
    back: str
    section: str
    line: int
    # Where the lecture has the formulas of its answer, and those of its question.
    answered: tuple[Span, ...] = ()
    asked: tuple[Span, ...] = ()

    @property
    def callout(self) -> str:
        lines = [f"[!question]- {self.front}", *self.back.split("\n"), f"{SOURCE_COMMENT}{self.line} -->"]
        return "\n".join(f"> {line}".rstrip() for line in lines)


def write_deck(name: str, origin: str, cards: Sequence[DraftedCard], macros: Mapping[str, Macro]) -> str:
    # A JSON string is a YAML string too, whatever is in it.
    top = f"---\ndeck: {json.dumps(name, ensure_ascii=False)}\nsource: {json.dumps(origin, ensure_ascii=False)}\n---\n"
    return top + write_cards(cards, macros)


def write_cards(cards: Sequence[DraftedCard], macros: Mapping[str, Macro]) -> str:
    """With the macros that they use. It can follow any text that ends a line."""
    parts = []
    if definitions := _definitions(" ".join(f"{card.section} {card.front} {card.back}" for card in cards), macros):
        parts.append("\n".join(["$$", *definitions, "$$"]))
    section = ""
    for card in cards:
        if card.section not in (section, ""):
            parts.append(f"## {(section := card.section)}")
        parts.append(card.callout)
    return "".join(f"\n{part}\n" for part in parts)


def _definitions(text: str, macros: Mapping[str, Macro]) -> list[str]:
    """Those of the macros that a text uses, directly or through others."""
    used, pending = set[str](), set(_COMMAND.findall(text))
    while pending := (pending & macros.keys()) - used:
        used |= pending
        pending = {token for name in pending for token in macros[name].body}
    return [_definition(name, macro) for name, macro in macros.items() if name in used]


def _definition(name: str, macro: Macro) -> str:
    arity = f"[{macro.arity}]" if macro.arity else ""
    default = "" if macro.default is None else f"[{''.join(macro.default)}]"
    return f"\\newcommand{{{name}}}{arity}{default}{{{''.join(macro.body)}}}"
