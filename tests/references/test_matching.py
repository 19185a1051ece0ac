"""What comes of comparing cards with the library."""

import pytest
from checking import report
from parsing import tree

from studycli.maths.matching.renaming import MAX_TRIALS, Arrangement, renamings


def checked(question, answer):
    return report(f"Q: {question}\nA: {answer}", has_library=True)


def is_verified(found):
    return all(each.verdict == "verified" for each in found.claims) and bool(found.claims)


def is_refuted(found):
    return any(each.is_refuted for each in found.claims)


def codes(question, answer):
    return [each.code for each in checked(question, answer).claims]


# A question, its answer, and a part of the answer with a slip to put in its place.
CARDS = [
    ("Kinetic energy?", r"$E_k = \frac{1}{2} m v^2$", "v^2", "v"),
    ("Kinetic energy of a mass $M$ at speed $u$?", r"$\frac{M u^2}{2}$", "{2}", "{4}"),
    ("Work done on a gas at constant pressure?", r"$W = -p \Delta V$", "-p", "p"),
    ("First law of thermodynamics, where $W$ is the work done on the system?", r"$\Delta U = Q + W$", "+", "-"),
    ("Énergie cinétique ?", r"$E_c = \frac{1}{2} m v^2$", r"\frac{1}{2}", "2"),
    (
        "Density of the normal distribution",
        r"$f(t) = \frac{1}{s\sqrt{2\pi}} e^{-\frac{(t-m)^2}{2s^2}}$",
        "e^{-",
        "e^{",
    ),
    ("Bayes' rule", r"$P(H \mid D) = \frac{P(D \mid H) P(H)}{P(D)}$", "P(H)}{P(D)}", "P(D)}{P(H)}"),
    (
        "Snell's law",
        r"$n_1 \sin\theta_1 = n_2 \sin\theta_2$",
        r"\theta_1 = n_2 \sin\theta_2",
        r"\theta_2 = n_2 \sin\theta_1",
    ),
    ("Angular frequency of a mass on a spring", r"$\omega = \sqrt{k/m}$", "k/m", "m/k"),
    ("The ideal gas law, for the pressure", r"$p = \frac{nRT}{V}$", "nRT}{V", "nRV}{T"),
    ("Chebyshev's inequality", r"$P(|X - \mu| \ge k\sigma) \le \frac{1}{k^2}$", "k^2", "k"),
    (
        "The hard-margin SVM problem",
        r"$\min_{w, b} \frac{1}{2}\|w\|^2$ subject to $y_i (w^T x_i + b) \ge 1$",
        r"\ge 1",
        r"\le 1",
    ),
    (
        "The dual objective of the hard-margin SVM",
        r"$\max_a \sum_i a_i - \frac{1}{2} \sum_i \sum_j a_i a_j y_i y_j x_i^T x_j$",
        r"- \frac{1}{2}",
        "-",
    ),
    ("The Gaussian (RBF) kernel", r"$k(u, v) = \exp(-\frac{\|u - v\|^2}{2\sigma^2})$", "(-", "("),
]


@pytest.mark.parametrize(("question", "answer", "part", "slip"), CARDS)
def test_a_result_is_verified_and_a_slip_in_it_is_refuted(question, answer, part, slip):
    assert is_verified(checked(question, answer))
    assert "differs" in codes(question, answer.replace(part, slip))


@pytest.mark.parametrize(("question", "answer", "part", "slip"), CARDS)
def test_the_edit_mends_the_card(question, answer, part, slip):
    wrong = answer.replace(part, slip)
    [edit] = [each.edit for each in checked(question, wrong).claims if each.is_refuted]
    line = f"A: {wrong}"
    mended = line[: edit.span.column - 1] + edit.text + line[edit.span.end_column - 1 :]
    assert is_verified(checked(question, mended.removeprefix("A: ")))


def test_agreement_names_the_entry_and_the_renaming():
    [claim] = checked("Kinetic energy of a mass $M$ at speed $w$?", r"$K = \frac{M w^2}{2}$").claims
    assert claim.reference.name == "Kinetic energy" and claim.reference.file.endswith("physics.md")
    assert "w for v" in claim.assumptions[0]


