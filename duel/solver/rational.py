"""An equilibrium in exact fractions, grown from a guess at the strategies that it uses."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from duel.basics.arrays import Array

to_fractions: Callable[[Array], Any] = np.frompyfunc(Fraction, 1, 1)


def solve_exactly(
    edge: Array, rows: Iterable[int], columns: Iterable[int], most: float
) -> tuple[Array, Array] | None:
    """Solve the game among `rows` and `columns`, adding the best replies until none gains.

    Give up, and return None, once both sides have over `most` strategies.
    """
    used_rows, used_columns = set(rows), set(columns)
    while min(len(used_rows), len(used_columns)) <= most:
        rows, columns = sorted(used_rows), sorted(used_columns)
        first, second = np.full(edge.shape[0], Fraction(0)), np.full(edge.shape[1], Fraction(0))
        first[rows], second[columns] = _simplex(to_fractions(edge[np.ix_(rows, columns)]))
        row_gains = to_fractions(edge[:, columns]) @ second[columns]
        column_losses = first[rows] @ to_fractions(edge[rows])
        if row_gains.max() == column_losses.min():
            return first, second
        value = first @ row_gains
        used_rows.update(_best(row_gains - value, len(rows)))
        used_columns.update(_best(value - column_losses, len(columns)))
    return None


def _best(gains: Array, in_use: int) -> list[int]:
    """The replies that gain most. A large game takes several at a time, as each round is slow."""
    return [int(reply) for reply in np.argsort(-gains)[: 1 + in_use // 4] if gains[reply] > 0]


def _simplex(edge: Array) -> tuple[Array, Array]:
    """Maximise Σy with (edge + shift) y ≤ 1 and y ≥ 0.

    The tableau holds whole numbers over one denominator, the last pivot, so no time goes on
    reducing fractions. Ties between rows are broken lexicographically, which prevents cycling.
    """
    height, width = edge.shape
    whole = np.frompyfunc(int, 1, 1)(edge * lcm(*(cell.denominator for cell in edge.flat)))
    tableau = np.zeros((height + 1, width + height + 1), object)
    tableau[:height, :width] = whole - whole.min() + 1
    tableau[range(height), range(width, width + height)] = 1
    tableau[:height, -1] = 1
    tableau[-1, :width] = -1
    basis, denominator = list(range(width, width + height)), 1
    while tableau[-1, column := int(tableau[-1, :-1].argmin())] < 0:
        rows = np.flatnonzero(tableau[:height, column] > 0)
        for key in (-1, *range(width, width + height)):
            ratios = to_fractions(tableau[rows, key]) / tableau[rows, column]
            if len(rows := rows[ratios == ratios.min()]) == 1:
                break
        row = int(rows[0])
        pivot = tableau[row].copy()
        tableau = (tableau * pivot[column] - np.outer(tableau[:, column], pivot)) // denominator
        tableau[row], basis[row], denominator = pivot, column, pivot[column]
    second = np.zeros(width + height, object)
    second[basis] = tableau[:height, -1]
    total = tableau[-1, -1]
    return to_fractions(tableau[-1, width:-1]) / total, to_fractions(second[:width]) / total
