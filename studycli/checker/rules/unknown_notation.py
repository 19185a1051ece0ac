"""Notation that is not standard, not defined locally, and not used alike on both sides. It may be misread."""

from collections import Counter
from collections.abc import Callable

from studycli.checker.links.plain import WORKING, PlainLink
from studycli.checker.rules.rule import Charge
from studycli.latex.tree import CALCULUS, Node, Op, number
from studycli.maths.calls import unwrap
from studycli.maths.context import UNDECLARED, Rank
from studycli.maths.conventions import CONSTANT_NAMES, CONSTANTS, IMAGINARY_LETTERS, IMPLICIT_FUNCTIONS
from studycli.maths.names import BAR, letter, ref_of, refs_in, shown
from studycli.maths.numbers.decimals import literal
from studycli.maths.resolve.usage import implied_ranks
from studycli.maths.terms import Symbol
from studycli.prose.cues import phrases
from studycli.prose.facts import WITHIN_REACH, is_said

_CALCULUS_FUNCTIONS = frozenset("fghuvwyFG")
_OPERATOR_LETTERS, _SET_LETTERS = frozenset("𝔼ℙ𝕍"), frozenset("ℕℤℚℝℂ𝔽")
_SETS, _COMMON_DIVISOR = phrases("sets"), phrases("common_divisor")
# In nodes. So short a side needs no brackets, unless they mean something.
_SHORT_SIDE = 8


def unknown_notation(placed: PlainLink, charge: Charge) -> str | None:
    """What it has that is not standard, defined locally, or used alike on both sides."""
    found = (describe(placed, charge) for describe in _UNKNOWN)
    return next(filter(None, found), None)


def _open_function(placed: PlainLink, charge: Charge) -> str | None:
    if not charge.outcome.is_evaluated or (trial := charge.outcome.trial).has_same_calls:
        return None
    names = [free.name for free in trial.model.free_symbols if free.is_function]
    is_calculus_rule = not trial.ops.isdisjoint(CALCULUS) and _CALCULUS_FUNCTIONS.issuperset(map(letter, names))
    return None if is_calculus_rule or _is_borne_out(charge) else f"`{shown(names[0])}` is not defined"


def _is_borne_out(charge: Charge) -> bool:
    """Whether a repair that touches no name makes it an identity, which shows that no other fact was needed."""
    return charge.repair is not None and charge.repair.slip.kind in ("sign", "factor", "exponent", "bracket", "index")


def _open_data(placed: PlainLink, charge: Charge) -> str | None:
    """A sequence may have a property, such as a recurrence, that only the text gives."""
    trial = charge.outcome.trial if charge.outcome.is_evaluated else None
    if charge.repair or not trial or not trial.has_data or Op.DERIVATIVE in trial.ops:
        return None
    is_endless = Op.INFINITY in trial.ops
    sides = ({ref for ref in refs_in(side) if ref.indices} for side in placed.link.sides)
    shifted = (
        ref
        for ref in next(sides) ^ next(sides)
        if ref.name not in placed.context.definitions
        and (is_endless or any(index.op is not Op.SYMBOL for index in ref.indices))
    )
    name = min((shown(ref.name) for ref in shifted), default=None)
    return name and f"the text may say more of the terms of `{name}`"


def _operator_as_factor(placed: PlainLink, charge: Charge) -> str | None:
    """`𝔼 X`, or the N of `N(a + b) N(c + d)`."""
    applied, uses = Counter[str](), Counter(node.text for node in placed.nodes if node.op is Op.SYMBOL)
    for head, operand in placed.factor_pairs:
        is_bracket = unwrap(operand)[0].op is Op.BRACKET
        if head.op is Op.SYMBOL and (head.text in _OPERATOR_LETTERS or (len(head.text) > 1 and head.text.isalpha())):
            applied[head.text] += 0 if is_bracket else 2
        elif head.op is Op.SYMBOL and (is_bracket or head.text == "E"):
            applied[head.text] += 1
    values = (
        {free.name for free in charge.outcome.trial.model.free_symbols if not free.is_function}
        if charge.outcome.prepared
        else set()
    )
    names = (name for name, count in applied.items() if count >= max(2, uses[name]) and name in values)
    name = next((name for name in names if not (name.islower() and _is_borne_out(charge))), None)
    return name and f"`{shown(name)}` may be a function or an operator, and no factor"


