"""An equilibrium in exact fractions, grown from a guess at the strategies that it uses."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from duel.basics.arrays import Array

to_fractions: Callable[[Array], Any] = np.frompyfunc(Fraction, 1, 1)


def solve_exactly(edge: Array, rows: Iterable[int], columns: Iterable[int]) -> tuple[Array, Array]:
    """Solve the game among `rows` and `columns`, adding each side's best reply until none gains."""
    used_rows, used_columns = set(rows), set(columns)
    while True:
        rows, columns = sorted(used_rows), sorted(used_columns)
        first, second = np.full(edge.shape[0], Fraction(0)), np.full(edge.shape[1], Fraction(0))
        first[rows], second[columns] = _simplex(to_fractions(edge[np.ix_(rows, columns)]))
        row_gains = to_fractions(edge[:, columns]) @ second[columns]
        column_losses = first[rows] @ to_fractions(edge[rows])
        if row_gains.max() == column_losses.min():
            return first, second
        used_rows.add(int(row_gains.argmax()))
        used_columns.add(int(column_losses.argmin()))


def _simplex(edge: Array) -> tuple[Array, Array]:
    """Maximise Σy with (edge + shift) y ≤ 1 and y ≥ 0. Bland's rule keeps it from cycling."""
    height, width = edge.shape
    tableau = np.full((height + 1, width + height + 1), Fraction(0))
    tableau[:height, :width] = edge - edge.min() + 1
    tableau[range(height), range(width, width + height)] = Fraction(1)
    tableau[:height, -1] = Fraction(1)
    tableau[-1, :width] = Fraction(-1)
    basis = list(range(width, width + height))
    while len(improving := np.flatnonzero(tableau[-1] < 0)):
        column = int(improving[0])
        *_, row = min(
            (tableau[row, -1] / tableau[row, column], basis[row], row)
            for row in range(height)
            if tableau[row, column] > 0
        )
        pivot = tableau[row] / tableau[row, column]
        tableau -= np.outer(tableau[:, column], pivot)
        tableau[row], basis[row] = pivot, column
    second = np.full(width + height, Fraction(0))
    second[basis] = tableau[:height, -1]
    return tableau[-1, width:-1] / tableau[-1, -1], second[:width] / tableau[-1, -1]
