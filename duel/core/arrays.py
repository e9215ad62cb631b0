"""Array types, a table whose cells are found by name, and the error of a mean over batches."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from duel.core.results import HEIGHT, Shown, short_number

# glibc hands freed memory back to the system, and must then fault in each page of the next array,
# until one large block has been freed: see M_MMAP_THRESHOLD in mallopt(3). Freeing this one, which
# is never touched, takes a quarter off the time of the exact engines.
np.empty(16 << 20, dtype=np.uint8)

# Array types, and a table whose cells are found by name.

Array = NDArray[Any]  # for what may hold floats, or else Python's integers or fractions
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool]

_MOST_PRINTED = 6  # columns


@dataclass(frozen=True, eq=False)
class Grid(Shown):
    """A read-only table: `grid["17", "18"]` is one cell, and `grid.array` is all of them."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    array: Array

    def __post_init__(self) -> None:
        self.array.setflags(write=False)

    def __getitem__(self, names: tuple[str | int, str | int]) -> Any:
        row, column = map(str, names)
        if row not in self.rows or column not in self.columns:
            raise KeyError(names)
        return self.array.item(self.rows.index(row), self.columns.index(column))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.array, dtype=dtype, copy=copy)

    def to_nashpy(self) -> Any:
        """The zero-sum `nashpy.Game` in which the row gains the cell, in floats."""
        import nashpy

        return nashpy.Game(self.array.astype(float))

    def _table_lines(self) -> list[str]:
        corner = self.array[:HEIGHT, :_MOST_PRINTED].tolist()
        lines = [[repr(name)[1:-1] for name in self.columns[:_MOST_PRINTED]]]
        lines += [[short_number(cell, 3) for cell in row] for row in corner]
        more = " ..." * (len(self.columns) > _MOST_PRINTED)
        return [
            f"    {repr(name)[1:-1]:<10.10}{''.join(f'{cell:>10.9}' for cell in cells)}{more}"
            for name, cells in zip(["", *self.rows], lines, strict=False)
        ]


# Figures that come in independent batches, and how far to trust their mean.

_ROUNDING = 1e-13
CLEAR = 2  # standard errors; a smaller difference is too close to call


def standard_error(batches: Array) -> Array:
    """Return the standard error of the mean over the last axis; 0 where only rounding is left."""
    count = batches.shape[-1]
    error: Array = batches.std(axis=-1) / max(count - 1, 1) ** 0.5
    return np.where(error > _ROUNDING, error, 0.0)


def is_too_close(difference: Array | float, stderr: Array | float) -> Array:
    return np.asarray(np.abs(difference) < CLEAR * stderr)


class Payoffs(NamedTuple):
    """The first player's figures, [row, column]: floats, or Fractions if the game is exact."""

    edge: Array
    win: Array
    draw: Array
    loss: Array
    mean_square: Array  # of the gain in one hand
