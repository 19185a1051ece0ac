"""Read a document's comments into givens, and say which setting each place is in."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field

from studycli.checker.givens.clauses import free_size, merged, read_given, read_solve
from studycli.checker.givens.comments import Clause, Comment, comments
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.maths.context import Context, Definition
from studycli.maths.errors import Clash, Undecided
from studycli.maths.evaluator import Evaluator
from studycli.maths.formula import Formula
from studycli.maths.givens import Defined, Given, Required, Sampled, Solved, key_of
from studycli.maths.names import letter, ref_of
from studycli.maths.numbers.budget import Budget
from studycli.maths.terms import Symbol
from studycli.maths.worlds.instances import per_instance
from studycli.maths.worlds.outcome import Outcome, Sample
from studycli.maths.worlds.points import Point
from studycli.maths.worlds.setting import MIN_INSTANCES, Setting
from studycli.maths.worlds.world import Stop
from studycli.prose.logic import Malformed
from studycli.prose.premises import is_premise
from studycli.prose.problems import WrittenProblem, problem_in
from studycli.prose.sentences import Statement
from studycli.prose.text import Prose
from studycli.source import Span


@dataclass
class _Entry:
    """One statement or `solve` of a comment, and what it gives."""

    span: Span
    name: str
    givens: list[Given] = field(default_factory=list)


class GivensInForce:
    def __init__(self, prose: Prose, context_at: Callable[[int], Context]) -> None:
        """`context_at` gives the visible definitions that a problem at some place may use."""
        self._context_at = context_at
        self.prose, self.comments = prose, comments(prose)
        self.faults: list[tuple[Span, str]] = []
        self.problems: dict[Solved, WrittenProblem] = {}

        self._used_premises: set[Clause] = set()
        self._premises: dict[Comment, list[Clause]] = defaultdict(list)
        self._given_names: set[str] = set()
        self._broken: set[Comment] = set()
        self._used: set[Given] = set()
        self._settings: dict[tuple[Comment, ...], Setting] = {}

        self._by_card: dict[Span, list[Comment]] = defaultdict(list)
        self._edges, self._sectional = _stretches([comment for comment in self.comments if not comment.is_on_card])
        for comment in self.comments:
            self._by_card[comment.scope].append(comment)
        self._entries = {comment: list(self._read(comment)) for comment in self.comments}

    def last_expectation(self, before: Comment) -> int:
        """Where the previous `expect` comment ends."""
        count = bisect_left(self.comments, before.span, key=lambda other: other.span)
        earlier = (self.comments[number] for number in reversed(range(count)))
        return next((each.span.end for each in earlier if any(c.keyword == "expect" for c in each.clauses)), 0)

    def _read(self, comment: Comment) -> Iterator[_Entry]:
        sampled: dict[Symbol, _Entry] = {}
        for clause in comment.clauses:
            try:
                if clause.fault:
                    raise Malformed(clause.fault)
                if clause.keyword == "given" and is_premise(clause.sentence):
                    self._premises[comment].append(clause)
                    continue
                if clause.keyword == "solve":
                    yield _Entry(clause.span, "this solution", [self._solved(clause)])
                entries: dict[Statement, _Entry] = {}
                for statement, given in list(read_given(clause)) if clause.keyword == "given" else ():
                    name = f"`{to_latex(statement.trees[0])}`" if statement.trees[0] else "this"
                    entry = entries.setdefault(statement, _Entry(statement.chain.span, name))
                    if isinstance(given, Sampled):
                        entry = sampled.setdefault(key_of(given.target), entry)
                        if earlier := next((each for each in entry.givens if each.keys == given.keys), None):
                            assert isinstance(earlier, Sampled)
                            entry.givens.remove(earlier)
                            given = merged(earlier, given)
                    entry.givens.append(given)
                    self._given_names.update(letter(key.name) for key in given.keys)
                yield from entries.values()
            except (Malformed, LatexError, Undecided) as error:
                self.faults.append((clause.span, f"this `{clause.keyword}` cannot be read: {error}"))
                self._broken.add(comment)

    def premises(self, offset: int) -> list[Clause]:
        """The clauses in force that are about random variables or sets, and so give nothing a value."""
        return [each for comment in self._in_force(offset) for each in self._premises[comment]] if self.comments else []

    def defined(self, offset: int) -> list[Defined]:
        return [each for each in self.setting(offset).givens.all if isinstance(each, Defined)] if self.comments else []

    def note_use_in_subject(self, offset: int, definitions: Container[Definition]) -> None:
        """A link there has been decided by the laws of its subject, with some definitions put in."""
        self._used_premises.update(self.premises(offset))
        self._used.update(each for each in self.defined(offset) if each.definition in definitions)

    def is_broken(self, offset: int) -> bool:
        """Whether a comment in force could not be read, so that the setting is not the one that was meant."""
        return not self._broken.isdisjoint(self._in_force(offset))

    def _solved(self, clause: Clause) -> Solved:
        def find(place: str | None, label: str | None) -> WrittenProblem:
            at, statements = self.prose.count_before(clause.span.start), self.prose.statements
            nearby = statements[at:] if place == "below" else statements[:at][::-1] if place else statements
            marks = re.compile(rf"\\(?:label|tag)\*?\{{{re.escape(label or '')}\}}")
            text = self.prose.document.scan.text
            named = (statement for statement in nearby if place or marks.search(statement.region.span.of(text)))
            if problem := next(filter(None, map(problem_in, named)), None):
                return problem
            raise Malformed(f"there is no problem {place or f'with the label `{label}`'}, such as `\\min_x ...`")

        def context(problem: WrittenProblem) -> Context:
            return self._context_at(problem.statement.chain.span.start)

        line = self.prose.document.source.line_at(clause.span.start)
        problem, solved = read_solve(clause, line, find, context, self._given_names)
        self.problems[solved] = problem
        return solved

    def _in_force(self, offset: int) -> tuple[Comment, ...]:
        card = self.prose.card_at(offset)
        own = self._by_card.get(card.span, []) if card else []
        return (*self._sectional[bisect_right(self._edges, offset) - 1], *own)

    def start(self, offset: int) -> int:
        """Where the setting at a place began."""
        return min([offset, *(comment.span.start for comment in self._in_force(offset))])

    def setting(self, offset: int) -> Setting:
        """The setting at a place. It has no givens if none is in force."""
        giving = tuple(comment for comment in self._in_force(offset) if self._entries[comment])
        if giving not in self._settings:
            givens = [given for comment in giving for entry in self._entries[comment] for given in entry.givens]
            self._settings[giving] = Setting([*_free_sizes(givens), *givens], self._used)
        return self._settings[giving]

    def is_solved(self, statement: Statement) -> bool:
        """Whether its problem is one that its setting solves."""
        solved = self.setting(statement.chain.span.start).givens.solved
        return any(self.problems[given].statement is statement for given in solved)

    def idle_and_unsatisfiable(self) -> Iterator[tuple[Span, str]]:
        """The givens that nothing used or nothing can meet, each with its fault. Ask once all is judged."""
        used = set(self._used)
        unused = (each for own in self._premises.values() for each in own if each not in self._used_premises)
        yield from ((each.span, "this is not used by any claim") for each in unused)
        for comment, entries in self._entries.items():
            giving, setting = [entry for entry in entries if entry.givens], self.setting(comment.span.start)
            reasons = ((entry.span, _unsatisfiable(entry.givens, setting)) for entry in giving)
            idle = [entry for entry in giving if used.isdisjoint(entry.givens)]
            if unmet := next(((span, f"this cannot be met: {reason}") for span, reason in reasons if reason), None):
                yield unmet
            elif idle and idle == giving:
                yield idle[0].span, "this comment is not used by any claim"
            else:
                # A condition is at work in every instance.
                named = (entry for entry in idle if not isinstance(entry.givens[0], Required))
                yield from ((entry.span, f"{entry.name} is not used by any claim") for entry in named)


def _stretches(sectional: Sequence[Comment]) -> tuple[list[int], list[list[Comment]]]:
    """The places where the comments in force change, and those in force from each place on."""
    edges, starting = (
        sorted({0, *(edge for each in sectional for edge in each.scope)}),
        {c.scope.start: c for c in sectional},
    )
    in_force: list[list[Comment]] = [[]]
    for edge in edges:
        candidates = (*in_force[-1], starting.get(edge))
        in_force.append([comment for comment in candidates if comment and comment.scope.holds(edge)])
    return edges, in_force[1:]


def _free_sizes(givens: Sequence[Given]) -> list[Given]:
    provided = {key for given in givens for key in given.keys}
    sampled = (given for given in givens if isinstance(given, Sampled))
    sizes = {ref_of(size): given.line for given in sampled for size in given.declared.sizes}
    free = [(ref, line) for ref, line in sizes.items() if ref and key_of(ref) not in provided]
    return [free_size(line, ref, count) for count, (ref, line) in enumerate(free)]


def _unsatisfiable(givens: Sequence[Given], setting: Setting) -> str | None:
    """Why no instance gives these their values, if none does."""
    solved = [given for given in givens if isinstance(given, Solved)]
    sampled = [given for given in givens if isinstance(given, Sampled) and not given.is_function]
    # A problem's value will do, even if several points attain it.
    needed: dict[Given, tuple[Symbol, ...]] = {given: given.keys for given in sampled}
    needed |= {given: given.keys[-1:] if given.value else given.keys for given in solved}
    keys = [key for given, own in needed.items() for key in own if setting.givens.providers[key] is given]
    conditions = [given for given in setting.givens.all if isinstance(given, Required) and given.line <= givens[0].line]
    if not any(isinstance(given, (Required, Solved)) for given in givens):
        conditions = []
    own = Setting([given for given in setting.givens.all if not isinstance(given, Required) or given in conditions])
    subject = own if len(own.givens.all) < len(setting.givens.all) else setting

    def draw(_formula: Formula, point: Point, _at: Evaluator) -> list[Sample]:
        for key in keys:
            subject.instances.at(point.seed).value(key)
        return []

    try:
        subject.sample(Outcome(Context(), Reading()), per_instance([]), draw, Stop(MIN_INSTANCES), Budget(0))
    except (Undecided, Clash) as error:
        return str(error)
    return None
