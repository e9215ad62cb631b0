"""The game among the plans found so far, in which the second player mixes anew for each sight."""

import numpy as np

from duel.basics.arrays import Array
from duel.errors import ProofError

# HiGHS ignores entries below 1e-9 and has absolute tolerances, so payoffs are magnified.
_MAGNIFY = 1e4


def solve_master(edge: Array, sight_of: Array) -> tuple[Array, Array]:
    """Both mixtures, for `edge[first's plan, second's plan]`; `sight_of` gives each column's sight.

    The first player maximises the sum over sights of the least that any plan there concedes.
    """
    if not sight_of.any() and (pure := _saddle(edge)):
        return pure
    from scipy.optimize import linprog
    from scipy.sparse import coo_array, hstack

    plans, replies = edge.shape
    _, leader, sight = np.unique(sight_of, return_index=True, return_inverse=True)
    # Only differences within a sight constrain; and they are far smaller than the payoffs.
    base = edge[:, leader].sum(axis=1)
    extra = (edge - edge[:, leader[sight]]) * _MAGNIFY
    in_sight = coo_array((np.ones(replies), (np.arange(replies), sight)))
    for method in ("highs-ds", "highs-ipm"):
        solved = linprog(  # type: ignore[call-overload]  # the stubs lack sparse constraints
            -np.concatenate([(base - base.mean()) * _MAGNIFY, np.ones(len(leader))]),
            A_ub=hstack([coo_array(-extra.T), in_sight]),
            b_ub=np.zeros(replies),
            A_eq=np.concatenate([np.ones(plans), np.zeros(len(leader))])[None],
            b_eq=[1],
            bounds=[(0, None)] * plans + [(None, None)] * len(leader),
            method=method,
            options={
                "presolve": False,
                "primal_feasibility_tolerance": 1e-9,
                "dual_feasibility_tolerance": 1e-9,
            },
        )
        if solved.success:
            first, second = (
                np.where(x > 1e-11, x, 0) for x in (solved.x[:plans], -solved.ineqlin.marginals)
            )
            return first / first.sum(), second / np.bincount(sight, second)[sight]
    raise ProofError(f"The linear program for the equilibrium failed: {solved.message}")


def _saddle(edge: Array) -> tuple[Array, Array] | None:
    """The only solution, if it is one plan each. It spares the second that scipy takes to load."""
    row, column = edge.min(axis=1).argmax(), edge.max(axis=0).argmin()
    rivals = np.append(edge[row, column] - edge[:, column], edge[row] - edge[row, column])
    if (rivals < 1e-12).sum() > 2:  # the cell itself is in both its row and its column
        return None
    return 1.0 * (np.arange(len(edge)) == row), 1.0 * (np.arange(edge.shape[1]) == column)
