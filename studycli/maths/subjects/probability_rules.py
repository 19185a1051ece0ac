"""How each operator of probability is written as an expectation: moments, probabilities, masses and entropies."""

from collections.abc import Callable, Sequence

from studycli.latex.printer import to_latex
from studycli.latex.symbols import unstyled
from studycli.latex.tree import EMPTY, Node, Op, make, number
from studycli.maths.calls import as_call, unwrap
from studycli.maths.errors import Undecided
from studycli.maths.names import refs_in
from studycli.maths.subjects.building import minus, symbol, times
from studycli.maths.subjects.conditioning import Conditioning, indicator
from studycli.maths.subjects.connectives import both, cut, signs_of
from studycli.maths.subjects.expectations import UNREADABLE_PART, Lowering, Rule
from studycli.maths.subjects.probability_notation import (
    MOMENTS,
    OF_ONE_VARIABLE,
    Application,
    application,
    conditioned,
)
from studycli.maths.terms import TermOp

_ANY_VARIABLE = symbol("x")


def _moment(lowering: Lowering, found: Application) -> Node:
    main, condition = conditioned(found.operand)
    given, parts = lowering.conditioning(condition), [lowering.value(each) for each in cut(main, ",;")[0]]
    if found.scripts and found.meaning == "mean" and (weighted := _under(lowering, found, parts[0])):
        return weighted
    if len(parts) > (2 if found.meaning in ("covariance", "correlation") else 1):
        raise Undecided(UNREADABLE_PART)
    first, last = parts[0], parts[-1]
    moments: dict[str, Callable[[], Node]] = {
        "mean": lambda: given.mean(first),
        "deviation": lambda: given.deviation(first),
        "correlation": lambda: make(
            Op.DIVIDE, given.covariance(first, last), times(*map(given.deviation, (first, last)))
        ),
        "bias": lambda: minus(given.mean(first), _estimated(main)),
        "squared error": lambda: given.mean(make(Op.POWER, minus(first, _estimated(main)), number(2))),
    }
    return given.closed(moments[found.meaning]() if found.meaning in moments else given.covariance(first, last))


def _under(lowering: Lowering, found: Application, body: Node) -> Node | None:
    """`E_{x ∼ q}` and `E_{q(z)}`. None if its subscript only names what is random, or a parameter."""
    script = found.scripts[0]
    over, law = ([script.args[0]], script.args[1]) if script.op is Op.RELATION and script.text == "∼" else ([], script)
    if law.op is Op.PRODUCT and (weight := application(law.args)):
        over = over or cut(conditioned(weight.operand)[0], ",")[0]
    elif unwrap(law)[0].text in ("p", "q", "P", "Q"):
        uses = (each for each in lowering.applications if each.name == unwrap(law)[0].text and lowering.is_mass(each))
        own = next(uses, None)
        over = over or (cut(conditioned(own.operand)[0], ",")[0] if own else [])
        if not own or not over:
            return Conditioning(list(lowering.sure_events), measure=_measure(unwrap(law)[0].text, ())).mean(body)
        law = make(Op.PRODUCT, law, own.operand)
    elif len(lowering.variables.random) > 1 and script.text in lowering.variables.random:
        raise Undecided("an expectation over some of its variables is not evaluated")
    else:
        return None
    return _summed(lowering, over, times(lowering.value(law), body))


def _summed(lowering: Lowering, variables: Sequence[Node], body: Node) -> Node:
    for each in variables:
        body = make(TermOp.OVER_VALUES, lowering.value(each), body)
    return body


def _probability(lowering: Lowering, found: Application) -> Node:
    main, condition = conditioned(found.operand)
    law = lowering.variables.laws.get(main.args[0].text) if signs_of(main) == "=" and condition == EMPTY else None
    if (
        law
        and law.is_discrete
        and refs_in(main.args[1])
        and lowering.variables.random.isdisjoint(r.name for r in refs_in(main.args[1]))
    ):
        return law.density(law.convention(lowering.premises.cues, lowering.reading), main.args[1])
    given = lowering.conditioning(condition)
    return given.closed(given.mean(indicator(lowering.event(main, given))))


def _chance(lowering: Lowering, variables: Sequence[Node], conditions: Sequence[Node], measure: str = "") -> Node:
    """The probability that some variables have their present values, given that others do."""
    given = Conditioning(list(lowering.sure_events), measure=measure)
    given.events += [lowering.same_value(each, given) for each in conditions]
    return given.closed(given.mean(indicator(both(*(lowering.same_value(each, given) for each in variables)))))


def _mass(lowering: Lowering, found: Application) -> Node:
    law = lowering.variables.laws.get(found.scripts[0].text) if found.scripts else None
    if law:
        return law.density(law.convention(lowering.premises.cues, lowering.reading), found.operand.bare)
    if not lowering.is_mass(found):
        raise Undecided(UNREADABLE_PART)
    (main, *rest), _ = cut(found.operand, "∣;")
    conditions = [each for part in rest for each in cut(part, ",")[0]]
    return _chance(lowering, cut(main, ",")[0], conditions, _measure(found.name, found.scripts))


