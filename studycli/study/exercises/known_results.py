"""Which result of the library a card's formula is, and the results that it could be mixed up with."""

from collections.abc import Iterator

from studycli.latex.tree import Node
from studycli.maths.matching.agreement import may_be_equal
from studycli.maths.subjects.building import put_in
from studycli.prose.card import ParsedCard
from studycli.prose.key_statement import key_statement
from studycli.prose.sentences import Statement
from studycli.references.catalogue import References
from studycli.references.forms import pieces_of
from studycli.references.index import library_index
from studycli.references.library import articles
from studycli.references.passage import Passage, Surroundings
from studycli.references.query import Query
from studycli.references.search import Agreeing, Search

# How many entries before and after its own are its neighbours.
_REACH = 6


def looked_up(
    parsed: ParsedCard, statement: Statement, references: References
) -> Iterator[tuple[Query, Agreeing | None]]:
    """Its first side with each of the others."""
    checked = (each for each in parsed.as_checked.statements if each.chain.span == statement.chain.span)
    passage = Passage(Surroundings(parsed.as_checked), next(checked, statement))
    search = Search(References(has_library=references.has_library), lambda *_: False)
    for query in (Query(passage, each) for each in pieces_of(statement.chain) if each.first == 0):
        yield query, search.agreeing(query)


def neighbours_of(parsed: ParsedCard, references: References) -> Iterator[tuple[str, Node]]:
    """The names and right sides, in the card's letters, of results about the same things, the nearest first."""
    statement = key_statement(parsed)
    found = (agreed for _, agreed in looked_up(parsed, statement, references)) if statement else ()
    if not (agreed := next(filter(None, found), None)) or agreed.match.card.is_turned:
        return
    entry, card = agreed.comparison.entry, agreed.match.card
    theirs = {name: node for node, name in card.written.items()}
    letters = {
        ours.name: theirs[own.name] for ours, own, _ in agreed.match.pairs if own != card.subject and own.name in theirs
    }
    titles = list(articles())
    place = titles.index(entry.title)
    near = sorted(range(max(0, place - _REACH), min(len(titles), place + _REACH + 1)), key=lambda at: abs(at - place))
    for other in (library_index().entry(titles[at]) for at in near):
        for pattern in other.patterns[:1] if other.file == entry.file and other is not entry else ():
            used = [each for each in pattern.used if each != pattern.subject]
            if (
                not pattern.subject
                or pattern.is_turned
                or len(used) != len(letters)
                or 2 * len(pattern.nodes) < len(card.nodes)
                or not pattern.sides[1].args
            ):
                continue
            is_alike = all(each.name in letters and not (each.arguments or each.order) for each in used)
            # It might be this result under another convention.
            if is_alike and not any(may_be_equal(each, pattern) for each in entry.patterns):
                names = {node: letters[name] for node, name in pattern.written.items() if name in letters}
                yield other.title, put_in(pattern.parsed[-1], names)
