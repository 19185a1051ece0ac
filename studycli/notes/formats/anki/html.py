"""The HTML of a card as Markdown. Its formulas are set aside first, since a `<` in one starts no tag."""

import html
import re
from html.parser import HTMLParser

from studycli.notes.anki_tags import tagged_formulas
from studycli.notes.formats.escaping import delimited, escaped
from studycli.notes.formats.tex.text import as_markdown
from studycli.notes.regions import RegionKind

# Noncharacters: for the rule above an answer, for the end of the field that answers, and around a formula's number.
RULE, ANSWER_END, _PLACE = "\ufdd3", "\ufdd4", "\ufdd5"
RESERVED = re.compile("[\ufdd0-\ufdd5\ue000-\ue004]")
UNSHOWN = re.compile(r"<(script|style|metadata)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)

_FORMULA = re.compile(
    r"""\\\((?P<inline>(?:[^\\]|\\[^()])*+)\\\) | \\\[(?P<display>(?:[^\\]|\\[^\[\]])*+)\\\]
      | \[\$\](?P<dollar>(?:(?!\[/?\$\]).)*+)\[/\$\] | \[\$\$\](?P<dollars>(?:(?!\[/?\$\$\]).)*+)\[/\$\$\]
      | \[latex\](?P<text>(?:(?!\[/?latex\]).)*+)\[/latex\]
      | <anki-mathjax(?P<block>[^<>]*block="true")?[^<>]*>(?P<element>(?:(?!</?anki-mathjax).)*+)</anki-mathjax>
      | (?P<environment>\\begin\{(?P<name>(?:equation|align|gather)\*?)\}
          (?:(?!\\(?:begin|end)\{(?P=name)\}).)*+\\end\{(?P=name)\})
      | \$\$(?P<typed_display>[^$]++)\$\$
      | (?<![\\\w])\$(?![\s\d.,]*+[\s<]\w{2})
          (?P<typed>(?!\s)(?:(?!<(?:div|br|p)\b|\\[(\[]|["']\s*/?>)[^$])++)(?<!\s)\$(?!\d)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_DISPLAYED = ("display", "dollars", "environment", "typed_display")
_TAG_IN_FORMULA = re.compile(r"<(/?)([a-z]+)((?: [\w-]+=[^<>]*)?| ?/)>", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;|nbsp)")

_PARAGRAPHS = frozenset(("p", "ul", "ol", "table", "blockquote", "pre", "hr", "h1", "h2", "h3", "h4", "h5", "h6"))
_LINES = frozenset(("div", "tr", "li", "dt", "dd", "details", "summary", "center", "section"))
_AROUND = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~"}
_SCRIPTS = {"sup": "^", "sub": "_"}
_VOID = frozenset(("br", "img", "hr", "input", "meta", "link", "source", "wbr", "col"))
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
# What would start a heading, a quote or a rule.
_BLOCK_START = re.compile(r"^(?=#{1,6}(?: |$)|>|(?:[-=_] ?){2,}$)", re.MULTILINE)
_MAX_DEPTH = 200


def to_markdown(side: str, shows_hidden: bool = True) -> str:
    formulas, closed = list[str](), set(re.findall(r"</(\w+)>", side.lower()))

    def set_aside(found: re.Match[str]) -> str:
        formulas.append(_formula(found, closed))
        return f"{_PLACE}{len(formulas) - 1}{_PLACE}" + ANSWER_END * (ANSWER_END in found[0])

    reader = _Reader(shows_hidden)
    reader.feed(_BARE_AMPERSAND.sub("&amp;", _FORMULA.sub(set_aside, UNSHOWN.sub("", side))).replace("<![", "&lt;!["))
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.parts).split("\n"))
    text = _BLOCK_START.sub(r"\\", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())

    def put_back(place: re.Match[str]) -> str:
        formula = formulas[int(place[1])]
        # A dollar sign before a digit is money, and two together open a display.
        is_cramped = formula.endswith("$") and (place[2].isdigit() or place[2] == _PLACE)
        return formula + " " * is_cramped

    return re.sub(f"{_PLACE}(\\d+){_PLACE}(?=(.?))", put_back, text)


def _formula(found: re.Match[str], closed: set[str]) -> str:
    def untagged(tag: re.Match[str]) -> str:
        """The `<p>` of a mean has no end tag."""
        name = tag[2].lower()
        if name != "br" and not tag[3] and (name not in closed or (name == "p" and "</p>" not in found[0])):
            return tag[0]
        if name in _SCRIPTS:
            return "}" if tag[1] else _SCRIPTS[name] + "{"
        return "\n" * (name in ("br", "div", "p"))

    kind = "environment" if found["environment"] else found.lastgroup or ""
    latex = _TAG_IN_FORMULA.sub(untagged, found[kind].replace(ANSWER_END, ""))
    latex = _entities(latex).replace("\xa0", " ")
    if kind != "text":
        return delimited(latex, kind in _DISPLAYED or bool(found["block"]))
    whole = next(tagged_formulas(block := f"[latex]{latex}[/latex]"), None)
    if whole and whole.span == (0, len(block)):
        return delimited(whole.inner.of(block), whole.kind is RegionKind.DISPLAY)
    return as_markdown(re.sub(r"\n\s*\n", "\n", latex))


def _entities(latex: str) -> str:
    """Only those that end in a semicolon: the `&times` of a table's row is none."""
    return RESERVED.sub("", re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), latex))


