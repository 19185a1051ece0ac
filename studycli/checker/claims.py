"""Walk a document's statements in order, and judge each link of each chain and each answer to a task."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

from studycli.checker.card_answers import Tested
from studycli.checker.findings import Claim, ClaimKind, Finding, Verdict
from studycli.checker.givens.expecting import Expectations
from studycli.checker.isolation import Judged, forms_of, isolated
from studycli.checker.judge import judge_plainly
from studycli.checker.links.plain import PlainLink
from studycli.checker.objectives import Objectives, with_named_objective
from studycli.checker.rules.table import RULE
from studycli.checker.scope import Scope
from studycli.checker.subjects import in_its_subject
from studycli.checker.task_claims import TaskJudge
from studycli.checker.yes_or_no import yes_or_no
from studycli.maths.errors import BREAKDOWNS
from studycli.notes.regions import RegionKind
from studycli.prose.facts import read_facts
from studycli.prose.roles import role_of
from studycli.prose.sentences import Side, Statement
from studycli.prose.tasks import answers
from studycli.prose.tasks.question import TaskAnswer
from studycli.prose.text import Prose
from studycli.source import Span

# These join two things without saying anything that could be true or false.
_NOT_LINKS = ":→←↦"
MAX_WORDS_IN_A_CHAIN = 6


def claim_at(
    prose: Prose, own: Span, finding: Finding, kind: ClaimKind = ClaimKind.LINK, whole: Span | None = None
) -> Claim:
    """Put a finding in its place. `own` is the text whose lines are reported, and `whole` any more that is quoted."""
    document, card = prose.document, prose.card_at(own.start)
    place = document.source.locate(own)
    found: dict[str, Any] = vars(finding) | {"span": finding.span or place}
    return Claim(
        **found,
        file=str(document.source.path),
        line=place.line,
        end_line=place.end_line,
        card=card.id if card else None,
        kind=kind,
        latex=prose.quote(whole or own),
        offsets=own,
        where=document.source.whereabouts(place.line),
    )


class Chains:
    """Each statement is judged by what came before it, and then adds to that."""

    def __init__(self, scope: Scope, expectations: Expectations) -> None:
        self.prose, self.scope, self.expectations = scope.prose, scope, expectations
        self.objectives, self.task_judge = Objectives(scope), TaskJudge(scope, expectations, self._usual)
        self.tested = Tested(expectations.tested_by_setting, scope.givens.is_solved)

    def claims(self, focus: Span | None) -> list[Claim]:
        judged: list[Judged] = []
        for statement in self.prose.statements:
            if focus is None or focus.holds(statement.chain.span.start):
                tasks = self._tasks(statement)
                names_answer = any(each.given == Side(statement, 1) and not each.solution for each in tasks)
                judged += self._statement(statement, names_answer)
                with suppress(*BREAKDOWNS):
                    judged += self._task(tasks, judged)
            elif statement.chain.span.start < focus.start:
                self.scope.add(read_facts(statement))
        return list(isolated(judged))

    def _tasks(self, statement: Statement) -> list[TaskAnswer]:
        # No one formula may stop the others from being checked.
        with suppress(*BREAKDOWNS):
            return answers(self.prose, statement)
        return []

    def _task(self, tasks: list[TaskAnswer], earlier: list[Judged]) -> list[Judged]:
        """The claims of an answer. Once it is decided, what is undecided in its question is only the question."""
        found = self.task_judge.findings(tasks)
        self.tested.answers.update(answer.given.statement for answer, each in found if each.verdict is Verdict.VERIFIED)
        card = (
            tasks[0].given.statement.card if any(each.verdict is not Verdict.UNCHECKED for _, each in found) else None
        )
        posed = (
            {
                *self.prose.question_of(card),
                *(each.given.statement for each in tasks if len(each.given.statement.signs) == 1),
            }
            if card
            else set()
        )
        for place in takewhile(lambda at: card and earlier[at].claim.card == card.id, reversed(range(len(earlier)))):
            claim, statement, _ = earlier[place]
            if statement in posed and claim.verdict is Verdict.UNCHECKED:
                revised: dict[str, Any] = vars(RULE["posed"].found()) | {"span": claim.span}
                earlier[place] = Judged(replace(claim, **revised), statement)
        return [Judged(claim_at(self.prose, answer.given.span, finding)) for answer, finding in found]

    def _statement(self, statement: Statement, names_answer: bool) -> Iterator[Judged]:
        """With `names_answer`, its first side is only a name for what a task asks, as `dy/dx` may be."""
        relations, settled = statement.chain.relations, []
        sides = [Side(statement, index) for index in range(len(relations) + 1)]
        continues = not statement.chain.sides[0]
        if continues:
            sides[0] = self._continued(statement) or sides[0]
        elif restated := self.objectives.restated(sides[0]):
            yield Judged(claim_at(self.prose, sides[0].span, restated))
        for index, relation in enumerate(relations):
            if relation.sign in _NOT_LINKS:
                continue
            left, right = sides[index : index + 2]
            is_first = relations[index - 1].sign in _NOT_LINKS if index else not continues
            placed = PlainLink(left, relation.sign, right, is_first, right is sides[-1], statement, self.scope)
            plain = RULE["answer-name"].found() if names_answer and not index else self._usual(placed)
            usual = plain if plain.code == "answer-name" else yes_or_no(placed, in_its_subject(placed, plain))
            own = (left.span if is_first else relation.span).join(right.span)
            whole = left.span.join(own) if left.statement is statement else own
            revised = self.expectations.in_setting(placed, usual)
            claim = claim_at(self.prose, own, revised or usual, whole=whole)
            is_tested = (
                not revised
                and usual is plain
                and (usual.is_refuted or usual.suspect or usual.verdict is Verdict.VERIFIED)
            )
            yield Judged(claim, statement, forms_of(placed, usual) if is_tested else ())
            if usual.code == "rightly-denied":
                self.tested.denied.add(statement)
            if plain.verdict is Verdict.VERIFIED and statement.card and placed.held:
                self.tested.definitions.update(placed.homes(placed.held.trial))
            if plain.verdict is Verdict.VERIFIED or (usual.is_refuted and not is_first):
                settled.append(index)
            if not usual.is_refuted:
                self.objectives.remember(right)
        self.scope.add(with_named_objective(read_facts(statement, settled)))

    def _usual(self, placed: PlainLink) -> Finding:
        """The finding on a link, were there no comments."""
        return (placed.sign == "=" and self.objectives.equated(placed.left, placed.right)) or judge_plainly(placed)

    def _continued(self, statement: Statement) -> Side | None:
        """The end of the chain that a formula starting with a relation carries on."""
        before = self.prose.statements[statement.number - 1] if statement.number else None
        if before is None or before.region is statement.region or before.card is not statement.card:
            return None
        words = self.prose.text_between(before, statement).split()
        both_displayed = before.region.kind is statement.region.kind is RegionKind.DISPLAY
        if len(words) > (MAX_WORDS_IN_A_CHAIN if both_displayed else 0) or before.section != statement.section:
            return None
        # Another cell of a table, or a remark such as "put $t = x^2$" between two displays.
        if "|" in words or (statement.region.kind is RegionKind.DISPLAY and role_of(before).is_condition):
            return None
        return Side(before, len(before.chain.relations))
