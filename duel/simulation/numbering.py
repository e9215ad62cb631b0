"""Numbers the states of an automaton as a search finds them."""

import numpy as np

from duel.basics.arrays import Array


class Numbering:
    """Gives integer keys the numbers 0, 1, 2 and so on, each key once."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def keys(self) -> Array:
        """Return all the keys so far, in the order of their numbers."""
        return np.array(list(self._numbers))

    def add(self, keys: Array) -> tuple[Array, Array]:
        """Return the number of each key, and the new keys in the order of their numbers."""
        distinct, where = np.unique(keys.ravel(), return_inverse=True)
        known = len(self._numbers)
        numbers = np.array(
            [self._numbers.setdefault(key, len(self._numbers)) for key in distinct.tolist()],
            dtype=np.uint32,
        )
        return numbers[where].reshape(keys.shape), distinct[numbers >= known]
