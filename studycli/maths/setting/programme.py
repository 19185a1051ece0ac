"""Linear and convex quadratic programmes, as arrays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import daqp
import numpy as np

from studycli.maths.errors import Undecided, Undefined

Array = Any
# Below this share of the largest coefficient, a number is rounding noise.
NOISE = 1e-9
NOT_QUADRATIC = "the objective is neither linear nor quadratic"
_EQUALITY, _UNBOUNDED = 5, 1e30  # As daqp spells them.


@dataclass(frozen=True)
class Programme:
    """Minimise ½ x'Hx + g'x + c, where each entry of `rows @ x + offsets` is at most 0, or is 0 if `is_equality`."""

    hessian: Array
    slope: Array
    constant: float
    rows: Array
    offsets: Array
    is_equality: Array

    def cost(self, point: Array) -> float:
        return float(point @ self.hessian @ point / 2 + self.slope @ point + self.constant)


@dataclass(frozen=True)
class Solution:
    """With no point, the value is ∞ if the programme is infeasible and -∞ if it is unbounded."""

    value: float
    point: Array = None
    multipliers: Array = None
    # For each variable, whether every optimum gives it this value.
    is_unique: Array = None
    has_unique_multipliers: bool = False


def _probes(size: int) -> Array:
    """Points off the basis, near and far and with both signs, at which a formula of another form would show."""
    irregular = np.sin(2.3 * np.arange(1, size + 1))
    return np.array([0.7 * irregular, -37 * irregular, 1e3 * irregular[::-1]])


def read_quadratic(function: Callable[[Array], Array], size: int) -> tuple[Array, Array, float]:
    """H, g and c, from a function that gives a value for each row of an array of points."""
    basis, probes = np.eye(size), _probes(size)
    pairs = (basis[:, None] + basis).reshape(-1, size)
    (constant,), single, paired, probed = np.split(
        function(np.vstack([np.zeros(size), basis, pairs, probes])).ravel(), np.cumsum([1, size, size**2])
    )
    hessian = paired.reshape(size, size) - single - single[:, None] + constant
    slope = single - constant - np.diag(hessian) / 2
    scale = max(np.abs(hessian).max(), np.abs(slope).max(), abs(constant))
    fitted = (probes @ hessian * probes).sum(axis=1) / 2 + probes @ slope + constant
    if not np.all(np.abs(probed - fitted) <= NOISE * scale * (1 + (probes**2).sum(axis=1))):
        raise Undecided(NOT_QUADRATIC)
    return np.where(np.abs(hessian) > 1e-13 * scale, (hessian + hessian.T) / 2, 0), slope, constant


def read_linear(function: Callable[[Array], Array], size: int) -> tuple[Array, Array]:
    """Rows and offsets, from a function that gives a row of values for each point."""
    probes = _probes(size)
    (offsets,), single, probed = np.split(function(np.vstack([np.zeros(size), np.eye(size), probes])), [1, 1 + size])
    if not np.allclose(probed, probes @ (single - offsets) + offsets, NOISE, 1e3 * NOISE):
        raise Undecided("a constraint is not linear")
    return (single - offsets).T, offsets


def _flat_directions(matrix: Array) -> Array:
    """A basis of the null space, as columns."""
    _, values, directions = np.linalg.svd(np.vstack([matrix, np.zeros(matrix.shape[1])]))
    return directions[np.count_nonzero(values > NOISE * max(1, values[0])) :].T


def _require_convex(hessian: Array) -> None:
    if np.linalg.eigvalsh(hessian)[0] < -NOISE * max(1, np.abs(hessian).max()):
        raise Undecided("the problem is not convex")


def without_inner(joint: Programme, outer_size: int, is_inner: Array) -> Programme:
    """The minimum over the first variables of the maximum over the rest, as a single minimisation.

    The inner constraints move into the objective, with their multipliers as further outer variables.
    What is left of the inner problem has a closed form, and is finite only where certain equations hold.
    """
    outer, inner = slice(outer_size), slice(outer_size, None)
    rows, count = joint.rows[is_inner], int(is_inner.sum())
    if not _is_feasible(
        replace(joint, rows=rows, offsets=joint.offsets[is_inner], is_equality=joint.is_equality[is_inner])
    ):
        raise Undefined("the inner problem has no solution")
    curvature = -joint.hessian[inner, inner]
    _require_convex(curvature)
    coupling, pull = np.hstack([joint.hessian[inner, outer], -rows[:, inner].T]), joint.slope[inner]
    own = np.block([[joint.hessian[outer, outer], -rows[:, outer].T], [-rows[:, outer], np.zeros((count, count))]])
    inverse, flat = np.linalg.pinv(curvature, NOISE, hermitian=True), _flat_directions(curvature).T
    signs = -np.eye(count, outer_size + count, outer_size)[~joint.is_equality[is_inner]]
    return Programme(
        own + coupling.T @ inverse @ coupling,
        np.concatenate([joint.slope[outer], -joint.offsets[is_inner]]) + coupling.T @ inverse @ pull,
        joint.constant + pull @ inverse @ pull / 2,
        np.vstack([np.pad(joint.rows[~is_inner, outer], ((0, 0), (0, count))), signs, flat @ coupling]),
        np.concatenate([joint.offsets[~is_inner], np.zeros(len(signs)), flat @ pull]),
        np.concatenate([joint.is_equality[~is_inner], np.zeros(len(signs), bool), np.ones(len(flat), bool)]),
    )


def under_pieces(slopes: Array, constants: Array, rows: Array, offsets: Array, is_equality: Array) -> Programme:
    """Minimise the largest of some linear pieces, by a further variable that lies above them all."""
    size = slopes.shape[1] + 1
    return Programme(
        np.zeros((size, size)),
        np.eye(size)[-1],
        0,
        np.block([[rows, np.zeros((len(rows), 1))], [slopes, -np.ones((len(slopes), 1))]]),
        np.concatenate([offsets, constants]),
        np.concatenate([is_equality, np.zeros(len(slopes), bool)]),
    )


def _daqp(programme: Programme, hessian: Array, slope: Array, offsets: Array) -> tuple[Array, Array] | None:
    """The point and the multipliers, under the programme's rows with these offsets."""
    if not len(offsets):
        return np.linalg.lstsq(hessian, -slope, NOISE)[0], offsets
    lower = np.where(programme.is_equality, -offsets, -_UNBOUNDED)
    arrays = (np.array(each, float, order="C") for each in (hessian, slope, programme.rows, -offsets, lower))
    sense = (programme.is_equality * _EQUALITY).astype(np.intc)
    # The proximal steps let it take a Hessian that is singular, as a linear programme's is.
    point, _, flag, info = daqp.solve(*arrays, sense, eps_prox=1e-4, eta_prox=1e-12, primal_tol=1e-11)
    return (np.array(point), np.array(info["lam"])) if flag > 0 else None


