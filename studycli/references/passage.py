"""What the text around a statement says of it: what it is called, and what its letters mean."""

import re
from collections import defaultdict
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from studycli.deck import NoteKind
from studycli.latex.atoms import Atom, AtomKind, every_atom, solid, spelling
from studycli.latex.printer import sign
from studycli.latex.symbols import unstyled
from studycli.maths.matching.pattern import Written
from studycli.maths.matching.quantities import FAMILY, Quantity
from studycli.notes.regions import Region, RegionKind
from studycli.notes.scan import scan
from studycli.prose.cues import pattern, words
from studycli.prose.keywords import stems_of, words_in
from studycli.prose.roles import Role, role_of
from studycli.prose.sentences import Statement
from studycli.prose.text import Prose
from studycli.references.forms import quantities_named
from studycli.references.glossary import keywords

_FURTHER_QUESTION = pattern("further_question", re.IGNORECASE | re.DOTALL)
_ASKS_WHY = pattern("asks_why", re.IGNORECASE)
NEUTRAL, QUALIFIERS = stems_of("neutral"), stems_of("qualifier")
_MEANS, _ENDS_MEANING, _LIMITS = words("means"), words("ends_meaning"), words("limits_formula")
_BREAK = re.compile(rf"[,;:.?!()\[\]|\n{RegionKind.INLINE}{RegionKind.DISPLAY}]")
_SIGN_OF_MEANING = re.compile(r"\s*(?:[=:(–—]|-\s)\s*")
_HEADING_MARKS = re.compile(r"[ \t]*(#*)")
# In words before a letter and after it, and in characters.
_MAX_BEFORE, _MAX_AFTER, _REACH = 4, 8, 100
# How many statements on each side of one in prose may explain its letters.
_NEAR_STATEMENTS, _MAX_NEIGHBOURS = 14, 60


def _in_words(markdown: str) -> str:
    """It with its formulas masked, but for a lone letter, which may be a part of a name such as $t$-test."""

    def shown(region: Region) -> str:
        inner = region.inner.of(markdown).strip()
        return inner if region.is_maths and len(inner) == 1 else region.kind

    return scan(markdown).replace(shown, markdown)


def _spoken(symbol: Atom) -> str:
    """A symbol as it stands in a name: "chi squared", "R2", "F1"."""
    name, digit = sign(symbol.text).lstrip("\\"), spelling(symbol.sub or symbol.sup)
    return f"{name} {name}{digit} {'squared' * (spelling(symbol.sup) == '2')}" if digit.isdigit() else ""


class Gloss(NamedTuple):
    """The keywords before a letter and after it. Either may be its meaning."""

    before: frozenset[str]
    after: frozenset[str]
    # Whether a word or a sign such as "is" or "=" points to the words after it.
    points_ahead: bool

    @property
    def likeliest(self) -> list[frozenset[str]]:
        return [
            each for each in ((self.after, self.before) if self.points_ahead else (self.before, self.after)) if each
        ]


