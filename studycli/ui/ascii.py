"""Text for a stream that is not Unicode: `α ≤ x²` is spelled `alpha <= x^2`, and nothing becomes `?`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from studycli.latex import symbols
from studycli.ui.letterforms import SUBSCRIPTS, SUPERSCRIPTS, pairs

_COMMANDS = symbols.LETTERS | symbols.SIGNS | symbols.RARE_SIGNS | symbols.ACCENTS
# A sign goes by the name of its first command, unless there is a better spelling here.
_NAMES = {glyph: command[1:] for command, glyph in reversed(_COMMANDS.items())} | pairs("""
    −- ±+/- ∓-/+ ·* ÷/ ≤<= ≥>= ≠!= ≈~= ∼~ ≪<< ≫>> ≔:= ≕=: →-> ←<- ↔<-> ⇒=> ⇐<== ⇔<=> ↦|-> ∣| ∥|| ‖|| ⊢|- ⊨|=
    …... ⋯... ⋮: ⋱`. ⟨< ⟩> ⌊|_ ⌋_| ⌈|^ ⌉^| ⟦[[ ⟧]] ′' ″'' ∞inf ∧and ∨or ¬not ∩intersect ∪union ∖\\ ⊕(+) ⊗(x) ⊙(.)
    √sqrt ∛cbrt ∜root4 ½(1/2) ¼(1/4) ¾(3/4) °deg •* ‘' ’' “" ”" „" «<< »>> ‹< ›> –- —-- ‐- ‑- ✓ok ✔ok ✗x ✘x ⚠! ⏎Enter
    ßss æae ÆAE œoe ŒOE øo ØO łl ŁL đd 。. 、,
    █# ▉# ▊# ▋# ▌| ▍| ▎| ▏| ▓% ▒+ ░. ▁_ ▂. ▃: ▄- ▅= ▆+ ▇* ■# □_ ▪# ●* ∙. ○o ◦o ▶> ▸> ►> ─- ━- ═= ╸- ╺- │| ┃| ║|
""")
_SMALL = {small: plain for table in (SUPERSCRIPTS, SUBSCRIPTS) for plain, small in table.items()}
_UNIT = re.compile(
    "(?P<above>[{}]+)|(?P<below>[{}]+)|(?P<base>[^\\s])(?P<accents>[{}]+)|[^\\0-\\x7f{}]".format(
        "".join(SUPERSCRIPTS.values()), "".join(SUBSCRIPTS.values()), "".join(symbols.ACCENTS.values()), "𝐀-𝐳𝟎-𝟗"
    )
)


def is_unicode(encoding: str) -> bool:
    return encoding.startswith("utf")


def spell(text: str, encoding: str = "ascii") -> str:
    """The text as the encoding can hold it, except that bold letters stay for the console to give them a style."""
    parts, position = [], 0
    for start, end, spelling in respellings(text, encoding):
        parts += [text[position:start], spelling]
        position = end
    return "".join([*parts, text[position:]])


def respellings(text: str, encoding: str) -> Iterator[tuple[int, int, str]]:
    """The stretches of a text that must change, each with its spelling, set off from neighbours it would run into."""
    if text.isascii() or is_unicode(encoding):
        return
    position, last = 0, ""
    for unit in _UNIT.finditer(text):
        start, end = unit.span()
        before, after = text[start - 1] if start > position else last, text[end : end + 1]
        spelling = _unit(unit, encoding)
        is_script = unit.lastgroup in ("above", "below")
        if is_script or (len(spelling) > 1 and spelling[0].isalpha() and unit[0] not in "ßæÆœŒ"):
            lead = before.isalnum() and not is_script
            trail = after.isalnum() and after not in _SMALL
            spelling = " " * lead + spelling + " " * trail
        position, last = end, spelling[-1:]
        yield start, end, spelling


def _unit(unit: re.Match[str], encoding: str) -> str:
    if unit.lastgroup in ("above", "below"):
        script = "".join(_SMALL[small] for small in unit[0]).replace("−", "-")
        is_whole = re.fullmatch(r".|\d+|\(.\)", script)
        return ("^" if unit["above"] else "_") + (script if is_whole else f"({script})")
    if unit["accents"]:
        spelling = _character(unit["base"], encoding)
        for accent in unit["accents"]:
            spelling = f"{_NAMES[accent]}({spelling})"
        return spelling
    return _character(unit[0], encoding)


@cache
def _character(character: str, encoding: str) -> str:
    if character.isascii() or (character.isalpha() and character.encode(encoding, "ignore")):
        return character
    if character in _NAMES:
        return _NAMES[character]
    if "─" <= character <= "╿":
        return "+"  # A corner or a crossing.
    plain = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    if not plain or plain == character:
        name = unicodedata.name(character, "").lower()
        is_sign = name and unicodedata.category(character).startswith("S") and character != "\ufffd"
        return f"<{name}>" if is_sign else ascii(character)[1:-1]
    plain, font = spell(plain, encoding), symbols.font_of(character)
    if font == "bold":
        return "".join(symbols.styled(letter, font) for letter in plain)
    if font == "double":
        return plain * 2 if plain.isalpha() else f"bb{plain}"
    is_latin = character < "ɐ" or "LATIN" in unicodedata.name(character, "")
    if character.isalpha() and not (font or is_latin or plain.isalpha()):
        return ascii(character)[1:-1]  # Its parts would not tell it from its neighbours in the alphabet.
    return {"script": "cal", "fraktur": "frak"}.get(font, "") + plain
