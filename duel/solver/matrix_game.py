"""The equilibrium of a zero-sum table: found by nashpy's linear program, then checked."""

from typing import Any, NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError, ProofError
from duel.solver.dominance import Round, iterated_dominance
from duel.solver.rational import solve_exactly

# Regrets are measured against the spread of the undominated payoffs.
_SHARP = 1e-13
_TOLERATED = 1e-9
_MOST_TO_SHARPEN = 25  # strategies in use; exact arithmetic on more is slow


class Solution(NamedTuple):
    """Floats, or Fractions if the table held Fractions."""

    value: Any
    first: Array
    second: Array
    regrets: tuple[Any, Any]  # what each player could gain by another row or column
    rounds: list[Round]


def solve_matrix(edge: Array) -> Solution:
    """Solve the game in which the column player pays the row player `edge[row, column]`."""
    exact = edge.dtype == object
    if edge.ndim != 2 or not edge.size or not np.isfinite(edge.astype(float)).all():
        raise DuelError("A game needs a table of finite numbers, with a row and a column at least.")
    rounds, rows, columns = iterated_dominance(edge)
    core = edge[np.ix_(rows, columns)]
    # The linear program has absolute tolerances, so it is silently wrong on small entries.
    lowest, spread = core.min(), (core.max() - core.min()) or 1
    scaled = ((core - lowest) / spread).astype(float)
    mixtures = _linear_program(scaled)
    used = [np.flatnonzero(mixture) for mixture in mixtures]
    blunt = max(regrets(scaled, *mixtures)) > _SHARP and len(used[0]) <= _MOST_TO_SHARPEN
    if exact or blunt:
        mixtures = solve_exactly(core, *used)
    first, second = np.zeros(edge.shape[0], edge.dtype), np.zeros(edge.shape[1], edge.dtype)
    first[rows], second[columns] = mixtures
    found = regrets(edge - lowest, first, second)
    check(found, first, second, 0 if exact else _TOLERATED * spread)
    return Solution(first @ edge @ second, first, second, found, rounds)


def _linear_program(scaled: Array) -> tuple[Array, Array]:
    import nashpy

    try:
        first, second = nashpy.Game(scaled).linear_program()
    except TypeError as error:  # how nashpy reports that its solver failed
        raise ProofError("The linear program for the equilibrium found no solution.") from error
    first, second = (np.where(mixture > 1e-14, mixture, 0) for mixture in (first, second))
    return first / first.sum(), second / second.sum()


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
