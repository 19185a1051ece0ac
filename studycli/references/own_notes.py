"""The user's own notes as a reference. Each formula is an entry, named by the words and headings around it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from studycli.latex.atoms import solid, span_of
from studycli.latex.printer import sign
from studycli.maths.matching.near_misses import edit_distance
from studycli.maths.matching.pattern import Pattern
from studycli.maths.matching.quantities import Quantity
from studycli.notes.document import Document
from studycli.notes.regions import RegionKind
from studycli.prose.keywords import words_in
from studycli.prose.roles import is_denied
from studycli.prose.sentences import Statement
from studycli.prose.text import Prose
from studycli.references.entry import Entry, Form, Letter
from studycli.references.forms import pieces_of
from studycli.references.glossary import keywords
from studycli.references.index import keys_to_file
from studycli.references.passage import NEUTRAL, Passage, Surroundings

# How many formulas are taken for candidates by their value, by their words, and by how they are built.
_MAX_EQUAL, _MAX_NAMED, _MAX_ALIKE = 30, 10, 12
_MAX_TITLE_WORDS, _MIN_ATOMS = 8, 4
_LABEL = re.compile(r"\\(?:label|tag)\{([^}]*)\}")


class NotesEntry(Entry):
    def __init__(self, passage: Passage) -> None:
        self.passage, self.source = passage, (passage.prose, passage.statement)
        self.title, self.file, self.line = (
            _title(passage),
            str(passage.prose.document.source.path),
            passage.statement.line,
        )

    @cached_property
    def forms(self) -> Sequence[Form]:
        forms = _forms(self.passage.prose, self.passage.statement)
        return [each for each in forms if each.patterns and (each.patterns[0].weight or each.patterns[0].used[2:])]

    @cached_property
    def settings(self) -> Sequence[Form]:
        """What its sentence supposes before it, as in `X ~ N(μ, σ²) ⇒ …`."""
        own = self.passage.statement
        earlier = (each for each in own.sentence.statements if each.number < own.number and each.signs == "∼")
        return [form for each in earlier for form in _forms(self.passage.prose, each)]

    @cached_property
    def letters(self) -> Sequence[Letter]:
        used = {each.variable: each for pattern in self.patterns for each in pattern.used}
        return [_letter(each, self.passage) for each in used.values()]

    @cached_property
    def names(self) -> frozenset[str]:
        bases = (each.base for pattern in self.patterns for each in pattern.used)
        return frozenset(each for each in bases if each.isascii() and each.isalpha() and each[1:].isupper())

    @cached_property
    def near(self) -> frozenset[str]:
        """The keywords that stand nearest to it."""
        latex = self.passage.statement.region.inner.of(self.passage.prose.document.scan.text)
        return self.passage.own | keywords(" ".join(_LABEL.findall(latex)))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        sentence = self.passage.statement.sentence
        following = [sentence.following] if sentence.following and sentence.following.card is sentence.card else []
        around = " ".join(each.text for each in (*sentence.with_earlier(2), *following))
        return self.near | self.passage.headings | keywords(around)


class OwnNotes:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.entries: list[Entry] = []
        self._by_form: dict[str, list[Entry]] = defaultdict(list)
        self._by_word: dict[str, list[Entry]] = defaultdict(list)
        self._by_operations: dict[frozenset[str], list[tuple[Entry, Pattern]]] = defaultdict(list)

        for document in documents:
            around = Surroundings(Prose(document))
            for statement in around.prose.statements:
                self._add(Passage(around, statement))

    def _add(self, passage: Passage) -> None:
        statement, prose = passage.statement, passage.prose
        is_inline = statement.region.kind is not RegionKind.DISPLAY and not statement.card
        is_name = not statement.signs and is_inline and len(solid(statement.chain.sides[0])) < _MIN_ATOMS
        if is_name or statement in passage.asked or is_denied(statement) or prose.is_struck_out(statement):
            return
        if not (entry := NotesEntry(passage)).forms:
            return
        self.entries.append(entry)
        for word in entry.vocabulary:
            self._by_word[word].append(entry)
        for each in (each for form in entry.forms for each in form.patterns):
            self._by_operations[frozenset(each.operations)].append((entry, each))
            for key in keys_to_file(each):
                self._by_form[key].append(entry)

    def like(self, keys: Iterable[str]) -> list[Entry]:
        return list(dict.fromkeys(entry for key in keys for entry in self._by_form.get(key, ())))[:_MAX_EQUAL]

    def score(self, entry: Entry, said: frozenset[str]) -> float:
        """How much of what some keywords say is said of an entry too, from 0 to 1. Rare words count for more."""
        weights = {
            word: math.log(2 + len(self.entries) / len(self._by_word[word])) if word in self._by_word else 1
            for word in sorted(said - NEUTRAL)
        }
        shared = sum(
            weight * (1 if isinstance(entry, NotesEntry) and word in entry.near else 0.8)
            for word, weight in weights.items()
            if word in entry.vocabulary
        )
        return shared / (sum(weights.values()) or 1)

    def named_in(self, said: frozenset[str]) -> list[Entry]:
        found = dict.fromkeys(entry for word in sorted(said - NEUTRAL) for entry in self._by_word.get(word, ()))
        return sorted(found, key=lambda entry: -self.score(entry, said))[:_MAX_NAMED]

    def built_like(self, pattern: Pattern, said: frozenset[str]) -> list[Entry]:
        """Those that are nearest to it in their operations, their letters and their words."""
        own, letters = frozenset(pattern.operations), {each.name for each in pattern.used}
        near = [
            (
                apart
                - 4 * self.score(entry, said)
                - 2 * len(letters & {each.name for each in other.used}) / len(letters or " "),
                entry,
            )
            for operations, filed in self._by_operations.items()
            if len(operations ^ own) <= 2
            for entry, other in filed
            if (apart := edit_distance(other, pattern)) <= 3
        ]
        return list(dict.fromkeys(entry for _, entry in sorted(near, key=lambda each: each[0])))[:_MAX_ALIKE]


def _forms(prose: Prose, statement: Statement) -> Iterator[Form]:
    chain = statement.chain
    for written, first, last in pieces_of(chain):
        quoted = [prose.quote(span_of(chain.sides[each])) for each in dict.fromkeys((first, last))]
        latex = f" {sign(written.sign)} ".join(quoted) if written.sign else quoted[0]
        yield Form(written, latex, prose.document.source.line_at(span_of(chain.sides[last]).start))


def _letter(quantity: Quantity, passage: Passage) -> Letter:
    glosses = passage.glosses_of(quantity)[:2]
    meanings = [each.likeliest[0] for each in glosses if each.points_ahead or each.before]
    meanings += [keywords(quantity.words)]
    return Letter((quantity,), tuple(filter(None, meanings)))


def _title(passage: Passage) -> str:
    """Its question, or the words that lead up to it if they are few, or else its heading."""
    lead, headings = words_in(passage.lead_text), passage.around.headings(passage.statement.section)
    is_label = 0 < len(lead) <= _MAX_TITLE_WORDS and passage.lead
    text = passage.question or (" ".join(lead) if is_label or not headings else headings[0])
    return (
        " ".join(re.sub(f"[{RegionKind.INLINE}{RegionKind.DISPLAY}]+", "…", text).split()[: 2 * _MAX_TITLE_WORDS])
        or "a formula"
    )