def test_a_slip_shows_the_reference_in_the_letters_of_the_card():
    [claim] = checked("Kinetic energy of a mass $M$ at speed $w$?", r"$K = \frac{1}{2} M w^3$").claims
    assert claim.is_refuted and "M w^{2}" in claim.reason.replace("w^2", "w^{2}")


def test_the_subject_may_stand_only_in_a_heading():
    note = "## Kinetic energy\n\nQ: What is the formula?\nA: $\\frac{1}{2} m v^2$"
    assert is_verified(report(note, has_library=True))


@pytest.mark.parametrize("divisor", ["n", "n-1"])
def test_conventions_are_forms_of_one_entry(divisor):
    assert codes("Sample variance", rf"$s^2 = \frac{{1}}{{{divisor}}} \sum_{{i=1}}^n (x_i - \bar x)^2$") == ["agrees"]


@pytest.mark.parametrize(
    ("setting", "right", "wrong"),
    [
        (r"To minimise $f(x)$ with $g_i(x) \le 0$", "+", "-"),
        (r"To minimise $f(x)$ with $g_i(x) \ge 0$", "-", "+"),
    ],
)
def test_a_convention_that_the_card_states_is_held_to(setting, right, wrong):
    question, answer = "Lagrangian of a constrained problem", setting + r": $L = f(x) ± \sum_i \lambda_i g_i(x)$"
    assert not is_refuted(checked(question, answer.replace("±", right)))
    assert is_refuted(checked(question, answer.replace("±", wrong)))


def test_a_lost_factor_is_a_slip_beside_lesser_parts_of_the_result():
    answer = r"From $\partial L / \partial w = 0$: $w = \sum_i \alpha_i x_i$"
    assert codes("SVM optimal weights", answer) == ["agrees", "differs"]


def test_a_short_formula_needs_its_name_or_its_customary_letters():
    assert codes("Ohm's law", "$V = IR$") == ["agrees"]
    assert "agrees" not in codes("The takings of a stall", "$t = q c$")


def test_a_neighbouring_result_is_not_the_one_asked_for():
    assert is_refuted(checked("Volume of a sphere", r"$4 \pi r^2$"))


def test_words_that_may_call_for_another_formula_stop_a_refutation():
    assert not is_refuted(checked("Kinetic energy of a rolling hoop", "$K = m v^2$"))


def test_ten_letters_are_not_tried_in_every_order(monkeypatch):
    def cycle(letters):
        return " + ".join(f"{a}^2 {b}" for a, b in zip(letters, letters[1:] + letters[0], strict=True))

    # One letter is like any other in both, so only a search can tell a ring of ten from two rings of five.
    ring, two_rings = (
        Arrangement(tree(each)) for each in (cycle("abcghkmnpq"), f"{cycle('abcgh')} + {cycle('kmnpq')}")
    )
    points, at = [], Arrangement.at
    monkeypatch.setattr(Arrangement, "at", lambda self, moved: points.append(moved) or at(self, moved))
    assert ring.fingerprint == two_rings.fingerprint
    assert not list(renamings(ring, two_rings, lambda *_: 0)) and len(points) < 3 * MAX_TRIALS


@pytest.mark.parametrize(
    ("front", "back", "right", "wrong"),
    [
        ("Odd function", "$f(-x) = @f(x)$", "-", ""),
        ("Even and odd functions", "Even: $f(-x) = @f(x)$. Odd: $f(-x) = -f(x)$.", "", "-"),
        ("What is a separable ODE?", r"$\frac{dy}{dx} = h(x) @ g(y)$, where $h(x)$ is a function of $x$", "", "+"),
        ("Cofactor expansion of the determinant", r"$\det A = \sum_{j=1}^{n} a_{1j} @_{1j}$", "C", "M"),
    ],
)
def test_a_letter_that_suits_two_roles_is_no_slip(front, back, right, wrong):
    for letter, is_refuted in ((right, False), (wrong, True)):
        claims = report(f"Q: {front}\nA: {back.replace('@', letter)}", has_library=True).claims
        assert any(each.is_refuted or each.suspect for each in claims) is is_refuted
