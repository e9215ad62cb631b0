"""Policies that look only at the score."""

from dataclasses import dataclass
from fractions import Fraction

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
class Slips(Policy):
    """A limit whose every choice goes the other way with some chance, except on the target."""

    limit: Limit
    chance: float | Fraction  # as a float, 1 - 0.07 is not quite 0.93

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        keeps, slips = (np.asarray(x, dtype=float) for x in (1 - self.chance, self.chance))
        chance = np.where(self.limit.stand(hands, seen), keeps, slips)
        return np.where(hands.score >= hands.rules.target, 1.0, chance)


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
