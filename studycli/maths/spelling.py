"""Write a typed formula in the expected one's notation: its fonts, its way with indices, the limits of its sums."""

from collections.abc import Sequence
from dataclasses import replace

from studycli.latex.superscripts import interpreter
from studycli.latex.symbols import unstyled
from studycli.latex.tree import EMPTY, Node, Op, make, mentions, number, product
from studycli.maths.conventions import CONSTANT_NAMES
from studycli.maths.names import ARROW, INDEX_LETTERS, reference

_VARIANTS = str.maketrans({"ϑ": "θ", "ℓ": "l", "ς": "σ", ARROW: None})
_SYNONYMS = {"pr": "P", "prob": "P", "c": "C", "K": "C"}
_SUMS = (Op.SUM, Op.BIG_PRODUCT)


def _skeleton(name: str) -> str:
    """What is left of a name when it is typed with no care for fonts."""
    name = unstyled(name).translate(_VARIANTS)
    return name.lower() if name[:2].isalpha() and len(name) > 1 else name


def _is_raised_index(node: Node) -> bool:
    return node.op is Op.POWER and node.args[1].op is Op.BRACKET and reference(node) is not None


class Spelling:
    def __init__(self, expected: Sequence[Node]) -> None:
        self._expected = expected
        nodes = [node for tree in expected for node in tree.walk()]
        self._sums = [node for node in nodes if node.op in _SUMS]
        self._has_primes = any(node.op is Op.PRIME and node.text[0] == "′" for node in nodes)
        self._has_transposes = any(node.op in (Op.TRANSPOSE, Op.NORM, Op.INNER) for node in nodes)
        # How each name is written, by its skeleton and then by its form: "", "_", "^" or "*".
        self._names: dict[str, dict[str, set[str]]] = {}
        for tree in expected:
            self._collect(tree, "")

    def _collect(self, node: Node, form: str) -> None:
        if node.op is Op.SYMBOL:
            self._names.setdefault(_skeleton(node.text), {}).setdefault(form, set()).add(node.text)
        for position, arg in enumerate(node.args):
            self._collect(arg, "" if position else self._form(node) or form * (node.op is Op.PRIME))

    @staticmethod
    def _form(node: Node) -> str:
        return (
            "_"
            if node.op is Op.SUBSCRIPT
            else "^"
            if _is_raised_index(node)
            else "*" * (node.text == "*" and node.op is Op.PRIME)
        )

    def respell(self, typed: Node) -> Node:
        tree = self._rewrite(typed, "")
        return interpreter([*self._expected, tree], self._names if self._has_primes else ())(tree)

    def _rewrite(self, node: Node, form: str) -> Node:
        if node.op is Op.SYMBOL:
            return self._symbol(node, form)
        node = self._indexed(node)
        own = self._form(node) or form * (node.op is Op.PRIME)
        node = node.with_args(*(self._rewrite(arg, "" if place else own) for place, arg in enumerate(node.args)))
        if node.op in _SUMS:
            return self._ranged(node)
        if node.op is Op.PRIME and node.text == "′" and self._has_transposes and not self._has_primes:
            return make(Op.TRANSPOSE, *node.args, span=node.span)
        return self._with_transposes(node) if node.op is Op.PRODUCT else node

    def _forms(self, node: Node) -> dict[str, set[str]]:
        return self._names.get(_skeleton(node.text), {}) if node.op is Op.SYMBOL else {}

    def _symbol(self, node: Node, form: str) -> Node:
        forms = self._forms(node)
        if not forms and (synonym := _SYNONYMS.get(_skeleton(node.text))):
            is_meant = synonym not in CONSTANT_NAMES or any(_ends_in(tree, synonym) for tree in self._expected)
            forms = self._names.get(synonym, {}) if is_meant else {}
        if not form and set(forms) == {"*"}:
            return make(Op.PRIME, self._symbol(node, "*"), text="*")
        # An entry of 𝐱 is x_i, and the resolver sees to that.
        spellings = forms.get(form) or (set[str]() if form == "_" else set[str]().union(*forms.values()))
        return replace(node, text=min(spellings)) if len(spellings) == 1 else node

    def _indexed(self, node: Node) -> Node:
        """`a_n` and `a^(n)` stand for each other. On a name with no index, `x^(n)` is a power."""
        forms = self._forms(node.args[0]) if node.args else {}
        if node.op is Op.SUBSCRIPT and "^" in forms and "_" not in forms and len(node.args) == 2:
            return make(Op.POWER, node.args[0], make(Op.BRACKET, node.args[1], text="()"))
        if not _is_raised_index(node) or "^" in forms or len(node.args[1].args) > 1:
            return node
        base, index = node.args[0], node.args[1].bare
        if "_" in forms and "" not in forms:
            return make(Op.SUBSCRIPT, base, index)
        is_raised = any("^" in self._forms(part) for part in base.walk())
        return node if is_raised else node.with_args(base, index)

    def _with_transposes(self, node: Node) -> Node:
        """In `xT z` the T is no factor."""
        factors: list[Node] = []
        for factor in node.args:
            is_mark = (
                factors and factor == Node(Op.SYMBOL, text="T") and self._has_transposes and "T" not in self._names
            )
            factors.append(make(Op.TRANSPOSE, factors.pop()) if is_mark else factor)
        return product(factors)

    def _ranged(self, node: Node) -> Node:
        """A sum without limits has those of the expected sum, and so has one that only names them otherwise."""
        index, lower, upper, condition, body = node.args
        if index == EMPTY:
            used = {part for name in body.walk() if (ref := reference(name)) for part in ref.indices}
            bound = {inner.args[0] for inner in body.walk() if inner.op in _SUMS}
            free = [part for part in used - bound if part.text in INDEX_LETTERS]
            index = free[0] if len(free) == 1 else index
        models = [each for each in self._sums if each.args[0] == index] or self._sums
        if not models or condition != EMPTY:
            return node
        own_index, own_lower, own_upper, own_condition, _ = models[0].args
        is_renamed = upper.op is Op.SYMBOL and not self._forms(upper) and not mentions(body, upper)
        is_renamed &= own_upper == EMPTY or own_upper.text.lower() == upper.text.lower()
        starts_alike = lower in (EMPTY, own_lower) or (own_lower == EMPTY and lower == number(1))
        if not (starts_alike and (upper == EMPTY or is_renamed)) or mentions(own_upper, index):
            return node
        return node.with_args(index, own_lower, own_upper, _renamed(own_condition, own_index, index), body)


def _renamed(node: Node, old: Node, new: Node) -> Node:
    return new if node == old != EMPTY else node.with_args(*(_renamed(arg, old, new) for arg in node.args))


def _ends_in(tree: Node, name: str) -> bool:
    """Whether a formula ends in `+ C`."""
    last = tree.args[-1] if tree.op is Op.RELATION else tree
    return last.op is Op.ADD and last.args[-1].text == name
