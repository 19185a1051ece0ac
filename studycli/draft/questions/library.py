"""Ask for a formula as the library does, if it knows it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from studycli.deck import Card
from studycli.draft.proposal import Proposal, Topic
from studycli.draft.reading import english
from studycli.draft.results import Result
from studycli.latex.printer import to_latex
from studycli.maths.errors import BREAKDOWNS
from studycli.prose.text import Prose
from studycli.references.catalogue import LIBRARY_ALONE
from studycli.references.forms import pieces_of
from studycli.references.library import articles
from studycli.references.passage import Passage, Surroundings
from studycli.references.query import Query
from studycli.references.search import Agreeing, Search


class Library:
    """Looks up the answers of a deck, whose questions say what each is called."""

    def __init__(self, deck: Prose) -> None:
        self._deck, self._around = deck, Surroundings(deck)
        self._search = Search(LIBRARY_ALONE, lambda *_: False)

    def look_up(self, card: Card) -> Agreeing | None:
        answer = [each for each in self._deck.statements_in(card.span) if not self._deck.is_in_question(each)]
        with suppress(*BREAKDOWNS):
            pieces = (each for each in pieces_of(answer[0].chain) if each.first == 0) if answer else ()
            queries = (Query(Passage(self._around, answer[0]), piece) for piece in pieces)
            return next(filter(None, map(self._search.agreeing, queries)), None)
        return None


def ask(result: Result, own: Proposal, found: Agreeing) -> Proposal:
    """`own` stays if the lecture has a variant, or says more than the library's question asks for."""
    entry, match = found.comparison.entry, found.match
    question = articles()[entry.title].question
    is_main = (
        found.form.line == entry.forms[0].line
        and not match.reference.special_case
        and not found.comparison.named.unread
    )
    is_whole = len(result.formulas) == 1 and len(result.formula.equations) < 2 and len(_answers(found)) == 1
    is_renamed = any(ours.name != theirs.name for ours, theirs, _ in match.pairs)
    is_for_the_same = match.keeps_subject or not (match.card.subject or match.reference.subject)
    if not (is_main and is_whole and is_for_the_same) or ("$" in question and is_renamed):
        return own
    legend = ", ".join(_meanings(result, found))
    where = result.where or (legend and f"where {legend}.")
    return Proposal(
        _with_stand_ins(result, question), f"{result.shown} {where}", result.sentence, Topic.LECTURE, entry.title
    )


def _answers(found: Agreeing) -> list[str]:
    """The formulas that the library's question asks for."""
    forms = found.comparison.entry.forms
    return list(dict.fromkeys(each.latex for each in forms if each.line == forms[0].line and not each.is_proviso))


def _meanings(result: Result, found: Agreeing) -> Iterator[str]:
    """What each of the lecture's letters stands for."""
    # A letter is the shortest way in which its name is written, as `x` is beside its derivative.
    spelled = sorted(
        ((to_latex(node), name) for node, name in found.match.card.written.items()), key=lambda each: -len(each[0])
    )
    written = {name: latex for latex, name in spelled}
    for ours, theirs, _ in found.match.pairs:
        roles = found.comparison.casting.roles_of(ours)
        meaning = roles[0].meaning if len(roles) == 1 and not (ours.order or theirs.order) else ""
        if theirs.name in written and meaning and "$" not in meaning:
            verb = "are" if english.is_plural(meaning) else "is"
            yield _with_stand_ins(result, f"${written.pop(theirs.name)}$ {verb} the {meaning}")


def _with_stand_ins(result: Result, text: str) -> str:
    markup = result.lecture.markup
    return re.sub(r"\$([^$]+)\$", lambda found: markup.add(markup.symbol(found[1])), text)
