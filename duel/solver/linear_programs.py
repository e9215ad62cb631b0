"""Ways to solve a zero-sum table in floats: nashpy's, and then slower and finer ones."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, TypeAlias

import numpy as np

from duel.basics.arrays import Array

Mixtures: TypeAlias = tuple[Array, Array]

_DUST = 1e-14  # a smaller chance from a solver is its rounding
_FINEST = 1e-10  # HiGHS takes no smaller tolerance; nashpy leaves it at 1e-7
# HiGHS fails on a wide range of payoffs, so they are cut off at so many times a typical one.
# A payoff that only forbids a pairing does the same after the cut.
_CUTS = (1e9, 1e6, 1e3)


def attempts(edge: Array) -> Iterator[Mixtures]:
    """Both players' mixtures by one method after another. None of them is checked."""
    for first, second in _solutions(edge):
        first, second = _mixture(first, _DUST), _mixture(second, _DUST)
        yield first, second
        for _ in range(3):  # each pass corrects the rounding of the one before
            first, second = _levelled(edge.T, first, second), _levelled(edge, second, first)
            yield first, second


def _solutions(edge: Array) -> Iterator[Mixtures]:
    import nashpy

    # The solver's tolerances are absolute, so it is silently wrong on small entries.
    with suppress(TypeError):  # how nashpy reports that its solver failed
        yield nashpy.Game((edge - edge.min()) / (np.ptp(edge) or 1)).linear_program()
    # That scale lets one huge payoff flatten the rest, so now a typical payoff is the unit.
    unit = np.median(np.abs(edge[edge != 0])) if edge.any() else 1
    for cut in _CUTS:
        scaled = np.clip(edge, -cut * unit, cut * unit) / unit
        yield from _by_highs(scaled, "highs-ds")
        yield from _by_highs(scaled, "highs-ipm")
        if np.abs(edge).max() <= _CUTS[-1] * unit:  # no cut changes anything
            return


def _by_highs(edge: Array, method: Literal["highs-ds", "highs-ipm"]) -> Iterator[Mixtures]:
    """Maximise the first player's worst case. The duals are the second player's mixture."""
    from scipy.optimize import linprog

    height, width = edge.shape
    found = linprog(
        np.append(np.zeros(height), -1),
        A_ub=np.column_stack([-edge.T, np.ones(width)]),
        b_ub=np.zeros(width),
        A_eq=[np.append(np.ones(height), 0)],
        b_eq=[1],
        bounds=[(0, None)] * height + [(None, None)],
        method=method,
        options={
            "primal_feasibility_tolerance": _FINEST,
            "dual_feasibility_tolerance": _FINEST,
            "maxiter": 50 * (height + width),  # it can go round in circles
        },
    )
    if found.success and found.x is not None:
        yield found.x[:-1], -found.ineqlin.marginals


def _levelled(edge: Array, columns: Array, rows: Array) -> Array:
    """The mixture of columns, corrected so that all the rows in use do equally well against it."""
    used = columns > 0
    block = edge[np.ix_(rows > 0, used)]
    system = np.vstack([block[1:] - block[0], np.ones(used.sum())])
    wanted = np.append(np.zeros(len(block) - 1), 1)
    sizes = np.abs(system).max(axis=1, initial=np.finfo(float).tiny)
    corrected = columns.copy()
    missing = wanted - system @ corrected[used]
    corrected[used] += np.linalg.lstsq(system / sizes[:, None], missing / sizes, rcond=None)[0]
    return _mixture(corrected) if corrected.max() > 0 else columns


def _mixture(weights: Array, least: float = 0) -> Array:
    chances = np.where(weights > least, weights, 0)
    mixture: Array = chances / chances.sum()
    return mixture
