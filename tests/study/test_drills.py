"""Drills, held against formulas that are worked out here in plain Python."""

import math
import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studycli.notes.loaded import LoadedNotes
from studycli.source import Source
from studycli.study.exercises import Exercises


def drill(front, back, seed=0, **options):
    document = LoadedNotes().add(Source(Path("notes.md"), f"Q: {front}\nA: {back}\n"))
    return Exercises(document, (), **options).drill(document.cards[0], Random(seed))


def numbers_in(found):
    """What it gives, and what it asks for."""
    problem = found.prompt.rpartition("With ")[2]
    given = {name: float(value) for name, value in re.findall(r"\$([^$=]+) = (-?[\d.]+)", problem)}
    return given, re.search(r"what is (?:the positive )?\$([^$ ]+)", problem)[1]


def joined(pattern, operation):
    return lambda pair: (pattern.format(pair[0][0], pair[1][0]), lambda at: operation(pair[0][1](at), pair[1][1](at)))


LEAVES = st.sampled_from([*((name, lambda at, name=name: at[name]) for name in "uvwz"), ("2", lambda _: 2)])
FORMULAS = st.recursive(
    LEAVES,
    lambda parts: st.one_of(
        st.tuples(parts, parts).map(joined("({} + {})", lambda a, b: a + b)),
        st.tuples(parts, parts).map(joined("({} - {})", lambda a, b: a - b)),
        st.tuples(parts, parts).map(joined(r"{} \cdot {}", lambda a, b: a * b)),
        st.tuples(parts, parts).map(joined(r"\frac{{{}}}{{{}}}", lambda a, b: a / b)),
        parts.map(lambda part: (rf"\sqrt{{{part[0]}}}", lambda at: math.sqrt(part[1](at)))),
        parts.map(lambda part: (rf"\left[{part[0]}\right]^2", lambda at: part[1](at) ** 2)),
    ),
    max_leaves=5,
)


@pytest.mark.parametrize("examples", [25, pytest.param(150, marks=pytest.mark.exhaustive)])
def test_the_key_follows_from_the_card_s_own_formula(examples):
    tried = settings(max_examples=examples, derandomize=True, deadline=None)
    tried(given(FORMULAS, st.integers(0, 99))(assert_key_follows))()


def assert_key_follows(formula, seed):
    latex, value = formula
    if not (found := drill("The yield of a wug", f"$y = {latex} + u \\cdot w$", seed)):
        return
    given, asked = numbers_in(found)

    def holds(at):
        return math.isclose(value(at) + at["u"] * at["w"], at["y"], rel_tol=1e-6, abs_tol=1e-9)

    if asked == "y":
        right = value(given) + given["u"] * given["w"]
        assert found.grade(f"{right:.9f}") and not found.grade(f"{1.1 * right:.9f}")
    else:
        assert holds(given | {asked: float(found.key)}) and found.grade(found.key)


def test_editing_the_card_changes_the_key():
    for back, value in (("$y = u w^2$", lambda u, w: u * w**2), ("$y = u w^3$", lambda u, w: u * w**3)):
        found = next(each for seed in range(9) if numbers_in(each := drill("A wug", back, seed))[1] == "y")
        assert float(found.key) == value(**numbers_in(found)[0])


def test_kinetic_energy_has_fresh_numbers_units_and_telling_slips():
    found = [drill("Kinetic energy", r"$E = \frac12 m v^2$", seed) for seed in range(30)]
    assert len({each.prompt for each in found}) > 15 and {numbers_in(each)[1] for each in found} == {"E", "m", "v"}
    for each in (each for each in found if numbers_in(each)[1] == "E"):
        m, v = numbers_in(each)[0].values()
        assert r"\mathrm{kg}" in each.prompt and f"{v:g}^2" in each.working
        assert each.grade(f"{m * v**2 / 2:g} J") and each.grade(f"{m * v**2 / 2000:g} kJ")
        assert each.grade(f"{m * v**2:g}").hint == r"That is what you get without the $\frac{1}{2}$."
        assert not each.grade(f"{m * v / 2:g}")


