"""Prose as drafting sees it: one character for each formula, one kind of emphasis, and no other markup."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from studycli.draft.reading.formulas import LectureFormula, tidy
from studycli.latex.expansion import definitions_in
from studycli.notes.document import TEX, Document
from studycli.notes.formats.tex.text import as_markdown
from studycli.notes.regions import Region, RegionKind
from studycli.source import Problem, Span, StudyError

# Private-use characters. Each of the two planes numbers the formulas of its kind.
_FIRST_INLINE, _FIRST_DISPLAY, _FIRST_CODE = 0xF0000, 0x100000, 0xFC000
MAX_FORMULAS = 10_000
# No one displays a formula of fewer characters than this.
_SYMBOL = 6
INLINE, DISPLAY, CODE = "[\U000f0000-\U000fbfff]", "[\U00100000-\U0010ffff]", "[\U000fc000-\U000fffff]"
MATHS = "[\U000f0000-\U000fbfff\U00100000-\U0010ffff]"
OPEN, CLOSE = "\ue010", "\ue011"
# What cannot be shown on a card: a cross-reference, a picture, a listing or a broken formula.
ELSEWHERE = "\ue012"
TERM = f"{OPEN}[^{CLOSE}]+{CLOSE}"

# Our own stand-ins, and controls that a terminal would obey.
_RESERVED = re.compile("[\ue010-\ue012\U000f0000-\U0010ffff\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_DISPLAY_ONLY = re.compile(r"\{(?:split|align|gather|eqnarray|multline)\*?\}")
# Not the start of a line that a sentence has only wrapped onto.
_LINE_START = re.compile(r"(?:\n[> ]*|(?::|:\*\*|^#.*|^\$.*\$)) *\n[> ]*\Z", re.MULTILINE)
_LINE_END = re.compile(r"[., ]*$", re.MULTILINE)
_TEX_HEADING = re.compile(r"^\\(?:sub)*section\b", re.MULTILINE)
_ENVIRONMENT_EDGE = re.compile(
    r"(?P<edge>\\(?:begin|end)\{[a-zA-Z]+\*?\})(?:\[(?P<option>[^\]]*)\]|\{(?P<argument>[^{}]*)\}(?:\{[^{}]*\})?)?"
)
_ROLE = re.compile(r"(?::\w+:|\{\w+\})\Z")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"(?::(?:eq)?label:|\s?:citep?:|\s?\{{cite\}}){ELSEWHERE}|\\label\{{[^}}]*\}}|\{{\{{<.*?>\}}\}}", ""),
        (r"[ ~]?(?:\\cite\w*\{[^}]*\}|\[\^\w+\]|\[@[^\]]*\]|(?<= )\[\d+(?:, ?\d+)*\](?=[.,]))", ""),
        (r"\[([^\[\]]*)\]\{\.[^{}]*\}", r"\1"),
        (r"(?<!:)(?<!: )\{:? ?(?:#|data-)[^}]*\}|(?<=\w) \{(?:-|\.\w)[^}]*\}$|\^\[[^\[\]]*\]", ""),
        (r"\\@ref\([^()]*\)", ELSEWHERE),
        (rf"(?<={DISPLAY})([.,]?)\s*\((?:\d+(?:\.\d+)*[a-z]?|\*+|\w+(?:[-_:]\w+)+)\)\s*$", r"\1"),
        (rf"(?::\w+:|\{{\w+\}}){ELSEWHERE}|\\(?:eq|c|C|auto)?ref\{{[^}}]*\}}|(?<!\w)@\w+-[\w-]+", ELSEWHERE),
        (r"!\[\[[^\]]{1,300}\]\]|!\[.{0,500}\]\([^()]*\)(?:\{[^}]*\})?|<img\b[^>]*>", ELSEWHERE),
        (r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1"),
        (r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)", r"\1"),
        (rf"[\[(]\*\*({DISPLAY}[.,]?)\*\*[\])]", r"\1"),
        (r"(?<!\w)_(\*\*[^*]+\*\*)_(?!\w)", r"\1"),
        (r"^(\s*(?:[-*+] )?\*\*[A-Z][^*]+\w)(\*\* (?:If|Let|For|The|An?) )", r"\1:\2"),
        (r"</?su[pb]>|(?<= \() ", ""),
        (r"(?<=\w)--(?=\w)", "–"),
        (r"https?://\S+", ELSEWHERE),
        (r"(?<!\w)@([A-Z][a-z]+)[\w:]*\w", r"\1"),
        (r"</?(?:b|i|em|strong|mark|dfn)(?: [^>]*)?>", "**"),
        (r"</?(?:br|p|div|span|center|a|u|ins|figure|font|small|big)\b[^>]*>", ""),
    )
]
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3}|==)(?=[^\s*_])(.{1,400}?)(?<=[^\s*_])\1(?![\w*])", re.DOTALL)
_SET_OFF = re.compile(r"\[\*\*(.{1,400}?)\*\*\]|\(\*\*(.{20,400}?)\*\*\)", re.DOTALL)
_ASIDE = re.compile(rf"\s*\((?:[^()]+{ELSEWHERE}| ?(?:see|cf\.|as|to be \w+ed) )[^()]*\)", re.IGNORECASE)


class Markup:
    """Keeps what each stand-in character stands for."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.macros = definitions_in(harmless(document.macros))
        self.formulas: dict[str, LectureFormula] = {}
        self._code: dict[str, str] = {}
        if len(document.scan.regions) > MAX_FORMULAS:
            message = f"more than the limit of {MAX_FORMULAS:,} formulas to draft from; split the file"
            raise StudyError(Problem(str(document.source.path), None, message))

    def lines(self) -> list[tuple[int, str]]:
        """Each line's number and text. A formula of several lines stays within one, and cards are passed over."""
        source, scan, position = self._document.source, self._document.scan, self._document.body_start
        text = harmless(scan.text)
        lines = [(source.line_at(position), "")]
        for region in (*scan.regions, None):
            end = region.span.start if region else len(text)
            for number, piece in enumerate(text[position:end].split("\n")):
                if number:
                    lines.append((source.line_at(position), ""))
                lines[-1] = (lines[-1][0], lines[-1][1] + piece)
                position += len(piece) + 1
            if region:
                lines[-1] = (lines[-1][0], lines[-1][1] + self._stand_in(region, text))
                position = region.span.end
        ends = ((source.line_at(note.span.start), source.line_at(note.span.end)) for note in self._document.notes)
        on_cards = {number for first, last in ends for number in range(first, last + 1)}
        plain_lines = [(number, ELSEWHERE if number in on_cards else _plain_line(line)) for number, line in lines]
        if self._document.format == TEX or _TEX_HEADING.search(text):
            return [(number, part) for number, line in plain_lines for part in _from_tex(line)]
        return plain_lines

    def _stand_in(self, region: Region, text: str) -> str:
        written = region.span.of(text)
        if region.is_maths:
            latex = tidy(region.inner.of(text))
            if not latex or definitions_in(latex):
                return ""
            return self.add(LectureFormula(latex, region.span, self._is_display(region), self.macros))
        if region.kind is RegionKind.COMMENT:
            return ""
        is_role = _ROLE.search(text, max(0, region.span.start - 20), region.span.start)
        if region.kind is not RegionKind.CODE or "\n" in written or is_role:
            return ELSEWHERE
        self._code[character := chr(_FIRST_CODE + len(self._code))] = written
        return character

    def _is_display(self, region: Region) -> bool:
        if region.kind is RegionKind.DISPLAY:
            return not (self._doubles_in_line and self._is_in_text(region))
        # Many set a formula off by giving it a line, but keep to single dollars.
        text, (start, end) = self._document.scan.text, region.span
        ends_line = region.inner.end - region.inner.start > _SYMBOL and _LINE_END.match(text, end)
        return bool(ends_line and _LINE_START.search(text, max(0, start - 200), start))

    @cached_property
    def _doubles_in_line(self) -> bool:
        """Whether the author writes `$$x$$` for maths in running text, as kramdown wants."""
        displays = (region for region in self._document.scan.regions if region.kind is RegionKind.DISPLAY)
        return sum(each.inner.end - each.inner.start < _SYMBOL and self._is_in_text(each) for each in displays) > 2

    def _is_in_text(self, region: Region) -> bool:
        text, (start, end) = self._document.scan.text, region.span
        before, after = text[max(0, start - 4) : start].rpartition("\n")[2], text[end : end + 4].partition("\n")[0]
        return "\n" not in region.span.of(text) and bool(re.search(r"[^\s>.,]", before + after))

    def add(self, formula: LectureFormula) -> str:
        character = chr((_FIRST_DISPLAY if formula.is_display else _FIRST_INLINE) + len(self.formulas))
        self.formulas[character] = formula
        return character

    def symbol(self, latex: str) -> LectureFormula:
        """A formula for running text that has no place of its own in the lecture."""
        return LectureFormula(latex, Span(0, 0), False, self.macros)

    def formulas_in(self, text: str) -> list[LectureFormula]:
        return [self.formulas[character] for character in re.findall(MATHS, text)]

    def symbols_in(self, text: str) -> set[str]:
        return {symbol for formula in self.formulas_in(text) for symbol in formula.symbols}

    def one_line(self, text: str) -> str:
        """Markdown for a title or a question, with any displayed formula run in."""

        def run_in(found: re.Match[str]) -> str:
            formula = self.formulas[found[0]]
            if not formula.is_display:
                return f"${' '.join(formula.latex.split())}$"
            return f"${_DISPLAY_ONLY.sub('{aligned}', formula.one_line)}$"

        text = re.sub(rf"(?<={INLINE}) (?={DISPLAY})", ": ", " ".join(plain(text).split()))
        return self.with_code(re.sub(MATHS, run_in, text))

    def markdown(self, text: str) -> str:
        """Markdown for an answer, with each displayed formula on its own lines."""

        def shown(found: re.Match[str]) -> str:
            if found[1] is None:
                return self.one_line(found[0])
            latex = self.formulas[found[1]].bare
            return f"\n$$\n{latex}\n$$\n" if "\n" in latex else f"\n$${latex}$$\n"

        text = re.sub(rf"{OPEN}([^{CLOSE}]*{DISPLAY}[^{CLOSE}]*){CLOSE}", r"\1", text)
        text = re.sub(rf"({INLINE})\.", lambda stop: stop[1] if self.formulas[stop[1]].ends_sentence else stop[0], text)
        text = re.sub(rf" *({DISPLAY})[ .,;]*|{INLINE}", shown, text).replace(OPEN, "**").replace(CLOSE, "**")
        return re.sub(r";\Z", ".", re.sub(r"\s*\n", "\n", self.with_code(text)).strip())

    def with_code(self, text: str) -> str:
        return re.sub(CODE, lambda found: self._code[found[0]], text)


