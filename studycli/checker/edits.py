"""Turn a repair into an edit of the notes: the least text to replace, so that the side reads as it was mended."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from studycli.checker.findings import Edit
from studycli.checker.links.placed import PlacedLink
from studycli.latex.chains import Chain, chains_of
from studycli.latex.layout import lay_out
from studycli.latex.printer import sign, to_latex
from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Node
from studycli.maths.slips.generate import Slip
from studycli.maths.slips.repair import DIRECTION, Repair
from studycli.notes.document import Document
from studycli.prose.sentences import Side
from studycli.prose.text import Prose
from studycli.source import Span


def edit_for(repair: Repair, placed: PlacedLink) -> Edit | None:
    """None if no edit can be confirmed, as when the slip lies in a macro or runs across a cloze's marks."""
    document, side = placed.scope.prose.document, placed.right if repair.side else placed.left
    if repair.slip.kind == DIRECTION:
        relations = placed.right.statement.chain.relations
        return Edit(document.source.locate(relations[placed.right.index - 1].span), sign(repair.trial.link.sign))
    for span, latex in _candidates(repair.slip, placed.link.sides[repair.side], document.scan.text):
        text = fitted(document, span, latex) if side.span.start <= span.start < span.end <= side.span.end else None
        is_plain = span.of(document.scan.text) == span.of(document.source.text)
        if text and is_plain and _read_again(side, span, text, placed.scope.prose) == to_latex(repair.slip.tree):
            return Edit(document.source.locate(span), text)
    return None


def fitted(document: Document, span: Span, latex: str) -> str:
    """LaTeX to stand in a span. It keeps the braces that the span cuts through, and runs into no command."""
    text, depth, lowest = document.scan.text, 0, 0
    for mark in span.of(text).replace("\\{", "").replace("\\}", ""):
        depth += (mark == "{") - (mark == "}")
        lowest = min(lowest, depth)
    written = "}" * -lowest + latex + "{" * (depth - lowest)
    is_joined_before = text[span.start - 1].isalpha() and written[:1].isalpha()
    is_joined_after = text[span.end : span.end + 1].isalpha() and re.search(r"\\[A-Za-z]+$", written)
    return (" " if is_joined_before else "") + written + (" " if is_joined_after else "")


def _candidates(slip: Slip, before: Node, text: str) -> Iterator[tuple[Span, str]]:
    """A sign, and then the part that differs and each part around it, bare and in braces."""
    for at in (
        slip.place.start,
        len(text[max(0, slip.place.start - 9) : slip.place.start].rstrip()) + max(0, slip.place.start - 9) - 1,
    ):
        if slip.kind == "sign" and text[at] in "+-":
            yield Span(at, at + 1), "-" if text[at] == "+" else "+"
    parts = [(before, slip.tree)]
    while True:
        old, new = parts[-1]
        is_alike = (old.op, old.text, len(old.args)) == (new.op, new.text, len(new.args))
        differing = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] != pair[1]] if is_alike else []
        if len(differing) != 1:
            break
        parts += differing
    for old, new in reversed(parts):
        yield from ((old.span, latex) for latex in (to_latex(new), f"{{{to_latex(new)}}}"))


def _read_again(side: Side, span: Span, text: str, prose: Prose) -> str | None:
    """A side as it is read and printed once an edit is made."""
    statement, whole = side.statement, prose.document.scan.text
    start, end = statement.region.inner
    with suppress(LatexError, IndexError):
        pieces = chains_of(lay_out(whole[start : span.start] + text + whole[span.end : end], start, prose.macros))
        chain = [each for each in pieces if isinstance(each, Chain) and each.span.start <= span.start + len(text)][-1]
        edited = replace(statement, chain=chain, _parsed=(), _trees=None)
        return to_latex(replace(side, statement=edited).read(Reading()))
    return None
