"""What an answer is held against."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from studycli.latex.readings import Reading, readings
from studycli.latex.superscripts import interpreter
from studycli.latex.tokens import MAX_FORMULA_LENGTH
from studycli.latex.tree import EMPTY, Node, Op
from studycli.latex.typed.answer import Answer, read_answer
from studycli.maths.calls import growth_of, is_label
from studycli.maths.compare.expressions import Comparer
from studycli.maths.compare.extrema import over_two_values
from studycli.maths.compare.respelling import with_plain_events
from studycli.maths.compare.symbol_kinds import with_kinds_fixed
from studycli.maths.context import Context
from studycli.maths.conventions import CONSTANT_NAMES
from studycli.study.grading.setting import CardSetting
from studycli.study.grading.units import split_unit

OTHER_READINGS = 5


@dataclass(frozen=True)
class Key:
    # Any of these is right. The first is the one to show.
    forms: tuple[Answer, ...] = ()
    # What the key is the value of: the `k(x, z)` of `k(x, z) = ...`.
    subject: Node | None = None
    # The formulas that the learner is shown.
    question: tuple[Node, ...] = ()
    context: Context = field(default_factory=Context)
    is_approximate: bool = False
    # "min" or "max", if the key is an objective.
    direction: str = ""
    # In LaTeX. It is no part of the forms.
    unit: str = ""
    # Whether the task is to factorise, expand or the like.
    is_about_form: bool = False
    setting: CardSetting | None = None

    @property
    def variable_of_integration(self) -> Node | None:
        """If the key is an antiderivative."""
        nodes = (node for tree in (*filter(None, [self.subject]), *self.question) for node in tree.walk())
        return next((node.args[0] for node in nodes if node.op is Op.INTEGRAL and node.args[1] == EMPTY), None)

    @property
    def trees(self) -> list[Node]:
        """The formulas whose notation an answer may use."""
        own = (part for form in self.forms for part in (*form.parts, *form.provisos))
        return [*own, *filter(None, [self.subject]), *self.question]


def read_key(spellings: Sequence[str], known: Key) -> Key:
    """Complete a key from the LaTeX of its forms. Raises `LatexError`."""
    unit = split_unit(spellings[0])[1]
    numbers = [latex for latex, own in map(split_unit, spellings) if own == unit]
    forms = [read_answer(latex, each) for latex in numbers for each in readings(OTHER_READINGS, likely_only=True)]
    rewrite = interpreter(replace(known, forms=tuple(forms)).trees, ())
    forms = [form.rewritten(rewrite).rewritten(with_plain_events) for form in dict.fromkeys(forms)]
    subject = known.subject and with_plain_events(known.subject)
    context = with_kinds_fixed([*forms[0].parts, *filter(None, [subject])], known.context)
    key = replace(known, forms=tuple(forms), subject=subject, context=context, unit=unit)
    return key if subject else _with_subject(key)


def has_value(key: Key) -> bool:
    """Any equivalent form must be right, so the key needs a value. Words in it could be put in too many ways."""
    comparer = Comparer(key.context.without_definitions())
    sides = [growth_of(side) or side for part in key.forms[0].parts for side in sides_of(part)]
    has_words = any(node.op is Op.SYMBOL and " " in node.text for side in sides for node in side.walk())
    # A set or a proposition is worth typing only as the other side of a law.
    return not has_words and all(
        side.op is Op.OPTIMUM
        or comparer.has_value(over_two_values(side))
        or (key.subject and comparer.by_laws(side, side))
        for side in sides
    )


def read_given(latex: str, reading: Reading) -> Answer:
    """Its places lie past any in a key, since arrays with no name, such as I, are told apart by where they stand."""
    return read_answer(latex, reading, MAX_FORMULA_LENGTH)


def _with_subject(key: Key) -> Key:
    """Of `y = 2x` and of an identity, the right side alone is an answer."""
    parts = key.forms[0].parts
    if any(part.op is not Op.RELATION or part.text.strip("=≈") or part.args[0] != parts[0].args[0] for part in parts):
        return key
    if not has_subject(parts[0].args[0], parts[0].args[1], key.context):
        return key
    sides = range(len(parts[0].args) - 1, 0, -1) if len(parts) == 1 else [-1]
    forms = [replace(form, parts=tuple(part.args[side] for part in form.parts)) for form in key.forms for side in sides]
    return replace(key, forms=tuple(forms), subject=parts[0].args[0], is_approximate="≈" in parts[0].text)


def has_subject(left: Node, right: Node, context: Context) -> bool:
    """Whether an equation gives the value of its left side, unlike `Σ a y = 0` or `a² + b² = c²`."""
    is_series = right.op is Op.ADD and right.args[-1].has(Op.DOTS) and not left.has(Op.DOTS)
    return is_label(left) or left.op is Op.DERIVATIVE or is_series or bool(Comparer(context).expressions(left, right))


def added_constant(node: Node) -> Node | None:
    """The C of `x² + C`."""
    return node.args[-1] if node.op is Op.ADD and node.args[-1].text in CONSTANT_NAMES else None


def sides_of(node: Node) -> tuple[Node, ...]:
    return node.args if node.op is Op.RELATION else (node,)
