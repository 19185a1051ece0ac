"""An expression with a kink is never verified as one of its branches, wherever the kink lies."""

from decimal import Decimal

from checking import verdicts
from hypothesis import given, settings
from hypothesis import strategies as st

OFFSETS = st.builds(
    lambda digits, power, sign: f"{sign} {Decimal(digits).scaleb(power):f}",
    st.integers(1, 999),
    st.integers(-6, 9),
    st.sampled_from("+-"),
)
INNER = st.builds(lambda factor, offset: f"{factor}x {offset}", st.sampled_from(["", "2", "7", "-3"]), OFFSETS)
KINKS = {
    "|@|": ["@", "-(@)"],
    r"\sqrt{(@)^2}": ["@", "-(@)"],
    r"\max(0, @)": ["@", "0"],
    r"\min(@, 0)": ["@", "0"],
    r"(@) \operatorname{sgn}(@)": ["@", "-(@)"],
}


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(INNER, st.sampled_from([(kink, branch) for kink, branches in KINKS.items() for branch in branches]))
def test_a_branch_is_not_verified(inner, pair):
    kinked, branch = (each.replace("@", inner) for each in pair)
    assert verdicts(f"${kinked} = {branch}$") in (["unchecked"], ["refuted"], ["stated"])


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(INNER)
def test_two_forms_of_one_kink_are_verified(inner):
    assert verdicts(rf"$\max({inner}, -({inner})) = |{inner}|$") == ["verified"]


def test_a_kink_is_found_under_a_sum_and_among_many_symbols():
    assert verdicts(r"$\sum_{k=1}^3 \sqrt{(x + 10000k)^2} = 3x + 60000$") == ["unchecked"]
    assert verdicts(r"$a + b + c + d + |x + 10000| = a + b + c + d + x + 10000$") == ["unchecked"]


def test_a_narrow_peak_far_from_the_origin_is_looked_at():
    assert verdicts("$e^{-10^6 (x - 17)^2} + x = x$") != ["verified"]
    assert verdicts("$e^{-(x - 17)^2} = e^{-x^2} e^{34x - 289}$") == ["verified"]