def _of_one_variable(lowering: Lowering, found: Application) -> Node:
    variable, at = lowering.value(symbol(found.scripts[0].text.upper())), lowering.value(found.operand)
    body = {
        "cdf": indicator(make(Op.RELATION, variable, at, text="≤")),
        "mgf": make(Op.FUNCTION, times(at, variable), text="exp"),
        "pgf": make(Op.POWER, at, variable),
    }[found.meaning]
    return lowering.conditioning(EMPTY).mean(body)


def _of_law(lowering: Lowering, name: Node) -> Node:
    """The mass that a distribution such as `q`, with no argument, gives the one variable."""
    given = Conditioning(measure=_measure(unwrap(name)[0].text, ()))
    return given.closed(given.mean(indicator(given.same(_only_variable(lowering)))))


def _only_variable(lowering: Lowering) -> Node:
    if len(own := sorted({*lowering.value_letters.values(), *lowering.variables.random})) > 1:
        raise Undecided("cannot tell which variable a distribution is of")
    return make(TermOp.RANDOM, symbol(own[0]) if own else _ANY_VARIABLE)


def _entropy(lowering: Lowering, found: Application) -> Node:
    laws = found.operand.args
    if all(each.text in ("p", "q") for each in laws) and not signs_of(found.operand).strip(","):
        weighted = times(_of_law(lowering, laws[0]), _log(_of_law(lowering, laws[-1])))
        return make(Op.NEGATE, make(TermOp.OVER_VALUES, _only_variable(lowering), weighted))
    if any(ref.name in ("p", "q") for ref in refs_in(found.operand)):
        raise Undecided("cannot tell which distributions are meant")
    main, condition = conditioned(found.operand)
    return _uncertainty(lowering, cut(main, ",")[0], condition)


def _uncertainty(lowering: Lowering, variables: Sequence[Node], condition: Node) -> Node:
    conditions = cut(condition, ",")[0] if condition != EMPTY else []
    if any(signs_of(each) for each in conditions):
        raise Undecided("an entropy given an event is not evaluated")
    return make(Op.NEGATE, lowering.conditioning(EMPTY).mean(_log(_chance(lowering, variables, conditions))))


def _information(lowering: Lowering, found: Application) -> Node:
    main, condition = conditioned(found.operand)
    groups = [cut(each, ",")[0] for each in cut(main, ";" if ";" in signs_of(main) else ",")[0]]
    if len(groups) != 2:
        raise Undecided(UNREADABLE_PART)
    apart = make(Op.ADD, *(_uncertainty(lowering, each, condition) for each in groups))
    return minus(apart, _uncertainty(lowering, [*groups[0], *groups[1]], condition))


def _divergence(lowering: Lowering, found: Application) -> Node:
    laws = cut(found.operand, "‖" if "‖" in signs_of(found.operand) else ",")[0]
    if len(laws) == 2 and all(each.text in ("p", "q", "r", "P", "Q", "R") for each in laws):
        first, second = (_of_law(lowering, each) for each in laws)
        return make(TermOp.OVER_VALUES, _only_variable(lowering), times(first, _log(make(Op.DIVIDE, first, second))))
    call = as_call(laws[0])
    if len(laws) != 2 or not call:
        raise Undecided("cannot tell which distributions are compared")
    first, second = map(lowering.value, laws)
    over = cut(conditioned(call[1])[0], ",")[0]
    return _summed(lowering, over, times(first, _log(make(Op.DIVIDE, first, second))))


def _log(node: Node) -> Node:
    return make(Op.FUNCTION, node, text="log")


def _estimated(estimator: Node) -> Node:
    """The θ of θ̂."""
    if estimator.op is not Op.SYMBOL or not estimator.text[1:]:
        raise Undecided(f"it is not said what `{to_latex(estimator)}` estimates")
    return symbol(estimator.text[0])


def _measure(name: str, scripts: Sequence[Node]) -> str:
    """`p`, `P` and `f_X` all give the one usual probability. `q` and `p_θ` give others."""
    labels = "".join(each.text for script in scripts for each in script.walk())
    own = unstyled(name).lower() if name.lower() in ("q", "r") else ""
    return own + ("" if labels.isupper() or not labels else f"{name * (not own)}_{labels}")


RULES: dict[str, Rule] = {
    **dict.fromkeys(MOMENTS, _moment),
    **dict.fromkeys(OF_ONE_VARIABLE, _of_one_variable),
    "probability": _probability,
    "mass": _mass,
    "entropy": _entropy,
    "information": _information,
    "divergence": _divergence,
}