def _constant_as_function(placed: PlainLink, _: Charge) -> str | None:
    """`π(10) = 4`, `π² = π` of a projection, or `1 + π = 21/20` of a rate of inflation."""
    nodes = placed.nodes
    is_applied = any(a.text in CONSTANTS and b.op is Op.BRACKET and not refs_in(b) for a, b in placed.factor_pairs)
    names = [node.text for node in nodes if node.op is Op.SYMBOL]
    is_rational = not any("." in node.text or node.op in (Op.FUNCTION, Op.UNIT, Op.POWER, *WORKING) for node in nodes)
    is_alone = len(names) == 1 and names[0] in CONSTANTS and is_rational and placed.link.sign == "="
    maps = (each.statement for each in placed.scope.around(placed.statement, WITHIN_REACH))
    is_map = any(
        each.signs == ":→" and each.trees[0] and each.trees[0].text in CONSTANTS.keys() & names for each in maps
    )
    is_doubtful = is_applied or is_alone or is_map
    return "the letter read as a constant may be a function or a variable" if is_doubtful else None


def _argument_left_out(placed: PlainLink, charge: Charge) -> str | None:
    """An `f` beside an `f(x)`, where both were read as a number."""
    called = (ref_of(head) for head, after in placed.factor_pairs if after.text == "()" and after.bare.op is Op.SYMBOL)
    symbols = charge.outcome.trial.model.free_symbols if charge.outcome.is_evaluated else ()
    values = {free.name for free in symbols if not free.is_function}
    name = next((ref.name for ref in called if ref and ref.name in values and letter(ref.name) in "fg"), None)
    return name and f"`{shown(name)}` may be a function, written with and without its argument"


def _sets(placed: PlainLink, _: Charge) -> str | None:
    names = {node.text for node in placed.nodes if node.op is Op.SYMBOL}
    added = (term for node in placed.nodes if node.op is Op.ADD for term in node.args)
    has_coset = any(term.op is Op.SYMBOL and term.text.isupper() for term in added) and is_said(placed.statement, _SETS)
    has_indicator = any(
        node.op is Op.SUBSCRIPT and node.args[0] == number(1) and node.args[1].text.isupper() for node in placed.nodes
    )
    return "some of its letters may be sets" if has_coset or has_indicator or names & _SET_LETTERS else None


def _differential(placed: PlainLink, charge: Charge) -> str | None:
    """`x + dx` drops the terms of higher order."""
    pairs = (after for before, after in placed.factor_pairs if before.text == "d" and after.op is Op.SYMBOL)
    is_step = any(sum(node == each for node in placed.nodes) > 1 for each in pairs)
    usage = charge.outcome.prepared and charge.outcome.trial.resolver.usage
    is_factor = usage and (
        (usage.has_differentials and not usage.is_linear_algebra and usage.has_compound_differential)
        or usage.uses["d"] > usage.differentials
    )
    return (
        "terms of higher order in its differentials may have been dropped"
        if is_step and not (is_factor or charge.outcome.basis.definitions)
        else None
    )


def _brackets(placed: PlainLink, _: Charge) -> str | None:
    """A floor, a Legendre symbol, a cycle, a triple product, or the order of a derivative."""
    for side in placed.link.sides:
        base = side.args[0] if side.op is Op.POWER and side.args[0].bare.op is Op.SYMBOL else side
        is_short = base.op is Op.BRACKET and (
            base.size <= 4 and base.bare.op is not Op.ADD
            if base.text == "()"
            else base.size <= _SHORT_SIDE and len(base.args) == 1
        )
        if is_short:
            return _BRACKETS
    for node in placed.nodes:
        is_order = node.op is Op.POWER and node.args[1].text == "()" and not node.args[1].bare.args and not ref_of(node)
        is_list = node.op is Op.BRACKET and node.text.startswith("[,") and sum(map(bool, map(ref_of, node.args))) > 1
        if is_order or is_list:
            return _BRACKETS
    if any(side.text == "(,)" for side in placed.link.sides) and is_said(placed.statement, _COMMON_DIVISOR):
        return _BRACKETS
    cycles = (pair for pair in placed.factor_pairs if all(map(_is_cycle, pair)))
    return (
        _BRACKETS if any(len(first.bare.text) > 1 for first, _ in cycles) and not literal(placed.link.right) else None
    )


