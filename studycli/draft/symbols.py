"""What the lecture says that its symbols are, so that a card can say it too."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.formulas import Formula
from studycli.draft.glosses import glosses
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import DISPLAY, INLINE, MATHS, plain
from studycli.draft.proposal import Proposal, is_teaching
from studycli.draft.sections import Section

_STIPULATES = english.pattern(r"\b(?:let|suppose|where|define[sd]?|denote[sd]?|write|set|with)\b[^,]*$")
_INTRODUCES = english.pattern(
    rf"\b(?:an?|the) (?P<place>[\w -]+?),? (?:where|in which) we introduce (?P<symbol>{INLINE})"
)
# Variables, indices, counts and constants, which a reader takes as they come.
_CUSTOMARY = frozenset("xyzXYtijknmedfgpPEπΔ𝐱𝐲")
# In sentences: how far before and after a formula its letters are explained.
BEFORE = 30
NEAR = 8
AFTER = 3
MAX_CARRIED = 5
MAX_DEFINITION = 170


@dataclass(frozen=True)
class Meaning:
    sentence: Sentence
    symbol: Formula
    # As a clause after "where". A symbol that is just any thing of its kind needs none.
    text: str
    words: str = ""
    definition: Formula | None = None
    # The variant of the subject that the symbol belongs to, such as "damped model".
    variant: str = ""


class Symbols:
    def __init__(self, lecture: Lecture, tainted: set[Formula]) -> None:
        self._lecture, self._markup, self._tainted = lecture, lecture.markup, tainted
        self._meanings: dict[str, list[Meaning]] = defaultdict(list)
        # The sentences that speak of each letter by itself, or that give its formula.
        self._mentions: dict[str, list[Sentence]] = defaultdict(list)
        # The first sentence to use each letter, in each section and, under None, in the lecture.
        self._first_use: dict[tuple[str, Section | None], Sentence] = {}
        formulas = [each for each in self._markup.formulas.values() if not each.is_name]
        uses = Counter(letter for each in formulas for letter in each.letters)
        # A letter that runs through the whole lecture is part of its subject.
        self._pervasive = {letter for letter, count in uses.items() if count >= max(8, len(formulas) / 4)}
        for sentence in filter(is_teaching, lecture.sentences):
            for key in product(self._markup.letters_in(sentence.text), (sentence.section, None)):
                self._first_use.setdefault(key, sentence)
            for meaning in self._read(sentence):
                self._meanings[meaning.symbol.subject.letters[0]].append(meaning)
            for formula in self._markup.formulas_in(sentence.text):
                for name in (each for each in (formula.subject, *formula.lefts) if each.is_name):
                    self._mentions[name.letters[0]].append(sentence)

    def _read(self, sentence: Sentence) -> Iterator[Meaning]:
        for found in re.finditer(MATHS, sentence.text):
            formula = self._markup.formulas[found[0]]
            is_stipulated = formula.is_display or _STIPULATES.search(sentence.text[: found.start()])
            is_case = re.search(r"(?i)\b(?:if|when)\b[^,]*$", sentence.text[: found.start()])
            if is_stipulated and not is_case and (definition := formula.definition):
                yield Meaning(sentence, definition.subject, self._markup.add(definition.inline), definition=formula)
        for gloss in glosses(self._lecture, sentence.text):
            verb = "are" if english.is_plural(gloss.phrase) else "is"
            text = gloss.phrase and f"{gloss.group or self._markup.add(gloss.symbol.inline)} {verb} {gloss.phrase}"
            yield Meaning(sentence, gloss.symbol, text, gloss.phrase)
        for found in _INTRODUCES.finditer(plain(sentence.text)):
            name = self._markup.formulas[found["symbol"]]
            if name.is_name and english.is_name(place := found["place"]):
                yield Meaning(sentence, name, f"{found['symbol']} comes from the {place}", place, variant=place)

    def _known(self, letter: str, sentence: Sentence) -> list[Meaning]:
        """The meanings that a letter may have in a sentence, the likeliest first. Letters are often reused."""
        meanings = self._meanings.get(letter, [])
        place = bisect_right(meanings, sentence.number, key=lambda each: each.sentence.number)
        earlier, later = meanings[max(0, place - 8) : place][::-1], meanings[place : place + 4]
        later = [each for each in later if each.sentence.number - sentence.number <= AFTER and not each.definition]
        near = [each for each in (*earlier, *later) if self._is_near(each, letter, sentence)]
        near.sort(key=lambda each: abs(each.sentence.number - sentence.number))
        if not near:
            names = [english.content(each.words) for each in earlier if each.words]
            is_steady = bool(set.intersection(*names)) if names else len(earlier) == 1
            is_original = is_steady and any(self._came_with(each, letter, None) for each in earlier)
            near = [each for each in earlier if is_original and not self._is_private(each, sentence)]
        # A letter that is given two formulas is being worked out, or tried out.
        is_settled = len({each.definition.spelling for each in meanings if each.definition}) < 2
        return [each for each in near if not each.definition or (is_settled and each.definition not in self._tainted)]

    def _is_near(self, meaning: Meaning, letter: str, sentence: Sentence) -> bool:
        home = meaning.sentence
        if home.section is not sentence.section or self._is_private(meaning, sentence):
            return False
        return sentence.number - home.number <= NEAR or self._came_with(meaning, letter, home.section)

    def _came_with(self, meaning: Meaning, letter: str, scope: Section | None) -> bool:
        return meaning.sentence.number - self._first_use[letter, scope].number <= AFTER

    def _is_private(self, meaning: Meaning, sentence: Sentence) -> bool:
        """Whether it holds only within an example, a theorem or a proof."""
        home = meaning.sentence
        is_boxed = home.role in (Role.EXAMPLE, Role.PROOF, Role.THEOREM) and home.box is not sentence.box
        return is_boxed or (self._lecture.is_story(home) and home.paragraph != sentence.paragraph)

    def _meaning(self, letter: str, sentence: Sentence, shown: list[Formula]) -> Meaning | None:
        """Words are preferred to a formula, which may want explaining in its turn."""
        fitting = [each for each in self._known(letter, sentence) if self._fits(each, shown)]
        symbols = {symbol for each in shown for symbol in each.symbols}
        # What is said of `h_{t-1}` tells the reader what `h_t` is, but would look wrong on its card.
        fitting = [each if each.symbol.symbols[0] in symbols else replace(each, text="") for each in fitting]
        return min(fitting, key=lambda each: (not each.text, bool(each.definition)), default=None)

    def _fits(self, meaning: Meaning, shown: list[Formula]) -> bool:
        """What is said of `y^{(i)}` is not said of `y`, nor of `p(x)` what is said of `p(y | x)`."""
        if meaning.definition and (meaning.definition in shown or meaning.definition.is_particular):
            return False
        name = meaning.symbol.subject
        outline, uses = _outline(name), " ".join(map(_outline, shown))
        start, bracket, _ = outline.partition("(")
        is_same = not bracket or outline in uses or f"{start}(" not in uses
        if meaning.definition:
            is_same = is_same and any(name.symbols[0] in each.symbols for each in shown)
        return is_same and len(self._markup.one_line(meaning.text)) < MAX_DEFINITION

    def explained(self, proposal: Proposal) -> Proposal | None:
        """With a "where" clause for its letters. None if the text explains a letter and the card cannot."""
        sentence, answer = proposal.sentence, proposal.answer.strip()
        shown = self._markup.formulas_in(proposal.question + answer)
        pending = [letter for each in self._markup.formulas_in(answer) if not each.is_name for letter in each.letters]
        done, meanings = _told(shown) | {*self._markup.letters_in(proposal.question)}, list[Meaning]()
        own, loose = set(pending), 0
        for letter in pending:
            if letter in done:
                continue
            done.add(letter)
            meaning = self._meaning(letter, sentence, shown)
            if meaning is None:
                loose += letter in own and self._needs_explaining(letter, sentence)
            elif meaning.text and self._is_wanted(meaning, letter, proposal):
                meanings.append(meaning)
                if meaning.definition:
                    pending += [each for each in meaning.definition.letters if each in self._meanings]
                    done |= _told([meaning.definition])
        if loose > proposal.spare_letters:
            return None
        if not proposal.is_excerpt and not re.search(DISPLAY, answer):
            return proposal
        return _with_meanings(proposal, meanings) if len({each.text for each in meanings}) <= MAX_CARRIED else None

    def _is_wanted(self, meaning: Meaning, letter: str, proposal: Proposal) -> bool:
        """A customary letter wants only what is assumed of it, and those of a law only what is said beside it."""
        is_beside = abs(meaning.sentence.number - proposal.sentence.number) <= AFTER
        if letter in _CUSTOMARY:
            return is_beside and (meaning.words.startswith(("a ", "an ")) or bool(meaning.definition))
        if meaning.words and english.content(meaning.words) <= english.content(proposal.subject):
            return False
        return is_beside or bool(meaning.definition) or proposal.spare_letters < 2

    def _needs_explaining(self, letter: str, sentence: Sentence) -> bool:
        """The author takes a letter as known if no sentence stops to speak of it."""
        if letter.partition("_")[0] in _CUSTOMARY or letter in self._pervasive:
            return False
        return any(-AFTER <= sentence.number - each.number <= BEFORE for each in self._mentions.get(letter, ()))

    def posed(self, proposal: Proposal) -> Iterator[Proposal]:
        """It, and then with more and more definitions in its question."""
        yield proposal
        shown = self._markup.formulas_in(proposal.question + proposal.answer)
        defined = {each.letters[0] for each in shown if each.introduces}
        letters = (letter for letter in self._markup.letters_in(proposal.question) if letter not in defined)
        known = ([each for each in self._known(letter, proposal.sentence) if each.definition] for letter in letters)
        clauses = [each.text for found in known for each in found[:1] if each.definition not in shown]
        for count in range(1, min(len(clauses), MAX_CARRIED) + 1):
            where = english.joined(clauses[:count])
            yield replace(proposal, question=f"{proposal.question[:-1]}, where {where}{proposal.question[-1]}")


def _outline(formula: Formula) -> str:
    """Its spelling, with a dot for each argument or index in brackets."""
    return re.sub(r"(?<=[(,])[^(),|\d][^(),|]*(?=[),])", lambda found: "|" if "\\mid" in found[0] else ".", formula.spelling)


def _told(shown: list[Formula]) -> set[str]:
    """The letters that need no more words: those that the prose or a left side gives, and dummies."""
    names = [each.subject for each in shown if each.subject.is_name] 
    names += [side for each in shown for side in each.lefts if side.is_name or side.operator]
    return {letter for name in names for letter in name.letters} | {letter for each in shown for letter in each.bound}


def _with_meanings(proposal: Proposal, meanings: list[Meaning]) -> Proposal:
    clauses, answer = list(dict.fromkeys(meaning.text for meaning in meanings)), proposal.answer.strip()
    if not clauses:
        return proposal
    # The answer holds for one variant only, so the question has to say which.
    for meaning in meanings:
        if not english.content(meaning.variant) <= english.content(proposal.question):
            proposal = replace(proposal, question=f"{proposal.question} Use the {meaning.variant}.")
    if re.search(rf"{MATHS},?\s*where [^.\n]*(?<!{DISPLAY})\.$", answer):
        return replace(proposal, answer=f"{answer[:-1]}; {english.joined(clauses)}.")
    if re.search(rf"(?:{DISPLAY}|^{INLINE})[.]?$", answer):
        return replace(proposal, answer=f"{answer.rstrip('.')}\nwhere {english.joined(clauses)}.")
    return replace(proposal, answer=f"{answer}\nHere {english.joined(clauses)}.")
