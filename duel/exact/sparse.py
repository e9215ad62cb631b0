"""A sparse matrix that works on Python integers, and loads SciPy only for heavy work."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from duel.basics.arrays import Array

# Below this many multiplications, NumPy finishes before SciPy has been imported.
_HEAVY = 1_500_000
_HEAVY_ONCE_IMPORTED = 4_000
_MANY_COLUMNS = 24


@dataclass(frozen=True, eq=False)
class Sparse:
    """The matrix with `weights[i]` at (`rows[i]`, `columns[i]`); repeated cells add up."""

    rows: Array
    columns: Array
    weights: Array
    shape: tuple[int, int]

    @cached_property
    def transposed(self) -> "Sparse":
        return Sparse(self.columns, self.rows, self.weights, self.shape[::-1])

    def __matmul__(self, dense: Array) -> Array:
        height, width = self.shape[0], dense.shape[1]
        if dense.dtype == object:
            return self._times_integers(dense)
        # Both ways add the same terms in the same order.
        heavy = _HEAVY_ONCE_IMPORTED if "scipy.sparse" in sys.modules else _HEAVY
        if width > _MANY_COLUMNS or len(self.rows) * width > heavy:
            by_scipy: Array = self._compiled @ dense
            return by_scipy
        product = np.empty((width, height))
        for index, column in enumerate(np.ascontiguousarray(dense.T)):
            terms = column[self.columns]
            terms *= self.weights
            product[index] = np.bincount(self.rows, terms, height)
        return product.T

    def _times_integers(self, dense: Array) -> Array:
        product = np.zeros((dense.shape[1], self.shape[0]), dtype=object)
        weights = self.weights.astype(object)
        for column, sums in zip(dense.T, product, strict=True):
            used = (column != 0)[self.columns]
            np.add.at(sums, self.rows[used], column[self.columns[used]] * weights[used])
        return product.T

    @cached_property
    def _compiled(self) -> Any:
        from scipy.sparse import coo_array

        return coo_array((self.weights.astype(float), (self.rows, self.columns)), shape=self.shape)