class _Reader(HTMLParser):
    def __init__(self, shows_hidden: bool) -> None:
        super().__init__(convert_charrefs=False)
        self.parts: list[str] = []
        self._shows_hidden = shows_hidden
        # Each open element's tag, where its parts start, and whether it is hidden.
        self._open: list[tuple[str, int, bool]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        own = {name: value or "" for name, value in attrs}
        self._break(tag)
        if tag == "br":
            self.parts.append("\n")
        elif tag == "hr" and own.get("id") == "answer":
            self.parts.append(f"{RULE}\n\n")
        elif tag == "img" and (name := re.sub(r"[<>\n\\$]", lambda sign: f"%{ord(sign[0]):02X}", own.get("src", ""))):
            self.parts.append(f"![](<{'pasted' if name.startswith('data:') else RESERVED.sub('', name)}>)")
        elif tag == "li":
            self.parts.append("- ")
        if tag not in _VOID and len(self._open) < _MAX_DEPTH:
            is_hidden = not self._shows_hidden and ("hidden" in own or bool(_HIDDEN.search(own.get("style", ""))))
            self._open.append((tag, len(self.parts), is_hidden))

    def handle_endtag(self, tag: str) -> None:
        if not any(each[0] == tag for each in self._open):
            return
        while (element := self._open.pop())[0] != tag:
            continue
        _, start, is_hidden = element
        if is_hidden:
            del self.parts[start:]
        elif tag in _AROUND or tag in _SCRIPTS:
            self.parts[start:] = [_marked(tag, "".join(self.parts[start:]))]
        self.parts += [" "] * (tag in ("td", "th"))
        self._break(tag)

    def _break(self, tag: str) -> None:
        if tag in _PARAGRAPHS:
            self.parts.append("\n\n")
        elif tag in _LINES and self.parts and not self.parts[-1].endswith(("\n", "- ")):
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        is_verbatim = any(each[0] == "pre" for each in self._open)
        if is_verbatim or data.strip() or not (self.parts and self.parts[-1].endswith("\n")):
            self.parts.append(escaped(data if is_verbatim else data.replace("\n", " ")))

    def handle_entityref(self, name: str) -> None:
        self.handle_data(RESERVED.sub("", html.unescape(f"&{name};")).removesuffix(";") or ";")

    def handle_charref(self, name: str) -> None:
        self.handle_data(RESERVED.sub("", html.unescape(f"&#{name[:9]};")))


def _marked(tag: str, text: str) -> str:
    inner = text.strip()
    if not inner or "\n" in inner or "{{c" in inner or "}}" in inner:
        return text
    if tag in _SCRIPTS:
        return _SCRIPTS[tag] + (inner if inner.isalnum() else f"({inner})")
    return text if inner.startswith("*") else text.replace(inner, _AROUND[tag] + inner + _AROUND[tag], 1)
