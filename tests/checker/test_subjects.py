"""What the marked cases cannot show of the subjects: counterexamples, the tables' own truth, and limits."""

import subprocess
import sys

import pytest
from checking import findings, refuted
from scipy import constants as codata
from scipy import stats

from studycli.latex.units import UNITS
from studycli.maths.numbers.units import in_base_units
from studycli.maths.subjects.constants import constants

DISTRIBUTIONS = {
    "N(1, 2^2)": stats.norm(1, 2),
    r"\mathrm{LogNormal}(0, 1/4)": stats.lognorm(0.5),
    "U(2, 7)": stats.uniform(2, 5),
    r"\mathrm{Exp}(3)": stats.expon(scale=1 / 3),
    r"\mathrm{Gamma}(3, 2)": stats.gamma(3, scale=1 / 2),
    r"\mathrm{Beta}(2, 5)": stats.beta(2, 5),
    r"\chi^2_5": stats.chi2(5),
    "t_{9}": stats.t(9),
    r"\mathrm{Laplace}(1, 2)": stats.laplace(1, 2),
    r"\mathrm{Bernoulli}(1/3)": stats.bernoulli(1 / 3),
    r"\mathrm{Bin}(7, 1/3)": stats.binom(7, 1 / 3),
    r"\mathrm{Poisson}(4)": stats.poisson(4),
    r"\mathrm{Geom}(1/3)": stats.geom(1 / 3),
    r"\mathrm{NB}(3, 2/5)": stats.nbinom(3, 2 / 5),
}


def answer(front, back):
    return findings(f"Q: {front}\nA: {back}")[-1]


@pytest.mark.parametrize("law", DISTRIBUTIONS)
def test_a_distribution_has_the_second_moment_that_scipy_gives(law):
    front, moment = rf"Let $X \sim {law}$.", DISTRIBUTIONS[law].moment(2)
    assert answer(front, rf"$E[X^2] \approx {moment:.5f}$").verdict == "verified"
    assert answer(front, rf"$E[X^2] \approx {moment * 1.3:.5f}$").is_refuted


@pytest.mark.parametrize(
    ("name", "value"),
    [("speed_of_light", codata.c), ("hbar", codata.hbar), ("gravitational_constant", codata.G)],
)
def test_a_constant_has_the_value_that_scipy_gives(name, value):
    assert in_base_units(name)[0] == pytest.approx(value, rel=1e-6)


def test_pint_knows_every_unit_and_constant():
    assert all(in_base_units(name)[0] > 0 for name in {*UNITS.values(), *(each.name for each in constants())})


def test_a_counterexample_of_events_is_a_table_of_chances():
    (claim,) = refuted(r"$P(A \cup B) = P(A) + P(B) + P(A \cap B)$")
    assert list(claim.counterexample) == ["P(A, B)", "P(A, not B)", "P(not A, B)", "P(not A, not B)"]
    both, first, second, neither = map(float, claim.counterexample.values())
    assert both + first + second + neither == pytest.approx(1, abs=0.01)
    assert float(claim.sides[0]) == pytest.approx(both + first + second, abs=0.01)


def test_a_counterexample_of_sets_is_sets():
    (claim,) = refuted(r"$A \setminus B = A \cap B$")
    assert all(value == "∅" or value.startswith("{") for value in (*claim.counterexample.values(), *claim.sides))


def test_a_counterexample_of_logic_is_a_row_of_its_truth_table():
    claim = answer("The converse?", r"$p \to q \equiv q \to p$")
    assert sorted(claim.counterexample.values()) == sorted(claim.sides) == ["false", "true"]


@pytest.mark.parametrize(
    ("law", "assumption"),
    [
        ("E[XY] = E[X] E[Y]", "X and Y are independent"),
        (r"P(A \cup B) = P(A) + P(B)", "A and B are mutually exclusive"),
    ],
)
def test_a_missing_assumption_is_named_and_saying_it_verifies_the_law(law, assumption):
    assert assumption in answer("The law?", f"${law}$").reason
    said = assumption.replace(assumption[:7], f"${assumption[0]}$ and ${assumption[6]}$")
    assert answer(f"{said}. The law?", f"${law}$").verdict == "verified"


@pytest.mark.parametrize("latex", [r"L = \prod_i P(X_j)", r"m = \lim_{h \to 0} \Delta y / \Delta x"])
def test_a_stray_letter_is_suspect(latex):
    (claim,) = findings(f"${latex}$")
    assert claim.suspect and claim.code == "stray-letter"


def test_a_truth_table_that_is_too_large_is_refused_by_name():
    letters = "abcdeghjkmnpqrsuvw"
    (claim,) = findings(rf"${' ∨ '.join(letters)} \equiv {' ∨ '.join(letters[::-1])}$")
    assert claim.verdict == "unchecked" and "limit of 8" in claim.reason


def test_a_space_that_is_too_large_runs_out_of_work():
    product = " ".join(f"X_{{{index}}}" for index in range(40))
    assert answer("They are independent.", f"$E[{product}] = E[X_0] E[{product[5:]}]$").verdict == "unchecked"


@pytest.mark.parametrize(("note", "is_loaded"), [("$E[2X] = 2E[X]$", False), (r"$1\text{ h} = 60\text{ min}$", True)])
def test_pint_is_loaded_only_for_units(tmp_path, note, is_loaded):
    (path := tmp_path / "a.md").write_text(note)
    script = "import sys, studycli; studycli.check(sys.argv[1], jobs=1); print('pint' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).strip() == str(is_loaded)
