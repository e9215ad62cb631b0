"""Policies that look only at the score."""

from dataclasses import dataclass

import numpy as np

from duel.basics.arrays import Array
from duel.game.deck import Points
from duel.game.seen import Seen
from duel.strategies.policy import Holdings, Policy


@dataclass(frozen=True)
class Limit(Policy):
    """Stand on `hard` or more with a hard hand, and on `soft` or more with a soft one."""

    hard: Points
    soft: Points

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return hands.score >= np.where(hands.high_aces > 0, self.soft, self.hard)


@dataclass(frozen=True)
class Coin(Policy):
    """Stands with an even chance, and always on the target."""

    is_shown_something: bool  # if so, it must not be made to stand on a certain win

    @property
    def uses_seen(self) -> bool:
        return self.is_shown_something

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return np.where(hands.score >= hands.rules.target, 1.0, 0.5)


@dataclass(frozen=True)
class Feel(Policy):
    """A limit blurred by a logistic curve of width `spread`; it always stands on the target."""

    hard: float
    soft: float
    spread: float

    @property
    def rational(self) -> bool:
        return False

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        # It is an even chance midway between the centre and the total below it.
        above = (
            hands.score + hands.rules.step / 2 - np.where(hands.high_aces > 0, self.soft, self.hard)
        )
        with np.errstate(over="ignore"):
            chance = 1 / (1 + np.exp(-above / self.spread))
        return np.where(hands.score >= hands.rules.target, 1.0, chance)
