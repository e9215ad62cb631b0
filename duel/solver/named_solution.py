"""The solution of a table, told by the names of its rows and columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from duel.basics.arrays import Grid
from duel.game.seats import FIRST, SEAT_NAMES, SEATS, Seat
from duel.solver.matrix_game import MatrixSolution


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
