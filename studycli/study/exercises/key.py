"""What an answer is held against."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from studycli.latex.readings import Reading, readings
from studycli.latex.superscripts import interpreter
from studycli.latex.tree import Node, Op
from studycli.latex.typed_answer import Answer, read_answer
from studycli.maths.context import Context
from studycli.maths.equivalence import Comparer, settled
from studycli.maths.names import reference

OTHER_READINGS = 3


@dataclass(frozen=True)
class Key:
    # Any of these is right. The first is the one to show.
    forms: tuple[Answer, ...]
    # What the key is the value of: the `k(x, z)` of `k(x, z) = ...`.
    subject: Node | None = None
    # The formulas that the learner is shown.
    question: tuple[Node, ...] = ()
    context: Context = field(default_factory=Context)
    is_approximate: bool = False
    # "min" or "max", if the key is an objective.
    direction: str = ""

    @property
    def trees(self) -> list[Node]:
        """The formulas whose notation an answer may use."""
        own = (part for form in self.forms for part in (*form.parts, *form.provisos))
        return [*own, *filter(None, [self.subject]), *self.question]


def read_key(spellings: Sequence[str], known: Key) -> Key:
    """Complete a key from the LaTeX of its forms. Raises `LatexError`."""
    forms = [read_answer(latex, reading) for latex in spellings for reading in _slashes(latex)]
    key = replace(known, forms=tuple(dict.fromkeys(forms)))
    rewrite = interpreter(key.trees, ())
    key = replace(key, forms=tuple(form.rewritten(rewrite) for form in key.forms))
    shown = [*key.forms[0].parts, *filter(None, [key.subject])]
    key = replace(key, context=settled(shown, key.context))
    return key if key.subject else _with_subject(key)


def _slashes(latex: str) -> list[Reading]:
    found = []
    for reading in readings(OTHER_READINGS, likely_only=True):
        read_answer(latex, reading)
        found.append(reading.again())
    return found


def _with_subject(key: Key) -> Key:
    """Of `y = 2x` and of an identity, the right side alone is an answer."""
    parts = key.forms[0].parts
    if any(part.op is not Op.RELATION or part.text.strip("=≈") or part.args[0] != parts[0].args[0] for part in parts):
        return key
    if not has_subject(parts[0], key.context):
        return key
    sides = range(len(parts[0].args) - 1, 0, -1) if len(parts) == 1 else [-1]
    forms = [replace(form, parts=tuple(part.args[side] for part in form.parts)) for form in key.forms for side in sides]
    return replace(key, forms=tuple(forms), subject=parts[0].args[0], is_approximate="≈" in parts[0].text)


def has_subject(equation: Node, context: Context) -> bool:
    left, right = equation.args[:2]
    return is_label(left) or left.op is Op.DERIVATIVE or bool(Comparer(context).expressions(left, right))


def is_label(node: Node) -> bool:
    """A name, or a name with arguments: `y`, `f(x)`, `P(A | B)`, `E[X^2]`."""
    if node.op is not Op.PRODUCT or len(node.args) != 2:
        return reference(node) is not None
    name, call = node.args
    if name.text in ("Δ", "dim"):
        return reference(call) is not None
    is_applied = not any(argument.op is Op.ADD for argument in call.args) or (
        name.text[:2].isalpha() and len(name.text) > 1
    )
    return reference(name) is not None and call.op is Op.BRACKET and is_applied
