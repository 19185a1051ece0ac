"""Random expressions against sympy, as an independent reference."""

import sympy
from checking import verdicts
from hypothesis import given, settings
from hypothesis import strategies as st

leaves = st.sampled_from([*sympy.symbols("a b t"), *map(sympy.Integer, (1, 2, 3, -2))])
expressions = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda pair: pair[0] + pair[1]),
        st.tuples(inner, inner).map(lambda pair: pair[0] * pair[1]),
        st.tuples(inner, leaves).map(lambda pair: pair[0] / pair[1]),
        inner.map(lambda part: (part + 1) ** 2),
        inner.map(sympy.sin),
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
def test_an_expansion_is_verified(expression):
    assert verdict(expression, sympy.expand(expression, trig=True)) == "verified"


@seeded
@given(expressions, leaves)
def test_a_form_that_differs_is_never_verified(expression, extra):
    assert verdict(expression, sympy.expand(expression) + extra / 7) != "verified"


@seeded
@given(expressions)
def test_a_derivative_is_never_refuted(expression):
    t = sympy.Symbol("t")
    whole = expression * t
    sides = (sympy.latex(side, mul_symbol="dot") for side in (whole, whole.diff(t)))
    assert "refuted" not in verdicts("$\\frac{{d}}{{dt}} \\left[{}\\right] = {}$".format(*sides))