class Surroundings:
    """The passages of one document. What several share is worked out once."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self.headings, self.question, self.gloss = cache(self._headings), cache(self._question), cache(self._gloss)

    def _headings(self, section: int) -> list[str]:
        """The heading of a section, and those that it stands under."""
        document, found, level = self.prose.document, list[str](), 9
        for marker in document.sections[:section][::-1][:200]:
            marks = _HEADING_MARKS.match(document.scan.text, marker.start)
            if (own := len(marks[1] if marks else "") or 8) < level:
                found, level = [*found, _in_words(marker.name)], own
        return found

    def _question(self, statement_of_card: Statement) -> tuple[list[Statement], str]:
        """The formulas and the text that ask for a card's answer. If only its front has maths, its back asks."""
        card = statement_of_card.card
        assert card
        asked = self.prose.question_of(card)
        if card.cloze:
            return [], ""
        if asked and len(asked) == len(self.prose.statements_in(card.span)):
            is_named = card.kind is NoteKind.TWO_WAY or len(words_in(card.answer)) <= _MAX_AFTER
            return ([], card.answer) if is_named else (asked, "")
        return asked, _in_words(card.front)

    def _gloss(self, statement: Statement) -> tuple[list[Quantity], Gloss] | None:
        side, region = statement.chain.sides[0], statement.region
        if not side or len(solid(side)) > 4 or region.kind is RegionKind.DISPLAY or statement.signs.strip("∈<>≤≥="):
            return None
        masked = self.prose.document.scan.masked
        before = words_in(_BREAK.split(masked[max(0, region.span.start - _REACH) : region.span.start])[-1])
        rest = masked[region.span.end : region.span.end + _REACH]
        sign = _SIGN_OF_MEANING.match(rest)
        after = words_in(_BREAK.split(rest[sign.end() if sign else 0 :])[0])
        points_ahead = bool(after) and (bool(sign) or after[0].lower() in _MEANS)
        own = takewhile(lambda word: word.lower() not in _ENDS_MEANING, before[::-1][:_MAX_BEFORE])
        ahead = (
            after[:_MAX_AFTER]
            if points_ahead
            else takewhile(lambda word: word.lower() not in _ENDS_MEANING, after[:_MAX_BEFORE])
        )
        gloss = Gloss(keywords(" ".join(own)), keywords(" ".join(ahead)), points_ahead)
        quantities = quantities_named(Written((side,))) if gloss.likeliest else []
        return (quantities, gloss) if quantities else None