def harmless(text: str) -> str:
    return _RESERVED.sub(" ", _COLOUR_CODE.sub(lambda found: " " * len(found[0]), text))


def _plain_line(line: str) -> str:
    for pattern, replacement in _REWRITES:
        line = pattern.sub(replacement, line)
    return unicodedata.normalize("NFC", line.rstrip())


def _from_tex(line: str) -> Iterator[str]:
    """As lines of Markdown, with each start and end of an environment on one of its own."""
    position = 0
    for edge in _ENVIRONMENT_EDGE.finditer(line):
        yield from filter(None, as_markdown(line[position : edge.start()]).split("\n"))
        title, position = as_markdown(edge["option"] or edge["argument"] or ""), edge.end()
        yield f"{edge['edge']}[{title}]" if title else edge["edge"]
    if not line.strip():
        yield ""
    yield from filter(None, as_markdown(line[position:]).split("\n"))


def emphasised(text: str) -> str:
    """Mark emphasis, which may run over a line's end, and drop asides that point elsewhere."""
    text = _SET_OFF.sub(lambda found: found[1] or found[2], text)
    text = _EMPHASIS.sub(lambda found: f"{OPEN}{found[2].strip('*_')}{CLOSE}", text)
    return _ASIDE.sub("", re.sub(rf"{OPEN}((?:[Tt]he|[Aa]n?) )(?=\w+(?: \w+){{0,3}}{CLOSE})", rf"\1{OPEN}", text))


def plain(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")
