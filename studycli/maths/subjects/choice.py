"""Which subjects a link may belong to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from studycli.latex.tree import NOT_NUMERIC, Node, Op
from studycli.maths.context import Context
from studycli.maths.conventions import GROWTH_ORDERS
from studycli.maths.errors import Undecided
from studycli.maths.subjects import fields, probability, quantities, series, sets, transforms
from studycli.maths.subjects.probability_notation import MEANINGS

_SIGNS = (*NOT_NUMERIC, Op.MEASURE, Op.DOTS)
_NAMES = frozenset((*MEANINGS, *GROWTH_ORDERS, "∇", "∅", "div", "curl", "grad", *transforms.NAMES))
_SUBJECTS = (quantities.of_link, transforms.of_link, probability.of_link, sets.of_link, fields.of_link, series.of_link)


def may_have_subject(sides: Sequence[Node], sign: str, is_on_card: bool) -> bool:
    """A quick test that spares most links the reading of their premises. Only a card's words can give a subject."""
    if is_on_card or sign not in "=<>≤≥":
        return True
    nodes = (node for side in sides for node in side.walk())
    return any(node.op in _SIGNS or node.text in _NAMES or "∪" in node.text or "∩" in node.text for node in nodes)


def in_subjects(sides: Sequence[Node], sign: str, context: Context) -> Iterator[Context]:
    """The context within each subject whose notation a link has, the likeliest first."""
    for of_link in _SUBJECTS:
        with suppress(Undecided):
            if subject := of_link(sides, sign, context):
                yield context.within(subject)


def in_algebras(sides: Sequence[Node], context: Context) -> Iterator[Context]:
    """Those of the subjects in which a formula can be rewritten by laws, and which its notation leaves in no doubt."""
    is_boolean = "boolean" in context.premises.cues
    for each in in_subjects(sides, "=", context) if may_have_subject(sides[:1], "=", is_boolean) else ():
        subject = each.subject
        if isinstance(subject, (sets.Sets, fields.VectorCalculus)) or (
            isinstance(subject, probability.Probability) and subject.is_unmistakable
        ):
            yield each
