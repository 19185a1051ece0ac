"""Whether an answer has the form that its question asks for: expanded, factorised, exact, to so many places."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, combinations, islice, pairwise

from studycli.latex.notation import IMPLIES
from studycli.latex.printer import to_latex
from studycli.latex.tree import PRODUCTS, Node, Op, whole_number
from studycli.latex.units import UNITS, factors_of
from studycli.maths.calls import as_call, growth_of, looks_applied
from studycli.maths.names import ref_of, refs_in
from studycli.maths.numbers.decimals import literal, rounded_literals
from studycli.maths.subjects.connectives import complemented, cut
from studycli.prose.cues import phrases, words
from studycli.prose.declarations import value_of
from studycli.prose.sentences import Statement
from studycli.prose.tasks.question import shape_of

_VERB = re.compile(r"[^\W\d_]{2,}")
_POLITE, _AND = words("before_verb"), words("and")
_SIGNS = (*PRODUCTS, Op.NEGATE)


def _has_sum(node: Node) -> bool:
    return node.bare.op is Op.ADD and bool(refs_in(node))


def _unexpanded(answer: Node) -> str | None:
    for term in answer.bare.args if answer.bare.op is Op.ADD else (answer,):
        if any(map(_has_sum, _factors(term))):
            return "it is not multiplied out"
    return _uncollected(answer)


def _uncollected(answer: Node) -> str | None:
    terms = [_unsigned(term) for term in answer.bare.args] if answer.bare.op is Op.ADD else []
    letters = [
        Counter(factor for factor in (term.args if term.op is Op.PRODUCT else [term]) if refs_in(factor))
        for term in terms
    ]
    if any(one == other for one, other in combinations(filter(None, letters), 2)):
        return "its like terms are not collected"
    return None


def _unsigned(term: Node) -> Node:
    return term.args[0] if term.op is Op.NEGATE else term


def _factors(node: Node) -> Iterator[Node]:
    node = node.bare
    if (node.op in _SIGNS and not as_call(node)) or (node.op is Op.PRODUCT and not looks_applied(*node.args[:2])):
        yield from (factor for arg in node.args for factor in _factors(arg))
    elif node.op is Op.DIVIDE or (node.op is Op.POWER and (whole_number(node.args[1]) or 0) > 0):
        yield from _factors(node.args[0])
    else:
        yield node


def _unfactorised(answer: Node) -> str | None:
    from studycli.maths.compare.factors import has_factors  # It loads sympy.

    if answer.bare.op is Op.ADD:
        return "it is not a product"
    for factor in _factors(answer):
        value = whole_number(factor) or 0
        is_composite = not refs_in(answer) and any(not value % n for n in range(2, min(math.isqrt(value), 10**4) + 1))
        if is_composite or (factor.op is Op.ADD and has_factors(factor)):
            return f"`{to_latex(factor)}` can be factorised further"
    return None


def _unsimplified(answer: Node) -> str | None:
    from studycli.maths.compare.factors import share_a_factor  # It loads sympy.

    for above, below in (node.args for node in answer.walk() if node.op is Op.DIVIDE):
        numbers = [whole_number(each.bare) for each in (above, below)]
        is_cancelled = (
            math.gcd(*filter(None, numbers)) == 1 if None not in numbers else not share_a_factor(above, below)
        )
        if not is_cancelled:
            return f"`{to_latex(above)}` and `{to_latex(below)}` still have a common factor"
    roots = (whole_number(node.args[0].bare) or 0 for node in answer.walk() if node.op is Op.ROOT and not node.args[1:])
    if any(not value % n**2 for value in roots if value for n in range(2, min(math.isqrt(abs(value)), 1000) + 1)):
        return "a square can still be taken out of its root"
    return _uncollected(answer)


def _of_last_side(fault: Callable[[Node], str | None]) -> Callable[[Statement, str], str | None]:
    return lambda statement, _: fault(statement.trees[-1]) if statement.trees[-1] else None


def _inexact(statement: Statement, _: str) -> str | None:
    answer = statement.trees[-1]
    is_rounded = "≈" in statement.signs or (answer and rounded_literals(answer) and not _is_exactly(statement, answer))
    return "it is not exact" if is_rounded else None


def _is_exactly(statement: Statement, answer: Node) -> bool:
    before, value = statement.trees[-2:][0], value_of(answer)
    exact = before and value_of(before)
    return exact is not None and value is not None and math.isclose(exact, value, rel_tol=1e-14)


def _misrounded(is_places: bool, statement: Statement, said: str) -> str | None:
    """`said` starts with how many decimal places or significant figures are wanted."""
    word, answer, before = said.split()[0], statement.trees[-1], statement.trees[-2:][0]
    count = int(word) if word.isdecimal() and len(word) < 3 else _NUMBER_WORDS.get(word)
    written, exact = answer and literal(answer), before and value_of(before)
    if count is None:
        return None
    if count > 15 or not written or not exact or before is answer:
        return "its rounding is not checked"
    unit = 10.0 ** (-count if is_places else math.floor(math.log10(abs(exact))) + 1 - count)
    is_right = abs(exact - written.value) <= 0.5000001 * unit and written.coarse_unit >= 0.999 * unit
    return (
        None
        if is_right and written.unit <= 1.001 * max(unit, not written.is_decimal)
        else f"it is not rounded to {said}"
    )


def _irrational_below(answer: Node) -> str | None:
    has_root = any(node.args[1].has(Op.ROOT) for node in answer.walk() if node.op is Op.DIVIDE)
    return "it has a root in a denominator" if has_root else None


def _unscientific(answer: Node) -> str | None:
    digits = literal(answer.args[0]) if answer.op in (Op.DOT, Op.CROSS) and literal(answer) else None
    return None if digits and 1 <= abs(digits.value) < 10 else "it is not in scientific notation"


def _no_square(answer: Node) -> str | None:
    squares = [node for node in answer.walk() if node.op is Op.POWER and _has_sum(node.args[0])]
    return None if squares else "it has no completed square"


def _no_partial_fractions(answer: Node) -> str | None:
    return None if answer.bare.op is Op.ADD else "it is not a sum of fractions"


def _too_few_terms(statement: Statement, said: str) -> str | None:
    word, answer = said.split()[0], statement.trees[-1]
    terms = answer.args if answer and answer.op is Op.ADD else ()
    shown = [each for each in map(_unsigned, terms) if each.op is not Op.DOTS and not growth_of(each)]
    count = int(word[:3]) if word.isdecimal() else _NUMBER_WORDS[word]
    return f"it does not have {said}" if terms and len(shown) < count else None


def _in_other_powers(statement: Statement, said: str) -> str | None:
    """The base is the last formula of the question."""
    asked = [each for each in (statement.sentence, statement.sentence.previous) if each and each.card is statement.card]
    bases = [
        own.trees[0] for each in asked for own in each.statements if own.number < statement.number and not own.signs
    ]
    answer = statement.trees[-1]
    is_met = not bases or not bases[-1] or not answer or bases[-1].bare in answer.walk()
    return None if is_met else f"it is not {said} what is asked"


def _not_normal(statement: Statement, said: str) -> str | None:
    outer, inner = "∨∧" if said[0] == "d" else "∧∨"
    answer = statement.trees[-1]
    literals = (
        [part.bare for clause in cut(answer.bare, outer)[0] for part in cut(clause.bare, inner)[0]] if answer else []
    )
    return None if all(ref_of(complemented(each) or each) for each in literals) else f"it is not in {said}"


def _in_other_unit(statement: Statement, said: str) -> str | None:
    """Of "to metres per second" or "in kJ"."""
    answer, names = statement.trees[-1], said.split()[1:]
    own = [node.text for node in answer.walk() if node.op is Op.MEASURE] if answer else []
    wanted = factors_of(" ".join(names).replace(" per ", "/"))
    named = [{UNITS[symbol].lower(): power for symbol, power in each} for each in (wanted, *map(factors_of, own[-1:]))]
    return f"it is not {said}" if wanted and named[1:] and named[0] != named[1] else None


def _no_contrapositive(answer: Node) -> str | None:
    return None if IMPLIES in answer.bare.text else "it is no implication"


_NUMBER_WORDS = {
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
}
# Those that a question opens with, and those that may stand anywhere in it.
_VERBS = [(words("expand"), _unexpanded), (words("factorise"), _unfactorised), (words("simplify"), _unsimplified)]
_PHRASES: list[tuple[re.Pattern[str], Callable[[Statement, str], str | None]]] = [
    (phrases("form_factorised"), _of_last_side(_unfactorised)),
    (phrases("form_lowest_terms"), _of_last_side(_unsimplified)),
    (phrases("form_rationalised"), _of_last_side(_irrational_below)),
    (phrases("form_scientific"), _of_last_side(_unscientific)),
    (phrases("form_square"), _of_last_side(_no_square)),
    (phrases("form_partial_fractions"), _of_last_side(_no_partial_fractions)),
    (phrases("form_other"), lambda _, said: f'whether it is "{said}" is not checked'),
    (phrases("form_terms"), _too_few_terms),
    (phrases("form_powers"), _in_other_powers),
    (phrases("form_normal"), _not_normal),
    (phrases("form_contrapositive"), _of_last_side(_no_contrapositive)),
    (phrases("form_unit"), _in_other_unit),
    (phrases("form_exact"), _inexact),
    (phrases("form_places"), partial(_misrounded, True)),
    (phrases("form_figures"), partial(_misrounded, False)),
]


def form_fault(statement: Statement) -> str | None:
    """How the last side of an answer lacks the form that its question asks for."""
    question, answer = shape_of(statement.card.front) if statement.card else "", statement.trees[-1]
    verbs = set(islice((word for word in _VERB.findall(question) if word not in _POLITE), 1))
    verbs |= {word for joint, word in pairwise(_VERB.findall(question)[:3]) if joint in _AND}
    by_verb = (fault(answer) for cues, fault in _VERBS if answer and cues & verbs)
    by_phrase = (fault(statement, said[0]) for cue, fault in _PHRASES if (said := cue.search(question)))
    return next(filter(None, chain(by_verb, by_phrase)), None)
