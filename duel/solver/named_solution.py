"""The solution of a table, told by the names of its rows and columns."""

from dataclasses import dataclass
from typing import Any

from duel.basics.arrays import Grid
from duel.game.seats import SEAT_NAMES, SEATS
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


def dominated_in(grid: Grid, solution: MatrixSolution) -> tuple[Dominated, ...]:
    return tuple(
        Dominated(round=number, seat=SEAT_NAMES[seat], strategy=names[i], by=names[j])
        for number, fallen in enumerate(solution.rounds, start=1)
        for seat, names, betters in zip(SEATS, (grid.rows, grid.columns), fallen, strict=True)
        for i, j in betters.items()
    )
