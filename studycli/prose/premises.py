"""Read what the text around a statement says of its random variables, its sets and its units."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from studycli.latex.tree import Node, Op, make, number
from studycli.latex.units import factors_of, written
from studycli.maths.calls import as_call
from studycli.maths.names import BAR, letter, ref_of, refs_in, subjects
from studycli.maths.premises import EVERY, Premises
from studycli.maths.subjects.distributions import stated_law
from studycli.prose.cues import pattern, phrases
from studycli.prose.facts import adjacent, is_local
from studycli.prose.roles import Role, role_of
from studycli.prose.sentences import Sentence, Statement, wording
from studycli.prose.text import Prose

# What is said of some letters, or of all.
_PROPERTIES = {
    name: phrases(name)
    for name in ("independent", "iid", "uncorrelated", "disjoint", "zero_mean", "non_negative", "continuous", "random")
}
# What says only what the text is about, and counts in a heading too.
_TOPICS = {name: phrases(name) for name in ("probability", "boolean", "series", "transform", "laplacian")}
_TOPICS |= {"sets": phrases("finite_sets")}
_OTHERS = {
    name: phrases(name)
    for name in ("rate", "scale", "trials", "failures", "samples", "polynomial", "discrete", "reparametrised", "plane")
}
_DEPENDENT, _GIVEN = phrases("dependent"), pattern("independent_given")
_OF_ANOTHER, _DENSITY = phrases("independent_of"), pattern("stated_density")
_MOMENTS = {name: pattern(f"stated_{name}") for name in ("mean", "variance", "deviation")}
_UNIT_AFTER = re.compile(r"[ \t~]*([^\n,;:$]{1,24}?)(?:\.?[ \t]*$|[.,;] )", re.MULTILINE)
_RELATIONS = ("iid", "independent", "uncorrelated", "disjoint")
_RELATED = re.compile("|".join(_PROPERTIES[each].pattern for each in _RELATIONS))
_FILLERS = frozenset(("$", ",", "and", "are", "the", "given"))
_IID = re.compile(r"i\.?i\.?d")
# How many statements before one in prose may bear on it, and how many of a card.
_LOOKBACK, _MAX_ON_CARD = 12, 40


def is_premise(clause: Sentence) -> bool:
    """Whether a clause of a comment says only how random variables, events or sets are related."""
    text, count = _RELATED.subn("", clause.text)
    has_sign = any(each.signs[:1] in ("∼", "⊥", "⊆", "⊂") for each in clause.statements)
    return bool(count or has_sign) and _FILLERS.issuperset(text.split())


def _is_equation(item: "str | Statement") -> bool:
    return isinstance(item, Statement) and "=" in item.signs and not role_of(item).is_assumed


def _sentences(statement: Statement, question: Sequence[Statement]) -> Iterator[Sequence["str | Statement"]]:
    """The runs of words that are said of it. Those around another equation of an answer are said of that one."""
    own, place = statement.sentence.items, statement.position
    following = own[place + 1 :]
    yield [*own[: place + 1], *(() if any(map(_is_equation, following)) else following)]
    earlier: list[Sentence] = [*adjacent(statement)[1:], *filter(None, [statement.sentence.lead])]
    for each in earlier:
        is_near = each.card or statement.sentence.paragraph - each.paragraph <= 1
        if is_near and not any(_is_equation(item) and item not in question for item in each.items):
            yield each.items


def _names_in(items: Sequence["str | Statement"]) -> frozenset[str]:
    named = (item.trees[0] for item in items if isinstance(item, Statement) and item.signs in ("", "∼"))
    return frozenset(ref.name for tree in named if tree for ref in subjects(tree) if letter(ref.name).isupper())


def _moments(items: Sequence["str | Statement"], found: dict[str, dict[str, Node]]) -> None:
    """Add those of "X has mean μ and variance σ²"."""
    text = wording(items)
    for kind, cue in _MOMENTS.items():
        matches = list(cue.finditer(text))
        for match in matches:
            place = len(text[: match.end()].split())
            item, following = (*items[place : place + 2], "", "")[:2]
            is_digits = (
                isinstance(item, str) and item.isdigit() and not (isinstance(following, str) and following.isdigit())
            )
            value = (
                item.trees[0]
                if isinstance(item, Statement)
                else number(int(item))
                if is_digits and len(item) < 9
                else None
            )
            if not value or any(letter(ref.name) in "XYZE" or BAR in ref.name for ref in refs_in(value)):
                continue
            owners = [names for each in items[:place] if (names := _names_in([each]) - {"Σ", "C"})]
            owner = (
                next(iter(owners[-1])) if owners and len(owners[-1]) == 1 and (matches[1:] or not owners[1:]) else EVERY
            )
            own = make(Op.POWER, value, number(2)) if kind == "deviation" else value
            found["mean" if kind == "mean" else "variance"].setdefault(owner, own)


def _densities(items: Sequence["str | Statement"]) -> Iterator[tuple[str, Node]]:
    """That of "X has density f(x) = 2x on [0, 1]". It is taken for one only if it integrates to 1."""
    text = wording(items)
    if match := _DENSITY.search(text):
        place = len(text[: match.end()].split())
        density, support = [each for each in items[place:] if isinstance(each, Statement)][:2]
        call, body = density.trees[0] and as_call(density.trees[0]), density.trees[-1]
        last = support.trees[-1]
        ends = support.trees[::2] if len(support.signs) == 2 and not support.signs.strip("<≤") else last and last.args
        names = _names_in(items[:place])
        if (
            call
            and body
            and density.signs == "="
            and len(names) == 1
            and ends
            and len(ends) == 2
            and ends[0]
            and ends[1]
        ):
            yield next(iter(names)), stated_law(call[1].args[0], body, ends[0], ends[1])


@lru_cache(maxsize=16)
def premises_of(prose: Prose, statement: Statement, comments: tuple[Sentence, ...] = ()) -> Premises:
    """`comments` are the clauses of the `given` comments in force that `is_premise` accepts."""
    card, question = statement.card, prose.question_of(statement.card) if statement.card else []
    runs, cues = [*_sentences(statement, question), *(each.items for each in comments)], dict[str, frozenset[str]]()
    moments: dict[str, dict[str, Node]] = defaultdict(dict)
    given = ""
    for items in runs:
        text = wording(items)
        for name, cue in _PROPERTIES.items():
            if (match := cue.search(text)) and not (name in _RELATIONS and _DEPENDENT.search(text)):
                before = _names_in(items[: len(text[: match.start()].split())]) if name == "iid" else None
                cues[name] = cues.get(name, frozenset()) | (before or _names_in(items))
        if match := _GIVEN.search(text):
            given = next(iter(_names_in(items[len(text[: match.end()].split()) :][:1])), "?")
        _moments(items, moments)
    text = " ".join(map(wording, runs))
    topic = " ".join((text, statement.sentence.heading, *((card.deck, card.section or "") if card else ()))).lower()
    cues |= {name: frozenset() for name, cue in _TOPICS.items() if cue.search(topic)}
    cues |= {name: frozenset() for name, cue in _OTHERS.items() if cue.search(text)}
    if _OF_ANOTHER.search(text) and not given and len(cues.get("independent", ())) > 2:
        del cues["independent"]  # Only some pairs are.
    laws, facts = dict[str, Node](), list[Node]()
    laws |= {name: law for items in runs for name, law in _densities(items)}
    commented = [each for clause in comments for each in clause.statements]
    for other in (*commented, *_neighbours(prose, statement)):
        trees, signs = other.trees, other.signs
        if signs == "∼" and trees[0] and (names := {ref.name for ref in subjects(trees[0])}):
            laws |= dict.fromkeys(names, trees[1] or number(0))
            cues |= {"iid": frozenset(names)} if _IID.search(other.chain.relations[0].remark) else {}
        elif signs.startswith("⊥") and signs.strip("⊥") in ("", "∣"):
            named = [ref.name for tree in filter(None, trees) if (ref := ref_of(tree))]
            cues["independent"], given = frozenset(named), named[-1] if signs.endswith("∣") and named else given
        elif len(signs) == 1 and trees[0] and trees[1] and trees != statement.trees:
            is_taken = role_of(other) in (Role.GIVEN, Role.SUPPOSED, Role.RECALLED) or other in (*question, *commented)
            facts += [make(Op.RELATION, trees[0], trees[1], text=signs)] * is_taken
    after = _UNIT_AFTER.match(prose.document.scan.text, statement.region.span.end)
    unit = written(factors_of(after[1])) if after else ""
    return Premises(cues, laws, moments["mean"], moments["variance"], given, tuple(facts), text, unit)


def _neighbours(prose: Prose, statement: Statement) -> list[Statement]:
    """The other statements that may set its scene: those before it, and the conditions that follow in its sentence."""
    later = [
        each for each in statement.sentence.statements if each.number > statement.number and role_of(each).is_assumed
    ]
    if statement.card:
        earlier = [each for each in prose.statements_in(statement.card.span) if each.number <= statement.number]
    else:
        near = prose.statements[max(0, statement.number - _LOOKBACK) : statement.number]
        earlier = [each for each in near if is_local(each, statement)]
    return [each for each in (*earlier[:_MAX_ON_CARD], *later) if each is not statement]
