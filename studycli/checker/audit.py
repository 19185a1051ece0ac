"""Plant slips in each card's formulas, one at a time, and see which of them `--strict` would let through."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain, islice, zip_longest

from studycli.checker.document import check_document
from studycli.checker.edits import fitted
from studycli.checker.findings import Claim, FileReport, Verdict
from studycli.checker.objectives import objective
from studycli.checker.report import Report
from studycli.checker.strict import shortfalls
from studycli.deck import Card, CardId
from studycli.latex import printer
from studycli.latex.notation import CONVERSES
from studycli.latex.printer import to_latex
from studycli.latex.symbols import unstyled
from studycli.latex.tree import Node, Op, number
from studycli.maths.context import Context, head_name
from studycli.maths.names import ref_of
from studycli.maths.slips.generate import Slip, slips
from studycli.maths.trial import Link
from studycli.maths.worlds.plain import PLAIN
from studycli.maths.worlds.points import uniforms
from studycli.notes.document import Document
from studycli.prose.problems import problem_in
from studycli.prose.sentences import Side, Statement
from studycli.prose.text import Prose
from studycli.references.catalogue import LIBRARY_ALONE, References
from studycli.source import Span

SLIPS_PER_SIDE = 6
_SCALES = (number(2), Node(Op.DIVIDE, (number(1), number(2))), number(-1))


class Fate(StrEnum):
    NOTICED = "noticed"
    # The edited formula is verified in its turn, as a² ≥ 0 is where a ≥ 0.
    STILL_HOLDS = "still true"
    UNNOTICED = "unnoticed"


@dataclass(frozen=True)
class Planted:
    file: str
    line: int
    card: CardId
    latex: str
    slip: str
    fate: Fate


@dataclass(frozen=True)
class _Edit:
    span: Span
    latex: str
    wording: str = ""


def auditable(documents: Sequence[Document], report: Report) -> list[tuple[Document, Card]]:
    """The cards that pass on their merits. A slip in any other would change nothing."""
    claims = report.claims
    passing = {claim.card for claim in claims if claim.verdict is Verdict.VERIFIED} - report.partly_checked.keys()
    passing -= {claim.card for claim in claims if claim.verdict in (Verdict.REFUTED, Verdict.UNCHECKED)}
    return [(document, card) for document in documents for card in document.cards if card.id in passing]


def audit_card(task: tuple[Document, Card], references: References = LIBRARY_ALONE) -> list[Planted]:
    return list(_Audit(*task, references).planted())


@dataclass
class _Audit:
    document: Document
    card: Card
    references: References

    def planted(self) -> Iterator[Planted]:
        source, prose = self.document.source, Prose(self.document)
        for statement in prose.statements:
            for edit in self._edits(statement) if statement.card and statement.card.id == self.card.id else ():
                latex = prose.quote(statement.chain.span)
                line, fate = source.line_at(edit.span.start), self._fate(edit, statement)
                yield Planted(str(source.path), line, self.card.id, latex, edit.wording, fate)

    def _edits(self, statement: Statement) -> Iterator[_Edit]:
        """The slips to plant in a statement. One that only names or declares symbols gets none."""
        trees = [tree for tree in statement.trees if tree and tree.op is not Op.LIST]
        if statement.signs.strip("=≈≡≔<>≤≥") or len(trees) < len(statement.trees):
            return
        if not statement.signs and ref_of(trees[0]):
            return
        for relation in statement.chain.relations:
            if converse := CONVERSES.get(relation.sign):
                yield _Edit(relation.span, printer.sign(converse), f"`{converse}` in place of `{relation.sign}`")
        # Doubling the a of `a ≥ 0` leaves the same statement.
        is_against_zero = len(trees) == 2 and any(unstyled(tree.text) == "0" for tree in trees)
        scales = _SCALES[: 3 if statement.signs == "=" else 2] if is_against_zero else ()
        for index, tree in enumerate(trees):
            span = Side(statement, index).span
            # Every slip would seem to be noticed if merely writing the side anew upset the card.
            if not self._on_card(_Edit(span, to_latex(tree)))[0]:
                real = (slip for slip in _varied(tree, trees[index - 1]) if _differs(tree, slip, scales))
                yield from (_Edit(span, to_latex(slip.tree), slip.describe()) for slip in islice(real, SLIPS_PER_SIDE))

    def _edited(self, edit: _Edit) -> Document:
        return self.document.edited(edit.span, fitted(self.document, edit.span, edit.latex))

    def _on_card(self, edit: _Edit) -> tuple[int, list[Claim]]:
        """How many faults the edited card has, and its claims. Judging it alone is much quicker than the file."""
        edited = self._edited(edit)
        notes = tuple(note for note in edited.notes if note.span.holds(edit.span.start))
        report = check_document(
            edited, notes[0].span if notes else None, seeks_repairs=False, references=self.references
        )
        return _faults(replace(edited, notes=notes), report), report.claims

    @cached_property
    def _faults_before(self) -> int:
        return _faults(self.document, check_document(self.document, references=self.references))

    def _fate(self, edit: _Edit, statement: Statement) -> Fate:
        faults, claims = self._on_card(edit)
        if faults:
            return Fate.NOTICED
        start, end = statement.chain.span
        own = [claim.verdict for claim in claims if claim.offsets.start < end and start < claim.offsets.end]
        if own and set(own) == {Verdict.VERIFIED}:
            return Fate.STILL_HOLDS
        # What it defines, or the problem that it is part of, may be tested by another card.
        head = statement.trees[0]
        before = (
            each
            for sentence in (statement.sentence, statement.sentence.previous)
            if sentence
            for each in sentence.statements
        )
        if (statement.signs[:1] in ("=", "≔") and head and head_name(head)) or any(map(problem_in, before)):
            edited = self._edited(edit)
            if _faults(edited, check_document(edited, references=self.references)) > self._faults_before:
                return Fate.NOTICED
        return Fate.UNNOTICED


def _faults(document: Document, report: FileReport) -> int:
    refuted = sum(claim.is_refuted for claim in report.claims)
    return refuted + len(shortfalls([document], report.claims, report.open_answers))


def _varied(tree: Node, neighbour: Node) -> Iterator[Slip]:
    """One of each kind in turn, in an order that depends on the formula alone."""
    kinds: dict[str, list[Slip]] = defaultdict(list)
    for slip in {slip.tree: slip for slip in slips(tree, neighbour)}.values():
        # Transposing a number changes nothing, and only the setting knows which symbols are numbers.
        if slip.kind != "transpose" or slip.new.size < slip.old.size:
            kinds[slip.kind].append(slip)
    shuffled = (sorted(each, key=lambda slip: uniforms(repr(slip.tree), 1)) for each in kinds.values())
    return filter(None, chain.from_iterable(zip_longest(*shuffled)))


def _differs(tree: Node, slip: Slip, scales: Sequence[Node]) -> bool:
    before, after = objective(tree), objective(slip.tree)
    is_same_problem = before and after and before.order == after.order
    link = Link(before.body, "=", after.body) if before and after and is_same_problem else Link(tree, "=", slip.tree)
    scaled = (Link(Node(Op.DOT, (scale, tree)), "=", slip.tree) for scale in scales)
    return not any(map(_holds, chain([Link(slip.old, "=", slip.new), link], scaled)))


def _holds(link: Link) -> bool:
    return PLAIN.test(lambda _: link, Context(), patience=1).holds
