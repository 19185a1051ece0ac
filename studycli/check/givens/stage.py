"""What is in force at each place in a document: the comments' givens, and the visible definitions among them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from studycli.check import cues
from studycli.check.givens.comments import Clause, Comment, Malformed, comments
from studycli.check.givens.problems import Problem, problem_in, read_side
from studycli.check.givens.reading import free_size, merged, read_given, read_solve
from studycli.check.passages import Mention, Passages, Sentence
from studycli.check.scope import read_facts
from studycli.check.sides import Side
from studycli.latex.notation import DEFINING
from studycli.latex.printer import to_latex
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Op
from studycli.maths.context import Context, Declaration, Definition
from studycli.maths.errors import Clash, Undecided
from studycli.maths.names import letter, reference, references
from studycli.maths.setting.cases import in_instances
from studycli.maths.setting.formula import Formula
from studycli.maths.setting.givens import Given, Required, Rule, Sampled, Solved, key_of, rule_of
from studycli.maths.setting.instances import Setting
from studycli.maths.setting.keys import provided
from studycli.notes.scan import scan
from studycli.source import Span

# How far back a visible definition is looked for, in statements.
MAX_LOOKBACK = 400


@dataclass
class _Entry:
    """One statement or `solve` of a comment, and what it gives."""

    span: Span
    name: str
    givens: list[Given] = field(default_factory=list)


class Stage:
    def __init__(self, passages: Passages) -> None:
        self.passages, self.comments = passages, comments(passages)
        self.faults: list[tuple[Span, str]] = []
        self.problems: dict[Solved, Problem] = {}
        self.homes: dict[Definition, Mention] = {}
        # Statements that a comment asserts. They define a name only if nothing else does.
        self.asserted: set[Mention] = set()
        self._given_names: set[str] = set()
        self._broken: set[Comment] = set()
        self._used: set[Given] = set()
        self._settings: dict[tuple[Comment, ...], Setting] = {}
        self._rules: dict[Mention, Rule | None] = {}
        self._by_card: dict[Span, list[Comment]] = defaultdict(list)
        self._edges, self._sectional = _stretches([comment for comment in self.comments if not comment.is_on_card])
        for comment in self.comments:
            self._by_card[comment.scope].append(comment)
        self._entries = {comment: list(self._read(comment)) for comment in self.comments}

    @cached_property
    def _starts(self) -> list[int]:
        return [mention.statement.span.start for mention in self.passages.mentions]

    def last_expectation(self, before: Comment) -> int:
        """Where the previous `expect` comment ends."""
        count = bisect_left(self.comments, before.span, key=lambda other: other.span)
        earlier = (self.comments[number] for number in reversed(range(count)))
        return next((each.span.end for each in earlier if any(c.keyword == "expect" for c in each.clauses)), 0)

    def mentions_in(self, span: Span, last: int | None = None) -> list[Mention]:
        start, end = (bisect_left(self._starts, edge) for edge in span)
        return self.passages.mentions[max(start, end - (last or end)) : end]

    def _read(self, comment: Comment) -> Iterator[_Entry]:
        sampled: dict[str, _Entry] = {}
        for clause in comment.clauses:
            try:
                if clause.fault:
                    raise Malformed(clause.fault)
                if clause.keyword == "solve":
                    yield _Entry(clause.span, "this solution", [self._solved(clause)])
                entries: dict[Mention, _Entry] = {}
                for mention, given in list(read_given(clause)) if clause.keyword == "given" else ():
                    name = f"`{to_latex(mention.trees[0])}`" if mention.trees[0] else "this"
                    entry = entries.setdefault(mention, _Entry(mention.statement.span, name))
                    if isinstance(given, Sampled):
                        entry = sampled.setdefault(key_of(given.target), entry)
                        if earlier := next((each for each in entry.givens if each.keys == given.keys), None):
                            assert isinstance(earlier, Sampled)
                            entry.givens.remove(earlier)
                            given = merged(earlier, given)
                    entry.givens.append(given)
                    self._given_names.update(map(letter, given.keys))
                yield from entries.values()
            except (Malformed, LatexError, Undecided) as error:
                self.faults.append((clause.span, f"this `{clause.keyword}` cannot be read: {error}"))
                self._broken.add(comment)

    def is_broken(self, offset: int) -> bool:
        """Whether a comment in force could not be read, so that the setting is not the one that was meant."""
        return not self._broken.isdisjoint(self._in_force(offset))

    def _solved(self, clause: Clause) -> Solved:
        def find(place: str | None, label: str | None) -> Problem:
            at, mentions = bisect_left(self._starts, clause.span.start), self.passages.mentions
            nearby = mentions[at:] if place == "below" else mentions[:at][::-1] if place else mentions
            marks = re.compile(rf"\\(?:label|tag)\*?\{{{re.escape(label or '')}\}}")
            text = self.passages.document.scan.text
            named = (mention for mention in nearby if place or marks.search(mention.region.span.of(text)))
            if problem := next(filter(None, map(problem_in, named)), None):
                return problem
            raise Malformed(f"there is no problem {place or f'with the label `{label}`'}, such as `\\min_x ...`")

        def context(problem: Problem) -> Context:
            return self.context(problem.mention.statement.span.start)

        line = self.passages.document.source.line_at(clause.span.start)
        problem, solved = read_solve(clause, line, find, context, self._given_names)
        self.problems[solved] = problem
        return solved

    def _in_force(self, offset: int) -> tuple[Comment, ...]:
        card = self.passages.card_at(offset)
        own = self._by_card.get(card.span, []) if card else []
        return (*self._sectional[bisect_right(self._edges, offset) - 1], *own)

    def setting(self, offset: int) -> Setting:
        """It has no givens if none is in force."""
        giving = tuple(comment for comment in self._in_force(offset) if self._entries[comment])
        if giving not in self._settings:
            givens = [given for comment in giving for entry in self._entries[comment] for given in entry.givens]
            self._settings[giving] = Setting([*_free_sizes(givens), *givens], self._used)
        return self._settings[giving]

    def neighbours(self, offset: int) -> list[Mention]:
        """The statements of the card at a place, or else of the sentence."""
        if card := self.passages.card_at(offset):
            return self.mentions_in(card.span)
        last = bisect_right(self._starts, offset) - 1
        return list(self.passages.mentions[last].sentence.mentions) if last >= 0 else []

    def is_solved(self, mention: Mention) -> bool:
        """Whether its problem is one that its setting solves."""
        givens = self.setting(mention.statement.span.start).givens
        return any(self.problems[given].mention is mention for given in givens if isinstance(given, Solved))

    def is_in_question(self, mention: Mention) -> bool:
        card = mention.card
        if card is None or card.cloze:
            return False
        formulas = list(dict.fromkeys(each.region for each in self.mentions_in(card.span)))
        return mention.region in formulas[: sum(region.is_maths for region in scan(card.front).regions)]

    def sentences_up_to(self, mention: Mention) -> Iterator[Sentence]:
        """Its own, and those before it on its card."""
        sentence: Sentence | None = mention.sentence
        while sentence and (sentence is mention.sentence or (mention.card and sentence.card is mention.card)):
            yield sentence
            sentence = sentence.previous

    def context(self, offset: int, without: Mention | None = None) -> Context:
        """The neighbours' definitions, and the earlier ones back to the heading under which the setting began."""
        sections = self.passages.document.sections
        opening = min((comment.span.start for comment in self._in_force(offset)), default=offset)
        section = bisect_right(sections, min(opening, offset), key=lambda marker: marker.start)
        earlier = self.mentions_in(Span(sections[section - 1].start if section else 0, offset), MAX_LOOKBACK)
        near = self.neighbours(offset)
        definitions: dict[str, list[Definition]] = defaultdict(list)
        for mention in dict.fromkeys((*(m for m in reversed(earlier) if m in near), *near, *reversed(earlier))):
            rule = None if mention is without else self._rule(mention)
            is_passing = rule and (not references(rule.body) or cues.role_of(mention) is cues.Role.SUPPOSED)
            if rule and (mention in near or not is_passing):
                definitions[rule.target.name].append(rule)
        for found in definitions.values():
            found[:] = [rule for rule in found if not self.is_restated(self.homes[rule])] or found[-1:]
        declared: dict[str, Declaration] = {}
        # A problem's constraints say nothing of how its symbols are to be sampled.
        silent = {without, *(each for problem in filter(None, map(problem_in, near)) for each in problem.constraints)}
        for ref, meaning in (
            each for mention in near if mention not in silent for each in read_facts(mention).declared
        ):
            declared[ref.key] = meaning.over(declared[ref.key]) if ref.key in declared else meaning
        return Context(dict(definitions), declared)

    def is_restated(self, mention: Mention) -> bool:
        """Whether what looks like a definition is a claim, as a function written out anew with multipliers is."""
        rule, setting = self._rule(mention), self.setting(mention.statement.span.start)
        if mention in self.asserted or rule is None or rule.parameters is None:
            return mention in self.asserted
        multipliers = {
            key_of(ref) for given in setting.givens if isinstance(given, Solved) for ref in given.multipliers
        }
        used, own = (
            {provided(ref, setting) for tree in trees for ref in references(tree)}
            for trees in ([rule.body], rule.parameters)
        )
        return bool((used - own) & multipliers)

    def _rule(self, mention: Mention) -> Rule | None:
        """What a statement defines. If its setting gives that name, it is a claim instead."""
        if mention not in self._rules:
            self._rules[mention] = None
            head, body = (*mention.trees, None)[:2]
            if head and body and mention.signs[0] in "=" + DEFINING and body.op is not Op.LIST:
                with suppress(LatexError):
                    rule = rule_of(head, read_side(Side(mention, 1), Reading()), mention.line)
                    setting = self.setting(mention.statement.span.start)
                    if rule and not rule.is_recurrence and not provided(rule.target, setting):
                        self._rules[mention], self.homes[rule] = rule, mention
        return self._rules[mention]

    def idle_and_unsatisfiable(self) -> Iterator[tuple[Span, str]]:
        """To be asked once every claim has been judged."""
        used = set(self._used)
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
    sizes = {reference(size): given.line for given in sampled for size in given.declared.sizes}
    free = [(ref, line) for ref, line in sizes.items() if ref and key_of(ref) not in provided]
    return [free_size(line, ref, count) for count, (ref, line) in enumerate(free)]


def _unsatisfiable(givens: Sequence[Given], setting: Setting) -> str | None:
    """Why no instance gives these their values, if none does."""
    solved = [given for given in givens if isinstance(given, Solved)]
    sampled = [given for given in givens if isinstance(given, Sampled) and not given.is_function]
    # A problem's value will do, even if several points attain it.
    needed: dict[Given, tuple[str, ...]] = {given: given.keys for given in sampled}
    needed |= {given: given.keys[-1:] if given.value else given.keys for given in solved}
    keys = [key for given, own in needed.items() for key in own if setting.providers[key] is given]
    conditions = [given for given in setting.givens if isinstance(given, Required) and given.line <= givens[0].line]
    if not any(isinstance(given, (Required, Solved)) for given in givens):
        conditions = []
    own = Setting([given for given in setting.givens if not isinstance(given, Required) or given in conditions])
    subject = own if len(own.givens) < len(setting.givens) else setting
    try:
        list(in_instances(Formula([]), subject, lambda at: [at.point.instance.value(key) for key in keys], wanted=3))
    except (Undecided, Clash) as error:
        return str(error)
    return None
