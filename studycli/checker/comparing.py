"""Compare with the references what the checker could not decide by itself, and revise the claims."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from studycli.checker.claims import claim_at
from studycli.checker.findings import Claim, ClaimIndex, Finding, Verdict
from studycli.checker.reference_findings import agreeing, answers_question, differing, other_result
from studycli.checker.worked_problems import worked_findings
from studycli.latex.printer import sign
from studycli.maths.errors import BREAKDOWNS
from studycli.prose.roles import Role, role_of
from studycli.prose.sentences import Side, Statement
from studycli.prose.text import Prose
from studycli.references.catalogue import References
from studycli.references.entry import Entry, Form
from studycli.references.naming import Naming
from studycli.references.passage import Passage, Surroundings
from studycli.references.query import WHOLE, Query, defined_letters, queries_in
from studycli.references.search import Agreeing, Differing, Search
from studycli.source import Span

# Whether a formula of the notes that are compared with is free of faults.
IsSound = Callable[[Prose, Statement], bool]
_NO_RESULTS = frozenset(("assignment", "bound", "list", "same-sides", "restated", "premise-repeated"))
# What the checker has found by testing these is more than a reference could say.
_TESTED = frozenset(
    """not-everywhere part-of-domain some-values as-matrices as-vectors as-complex as-function as-degrees noncommuting
    shown-as-false wrong-form other-solutions other-variable rounded-solution never-met nearly-all-cases""".split()  # noqa: SIM905
)
# So many statements of one card or sentence are compared.
MAX_COMPARED = 60


class Comparing:
    def __init__(self, prose: Prose, references: References, is_sound: IsSound, claims: list[Claim]) -> None:
        self.prose, self.is_sound, self.claims, self._index = prose, is_sound, claims, ClaimIndex(claims)
        self.around, self.search = Surroundings(prose), Search(references, self._may_use)
        self.checked = {*references.checked, prose.document.source.path.resolve()} if references.documents else set()
        # The statements that agree with the result that their card asks for, and those that agree with one unasked.
        self.as_asked: set[Statement] = set()
        self.unasked: set[Statement] = set()

    def revise(self, focus: Span | None) -> None:
        statements = self.prose.statements_in(focus) if focus else self.prose.statements
        if not (self.search.library or self.search.notes):
            return
        for _, together in groupby(statements, lambda each: each.card or each.sentence):
            # No one formula may stop the others from being checked.
            with suppress(*BREAKDOWNS):
                self._compare(list(together)[:MAX_COMPARED])

    def _compare(self, statements: list[Statement]) -> None:
        """Compare the statements of one card, or of one sentence, with the references."""
        definitions = cache(partial(defined_letters, statements))
        sides = [
            ways
            for each in statements
            for ways in queries_in(Passage(self.around, each), definitions, partial(self._is_proved, each))
            if self._is_open(each, ways[0].piece.last)
        ]
        agreed = [next(filter(None, map(self.search.agreeing, ways)), None) for ways in sides]
        met = {each.form: each for each in agreed if each}
        entries = {each.comparison.entry for each in met.values()}
        is_partly_proved = any(
            self.claims[at].code == "holds" for each in statements[1:] for at in self._index.within(each.chain.span)
        )
        for (query, *_), found in zip(sides, agreed, strict=True):
            if found and (nearer := self.search.nearer(found)):
                self._put(found.query, differing(nearer))
            elif (
                found
                and (asked := self.search.asked_instead(found))
                and asked.entry not in entries
                and _is_only_answer(query, sides)
                and not is_partly_proved
            ):
                self._put(found.query, other_result(asked, found))
            elif found:
                self._verify(found)
            elif (
                _is_prominent(query, sides, met) and (slip := self.search.differing(query)) and not _is_aside(slip, met)
            ):
                self._put(query, differing(slip, self._is_checked_card(slip.comparison.entry)))
        for (query, *_), found in zip(sides, agreed, strict=True) if statements[0].card else ():
            self._work_out(query, found)

    def _work_out(self, query: Query, found: Agreeing | None) -> None:
        """Verify the numbers that follow a formula, or stand in its place, if they are the question's."""
        passage = query.passage
        for side, finding in worked_findings(query, found, self.search.named(passage)):
            places = self._places(passage.statement, side)
            if not any(self.claims[place].is_decided for place in places):
                self._put(Query(passage, query.piece._replace(first=max(0, side - 1), last=side)), finding)
                self.as_asked.add(passage.statement)

    def _is_open(self, statement: Statement, side: int) -> bool:
        claims = [self.claims[place] for place in self._places(statement, side) if side != WHOLE]
        closed = _TESTED if statement.card else _TESTED | _NO_RESULTS
        # A law on a card is compared too, to learn whether it is the one that is asked for.
        own = (each for each in claims if not (statement.card and each.code == "law"))
        return not any(each.is_decided or each.code in closed for each in own)

    def _is_proved(self, statement: Statement, side: int) -> bool:
        verdicts = (self.claims[place].verdict for place in self._places(statement, side))
        return statement.signs[side - 1] == "=" and Verdict.VERIFIED in verdicts

    def _places(self, statement: Statement, side: int) -> list[int]:
        """Those of the claims that end with a side, or of all in the statement's formula."""
        if side == WHOLE:
            return self._index.within(statement.region.span)
        end = Side(statement, side).span.end
        return [place for place in self._index.within(statement.chain.span) if self.claims[place].offsets.end == end]

    def _verify(self, found: Agreeing) -> None:
        passage = found.query.passage
        codes = {self.claims[place].code for place in self._places(passage.statement, found.query.piece.last)}
        is_unassumed = "needs-assumption" in codes and found.comparison.named.naming < Naming.SURE
        if is_unassumed or ("law" in codes and not answers_question(found)):
            return
        self._put(found.query, agreeing(found))
        region = (each for each in passage.neighbours if each.region is passage.statement.region)
        own = region if found.query.piece.last == WHOLE else [passage.statement]
        (self.as_asked if answers_question(found) else self.unasked).update(own)

    def _put(self, query: Query, finding: Finding) -> None:
        """Revise the claims on what was compared, or make one if it is a lone expression."""
        statement, (written, first, last) = query.passage.statement, query.piece
        places = self._places(statement, last)
        for place in (each for each in places if not self.claims[each].is_decided):
            revised: dict[str, Any] = vars(finding) | {"span": finding.span or self.claims[place].span}
            if first < last - 1:
                ends = (self.prose.quote(Side(statement, each).span) for each in (first, last))
                revised["latex"] = f" {sign(written.sign)} ".join(ends)
            self.claims[place] = replace(self.claims[place], **revised)
        if not places:
            own = (
                statement.region.inner
                if last == WHOLE
                else Side(statement, first).span.join(Side(statement, last).span)
            )
            self.claims.append(claim_at(self.prose, own, finding))

    def _may_use(self, entry: Entry, statement: Statement) -> bool:
        """No card is its own reference, or that of its copy. Prose is compared only with notes that are not checked."""
        assert entry.source
        prose, other = entry.source
        is_copy = (
            statement.card
            and other.card
            and (statement.card.front, statement.card.back) == (other.card.front, other.card.back)
        )
        is_among_checked = Path(entry.file).resolve() in self.checked
        return not (is_among_checked and (is_copy or not statement.card)) and self.is_sound(prose, other)

    def _is_checked_card(self, entry: Entry) -> bool:
        return bool(entry.source and entry.source[1].card) and Path(entry.file).resolve() in self.checked


