"""Cards that put numbers into a named result, or reach one in several steps."""

import pytest
from checking import report


def passes(front, back):
    found = report(f"Q: {front}\nA: {back}", has_library=True)
    verdicts = {claim.verdict.value for claim in found.claims}
    return verdicts - {"stated"} == {"verified"} and not found.open_answers


@pytest.mark.parametrize(
    ("front", "back", "right", "wrong"),
    [
        ("Kinetic energy of 4 kg at 3 m/s?", r"$@\,\mathrm{J}$", "18", "36"),
        ("Kinetic energy of 4 kg at 36 km/h?", r"$E = \frac12 m v^2 = @$ J", "200", "2592"),
        (r"Energy in a $4\,\mu$F capacitor at 5 V?", r"$E = \frac12 C V^2 = 5 \times 10^{@}$ J", "-5", "-2"),
        ("Period of a simple pendulum of length 3 m", r"$T = 2\pi\sqrt{@}$ s", "3/9.81", "9.81/3"),
        (r"Pressure of 2 mol of ideal gas in 10 L at $27^\circ$C", r"$p = nRT/V = @$ kPa", "499", "44.9"),
    ],
)
def test_the_numbers_must_be_those_of_the_question(front, back, right, wrong):
    assert passes(front, back.replace("@", right))
    assert not passes(front, back.replace("@", wrong))


def test_two_quantities_of_one_dimension_are_not_told_apart_by_guessing():
    assert not passes("Kinetic energy of 4 kg at 3 m/s, slowed from 5 m/s?", r"$18\,\mathrm{J}$")


@pytest.mark.parametrize(
    ("front", "back", "right", "wrong"),
    [
        (
            "Resonant angular frequency of an LC circuit",
            r"$\omega L = 1/(\omega C)$, so $\omega_0 = 1/@$",
            r"\sqrt{LC}",
            "(LC)",
        ),
        ("Kinetic energy $E$ of a mass $m$ at speed $v$?", "$E = @mv^2$", r"\frac12 ", ""),
        ("Unbiased sample variance", r"$s^2 = \frac{1}{@} \sum_{i=1}^n (x_i - \bar{x})^2$", "n - 1", "n"),
        ("Fourier time shift", r"$x(t - a) \leftrightarrow e^{@j\omega a} X(\omega)$", "-", ""),
        (
            "The wave equation",
            "$@$",
            r"\frac{\partial^2 y}{\partial t^2} = v^2 \frac{\partial^2 y}{\partial x^2}",
            r"\frac{\partial^2 y}{\partial x^2} = v^2 \frac{\partial^2 y}{\partial t^2}",
        ),
        (
            "The divergence theorem",
            r"$\iiint_V \nabla \cdot \mathbf{F} \, dV = \iint_S \mathbf{F} @ \hat{\mathbf{n}} \, dS$",
            r"\cdot",
            r"\times",
        ),
    ],
)
def test_a_slip_does_not_pass_for_a_neighbouring_form(front, back, right, wrong):
    assert passes(front, back.replace("@", right))
    assert not passes(front, back.replace("@", wrong))


def test_a_form_under_its_own_name_is_no_slip_from_the_one_that_is_asked_for():
    found = report("Q: Resonant frequency of an LC circuit\nA: $\\omega_0 = 1/\\sqrt{LC}$", has_library=True)
    assert [claim.is_refuted or claim.suspect for claim in found.claims] == [False]
