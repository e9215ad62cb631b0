"""The equilibrium of a zero-sum table: found by linear programming, and then checked."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from duel.core.arrays import Array, Grid
from duel.core.errors import DuelError, ProofError
from duel.game.rules import FIRST, SEAT_NAMES, SEATS, Seat

# Iterated strict dominance: strategies that no equilibrium can use.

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


# Ways to solve a zero-sum table in floats: nashpy's, and then slower and finer ones.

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


# An equilibrium in exact fractions, grown from a guess at the strategies that it uses.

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


# The solution of a table, told by the names of its rows and columns.


@dataclass(frozen=True, kw_only=True)
class Dominated:
    """A strategy that does worse than another against every opponent that is left."""

    round: int
    seat: str
    strategy: str
    by: str


def mixtures_in(grid: Grid, solution: MatrixSolution) -> list[dict[str, Any]]:
    """For each seat, name → chance, for those above zero."""
    return [
        {name: chance for name, chance in zip(names, chances.tolist(), strict=True) if chance > 0}
        for names, chances in ((grid.rows, solution.first), (grid.columns, solution.second))
    ]


def earnings_in(grid: Grid, seat: Seat, mixture: Mapping[str, Any]) -> dict[str, float]:
    """Return what a seat's mixture gains against each strategy of the other seat."""
    cells = grid.array.astype(float)
    own, others = (grid.rows, grid.columns) if seat == FIRST else (grid.columns, grid.rows)
    gains = [float(mixture.get(name, 0)) for name in own] @ (cells if seat == FIRST else -cells.T)
    return dict(zip(others, gains.tolist(), strict=True))


def dominated_in(grid: Grid, solution: MatrixSolution) -> tuple[Dominated, ...]:
    return tuple(
        Dominated(round=number, seat=SEAT_NAMES[seat], strategy=names[i], by=names[j])
        for number, fallen in enumerate(solution.rounds, start=1)
        for seat, names, betters in zip(SEATS, (grid.rows, grid.columns), fallen, strict=True)
        for i, j in betters.items()
    )