def _is_only_answer(query: Query, sides: Sequence[Sequence[Query]]) -> bool:
    """Whether it opens the answer, and nothing else on the card could be what is asked for."""
    others = (each for each, *_ in sides if each.passage is not query.passage)
    is_first = sides[0][0].passage is query.passage and query.piece.first == 0
    return (
        is_first
        and query.is_asserted
        and not any(each.is_asserted and each.usual and each.usual.weight for each in others)
    )


def _is_prominent(query: Query, sides: Sequence[Sequence[Query]], met: Mapping[Form, Agreeing]) -> bool:
    """Whether it is given as the result, and not in the working or the remarks that follow that."""
    passage = query.passage
    if not query.is_asserted or not passage.statement.card:
        return query.is_asserted
    asserted = (each for each, *_ in sides if each.is_asserted and each.usual and not each.usual.is_trivial)
    first = next(asserted, query).passage.statement
    is_set_out = passage.statement.sentence is first.sentence or passage.is_item
    is_trivial = query.usual and query.usual.is_trivial
    return passage.statement is first or (is_set_out and (bool(met) or not is_trivial))


def _is_aside(slip: Differing, met: Mapping[Form, Agreeing]) -> bool:
    """Beside the right answer there may be a variant of it, a part of it or a simpler case."""
    found, statement = slip.difference, slip.query.passage.statement
    wholes = (each.query for each in met.values() if each.query.piece.last == WHOLE)
    if any(each.passage.statement.region is statement.region for each in wholes):
        return True
    is_smaller = len(found.card.used) < len(found.reference.used)
    if (
        slip.is_sure
        and role_of(statement) is Role.CONCLUDED
        and found.card.subject
        and not (found.card.is_trivial or is_smaller)
    ):
        return False
    beside = [each for each in met.values() if each.comparison.entry is slip.comparison.entry]
    if any(each.query.passage.statement is statement for each in beside) and not (is_smaller and found.form in met):
        return False
    has_whole = any(len(each.match.reference.used) >= len(found.reference.used) for each in met.values())
    is_part = is_smaller and (has_whole or (bool(beside) and len(found.card.sides) == 1))
    return found.form in met or is_part or (bool(beside) and not slip.is_sure)
