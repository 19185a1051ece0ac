"""A lecture's formulas: how each is written on a card, and what it is made of."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from studycli.latex.atoms import AtomKind, Row, every_atom, solid, spelling
from studycli.latex.chains import Chain, chains_of
from studycli.latex.expansion import Macro
from studycli.latex.layout import lay_out
from studycli.latex.tokens import LatexError
from studycli.source import Span

EQUALS = "=≔≡≈←∝∼≜≃"
_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)\}")
_CITING_SIGN = re.compile(r"\\(?:overset|stackrel)\{(?:[\s,()]|\\(?:eq)?ref\{[^{}]*\})+\}(?:\{([^{}]*)\}|(=))")
_NUMBERING = re.compile(
    rf"\\(?:label|tag\*?)\s*{_BRACED}|\\(?:nonumber|notag|qedhere)\b|\\(?:begin|end)\{{(?:equation|displaymath)\*?\}}"
    r"|\\q?quad\s*\(\d+(?:\.\d+)*\)\s*$|\(\\#eq:[\w-]+\)|(?<![\\\d])(?<!\d )%.*"
)
_ALIGNMENT = re.compile(r"\\(?:begin|end)\{(?:align|aligned|split|gather|gathered|eqnarray|multline)\*?\}")
_SPACE = r"\s|~|\\[,;:! ]|\\q?quad\b"
_CLOSING = re.compile(
    rf"(?:{_SPACE}){{0,9}}(?<!\\right)(?<![\\.])([.,;])(?:{_SPACE}|\\\\){{0,9}}(?=(?:\\end\{{\w+\*?\}}\s*)?\Z)"
)
_CONTINUES = re.compile(
    r"[\s&]*(?:[=<>]|\\(?:iff|implies|(?:Long)?(?:[lL]eft)?[rR]ightarrow|approx|[lg]eq?|therefore)\b)"
)
_OPTIMISES = re.compile(
    r"\s*&?\\?(?:(?:operatorname|text|mathrm)\*?\{\s*)?(?:arg\W*)?(?:min|max)(?:imi[sz]e)?(?![a-z(])"
)
# Small whole numbers are in many a law, as are exponents.
_NUMBER = re.compile(r"(?<![\w^{])(?:\d*[.,]\d+|[5-9]|\d\d+)")
# From this many links on, a chain is working.
LONG_CHAIN = 3


def tidy(latex: str) -> str:
    """Without the labels and numbers, which mean nothing away from the lecture."""
    bare = _NUMBERING.sub("", _CITING_SIGN.sub(r"\1\2", latex))
    # A line that began with `>` would be read as a deeper quote.
    return "\n".join(line.strip() for line in bare.split("\n") if line.strip()).replace("\n>", " >")


@dataclass(eq=False)
class LectureFormula:
    latex: str
    span: Span
    is_display: bool
    macros: dict[str, Macro] = field(default_factory=dict)

    @cached_property
    def bare(self) -> str:
        """Without the sentence's punctuation, or a frame round it all."""
        bare = _CLOSING.sub("\n" if "\n" in self.latex else "", self.latex).strip()
        return replace(self, latex=boxed[1]).bare if (boxed := _BOXED.fullmatch(bare)) else bare

    @property
    def ends_sentence(self) -> bool:
        return bool((closing := _CLOSING.search(self.latex)) and closing[1] == ".")

    @property
    def one_line(self) -> str:
        return " ".join(self.bare.split())

    @cached_property
    def spelling(self) -> str:
        """Without what only lays it out, for comparing."""
        return re.sub(r"\\(?:left|right)\b|\\[,;!]|[\s{}&]", "", self.bare)

    @property
    def continues(self) -> bool:
        """Whether it starts with a sign, and so carries on from an earlier formula."""
        return bool(_CONTINUES.match(_ALIGNMENT.sub("", self.bare)))

    @property
    def is_problem(self) -> bool:
        """Whether it is something to minimise or maximise, rather than a statement about an optimum."""
        return bool(_OPTIMISES.match(_ALIGNMENT.sub("", self.bare))) and not (self.chains and self.chains[0].relations)

    @property
    def is_calculation(self) -> bool:
        """Whether it has particular numbers."""
        numbers = _NUMBER.findall(re.sub(r"\\[dt]?frac ?\d\d|_\{[^{}]*\}", "", self.bare))
        is_measured = len(numbers) + sum(not each.isdigit() for each in numbers) > 2
        return is_measured or (bool(self.chains) and len(self.symbols) < 2 and len(numbers) >= len(self.symbols))

    @cached_property
    def _row(self) -> Row:
        with suppress(LatexError):
            return lay_out(self.bare, 0, self.macros)
        return ()

    @cached_property
    def chains(self) -> list[Chain]:
        with suppress(LatexError):
            return [piece for piece in chains_of(self._row) if isinstance(piece, Chain)] if self._row else []
        return []

    @cached_property
    def signs(self) -> str:
        return "".join(relation.sign[0] for chain in self.chains for relation in chain.relations)

    @property
    def links(self) -> int:
        """How many its longest chain has."""
        return max((len(chain.relations) for chain in self.chains), default=0)

    @cached_property
    def symbols(self) -> list[str]:
        """Each letter with its accent and subscript, in order of first use."""
        return list(dict.fromkeys(_symbols(self._row)))

    @cached_property
    def equations(self) -> list[Chain]:
        """Its first chain and any further equations, without the conditions that follow them."""
        related = [chain for chain in self.chains if chain.relations and chain.sides[0]]
        return related[:1] + [
            chain
            for chain in related[1:]
            if chain.relations[0].sign[0] in EQUALS and len(list(_symbols(chain.sides[1]))) > 1
            if not re.search(r"\\text|\\forall", self.bare[related[0].span.end : chain.span.start])
        ]

    def left_side(self, chain: Chain) -> "LectureFormula":
        return self.part(Span(chain.span.start, chain.relations[0].span.start))

    def right_side(self, chain: Chain) -> "LectureFormula":
        return self.part(Span(chain.relations[-1].span.end, chain.span.end))

    def sign(self, chain: Chain) -> str:
        return chain.relations[0].span.of(self.bare)

    @cached_property
    def ends(self) -> "LectureFormula":
        """A chain of equalities without its middle, and anything else as it is."""
        if len(self.chains) != 1 or not self.equations or len(self.signs) < 2 or self.signs.strip("="):
            return self
        [chain] = self.chains
        return replace(self, latex=f"{self.left_side(chain).latex} = {self.right_side(chain).latex}")

    @property
    def parts(self) -> list["LectureFormula"]:
        """What else could be the result in a display: the first link or the ends of its chain, or each equation."""
        own = [self.part(chain.span).ends for chain in self.equations] if len(self.equations) > 1 else [self.ends]
        if self.ends is not self:
            own.insert(0, self.part(Span(self.chains[0].span.start, self.chains[0].relations[1].span.start)))
        return [each for each in own if each is not self and "\\begin" not in each.latex and each.equations]

    def part(self, span: Span) -> "LectureFormula":
        latex = _ALIGNMENT.sub("", span.of(self.bare))
        if "\\begin" not in latex:
            latex = re.sub(r"\\\\(?:\[\w+\])?|(?<!\\)&", " ", latex)
        return replace(self, latex=" ".join(latex.strip("& \n").split()))

    @property
    def size(self) -> int:
        return sum(1 for _ in every_atom(solid(self._row)))

    @property
    def is_name(self) -> bool:
        """Whether it is one symbol or word, perhaps with letters as its arguments."""
        row = solid(self.chains[0].sides[0]) if len(self.chains) == 1 and not self.signs else ()
        if not 0 < len(row) < 3 or row[0].kind not in (AtomKind.LETTER, AtomKind.ACCENT, AtomKind.WORD, AtomKind.TEXT):
            return False
        return len(row) == 1 or (row[1].kind is AtomKind.FENCE and not re.search(r"[-+/]", spelling(row[1:])))


def _symbols(row: Row) -> Iterator[str]:
    for atom in row:
        if atom.kind in (AtomKind.LETTER, AtomKind.ACCENT):
            accented = "".join(map(spelling, atom.parts))
            yield atom.text + accented + (f"_{spelling(atom.sub)}" if atom.sub else "")
        else:
            for part in atom.parts:
                yield from _symbols(part)
        yield from _symbols(atom.sup or ())
