"""A table of a result, by itself."""

from duel.basics import arrays
from duel.basics.notebook import short_number
from duel.output.blocks import Blocks, Grid
from duel.output.dispatch import describe


@describe.register
def _describe(grid: arrays.Grid) -> Blocks:
    cells = [[short_number(x) for x in row] for row in grid.array.tolist()]
    yield Grid(grid.rows, grid.columns, cells)