def _is_cycle(node: Node) -> bool:
    digits = node.bare.text
    return node.op is Op.BRACKET and digits.isdigit() and "0" not in digits and len(set(digits)) == len(digits)


def _layout(placed: PlainLink, charge: Charge) -> str | None:
    """A number may be transposed as a vector is, and a derivative may be a row or a column."""
    if not charge.outcome.clash:
        return None
    ranks = implied_ranks(*placed.link.sides)
    if any(placed.context.declarations.get(family, UNDECLARED).rank is Rank.SCALAR for family in ranks):
        return "what it transposes may be a number"
    is_turned = charge.repair and charge.repair.slip.kind == "transpose" and charge.repair.slip.old in placed.link.sides
    is_derivative = any(node.op is Op.PRIME and node.text == "′" for node in placed.link.sides)
    return "a derivative may be laid out either way" if is_turned and is_derivative else None


def _related_symbols(placed: PlainLink, charge: Charge) -> str | None:
    """z and its conjugate, or the y and x of implicit differentiation, which were sampled as if unrelated."""
    symbols = charge.outcome.trial.all_symbols if charge.outcome.is_evaluated else frozenset()
    if any(each.name[-1] in BAR + "†" and each._replace(name=each.name[:-1]) in symbols for each in symbols):
        return "its symbols may be conjugates or operators"
    variables = {
        name for each in symbols if each == Symbol(each.name) for name in IMPLICIT_FUNCTIONS.get(each.name, ())
    }
    is_implicit = any(
        node.op is Op.DERIVATIVE and node.text == "d" and node.args[0].text in variables for node in placed.nodes
    )
    return "one of its symbols may depend on the variable" if is_implicit else None


def _arbitrary_constant(placed: PlainLink, charge: Charge) -> str | None:
    exponents = (node.args[1] for node in placed.link.left.walk() if node.op is Op.POWER)
    last_terms = (each.args[-1].text for each in (*placed.link.sides, *exponents) if each.op is Op.ADD)
    is_open = charge.outcome.is_evaluated and not charge.outcome.trial.is_antiderivative
    return (
        "its constant may have absorbed the difference" if is_open and CONSTANT_NAMES.intersection(last_terms) else None
    )


def _two_meanings(placed: PlainLink, charge: Charge) -> str | None:
    if not charge.outcome.is_evaluated or (trial := charge.outcome.trial).is_closed:
        return None
    if len({node.text for node in placed.nodes if node.op is Op.DOT}) > 1:
        return "`*` and `·` may be different operations"
    factors = (factor.text for node in placed.link.left.walk() if node.op is Op.PRODUCT for factor in node.args)
    is_both = Op.FUNCTION in trial.ops and trial.resolver.usage.subscripts.intersection(IMAGINARY_LETTERS, factors)
    return "one letter may be both an index and the imaginary unit" if is_both else None


def _own_operation(placed: PlainLink, _: Charge) -> str | None:
    """A `*` after a formula such as `a * b = a + b + ab`."""
    if not any(node.op is Op.DOT and node.text == "*" for node in placed.nodes):
        return None
    heads = (
        facts.statement.trees[0] for facts in placed.scope.around(placed.statement, WITHIN_REACH) if facts.equations
    )
    is_defined = any(head and head.op is Op.DOT and head.text == "*" and all(map(ref_of, head.args)) for head in heads)
    return "`*` may be an operation that the text defines" if is_defined else None


def _congruence(placed: PlainLink, _: Charge) -> str | None:
    return (
        "`≡` may be a congruence, whose modulus is not given"
        if placed.sign == "≡" and not placed.link.modulus
        else None
    )


_BRACKETS = "its brackets may have a meaning of their own"
_UNKNOWN: list[Callable[[PlainLink, Charge], str | None]] = [
    _open_function,
    _open_data,
    _operator_as_factor,
    _constant_as_function,
    _argument_left_out,
    _sets,
    _differential,
    _brackets,
    _layout,
    _related_symbols,
    _arbitrary_constant,
    _two_meanings,
    _own_operation,
    _congruence,
]
