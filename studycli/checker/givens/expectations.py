"""Read `expect` clauses, and find the visible formulas that each one speaks of."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from studycli.checker.givens.comments import Clause, Comment
from studycli.checker.scope import Scope
from studycli.latex.tree import Node, Op, items
from studycli.maths.context import definition
from studycli.maths.names import ref_of
from studycli.prose.logic import Demand, Malformed, alternatives, implications, parsed_sides, relation
from studycli.prose.problems import problem_in
from studycli.prose.roles import Role, role_of
from studycli.prose.sentences import Statement
from studycli.source import Span

_STATEMENTS = r"\$(?: (?:, |and |, and )\$)*"
_DEGREE = r"monomials of degree (?P<lower>at most |up to )?\$"


@dataclass(frozen=True)
class Equals:
    """A side of a visible statement has this value. For a problem, it may be its solution."""

    statement: Statement
    side: int
    wanted: Statement
    is_solution: bool


@dataclass(frozen=True)
class Monomials:
    degree: Node
    includes_lower: bool


@dataclass(frozen=True)
class IsKernel:
    statement: Statement
    side: int
    points: tuple[Node, ...]
    features: Monomials | None = None


@dataclass(frozen=True)
class IsCount:
    statement: Statement
    side: int
    monomials: Monomials
    variables: Node


Expectation = Demand | Equals | IsKernel | IsCount


@dataclass(frozen=True)
class Subjects:
    """The visible statements that an expectation speaks of."""

    statements: list[Statement]
    scope: Scope

    @property
    def relations(self) -> list[Statement]:
        return [m for m in self.statements if m.signs and all(tree and tree.op is not Op.LIST for tree in m.trees)]


def _expression(statement: Statement) -> Node:
    if statement.signs:
        raise Malformed("a value is expected here, and no relation")
    return parsed_sides(statement)[0]


def subjects_of(comment: Comment, scope: Scope) -> Subjects:
    """The formulas before it on its line, or else on its card or in the last sentence, back to any other `expect`."""
    source, end = scope.prose.document.source, comment.span.start
    line = source.row_at(end)
    near = scope.prose.neighbours(end)
    near = scope.prose.neighbours(near[-1].chain.span.start) if near and not comment.is_on_card else near
    candidates = dict.fromkeys((*scope.prose.statements_in(Span(line.start, end)), *near))
    on_line = sorted((m for m in candidates if line.start <= m.region.span.end <= end), key=lambda m: m.number)
    start = scope.givens.last_expectation(before=comment)
    since = [statement for statement in on_line or near if start <= statement.chain.span.start < end]
    chosen = since or [
        statement for statement in on_line or near if comment.is_on_card or statement.region.span.end <= end
    ]
    # A problem comes along with its constraints.
    earlier = scope.prose.statements[max(0, chosen[0].number - 8) : chosen[0].number] if chosen else []
    owners = [each for each in earlier if (problem := problem_in(each)) and chosen[0] in problem.constraints]
    return Subjects(owners + chosen, scope)


def _where(clause: Clause) -> tuple[Node, ...]:
    items = clause.sentence.items
    after = items[items.index("where") :] if "where" in items else []
    return tuple(relation(item) for item in after if isinstance(item, Statement))


def _own_claims(clause: Clause, match: re.Match[str], visible: Subjects) -> Iterator[Expectation]:
    for statement in clause.statements[: match["claims"].count("$")]:
        relation(statement)
        yield Demand(statement, _where(clause))


def _true(clause: Clause, match: re.Match[str], visible: Subjects) -> Iterator[Expectation]:
    statements = [m for m in visible.relations if not visible.scope.prose.is_in_question(m)] or visible.relations
    written = {node for statement in statements for tree in parsed_sides(statement) for node in tree.walk()}
    if match["index"] and not written.issuperset(items(_expression(clause.statements[0]))):
        raise Malformed("no statement before it has that index")
    asserted = [m for m in statements if role_of(m) not in (Role.GIVEN, Role.SUPPOSED)]
    return (Demand(statement, _where(clause)) for statement in asserted or statements)


def _either(clause: Clause, match: re.Match[str], visible: Subjects) -> Iterator[Expectation]:
    return alternatives(visible.relations, _where(clause))


def _if_then(clause: Clause, match: re.Match[str], visible: Subjects) -> Iterator[Expectation]:
    return implications(visible.relations, _where(clause), visible.scope.prose.document.scan.text)


def _worked_sides(visible: list[Statement]) -> list[tuple[Statement, int]]:
    """Of each statement, the first side that is more than a name."""
    found = []
    for statement in visible:
        places = (
            n
            for n, tree in enumerate(statement.trees)
            if tree and not definition(tree, tree) and tree.op is not Op.LIST
        )
        if (place := next(places, None)) is not None and not statement.signs.strip("=≈≔"):
            found.append((statement, place))
    return found


def _equals(clause: Clause, match: re.Match[str], visible: Subjects) -> Iterator[Expectation]:
    # A problem that is solved for the setting would only be compared with itself.
    others = [statement for statement in visible.statements if not visible.scope.givens.is_solved(statement)]
    problems = [(problem.statement, problem.side) for problem in filter(None, map(problem_in, others))]
    for role, wanted in zip(re.findall("value|solution", clause.text), clause.statements, strict=True):
        for statement, side in problems or (_worked_sides(others)[-1:] if role == "value" else []):
            _expression(wanted)
            yield Equals(statement, side, wanted, role == "solution")


def _kernel(clause: Clause, match: re.Match[str], visible: Subjects) -> Iterator[Expectation]:
    named = [_expression(statement) for statement in clause.statements]
    features = Monomials(named.pop(0), bool(match["lower"])) if "lower" in match.groupdict() else None
    for statement in visible.statements:
        head = statement.trees[0]
        function = head and definition(head, head)
        if function and len(function.parameters or ()) == 2 and statement.signs[:1] in ("=", "≔"):
            yield IsKernel(statement, 1, tuple(named) or function.parameters or (), features)
        elif head and not statement.signs and head.op is not Op.LIST and not ref_of(head):
            yield IsKernel(statement, 0, tuple(named), features)


def _counts(clause: Clause, match: re.Match[str], visible: Subjects) -> Iterator[Expectation]:
    degree, variables = map(_expression, clause.statements)
    for statement, side in _worked_sides(visible.statements)[-1:]:
        yield IsCount(statement, side, Monomials(degree, bool(match["lower"])), variables)


_WHERE = rf"(?: (?:, )?where {_STATEMENTS})?"
_FOR_EACH = r"for (?:each|all|every) \$"
_POINTS = r"(?: (?:of|in) \$ and \$)?"
_Reader = Callable[[Clause, re.Match[str], Subjects], Iterator[Expectation]]
# How each is written, how it is read, and what it needs to find.
_FORMS: list[tuple[str, _Reader, str]] = [
    (rf"(?P<claims>{_STATEMENTS})(?: {_FOR_EACH})?{_WHERE}", _own_claims, ""),
    (rf"(?:true|(?:true )?(?P<index>{_FOR_EACH})){_WHERE}", _true, "statement"),
    (rf"either[ -]or{_WHERE}", _either, "sentence with two statements"),
    (rf"if[ -]then{_WHERE}", _if_then, "sentence with two statements"),
    (r"(?:value|solution) \$(?: (?:,|and) (?:value|solution) \$)?", _equals, "problem or expression"),
    (rf"(?:a )?kernels?{_POINTS}", _kernel, "function of two points"),
    (rf"{_DEGREE}{_POINTS}", _kernel, "function of two points"),
    (rf"(?:the )?count of (?:the )?{_DEGREE} in \$ variables", _counts, "expression"),
]
_HELP = "a formula, `true`, `either-or`, `if-then`, `value`, `solution`, `kernel`, `monomials` or `count of monomials`"


def read_expectation(clause: Clause, visible: Subjects) -> list[Expectation]:
    for pattern, reader, needed in _FORMS:
        if match := re.fullmatch(pattern, clause.text):
            if found := list(reader(clause, match, visible)):
                return found
            raise Malformed(f"there is no {needed} before it")
    raise Malformed(f"it takes {_HELP}")
