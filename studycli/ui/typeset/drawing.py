"""Signs that grow with what they hold: brackets, rules, radicals, braces and frames."""

from studycli.ui.ascii import spell
from studycli.ui.typeset.boxes import Box, annotated, beside, column, stack, text

# The top, the filling, the middle and the bottom, in Unicode and in ASCII.
_TALL = {
    "(": ("⎛⎜⎜⎝", "/||\\"),
    ")": ("⎞⎟⎟⎠", "\\||/"),
    "[": ("⎡⎢⎢⎣", "[[[["),
    "]": ("⎤⎥⎥⎦", "]]]]"),
    "{": ("⎧⎪⎨⎩", "/|<\\"),
    "}": ("⎫⎪⎬⎭", "\\|>/"),
    "⌊": ("⎢⎢⎢⎣", ("|", "|", "|", "|_")),
    "⌋": ("⎥⎥⎥⎦", (" |", " |", " |", "_|")),
    "⌈": ("⎡⎢⎢⎢", ("|^", "|", "|", "|")),
    "⌉": ("⎤⎥⎥⎥", ("^|", " |", " |", " |")),
    "|": ("││││", "||||"),
    "∣": ("││││", "||||"),
    "‖": ("║║║║", ("||",) * 4),
}
_BRACES = {"over": ("╭─┴╮", ".-^."), "under": ("╰─┬╯", "'-v'")}
_WIDE_ACCENTS = {"\u0304": "___", "\u0302": "╱‾╲", "\u0303": "~~~", "\u20d7": "──→", "\u20d6": "←──"}


def can_stretch(sign: str) -> bool:
    return sign in _TALL


def bracket(sign: str, around: Box, is_ascii: bool) -> Box:
    """A bracket as tall as a box, if it has a tall form."""
    if around.height == 1 or sign not in _TALL:
        return text(spell(sign) if is_ascii else sign)
    top, filling, middle, bottom = _TALL[sign][is_ascii]
    centre = (around.height - 1) // 2
    between = [middle if line == centre else filling for line in range(1, around.height - 1)]
    return column([top, *between, bottom], around.baseline)


def rule(width: int, is_ascii: bool) -> Box:
    return text("─-"[is_ascii] * width)


def radical(radicand: Box, degree: Box, is_ascii: bool) -> Box:
    roofed = stack([text("_" * radicand.width), radicand], baseline=radicand.baseline + 1)
    if radicand.height == 1:
        return beside([degree, text("\\/" if is_ascii else "√"), roofed])
    stem, foot = ("|", "\\") if is_ascii else ("│", "╲")
    hook = stack([degree, text(foot)], "r", degree.height - radicand.depth)
    return beside([hook, column(stem * radicand.height, radicand.baseline), roofed])


def brace(side: str, width: int, is_ascii: bool) -> Box:
    left, filling, middle, right = tuple(_BRACES[side][is_ascii])
    return text(left + middle.center(max(1, width - 2), filling) + right)


def wide_accent(accent: str, under: Box, is_ascii: bool) -> Box | None:
    if accent == "\u0332":
        return annotated(under, under=[text("‾~"[is_ascii] * under.width)])
    if accent not in _WIDE_ACCENTS or under.width < 2 or (is_ascii and accent != "\u0304"):
        return None
    left, filling, right = tuple(_WIDE_ACCENTS[accent])
    return annotated(under, [text(left + filling * (under.width - 2) + right)])


def frame(inner: Box, is_ascii: bool) -> Box:
    corners, side = ("++++", "|") if is_ascii else ("┌┐└┘", "│")
    line, wall = rule(inner.width + 2, is_ascii).plain, column(side * inner.height, inner.baseline)
    walled = beside([wall, inner.padded(inner.width + 2, "c"), wall])
    return annotated(walled, [text(corners[0] + line + corners[1])], [text(corners[2] + line + corners[3])])
