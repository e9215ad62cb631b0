"""A table of a result, by itself."""

from duel.core import arrays
from duel.core.results import short_number
from duel.output.blocks import Blocks, CellGrid, Figures
from duel.output.dispatch import describe, figures


@describe.register
def _describe(grid: arrays.Grid) -> Blocks:
    cells = [[short_number(x) for x in row] for row in grid.array.tolist()]
    yield CellGrid(grid.rows, grid.columns, cells)


@figures.register
def _figures(grid: arrays.Grid) -> Figures:
    return Figures.of_grid(grid.rows, grid.columns, grid.array.tolist())
