"""What the lecture says that its symbols are, so that a card can say it too."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.formulas import Formula
from studycli.draft.lecture import Lecture, Section, Sentence
from studycli.draft.markup import DISPLAY, INLINE, MATHS, plain
from studycli.draft.proposal import Proposal, is_teaching

_PHRASE = r"(?P<phrase>(?:the|an?) [^,.;:()]+?)(?=[,.;:]| and (?:let )?" + INLINE + "|$)"
_GLOSSES = [
    english.pattern(
        rf"(?:^|\b(?:let|where|here|and) |, )(?P<symbol>{INLINE}) (?:be|is|denotes?|represents?) {_PHRASE}"
    ),
    english.pattern(rf"\bdenot(?:e|ing) (?:by|with) (?P<symbol>{INLINE}) {_PHRASE}"),
    english.pattern(rf"\bdenote (?P<phrase>the [^,.;:()]+?) (?:by|with|as) (?P<symbol>{INLINE})"),
    english.pattern(rf"\b(?:use|write) (?P<symbol>{INLINE}) (?:to denote|for) {_PHRASE}"),
    english.pattern(
        rf"""(?=\b(?P<phrase>(?:the|our|(?<=given )an?|(?<=consider )an?)
        [ ](?:(?!the |an? )[\w–-]+ ){{0,3}}[\w-]+(?<!ing)(?<!ed)) (?P<symbol>{INLINE})(?!-))"""
    ),
]
_STIPULATES = english.pattern(r"\b(?:let|suppose|where|define[sd]?|denote[sd]?|write|set|with)\b[^,]*$")
# These say what kind of thing a symbol is, but not what it stands for.
_KINDS = frozenset({"real", "rational", "integer", "positive", "random", "given", "range", "interval"})
_FILLERS = frozenset({"given", "associated", "corresponding", "required", "same", "new"})
_INTRODUCES = english.pattern(
    rf"\b(?:an?|the) (?P<place>[\w -]+?),? (?:where|in which) we introduce (?P<symbol>{INLINE})"
)
# Variables, indices, counts and constants, which a reader takes as they come.
_CUSTOMARY = frozenset("xyzXYtijknNedfpπ")
# In sentences.
NEAR = 8
IN_MIND = 24
MAX_CARRIED = 4
MAX_DEFINITION = 170


@dataclass(frozen=True)
class Meaning:
    sentence: Sentence
    # As a clause after "where".
    text: str
    definition: Formula | None = None
    # The variant of the subject that the symbol belongs to, such as "damped model".
    variant: str = ""


def glosses(lecture: Lecture, text: str) -> Iterator[tuple[str, str]]:
    """Each formula that a text names, as in "the step size $h$" or "$h$ is the step size", with that name."""
    for found in (found for gloss in _GLOSSES for found in gloss.finditer(plain(text))):
        formula, phrase = lecture.markup.formulas[found["symbol"]], found["phrase"].replace(" following ", " ")
        is_apposed = found.end("phrase") + 1 == found.start("symbol")
        if is_apposed and not _is_label(lecture, phrase):
            continue
        if formula.signs in ("", "∈", ">") and english.is_noun_phrase(phrase, 12) and english.telling(phrase) - _KINDS:
            yield found["symbol"], re.sub("^our ", "the ", phrase[0].lower() + phrase[1:])


def _is_label(lecture: Lecture, phrase: str) -> bool:
    """Whether the words before a symbol name it. One word says too little, and a verb takes it as its object."""
    is_simple = english.head(phrase) == phrase and not english.is_plural(phrase)
    is_full = len(english.content(phrase) - _FILLERS) > 1
    return is_simple and is_full and phrase.split()[-1] not in lecture.verbs - english.VAGUE_WORDS


def _letters(formulas: Iterable[Formula]) -> set[str]:
    return {symbol.partition("_")[0] for formula in formulas for symbol in formula.symbols}


def _is_helpful(meaning: Meaning) -> bool:
    """An instance explains nothing, and nor does a mere renaming to an accented letter, which wants explaining too."""
    if not (formula := meaning.definition):
        return True
    body = formula.sides[-1]
    return not formula.is_particular and not (body.is_name and body.is_accented)


class Symbols:
    def __init__(self, lecture: Lecture, tainted: Container[Formula]) -> None:
        self._lecture, self._markup, self._tainted = lecture, lecture.markup, tainted
        self._meanings: dict[str, list[Meaning]] = defaultdict(list)
        # The first sentence to use each symbol, in each section and, under None, in the lecture.
        self._first_use: dict[tuple[str, Section | None], Sentence] = {}
        for sentence in filter(is_teaching, lecture.sentences):
            for symbol, scope in product(self._markup.symbols_in(sentence.text), (sentence.section, None)):
                self._first_use.setdefault((symbol, scope), sentence)
            for symbol, meaning in self._read(sentence):
                self._meanings[symbol].append(meaning)

    def _read(self, sentence: Sentence) -> Iterator[tuple[str, Meaning]]:
        for found in re.finditer(MATHS, sentence.text):
            formula = self._markup.formulas[found[0]]
            is_stipulated = formula.is_display or _STIPULATES.search(sentence.text[: found.start()])
            if is_stipulated and (definition := formula.definition):
                yield definition.symbols[0], Meaning(sentence, self._markup.add(definition.inline), formula)
        for symbol, phrase in glosses(self._lecture, sentence.text):
            if (name := self._markup.formulas[symbol].subject).is_name:
                verb = "are" if english.is_plural(phrase) else "is"
                yield name.symbols[0], Meaning(sentence, f"{symbol} {verb} {phrase}")
        for found in _INTRODUCES.finditer(plain(sentence.text)):
            if (name := self._markup.formulas[found["symbol"]]).is_name and english.is_name(found["place"]):
                text = f"{found['symbol']} comes from the {found['place']}"
                yield name.symbols[0], Meaning(sentence, text, variant=found["place"])

    def _meaning(self, symbol: str, sentence: Sentence) -> Meaning | None:
        """Letters are reused, so a meaning is trusted only if it came with the letter and has had no rival since."""
        known = self._meanings.get(symbol, [])
        earlier = known[: bisect_right(known, sentence.number, key=lambda each: each.sentence.number)]
        for meaning in reversed(earlier[-2:]):
            home = meaning.sentence
            if home.role in (Role.EXAMPLE, Role.PROOF, Role.THEOREM) and home.box is not sentence.box:
                return None
            is_near = home.section is sentence.section and (
                bool(meaning.definition) or sentence.number - home.number <= NEAR
            )
            is_first = home.number - self._first_use[symbol, home.section if is_near else None].number <= 1
            is_alone = sum(bool(each.definition) == bool(meaning.definition) for each in known[:9]) == 1
            if (is_near and (is_first or not meaning.definition)) or (is_first and is_alone and not home.role):
                return meaning
        return None

    def explained(self, proposal: Proposal) -> Proposal:
        """With a "where" clause after the answer, for the symbols that the card does not explain."""
        meanings = [each for each in self._wanted(proposal, proposal.answer) if _is_helpful(each)]
        clauses, answer = [meaning.text for meaning in meanings], proposal.answer.strip()
        if not clauses or not re.search(DISPLAY, answer):
            return proposal
        # The answer holds for one variant only, so the question has to say which.
        for meaning in meanings:
            if not english.content(meaning.variant) <= english.content(proposal.question):
                proposal = replace(proposal, question=f"{proposal.question} Use the {meaning.variant}.")
        if re.search(rf"(?:{DISPLAY}|\n)\s*where [^.\n]*(?<!{DISPLAY})\.$", answer):
            return replace(proposal, answer=f"{answer[:-1]}; {english.joined(clauses)}.")
        word = "where" if re.search(f"{DISPLAY}[.]?$", answer) else "Here"
        return replace(proposal, answer=f"{answer}\n{word} {english.joined(clauses)}.")

    def has_loose_letter(self, proposal: Proposal) -> bool:
        """Whether the answer uses a letter that the text has just had to introduce, and that the card does not."""
        markup, sentence = self._markup, proposal.sentence
        shown = markup.formulas_in(proposal.answer)
        if not proposal.is_excerpt or shown[0].is_problem:
            return False
        equations = [each for each in shown if each is shown[0] or each.definition]
        told = [side for each in equations for side in (each.subject, *each.lefts) if side is not each]
        told += [each for each in shown if each not in equations] + markup.formulas_in(proposal.question)
        loose = _letters(equations) - _letters(told) - _CUSTOMARY
        nearby = markup.formulas_in("".join(each.text for each in (sentence, *self._lecture.before(sentence, IN_MIND))))
        return not loose.isdisjoint(each.symbols[0].partition("_")[0] for each in nearby if each.subject.is_name)

    def posed(self, proposal: Proposal) -> Proposal:
        """With the definitions that it takes to work out the answer, in the question."""
        clauses = [meaning.text for meaning in self._wanted(proposal, proposal.question) if meaning.definition]
        question = f"{proposal.question[:-1]}, where {english.joined(clauses)}{proposal.question[-1]}"
        return replace(proposal, question=question) if clauses else proposal

    def _wanted(self, proposal: Proposal, side: str) -> list[Meaning]:
        shown = self._markup.formulas_in(proposal.question + proposal.answer)
        # A symbol that stands alone in the prose is explained there, as is one that a formula defines.
        explained = {each.symbols[0] for each in shown if each.is_name or each.introduces}
        meanings = (
            self._meaning(each, proposal.sentence) for each in self._markup.symbols_in(side) if each not in explained
        )
        return [
            meaning
            for meaning in meanings
            if meaning and meaning.definition not in self._tainted and meaning.definition not in shown
            if len(self._markup.one_line(meaning.text)) < MAX_DEFINITION and self._is_shown(meaning, shown)
        ][:MAX_CARRIED]

    def _is_shown(self, meaning: Meaning, shown: list[Formula]) -> bool:
        """Symbols are looked up without their superscripts, but what is said of `y^{(i)}` is not said of `y`."""
        spelling = self._markup.formulas_in(meaning.text)[0].subject.spelling
        indexed = re.match(r"[^(]+\^\(\w+\)", spelling)
        return not indexed or any(indexed[0] in each.spelling for each in shown)
