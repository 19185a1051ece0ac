"""Linear and convex quadratic programmes, as arrays, and the ways to turn one into another."""

from dataclasses import dataclass, replace

import numpy as np

from studycli.maths.errors import Undecided
from studycli.maths.solvers.scaling import (
    FLAT,
    Array,
    diagonal_scales,
    flat_directions,
    is_semidefinite,
    product,
    unless_rounding,
)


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

    def cost_size(self, point: Array) -> float:
        """The size of the terms that are summed into the cost."""
        sizes = np.abs(point)
        return float(sizes @ np.abs(self.hessian) @ sizes / 2 + np.abs(self.slope) @ sizes + abs(self.constant))

    def under(self, is_kept: Array) -> "Programme":
        """The same, with only some of the constraints."""
        return replace(
            self, rows=self.rows[is_kept], offsets=self.offsets[is_kept], is_equality=self.is_equality[is_kept]
        )

    def scaled(self, units: Array, row_factors: Array, cost_factor: float) -> "Programme":
        return Programme(
            self.hessian * units * units[:, None] * cost_factor,
            self.slope * units * cost_factor,
            self.constant * cost_factor,
            self.rows * units * row_factors[:, None],
            self.offsets * row_factors,
            self.is_equality,
        )


def require_convex(hessian: Array) -> None:
    if not is_semidefinite(hessian):
        raise Undecided("the problem is not convex")


def without_inner(joint: Programme, outer_size: int, is_inner: Array) -> Programme:
    """The minimum over the first variables of the maximum over the rest, as a single minimisation.

    The inner constraints, which must be feasible, move into the objective, with their multipliers as further outer
    variables. What is left of the inner problem has a closed form, and is finite only where certain equations hold.
    """
    outer, inner = slice(outer_size), slice(outer_size, None)
    units = np.concatenate([np.ones(outer_size), diagonal_scales(joint.hessian[inner, inner])])
    joint = joint.scaled(units, np.ones(len(joint.rows)), 1)
    rows, count = joint.rows[is_inner], int(is_inner.sum())
    curvature = -joint.hessian[inner, inner]
    require_convex(curvature)
    coupling, pull = np.hstack([joint.hessian[inner, outer], -rows[:, inner].T]), joint.slope[inner]
    own = np.block([[joint.hessian[outer, outer], -rows[:, outer].T], [-rows[:, outer], np.zeros((count, count))]])
    inverse, flat = (
        unless_rounding(matrix, np.abs(matrix).max(initial=0))
        for matrix in (np.linalg.pinv(curvature, FLAT, hermitian=True), flat_directions(curvature).T)
    )
    signs = -np.eye(count, outer_size + count, outer_size)[~joint.is_equality[is_inner]]
    slope, response = np.concatenate([joint.slope[outer], -joint.offsets[is_inner]]), product(coupling.T, inverse)
    return Programme(
        unless_rounding(own + response @ coupling, np.abs(response) @ np.abs(coupling)),
        unless_rounding(slope + response @ pull, np.abs(response) @ np.abs(pull)),
        joint.constant + pull @ inverse @ pull / 2,
        np.vstack([np.pad(joint.rows[~is_inner, outer], ((0, 0), (0, count))), signs, product(flat, coupling)]),
        np.concatenate([joint.offsets[~is_inner], np.zeros(len(signs)), product(flat, pull)]),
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


def least_violation(programme: Programme) -> Programme:
    """Minimise the most by which a constraint is missed. There is always an optimum, which is 0 if it is feasible."""
    rows, offsets, is_equality = programme.rows, programme.offsets, programme.is_equality
    slopes = np.vstack([rows, -rows[is_equality], np.zeros(rows.shape[1])])
    constants = np.concatenate([offsets, -offsets[is_equality], [0]])
    return under_pieces(slopes, constants, rows[:0], offsets[:0], is_equality[:0])


def endless_descent(programme: Programme) -> Programme:
    """Its optimum is a direction that lowers the cost for ever and leaves no constraint, or is 0 if there is none."""
    rows = np.vstack([programme.rows, programme.hessian[programme.hessian.any(axis=1)]])
    is_equality = np.concatenate([programme.is_equality, np.ones(len(rows) - len(programme.rows), bool)])
    return Programme(np.eye(len(programme.slope)), programme.slope, 0, rows, np.zeros(len(rows)), is_equality)
