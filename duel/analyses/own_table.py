"""The equilibrium of a user's own zero-sum table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from duel.core.arrays import Grid
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.core.results import Shown
from duel.engines.solver.matrix_game import (
    Dominated,
    dominated_in,
    earnings_in,
    mixtures_in,
    solve_matrix,
)
from duel.game.rules import Seat
from duel.reading.payoffs.table import read_payoffs

MAX_SIDE_IN_FRACTIONS = 40


@dataclass(frozen=True, eq=False, kw_only=True)
class TableEquilibrium(Shown):
    """The first player picks a row and gains the cell; the second picks a column and pays it."""

    value: Any
    first: Mapping[str, Any]  # name → chance, for those above zero
    second: Mapping[str, Any]
    exploitability: float  # what a best reply within the table gains, averaged over the players
    regrets: tuple[float, float]
    dominated: tuple[Dominated, ...]
    matrix: Grid
    notes: tuple[str, ...]

    def earnings(self, seat: Seat) -> dict[str, float]:
        """Return what a player's mixture gains against each choice of the other."""
        return earnings_in(self.matrix, seat, (self.first, self.second)[seat])


def solve_table(given: Any, fractions: bool) -> TableEquilibrium:
    grid, notes, _ = read_payoffs(given)
    if not fractions:
        grid = Grid(grid.rows, grid.columns, grid.array.astype(float))
    elif max(grid.array.shape) > MAX_SIDE_IN_FRACTIONS:
        raise DuelError(
            f"Fractions are for tables of up to {MAX_SIDE_IN_FRACTIONS} rows and columns, "
            f"and this is {len(grid.rows)} by {len(grid.columns)}.",
            field="fractions",
            hint="Leave out " + setting("fractions") + ".",
        )
    solution = solve_matrix(grid.array)
    first, second = mixtures_in(grid, solution)
    regrets = float(solution.regrets[0]), float(solution.regrets[1])
    return TableEquilibrium(
        value=solution.value if fractions else float(solution.value),
        first=first,
        second=second,
        exploitability=sum(regrets) / 2,
        regrets=regrets,
        dominated=dominated_in(grid, solution),
        matrix=grid,
        notes=notes,
    )
