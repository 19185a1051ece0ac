"""The solver, against references that share no code with it."""

from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC

from studycli.checker.scope import Scope
from studycli.maths.errors import Unusable
from studycli.maths.givens import members_of
from studycli.maths.solvers.programme import Programme
from studycli.maths.solvers.solver import solve
from studycli.maths.terms import Symbol
from studycli.notes.loaded import load
from studycli.prose.text import Prose

DECK = Path(__file__).parents[2] / "decks" / "svm.md"


def solved_instances(heading):
    (document,) = load([DECK]).documents
    givens = Scope(Prose(document)).givens
    offset = document.source.text.index("> [!question]", document.source.text.index(heading))
    for instance in map(givens.setting(offset).instances.at, range(40)):
        try:
            instance.value(members_of("a"))
        except Unusable:
            continue
        yield instance


@pytest.mark.parametrize("margin", ["hard", "soft"])
def test_the_svm_that_the_deck_writes_down_is_scikit_learns(margin):
    instances = list(solved_instances(f"## The {margin} margin"))
    assert len(instances) >= 8
    for instance in instances:
        points, labels = instance.value(members_of("𝐱")).T, instance.value(members_of("y")).ravel()
        penalty = instance.value(Symbol("C")) if margin == "soft" else 1e7
        reference = SVC(kernel="linear", C=penalty, tol=1e-9).fit(points, labels)
        multipliers = np.zeros(len(labels))
        multipliers[reference.support_] = np.abs(reference.dual_coef_.ravel())
        # libsvm keeps its Gram matrix in single precision.
        assert instance.value(Symbol("𝐰")).ravel() == pytest.approx(reference.coef_.ravel(), rel=5e-3, abs=1e-3)
        assert instance.value(Symbol("b")) == pytest.approx(reference.intercept_[0], rel=5e-3, abs=1e-3)
        assert instance.value(members_of("a")).ravel() == pytest.approx(multipliers, rel=5e-3, abs=1e-3)


@pytest.mark.parametrize("decades", [0, 8])
def test_linear_programmes_agree_with_highs_in_any_units(decades):
    random, outcomes = np.random.default_rng(0), set()
    for _ in range(150):
        slope, rows, offsets = random.normal(size=3), random.normal(size=(6, 3)), random.normal(size=6)
        programme = Programme(np.zeros((3, 3)), slope, 0, rows, offsets, np.arange(6) < 1)
        ours = solve(programme.scaled(*(10 ** random.uniform(-decades, decades, size) for size in (3, 6)), 1))
        theirs = linprog(
            slope, rows[1:], -offsets[1:], rows[:1], -offsets[:1], (None, None), options={"presolve": False}
        )
        assert ours.value == pytest.approx({0: theirs.fun, 2: np.inf, 3: -np.inf}[theirs.status])
        outcomes.add(theirs.status)
    assert outcomes == {0, 2, 3}


def transport(random, decades, is_exact, shortage=0):
    """A problem whose amounts and costs each span some decades, and HiGHS's value. One equation is redundant."""
    m, n = random.integers(2, 7, 2)
    flows = random.integers(1, 20, (m, n)) * 10.0 ** (random.integers(0, decades + 1, (m, 1)) * (np.arange(n) % 2))
    costs = random.integers(1, 20, m * n) * 10.0 ** random.integers(0, decades + 1, m * n)
    sums = np.vstack([np.kron(np.eye(m), np.ones(n)), -np.kron(np.ones(m), np.eye(n))])
    limits = np.concatenate([flows.sum(axis=1), -flows.sum(axis=0) - shortage])
    theirs = linprog(costs, A_eq=sums, b_eq=limits) if is_exact else linprog(costs, sums, limits)
    rows, offsets = np.vstack([sums, -np.eye(m * n)]), np.concatenate([-limits, np.zeros(m * n)])
    programme = Programme(np.zeros((m * n,) * 2), costs, 0, rows, offsets, np.arange(len(rows)) < is_exact * (m + n))
    return programme, {0: theirs.fun, 2: np.inf}[theirs.status]


@pytest.mark.parametrize(("amount", "cost"), [(1, 1), (1e6, 1), (1.1e12, 1e-7), (1e-9, 1e9), (1e-14, 1e-14)])
@pytest.mark.parametrize("decades", [pytest.param(0, marks=pytest.mark.exhaustive), 7])
def test_transport_problems_agree_with_highs(amount, cost, decades):
    random = np.random.default_rng(decades)
    for number in range(30):
        programme, value = transport(random, decades, is_exact=number % 2, shortage=number % 5 == 0)
        units, factors = np.full(len(programme.slope), 1 / amount), np.full(len(programme.rows), amount)
        assert solve(programme.scaled(units, factors, amount * cost)).value == pytest.approx(
            value * amount * cost, rel=1e-9, abs=0
        )


@pytest.mark.parametrize("slope", [1e-15, 1, 1e15])
def test_any_slope_is_unbounded(slope):
    programme = Programme(np.zeros((1, 1)), np.array([slope]), 0, np.ones((1, 1)), np.zeros(1), np.zeros(1, bool))
    assert solve(programme).value == -np.inf
