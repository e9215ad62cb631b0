"""Figures that come in independent batches, and how far to trust their mean."""

import numpy as np

from duel.basics.arrays import Array

_ROUNDING = 1e-13
CLEAR = 2  # standard errors; a smaller difference is too close to call


def standard_error(batches: Array) -> Array:
    """Return the standard error of the mean over the last axis; 0 where only rounding is left."""
    count = batches.shape[-1]
    error: Array = batches.std(axis=-1) / max(count - 1, 1) ** 0.5
    return np.where(error > _ROUNDING, error, 0.0)


def is_too_close(difference: Array | float, stderr: Array | float) -> Array:
    return np.asarray(np.abs(difference) < CLEAR * stderr)