class Passage:
    def __init__(self, around: Surroundings, statement: Statement) -> None:
        self.around, self.prose, self.statement = around, around.prose, statement
        first = self.prose.statements_in(statement.card.span)[:1] if statement.card else []
        self.asked, self.question = around.question(first[0]) if first else ([], "")

    @cached_property
    def lead_text(self) -> str:
        """The words that lead up to it. If its sentence has none, they are the cell or the line before."""
        statement, items = self.statement, self.statement.sentence.items
        earlier = items[: statement.position][::-1]
        found = list(
            takewhile(lambda item: isinstance(item, str) or item in self.asked or not self._is_result(item), earlier)
        )
        text = " ".join(item for item in found[::-1] if isinstance(item, str))
        if keywords(text) or self.question:
            return text
        text = " ".join(item for item in items[: statement.position] if isinstance(item, str))
        before = statement.sentence.lead or statement.sentence.previous
        is_label = before and before.card is statement.card and not any(map(self._is_result, before.statements))
        return text if keywords(text) or not (before and is_label) else before.text

    def _is_result(self, other: Statement) -> bool:
        is_worked = bool(other.signs) or any(atom.kind is AtomKind.FRACTION for atom in other.chain.sides[0])
        return is_worked and not role_of(other).is_condition

    @cached_property
    def lead(self) -> frozenset[str]:
        return keywords(self.lead_text)

    @cached_property
    def label(self) -> frozenset[str]:
        """The keywords of a few words that stand just before it, as in "Variance: …"."""
        start = self.statement.region.span.start
        before = self.prose.document.scan.masked[max(0, start - _REACH) : start].rstrip(" :=*_")
        own = words_in(_BREAK.split(before)[-1])
        return keywords(" ".join(own)) if len(own) <= _MAX_BEFORE else frozenset()

    @cached_property
    def in_formulas(self) -> frozenset[str]:
        """The names in its own left side and in the question's formulas."""
        rows = (
            self.statement.chain.sides[0] if self.statement.signs else (),
            *(row for each in self.asked for row in each.chain.sides),
        )
        text = " ".join(
            atom.text for row in rows for atom in every_atom(row) if atom.kind in (AtomKind.WORD, AtomKind.TEXT)
        )
        before = (
            self.statement.sentence.items[: self.statement.position][-1:] if not self.statement.chain.sides[0] else []
        )
        text += " ".join(["", *map(_spoken, (row[0] for row in rows if len(row) == 1))])
        laws = (spelling(each.chain.sides[1][:1]) for each in self.asked if each.signs == "∼")
        text += "".join(f" dist{unstyled(each)}" for each in laws)
        return keywords(" ".join([text, *(each for each in before if isinstance(each, str))]))

    @cached_property
    def own(self) -> frozenset[str]:
        """The keywords that are about this statement in particular."""
        return keywords(self.question) | self.lead | self.in_formulas

    @cached_property
    def sentence(self) -> frozenset[str]:
        return keywords(self.statement.sentence.text)

    @property
    def is_labelled(self) -> bool:
        """Whether it is the one equation of its sentence, as on a formula sheet."""
        statement = self.statement
        others = (each for each in statement.sentence.statements if each is not statement and "=" in each.signs)
        return bool(statement.signs) and len(statement.signs) < 3 and not any(others)

    @property
    def is_item(self) -> bool:
        """Whether no more than a label stands before it on its line or in its sentence."""
        before = self.statement.sentence.items[: self.statement.position]
        return len(before) <= _MAX_BEFORE and all(isinstance(each, str) for each in before)

    @property
    def may_go_unnamed(self) -> bool:
        """Whether it is on a card or a formula sheet. Most of a textbook's formulas are steps, and no results."""
        return bool(self.statement.card) or (self.is_item and self.statement.region.kind is RegionKind.INLINE)

    @property
    def is_one_of_several(self) -> bool:
        """Whether its card's answer has another equation that is no mere condition."""
        answered = self.neighbours[len(self.asked) :] if self.statement.card else []
        return sum("=" in each.signs and role_of(each) not in (Role.GIVEN, Role.SUPPOSED) for each in answered) > 1

    @property
    def opens_section(self) -> bool:
        """Whether it is the first formula under its heading."""
        earlier = self.prose.statements[max(0, self.statement.number - 1) : self.statement.number]
        return all(each.section != self.statement.section for each in earlier)

    @cached_property
    def headings(self) -> frozenset[str]:
        return keywords(" ".join(self.around.headings(self.statement.section)))

    @cached_property
    def qualifiers(self) -> frozenset[str]:
        """The keywords that may change which formula is meant."""
        rest = self.statement.sentence.items[self.statement.position + 1 :]
        rest = rest[rest[:1] == [","] :]
        clause = takewhile(lambda item: item not in (",", ";", ":"), rest) if rest and rest[0] in _LIMITS else ()
        following = " ".join(item for item in clause if isinstance(item, str))
        first_question = keywords(_FURTHER_QUESTION.sub("", self.question))
        if _ASKS_WHY.match(self.question):
            first_question &= QUALIFIERS  # The rest is what the formula explains.
        return first_question | (self.lead - keywords(self.question)) | keywords(following)

    @cached_property
    def neighbours(self) -> list[Statement]:
        statement = self.statement
        if statement.card:
            return self.prose.statements_in(statement.card.span)
        near = self.prose.statements[max(0, statement.number - _NEAR_STATEMENTS) : statement.number + _NEAR_STATEMENTS]
        return [each for each in near if each.section == statement.section and not each.card]

    def glosses_of(self, quantity: Quantity) -> list[Gloss]:
        """What is said of `x_i` is said of `x_j`, and what is said of `x` of both."""
        own = self._glosses.get(quantity.variable + "′" * quantity.order * quantity.is_derivative, [])
        if quantity.is_family:
            return self._glosses.get(quantity.base + FAMILY) or self._glosses.get(quantity.name, [])
        return own or (self._glosses.get(quantity.base, []) if quantity.index and quantity.index.letter else [])

    @property
    def explained(self) -> list[Quantity]:
        return [found[0][0] for each in self.neighbours[:_MAX_NEIGHBOURS] if (found := self.around.gloss(each))]

    @cached_property
    def _glosses(self) -> dict[str, list[Gloss]]:
        """By the name of each letter, the nearest first."""
        found: dict[str, list[Gloss]] = defaultdict(list)
        for other in sorted(self.neighbours, key=lambda each: abs(each.number - self.statement.number))[
            :_MAX_NEIGHBOURS
        ]:
            if other is not self.statement and (explained := self.around.gloss(other)):
                quantity = explained[0][0]
                is_member = all(len(each) <= 2 and each.isalpha() and each.islower() for each in quantity.labels)
                for name in (quantity.name + "′" * quantity.order, *[quantity.base + FAMILY] * is_member):
                    found[name].append(explained[1])
        return dict(found)
