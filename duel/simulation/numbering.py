"""Numbers the states of an automaton as a search finds them."""

import numpy as np

from duel.basics.arrays import Array


class Numbering:
    """Gives integer keys the numbers 0, 1, 2 and so on, each key once."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def add(self, keys: Array) -> tuple[Array, Array]:
        """The number of each key, and the keys that are new, in the order of their numbers."""
        distinct, where = np.unique(keys.ravel(), return_inverse=True)
        known = len(self._numbers)
        numbers = np.array(
            [self._numbers.setdefault(key, len(self._numbers)) for key in distinct.tolist()],
            dtype=np.uint32,
        )
        return numbers[where].reshape(keys.shape), distinct[numbers >= known]