def _is_unbounded(programme: Programme) -> bool:
    """Whether some direction lowers the cost for ever without leaving the feasible set."""
    flat = _flat_directions(programme.hessian)
    if not flat.shape[1]:
        return False
    slope = flat.T @ programme.slope
    along = replace(programme, rows=programme.rows @ flat)
    found = _daqp(along, np.eye(len(slope)), slope, np.zeros(len(along.rows)))
    return found is not None and np.abs(found[0]).max() > 100 * NOISE * max(1, np.abs(programme.slope).max())


def _is_feasible(programme: Programme) -> bool:
    size = programme.rows.shape[1]
    return _daqp(programme, np.eye(size), np.zeros(size), programme.offsets) is not None


def solve(programme: Programme) -> Solution:
    _require_convex(programme.hessian)
    if not _is_feasible(programme):
        return Solution(np.inf)
    if _is_unbounded(programme):
        return Solution(-np.inf)
    found = _daqp(programme, programme.hessian, programme.slope, programme.offsets)
    if found is None:
        raise Undefined("the solver did not converge")
    return _polished(programme, *found)


def _polished(programme: Programme, point: Array, multipliers: Array) -> Solution:
    """Take one Newton step on the active constraints, and trust the result only if it meets the KKT conditions."""
    hessian, rows, offsets = programme.hessian, programme.rows, programme.offsets
    active = programme.is_equality | (multipliers != 0)

    def stationarity() -> Array:
        return hessian @ point + programme.slope + rows.T @ multipliers

    system = np.block([[hessian, rows[active].T], [rows[active], np.zeros((active.sum(),) * 2)]])
    step = np.linalg.lstsq(system, -np.concatenate([stationarity(), (rows @ point + offsets)[active]]), 1e-12)[0]
    point, multipliers = point + step[: len(point)], multipliers.copy()
    multipliers[active] += step[len(point) :]
    tolerance = NOISE * max(1, *np.abs(point), *np.abs(multipliers), *np.abs(programme.slope))
    slack, is_inequality = rows @ point + offsets, ~programme.is_equality
    residuals = [*np.abs(stationarity()), *slack, *np.abs(slack[active]), *-multipliers[is_inequality]]
    if max(residuals) > tolerance:
        raise Undefined("the solver's answer does not meet the KKT conditions")
    binding, tight = programme.is_equality | (multipliers > tolerance), np.abs(slack) <= tolerance
    loose = _flat_directions(np.vstack([hessian, rows[binding]]))
    return Solution(
        programme.cost(point),
        np.where(np.abs(point) > tolerance / 100, point, 0),
        np.where(binding, multipliers, 0),
        np.all(np.abs(loose) < 1e-7, axis=1),
        not tight.any() or not _flat_directions(rows[tight].T).shape[1],
    )
