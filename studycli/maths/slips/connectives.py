"""The slips of sets, events and propositions: another connective, a lost complement, parts the wrong way round."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from studycli.latex.lenient import UNBRACKETED
from studycli.latex.notation import EQUIVALENT, IMPLIES
from studycli.latex.tree import Node, Op
from studycli.maths.names import BAR
from studycli.maths.subjects.connectives import complemented, signs_of
from studycli.maths.subjects.probability_notation import MEANINGS

_DUALS = str.maketrans("∪∩∧∨∀∃⋃⋂", "∩∪∨∧∃∀⋂⋃")
_OTHERS = {"∪": "∩", "∩": "∪", "∧": "∨", "∨": "∧", IMPLIES: "∧∨" + EQUIVALENT, EQUIVALENT: IMPLIES, "∖": "∩∪", "△": "∪"}
_ORDERED, _PROBABILITIES = IMPLIES + "∖∣‖", ("P", "p", "ℙ", "Pr")


_EVENTS = tuple("ABCDEFH")


def _signs(node: Node) -> str:
    return "" if UNBRACKETED in node.text or node.op is Op.RELATION else signs_of(node)


def _dual(node: Node) -> Node:
    return Node(node.op, tuple(map(_dual, node.args)), node.text.translate(_DUALS), node.span)


def _added_for_multiplied(node: Node) -> Iterator[Node]:
    """`E[X] + E[Y]` for `E[X] E[Y]`, or the other way round."""
    factors = [each for term in node.args for each in term.args] if node.op is Op.ADD else node.args
    if node.op in (Op.ADD, Op.PRODUCT) and len(factors) == 4 and all(each.text in MEANINGS for each in factors[::2]):
        terms = (Node(Op.PRODUCT, tuple(factors[:2])), Node(Op.PRODUCT, tuple(factors[2:])))
        if all(each.op is Op.BRACKET and each.has(Op.SYMBOL) for each in factors[1::2]) and factors[0].text.isupper():
            yield Node(Op.PRODUCT, tuple(factors)) if node.op is Op.ADD else Node(Op.ADD, terms)


def connective_slips(node: Node, parent: Node, symbols: Sequence[Node]) -> Iterator[Node]:
    signs, start = _signs(node), int(node.op is Op.BRACKET)
    for place, sign in enumerate(signs):
        for other in _OTHERS.get(sign, ""):
            yield replace(node, text=node.text[: start + place] + other + node.text[start + place + 1 :])
    if signs in tuple(_ORDERED):
        yield node.with_args(*node.args[::-1])
    yield from _added_for_multiplied(node)
    if node.op is Op.QUANTIFIED:
        yield replace(node, text=node.text.translate(_DUALS))
    if node.op is Op.JOINED and any(map(_signs, node.args)):
        yield _dual(node)
    around = set(_signs(parent)) & _OTHERS.keys()
    is_negation = node.op in (Op.NOT, Op.OVERLINE) or node.text.endswith(BAR) or node.op is Op.POWER
    if (around or is_negation) and (inner := complemented(node)) and (around or node.op is not Op.SYMBOL):
        yield inner
    elif around or parent.op is Op.QUANTIFIED:
        is_set = not around.isdisjoint("∪∩∖△") or parent.text in ("⋃", "⋂")
        yield Node(Op.POWER, (node, Node(Op.SYMBOL, text="c"))) if is_set else Node(Op.NOT, (node,))
    elif parent.op is Op.BRACKET and node.text in _EVENTS and any(each.text in _PROBABILITIES for each in symbols):
        yield Node(Op.POWER, (node, Node(Op.SYMBOL, text="c")))


def lost_conditions(node: Node, parent: Node, position: int, symbols: Sequence[Node]) -> Iterator[Node]:
    """The brackets of a probability, with one more letter after the bar."""
    is_probability = parent.op is Op.PRODUCT and position and parent.args[position - 1].text in _PROBABILITIES
    if is_probability and node.op is Op.BRACKET and any("∣" in each.text for each in parent.walk()):
        text = node.text[:-1] + ("," if "∣" in node.text else "∣") + node.text[-1]
        others = (each for each in symbols if each not in node.args and each.text not in _PROBABILITIES)
        yield from (Node(Op.BRACKET, (*node.args, each), text, node.span) for each in others)
