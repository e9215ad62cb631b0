"""Iterated strict dominance: strategies that no equilibrium can use."""

from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array

_ROUNDING = 1e-13  # of the largest payoff; a smaller lead is no lead


class Round(NamedTuple):
    """For each side, the strategies that fall in this round → one that always does better."""

    rows: dict[int, int]
    columns: dict[int, int]


def iterated_dominance(edge: Array) -> tuple[list[Round], Array, Array]:
    """The rounds of elimination, then the rows and the columns that are left."""
    lead = 0 if edge.dtype == object else _ROUNDING * np.abs(edge).max()
    rows, columns = np.arange(edge.shape[0]), np.arange(edge.shape[1])
    rounds: list[Round] = []
    while True:
        left = edge[np.ix_(rows, columns)]
        fallen = Round(_dominated(left, rows, lead), _dominated(-left.T, columns, lead))
        if not fallen.rows and not fallen.columns:
            return rounds, rows, columns
        rounds.append(fallen)
        rows = np.array([row for row in rows if row not in fallen.rows])
        columns = np.array([column for column in columns if column not in fallen.columns])


def _dominated(gain: Array, labels: Array, lead: float) -> dict[int, int]:
    fallen: dict[int, int] = {}
    standing: list[int] = []
    kept = np.empty_like(gain)
    # Only a row with a larger sum can dominate, and one that stands dominates if any does.
    for row in np.argsort(-gain.sum(axis=1), kind="stable"):
        better = np.flatnonzero((kept[: len(standing)] > gain[row] + lead).all(axis=1))
        if len(better):
            fallen[int(labels[row])] = standing[better[0]]
        else:
            kept[len(standing)] = gain[row]
            standing.append(int(labels[row]))
    return dict(sorted(fallen.items()))
