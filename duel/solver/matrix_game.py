"""The equilibrium of a zero-sum table: found by linear programming, then checked."""

from typing import Any, NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError, ProofError
from duel.solver.dominance import Round, iterated_dominance
from duel.solver.linear_programs import Mixtures, attempts
from duel.solver.rational import solve_exactly

_TOLERATED = 1e-9  # of the spread of the undominated payoffs; a larger regret is an error
# As shares of the payoffs in play: a regret that is mere rounding, and one that could be seen.
_SHARP, _COARSE = 1e-12, 1e-6
# Exact arithmetic is slow, so it takes only so many strategies a side to remove each of the two.
_MOST_TO_SHARPEN, _MOST_TO_RESCUE = 25, 50


class MatrixSolution(NamedTuple):
    """Floats, or Fractions if the table held Fractions."""

    value: Any
    first: Array
    second: Array
    regrets: tuple[Any, Any]  # what each player could gain by another row or column
    rounds: list[Round]


def solve_matrix(edge: Array) -> MatrixSolution:
    """Solve the game in which the column player pays the row player `edge[row, column]`."""
    exact = edge.dtype == object
    if edge.ndim != 2 or not edge.size or not np.isfinite(edge.astype(float)).all():
        raise DuelError("A game needs a table of finite numbers, with a row and a column at least.")
    rounds, rows, columns = iterated_dominance(edge)
    core = edge[np.ix_(rows, columns)]
    usual = np.sort(core, axis=None)[core.size // 2]  # taken off, so that no digits go on an offset
    centred = (core - usual).astype(float)
    mixtures, error = _in_floats(centred)
    tolerance = 0 if exact else _TOLERATED * np.ptp(centred)
    if exact or error > _SHARP:
        rows_used, columns_used = map(np.flatnonzero, mixtures)
        most = np.inf if exact else _MOST_TO_SHARPEN if error < _COARSE else _MOST_TO_RESCUE
        if sharpened := solve_exactly(core, rows_used, columns_used, most):
            mixtures = sharpened
        elif error >= _COARSE:
            tolerance = 0  # one huge payoff widens the spread enough to let a wrong answer pass
    first, second = np.zeros(edge.shape[0], edge.dtype), np.zeros(edge.shape[1], edge.dtype)
    first[rows], second[columns] = mixtures
    found = regrets(edge - usual, first, second)
    check(found, first, second, tolerance)
    return MatrixSolution(first @ edge @ second, first, second, found, rounds)


def _in_floats(edge: Array) -> tuple[Mixtures, float]:
    """The best mixtures found, and their larger regret as a share of the payoffs in play."""
    best, least = None, np.inf
    for first, second in attempts(edge):
        regret = max(regrets(edge, first, second))
        in_play = max(first @ np.abs(edge) @ second, np.median(np.abs(edge)), regret)
        error = regret / in_play if regret else 0
        if error <= _SHARP:
            return (first, second), error
        if regret < least:
            best, least = ((first, second), error), regret
    if best is None:
        raise ProofError("The linear program for the equilibrium found no solution.")
    return best


def regrets(edge: Array, first: Array, second: Array) -> tuple[Any, Any]:
    row_gains, column_losses = edge @ second, first @ edge
    value = first @ row_gains
    return max(row_gains.max() - value, 0), max(value - column_losses.min(), 0)


def check(found: tuple[Any, Any], first: Array, second: Array, tolerance: float) -> None:
    """Raise unless both are mixtures, and neither player regrets theirs. NaN fails too."""
    mixtures = all(mix.min() >= 0 and abs(mix.sum() - 1) < 1e-12 for mix in (first, second))
    if not (mixtures and all(regret <= tolerance for regret in found)):
        raise ProofError(
            "The equilibrium failed its check, so there is no answer: the players' regrets are "
            f"{float(found[0]):.3g} and {float(found[1]):.3g}."
        )
