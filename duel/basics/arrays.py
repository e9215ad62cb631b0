"""Array types, and a table whose cells are found by name."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from duel.basics.notebook import HEIGHT, Shown, short_number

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
