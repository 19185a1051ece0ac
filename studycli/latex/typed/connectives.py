"""What people type for the signs of logic and of sets. These count only beside a formula that has such signs."""

import re
from collections.abc import Sequence

from studycli.latex.tree import Node, Op

_OF_LOGIC = {r"\bnot\b|[~!](?!=)": "¬", r"\band\b|&&?|/\\": "∧", r"\bor\b|\|\||\\/": "∨", r"\bxor\b": "⊕"}
_OF_LOGIC |= {r"\biff\b|<[-=]>": "↔", r"\bimplies\b": "→", r"\bforall\b": "∀", r"\bexists\b": "∃"}
_OF_SETS = {r"(?<=[\w)'] )[Uu](?= [\w(])": "∪", r"(?<=[\w)'] )n(?= [A-Z(])": "∩"}


def with_connectives(text: str, expected: Sequence[Node]) -> str:
    nodes = [node for tree in expected for node in tree.walk()]
    signs = {sign for node in nodes if node.op in (Op.JOINED, Op.BRACKET) for sign in node.text}
    is_logic = any(node.op is Op.NOT for node in nodes) or not signs.isdisjoint("∧∨")
    are_sets = not signs.isdisjoint("∪∩") and not any(node.text in ("U", "u", "n") for node in nodes)
    for typed, sign in (_OF_LOGIC if is_logic else _OF_SETS if are_sets else {}).items():
        text = re.sub(rf"(?<!\\)(?:{typed})", f" {sign} ", text)
    return text
