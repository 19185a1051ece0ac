"""The solver, against references that share no code with it."""

from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC

from studycli.check.givens.stage import Stage
from studycli.check.passages import Passages
from studycli.maths.errors import Unusable
from studycli.maths.setting.programme import Programme, solve
from studycli.notes.library import load

DECK = Path(__file__).parent.parent / "decks" / "svm.md"


def solved_instances(heading):
    (document,) = load([DECK]).documents
    stage = Stage(Passages(document))
    offset = document.source.text.index("> [!question]", document.source.text.index(heading))
    for instance in list(stage.setting(offset).instances())[:40]:
        try:
            instance.value("a_•")
        except Unusable:
            continue
        yield instance


@pytest.mark.parametrize("margin", ["hard", "soft"])
def test_the_svm_that_the_deck_writes_down_is_scikit_learns(margin):
    instances = list(solved_instances(f"## The {margin} margin"))
    assert len(instances) >= 8
    for instance in instances:
        points, labels = instance.value("𝐱_•").T, instance.value("y_•").ravel()
        penalty = instance.value("C") if margin == "soft" else 1e7
        reference = SVC(kernel="linear", C=penalty, tol=1e-9).fit(points, labels)
        multipliers = np.zeros(len(labels))
        multipliers[reference.support_] = np.abs(reference.dual_coef_.ravel())
        # libsvm keeps its Gram matrix in single precision.
        assert instance.value("𝐰").ravel() == pytest.approx(reference.coef_.ravel(), rel=5e-3, abs=1e-3)
        assert instance.value("b") == pytest.approx(reference.intercept_[0], rel=5e-3, abs=1e-3)
        assert instance.value("a_•").ravel() == pytest.approx(multipliers, rel=5e-3, abs=1e-3)


def test_linear_programmes_agree_with_highs():
    random, outcomes = np.random.default_rng(0), set()
    for _ in range(150):
        slope, rows, offsets = random.normal(size=3), random.normal(size=(6, 3)), random.normal(size=6)
        ours = solve(Programme(np.zeros((3, 3)), slope, 0, rows, offsets, np.arange(6) < 1))
        theirs = linprog(
            slope, rows[1:], -offsets[1:], rows[:1], -offsets[:1], (None, None), options={"presolve": False}
        )
        assert ours.value == pytest.approx({0: theirs.fun, 2: np.inf, 3: -np.inf}[theirs.status])
        outcomes.add(theirs.status)
    assert outcomes == {0, 2, 3}
