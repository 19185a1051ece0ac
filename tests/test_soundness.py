"""Random expressions against sympy, as an independent reference."""

import sympy
from checking import verdicts
from hypothesis import assume, given, settings
from hypothesis import strategies as st

leaves = st.sampled_from([*sympy.symbols("a b t"), *map(sympy.Integer, (1, 2, 3, -2))])
expressions = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda pair: pair[0] + pair[1]),
        st.tuples(inner, inner).map(lambda pair: pair[0] * pair[1]),
        st.tuples(inner, leaves).map(lambda pair: pair[0] / pair[1]),
        inner.map(lambda part: (part + 1) ** 2),
        inner.map(lambda part: (part - 2) ** 3),
        inner.map(lambda part: 1 / (part**2 + 1)),
        inner.map(lambda part: sympy.sqrt(part**2 + 2)),
        st.tuples(st.sampled_from([sympy.sin, sympy.cos, sympy.exp]), inner).map(lambda pair: pair[0](pair[1])),
    ),
    max_leaves=6,
)
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def verdict(left, right):
    (only,) = verdicts(
        f"$0 + {sympy.latex(left, mul_symbol='dot')} = 1 \\cdot ({sympy.latex(right, mul_symbol='dot')})$"
    )
    return only


@seeded
@given(expressions)
def test_an_expansion_is_verified_and_so_never_refuted(expression):
    assert verdict(expression, sympy.expand(expression, trig=True)) == "verified"


@seeded
@given(expressions, expressions, st.sampled_from([1, sympy.Rational(1, 7), sympy.Rational(-1, 1000)]))
def test_a_form_that_differs_is_never_verified(expression, extra, size):
    point = dict(zip(sympy.symbols("a b t"), (0.37, -1.21, 0.83), strict=True))
    assume(abs(extra.subs(point)) > 1e-3)
    assert verdict(expression, sympy.expand(expression + size * extra)) != "verified"


@seeded
@given(expressions)
def test_a_derivative_is_never_refuted(expression):
    t = sympy.Symbol("t")
    whole = expression * t
    sides = (sympy.latex(side, mul_symbol="dot") for side in (whole, whole.diff(t)))
    assert "refuted" not in verdicts("$\\frac{{d}}{{dt}} \\left[{}\\right] = {}$".format(*sides))
