"""The named results that ship with the program. `docs/reference/references.md` describes their files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

from studycli.latex.readings import Question
from studycli.maths.matching.abstraction import PI_AS_LETTER
from studycli.maths.matching.quantities import Quantity
from studycli.references.entry import Custom, Entry, Form, Letter, rank_in
from studycli.references.forms import quantities_named, statements_in
from studycli.references.glossary import keywords

FOLDER = Path(__file__).parents[1] / "library"
LANGUAGES = ("French", "German", "Spanish", "Italian", "Portuguese")

_TITLE = re.compile(r"^## (.+)\n", re.MULTILINE)
_FORMULA = re.compile(r"\$([^$]+)\$")
_FIELD = re.compile(rf"^(Letters|Names|{'|'.join(LANGUAGES)}|Context|Confirmed): ?(.*)", re.MULTILINE)
_LETTER = re.compile(
    r"^- (?P<spellings>(?:\$[^$]+\$,? ?)+): (?P<meanings>[^;\[\n]*)(?:\[(?P<unit>.*)\])?(?P<optional>; may be .*)?",
    re.MULTILINE,
)
_SEVERAL_LETTERS = re.compile(r"\\(?:mathrm|text|operatorname)\{([A-Za-z]{2,})\}|^([A-Za-z]{2,})(?![A-Za-z])")


@dataclass(frozen=True, eq=False)
class Article:
    """The text of an entry. Its formulas are read only when it is needed."""

    file: Path
    subject: str
    line: int
    title: str
    text: str

    @cached_property
    def fields(self) -> dict[str, str]:
        return dict(_FIELD.findall(self.text))

    @cached_property
    def card(self) -> str:
        """Its question and answer."""
        end = _FIELD.search(self.text)
        return self.text[: end and end.start()].strip()

    @property
    def question(self) -> str:
        return self.card.partition("\nA:")[0].removeprefix("Q:").strip()

    @property
    def answer(self) -> str:
        return self.card.partition("\nA:")[2].strip()

    @cached_property
    def legend(self) -> list[re.Match[str]]:
        return list(_LETTER.finditer(self.text))

    @cached_property
    def names(self) -> list[frozenset[str]]:
        """The keywords of each of its names. Its title is one, if more than one keyword is left of it."""
        written = ";".join(self.fields.get(each, "") for each in ("Names", *LANGUAGES)).split(";")
        title = [keywords(self.title)] * (len(keywords(self.title)) > 1)
        return list(dict.fromkeys(filter(None, (*title, *map(keywords, written)))))


class LibraryEntry(Entry):
    """Each part is read from its article when it is first needed."""

    def __init__(self, article: Article, customs: Mapping[str, Custom]) -> None:
        self.article, self.customs = article, customs
        self.title, self.file, self.line = article.title, str(article.file), article.line

    @cached_property
    def _spellings(self) -> list[list[str]]:
        return [_FORMULA.findall(each["spellings"]) for each in self.article.legend]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(a or b for each in chain(*self._spellings) for a, b in _SEVERAL_LETTERS.findall(each))

    @cached_property
    def picks(self) -> Mapping[Question, int]:
        return {(PI_AS_LETTER, ""): 1} if any(r"\pi" in each for each in self._spellings) and not self._has_pi else {}

    @property
    def _has_pi(self) -> bool:
        """Whether its formulas have the constant, though a letter may be spelt alike."""
        return r"\pi" in self.article.card and not any(each[0].startswith(r"\pi") for each in self._spellings)

    @cached_property
    def has_optional_letters(self) -> bool:
        return any(each["optional"] for each in self.article.legend)

    @cached_property
    def letters(self) -> Sequence[Letter]:
        found = (_letter(*each, self.names) for each in zip(self.article.legend, self._spellings, strict=True))
        return [each for each in found if each.spellings]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        article = self.article
        text = " ".join(
            [
                article.title,
                article.card,
                article.fields.get("Context", ""),
                *(each["meanings"] + (each["unit"] or "") for each in article.legend),
            ]
        )
        return keywords(_FORMULA.sub(" ", text)).union(*article.names, *map(keywords, self.names))

    @cached_property
    def titles(self) -> Sequence[frozenset[str]]:
        return self.article.names

    @cached_property
    def context(self) -> frozenset[str]:
        return keywords(self.article.fields.get("Context", "")).union(*self.article.names)

    @cached_property
    def forms(self) -> Sequence[Form]:
        return self._forms_in(self.article.answer)

    @cached_property
    def settings(self) -> Sequence[Form]:
        return self._forms_in(self.article.question)

    def _forms_in(self, part: str) -> list[Form]:
        text, forms = self.article.text, list[Form]()
        for formula in _FORMULA.finditer(text, start := text.find(f": {part}"), start + len(part) + 2):
            line = self.line + 1 + text.count("\n", 0, formula.start())
            own = text[text.rfind("\n", 0, formula.start()) + 1 :].partition("\n")[0]
            label = keywords(_FORMULA.sub(" ", self.article.question + own if own.startswith("A:") else own))
            is_proviso = text.endswith(" for ", 0, formula.start())
            forms += [
                Form(each, formula[1], line, self.names, self.picks, label, is_proviso)
                for each in statements_in(formula[1])
            ]
        return forms


def _letter(line: re.Match[str], spellings: Sequence[str], names: frozenset[str]) -> Letter:
    quantities = chain.from_iterable(_spelt(each, names & set(re.findall("[A-Za-z]{2,}", each))) for each in spellings)
    meanings = (keywords(each) for each in _FORMULA.sub(" ", line["meanings"]).split(","))
    return Letter(
        tuple(quantities),
        tuple(filter(None, meanings)),
        line["unit"],
        tuple(map(int, re.findall("[01]", line["optional"] or ""))),
        rank_in(line["meanings"]),
        line["meanings"].split(",")[0].strip(),
    )


@cache
def _spelt(latex: str, names: frozenset[str]) -> list[Quantity]:
    if latex.strip() in (r"\pi", r"\Pi"):
        return [Quantity("π" if "p" in latex else "Π")]
    return [quantity for written in statements_in(latex)[:1] for quantity in quantities_named(written, names)]


@cache
def articles() -> dict[str, Article]:
    """By their titles."""
    found = {}
    for file in sorted(FOLDER.glob("*.md")):
        before, *parts = _TITLE.split(file.read_text("utf-8"))
        line = before.count("\n") + 1
        for title, text in zip(parts[::2], parts[1::2], strict=True):
            found[title] = Article(file, before.partition("\n")[0].lstrip("# "), line, title, text)
            line += text.count("\n") + 1
    return found