@pytest.mark.parametrize(
    ("front", "back", "holds"),
    [
        (
            "Geometric series",
            r"$\sum_{k=0}^\infty a r^k = \frac{a}{1-r}$ for $|r| < 1$",
            lambda at: abs(at.get("r", 0)) < 1,
        ),
        ("A wug", r"$y = u + 3w$, where $w < 0$ and $u > 10$", lambda at: at.get("w", -1) < 0 < at.get("u", 11) - 10),
        ("Variance of a Bernoulli variable", r"$\operatorname{Var}(X) = p(1-p)$", lambda at: 0 < at["p"] < 1),
        ("Heron's formula", r"$A = \sqrt{s(s-a)(s-b)(s-c)}$", lambda at: 2 * at["s"] == at["a"] + at["b"] + at["c"]),
        ("Period of a pendulum", r"$T = 2\pi\sqrt{L/g}$", lambda at: at["g"] == 9.8),
        (
            "Addition rule",
            r"$P(A \cup B) = P(A) + P(B) - P(A \cap B)$",
            lambda at: "cap" in min(at, key=at.get),
        ),
    ],
)
def test_the_numbers_meet_the_conditions(front, back, holds):
    assert all(holds(numbers_in(drill(front, back, seed))[0]) for seed in range(6))


def test_a_power_is_no_part_of_a_letter_s_name():
    found = drill("Mean squared error", r"$\text{MSE} = \text{Bias}(t)^2 + \sigma_B^2 + 1$", 2)
    given, asked = numbers_in(found)
    assert "MSE" in asked and float(found.key) == sum(each**2 for each in given.values()) + 1


def test_data_and_vectors():
    found = drill("Sample variance", r"$s^2 = \frac{1}{n-1}\sum_{i=1}^n (x_i - \bar{x})^2$")
    data = list(map(int, re.search(r"x_i = ([\d, ]+)", found.prompt)[1].split(",")))
    assert found.grade(str(sum((each - sum(data) / 3) ** 2 for each in data) / 2))
    found = drill("Torque", r"$\vec\tau = \vec r \times \vec F$")
    (a, b, c), (d, e, f) = (map(int, re.findall(r"-?\d+", each)) for each in found.prompt.split("bmatrix")[1::2])
    assert found.grade(str((b * f - c * e, c * d - a * f, a * e - b * d)))


@pytest.mark.parametrize(
    ("front", "back", "pattern", "answer"),
    [
        ("Differentiate $\\sin 2x$.", r"$2\cos 2x$", r"sin\((\d) x", lambda a: f"{a} cos({a}x)"),
        ("Expand $(a+b)^2$.", "$a^2 + 2ab + b^2$", r"a \+ (\d)", lambda b: f"a^2 + {2 * b}a + {b * b}"),
        ("Solve $3x + 2 = 11$.", "$x = 3$", r"(\d+) x \+ (\d+) = (\d+)", lambda a, b, c: f"{c - b}/{a}"),
        ("The power rule", r"$\frac{d}{dx} x^n = n x^{n-1}$", r"x\^(\d)", lambda n: f"{n} x^{n - 1}"),
    ],
)
def test_a_task_comes_with_other_coefficients(front, back, pattern, answer):
    found = [drill(front, back, seed) for seed in range(5)]
    assert len({each.prompt for each in found}) > 1
    for each in found:
        assert each.grade(answer(*map(int, re.search(pattern, each.prompt).groups())))


@pytest.mark.parametrize(
    "back", ["Words alone", r"$F = \int_0^1 g(t) \, dt$", r"$Z = \frac{1}{j \omega C}$", r"$F = ma = 2 \cdot 3 = 6$"]
)
def test_a_card_that_takes_no_numbers_has_no_drill(back):
    assert drill("What is it?", back) is None


@pytest.mark.parametrize("back", [r"$E = \frac12 m v$", r"$E = \sum_{i=1}^n m_j v$"])
def test_a_refuted_or_suspect_card_is_only_recalled(write, studycli, back):
    write("a.md", f"Q: Kinetic energy\nA: {back}\n")
    assert "With " not in studycli("quiz", "a.md", "--mode", "drill", input="\nq\n").stdout
